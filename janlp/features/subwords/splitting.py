"""Cutting texts into words and those into subwords, each distinct word only once."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from janlp.engines.batching import map_blocks, thread_count
from janlp.engines.segmenter import Segmentation, text_starts
from janlp.engines.table import EntryTable, Ids, Lookup, Positions
from janlp.text.inputs import as_texts
from janlp.tokenizer import Tokenizer

_TEXTS_IN_A_BLOCK = 1_000


class Pieces(NamedTuple):
    """Text i has the subwords `bounds[i]:bounds[i + 1]`, with spans in that text."""

    ids: Positions
    starts: Positions
    ends: Positions
    bounds: Positions


class Words:
    """Finds the words that subwords stay within."""

    def __init__(self, tokenizer: Tokenizer, reserved: Iterable[str]) -> None:
        self.segmenter = tokenizer.built.segmenter
        longest_first = sorted(filter(None, reserved), key=len, reverse=True)
        self._reserved = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")
        # Subwords spell a word as it is written, so its final long vowel is left alone.
        normalizer = self.segmenter.normalizer
        self._kana = None
        if normalizer and normalizer.kana:
            self._kana = copy(normalizer).set_params(final_long_vowels=False)

    def segment(self, texts: Sequence[str]) -> tuple[Segmentation, list[re.Match[str]]]:
        """Return the entries, and the tokens such as [MASK], which the engine never sees."""
        reserved = list(self._reserved.finditer("\n".join(texts)))
        if reserved:
            texts = [self._reserved.sub(lambda m: "\n" * len(m[0]), text) for text in texts]
        return self.segmenter.segment(texts), reserved

    def spelling(self, table: EntryTable, number: int) -> str:
        word = table.entries[number].surface
        folded = self._kana.fold(word) if self._kana else word
        return folded if len(folded) == len(word) else word


class _EntryPieces:
    """The subwords of the entries of one table, as rows of id, start and end."""

    def __init__(self, table: EntryTable, encode: Callable[[EntryTable, int], Any]) -> None:
        self.table = table
        self._encode = encode
        self._rows = np.zeros((1024, 3), np.int64)
        self._used = 1
        self._places = Lookup(self._add, np.int64)

    def __call__(self, ids: Ids) -> tuple[np.ndarray, Positions]:
        """Return the rows of all the entries in order, and how many each entry has."""
        places = self._places(ids).astype(np.int64, copy=False)
        firsts, counts = places >> 32, places & 0xFFFFFFFF
        steps = (firsts - counts.cumsum() + counts).repeat(counts)
        return self._rows.take(steps + np.arange(len(steps)), axis=0), counts

    def _add(self, number: int) -> int:
        encoding = self._encode(self.table, number)
        first, stop = self._used, self._used + len(encoding)
        if stop > len(self._rows):
            self._rows = np.pad(self._rows, ((0, stop), (0, 0)))
        for row, (piece, span) in enumerate(
            zip(encoding.ids, encoding.offsets, strict=True), first
        ):
            self._rows[row] = piece, *span
        self._used = stop
        return first << 32 | stop - first


class WordSplitter:
    """Applies a Hugging Face tokenizer within each of janlp's words."""

    def __init__(self, backend: Any, tokenizer: Tokenizer) -> None:
        self._backend = backend
        added = backend.get_added_tokens_decoder()
        self._added = {token.content: number for number, token in added.items()}
        self._words = Words(tokenizer, (token for token in self._added if "\n" not in token))
        self._pieces = _EntryPieces(self._words.segmenter.engine.table(), self._encode)

    def blocks(self, texts: Iterable[Any], n_jobs: int | None) -> Iterator[Pieces]:
        return map_blocks(self.block, texts, self._words.segmenter.engine, n_jobs)

    def block(self, texts: Sequence[str]) -> Pieces:
        (table, entries, rewrite), reserved = self._words.segment(texts)
        pieces = self._pieces
        if pieces.table is not table:
            pieces = self._pieces = _EntryPieces(table, self._encode)
        rows, counts = pieces(entries)
        word_starts = np.append(0, table.ends(entries))[:-1].repeat(counts)
        ids = rows[:, 0]
        starts, ends = rewrite.source_spans(word_starts + rows[:, 1], word_starts + rows[:, 2])
        if reserved:
            added = np.array([(self._added[match[0]], *match.span()) for match in reserved]).T
            merged = np.insert([ids, starts, ends], starts.searchsorted(added[1]), added, axis=1)
            ids, starts, ends = merged
        origins = text_starts(texts)
        bounds = np.append(starts.searchsorted(origins), len(ids))
        shift = origins.repeat(np.diff(bounds))
        return Pieces(ids, starts - shift, ends - shift, bounds)

    def _encode(self, table: EntryTable, number: int) -> Any:
        return self._backend.encode(
            self._words.spelling(table, number).rstrip(), add_special_tokens=False
        )


class TextSplitter:
    """Applies a Hugging Face tokenizer that was trained on raw text, and finds its own words."""

    def __init__(self, backend: Any) -> None:
        self._backend = backend

    def blocks(self, texts: Iterable[Any], n_jobs: int | None) -> Iterator[Pieces]:
        thread_count(n_jobs)
        checked = as_texts(texts)
        return map(self.block, iter(lambda: list(islice(checked, _TEXTS_IN_A_BLOCK)), []))

    def block(self, texts: Sequence[str]) -> Pieces:
        encodings = self._backend.encode_batch(texts, add_special_tokens=False)
        ids = np.fromiter(chain.from_iterable(each.ids for each in encodings), np.int64)
        edges = (edge for each in encodings for span in each.offsets for edge in span)
        starts, ends = np.fromiter(edges, np.int64).reshape(-1, 2).T
        return Pieces(ids, starts, ends, np.cumsum([0, *map(len, encodings)]))
