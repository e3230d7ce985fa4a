"""A block's opinions, with their targets, their categories and the words that say them."""

import numpy as np

from janlp.arrays import Positions, ranges
from janlp.document.parsing.clauses import latest
from janlp.tasks.sentiment.facts import DecisionWords, SidedModel, Sides, columns
from janlp.tasks.sentiment.judging import NOTHING, REQUEST, Judgement
from janlp.tasks.sentiment.targets import INSIDE, NONE, Choices, Targets

# t is the target, w its last word, and x each word nearby. judging.py names the other sides.
CATEGORY_MODEL = SidedModel(
    "categories",
    """
    c.predicate c.word c.core c.word+c.negated c.category c.cluster c.initial c.before c.first
    c.gist c.category+t.category c.word+t.category c.word+w.word c.word+c.sign c.word+p.key
    c.kind+c.negated+k.kind w.word w.category w.cluster w.group w.first w.last t.first t.category
    t.category+k.kind s.key s.category p.key p.category q.key q.category a.key a.category b.category
    h.category h.key c.category+a.category+t.category
    """,
    "x.word x.category+k.place x.word+k.place",
    bits=16,
)
_LEAST_SCORE = -0.4  # Below it, the category is the general one.
_CONTEXT = 24  # in words


def category_sides(
    judgement: Judgement, places: Positions, kinds: Positions, chosen: Choices
) -> tuple[Sides, DecisionWords]:
    """Return what `CATEGORY_MODEL` takes for some judged clauses, whose targets are `chosen`."""
    clauses, own = judgement.clauses, judgement.judged.take(places)
    targets = np.where(chosen.forms == NONE, -1, chosen.clauses)
    sides = {side: (facts, at.take(places)) for side, (facts, at) in judgement.sides.items()}
    sides |= {"t": (judgement.facts, targets), "w": (judgement.words, chosen.lasts)}
    sides["k"] = columns(kind=kinds), np.arange(len(kinds))
    cores = clauses.cores.take(own)
    firsts = np.maximum(clauses.firsts.take(clauses.openings.take(own)), cores - _CONTEXT)
    lasts = np.minimum(clauses.lasts.take(clauses.roots.take(own)), cores + _CONTEXT // 2)
    owners, words = ranges(firsts, lasts + 1 - firsts)
    is_telling = ~clauses.are("NO_CONTENT").take(words)
    owners, words = owners[is_telling], words[is_telling]
    near = columns(
        place=(judgement.own_words.owners.take(words) - places.take(owners)).clip(-2, 1) + 2
    )
    nearby = {"x": (judgement.words, words), "k": (near, np.arange(len(words)))}
    return sides, DecisionWords(nearby, owners)


class Findings:
    """Row i is one opinion of one target. The rows are in the order of the texts."""

    def __init__(self, judgement: Judgement) -> None:
        self.clauses, self.meanings = judgement.clauses, judgement.meanings
        places = (judgement.kinds != NOTHING).nonzero()[0]
        own, kinds = judgement.judged.take(places), judgement.kinds.take(places)
        finder = Targets(judgement, own, kinds)
        chosen = finder.best()
        scores = CATEGORY_MODEL.of(*category_sides(judgement, places, kinds, chosen))

        self.targets = finder.with_listed(chosen)
        each = self.targets.owners
        self.own, self.contents = own.take(each), finder.contents.take(each)
        """The clause that judges, and the one that says what. あれば嬉しい has two."""
        self.rows: Positions = self.clauses.rows.take(self.own)
        self.kinds: Positions = kinds.take(each)
        is_sure = scores.max(1, initial=_LEAST_SCORE) > _LEAST_SCORE
        self.categories: Positions = (scores.argmax(1) * is_sure).take(each)
        self.weights = judgement.weights.take(places).take(each)
        self.ends = judgement.quoted_lasts.take(self.own)
        self.firsts, self.lasts, self.is_phrase = self._said()
        """The words that name each opinion, and whether those are a noun with its verb."""

    def spans(self) -> tuple[Positions, Positions]:
        """Return what runs over the target and the opinion, to the end of its predicate."""
        targets = self.targets
        firsts = np.where(
            targets.forms == NONE, self.firsts, np.minimum(self.firsts, targets.firsts)
        )
        return self.clauses.spans(firsts, np.maximum(self.ends, targets.lasts))

    def _said(self) -> tuple[Positions, Positions, np.ndarray]:
        clauses, own, targets = self.clauses, self.contents, self.targets
        idioms, openings = self.meanings.marks.firsts, clauses.firsts.take(own)
        cores, judges = clauses.cores.take(own), self.meanings.judges.take(own)
        # What a request asks for is its core: the 安く of 安くしたほうがいい.
        is_named = (self.kinds != REQUEST) | (idioms.take(judges) <= cores)
        lasts = np.where((judges > cores) & is_named, judges, cores)
        firsts = idioms.take(lasts)
        starts, figures = clauses.compound_starts.take(cores), latest(clauses.are("FIGURE"))
        is_change = (figures.take(cores) >= starts) & (self.meanings.listed["scale"][cores] != 0)
        firsts = np.where((lasts == cores) & ~is_change, np.minimum(firsts, starts), firsts)

        # ある or 感じる says nothing without its noun, unless that is the target: 問題がない.
        before = np.maximum(own - 1, 0)
        is_light = clauses.are("ONLY_HELPS").take(cores) & ~clauses.are("WISHING").take(cores)
        is_phrase = is_light & (firsts == cores) & (clauses.heads.take(before) == own)
        is_phrase &= clauses.is_noun.take(clauses.cores.take(before)) & (targets.clauses != before)
        is_phrase &= self.meanings.is_composed.take(own) | (targets.forms == NONE)
        firsts = np.where(is_phrase, clauses.compound_starts.take(clauses.cores[before]), firsts)

        overlaps = (targets.lasts >= firsts) & (targets.lasts < lasts)
        after = np.where(targets.forms == INSIDE, targets.lasts + 1, openings)
        firsts = np.where(overlaps, np.minimum(after, lasts), firsts)
        exceeds = np.append(clauses.are("EXCEEDS"), False).take(lasts + 1)
        return firsts, lasts + (exceeds & (lasts < clauses.lasts.take(own))), is_phrase & ~overlaps
