"""What the instructor of a large class waits for after grading: the report, and `review`."""

import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace
from playwright.sync_api import Page, sync_playwright

from benchmarks.classes import students
from benchmarks.timing import SGDKIT, Figure, timed
from grader.classroom.editor import DecisionEditor
from grader.classroom.store import REPORT, SETTINGS, Store
from grader.record import to_json

_GRADED = 9  # the class is copies of their records
_RUNS = 5
_PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def after_grading(folder: Path, size: int) -> Iterator[Figure]:
    out = _graded_class(folder, size)
    yield from _publishing(out, size)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(120_000)
        yield f"report of {size}, open", _waits(page, lambda: page.goto((out / REPORT).as_uri()))
        with _review(out) as address:
            yield from _clicks(page, address, size)


def _publishing(out: Path, size: int) -> Iterator[Figure]:
    yield f"sheets and zip of {size}, all new", _cpu_time(lambda: DecisionEditor(out).publish())
    editor = DecisionEditor(out)
    record = editor.records()[0]
    editor.mark_exercise(record.student, record.exercises[0].id, 0)
    yield "the same after one decision", _cpu_time(lambda: DecisionEditor(out).publish())


def _clicks(page: Page, address: str, size: int) -> Iterator[Figure]:
    def click(selector: str) -> None:
        with page.expect_navigation() as navigation:
            page.locator(selector).first.click()
        if not navigation.value.ok:
            raise RuntimeError(f"The click on {selector} failed: {page.inner_text('main')[:500]}")

    def save(kind: str, button: str) -> None:
        form = f"form[data-kind={kind}]"
        page.locator(f"{form} [name=comment]").first.fill(f"Seen at {time.time()}.")
        click(f"{form} {button}")

    page.goto(address)
    yield f"review of {size}, all students", _waits(page, lambda: click("text=All students"))
    yield "review, overview", _waits(page, lambda: click("text=Overview"))
    click("#mistakes a")
    yield "review, save and next", _waits(page, lambda: save("exercise", "[name=next]"))
    yield "review, save for all with a mistake", _waits(page, lambda: save("mistake", "button"))


def _waits(page: Page, action: Callable[[], object]) -> str:
    """Until the page that it leads to is drawn."""
    seconds = []
    for _ in range(_RUNS):
        start = time.perf_counter()
        action()
        page.evaluate(_PAINTED)
        seconds.append(time.perf_counter() - start)
    return f"median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s"


def _cpu_time(action: Callable[[], object]) -> str:
    start = time.process_time()
    action()
    return f"{time.process_time() - start:.2f} CPU s"


@contextmanager
def _review(out: Path) -> Iterator[str]:
    """The address of its page."""
    command = [*SGDKIT, "review", str(out)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            assert server.stdout
            address = next((line.strip() for line in server.stdout if "http://" in line), None)
            if not address:
                raise RuntimeError("sgdkit review did not start.")
            yield address
        finally:
            server.terminate()
            server.communicate()


def _graded_class(folder: Path, size: int) -> Path:
    """As from Canvas, where half have uploaded a zip and half a Python file."""
    for student in students(_GRADED):
        student.write_modules(folder / "few" / student.name)
    out, sheet = folder / "review", folder / "gradebook.csv"
    rows = [f"Student s{number:04},{10_000 + number},s{number:04},A," for number in range(size)]
    head = ["Student,ID,SIS Login ID,Section,Homework (1)", "Points Possible,,,,20"]
    sheet.write_text("\n".join(head + rows), "utf-8")
    timed(*SGDKIT, "grade", "few", "--out", "few-graded", "--roster", sheet, cwd=folder)
    few = Store(folder / "few-graded")
    shutil.copytree(few.folder / SETTINGS, out / SETTINGS)
    samples = [(few.read(name), few.page_path(name).read_bytes()) for name in few.read_all()[0]]
    for number in range(size):
        record, page = samples[number % len(samples)]
        name, id, attachment = f"students{number:04}", str(10_000 + number), str(500_000 + number)
        origin = replace(record.origin, platform="canvas", name=name, user_id=id)
        entry = f"{name}_{id}_{attachment}_hw.{'py' if number % 2 else 'zip'}"
        record = replace(
            record,
            student=f"{name}_{id}",
            person=f"Student s{number:04} ({id})",
            origin=replace(origin, attachment_id=attachment, entry=entry),
        )
        Store(out).write(record.student, to_json(record), page)
    return out
