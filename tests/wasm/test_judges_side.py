"""What the judge does for a worker in WebAssembly. None of it needs Deno."""

import ast

import pytest

from grader.errors import UsageError
from grader.running import launchers
from grader.running.shortfalls import shortfall_behind
from grader.running.spawning import SpawnLauncher
from grader.running.wasm import WasmLauncher
from grader.submission.program import Program
from grader.worker import trees
from grader.worker.loader import Loader
from grader.worker.protocol import Request
from grader.worker.wasm import INTEGERS, OLDER_NUMPY
from tests.answers import only, submission

ONE = only("squared_loss")


def test_a_failure_is_repeated_in_a_new_worker_in_check_too():
    assert WasmLauncher.repeats_failures and not SpawnLauncher.repeats_failures


def test_webassembly_confines_where_the_system_cannot(monkeypatch):
    monkeypatch.setattr(launchers, "CAN_FORK", False)
    assert launchers.required_confinement() == "wasm"
    assert launchers.make_launcher(ONE).is_native
    assert not launchers.make_launcher(ONE, "wasm").is_native


def test_the_variable_chooses_it_anywhere(monkeypatch):
    monkeypatch.setenv("SGDKIT_LAUNCHER", "wasm")
    assert launchers.required_confinement() == "wasm"
    assert not launchers.make_launcher(ONE).is_native
    monkeypatch.setattr(
        "grader.wasm.fetching.distributions", lambda name: [name] * (name != "deno")
    )
    with pytest.raises(UsageError, match="WebAssembly needs deno.*extra `web`"):
        launchers.prepared_confinement(ONE)


def test_an_unknown_launcher_is_refused(monkeypatch):
    monkeypatch.setenv("SGDKIT_LAUNCHER", "docker")
    with pytest.raises(UsageError, match="SGDKIT_LAUNCHER is 'docker'.* spawn, wasm"):
        launchers.prepared_confinement(ONE, unconfined=True)


@pytest.mark.parametrize(
    "value", ["10**40 + 99999999999999999999999", "2j, ..., b'\\0', '\\ud800'", "1" + " + 1" * 300]
)
def test_a_tree_compiles_to_the_same_code(value):
    [node] = ast.parse(f"\n\ndef f(a, /, *b, c=None):\n    global d\n    return {value}").body
    expected = compile(ast.Module([node], []), "a.py", "exec")
    assert trees.compiled(trees.packed(node, "a.py", 0)) == expected


def test_a_recipe_of_trees_keeps_lines_and_postpones_annotations():
    text = "import os, math\n\ndef squared_loss(theta: Unknown, X, y):\n    return math.pi\n"
    recipe = Program(submission(gradients=text)).recipe(ONE.exercises[0])
    answer = Loader(trees.with_trees(Request(recipe, [], [])).answer).load()
    assert round(answer(0, 0, 0), 2) == 3.14 and answer.__code__.co_firstlineno == 3


@pytest.mark.parametrize(
    ("error", "shortfall"),
    [
        ("Cannot cast array data from dtype('int64') to dtype('int32') according", INTEGERS),
        ("Cannot cast array data from dtype('float64') to dtype('int32') according", None),
        ("No module named 'venv'", "the module venv"),
        ("No module named 'scipy'", None),
        ("module 'os' has no attribute 'getpid'", "getpid of os"),
        ("module 'numpy' has no attribute 'meen'", None),
        ("cannot import name 'sqrt' from 'math' (unknown location)", "sqrt of math"),
        ("module 'submission.sgd' has no attribute 'step'", None),
        ("'numpy.ndarray' object has no attribute 'mean'", OLDER_NUMPY),
        ("'numpy.ndarray' object has no attribute 'append'", None),
        ("mean() got an unexpected keyword argument 'axis'", OLDER_NUMPY),
        ("mean() got an unexpected keyword argument 'dim'", None),
        ("fit() got an unexpected keyword argument 'axis'", None),
    ],
)
def test_an_error_is_webassemblys_only_if_the_judges_python_would_not_give_it(error, shortfall):
    assert shortfall_behind(error) == shortfall
