"""Tells a class from one student's work, and a wrapping folder from a student's, by names alone."""

import re
from collections.abc import Collection

from grader.course.outline import EXERCISES, names_by_module
from grader.handins import nbgrader
from grader.handins.items import Item, by_first_name
from grader.handins.platforms import labels_of
from grader.submission.finding import may_hold_answers

_KIT_FOLDER = f"{EXERCISES.name}/"
_PAPERWORK = re.compile(
    r"^\.[^/]*$|\.(?:csv|html?|json|log|md|toml|tsv|txt|xlsx?|ya?ml)$", re.IGNORECASE
)
_CLASS_WORD = re.compile(
    r"(?<![a-z])class(?:es|room)?(?![a-z])|download|hand.?ins|students|submi(?:ssions|tted)"
    r"|^(?:assignment|homework|hw|lab|sheet|week)[ _-]?\d*(?:/|\.zip)?$",
    re.IGNORECASE,
)
_SECTION_WORD = r"(?:class|cohort|late|sec|section|tutorial)"
_SECTION = re.compile(
    rf"{_SECTION_WORD}[ _-]?(?:[a-z]|[a-z]?\d+[a-z]?|submissions)?(?: ?\(.*\))?(?:/|\.zip)",
    re.IGNORECASE,
)
_SECTION_START = re.compile(rf"{_SECTION_WORD}(?![a-z])", re.IGNORECASE)
_PROJECT_FOLDERS = re.compile(
    r"(?:backup|code|data|docs|figures|final|grader|images|lessons|notebooks|notes|old|src|tests?"
    r"|(?:part|v|version)[ _-]?\d|(?:sgd-?)?kit(?:[ _-].*)?)/",
    re.IGNORECASE,
)


def is_paperwork(name: str) -> bool:
    """Whether a file beside the hand-ins is more likely the instructor's than a student's."""
    return bool(_PAPERWORK.search(name)) and not may_hold_answers(name)


def own_names(groups: dict[str, list[Item]]) -> list[str]:
    """Those names of a top level that are parts of one student's work, and not students."""
    kit = [item.path.removeprefix(_KIT_FOLDER) for item in groups.get(_KIT_FOLDER, ())]
    has_kit = bool(_module_files(kit))
    own = _module_files(groups) + [_KIT_FOLDER] * has_kit
    if not own:
        return []
    others = [items for name, items in groups.items() if name not in own and _may_be_student(name)]
    with_code = sum(any(may_hold_answers(item.path) for item in items) for items in others)
    with_work = any(item.is_zip or _module_of(item.name) for items in others for item in items)
    is_project = has_kit and "pyproject.toml" in groups
    is_class = (with_work or with_code > 1) and not is_project
    return own if is_class else list(groups)


def wraps_a_class(name: str, items: list[Item], outer_name: str) -> bool:
    """Whether the only folder or zip of a download, which holds these items, is no student's."""
    groups = by_first_name(item for item in items if item.kind != "clutter")
    if nbgrader.submitted_in(items) is not None:
        return True
    labels = labels_of([each for each in groups if not is_paperwork(each)])
    if len({label.student for label in labels.values()}) > 1:
        return True
    own = own_names(groups)
    if not own and any(map(_SECTION.fullmatch, groups)):
        return True
    students = [each for each in groups if each not in own and _may_be_student(each)]
    if own or not (name == outer_name or _CLASS_WORD.search(name)):
        return sum(_may_hold_work(groups[each]) for each in students) > 1
    return bool(students or labels) or sum(map(may_hold_answers, groups)) > 1


def is_section(name: str, items: list[Item]) -> bool:
    """Whether a folder or zip that `may_be_section`, and holds these items, holds students."""
    if _SECTION.fullmatch(name):
        groups = by_first_name(item for item in items if item.kind != "clutter")
        parts = [each for each in groups if _PROJECT_FOLDERS.fullmatch(each)]
        return _may_hold_work(items) and not (own_names(groups) or parts)
    return wraps_a_class(name, items, outer_name="")


def may_be_section(name: str) -> bool:
    return bool(_SECTION.fullmatch(name) or _SECTION_START.match(name))


def _may_hold_work(items: list[Item]) -> bool:
    return any(item.is_zip or may_hold_answers(item.path) for item in items)


def _may_be_student(name: str) -> bool:
    return name.lower().endswith(("/", ".zip")) and not _PROJECT_FOLDERS.fullmatch(name)


def _module_files(names: Collection[str]) -> list[str]:
    """Those named after the course's modules, unless all are one's: sgd_101.py, sgd_102.py."""
    modules = {name: module for name in names if "/" not in name and (module := _module_of(name))}
    is_series = len(set(modules.values())) == 1 and len(modules) > 1
    return (
        []
        if is_series and not any(n.lower() == f"{m}.py" for n, m in modules.items())
        else [*modules]
    )


def _module_of(name: str) -> str | None:
    if not may_hold_answers(name):
        return None
    letters = re.sub(r"[\W\d_]|copy", "", name.lower().partition(".")[0])
    return next((each for each in names_by_module() if each.replace("_", "") == letters), None)
