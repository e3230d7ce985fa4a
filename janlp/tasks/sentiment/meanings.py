"""What the word list says of each clause: a word's value, turned by its thing and by negation."""

import numpy as np

from janlp.arrays import Positions
from janlp.document.parsing.clauses import Clauses, latest
from janlp.tasks.sentiment.constructions import BY_THING, NO_TURN, turn
from janlp.tasks.sentiment.lexicon import EASY, HARD, LACKING, Lexicon

_EASE, _LACK, _NOT_BAD = 0.9, -0.8, 0.6


class Meanings:
    """`listed` has the lexicon's fields for each word, and the other arrays are of clauses."""

    def __init__(self, clauses: Clauses, lexicon: Lexicon) -> None:
        self._clauses, self.lexicon = clauses, lexicon
        self.marks = marks = lexicon.marks(clauses.words.table, clauses.ids, clauses.word_sentences)
        self.listed = listed = lexicon.fields.take(marks.entries)
        self._derive(marks.affixes.nonzero()[0])

        every = np.arange(len(listed))
        judges = listed["has_pairs"] | listed["is_own"] | listed["scale"]
        judges = (judges != 0) | (listed["value"] != 0) | (listed["denied"] != 0)
        only_helps = clauses.are("ONLY_HELPS") & (marks.firsts == every)
        only_helps[clauses.cores] = False
        self.judges = clauses.last(judges & ~only_helps, clauses.cores)
        """The word that judges, or else the core."""
        self.things = clauses.last((listed["more"] != 0) | (listed["value"] != 0), clauses.cores)
        """The word that tells whether much of what a clause names is good."""
        self.objects = clauses.dependents(clauses.are("WO_CASE").take(clauses.tails))

        # An idiom such as 申し分ない holds its own negator.
        own = listed.take(self.judges)
        is_after = every >= marks.firsts.take(self.judges).take(clauses.of_words)
        self.is_negated = clauses.count(clauses.is_negator & is_after) % 2 == 1
        denials = clauses.are("NOT_NAI").cumsum()
        self.is_negated &= denials.take(self.judges) == denials.take(marks.firsts[self.judges])
        self.is_own = own["is_own"] != 0
        """Whether one of the user's words gave the value."""
        self.is_composed = np.zeros(len(clauses), np.bool_)
        values = self._said_of_things(own)
        if self.is_own.any():
            self._hand_to_predicates(values)
        denied = np.where(values > 0, np.minimum(-values, _LACK), np.minimum(-values, _NOT_BAD))
        denied = np.where((own["denied"] != 0) & ~self.is_composed, own["denied"], denied)
        self.values: np.ndarray = np.where(self.is_negated, denied, values)
        """Above 0 for praise and below 0 for a complaint, if the clause is the writer's verdict."""
        self.turns = np.where(values * own["value"] < 0, BY_THING, NO_TURN)
        """What overrules the word's own value, as constructions.py names it."""
        turn(clauses, self.values, self.turns, self.is_composed, own["scale"])

    def _derive(self, words: Positions) -> None:
        """Give 壊れやすい and 不親切 their meanings from those of their stems."""
        listed, affixes = self.listed, self.marks.affixes.take(words)
        stems = self.lexicon.fields.take(self.marks.stems.take(words))
        good = np.sign(stems["value"] + stems["more"] - stems["denied"])
        ease = np.where(good < 0, -_EASE, _EASE)
        values = np.select(
            [affixes == EASY, affixes == HARD, affixes == LACKING], [ease, -ease, _LACK * good]
        )
        is_new = listed["is_own"].take(words) == 0
        listed["value"][words[is_new]] = values[is_new]
        listed["is_own"][words] |= stems["is_own"] * (good != 0)
        listed["category"][words] += stems["category"] * (listed["category"].take(words) == 0)

    def _hand_to_predicates(self, values: np.ndarray) -> None:
        """Judge a user's noun by the verb that affirms or denies it: 結露はなかった."""
        clauses = self._clauses
        is_case = clauses.are("MARKS_SUBJECT") | clauses.are("WO_CASE")
        heads = np.where(is_case.take(clauses.tails) & ~clauses.is_predicate, clauses.heads, -1)
        # The parser may part a noun from its own verb: 完食 | できない.
        does_next = np.append(clauses.are("DOES_SO"), False).take(self.judges + 1)
        heads = np.where(does_next & (self.judges == clauses.lasts), clauses.beside(1), heads)
        nouns = (self.is_own & (values != 0) & (heads >= 0)).nonzero()[0]
        heads = heads.take(nouns)
        is_light = (clauses.are("DOES_SO") | clauses.are("THINKS")).take(clauses.cores.take(heads))
        is_taken = is_light | (self.is_own & self.is_composed).take(heads)
        light = heads[is_light]
        values[light] = values[nouns[is_light]]
        self.is_own[light] = self.is_composed[light] = True
        values[nouns[is_taken]] = 0

    def _said_of_things(self, own: np.ndarray) -> np.ndarray:
        """Give 多い or 早い the value that it has for the nearest thing that tells."""
        clauses, entries = self._clauses, self.marks.entries
        values = own["value"].copy()
        asking = (own["scale"] | own["has_pairs"]).nonzero()[0]
        before = self.marks.firsts.take(self.judges.take(asking)) - 1
        before[before < clauses.firsts.take(asking)] = -1
        subjects, previous = clauses.subjects.take(asking), clauses.beside(-1).take(asking)
        has_owner = (subjects > 0) & (clauses.heads.take(subjects - 1, mode="clip") == subjects)
        others = [subjects, np.where(has_owner, subjects - 1, -1), self.objects.take(asking)]
        others.append(np.where(clauses.heads.take(previous) == asking, previous, -1))
        # A change in figures is far from its thing: 売上高は前期比5%減の30億円.
        has_more = self.listed["more"].take(self.things) != 0
        topics = latest(has_more & clauses.are("MARKS_SUBJECT").take(clauses.tails)).take(asking)
        is_change = (own["value"].take(asking) == 0) & ~clauses.are("ONLY_HELPS")[
            self.judges[asking]
        ]
        others.append(np.where(is_change & (topics >= clauses.openings.take(asking)), topics, -1))
        cores, things = np.append(clauses.cores, -1), np.append(self.things, -1)
        choices = [(before, before), *((cores.take(each), things.take(each)) for each in others)]
        said, scales = entries.take(self.judges.take(asking)), own["scale"].take(asking)
        for core, thing in reversed(choices):
            other = self.listed.take(thing)
            more = np.where(other["more"], other["more"], np.sign(other["value"]))
            paired = self.lexicon.pair_values(said, entries.take(core)) * own["has_pairs"][asking]
            found = np.where(paired, paired, scales * more) * (core >= 0)
            at = found.nonzero()[0]
            values[asking[at]], self.is_composed[asking[at]] = found[at], True
            self.is_own[asking[at]] = (other["is_own"][at] | own["is_own"][asking[at]]) != 0
        return values
