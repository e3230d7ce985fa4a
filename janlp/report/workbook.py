"""The report as an Excel workbook: a sheet for each table, and one of all rows."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import pandas as pd

import janlp
from janlp.files.xlsx_writing import Book, open_book
from janlp.plot.groups import Groups
from janlp.plot.style import percent, term_label, width_in_ems
from janlp.report.findings import KINDS, LABELS, USE, Findings, standing, term_list
from janlp.text.excerpts import Excerpts

_FONT = {"font_name": "Yu Gothic", "font_size": 10, "valign": "top"}
# Indents keep a number from running into the text on its right.
_LEFT, _RIGHT = (_FONT | {"align": side, "indent": 1} for side in ("left", "right"))
_HEADER = {"bold": True, "bg_color": "#dfe9f7", "bottom": 1, "text_wrap": True}
# Each kind of column has a width, in digits, and a format.
_KINDS: dict[str, tuple[int, dict[str, Any]]] = {
    "name": (24, _LEFT),
    "phrase": (36, _LEFT),
    "word": (12, _LEFT),
    "text": (70, _LEFT | {"text_wrap": True}),
    "count": (11, _RIGHT | {"num_format": "#,##0"}),
    "number": (10, _RIGHT | {"num_format": "0"}),
    "share": (10, _RIGHT | {"num_format": "0.0%"}),
    "score": (11, _RIGHT | {"num_format": "0.00"}),
    "fine": (10, _RIGHT | {"num_format": "0.000"}),
    "chance": (10, _RIGHT | {"num_format": '[<0.001]"<0.001";0.000'}),
    "date": (14, _LEFT | {"num_format": "yyyy/mm/dd"}),
    "figure": (80, _LEFT | {"num_format": "#,##0", "text_wrap": True}),
}
_WIDEST_PAGE = 260  # Fitted to one page, a wider sheet would be too small to read.
_WIDEST_HEADING = 30
_GIST, _CHARTED_TERMS, _CONTEXT = 3, 20, 60
_LONGEST_CELL = 32_000  # of Excel's 32,767 UTF-16 units


class Column(NamedTuple):
    heading: str
    kind: str
    cells: Iterable[Any]


Sheet = tuple[str, list[Column]]
"""The key of its name in the wording, and its columns."""


def write_workbook(findings: Findings, file: BinaryIO, name: str) -> None:
    """Write the tables of `findings` to `file`, which errors call `name`."""
    with open_book(file, name) as book:
        for key, columns in _Sheets(findings):
            _write_sheet(book, findings.words[key], columns)


def _write_sheet(book: Book, title: str, columns: list[Column]) -> None:
    sheet = book.add_sheet(title)
    styles, widths = [_KINDS[column.kind][1] for column in columns], []
    for place, (heading, kind, _) in enumerate(columns):
        # The filter's button and the indent take five digits' room.
        widths.append(max(_KINDS[kind][0], min(2 * width_in_ems(heading) + 5, _WIDEST_HEADING)))
        sheet.set_column(place, place, widths[-1])
    sheet.freeze_panes(1, 0)
    sheet.set_paper(9)  # A4
    sheet.set_landscape()
    sheet.fit_to_pages(math.ceil(sum(widths) / _WIDEST_PAGE), 0)
    sheet.repeat_rows(0)
    sheet.repeat_columns(0)
    # A heading stands over its cells, and on the right clear of the filter's button.
    headers = [
        (_RIGHT | {"indent": 2} if style["align"] == "right" else _LEFT) | _HEADER
        for style in styles
    ]
    book.write_rows(sheet, [[column.heading for column in columns]], headers)
    last = book.write_rows(sheet, zip(*map(_cells, columns), strict=True), styles, first=1)
    sheet.autofilter(0, 0, last, len(columns) - 1)


def _cells(column: Column) -> Iterable[Any]:
    cells = column.cells.tolist() if hasattr(column.cells, "tolist") else column.cells
    if column.kind in ("text", "name"):
        return (_fitted(cell) if isinstance(cell, str) else cell for cell in cells)
    return (cell if cell == cell else None for cell in cells)


def _fitted(text: str) -> str:
    if len(text) <= _LONGEST_CELL // 2:
        return text
    room = len(text.encode("utf-16-le")[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore"))
    return text if room == len(text) else Excerpts(text).quote(0, 0, room)


class _Sheets:
    def __init__(self, findings: Findings) -> None:
        self._findings, self._words = findings, findings.words

    def __iter__(self) -> Iterator[Sheet]:
        sheets = {
            "overview": self._overview,
            "opinions_link": self._themes,
            "opinion_sheet": self._opinions,
            "trends": self._trends,
            "change_sheet": self._changes,
            "codes": self._codes,
            "crosstab_sheet": self._crosstab,
            "terms": self._terms,
            "network": self._pairs,
            "group_sheet": self._groups,
            "groups": self._group_terms,
            "map": self._map,
            "clusters": self._clusters,
            "all_answers": self._rows,
        }
        return ((key, columns) for key, make in sheets.items() if (columns := make()))

    def _overview(self) -> list[Column]:
        findings, words = self._findings, self._words
        figures = findings.figures | {"blank_texts": np.count_nonzero(~findings.filled)}
        lines: list[tuple[str, Any]] = [(words["title_label"], findings.title)]
        lines += [(words[key], figure) for key, figure in figures.items()]
        if findings.timeline and findings.timeline.span:
            lines += [(words["periods_scope"], words["span"].format(*findings.timeline.span))]
        labels = findings.sentiment["label"][findings.filled]
        lines += [(words[f"{label}_texts"], (labels == label).sum()) for label in LABELS]
        lines += [(words[f"with_{kind}"], findings.kinds[kind].sum()) for kind in KINDS]
        # A row each, since not every spreadsheet makes a row as high as its wrapped text.
        remarks = re.split("(?<=。)(?=.)|(?<=[a-z]{3}[.]) ", words["workbook_help"])
        lines += [(words["remark"], remark) for remark in remarks]
        lines += [(words["made_with"], f"janlp {janlp.__version__}")]
        items, values = zip(*lines, strict=True)
        return [self._column("item", "name", items), self._column("content", "figure", values)]

    def _themes(self) -> list[Column]:
        themes = self._findings.themes
        columns = [self._term_column("theme", themes.index)]
        columns += [self._column(kind, "count", themes[kind]) for kind in KINDS]
        for kind in KINDS:
            gists = [self._findings.gist(kind, theme, _GIST) for theme in themes.index]
            columns.append(self._column(f"gist_of_{kind}", "text", gists))
        return columns if len(themes) else []

    def _opinions(self) -> list[Column]:
        opinions, excerpts = self._findings.opinions, self._findings.excerpts
        rows = opinions["row"].to_numpy(int)
        spans = opinions[USE].to_numpy(int).tolist()
        quotes = [excerpts(row).quote(start, end, _CONTEXT) for row, start, end in spans]
        columns = [
            *self._sources(rows),
            self._column("kind", "word", [self._words[kind] for kind in opinions["kind"]]),
            self._term_column("target", opinions["target"].fillna("")),
            self._term_column("opinion", opinions["opinion"]),
            self._column("category", "word", opinions["category"]),
            self._term_column("theme", opinions["theme"].fillna("")),
            self._column("excerpt", "text", quotes),
        ]
        return columns if len(opinions) else []

    def _trends(self) -> list[Column]:
        findings, timeline = self._findings, self._findings.timeline
        if not (timeline and timeline.periods.names):
            return []
        grids = [timeline.counts(findings.kinds).rename(self._words)]
        grids += [] if findings.codes is None else [timeline.counts(findings.codes)]
        changes, counts = timeline.changes(findings.analysis)
        charted = changes.groupby("direction").head(_CHARTED_TERMS)["term"]
        grids.append(counts.loc[charted].rename(lambda term: term_label(term, self._words)))
        totals = timeline.periods.sizes
        columns = self._sizes("periods_scope", timeline.periods)[:2]
        for grid in grids:
            for name, own in zip(grid.index, grid.to_numpy(), strict=True):
                columns += self._with_share(name, own, totals)
        return columns

    def _changes(self) -> list[Column]:
        timeline = self._findings.timeline
        if not (timeline and timeline.periods.names):
            return []
        changes, _ = timeline.changes(self._findings.analysis)
        columns = [
            self._column("direction", "word", [self._words[key] for key in changes["direction"]]),
            self._term_column("term", changes["term"]),
            self._column("earlier_texts", "count", changes["earlier_texts"]),
            self._column("earlier_share", "share", changes["earlier_share"]),
            self._column("later_texts", "count", changes["later_texts"]),
            self._column("later_share", "share", changes["later_share"]),
            self._column("later_from", "name", changes["since"]),
            self._column("residual", "score", changes["score"]),
        ]
        return columns if len(changes) else []

    def _codes(self) -> list[Column]:
        codes, filled = self._findings.codes, self._findings.filled
        if codes is None:
            return []
        sizes = np.append(codes.sum(), (filled & ~codes.to_numpy().any(axis=1)).sum())
        return [
            self._column("code", "name", [*codes.columns, self._words["uncoded"]]),
            self._column("texts", "count", sizes),
            self._column("share", "share", sizes / filled.sum()),
        ]

    def _crosstab(self) -> list[Column]:
        table, groups = self._findings.crosstab, self._findings.groups
        if table is None or groups is None:
            return []
        codes = table["group"].to_numpy(int)
        remarks = [self._words["too_small"] * small for small in table["too_small"].tolist()]
        return [
            self._column("code", "name", table["code"]),
            self._column("group", "name", _names(groups, codes)),
            self._column("group_texts", "count", groups.sizes[codes]),
            self._column("matching_texts", "count", table["texts"]),
            self._column("share", "share", table["share"]),
            self._column("residual", "score", table["residual"]),
            self._column("standing", "word", map(standing, table["residual"])),
            self._column("p_value", "chance", table["p_value"]),
            self._column("remark", "name", remarks),
        ]

    def _map(self) -> list[Column]:
        table, groups, words = self._findings.map, self._findings.groups, self._words
        if table is None or groups is None:
            return []
        names = [
            groups.names[name] if kind == "group" else term_label(name, words)
            for kind, name in table[["kind", "name"]].values
        ]
        axes = (
            Column(
                words["axis"].format(n, percent(table[f"{axis}_inertia"].iloc[0])),
                "fine",
                table[axis],
            )
            for n, axis in enumerate("xy", 1)
        )
        return [
            self._column("kind", "word", [words[kind] for kind in table["kind"]]),
            self._column("name", "name", names),
            self._column("texts", "count", table["texts"]),
            *axes,
        ]

    def _terms(self) -> list[Column]:
        analysis, words = self._findings.analysis, self._words
        totals = analysis.term_counts.copy()
        families = self._findings.families(range(len(totals)), most_nouns=0)
        for number, term in enumerate(analysis.terms):
            if family := families.get(term):
                inside = analysis.term_counts[family.terms].sum()
                totals[number] = inside + len(family.own) + len(family.rest)
        classes = (words.get(f"pos_{pos}", words["other"]) for pos in analysis.pos)
        return [
            self._term_column("term", analysis.terms),
            self._column("word_class", "word", classes),
            self._column("count", "count", analysis.term_counts),
            self._column("texts", "count", analysis.text_counts),
            self._column("share", "share", analysis.text_counts / self._findings.filled.sum()),
            self._column("family_count", "count", totals),
        ]

    def _pairs(self) -> list[Column]:
        pairs = self._findings.pairs
        columns = [
            self._term_column("first_term", pairs["source"]),
            self._term_column("second_term", pairs["target"]),
            self._column("shared_sentences", "count", pairs["count"]),
            self._column("jaccard", "fine", pairs["score"]),
        ]
        return columns if len(pairs) else []

    def _groups(self) -> list[Column]:
        groups = self._findings.groups
        if not (groups and groups.names):
            return []
        columns = self._sizes("group", groups)
        for kind, members in self._findings.kinds.items():
            sizes = groups._replace(codes=groups.codes[members]).sizes
            columns += self._with_share(self._words[kind], sizes, groups.sizes)
        return columns

    def _group_terms(self) -> list[Column]:
        table, groups = self._findings.group_terms, self._findings.groups
        if table is None or groups is None:
            return []
        return [
            self._column("group", "name", _names(groups, table["group"].to_numpy())),
            self._term_column("term", table["term"]),
            self._column("texts", "count", table["texts"]),
            self._column("share", "share", table["share"]),
            self._column("texts_elsewhere", "count", table["other_texts"]),
            self._column("share_elsewhere", "share", table["other_share"]),
            self._column("likelihood_ratio", "score", table["score"]),
        ]

    def _clusters(self) -> list[Column]:
        found, clusters = self._findings.clusterer, self._findings.clusters
        if found is None or clusters is None:
            return []
        described = [
            (term_list(terms, self._words), self._findings.analysis.texts[rows[0]])
            for terms, rows in zip(found.top_terms_, found.typical_rows_, strict=True)
        ]
        padded = (each for each, _ in zip_longest(described, clusters.names, fillvalue=("", "")))
        terms, typical = zip(*padded, strict=True)
        return [
            *self._sizes("clusters_scope", clusters),
            self._column("top_terms", "text", terms),
            self._column("typical_text", "text", typical),
        ]

    def _rows(self) -> list[Column]:
        """Blank rows are kept, and stay blank, so that the sheet lines up with the input."""
        findings, words, filled = self._findings, self._words, self._findings.filled
        labels = [words[label] for label in findings.sentiment["label"]]
        columns = [
            *self._sources(np.arange(len(filled))),
            self._column("text", "text", findings.analysis.texts),
            self._column("sentiment", "word", np.where(filled, labels, "")),
            self._column("sentiment_score", "score", findings.sentiment["score"].where(filled)),
        ]
        flags = [(words[kind], members) for kind, members in findings.kinds.items()]
        columns += [_flags(heading, members, filled) for heading, members in flags]
        if clusters := findings.facets.get("clusters"):
            names = _names(clusters, clusters.codes)
            columns.append(self._column("clusters_scope", "phrase", names))
        if findings.codes is not None:
            columns += [_flags(code, members, filled) for code, members in findings.codes.items()]
        return columns

    def _sources(self, rows: np.ndarray) -> Iterator[Column]:
        """Say which text each of `rows` is."""
        yield self._column("number", "number", rows + 1)
        if timeline := self._findings.timeline:
            days = timeline.days[rows]
            yield self._column(
                "date", "date", days if timeline.unit == "D" else timeline.written(days)
            )
        if groups := self._findings.groups:
            yield self._column("group", "name", _names(groups, groups.codes[rows]))

    def _with_share(self, name: str, counts: np.ndarray, totals: np.ndarray) -> list[Column]:
        return [
            Column(self._words["count_of"].format(name), "count", counts),
            Column(self._words["share_of"].format(name), "share", counts / totals),
        ]

    def _sizes(self, key: str, groups: Groups) -> list[Column]:
        return [
            self._column(key, "name", groups.names),
            self._column("texts", "count", groups.sizes),
            self._column("share", "share", groups.sizes / groups.sizes.sum()),
        ]

    def _column(self, key: str, kind: str, cells: Iterable[Any]) -> Column:
        return Column(self._words[key], kind, cells)

    def _term_column(self, key: str, terms: Iterable[str]) -> Column:
        return self._column(key, "name", [term_label(term, self._words) for term in terms])


def _flags(heading: str, members: pd.Series, filled: np.ndarray) -> Column:
    """As 1 and 0, which a sum or a pivot table counts."""
    return Column(heading, "number", np.where(filled, members.to_numpy(int).astype(object), ""))


def _names(groups: Groups, codes: np.ndarray) -> np.ndarray:
    return np.array([*groups.names, None], object)[codes]
