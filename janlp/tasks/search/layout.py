"""What an index holds, as tantivy's fields and documents. docs/search.md describes them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from janlp.errors import import_extra
from janlp.tasks.search.folder import VERSION
from janlp.tasks.search.values import Metadata, each_changed, from_json, to_json

tantivy = import_extra("tantivy", "search")

WORDS, PAIRS, VALUES, PIECE = "words", "pairs", "values", "piece"

Id = int | str


class Header(NamedTuple):
    analyzer: Any
    encoder: Any
    rules: str
    next_id: int = 0
    next_serial: int = 0
    uses: Sequence[str] = ()
    """Which of `titles`, `metadata` and `max_chars` any call has given."""
    fields: Mapping[str, list[str]] = {}
    """The kinds of value that each field of the metadata has held."""


class Cut(NamedTuple):
    """Where a piece stands in its text."""

    max_chars: int
    number: int
    start: int
    headings: Sequence[str]
    before: str
    after: str
    """The white space round it that no other piece holds."""


class Record(NamedTuple):
    """A text, or one piece of it. Only the first piece holds the metadata."""

    id: Id
    text: str
    title: str = ""
    metadata: Metadata | None = None
    cut: Cut | None = None
    serial: int = 0
    """Counts the records that were ever written, so it tells one from the one that it replaced."""
    vector: bytes = b""

    @property
    def headings(self) -> str:
        return "\n".join(self.cut.headings) if self.cut else ""

    @property
    def searched(self) -> str:
        """All that it is found by."""
        return "\n".join(filter(None, [self.title, self.headings, self.text]))


class Batch(NamedTuple):
    """Some records, and what each is found by."""

    records: Sequence[Record]
    words: Sequence[str]
    letters: Sequence[str]
    values: Sequence[dict[str, list[str]] | None]
    vectors: Sequence[bytes]


@cache
def schema(version: int = VERSION) -> Any:
    """A later version only adds fields at the end, so it can read an earlier one's records."""
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("key", tokenizer_name="raw", index_option="basic")
    builder.add_text_field(WORDS, tokenizer_name="whitespace", index_option="freq")
    builder.add_text_field(PAIRS, tokenizer_name=PAIRS, index_option="freq")
    builder.add_unsigned_field("serial", stored=True, fast=True)
    for name in ("id", "text", "vector", "header"):
        builder.add_bytes_field(name, stored=True)
    if version >= 2:
        builder.add_bytes_field("details", stored=True)
        builder.add_unsigned_field(PIECE, fast=True)
        builder.add_json_field(VALUES, fast=True, tokenizer_name="raw", index_option="basic")
    return builder.build()


def documents(batch: Batch, first_serial: int) -> Iterator[Any]:
    """Yield tantivy's documents for `batch`."""
    rows = enumerate(zip(*batch, strict=True), first_serial)
    for serial, (record, words, letters, values, vector) in rows:
        id_, text, title, metadata, cut, _, _ = record
        document = tantivy.Document()
        document.add_text("key", key := str(id_))
        document.add_text(WORDS, words)
        document.add_text(PAIRS, letters + " ")  # so that the last one opens a pair too
        document.add_unsigned("serial", serial)
        document.add_bytes("id", (key if type(id_) is int else json.dumps(id_)).encode())
        document.add_bytes("text", text.encode())
        if vector:
            document.add_bytes("vector", vector)
        if title or metadata or cut:
            document.add_bytes("details", _encode([title, metadata, cut]).encode())
        if values:
            document.add_json(VALUES, values)
        if cut and cut.number:
            document.add_unsigned(PIECE, cut.number)
        yield document


_encode = json.JSONEncoder(ensure_ascii=False, default=to_json, separators=(",", ":")).encode


def record_of(document: Any) -> Record:
    value = document.get_first
    id_ = int(written) if (written := value("id")).isdigit() else json.loads(written.decode())
    title, metadata, cut = json.loads(own) if (own := value("details")) else ("", None, None)
    if metadata:
        metadata = {name: each_changed(each, from_json) for name, each in metadata.items()}
    text, vector = value("text").decode(), value("vector") or b""
    return Record(id_, text, title, metadata, cut and Cut(*cut), value("serial"), vector)


def with_key(key: str) -> Any:
    return tantivy.Query.term_query(schema(), "key", key, "basic")


def between(path: str, first: str, last: str) -> Any:
    """Return a query for a range of terms, which have only janlp's own letters and digits.

    tantivy's Python makes one over text by its parser alone.
    """
    return _parser().parse_query(f"{path}:[{first} TO {last}]")


@cache
def _parser() -> Any:
    return tantivy.Index(schema())
