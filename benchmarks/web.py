"""What a student waits for in the browser edition, served from this machine."""

import re
import shutil
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.course import COURSE
from benchmarks.timing import SGDKIT, Figure, timed
from grader.judging.marking import reference_submission
from grader.proof.catalogue import answers_to

_VISITS = 3
# Playwright's own waits poll less and less often, which would add to the times.
_HAS_VERDICT = "() => document.querySelector('#verdict').ariaBusy === 'false'"
_IS_DRAWN = "card => card.ariaBusy === 'false'"
_FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0].startTime / 1000"
# Playwright's `insert_text` has Chromium lay out the page for every line, which takes up to 1 s.
_PASTE = """text => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
}"""


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *_: object) -> None:
        pass


def in_a_browser(folder: Path) -> Iterator[Figure]:
    release = [*SGDKIT, "release", "site", "--for", "web"]
    timed(*release, cwd=folder)  # fills the cache
    yield "web, release", f"{timed(*release, cwd=folder).seconds:.1f} s"
    size = sum(each.stat().st_size for each in (folder / "site").rglob("*"))
    yield "web, size of the site", f"{size / 1e6:.0f} MB"
    handler = partial(_Quiet, directory=str(folder / "site"))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        try:
            yield from _visits(browser, f"http://127.0.0.1:{server.server_port}/")
        finally:
            server.shutdown()


def _visits(browser: Browser, address: str) -> Iterator[Figure]:
    """Each with an empty cache, and with an answer typed while Python starts."""
    painted, judged = [], []
    right = {name: each.text for name, each in reference_submission(COURSE).modules.items()}
    for visit in range(_VISITS):
        with browser.new_context() as context:
            page, start = context.new_page(), time.perf_counter()
            page.set_default_timeout(120_000)
            page.goto(address)
            _check(page, right[COURSE.exercises[0].module], COURSE.exercises[0].name)
            judged.append(time.perf_counter() - start)
            painted.append(page.evaluate(_FIRST_PAINT))
            if visit == _VISITS - 1:
                yield "web, lesson shown", _spread(painted)
                yield "web, first verdict", _spread(judged)
                yield from _later(page, right)


def _later(page: Page, right: dict[str, str]) -> Iterator[Figure]:
    time.sleep(10)  # as a student reads, and the spare Python starts
    seconds: dict[bool, list[float]] = {False: [], True: []}
    for exercise in COURSE.exercises:
        page.click(f"nav a[href='#{exercise.module}']")
        for text in (answers_to(COURSE, exercise)[0].module_text, right[exercise.module]):
            page.click(f"#exercises a[data-exercise='{exercise.id}']")
            page.wait_for_function(_HAS_VERDICT)
            seconds[exercise.module in COURSE.optional].append(_check(page, text, exercise.name))
    yield "web, last key to verdict, part one", _spread(seconds[False])
    yield "web, the same, part two", _spread(seconds[True])
    runs = []
    for module in COURSE.names:
        page.click(f"nav a[href='#{module}']")
        for card in page.locator("article:visible .experiment").all():
            card.locator("[name=choice]").first.check()
            card.locator(".primary").focus()
            drawn = partial(page.wait_for_function, _IS_DRAWN, arg=card.element_handle())
            runs.append(_seconds(partial(page.keyboard.press, "Enter"), drawn))
    yield "web, an experiment", _spread(runs)


def _check(page: Page, text: str, name: str) -> float:
    """The wait after the last key, with the page's own pause for further typing."""
    page.focus(".cm-content")
    page.keyboard.press("Control+a")
    # The last key is the colon that ends the signature, so the cursor is in this exercise.
    colon = re.search(rf"^(def|class) {name}\b.*?(:)$", text, re.MULTILINE | re.DOTALL)
    assert colon
    page.evaluate(_PASTE, text[colon.end(2) :])
    page.keyboard.press("Control+Home")
    page.evaluate(_PASTE, text[: colon.start(2)])
    typed = partial(page.keyboard.press, ":")
    return _seconds(typed, partial(page.wait_for_function, _HAS_VERDICT))


def _seconds(*steps: Callable[[], object]) -> float:
    start = time.perf_counter()
    for step in steps:
        step()
    return time.perf_counter() - start


def _spread(seconds: list[float]) -> str:
    return f"median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s"
