import json
import os
import subprocess
import sys
import threading
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.answers import only, sgdkit, solved, with_answer, write_answers

FLIPPED = with_answer("squared_loss_gradient", edit={"X @ theta - y": "y - X @ theta"})


@pytest.fixture
def kit(tmp_path):
    write_answers(tmp_path / "exercises", gradients=FLIPPED)
    return tmp_path


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["check", "--path", "nowhere"], "There is no folder or file nowhere"),
        (["check", "--path", "empty"], "There are no answers in empty"),
        (["check", "gradeints"], "Did you mean gradients?"),
        (["check", "--course", "none.toml"], "none.toml"),
        (["hint", "sgd.nothing"], "no exercise or module"),
        (["watch", "--path", "nowhere"], "There is no folder or file nowhere"),
        (["pack", "--out", "exercises/sgd.py"], "Give another --out"),
        (["verify", "--path", "nowhere"], "There is no folder or file nowhere"),
        (["release", "exercises/sgd.py"], "is a file"),
        (["chek"], "Did you mean 'check'?"),
        (["check", "--jason"], "No such option"),
    ],
)
def test_a_wrong_call_gets_one_line_and_status_2(kit, arguments, words):
    (kit / "empty").mkdir()
    done = sgdkit(*arguments, cwd=kit)
    assert done.returncode == 2
    [line] = done.stderr.splitlines()
    assert words in line


@pytest.mark.parametrize("launcher", ["fork", "spawn"])
def test_check_shows_progress_and_the_first_thing_to_mend(kit, launcher):
    done = sgdkit("check", cwd=kit, env=os.environ | {"SGDKIT_LAUNCHER": launcher})
    assert done.returncode == 1
    assert "+x++++" in done.stdout and done.stdout.count("sgdkit debug gradients.") == 1
    assert "The sign is flipped" in done.stdout
    assert done.stdout.isascii() and max(map(len, done.stdout.splitlines())) < 80


def test_check_exits_0_when_the_chosen_exercises_pass(kit):
    done = sgdkit("check", "squared_loss", "gradients.toy_net_loss", "--json", cwd=kit)
    assert (done.returncode, json.loads(done.stdout)["score"]) == (0, 5)


def test_prints_are_shown_capped_and_cannot_steer_the_terminal(kit):
    body = r"print('\x1b[2Jθ\n' * 99); return 0"
    write_answers(kit / "exercises", gradients=with_answer("squared_loss", body=body))
    done = sgdkit("check", "squared_loss", cwd=kit, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert done.stdout.count("| ?[2J?") == 6 and "\x1b" not in done.stdout


def test_hints_come_in_steps_led_by_the_diagnosis(kit):
    sgdkit("check", "gradients", cwd=kit)
    asked = [" ".join(sgdkit("hint", cwd=kit).stdout.split()) for _ in range(4)]
    hints = only("squared_loss_gradient").exercises[0].hints
    assert [sum(hint in text for hint in hints) for text in asked] == [1, 2, 3, 3]
    assert asked[0].index("sign is flipped") < asked[0].index("hint 1")


def test_stored_progress_of_format_1_opens_whole(kit):
    (kit / "exercises" / ".sgdkit").mkdir()
    standing = {"status": "failed", "diagnosis": "Stored words.", "hints_shown": 1}
    stored = {"format": 1, "current": "sgd.sgd", "exercises": {"sgd.sgd": standing}}
    (kit / "exercises" / ".sgdkit" / "progress.json").write_text(json.dumps(stored), "utf-8")
    output = sgdkit("hint", cwd=kit).stdout
    assert output.startswith("sgd.sgd") and "Stored words." in output and "hint 2" in output


@pytest.mark.parametrize("command", ["--help", "hint"])
def test_quick_commands_import_nothing_heavy(kit, command):
    imported = sgdkit(command, cwd=kit, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "typer" in imported
    assert not [name for name in ("numpy", "hypothesis", "matplotlib") if name in imported]


def test_the_version_is_the_installed_one(kit):
    done = sgdkit("--version", cwd=kit)
    assert done.returncode == 0 and done.stdout.splitlines()[0] == f"sgdkit {version('sgdkit')}"


def test_pack_writes_the_answers_alone_and_says_what_is_left(kit):
    (kit / "exercises" / "test_gradients.py").write_bytes(b"edited")
    sgdkit("pack", cwd=kit)
    done = sgdkit("pack", cwd=kit)
    score = json.loads(sgdkit("check", "--path", "handin.zip", "--json", cwd=kit).stdout)["score"]
    assert 16 < score < 20  # the gradients, less a part of one exercise
    assert f"It would score {score:g} of 100" in done.stdout
    assert "samplers.fixed_order" in done.stdout
    assert "a zip already" in sgdkit("pack", "--path", "handin.zip", cwd=kit).stderr
    with zipfile.ZipFile(kit / "handin.zip") as archive:
        assert len(archive.namelist()) == 7  # with the manifest
        assert archive.read("gradients.py") == (kit / "exercises" / "gradients.py").read_bytes()


def test_pack_says_what_a_blocked_exercise_may_still_earn(kit):
    text = with_answer("squared_loss", body="return 0")
    text = with_answer("toy_net_loss", text, body="return squared_loss(theta[1:], X, y)")
    write_answers(kit / "exercises", gradients=text)
    assert "It would score 15 of 100, or up to 17 if" in sgdkit("pack", cwd=kit).stdout


def test_watch_follows_the_saves(kit):
    (kit / "sgdkit.toml").write_bytes(b"[limits]\ncpu_seconds = 600")
    file = kit / "exercises" / "gradients.py"

    def save_by_renaming(text):
        Path(f"{file}~").write_text(text, "utf-8")
        Path(f"{file}~").replace(file)

    def expect(words):
        assert any(words in line for line in watcher.stdout), words

    command = [sys.executable, "-m", "grader", "watch"]
    with subprocess.Popen(command, cwd=kit, stdout=subprocess.PIPE, encoding="utf-8") as watcher:
        give_up = threading.Timer(300, watcher.kill)  # or words that never come would hang the test
        give_up.start()
        try:
            expect("The sign is flipped")
            file.write_text(solved().replace("X.T @", "X.T @@"), "utf-8")
            expect("SyntaxError in gradients.py")
            save_by_renaming(with_answer("squared_loss", body="while True: pass"))
            expect("Checking")
            save_by_renaming(solved())
            expect("samplers.fixed_order: not started")
        finally:
            give_up.cancel()
            watcher.kill()
