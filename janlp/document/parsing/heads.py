"""The phrase that each one depends on (係り先). It is to the right, and no two arcs cross."""

import numpy as np

from janlp.arrays import Positions, ranges
from janlp.document.parsing.phrases import AT, COUNTED, PHRASE_FACTS, Phrases
from janlp.document.scorer import Facts, FactsOf, Model

REACH = 24
"""How many phrases away a head may be. It keeps the time in step with an endless sentence."""

_NEARBY = ("type", "shape", "core_lemma", "core_pos", "closes")
_ALIKE = (
    "core_lemma",
    "core_pos",
    "core_last",
    "core_group",
    "core_shape",
    "ending",
    "first_lemma",
)
_PAIR = (
    *("distance", "far", "commas", "topics", "gas", "wos", "alsos", "predicates", "depth"),
    *("same_type", "same_head_type", "same_head_kind", "alike", "left"),
)
_NEARBY_ROWS, _ALIKE_ROWS = (np.array([AT[name] for name in names]) for names in (_NEARBY, _ALIKE))
_DISTANCES = np.array([0, 1, 2, 3, 4, 5, 5, 6, 6, 6, *[7] * REACH], np.uint32)

# d is the dependent and h the head. pd and nd stand before and after d, and ph and nh by h.
HEAD_MODEL = Model(
    "heads",
    [
        *(f"{side}.{name}" for side in ("d", "h") for name in PHRASE_FACTS),
        *(f"{side}.{name}" for name in _NEARBY for side in ("pd", "nd", "ph", "nh")),
        *_PAIR,
    ],
    """
    d.type+distance d.shape+distance d.type+h.type d.type+h.shape d.shape+h.shape d.type+h.shape+far
    d.shape+h.shape+far d.type+h.core_pos+far d.type+h.core_lemma d.type+h.core_lemma+far
    d.type+h.ending d.type+h.ending+h.mark+far d.type+h.first_lemma d.type+h.first_pos+far
    d.type+h.core_cluster d.type+h.core_group+far d.type+h.core_last d.type+h.closes+far
    d.shape+h.closes+h.predicate d.type+h.core_lemma+h.type d.ending+d.mark+h.type
    d.ending+d.mark+h.closes+far d.ending+h.ending d.before_role+d.type+h.type
    d.before_role+d.type+distance d.core_lemma+d.type+far d.core_lemma+d.type+h.type
    d.core_lemma+d.type+h.predicate+h.closes d.core_lemma+h.core_lemma
    d.core_lemma+d.tail_lemma+h.core_lemma d.core_pos+d.type+h.core_pos d.core_pos+d.type+far
    d.core_pos+d.type+h.core_lemma d.core_lemma+d.type+h.core_pos
    d.core_group+d.tail_lemma+h.core_group d.core_cluster+d.tail_lemma+h.core_group
    d.core_group+d.tail_lemma+h.core_cluster d.core_group+d.type+far d.core_cluster+d.type+far
    d.first_lemma+d.type+far d.core_last+h.core_last d.type+commas+h.mark d.type+commas+h.type
    d.type+topics+h.predicate d.type+gas+h.predicate d.type+wos+h.predicate
    d.type+predicates+h.predicate d.type+predicates+h.type d.type+predicates+commas+topics
    d.type+same_type+h.predicate d.type+same_head_type+h.type d.type+same_head_kind+h.core_kind
    d.mark+h.mark+depth depth+far+h.predicate d.type+depth d.type+alike
    d.mark+d.predicate+h.predicate+alike alike+far d.type+left+h.type d.type+h.type+nh.type
    d.type+h.shape+nh.core_pos d.type+h.type+nh.core_lemma d.type+h.type+nh.closes
    d.type+h.type+ph.type d.type+ph.type+far d.type+ph.shape+h.predicate d.type+nd.type+far
    d.type+nd.shape+h.type d.type+nd.core_lemma+far d.type+pd.type+far d.type+pd.type+h.type
    d.type+pd.type+ph.type d.type+d.opens+h.type d.type+d.opens+h.closes d.type+d.size+h.size+far
    h.type+far h.core_lemma+far h.core_lemma+h.type+d.predicate
    """,
    bits=20,
)


def candidates(phrases: Phrases) -> tuple[Positions, Positions]:
    """Return each phrase with each one that may be its head, in order."""
    own = np.arange(len(phrases))
    return ranges(own + 1, np.minimum(phrases.roots - own, REACH))


def arc_facts(phrases: Phrases) -> FactsOf:
    """Return the function from dependents and their heads to the facts of those arcs."""
    facts, of_nearby = phrases.facts, phrases.facts.take(_NEARBY_ROWS, 0)
    depth = phrases.counts[-2] - phrases.counts[-1]  # in brackets
    same_type, same_kind = (_previous_alike(facts[AT[name]]) for name in ("type", "core_kind"))
    following = np.full(len(phrases) + 1, len(phrases))
    following[same_type] = np.arange(len(phrases))

    def facts_of(dependents: Positions, heads: Positions) -> Facts:
        own, theirs = facts.take(dependents, 1), facts.take(heads, 1)
        beside = np.array([dependents - 1, dependents + 1, heads - 1, heads + 1])
        nearby = of_nearby.take(beside, 1, None, "clip")
        nearby[:, 0] *= 1 - own[AT["opens"]]
        nearby[:, 3] *= 1 - theirs[AT["closes"]]
        distance = _DISTANCES.take(heads - dependents)
        deeper = np.sign(depth.take([beside[2], heads]) - depth.take(dependents)) + 1
        is_alike = own.take(_ALIKE_ROWS, 0) == theirs.take(_ALIKE_ROWS, 0)
        pair = np.array(
            [
                *(distance, (distance > 1).view(np.uint8) + (distance > 3)),
                *phrases.between(dependents, heads)[: len(COUNTED) - 2],
                deeper[0] * 3 + deeper[1],
                following.take(dependents) < heads,
                same_type.take(heads) > dependents,
                same_kind.take(heads) > dependents,
                np.packbits(is_alike, 0, "little")[0],
                np.minimum(phrases.roots.take(heads) - heads, 4),
            ],
            np.uint32,
        )
        return np.concatenate([own, theirs, nearby.reshape(4 * len(_NEARBY), len(heads)), pair])

    return facts_of


def _previous_alike(values: Facts) -> Positions:
    """Return the last place before each that has the same value, or -1."""
    order = values.argsort(kind="stable")
    previous = np.full(len(values), -1)
    previous[order[1:]] = np.where(
        values.take(order[1:]) == values.take(order[:-1]), order[:-1], -1
    )
    return previous


def find_heads(phrases: Phrases) -> Positions:
    """Return each phrase's head, or -1 for a sentence's last."""
    dependents, heads = candidates(phrases)
    scores = HEAD_MODEL.scores(arc_facts(phrases), dependents, heads)[:, 0].data
    # Where a phrase's scores would be for a head at 0.
    shifts = dependents.searchsorted(own := np.arange(len(phrases))) - own - 1
    found = [-1] * len(phrases)
    waiting = (phrases.roots > own).nonzero()[0][::-1]
    # From the right, so that the heads whose arcs cross no other are one chain.
    for phrase, shift in zip(waiting.tolist(), shifts.take(waiting).tolist(), strict=True):
        best = phrase + 1
        top, head = scores[shift + best], found[best]
        while 0 < head <= phrase + REACH:
            if (score := scores[shift + head]) > top:
                best, top = head, score
            head = found[head]
        found[phrase] = best
    return np.array(found, np.int64)
