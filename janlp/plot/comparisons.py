"""Pictures of codes, terms and topics across groups and over time."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from janlp.errors import ArgumentError, ArgumentTypeError
from janlp.features.arguments import check_count
from janlp.plot.groups import group_name
from janlp.plot.style import FAINT, INK, colour, one_line, percent, term_label, wording
from janlp.plot.tables import check_size
from janlp.tasks.mining.crosstabs import ratio
from janlp.tasks.mining.old_tables import upgraded
from janlp.tasks.mining.trends import trend_changes, trend_grid

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from janlp.tasks.mining.topics import TopicModel

_FONT, _ROW = 10.0, 24.0
_MOST_LINES, _MOST_GROUPS = 12, 100
_MORE, _FEWER = 0, 1
# The residuals of the 5%, 1% and 0.1% levels, and the tints of their cells.
_LEVELS, _TINTS = (1.96, 2.58, 3.29), (1, 0.85, 0.68, 0.5)


def crosstab(table: pd.DataFrame, *, language: str = "ja", ax: "Axes | None" = None) -> "Axes":
    """Draw each code's share in each group, coloured where the group stands out.

    Parameters
    ----------
    table : DataFrame
        From `janlp.crosstab`. Several attributes stand side by side.
    language, ax
        As in `frequencies`.
    """
    from janlp.plot import canvas

    words = wording(language)
    table = _checked(table, "crosstab", ["code", "group", "share", "residual"])
    has_attributes = "attribute" in table
    rows, codes = pd.factorize(table["code"])
    owners = table["attribute"] if has_attributes else [""] * len(table)
    columns, groups = pd.Series(list(zip(owners, table["group"], strict=True))).factorize()
    check_size(max(len(codes), len(groups)), "codes or groups", "draw fewer", _MOST_GROUPS)
    is_small = table["too_small"].to_numpy(bool) if "too_small" in table else rows < 0
    # A code may be tested by one attribute and not by another, and then its cells have the star.
    is_starred = np.bincount(rows, ~is_small) == 0
    labels = [
        term_label(code, words, 14) + " *" * int(star)
        for code, star in zip(codes, is_starred, strict=True)
    ]
    legend = words["crosstab_legend"] + words["crosstab_untested"] * bool(is_small.any())
    headings = [one_line(group_name(group), 9) for _, group in groups]
    indent = canvas.text_widths(labels, _FONT).max() + 8
    width = max(56, canvas.text_widths(headings, _FONT).max() + 10)
    caption = 1.05 * canvas.text_widths([legend], _FONT - 1)[0]  # Hinting may widen small type.
    top = _ROW * (1 + has_attributes)
    size = np.array([max(indent + width * len(groups), caption), top + _ROW * (len(codes) + 1)])
    ax = canvas.sheet(ax, size)
    first, left = len(ax.texts), indent
    for attribute, own in groupby(groups, itemgetter(0)) if has_attributes else ():
        span = width * len(list(own))
        name = one_line(attribute, (span - 8) / _FONT)
        canvas.write(ax, (left + span / 2, _ROW / 2), name, _FONT)
        ax.hlines(_ROW, left + 4, left + span - 4, color=INK, linewidth=0.6)
        left += span
    for column, heading in enumerate(headings):
        canvas.write(ax, (indent + (column + 0.5) * width, top - _ROW / 2), heading, _FONT)
    for row, label in enumerate(labels):
        canvas.write(ax, (indent - 8, top + (row + 0.5) * _ROW), label, _FONT, ha="right")
    residuals = table["residual"].fillna(0).to_numpy()
    levels = np.searchsorted(_LEVELS, np.abs(residuals)) * ~is_small
    lefts, middles = indent + columns * width, top + (rows + 0.5) * _ROW
    fills = [
        colour(_MORE if residual > 0 else _FEWER, _TINTS[level])
        for residual, level in zip(residuals, levels, strict=True)
    ]
    ax.barh(middles, width, _ROW, lefts, color=fills, edgecolor=FAINT, linewidth=0.5)
    for cell, share in enumerate(table["share"]):
        if pd.isna(share):  # No one in the group answered that code's question.
            continue
        mark = (" ▲" if residuals[cell] > 0 else " ▼") if levels[cell] else ""
        if is_small[cell] and not is_starred[rows[cell]]:
            mark = " *"
        place = (lefts[cell] + width / 2, middles[cell])
        canvas.write(ax, place, percent(share) + mark, _FONT, color=INK)
    canvas.write(ax, (0, size[1] - 8), legend, _FONT - 1, ha="left", alpha=0.7)
    canvas.ShrinkToFit(ax, ax.texts[first:], (1, 1))
    return ax


def trends(
    table: pd.DataFrame, *, k: int = 6, language: str = "ja", ax: "Axes | None" = None
) -> "Axes":
    """Draw a line for each term's or code's share of the texts over time.

    Parameters
    ----------
    table : DataFrame
        From `janlp.trends`.
    k : int
        Of more terms than this, those that rise and fall most are drawn.
    language, ax
        As in `frequencies`.
    """
    from janlp.plot import canvas

    words = wording(language)
    check_count("k", k)
    table = _checked(table, "trends", ["period", "term", "texts"])
    terms, periods, counts, totals = trend_grid(table)
    shown = list(terms)
    if len(terms) > k:
        changes = trend_changes(table, k=k)
        ranks = changes.groupby("direction").cumcount().to_numpy()
        ranked = changes["term"].iloc[ranks.argsort(kind="stable")]  # a riser, a faller, and so on
        shown = list(dict.fromkeys([*ranked, *terms]))[:k]
    check_size(len(shown), "lines", "lower k", _MOST_LINES)
    # A period with no text has no share, so the line breaks there.
    every = pd.period_range(periods[0], periods[-1])
    shares = np.full((len(shown), len(every)), np.nan)
    shares[:, every.get_indexer(periods)] = ratio(counts, totals)[
        pd.Index(terms).get_indexer(shown)
    ]
    ax = canvas.axes(ax, (680, 340))
    dot = 3.5 if len(every) < 100 else 1.5
    lines = [
        ax.plot(own, "o-", color=colour(number), linewidth=1.5, markersize=dot)[0]
        for number, own in enumerate(shares)
    ]
    step = next((n for n in (1, 2, 3, 6, 12) if len(every) <= 9 * n), -(-len(every) // 8))
    ticks = range(0, len(every), step)
    names = [str(every[tick]).partition("/")[0] for tick in ticks]
    ax.set_xticks(ticks, names, fontsize=_FONT - 1, **canvas.literal())
    ax.set_ylim(bottom=0)
    ax.yaxis.set_major_formatter(lambda share, _: f"{share * 100:.3g}%")
    ax.set_ylabel(words["period_share"], **canvas.literal())
    ax.grid(axis="y", color=FAINT, linewidth=0.4)
    ax.spines[["top", "right"]].set_visible(False)
    legend = ax.legend(lines, ["-"] * len(lines), loc="upper left", bbox_to_anchor=(1, 1))
    legend.set_frame_on(False)
    for text, term in zip(legend.get_texts(), shown, strict=True):
        text.set(text=term_label(term, words, 12), **canvas.literal(fontsize=_FONT))
    return ax


def correspondence(
    table: pd.DataFrame, *, language: str = "ja", ax: "Axes | None" = None
) -> "Axes":
    """Draw the map of groups and terms. A term lies towards the groups that use it most.

    Parameters
    ----------
    table : DataFrame
        From `janlp.correspondence`.
    language, ax
        As in `frequencies`.
    """
    from janlp.plot import canvas

    words = wording(language)
    table = _checked(table, "correspondence", ["kind", "name", "x", "y"])
    check_size(len(table), "groups and terms", "lower k")
    points, is_group = table[["x", "y"]].to_numpy(float), (table["kind"] == "group").to_numpy()
    ax = canvas.axes(ax, (720, 560))
    reach = np.vstack([points, (0, 0)])
    margin = max(np.ptp(reach, axis=0).max() * 0.07, 1e-3)
    low, high = reach.min(axis=0) - margin, reach.max(axis=0) + margin
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xticks=[], yticks=[])
    for draw in ax.axhline, ax.axvline:
        draw(0, color=FAINT, linewidth=0.7, linestyle="--", zorder=0)
    x, y = points.T
    ax.scatter(x[~is_group], y[~is_group], 14, color=colour(0), linewidths=0)
    ax.scatter(x[is_group], y[is_group], 36, color=colour(1), marker="s", linewidths=0)
    labels = [
        canvas.write(ax, point, one_line(group_name(name), 12), _FONT, bbox=canvas.pill(1, 0.2))
        if own
        else canvas.write(ax, point, term_label(name, words, 12), _FONT, color=INK)
        for point, name, own in zip(points, table["name"], is_group, strict=True)
    ]
    canvas.KeepApart(ax, labels, dot=5, padding=1)
    for number, share in enumerate(table.filter(["x_inertia", "y_inertia"]).iloc[0]):
        name = words["map_axis"].format(number + 1, percent(share))
        (ax.set_xlabel, ax.set_ylabel)[number](name, **canvas.literal())
    ax.spines[:].set_color(FAINT)
    return ax


def topics(
    model: "TopicModel", *, k: int = 6, language: str = "ja", ax: "Axes | None" = None
) -> "Axes":
    """Draw a bar for each topic's share of the texts, named by its heaviest terms.

    Parameters
    ----------
    model : TopicModel
        Fitted.
    k : int
        How many terms name a topic.
    language, ax
        As in `frequencies`.
    """
    from janlp.plot import canvas
    from janlp.tasks.mining.topics import TopicModel

    words = wording(language)
    check_count("k", k)
    if not isinstance(model, TopicModel):
        raise ArgumentTypeError(f"model must be a fitted janlp.TopicModel; got {model!r:.60}")
    shares, terms = model.summary()["share"].to_numpy(), model.topic_terms(k)
    check_size(len(shares), "topics", "find fewer", _MOST_GROUPS)
    names = [terms["term"][terms["topic"] == topic] for topic in range(len(shares))]
    labels = ["・".join(term_label(term, words, 10) for term in own) for own in names]
    start, lengths = 24 + canvas.text_widths(labels, _FONT).max() + 10, shares / shares.max() * 200
    ax = canvas.sheet(ax, np.array([start + 240, _ROW * len(shares)]))
    first, middles = len(ax.texts), (np.arange(len(shares)) + 0.5) * _ROW
    ax.barh(middles, lengths, 0.6 * _ROW, start, color=colour(0))
    for topic, middle in enumerate(middles):
        canvas.write(ax, (16, middle), str(topic), _FONT, ha="right", alpha=0.7)
        canvas.write(ax, (24, middle), labels[topic], _FONT, ha="left")
        end = start + lengths[topic] + 3
        canvas.write(ax, (end, middle), percent(shares[topic]), _FONT - 1, ha="left")
    canvas.ShrinkToFit(ax, ax.texts[first:], (1, 1))
    return ax


def _checked(table: object, function: str, columns: Sequence[str]) -> pd.DataFrame:
    if not (isinstance(table, pd.DataFrame) and set(columns) <= set(table.columns)):
        raise ArgumentError(
            f"table must come from janlp.{function}(), with the columns {', '.join(columns)}"
        )
    if table.empty:
        raise ArgumentError("there is nothing to draw: the table has no rows")
    return upgraded(table)
