"""The figures of the instructor's report."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from grader.record import ExerciseResult, Record
from grader.views.repeats import missing_name
from grader.words import some_of

_BINS = 10
_VERY_LOW_SHARE = 0.25  # of the maximum
_UNEXPLAINED = {
    "failed": "A wrong result, with no known cause.",
    "error": "An error, with no known cause.",
    "timeout": "It does not finish in time.",
}


@dataclass(frozen=True)
class ExerciseFigures:
    id: str
    students: int
    passed: int
    not_started: int
    mean: float
    max_score: float


@dataclass(frozen=True)
class Mistake:
    exercise: str
    diagnosis: str
    made_in: dict[str, str]  # by student, the first exercise that shows it

    @property
    def students(self) -> list[str]:
        return list(self.made_in)


@dataclass(frozen=True)
class Rank:
    place: int
    student: str
    result: ExerciseResult


def scores(records: list[Record]) -> list[float]:
    """Scaled to the first record's maximum, since an older record may have another."""
    return [
        record.score * (records[0].max_score / record.max_score if record.max_score else 1)
        for record in records
        if record.score is not None
    ]


def histogram(records: list[Record]) -> list[int]:
    """How many scores lie in each tenth of the maximum. Full marks count to the last."""
    counts = Counter(
        min(int(_BINS * record.score / (record.max_score or 1) + 1e-9), _BINS - 1)
        for record in records
        if record.score is not None
    )
    return [counts[index] for index in range(_BINS)]


def by_exercise(records: list[Record]) -> list[ExerciseFigures]:
    results: dict[str, list[ExerciseResult]] = defaultdict(list)
    for record in _graded(records):
        for result in record.exercises:
            results[result.id].append(result)
    return [
        ExerciseFigures(
            id,
            students=len(own),
            passed=sum(each.status == "passed" for each in own),
            not_started=sum(each.status == "not_started" for each in own),
            mean=sum(each.final_score for each in own) / len(own),
            max_score=max(each.max_score for each in own),
        )
        for id, own in results.items()
    ]


def common_mistakes(records: list[Record]) -> list[Mistake]:
    """The commonest first."""
    return _count_mistakes(records, _causes)


def unexplained_failures(records: list[Record]) -> list[Mistake]:
    """For each exercise, those who fail it in a way that has no diagnosis."""
    return _count_mistakes(records, _without_cause)


def rankings(records: list[Record]) -> dict[str, list[Rank]]:
    """For each exercise that has a value, the best first. Equal values share a rank."""
    entries: dict[str, list[tuple[float, str, ExerciseResult]]] = defaultdict(list)
    for record in _graded(records):
        for result in record.exercises:
            if result.value is not None:
                entries[result.id].append((result.value, record.student, result))
    ranked: dict[str, list[Rank]] = {id: [] for id in entries}
    for id, own in entries.items():
        places: dict[float, int] = {}
        for place, (value, student, result) in enumerate(sorted(own, key=lambda it: -it[0]), 1):
            ranked[id].append(Rank(places.setdefault(value, place), student, result))
    return ranked


def held(records: list[Record]) -> list[tuple[Record, list[str]]]:
    return [(record, why_held(record)) for record in records if record.score is None]


def why_held(record: Record) -> list[str]:
    """An older record gives the cause among its flags."""
    return record.held or [*record.flags, "It was not graded. Run the same command again."]


def held_by_cause(records: list[Record]) -> dict[str, list[str]]:
    """The held students by cause. Rare causes come first, so that common ones do not hide them."""
    causes: dict[str, list[str]] = defaultdict(list)
    for record, reasons in held(records):
        for reason in dict.fromkeys(reasons):
            causes[reason].append(record.student)
    return dict(sorted(causes.items(), key=lambda pair: len(pair[1])))


def needing_a_look(records: list[Record]) -> list[tuple[Record, list[str]]]:
    """Graded hand-ins with the reasons, the lowest scores first."""
    pairs = [(record, _reasons_to_look(record)) for record in _graded(records)]
    return sorted((pair for pair in pairs if pair[1]), key=lambda pair: _share(pair[0]))


def like_reference(records: list[Record]) -> list[Record]:
    """Those with the most such answers first."""
    alike = (record for record in records if record.like_reference)
    return sorted(alike, key=lambda record: -len(record.like_reference))


def _reasons_to_look(record: Record) -> list[str]:
    reasons = [flag for flag in record.flags if flag not in record.held]
    if record.settlement:
        # The instructor has looked at the hand-in. Only what a decision has added is news.
        from_grading = record.automatic.flags if record.automatic else record.flags
        return [flag for flag in reasons if flag not in from_grading]
    if record.exercises and all(each.status == "not_started" for each in record.exercises):
        reasons.append("No exercise is started. Was the wrong copy handed in?")
    elif _share(record) < _VERY_LOW_SHARE:
        what = "mark" if record.score is not None else "mark for the exercises"
        reasons.append(f"A very low {what}.")
    if record.missing_modules:
        reasons.append(f"No file was found for {some_of(record.missing_modules)}.")
    flagged = " ".join(record.flags)
    return reasons + [each for each in record.unread if each not in flagged]


def _share(record: Record) -> float:
    """The score as a share of the maximum. While the grade is held, only the exercises count."""
    score, most = record.score, record.max_score
    if score is None:
        score = sum(each.final_score for each in record.exercises)
        most = sum(each.max_score for each in record.exercises)
    return score / (most or 1)


def _count_mistakes(
    records: list[Record], found_in: Callable[[ExerciseResult], list[tuple[Hashable, str]]]
) -> list[Mistake]:
    mistakes: dict[Hashable, Mistake] = {}
    for record in _graded(records):
        for result in record.exercises:
            for key, text in found_in(result):
                mistake = mistakes.setdefault(key, Mistake(result.id, text, {}))
                mistake.made_in.setdefault(record.student, result.id)
    return sorted(mistakes.values(), key=lambda mistake: -len(mistake.made_in))


def _causes(result: ExerciseResult) -> list[tuple[Hashable, str]]:
    """A missing name is one mistake, however many exercises it stops."""
    if result.diagnosis and not result.causes:  # as in an older record
        return [((result.id, result.symptom or result.diagnosis), result.diagnosis)]
    stopped = {check.name for check in result.checks if missing_name(check)}
    return [(("" if it.check in stopped else result.id, it.name), it.text) for it in result.causes]


def _without_cause(result: ExerciseResult) -> list[tuple[Hashable, str]]:
    if result.diagnosis or result.status not in _UNEXPLAINED:
        return []
    text = "A syntax error." if result.exception == "SyntaxError" else _UNEXPLAINED[result.status]
    return [((result.id, text), text)]


def _graded(records: list[Record]) -> list[Record]:
    return [record for record in records if _has_marks(record)]


def _has_marks(record: Record) -> bool:
    """False if grading itself held it. Work that only waits for a decision does count."""
    automatic = record.automatic
    return record.score is not None or bool(automatic and automatic.score is not None)
