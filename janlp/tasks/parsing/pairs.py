"""Which word goes with which predicate in a block of texts, by data/grammar/pairs.txt."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from janlp.arrays import Positions
from janlp.document.document import DocumentBlock, Words
from janlp.document.grammar import grammar
from janlp.document.parsing.syntax import Syntax
from janlp.document.spellings import usual_lemma
from janlp.engines.table import END_OF_TEXT
from janlp.terms.analyzer import Analyzer

PARTICLES = ("が", "を", "に", "で", "と", "へ", "から", "まで", "より")

_RULES = grammar("pairs")
_GA, _WO, _TO = map(PARTICLES.index, "がをと")
# ない and ありません are one verb, as are いない and おらず.
_LACKING = dict.fromkeys(_RULES.THERE_IS, "ある") | dict.fromkeys(_RULES.IS_PRESENT, "いる")
_LONGEST_PHRASE = 40  # in words. Of a longer one, the end is read.
_LONGEST_LIST = 20  # Each of its things may pair with each of many predicates.
_Pair = tuple[int, int, int]
"""A word, the place of a particle in `PARTICLES`, and a predicate."""


class _Parts(NamedTuple):
    """Where a phrase has its things, its particle and its predicate, and the rules it meets."""

    things: list[int]
    case: int | None
    predicate: int | None
    is_also: bool
    is_listed: bool
    is_plain: bool
    is_clipped: bool
    is_turned: bool
    is_wanted: bool


@lru_cache(maxsize=8192)
def _parts(letters: bytes) -> _Parts:
    case, predicate = _RULES.case_marked.search(letters), _RULES.predicate_word.search(letters)
    at = predicate and predicate.start()
    return _Parts(
        [thing.start() for thing in _RULES.thing.finditer(letters)],
        case and case.start("case"),
        at,
        bool(_RULES.also_marked.search(letters)),
        bool(_RULES.listed_thing.search(letters)),
        bool(_RULES.plain_thing.search(letters)),
        bool(at and _RULES.clipped_verdict.match(letters, at - 1)),
        bool(_RULES.turned_round.search(letters)),
        bool(_RULES.wanted_act.search(letters)),
    )


def find_pairs(analyzer: Analyzer, block: DocumentBlock) -> tuple[Positions, list[str]]:
    """Return a row each for the pairs' texts, words, particles and predicates; and some verbs.

    A word or a predicate is where it starts in its text. The verb of 売店がない has no term, since
    its noun holds the negation. Such a predicate is -1, and the list has its verb.
    """
    words = analyzer.words(block)
    letters = words.classes("pairs")
    lacks = list(_lacks(words, letters))
    found = [(thing, particle, -1) for thing, particle, _ in lacks]
    found += _Phrases(words, letters, Syntax(block)).pairs()
    things, particles, predicates = np.array(sorted(found), np.int64).reshape(-1, 3).T
    rows = (words.ids == END_OF_TEXT).nonzero()[0].searchsorted(things)
    starts, visible = np.full(len(words.ids) + 1, -1), words.visible
    starts[visible] = words.spans(visible, visible)[0]
    columns = rows, starts.take(things), particles, starts.take(predicates)
    return np.array(columns), [verb for _, _, verb in lacks]


class _Phrases:
    """A block's phrases, over the words of an analyzer."""

    def __init__(self, words: Words, letters: bytes, syntax: Syntax) -> None:
        phrases, cut = syntax.phrases, syntax.words
        # A word that is joined across phrases, such as 道の駅, is in the last of them.
        ends = words.table.ends(cut.words.ids).take(cut.places.take(phrases.lasts))
        stops = words.table.ends(words.ids).searchsorted(ends, "right").tolist()
        self._spans = [(max(a, b - _LONGEST_PHRASE), b) for a, b in pairwise([0, *stops])]
        self._parts = [_parts(letters[first:stop]) for first, stop in self._spans]
        self._subjects: list[int] = syntax.subjects.tolist()
        self._negated = set(words.negated[0].tolist())
        says = (phrases.is_predicate | (syntax.heads < 0) | (syntax.subjects >= 0)).tolist()
        self._cases: dict[int, dict[int, int]] = defaultdict(dict)
        """For a predicate, the particle of each phrase that depends on it."""
        self._listed: dict[int, list[int]] = defaultdict(list)
        """For the last phrase of a list, those that depend on it."""
        for at, (own, head) in enumerate(zip(self._parts, syntax.heads.tolist(), strict=True)):
            if head < 0:
                continue
            particle = None
            if own.case is not None:
                particle = PARTICLES.index(words.entry(self._spans[at][0] + own.case).lemma)
            if particle == _TO and self._parts[head].is_plain:
                self._listed[head].append(at)
            elif particle == _GA or (particle is not None and says[head]):  # 手順が不明のため
                self._cases[head][at] = particle
            elif own.is_listed and not (says[at] or says[head]):
                self._listed[head].append(at)
            elif (
                own.is_also and (other := self._subjects[head]) >= 0 and self._parts[other].is_also
            ):
                self._cases[head][at] = _GA  # 部屋も風呂も広い

    def pairs(self) -> Iterator[_Pair]:
        negated = self._negated
        for at, (own, (first, stop)) in enumerate(zip(self._parts, self._spans, strict=True)):
            if own.predicate is None:
                continue
            said = first + own.predicate
            if own.is_clipped:
                yield said - 1, _GA, said
            if cases := self._cases_of(at):
                # In 読み始めない, only the negated word tells the truth.
                said = min(negated.intersection(range(said, stop)), default=said)
                for phrase, particle in cases.items():
                    things = self._things(phrase)
                    yield from ((each, particle, said) for each in things if each not in negated)

    def _cases_of(self, predicate: int) -> dict[int, int]:
        own, subject = self._parts[predicate], self._subjects[predicate]
        written = cases = self._cases.get(predicate, {})
        if subject >= 0 and not own.is_clipped:
            cases = {subject: _GA} | written  # The particle that is written wins: 駅からは遠い.
        if (own.is_turned or own.is_wanted) and _WO not in cases.values():
            turned = cases if own.is_turned else written
            cases = cases | {phrase: _WO for phrase in turned if turned[phrase] == _GA}
        return cases

    def _things(self, last: int) -> Iterator[int]:
        """Yield the words of a phrase, and of those that are listed with it."""
        for phrase in (members := [last]):
            if things := self._parts[phrase].things:
                members += self._listed.get(phrase, ())[: _LONGEST_LIST - len(members)]
                yield from map(self._spans[phrase][0].__add__, things)


def _lacks(words: Words, letters: bytes) -> Iterator[tuple[int, int, str]]:
    """Yield each noun that holds its verb's negation, with a particle and that verb."""
    for thing, last in zip(*(column.tolist() for column in words.negated), strict=True):
        if not (lack := _RULES.lack.match(letters, thing, last + 1)):
            continue
        verb, particle = lack.end() - 1, _GA
        if lack["particle"]:
            written = words.entry(lack.start("particle")).lemma
            particle = PARTICLES.index(written) if written in PARTICLES else _GA
        if particle == _GA and (
            letters[verb] in _RULES.DOING or _RULES.turned_round.match(letters, verb)
        ):
            particle = _WO
        yield thing, particle, _LACKING.get(letters[verb]) or usual_lemma(words.entry(verb))
