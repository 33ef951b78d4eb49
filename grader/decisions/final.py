"""The final record, as a function of the graded one, the decisions and the deadline."""

from msgspec.structs import replace

from grader.course.deadline import Deadline
from grader.decisions.digests import is_current
from grader.decisions.entries import Decisions
from grader.decisions.lateness import lateness_of
from grader.decisions.marks import Pending, decided_answer, decided_exercise, describe
from grader.record import Adjustment, Automatic, Outdated, Record, Settlement
from grader.views.cells import points
from grader.words import some_of

_CONFIRM = "To settle this, confirm or drop that decision in `sgdkit review`."
_TO_MARK = {
    "missing": "No answer to {} was found, or could be read. To settle this, look at the hand-in, "
    "and give a mark in `sgdkit review`.",
    "answered": "Written answers are still to mark, in `sgdkit review`: {}.",
}


def as_graded(record: Record) -> Record:
    """The record as grading made it, with every decision taken out."""
    graded = replace(
        record,
        adjustments=[],
        lateness=None,
        settlement=None,
        outdated=[],
        awaiting_marks=[],
        automatic=None,
    )
    graded.exercises = [
        replace(each, override=None, comments=[], decided_for=[])
        if each.override is not None or each.comments or each.decided_for
        else each
        for each in record.exercises
    ]
    graded.written = [replace(each, score=None, items=[], comment="") for each in record.written]
    if automatic := record.automatic:
        graded.score, graded.held, graded.flags = automatic.score, automatic.held, automatic.flags
    elif record.score is not None:
        graded.score = round(sum(each.score for each in record.exercises), 2)
    return graded


def final_record(
    graded: Record, decisions: Decisions, deadline: Deadline, team: str = ""
) -> Record:
    """`graded` is not changed. A score never falls below 0.

    `team` names their team's hand-in, if they have one beside this one of their own.
    """
    record, pending = replace(graded), Pending()
    record.settlement = _settlement(graded, decisions, pending)
    if record.overall_mark is not None:
        pending.hold_if_too_high(record.overall_mark, graded.max_score, "The hand-in")
    else:
        _add_marks(record, graded, decisions, pending)
    if graded.handed_in:
        _add_lateness(record, graded, decisions, deadline, pending)
    record.adjustments = [
        Adjustment(
            points=each.points or round((each.percent or 0) * graded.max_score / 100, 2),
            percent=each.percent,
            reason=each.reason,
        )
        for each in decisions.adjustments
    ]
    is_held = graded.score is None and not record.settlement
    if is_held and decisions.owner and not graded.work:
        pending.held.append(f"It is said to be {decisions.owner}'s. Run `sgdkit grade` to mark it.")
    if team and not record.settlement:
        pending.held.append(
            f"Their team handed in too, as {team}. To settle this, accept this hand-in in "
            "`sgdkit review`, or give it the team's mark there."
        )
    record.outdated = pending.outdated
    added = [*(f"{each.text} {_CONFIRM}" for each in pending.outdated), *pending.held]
    added += record.awaiting_marks
    record.held = [*(graded.held if is_held else ()), *added]
    others = [each for each in graded.flags if each not in graded.held]
    if record.held != graded.held or pending.flags:
        record.flags = [*record.held, *others, *pending.flags]
    record.score = None if is_held or added else max(0.0, record.points_so_far)
    if record.settlement or (record.held, record.flags) != (graded.held, graded.flags):
        record.automatic = Automatic(score=graded.score, held=graded.held, flags=graded.flags)
    return record


def _settlement(graded: Record, decisions: Decisions, pending: Pending) -> Settlement | None:
    if (absent := decisions.absent) and not graded.handed_in:
        return Settlement(score=absent.score, reason=absent.reason)
    if absent:
        text = f"{points(absent.score)} was given for want of a hand-in, but now there is one."
        pending.outdated.append(Outdated(kind="absent", text=text))
    if not (mark := decisions.hand_in):
        return None
    if not is_current(mark.about, graded, "hand_in"):
        decided = "accepted as graded" if mark.accept else f"given the mark {points(mark.score)}"
        text = f"The hand-in was {decided}, but it or its automatic result has changed since."
        pending.outdated.append(Outdated(kind="hand_in", text=text))
        return None
    if mark.accept and not graded.exercises:
        pending.held.append("It was not graded, so there are no marks to accept. Give it a mark.")
        return None
    return Settlement(score=mark.score, reason=mark.reason)


def _add_marks(record: Record, graded: Record, decisions: Decisions, pending: Pending) -> None:
    record.exercises = [decided_exercise(it, graded, decisions, pending) for it in graded.exercises]
    record.written = [decided_answer(it, graded, decisions, pending) for it in graded.written]
    if graded.exercises:
        gone = "is not in the assignment"
        for id in sorted(decisions.exercises.keys() - {each.id for each in graded.exercises}):
            text = f"{id} was given {describe(decisions.exercises[id])}, but {gone}."
            pending.outdated.append(Outdated(kind="exercise", id=id, text=text))
        for id in sorted(decisions.questions.keys() - {each.id for each in graded.written}):
            text = f"{id} was given {describe(decisions.questions[id])}, but {gone}."
            pending.outdated.append(Outdated(kind="question", id=id, text=text))
    outdated = {each.id for each in pending.outdated if each.kind == "question"}
    unmarked = [each for each in record.written if each.score is None and each.id not in outdated]
    record.awaiting_marks = [
        sentence.format(some_of(ids))
        for state, sentence in _TO_MARK.items()
        if (ids := [each.id for each in unmarked if each.state == state])
    ]


def _add_lateness(
    record: Record, graded: Record, decisions: Decisions, deadline: Deadline, pending: Pending
) -> None:
    by_hand = decisions.late if deadline.due else None
    if by_hand and not is_current(by_hand.about, graded, "late"):
        text = f"Its days late were set to {by_hand.days}, but the hand-in has changed since."
        pending.outdated.append(Outdated(kind="late", text=text))
        return
    days = by_hand.days if by_hand else None
    record.lateness, hold = lateness_of(
        graded.origin, deadline, decisions.until, days, graded.max_score
    )
    pending.held += filter(None, [hold])
