"""What the model of names makes of some texts: their words, and the runs that may be people."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from janlp.document.document import DocumentBlock, layer
from janlp.document.parsing.names import LABELS
from janlp.document.parsing.syntax import Syntax
from janlp.engines.batching import text_blocks
from janlp.tokenizer import default_tokenizer

_PERSON = LABELS.index("PERSON")
_OTHERS = np.delete(np.arange(len(LABELS)), _PERSON)
LEAST = -0.8  # Below this score no cue makes a name of a run.
_RIVALS = 0.15  # how much it counts against a person that the run may be a place or a firm


class Guess(NamedTuple):
    start: int
    end: int
    score: float
    """Above zero, a person is likelier than not."""


class _Block:
    def __init__(self, texts: list[str]) -> None:
        # One dictionary, whatever an analyzer uses: a text is then masked alike in every command.
        self.syntax = Syntax(DocumentBlock(texts, default_tokenizer().segmenter))

    def guesses(self) -> list[list[Guess]]:
        firsts, lasts, scores = self.syntax.runs
        found: list[list[Guess]] = [[] for _ in self.syntax.block.texts]
        if not len(firsts):
            return found
        rivals = scores.take(_OTHERS, 1).max(1, initial=-1)
        own = scores[:, _PERSON] - _RIVALS * (rivals + 1)
        if len(likely := (own > LEAST).nonzero()[0]):
            spans = self.syntax.spans(firsts.take(likely), lasts.take(likely))
            for row, start, end, score in zip(*spans.tolist(), own[likely].tolist(), strict=True):
                found[row].append(Guess(start, end, score))
        return found

    @layer
    def word_spans(self) -> np.ndarray:
        every = np.arange(len(self.syntax.words))
        return self.syntax.spans(every, every)


class Guessed(NamedTuple):
    """One text's guesses, which may overlap."""

    guesses: list[Guess]
    block: _Block
    row: int

    def word_edges(self) -> set[int]:
        """Return where the text's words start and end."""
        spans = self.block.word_spans
        own = slice(*spans[0].searchsorted([self.row, self.row + 1]))
        return set(spans[1:, own].ravel().tolist())


def guessed(texts: Sequence[str]) -> Iterator[Guessed]:
    for block in map(_Block, text_blocks(texts)):
        for row, guesses in enumerate(block.guesses()):
            yield Guessed(guesses, block, row)
