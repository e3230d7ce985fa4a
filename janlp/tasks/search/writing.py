"""Putting texts into an index, each with its terms and its vector."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import compress, islice, tee
from typing import NamedTuple

from janlp.engines.batching import BLOCK_CHARACTERS, in_blocks, run_blocks
from janlp.errors import LimitError
from janlp.tasks.search.cleaners import Cleaning
from janlp.tasks.search.entries import Entry, Given
from janlp.tasks.search.ids import Numbers
from janlp.tasks.search.layout import Batch, Header, Record
from janlp.tasks.search.settings import Settings
from janlp.tasks.search.store import Change, Snapshot
from janlp.tasks.search.value_terms import KINDS, field_key, terms_of
from janlp.tasks.search.values import Metadata

MAX_FIELDS = 1_000

_TITLE_WEIGHT = (
    3  # Each word of a title is counted so often. Chosen on JaQuAD's training questions.
)

_Kinds = dict[str, set[str]]
"""The first letters of the terms that each field has."""


class Writer(NamedTuple):
    """A text is stored as it comes, unless the call is given a `cleaning`."""

    change: Change
    settings: Settings
    n_jobs: int | None

    def add(self, header: Header, given: Given, cleaning: Cleaning | None) -> None:
        """Commit the `given` texts, numbered on from `header`."""
        numbers = Numbers(given.ids, header.next_id)

        def blocks() -> Iterator[list[Entry]]:
            for block in given.blocks(numbers):
                if given.ids is not None:  # The others are above every number so far.
                    self.change.remove(entry.id for entry in block)
                yield block

        header = self._write(header, blocks(), cleaning, given.total)
        uses = sorted({*header.uses, *given.uses})
        self.change.commit(header._replace(next_id=numbers.finish(), uses=uses))

    def rewrite(self, source: Snapshot, cleaning: Cleaning | None = None) -> Header:
        """Commit the texts of `source` in place of all, with their terms made anew."""
        header = source.header or self.settings.header
        return self.replace(header, source.entries(), cleaning, source.size)

    def replace(
        self, earlier: Header, entries: Iterable[Entry], cleaning: Cleaning | None, total: int
    ) -> Header:
        """Commit `entries` in place of all. What `earlier` has counted and seen still holds."""
        own = self.settings.header
        header = earlier._replace(analyzer=own.analyzer, encoder=own.encoder, rules=own.rules)
        if cleaning:
            header = header._replace(fields=cleaning.renamed(header.fields))
        entries, ahead = tee(entries)
        sizes = map(len, in_blocks((entry.text for entry in ahead), BLOCK_CHARACTERS))
        self.change.clear()
        header = self._write(header, (list(islice(entries, n)) for n in sizes), cleaning, total)
        self.change.commit(header)
        return header

    def _write(
        self, header: Header, blocks: Iterable[list[Entry]], cleaning: Cleaning | None, total: int
    ) -> Header:
        serial, fields = header.next_serial, dict(header.fields)
        work, engine = partial(self._analyzed, cleaning), self.settings.reader.engine
        for batch, kinds in run_blocks(work, blocks, engine, self.n_jobs, total):
            for name, letters in kinds.items():
                fields[name] = sorted({*fields.get(name, ()), *map(KINDS.__getitem__, letters)})
            if len(fields) > MAX_FIELDS:
                raise LimitError(f"the metadata has more than the limit of {MAX_FIELDS:,} fields")
            self.change.add(self._encoded(batch), serial)
            serial += len(batch.records)
        return header._replace(next_serial=serial, fields=fields)

    def _analyzed(self, cleaning: Cleaning | None, block: list[Entry]) -> tuple[Batch, _Kinds]:
        records: list[Record] = []
        values, vectors, kinds = [], [], _Kinds()
        tokenizer = self.settings.analyzer.tokenizer
        for entry in cleaning.entries(block) if cleaning else block:
            keyed, known = entry.metadata and _keyed(entry.metadata, kinds), entry.vectors
            for record in entry.records(tokenizer):
                records.append(record)
                values.append(keyed)
                vectors.append(known.get(record.searched, b"") if known else b"")
        return Batch(records, *self._terms(records), values, vectors), kinds

    def _terms(self, records: list[Record]) -> tuple[list[str], list[str]]:
        """Return each record's words and letters, which take in those of its title and headings."""
        words, letters = self.settings.reader.terms([record.text for record in records])
        titles = [record.title for record in records]
        headings = [record.headings if record.cut else "" for record in records]
        for parts, weight in (titles, _TITLE_WEIGHT), (headings, 1):
            if any(parts):
                more_words, more_letters = self.settings.reader.terms(parts)
                for row in compress(range(len(parts)), parts):
                    words[row] += more_words[row] * weight
                    letters[row] += " " + more_letters[row]
        return words, letters

    def _encoded(self, batch: Batch) -> Batch:
        if self.settings.encoder is None or all(vectors := list(batch.vectors)):
            return batch
        lacking = [row for row, vector in enumerate(vectors) if not vector]
        encoded = self.settings.encode([batch.records[row].searched for row in lacking])
        for row, vector in zip(lacking, encoded, strict=True):
            vectors[row] = vector.tobytes()
        return batch._replace(vectors=vectors)


def _keyed(metadata: Metadata, kinds: _Kinds) -> dict[str, list[str]]:
    """Return the terms of `metadata` as tantivy takes them, and note their `kinds`."""
    keyed = {}
    for name, terms in terms_of(metadata).items():
        kinds.setdefault(name, set()).update([term[0] for term in terms])
        if terms:
            keyed[field_key(name)] = terms
    return keyed
