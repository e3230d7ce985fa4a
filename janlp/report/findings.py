"""What a report knows of its texts, from one analysis. The page and the workbook lay it out."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise, starmap, zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from janlp.plot.style import one_line, term_label
from janlp.report.copies import originals
from janlp.report.facets import Facet
from janlp.report.related import Lookups
from janlp.report.subjects import KINDS, Subject
from janlp.report.timeline import Timeline
from janlp.tasks.mining.analysis import Analysis
from janlp.tasks.mining.network import cooccurrence
from janlp.text.excerpts import Excerpts

if TYPE_CHECKING:
    from janlp.tasks.clustering.clusterer import Clusterer

USE = ["row", "start", "end"]
Use = list[int]
"""A text's position, a start and an end."""
LABELS = ("negative", "neutral", "positive")
FEWEST_TO_CLUSTER = 10
RANKED_THEMES = 30
_GIST_LENGTH, _SHORT_SENTENCE = 14, 45
_AROUND_A_SENTENCE = " \u3000\r\n。｡．・"


class Codes(NamedTuple):
    table: pd.DataFrame
    """Texts by codes, as plain booleans."""
    words: list[np.ndarray] | None = None
    """If they come from rules, the uses of the words that gave each."""


class Ids(NamedTuple):
    heading: str
    values: list[str]


class Findings:
    """The texts of `analysis` and all names are masked already."""

    def __init__(
        self,
        analysis: Analysis,
        lookups: Lookups,
        attributes: list[Facet],
        *,
        timeline: Timeline | None,
        codes: Codes | None,
        sentiment: pd.DataFrame,
        opinions: pd.DataFrame,
        title: str,
        words: dict[str, str],
        clusterer: "Clusterer | None",
        ids: Ids | None = None,
    ) -> None:
        self.analysis, self.title, self.words, self.ids = analysis, title, words, ids
        self.attributes = [each.in_rating_order() for each in attributes]
        self.lengths = np.fromiter((len(text.strip()) for text in analysis), np.int64)
        self.filled = self.lengths > 0
        """Flags the texts that are not blank, of which every share is taken."""
        self.timeline, self.codes, self.sentiment = timeline, codes, sentiment
        kinds = opinions["polarity"].map({"negative": "complaints", "positive": "praise"})
        kinds = kinds.astype(object).mask(opinions["request"], "requests")
        self.opinions = opinions.assign(kind=kinds).dropna(subset="kind")
        self._uses = self.opinions[USE].to_numpy(np.int64)
        self._sayings = self.opinions["saying"].to_numpy(object)
        self._said: dict[tuple[str, str], dict[str, list[Use]]] = {}
        self.lookups = lookups
        self.pairs = cooccurrence(analysis)
        self._excerpts: dict[int, Excerpts] = {}
        self.clusterer = clusterer

    @property
    def figures(self) -> dict[str, int]:
        """The size of the input, by the keys of the wording."""
        return {
            "texts": int(self.filled.sum()),
            "sentences": len(self.analysis.sentences),
            "distinct_terms": len(self.analysis.terms),
            "median_length": round(np.median(self.lengths[self.filled])),
        }

    @cached_property
    def originals(self) -> np.ndarray:
        """For each text, the position of the first of its near copies."""
        # Texts that share a long opening, but complain of different things, are not copies.
        verdicts = pd.factorize(self.sentiment["label"])[0].astype(np.uint64)
        said = self.opinions[["row", "kind", "theme"]].drop_duplicates()
        hashes = pd.util.hash_pandas_object(said[["kind", "theme"]], index=False)
        np.add.at(verdicts, said["row"].to_numpy(np.int64), hashes.to_numpy())
        return originals(self.analysis, self.lengths, verdicts)

    @cached_property
    def themes(self) -> dict[str, list[Subject]]:
        """The themes of each kind of opinion, from the one that most texts have."""
        found: dict[str, list[Subject]] = {kind: [] for kind in KINDS}
        for (kind, theme), places in self._theme_places.items():
            found[kind].append(Subject(kind, theme, np.unique(self._uses[places, 0])))
        for own in found.values():
            own.sort(key=lambda theme: -len(theme.rows))
            own[:] = [theme._replace(rank=rank) for rank, theme in enumerate(own)]
        return found

    @cached_property
    def subjects(self) -> list[Subject]:
        """Each kind of opinion and then its ranked themes, and last the codes."""
        subjects = []
        for kind, members in self.kinds.items():
            subjects += [Subject(kind, None, np.flatnonzero(members))]
            subjects += self.themes[kind][:RANKED_THEMES]
        codes = self.codes.table.items() if self.codes else ()
        return subjects + [Subject("code", name, np.flatnonzero(own)) for name, own in codes]

    @property
    def uncoded(self) -> np.ndarray:
        """Flags the texts that are not blank, and have no code."""
        assert self.codes is not None
        return self.filled & ~self.codes.table.to_numpy().any(axis=1)

    def label(self, subject: Subject, ems: float = float("inf")) -> str:
        """Name `subject` with its kind, since a code, a term and two themes can share a name."""
        if subject.name is None:
            return self.words[f"with_{subject.kind}"]
        return self.words[f"{subject.kind}_about"].format(term_label(subject.name, self.words, ems))

    @cached_property
    def _theme_places(self) -> dict[tuple[str, str], np.ndarray]:
        """Where the opinions of each kind and theme are, in the order of their first texts."""
        places: Any = self.opinions.groupby(["kind", "theme"], sort=False).indices
        return dict(sorted(places.items(), key=lambda item: item[1][0]))

    def uses(self, kind: str, theme: str | None) -> np.ndarray:
        """Return the row, start and end of each opinion of a `kind`, or of one `theme` of it."""
        if theme is None:
            return self._uses[(self.opinions["kind"] == kind).to_numpy()]
        return self._uses[self._theme_places[kind, theme]]

    def said(self, kind: str, theme: str) -> dict[str, list[Use]]:
        """Return where each remark of a `kind` in `theme` stands. What most texts say is first."""
        if (key := (kind, theme)) not in self._said:
            places, said = self._theme_places.get(key, slice(0)), defaultdict(list)
            for saying, use in zip(self._sayings[places], self._uses[places].tolist(), strict=True):
                said[saying].append(use)
            ranked = sorted(said.items(), key=lambda item: -len({use[0] for use in item[1]}))
            self._said[key] = dict(ranked)
        return self._said[key]

    def gist(self, kind: str, theme: str, count: int) -> str:
        """Return the `count` commonest remarks of that `kind` in `theme`, in a line."""
        said = list(self.said(kind, theme).items())
        if kind != "requests":
            return term_list(
                [saying for saying, _ in said[: count + 1] if saying != theme][:count], self.words
            )
        # A request turns on its wording, so it is quoted as most wrote it.
        quotes = []
        for _, uses in said[:count]:
            written = Counter(starmap(self._request, uses))
            usual = min(written, key=lambda each: (-written[each], abs(len(each) - _GIST_LENGTH)))
            quotes.append(self.words["quoted"].format(usual))
        return "".join(quotes)

    def _request(self, row: int, start: int, end: int) -> str:
        """Quote a short sentence whole, and of a long one the request itself."""
        excerpts = self.excerpts(row)
        first, stop = excerpts.span(start, end)
        text = excerpts.text
        if stop - first <= _SHORT_SENTENCE:
            start, end = first, stop
        before, quote, after = (
            text[a:b].strip(_AROUND_A_SENTENCE) for a, b in pairwise([first, start, end, stop])
        )
        return "…" * bool(before) + one_line(quote) + "…" * bool(after)

    def excerpts(self, row: int) -> Excerpts:
        """Return what quotes the text at `row`. It is kept, since a long text is slow to split."""
        if row not in self._excerpts:
            self._excerpts[row] = Excerpts(self.analysis.texts[row])
        return self._excerpts[row]

    @cached_property
    def kinds(self) -> pd.DataFrame:
        """Flags, for each kind of opinion, the texts that hold one."""
        rows, opinions = np.arange(len(self.analysis)), self.opinions
        return pd.DataFrame(
            {kind: np.isin(rows, opinions["row"][opinions["kind"] == kind]) for kind in KINDS}
        )

    @cached_property
    def cluster_numbers(self) -> np.ndarray | None:
        """Each text's cluster. Those that fit none, and are not blank, form a last one."""
        if self.clusterer is None or self.clusterer.n_clusters_ < 2:
            return None
        labels = self.clusterer.labels_
        return np.where((labels < 0) & self.filled, self.clusterer.n_clusters_, labels)

    @cached_property
    def clusters(self) -> Facet | None:
        """The clusters, named by their numbers and first terms."""
        if self.clusterer is None or (numbers := self.cluster_numbers) is None:
            return None
        words, names = self.words, []
        count = max(numbers.max() + 1, self.clusterer.n_clusters_)
        for number, terms in zip_longest(range(count), self.clusterer.top_terms_):
            name = words["other"] if terms is None else words["cluster"].format(number)
            names.append(
                words["named"].format(name, term_list(terms[:2], words)) if terms else name
            )
        return Facet.of(words["clusters_scope"], names, numbers)

    @cached_property
    def facets(self) -> list[Facet]:
        """The ways to divide the texts."""
        facets = [*self.attributes, self.timeline and self.timeline.periods, self.clusters]
        return [facet for facet in facets if facet and facet.names]


def fitted_clusterer(
    analysis: Analysis, n_clusters: int | str, random_state: int | None
) -> "Clusterer | None":
    """Return None if too few texts have a term, unless a number of clusters was asked for."""
    if n_clusters == "auto" and np.count_nonzero(np.diff(analysis.bounds)) < FEWEST_TO_CLUSTER:
        return None
    from janlp.tasks.clustering.clusterer import Clusterer  # slow, and others work meanwhile

    return Clusterer(n_clusters, random_state=random_state).fit(analysis)


def term_list(terms: Iterable[str], words: dict[str, str]) -> str:
    """Join `terms` as a reader sees them, in the language of `words`."""
    return words["comma"].join(term_label(term, words, 20) for term in terms)
