"""From a word as someone types it to the rows that stand for it."""

import re
from collections.abc import Iterable
from copy import copy
from functools import cached_property

import numpy as np

from janlp.errors import ArgumentError, JanlpError, did_you_mean
from janlp.features.word_vectors.tables import Tables
from janlp.params import public
from janlp.terms.analyzer import Analyzer, Term
from janlp.text.inputs import as_text
from janlp.text.normalizer import normalize

SIF_SMOOTHING = 1e-3
_GRAMMAR = frozenset(["ADP", "AUX", "PART", "SCONJ", "PUNCT"])
# After another word these are grammar too: 勉強する, 走っている, 消えてしまう.
_LIGHT_VERBS = frozenset(
    ["する", "為る", "いる", "居る", "ある", "有る", "おる", "しまう", "仕舞う", "おく"]
)
_NOT = "ない"
_NEGATORS = re.compile("[な無](?:い|く|かっ|けれ)|ね[えー]?|[ぬずん]|ざる|へん|まい")
# What is left over when the engine cuts up a word that it does not know: サラタ → サラ, タ.
_STRAY_KANA = re.compile("(?![おごさ])[ぁ-ゖァ-ヺー]")
_LONGEST_WORD = 100
_SUGGESTED_FROM = 300
_MASK = re.compile(r"[\[［【<＜]\s*[MＭ][AＡ][SＳ][KＫ]\s*[\]］】>＞]", re.IGNORECASE)
# With a noun in the gap, the words after it are cut as in a sentence, not as at its start.
_STAND_IN = "彼女"


@public
class UnknownWordError(JanlpError, KeyError):
    """A word has no vector."""

    def __str__(self) -> str:
        return str(self.args[0])


def sif_weights(counts: np.ndarray) -> np.ndarray:
    """Return the smooth inverse frequency of each word: near 1 if rare, near 0 if frequent."""
    shares = counts / max(counts.sum(), 1)
    return (SIF_SMOOTHING / (SIF_SMOOTHING + shares)).astype(np.float32)


class WordLookup:
    """Finds words through an analyzer, also among words that another one has made."""

    def __init__(self, tables: Tables, analyzer: Analyzer) -> None:
        self._tables = tables
        self._analyzer = analyzer
        self.rows = {word: row for row, word in enumerate(tables.words)}

    def row(self, term: str) -> int | None:
        """Return the row of `term`, whatever its width, letter case and final long vowel."""
        row = self.rows.get(term)
        if row is None:
            key = normalize(term).lower()
            row = self.rows.get(key, self._folded_rows.get(key))
        return row

    def find(self, query: str) -> tuple[np.ndarray, list[int]] | None:
        """Return the vector of a word or phrase with the rows it is made of, or None."""
        if (row := self.rows.get(query)) is not None or (
            row := self.row(query.strip())
        ) is not None:
            return self._tables.vectors[row], [row]
        terms = _meaningful(self._analyzer.spans(query))
        if _is_cut_up(terms):
            vector = self.unseen(normalize(query).lower())
            return None if vector is None else (vector, [])
        vectors, weights, rows = [], [], []
        for term in terms:
            row = self._term_row(term, query)
            vector = self.unseen(term.term) if row is None else self._tables.vectors[row]
            if vector is None:
                return None
            vectors.append(vector)
            weights.append(1.0 if row is None else self._weights[row])
            rows += [] if row is None else [row]
        if len(vectors) < 2:
            return (vectors[0], rows) if vectors else None
        # By its frequency a negator would weigh next to nothing.
        weights = [
            max(weights) if term.term == _NOT else weight
            for term, weight in zip(terms, weights, strict=True)
        ]
        return np.average(vectors, axis=0, weights=weights).astype(np.float32), rows

    def table(self, terms: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the vector and the SIF weight of each term. An unknown one weighs nothing."""
        rows = np.array([-1 if row is None else row for row in map(self.row, terms)], np.intp)
        vectors, weights = self._tables.vectors[rows], self._weights[rows]
        for index in (rows < 0).nonzero()[0].tolist():
            vector = self.unseen(terms[index])
            vectors[index], weights[index] = (0, 0) if vector is None else (vector, 1)
        return vectors, weights

    def unseen(self, term: str) -> np.ndarray | None:
        """Return what fastText makes of a term that has no row."""
        ngrams = self._tables.ngrams
        return ngrams.vector(term) if ngrams and len(term) <= _LONGEST_WORD else None

    def error(self, query: str) -> UnknownWordError:
        terms = _meaningful(self._analyzer.spans(query))
        if not terms:
            return UnknownWordError(f"{query!r:.60} has no vector: the analyzer keeps none of it.")
        if _is_cut_up(terms):
            unknown, part = normalize(query).lower(), ""
        else:
            unknown = next(term.term for term in terms if self._term_row(term, query) is None)
            part = f", since {unknown!r:.60} has none" if len(terms) > 1 else ""
        near = near_words(unknown, self._tables.words)
        return UnknownWordError(f"{query!r:.60} has no vector{part}.{near}")

    def _term_row(self, term: Term, query: str) -> int | None:
        """Try the term, then as it is written, then the dictionary's own spelling of it."""
        written = query[term.start : term.end]
        if (row := self.row(term.term)) is not None or (row := self.row(written)) is not None:
            return row
        for other in self._speller.spans(query):
            if (other.start, other.end) == (term.start, term.end):
                return self.row(other.term)
        return None

    @cached_property
    def _speller(self) -> Analyzer:
        return copy(self._analyzer).set_params(form="normalized")

    @cached_property
    def _folded_rows(self) -> dict[str, int]:
        """The words that are not in janlp's spelling, such as another tool's コンピューター."""
        words = self._tables.words
        keys = normalize("\n".join(words)).lower().split("\n")
        if len(keys) != len(words):  # Some word holds a line break.
            keys = [normalize(word).lower() for word in words]
        keys = list(map(self._analyzer.updated_term, keys))
        return {keys[row]: row for row in reversed(range(len(words))) if keys[row] != words[row]}

    @cached_property
    def _weights(self) -> np.ndarray:
        counts = self._tables.counts
        # Published files list frequent words first, so Zipf's law stands in for their counts.
        ranks = np.arange(1, len(self._tables.words) + 1)
        return sif_weights(1 / ranks if counts is None else counts)


def near_words(word: str, known: Iterable[str]) -> str:
    """Return `did_you_mean`, quickly even among millions of words."""
    letters = set(word := word[:_LONGEST_WORD])
    sharing = [each for each in known if not letters.isdisjoint(each)]
    sharing.sort(key=lambda each: -len(letters.intersection(each)) / (len(each) + len(word)))
    return did_you_mean(word, sharing[:_SUGGESTED_FROM])


def sides_of_gap(analyzer: Analyzer, text: str) -> tuple[list[str], list[str]]:
    """Return the terms before and after the one [MASK] in `text`, nearest first."""
    parts = _MASK.split(as_text(text))
    if len(parts) != 2:
        raise ArgumentError(
            f"text must hold one [MASK], as in '吾輩は[MASK]である'; it holds {len(parts) - 1}"
        )
    start = len(parts[0])
    terms = analyzer.spans(_STAND_IN.join(parts))
    return (
        [term.term for term in reversed(terms) if term.end <= start],
        [term.term for term in terms if term.start >= start + len(_STAND_IN)],
    )


def _is_cut_up(terms: list[Term]) -> bool:
    return len(terms) > 1 and any(_STRAY_KANA.fullmatch(term.term) for term in terms)


def _meaningful(terms: list[Term]) -> list[Term]:
    terms = [term._replace(term=_NOT) if _negates(term) else term for term in terms]
    kept = [term for term in terms if term.upos not in _GRAMMAR or term.term == _NOT] or terms
    return kept[:1] + [term for term in kept[1:] if term.term not in _LIGHT_VERBS]


def _negates(term: Term) -> bool:
    return term.upos in ("AUX", "ADJ") and bool(_NEGATORS.fullmatch(term.term))
