"""Texts as the rules read them: words and idioms, each with a letter, and what is negated."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from janlp.document.document import DocumentBlock
from janlp.engines import tags
from janlp.tasks.sentiment.lexicon import Lexeme, Lexicon, with_role
from janlp.terms.analyzer import Analyzer
from janlp.terms.blocks import TermBlock
from janlp.text.offsets import Rewrite, Shift

_EVERY_CLASS = sorted(set(tags.UPOS.values()))
_SENTENCE_END, _SPACE = Lexeme("", "", "."), Lexeme("", "", ",")
# After these a gap is no pause: 海鮮丼がとても⏎美味しかった.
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
    words: list[Lexeme]
    roles: str
    starts: list[int]
    ends: list[int]
    negations: list[Span]
    """For each negated word, where it starts and where its negator ends."""
    shifts: Sequence[Shift]
    """The way back to the text as written."""

    def as_written(self, start: int, end: int) -> Span:
        """Return where a span of `text` is in the text as written."""
        if not self.shifts:
            return start, end
        return Rewrite(self.text, self.shifts).listed_source_spans([(start, end)])[0]


class PassageMaker:
    """Reads texts with the tokenizer and the cleaning of `analyzer`."""

    def __init__(self, analyzer: Analyzer) -> None:
        self.analyzer = analyzer.variant(
            pos=_EVERY_CLASS, form="standard", lowercase=False, set_words=True
        )
        self._negating = analyzer.variant(negation=True)
        self.lexicon = _built_in_lexicon(self.analyzer)

    def passages(self, document: DocumentBlock) -> Iterator[Passage]:
        """Yield a passage for each text of `document`."""
        texts, block = document.texts, self.analyzer.block(document, places=True)
        assert block.places is not None
        codes = block.ids.astype(np.int64) << 8 | block.places.kinds
        distinct, uses = np.unique(codes, return_inverse=True)
        look_up, names = self.lexicon.word, block.names
        known = [look_up(names[code >> 8], chr(code & 255)) for code in distinct.tolist()]
        words = list(map(known.__getitem__, uses.tolist()))
        starts, ends = block.places.starts.tolist(), block.places.ends.tolist()
        opens = _opens_sentence(document, block)
        negations, good = self._negations(document), look_up("良い", tags.ADJECTIVE)
        normalizer = self.analyzer.normalizer
        for row, (first, stop) in enumerate(pairwise(block.bounds.tolist())):
            # The rules also read letters, which must not depend on their width or composition.
            text, shifts = normalizer.rewrite(texts[row]) if normalizer else Rewrite(texts[row])
            own, negated = slice(first, stop), negations.get(row, [])
            if shifts:
                onward = Rewrite(text, [(c, d, a, b) for a, b, c, d in shifts])
                moved = onward.source_spans(*(p[own] for p in block.places[:2]))
                starts[own], ends[own] = (places.tolist() for places in moved)
                negated = onward.listed_source_spans(negated)
            for misread in _GOOD.finditer(text):
                span = misread.span(misread.lastindex or 0)
                at = bisect_left(starts, span[0], first, stop)
                if at < stop and (starts[at], ends[at]) == span:
                    words[at] = good
            joined = self._joined(text, words[own], starts[own], ends[own], opens[own])
            yield Passage(text, *joined, negated, shifts)

    def _negations(self, document: DocumentBlock) -> dict[int, list[Span]]:
        words = self._negating.words(document)
        starts, ends = words.spans(*words.negated)
        spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
        bounds = enumerate(pairwise(words.bounds(words.negated[0]).tolist()))
        return {row: spans[first:stop] for row, (first, stop) in bounds if first < stop}

    def _joined(
        self,
        text: str,
        terms: list[Lexeme],
        term_starts: list[int],
        term_ends: list[int],
        opens: list[bool],
    ) -> tuple[list[Lexeme], str, list[int], list[int]]:
        """Make one word of the longest entry at each place, and one of each gap."""
        beginnings, as_written = self.lexicon.beginnings, self.lexicon.as_written
        words: list[Lexeme] = []
        starts: list[int] = []
        ends: list[int] = []
        roles: list[str] = []
        at, end, count = 0, 0, len(terms)
        while at < count:
            word, start = terms[at], term_starts[at]
            gap = None
            if opens[at] and roles:
                gap = None if roles[-1] == "." else _SENTENCE_END
            elif start > end and roles and roles[-1] not in _UNFINISHED:
                gap = None if word.name.isascii() and words[-1].name.isascii() else _SPACE
            if gap:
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
            # 子ども + 用 starts a target.
            if word.is_suffix and role == "N" and roles[-1:] == ["P"]:
                roles[-1] = "N"
            if word.key:
                words.append(word)
                roles.append(as_written.get(text[start:end], role) if role in "dt!" else role)
                starts.append(start)
                ends.append(end)
            elif role == "x" and ends:  # ます
                ends[-1] = end
        return words, _IF.sub("b", "".join(roles).replace("fe", "fk")), starts, ends

    def _longest(self, terms: list[Lexeme], first: int) -> tuple[Lexeme, int]:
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


def _opens_sentence(document: DocumentBlock, block: TermBlock) -> list[bool]:
    """Flag the first term of each sentence."""
    assert block.places is not None
    rows, starts, _ = document.sentences.T
    term_rows = np.arange(len(document)).repeat(np.diff(block.bounds))
    opens = np.zeros(len(term_rows) + 1, bool)
    opens[(term_rows << 32 | block.places.starts).searchsorted(rows << 32 | starts)] = True
    return opens.tolist()


@lru_cache(maxsize=4)
def _built_in_lexicon(analyzer: Analyzer) -> Lexicon:
    return Lexicon(analyzer)
