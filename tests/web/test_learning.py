"""A student's way through the site, in a real browser."""

import json
import random
from zipfile import ZipFile

import pytest

from grader.classroom.store import Store
from grader.course.loading import load_assignment
from grader.lab.finding import experiments_of
from grader.proof.catalogue import answers_to
from grader.release.site import publish_site
from grader.release.solutions import solution_files
from grader.views.message import shown_failure
from tests.answers import COURSE, WHOLE, sgdkit, solved, submission, with_answer
from tests.downloads import write_zip
from tests.web.browsing import Student, python_of

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)>"


def test_from_opening_the_page_to_a_graded_zip(visit, term, tmp_path):
    student = visit()
    page, keys = student.page, student.page.keyboard
    assert student.reads("article:visible h1") == "Gradients"
    assert student.verdict().startswith("squared_loss: not started")

    # From the keyboard alone: to the exercise, through the editor, and out of it to a hint.
    page.focus("#exercises a")
    keys.press("Enter")
    keys.insert_text(f"print({MARKUP!r}); return np.sum((X @ theta - y) ** 2) / 2")
    assert student.verdict().startswith("squared_loss: failed")
    assert "averaged, not summed" in student.reads("#account .cause")
    assert "averaged, not summed" in page.text_content("#announced[role=status]")
    assert MARKUP in student.reads("#account") and not page.locator("#account img").count()
    for key in ("Escape", "Tab", "Tab", "Enter"):
        keys.press(key)
    assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
    assert student.reads("#hints") == COURSE.exercises[0].hints[0]

    wrong = with_answer("toy_net_gradient", body="return theta * 0")
    student.writes(f"{wrong}\nprint('half is', 1 / 2)\nprint(1 / 0)\n")
    keys.press("Shift+Enter")
    student.awaits("#output", "ZeroDivisionError")
    assert "half is 0.5" in student.reads("#output")
    student.goes_to("written-questions")
    page.fill("textarea", f"Rounding. {MARKUP}")
    assert "All are answered" in student.downloads(tmp_path / "class" / "ada" / "handin.zip")

    sgdkit("grade", "class", "--out=out", "--course", term, "--assignment=hw1", cwd=tmp_path)
    record = Store(tmp_path / "out").read("ada")
    assert [it.status for it in record.exercises] == ["passed"] * 5 + ["failed"]
    assert record.written[0].text == f"Rounding. {MARKUP}"
    assert record.held == record.awaiting_marks and not record.older_checks
    student.awaits("#score", f"{record.points_so_far:g} of")
    with ZipFile(tmp_path / "class" / "ada" / "handin.zip") as archive:
        assert json.loads(archive.read("sgdkit-manifest.json"))["python"] == [3, 14]


def test_the_verdicts_are_those_of_check(visit, student):
    do = python_of(visit("", with_python=False).page)
    modules = {name: solved(name) for name in COURSE.names}
    draw = random.Random(0)
    for exercise in COURSE.exercises:
        for answer in draw.sample(answers_to(COURSE, exercise), 3):
            texts = modules | {exercise.module: answer.module_text}
            [native] = student.mark(submission(**texts), "", (exercise,)).exercises
            work = {f"text:{name}.py": text for name, text in texts.items()}
            verdict = do(kind="check", exercise=exercise.id, work=work)
            assert (verdict["status"], verdict["share"]) == (native.status, native.share)
            failure = shown_failure(native, native.first_failed)
            cause = native.diagnosis or native.message or (failure.problem if failure else "")
            assert verdict["cause"] == cause, answer.title
            assert "instructor's Python" not in verdict["html"].replace("&#39;", "'")


def test_an_answer_in_another_modules_file_counts_in_the_score(visit):
    student = visit("hw2", "#sgd")
    student.writes(solved("samplers"))
    student.page.wait_for_selector("[data-exercise='samplers.fixed_order'][data-status=passed]")


def test_every_experiment_is_predicted_and_drawn_and_a_path_is_played(visit, tmp_path):
    student = visit("")
    page = student.page
    student.goes_to("sgd")
    card = page.locator(".experiment[data-name=paths]")
    card.locator(".primary").click()
    assert card.get_attribute("aria-busy") is None  # it wants the prediction first
    card.locator("[name=choice]").first.check()
    assert "still needs: gradients.squared_loss," in student.runs("paths").inner_text()

    write_zip(tmp_path / "mine.zip", {f"{name}.py": solved(name) for name in COURSE.names})
    student.loads(tmp_path / "mine.zip")
    student.dismisses("Loaded")
    for experiment in experiments_of(WHOLE):
        student.goes_to(experiment.module)
        page.locator(f".experiment[data-name={experiment.name}] [name=choice]").first.check()
        drawn = student.runs(experiment.name)
        assert drawn.locator(".panels svg").count(), drawn.inner_text()
        assert "You predicted (a)" in drawn.inner_text()
        assert "NaN" not in drawn.inner_html()
    student.awaits("#score", "100 of 100")
    page.wait_for_selector(".dots i:not([data-status=passed])", state="detached")

    student.goes_to("sgd")
    assert "but the run gave (b)" in card.inner_text()
    card.locator("[name=rate]").fill("0")
    student.awaits(".experiment[data-name=paths] .state", "rate must be a number from")
    finding = ".experiment[data-name=paths] .finding"
    card.get_by_role("slider", name="rate").press("End")
    student.awaits(finding, "does NOT show")
    card.locator(".reset").click()
    student.awaits(finding, "This shows")
    card.get_by_role("slider", name="noise").press("Home")
    student.awaits(finding, "Without noise")
    card.get_by_role("slider", name="batch size").press("End")
    student.awaits(".experiment[data-name=paths] .player", "step 100 of 100")

    def corners():
        paths = card.locator(".panels svg").first.locator("[aria-label=line] path").all()
        return paths[1].get_attribute("d").count("L")

    for _ in range(4):
        card.get_by_role("button", name="Step").click()
    assert corners() == 3 and "step 3 of" in card.locator(".player").inner_text()
    card.get_by_role("button", name="Play").click()
    student.awaits(".experiment[data-name=paths] .player", "step 100 of 100")
    assert corners() == 100


def test_published_solutions_stand_in_for_an_earlier_module(visit, term, tmp_path):
    student = visit("hw2", "#sgd")
    write_zip(tmp_path / "hw1.zip", solution_files(load_assignment(term, "hw1")))
    write_zip(tmp_path / "mine.zip", {f"{name}.py": solved(name) for name in ("samplers", "sgd")})
    for name in ("hw1.zip", "mine.zip"):
        student.loads(tmp_path / name)
        student.dismisses("Loaded")
    student.page.get_by_role("link", name="Next: an experiment").click()
    for key in ("Tab", "Tab", "Enter"):  # past the choices, to the run without a guess
        student.page.keyboard.press(key)
    text = student.awaits_figure("paths").inner_text()
    assert "The published gradients.squared_loss" in text and "This shows" in text
    student.goes_to("gradients")
    assert student.verdict() == "squared_loss: not started"


def test_another_course_on_the_same_host(visit, context, host, tmp_path):
    sgd = visit(with_python=False)
    sgd.writes("# mine")
    assert sgdkit("new", tmp_path / "areas").returncode == 0
    done = sgdkit("release", tmp_path / "host" / "areas", "--for", "web", cwd=tmp_path / "areas")
    assert "Wrote the site" in done.stdout, done.stderr

    student = Student(context, f"{host}/areas/")
    assert student.page.locator("#file option").all_inner_texts() == ["quadrature.py"]
    student.writes((tmp_path / "areas" / "solutions" / "quadrature.py").read_text("utf-8"))
    assert ": passed" in student.verdict()
    student.page.locator(".experiment").get_by_role("button", name="Run").last.click()
    assert "This shows" in student.awaits_figure("convergence").inner_text()
    assert sgd.page.locator("#file option").all_inner_texts() == ["gradients.py"]
    assert sgd.code() == "# mine" and not student.errors


def test_a_tablet_in_dark_mode(visit, browser):
    size = {"width": 768, "height": 1024}
    with browser.new_context(viewport=size, has_touch=True, color_scheme="dark") as tablet:
        page = visit(context=tablet, with_python=False).page
        assert page.is_visible("article h1") and not page.is_visible(".cm-content")
        page.tap("article a[href='#gradients/numerical_gradient']")
        assert page.is_visible(".cm-content") and not page.is_visible("article h1")
        assert page.inner_text("#headline").startswith("numerical_gradient")
        assert page.evaluate("document.body.scrollWidth") <= size["width"]
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 24, 30)"


def test_the_lesson_needs_no_script_and_a_file_says_how_to_be_served(files_of, browser, tmp_path):
    publish_site(files_of("hw1"), tmp_path / "site")
    address = (tmp_path / "site" / "index.html").as_uri()
    with browser.new_context(java_script_enabled=False) as plain:
        assert Student(plain, address).reads("article:visible h1") == "Gradients"
    with browser.new_context() as usual:
        assert "python -m http.server" in Student(usual, address).reads("#notices")
