"""Whether a cluster is about anything, and which terms name its subject.

k-means puts every text somewhere. Those that are like no others gather in a cluster or two, and a
short one goes wherever a character takes it. So a cluster keeps only the texts on its subject.
"""

from functools import cache
from itertools import chain

import numpy as np

from janlp.data import word_lines
from janlp.document.spellings import word_key
from janlp.tasks.clustering.describing import top_terms, uses_of
from janlp.tasks.clustering.k_means import NO_CLUSTER, Centres, by_size
from janlp.tasks.mining.analysis import Analysis
from janlp.tasks.sentiment.categories import CATEGORY_NUMBERS
from janlp.tasks.sentiment.lexicon import sections
from janlp.terms.marks import unmarked

# The categories of opinions whose words name one subject, as 値段, 料金 and 安い do.
# Those of the first kind fill one cluster at most.
_ONE_THING = {CATEGORY_NUMBERS[name] for name in ("値段", "接客", "音", "におい", "故障", "混雑")}
_MATTERS = _ONE_THING | {
    CATEGORY_NUMBERS[name] for name in ("汚れ", "味", "大きさ", "交通", "人手")
}
_FEWEST_LEFT = 4
# The usual text of a collection of answers has no more terms. A longer one has several subjects.
# Whoever names a number of clusters wants the texts divided, so fewer collections are cut down.
_TERMS_OF_AN_ANSWER, _WITH_A_NUMBER_ASKED = 12, 5
# Other texts hold together if they lie this close, or if their cluster's terms cover them this well
# beside the other clusters'. In varied prose no cluster's terms cover much, so that tells nothing.
_LEAST_CLOSENESS, _LEAST_COVERED, _USUALLY_COVERED = 0.6, 0.6, 0.7
# A term is of a subject if this share of its texts are, and chance is this many deviations away.
_LEAST_TOGETHER, _BEYOND_CHANCE = 0.2, 2.5


class Subjects:
    """What the terms of `analysis` tell of its texts' subjects."""

    def __init__(self, analysis: Analysis, wanted: int | None) -> None:
        self._analysis = analysis
        self._words = [unmarked(term)[0] for term in analysis.terms]
        keys, lengths = [unmarked(key)[0] for key in analysis.numbers], np.diff(analysis.cells[2])
        light, matters = _light_words(), _matters()
        are_light = np.fromiter(map(light.__contains__, keys), bool)
        self.are_light = are_light & (analysis.text_counts[~are_light] > 1).any()
        """Flags the terms that can be said of any subject, unless the texts share no others."""
        self.matters = np.array([matters.get(key, 0) for key in keys], np.int64) * ~self.are_light
        """A number for each term, which terms on one matter share, or else 0."""
        most = _WITH_A_NUMBER_ASKED if wanted else _TERMS_OF_AN_ANSWER
        self.are_short = bool(keys and np.median(lengths[lengths > 0]) <= most)
        """Whether the texts are so short that one word decides what each is about."""

    def narrowed(
        self, points: np.ndarray, centres: Centres, is_strict: bool
    ) -> tuple[np.ndarray, list[list[str]]]:
        """Return the labels, and for each cluster any terms of which its texts must use one.

        If `is_strict`, every cluster is cut down to its subject, and else only a catch-all.
        """
        analysis, nearest = self._analysis, centres.nearest(points)
        shown = top_terms(analysis, nearest, len(centres.places), self.are_light)
        if is_strict:
            doubtful = list(range(len(shown)))
        else:
            doubtful = _catch_alls(points, nearest, uses_of(analysis, shown, nearest))
        required = [
            self._required(nearest == cluster, terms) if cluster in doubtful else []
            for cluster, terms in enumerate(shown)
        ]
        return without_leftovers(analysis, nearest, required), required

    def worth_keeping(self, labels: np.ndarray, required: list[list[str]]) -> np.ndarray:
        """Flag the clusters but those that were cut to a few texts, or repeat a larger one."""
        kept, taken = np.zeros(len(required), bool), set()
        for cluster in by_size(labels).tolist():
            uses = self._analysis.counts[labels == cluster]
            matter = (
                self.matters[np.argmax(uses.getnnz(axis=0) * ~self.are_light)] if uses.nnz else 0
            )
            is_small = required[cluster] and uses.shape[0] < _FEWEST_LEFT
            kept[cluster] = not kept.any() or not (is_small or matter in taken)
            taken |= {matter} & _ONE_THING if self.are_short else set()
        return kept

    def _required(self, members: np.ndarray, shown: list[str]) -> list[str]:
        """Return the terms of which a text must use one to stay among `members`, unless all do.

        They are the first of `shown`, those used with it or on its matter, and their compounds.
        """
        analysis, words = self._analysis, self._words
        own = analysis.counts[members]
        if not own.nnz:
            return []
        used = np.unique(own.indices)
        core = self._used_together(np.array([analysis.numbers[analysis.key(t)] for t in shown]))
        is_required = np.isin(self.matters[used], self.matters[core[:1]]) & (self.matters[used] > 0)
        for term in core.tolist():
            word = words[term]
            is_part = len(word) > 1 and analysis.pos[term] in ("NOUN", "PROPN")
            # A compound that is commoner than its part is a subject of its own.
            is_required |= [
                word in words[each] if is_part and each > term else word == words[each]
                for each in used.tolist()
            ]
        required = used[is_required]
        return [] if own[:, required].getnnz(axis=1).all() else analysis.terms[required].tolist()

    def _used_together(self, terms: np.ndarray) -> np.ndarray:
        """Start from the first term, and add each that comes with those so far: 曲, 聴く, 演奏."""
        uses = self._analysis.counts[:, terms]
        uses = uses[uses.getnnz(axis=1) > 0].toarray() > 0
        counts, total = uses.sum(axis=0), np.count_nonzero(np.diff(self._analysis.bounds))
        chosen = np.arange(len(terms)) == 0
        while True:
            on_subject = uses[:, chosen].any(axis=1)
            together, share = uses[on_subject].sum(axis=0), on_subject.sum() / total
            deviation = np.sqrt(counts * share * (1 - share) * (1 - counts / total))
            joining = ~chosen & (together >= np.maximum(2, _LEAST_TOGETHER * counts))
            joining &= together - counts * share >= _BEYOND_CHANCE * deviation
            if not joining.any():
                return terms[chosen]
            chosen |= joining


def without_leftovers(
    analysis: Analysis, nearest: np.ndarray, required: list[list[str]]
) -> np.ndarray:
    """Take out of each cluster the texts that use none of its `required` terms, if it has any."""
    uses = analysis.counts_of(chain.from_iterable(required)).tocoo()
    sizes = np.array([*map(len, required), 0])  # The last is that of NO_CLUSTER.
    owners = np.arange(len(sizes)).repeat(sizes)
    stays = sizes[nearest] == 0
    stays[uses.row[owners[uses.col] == nearest[uses.row]]] = True
    return np.where(stays, nearest, NO_CLUSTER)


def _catch_alls(points: np.ndarray, labels: np.ndarray, uses: list[np.ndarray]) -> list[int]:
    """Return the clusters that are loose, and whose texts seldom have `uses` of their top terms."""
    covered = np.array([own.any(axis=1).sum() / max(len(own), 1) for own in uses])
    return [
        cluster
        for cluster in range(len(uses) if len(uses) > 1 else 0)
        if (usual := np.median(np.delete(covered, cluster))) >= _USUALLY_COVERED
        and 0 < covered[cluster] < _LEAST_COVERED * usual
        and np.linalg.norm(points[labels == cluster].mean(axis=0)) < _LEAST_CLOSENESS
    ]


@cache
def _light_words() -> frozenset[str]:
    listed = [word for line in word_lines("light_words") for word in line]
    return frozenset([*listed, *map(word_key, listed)])


@cache
def _matters() -> dict[str, float]:
    return {
        word_key(word): meaning["category"]
        for meaning, words in sections()
        if meaning.get("category") in _MATTERS
        for word in words
    }
