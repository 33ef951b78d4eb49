"""Fills in the templates of what is released."""

from pathlib import Path

import jinja2

TEMPLATES = Path(__file__).with_name("templates")
_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    undefined=jinja2.StrictUndefined,
    keep_trailing_newline=True,
    trim_blocks=True,
)


def render(template: str, **values: object) -> bytes:
    return _templates.get_template(f"{template}.jinja").render(values).encode()
