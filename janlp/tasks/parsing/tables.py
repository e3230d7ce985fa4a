"""Tables from the parses of many texts: what is said of each word, and the named entities."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from janlp.arrays import Positions
from janlp.engines.segmenter import text_starts
from janlp.features.arguments import check_count
from janlp.tasks.mining.analysis import Analysis, analyzer_or_default
from janlp.tasks.parsing.documents import ParsedBlock, checked_tokenizer, map_parses
from janlp.tasks.parsing.pairs import PARTICLES, find_pairs
from janlp.terms.analyzer import Analyzer
from janlp.terms.blocks import TermBlock
from janlp.terms.marks import marked, unmarked
from janlp.text.entity import Entity
from janlp.text.inputs import as_texts
from janlp.tokenizer import Tokenizer


def word_pairs(
    texts: Iterable[Any],
    *,
    k: int | None = None,
    min_count: int = 1,
    analyzer: Analyzer | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Count which predicates go with which words: the 係り受け table.

    What a predicate is said of has the particle が, however it is written: 部屋は狭い, 部屋狭い and
    狭い部屋 are one pair. A negated predicate ends in _NEG, and 売店がない is 売店, が, ある_NEG.

    Parameters
    ----------
    texts : iterable of str
    k : int, optional
        How many pairs to return. By default all.
    min_count : int
        Leave out pairs that fewer texts have.
    analyzer : Analyzer, optional
        It names the words and the predicates, and a pair is left out if it drops either. By default
        `Analyzer.for_reading()`, as in `frequencies`. It makes no n-grams here.
    n_jobs : int, optional
        The number of workers. By default a large job uses every core.

    Returns
    -------
    DataFrame
        `word`, `particle`, `predicate` and `texts` (how many have the pair), commonest first.

    Examples
    --------
    >>> word_pairs(["部屋が狭い", "部屋は狭かった", "朝食を食べなかった"]).values.tolist()
    [['部屋', 'が', '狭い', 2], ['朝食', 'を', '食べる_NEG', 1]]
    """
    check_count("k", k, optional=True)
    check_count("min_count", min_count)
    analyzer = analyzer_or_default(analyzer)
    if analyzer.ngram_range != (1, 1):
        analyzer = analyzer.__sklearn_clone__().set_params(ngram_range=(1, 1))
    listed, found, verbs = list(as_texts(texts)), [np.zeros((4, 0), np.int64)], []

    def terms() -> Iterator[TermBlock]:
        first, work = 0, partial(_terms_and_pairs, analyzer)
        for block, own, own_verbs in analyzer.map_texts(work, listed, n_jobs=n_jobs):
            own[0] += first
            found.append(own)
            verbs.extend(own_verbs)
            first += len(block.bounds) - 1
            yield block

    analysis = Analysis(listed, analyzer, n_jobs, terms())
    uses = _named(analysis, np.concatenate(found, 1), verbs).drop_duplicates()
    counts = uses.groupby(["word", "particle", "predicate"], sort=False).size()
    counts = counts[counts >= min_count].sort_values(ascending=False, kind="stable")
    return counts.iloc[:k].reset_index(name="texts")


def _terms_and_pairs(
    analyzer: Analyzer, texts: list[str]
) -> tuple[TermBlock, Positions, list[str]]:
    document = analyzer.document(texts)
    return analyzer.block(document, places=True).portable(None), *find_pairs(analyzer, document)


def _named(analysis: Analysis, pairs: Positions, verbs: list[str]) -> pd.DataFrame:
    """Return the uses of pairs whose two words are terms. They come as `find_pairs` gives them."""
    rows, words, particles, predicates = pairs
    offsets = text_starts(analysis.texts)
    places = offsets[analysis.rows] + analysis.starts
    terms = np.array([*analysis.terms, None], object)
    spellings: dict[str, str] = {}

    def terms_at(starts: Positions) -> np.ndarray:
        at = places.searchsorted(wanted := offsets[rows] + starts)
        is_term = np.append(places, -1)[at] == wanted
        return terms[np.where(is_term, np.append(analysis.ids, -1)[at], -1)]

    def spelled(term: str) -> str:
        if (key := analysis.key(term)) in analysis.numbers:
            return terms[analysis.numbers[key]]
        return spellings.setdefault(key, term)

    named, said, is_lack = terms_at(words), terms_at(predicates), predicates < 0
    # The mark moves from 売店_NEG to its verb. A synonym may have taken it away.
    nouns = [unmarked(term or "") for term in named[is_lack]]
    named[is_lack] = [spelled(noun) if is_negated else None for noun, is_negated in nouns]
    stopped = set(map(analysis.key, analysis.analyzer.listed_stop_words))
    denied = [marked(verb, True) for verb in verbs]
    said[is_lack] = [None if analysis.key(verb) in stopped else spelled(verb) for verb in denied]
    columns = {"word": named, "particle": np.array(PARTICLES, object)[particles], "predicate": said}
    uses = pd.DataFrame(columns | {"row": rows}).dropna()
    return uses[uses["word"] != uses["predicate"]]


def entities(
    texts: Iterable[Any], *, tokenizer: Tokenizer | None = None, n_jobs: int | None = None
) -> pd.DataFrame:
    """List the names, dates and amounts in texts.

    Parameters
    ----------
    texts : iterable of str
    tokenizer : Tokenizer, optional
        The default is `Tokenizer()`.
    n_jobs : int, optional
        The number of workers. By default a large job uses every core.

    Returns
    -------
    DataFrame
        `row` (the text's position), `text` (the entity as written), `label`, and its `start` and
        `end` in that text. The labels are those of `Entity`.

    Examples
    --------
    >>> entities(["部屋が狭い", "東京に住んでいる"]).values.tolist()
    [[1, '東京', 'PLACE', 0, 2]]
    """
    blocks = map_parses(_entities_of, texts, checked_tokenizer(tokenizer), n_jobs)
    found = [
        (row, text, label, start, end)
        for row, own in enumerate(chain.from_iterable(blocks))
        for text, start, end, label in own
    ]
    table = pd.DataFrame(found, columns=["row", "text", "label", "start", "end"])
    return table.astype(dict.fromkeys(["row", "start", "end"], np.int64))


def _entities_of(tokenizer: Tokenizer, texts: list[str]) -> list[list[Entity]]:
    return ParsedBlock(texts, tokenizer).entities
