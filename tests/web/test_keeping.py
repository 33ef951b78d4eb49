"""Work is never lost."""

import json
import os

import msgspec
import pytest

from grader.hashing import fingerprint
from grader.release.site import LISTING, Listing, publish_site
from tests.answers import sgdkit, solved, stub_of, write_answers
from tests.downloads import write_zip

pytestmark = pytest.mark.slow

KEY = "sgdkit/sgd/work/text:gradients.py"
FILL = """() => {
  for (let size = 2 ** 22, count = 0; size >= 1; size /= 2) {
    try { for (;;) localStorage.setItem(`other${count++}`, "x".repeat(size)); } catch {}
  }
}"""
REFUSE = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("Access is denied.", "SecurityError"); },
})"""


def test_through_a_reload_and_in_two_tabs(visit):
    one, two = visit("", with_python=False), visit("", "#samplers", with_python=False)
    one.writes("# θ, in the first tab")
    two.writes("# in the second")
    one.page.click("#hint")
    one.page.reload()
    assert one.reads("#saved") == "Saved in this browser"
    one.goes_to("gradients")
    assert one.code() == "# θ, in the first tab" and one.reads("#hint") == "Next hint"
    stored = json.loads(one.page.evaluate("key => localStorage[key]", KEY))
    assert stored["format"] == 1 and stored["value"]["text"] == "# θ, in the first tab"

    one.goes_to("samplers")
    one.awaits(".cm-content", "# in the second")
    one.writes("# in both")
    two.awaits(".cm-content", "# in both")

    # A tab that slept through a change keeps the other's text when it writes its own.
    stored["value"]["text"] = "# unheard of"
    one.goes_to("gradients")
    one.page.evaluate("([key, text]) => { localStorage[key] = text }", [KEY, json.dumps(stored)])
    one.writes("# later")
    assert {"# later", "# unheard of"} <= set(one.versions().values())

    two.page.evaluate("localStorage.clear()")
    one.page.wait_for_function("key => localStorage[key]?.includes('# later')", arg=KEY)


def with_another_stub(files, old, new):
    page = files["index.html"].replace(old.encode(), new.encode())
    listing = msgspec.json.decode(files[LISTING], type=Listing)
    page = page.replace(listing.release.encode(), b"mended")
    listing.release, listing.files["index.html"] = "mended", fingerprint(page)
    return files | {"index.html": page, LISTING: msgspec.json.encode(listing)}


def test_through_a_new_stub_and_the_next_assignment(visit, files_of, tmp_path):
    student, site = visit(with_python=False), tmp_path / "host" / "teaching" / "sgd"
    student.writes("# mine")
    # HTTP dates a file to the second, and both releases may fall within one.
    later = (site / "index.html").stat().st_mtime + 2
    publish_site(with_another_stub(files_of("hw1"), "YOUR CODE HERE", "WRITE HERE"), site)
    os.utime(site / "index.html", (later, later))
    student.page.evaluate("dispatchEvent(new Event('focus'))")
    student.awaits("#notices", "a new release")
    student.page.get_by_role("button", name="Reload").click()
    student.awaits("#notices", "a new stub for gradients.py")
    assert student.code() == "# mine"
    student.page.get_by_role("button", name="See the new stub").click()
    student.chooses("Start afresh")
    assert "WRITE HERE" in student.code() and not student.reads("#notices")
    student.page.click("#versions")
    student.page.click("summary:has-text('before')")
    student.chooses("Restore")

    next_one = visit("hw2", at="elsewhere", with_python=False)
    assert next_one.reads("article:visible h1") != "Gradients"
    next_one.goes_to("gradients")
    assert next_one.code() == "# mine"


def test_a_page_whose_files_are_gone_says_so(visit, context):
    context.route("**/*-course.zip", lambda route: route.fulfill(status=404))
    student = visit()
    student.awaits("#notices", "could not be started")
    student.writes("# still saved")
    context.unroute("**/*-course.zip")
    student.page.get_by_role("button", name="Reload").click()
    student.awaits(".cm-content", "# still saved")


def test_full_storage_and_a_later_format_are_reported(visit):
    student = visit(with_python=False)
    student.writes("# fits")
    student.page.evaluate(FILL)
    student.writes("# too much" * 100)
    student.page.evaluate("dispatchEvent(new Event('focus'))")
    assert "# fits" not in student.versions().values()  # which was no other tab's
    assert "storage is full" in student.reads("#notices") and student.reads("#saved") == "Not saved"
    student.page.evaluate("localStorage.removeItem('other0')")
    student.writes("# room again")
    assert not student.reads("#notices")
    assert "# room again" in student.page.evaluate("key => localStorage[key]", KEY)

    later = json.dumps({"format": 2, "value": "unknown"})
    student.page.evaluate("([key, text]) => { localStorage[key] = text }", [KEY, later])
    student.writes("# from an old tab")
    assert "newer release" in student.reads("#notices")
    assert student.page.evaluate("key => localStorage[key]", KEY) == later


def test_without_storage_the_zip_carries_the_work_and_loads_over_nothing(visit, browser, tmp_path):
    practice = f"{stub_of('laws')}\n# my practice\n"
    with browser.new_context() as strict:
        strict.add_init_script(REFUSE)
        student = visit("", context=strict)
        assert "refuses to store" in student.reads("#notices")
        student.writes(solved())
        student.goes_to("laws")
        student.writes(practice)
        student.downloads(tmp_path / "handin.zip")

    student = visit("")
    student.writes("# newer")
    for choice, text, other in (
        ("Keep mine", "# newer", solved()),
        ("Replace", solved(), "# newer"),
    ):
        student.loads(tmp_path / "handin.zip")
        student.awaits("dialog[open]", "differs from your work")
        student.chooses(choice)
        student.dismisses("Loaded")
        assert student.code() == text and other in student.versions().values()
    student.goes_to("laws")
    assert student.code() == practice

    (tmp_path / "cut.zip").write_bytes((tmp_path / "handin.zip").read_bytes()[:900])
    student.loads(tmp_path / "cut.zip")
    assert "could not be read" in student.dismisses("Nothing was loaded")

    answers = write_answers(tmp_path / "exercises", samplers=solved("samplers"))
    assert sgdkit("pack", "--path", answers, "--out", tmp_path / "kit.zip").returncode == 0
    student.loads(tmp_path / "kit.zip")
    assert student.dismisses("Loaded") == "samplers.py."  # and no stub in place of an answer

    # The editor cannot hold the first, and it must not hide the second.
    for rates in ("1\r\n", "2\n"):
        write_zip(tmp_path / "data.zip", {"gradients.py": solved(), "rates.csv": rates})
        student.loads(tmp_path / "data.zip")
        assert student.dismisses("Loaded") == "rates.csv."
    keys = student.page.evaluate("Object.keys(localStorage)")
    assert [each for each in keys if "rates" in each] == ["sgdkit/sgd/work/text:rates.csv"]
