"""What an opinion is about. It is often no subject: 案内を増やして, 綺麗な部屋, 朝食最高."""

from typing import NamedTuple

import numpy as np

from janlp.arrays import Positions, ranges
from janlp.tasks.sentiment.facts import SidedModel, Sides, columns
from janlp.tasks.sentiment.judging import COMPLAINT, REQUEST, Judgement
from janlp.tasks.sentiment.lexicon import PERSON, TIME, VAGUE

_BEFORE, _AFTER = 14, 3  # how many clauses away a target may be
_LONGEST_LIST = 8
NONE, INSIDE, ALONE, OWNED, DESCRIBED = range(5)
"""A target is missing; in the clause itself; another one's noun; that after its owner and の; or a
vague noun after its verb."""
_NAMING_BONUS = 0.1  # The model leans to "none", and a named target helps more than it harms.
_DISTANCES = np.array([1, 2, 3, 5, 8])

# c is the clause and t the target. th is its head, and tp and tn stand before and after it.
# p stands before c, and s is c's subject. k is of the pair.
TARGET_MODEL = SidedModel(
    "targets",
    """
    k.form k.form+k.kind k.place+k.tie k.tie+t.tail k.tie+t.tail+k.kind k.tie+t.tail+c.kind
    k.tie+t.tail+c.key k.tie+t.ending k.tie+t.tail+c.link k.tie+t.tail+s.tail k.tie+t.tail+t.sort
    k.tie+t.tail+t.pos k.tie+t.tail+k.topics k.tie+t.tail+k.predicates k.tie+t.tail+c.mood
    k.tie+t.tail+k.rank k.place+t.tail+t.mark k.place+t.ending+t.closes k.tie+c.key
    k.tie+c.link+c.kind k.tie+t.tail+th.link+th.sign+c.sign k.tie+t.tail+th.kind+c.kind
    k.tie+t.tail+th.key k.tie+t.tail+c.cluster k.tie+t.tail+c.category k.tie+t.tail+t.more+c.scale
    k.tie+t.tail+t.value k.tie+t.tail+p.tail k.side+t.core k.side+t.core+t.tail k.side+t.core+c.key
    k.side+t.cluster k.side+t.group k.side+t.last k.side+t.pos k.side+t.sort
    k.side+t.category+c.category k.side+t.first k.side+t.category+c.key k.side+t.more
    k.side+t.tail+tp.link+tp.kind k.side+t.core+tp.link k.side+t.tail+tn.sort+tn.tail
    k.side+t.tail+t.opens k.side+t.predicate+t.tail k.side+t.core+k.kind k.form+t.core+tp.link
    k.form+t.sort+tp.link k.form+tp.core+tp.link k.form+tp.pos+tp.link k.form+tp.sort+tp.link
    k.form+t.cluster+tp.link k.form+t.category+tp.link k.form+k.length+tp.link k.form+c.key
    k.form+c.key+c.negated k.form+c.kind+c.link k.form+c.gist k.form+c.category k.form+c.cluster
    k.form+s.sort+s.tail k.form+s.core k.form+s.pos k.form+p.tail k.form+p.key+p.tail
    k.form+c.before k.form+c.opens+c.kind k.form+c.value+c.pos
    """,
    bits=18,
)


class Choices(NamedTuple):
    """Choice i is for the opinion `owners[i]`, and has the words from `firsts[i]` to `lasts[i]`."""

    owners: Positions
    clauses: Positions
    forms: Positions
    firsts: Positions
    lasts: Positions

    def take(self, places: Positions) -> "Choices":
        return Choices(*(each.take(places) for each in self))


class Targets:
    """Of the opinions of `kinds` that some clauses hold."""

    def __init__(self, judgement: Judgement, opinions: Positions, kinds: Positions) -> None:
        self._judgement, self.kinds = judgement, kinds
        self._clauses = clauses = judgement.clauses
        conditions = clauses.dependents(clauses.are("IF_LINK").take(clauses.tails)).take(opinions)
        asks_itself = clauses.count(clauses.are("ASKS_FOR")).take(opinions) > 0
        self.contents = np.where(
            (kinds == REQUEST) & (conditions >= 0) & ~asks_itself, conditions, opinions
        )
        """The clause that says what is judged or wanted: the あれば of あれば嬉しい."""
        self._is_noun = clauses.is_noun
        self._starts = clauses.compound_starts

    def choices(self) -> Choices:
        clauses, own, meanings = self._clauses, self.contents, self._judgement.meanings
        least = np.maximum(clauses.openings.take(own), own - _BEFORE)
        owners, others = ranges(
            least, np.minimum(clauses.roots.take(own), own + _AFTER) + 1 - least
        )
        lasts = clauses.cores.take(others)
        is_noun = self._is_noun.take(lasts) & (others != own.take(owners))
        # A time or a person that belongs to another predicate is only a circumstance.
        is_setting = np.isin(meanings.listed["sort"].take(lasts), [TIME, PERSON])
        is_noun &= (
            ~is_setting
            | (clauses.heads.take(others) == own.take(owners))
            | (others > own.take(owners))
        )
        owners, others, lasts = owners[is_noun], others[is_noun], lasts[is_noun]
        alone = owners, others, np.full(len(owners), ALONE), self._starts.take(lasts), lasts

        before = clauses.cores.take(others - 1)
        is_owned = clauses.are("OWNER_NO").take(alone[3] - 1) & (alone[3] - 2 == before)
        at = (
            is_owned & self._is_noun.take(before) & (others > clauses.openings.take(others))
        ).nonzero()[0]
        owned = owners[at], others[at], np.full(len(at), OWNED), self._starts[before[at]], lasts[at]

        ends = (
            np.minimum(
                meanings.marks.firsts.take(meanings.judges.take(own)), clauses.cores.take(own)
            )
            - 1
        )
        is_inside = (ends >= clauses.firsts.take(own)) & self._is_noun.take(ends)
        at = (is_inside & ~clauses.are("OPENS_NOUN").take(ends)).nonzero()[0]
        inside = at, own[at], np.full(len(at), INSIDE), self._starts[ends[at]], ends[at]

        every = np.arange(len(own))
        none = every, own, np.full(len(own), NONE), np.full(len(own), -1), np.full(len(own), -1)
        found = Choices(*map(np.concatenate, zip(none, inside, alone, owned, strict=True)))
        return found.take(found.owners.argsort(kind="stable"))

    def sides(self, choices: Choices) -> Sides:
        clauses, facts = self._clauses, self._judgement.facts
        own, others = self.contents.take(choices.owners), choices.clauses
        heads, subjects = np.append(clauses.heads, -1), np.append(clauses.subjects, -1)
        mine, theirs = heads.take(own), heads.take(others)
        ties = (
            *(subjects.take(own) == others, theirs == own, mine == others),
            *((theirs == mine) & (mine >= 0), (theirs >= 0) & (heads.take(theirs) == own)),
            *(subjects.take(theirs) == others, theirs > own),
        )
        side = np.where(own == others, choices.forms, 2 + (others > own))
        lefts, rights = np.minimum(own, others), np.maximum(own, others)

        def between(flags: np.ndarray) -> np.ndarray:
            counts = flags.cumsum()
            return (counts.take(rights - 1) - counts.take(lefts)).clip(0, 2)

        pair = columns(
            form=choices.forms,
            side=side,
            kind=self.kinds.take(choices.owners),
            place=_DISTANCES.searchsorted(rights - lefts) * 4 + side,
            tie=(np.packbits(ties, 0, "little")[0] * (own != others)).astype(np.int64) * 4 + side,
            topics=between(clauses.are("MARKS_SUBJECT").take(clauses.tails)),
            predicates=between(clauses.is_predicate),
            rank=between(self._is_noun.take(clauses.cores)),
            length=np.minimum(clauses.cores.take(others) - clauses.firsts.take(others), 2),
        )
        previous, following = clauses.beside(-1), clauses.beside(1)
        places = {"c": own, "t": others, "th": theirs, "s": subjects.take(own)}
        places |= {
            "p": previous.take(own),
            "tp": previous.take(others),
            "tn": following.take(others),
        }
        return {"k": (pair, np.arange(len(own))), **{k: (facts, at) for k, at in places.items()}}

    def best(self) -> Choices:
        """Return each opinion's target."""
        choices = self.choices()
        scores = TARGET_MODEL.of(self.sides(choices))[:, 0] - _NAMING_BONUS * (
            choices.forms == NONE
        )
        order = np.lexsort((scores, choices.owners))
        stops = choices.owners.searchsorted(np.arange(len(self.contents)), "right")
        return self._without_vagueness(choices.take(order.take(stops - 1)))

    def _without_vagueness(self, chosen: Choices) -> Choices:
        """ところ needs the 食べる before it, and こと names nothing."""
        clauses, before = self._clauses, np.maximum(chosen.clauses - 1, 0)
        is_vague = self._judgement.meanings.listed["sort"].take(chosen.lasts) == VAGUE
        is_vague &= (chosen.forms == ALONE) & (chosen.firsts == chosen.lasts)
        is_formal = is_vague & clauses.are("MATTER").take(chosen.lasts)
        # So does the 店 of 閉まっている店が多い. A bare suffix is left of a name that was removed.
        own, meanings = self.contents.take(chosen.owners), self._judgement.meanings
        is_many = meanings.listed["scale"].take(meanings.judges.take(own)) > 0
        is_vague |= (
            is_many & (self.kinds.take(chosen.owners) == COMPLAINT) & (chosen.forms == ALONE)
        )
        is_formal |= (
            (chosen.firsts == chosen.lasts)
            & clauses.are("ENDS_NOUN").take(chosen.lasts)
            & (chosen.forms == ALONE)
            & (meanings.listed["category"].take(chosen.lasts) == 0)
        )
        is_described = is_vague & ~is_formal & (clauses.heads.take(before) == chosen.clauses)
        is_described &= clauses.are("ENDS_PREDICATE").take(clauses.lasts.take(before))
        is_described &= before != own
        return chosen._replace(
            forms=np.select([is_formal, is_described], [NONE, DESCRIBED], chosen.forms),
            firsts=np.select(
                [is_formal, is_described], [-1, clauses.firsts[before]], chosen.firsts
            ),
            lasts=np.where(is_formal, -1, chosen.lasts),
        )

    def with_listed(self, chosen: Choices) -> Choices:
        """Add the nouns that are listed with each: 温泉と料理, 部屋も風呂も."""
        clauses, found = self._clauses, [chosen]
        is_also, every = clauses.are("ALSO_MO").take(clauses.tails), np.arange(len(clauses))
        is_bare = (clauses.tails == clauses.cores) & clauses.are("PAUSES").take(clauses.lasts)
        is_linked = clauses.are("LINKS_NOUNS").take(clauses.tails) & (
            clauses.tails == clauses.cores + 1
        )
        lists = self._is_noun.take(clauses.cores) & (self._judgement.facts["sort"][:-1] == 0)
        earlier = clauses.dependents(
            lists & (is_bare | is_linked) & (self._judgement.meanings.values == 0)
        )
        shares = is_also & (is_also & lists).take(every - 1) & (clauses.beside(-1) >= 0)
        earlier = np.where(shares, every - 1, earlier)
        last = chosen.take((chosen.forms >= ALONE).nonzero()[0])
        for _ in range(_LONGEST_LIST):
            last = last.take((earlier.take(last.clauses) >= 0).nonzero()[0])
            if not len(others := earlier.take(last.clauses)):
                break
            ends = clauses.cores.take(others)
            last = Choices(last.owners, others, np.full(len(ends), ALONE), self._starts[ends], ends)
            found.append(last)
        whole = Choices(*map(np.concatenate, zip(*found, strict=True)))
        return whole.take(np.lexsort((whole.firsts, whole.owners)))
