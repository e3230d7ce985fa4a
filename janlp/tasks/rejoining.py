"""Putting back together Latin names such as Wi-Fi and PS4, which the engines cut up."""

import re
from collections.abc import Iterator

import numpy as np

from janlp.terms.blocks import Places
from janlp.terms.corpus import Corpus
from janlp.terms.negation import SUFFIX
from janlp.text.words import unify_word

_LETTER, _DIGIT = "A-Za-zＡ-Ｚａ-ｚ", "0-9０-９"
_LONGEST_NAME = 40
_LATIN_NAME = re.compile(
    rf"(?P<word>[{_LETTER}](?<![{_LETTER}].)[{_LETTER}]*+"
    rf"(?:[-‐－.&＆]?+[{_LETTER}{_DIGIT}]++)++)"
)

_Joined = tuple[int, int, str, int, int, int]
"""The first and last use that a word replaces, and its term, start, end and word class."""


def rejoined(corpus: Corpus, texts: list[str], offsets: np.ndarray, lowercase: bool) -> Corpus:
    """Return the corpus with those words whole. `offsets` is as in `Analysis`."""
    names = _latin_names(corpus, texts, offsets)
    return _replaced(corpus, [_lowered(name) if lowercase else name for name in names])


def _lowered(word: _Joined) -> _Joined:
    stem = word[2].removesuffix(SUFFIX)
    return *word[:2], stem.lower() + word[2][len(stem) :], *word[3:]


def _overlaps(
    pattern: re.Pattern[str], corpus: Corpus, texts: list[str], offsets: np.ndarray
) -> Iterator[tuple[re.Match[str], int, int]]:
    """Yield each match whose group "word" overlaps some uses, with the first and last of them."""
    assert corpus.places is not None
    matches = [(row, each) for row, text in enumerate(texts) for each in pattern.finditer(text)]
    rows, starts, ends = (
        np.array([(row, *match.span("word")) for row, match in matches], np.int64).reshape(-1, 3).T
    )
    shift = offsets[:-1].repeat(np.diff(corpus.bounds))
    firsts = (corpus.places.ends + shift).searchsorted(offsets[rows] + starts, "right")
    lasts = (corpus.places.starts + shift).searchsorted(offsets[rows] + ends) - 1
    for index in (firsts <= lasts).nonzero()[0].tolist():
        yield matches[index][1], int(firsts[index]), int(lasts[index])


def _latin_names(corpus: Corpus, texts: list[str], offsets: np.ndarray) -> Iterator[_Joined]:
    assert corpus.places is not None
    starts, ends, kinds = corpus.places
    done = -1
    for match, first, last in _overlaps(_LATIN_NAME, corpus, texts, offsets):
        text, start, end = (
            match.string,
            min(match.start(), starts[first]),
            max(match.end(), ends[last]),
        )
        is_whole = first == last and (start, end) == (starts[first], ends[first])
        if is_whole or first <= done or len(match[0]) > _LONGEST_NAME:
            continue
        done, term = last, corpus.terms[corpus.ids[last]]
        if ends[last] > match.end():  # It goes on as a compound, perhaps negated.
            term = unify_word(text[start : starts[last]]) + term
        else:
            term = unify_word(text[start:end])
        yield first, last, term, start, end, kinds[last]


def _replaced(corpus: Corpus, words: list[_Joined]) -> Corpus:
    if not words:
        return corpus
    assert corpus.places is not None
    firsts, lasts, terms, *own_places = zip(*words, strict=True)
    uses = np.array(firsts)
    steps = np.zeros(len(corpus.ids) + 1, np.int8)
    steps[uses + 1] += 1
    steps[np.array(lasts) + 1] -= 1
    kept = (steps[:-1].cumsum() == 0).nonzero()[0]
    numbers = {term: number for number, term in enumerate(corpus.terms)}
    ids, *places = (column[kept] for column in (corpus.ids, *corpus.places))
    uses = kept.searchsorted(uses)
    ids[uses] = [numbers.setdefault(term, len(numbers)) for term in terms]
    for column, values in zip(places, own_places, strict=True):
        column[uses] = values
    return Corpus(list(numbers), ids, kept.searchsorted(corpus.bounds), Places(*places))
