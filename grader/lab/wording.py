"""Puts an experiment's run into words, for the terminal, the gallery and notebooks alike."""

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence

from grader.course.experiments import Experiment, Finding
from grader.judging.wording import explain
from grader.lab.guard import OutOfTime
from grader.lab.settings import Setting, flag
from grader.record import ExerciseResult
from grader.submission.source import Source
from grader.views.message import WIDTH, printable
from grader.worker.trial import describe

_NOT_RUN = (
    "Not written, not run or not saved: {}. A cell of this notebook counts once it has been run, "
    "and another notebook once it is saved."
)


def title(experiment: Experiment, settings: Mapping[str, Setting]) -> str:
    values = (
        f"{key.replace('_', ' ')} {format(value, '.10g' if isinstance(value, float) else '')}"
        for key, value in settings.items()
    )
    return f"{experiment.name}: {', '.join(values)}" if settings else experiment.name


def report(title: str, paragraphs: Iterable[str]) -> str:
    lines = (
        line
        for paragraph in paragraphs
        for line in textwrap.wrap(paragraph, WIDTH - 2, break_on_hyphens=False)
    )
    return printable("\n  ".join([title, *lines]))


def still_needs(
    experiment: Experiment, missing: Sequence[ExerciseResult], in_notebook: bool
) -> str:
    unwritten = [each.id for each in missing if each.status == "not_started"]
    sentence = _NOT_RUN if in_notebook else "It still needs {}."
    paragraphs = [sentence.format(", ".join(unwritten))] if unwritten else []
    for each in missing:
        if each.id not in unwritten:
            trouble = "does not finish" if each.status == "timeout" else "ends in an error"
            paragraphs += [f"It needs {each.id}, which {trouble}.", *_error_of(each)]
    return report(f"{experiment.name}: not drawn yet", paragraphs)


def caveats(needed: Iterable[ExerciseResult], unused: Iterable[str]) -> list[str]:
    return [f"This experiment does not use {flag(setting)}." for setting in unused] + [
        f"{each.id} fails a check, so this may mislead. Run: sgdkit check {each.id}"
        for each in needed
        if each.status == "failed"
    ]


def stand_ins(published: Iterable[Iterable[str]]) -> list[str]:
    ids = dict.fromkeys(id for each in published for id in each)
    return [f"The published {', '.join(ids)} stood in for yours."] if ids else []


def findings(experiment: Experiment, finding: Finding) -> list[str]:
    width = max(map(len, finding.numbers), default=0)
    table = [f"{label:{width}}  {number(value)}" for label, value in finding.numbers.items()]
    return [*table, *finding.remarks, conclusion(experiment, finding)]


def conclusion(experiment: Experiment, finding: Finding) -> str:
    verdict = "This shows that" if finding.holds else "This run does NOT show that"
    return f"{verdict} {experiment.claim}."


def number(value: float) -> str:
    if not math.isfinite(value):
        return "diverged" if math.isnan(value) else "never"
    return f"{value:,.0f}" if 100 <= abs(value) < 1e7 else f"{value:.3g}"


def mishap(error: BaseException, sources: Iterable[Source], seconds: float) -> list[str]:
    by_name = {source.name: source for source in sources}
    raised = describe(error, by_name)
    if isinstance(error, OutOfTime):
        lines = [f"Not drawn: it was stopped after {seconds:g} seconds."]
    elif isinstance(error, OverflowError):
        lines = ["Not drawn: the run diverged until Python's floats overflowed."]
    else:
        lines = [f"Not drawn: {explain(raised)}"]
    if raised.file and raised.line:
        source = by_name[raised.file]
        return [*lines, *_place(source.locate(raised.line), source.line(raised.line))]
    return [*lines, "That happened in the experiment, while it used your code's results."]


def _error_of(result: ExerciseResult) -> list[str]:
    check = result.first_failed
    lines = result.message.split("\n") if result.message else []
    if not lines and check and (failure := check.failure):
        lines = [failure.problem, *_place(failure.where, failure.line)]
    return [*lines, f"Run: sgdkit check {result.id}"]


def _place(where: str | None, line: str | None) -> list[str]:
    return [f"at {where}", f"    {(line or '')[:200]}"] if where else []
