"""Putting texts into an index, each with its terms and its vector."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count, islice, tee
from typing import Any, NamedTuple

from janlp.document.document import Document
from janlp.tasks.search.ids import Numbers
from janlp.tasks.search.settings import Settings
from janlp.tasks.search.store import Change, Header, Record, Snapshot
from janlp.text.inputs import as_text

_Clean = Callable[[str], str]
_Fields = tuple[str, str, str]
"""A text as it is stored, its words, and its letters."""


class Writer(NamedTuple):
    """A text is stored as it comes, unless the call is given a `clean`."""

    change: Change
    settings: Settings
    n_jobs: int | None

    def add(
        self,
        header: Header,
        texts: Iterable[Any],
        ids: Iterable[Any] | None,
        clean: _Clean = as_text,
    ) -> None:
        """Commit `texts`, numbered on from `header`."""
        numbers = Numbers(ids, header)
        for block in self._analyzed(texts, clean):
            records = [
                Record(numbers.next_id(), text, next(numbers.serials), b"") for text, _, _ in block
            ]
            for record in records:
                self.change.remove(record.id)
            self._write(records, block)
        self.change.commit(numbers.finish())

    def rewrite(self, source: Snapshot, clean: _Clean = as_text) -> Header:
        """Commit the texts of `source` in place of all, with their terms made anew."""
        earlier = source.header or self.settings.header
        serials = count(earlier.next_serial)
        records, ahead = tee(source.records())
        self.change.clear()
        for block in self._analyzed((record.text for record in ahead), clean):
            same = list(islice(records, len(block)))
            if clean is not as_text:  # Readers know a vector by its serial.
                same = [
                    Record(old.id, text, next(serials), old.vector if text == old.text else b"")
                    for old, (text, _, _) in zip(same, block, strict=True)
                ]
            self._write(same, block)
        header = self.settings.header._replace(next_id=earlier.next_id, next_serial=next(serials))
        self.change.commit(header)
        return header

    def _analyzed(self, texts: Iterable[Any], clean: _Clean) -> Iterator[list[_Fields]]:
        work = partial(self._fields_of, clean)
        return self.settings.analyzer.map_documents(work, texts, n_jobs=self.n_jobs)

    def _fields_of(self, clean: _Clean, document: Document) -> list[_Fields]:
        texts = list(document.texts if clean is as_text else map(clean, document.texts))
        words = self.settings.reader.read(texts)
        return list(zip(texts, words.counted(), words.letters(), strict=True))

    def _write(self, records: list[Record], block: list[_Fields]) -> None:
        lacking = [row for row, record in enumerate(records) if not record.vector]
        if self.settings.encoder is not None and lacking:
            vectors = self.settings.encode([records[row].text for row in lacking])
            for row, vector in zip(lacking, vectors, strict=True):
                records[row] = records[row]._replace(vector=vector.tobytes())
        for record, (_, words, letters) in zip(records, block, strict=True):
            self.change.add(record, words, letters)
