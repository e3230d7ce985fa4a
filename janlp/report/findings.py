"""Every table of a report, from one analysis. The page and the workbook only lay them out."""

import warnings
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise, starmap, zip_longest

import numpy as np
import pandas as pd

from janlp.document.document import Documents
from janlp.errors import ArgumentError
from janlp.features.ranking import best
from janlp.plot.groups import Groups
from janlp.plot.style import one_line, term_label
from janlp.report.group_names import in_rating_order, shortened
from janlp.report.related import Family, families
from janlp.report.timeline import Timeline
from janlp.tasks.clustering.clusterer import Clusterer
from janlp.tasks.mining.analysis import Analysis
from janlp.tasks.mining.crosstabs import correspondence, crosstab
from janlp.tasks.mining.finding import Finder
from janlp.tasks.mining.network import cooccurrence
from janlp.tasks.mining.tables import contrast
from janlp.tasks.sentiment.tables import tally
from janlp.text.excerpts import Excerpts

USE = ["row", "start", "end"]
Use = tuple[int, int, int]
KINDS = ("complaints", "requests", "praise")
LABELS = ("negative", "neutral", "positive")
FEWEST_TO_CLUSTER = 10
# A handful of texts would be placed far out by chance, and squeeze all else into the middle.
FEWEST_TO_MAP = 20
_STANDS_OUT = 1.96
_GIST_LENGTH, _SHORT_SENTENCE = 14, 45
_AROUND_A_SENTENCE = " \u3000\r\n。｡．・"
_MAPPED, _MAP_TERMS = 15, 40
GROUP_TERMS = 50
_LONGEST_NAME = 60


class Findings:
    """The texts of `analysis` and the names of `groups` are masked already."""

    def __init__(
        self,
        analysis: Analysis,
        documents: Documents,
        groups: Groups | None,
        *,
        timeline: Timeline | None,
        codes: pd.DataFrame | None,
        sentiment: pd.DataFrame,
        opinions: pd.DataFrame,
        title: str,
        words: dict[str, str],
        clusterer: Clusterer | None,
        n_jobs: int | None = None,
    ) -> None:
        self.analysis, self.title, self.words = analysis, title, words
        self.groups = groups and in_rating_order(groups)
        self.lengths = np.fromiter((len(text.strip()) for text in analysis), np.int64)
        self.filled = self.lengths > 0
        """Flags the texts that are not blank, of which every share is taken."""
        self.timeline, self.codes, self.sentiment = timeline, codes, sentiment
        kinds = opinions["polarity"].map({"negative": "complaints", "positive": "praise"})
        kinds = kinds.astype(object).mask(opinions["request"], "requests")
        self.opinions = opinions.assign(kind=kinds).dropna(subset="kind")
        self._documents, self._n_jobs = documents, n_jobs
        self.pairs = cooccurrence(analysis)
        self._excerpts: dict[int, Excerpts] = {}
        self.clusterer = clusterer

    def families(self, terms: Iterable[int], most_nouns: int | None) -> dict[str, Family]:
        """As `related.families`. A page on many texts needs them for few of the terms."""
        finder = Finder(self._documents, self.analysis.analyzer, self._n_jobs)
        return families(self.analysis, finder, terms, most_nouns)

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
    def themes(self) -> pd.DataFrame:
        """For each theme, the texts with each kind of opinion in it. The most wanting is first."""
        table = tally(self.opinions, "theme").set_index("theme")[list(KINDS)]
        return table.sort_values(list(KINDS), ascending=False, kind="stable")

    @cached_property
    def said(self) -> dict[tuple[str, str], dict[str, list[Use]]]:
        """For each kind and theme, where each remark stands. What most texts say is first."""
        said: dict[tuple[str, str], dict[str, list[Use]]] = {}
        columns = (self.opinions[name].tolist() for name in ("kind", "theme", "saying", *USE))
        for kind, theme, saying, row, start, end in zip(*columns, strict=True):
            said.setdefault((kind, theme), {}).setdefault(saying, []).append((row, start, end))
        return {
            key: dict(sorted(own.items(), key=lambda item: -len({use[0] for use in item[1]})))
            for key, own in said.items()
        }

    def gist(self, kind: str, theme: str, count: int) -> str:
        """Return the `count` commonest remarks of that `kind` in `theme`, in a line."""
        said = list(self.said.get((kind, theme), {}).items())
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
    def crosstab(self) -> pd.DataFrame | None:
        """As `janlp.crosstab`, with each group as its number. None without codes or two groups."""
        if self.codes is None or not self.groups or len(self.groups.names) < 2:
            return None
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # The report says so.
            return crosstab(self.codes, _numbered(self.groups, range(len(self.groups.names))))

    @cached_property
    def map(self) -> pd.DataFrame | None:
        """As `janlp.correspondence`, for the largest groups. None if it would not have two axes."""
        sizes = self.groups.sizes if self.groups else np.zeros(0)
        mapped = [code for code in np.sort(best(sizes, _MAPPED)) if sizes[code] >= FEWEST_TO_MAP]
        if not self.groups or len(mapped) < 3:
            return None
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                table = correspondence(self.analysis, _numbered(self.groups, mapped), k=_MAP_TERMS)
        except ArgumentError:  # These groups use fewer than two terms.
            return None
        return table if table["y_inertia"].all() else None

    @cached_property
    def group_terms(self) -> pd.DataFrame | None:
        """As `janlp.group_terms`, with each group as its number. None without two groups."""
        if not self.groups or len(self.groups.names) < 2:
            return None
        return contrast(self.analysis, self.groups.codes, GROUP_TERMS, 1)

    @cached_property
    def clusters(self) -> Groups | None:
        """Each text's cluster. Those that fit none, and are not blank, form a last one."""
        if self.clusterer is None or self.clusterer.n_clusters_ < 2:
            return None
        count, labels = self.clusterer.n_clusters_, self.clusterer.labels_
        is_other = (labels < 0) & self.filled
        names = [self.words["cluster"].format(number) for number in range(count)]
        names += [self.words["other"]] if is_other.any() else []
        return Groups(np.where(is_other, count, labels), names)

    @cached_property
    def facets(self) -> dict[str, Groups]:
        """The ways to divide the texts, with the names that the page shows."""
        facets = {}
        if self.groups:
            names = shortened(self.groups.names, _LONGEST_NAME)
            facets["groups"] = self.groups._replace(names=names)
        if self.clusters and self.clusterer:
            terms = [term_list(own[:2], self.words) for own in self.clusterer.top_terms_]
            named = zip_longest(self.clusters.names, terms)
            names = [self.words["named"].format(name, own) if own else name for name, own in named]
            facets["clusters"] = self.clusters._replace(names=names)
        if self.timeline and self.timeline.periods.names:
            facets["periods"] = self.timeline.periods
        return facets


def fitted_clusterer(
    analysis: Analysis, n_clusters: int | str, random_state: int | None
) -> Clusterer | None:
    """Return None if too few texts have a term, unless a number of clusters was asked for."""
    if n_clusters == "auto" and np.count_nonzero(np.diff(analysis.bounds)) < FEWEST_TO_CLUSTER:
        return None
    return Clusterer(n_clusters, random_state=random_state).fit(analysis)


def _numbered(groups: Groups, kept: Iterable[int]) -> pd.Categorical:
    return pd.Categorical.from_codes(groups.codes, range(len(groups.names))).set_categories(kept)


def standing(residual: float) -> str:
    """Return ▲ or ▼ if an adjusted `residual` stands out at the 5% level, and otherwise ""."""
    return "▲" if residual > _STANDS_OUT else "▼" if residual < -_STANDS_OUT else ""


def term_list(terms: Iterable[str], words: dict[str, str]) -> str:
    """Join `terms` as a reader sees them, in the language of `words`."""
    return words["comma"].join(term_label(term, words, 20) for term in terms)
