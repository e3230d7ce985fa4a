"""Reading and changing a search index in tantivy.

All that changes is in tantivy's files: the texts, their words, their vectors, and a header with
the settings. So one commit changes them together, or not at all.
"""

import ctypes
import json
import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from weakref import WeakSet

from janlp.errors import FileFormatError, JanlpError, StorageError
from janlp.tasks.search.entries import Entry
from janlp.tasks.search.failures import DeniedError, Failures
from janlp.tasks.search.folder import (
    COMMIT,
    VERSION,
    check_sums,
    claim,
    drop_inherited_locks,
    share,
    take_fields,
)
from janlp.tasks.search.layout import (
    PAIRS,
    PIECE,
    Batch,
    Header,
    Id,
    Record,
    documents,
    record_of,
    schema,
    tantivy,
    with_key,
)

_HEADER_KEY = ""  # No id is empty.
_WRITER_BYTES = 256_000_000


class Snapshot:
    """The index as one commit left it. Later commits do not change it."""

    def __init__(self, searcher: Any, path: Path | None, source: object) -> None:
        self.searcher, self.source = searcher, source
        """Snapshots of one `source` agree on what each serial is."""
        self.reading = Failures(path, "read")
        """The context for any use of `searcher`."""
        found = self._all(with_key(_HEADER_KEY))
        fields = json.loads(searcher.doc(found[0])["header"][0]) if found else {}
        if not fields.keys() <= set(Header._fields):
            raise FileFormatError(f"a later version of janlp wrote the index {path}; upgrade janlp")
        self.header = Header(**fields) if found else None
        self.uses = self.header.uses if self.header else ()
        self.pieces: int = searcher.num_docs - len(found)
        later = searcher.search(_later_pieces(), 1).count if "max_chars" in self.uses else 0
        self.size: int = self.pieces - later
        """The number of ids."""

    def addresses(self, query: Any = None) -> list[Any]:
        """Return where the records that `query` matches are, or all of them."""
        query = tantivy.Query.all_query() if query is None else query
        return self._all(query.and_must_not_match(with_key(_HEADER_KEY)))

    def _all(self, query: Any) -> list[Any]:
        count = self.searcher.search(query, 1).count
        return [at for _, at in self.searcher.search(query, count, False).hits] if count else []

    def serials(self, addresses: list[Any]) -> list[int]:
        return self.searcher.fast_field_values("serial", addresses)

    def owners(self, addresses: list[Any]) -> list[int]:
        """Return for each record a number that all pieces of its text share."""
        numbers = self.searcher.fast_field_values(PIECE, addresses)
        return [a - (b or 0) for a, b in zip(self.serials(addresses), numbers, strict=True)]

    def record(self, address: Any) -> Record:
        return record_of(self.searcher.doc(address))

    def with_metadata(self, record: Record) -> Record:
        if not (record.cut and record.cut.number):
            return record
        (first,) = self.addresses(with_key(str(record.id)).and_must_not_match(_later_pieces()))
        return record._replace(metadata=self.record(first).metadata)

    def entries(self, id_: Id | None = None) -> Iterator[Entry]:
        """Yield the text with this id, or every text, in the order in which they were added."""
        with self.reading:
            addresses = self.addresses(None if id_ is None else with_key(str(id_)))
            serials = self.serials(addresses)
            rows = sorted(range(len(serials)), key=serials.__getitem__)
            records = (self.record(addresses[row]) for row in rows)
            for _, pieces in groupby(records, attrgetter("id")):
                yield Entry.of(list(pieces))

    def present(self, ids: Iterable[Id]) -> list[str]:
        """Return the keys of those of `ids` that have a text."""
        if not self.size:
            return []
        # The first count is far quicker, but takes in what was deleted.
        count, search = self.searcher.doc_freq, self.searcher.search
        with self.reading:
            keys = [key for key in map(str, ids) if count("key", key)]
            return [key for key in keys if search(with_key(key), 1).count]


class Change:
    """What will be committed together. `before` is the index without it."""

    def __init__(self, writer: Any, before: Snapshot, writing: Failures) -> None:
        self._writer, self._writing, self._process = writer, writing, os.getpid()
        self.before, self._is_cleared = before, False

    def add(self, batch: Batch, first_serial: int) -> None:
        self._do(list, map(self._writer.add_document, documents(batch, first_serial)))

    def remove(self, ids: Iterable[Id]) -> int:
        keys = [] if self._is_cleared else self.before.present(ids)
        for key in keys:
            self._do(self._writer.delete_documents_by_term, "key", key)
        return len(keys)

    def clear(self) -> None:
        self._do(self._writer.delete_all_documents)
        self._is_cleared = True

    def commit(self, header: Header) -> None:
        document = tantivy.Document()
        document.add_text("key", _HEADER_KEY)
        document.add_bytes("header", json.dumps(header._asdict()).encode())
        self._do(self._writer.delete_documents_by_term, "key", _HEADER_KEY)
        self._do(self._writer.add_document, document)
        self._do(self._writer.commit)
        self._is_cleared = False  # A call may go on after it has written every text anew.

    def _do(self, step: Any, *arguments: Any) -> None:
        if os.getpid() != self._process:
            raise StorageError("a forked process cannot finish its parent's change to an index")
        try:
            step(*arguments)
        except BaseException as error:
            with self._writing:
                if "writer was killed" in str(error):
                    self._writer.commit()  # It cannot succeed, and tells what the thread died of.
                raise


class Store:
    """An index in the folder `path`, which is made if need be, or with None in memory."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self.path = None if path is None else Path(path).expanduser().absolute()
        self._reading, self._writing = Failures(self.path, "read"), Failures(self.path, "written")
        if self.path is not None:
            with Failures(self.path, "opened"):
                claim(self.path)
        self._index: Any = _open(None) if self.path is None else None
        self._latest: tuple[object, Snapshot] | None = None
        self._turn, self._source = threading.RLock(), object()
        self._writer: Any = None
        _STORES.add(self)

    def snapshot(self) -> Snapshot:
        """Return the index as of the last commit, whoever made it."""
        stamp, latest = self._stamp(), self._latest
        if latest is None or latest[0] != stamp:
            try:
                with self._reading if stamp else self._writing:  # The first to read starts it.
                    if self.path is not None and stamp:
                        check_sums(self.path)
                    if self._index is None or self._index.schema != schema():
                        self._index = _open(self.path)
                    self._index.reload()
                    latest = stamp, Snapshot(self._index.searcher(), self.path, self._source)
            except DeniedError:
                assert self.path is not None
                if latest and not os.access(self.path / COMMIT, os.R_OK):
                    return latest[1]  # Another user's call has yet to finish: see `share`.
                latest = stamp, self._read_only_snapshot(self.path)
            self._latest = latest
        return latest[1]

    def _read_only_snapshot(self, folder: Path) -> Snapshot:
        """tantivy locks a file even to read, so show it a folder of links that it may write in."""
        while True:
            stamp = self._stamp()
            try:
                with self._reading, TemporaryDirectory(prefix="janlp-") as links:
                    for file in folder.glob("[!.]*"):
                        Path(links, file.name).symlink_to(file)
                    searcher = _open(Path(links)).searcher()  # Its files stay open.
                    return Snapshot(searcher, folder, self._source)
            except JanlpError:
                if stamp == self._stamp():  # Otherwise a writer took files away meanwhile.
                    raise

    @contextmanager
    def changing(self) -> Iterator[Change]:
        """Hold the writer's lock, which the system frees if the process dies."""
        with self._turn:
            self._stamp()  # A writer on a folder that has lost its list would delete the texts.
            with self._writing:
                writer = self._writer = self._new_writer()
            try:
                with self._writing:
                    writer.garbage_collect_files()  # those of a writer that was killed
                    # A writer's first step gets the number of the last commit, so a merge takes it
                    # for committed. Spend that number on a step that does nothing.
                    writer.delete_documents_by_query(tantivy.Query.empty_query())
                self._latest = None
                yield Change(writer, self.snapshot(), self._writing)
            except BaseException:
                self._tidy(writer.rollback, writer.garbage_collect_files)
                raise
            finally:
                self._tidy(writer.wait_merging_threads)  # It frees the lock.
                self._latest = self._writer = None
                if self.path is not None:
                    share(self.path)

    def _new_writer(self) -> Any:
        if self.path is None:
            return self._index.writer(_WRITER_BYTES, 1)
        # tantivy reads its list of files on opening, and another may have written since.
        while (index := _open(self.path)).schema != schema():
            lock = index.writer(_WRITER_BYTES, 1)
            try:
                with TemporaryDirectory(prefix="janlp-", ignore_cleanup_errors=True) as model:
                    _open(Path(model))
                    take_fields(self.path, Path(model))
            finally:
                lock.wait_merging_threads()
        return index.writer(_WRITER_BYTES, 1)

    def _tidy(self, *steps: Any) -> None:
        """The change is made or dropped by now. What fails here is left to the next writer."""
        if self._writer is not None:
            with suppress(JanlpError, RuntimeError), self._writing:
                for step in steps:
                    step()

    def _stamp(self) -> object:
        if self.path is None:
            return None
        with self._reading:
            try:
                status = os.stat(f"{self.path}/{COMMIT}")  # noqa: PTH116 (each search asks)
            except FileNotFoundError:
                if self._index is not None:
                    raise
                return None  # The folder is new.
        return status.st_ino, status.st_mtime_ns, status.st_size

    def leave_to_parent(self) -> None:
        """Forget, in a forked child, what the parent was doing at that moment."""
        # To free the writer would be to wait for its threads, which a child does not have.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._writer))
        self._turn, self._writer = threading.RLock(), None
        if self.path is not None:
            with suppress(OSError):
                drop_inherited_locks(self.path)


_STORES: WeakSet[Store] = WeakSet()


def _after_fork() -> None:
    for store in _STORES:
        store.leave_to_parent()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def _open(folder: Path | None) -> Any:
    if folder is not None and (folder / COMMIT).exists():
        index = tantivy.Index.open(str(folder))
        if index.schema not in map(schema, range(VERSION, 0, -1)):
            raise ValueError("its schema does not match")
    else:
        index = tantivy.Index(schema(), folder and str(folder))
    index.config_reader("manual")
    pairs = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.ngram(2, 2)).build()
    index.register_tokenizer(PAIRS, pairs)
    return index


def _later_pieces() -> Any:
    return tantivy.Query.exists_query(PIECE)
