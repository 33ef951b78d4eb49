"""The Jinja environment of every page that shows a result."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from grader.record import Excerpt
from grader.reports import curves, mending
from grader.reports.escaping import visible, with_code
from grader.reports.names import display_name, file_stem
from grader.views.cells import points
from grader.views.repeats import missing_name


@cache
def environment() -> Environment:
    """With the filters that the macros of result.html need."""
    jinja = Environment(
        loader=PackageLoader("grader.reports"),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    jinja.filters.update(
        display_name=display_name,
        file_stem=file_stem,
        highlighted=_highlighted,
        missing_name=missing_name,
        picture=curves.picture,
        points=points,
        signed=lambda value: f"{'+' if value > 0 else ''}{points(value)}",
        telling_checks=mending.telling_checks,
        with_code=with_code,
    )
    return jinja


def _highlighted(excerpt: Excerpt) -> list[Any]:
    # Pygments is slow to import, and a page with an editor shows no excerpts.
    from grader.reports.highlighting import highlighted

    return highlighted(excerpt)
