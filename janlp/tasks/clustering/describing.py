"""What each cluster is about: its terms and its typical texts."""

from itertools import pairwise

import numpy as np

from janlp.features.ranking import best
from janlp.tasks.mining.analysis import Analysis
from janlp.tasks.mining.tables import contrast

_TOP_TERMS = 10
_TYPICAL_TEXTS = 5


def top_terms(
    analysis: Analysis, labels: np.ndarray, count: int, are_light: np.ndarray
) -> list[list[str]]:
    """Return the terms that set each cluster apart or, where none does, its commonest."""
    table = contrast(analysis, labels, _TOP_TERMS + int(are_light.sum()), 1)
    table = table[~table["term"].isin(analysis.terms[are_light])]
    groups, telling = table["group"].to_numpy(), table["term"].to_numpy()
    return [
        telling[groups == cluster][:_TOP_TERMS].tolist()
        or _commonest_terms(analysis, labels == cluster)
        for cluster in range(count)
    ]


def _commonest_terms(analysis: Analysis, members: np.ndarray) -> list[str]:
    terms, counts = np.unique(analysis.counts[members].indices, return_counts=True)
    return analysis.terms[terms[best(counts, _TOP_TERMS)]].tolist()


def uses_of(analysis: Analysis, listed: list[list[str]], labels: np.ndarray) -> list[np.ndarray]:
    """Flag, for each cluster, which of its texts (rows) use which of its `listed` terms."""
    uses = analysis.counts_of(term for own in listed for term in own)
    edges = np.cumsum([0, *map(len, listed)])
    return [
        uses[labels == cluster][:, first:stop].toarray() > 0
        for cluster, (first, stop) in enumerate(pairwise(edges))
    ]


def typical_rows(
    analysis: Analysis, labels: np.ndarray, shown: list[list[str]], closeness: np.ndarray
) -> list[list[int]]:
    """Return each cluster's texts that use its `shown` terms and few others, near its centre."""
    lengths, typical = np.diff(analysis.counts.indptr), []
    for cluster, uses in enumerate(uses_of(analysis, shown, labels)):
        members = (labels == cluster).nonzero()[0]
        # The roots let a sentence with two of the terms beat the bare first one.
        weights = np.sqrt(np.maximum(uses.sum(axis=0) - 0.99, 0))
        scores = uses @ weights / np.sqrt(lengths[members] + 3) * closeness[members].clip(0.01)
        order = np.lexsort((-closeness[members], -scores))
        order = order[: np.count_nonzero(scores) or None]
        typical.append(_varied(analysis, members[order].tolist()))
    return typical


def _varied(analysis: Analysis, rows: list[int]) -> list[int]:
    """Return the first few different texts. Those that repeat another's terms come last."""
    _, terms, bounds = analysis.cells
    by_terms: dict[bytes, int] = {}
    for row in rows:
        by_terms.setdefault(terms[bounds[row] : bounds[row + 1]].tobytes(), row)
        if len(by_terms) == _TYPICAL_TEXTS:
            return list(by_terms.values())
    by_text: dict[str, int] = {}
    for row in [*by_terms.values(), *rows]:
        by_text.setdefault(analysis.texts[row], row)
    return list(by_text.values())[:_TYPICAL_TEXTS]
