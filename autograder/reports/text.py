"""Turn prose, code and numbers into what a page shows."""

import html
import keyword
import re
from functools import cache, lru_cache

from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.reports.mathml import math

MAX_PROSE = 20_000

# Pygments takes a millisecond for each answer, which would triple the cost of a page.
# An unclosed string runs to the end, so that no text is scanned twice.
PYTHON_TOKEN = re.compile(
    r"(?P<comment>#.*)"
    r'|(?P<doc>"""(?s:.*?)(?:"""|\Z)|'
    r"'''(?s:.*?)(?:'''|\Z))"
    r"""|(?P<string>"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)"""
    rf"|\b(?:(?P<number>\d[\w.]*)|(?P<keyword>{'|'.join(keyword.kwlist)})\b)"
)


@cache
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("js-default").disable(["image", "link", "autolink", "reference"])
    parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_digits=False,  # "$5 or $10" is money
        allow_blank_lines=False,  # or each unclosed $$ would scan the rest of the answer
        double_inline=True,
    )
    parser.use(amsmath_plugin)
    parser.add_render_rule("math_inline", lambda _, tokens, i, *rest: str(math(tokens[i].content)))
    for rule in ("math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(rule, lambda _, tokens, i, *rest: str(math(tokens[i].content, True)))
    # An answer's headings must not join the outline of the page.
    parser.add_render_rule("heading_open", lambda *_: "<p><strong>")
    parser.add_render_rule("heading_close", lambda *_: "</strong></p>")
    return parser


@lru_cache(maxsize=128)
def prose(markdown: str) -> Markup:
    """Render Markdown with $mathematics$. HTML, links and images stay as they were typed."""
    if len(markdown) > MAX_PROSE:
        return Markup('<div class="prose verbatim">{}</div>').format(markdown)
    return Markup(f'<div class="prose">{_markdown().render(markdown)}</div>')


def code(source: str) -> Markup:
    """Render Python as a highlighted block."""
    escaped = html.escape(source.strip("\n"), quote=False)
    coloured = PYTHON_TOKEN.sub(lambda t: f'<span class="py-{t.lastgroup}">{t[0]}</span>', escaped)
    return Markup(f'<pre class="code"><code>{coloured}</code></pre>')


@lru_cache(maxsize=1024)
def points(value: float | None) -> str:
    """Write a mark to at most two decimal places, or a dash if it is not known."""
    return "–" if value is None else f"{round(value, 2) + 0:g}"


def plural(count: int, noun: str) -> str:
    """Write "1 day" or "1,200 days"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
