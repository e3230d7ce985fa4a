"""Texts as the rules read them: words and idioms, each with a letter, and what is negated."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from janlp.engines import tags
from janlp.tasks.sentiment.lexicon import Lexicon, Word, with_role
from janlp.terms.analyzer import Analyzer
from janlp.terms.marks import NEGATED
from janlp.text.offsets import Rewrite, Shift

_EVERY_CLASS = sorted(set(tags.UPOS.values()))
_LINE_BREAK, _SPACE = Word("", "", "."), Word("", "", ",")
# After these a line was only wrapped: 海鮮丼がとても⏎美味しかった.
_UNFINISHED = "gwmonzcI&aekub,"

# Engines often take the と of あると for the one that quotes. ので is "because" on all of them.
_IF = re.compile("(?<=[rvpsiAVEd])&(?!,?[YQFh.]|$)")

# Engines may take these forms of 良い for "say" and "often": あるといい, 景色がよく食事も.
_GOOD = re.compile(
    r"と(いい)(?!ま|ながら)|[がも](よく)(?=[、\s]|とっ?ても|ゆっ|[一-鿿ァ-ヶー]{2,5}[がも])"
)

Span = tuple[int, int]


class Passage(NamedTuple):
    """One text, normalized. Word i has the letter `roles[i]`, and is `text[starts[i]:ends[i]]`."""

    text: str
    words: list[Word]
    roles: str
    starts: list[int]
    ends: list[int]
    negations: list[Span]
    """For each negated word, where it starts and where its negator ends."""
    shifts: Sequence[Shift]
    """The way back to the text as written."""

    def as_written(self, start: int, end: int) -> Span:
        """Return where a span of `text` is in the text as written."""
        return _mapped([(start, end)], self.shifts)[0]


class Reader:
    """Reads texts with the tokenizer and the cleaning of `analyzer`."""

    def __init__(self, analyzer: Analyzer) -> None:
        self.analyzer = analyzer.variant(
            pos=_EVERY_CLASS, form="standard", lowercase=False, set_words=True
        )
        self._negating = analyzer.variant(pos=_EVERY_CLASS, negation=True)
        self.lexicon = _built_in_lexicon(self.analyzer)

    def passages(self, texts: Sequence[str]) -> Iterator[Passage]:
        """Yield a passage for each of a few checked `texts`."""
        block = self.analyzer.block(texts, places=True)
        assert block.places is not None
        codes = block.ids.astype(np.int64) << 8 | block.places.kinds
        distinct, uses = np.unique(codes, return_inverse=True)
        look_up, names = self.lexicon.word, block.names
        known = [look_up(names[code >> 8], chr(code & 255)) for code in distinct.tolist()]
        words = list(map(known.__getitem__, uses.tolist()))
        starts, ends = block.places.starts.tolist(), block.places.ends.tolist()
        negations, good = self._negations(texts), look_up("良い", tags.ADJECTIVE)
        normalizer = self.analyzer.normalizer
        for row, (first, stop) in enumerate(pairwise(block.bounds.tolist())):
            # The rules also read letters, which must not depend on their width or composition.
            text, shifts = normalizer.rewrite(texts[row]) if normalizer else Rewrite(texts[row])
            onward = [(c, d, a, b) for a, b, c, d in shifts]
            if shifts:
                own = slice(first, stop)
                moved = Rewrite(text, onward).source_spans(*(p[own] for p in block.places[:2]))
                starts[own], ends[own] = (places.tolist() for places in moved)
            for misread in _GOOD.finditer(text):
                span = misread.span(misread.lastindex or 0)
                at = bisect_left(starts, span[0], first, stop)
                if at < stop and (starts[at], ends[at]) == span:
                    words[at] = good
            joined = self._joined(text, words[first:stop], starts[first:stop], ends[first:stop])
            yield Passage(text, *joined, _mapped(negations.get(row, []), onward), shifts)

    def _negations(self, texts: Sequence[str]) -> dict[int, list[Span]]:
        block = self._negating.block(texts, places=True)
        assert block.places is not None
        negated = [each for each in np.unique(block.ids).tolist() if NEGATED in block.names[each]]
        places = np.isin(block.ids, negated).nonzero()[0]
        rows = block.bounds.searchsorted(places, "right") - 1
        starts, ends = block.places.starts[places].tolist(), block.places.ends[places].tolist()
        found: dict[int, list[Span]] = {}
        for row, start, end in zip(rows.tolist(), starts, ends, strict=True):
            found.setdefault(row, []).append((start, end))
        return found

    def _joined(
        self, text: str, terms: list[Word], term_starts: list[int], term_ends: list[int]
    ) -> tuple[list[Word], str, list[int], list[int]]:
        """Make one word of the longest entry at each place, and one of each gap."""
        beginnings, as_written = self.lexicon.beginnings, self.lexicon.as_written
        words: list[Word] = []
        starts: list[int] = []
        ends: list[int] = []
        roles: list[str] = []
        at, end, count = 0, 0, len(terms)
        while at < count:
            word, start = terms[at], term_starts[at]
            if start > end and words and roles[-1] not in _UNFINISHED:
                gap = _LINE_BREAK if "\n" in text[end:start] else _SPACE
                if gap is _LINE_BREAK or not (word.name.isascii() and words[-1].name.isascii()):
                    words.append(gap)
                    roles.append(gap.role)
                    starts.append(end)
                    ends.append(end)
            if word.key in beginnings:
                word, at = self._longest(terms, at)
                if terms[at].role == "E":  # にくい and づらい share entries, but are two words
                    word = word._replace(name=text[start : term_starts[at]] + terms[at].name)
            role, end = word.role, term_ends[at]
            at += 1
            if (
                word.is_suffix and role == "N" and roles[-1:] == ["P"]
            ):  # 子ども + 用 starts a target
                roles[-1] = "N"
            if word.key:
                words.append(word)
                roles.append(as_written.get(text[start:end], role) if role in "dt!" else role)
                starts.append(start)
                ends.append(end)
            elif role == "x" and ends:  # ます
                ends[-1] = end
        return words, _IF.sub("b", "".join(roles).replace("fe", "fk")), starts, ends

    def _longest(self, terms: list[Word], first: int) -> tuple[Word, int]:
        """Return the longest entry that starts at `first`, and the index of its last term."""
        entries, beginnings = self.lexicon.entries, self.lexicon.beginnings
        key, found, last = terms[first].key, None, first
        for at in range(first + 1, len(terms)):
            if terms[at].key:
                key += terms[at].key
                if key in entries:
                    found, last = entries[key], at
                if key not in beginnings:
                    break
        return (with_role(found, terms[last].role) if found else terms[first]), last


def _mapped(spans: list[Span], shifts: Sequence[Shift]) -> list[Span]:
    if not (spans and shifts):
        return spans
    starts, ends = Rewrite("", shifts).source_spans(*np.array(spans).T)
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


@lru_cache(maxsize=4)
def _built_in_lexicon(analyzer: Analyzer) -> Lexicon:
    return Lexicon(analyzer)
