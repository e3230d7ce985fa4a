"""Cutting texts into words and those into subwords, each distinct word only once."""

import re
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from janlp.arrays import Ids, Positions
from janlp.engines.batching import worker_count
from janlp.engines.segmenter import Segmentation, text_starts
from janlp.engines.table import EntryTable, Lookup
from janlp.text.inputs import as_texts
from janlp.tokenizer import Tokenizer

_TEXTS_IN_A_BLOCK = 1_000


class Pieces(NamedTuple):
    """Text i has the subwords `bounds[i]:bounds[i + 1]`, with spans in that text."""

    ids: Positions
    starts: Positions
    ends: Positions
    bounds: Positions


class WordFinder:
    """Finds the words that subwords stay within.

    With `plain` they are the engine's own, which other tools' models were trained on: janlp keeps
    3.14 whole, and MeCab does not.
    """

    def __init__(self, tokenizer: Tokenizer, reserved: Iterable[str], *, plain: bool) -> None:
        self._plain = plain
        self.tokenizer = tokenizer
        longest_first = sorted(filter(None, reserved), key=len, reverse=True)
        self._reserved = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")
        # Subwords spell a word as it is written, so its final long vowel is left alone.
        normalizer = tokenizer.applied_normalizer
        self._kana = None
        if normalizer and normalizer.kana:
            self._kana = copy(normalizer).set_params(final_long_vowels=False)

    def segment(self, texts: Sequence[str]) -> tuple[Segmentation, list[re.Match[str]]]:
        """Return the entries, and the tokens such as [MASK], which the engine never sees."""
        reserved = list(self._reserved.finditer("\n".join(texts)))
        if reserved:
            texts = [self._reserved.sub(lambda m: "\n" * len(m[0]), text) for text in texts]
        return self.tokenizer.segment(texts, joined=not self._plain), reserved

    def spelling(self, table: EntryTable, number: int) -> str:
        word = table.entries[number].surface
        folded = self._kana.fold(word) if self._kana else word
        return folded if len(folded) == len(word) else word


class _EntryPieces:
    """The subwords of one table's entries: an id, and a span counted back from the entry's end."""

    def __init__(self, table: EntryTable, backend: Any, words: WordFinder) -> None:
        self.table = table
        self._backend = backend
        self._words = words
        self._values = np.zeros(3 * 1024, np.int64)
        self._used = 1
        self._places = Lookup(self._add, np.int64)

    def __call__(self, ids: Ids) -> tuple[np.ndarray, Positions]:
        """Return a row for each subword of the entries, and how many each entry has."""
        places = self._places(ids).astype(np.int64, copy=False)
        counts = places & 0xFFFFFFFF
        steps = ((places >> 32) - counts.cumsum()).repeat(counts)
        return self._values.reshape(-1, 3).take(steps + np.arange(len(steps)), axis=0), counts

    def _add(self, number: int) -> int:
        """Split an entry. Return where its rows stop, and in the low bits their number."""
        word = self._words.spelling(self.table, number)
        encoding = self._backend.encode(word.rstrip(), add_special_tokens=False)
        values: list[int] = []
        for piece, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
            values += piece, start - len(word), end - len(word)
        first, self._used = 3 * self._used, self._used + len(encoding)
        if 3 * self._used > len(self._values):
            self._values = np.pad(self._values, (0, 3 * self._used))
        self._values[first : 3 * self._used] = values
        return self._used << 32 | len(encoding)


class WordSplitter:
    """Applies a Hugging Face tokenizer within each of janlp's words."""

    def __init__(self, backend: Any, tokenizer: Tokenizer, *, plain: bool) -> None:
        self._backend = backend
        added = backend.get_added_tokens_decoder()
        self._added = {token.content: number for number, token in added.items()}
        self._words = WordFinder(
            tokenizer, (token for token in self._added if "\n" not in token), plain=plain
        )
        self._pieces: _EntryPieces | None = None

    def blocks(self, texts: Iterable[Any], n_jobs: int | None) -> Iterator[Pieces]:
        return self._words.tokenizer.map_blocks(self.block, texts, n_jobs=n_jobs)

    def block(self, texts: Sequence[str]) -> Pieces:
        (table, entries, rewrite), reserved = self._words.segment(texts)
        pieces = self._pieces
        if pieces is None or pieces.table is not table:
            pieces = self._pieces = _EntryPieces(table, self._backend, self._words)
        rows, counts = pieces(entries)
        word_ends = table.ends(entries).repeat(counts)
        ids = rows[:, 0]
        starts, ends = rewrite.source_spans(word_ends + rows[:, 1], word_ends + rows[:, 2])
        if reserved:
            added = np.array([(self._added[match[0]], *match.span()) for match in reserved]).T
            merged = np.insert([ids, starts, ends], starts.searchsorted(added[1]), added, axis=1)
            ids, starts, ends = merged
        if len(texts) == 1:
            return Pieces(ids, starts, ends, np.array([0, len(ids)]))
        origins = text_starts(texts)
        bounds = np.append(starts.searchsorted(origins), len(ids))
        shift = origins.repeat(np.diff(bounds))
        return Pieces(ids, starts - shift, ends - shift, bounds)


class TextSplitter:
    """Applies a Hugging Face tokenizer that was trained on raw text, and finds its own words."""

    def __init__(self, backend: Any) -> None:
        self._backend = backend

    def blocks(self, texts: Iterable[Any], n_jobs: int | None) -> Iterator[Pieces]:
        worker_count(n_jobs)
        checked = as_texts(texts)
        return map(self.block, iter(lambda: list(islice(checked, _TEXTS_IN_A_BLOCK)), []))

    def block(self, texts: Sequence[str]) -> Pieces:
        encodings = self._backend.encode_batch(texts, add_special_tokens=False)
        ids = np.fromiter(chain.from_iterable(each.ids for each in encodings), np.int64)
        edges = (edge for each in encodings for span in each.offsets for edge in span)
        starts, ends = np.fromiter(edges, np.int64).reshape(-1, 2).T
        return Pieces(ids, starts, ends, np.cumsum([0, *map(len, encodings)]))
