"""What is known of a block of texts, as arrays. Each layer is made when it is first asked for.

>>> from janlp import Tokenizer
>>> document = DocumentBlock(["猫だ。犬ではない。", "鳥"], Tokenizer().segmenter)
>>> document.sentences.tolist()
[[0, 0, 3], [0, 3, 9], [1, 0, 1]]
>>> words = document.words(Joining(["negation"]))
>>> [words.entry(at).surface for at in words.negated[0]]
['犬']
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from janlp.arrays import Ids, Positions
from janlp.document.classes import flags, word_classes
from janlp.document.joining import Joining
from janlp.document.memo import MEMO
from janlp.engines.entries import Entry
from janlp.engines.segmenter import IS_VISIBLE, Segmentation, Segmenter, text_starts
from janlp.engines.table import END_OF_TEXT, EntryTable
from janlp.text.offsets import Rewrite
from janlp.text.sentences import sentence_spans

if TYPE_CHECKING:
    from janlp.document.negation import Negation

Cleaning = Callable[[Sequence[str]], list[list[Rewrite]]]
"""Gives the steps that clean each of some texts."""
_Value = TypeVar("_Value")


class layer(Generic[_Value]):
    """A `cached_property` without the lock that Python 3.11 holds across all threads' documents."""

    def __init__(self, make: Callable[[Any], _Value]) -> None:
        self._make, self.__doc__ = make, make.__doc__

    def __get__(self, owner: Any, _: type | None = None) -> _Value:
        if owner is None:
            return self  # type: ignore[return-value]
        value = owner.__dict__[self._make.__name__] = self._make(owner)
        return value


class DocumentBlock:
    """A few checked `texts`. Every offset is into one of them as it was written.

    With `memo_key`, which has to tell one way of cleaning from another, the process remembers
    each text's words.
    """

    def __init__(
        self,
        texts: Sequence[str],
        segmenter: Segmenter,
        cleaning: Cleaning | None = None,
        memo_key: Hashable = None,
    ) -> None:
        self.texts = texts
        self.engine = segmenter.engine
        self.segmenter, self._cleaning, self._memo_key = segmenter, cleaning, memo_key

    def __len__(self) -> int:
        return len(self.texts)

    def words(self, joining: Joining | None = None) -> "Words":
        """Return the engine's words, or what `joining` makes of them. No text is cut again."""
        if joining is None:
            return Words(self, self._ids, ())
        return Words(self, *joining.on(self.table).apply(self._ids))

    @layer
    def sentences(self) -> Positions:
        """A row for each sentence: its text's position, its start and its end."""
        if not self._cleanings:
            return self._cleaned_sentences
        rows, starts, ends = self._cleaned_sentences.T.copy()
        return np.column_stack([rows, *self._uncleaned(rows, starts, ends)])

    @layer
    def table(self) -> EntryTable:
        return self.engine.table()

    @layer
    def segmentation(self) -> Segmentation:
        return self.segmenter.segment(self._cleaned, self.table)

    @layer
    def sentence_openings(self) -> Positions:
        """Where each sentence starts, in the characters that `EntryTable.ends` counts."""
        if self._memo_key is not None:
            opens = self._remembered(DocumentBlock._opens_sentence, "sentences") == 1
            return self.table.edges(self._ids)[:-1][opens]
        return self._openings()

    def written(self, starts: Positions, ends: Positions) -> tuple[Positions, Positions]:
        """Move spans, in order, from what `EntryTable.ends` counts to their texts as written."""
        starts, ends = self.segmentation.rewrite.source_spans(starts, ends)
        shifts = text_starts(self._cleaned)
        rows = shifts.searchsorted(starts, "right") - 1
        shifts = shifts.take(rows)
        return self._uncleaned(rows, starts - shifts, ends - shifts)

    def _uncleaned(
        self, rows: Positions, starts: Positions, ends: Positions
    ) -> tuple[Positions, Positions]:
        """Move spans of the cleaned texts back, in place. `rows` are their texts, in order."""
        for row, steps in self._cleanings.items():
            own = slice(*rows.searchsorted([row, row + 1]))
            for step in reversed(steps):
                starts[own], ends[own] = step.source_spans(starts[own], ends[own])
        return starts, ends

    @layer
    def _cleanings(self) -> dict[int, list[Rewrite]]:
        """The steps for each text that cleaning changes."""
        steps = self._cleaning(self.texts) if self._cleaning else ()
        return {row: own for row, own in enumerate(steps) if own}

    @layer
    def _cleaned(self) -> Sequence[str]:
        if not self._cleaning:
            return self.texts
        cleaned = list(self.texts)
        for row, steps in self._cleanings.items():
            cleaned[row] = steps[-1].text
        return cleaned

    @layer
    def _cleaned_sentences(self) -> Positions:
        spans = list(map(sentence_spans, self._cleaned))
        flat = np.fromiter(chain.from_iterable(chain.from_iterable(spans)), np.int64)
        rows = np.arange(len(spans)).repeat(np.fromiter(map(len, spans), np.int64))
        return np.column_stack([rows, flat[::2], flat[1::2]])

    @layer
    def _ids(self) -> Ids:
        return self._remembered(lambda document: document.segmentation.ids, "words")

    def _openings(self) -> Positions:
        rows, starts, _ = self._cleaned_sentences.T
        return self.segmentation.rewrite.text_positions(text_starts(self._cleaned)[rows] + starts)

    def _opens_sentence(self) -> Ids:
        """Return 1 for each word that opens a sentence, and 0 for the others of a text."""
        ids = self.segmentation.ids
        opens = np.zeros(len(ids) + 1, np.int32)
        opens[self.table.ends(ids).searchsorted(self._openings(), "right")] = 1
        return np.where(ids == END_OF_TEXT, ids, opens[:-1])

    def _remembered(self, make: Callable[["DocumentBlock"], Ids], name: str) -> Ids:
        """Return a number for each word, from the memo as far as that has the texts."""
        if self._memo_key is None:
            return make(self)

        def of_new(texts: Sequence[str]) -> Ids:
            if len(texts) == len(self.texts):
                return make(self)
            others = DocumentBlock(texts, self.segmenter, self._cleaning)
            vars(others)["table"] = self.table
            return make(others)

        key = name, self.segmenter.key, self._memo_key
        return MEMO.entries(self.texts, key, self.table, of_new)


class Documents:
    """Texts in blocks that are kept, so that any number of tasks cut them once. It yields texts."""

    def __init__(self, blocks: Iterable[DocumentBlock]) -> None:
        self.blocks = list(blocks)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(block.texts for block in self.blocks)

    def __len__(self) -> int:
        return sum(map(len, self.blocks))


def sentences_of(blocks: Iterable[DocumentBlock]) -> Positions:
    """Return `DocumentBlock.sentences` for consecutive blocks, with the texts numbered through."""
    found, first = [np.zeros((0, 3), np.int64)], 0
    for block in blocks:
        found.append(block.sentences + np.array([first, 0, 0]))
        first += len(block)
    return np.concatenate(found)


class Words:
    """A document's words as entry ids, white space included, with `END_OF_TEXT` between texts."""

    def __init__(self, document: DocumentBlock, ids: Ids, negations: Sequence["Negation"]) -> None:
        self.document, self.ids, self.negations = document, ids, negations
        self.table: EntryTable = document.table

    def entry(self, at: int) -> Entry:
        return self.table.entries[self.ids.item(at)]

    def classes(self, name: str) -> bytes:
        """Return each word's letter in a grammar, for its rules to match."""
        return word_classes(self.table).letters(self.ids, name)

    def bounds(self, chosen: Positions) -> Positions:
        """Return where each text's words start among the `chosen` ones, and the last text's end."""
        bounds = np.zeros(len(self.document.texts) + 1, np.int64)
        bounds[1:-1] = chosen.searchsorted((self.ids == END_OF_TEXT).nonzero()[0])
        bounds[-1] = len(chosen)
        return bounds

    def edges(self) -> Positions:
        """Return where each word starts, and the last one ends."""
        return self.table.edges(self.ids)

    def spans(self, firsts: Positions, lasts: Positions) -> tuple[Positions, Positions]:
        """Return where runs of words start and end in their own texts. `firsts` are in order."""
        edges = self.edges()
        return self.document.written(edges.take(firsts), edges[1:].take(lasts))

    @property
    def is_visible(self) -> np.ndarray:
        """Flags all words but white space."""
        return np.frombuffer(self.table.kinds(self.ids).translate(IS_VISIBLE), np.bool_)

    @property
    def visible(self) -> Positions:
        return self.is_visible.nonzero()[0]

    @property
    def kinds(self) -> np.ndarray:
        """Each word's part of speech, as the code of its letter in `engines.tags`."""
        return np.frombuffer(self.table.kinds(self.ids), np.uint8)

    @layer
    def negated(self) -> tuple[Positions, Positions]:
        """The negated words in order, and for each the last word of its negation."""
        lasts = {head: absorbed[-1] if absorbed else head for head, absorbed, _ in self.negations}
        heads = sorted(lasts)
        return np.array(heads, np.int64), np.array([lasts[head] for head in heads], np.int64)

    @layer
    def sentence_numbers(self) -> Positions:
        """The position among `sentences` of the one that each word ends in, or after."""
        return self.document.sentence_openings[1:].searchsorted(self.table.ends(self.ids))

    def are(self, name: str, word_class: str) -> np.ndarray:
        """Flag the words that are of one class of the grammar `name`."""
        return np.frombuffer(self.classes(name).translate(flags(name, word_class)), np.bool_)
