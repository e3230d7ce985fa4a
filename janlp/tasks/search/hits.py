"""The table that a search returns, which a notebook shows with its matches coloured."""

from html import escape
from typing import Any

import pandas as pd

from janlp.text.excerpts import Excerpts
from janlp.text.highlight import highlight_html

_COLOUR = "rgba(255,200,0,.45)"
_MOST_ROWS = 100
_CONTEXT = 150


class Hits(pd.DataFrame):
    """A DataFrame like any other, but for how a notebook shows it."""

    @property
    def _constructor(self) -> Any:
        return Hits

    def __reduce__(self) -> Any:
        return pd.DataFrame, (pd.DataFrame(self),)

    def _repr_html_(self) -> str | None:
        is_as_found = list(self.columns) == ["id", "score", "text", "spans"]
        rows = list(self.head(_MOST_ROWS).itertuples(index=False, name=None))
        if not (is_as_found and all(_is_hit(*row[1:]) for row in rows)):
            return super()._repr_html_()
        body = "".join(
            f"<tr><td>{escape(str(id_))}</td><td>{score:.3f}</td>"
            f'<td style="text-align:left">{_excerpt(text, spans)}</td></tr>'
            for id_, score, text, spans in rows
        )
        more = f"<p>The first {len(rows)} of {len(self):,}</p>" if len(rows) < len(self) else ""
        return (
            '<table class="dataframe tex2jax_ignore mathjax_ignore"><thead><tr><th>id</th>'
            f'<th>score</th><th style="text-align:left">text</th></tr></thead><tbody>{body}'
            f"</tbody></table>{more}"
        )


def _is_hit(score: object, text: object, spans: object) -> bool:
    return isinstance(score, float) and isinstance(text, str) and isinstance(spans, list)


def _excerpt(text: str, spans: list[tuple[int, int]]) -> str:
    """Show a short text whole, and a long one from a sentence shortly before its first match."""
    start = spans[0][0] if spans and len(text) > 6 * _CONTEXT else 0
    excerpts = Excerpts(text)
    first, _ = excerpts.span(start, start, _CONTEXT)
    _, stop = excerpts.span(start, start, 6 * _CONTEXT)
    shown = "…" * (first > 0) + text[first:stop] + "…" * (stop < len(text))
    shift = (first > 0) - first
    inside = [(start, min(end, stop)) for start, end in spans if start < stop]
    return highlight_html(shown, [(a + shift, b + shift, _COLOUR, "") for a, b in inside])
