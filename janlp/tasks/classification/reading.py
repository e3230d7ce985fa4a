"""Training texts as symbols. They are read once, however many models learn from parts of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from janlp.arrays import Ids, Positions
from janlp.document.document import DocumentBlock
from janlp.features.ngram_trie import Symbols, with_gaps
from janlp.tasks.classification.characters import Characters
from janlp.terms.analyzer import Analyzer
from janlp.terms.blocks import TermBlock
from janlp.terms.corpus import TermNumbers


class ReadTexts(NamedTuple):
    analyzer: Analyzer
    terms: list[str]
    kinds: list[int]
    """The word class of each term's last use."""
    blocks: list[list[Symbols]]
    """For each block of texts: its terms, and then either nothing or characters and kanji pairs."""
    lengths: Positions
    """Of each text, as it was given."""

    def take(self, is_kept: np.ndarray) -> "ReadTexts":
        """Return some of the texts. Terms keep their numbers, so some may then be in no text."""
        ends = np.cumsum([len(block[0][1]) - 1 for block in self.blocks])
        blocks = [
            [_take(*part, own) for part in block]
            for block, own in zip(self.blocks, np.split(is_kept, ends[:-1]), strict=True)
            if own.any()
        ]
        return self._replace(blocks=blocks, lengths=self.lengths[is_kept])


def read_texts(
    texts: Sequence[str], analyzer: Analyzer, characters: bool, n_jobs: int | None
) -> ReadTexts:
    reader = Characters(analyzer)

    def read(some: DocumentBlock) -> tuple[TermBlock, list[Symbols]]:
        return analyzer.block(some, places=True), reader.symbols(some.texts) if characters else []

    numbers, kinds, blocks = TermNumbers(), np.zeros(0, np.uint8), []
    for block, others in analyzer.map_documents(read, texts, n_jobs=n_jobs):
        assert block.places is not None
        ids = numbers(block)
        kinds = np.append(kinds, np.zeros(len(numbers.vocabulary) - len(kinds), np.uint8))
        kinds[ids] = block.places.kinds
        blocks.append([with_gaps(ids, block.bounds), *others])
    lengths = np.fromiter(map(len, texts), np.int64)
    return ReadTexts(analyzer, list(numbers.vocabulary), kinds.tolist(), blocks, lengths)


def _take(symbols: Ids, bounds: Positions, is_kept: np.ndarray) -> Symbols:
    sizes = np.diff(bounds)
    return symbols[is_kept.repeat(sizes)], np.append(0, sizes[is_kept].cumsum())
