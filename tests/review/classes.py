"""A graded folder made of synthetic records, and the real command serving one."""

import json
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from html.parser import HTMLParser

from werkzeug.datastructures import MultiDict

from grader.classroom.store import Store
from grader.record import Cause, Excerpt, ExerciseResult, Record, WrittenAnswer, to_json
from tests.downloads import write_folder

LOSS, WHY = "gradients.loss", "why"


def graded(student, causes=(), code="return 1", answer="It is cheaper.", **fields):
    """4 points for an exercise, of which each mistake costs 2, and 6 for a question."""
    result = ExerciseResult(
        id=LOSS,
        status="failed" if causes else "passed",
        score=4 - 2 * len(causes),
        max_score=4,
        code=[Excerpt(file="gradients.py", first_line=1, text=code)],
        digest=code,
    )
    result.explain([Cause(name=name, text=f"The {name} is wrong.", check="") for name in causes])
    written = WrittenAnswer(id=WHY, question="Why?", max_score=6, state="answered", text=answer)
    usual = {"score": result.score, "max_score": 10, "work": f"{student} {code} {answer}"}
    usual |= {"exercises": [result], "written": [written] if answer else []}
    return Record(student=student, **usual | fields)


def store_in(folder, *records):
    """As a run of `grade` leaves them, but for their pages."""
    for record in records:
        Store(folder).write(record.student, to_json(record), b"")


def roster_in(folder, sheet, column=None):
    """As `grade --roster` keeps it."""
    options = json.dumps({"roster": "roster.csv", "column": column})
    write_folder(folder / "settings", {"roster.csv": sheet, "options.json": options})


@contextmanager
def reviewing(folder):
    """Yields the printed address, and ends with Ctrl-C."""
    command = [sys.executable, "-m", "grader", "review", str(folder)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as server:
        try:
            found = next(filter(None, (re.search(r"http://\S+", it) for it in server.stdout)), None)
            assert found, server.stderr.read()
            yield found[0]
        finally:
            server.send_signal(signal.SIGINT)
            output, errors = server.communicate(timeout=120)
        assert (server.returncode, errors) == (0, ""), errors
        assert "grades.csv" in output


class Forms(HTMLParser):
    """What a browser would send for each form of a page, if nothing were typed."""

    def __init__(self, page):
        super().__init__()
        self.all, self.area = [], None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        own = dict(attributes)
        if tag == "form":
            self.all.append(MultiDict())
        elif tag == "input" and (own.get("type") != "checkbox" or "checked" in own):
            self.all[-1].add(own["name"], own.get("value") or "")
        self.area = own["name"] if tag == "textarea" else None

    def handle_data(self, data):
        if self.area:
            self.all[-1][self.area] = data

    def handle_endtag(self, tag):
        self.area = None

    def filled(self, kind, **typed):
        """The form for undoing has no kind."""
        [form, *_] = (it for it in self.all if "q" not in it and it.get("kind") == kind)
        return form.to_dict(flat=False) | typed
