"""A block's visible words by sentence, and what a model makes of each among its neighbours."""

import numpy as np

from janlp.arrays import Floats, Positions
from janlp.document.classes import flags
from janlp.document.document import DocumentBlock, layer
from janlp.document.parsing.traits import TRAITS, word_traits
from janlp.document.scorer import Facts, Model

KNOWN = (*TRAITS, "gap")
"""The rows of `SentenceWords.facts`. `gap` tells that white space comes before the word."""
ROW = {name: row for row, name in enumerate(KNOWN)}

_SEEN = (
    "word",
    "pos",
    "kind",
    "role",
    "shape",
    "size",
    "first",
    "last",
    "end",
    "group",
    "cluster",
    "gap",
)
_NEIGHBOURS = {"p2": -2, "p": -1, "w": 0, "n": 1, "n2": 2}
_PADDING = 2
_SEEN_ROWS = np.array([ROW[name] for name in _SEEN])
_OFFSETS = np.array(list(_NEIGHBOURS.values()))[:, None]

OPENS_PHRASE, OPENS_NAME, CLOSES_NAME, IS_IN_NAME = range(4)
WORD_MODEL = Model(
    "words",
    [f"{place}.{name}" for name in _SEEN for place in _NEIGHBOURS],
    """
    w.word w.pos w.role w.first w.last w.end w.cluster w.shape+w.size+w.pos w.word+w.pos p.word
    p.pos p.role p.last p.cluster p.shape+p.size p2.word p2.role n.word n.role n.first n.cluster
    n.shape+n.size n2.word n2.role p.word+w.word w.word+n.word p.role+w.role w.role+n.role
    p.word+w.pos p.role+w.word w.word+n.role w.pos+n.word p.group+w.group w.group+n.group
    p.last+w.first p2.word+p.word p2.role+p.role+w.role p.role+w.role+n.role w.role+n.role+n2.role
    n.word+n2.word p2.word+p.word+w.word p.word+w.word+n.word p.shape+w.shape+n.shape p.kind+w.kind
    p.kind+w.word p.word+w.kind p.kind+w.kind+n.kind w.gap+p.pos+w.pos w.gap+n.gap+w.pos+n.pos
    """,
    bits=19,
)


class SentenceWords:
    """The words of a block that are not white space."""

    def __init__(self, block: DocumentBlock) -> None:
        self.words = words = block.words()
        self.places = places = words.visible
        """Where each is among `words`."""
        self.sentences: Positions = words.sentence_numbers.take(places)
        self.padded: Positions = np.arange(len(places)) + _PADDING * (self.sentences + 1)
        """Where each is among the columns of `facts`."""
        size = len(places) and self.padded.item(-1) + 1 + _PADDING
        self.facts: Facts = np.zeros((len(KNOWN), size), np.uint32)
        """A row for each of `KNOWN`. Two blank words stand on each side of a sentence."""
        self.facts[:-1, self.padded] = word_traits(words.table)(words.ids.take(places))
        self.facts[-1, self.padded[1:]] = places[1:] - places[:-1] > 1
        self.opens_sentence = np.ones(len(places), np.bool_)
        np.not_equal(self.sentences[1:], self.sentences[:-1], self.opens_sentence[1:])
        self.facts[-1, self.padded[self.opens_sentence]] = 0

    def __len__(self) -> int:
        return len(self.places)

    def trait(self, name: str) -> Facts:
        return self.facts[ROW[name]].take(self.padded)

    def are(self, word_class: str) -> np.ndarray:
        """Flag the words of a class in data/grammar/phrases.txt."""
        return np.frombuffer(self._letters.translate(flags("phrases", word_class)), np.bool_)

    def model_facts(self, padded: Positions) -> Facts:
        """Return what `WORD_MODEL` knows of the words in some columns of `facts`."""
        return self._seen.take(padded + _OFFSETS, 1).reshape(len(_SEEN) * len(_OFFSETS), -1)

    @layer
    def scores(self) -> Floats:
        """For each word, a column for `OPENS_PHRASE` and each of the answers after it."""
        return WORD_MODEL.scores(self.model_facts, self.padded)

    @layer
    def _seen(self) -> Facts:
        return self.facts.take(_SEEN_ROWS, 0)

    @layer
    def _letters(self) -> bytes:
        return self.trait("letter").astype(np.uint8).tobytes()
