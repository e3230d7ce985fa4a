"""Tables of terms: the most frequent, each text's best, and what sets groups apart."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from janlp.errors import ArgumentError
from janlp.features.arguments import check_count
from janlp.features.ranking import best_of_each
from janlp.features.weighting import idf
from janlp.tasks.mining.analysis import Analysis, analyze
from janlp.tasks.mining.groups import group_codes, group_column, group_values
from janlp.terms.analyzer import Analyzer

_KEYWORD_WEIGHTS = {"NOUN": 1.0, "PROPN": 1.0, "ADJ": 0.6}
_OTHER_KEYWORD_WEIGHT = 0.4


def frequencies(
    texts: Iterable[Any],
    *,
    groups: Iterable[Any] | None = None,
    k: int | None = None,
    min_count: int = 1,
    analyzer: Analyzer | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Count terms.

    Parameters
    ----------
    texts : iterable of str
    groups : iterable, optional
        Each text's group, to count group by group. A row whose text or group is blank is left out.
    k : int, optional
        How many terms to return, for each group if there are groups. By default all.
    min_count : int
        Leave out terms that are used less often.
    analyzer : Analyzer, optional
        By default `Analyzer.for_reading()`: content words and compounds, with negation.
    n_jobs : int, optional
        The number of workers. By default a large job uses every core.

    Returns
    -------
    DataFrame
        `term`, `pos` (its commonest UPOS tag), `count` (its uses) and `texts` (the texts that use
        it), most frequent first. With groups, also `group` and `share` (of the group's texts).

    Examples
    --------
    >>> frequencies(["猫が猫を追う", "猫は速い"], k=2).values.tolist()
    [['猫', 'NOUN', 3, 2], ['追う', 'VERB', 1, 1]]
    """
    check_count("k", k, optional=True)
    check_count("min_count", min_count)
    analysis = analyze(texts, analyzer, n_jobs)
    if groups is not None:
        return _frequencies_by_group(analysis, groups, k, min_count)
    kept = (analysis.term_counts >= min_count).nonzero()[0][:k]
    return pd.DataFrame(
        {
            "term": analysis.terms[kept],
            "pos": analysis.pos[kept],
            "count": analysis.term_counts[kept],
            "texts": analysis.text_counts[kept],
        }
    )


def _frequencies_by_group(
    analysis: Analysis, groups: Iterable[Any], k: int | None, min_count: int
) -> pd.DataFrame:
    codes, names = group_codes(analysis, group_column(groups))
    uses, terms, bounds = analysis.cells
    keys = (codes.astype(np.int64) << 32).repeat(np.diff(bounds)) | terms
    keys, cells, texts = np.unique(keys, return_inverse=True, return_counts=True)
    counts = np.bincount(cells, uses).astype(np.int64)
    own, terms = np.divmod(keys, 1 << 32)
    kept = ((own >= 0) & (counts >= min_count)).nonzero()[0]
    kept = kept[best_of_each(own[kept], counts[kept], k)]
    return pd.DataFrame(
        {
            "group": group_values(names, own[kept]),
            "term": analysis.terms[terms[kept]],
            "pos": analysis.pos[terms[kept]],
            "count": counts[kept],
            "texts": texts[kept],
            "share": texts[kept] / np.bincount(codes[codes >= 0])[own[kept]],
        }
    )


def keywords(
    texts: Iterable[Any],
    *,
    k: int | None = 5,
    analyzer: Analyzer | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Find the terms and compounds that best describe each text.

    The score is TF-IDF, weighted towards nouns and longer terms.

    Parameters
    ----------
    texts : iterable of str
    k : int or None
        How many terms to return for each text.
    analyzer, n_jobs
        As in `frequencies`.

    Returns
    -------
    DataFrame
        `row` (the text's position), `term`, `score` and `count` (its uses in that text).

    Examples
    --------
    >>> keywords(["今日は顧客満足度調査の結果を見た", "試合の結果を見た"], k=1)["term"].tolist()
    ['顧客満足度調査', '試合']
    """
    check_count("k", k, optional=True)
    analysis = analyze(texts, analyzer, n_jobs)
    counts, terms, bounds = analysis.cells
    rows = np.arange(len(analysis), dtype=np.int32).repeat(np.diff(bounds))
    scores = (1 + np.log(counts)) * _keyword_weights(analysis)[terms]
    kept = best_of_each(rows, scores, k)
    return pd.DataFrame(
        {
            "row": rows[kept].astype(np.int64),
            "term": analysis.terms[terms[kept]],
            "score": scores[kept],
            "count": counts[kept].astype(np.int64),
        }
    )


def _keyword_weights(analysis: Analysis) -> np.ndarray:
    rarity = idf(analysis.text_counts, len(analysis))
    by_pos = [_KEYWORD_WEIGHTS.get(pos, _OTHER_KEYWORD_WEIGHT) for pos in analysis.pos]
    lengths = np.fromiter(map(len, analysis.terms), np.int64)
    return rarity * by_pos * np.minimum(lengths, 8) ** 0.25


def group_terms(
    texts: Iterable[Any],
    groups: Iterable[Any],
    *,
    k: int | None = 10,
    min_count: int = 1,
    analyzer: Analyzer | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Find the terms that set each group of texts apart from the others.

    The score is the log-likelihood ratio G² of the texts with and without the term, inside and
    outside the group. It grows with the evidence, so neither a rare word nor one text that repeats
    a word can score high.

    Parameters
    ----------
    texts : iterable of str
    groups : iterable
        Each text's group. A row whose text or group is missing or blank is left out.
    k : int or None
        How many terms to return for each group.
    min_count : int
        Leave out terms that fewer of the group's texts use.
    analyzer, n_jobs
        As in `frequencies`.

    Returns
    -------
    DataFrame
        `group`, `term`, `score`, then `texts` and `share` (how many of the group's texts use the
        term, and what part of them), and `other_texts` and `other_share` (the same outside it).

    Examples
    --------
    >>> texts = ["部屋が広い", "風呂が広い", "部屋が狭い", "風呂が狭い"]
    >>> group_terms(texts, ["満足", "満足", "不満", "不満"])[["group", "term"]].values.tolist()
    [['不満', '狭い'], ['満足', '広い']]
    """
    check_count("k", k, optional=True)
    check_count("min_count", min_count)
    column = group_column(groups)
    analysis = analyze(texts, analyzer, n_jobs)
    codes, names = group_codes(analysis, column)
    if len(names) < 2 and len(analysis.terms):
        found = f"only {names.tolist()[0]!r}" if len(names) else "none"
        raise ArgumentError(
            f"groups must hold at least two groups with a text, to compare them; found {found}. "
            "frequencies() describes a single group"
        )
    table = contrast(analysis, codes, k, min_count)
    table["group"] = group_values(names, table["group"].to_numpy())
    return table


def contrast(analysis: Analysis, codes: np.ndarray, k: int | None, min_count: int) -> pd.DataFrame:
    """Return `group_terms` for groups that are numbered from 0. Texts with -1 are left out."""
    rows = (codes >= 0).nonzero()[0]
    sizes = np.bincount(codes[rows])
    _, terms, bounds = analysis.cells
    keys = (codes.astype(np.int64) << 32).repeat(np.diff(bounds)) | terms
    keys, inside = np.unique(keys[keys >= 0], return_counts=True)
    groups, terms = np.divmod(keys, 1 << 32)
    size, outside = sizes[groups], np.bincount(terms, inside).astype(np.int64)[terms] - inside
    rest = len(rows) - size
    scores = 2 * (
        _log_likelihood(inside, size)
        + _log_likelihood(outside, rest)
        - _log_likelihood(inside + outside, size + rest)
    )
    kept = ((inside * rest > outside * size) & (inside >= min_count)).nonzero()[0]
    kept = kept[best_of_each(groups[kept], scores[kept], k)]
    return pd.DataFrame(
        {
            "group": groups[kept],
            "term": analysis.terms[terms[kept]],
            "score": scores[kept],
            "texts": inside[kept],
            "share": inside[kept] / size[kept],
            "other_texts": outside[kept],
            "other_share": outside[kept] / rest[kept],
        }
    )


def _log_likelihood(hits: np.ndarray, trials: np.ndarray) -> np.ndarray:
    return _x_log_x(hits) + _x_log_x(trials - hits) - _x_log_x(trials)


def _x_log_x(counts: np.ndarray) -> np.ndarray:
    return counts * np.log(np.maximum(counts, 1))
