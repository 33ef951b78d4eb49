"""What each form decides. One that was filled in on an outdated view is refused."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, time

from werkzeug.datastructures import MultiDict

from grader.classroom.editor import Conflict, DecisionEditor
from grader.classroom.state import ClassState
from grader.decisions.digests import work_digests
from grader.errors import UsageError
from grader.review.queues import Location


def version(state: ClassState, location: Location, kind: str, cause: str = "") -> str:
    """A digest of what a form would replace, and of the work that it is about."""
    own, graded = state.ledger.of(location.student), state.graded.get(location.student)
    shared = own.mistakes.get(location.id, {})
    decided = {
        "exercise": (own.exercises.get(location.id), shared),
        "question": own.questions.get(location.id),
        "mistake": shared.get(cause),
        "rubric": own.rubrics.get(location.id),
        "hand_in": (own.hand_in, own.absent),
        "owner": own.owner,
        "late": own.late,
        "extension": own.until,
        "adjustment": own.adjustments,
        "platform": [it for it in state.ledger.class_file.platform_grade if it.person == cause],
        "outdated": (own.exercises, own.questions, own.hand_in, own.late, own.absent, shared),
    }[kind]
    about = "hand_in" if location.page == "student" else location.page
    work = work_digests(graded, about, location.id)[:1] if graded else None
    return hashlib.sha256(repr((decided, work)).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Form:
    """A form that was posted."""

    editor: DecisionEditor
    state: ClassState
    location: Location
    fields: MultiDict[str, str]

    def apply(self) -> str:
        """Returns what was done, in a few words. Call it inside a transaction of the editor."""
        kind = self.text("kind")
        if kind not in _KINDS:
            raise UsageError(f"There is no form {kind!r}.")
        if self.text("seen") != version(self.state, self.location, kind, self.text("cause")):
            raise Conflict(
                "Not saved: the work or the decision has changed since this page was shown. "
                "The page is now up to date, and the form has what you typed. To use that, "
                "save again."
            )
        if "drop" in self.fields:
            self.editor.drop(self.location.student, *self.subject("drop"))
            return "Decision dropped"
        return _KINDS[kind](self)

    def text(self, name: str) -> str:
        return self.fields.get(name, "").replace("\r\n", "\n").strip()

    def subject(self, name: str) -> tuple[str, str]:
        kind, _, id = self.text(name).partition(" ")
        return kind, id

    def number(self, name: str) -> float | None:
        """With a decimal point or comma. None if the field is empty."""
        if not (text := self.text(name)):
            return None
        try:
            value = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise UsageError(f"{text!r} is not a number.")
        return int(value) if value.is_integer() and abs(value) < 2**53 else value

    def required(self, name: str, what: str) -> float:
        if (value := self.number(name)) is None:
            raise UsageError(f"Give {what}.")
        return value


def _exercise(form: Form) -> str:
    student, _, id = form.location
    form.editor.mark_exercise(student, id, form.number("score"), form.text("comment"))
    return "Saved"


def _question(form: Form) -> str:
    student, _, id = form.location
    items, score = form.fields.getlist("item") + _added_item(form), form.number("score")
    is_ticked = bool(items) or "none" in form.fields
    if not is_ticked and score is None:  # a stray Enter must not give 0
        raise UsageError('Tick the items that apply or "None of these", or give a mark.')
    form.editor.mark_answer(student, id, items if is_ticked else None, score, form.text("comment"))
    return "Marked"


def _added_item(form: Form) -> list[str]:
    if not (form.text("new_text") or form.text("new_points")):
        return []
    worth = form.required("new_points", "the new item's points")
    return [form.editor.set_rubric_item(form.location.id, None, form.text("new_text"), worth)]


def _rubric(form: Form) -> str:
    question = form.location.id
    for item in form.editor.rubric(question)[1]:
        if item.id in form.fields.getlist("remove"):
            form.editor.drop_rubric_item(question, item.id)
            continue
        text, worth = form.text(f"text {item.id}"), form.required(f"points {item.id}", "points")
        # The page shows points rounded, and those that were left alone stay exact.
        worth = item.points if worth == round(item.points, 2) else worth
        if (text, worth) != (item.text, item.points):
            form.editor.set_rubric_item(question, item.id, text, worth)
    _added_item(form)
    return "Rubric changed"


def _mistake(form: Form) -> str:
    cause = form.text("cause")
    form.editor.mark_mistake(form.location.id, cause, form.number("score"), form.text("comment"))
    return "Saved for all with the mistake of"


def _hand_in(form: Form) -> str:
    student, reason = form.location.student, form.text("reason")
    if "accept" not in form.fields:
        form.editor.give_mark(student, form.required("score", "a mark"), reason)
    elif form.text("score"):
        raise UsageError("Either accept the automatic marks or give a mark, and not both.")
    else:
        form.editor.accept(student, reason)
    return "Settled"


def _owner(form: Form) -> str:
    form.editor.assign(form.location.student, form.text("person"))
    return "Owner named"


def _platform(form: Form) -> str:
    """Its `cause` is the person, since a team's hand-in has several rows."""
    keep, replace = "keep" in form.fields, form.number("replace")
    form.editor.settle_changed_grade(form.text("cause"), keep, replace)
    if keep:
        return "The platform's grade is kept"
    return "Decision dropped" if replace is None else "The platform's grade is to be replaced"


def _late(form: Form) -> str:
    days = form.required("days", "the days")
    if days < 0 or days != int(days):
        raise UsageError("Give the days begun as a whole number, and 0 for on time.")
    form.editor.set_days_late(form.location.student, int(days))
    return "Days late set"


def _extension(form: Form) -> str:
    try:
        day = datetime.strptime(form.text("day"), "%Y-%m-%d").date()
        hour = time.fromisoformat(form.text("hour")) if form.text("hour") else None
    except ValueError:
        raise UsageError("Give the day on which the extension ends.") from None
    form.editor.extend(form.location.student, datetime.combine(day, hour) if hour else day)
    return "Extension granted"


def _adjustment(form: Form) -> str:
    amount, reason = form.required("amount", "an amount, such as -5"), form.text("reason")
    points, percent = (None, amount) if form.text("unit") == "percent" else (amount, None)
    form.editor.adjust(form.location.student, reason, points, percent)
    return "Adjusted"


def _outdated(form: Form) -> str:
    form.editor.confirm(form.location.student, *form.subject("confirm"))
    return "Decision confirmed"


_KINDS: dict[str, Callable[[Form], str]] = {
    "exercise": _exercise,
    "question": _question,
    "rubric": _rubric,
    "mistake": _mistake,
    "hand_in": _hand_in,
    "owner": _owner,
    "platform": _platform,
    "late": _late,
    "extension": _extension,
    "adjustment": _adjustment,
    "outdated": _outdated,
}
