"""Putting texts into an index, each with its terms and its vector."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count, islice, tee
from typing import Any, NamedTuple

from janlp.document.document import DocumentBlock
from janlp.tasks.search.ids import Numbers
from janlp.tasks.search.settings import Settings
from janlp.tasks.search.store import Batch, Change, Header, Snapshot
from janlp.text.inputs import as_text

_Clean = Callable[[str], str]
_Fields = tuple[list[str], list[str], list[str]]
"""Some texts as they are stored, their words, and their letters."""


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
        for stored, words, letters in self._analyzed(texts, clean):
            own, serials = numbers.take(len(stored))
            if ids is not None:  # The others are above every number so far.
                self.change.remove(own)
            self._write(Batch(own, stored, serials, [b""] * len(stored), words, letters))
        self.change.commit(numbers.finish())

    def rewrite(self, source: Snapshot, clean: _Clean = as_text) -> Header:
        """Commit the texts of `source` in place of all, with their terms made anew."""
        earlier = source.header or self.settings.header
        serials = count(earlier.next_serial)
        records, ahead = tee(source.records())
        self.change.clear()
        for texts, words, letters in self._analyzed((record.text for record in ahead), clean):
            ids, olds, own, vectors = zip(*islice(records, len(texts)), strict=True)
            if clean is not as_text:  # Readers know a vector by its serial.
                own = tuple(islice(serials, len(texts)))
                changes = zip(olds, texts, vectors, strict=True)
                vectors = tuple(vector if old == new else b"" for old, new, vector in changes)
            self._write(Batch(ids, texts, own, vectors, words, letters))
        header = self.settings.header._replace(next_id=earlier.next_id, next_serial=next(serials))
        self.change.commit(header)
        return header

    def _analyzed(self, texts: Iterable[Any], clean: _Clean) -> Iterator[_Fields]:
        work = partial(self._fields_of, clean)
        return self.settings.analyzer.map_documents(work, texts, n_jobs=self.n_jobs)

    def _fields_of(self, clean: _Clean, document: DocumentBlock) -> _Fields:
        texts = list(document.texts if clean is as_text else map(clean, document.texts))
        words = self.settings.reader.read(texts)
        return texts, words.counted(), words.letters.between(words.bounds)

    def _write(self, batch: Batch) -> None:
        if self.settings.encoder is not None and not all(vectors := list(batch.vectors)):
            lacking = [row for row, vector in enumerate(vectors) if not vector]
            encoded = self.settings.encode([batch.texts[row] for row in lacking])
            for row, vector in zip(lacking, encoded, strict=True):
                vectors[row] = vector.tobytes()
            batch = batch._replace(vectors=vectors)
        self.change.add(batch)
