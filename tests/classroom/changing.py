"""A tiny course and a class, each with the changes that a term may bring."""

import shutil
from dataclasses import dataclass, field

from grader.classroom.run import grade_class
from grader.course.loading import load_assignment
from grader.judging.marking import open_marker
from grader.judging.pool import Setup
from tests.downloads import snapshot, write_folder
from tests.notebooks import notebook

TRIALS = """
def call(answer, case):
    return answer(case.x)
"""
BASICS = '''
from hypothesis import strategies as st
from grader.course.checks import Case, Cases, Exercise, Mismatch, check
from ._support.basics.trials import call
from ._support.basics.closeness import is_close

POSITION = 1
NUMBERS = Cases(st.builds(Case, x=st.integers(2, 9)), count=1, examples=[Case(x=-3), Case(x=5)])
DOUBLE = Exercise("basics.double", points=2)
NEGATE = Exercise("basics.negate", points=3)

def twice(x):
    return 2 * x

@check(DOUBLE, cases=NUMBERS, trial=call, weight=2)
def test_doubles(case, seen):
    """It is twice x."""
    if not is_close(seen, twice(case.x)):
        raise Mismatch("It is wrong.", what="value", expected=twice(case.x), actual=seen)

@check(DOUBLE, cases=NUMBERS, trial=call)
def test_keeps_the_sign(case, seen):
    """It has the sign of x."""
    assert seen * case.x > 0

@check(NEGATE, cases=NUMBERS, trial=call)
def test_negates(case, seen):
    """It is minus x."""
    assert abs(seen + case.x) < 0.01
'''
MORE = '''
from hypothesis import strategies as st
from grader.course.checks import Case, Cases, Exercise, check
from ._support.basics.closeness import is_close
from ._support.more.trials import call

POSITION = 2
FACTOR = 4
NUMBERS = Cases(st.builds(Case, x=st.integers(2, 9)), count=1)
QUADRUPLE = Exercise("more.quadruple", points=4)

@check(QUADRUPLE, cases=NUMBERS, trial=call)
def test_quadruples(case, seen):
    """It is four times x."""
    assert is_close(seen, FACTOR * case.x)
'''
NEW_CHECK = '''
@check(QUADRUPLE, cases=NUMBERS, trial=call)
def test_grows(case, seen):
    """It is more than x."""
    assert seen > case.x
'''
SIZES = '''
from pathlib import Path
from hypothesis import strategies as st
from grader.course.checks import Case, Cases, Exercise, check
from ._support.sizes.trials import call

POSITION = 3
SIZE = Exercise("sizes.size", points=1)

@check(SIZE, cases=Cases(st.builds(Case, x=st.integers(-9, -2)), count=1), trial=call)
def test_is_the_size(case, seen):
    """It is x without its sign."""
    assert abs(seen + case.x) < float((Path(__file__).parent / "slack.txt").read_text())
'''
SYMPTOMS = """
from grader.course.checks import symptom

@symptom("It is not a number.")
def no_number(failure):
    return failure.raised is not None
"""
MISTAKES = """
[[double.wrong]]
name = "a little more"
diagnosis = "a_little_more"
says = "It is 0.1 too much."
edit = { "x + x" = "0.1 + x + x" }
"""


def define(name, value):
    return f"def {name}(x):\n    return {value}\n"


def basics(double="2 * x", negate="-x"):
    return define("double", double) + define("negate", negate)


QUADRUPLE = "from basics import double\n" + define("quadruple", "double(double(x))")
SIZE = define("size", "abs(x)")
SECRET = "x + x  # the reference's own words"
COURSE = {
    "sgdkit.toml": 'name = "tiny"\n[limits]\ncpu_seconds = 1\n[points]\n',
    "exercises/test_basics.py": BASICS,
    "exercises/test_more.py": MORE,
    "exercises/test_sizes.py": SIZES,
    "exercises/slack.txt": "0.01",
    "exercises/_support/basics/closeness.py": "def is_close(a, b):\n    return abs(a - b) < 0.01\n",
    "exercises/_support/basics/symptoms.py": SYMPTOMS,
    **{f"exercises/_support/{each}/trials.py": TRIALS for each in ("basics", "more", "sizes")},
    "solutions/basics.py": basics(f"print('SECRET') or {SECRET}"),
    "solutions/basics.mistakes.toml": MISTAKES,
    "solutions/more.py": QUADRUPLE,
    "solutions/sizes.py": SIZE,
}
# Each has a file, a text in it, and what takes that text's place.
EDITS = {
    "a verdict": ("exercises/test_basics.py", "seen + case.x) < 0.01", "seen + case.x) < 0.5"),
    "a constant": ("exercises/test_more.py", "FACTOR = 4", "FACTOR = 4.001"),
    "a new check": ("exercises/test_more.py", "* case.x)\n", "* case.x)\n" + NEW_CHECK),
    "a case": ("exercises/test_basics.py", "Case(x=5)", "Case(x=6)"),
    "a weight": ("exercises/test_basics.py", "weight=2", "weight=5"),
    "a helper": ("exercises/test_basics.py", "return 2 * x", "return 2 * x + 0.005"),
    "shared code": ("exercises/_support/basics/closeness.py", "0.01", "0.5"),
    "a trial": ("exercises/_support/more/trials.py", "answer(case.x)", "round(answer(case.x))"),
    "a data file": ("exercises/slack.txt", "0.01", "0.5"),
    "a symptom": ("exercises/_support/basics/symptoms.py", "not a number", "a crash"),
    "the catalogue": ("solutions/basics.mistakes.toml", "0.1 too much", "a tenth too much"),
    "the solution": ("solutions/basics.py", "x + x ", "x + x + 0.001 "),
    "the limits": ("sgdkit.toml", "cpu_seconds = 1", "cpu_seconds = 2"),
    "more points": ("sgdkit.toml", "[points]\n", "[points]\ndouble = 7.25\n"),
    "no points": ("sgdkit.toml", "[points]\n", "[points]\nnegate = 0\n"),
    "fewer exercises": ("sgdkit.toml", '"tiny"\n', '"tiny"\nexercises = ["basics", "sizes"]\n'),
}
RIGHT = {"basics.py": basics(), "more.py": QUADRUPLE, "sizes.py": SIZE}
NEARLY = basics("2 * x + 0.1", "0.1 - x")
CRASH = basics("2 * x", "x.nope")
FROM_A_FILE = basics("int(open('factor.txt').read()) * x")
TELLS = """from basics import double
def fail():
    raise type(f"Is{double(4321):.1f}", (Exception,), {})
k = fail()
def quadruple(x):
    return k * double(x)
"""
HAND_INS = {
    "right": RIGHT,
    "moved": RIGHT | {"basics.py": "# mine\n\n" + basics()},
    "nearly": RIGHT | {"basics.py": NEARLY, "sizes.py": define("size", "0.1 - x")},
    "crash": RIGHT | {"basics.py": CRASH},
    "moved crash": RIGHT | {"basics.py": "# mine\n\n" + CRASH},
    "blocked": RIGHT | {"basics.py": "def double(x):\n    raise NotImplementedError\n"},
    "two faults": {"basics.py": NEARLY, "more.py": QUADRUPLE.replace("(x))", "(x)) + 0.2")},
    "tells": {"basics.py": NEARLY, "more.py": TELLS},
    "rivals": {"basics.py": basics(double="x"), "old/basics.py": basics(negate="x")},
    "loops": RIGHT | {"basics.py": basics(negate="-x if x < 0 else sum(iter(int, 1))")},
    "exits": RIGHT | {"basics.py": "import os\nk = 2\nk = os._exit(1)\n" + basics("k * x")},
    "good data": RIGHT | {"basics.py": FROM_A_FILE, "factor.txt": "2"},
    "bad data": RIGHT | {"basics.py": FROM_A_FILE, "factor.txt": "3"},
    "broken": RIGHT | {"basics.py": basics("2 * (x")},
    "notebook": {"work.ipynb": notebook(CRASH, SIZE)},
    "more cells": {"work.ipynb": notebook("", CRASH, SIZE)},
    "half": {"basics.py": define("double", "2 * x")},
    "nearly a rival": RIGHT | {"basics.py": NEARLY, "old/basics.py": basics(double="x")},
    "unreadable": {"work.zip": "cut short"},
}


def in_this_process(work, waiting, setup, _processes):
    """In place of `run_jobs`, so that patches apply on every system."""
    with open_marker(**vars(setup)) as marker:
        yield from ((job, work(marker, job)) for job in waiting)


@dataclass
class Term:
    root: object
    students: dict  # the name of each one's hand-in
    edits: set = field(default_factory=set)
    seed: int = 0

    def setup(self):
        """Each state of the course has a folder, since a process imports a course only once."""
        files = dict(COURSE)
        for file, old, new in (EDITS[each] for each in sorted(self.edits)):
            assert old in files[file]
            files[file] = files[file].replace(old, new)
        folder = write_folder(self.root / "+".join(["course", *sorted(self.edits)]), files)
        return Setup(load_assignment(folder, teaching=True), self.seed)

    def grade(self, out="out", **options):
        source = self.root / "class"
        shutil.rmtree(source, ignore_errors=True)
        for student, kind in self.students.items():
            write_folder(source / student, HAND_INS[kind])
        return grade_class(source, self.root / out, self.setup(), **{"processes": 1} | options)

    def results(self, out="out"):
        kept = "results/", "feedback/", "grades.csv", "report.html"
        files = snapshot(self.root / out)
        return {name: data for name, (data, _) in files.items() if name.startswith(kept)}

    def from_scratch(self):
        shutil.rmtree(self.root / "scratch", ignore_errors=True)
        self.grade("scratch")
        return self.results("scratch")
