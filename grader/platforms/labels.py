"""What a name in a platform's bulk download says, whichever the platform."""

from dataclasses import dataclass

from grader.record import Origin


@dataclass(frozen=True)
class Label:
    """One name of a download's top level, taken apart."""

    student: str
    origin: Origin
    file: str  # what the student called it; empty for a folder or a receipt of the platform's
    order: tuple[int, ...] = ()  # rises with time
    period: str = ""  # the unreadable part of a date. `order` compares only within one period


def student_of(origin: Origin) -> str:
    """With the number, so that it does not depend on whether a namesake has handed in."""
    return "_".join(filter(None, (origin.name, origin.user_id)))
