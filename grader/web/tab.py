"""Does the page's jobs, with the same code as `check`, `lab` and `pack`."""

import re
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from grader.course.assignment import Assignment
from grader.errors import UsageError
from grader.judging.marking import Marker
from grader.lab import predicting, wording
from grader.lab.answers import examine_with
from grader.lab.controls import checked_options
from grader.lab.finding import choose_experiments
from grader.lab.runner import run
from grader.running.shortfalls import shortfall_behind
from grader.student.packing import pack
from grader.submission.source import Submission
from grader.views.message import shown_failure
from grader.web import jobs
from grader.web.executing import execute
from grader.web.keys import key_of
from grader.web.launcher import SLOWDOWN, TabLauncher
from grader.web.older_python import OlderPython
from grader.web.rendering import render
from grader.web.work import Work, add_the_rest, submission_of, work_in

Reply = dict[str, Any]
_LACKING = "This may be right: it relies on {}, which Python in a browser lacks."


class Tab:
    def __init__(self, assignment: Assignment, launcher: TabLauncher, older: OlderPython) -> None:
        self._assignment, self._launcher = assignment, launcher
        self._warnings_on = lru_cache(maxsize=32)(older.warnings_on)
        self._marker = self._new_marker()
        self._read: tuple[Work, Submission] | None = None

    def do(self, request: str) -> str:
        """A job and its result, both in JSON. The result has `refusal` if the job is at fault."""
        job = jobs.JOBS.decode(request)
        self._launcher.stopped = job.stopped
        try:
            match job:
                case jobs.Check():
                    reply = self._check(job)
                case jobs.Experiment():
                    reply = self._experiment(job)
                case jobs.Execute():
                    reply = self._execute(job)
                case jobs.Pack():
                    reply = self._pack(job)
                case jobs.Load():
                    reply = self._load(job)
        except UsageError as error:
            reply = {"refusal": str(error)}
        return msgspec.json.encode(reply).decode()

    def _check(self, job: jobs.Check) -> Reply:
        if job.afresh:
            self._marker = self._new_marker()
        chosen = tuple(each for each in self._assignment.available if each.id == job.exercise)
        # Even for a stub, so that they load while the student is still reading.
        self._launcher.load_packages(name for each in chosen for name in each.imports)
        submission = self._submission(job.work)
        marked = self._marker.mark_in_detail(submission, "", chosen)
        [(exercise, examined)] = marked.examined.items()
        result, home = examined.result, marked.program.home(exercise)
        failure = shown_failure(result, result.first_failed)
        warnings = [*marked.record.held, *(self._warnings_on(home) if home else ())]
        if result.status != "passed":
            lacking = filter(None, (shortfall_behind(each.text) for each in examined.errors))
            warnings += [_LACKING.format(each) for each in dict.fromkeys(lacking)]
        path, line = (failure.place if failure else result.place) or ("", 0)
        notes = marked.record.notes
        html = render(
            "verdict.html", result=result, failure=failure, warnings=warnings, notes=notes
        )
        return {
            "status": result.status,
            "share": result.share,
            "cause": result.diagnosis or result.message or (failure.problem if failure else ""),
            "place": {"path": path, "line": line} if path in submission.sources else None,
            "html": html,
        }

    def _experiment(self, job: jobs.Experiment) -> Reply:
        [experiment] = choose_experiments([job.name], self._assignment)
        settings = checked_options(job.settings, [experiment], self._assignment.course)[experiment]
        answers = examine_with(self._marker, self._submission(job.work), experiment.needs)
        guard = partial(self._launcher.guard, key_of(job.work, job.name, job.settings))
        result = run(experiment, answers, settings, guard=guard)
        asked, finding = experiment.prediction, result.finding
        html = render(
            "finding.html",
            result=result,
            needed=[answers.results[id] for id in experiment.needs],
            stand_ins=wording.stand_ins(answers.published.values()),
            wording=wording,
        )
        reply: Reply = {"html": html, "figure": result.figure}
        if asked and finding and job.choice is not None:
            reply["prediction"] = predicting.verdict(asked, job.choice, finding)
        return reply

    def _execute(self, job: jobs.Execute) -> Reply:
        submission, course = self._submission(job.work), self._assignment.course
        if job.path not in submission.sources:
            raise UsageError(f"{job.path} is no Python file.")
        own = (each for each in course.exercises if f"{each.module}.py" == job.path)
        imports = (*course.imports, *dict.fromkeys(name for it in own for name in it.imports))
        self._launcher.load_packages(imports)
        guard = partial(self._launcher.guard, key_of(job.work, job.path))
        seconds = SLOWDOWN * self._assignment.limits.cpu_seconds
        return {"output": execute(submission, job.path, imports, guard, seconds)}

    def _pack(self, job: jobs.Pack) -> Reply:
        with TemporaryDirectory() as folder:
            target = Path(folder, "handin.zip")
            submission = self._submission(job.work)
            names, record = pack(submission, self._marker, target)
            add_the_rest(target, job.work, self._assignment)
            sources = (submission.sources[each] for each in names if each in submission.sources)
            warnings = [warning for each in sources for warning in self._warnings_on(each)]
            html = render("packed.html", names=names, record=record, warnings=warnings)
            return {"content": target.read_bytes(), "html": html}

    def _load(self, job: jobs.Load) -> Reply:
        with TemporaryDirectory() as folder:
            path = Path(folder, re.sub(r"[/\0]", "_", job.name[-60:]).lstrip(".") or "handin.zip")
            path.write_bytes(job.content)
            return {"work": work_in(path, self._assignment)}

    def _submission(self, work: Work) -> Submission:
        if not self._read or self._read[0] != work:
            self._read = work, submission_of(work, self._assignment)
        return self._read[1]

    def _new_marker(self) -> Marker:
        return Marker(self._assignment, self._launcher, remember=True)
