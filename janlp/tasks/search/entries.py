"""A whole text with all that belongs to it: as it is given, cut into records, and given back."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, repeat
from operator import length_hint
from typing import Any, NamedTuple

from janlp.engines.batching import text_blocks
from janlp.errors import ArgumentError, JanlpError, LimitError
from janlp.features.arguments import check_count
from janlp.features.chunks import Chunk, chunk
from janlp.files.table import Table, as_table
from janlp.params import public
from janlp.tasks.search.ids import Numbers
from janlp.tasks.search.layout import Cut, Id, Record
from janlp.tasks.search.values import Metadata, checked_metadata
from janlp.text.inputs import as_text, check_collection
from janlp.tokenizer import Tokenizer

MAX_TITLE_LENGTH = 10_000


@public
class StoredText(NamedTuple):
    """A whole text of a `SearchIndex`. Without a title or metadata, those are empty."""

    id: int | str
    text: str
    title: str
    metadata: dict[str, Any]


class Entry(NamedTuple):
    id: Id
    text: str
    title: str = ""
    metadata: Metadata | None = None
    max_chars: int | None = None
    vectors: Mapping[str, bytes] | None = None
    """Those that its records had, by what was encoded."""

    @classmethod
    def of(cls, records: Sequence[Record]) -> "Entry":
        """Put together all the records of one id."""
        first = records[0]
        parts = (f"{r.cut.before}{r.text}{r.cut.after}" if r.cut else r.text for r in records)
        vectors = {each.searched: each.vector for each in records} if first.vector else None
        max_chars = first.cut.max_chars if first.cut else None
        return cls(first.id, "".join(parts), first.title, first.metadata, max_chars, vectors)

    def as_stored(self) -> StoredText:
        return StoredText(self.id, self.text, self.title, self.metadata or {})

    def records(self, tokenizer: Tokenizer | None) -> list[Record]:
        id_, text, title, metadata, max_chars, _ = self
        if max_chars is None:
            return [Record(id_, text, title, metadata)]
        pieces = chunk(text, max_chars, tokenizer=tokenizer) or [Chunk("", 0, 0)]
        stops, records = [*(piece.start for piece in pieces[1:]), len(text)], []
        for number, (piece, stop) in enumerate(zip(pieces, stops, strict=True)):
            before, after = "" if number else text[: piece.start], text[piece.end : stop]
            cut = Cut(max_chars, number, piece.start, piece.headings, before, after)
            records.append(Record(id_, piece.text, title, None if number else metadata, cut))
        return records


class Given:
    """The arguments of one call that adds texts. They are read once, side by side."""

    def __init__(
        self,
        texts: Iterable[Any],
        ids: Iterable[Any] | None = None,
        titles: Iterable[Any] | None = None,
        metadata: Any = None,
        max_chars: int | None = None,
    ) -> None:
        check_count("max_chars", max_chars, optional=True)
        self._blocks, self.total, self.ids = text_blocks(texts), length_hint(texts), ids
        self._titles = _Column("titles", titles, _checked_title, "")
        self._metadata = _Column("metadata", _as_dicts(metadata), checked_metadata, None)
        self._max_chars = None if max_chars is None else int(max_chars)
        options = {"titles": titles, "metadata": metadata, "max_chars": max_chars}
        self.uses = [name for name, value in options.items() if value is not None]

    def blocks(self, numbers: Numbers) -> Iterator[list[Entry]]:
        for texts in self._blocks:
            columns = (each.take(len(texts)) for each in (self._titles, self._metadata))
            yield list(
                map(Entry, numbers.take(len(texts)), texts, *columns, repeat(self._max_chars))
            )
        self._titles.finish()
        self._metadata.finish()


class _Column:
    """One value for each text, or with None, `absent` for all."""

    def __init__(self, name: str, values: Any, check: Callable[[Any], Any], absent: Any) -> None:
        if values is not None:
            check_collection(values, name, "dicts" if name == "metadata" else name)
        self._values = None if values is None else iter(values)
        self._name, self._check, self._absent, self._used = name, check, absent, 0

    def take(self, count: int) -> list[Any]:
        if self._values is None:
            return [self._absent] * count
        taken = []
        for value in islice(self._values, count):
            try:
                taken.append(self._check(value))
            except JanlpError as error:
                raise type(error)(f"{self._name}[{self._used}]: {error}") from None
            self._used += 1
        if len(taken) < count:
            raise ArgumentError(
                f"there are more texts than the {self._used:,} rows of {self._name}"
            )
        return taken

    def finish(self) -> None:
        if self._values is not None and list(islice(self._values, 1)):
            raise ArgumentError(
                f"there are more rows of {self._name} than the {self._used:,} texts"
            )


def _checked_title(value: Any) -> str:
    if len(title := as_text(value)) > MAX_TITLE_LENGTH:
        raise LimitError(f"a title is longer than the limit of {MAX_TITLE_LENGTH:,} characters")
    return title


def _as_dicts(metadata: Any) -> Any:
    """Return the rows of a table as dicts, and anything else as it is."""
    if not (hasattr(metadata, "columns") or isinstance(metadata, Table)):
        return metadata
    if hasattr(metadata, "reset_index"):  # Only its columns are fields.
        if metadata.columns.empty:
            return [{}] * len(metadata)
        metadata = metadata.reset_index(drop=True)
    table = as_table(metadata)
    if repeated := [name for name in table.header if table.header.count(name) > 1]:
        raise ArgumentError(f"metadata has two columns named {repeated[0]!r:.60}")
    return (dict(zip(table.header, row, strict=True)) for row in table)
