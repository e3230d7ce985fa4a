"""Named entities: the runs of words that may be one, and a model's label for each."""

from typing import NamedTuple

import numpy as np

from janlp.arrays import Floats, Positions, ranges
from janlp.document.parsing.name_list import listed_as, run_hashes
from janlp.document.parsing.sentences import (
    CLOSES_NAME,
    IS_IN_NAME,
    OPENS_NAME,
    ROW,
    SentenceWords,
)
from janlp.document.scorer import Facts, FactsOf, Model, code

LABELS = ("PERSON", "ORG", "PLACE", "PRODUCT", "EVENT")
LONGEST = 14  # in words

_POLITE = np.array([[code(word)] for word in ("です", "ます", "ね", "よ", "!", "?")], np.uint32)
_LEAST_EDGE = -0.95  # The word model's score at which a name may still open or close.
_SEEN = ("word", "pos", "role", "shape", "size", "first", "last", "end", "group", "cluster", "gap")
_PLACES = ("p3", "p2", "p", "a", "a2", "z2", "z", "n", "n2", "n3")
# Stretches that are looked up in the list of names, by their first and their last word.
_LISTED = {
    "listed": ("a", "z"),
    "listed_but_last": ("a", "z2"),
    "listed_but_first": ("a2", "z"),
    "listed_with_next": ("a", "n"),
    "listed_with_previous": ("p", "z"),
    "listed_first": ("a", "a"),
    "listed_last": ("z", "z"),
    "listed_first_two": ("a", "a2"),
    "listed_last_two": ("z2", "z"),
    "listed_previous": ("p", "p"),
    "listed_next": ("n", "n"),
}
_LISTED_FIRSTS, _LISTED_LASTS = (
    np.array([_PLACES.index(name) for name in side]) for side in zip(*_LISTED.values(), strict=True)
)
_RUN = (
    *("run", "words", "tags", "shapes", *_LISTED),
    *(name.replace("listed", "person") for name in _LISTED),
    *("opening", "closing", "inside", "gaps", "letters", "final", "final_group", "style"),
)
_SEEN_ROWS = np.array([ROW[name] for name in _SEEN])
_SUMMED_ROWS = np.array([ROW[name] for name in ("pos", "shape", "gap", "size")])
_STEPS = np.array([-3, -2, -1, 0, 1, -1, 0, 1, 2, 3])[:, None]  # from a or z to each of `_PLACES`

# a is a run's first word, and z its last. p stands before it, and n after.
NAME_MODEL = Model(
    "names",
    [*(f"{place}.{name}" for name in _SEEN for place in _PLACES), *_RUN],
    """
    run words tags shapes tags+shapes listed+words listed+tags listed+z.pos listed+shapes
    listed_but_last+z.word listed_but_last+z.pos+words listed_but_first+a.word
    listed_with_next+listed listed_with_previous+listed listed_with_next+n.pos opening+closing
    opening+words closing+words inside+words gaps+tags a.word a.pos+words a.shape+a.size a.first
    a.end a.cluster a.group+words a2.word a2.pos a2.cluster z.word z.pos+words z.shape+z.size z.last
    z.end z.cluster z.group+words z2.word z2.pos z2.cluster a.pos+z.pos a.pos+z.word a.word+z.pos
    z2.pos+z.word z2.word+z.word a.group+z.group a.shape+z.shape a.pos+z.last a.shape+z.word p.word
    p.role p.cluster p.last p2.word p2.cluster p2.word+p.word p2.group+p.role p3.word p3.group
    n.word n.role n.cluster n.first n2.word n2.cluster n.word+n2.word n.role+n2.group n3.word
    n3.group p.role+a.pos p.word+a.word z.pos+n.role z.pos+n.word z.word+n.word p.role+n.role
    p.role+tags+n.role p.role+shapes+n.role p.shape+a.shape z.shape+n.shape p2.pos+p.role+a.pos
    z.pos+n.role+n2.pos n.word+n2.word+n3.word shapes+n.word p.role+n.role+final
    p.role+n.role+final_group listed_first+listed_but_first+words listed_but_last+listed_last
    listed_first_two+listed_last_two listed_first+listed_last+shapes listed_previous+listed_first
    listed_last+listed_next listed_first+z.word listed+n.word listed+n.role+p.role shapes+letters
    a.pos+z.shape+letters p2.pos+p.word+n.word p.word+n.word+n2.pos a.last+words z.first+words
    z.word+n.role z.cluster+n.role z.group+n.group p.group+a.group a.group+z.word shapes+z.group
    person+listed person+words+shapes person+n.word person+p.word person+p.role+n.role person+tags
    person_first+person_but_first+gaps person_but_last+person_last+gaps person_first+listed_first
    person_first_two+person_last_two+words person_first+person_last+shapes person_last+listed_last
    person_first+person_but_first+shapes person_previous+a.gap+person_first person_with_next+person
    person_last+n.gap+person_next person_with_previous+person person_but_last+z.word
    person_but_first+a.word person+listed+n.role a.gap+p.pos n.gap+n.pos a.gap+p.word gaps+shapes
    a.gap+n.gap+p.pos+n.pos n.word+n2.cluster p2.cluster+p.word n.word+n2.pos+n3.group p.end p2.last
    n.shape+n2.shape+n.word p2.shape+p.shape+p.word z.end+shapes p.last+p.pos p2.last+p.word
    style+shapes+listed+person style+tags style+n.role+shapes
    """,
    bits=18,
)


class Names(NamedTuple):
    """Name i has the visible words from `firsts[i]` to `lasts[i]`. They are in order."""

    firsts: Positions
    lasts: Positions
    labels: Positions
    """Where `LABELS` has each one's."""


def candidates(words: SentenceWords, scores: Floats) -> tuple[Positions, Positions]:
    """Return the first and the last word of each run that may be a name."""
    opens, closes = (
        (scores[:, edge] > _LEAST_EDGE).nonzero()[0] for edge in (OPENS_NAME, CLOSES_NAME)
    )
    stops = words.sentences.searchsorted(words.sentences.take(opens), "right")
    starts = closes.searchsorted(opens)
    owners, ends = ranges(starts, closes.searchsorted(np.minimum(stops, opens + LONGEST)) - starts)
    return opens.take(owners), closes.take(ends)


def name_facts(words: SentenceWords, scores: Floats) -> FactsOf:
    """Return the function from the first and the last words of runs to the facts of those."""
    facts, of_seen = words.facts, words.facts.take(_SEEN_ROWS, 0)
    summed = facts.take(_SUMMED_ROWS, 0)
    summed[1] *= summed[1] * np.uint32(0x9E3779B1)  # Shapes are small numbers.
    sums = summed.cumsum(1, dtype=np.uint32)
    inside = scores[:, IS_IN_NAME]
    inside_so_far = inside.cumsum(dtype=np.float64)
    # An unknown word is far likelier to be a person in a report than in a review.
    polite = (words.trait("lemma") == _POLITE).any(0)
    styles = np.bincount(words.sentences, polite) > 0
    nouns = np.maximum.accumulate(words.are("NOUN_CORE") * words.padded)

    def facts_of(firsts: Positions, lasts: Positions) -> Facts:
        a, z = words.padded.take(firsts), words.padded.take(lasts)
        places = np.concatenate([a + _STEPS[:5], z + _STEPS[5:]])
        np.minimum(places[4], z, out=places[4])
        np.maximum(places[5], a, out=places[5])
        seen = of_seen.take(places, 1, None, "clip")
        seen[:, 0] *= seen[0, 1] != 0  # Three words away may be another sentence.
        seen[:, -1] *= seen[0, -2] != 0
        tags, shapes, gaps, letters = sums.take(z, 1) - sums.take(places[2], 1)
        stretches = places.take(_LISTED_FIRSTS, 0), places.take(_LISTED_LASTS, 0)
        runs = run_hashes(facts[ROW["spelled"]], facts[ROW["power"]], *stretches)
        total = inside_so_far.take(lasts) - inside_so_far.take(firsts) + inside[firsts]
        edges = [scores[firsts, OPENS_NAME], scores[lasts, CLOSES_NAME], total / (z - a + 1)]
        # What a sentence ends by saying often tells what its subject is.
        final = nouns.take(words.sentences.searchsorted(words.sentences.take(firsts), "right") - 1)
        final *= final > z
        run = np.array(
            [
                *(runs[0], np.minimum(z - a, 6), tags, shapes, *listed_as(runs, "name_list")),
                *listed_as(runs, "people_list"),
                *np.minimum(np.maximum(np.floor(np.array(edges) * 3) + 4, 0), 7),
                *(gaps - summed[2].take(a), np.minimum(letters, 12)),
                *(facts[ROW["word"]].take(final), facts[ROW["group"]].take(final)),
                styles.take(words.sentences.take(firsts)),
            ],
            np.uint32,
        )
        return np.concatenate([seen.reshape(len(_SEEN) * len(_PLACES), len(a)), run])

    return facts_of


class Runs(NamedTuple):
    """The runs of words that may be names, with a column of scores for each label and for any."""

    firsts: Positions
    lasts: Positions
    scores: Floats


def scored_runs(words: SentenceWords) -> Runs:
    firsts, lasts = candidates(words, words.scores)
    if not len(firsts):  # as in most short texts
        return Runs(firsts, lasts, np.zeros((0, len(LABELS) + 1), np.float32))
    return Runs(firsts, lasts, NAME_MODEL.scores(name_facts(words, words.scores), firsts, lasts))


def best_names(firsts: Positions, lasts: Positions, scores: Floats, least: float = -0.3) -> Names:
    """Of runs that overlap, keep the surest. The last column of `scores` is for any name."""
    sureness = (scores[:, : len(LABELS)].max(1, initial=-9) + scores[:, len(LABELS)]) / 2
    likely = (sureness > least).nonzero()[0]
    likely = likely.take(np.argsort(-sureness.take(likely), kind="stable"))
    taken: set[int] = set()
    kept = []
    for at, first, last in zip(
        likely.tolist(), firsts.take(likely).tolist(), lasts.take(likely).tolist(), strict=True
    ):
        if taken.isdisjoint(run := range(first, last + 1)):
            taken.update(run)
            kept.append(at)
    best = np.array(sorted(kept), np.int64)
    return Names(firsts.take(best), lasts.take(best), scores[best, : len(LABELS)].argmax(1))
