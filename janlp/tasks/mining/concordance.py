"""Uses of a term in their original context."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from janlp.cleaning.masks import quotable
from janlp.errors import ArgumentError, ArgumentTypeError
from janlp.features.arguments import check_count
from janlp.features.ranking import best_of_each
from janlp.tasks.mining.finding import Finder, batches, search_analyzer
from janlp.tasks.mining.groups import group_codes, group_column, group_values
from janlp.tasks.mining.sought import Sought, sought_terms
from janlp.terms.analyzer import Analyzer
from janlp.text.inputs import as_text, as_texts


def kwic(
    texts: Iterable[Any],
    term: str,
    *,
    groups: Iterable[Any] | None = None,
    width: int = 20,
    k: int | None = None,
    analyzer: Analyzer | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """List each use of a word or phrase in its context, whatever its inflection or spelling.

    Parameters
    ----------
    texts : iterable of str
    term : str
        Any word or phrase. It matches whole words, also inside a compound. A term that ends in
        _NEG finds only the negated uses.
    groups : iterable, optional
        Each text's group, for a first column `group`. The uses then come group by group, and
        last those of texts with no group.
    width : int
        How many characters to show on each side.
    k : int, optional
        Return only the first `k` uses, of each group if there are groups.
    analyzer : Analyzer, optional
        Its tokenizer, cleaning and synonyms apply, but it drops no word. If it has a `Cleaner`,
        the contexts and offsets are those of the cleaned texts.
    n_jobs : int, optional
        The number of workers. By default a large job uses every core.

    Returns
    -------
    DataFrame
        `row` (the text's position), `left`, `match`, `right`, and the match's `start` and `end`.

    Examples
    --------
    >>> table = kwic(["スープがおいしかった。", "美味しい店だ"], "美味しい", width=3)
    >>> table[["left", "match", "right"]].values.tolist()
    [['ープが', 'おいしかった', '。'], ['', '美味しい', '店だ']]
    """
    if not isinstance(term, str):
        raise ArgumentTypeError(f"term must be one word or phrase, as a str; got {term!r:.60}")
    check_count("width", width, least=0)
    check_count("k", k, optional=True)
    analyzer = search_analyzer(texts, analyzer)
    [sought] = sought_terms([as_text(term)], analyzer)
    if not sought.holds_a_word:
        raise ArgumentError(f"term must hold a word, after cleaning; got {term!r}")
    texts = list(as_texts(quotable(texts, analyzer)))
    if groups is None:
        return _contexts(texts, _places(texts, sought, analyzer, k, n_jobs), width)
    codes, names = group_codes(texts, group_column(groups))
    places = _places(texts, sought, analyzer, None, n_jobs)
    places = places[:, best_of_each(codes[places[0]] % (len(names) + 1), -places[0], k)]
    table = _contexts(texts, places, width)
    table.insert(0, "group", group_values(names, codes[places[0]]))
    return table


def _places(
    texts: list[str], sought: Sought, analyzer: Analyzer, k: int | None, n_jobs: int | None
) -> np.ndarray:
    """Return the row, start and end of the first `k` uses."""
    found, count = [np.zeros((3, 0), np.int64)], 0
    for first, some in batches(analyzer.documents(texts)):
        finder = Finder(some, analyzer, n_jobs)
        found.append(finder.places(*finder.find([sought])) + np.array([[first], [0], [0]]))
        count += found[-1].shape[1]
        if k is not None and count >= k:
            break
    return np.concatenate(found, axis=1)[:, :k]


def _contexts(texts: list[str], places: np.ndarray, width: int) -> pd.DataFrame:
    rows, starts, ends = places
    uses = [(texts[row], start, end) for row, start, end in places.T.tolist()]
    return pd.DataFrame(
        {
            "row": rows,
            "left": np.array([text[max(0, a - width) : a] for text, a, _ in uses], object),
            "match": np.array([text[a:b] for text, a, b in uses], object),
            "right": np.array([text[b : b + width] for text, _, b in uses], object),
            "start": starts,
            "end": ends,
        }
    )
