"""A search index in tantivy. docs/search.md describes what is written here.

All that changes is in tantivy's files: the texts, their words, their vectors, and a header with
the settings. So one commit changes them together, or not at all.
"""

import ctypes
import json
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from weakref import WeakSet

from janlp.errors import FileFormatError, JanlpError, StorageError, import_extra
from janlp.tasks.search.failures import DeniedError, Failures
from janlp.tasks.search.folder import COMMIT, check_sums, claim, drop_inherited_locks, share

tantivy = import_extra("tantivy", "search")

WORDS, PAIRS = "words", "pairs"

_HEADER_KEY = ""  # No id is empty.
_WRITER_BYTES = 256_000_000

Id = int | str


class Header(NamedTuple):
    analyzer: Any
    encoder: Any
    rules: str
    next_id: int = 0
    next_serial: int = 0


class Record(NamedTuple):
    id: Id
    text: str
    serial: int
    """Counts the texts that were ever added, so it tells a text from the one that it replaced."""
    vector: bytes


class Batch(NamedTuple):
    """Some `Record`s as columns, with what they are found by."""

    ids: Sequence[Id]
    texts: Sequence[str]
    serials: Sequence[int]
    vectors: Sequence[bytes]
    words: Sequence[str]
    letters: Sequence[str]


@cache
def schema() -> Any:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("key", tokenizer_name="raw", index_option="basic")
    builder.add_text_field(WORDS, tokenizer_name="whitespace", index_option="freq")
    builder.add_text_field(PAIRS, tokenizer_name=PAIRS, index_option="freq")
    builder.add_unsigned_field("serial", stored=True, fast=True)
    for name in ("id", "text", "vector", "header"):
        builder.add_bytes_field(name, stored=True)
    return builder.build()


class Snapshot:
    """The index as one commit left it. Later commits do not change it."""

    def __init__(self, searcher: Any, path: Path | None) -> None:
        self.searcher = searcher
        self.reading = Failures(path, "read")
        """The context for any use of `searcher`."""
        found = self.addresses(_with_key(_HEADER_KEY))
        fields = json.loads(searcher.doc(found[0])["header"][0]) if found else {}
        if not fields.keys() <= set(Header._fields):
            raise FileFormatError(f"a later version of janlp wrote the index {path}; upgrade janlp")
        self.header = Header(**fields) if found else None
        self.size: int = searcher.num_docs - len(found)

    def addresses(self, query: Any = None) -> list[Any]:
        """Return where the texts that `query` matches are, or all of them."""
        if query is None:
            query = tantivy.Query.all_query().and_must_not_match(_with_key(_HEADER_KEY))
        count = self.searcher.search(query, 1).count
        return [at for _, at in self.searcher.search(query, count, False).hits] if count else []

    def serials(self, addresses: list[Any]) -> list[int]:
        return self.searcher.fast_field_values("serial", addresses)

    def record(self, address: Any) -> Record:
        value = self.searcher.doc(address).get_first
        id_ = int(written) if (written := value("id")).isdigit() else json.loads(written.decode())
        return Record(id_, value("text").decode(), value("serial"), value("vector") or b"")

    def records(self) -> Iterator[Record]:
        """Yield every text, in the order in which they were added."""
        with self.reading:
            addresses = self.addresses()
            serials = self.serials(addresses)
            for row in sorted(range(len(serials)), key=serials.__getitem__):
                yield self.record(addresses[row])

    def present(self, ids: Iterable[Id]) -> list[str]:
        """Return the keys of those of `ids` that have a text."""
        if not self.size:
            return []
        # The first count is far quicker, but takes in what was deleted.
        count, search = self.searcher.doc_freq, self.searcher.search
        with self.reading:
            keys = [key for key in map(str, ids) if count("key", key)]
            return [key for key in keys if search(_with_key(key), 1).count]


class Change:
    """What will be committed together. `before` is the index without it."""

    def __init__(self, writer: Any, before: Snapshot, writing: Failures) -> None:
        self._writer, self._writing, self._process = writer, writing, os.getpid()
        self.before, self._is_cleared = before, False

    def add(self, batch: Batch) -> None:
        self._do(self._add, batch)

    def _add(self, batch: Batch) -> None:
        add, document, fields = self._writer.add_document, tantivy.Document.from_dict, schema()
        for id_, text, serial, vector, words, letters in zip(*batch, strict=True):
            values = {
                "key": (key := str(id_)),
                WORDS: words,
                PAIRS: letters + " ",  # so that the last one opens a pair too
                "serial": serial,
                "id": (key if type(id_) is int else json.dumps(id_)).encode(),
                "text": text.encode(),
            }
            if vector:
                values["vector"] = vector
            add(document(values, fields))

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
        self._turn = threading.RLock()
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
                    self._index = self._index or _open(self.path)
                    self._index.reload()
                    latest = stamp, Snapshot(self._index.searcher(), self.path)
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
                    return Snapshot(_open(Path(links)).searcher(), folder)  # Its files stay open.
            except JanlpError:
                if stamp == self._stamp():  # Otherwise a writer took files away meanwhile.
                    raise

    @contextmanager
    def changing(self) -> Iterator[Change]:
        """Hold the writer's lock, which the system frees if the process dies."""
        with self._turn:
            self._stamp()  # A writer on a folder that has lost its list would delete the texts.
            with self._writing:
                # tantivy reads its list of files on opening, and another may have written since.
                index = self._index if self.path is None else _open(self.path)
                writer = self._writer = index.writer(_WRITER_BYTES, 1)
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
    index = tantivy.Index(schema(), folder and str(folder))
    index.config_reader("manual")
    pairs = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.ngram(2, 2)).build()
    index.register_tokenizer(PAIRS, pairs)
    return index


def _with_key(key: str) -> Any:
    return tantivy.Query.term_query(schema(), "key", key, "basic")
