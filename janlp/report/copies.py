"""Answers that are nearly the same, as when one person sends a form again and again.

`find_duplicates` keeps texts apart that differ in a number or a name. Here those are one voice.
"""

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

from janlp.features.ranking import best_of_each
from janlp.report.facets import Facet
from janlp.tasks.mining.analysis import Analysis

# Different people do write the same short answer.
_FEWEST_TERMS, _FEWEST_CHARACTERS = 4, 20
_SHARED, _BUNCHED = 0.7, 0.75
_BANDS = 10
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def originals(analysis: Analysis, lengths: np.ndarray, verdicts: np.ndarray) -> np.ndarray:
    """Return for each text the position of the first of its near copies, or its own.

    Copies have the same number in `verdicts`, and share most pairs of terms that follow each other.
    """
    everyone = np.arange(len(analysis))
    is_long = (np.diff(analysis.bounds) >= _FEWEST_TERMS) & (lengths >= _FEWEST_CHARACTERS)
    if len(rows := everyone[is_long]) < 2:
        return everyone
    is_own = is_long[analysis.rows]
    bounds = np.append(0, np.diff(analysis.bounds)[rows].cumsum())
    terms = analysis.ids[is_own].astype(np.int64) + 1
    before = np.roll(terms, 1)
    before[bounds[:-1]] = 0
    pairs = before * (len(analysis.terms) + 1) + terms
    left, right = _candidates(pairs, bounds, verdicts[rows])
    has = csr_array((np.ones(len(pairs), bool), np.unique(pairs, return_inverse=True)[1], bounds))
    has.sum_duplicates()
    sizes = np.diff(has.indptr)
    shared = has[left].multiply(has[right]).sum(axis=1)
    is_copy = shared >= _SHARED * np.maximum(sizes[left], sizes[right])
    links = np.ones(is_copy.sum(), bool), (left[is_copy], right[is_copy])
    sets = connected_components(coo_array(links, (len(rows), len(rows))), directed=False)[1]
    everyone[rows] = rows[np.unique(sets, return_index=True)[1][sets]]
    return everyone


def _candidates(pairs: np.ndarray, bounds: np.ndarray, verdicts: np.ndarray) -> np.ndarray:
    """Pair each text with the first whose two least hashes are its own, in any band (MinHash)."""
    texts, found = np.arange(len(verdicts)), []
    mixed = pairs.astype(np.uint64) * _MIXER
    mixed ^= mixed >> np.uint64(32)
    for factors in np.random.default_rng(0).integers(2**63, size=(_BANDS, 2), dtype=np.uint64):
        least = (np.minimum.reduceat(mixed * (n | np.uint64(1)), bounds[:-1]) for n in factors)
        keys = sum(least, verdicts.astype(np.uint64))
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        found.append((firsts[places] * len(texts) + texts)[firsts[places] != texts])
    return np.array(np.divmod(np.unique(np.concatenate(found)), len(texts)))


def are_voices(facet: Facet, originals: np.ndarray, fewest: int = 1) -> np.ndarray:
    """Flag all texts but the repeats of those that bunch in a quarter of the groups, or `fewest`.

    What is spread over more is a stock phrase, which different people chose.
    """
    texts = np.arange(len(originals))
    sets = csr_array((np.ones(len(texts), np.int64), (originals, texts)), (len(texts), len(texts)))
    cells = (sets @ facet.members).tocoo()
    most = best_of_each(cells.row, cells.data, max(fewest, len(facet.names) // 4))
    bunched = np.bincount(cells.row[most], cells.data[most], len(texts))
    is_spread = bunched < _BUNCHED * (sets @ (facet.choices > 0))
    return (originals == texts) | is_spread[originals]
