"""A block's phrases, with each predicate joined to all that only helps it: 狭くなったと思う.

>>> from janlp import Analyzer
>>> analyzer = Analyzer(negation=True)
>>> clauses = Clauses(analyzer.words(analyzer.document(["部屋は広くないと思う"])))
>>> clauses.subjects.tolist(), clauses.is_negated.tolist()
([-1, 0], [False, True])
"""

import re

import numpy as np

from janlp.arrays import Positions
from janlp.document.classes import flags, word_classes
from janlp.document.document import Words, layer
from janlp.document.grammar import grammar
from janlp.document.parsing.syntax import Syntax
from janlp.document.parsing.traits import TRAITS, word_traits
from janlp.engines import tags
from janlp.engines.table import END_OF_TEXT

_RULES = grammar("clauses")
_NOUNS = list((tags.NOUN + tags.PROPER_NOUN + tags.NOUN_SUFFIX).encode())
_MENDED = {
    "stem_as_noun": "PLAIN_THING",
    "marks_stem": "GA_CASE",
    "although": "NONI_LINK",
    "if_so": "IF_LINK",
    "kindly_did": "FAVOURS",
}
_CARRIED_ON = _RULES.compile(f"(?=({_RULES.source('carried_on')}))")  # Matches may overlap.


class Clauses:
    """Clause i has the visible words from `firsts[i]` to `lasts[i]`. A noun's phrase is one too.

    Where an array points to a clause, -1 is none.
    """

    def __init__(self, words: Words) -> None:
        self.words = words
        self.places = places = words.visible
        """Where each visible word is among `words`."""
        self.ids = words.ids.take(places)
        self.traits = dict(zip(TRAITS, word_traits(words.table)(self.ids), strict=True))
        self.word_sentences: Positions = words.sentence_numbers.take(places)
        self.letters = _mended(
            word_classes(words.table).letters(self.ids, "clauses"), self.word_sentences
        )

        syntax = Syntax(words.document)
        phrases, cut = syntax.phrases, syntax.words
        # The parser reads the engine's words, of which several may be one here.
        starts = words.table.edges(cut.words.ids).take(cut.places)
        own = words.table.ends(words.ids).take(places).searchsorted(starts, "right")
        firsts = own.take(phrases.firsts)
        negated, negators = (places.searchsorted(each) for each in words.negated)

        is_carried = self._is_carried_on(negated, negators)
        opens = ~is_carried.take(firsts)
        opens |= cut.opens_sentence.take(phrases.firsts)
        opens[1:] &= firsts[1:] > own.take(phrases.lasts[:-1])
        leads, of_phrases = opens.nonzero()[0], np.append(opens.cumsum() - 1, -1)
        self.firsts: Positions = firsts.take(leads)
        self.lasts: Positions = np.append(self.firsts, len(places))[1:] - 1
        self.of_words: Positions = np.arange(len(leads)).repeat(self.lasts - self.firsts + 1)
        self.is_noun = self.are("IN_NOUN") | np.isin(words.kinds.take(places), _NOUNS)
        """Of each word."""
        is_latin = self.traits["first"] < 128
        self._is_set_off = (np.diff(places, prepend=-1) > 1) & ~(
            is_latin & np.append(False, is_latin)[:-1]
        )
        self.cores: Positions = self._cores(own.take(phrases.lasts.take(leads)), is_carried[:-1])
        """The word that carries each one's meaning."""
        self.tails = self.last(~self.are("ANY_SILENCE"), self.cores)
        """Each one's last word that is no punctuation."""

        sentences = phrases.sentences.take(leads)
        self.openings: Positions = sentences.searchsorted(sentences)
        self.roots: Positions = sentences.searchsorted(sentences, "right") - 1
        text_ends = (words.ids == END_OF_TEXT).nonzero()[0]
        self.rows: Positions = text_ends.searchsorted(places.take(self.firsts))
        """The position of each one's text."""

        ends = np.append(leads, len(phrases))[1:] - 1
        self.heads: Positions = of_phrases.take(syntax.heads.take(ends))
        self.subjects: Positions = np.full(len(leads), -1)
        subjects = of_phrases.take(syntax.subjects)
        has_one = ((subjects >= 0) & (subjects != of_phrases[:-1])).nonzero()[0][::-1]
        self.subjects[of_phrases.take(has_one)] = subjects.take(has_one)  # The first phrase's wins.
        self.is_predicate = np.bincount(of_phrases[:-1], phrases.is_predicate, len(leads)) > 0
        self.is_negator = np.zeros(len(places), np.bool_)
        """Flags the last word of each negation."""
        self.is_negator[negators] = True
        self.is_negator[self.matches("surely_should")[1] - 1] = False
        self.is_negated = self.count(self.is_negator) % 2 == 1

    def __len__(self) -> int:
        return len(self.firsts)

    def are(self, word_class: str) -> np.ndarray:
        """Flag the words of a class in data/grammar/clauses.txt."""
        return np.frombuffer(self.letters.translate(flags("clauses", word_class)), np.bool_)

    def matches(self, rule: str) -> tuple[Positions, Positions]:
        """Return the first word of each match of a rule within a sentence, and the one after it."""
        return _matches(getattr(_RULES, rule), self.letters, self.word_sentences)

    @layer
    def compound_starts(self) -> Positions:
        """For each word, the first of the nouns that run up to it in its clause."""
        is_noun = self.is_noun
        # A stem or a sign is part of a noun if that goes on: 使いやすさ, USB-C.
        joins = (
            self.are("JOINING_SIGN")
            & np.append(is_noun[1:], False)
            & np.append(False, is_noun[:-1])
        )
        joins |= self.are("MAY_BE_STEM") & np.append(self.are("ENDS_NOUN")[1:], False)
        starts = np.maximum(earlier(~is_noun & ~joins) + 1, latest(self._is_set_off))
        return np.maximum(starts, self.firsts.take(self.of_words))

    def count(self, values: np.ndarray) -> Positions:
        """Add up each clause's `values`, of which every word has one."""
        return np.diff(values.cumsum(dtype=np.int64).take(self.lasts), prepend=0)

    def last(self, is_wanted: np.ndarray, otherwise: Positions | int) -> Positions:
        """Return each clause's last wanted word."""
        found = latest(is_wanted).take(self.lasts)
        return np.where(found >= self.firsts, found, otherwise)

    def beside(self, step: int) -> Positions:
        """Return the clause that is `step` after each one in its sentence."""
        others = np.arange(len(self)) + step
        return np.where((self.openings <= others) & (others <= self.roots), others, -1)

    def dependents(self, is_wanted: np.ndarray) -> Positions:
        """Return the nearest wanted clause that depends on each one."""
        found, wanted = np.full(len(self) + 1, -1), is_wanted.nonzero()[0]
        found[self.heads.take(wanted)] = wanted
        return found[:-1]

    def spans(self, firsts: Positions, lasts: Positions) -> tuple[Positions, Positions]:
        """Return where runs of words, in any order, start and end in their texts as written."""
        order = firsts.argsort(kind="stable")
        found = np.empty((2, len(order)), np.int64)
        found[:, order] = self.words.spans(self.places[firsts[order]], self.places[lasts[order]])
        return found[0], found[1]

    def _cores(self, phrase_ends: Positions, is_carried: np.ndarray) -> Positions:
        """Return the last word before each one's first particle or ending, but for a helper."""
        every, is_grammar = self.ids, self.are("ONLY_GRAMMAR")
        is_content = ~is_grammar & ~self.are("ANY_SILENCE")
        starts = np.append(is_content.nonzero()[0], len(every))
        starts = starts.take(starts.searchsorted(self.firsts))
        starts = np.where(starts <= self.lasts, starts, self.firsts)
        stops = np.append((is_grammar | is_carried | self._is_set_off).nonzero()[0], len(every))
        stops = np.minimum(stops.take(stops.searchsorted(starts, "right")), phrase_ends + 1)
        carries = latest(
            is_content & (self.is_noun | ~self.are("ONLY_HELPS")) & ~self.are("AFTER_STEM")
        )
        return np.maximum(carries.take(np.maximum(stops - 1, 0)), starts)

    def _is_carried_on(self, negated: Positions, negators: Positions) -> np.ndarray:
        """Flag the words that go on with the predicate before them."""
        starts, stops = _matches(_CARRIED_ON, self.letters, self.word_sentences)
        # The noun of 売店がない holds the negation, but is no predicate.
        is_said = self.are("MAY_BE_DENIED").take(negated)
        firsts = np.append(starts, negated[is_said]) + 1
        stops = np.append(stops, negators[is_said] + 1)
        size = len(self.ids) + 1
        return (np.bincount(firsts, None, size) - np.bincount(stops, None, size)).cumsum() > 0


def latest(is_wanted: np.ndarray) -> Positions:
    """Return the last wanted place up to each one, or -1."""
    return np.maximum.accumulate(np.where(is_wanted, np.arange(len(is_wanted)), -1))


def earlier(is_wanted: np.ndarray) -> Positions:
    """Return the last wanted place before each one, or -1."""
    return np.append(-1, latest(is_wanted))[:-1]


def later(is_wanted: np.ndarray) -> Positions:
    """Return the first wanted place after each one, or -1."""
    return np.append(is_wanted.nonzero()[0], -1).take(is_wanted.cumsum())


def _matches(
    pattern: re.Pattern[bytes], letters: bytes, sentences: Positions
) -> tuple[Positions, Positions]:
    """Each sentence is read by itself."""
    places = np.arange(len(letters)) + sentences
    parted = np.full(len(letters) and places[-1] + 1, ord("\n"), np.uint8)
    parted[places] = np.frombuffer(letters, np.uint8)
    spans = [match.span(pattern.groups) for match in pattern.finditer(parted.tobytes())]
    firsts, stops = places.searchsorted(np.array(spans, np.int64).reshape(-1, 2).T)
    return firsts, stops


def _mended(letters: bytes, sentences: Positions) -> bytes:
    """Change the classes that a word's neighbours gainsay."""
    mended = np.frombuffer(letters, np.uint8).copy()
    for rule, word_class in _MENDED.items():
        mended[_matches(getattr(_RULES, rule), letters, sentences)[0]] = getattr(
            _RULES, word_class
        )[0]
    return mended.tobytes()
