"""The sections that count codes, and that compare groups: the cross-tabs and the maps."""

from collections.abc import Iterator

import numpy as np

from janlp.features.ranking import best
from janlp.plot.style import one_line, percent, term_label
from janlp.report.differences import MARKS, Map
from janlp.report.drawing import WIDTHS, Point, map_svg
from janlp.report.evidence import Comparison
from janlp.report.facets import SHOWN_GROUPS, SMALL_BASE, Facet
from janlp.report.group_names import shortened
from janlp.report.markup import Content, Html, tag
from janlp.report.parts import TABLE_COLUMNS, Parts, bars, name, value

_FIRST_THEMES, _FURTHER_THEMES = 3, 12
_SHADES = {1: "td.above", -1: "td.below", 0: "td"}


def codes(parts: Parts) -> Iterator[Content]:
    """Yield how many texts have each code."""
    findings = parts.findings
    coded = [each for each in findings.subjects if each.kind == "code"]
    most = max(len(each.rows) for each in coded) or 1
    rows = [_code(parts, one_line(n.name), parts.choice(n), len(n.rows), most) for n in coded]
    label, uncoded = parts.words["uncoded"], findings.uncoded
    rows.append(_code(parts, label, parts.choices.texts(label, uncoded), uncoded.sum(), np.inf))
    yield parts.note("codes_help")
    yield tag("ul.rows.columns", rows)


def _code(parts: Parts, label: str, choice: int, size: int, most: float) -> Html:
    shown = value(f"{size:,} ", tag("small", percent(size / parts.findings.filled.sum())))
    return tag(
        "li", parts.button("row.shared", choice, None, name(label), bars(size / most), shown)
    )


def crosstabs(parts: Parts) -> Iterator[Content]:
    """Yield the shares of the opinions, the themes and the codes in each group."""
    yield parts.note("crosstab_help")
    yield parts.by_attribute((n.facet, _crosstab(parts, n)) for n in parts.differences.subjects)


def _crosstab(parts: Parts, comparison: Comparison) -> Iterator[Content]:
    facet, subjects = comparison.facet, parts.findings.subjects
    columns = np.flatnonzero(np.isin(comparison.groups, facet.largest())).tolist()
    signs = comparison.signs[:, columns]
    # The first themes, and those in which some group stands out most.
    excess = np.where(signs > 0, comparison.tables.residuals()[:, columns], 0).max(axis=1)
    firsts = [n for n, subject in enumerate(subjects) if subject.rank < _FIRST_THEMES]
    excess[firsts] = 0
    rows = sorted([*firsts, *(n for n in best(excess, _FURTHER_THEMES) if excess[n])])
    if not signs.any():
        yield parts.note("no_differences")
    for own in np.array_split(columns, -(-len(columns) // TABLE_COLUMNS)):
        yield _table(parts, comparison, rows, own.tolist())
    if facet.is_multiple:
        yield parts.note("multiple_help")
    if ungrouped := parts.findings.filled.sum() - facet.base:
        yield parts.note("only_in_total", ungrouped)
    if len(facet.names) > SHOWN_GROUPS:
        yield parts.note("many_groups", len(facet.names), SHOWN_GROUPS)
    if (facet.sizes[facet.largest()] < SMALL_BASE).any():
        yield parts.note("small_base", SMALL_BASE)


def _table(parts: Parts, comparison: Comparison, rows: list[int], columns: list[int]) -> Html:
    findings, (facet, groups, tables, signs) = parts.findings, comparison
    names, everyone = shortened(facet.names, 20), findings.filled.sum()

    def size(count: int) -> Html:
        return tag("small", parts.words["count_of_texts"].format(count))

    headings = [tag("td"), tag("th", parts.words["all_texts"], size(everyone), scope="col")]
    for group in (groups[n] for n in columns):
        base = facet.sizes[group]
        label = names[group] + " ※" * int(base < SMALL_BASE)
        headings.append(tag("th", label, size(base), scope="col"))
    lines = []
    for row in rows:
        subject = findings.subjects[row]
        choice, count = parts.choice(subject), len(subject.rows)
        cells = [tag("td", percent(count / everyone), size(count))]
        for n in columns:
            count, sign = tables.counts[row, n], signs[row, n]
            content = MARKS[sign], percent(count / tables.sizes[row, n]), size(count)
            button = parts.button("cell", choice, parts.choices.scope(facet, groups[n]), content)
            cells.append(tag(_SHADES[sign], button))
        heading = tag("th", name(findings.label(subject, 24)), scope="row")
        lines.append(tag("tr" if subject.name else "tr.whole", heading, cells))
    return parts.table(parts.words["crosstab_caption"].format(facet.title), headings, lines)


def correspondence_maps(parts: Parts) -> Iterator[Content]:
    """Yield the maps of groups and their terms."""
    yield parts.note("map_help")
    maps = parts.differences.maps.items()
    yield parts.by_attribute((facet, _map(parts, facet, own)) for facet, own in maps)


def _map(parts: Parts, facet: Facet, found: Map) -> Iterator[Content]:
    choices, names = parts.choices, shortened(facet.names, 12)
    points = [
        Point(names[group], True, choices.offer(parts.everyone, choices.scope(facet, group)))
        for group in found.groups
    ]
    points += [
        Point(term_label(term, parts.words, 9), False, choices.offer(choices.term(term)))
        for term in found.terms
    ]
    (wide, _), (narrow, fits) = (map_svg(found.places, points, n, parts.words) for n in WIDTHS)
    yield [wide, narrow] if fits else parts.scrolling(wide)
    if len(found.groups) > 3:  # Three points always lie in a plane.
        yield parts.note("map_share", percent(min(found.inertia.sum(), 1)))
    if len(found.groups) < len(names):
        yield parts.note("mapped_groups", len(names), len(found.groups))
