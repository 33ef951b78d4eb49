"""What the site holds, and where it may be written."""

import html
import io
import json
import re
from zipfile import ZipFile

import msgspec
import pytest

from grader.course.lessons import questions_in
from grader.course.loading import load_assignment
from grader.errors import UsageError
from grader.hashing import fingerprint
from grader.release.kit import students_course
from grader.release.lesson_html import to_html
from grader.release.site import LISTING, Listing, publish_site
from grader.release.site_scripts import PAGE
from tests.answers import COURSE, ROOT, solved


def opened(files):
    """With what is in the site's own zip. The others hold only the pinned libraries."""
    [data] = [data for name, data in files.items() if name.endswith("-course.zip")]
    with ZipFile(io.BytesIO(data)) as archive:
        inside = {name: archive.read(name) for name in archive.namelist()}
    texts = {name: data for name, data in files.items() if not name.endswith((".zip", ".wasm"))}
    return inside, texts | inside


def letters(text):
    return re.sub(r"\\n|\s", "", html.unescape(text))


@pytest.mark.slow
def test_no_line_of_a_solution_is_in_the_site(files_of):
    inside, everything = opened(files_of())
    text = letters(b"\n".join(everything.values()).decode(errors="replace"))
    for module in COURSE.names:
        for region in re.findall(r"BEGIN SOLUTION\n(.*?) *### END", solved(module), re.DOTALL):
            assert letters(region) not in text
            assert not [
                it for it in region.split("\n") if len(it.strip()) > 50 and letters(it) in text
            ]
    assert not [name for name in inside if re.search("solutions|mistakes.toml|rubric|proof", name)]


@pytest.mark.slow
def test_of_the_course_it_holds_just_what_a_kit_does(files_of, term):
    inside, everything = opened(files_of("hw1"))
    ours = ("grader/", "released-with.json")
    course = {n: it for n, it in inside.items() if not (n.startswith(ours) or n.endswith(".pyc"))}
    assert course == students_course(load_assignment(term, "hw1"))
    compiled = {re.sub(r"__pycache__/(\w+).*", r"\1.py", name) for name in inside}
    assert compiled <= inside.keys()
    text = letters(b"\n".join(everything.values()).decode(errors="replace"))
    for question in questions_in(COURSE.module("gradients").lesson.read_text("utf-8")):
        assert (letters(question.answer)[:60] in text) == (question.id != "small-h")
    for name in ("@codemirror/view", "@observablehq/plot", "numpy", "Pyodide"):
        assert f"===== {name}" in everything["licences.txt"].decode()


def test_the_libraries_are_pinned_without_addresses_and_typed_in_those_versions():
    lock = (PAGE / "deno.lock").read_text("utf-8")
    assert "://" not in lock
    assert all(each["integrity"].startswith("sha512-") for each in json.loads(lock)["npm"].values())
    typed = json.loads((ROOT / "package.json").read_bytes())["devDependencies"]
    for name, pin in json.loads((PAGE / "deno.json").read_bytes())["imports"].items():
        assert pin == f"npm:{name}@{typed[name]}" and pin in json.loads(lock)["specifiers"]


def site(course="sgd", **texts):
    files = {name.replace("_", "."): text.encode() for name, text in texts.items()}
    prints = {name: fingerprint(data) for name, data in files.items()}
    return files | {LISTING: msgspec.json.encode(Listing(course, "1", prints))}


def test_a_release_replaces_its_own_earlier_site_and_nothing_else(tmp_path):
    def held():
        return {it.name: it.read_text("utf-8") for it in tmp_path.iterdir() if it.name != LISTING}

    publish_site(site(index_html="one", old_js="1", changed_js="1"), tmp_path)
    for name in ("CNAME", "changed.js"):
        (tmp_path / name).write_text("mine", "utf-8")
    publish_site(site(index_html="two", new_js="2"), tmp_path)
    before = held()
    assert before == {"index.html": "two", "new.js": "2", "CNAME": "mine", "changed.js": "mine"}
    for files, complaint in (
        (site("areas", index_html="three"), "another course"),
        (site(index_html="three", CNAME="theirs"), "CNAME is there already"),
    ):
        with pytest.raises(UsageError, match=complaint):
            publish_site(files, tmp_path)
    (tmp_path / LISTING).unlink()
    with pytest.raises(UsageError, match="index.html is there already"):
        publish_site(site(index_html="three"), tmp_path)
    assert held() == before


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>alert(1)</script>",
        "a <img src=x onerror=alert(1)> b",
        "<details ontoggle=alert(1)>",
        "[a](javascript:alert(1))",
        "![a](https://example.org/a.png)",
        r"$\text{<img src=x>}$ $\href{javascript:alert(1)}{x}$",
        "```python\n'</pre><script>'\n```",
    ],
)
def test_an_authors_text_stays_text(markdown):
    assert not re.search(r'<(script|img)|<\w+ on|="javascript', to_html(markdown))


def test_a_lesson_keeps_its_folds_formulas_and_links():
    text = "<!-- question a -->\n<details><summary>Answer</summary>\n\n$x^2$, `f` for $5 or $6"
    page = to_html(text, {"f": "#m/f"})
    assert page.strip().startswith("<details><summary>Answer</summary>")
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in page and "$5 or $6" in page
    assert '<a href="#m/f"><code>f</code></a>' in page
