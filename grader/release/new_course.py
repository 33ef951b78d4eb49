"""A small working course, for an author to start from."""

import re
from pathlib import Path

from grader.course.loading import load_assignment
from grader.errors import UsageError
from grader.release.publishing import publish
from grader.release.stubs import write_stubs
from grader.release.templating import TEMPLATES, render


def write_new_course(folder: Path) -> None:
    """The folder may be a new repository or hold an environment, but nothing else."""
    if folder.is_dir() and any(not each.name.startswith(".") for each in folder.iterdir()):
        raise UsageError(f"{folder} is in use. Name a new or empty folder.")
    name = "-".join(re.findall("[A-Za-z0-9]+", folder.resolve().name))[:40] or "course"
    paths = sorted((TEMPLATES / "course").rglob("*.jinja"))
    templates = (path.relative_to(TEMPLATES).as_posix().removesuffix(".jinja") for path in paths)
    files = {each.removeprefix("course/"): render(each, name=name) for each in templates}
    publish({path: data for path, data in files.items() if not (folder / path).exists()}, folder)
    write_stubs(load_assignment(folder).course)
