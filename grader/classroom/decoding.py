"""Reads a text file in whatever encoding a student's editor saved it."""

import re

from grader.submission import answer_sheet


def decoded(data: bytes) -> str:
    """Text in an old code page is Western, unless many of its letters come in runs beyond ASCII."""
    is_western = len(re.findall(rb"[\x80-\xff]{3}", data)) < 3
    if is_western or answer_sheet.encoding_of(data) != "cp1252":
        return answer_sheet.decoded(data)
    from charset_normalizer import from_bytes

    return str(from_bytes(data).best() or answer_sheet.decoded(data))
