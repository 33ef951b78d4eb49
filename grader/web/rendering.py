"""The templates of the page, and of the results that the tab puts into it."""

from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader

from grader.reports.templating import environment


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    loaders = [PackageLoader("grader.web"), PackageLoader("grader.reports")]
    return environment().overlay(loader=ChoiceLoader(loaders))
