"""A text with some spans coloured, as HTML for notebooks."""

from collections import defaultdict
from collections.abc import Iterable
from html import escape
from itertools import pairwise

Highlight = tuple[int, int, str, str]
"""Start, end, a CSS colour and a tooltip."""


def highlight_html(text: str, spans: Iterable[Highlight]) -> str:
    """Colour the spans. Where they overlap, the first listed gives the colour.

    >>> "&lt;b&gt;" in highlight_html("<b>猫", [(3, 4, "gold", "NOUN")])
    True
    """
    listed = list(spans)
    starting: defaultdict[int, list[int]] = defaultdict(list)
    for index, span in enumerate(listed):
        starting[span[0]].append(index)
    edges = sorted({0, len(text), *starting, *(span[1] for span in listed)})
    parts: list[str] = []
    active: list[int] = []
    for start, end in pairwise(edges):
        active = sorted(i for i in active + starting[start] if listed[i][1] > start)
        part = escape(text[start:end])
        if active:
            tooltip = escape("\n".join(dict.fromkeys(listed[i][3] for i in active)))
            style = f"background:{escape(listed[active[0]][2])};border-radius:3px;margin:0 1px"
            part = f'<span title="{tooltip}" style="{style}">{part}</span>'
        parts.append(part)
    # The classes keep MathJax from typesetting a user's $x$.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" lang="ja" '
        f'style="white-space:pre-wrap;line-height:2">{"".join(parts)}</div>'
    )
