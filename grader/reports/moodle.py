"""The zip that Moodle takes under "Upload multiple feedback files in a zip"."""

import io
import re
from collections.abc import Iterable
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from grader.record import Origin


def feedback_zip(pages: Iterable[tuple[Origin, bytes]]) -> bytes:
    data = io.BytesIO()
    with ZipFile(data, "w") as archive:
        for origin, page in pages:
            # Moodle goes by the number, which it looks for after the first underscore.
            name = re.sub(r"[\W_]+", " ", origin.name or "").strip() or "Participant"
            member = ZipInfo(f"{name}_{origin.user_id}_assignsubmission_file/feedback.html")
            archive.writestr(member, page, ZIP_DEFLATED, compresslevel=1)
    return data.getvalue()
