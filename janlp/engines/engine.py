"""What every engine hands over: entry ids that tile the text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from janlp.arrays import Ids
from janlp.engines.dictionaries import Dictionary
from janlp.engines.dictionaries import DictionaryInfo as DictionaryInfo
from janlp.engines.entries import Entry
from janlp.engines.lattice.takeover import Takeover
from janlp.engines.table import LOCK, EntryTable
from janlp.engines.tags import TagSet
from janlp.errors import ArgumentError

if TYPE_CHECKING:
    from janlp.engines.lattice.parser import Parser

# Characters in a line. Sudachi takes 65,535 bytes after its own normalizing, which can make
# 33 bytes of one character.
MAX_LINE = 1920
# In full tables. With compounds one is full after 30 MB, and a new one must work all out again.
_ROOM_FOR_A_CORPUS = 5


class Engine:
    """Cuts lines into entries. One object serves every thread and every `Tokenizer` like it."""

    joins_numbers = True
    may_cut_numbers = False
    """Whether a run of digits needs guarding, as from Sudachi's user word PS5 in PS50."""
    field_names: tuple[str, ...] = ()
    """Of the dictionary's fields, starting with the four of the part of speech."""

    def __init__(self, tag_set: TagSet) -> None:
        self.tag_set = tag_set
        self._table = EntryTable(tag_set)
        self._whole_corpus_jobs: list[None] = []  # a count that threads change atomically

    def table(self) -> EntryTable:
        """Return the table that the next piece of work should use."""
        if self._table.fullness > (_ROOM_FOR_A_CORPUS if self._whole_corpus_jobs else 1):
            self._table = EntryTable(self.tag_set, self._table.stored)
        return self._table

    @contextmanager
    def room_for_a_corpus(self) -> Iterator[None]:
        """Let the table grow further, for a job that keeps all of its terms anyway."""
        self._whole_corpus_jobs.append(None)
        try:
            yield
        finally:
            self._whole_corpus_jobs.pop()

    def parse(self, text: str, table: EntryTable) -> Ids:
        """Return ids whose surfaces, put together, are `text`. Each line is analyzed on its own.

        No line is longer than `MAX_LINE`, and the only white space is U+0020 and the line feed.
        """
        raise NotImplementedError

    def split(self, entry: Entry, mode: str, table: EntryTable) -> list[int]:
        """Return the ids of an entry's shorter units, or none if it is not made of any."""
        raise ArgumentError("split needs Tokenizer('sudachi'), whose words have shorter units")

    def units(self, entry: Entry, table: EntryTable) -> list[int]:
        """Return the ids of the shortest words that the dictionary has inside an entry, if any."""
        return []

    def dictionary_info(self) -> DictionaryInfo:
        raise NotImplementedError

    def warm_up(self, *, columns: bool = False) -> bool:
        """Load the lattice now, however long that takes. Return False if it cannot be had.

        With `columns`, also wait for those of the dictionary's words.
        """
        return True


class LatticeEngine(Engine):
    """An engine that leaves the search to the compiled lattice, as soon as there is one."""

    def __init__(
        self,
        tag_set: TagSet,
        dictionary: Dictionary,
        backend: str,
        user_dictionaries: Sequence[Path],
    ) -> None:
        super().__init__(tag_set)
        self._dictionary, self._backend = dictionary, backend
        self._user_dictionaries, self._stamp = user_dictionaries, dictionary.stamp()
        job = dictionary.engine, dictionary.name or "", dictionary.file, *user_dictionaries
        self._takeover = Takeover(self.open_lattice, list(map(str, job)))
        self._takeover.is_over = backend == "engine"

    def dictionary_info(self) -> DictionaryInfo:
        return self._dictionary.info()

    def table(self) -> EntryTable:
        takeover = self._takeover
        if not takeover.is_over:
            takeover.insist() if self._backend == "lattice" else takeover.advance(0)
        if takeover.is_over:
            with LOCK:
                if (parser := takeover.parser) and parser.stored is not self._table.stored:
                    self._table = EntryTable(self.tag_set, parser.stored)
            vars(self)["table"] = super().table  # From now on, callers go straight there.
        return super().table()

    def parse(self, text: str, table: EntryTable) -> Ids:
        takeover = self._takeover
        if not takeover.is_over:
            takeover.insist() if self._backend == "lattice" else takeover.advance(len(text))
        if takeover.parser is None:
            return self._parse(text, table)
        if self._backend == "lattice" or not takeover.wants_columns(len(text)):
            vars(self)["parse"] = takeover.parser.parse
        return takeover.parser.parse(text, table)

    def warm_up(self, *, columns: bool = False) -> bool:
        takeover = self._takeover
        takeover.insist() if self._backend == "lattice" else takeover.finish()
        if columns:
            takeover.finish_columns()
        return takeover.parser is not None

    def open_lattice(self) -> "Parser | None":
        """Load the lattice, if it can give this engine's result."""
        # The engine still has the files that it opened, though they may be replaced or gone.
        is_current = self._dictionary.stamp() == self._stamp
        return (
            self._lattice()
            if is_current and all(map(Path.exists, self._user_dictionaries))
            else None
        )

    def _parse(self, text: str, table: EntryTable) -> Ids:
        """Do what `parse` does, with the engine's own search."""
        raise NotImplementedError

    def _lattice(self) -> "Parser | None":
        raise NotImplementedError
