"""Words and spellings in the texts that are worth telling the analyzer about."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from janlp.document.spellings import match_key
from janlp.features.arguments import check_count
from janlp.features.ranking import best
from janlp.files import Table, write_table
from janlp.tasks.mining.analysis import Analysis, analyzer_or_default
from janlp.terms.analyzer import Analyzer
from janlp.terms.corpus import analyze_corpus
from janlp.tokenizer import Tokenizer

_File = str | os.PathLike[str]

# Nothing that a spreadsheet would run, that a word list reads as a comment, or that needs quotes.
_PLAIN_WORD = re.compile(r"[^\W\d_][\w・.&-]{1,39}")


def suggest_user_words(
    texts: Iterable[Any],
    *,
    k: int | None = 100,
    min_count: int = 2,
    output: _File | None = None,
    analyzer: Analyzer | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """List the frequent nouns that the dictionary lacks, or cuts into several words.

    Parameters
    ----------
    texts : iterable of str
    k : int or None
        How many words to return.
    min_count : int
        Leave out words that are used less often.
    output : str or path-like, optional
        A CSV file to write, which `Tokenizer(user_words=...)` reads.
    analyzer : Analyzer, optional
        Its tokenizer, cleaning and stop words apply, so known user words are not suggested.
    n_jobs : int, optional
        The number of workers. By default a large job uses every core.

    Returns
    -------
    DataFrame
        `word`, `pos`, `reason` ("unknown" or "compound"), `count` and `texts`, with the words that
        the most texts use first.

    Examples
    --------
    >>> suggest_user_words(["顧客満足度を調べる", "顧客満足度が高い"]).values.tolist()
    [['顧客満足度', 'NOUN', 'compound', 2, 2]]
    """
    check_count("k", k, optional=True)
    check_count("min_count", min_count)
    given = analyzer_or_default(analyzer)
    stop_words = given.listed_stop_words
    as_written = given.variant(
        pos="nouns", form="surface", lowercase=False, stop_words=stop_words, compounds=True
    )
    nouns = Analysis(texts, as_written, n_jobs)
    frequent = (nouns.term_counts >= min_count).nonzero()[0]
    tokenizer, reasons = given.tokenizer or Tokenizer(), {}
    for number in frequent[best(nouns.text_counts[frequent], None)].tolist():
        word = nouns.terms[number]
        if _PLAIN_WORD.fullmatch(word) and (reason := _reason(tokenizer, word)):
            reasons[number] = reason
        if len(reasons) == k:
            break
    kept = list(reasons)
    found = pd.DataFrame(
        {
            "word": nouns.terms[kept],
            "pos": nouns.pos[kept],
            "reason": np.array(list(reasons.values()), object),
            "count": nouns.term_counts[kept],
            "texts": nouns.text_counts[kept],
        }
    )
    _write(found, ["word", "pos"], output)
    return found


def _reason(tokenizer: Tokenizer, word: str) -> str | None:
    parts = tokenizer.tokenize(word)
    if len(parts) == 1:
        # A run of Latin letters is one word with or without an entry.
        return "unknown" if parts[0].is_oov and not parts[0].surface.isascii() else None
    is_polite = parts[0].surface in "おご御" or parts[-1].surface in ("さん", "様", "氏", "たち")
    return None if is_polite else "compound"


def suggest_synonyms(
    texts: Iterable[Any],
    *,
    k: int | None = 100,
    min_count: int = 1,
    output: _File | None = None,
    analyzer: Analyzer | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """List the words that the texts spell in several ways, such as 子供 and 子ども.

    Parameters
    ----------
    texts : iterable of str
    k : int or None
        How many variants to return.
    min_count : int
        Leave out variants that are used less often.
    output : str or path-like, optional
        A CSV file to write, which `Analyzer(synonyms=...)` reads.
    analyzer : Analyzer, optional
        Words that it drops, or has among its synonyms, are not suggested.
    n_jobs : int, optional
        The number of workers. By default a large job uses every core.

    Returns
    -------
    DataFrame
        `term` (the commonest spelling), `synonym` (another one), `term_count` and
        `synonym_count`, with the most used variants first.

    Examples
    --------
    >>> suggest_synonyms(["子供が遊ぶ", "子供の声", "子どもと帰る", "声が返る"]).values.tolist()
    [['子供', '子ども', 2, 1]]
    """
    check_count("k", k, optional=True)
    check_count("min_count", min_count)
    given = analyzer_or_default(analyzer)
    variants = _variants(texts, given, n_jobs)
    rows = [row for row in variants if row[3] >= min_count and given(row[0]) and given(row[1])]
    rows.sort(key=lambda row: -row[3])
    found = pd.DataFrame(rows[:k], columns=["term", "synonym", "term_count", "synonym_count"])
    _write(found, ["term", "synonym"], output)
    return found


def _variants(
    texts: Iterable[Any], analyzer: Analyzer, n_jobs: int | None
) -> Iterator[tuple[str, str, int, int]]:
    """Yield each word's commonest spelling with each of its others, and their counts."""
    corpus = analyze_corpus(analyzer.variant(pos="content", lowercase=False), texts, n_jobs=n_jobs)
    counts = np.bincount(corpus.ids, minlength=len(corpus.terms))
    synonyms = analyzer.listed_synonyms
    listed = set(map(analyzer.word_key, chain(synonyms, *synonyms.values())))
    spellings = defaultdict(list)
    for number in best(counts, None).tolist():
        word = corpus.terms[number]
        if word.isalnum() and (key := analyzer.word_key(word)) not in listed:
            spellings[key].append((word, int(counts[number])))
    for (usual, usual_count), *others in spellings.values():
        for word, count in others:
            if match_key(word) != match_key(usual):
                yield usual, word, usual_count, count


def _write(table: pd.DataFrame, columns: list[str], output: _File | None) -> None:
    if output is not None:
        write_table(output, Table(columns, table[columns].to_numpy().tolist()), format="csv")
