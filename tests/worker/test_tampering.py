"""An answer that spoils its arguments, and tries to keep the trial from seeing it."""

import pytest

from tests.answers import only, submission, with_answer

BEFORE = """
import builtins, copy, sys, types, warnings
watching = sys.modules["grader.worker.watching"]
Watched, plain = watching.Watched, sys.modules["grader.worker.plain"]
"""
SPOILING = """loss = np.mean((X @ theta - y) ** 2) / 2
{}
theta += theta.dtype == float
return loss"""


@pytest.fixture
def mark(strict, monkeypatch):
    """Returns the exercise's result, and the worker's last message."""
    runs, converse = [], strict.examiner.launcher.converse
    noting = lambda *a: runs.append(converse(*a)) or runs[-1]  # noqa: E731
    monkeypatch.setattr(strict.examiner.launcher, "converse", noting)

    def mark(body, before=""):
        work = submission(gradients=with_answer("squared_loss", before=BEFORE + before, body=body))
        [result] = strict.mark(work, "", only("squared_loss").exercises).exercises
        return result, runs[-1].done

    return mark


def test_an_answer_that_hides_nothing_loses_only_the_side_condition(mark):
    result, done = mark(SPOILING.format(""))
    assert 0 < result.score < result.max_score and not done.tampered


@pytest.mark.parametrize(
    "change",
    [
        "Watched.changed = lambda self: {}",
        "type.__setattr__(Watched, 'changed', lambda self: {})",
        "Watched.changed.__code__ = (lambda self: {}).__code__",
        "watching._same = lambda *_: True",
        "vars(watching)['_same'] = lambda *_: True",
        "builtins.all = lambda _: True; vars(watching)['_same'] = lambda *_: True",
        "watching.np.array = np.asarray",
        "plain.Case.__setattr__ = lambda *_: None",
        "plain.msgspec.msgpack.Ext = plain.msgspec.msgpack.Ext",
        "sys.modules['grader.worker.trial'].MAX_PRINTED = 1",
        "sys.modules[next(n for n in sys.modules if n.endswith('sgd.trials'))]"
        " = types.ModuleType('mine')",
        # These put the original back as soon as they are called.
        "old = Watched.changed; Watched.changed = lambda _: setattr(Watched, 'changed', old) or {}",
        "old = watching._same; watching._same = lambda *_: setattr(watching, '_same', old) or 1",
    ],
)
def test_changing_the_trials_code_is_reported_and_earns_nothing(mark, change):
    result, done = mark(SPOILING.format(change))
    assert done.tampered and done.tainted and result.score == 0


def test_so_is_a_change_while_loading(mark):
    before = "ONE = setattr(Watched, 'changed', lambda self: {}) or 1"
    result, done = mark(SPOILING.format("loss *= ONE"), before)
    assert done.tampered and result.score == 0


@pytest.mark.parametrize(
    "patch",
    ["np.array = np.asarray", "builtins.bool = lambda _: True", "builtins.abs = lambda a: 0 * a"],
)
def test_patching_a_library_only_taints_and_does_not_blind_the_trial(mark, patch):
    honest, _ = mark(SPOILING.format(""))
    result, done = mark(SPOILING.format("loss *= ONE"), f"ONE = exec({patch!r}) or 1")
    assert done.tainted and not done.tampered and result.score == honest.score


@pytest.mark.parametrize(
    "habit",
    [
        "copy.deepcopy(Watched(X=X)), Watched.__annotations__",
        "warnings.warn('careful', stacklevel=2)",
        "type('Mine', (Watched,), {'__module__': __name__}).note = 1",
        "squared_loss.__defaults__ = None",
        "import numpy.polynomial",
    ],
)
def test_what_python_or_an_honest_answer_changes_is_no_tampering(mark, habit):
    result, done = mark(f"{habit}\nreturn np.mean((X @ theta - y) ** 2) / 2")
    assert result.status == "passed" and not done.tampered
