"""Phrases (文節), and what the models of heads and subjects know of each."""

import numpy as np

from janlp.arrays import Positions
from janlp.document.parsing.sentences import ROW, SentenceWords
from janlp.document.scorer import Facts

# Of the word that carries a phrase's meaning; of its last word; of the word before that; its first.
_OF_WORDS = {
    "core": ("lemma", "pos", "kind", "last", "group", "cluster", "shape"),
    "tail": ("role", "lemma"),
    "before": ("role",),
    "first": ("lemma", "pos"),
}
_OWN = ("ending", "mark", "predicate", "type", "shape", "size", "opens", "closes")
PHRASE_FACTS = (*(f"{word}_{name}" for word in _OF_WORDS for name in _OF_WORDS[word]), *_OWN)
"""`ending` is all that follows the core, and `mark` its punctuation. `type` is the tail with the
mark, and `shape` the core's part of speech with that. `opens` and `closes` are of the sentence."""
AT = {name: row for row, name in enumerate(PHRASE_FACTS)}

COUNTED = (
    "COMMA_MARK",
    "WA_MARKER",
    "GA_MARKER",
    "WO_MARKER",
    "MO_MARKER",
    "PREDICATIVE",
    "OPENING",
    "CLOSING",
)
"""A phrase counts as one of these if it ends in it, or for the last three, if it holds one."""

_TRAIT_ROWS = np.array([ROW[name] for names in _OF_WORDS.values() for name in names])[:, None]
_WORD_ROWS = np.array([at for at, names in enumerate(_OF_WORDS.values()) for _ in names])


class Phrases:
    """Phrase i has the visible words from `firsts[i]` to `lasts[i]`."""

    def __init__(self, words: SentenceWords, opens: np.ndarray) -> None:
        """`opens` flags the words that open a phrase. A sentence's first does anyway."""
        self.words = words
        self.firsts: Positions = (opens | words.opens_sentence).nonzero()[0]
        self.lasts: Positions = np.full(len(self.firsts), len(words) - 1)
        self.lasts[:-1] = self.firsts[1:] - 1
        firsts, lasts = self.firsts, self.lasts
        self.sentences: Positions = words.sentences.take(firsts)
        self.openings: Positions = self.sentences.searchsorted(self.sentences)
        """The first phrase of each one's sentence."""
        self.roots: Positions = self.sentences.searchsorted(self.sentences, "right") - 1
        """The last phrase of each one's sentence."""

        is_mark = words.are("ANY_MARK")
        self.tails = tails = self._last(~is_mark, firsts)
        """Each one's last word that is no punctuation."""
        is_content = ~(is_mark | words.are("FUNCTION_WORD"))
        helper = self._last(is_content, firsts)
        self.cores = cores = self._last(is_content & ~words.are("WEAK_WORD"), helper)
        """The word that carries each one's meaning."""

        chosen = words.padded.take([cores, tails, np.maximum(tails - 1, firsts), firsts])
        self.facts: Facts = np.empty((len(PHRASE_FACTS), len(firsts)), np.uint32)
        facts, word_facts = self.facts, words.facts
        facts[: len(_WORD_ROWS)] = word_facts[_TRAIT_ROWS, chosen.take(_WORD_ROWS, 0)]
        roles = words.trait("role").cumsum(dtype=np.uint32)
        classes = np.array([words.are(name) for name in COUNTED])
        holds = np.logical_or.reduceat(classes, firsts, 1) if len(firsts) else classes
        holds[1:5] = classes[1:5].take(tails, 1)
        has_gap = word_facts[-1].take(words.padded.take(lasts) + 1)
        holds[0] = classes[0].take(lasts) | has_gap.astype(np.bool_)
        self.holds = holds
        """A row for each of `COUNTED`. A space after a phrase counts as a comma."""
        self.counts = holds.cumsum(1, dtype=np.int32)
        self.is_predicate = holds[COUNTED.index("PREDICATIVE")]

        closes = self.roots == np.arange(len(firsts))
        facts[AT["ending"]] = roles.take(tails) - roles.take(cores)
        facts[AT["mark"]] = holds[0] + 2 * holds[-2] + 4 * holds[-1] + 8 * has_gap
        facts[AT["predicate"]] = self.is_predicate
        facts[AT["type"]] = facts[AT["tail_role"]] + 2 * holds[0] + self.is_predicate
        facts[AT["shape"]] = facts[AT["type"]] * 257 + facts[AT["core_kind"]]
        facts[AT["size"]] = np.minimum(cores - firsts, 3)
        facts[AT["opens"]] = words.opens_sentence.take(firsts)
        facts[AT["closes"]] = closes

    def __len__(self) -> int:
        return len(self.firsts)

    def between(self, lefts: Positions, rights: Positions) -> np.ndarray:
        """Return how many of each of `COUNTED` stand between two phrases, up to 2."""
        return np.minimum(self.counts.take(rights - 1, 1) - self.counts.take(lefts, 1), 2)

    def _last(self, is_wanted: np.ndarray, otherwise: Positions) -> Positions:
        latest = np.maximum.accumulate(np.where(is_wanted, np.arange(len(is_wanted)), -1))
        found = latest.take(self.lasts)
        return np.where(found >= self.firsts, found, otherwise)
