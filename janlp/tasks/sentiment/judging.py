"""Whether each clause praises, complains or asks, and how far it decides its text's verdict."""

import numpy as np

from janlp.arrays import Floats, Positions
from janlp.document.document import DocumentBlock, layer
from janlp.document.parsing.clauses import Clauses, earlier, later
from janlp.tasks.sentiment.facts import (
    DecisionWords,
    SidedModel,
    Sides,
    clause_facts,
    columns,
    word_facts,
)
from janlp.tasks.sentiment.lexicon import Lexicon
from janlp.tasks.sentiment.meanings import Meanings
from janlp.terms.analyzer import Analyzer

PRAISE, COMPLAINT, REQUEST, NOTHING = range(4)

# c is the clause, s its subject, o its object and h its head. p and q stand before it, and n after
# it. a is the predicate before it, and b the one after. f and r open and close the sentence.
# w is each word since the judged clause before c, and v the word before w.
KIND_MODEL = SidedModel(
    "kinds",
    """
    c.predicate c.key c.key+c.negated c.core+c.negated c.key+c.gist c.key+c.negated+c.link
    c.key+c.negated+c.closes c.key+c.mood c.cluster+c.negated c.group+c.negated c.last+c.negated
    c.initial+c.negated c.pos+c.negated c.first c.before c.verdict+c.negated c.verdict+c.composed
    c.verdict+c.kind+c.closes c.value+c.scale+c.denied+c.negated c.sign+c.gist c.sign+c.ending
    c.sign+c.mood c.sign+c.tail c.sign+c.near_tail+c.tail c.sign+c.kind+c.tail+c.mark
    c.sign+c.size+c.closes c.category+c.negated c.category+c.sign c.gist c.gist+c.kind
    c.gist+c.closes c.ending c.ending+c.closes c.mood+c.negated+c.kind c.second+c.kind c.third
    c.tail+c.closes+c.mark c.near_tail+c.tail c.sign+c.after_if+c.after_more+c.mood c.key+c.after_if
    c.after_more+c.mood c.after_more+c.link c.sign+c.after_but+c.before_but
    c.after_but+c.earlier+c.negated c.earlier+c.sign+c.closes c.later+c.sign+c.link
    c.later+c.before_but+c.negated s.key+c.key+c.negated s.key+c.negated s.key+c.sign s.tail+c.sign
    s.tail+c.key s.sort+c.sign s.more+c.key+c.negated s.more+c.scale+c.negated
    s.more+c.kind+c.negated s.category+c.key+c.negated s.category+c.negated+c.kind
    s.group+c.key+c.negated s.key+c.scale+c.negated o.more+c.key o.more+c.negated o.tail+c.mood
    o.tail+c.sign+c.link p.key+c.key+c.negated p.key+c.negated p.key+p.tail p.key+c.sign
    p.tail+c.key+c.negated p.tail+c.sign+c.mood p.tail+c.key+c.mood p.gist+c.sign
    p.key+p.link+c.sign p.sign+p.link+c.key p.sign+p.link+c.negated+c.kind p.more+p.tail+c.negated
    p.key+c.mood p.link+p.kind+c.sign+c.mood q.key+c.negated q.tail+p.tail+c.sign q.key+c.sign
    a.link+a.sign+c.sign a.gist+c.sign a.link+a.negated+c.key a.key+a.link a.link+c.key+c.mood
    a.link+a.sign+c.negated+c.kind a.key+a.link+c.sign h.key+c.link h.key+c.link+c.sign
    h.sign+c.link+c.sign h.sign+c.link+c.negated h.mood+c.link+c.sign h.tail+c.link+c.sign
    h.kind+h.closes+c.link+c.sign h.sort+h.kind+c.sign+c.link n.key+c.sign n.key+n.tail+c.tail
    b.key+b.negated+c.sign b.sign+c.link+c.key b.key+c.link b.mood+b.sign+c.sign+c.link
    b.sign+b.negated+c.link+c.negated+c.kind r.key+c.sign r.gist+c.sign r.unreal+c.sign+c.before_but
    r.sign+c.sign+c.before_but r.ending+c.sign+c.closes f.first+c.sign f.first+c.negated
    p.tail+c.tail+c.closes
    """,
    "w.key w.value+w.more+c.negated+c.sign",
    bits=19,
)
# k is what was decided of c. ka and kb are that of the judged clauses before and after it.
WEIGHT_MODEL = SidedModel(
    "weights",
    """
    k.kind k.kind+k.sure k.lean k.lean+c.closes k.lean+c.before_but+c.after_but k.lean+k.others
    k.kind+k.sure+c.before_but k.kind+c.link+c.closes k.kind+c.mood k.kind+c.after_more k.kind+c.key
    k.kind+c.category k.kind+kb.kind+c.link k.kind+ka.kind+c.after_but k.kind+k.is_last
    k.kind+f.first k.kind+p.key k.kind+c.verdict k.lean+c.size
    c.key+c.negated c.verdict+c.before_but c.verdict+c.closes c.verdict+c.composed c.gist+c.closes
    s.key+c.key+c.negated s.more+c.key+c.negated c.ending+c.closes c.key+c.negated+c.closes
    """,
    "w.key v.key+w.key",
    bits=18,
)

TRAINED_BOUND, CLEAR = 0.5, 0.3
"""The sum of weights past which a text is not neutral: in training, and on texts of other trades,
of which the models are less sure."""
# The score from which a clause is of each kind, and from which it may be its text's only opinion.
_LEAST, _LEAST_OF_ALL = np.array([-0.2, -0.15, 0], np.float32), -0.5
_STEPS = np.array([-1.2, -0.9, -0.7, -0.5, -0.3, -0.1, 0.2, 0.5, 1])
_OWN, _CONCEDED = 1.5, 0.4  # what a value of the user's weighs, and before "but"


def reading(analyzer: Analyzer) -> Analyzer:
    """Return the analyzer whose words are judged, with the tokenizer and cleaning of this one."""
    return analyzer.variant(negation=True, set_words=True, form="standard")


class Judgement:
    """The clauses of a block that could hold an opinion are `judged`. The layers are of those."""

    def __init__(self, analyzer: Analyzer, lexicon: Lexicon, block: DocumentBlock) -> None:
        self.block = block
        self.clauses = clauses = Clauses(analyzer.words(block))
        self.meanings = meanings = Meanings(clauses, lexicon)
        self.words = word_facts(clauses, meanings)
        self.facts = clause_facts(clauses, meanings, self.words)
        # A noun with no particle can be the verdict: 料理最高, 人手不足.
        is_bare = clauses.are("MAY_JUDGE").take(clauses.tails)
        is_judged = clauses.is_predicate | is_bare | (meanings.values != 0) | (clauses.heads < 0)
        self.judged: Positions = is_judged.nonzero()[0]
        self.rows: Positions = clauses.rows.take(self.judged)

    @layer
    def sides(self) -> Sides:
        clauses = self.clauses
        before, after = earlier(clauses.is_predicate), later(clauses.is_predicate)
        others = {
            **{"c": np.arange(len(clauses)), "s": clauses.subjects, "o": self.meanings.objects},
            **{"p": clauses.beside(-1), "q": clauses.beside(-2), "n": clauses.beside(1)},
            **{"h": clauses.heads, "f": clauses.openings, "r": clauses.roots},
            "a": np.where(before >= clauses.openings, before, -1),
            "b": np.where(after <= clauses.roots, after, -1),
        }
        return {side: (self.facts, own.take(self.judged)) for side, own in others.items()}

    @layer
    def own_words(self) -> DecisionWords:
        """A word belongs to the first judged clause that ends at it or after it."""
        owners = self.judged.searchsorted(self.clauses.of_words)
        every = np.arange(len(owners))
        before = np.where(np.diff(owners, prepend=-1) == 0, every - 1, -1)
        sides = {"w": (self.words, every), "v": (self.words, before)}
        return DecisionWords(sides | {"c": (self.facts, self.judged.take(owners))}, owners)

    @layer
    def scores(self) -> Floats:
        """A column for each kind."""
        scores = KIND_MODEL.of(self.sides, self.own_words)
        scores[self._non_answers] = -2
        return scores

    @layer
    def weight_sides(self) -> Sides:
        scores, rows, says = self.scores, self.rows, self._likely_kinds != NOTHING
        leaning = np.maximum(scores[:, PRAISE], -1) - np.maximum(scores[:, COMPLAINT], -1)
        before, after = (
            np.where(rows.take(each) == rows, each, -1) for each in (earlier(says), later(says))
        )
        decided = columns(
            kind=self._likely_kinds + 1,
            sure=_STEPS.searchsorted(scores.max(1)),
            lean=np.rint(leaning.clip(-2, 2) * 3) + 6,
            is_last=after < 0,
            others=np.minimum(np.bincount(rows, says).take(rows) - says, 3),
        )
        places = {"k": np.arange(len(rows)), "ka": before, "kb": after}
        return {**self.sides, **{side: (decided, own) for side, own in places.items()}}

    @layer
    def weights(self) -> Floats:
        """How far each clause makes its text positive."""
        weights = WEIGHT_MODEL.of(self.weight_sides, self.own_words)[:, 0]
        weights[self._non_answers] = 0
        # The small leanings of a long text's plain statements must not add up to a verdict.
        sentences = np.bincount(self.rows, self.clauses.heads.take(self.judged) < 0).take(self.rows)
        weights /= np.where(self._likely_kinds == NOTHING, sentences, 1)
        # A plain wish stays neutral.
        weights[self._likely_kinds == REQUEST] *= CLEAR / TRAINED_BOUND
        is_conceded = self.facts["before_but"].take(self.judged[self._is_overruled]) != 0
        weights[self._is_overruled] = self._own_values * np.where(is_conceded, _CONCEDED, _OWN)
        return weights

    @layer
    def totals(self) -> Floats:
        """For each text. Past `CLEAR` it is positive or negative."""
        return np.bincount(self.rows, self.weights, len(self.block)).astype(np.float64)

    @layer
    def kinds(self) -> Positions:
        """A text with a verdict has a clause that gave it, so its likeliest one counts."""
        kinds, rows, values = self._likely_kinds.copy(), self.rows, self._own_values
        kinds[self._is_overruled] = np.select(
            [values > 0, values < 0], [PRAISE, COMPLAINT], NOTHING
        )
        is_free = (kinds == NOTHING) & ~self._is_overruled
        for kind, sign in (PRAISE, 1), (COMPLAINT, -1):
            has_one = np.bincount(rows, np.isin(kinds, [kind, REQUEST]), len(self.block)) > 0
            lacks, scores = (sign * self.totals > CLEAR) & ~has_one, self.scores[:, kind]
            places = (lacks.take(rows) & is_free & (scores > _LEAST_OF_ALL)).nonzero()[0]
            places = places.take(np.lexsort((-scores.take(places), rows.take(places))))
            kinds[places[np.diff(rows.take(places), prepend=-1) != 0]] = kind
        return kinds

    @layer
    def quoted_lasts(self) -> Positions:
        """For every clause, the word that ends its predicate: the た of 美味しかったので."""
        clauses = self.clauses
        leads_on = clauses.are("LEADS_ON").copy()
        leads_on[1:] |= (
            clauses.are("NO_LINK")[:-1] & (clauses.are("DE_CASE") | clauses.are("NI_CASE"))[1:]
        )
        return np.maximum(clauses.last(~leads_on, clauses.cores), self.meanings.judges)

    def spans(self, is_chosen: np.ndarray) -> tuple[Positions, Positions]:
        """Return where some judged clauses are written, each with the whole of its idiom."""
        own, meanings = self.judged[is_chosen], self.meanings
        firsts = np.minimum(
            self.clauses.firsts.take(own), meanings.marks.firsts.take(meanings.judges.take(own))
        )
        return self.clauses.spans(firsts, self.quoted_lasts.take(own))

    @layer
    def _non_answers(self) -> np.ndarray:
        """Flags a なし that is all of its text. Longer stock answers are interjections."""
        is_alone = np.bincount(self.clauses.rows).take(self.rows) == 1
        return is_alone & self.clauses.are("NOT_NAI").take(self.clauses.cores.take(self.judged))

    @layer
    def _likely_kinds(self) -> Positions:
        margins = self.scores - _LEAST
        return np.where(margins.max(1) > 0, margins.argmax(1), NOTHING)

    @layer
    def _is_overruled(self) -> np.ndarray:
        """Flags the clauses that the user's own words decide."""
        return self.meanings.is_own.take(self.judged) & (self._likely_kinds != REQUEST)

    @layer
    def _own_values(self) -> Floats:
        own = self.judged[self._is_overruled]
        return self.meanings.values.take(own) * (self.facts["unreal"].take(own) == 0)
