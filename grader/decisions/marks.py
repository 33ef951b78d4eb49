"""The final mark of one exercise, or of one written answer."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from grader.decisions.digests import is_current
from grader.decisions.entries import AnswerMark, Decisions, ExerciseMark, MistakeMark
from grader.record import ExerciseResult, Outdated, Record, WrittenAnswer
from grader.views.cells import points


@dataclass
class Pending:
    """What the instructor still has to settle or look at."""

    outdated: list[Outdated] = field(default_factory=list)
    held: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)

    def hold_if_too_high(self, score: float | None, max_score: float, what: str) -> None:
        if score is not None and score > max_score:
            self.held.append(
                f"{what} was given {points(score)}, but has only {points(max_score)} points. To "
                "settle this, lower that mark. A bonus is an adjustment."
            )


def causes_of(result: ExerciseResult) -> list[str]:
    """The names of the diagnosed mistakes. An older record has only the first."""
    return [each.name for each in result.causes] or [*filter(None, [result.symptom])]


def decided_exercise(
    result: ExerciseResult, graded: Record, decisions: Decisions, pending: Pending
) -> ExerciseResult:
    """The student's own mark outranks that for a mistake. The comments of both are shown."""
    own, shared = decisions.exercises.get(result.id), decisions.mistakes.get(result.id)
    if not (own or shared):
        return result
    if own and not is_current(own.about, graded, "exercise", result.id):
        change = f"the answer or its automatic mark, now {points(result.score)}, has changed since"
        text = f"{result.id} was given {describe(own)}, but {change}."
        pending.outdated.append(Outdated(kind="exercise", id=result.id, text=text))
        own = None
    rules = [shared[name] for name in dict.fromkeys(causes_of(result)) if shared and name in shared]
    score = own.score if own else None
    if score is None:
        score = _score_for_mistakes(result, rules, pending)
    pending.hold_if_too_high(score, result.max_score, result.id)
    comments = [each.comment for each in rules] + [own.comment if own else ""]
    return replace(
        result,
        override=score,
        comments=[*filter(None, comments)],
        decided_for=[each.cause for each in rules],
    )


def decided_answer(
    answer: WrittenAnswer, graded: Record, decisions: Decisions, pending: Pending
) -> WrittenAnswer:
    mark, rubric = (
        decisions.questions.get(answer.id, AnswerMark()),
        decisions.rubrics.get(answer.id),
    )
    items = rubric.scaled(answer.max_score) if rubric else {}
    change = ""
    if mark.about and not is_current(mark.about, graded, "question", answer.id):
        change = "the answer or the question has changed since"
    elif lost := [id for id in mark.items or () if id not in items]:
        change = f"its rubric has no item {lost[0]!r}"
    if change:
        text = f"The answer to {answer.id} was given {describe(mark)}, but {change}."
        pending.outdated.append(Outdated(kind="question", id=answer.id, text=text))
        return answer
    given, score = [item for id, item in items.items() if id in (mark.items or ())], mark.score
    if score is None and (mark.items is not None or answer.state == "blank"):
        score = min(max(0, round(sum(each.points for each in given), 2)), answer.max_score)
    pending.hold_if_too_high(score, answer.max_score, answer.id)
    return replace(answer, score=score, items=given, comment=mark.comment)


def describe(mark: ExerciseMark | AnswerMark) -> str:
    parts = [f"the mark {points(mark.score)}"] if mark.score is not None else []
    if isinstance(mark, AnswerMark) and mark.items is not None:
        parts.append(f"the items [{', '.join(mark.items)}]")
    if mark.comment:
        parts.append(f'the comment "{mark.comment[:200]}"')
    return " and ".join(parts) or "a decision"


def _score_for_mistakes(
    result: ExerciseResult, rules: list[MistakeMark], pending: Pending
) -> float | None:
    """The mark that the class-wide decisions give, if any.

    Such a mark is meant for those who made only that mistake. For anyone else it is an upper limit.
    """
    scores = []
    for rule in rules:
        if rule.score is None:
            continue
        if rule.out_of not in (None, result.max_score):
            text = (
                f"The mistake {rule.cause} was given {points(rule.score)} of "
                f"{points(rule.out_of)}, but {result.id} now has {points(result.max_score)} points."
            )
            pending.outdated.append(Outdated(kind="mistake", id=result.id, text=text))
            continue
        # A score below the usual one for this mistake shows a further, undiagnosed one.
        is_alone = len({*causes_of(result)}) == 1 and result.score >= (rule.automatic or 0)
        if is_alone and rule.automatic is not None and rule.automatic < rule.score < result.score:
            continue  # it was meant to raise marks, so it lowers nobody's
        if is_alone or rule.score < result.score:
            scores.append(rule.score)
        elif rule.score > result.score:
            pending.flags.append(
                f"{result.id} keeps its automatic mark: the {points(rule.score)} for the mistake "
                f"{rule.cause} is for those with no further one."
            )
    return min(scores, default=None)
