"""Builds submissions for tests, as small changes to the reference."""

import shutil
import sys
from pathlib import Path

from grader.course.course import BUNDLED
from grader.course.loading import load_assignment
from grader.judging.marking import reference_submission
from grader.proof.catalogue import Answer, Entry
from grader.release import stubs
from grader.submission.files import File
from grader.submission.finding import find_answers
from tests.commands import run

ROOT, EXERCISES, SOLUTIONS = BUNDLED, BUNDLED / "exercises", BUNDLED / "solutions"
WHOLE = load_assignment(BUNDLED)
EVERYTHING = load_assignment(BUNDLED, optional=True)  # with part two
COURSE = WHOLE.course
PART_ONE = [name for name in COURSE.names if name not in COURSE.optional]
SAMPLES = Path(__file__).with_name("samples")


def only(*words):
    return (EVERYTHING if words else WHOLE).only(*words)


def assignment_from(folder, text, name=None, **options):
    """What a course file with this text gives."""
    (folder / "course.toml").write_bytes(text.encode())
    return load_assignment(folder / "course.toml", name, **options)


def copy_of_project(folder, packages=("exercises", "grader", "solutions")):
    for name in packages:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    return folder


def replaced(text, old, new):
    """`old` must be there, or a test would go on passing on text that it no longer changes."""
    assert old in text
    return text.replace(old, new, 1)


def stub_of(module):
    return stubs.stub_of(COURSE.module(module))


def solved(module="gradients"):
    return reference_submission(COURSE).modules[module].text


def with_answer(name, text=None, **entry):
    """A module's text with one answer changed, as in a catalogue entry."""
    [exercise] = only(name).exercises
    return Answer(COURSE, exercise, Entry("test", **entry), False).put_in(
        text or solved(exercise.module)
    )


def submission(files=None, **modules):
    files = (files or {}) | {f"{module}.py": text for module, text in modules.items()}
    data = {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
    return find_answers(COURSE, [File(*each) for each in data.items()])


def statuses(record):
    """The status of each exercise that did not pass, by its bare name."""
    return {r.id.partition(".")[2]: r.status for r in record.exercises if r.status != "passed"}


def result_of(record, name):
    return next(result for result in record.exercises if result.id.endswith(f".{name}"))


def write_answers(folder, **modules):
    """A student's folder: the stubs, with these modules in place of theirs."""
    folder.mkdir(parents=True, exist_ok=True)
    for module in COURSE.names:
        (folder / f"{module}.py").write_text(modules.get(module) or stub_of(module), "utf-8")
    return folder


def sgdkit(*arguments, **options):
    return run(sys.executable, "-m", "grader", *arguments, **options)
