"""The word cloud."""

import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from janlp.errors import ArgumentError, import_extra
from janlp.plot.style import colour, term_label, wording
from janlp.plot.tables import table_to_draw
from janlp.tasks.term_tables import frequencies
from janlp.terms.analyzer import Analyzer

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LAYOUT_PIXELS = 560 * 370
_SHARPNESS = 3


def word_cloud(
    texts: Iterable[Any],
    *,
    k: int = 100,
    analyzer: Analyzer | None = None,
    language: str = "ja",
    random_state: int | None = 0,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the most frequent terms, larger the more they are used.

    Parameters
    ----------
    texts : iterable of str, or DataFrame
        Texts, or a table from `janlp.frequencies`.
    k, analyzer, language, ax
        As in `frequencies`.
    random_state : int or None

    Examples
    --------
    >>> len(word_cloud(["猫が猫を追う", "猫は速い"]).images)
    1
    """
    from janlp.plot import canvas

    words = wording(language)
    table = table_to_draw(texts, frequencies, ["term", "count"], k=k, analyzer=analyzer)
    labels = [term_label(term, words, 14) for term in table["term"]]
    counts = _drawable(dict(zip(labels, table["count"].tolist(), strict=True)), canvas.glyphs())
    ranks = {label: rank for rank, label in enumerate(counts)}
    height = (_LAYOUT_PIXELS / canvas.aspect(ax)) ** 0.5
    cloud = import_extra("wordcloud", "plot").WordCloud(
        canvas.font_file(),
        width=round(_LAYOUT_PIXELS / height),
        height=round(height),
        scale=_SHARPNESS,
        margin=4,
        max_words=k,
        max_font_size=64,
        prefer_horizontal=1,
        mode="RGBA",
        background_color=None,
        color_func=lambda label, **_: colour(ranks[label] % 5),
        random_state=random_state,
    )
    ax = canvas.axes(ax, (620, 420))
    ax.imshow(cloud.generate_from_frequencies(counts).to_array())
    ax.set_axis_off()
    return ax


def _drawable(counts: dict[str, int], glyphs: set[str]) -> dict[str, int]:
    """Leave out what would show as empty boxes: wordcloud takes only one font."""
    kept = {label: count for label, count in counts.items() if glyphs.issuperset(label)}
    if lacking := ", ".join(label for label in counts if label not in kept):
        if not kept:
            raise ArgumentError(f"the word cloud's font has none of the terms: {lacking:.100}")
        warnings.warn(f"the word cloud leaves out what its font lacks: {lacking}", stacklevel=3)
    return kept
