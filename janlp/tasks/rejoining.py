"""Putting back together what a reader sees as one word, but is no run of nouns.

The engines cut Wi-Fi at its hyphen, and 使いにくい without its suffix reads as 使う.
"""

import re
from collections.abc import Iterator

import numpy as np

from janlp.engines import tags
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
# Its word is the one that holds the character before the suffix.
_EASE = re.compile(
    "[にづずや難辛易](?<=(?P<word>.).)(?:(?<=に)く|(?<=[づず])ら|(?<=や)す|(?<=[難辛易]))"
    "(?P<ending>かった|ければ|くて|[いくさ])"
)

_Joined = tuple[int, int, str, int, int, int]
"""The first and last use that a word replaces, and its term, start, end and word class."""


def rejoined(corpus: Corpus, texts: list[str], offsets: np.ndarray, lowercase: bool) -> Corpus:
    """Return the corpus with those words whole. `offsets` is as in `Analysis`."""
    corpus = _replaced(corpus, list(_eased_verbs(corpus, texts, offsets)))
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


def _eased_verbs(corpus: Corpus, texts: list[str], offsets: np.ndarray) -> Iterator[_Joined]:
    assert corpus.places is not None
    starts, ends, kinds = corpus.places
    done = -1
    for match, use, _ in _overlaps(_EASE, corpus, texts, offsets):
        following = use + 1 < len(starts) and starts[use + 1] == match.start()
        if kinds[use] != ord(tags.VERB) or following or use == done:
            continue
        done = use
        term = unify_word(match.string[starts[use] : match.start("ending")]) + "い"
        term += SUFFIX if corpus.terms[corpus.ids[use]].endswith(SUFFIX) else ""
        yield use, use, term, starts[use], max(ends[use], match.end()), ord(tags.ADJECTIVE)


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
