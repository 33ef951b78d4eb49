"""A lesson's Markdown as HTML. Of the author's own HTML, only a few bare tags stay tags."""

import html
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonConsoleLexer, PythonLexer

_BARE_TAG = re.compile(r"&lt;(/?(?:details|summary|sub|sup|kbd|b|i|em|strong|code|br))(?: ?/)?&gt;")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_LAB = re.compile(r"(?:\$ )?sgdkit lab +(.+)")

Experiments = Callable[[list[str]], str | None]  # the HTML for the arguments of `sgdkit lab`


def to_html(
    markdown: str, links: Mapping[str, str] | None = None, experiments: Experiments | None = None
) -> Markup:
    """`links` has the addresses on the page for some file names and some words of code."""
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False)
    is_safe = parser.validateLink
    vars(parser)["validateLink"] = lambda url: url.startswith("data:image/") or is_safe(url)
    rules = {
        **dict.fromkeys(("html_block", "html_inline"), _own_html),
        **dict.fromkeys(("math_block", "math_inline"), _formula),
        "fence": _block_of_code,
        "code_inline": _word_of_code,
        "image": _picture,
        "link_open": _link,
    }
    for name, rule in rules.items():
        parser.add_render_rule(name, rule)
    return Markup(parser.render(markdown, {"links": links or {}, "experiments": experiments}))


def _own_html(_: Any, tokens: Sequence[Token], place: int, *__: Any) -> str:
    text = html.unescape(_COMMENT.sub("", tokens[place].content))
    return _BARE_TAG.sub(r"<\1>", html.escape(text))


def _formula(_: Any, tokens: Sequence[Token], place: int, *__: Any) -> str:
    token = tokens[place]
    try:
        math = convert_to_element(token.content, display="block" if token.block else "inline")
    except Exception:  # it has no common class for the formulas that it cannot read
        return f"<code>{html.escape(token.content)}</code>"
    for each in math.iter():
        each.text = each.text and html.unescape(each.text)
        kept = each.attrib.keys() - {"href", "style", "class", "id"}
        each.attrib = {name: html.unescape(each.attrib[name]) for name in sorted(kept)}
    return tostring(math, encoding="unicode")


def _block_of_code(_: Any, tokens: Sequence[Token], place: int, __: Any, env: Any) -> str:
    code, language = tokens[place].content, tokens[place].info.strip()
    commands = [_LAB.fullmatch(line.strip()) for line in code.strip().splitlines()]
    if env["experiments"] and commands and all(commands):
        cards = [env["experiments"](each[1].split()) for each in commands if each]
        if None not in cards:
            return "".join(cards)
    shown = html.escape(code)
    if language in ("python", "py", "pycon"):
        lexer = PythonConsoleLexer() if code.startswith(">>>") else PythonLexer()
        shown = highlight(code, lexer, HtmlFormatter(nowrap=True, classprefix="py-"))
    return f'<pre class="code"><code>{shown}</code></pre>\n'


def _word_of_code(_: Any, tokens: Sequence[Token], place: int, __: Any, env: Any) -> str:
    word = tokens[place].content
    code = f"<code>{html.escape(word)}</code>"
    address = env["links"].get(word)
    return f'<a href="{html.escape(address)}">{code}</a>' if address else code


def _picture(renderer: Any, tokens: Sequence[Token], place: int, *rest: Any) -> str:
    """The page loads nothing from elsewhere, so a picture on another site becomes a link."""
    address = str(tokens[place].attrs["src"])
    if address.startswith("data:"):
        return str(renderer.image(tokens, place, *rest))
    return f'<a href="{html.escape(address)}">{html.escape(tokens[place].content or address)}</a>'


def _link(renderer: Any, tokens: Sequence[Token], place: int, options: Any, env: Any) -> str:
    token = tokens[place]
    if address := env["links"].get(str(token.attrs["href"]).partition("#")[0]):
        token.attrs["href"] = address
    else:
        token.attrs |= {"target": "_blank", "rel": "noreferrer"}
    return str(renderer.renderToken(tokens, place, options, env))
