"""What `grade` shows in the terminal."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from grader.record import Record
from grader.reports import statistics
from grader.rosters.history import ChangedGrade
from grader.views.cells import points
from grader.views.message import printable
from grader.words import some_of

_MAX_ROWS = 12


@dataclass
class Effort:
    """How much of the earlier runs' work this one had to do again."""

    tried: Counter[str] = field(default_factory=Counter)  # how many trials were run, by exercise
    judged_again: int = 0  # trials whose stored outcomes got new verdicts
    reused: int = 0  # trials
    with_new_points: int = 0  # records that needed nothing else

    def add(self, other: "Effort") -> None:
        self.tried += other.tried
        self.judged_again += other.judged_again
        self.reused += other.reused


@dataclass
class Outcome:
    records: list[Record]
    graded: int  # in this run
    notices: list[str]
    files: dict[str, Path] = field(default_factory=dict)  # by purpose
    steps: list[str] = field(default_factory=list)  # what to do with the files
    effort: Effort = field(default_factory=Effort)
    changed: list[ChangedGrade] = field(default_factory=list)  # on the platform, and not settled


def print_summary(outcome: Outcome) -> None:
    files = [f"{purpose + ':':20}{path}" for purpose, path in outcome.files.items()]
    steps = [f"  {number}. {step}" for number, step in enumerate(outcome.steps, start=1)]
    makers = _changed, _held, _scores, _effort, _commonest_mistake, _to_look_at, _like_reference
    parts = (part(outcome) for part in makers)
    for lines in (*parts, outcome.notices, files, steps and ["Next:", *steps]):
        if lines:
            print(*(printable(line.replace("\n", " ")) for line in lines), "", sep="\n")


def _changed(outcome: Outcome) -> list[str]:
    rows = _shortened([f"  {each.person}: {each.both}." for each in outcome.changed])
    head = (
        f"{_count(len(outcome.changed), 'grade')} changed on the platform, and left out of the "
        "upload until kept or replaced in `sgdkit review`:"
    )
    return [head, *rows] if rows else []


def _held(outcome: Outcome) -> list[str]:
    held = statistics.held(outcome.records)
    others = [(record, why) for record, why in held if why != record.awaiting_marks]
    rows = _shortened([f"  {record.student}: {' '.join(why)}" for record, why in others])
    if waiting := len(held) - len(others):
        rows.append(
            f"  {_count(waiting, 'student')}: mark the written answers, in `sgdkit review`."
        )
    head = f"{_count(len(held), 'grade')} held, with no score and nothing to upload until settled:"
    return [head, *rows] if held else []


def _scores(outcome: Outcome) -> list[str]:
    records, scores = outcome.records, statistics.scores(outcome.records)
    head = f"{_count(len(records), 'student')}, {outcome.graded:,} graded in this run."
    if scores:
        head += f" Mean: {points(fmean(scores))} of {points(records[0].max_score)}."
    if held := len(records) - len(scores):
        head += f" {held:,} held."
    rows = [f"  {points(each.score) or 'held':>6}  {each.student}" for each in records]
    return [head, *rows] if len(rows) <= _MAX_ROWS else [head]


def _effort(outcome: Outcome) -> list[str]:
    effort, lines = outcome.effort, []
    if effort.reused or effort.judged_again:
        tried = some_of(sorted(effort.tried), 3) or "nothing"
        total = _count(effort.reused + effort.judged_again + effort.tried.total(), "result")
        judged = f" gave {effort.judged_again:,} new verdicts," * bool(effort.judged_again)
        lines.append(f"Reused {effort.reused:,} of {total},{judged} and tried {tried} again.")
    if effort.with_new_points:
        lines.append(f"Gave {_count(effort.with_new_points, 'record')} the new points.")
    return lines


def _commonest_mistake(outcome: Outcome) -> list[str]:
    for mistake in statistics.common_mistakes(outcome.records)[:1]:
        students = _count(len(mistake.students), "student")
        return [f"Commonest mistake ({students}, {mistake.exercise}):", f"  {mistake.diagnosis}"]
    return []


def _to_look_at(outcome: Outcome) -> list[str]:
    looks = statistics.needing_a_look(outcome.records)
    rows = [f"  {record.student}: {reasons[0]}" for record, reasons in looks]
    return [f"{_count(len(looks), 'hand-in')} to look at:", *_shortened(rows)] if looks else []


def _like_reference(outcome: Outcome) -> list[str]:
    count = len(statistics.like_reference(outcome.records))
    return [f"Much like the reference: {_count(count, 'hand-in')}, in the report."] if count else []


def _shortened(rows: list[str]) -> list[str]:
    more = len(rows) - _MAX_ROWS
    return [*rows[:_MAX_ROWS], f"  and {more:,} more, in the report"] if more > 0 else rows


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
