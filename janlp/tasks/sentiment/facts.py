"""What the trained models know of clauses and of their words, by name."""

import re
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from janlp.arrays import Floats, Positions
from janlp.document.parsing.clauses import Clauses, earlier, latest
from janlp.document.scorer import Facts, Model
from janlp.tasks.sentiment.constructions import FULFILLED, GREETING
from janlp.tasks.sentiment.meanings import Meanings

Columns = Mapping[str, np.ndarray]
Sides = Mapping[str, tuple[Columns, Positions]]
"""For each side of some decisions, as their subjects: what is known, and where each one's is."""

# The classes that make a clause's `mood`. The first tell what is not plainly stated.
_UNREAL = "ASKS_FOR", "WANT_TAI", "IF_LINK", "ASKING", "SAYS_SO", "SIDE_HOU"
_MOODS = *_UNREAL, "PAST_TA", "EXCEEDS", "FAVOURS", "SEEMS_SO", "BECOMES"
_DEGREES = np.array([-1.2, -0.5, -0.01, 0.01, 0.5, 1.2])
_SIZES = np.array([1, 2, 3, 5, 8, 13])


class SidedModel(Model):
    """A model in data/models/opinions/, whose features name each fact as `side.name`.

    The features `of_words` are added up over the words of a decision, and share its weights.
    """

    def __init__(self, name: str, features: str, of_words: str = "", *, bits: int) -> None:
        facts = sorted(set(re.split(r"[+\s]+", features.strip())))
        super().__init__(f"opinions/{name}", facts, features, bits)
        self._facts = [fact.split(".") for fact in facts]
        self.of_words = SidedModel(name, of_words, bits=bits) if of_words else self

    def facts(self, sides: Sides, decisions: Positions) -> Facts:
        places = {side: own.take(decisions) for side, (_, own) in sides.items()}
        facts = np.empty((len(self._facts), len(decisions)), np.uint32)
        for row, (side, name) in zip(facts, self._facts, strict=True):
            row[:] = sides[side][0][name].take(places[side])
        return facts

    def of(self, sides: Sides, words: "DecisionWords | None" = None) -> Floats:
        """Return a row of scores for each decision."""
        scores = self.scores(partial(self.facts, sides), decisions_in(sides))
        if words:
            self.of_words.weights = self.weights  # Read once, and new after training.
            for column, own in zip(scores.T, self.of_words.of(words.sides).T, strict=True):
                column += np.bincount(words.owners, own, len(scores))
        return scores


class DecisionWords(NamedTuple):
    """The words of some decisions, and whose each one is."""

    sides: Sides
    owners: Positions


def decisions_in(sides: Sides) -> Positions:
    return np.arange(len(next(iter(sides.values()))[1]))


def columns(**values: np.ndarray) -> dict[str, np.ndarray]:
    """Make facts of arrays. Each gains a blank at its end, which -1 points to."""
    rows = np.zeros((len(values), len(next(iter(values.values()))) + 1), np.uint32)
    for row, own in zip(rows, values.values(), strict=True):
        row[:-1] = own
    return dict(zip(values, rows, strict=True))


def word_facts(clauses: Clauses, meanings: Meanings) -> dict[str, np.ndarray]:
    """Where a turn of phrase overrules a word, `key` tells of that turn and not of the word."""
    traits, listed, keys = clauses.traits, meanings.listed, meanings.marks.keys.copy()
    turned = meanings.turns.nonzero()[0]
    keys[meanings.judges.take(turned)] = keys[clauses.cores.take(turned)] = meanings.turns.take(
        turned
    )
    return columns(
        key=keys,
        word=meanings.marks.keys,
        value=_DEGREES.searchsorted(listed["value"]) + 1,
        **{name: listed[name] for name in ("more", "scale", "sort", "category")},
        **{
            name: traits[name]
            for name in ("role", "kind", "pos", "cluster", "group", "first", "last")
        },
        letter=np.frombuffer(clauses.letters, np.uint8),
    )


def clause_facts(clauses: Clauses, meanings: Meanings, words: Columns) -> dict[str, np.ndarray]:
    """`key` and the like are of the word that judges. `ending` is all that follows the core, and
    `gist` is that without what is only style. `tail` is the last word, and `link` its class."""
    cores, tails, judges, firsts = clauses.cores, clauses.tails, meanings.judges, clauses.firsts
    every, openings = np.arange(len(clauses)), clauses.openings
    places = np.arange(len(clauses.ids))
    is_after = (places > cores.take(clauses.of_words)) & ~clauses.are("ANY_SILENCE")
    keys, roles, letters = words["key"][:-1], words["role"], words["letter"]
    is_telling = is_after & ~clauses.are("ONLY_STYLE")
    is_telling[cores] = clauses.are("ASKS_FOR").take(cores)
    mood = np.zeros(len(clauses.ids), np.uint16)
    for bit, name in enumerate(_MOODS):
        mood |= (clauses.are(name) & is_telling).astype(np.uint16) << bit
    mood = np.bitwise_or.reduceat(mood, firsts) if len(firsts) else mood
    is_set_phrase = np.isin(meanings.turns, [GREETING, FULFILLED])  # They only look like wishes.
    mood *= ~is_set_phrase
    signs = np.sign(meanings.values).astype(np.int64)
    so_far = signs.cumsum()
    ends_in_but = clauses.are("BUT_LINK").take(tails)
    stretches = np.maximum(earlier(ends_in_but) + 1, openings)

    def is_earlier(flags: np.ndarray) -> np.ndarray:
        """Tell whether there is such a clause before this one, with no "but" between them."""
        return earlier(flags) >= stretches

    def after_core(step: int) -> np.ndarray:
        return keys.take(cores + step, mode="clip") * (cores + step <= tails)

    has_gap = (np.diff(clauses.places, append=0) > 1).take(clauses.lasts) & (every < clauses.roots)
    category = words["category"].take(clauses.last(words["category"][:-1] != 0, cores))
    is_plain = meanings.turns == 0
    return columns(
        **{name: words[name].take(judges) for name in ("key", "word")},
        **{name: words[name].take(judges) * is_plain for name in ("value", "scale")},
        **{name: words[name].take(cores) * is_plain for name in ("cluster", "group", "last")},
        **{name: words[name].take(cores) for name in ("kind", "pos", "sort")},
        core=keys.take(cores),
        first=keys.take(firsts),
        initial=words["first"].take(cores) * is_plain,
        before=keys.take(cores - 1) * (cores > firsts),
        category=category,
        more=words["more"].take(meanings.things) + 16 * words["value"].take(meanings.things),
        denied=meanings.listed["denied"].take(judges) != 0,
        verdict=_DEGREES.searchsorted(meanings.values) + 1,
        sign=signs + 2,
        composed=meanings.is_composed,
        negated=meanings.is_negated,
        ending=clauses.count(keys * is_after),
        gist=clauses.count(keys * (is_telling & is_after)),
        mood=mood,
        unreal=mood % 2 ** len(_UNREAL),
        second=after_core(1),
        third=after_core(2),
        tail=roles.take(tails),
        link=letters.take(tails),
        near_tail=roles.take(tails - 1) * (tails > firsts),
        mark=letters.take(clauses.lasts) * (clauses.lasts > tails) + 256 * has_gap,
        predicate=clauses.is_predicate + 1,
        opens=every == openings,
        closes=every == clauses.roots,
        size=_SIZES.searchsorted(clauses.roots - openings + 1),
        left=_SIZES.searchsorted(clauses.roots - every + 1),
        after_if=is_earlier(clauses.are("IF_LINK").take(tails)),
        after_more=is_earlier(clauses.are("MORE_SO").take(firsts)),
        after_but=stretches > openings,
        before_but=latest(ends_in_but).take(clauses.roots) >= every,
        earlier=np.sign(so_far - signs - (so_far - signs).take(openings)) + 1,
        later=np.sign(so_far.take(clauses.roots) - so_far) + 1,
    )
