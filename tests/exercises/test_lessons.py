import doctest
import re

import pytest

from grader.course.lessons import questions_in
from grader.course.pictures import pictures_in
from grader.lab.finding import experiments_of
from tests.answers import COURSE, EXERCISES, WHOLE
from tests.lab.reference import on_reference

MODULES = {name: its for name, its in COURSE.names.items() if name not in COURSE.optional}
COMMAND = re.compile(r"```text\nsgdkit lab (\S+)\n```")


def lesson(name):
    return (EXERCISES / f"{name}.md").read_text(encoding="utf-8")


def sections(module):
    _, *parts = re.split(r"^## (.+)\n", lesson(module), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def numbers_in(text):
    return set(re.findall(r"-?\d+(?:[.,]\d+)*", text))


@pytest.mark.parametrize("module", MODULES)
def test_a_lesson_names_its_exercises_and_experiments_and_ends_with_questions(module):
    parts = sections(module)
    assert list(parts) == ["The idea", "What to write", "Experiments", "Questions"]
    assert all(f"`{name}`" in parts["What to write"] for name in MODULES[module])
    names = [each.name for each in experiments_of(WHOLE, module)]
    assert COMMAND.findall(parts["Experiments"]) == names
    questions = questions_in(parts["Questions"])
    assert len(questions) in (2, 3) and all("?" in each.text and each.answer for each in questions)
    assert pictures_in(parts["The idea"], EXERCISES)


@pytest.mark.parametrize("module", MODULES)
def test_every_quoted_number_is_one_that_the_experiment_prints(module):
    _, *parts = COMMAND.split(sections(module)["Experiments"])
    for name, prose in zip(parts[::2], parts[1::2], strict=True):
        quoted = numbers_in(prose)
        assert quoted and quoted <= numbers_in(on_reference(name).text), name


@pytest.mark.parametrize("module", MODULES)
def test_a_result_is_folded_away_until_its_experiment_has_been_run(module):
    _, *parts = COMMAND.split(sections(module)["Experiments"])
    for name, prose in zip(parts[::2], parts[1::2], strict=True):
        in_the_open, fold, _ = prose.partition("<details>")
        assert fold and not re.search(r"\d\.\d|%", in_the_open), name


def test_part_one_does_not_give_the_formula_for_the_stability_limit():
    files = [*(EXERCISES / f"{name}.md" for name in MODULES), EXERCISES / "lab/stability.py"]
    for path in files:
        assert not re.search(r"XᵀX|eigvals|2 / ", path.read_text(encoding="utf-8")), path


@pytest.mark.parametrize("module", MODULES)
def test_no_measurement_is_quoted_away_from_its_experiment(module):
    text = lesson(module)
    after_a_command = text[COMMAND.search(text).start() : text.index("## Questions")]
    assert numbers_in(text.replace(after_a_command, "")) <= set("01234")


@pytest.mark.parametrize("name", [*MODULES, "numpy"])
def test_a_lesson_reads_well_in_an_editor_and_in_a_notebook(name):
    text = lesson(name)
    assert max(map(len, text.splitlines())) <= 80
    plain = re.sub(r"(?m)^(!\[.+\]\(.+\)|<details><summary>.+</summary>)$", "", text)
    assert not re.search(r"\]\(|\$|<\w", plain), "a link, a formula or a tag"
    assert not re.search(r"^\d\d+\. ", text, re.MULTILINE), "Markdown takes this for a list"
    assert not re.search(r"\b(def|class|lambda) \w+[(:,]", text), "code to paste"


def test_the_primer_s_examples_give_what_they_show():
    examples = re.sub(r"^```.*", "", lesson("numpy"), flags=re.MULTILINE)
    test = doctest.DocTestParser().get_doctest(examples, {}, "numpy.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed
