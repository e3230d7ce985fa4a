"""What surely differs between a report's groups, and what surely changes over time."""

from functools import cached_property
from itertools import chain, zip_longest
from typing import Any, NamedTuple

import numpy as np

from janlp.features.ranking import best
from janlp.report.copies import are_voices
from janlp.report.evidence import FEWEST_TEXTS, Comparison, by_group, over_time
from janlp.report.facets import SHOWN_GROUPS, Facet
from janlp.report.findings import Findings
from janlp.report.subjects import Subject, marks_of
from janlp.tasks.mining.crosstabs import principal_coordinates

# A smaller group would be placed far out by chance, and squeeze all else into the middle.
_FEWEST_TO_MAP = 50
MOST_COMPARED = 500
MARKS = {1: "▲", 0: "", -1: "▼"}
_MAPPED, _MAP_TERMS = 15, 40
_FEWEST_DISTINCT = 3  # groups with terms of their own, for two axes that are more than chance
_USES_TO_PLACE = 30  # of the map's terms, for a group that has none of its own
_GROUP_TERMS, _FOLLOWED_TERMS = 50, 1000


class GroupTerm(NamedTuple):
    term: str
    texts: int
    share: float
    other_texts: int
    other_share: float
    residual: float


class Map(NamedTuple):
    """`places` and `texts` are of the `groups`, and then of the `terms`."""

    groups: list[int]
    terms: list[str]
    places: np.ndarray
    texts: np.ndarray
    inertia: np.ndarray


class Change(NamedTuple):
    subject: Subject
    direction: str
    since: str
    months: str
    """Those that were compared, such as 1〜3, if they are not all."""
    counts: np.ndarray
    """In the earlier and the later part."""
    shares: np.ndarray
    score: float


class Differences:
    """The comparisons of `findings`, each made when it is first asked for."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self.attributes = [each for each in findings.attributes if len(each.names) > 1]
        """Those that have groups to compare."""

    @cached_property
    def subjects(self) -> list[Comparison]:
        """For each attribute, the subjects of the findings by its groups."""
        return by_group(self._subject_marks, self.attributes, self._voices, MOST_COMPARED)

    @cached_property
    def group_terms(self) -> dict[Facet, dict[int, list[GroupTerm]]]:
        """The terms that each group surely uses more than the others, the clearest first."""
        names, found = self._findings.analysis.terms[self._common_terms], {}
        for facet, (comparison, ranked) in self._terms.items():
            tables = comparison.tables
            others = tables.all_counts - tables.counts, tables.other_shares(), tables.residuals()
            grids = tables.counts, tables.shares(), *others
            found[facet] = {
                group: list(
                    map(GroupTerm, names[rows], *(grid[rows, n].tolist() for grid in grids))
                )
                for n, (group, rows) in enumerate(zip(comparison.groups, ranked, strict=True))
            }
        return found

    @cached_property
    def maps(self) -> dict[Facet, Map]:
        """A correspondence map for each attribute of which three groups have terms of their own."""
        maps = ((facet, self._map(*own)) for facet, own in self._terms.items())
        return {facet: each for facet, each in maps if each}

    @cached_property
    def changes(self) -> tuple[list[Change], bool]:
        """What surely rises or falls, the clearest first, and whether that may be the season."""
        findings = self._findings
        if not findings.timeline or len(findings.timeline.periods.names) < 2:
            return [], False
        periods, index = findings.timeline.compared
        # Copies that were sent round midnight on a month's last day are in two periods.
        voices = periods.only(are_voices(findings.timeline.periods, findings.originals, 2))
        terms = self._term_marks[:, :_FOLLOWED_TERMS]

        def term(place: int) -> Subject:
            name = findings.analysis.terms[self._common_terms[place]]
            return Subject("term", name, terms.indices[slice(*terms.indptr[place : place + 2])])

        changes = []
        for marks, subject in (self._subject_marks, findings.subjects.__getitem__), (terms, term):
            found, signs = over_time(marks, voices, index)
            sure = signs.nonzero()[0]
            for n in sure[best(np.abs(found.scores[sure]), None)]:
                direction, since = "rising" if signs[n] > 0 else "falling", found.since[n]
                figures = found.counts[n], found.counts[n] / found.totals[n], found.scores[n]
                months = _runs(found.months[n], findings.words) if found.same_months else ""
                changes.append(
                    Change(subject(n), direction, periods.names[since], months, *figures)
                )
        return changes, not found.same_months and findings.timeline.unit != "Y"

    @cached_property
    def _voices(self) -> list[Facet]:
        return [each.only(are_voices(each, self._findings.originals)) for each in self.attributes]

    @cached_property
    def _subject_marks(self) -> Any:
        return marks_of(self._findings.subjects, len(self._findings.analysis))

    @cached_property
    def _common_terms(self) -> np.ndarray:
        counts = self._findings.analysis.text_counts
        return best(counts, None)[: np.count_nonzero(counts >= FEWEST_TEXTS)]

    @cached_property
    def _term_marks(self) -> Any:
        marks = self._findings.analysis.counts[:, self._common_terms].tocsc().astype(np.int64)
        marks.data[:] = 1
        return marks

    @cached_property
    def _terms(self) -> dict[Facet, tuple[Comparison, list[np.ndarray]]]:
        found = {}
        for each in by_group(self._term_marks, self.attributes, self._voices, SHOWN_GROUPS):
            # The excess weighs against a residual's liking for rare words.
            tables = each.tables
            weights = tables.residuals() * np.sqrt(np.abs(tables.shares() - tables.other_shares()))
            sure = (np.flatnonzero(signs > 0) for signs in each.signs.T)
            ranked = [rows[best(weights[rows, n], _GROUP_TERMS)] for n, rows in enumerate(sure)]
            found[each.facet] = each, ranked
        return found

    def _map(self, comparison: Comparison, ranked: list[np.ndarray]) -> Map | None:
        sizes = comparison.facet.sizes[comparison.groups]
        large = [n for n in best(sizes, _MAPPED) if sizes[n] >= _FEWEST_TO_MAP]
        in_turn = chain.from_iterable(zip_longest(*(ranked[n].tolist() for n in sorted(large))))
        rows = np.array([row for row in dict.fromkeys(in_turn) if row is not None][:_MAP_TERMS])
        if sum(len(ranked[n]) > 0 for n in large) < _FEWEST_DISTINCT:
            return None
        uses = comparison.tables.counts[rows].sum(axis=0)
        mapped = sorted(n for n in large if len(ranked[n]) or uses[n] >= _USES_TO_PLACE)
        counts = comparison.tables.counts[rows][:, mapped]
        places, inertia = principal_coordinates(counts.T)
        if not inertia.all():
            return None
        # Two axes cannot hold every distance. A term that would lie by the wrong group is left off.
        groups, terms = np.split(places, [len(mapped)])
        gaps = np.linalg.norm(terms[:, None] - groups, axis=2)
        is_fewer = comparison.tables.residuals()[rows][:, mapped] < 0
        nearest = gaps.min(axis=1, keepdims=True)
        is_wrong = (is_fewer & (gaps == nearest)) | ((counts == 0) & (gaps < 2 * nearest))
        kept = ~is_wrong.any(axis=1)
        return Map(
            [comparison.groups[n] for n in mapped],
            self._findings.analysis.terms[self._common_terms[rows[kept]]].tolist(),
            np.concatenate([groups, terms[kept]]),
            np.append(sizes[mapped], counts[kept].sum(axis=1)),
            inertia,
        )


def _runs(months: np.ndarray, words: dict[str, str]) -> str:
    edges = np.flatnonzero(np.diff(months, prepend=False, append=False)).reshape(-1, 2).tolist()
    runs = (words["span"].format(a + 1, b) if a + 1 < b else str(b) for a, b in edges)
    return "" if months.all() else words["comma"].join(runs)
