"""A student on Windows, with a kit that was released on Linux."""

import codecs
import json
import shutil
import time
from contextlib import suppress
from dataclasses import replace

import pytest

from grader.release.publishing import publish
from tests.answers import PART_ONE, SOLUTIONS, sgdkit, solved, stub_of, with_answer
from tests.downloads import scores
from tests.kits import kit_of, small_kit
from tests.windows.wine import install

pytestmark = pytest.mark.slow
FLIPPED = with_answer("squared_loss_gradient", body="return X.T @ (y - X @ theta) / len(y)")


@pytest.fixture(scope="module")
def installed(wine, home):
    assert sgdkit("release", home / "kit").returncode == 0
    return install(wine, home / "kit")


@pytest.fixture
def kit(installed):
    """With part one solved."""
    shutil.rmtree(installed.folder / "exercises/.sgdkit", ignore_errors=True)
    for module in PART_ONE:
        save(installed, module, solved(module))
    return installed


def save(kit, module, text):
    """As Notepad did."""
    data = codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()
    (kit.folder / f"exercises/{module}.py").write_bytes(data)


def test_a_mistake_is_shown_as_on_linux_with_a_hint_and_a_script(kit):
    save(kit, "gradients", FLIPPED)
    shown = kit.run("sgdkit check gradients", status=1)
    assert shown == sgdkit("check", "gradients", cwd=kit.folder).stdout
    assert "The sign is flipped" in kit.run("sgdkit hint")
    assert "python debug_squared_loss_gradient.py" in kit.run("sgdkit debug")
    assert "The check expected" in kit.run("python debug_squared_loss_gradient.py")
    assert "The sign is flipped" in kit.run("pytest -k squared_loss_gradient", status=1)


def test_a_loop_or_an_exit_costs_one_exercise_and_any_letter_can_be_printed(kit):
    text = with_answer("toy_net_gradient", body="while True: pass")
    text = with_answer("numerical_gradient", text, body="import os; os._exit(1)")
    save(kit, "gradients", with_answer("minibatch_gradient", text, body="print('θ = ½')"))
    record = json.loads(kit.run("sgdkit check gradients --json", status=1))
    statuses = [each["status"] for each in record["exercises"]]
    assert statuses == ["passed", "passed", "error", "failed", "passed", "timeout"]
    assert "| ? = ½" in kit.run("sgdkit check minibatch_gradient", status=1)


def test_a_packed_zip_earns_on_linux_what_pack_said(kit, tmp_path):
    save(kit, "multiclass", stub_of("multiclass"))
    assert "It would score 88 of 100" in kit.run("sgdkit pack")
    (tmp_path / "class").mkdir()
    shutil.copy(kit.folder / "handin.zip", tmp_path / "class/me.zip")
    assert sgdkit("grade", "class", "--out", "out", cwd=tmp_path).returncode == 0
    assert scores(tmp_path / "out") == {"me": 88}


def test_a_zip_that_is_open_elsewhere_is_named_and_kept(kit):
    kit.run("sgdkit pack --path exercises/sgd.py --out open.zip")
    before = (kit.folder / "open.zip").read_bytes()
    (kit.folder / "holding.py").write_text(
        "import subprocess\nwith open('open.zip'):\n"
        "    exit(subprocess.call('sgdkit pack --path exercises/sgd.py --out open.zip'))",
        "utf-8",
    )
    assert "open in another program" in kit.run("python holding.py", status=2)
    assert (kit.folder / "open.zip").read_bytes() == before


def test_part_two_passes(kit):
    for module in ("laws", "investigations"):
        save(kit, module, (SOLUTIONS / f"{module}.py").read_text("utf-8"))
    assert "100 of 100" in kit.run("sgdkit check laws investigations")


def test_pytest_passes_an_answer_that_leaves_its_file_open(kit):
    (kit.folder / "exercises/half.txt").write_text("0.5", "utf-8")
    body = "return HALF * np.mean((X @ theta - y) ** 2)"
    before = "FILE = open('half.txt')\nHALF = float(FILE.read())"
    save(kit, "gradients", with_answer("squared_loss", body=body, before=before))
    assert " passed" in kit.run("pytest exercises/test_gradients.py -k squared_loss")


def test_an_answer_file_runs_by_itself(kit):
    save(kit, "sgd", "from .gradients import squared_loss\nprint(squared_loss.__name__)")
    assert kit.run(r"python exercises\sgd.py") == "squared_loss\n"


def test_lab_draws(kit):
    assert "Drew 1 of 1" in kit.run("sgdkit lab paths")
    assert (kit.folder / "figures/paths.png").read_bytes().startswith(b"\x89PNG")
    assert "paths.png" in (kit.folder / "figures/gallery.html").read_text("utf-8")


def test_update_keeps_the_work(kit, home):
    publish(kit_of("hw1"), home / "first")
    publish(kit_of("hw2"), home / "second")
    shutil.make_archive(home / "second", "zip", home, "second")
    (answer := home / "first/exercises/gradients.py").write_text(FLIPPED, "utf-8")
    there = replace(kit, folder=home / "first")
    said = there.run(r"sgdkit update ..\second.zip")
    assert "now has hw2" in said and "Install again" not in said
    assert answer.read_text("utf-8") == FLIPPED
    assert "sgd.gradient_descent: not started" in there.run("sgdkit check", status=1)


def test_update_takes_a_file_whose_name_changed_only_in_case(kit, home):
    small_kit(home / "old", {"exercises/Notes.md": b"notes"})
    small_kit(home / "new", {"exercises/notes.md": b"notes"})
    replace(kit, folder=home / "old").run(r"sgdkit update ..\new")
    assert [path.name for path in (home / "old/exercises").iterdir()] == ["notes.md"]


def test_watch_clears_an_old_console_and_follows_saves_and_keys(kit):
    import pexpect
    import pyte

    screen = pyte.Screen(80, 50)
    stream = pyte.ByteStream(screen)

    def shows(words):
        deadline = time.monotonic() + 60
        while words not in (text := "\n".join(screen.display)):
            assert time.monotonic() < deadline, text
            with suppress(pexpect.TIMEOUT):
                stream.feed(console.read_nonblocking(2**16, timeout=1))
        return text

    save(kit, "gradients", FLIPPED)
    # Wine's console has no VT mode. It passes keys on only once a program has waited for a line.
    place = {"cwd": kit.folder, "env": kit.environment, "dimensions": (50, 80)}
    with pexpect.spawn("wine cmd", **place) as console:
        shows("kit>")
        console.send("sgdkit watch gradients\r")
        assert "The sign is flipped" in shows("q quit")
        console.send("\x1b[Ah")  # an arrow key first
        shows("hint 1")
        save(kit, "gradients", solved())
        text = shows("Every check passes")
        assert "flipped" not in text and "hint 1" not in text
        console.send("q")
        shows("kit>")
