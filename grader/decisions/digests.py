"""The digests that tie a decision to the work that it was made on: its `about` line."""

import hashlib

from grader.record import Fingerprint, Record


def work_digests(graded: Record, kind: str, id: str = "") -> list[str]:
    """Each `about` value that fits the work as it is now. The first is the one to write.

    The automatic mark is part of the digest, since a mended check may give more than a decision.
    """
    work = graded.work or Fingerprint.of(graded).hand_in
    facts: list[object]
    if kind == "exercise":
        facts = [
            (digest, float(each.score), float(each.max_score))
            for each in graded.exercises
            if each.id == id
            for digest in (each.digest or work, work)  # an older record has only the second
        ]
    elif kind == "question":
        # Where no answer was found, the instructor has marked from the hand-in as a whole.
        facts = [
            (each.question.split(), work if each.state == "missing" else each.text.split())
            for each in graded.written
            if each.id == id
        ]
    elif kind == "late":
        facts = [(work, graded.origin.submitted_at, graded.origin.late)]
    else:
        facts = [(work, float(graded.score or 0), float(graded.max_score), graded.held)]
    return [hashlib.sha256(repr(each).encode()).hexdigest()[:12] for each in facts]


def is_current(about: str | None, graded: Record, kind: str, id: str = "") -> bool:
    """A decision without `about` was just typed by hand, and so is about the present work."""
    present = work_digests(graded, kind, id)
    return bool(present) and (about is None or about in present)
