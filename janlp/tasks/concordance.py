"""Uses of a term in their original context."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from janlp.engines import tags
from janlp.errors import ArgumentError, ArgumentTypeError
from janlp.features.arguments import check_count
from janlp.tasks.analysis import Analysis, checked_analyzer
from janlp.tasks.ranking import best
from janlp.tasks.spellings import is_same_word
from janlp.terms.analyzer import Analyzer
from janlp.terms.negation import SUFFIX
from janlp.terms.phrases import match_key

_INFLECTING = [ord(tags.VERB), ord(tags.ADJECTIVE), ord(tags.INFLECTING_SUFFIX)]
_ENDINGS = {
    "た",
    "て",
    "たり",
    "ば",
    "ない",
    "無い",
    "ず",
    "ぬ",
    "ん",
    "ます",
    "です",
    "う",
    "たい",
    "てる",
}
_ENDINGS |= {"れる", "られる", "せる", "させる"}
_LONGEST_ENDING = 6
_EXAMPLE_LENGTH = 40
_LONGEST_EXAMPLE = 160

_Parts = tuple[tuple[str, str], ...]
"""A phrase's words: each one's normalized form, and how it is written."""


def kwic(
    texts: Iterable[Any],
    term: str,
    *,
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
    width : int
        How many characters to show on each side.
    k : int, optional
        Return only the first `k` uses.
    analyzer : Analyzer, optional
        Its tokenizer, cleaning and synonyms apply. Its filters do not.
    n_jobs : int, optional
        The number of threads. By default a large job uses every core.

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
    given = texts.analyzer if isinstance(texts, Analysis) else None
    analyzer = checked_analyzer(analyzer) or given or Analyzer(clean=True)
    is_negated = term.strip().endswith(SUFFIX)
    phrase = term.strip().removesuffix(SUFFIX)
    by_word = _word_analyzer(analyzer, is_negated)
    if not by_word(phrase):
        raise ArgumentError(f"term must hold a word, after cleaning; got {term!r}")
    words = Analysis(texts, by_word, n_jobs)
    found = [
        _by_form(words, parts, is_negated)
        for each in _with_synonyms(analyzer, phrase)
        for parts in _parses(by_word, each)
    ]
    if not is_negated:
        found.append(_as_written(words, phrase))
    firsts, lasts = np.concatenate(found, axis=1)
    # Of the matches that start at one word, the longest.
    order = np.lexsort((-lasts, firsts))
    order = order[np.unique(firsts[order], return_index=True)[1]][:k]
    firsts, lasts = firsts[order], _with_endings(words, lasts[order])
    rows, starts = words.rows[firsts], words.starts[firsts]
    # A negated word's span reaches over the suffixes that follow it.
    ends = np.maximum(words.ends[firsts], words.ends[lasts])
    uses = list(zip(map(words.texts.__getitem__, rows), starts, ends, strict=True))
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


def _word_analyzer(analyzer: Analyzer, negation: bool) -> Analyzer:
    """Return an analyzer that keeps every word and mark, under one key for all its spellings."""
    return Analyzer(
        analyzer.tokenizer,
        pos=sorted(set(tags.UPOS.values())),
        form="normalized",
        clean=analyzer.clean,
        negation=negation,
        numbers="normalize" if analyzer.numbers == "normalize" else "keep",
        english=analyzer.english,
    )


def _with_synonyms(analyzer: Analyzer, phrase: str) -> list[str]:
    for head, others in analyzer.built.word_lists["synonyms"].items():
        if match_key(phrase) in map(match_key, [head, *others]):
            return [head, *others]
    return [phrase]


def _parses(by_word: Analyzer, phrase: str) -> set[_Parts]:
    """Read the phrase alone, and as a predicate: alone, とる is taken for an auxiliary."""
    return {
        tuple(
            (word.term.removesuffix(SUFFIX), text[word.start : word.end])
            for word in by_word.spans(text)
            if word.end > len(text) - len(phrase)
        )
        for text in (phrase, f"それを{phrase}")
    }


def _by_form(words: Analysis, parts: _Parts, is_negated: bool) -> np.ndarray:
    """Return the first and last word of each run that has the normalized forms of `parts`."""
    if not parts:
        return np.zeros((2, 0), np.int64)
    bare = np.array([term.removesuffix(SUFFIX) for term in words.terms], object)
    firsts = np.arange(max(0, len(words.ids) - len(parts) + 1))
    for step, (key, wanted) in enumerate(parts):
        firsts = firsts[(bare == key)[words.ids[firsts + step]]]
        uses = firsts + step
        places = zip(words.rows[uses], words.starts[uses], words.ends[uses], strict=True)
        written = [words.texts[row][start:end] for row, start, end in places]
        verdicts = {each: is_same_word(wanted, each) for each in set(written)}
        firsts = firsts[np.array([verdicts[each] for each in written], bool)]
    runs = firsts[:, None] + np.arange(len(parts))
    if is_negated:
        runs = runs[(bare != words.terms)[words.ids[runs]].any(axis=1)]
    firsts, lasts = runs[:, 0], runs[:, -1]
    return np.stack([firsts, lasts])[:, words.rows[firsts] == words.rows[lasts]]


def _as_written(words: Analysis, phrase: str) -> np.ndarray:
    """Find the phrase letter for letter, as the engine may read it otherwise with no context."""
    pattern = re.compile(re.escape(phrase))
    hits = np.array(
        [
            offset + match.start()
            for offset, text in zip(words.offsets, words.texts, strict=False)
            for match in pattern.finditer(text)
        ],
        np.int64,
    )
    shift = words.offsets[words.rows]
    starts, ends = np.append(words.starts + shift, -1), np.append(words.ends + shift, -1)
    firsts, lasts = starts[:-1].searchsorted(hits), ends[:-1].searchsorted(hits + len(phrase))
    is_whole = (starts[firsts] == hits) & (ends[lasts] == hits + len(phrase))
    return np.stack([firsts, lasts])[:, is_whole]


def _with_endings(words: Analysis, lasts: np.ndarray) -> np.ndarray:
    """Move on from a verb or adjective to the end of its inflection: from 食べ to 食べました."""
    growing = np.isin(words.kinds[lasts], _INFLECTING)
    is_ending = np.array([term in _ENDINGS for term in words.terms], bool)
    for _ in range(_LONGEST_ENDING):
        following = np.minimum(lasts + 1, len(words.ids) - 1)
        growing &= is_ending[words.ids[following]] & (words.starts[following] == words.ends[lasts])
        growing &= words.rows[following] == words.rows[lasts]
        lasts = lasts + growing
    return lasts


def example_sentences(analysis: Analysis, terms: Iterable[str], k: int = 5) -> pd.DataFrame:
    """Return up to `k` different sentences, each from another text, for each of a table's terms.

    The columns are `term`, `row`, and the sentence as `left`, `match` and `right`. Sentences of a
    readable length come first, and a very long one is cut around the match.

    >>> from janlp.tasks.analysis import analyze
    >>> example_sentences(analyze(["朝だ。猫が走った。"]), ["猫"]).values.tolist()
    [['猫', 0, '', '猫', 'が走った。']]
    """
    numbers = {term: number for number, term in enumerate(analysis.terms)}
    wanted = [numbers[term] for term in dict.fromkeys(terms) if term in numbers]
    uses = np.isin(analysis.ids, wanted).nonzero()[0]
    uses = uses[np.argsort(analysis.ids[uses], kind="stable")]
    ids = analysis.ids[uses]
    found = []
    for number in wanted:
        own = uses[ids.searchsorted(number) : ids.searchsorted(number, "right")]
        found += [(analysis.terms[number], *example) for example in _examples(analysis, own, k)]
    return pd.DataFrame(found, columns=["term", "row", "left", "match", "right"])


def _examples(analysis: Analysis, uses: np.ndarray, k: int) -> list[tuple[int, str, str, str]]:
    sentences = analysis.sentences[analysis.sentence_numbers[uses]]
    # In steps of 20 characters, so that the texts' own order decides among the good ones.
    misfit = np.abs(sentences[:, 2] - sentences[:, 1] - _EXAMPLE_LENGTH) // 20
    examples: dict[str, tuple[int, str, str, str]] = {}
    rows: set[int] = set()
    for index in best(-misfit, None):
        row, opening, close = sentences[index].tolist()
        if row in rows:
            continue
        text = analysis.texts[row]
        start, end = analysis.starts[uses[index]], analysis.ends[uses[index]]
        left = text[max(opening, start - _LONGEST_EXAMPLE // 2) : start]
        right = text[end : min(close, end + _LONGEST_EXAMPLE // 2)]
        left = f"…{left}" if start - len(left) > opening else left
        right = f"{right}…" if end + len(right) < close else right
        examples.setdefault(left + text[start:end] + right, (row, left, text[start:end], right))
        rows.add(row)
        if len(examples) == k:
            break
    return list(examples.values())
