"""Bars of the praise, complaints and requests that each target gets."""

from collections.abc import Iterable
from functools import wraps
from typing import TYPE_CHECKING, Any

import numpy as np

from janlp.plot.style import colour, one_line, wording
from janlp.plot.tables import table_to_draw
from janlp.tasks.sentiment import tables
from janlp.tasks.sentiment.aspects import Aspects
from janlp.tasks.sentiment.own_words import OwnWords
from janlp.terms.analyzer import Analyzer

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_FONT, _ROW = 10.0, 19.0
_COLOURS = {"praise": colour(0), "complaints": colour(3), "requests": colour(6)}


@wraps(tables.opinions, assigned=["__name__"])  # which messages name
def _tallied(texts: Iterable[Any], k: int, **options: Any) -> "pd.DataFrame":
    return tables.tally(tables.opinions(texts, **options)).head(k)


def opinions(
    texts: Iterable[Any],
    aspects: Aspects | None = None,
    *,
    k: int = 15,
    words: OwnWords | None = None,
    analyzer: Analyzer | None = None,
    language: str = "ja",
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw how many texts praise each target, complain about it and ask for it.

    Parameters
    ----------
    texts : iterable of str, or DataFrame
        Texts, or a table from `janlp.opinions`.
    aspects, words, analyzer
        As in `janlp.opinions`. Not for a table.
    k : int
        How many targets to draw: those that the most texts speak of.
    language : {"ja", "en"}
        Of the captions.
    ax : matplotlib Axes, optional
        Where to draw. By default a new figure of a size that suits the plot.

    Examples
    --------
    >>> ax = opinions(["部屋が広い", "部屋が汚い", "売店がほしい"])
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['部屋', '売店']
    """
    from janlp.plot import canvas

    captions = wording(language)

    options = {"aspects": aspects, "words": words, "analyzer": analyzer}
    columns = ["row", "target", "polarity", "request"]
    if set(columns) <= set(getattr(texts, "columns", ())):
        texts, columns = tables.tally(texts), ["target"]
    table = table_to_draw(texts, _tallied, columns, k=k, **options)
    rows, left = np.arange(len(table)), np.zeros(len(table))
    longest = table[list(_COLOURS)].sum(axis=1).max()
    ax, values = canvas.axes(ax, (500, 80 + _ROW * len(table))), []
    for kind, fill in _COLOURS.items():
        counts = table[kind].to_numpy()
        bars = ax.barh(rows, counts, 0.75, left, color=fill, label=captions[kind])
        # A number is left out where its bar is too short to hold it.
        numbers = [f"{n:,}" * bool(n > 0.022 * longest * len(f"{n:,}")) for n in counts]
        style = canvas.literal(fontsize=_FONT - 1, color="white")
        values += ax.bar_label(bars, numbers, label_type="center", **style)
        left = left + counts
    names = [one_line(name, 14) for name in table["target"]]
    ax.set_yticks(rows, names, fontsize=_FONT, **canvas.literal())
    ax.set(ylim=(len(table) - 0.4, -0.6), xlim=(0, longest * 1.02))
    ax.locator_params(axis="x", integer=True)
    ax.set_xlabel(captions["texts"], **canvas.literal())
    legend = ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
    for text in legend.get_texts():
        text.set(**canvas.literal(fontsize=_FONT))
    ax.tick_params(axis="y", length=0)
    ax.spines[["top", "right"]].set_visible(False)
    canvas.ShrinkToFit(ax, [*ax.get_yticklabels(), *values], (0, _FONT * 1.3))
    return ax
