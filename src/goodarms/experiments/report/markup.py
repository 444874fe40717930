"""Convert typeset tables from Markdown with $math$ to HTML that needs no JavaScript."""

import html
from typing import Any
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin


def convert_to_html(markdown: str) -> Markup:
    """Convert a typeset table to HTML. A cell may contain user input, so tags, links and images are escaped."""
    parser = MarkdownIt("zero").enable(["table", "backticks", "escape", "emphasis"])
    return Markup(parser.use(dollarmath_plugin, allow_labels=False, renderer=_render_mathml).render(markdown))


def _render_mathml(latex: str, _options: dict[str, Any]) -> str:
    try:
        math = convert_to_element(latex)
    except Exception:  # the converter's errors share no base class
        return html.escape(latex)
    # The converter's own serialiser unescapes its text, which would allow HTML injection.
    for element in math.iter():
        element.text = html.unescape(element.text or "")
        element.attrib.pop("href", None)
    return ElementTree.tostring(math, encoding="unicode")
