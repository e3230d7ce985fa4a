"""What each predicate is said of. The tree alone does not tell: a topic hangs on one of several."""

import numpy as np

from janlp.arrays import Positions, ranges
from janlp.document.parsing.phrases import AT, COUNTED, PHRASE_FACTS, Phrases
from janlp.document.scorer import Facts, FactsOf, Model

BEFORE, AFTER = 14, 4
"""How many phrases away a subject may be."""

_PAIR = (
    *("side", "distance", "tie", "tied", "commas", "topics", "gas", "wos", "alsos", "predicates"),
    *("cases", "its_cases", "has", "own_head", "own_head_lemma"),
    *("its_head", "its_head_lemma", "its_head_kind", "previous", "previous_cases"),
)
_CASES = slice(COUNTED.index("WA_MARKER"), COUNTED.index("PREDICATIVE"))
_HEAD_ROWS = np.array([AT["type"], AT["core_lemma"], AT["core_kind"]])
_DISTANCES = np.array([0, 1, 2, 3, 4, 4, 5, 5, 5, *[6] * BEFORE], np.uint32)

# p is the predicate and s the subject, which is p itself for "none". `tie` is how the tree joins
# the two, and `cases` are the particles that p's dependents end in. `its_` is of the head of s.
# `has` tells that a topic comes before p.
SUBJECT_MODEL = Model(
    "subjects",
    [*(f"{side}.{name}" for side in ("p", "s") for name in PHRASE_FACTS), *_PAIR],
    """
    side+distance tie tie+s.type tie+s.tail_role+p.core_kind tie+s.tail_role+p.type
    tie+s.tail_role+cases tie+s.tail_role+cases+p.core_kind tie+s.tail_role+p.core_lemma
    tie+s.tail_role+p.ending tie+s.shape+p.core_kind tie+s.core_pos+s.tail_role
    tie+s.tail_role+distance tie+s.before_role+s.tail_role tie+s.core_lemma tie+p.core_lemma
    tie+p.core_group+s.tail_role tie+p.core_cluster tie+p.ending+cases tie+p.core_lemma+cases
    tie+p.type+own_head tie+p.type+cases tie+p.core_pos+cases tie+has+p.core_kind
    tied+s.tail_role+topics+gas tied+s.tail_role+topics+gas+alsos+p.core_kind
    tied+s.tail_role+predicates+p.core_kind tied+s.tail_role+commas tied+s.tail_role+wos
    tied+s.tail_role+its_head tied+s.tail_role+its_head+p.core_kind tied+s.tail_role+its_head_lemma
    tied+s.tail_role+its_head_kind+p.core_kind+cases tied+s.tail_role+its_cases
    tied+s.tail_role+s.opens+p.closes tied+s.tail_role+its_head+p.type side+s.core_lemma
    side+s.core_pos side+s.core_group+p.core_kind side+s.core_cluster side+s.core_lemma+p.core_lemma
    side+s.core_group+p.core_lemma side+s.core_group+p.core_group side+s.core_cluster+p.core_group
    side+s.core_lemma+s.tail_role side+s.core_lemma+p.core_kind side+p.core_lemma
    side+p.core_lemma+p.ending side+p.core_lemma+previous side+p.type+previous
    side+p.core_kind+previous+previous_cases side+p.ending+p.core_kind side+p.first_lemma
    side+p.opens+p.type side+s.predicate+s.type side+s.first_lemma tie+s.ending
    tie+s.ending+p.core_kind tied+s.ending+p.core_lemma tied+s.ending+s.core_lemma
    tied+s.ending+s.core_group tied+s.ending+its_head tied+s.ending+its_head+p.core_lemma
    tied+s.ending+s.predicate+p.core_lemma tie+p.type+its_head_lemma tie+s.core_lemma+p.type
    side+p.type+own_head_lemma side+p.core_lemma+previous+p.type tied+s.ending+cases+p.core_lemma
    """,
    bits=19,
)


def candidates(phrases: Phrases) -> tuple[Positions, Positions]:
    """Return each predicate with each phrase that may be its subject, and with itself."""
    words, closes = phrases.words, phrases.facts[AT["closes"]].astype(np.bool_)
    may_describe = words.are("DESCRIBING_NOUN").take(phrases.cores) | closes
    # A noun with no particle can be the verdict: 料理最高, 駅から徒歩5分.
    is_bare = may_describe & (phrases.cores == phrases.tails)
    predicates = (phrases.is_predicate | is_bare).nonzero()[0]
    starts = np.maximum(phrases.openings.take(predicates), predicates - BEFORE)
    stops = np.minimum(phrases.roots.take(predicates), predicates + AFTER) + 1
    owners, subjects = ranges(starts, stops - starts)
    predicates = predicates.take(owners)
    is_nominal = words.are("NOUN_CORE").take(phrases.cores) | phrases.holds[_CASES].any(0)
    is_kept = is_nominal.take(subjects) | (subjects == predicates)
    return predicates[is_kept], subjects[is_kept]


def subject_facts(phrases: Phrases, heads: Positions) -> FactsOf:
    """Return the function from predicates and their subjects to the facts of those pairs."""
    facts, count = phrases.facts, len(phrases)
    above = np.full(count + 1, count)  # One more phrase stands above the roots.
    np.copyto(above[:-1], heads, where=heads >= 0)
    cases = np.zeros(count + 1, np.uint8)
    np.bitwise_or.at(cases, above[:-1], np.packbits(phrases.holds[_CASES], 0, "little")[0])
    cases[-1] = 0
    of_heads = np.zeros((3, count + 1), np.uint32)
    of_heads[:, :-1] = facts.take(_HEAD_ROWS, 0)
    topics, is_topic = phrases.counts[_CASES.start], phrases.holds[_CASES.start]

    def facts_of(own: Positions, subjects: Positions) -> Facts:
        # How many steps up from each side the two meet.
        both = np.array([own, subjects])
        mine, theirs = np.array([both, one := above.take(both), above.take(one)]).swapaxes(0, 1)
        meet = ((mine[:, None] == theirs) & (theirs < count)).reshape(9, len(own))
        side, is_beyond = np.sign(subjects - own) + 1, theirs[1] > own
        tie = np.where(meet.any(0), meet.argmax(0), 9 + is_beyond) * 3 + side
        lefts, rights = np.minimum(own, subjects), np.maximum(own, subjects)
        opening = phrases.openings.take(own)
        previous = np.where(own > opening, own - 1, count)
        pair = np.array(
            [
                *(side, _DISTANCES.take(rights - lefts), tie),
                (theirs[1] == own) + 2 * is_beyond + 4 * side,
                *np.maximum(phrases.between(lefts, rights)[:-2], 0) * (side != 1),
                *(cases.take(own), cases.take(theirs[1])),
                topics.take(own) > topics.take(opening) - is_topic.take(opening),
                *(*of_heads[:2].take(mine[1], 1), *of_heads.take(theirs[1], 1)),
                *(of_heads[0].take(previous), cases.take(previous)),
            ],
            np.uint32,
        )
        return np.concatenate([facts.take(own, 1), facts.take(subjects, 1), pair])

    return facts_of


def find_subjects(phrases: Phrases, heads: Positions) -> Positions:
    """Return the phrase that each one is said of, or -1."""
    own, subjects = candidates(phrases)
    scores = SUBJECT_MODEL.scores(subject_facts(phrases, heads), own, subjects)[:, 0]
    order = np.lexsort((scores, own))
    best = order.take(own.searchsorted(own[own == subjects], "right") - 1)
    found = np.full(len(phrases), -1)
    found[own[best]] = np.where(subjects[best] == own[best], -1, subjects[best])
    return found
