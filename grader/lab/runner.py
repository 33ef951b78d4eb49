"""Runs one experiment on a student's answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from grader.course.assignment import Assignment
from grader.course.experiments import Experiment, Finding
from grader.course.figures import Figure
from grader.lab import wording
from grader.lab.answers import Answers, examine
from grader.lab.controls import checked_options
from grader.lab.finding import choose_experiments
from grader.lab.guard import Guard, guarded
from grader.lab.settings import Setting
from grader.submission.source import Submission

# An experiment calls several answers, on more data than a check does.
TIME_LIMITS_PER_EXPERIMENT = 12


@dataclass(frozen=True)
class Result:
    experiment: Experiment
    status: Literal["drawn", "waiting", "error"]
    text: str  # the whole result in words, wrapped for a terminal
    title: str = ""  # with the settings
    caveats: Sequence[str] = ()
    finding: Finding | None = None
    figure: Figure | None = None
    mishap: Sequence[str] = ()  # the lines that say why there is an error


def run_experiment(
    name: str, submission: Submission, assignment: Assignment, /, **options: Setting
) -> Result:
    """Everything in one call, as a notebook needs it."""
    experiment = choose_experiments([name], assignment)[0]
    settings = checked_options(options, [experiment], assignment.course)[experiment]
    return run(
        experiment, examine(submission, experiment.needs, assignment), settings, in_notebook=True
    )


def run(
    experiment: Experiment,
    answers: Answers,
    options: Mapping[str, Setting],
    in_notebook: bool = False,
    guard: Guard = guarded,
) -> Result:
    needed = [answers.results[id] for id in experiment.needs]
    if missing := [each for each in needed if each.status not in ("passed", "failed")]:
        return Result(experiment, "waiting", wording.still_needs(experiment, missing, in_notebook))
    settings = {key: options.get(key, default) for key, default in experiment.defaults.items()}
    title = wording.title(experiment, settings)
    caveats = wording.caveats(needed, unused=[key for key in options if key not in settings])
    caveats += wording.stand_ins(answers.published[need] for need in experiment.needs)
    figure = Figure(title)
    seconds = TIME_LIMITS_PER_EXPERIMENT * answers.assignment.limits.cpu_seconds
    try:
        with guard(seconds) as overrides, answers.loaded(experiment.needs, overrides) as yours:
            finding = experiment.draw(yours, figure, **settings)
            text = wording.report(title, caveats + wording.findings(experiment, finding))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        lines = wording.mishap(error, answers.sources, seconds)
        text = wording.report(title, caveats + lines)
        return Result(experiment, "error", text, title, caveats, mishap=lines)
    return Result(experiment, "drawn", text, title, caveats, finding, figure)
