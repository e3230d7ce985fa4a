"""Sudachi's result, entry for entry, from the compiled search and a few questions to Sudachi."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import sudachipy

from janlp.arrays import Ids
from janlp.engines.engine import MAX_LINE
from janlp.engines.entries import Entry
from janlp.engines.lattice.buffers import ENDS, GAP, RESPELLED, kernel, part_of
from janlp.engines.lattice.parser import Parser, Seen
from janlp.engines.lattice.search_tables import load_tables
from janlp.engines.lattice.stored_words import StoredWords
from janlp.engines.lattice.sudachi_files import Dictionaries, read_character_settings
from janlp.engines.sudachi import morphemes
from janlp.engines.sudachi.morphemes import SudachiEntries
from janlp.engines.table import EntryTable, splice
from janlp.engines.tags import UNIDIC

_CONTEXT = 2  # characters on each side of a word that Sudachi is asked about
# Sudachi gets through about this many characters in the time of one such question.
_QUESTION_CHARACTERS = 64
# Half of the dictionary is longer than this, but under a tenth of the different words in use.
_LONGEST_STORED = 4


class SudachiParser(Parser):
    def __init__(
        self, files: Sequence[Path], sudachi: SudachiEntries, is_packaged: bool = False
    ) -> None:
        self._sudachi = sudachi
        self._line, self._questions_left = "", 0  # of the last question, under `LOCK`
        self._dictionaries = dictionaries = Dictionaries(files)
        first_unknown = dictionaries.first_unknown
        settings = read_character_settings(sudachi.rewrite, first_unknown)
        # Numerals have a reading and a value, which only Sudachi knows.
        self._tags = {word: pos for word, pos in settings.tags.items() if pos != UNIDIC.numeral}
        source = dictionaries.source(settings.unknown, is_packaged)
        tables, most_packs, unknown = load_tables(source)
        stored = None
        if sudachi.keeps_words_whole:
            recent = lru_cache(maxsize=16384)(self._asked)
            stored = StoredWords(
                source,
                self._asked,
                lambda word, surface: recent(word, surface).features,
                reader=morphemes,
                settings=sudachipy.__version__,
                longest=_LONGEST_STORED,
            )
        lengths = int(settings.kinds[:, 1:].sum()) + 1
        super().__init__(
            kernel("sudachi_steps", "search"),
            tables,
            (
                settings.characters,
                settings.kinds,
                unknown.chain[1:],
                first_unknown,
                settings.joined_katakana,
            ),
            stored=stored,
            first_unknown=first_unknown,
            most_packs=most_packs + lengths * unknown.longest_chain,
            max_line=MAX_LINE,
        )

    def _listed(self, word: int, surface: str, table: EntryTable, seen: Seen) -> int:
        if self._sudachi.keeps_words_whole:
            return table.append(self._asked(word, surface))
        word_ids = self._dictionaries.word_ids(word & ~RESPELLED)
        return _one_id(self._sudachi.in_parts(word_ids, surface, table), surface, table, seen)

    def _asked(self, word: int, surface: str) -> Entry:
        return self._sudachi.whole(self._dictionaries.word_ids(word & ~RESPELLED), surface)

    def _unlisted(self, word: int, text: str, span: slice, table: EntryTable, seen: Seen) -> int:
        if word == GAP:
            return 0
        if word in self._tags:
            return table.guess(text[span], self._tags[word])
        start, stop = self._context(word, text, span)
        ids = self._sudachi.between(text[start:stop], span.start - start, span.stop - start, table)
        return _one_id(ids, text[span], table, seen)

    def _context(self, word: int, text: str, span: slice) -> tuple[int, int]:
        """Return what to show Sudachi: the word with its neighbours, or else the whole line.

        The neighbours must give the same word. One answer for the line serves all of its words,
        and so is quicker where many are new, as in a row of figures.
        """
        line_start, line_stop = text.rfind("\n", 0, span.start) + 1, text.find("\n", span.stop)
        line_stop = len(text) if line_stop < 0 else line_stop
        if (line := text[line_start:line_stop]) != self._line:
            self._line, self._questions_left = line, 1 + len(line) // _QUESTION_CHARACTERS
        start, stop = max(span.start - _CONTEXT, line_start), min(span.stop + _CONTEXT, line_stop)
        if self._questions_left and self._has(text[start:stop], word, span, start):
            self._questions_left -= 1
            return start, stop
        self._questions_left = 0
        return line_start, line_stop

    def _has(self, stretch: str, word: int, span: slice, offset: int) -> bool:
        """Tell whether a stretch that starts at `offset` has, by itself, `word` at `span`."""
        words, ends = (array.tolist() for array in self.words(stretch))
        tokens = zip((each & ~RESPELLED for each in words), [0, *ends], ends, strict=False)
        return (word, span.start - offset, span.stop - offset) in tokens

    def _expand(self, text: str, ids: Ids, work: bytearray, table: EntryTable, seen: Seen) -> Ids:
        if not len(places := (ids <= 0).nonzero()[0]):
            return ids
        ends = part_of(work, ENDS)
        replacements = []
        for at, number in zip(places.tolist(), ids[places].tolist(), strict=True):
            if number:
                series = seen.series[~number]
            else:
                series = self._sudachi.line(text[ends[at - 1] if at else 0 : ends[at]], table)
            replacements.append((at, at + 1, series))
        return splice(ids, replacements)


def _one_id(ids: list[int], surface: str, table: EntryTable, seen: Seen) -> int:
    if len(ids) == 1:
        return ids[0]
    table.count_key(surface)
    seen.series.append(ids)
    return -len(seen.series)
