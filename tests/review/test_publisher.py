"""The process that writes the pages and sheets while the instructor marks."""

import sys
import time

import pytest

from grader.review import publisher as publishing
from tests.review.classes import graded, store_in


@pytest.fixture
def written(tmp_path, monkeypatch):
    """Has a class's files written, and returns the result."""
    monkeypatch.setattr(publishing, "_PAUSE_SECONDS", 0)
    store_in(tmp_path, graded("ann"))
    publisher = publishing.Publisher(tmp_path)

    def written():
        publisher.request()
        while not publisher.result:
            time.sleep(0.01)
        return publisher.result

    yield written
    publisher.stop()


def test_the_outcome_comes_back(written, tmp_path):
    assert tmp_path / "grades.csv" in written().files.values()


def test_a_refusal_comes_back_in_words(written, tmp_path):
    (tmp_path / "adjustments.toml").write_text("[[adjustment", "utf-8")
    assert "adjustments.toml" in (said := written()) and "died" not in said


def test_ctrl_c_while_it_starts_leaves_no_traceback_in_the_terminal(written, monkeypatch, capfd):
    command = [sys.executable, "-c", "raise KeyboardInterrupt"]
    monkeypatch.setattr(publishing, "python_command", lambda *_: command)
    assert written().endswith("has died. KeyboardInterrupt")
    assert capfd.readouterr().err == ""
