"""The banner table: every opinion, theme and code against every attribute, on one sheet."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from janlp.files.xlsx_writing import Book
from janlp.report.differences import MARKS, MOST_COMPARED
from janlp.report.evidence import Comparison
from janlp.report.facets import SMALL_BASE
from janlp.report.findings import Findings
from janlp.report.sheets import FONT, HEADER, LEFT, add_sheet

_Cell = tuple[Any, dict[str, Any]]
_LABEL_WIDTH, _FIGURE_WIDTH, _MARK_WIDTH = 40, 8, 3
_SHARE, _COUNT = (FONT | {"align": "right", "num_format": each} for each in ("0.0%", "#,##0"))
_SHADES: dict[int, dict[str, Any]] = {
    1: {"bg_color": "#fbe0c4", "bold": True},
    -1: {"bg_color": "#dbe8f7"},
    0: {},
}
_BOLD, _RULED, _EDGE = {"bold": True}, {"top": 1}, {"left": 1}
_ACROSS = FONT | HEADER | {"align": "center_across"}
_LINE_HEIGHT, _MOST_LINES, _LETTERS_A_LINE = 15, 6, 5


def write_banner(book: Book, findings: Findings, comparisons: list[Comparison]) -> None:
    """Write the shares, and under them the counts. A mark has its own cell, beside its number."""
    groups = [facet.labels[group] for facet, own, _, _ in comparisons for group in own]
    widths = [_LABEL_WIDTH, _FIGURE_WIDTH + 2, *[_FIGURE_WIDTH, _MARK_WIDTH] * len(groups)]
    sheet = add_sheet(book, findings.words["banner_sheet"], widths, 3, 2)
    lines = min(-(-max(map(len, groups)) // _LETTERS_A_LINE), _MOST_LINES)
    sheet.set_row(1, _LINE_HEIGHT * max(lines, 1) + 3)
    rows = chain(
        _header(findings, comparisons),
        _block(findings, comparisons, as_shares=True),
        _block(findings, comparisons, as_shares=False),
        ([(note, LEFT)] for note in _notes(findings, comparisons)),
    )
    for number, row in enumerate(rows):
        book.write_rows(sheet, [[cell for cell, _ in row]], [own for _, own in row], first=number)
        for column, (cell, style) in enumerate(row):
            if cell is None or cell == "":
                book.style_blank(sheet, number, column, style)


def _header(findings: Findings, comparisons: list[Comparison]) -> Iterator[list[_Cell]]:
    words, plain = findings.words, LEFT | HEADER | {"text_wrap": False}
    titles: list[_Cell] = [(None, plain), (None, plain | _EDGE)]
    names: list[_Cell] = [(words["item"], plain), (words["all_texts"], _ACROSS | _EDGE)]
    bases: list[_Cell] = [(words["base"], plain), (findings.filled.sum(), _COUNT | HEADER | _EDGE)]
    for facet, groups, _, _ in comparisons:
        title = words["multiple"].format(facet.title) if facet.is_multiple else facet.title
        titles += [(title, plain | _EDGE), *[(None, plain)] * (2 * len(groups) - 1)]
        for group in groups:
            edge, size = _EDGE if group == groups[0] else {}, facet.sizes[group]
            names += [(facet.labels[group], _ACROSS | edge), (None, _ACROSS)]
            bases += [(size, _COUNT | HEADER | edge), ("※" * int(size < SMALL_BASE), FONT | HEADER)]
    yield from (titles, names, bases)


def _block(
    findings: Findings, comparisons: list[Comparison], *, as_shares: bool
) -> Iterator[list[_Cell]]:
    style, everyone = _SHARE if as_shares else _COUNT, findings.filled.sum()
    grids = [each.tables.shares() if as_shares else each.tables.counts for each in comparisons]
    yield [(findings.words["banner_shares" if as_shares else "banner_counts"], FONT | _BOLD)]
    kind = None
    for row, subject in enumerate(findings.subjects):
        ruled, kind = _RULED if subject.kind != kind else {}, subject.kind
        whole = len(subject.rows) / everyone if as_shares else len(subject.rows)
        label = LEFT | ruled | ({} if subject.name else _BOLD)
        cells: list[_Cell] = [(findings.label(subject, 60), label), (whole, style | ruled | _EDGE)]
        for grid, comparison in zip(grids, comparisons, strict=True):
            figures = zip(grid[row].tolist(), comparison.signs[row].tolist(), strict=True)
            for place, (figure, sign) in enumerate(figures):
                shade = ruled | _SHADES[sign]
                cells += [(figure, style | shade | ({} if place else _EDGE))]
                cells += [(MARKS[sign], FONT | shade)]
        yield cells
    yield []


def _notes(findings: Findings, comparisons: list[Comparison]) -> Iterator[str]:
    words = findings.words
    yield words["banner_help"]
    if any((facet.sizes[groups] < SMALL_BASE).any() for facet, groups, _, _ in comparisons):
        yield words["small_base"].format(SMALL_BASE)
    for facet, _, _, _ in comparisons:
        notes = [words["multiple_help"]] * facet.is_multiple
        if len(facet.names) > MOST_COMPARED:
            notes.append(words["many_groups"].format(len(facet.names), MOST_COMPARED))
        if ungrouped := findings.filled.sum() - facet.base:
            notes.append(words["ungrouped_texts"].format(ungrouped))
        yield from (words["labelled"].format(facet.title, note) for note in notes)
