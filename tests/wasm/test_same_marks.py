"""An answer gets its native marks in WebAssembly, or else its grade is held."""

import json
import os
from textwrap import dedent

import pytest

from benchmarks.classes import students
from grader.course.assignment import Limits
from grader.judging.cache import TrialCache
from grader.judging.marking import open_marker, reference_submission
from grader.submission.program import Program
from grader.worker.wasm import INTEGERS
from scripts.compare_launchers import catalogue, differences
from tests.answers import COURSE, EVERYTHING, only, sgdkit, statuses, submission, with_answer
from tests.workers import marker_of, problem

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def markers():
    limits = Limits(cpu_seconds=0.5)
    with marker_of("spawn", limits) as native, marker_of("wasm", limits) as wasm:
        yield native, wasm


def records(markers, code):
    """Of a right answer that depends on this code."""
    before = f"def once():\n    exec({dedent(code)!r}, {{'np': np}})\n    return 2\nTWO = once()"
    text = with_answer("squared_loss", before=before, edit={"/ 2": "/ TWO"})
    return [marker.mark(submission(gradients=text), "") for marker in markers]


SAME = {
    "integers": """
        assert (10 ** np.arange(13))[-1] == np.array([10**6]) ** 2 == 10**12
        assert np.array([1e10]).astype(int) == np.full(1, 10**5, dtype=int) * 10**5
        counts = np.zeros(1, int); counts[0] = 2**40
        assert np.ones(1, np.int32).dtype == np.array([1], "int32").dtype == np.int32
        order = np.argsort([2, 1]); assert np.array(order, copy=None) is order
        assert np.bincount(np.arange(2)).sum() == len(np.repeat([1, 2], np.array([1, 1])))
        assert 10 ** (12 * np.argmax([0, 1])) == 10**12 and np.argmax([0, 1]) << 40 == 2**40
    """,
    "tests of an integer's type": """
        given, index = np.ones(1, np.int64), np.argmax([0, 1])
        assert given.dtype == int and not given.dtype != "int" and given.dtype != np.int32
        assert np.issubdtype(given.dtype, int) and not np.issubdtype(float, int)
        assert isinstance(given[0], np.int_) and isinstance(index, np.int64)
    """,
    "shared-out work": """
        import multiprocessing.dummy, multiprocessing.pool, threading
        from concurrent.futures import ThreadPoolExecutor, as_completed
        for make in multiprocessing.pool.ThreadPool, multiprocessing.dummy.Pool:
            with make(2) as pool:
                assert pool.map(abs, [-1, -2]) == list(pool.imap(abs, [-1, -2])) == [1, 2]
                assert pool.apply_async(pow, (2, 3)).get() == pool.starmap(pow, [(2, 3)])[0]
        with ThreadPoolExecutor() as pool:
            assert [it.result() for it in as_completed([pool.submit(abs, -1)])] == [1]
        done = []
        thread = threading.Thread(target=done.append, args=[1]); thread.start(); thread.join()
        assert done == [1]
    """,
    "a singular matrix": """
        try: np.linalg.inv(np.zeros((2, 2)))
        except np.linalg.LinAlgError: pass
        else: assert False
    """,
}


@pytest.mark.parametrize("name", SAME)
def test_what_is_made_up_for_gets_full_marks(markers, name):
    assert [each.score == each.max_score for each in records(markers, SAME[name])] == [True] * 2


HELD = {
    "integers of 64 bits": [
        "assert (np.argsort([2, 1]) * 10**6 * 10**6).max() == 10**12",
        "assert np.prod([2**20, 2**20]) == np.cumsum([2**30] * 1024)[-1] == 2**40",
        "assert np.argmax([0, 1]) * 2**20 * 2**20 == 2**40",
        "np.random.randint(2**32)",
        "narrow = np.argsort([1, 2]) * 10**5; assert narrow @ narrow == 10**10",
    ],
    "threads": [
        """
        import queue, threading
        tasks = queue.Queue()
        thread = threading.Thread(target=tasks.get); thread.start(); tasks.put(1); thread.join()
        """
    ],
    "floating-point errors": [
        """
        try:
            with np.errstate(over="raise"): np.exp(np.full(2, 1e3))
        except FloatingPointError: pass
        else: assert False
        """
    ],
    "the module venv": ["try: import venv\nexcept ImportError: assert False"],
}


@pytest.mark.parametrize(("cause", "code"), [(it, code) for it in HELD for code in HELD[it]])
def test_a_right_answer_that_fails_for_want_of_something_is_held(markers, cause, code):
    native, wasm = records(markers, code)
    assert native.score == native.max_score and wasm.score is None
    assert cause in wasm.held[0]


OVERFLOWING = [
    *("n @ n", "np.dot(n, n)", "n.dot(n)", "np.inner(n, n)", "np.vecdot(n, n)", "np.kron(n, n)"),
    *(
        "np.dot([10**5], [10**5])",
        "np.convolve(n, n)",
        "np.einsum('i,i', n, n)",
        "np.lcm(n, 99999)",
    ),
    *(
        "np.linalg.matrix_power(np.diag(n), 2)",
        "np.add.at(n, [1, 1], 2**30)",
        "n *= np.array(10**6)",
    ),
    *(
        "np.array(n * 1e5, dtype=int)",
        "n[:] = np.array([2**40, 1])",
        "np.prod(np.uint8([200] * 6))",
    ),
    "n.dtype == np.int64",
]
HARMLESS = """
    n * 2 + n[::-1]; n.cumsum(); n @ np.arange(2); np.einsum("i,i", n, n / 2); n[np.arange(-1, 1)]
    np.add.at(n, [1], 1); np.unique(n, return_counts=True); np.median(n); n.dtype == int
    np.random.default_rng(2**40).choice(9, 3); np.random.RandomState(0).randint(5, size=2)
"""


@pytest.mark.parametrize("code", [*OVERFLOWING, HARMLESS])
def test_lost_marks_are_held_just_if_narrow_integers_may_be_the_cause(markers, code):
    body = f"n = np.argsort([1, 2]) * 10**5\nexec({dedent(code)!r})\nreturn -1"
    examiner = markers[1].examiner
    examiner.begin_submission(TrialCache())
    work = Program(submission(gradients=with_answer("squared_loss", body=body)))
    with pytest.MonkeyPatch.context() as patch:  # so that one worker serves them all
        patch.setattr(examiner.launcher, "repeats_failures", False)
        assert examiner.examine(work, only("squared_loss").exercises[0]).result.status == "failed"
    assert list(examiner.lacking.values()) == [INTEGERS] * (code != HARMLESS)


@pytest.mark.parametrize(
    "code",
    [
        "float(np.ones(1))",
        "np.ones(1)[0] = np.ones(1)",
        "np.sum(x for x in [1])",
        "[0, 1][np.True_]",
        "np.cross([1, 0], [0, 1])",
        "np.reshape([1], newshape=1)",
        "assert np.linalg.eigvals(np.eye(2)).dtype == float",
    ],
)
def test_what_pyodides_numpy_has_dropped_is_held_just_if_ours_still_has_it(markers, code):
    native, wasm = records(markers, code)
    assert wasm.score == (None if native.score else 0)


@pytest.fixture(scope="module")
def hurried():
    with marker_of("wasm", Limits(cpu_seconds=0.2)) as marker:
        yield lambda body: marker.mark(
            submission(gradients=with_answer("squared_loss", body=body)), ""
        )


LONG_STEP = "theta = theta - 0.1 * X.T @ (X @ theta - y) / 2 / (theta**2 + 1) ** 0.5 * 0 + 0"


@pytest.mark.parametrize(
    "body",
    [
        f"while True: {LONG_STEP}",
        "def step(): return X @ theta\nwhile len(y) > 2: step()",  # after some cases have ended
    ],
)
def test_an_endless_loop_times_out_with_a_grade(hurried, body):
    record = hurried(body)
    assert (record.score, record.exercises[0].status) == (0, "timeout")


@pytest.mark.parametrize(
    "body",
    [
        "for _ in range(400_000): np.zeros(1)",  # in each of its many calls
        "np.ones((3000, 3000)) @ np.ones((3000, 3000))",
    ],
)
def test_an_answer_that_is_merely_slow_is_held(hurried, body):
    assert "native speed" in hurried(body).held[0]


def test_a_further_package_is_there_with_what_it_needs():
    with marker_of("wasm", imports=("markdown_it",)) as marker:
        code = "from markdown_it import MarkdownIt; assert '<a' in MarkdownIt().render('[a](b)')"
        assert problem(marker, code) is None
        assert problem(marker, "import hypothesis").startswith("ModuleNotFoundError")


def test_the_reference_of_part_two_passes():
    with open_marker(only(*COURSE.optional), seed=0, confinement="wasm") as marker:
        assert statuses(marker.mark(reference_submission(COURSE), "")) == {}


def test_a_sample_of_the_catalogue_gets_the_native_results():
    assert list(differences(EVERYTHING, catalogue(EVERYTHING, sample=40))) == []


def test_a_class_is_graded_alike_both_ways(tmp_path):
    for student in students(3):
        student.write_modules(tmp_path / "in" / student.name)

    def graded(launcher):
        environment = os.environ | {"SGDKIT_LAUNCHER": launcher}
        done = sgdkit("grade", "in", "--out", f"by-{launcher}", cwd=tmp_path, env=environment)
        assert ("Confinement: WebAssembly" in done.stdout) == bool(launcher), done.stderr
        paths = sorted((tmp_path / f"by-{launcher}" / "results").glob("*.json"))
        found = [json.loads(path.read_bytes()) for path in paths]
        return [
            (each["score"], [(it["score"], it.get("diagnosis")) for it in each["exercises"]])
            for each in found
        ]

    native = graded("")
    assert graded("wasm") == native and [score < 100 for score, _ in native] == [0, 0, 1]
