from functools import cache

import pytest

from grader.course.loading import load_assignment
from grader.release.site import publish_site, site_files
from tests.answers import WHOLE
from tests.web.browsing import Student, serving

TERM = """
limits.cpu_seconds = 1
[assignments.hw1]
exercises = ["gradients"]
questions."gradients.small-h" = 2
[assignments.hw2]
exercises = ["samplers", "sgd"]
"""


@pytest.fixture(scope="session")
def term(tmp_path_factory):
    (path := tmp_path_factory.mktemp("term") / "term.toml").write_text(TERM, "utf-8")
    return path


@pytest.fixture(scope="session")
def files_of(term):
    """The site of one of the term's assignments, or else of the whole course."""
    return cache(lambda name="": site_files(load_assignment(term, name) if name else WHOLE))


@pytest.fixture
def host(tmp_path):
    with serving(tmp_path / "host") as address:
        yield address


@pytest.fixture
def context(browser, host):
    """One student's browser. It must ask nothing of any other host."""
    context, asked = browser.new_context(viewport={"width": 1280, "height": 800}), []
    context.on("request", lambda request: asked.append(request.url))
    yield context
    context.close()
    assert all(each.startswith((host, "blob:", "data:", "file:")) for each in asked)


@pytest.fixture
def visit(files_of, context, host, tmp_path):
    """Releases a site under a sub-path of the host, and opens it in a new tab."""
    students = []

    def visit(name="hw1", place="", *, at="teaching/sgd", context=context, with_python=True):
        publish_site(files_of(name) if isinstance(name, str) else name, tmp_path / "host" / at)
        students.append(Student(context, f"{host}/{at}/{place}", with_python))
        return students[-1]

    yield visit
    assert not [error for each in students for error in each.errors]
