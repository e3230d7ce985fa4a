"""The sections that compare groups: the codes' cross-tab, and the correspondence map."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from janlp.plot.style import one_line, percent, term_label
from janlp.report.drawing import Point, map_svg
from janlp.report.findings import FEWEST_TO_MAP, standing
from janlp.report.group_names import shortened
from janlp.report.markup import Content, Html, tag
from janlp.report.parts import SHOWN_GROUPS, Parts, bars, name, value

_GROUPS_A_TABLE = 7  # as many as fit across a sheet of A4
_TERMS_ON_A_PHONE = 24
_SHADES = {"▲": "td.above", "▼": "td.below", "": "td"}


def codes(parts: Parts) -> Iterator[Content]:
    """Yield how many texts have each code, overall and in each group."""
    findings, choices = parts.findings, parts.choices
    assert findings.codes is not None
    flags = {str(code): column.to_numpy() for code, column in findings.codes.items()}
    numbers = {code: choices.texts(one_line(code), members) for code, members in flags.items()}
    uncoded = findings.filled & ~findings.codes.to_numpy().any(axis=1)
    most = findings.codes.sum().max() or 1
    rows = [_code(parts, one_line(code), members, most) for code, members in flags.items()]
    rows.append(_code(parts, parts.words["uncoded"], uncoded, np.inf))
    yield parts.note("codes_help")
    yield tag("ul.rows.columns", rows)
    if (table := findings.crosstab) is None:
        return
    yield tag("h3", parts.words["crosstab"])
    yield parts.note("crosstab_help")
    for first in range(0, len(parts.shown_groups), _GROUPS_A_TABLE):
        yield _crosstab(parts, table, numbers, parts.shown_groups[first : first + _GROUPS_A_TABLE])
    if (count := table["group"].nunique()) > SHOWN_GROUPS:
        yield parts.note("many_groups", count, SHOWN_GROUPS)
    if table["too_small"].any():
        yield parts.note("too_small_help")


def _code(parts: Parts, label: str, members: np.ndarray, most: float) -> Html:
    size = members.sum()
    shown = value(f"{size:,} ", tag("small", percent(size / parts.findings.filled.sum())))
    content = name(label), bars(size / most), shown
    return tag("li", parts.button("row.shared", parts.choices.texts(label, members), None, content))


def _crosstab(parts: Parts, table: pd.DataFrame, numbers: dict[str, int], shown: list[int]) -> Html:
    assert parts.groups is not None
    words, totals = parts.words, dict(zip(table["group"], table["total"], strict=True))
    names = shortened(parts.groups.names, 20)
    headings = [
        tag("th", names[n], tag("small", words["count_of_texts"].format(totals[n])), scope="col")
        for n in shown
    ]
    rows = []
    for code, own in table[table["group"].isin(shown)].groupby("code", sort=False):
        cells = []
        for group, count, share, residual in own[["group", "texts", "share", "residual"]].values:
            mark = standing(residual)
            size = tag("small", words["count_of_texts"].format(int(count)))
            scope = parts.choices.scope("groups", int(group))
            button = parts.button("cell", numbers[code], scope, mark, percent(share), size)
            cells.append(tag(_SHADES[mark], button))
        p_value = own["p_value"].iloc[0]
        test = "—" if np.isnan(p_value) else "<0.001" if p_value < 0.001 else f"{p_value:.3f}"
        heading = tag("th", name(one_line(code)), " ※" * bool(own["too_small"].any()), scope="row")
        rows.append(tag("tr", heading, cells, tag("td", test)))
    head = tag("tr", tag("th", words["code"]), headings, tag("th", words["p_value"]))
    return tag("div.scrolls", tag("table.numbers.even", tag("thead", head), tag("tbody", rows)))


def correspondence_map(parts: Parts) -> Iterator[Content]:
    """Yield the map of groups and terms."""
    table, choices = parts.findings.map, parts.choices
    assert table is not None
    assert parts.groups is not None
    names, points = shortened(parts.groups.names, 12), []
    for kind, each in table[["kind", "name"]].values:
        if kind == "group":
            offer = choices.offer(parts.everyone(), choices.scope("groups", each))
            points.append(Point(names[each], True, offer))
        else:
            label = term_label(each, parts.words, 9)
            points.append(Point(label, False, choices.offer(choices.term(each))))
    yield parts.note("map_help", *map(percent, table[["x_inertia", "y_inertia"]].iloc[0]))
    if (mapped := sum(point.is_group for point in points)) < len(names):
        yield parts.note("mapped_groups", len(names), mapped, FEWEST_TO_MAP)
    places = table[["x", "y"]].to_numpy()
    yield map_svg(places, points, "wide", parts.words)
    fewer = mapped + _TERMS_ON_A_PHONE
    yield map_svg(places[:fewer], points[:fewer], "narrow", parts.words)
