"""Finds the written answers in a hand-in's text files and notebooks."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from grader.course.questions import WrittenQuestion
from grader.record import WrittenAnswer
from grader.submission import answer_sheet
from grader.submission.answer_sheet import INTRODUCTION, PLACEHOLDER, letters
from grader.submission.files import File
from grader.submission.notebooks import cells_in, is_notebook
from grader.submission.source import Submission

MAX_CHARACTERS = 20_000  # of one answer
_TEXT = re.compile(r"(?:\.(?:md|markdown|txt|text)|(?:^|/)answers)$", re.IGNORECASE)
_DOCUMENT = re.compile(
    r"\.(?:pdf|docx?|odt|rtf|pages|tex|html?|jpe?g|png|heic)$|(?:^|/)answers[^/]*$", re.IGNORECASE
)
_NO_PROSE = re.compile(r"(?:^|/)(?:figures/|requirements[^/]*$|[^/]*\.egg-info/)")
_PROGRAM = re.compile(r"^(?:def |class |import |from \S+ import |sgdkit\.)", re.MULTILINE)


def written_answers(
    submission: Submission,
    questions: Sequence[WrittenQuestion],
    decode: Callable[[bytes], str] = answer_sheet.decoded,
) -> list[WrittenAnswer]:
    """One is blank only if its stub is untouched, and nothing else handed in could hold it."""
    if not questions:
        return []
    ids = [each.id for each in questions]
    found: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
    unplaced = {
        path
        for path in (*submission.files, *(each.path for each in submission.unread))
        if _DOCUMENT.search(path) or _TEXT.search(path)
    }
    for path, texts, has_prose in _texts(submission, decode):
        parts = [part for text in texts for part in answer_sheet.sections(text, ids)]
        for id, lines in parts:
            found[id].append((path, lines))
        above = letters("".join(parts[0][1])) if parts and path not in submission.sources else ""
        is_form = any(id for id, _ in parts) and above in ("", letters(INTRODUCTION))
        (unplaced.add if has_prose and not is_form else unplaced.discard)(path)
    is_all_seen = not any(
        path not in submission.from_kit and not _NO_PROSE.search(path) for path in unplaced
    ) and not any(each.may_be_work for each in submission.unread)
    return [_answer(each, found[each.id], is_all_seen) for each in questions]


def files_to_pack(submission: Submission, answers: Sequence[WrittenAnswer]) -> set[str]:
    """Those with answers or named like the form, and those that an answer names, as a picture."""
    places = {path for each in answers for path in each.file.split("\n")}
    said = "\n".join(each.text for each in answers)
    names = {path: path.rpartition("/")[2] for path in submission.files if answers}
    return {
        path
        for path, name in names.items()
        if path in places
        or answer_sheet.is_named_so(name)
        or (_DOCUMENT.search(name) and name in said)
    }


def _texts(
    submission: Submission, decode: Callable[[bytes], str]
) -> Iterator[tuple[str, list[str], bool]]:
    """Each file's stretches of text, and whether it has any prose. Code ends a stretch."""
    for path, data in submission.files.items():
        if path not in submission.sources:
            if _TEXT.search(path) and not data.startswith((b"{\\rtf", b"PK\3\4", b"%PDF")):
                text = decode(data)
                yield path, [text], bool(text.strip())
        elif is_notebook(File(path, data)):
            cells, stretches = cells_in(json.loads(data)), [list[str]()]
            for cell in cells:
                if cell.is_code and _PROGRAM.search(cell.code):
                    stretches.append([])
                else:
                    stretches[-1].append(cell.code.encode(errors="replace").decode())
            yield path, [*map("\n\n".join, stretches)], not all(each.is_code for each in cells)


def _answer(
    question: WrittenQuestion, places: list[tuple[str, list[str]]], is_all_seen: bool
) -> WrittenAnswer:
    answer = WrittenAnswer(id=question.id, question=question.text, max_score=question.points)
    texts: dict[str, str] = {}  # with the file of each
    is_untouched, is_answered = bool(places), False
    for path, lines in places:
        below = answer_sheet.without_question(lines, question.text)
        body = "\n".join(lines if below is None else below)
        text = body.replace(PLACEHOLDER, "").strip()
        is_untouched &= PLACEHOLDER in body and not text
        # A quote above the placeholder may be the question, in an earlier wording.
        is_quote = all(line.startswith(">") for line in text.splitlines() if line)
        is_answered |= bool(text) and not (is_quote and below is None and PLACEHOLDER in body)
        if text:
            texts.setdefault(text, path)
    # Nothing says which of several copies counts, so whoever marks sees them all.
    joined = "\n\n".join(f"[{path}]\n" * (len(texts) > 1) + text for text, path in texts.items())
    if len(joined) > MAX_CHARACTERS:
        joined = f"{joined[:MAX_CHARACTERS]}\n[{len(joined) - MAX_CHARACTERS:,} more characters]"
    answer.text = joined
    answer.file = "\n".join(dict.fromkeys(texts.values() or [path for path, _ in places[:1]]))
    if is_answered:
        answer.state = "answered"
    elif is_untouched and is_all_seen:
        answer.state = "blank"
    return answer
