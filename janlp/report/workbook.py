"""The report as an Excel workbook: a sheet for each table, and one of all rows."""

import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

import janlp
from janlp.files.xlsx_writing import open_book
from janlp.plot.style import term_label
from janlp.report.banner import write_banner
from janlp.report.differences import MARKS, Change, Differences
from janlp.report.facets import Facet
from janlp.report.findings import LABELS, USE, Findings, term_list
from janlp.report.sheets import Column, write_table
from janlp.report.subjects import KINDS, marks_of
from janlp.tasks.mining.crosstabs import crosstab

_GIST, _CHARTED_THEMES, _CHARTED_TERMS, _CONTEXT = 3, 10, 40, 60

Sheet = tuple[str, list[Column]]
"""The key of its name in the wording, and its columns."""


def write_workbook(findings: Findings, differences: Differences, file: BinaryIO, name: str) -> None:
    """Write the tables of `findings` and `differences` to `file`, which errors call `name`."""
    with open_book(file, name) as book:
        for key, columns in _Sheets(findings, differences):
            write_table(book, findings.words[key], columns)
            if key == "overview" and differences.attributes:
                write_banner(book, findings, differences.subjects)


class _Sheets:
    def __init__(self, findings: Findings, differences: Differences) -> None:
        self._findings, self._differences, self._words = findings, differences, findings.words

    def __iter__(self) -> Iterator[Sheet]:
        sheets = {
            "overview": self._overview,
            "opinions_link": self._themes,
            "opinion_sheet": self._opinions,
            "trends": self._trends,
            "subject_change_sheet": lambda: self._changes(of_terms=False),
            "change_sheet": lambda: self._changes(of_terms=True),
            "codes": self._codes,
            "crosstab_sheet": self._crosstab,
            "terms": self._terms,
            "network": self._pairs,
            "group_sheet": self._groups,
            "groups": self._group_terms,
            "map_sheet": self._map,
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
        if copies := np.count_nonzero(findings.originals != np.arange(len(findings.filled))):
            lines += [(words["copy_count"], copies)]
        # A row each, since not every spreadsheet makes a row as high as its wrapped text.
        remarks = re.split("(?<=。)(?=.)|(?<=[a-z]{3}[.]) ", words["workbook_help"])
        lines += [(words["remark"], remark) for remark in remarks]
        lines += [(words["made_with"], f"janlp {janlp.__version__}")]
        items, values = zip(*lines, strict=True)
        return [self._column("item", "name", items), self._column("content", "figure", values)]

    def _themes(self) -> list[Column]:
        counts = {
            kind: {theme.name: len(theme.rows) for theme in own}
            for kind, own in self._findings.themes.items()
        }
        themes = pd.DataFrame(counts).fillna(0).astype(int)
        themes = themes.sort_values(list(KINDS), ascending=False, kind="stable")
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
        changed = [change.subject for change in self._differences.changes[0]]
        keys = {subject[:2] for subject in changed}
        subjects = [n for n in findings.subjects if n.rank < _CHARTED_THEMES or n[:2] in keys]
        subjects += [subject for subject in changed if subject.kind == "term"][:_CHARTED_TERMS]
        periods = timeline.periods
        columns = self._sizes("periods_scope", periods)[:2]
        grid = periods.count(marks_of(subjects, len(findings.filled)))
        for subject, own in zip(subjects, grid, strict=True):
            label = findings.label(subject) if subject.name else self._words[subject.kind]
            columns += self._with_share(label, own, periods.sizes)
        return columns

    def _changes(self, *, of_terms: bool) -> list[Column]:
        (changes, may_be_season), words = self._differences.changes, self._words
        own = [each for each in changes if (each.subject.kind == "term") == of_terms]
        if not own:
            return []
        own.sort(key=lambda change: change.score < 0)
        table = pd.DataFrame(own, columns=list(Change._fields))
        counts, shares = np.stack(table["counts"]), np.stack(table["shares"])
        directions = [words[key + "_in_half" * may_be_season] for key in table["direction"]]
        if of_terms:
            names = self._term_column("term", [each.subject.name or "" for each in own])
        else:
            names = self._column("item", "phrase", map(self._findings.label, table["subject"]))
        return [
            self._column("direction", "word", directions),
            names,
            self._column("earlier_texts", "count", counts[:, 0]),
            self._column("earlier_share", "share", shares[:, 0]),
            self._column("later_texts", "count", counts[:, 1]),
            self._column("later_share", "share", shares[:, 1]),
            self._column("later_from", "name", table["since"]),
            self._column("residual", "score", table["score"]),
            self._column("months", "word", table["months"]),
        ]

    def _codes(self) -> list[Column]:
        if self._findings.codes is None:
            return []
        codes, filled = self._findings.codes.table, self._findings.filled
        sizes = np.append(codes.sum(), self._findings.uncoded.sum())
        return [
            self._column("code", "name", [*codes.columns, self._words["uncoded"]]),
            self._column("texts", "count", sizes),
            self._column("share", "share", sizes / filled.sum()),
        ]

    def _crosstab(self) -> list[Column]:
        findings, rows = self._findings, []
        if findings.codes is None:
            return []
        codes = findings.codes.table
        for facet, groups, tables, signs in self._differences.subjects:
            answers, places = facet.answers()
            chosen = list(map(answers.__getitem__, places.tolist()))
            with warnings.catch_warnings(action="ignore", category=UserWarning):  # as remarked
                tested = crosstab(codes, chosen).drop_duplicates("code")
            grids = tables.sizes, tables.counts, tables.shares(), tables.residuals()
            tests = tested[["code", "p_value", "too_small"]].to_numpy().tolist()
            for row, (code, p_value, is_small) in enumerate(tests, len(signs) - len(tests)):
                remark = self._words["too_small"] * is_small
                for n, group in enumerate(groups):
                    figures = *(grid[row, n] for grid in grids), MARKS[signs[row, n]]
                    rows.append((facet, code, facet.names[group], *figures, p_value, remark))
        keys = "code:name group:name group_texts:count matching_texts:count share:share"
        return self._listed(f"{keys} residual:score standing:word p_value:chance remark:name", rows)

    def _map(self) -> list[Column]:
        words, rows = self._words, []
        for facet, (groups, terms, places, texts, inertia) in self._differences.maps.items():
            names = [(words["group"], facet.names[group]) for group in groups]
            names += [(words["term"], term_label(term, words)) for term in terms]
            points = zip(names, texts, places, strict=True)
            rows += [(facet, *name, size, *xy, *inertia) for name, size, xy in points]
        keys = "kind:word name:name texts:count x:fine y:fine x_inertia:share y_inertia:share"
        return self._listed(keys, rows)

    def _terms(self) -> list[Column]:
        analysis, words = self._findings.analysis, self._words
        totals = analysis.term_counts.copy()
        families = self._findings.lookups.families(range(len(totals)), most_nouns=0)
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
        findings, rows = self._findings, []
        marks = csr_array(findings.kinds.to_numpy(np.int64))
        for facet in findings.attributes:
            grids = [facet.sizes, facet.sizes / facet.base]
            for counts in facet.count(marks):
                grids += [counts, counts / facet.sizes]
            rows += [(facet, *own) for own in zip(facet.names, *grids, strict=True)]
        shares = (f"{kind}_count:count {kind}_share:share" for kind in KINDS)
        return self._listed(f"group:name texts:count share:share {' '.join(shares)}", rows)

    def _group_terms(self) -> list[Column]:
        rows = [
            (facet, facet.names[group], term_label(term, self._words), *figures)
            for facet, found in self._differences.group_terms.items()
            for group, terms in found.items()
            for term, *figures in terms
        ]
        keys = "group:name term:name texts:count share:share"
        return self._listed(
            f"{keys} texts_elsewhere:count share_elsewhere:share residual:score", rows
        )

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
        codes = findings.codes.table if findings.codes else pd.DataFrame()
        for kind, members in findings.kinds.items():
            heading = words[f"with_{kind}" if words[kind] in codes else kind]
            columns.append(_flags(heading, members, filled))
        if findings.clusters:
            columns.append(self._column("clusters_scope", "phrase", self._names(findings.clusters)))
        return columns + [_flags(code, members, filled) for code, members in codes.items()]

    def _sources(self, rows: np.ndarray) -> Iterator[Column]:
        """Say which text each of `rows` is."""
        findings = self._findings
        yield self._column("number", "number", rows + 1)
        if findings.ids:
            yield Column(findings.ids.heading, "word", np.array(findings.ids.values, object)[rows])
        if timeline := findings.timeline:
            days = timeline.days[rows]
            yield self._column(
                "date", "date", days if timeline.unit == "D" else timeline.written(days)
            )
        for facet in findings.attributes:
            heading = facet.title if len(findings.attributes) > 1 else self._words["group"]
            yield Column(heading, "name", self._names(facet)[rows])

    def _names(self, facet: Facet) -> np.ndarray:
        """Name each text's groups, as forms write a multi-select answer."""
        answers, places = facet.answers()
        names = [", ".join(map(facet.names.__getitem__, own)) for own in answers]
        return np.array(names, object)[places]

    def _listed(self, keys: str, rows: list[tuple[Any, ...]]) -> list[Column]:
        """Return `rows`, which start with their facet, in columns given as key:kind."""
        if not rows:
            return []
        facets, *cells = zip(*rows, strict=True)
        named = (each.split(":") for each in keys.split())
        columns = [
            self._column(key, kind, own) for (key, kind), own in zip(named, cells, strict=True)
        ]
        titles = self._column("attribute", "name", [facet.title for facet in facets])
        return [titles, *columns] if len(self._findings.attributes) > 1 else columns

    def _with_share(self, name: str, counts: np.ndarray, totals: np.ndarray) -> list[Column]:
        return [
            Column(self._words["count_of"].format(name), "count", counts),
            Column(self._words["share_of"].format(name), "share", counts / totals),
        ]

    def _sizes(self, key: str, groups: Facet) -> list[Column]:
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
