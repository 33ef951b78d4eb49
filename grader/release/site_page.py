"""The site's index.html. It holds every lesson, so that one shows before anything else loads."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

from markupsafe import Markup

from grader.course.assignment import Assignment
from grader.course.course import EXERCISES, Module
from grader.course.experiments import Experiment
from grader.course.figures import COLOURS
from grader.course.pictures import with_pictures_inside
from grader.errors import UsageError
from grader.lab.controls import checked_options, controls_of
from grader.lab.finding import choose_experiments, experiments_of
from grader.lab.settings import split_arguments
from grader.release.lesson_html import to_html
from grader.release.publishing import Files
from grader.web.rendering import render

PRIMER = "numpy"
_COMMAND = re.compile(r"sgdkit (?:check|watch|hint|debug|pack)")


@dataclass(frozen=True)
class Lesson:
    html: Markup
    names_commands: bool


def index_page(assignment: Assignment, course: Files, settings: Mapping[str, object]) -> bytes:
    """All its text comes from `course`, the files that a kit would hold."""
    cards, modules = _Cards(assignment), assignment.modules
    texts = {
        name: course[path].decode().replace("\r\n", "\n")
        for name in (*(each.name for each in modules), PRIMER)
        if (path := f"{EXERCISES}/{name}.md") in course
    }
    pages = {f"{name}.md": f"#{name}" for name in texts}
    pages |= {f"{each.name}.py": f"#{each.name}" for each in modules}

    def lesson(module: Module) -> Lesson:
        text = texts.get(module.name, f"# {module.name}")
        links = pages | {each.name: f"#{module.name}/{each.name}" for each in module.exercises}
        html = to_html(with_pictures_inside(text, module.lesson.parent), links, cards.named)
        return Lesson(html + cards.not_shown(module), bool(_COMMAND.search(text)))

    counted = {each.id for each in assignment.exercises}
    described = [
        {
            "name": module.name,
            "stub": course[f"{EXERCISES}/{module.name}.py"].decode().replace("\r\n", "\n"),
            "exercises": [
                {"id": it.id, "name": it.name, "points": it.points * (it.id in counted)}
                for it in assignment.available
                if it.module == module.name
            ],
        }
        for module in modules
    ]
    primer = texts.get(PRIMER) if PRIMER not in assignment.course.names else None
    folder = assignment.course.folder / EXERCISES
    names = {"course": assignment.course.name, "assignment": assignment.name}
    page = render(
        "index.html",
        assignment=assignment,
        counted=counted,
        first=assignment.exercises[0].module,
        lessons={module.name: lesson(module) for module in modules},
        primer=primer and to_html(with_pictures_inside(primer, folder), pages),
        questions=[(each, to_html(each.text, pages)) for each in assignment.questions],
        colours=COLOURS,
        site={**settings, **names, "modules": described},
    )
    return page.encode()


class _Cards:
    """Each experiment stands where a lesson says to run it, or else at the end of its lesson."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._numbers = assignment, count()
        self._shown: set[Experiment] = set()

    def named(self, arguments: list[str]) -> str | None:
        try:
            words, options = split_arguments(arguments)
            chosen = choose_experiments(words, self._assignment)
            settings = checked_options(options, chosen, self._assignment.course)
        except UsageError as error:
            return Markup('<p class="panel faint">{}</p>').format(error)
        return "".join(self._card(each, settings[each]) for each in chosen)

    def not_shown(self, module: Module) -> Markup:
        own = experiments_of(self._assignment, module.name)
        return Markup("".join([self._card(each, {}) for each in own if each not in self._shown]))

    def _card(self, experiment: Experiment, settings: Mapping[str, object]) -> str:
        self._shown.add(experiment)
        return render(
            "experiment.html",
            experiment=experiment,
            id=f"experiment-{next(self._numbers)}",
            controls=controls_of(experiment, self._assignment.course),
            settings=experiment.defaults | dict(settings),
        )
