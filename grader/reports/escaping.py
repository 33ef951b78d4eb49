"""Makes users' text safe to show in a page."""

import re

from markupsafe import Markup, escape

# Control characters, and those that reverse the direction of the text around them.
_HIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    return _HIDDEN.sub("?", text)


def with_code(text: str) -> Markup:
    """Laws, diagnoses and comments put code between backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(visible(text)))))
