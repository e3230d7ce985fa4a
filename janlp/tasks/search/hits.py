"""The table that a search returns, which a notebook shows with its matches coloured."""

from collections.abc import Collection
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from janlp.tasks.search.layout import Record
from janlp.tasks.search.matches import Span, matched_spans
from janlp.tasks.search.query import Query
from janlp.text.excerpts import Excerpts
from janlp.text.highlight import highlight_html

_COLOUR = "rgba(255,200,0,.45)"
_MOST_ROWS = 100
_CONTEXT = 150
_MOST_PLACES = 200
_COLUMNS = "id", "score", "text", "spans"
_MORE_COLUMNS = {
    "titles": ["title", "title_spans"],
    "max_chars": ["start", "end", "headings"],
    "metadata": ["metadata"],
}


class Hits(pd.DataFrame):
    """A DataFrame like any other, but for how a notebook shows it."""

    @property
    def _constructor(self) -> Any:
        return Hits

    def __reduce__(self) -> Any:
        return pd.DataFrame, (pd.DataFrame(self),)

    def _repr_html_(self) -> str | None:
        names = list(self.columns)
        own = [*_COLUMNS, *(name for more in _MORE_COLUMNS.values() for name in more)]
        if tuple(names[:4]) != _COLUMNS or names != [name for name in own if name in names]:
            return super()._repr_html_()
        rows = self.head(_MOST_ROWS).to_dict("records")
        if not all(map(_is_hit, rows)):
            return super()._repr_html_()
        more = f"<p>The first {len(rows)} of {len(self):,}</p>" if len(rows) < len(self) else ""
        return (
            '<table class="dataframe tex2jax_ignore mathjax_ignore"><thead><tr><th>id</th>'
            '<th>score</th><th style="text-align:left">text</th></tr></thead><tbody>'
            f"{''.join(map(_html, rows))}</tbody></table>{more}"
        )


def table_of(found: list[tuple[float, Record]], query: Query, uses: Collection[str]) -> Hits:
    """Return the table of scored records, with the columns for what their index `uses`."""
    records = [record for _, record in found]
    texts = [record.text for record in records]
    titles = [record.title for record in records] if "titles" in uses else []
    spans = list(matched_spans(texts + titles, query)) if texts else []
    columns = {
        "id": [record.id for record in records] or np.zeros(0, object),
        "score": np.array([score for score, _ in found], np.float64),
        "text": np.array(texts, object),
        "spans": np.fromiter(spans[: len(texts)], object),
    }
    if "titles" in uses:
        columns["title"] = np.array(titles, object)
        columns["title_spans"] = np.fromiter(spans[len(texts) :], object)
    if "max_chars" in uses:
        cuts = [record.cut for record in records]
        columns["start"] = starts = np.array([cut.start if cut else 0 for cut in cuts], np.int64)
        columns["end"] = starts + np.array(list(map(len, texts)), np.int64)
        columns["headings"] = np.fromiter((tuple(c.headings if c else ()) for c in cuts), object)
    if "metadata" in uses:
        columns["metadata"] = np.fromiter((record.metadata or {} for record in records), object)
    return Hits(columns, copy=False)


def best_match(text: str, spans: list[Span], reach: int) -> Span:
    """Return the match that has the most different ones within `reach` characters after it."""
    spans = spans[:_MOST_PLACES]

    def variety(span: Span) -> int:
        return len({text[a:b] for a, b in spans if 0 <= a - span[0] <= reach})

    return max(spans, key=variety, default=(0, 0))


def _is_hit(row: dict[str, Any]) -> bool:
    types = {"score": float, "text": str, "spans": list}
    types |= {"title": str, "title_spans": list, "headings": tuple, "metadata": dict}
    return all(isinstance(row[name], kind) for name, kind in types.items() if name in row)


def _html(row: dict[str, Any]) -> str:
    title = _excerpt(row.get("title", ""), row.get("title_spans", [])) if row.get("title") else ""
    fields = (f"{name}: {value}" for name, value in row.get("metadata", {}).items())
    lines = [
        title and f"<b>{title}</b>",
        escape(" > ".join(map(str, row.get("headings", ())))),
        _excerpt(row["text"], row["spans"]),
        escape(", ".join(fields)),
    ]
    return (
        f"<tr><td>{escape(str(row['id']))}</td><td>{row['score']:.3f}</td>"
        f'<td style="text-align:left">{"<br>".join(filter(None, lines))}</td></tr>'
    )


def _excerpt(text: str, spans: list[Span]) -> str:
    """Show a short text whole, and a long one from a sentence shortly before its best match."""
    start = best_match(text, spans, _CONTEXT)[0] if len(text) > 6 * _CONTEXT else 0
    excerpts = Excerpts(text)
    first, _ = excerpts.span(start, start, _CONTEXT)
    _, stop = excerpts.span(start, start, 6 * _CONTEXT)
    shown = "…" * (first > 0) + text[first:stop] + "…" * (stop < len(text))
    shift = (first > 0) - first
    inside = [(start, min(end, stop)) for start, end in spans if first <= start < stop]
    return highlight_html(shown, [(a + shift, b + shift, _COLOUR, "") for a, b in inside])
