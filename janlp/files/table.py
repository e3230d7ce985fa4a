"""A table whose rows stream past once."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import chain, repeat, tee
from typing import Any, Self

from janlp.errors import ArgumentError, ArgumentTypeError
from janlp.files.cells import Absent, Row, cell_text
from janlp.files.decoding import CHUNK_BYTES
from janlp.files.header import Heading, find_column, fold, listed, unused_names


class Table:
    """A header and rows. Iterating gives each row as a list, once.

    Parameters
    ----------
    header : sequence of str
        The column names.
    rows : iterable of sequences
        Each has a cell for each name in `header`. A generator is not read ahead.

    Attributes
    ----------
    header : list of str
        The column names as typed, which may be blank or repeated.
    title : list of str
        The lines that stood above the header in the file, and the header's other rows.
    other_names : dict
        For a column's place, what the header's other rows call it, such as its question.
    format : str or None
        What `read_table` read: one of its formats, or "folder".

    Examples
    --------
    >>> table = Table(["ID", "本文"], [["01", "猫が好き"], ["02", None]])
    >>> table.index("ｉｄ")
    0
    >>> list(table.add_columns(["length"], lambda texts: map(len, texts), column="本文"))
    [['01', '猫が好き', 4], ['02', None, 0]]
    """

    def __init__(self, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        if isinstance(header, str):
            raise ArgumentTypeError(f"header must be a list of names; got {header!r}")
        self.header = list(map(cell_text, header))
        self.title: list[str] = []
        self.other_names: Mapping[int, Sequence[str]] = {}
        self.format: str | None = None
        self._name = "the table"
        self._schema: Any = None
        self._sheet: str | None = None
        self._lines: Iterator[list[str]] | None = None  # A text file's rows, in bulk.
        self._close: Callable[[], None] = lambda: None
        # None stands for an empty row: not data, but written back so that rows keep their places.
        self._rows: Iterator[Row | None] | None = _checked(rows, len(self.header))

    def __iter__(self) -> Iterator[Row]:
        return (row for row in self._take() if row is not None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the file. Reading the last row does so too."""
        self._close()

    def index(self, column: str | None = None) -> int:
        """Return a column's place in each row, whatever its width, case and spacing.

        "#1" is the first column. None is the only column, or else the one named "text".

        Parameters
        ----------
        column : str, optional
            A name from `header` or `other_names`, or a number after "#".
        """
        if column is None:
            if len(self.header) <= 1:
                return 0
            if "text" not in map(fold, self.header):
                raise ArgumentError(
                    f"column must say which column of {self._name} holds the text: "
                    f"{listed(self.header)}"
                )
        heading = Heading(self.header, other_names=self.other_names)
        return find_column("text" if column is None else column, heading, where=self._name)

    def texts(self, column: str | None = None) -> Iterator[str]:
        """Yield `column`, which is as for `index`, as text. An empty cell is ""."""
        place = self.index(column)
        return map(_text, self, repeat(place))

    def batches(self, column: str | None = None) -> Iterator[list[str]]:
        """Yield `texts(column)` in lists of modest size. For janlp's own layers."""
        texts = self.texts(column)
        return _batched(texts) if self._lines is None else self._lines

    def select(self, columns: Sequence[str | None]) -> Iterator[list[str]]:
        """Yield each row's `columns` as text, such as a text and its label. See `index`."""
        places = [self.index(column) for column in _names(columns)]
        return ([cell_text(row[place]) for place in places] for row in self)

    def add_columns(
        self,
        names: Sequence[str],
        compute: Callable[[Iterator[Any]], Iterable[Any]],
        *,
        column: str | list[str | None] | None = None,
    ) -> "Table":
        """Return this table with more columns on its right, worked out as its rows are read.

        Parameters
        ----------
        names : sequence of str
            A name that is taken gets _2, _3 and so on after it.
        compute : callable
            Takes an iterator of the texts in `column`, and gives a result for each, in order:
            a cell for one name, or a sequence of cells for several. It may read ahead.
        column : str or list of str, optional
            As for `index`. With a list, `compute` gets a list of texts for each row.
        """
        names = _names(names)

        def one_row_each(texts: Iterator[Any]) -> Iterator[Any]:
            results = compute(texts)
            return zip(_checked(zip(results) if len(names) == 1 else results, len(names)))

        return self.add_rows(names, one_row_each, column=column)

    def add_rows(
        self,
        names: Sequence[str],
        compute: Callable[[Iterator[Any]], Iterable[Iterable[Sequence[Any]]]],
        *,
        column: str | list[str | None] | None = None,
    ) -> "Table":
        """Like `add_columns`, but a result is a list of rows. For janlp's own layers.

        A row is repeated for each of them, and stays with empty cells if there is none.
        """
        places = list(map(self.index, column if isinstance(column, list) else [column]))
        behind, ahead = tee(self._take(absent=True))
        rows = (row for row in ahead if row is not None)
        if isinstance(column, list):
            texts: Iterator[Any] = ([_text(row, place) for place in places] for row in rows)
        else:
            texts = map(_text, rows, repeat(places[0]))

        def longer_rows() -> Iterator[Row | None]:
            results = iter(compute(texts))
            for row in behind:
                if row is None:
                    yield None
                elif (added := next(results, None)) is None:
                    raise ArgumentError("compute gave fewer results than there are texts")
                else:
                    for more in list(added) or [[None] * len(names)]:
                        yield [*row, *more]
            if next(results, None) is not None:
                raise ArgumentError("compute gave more results than there are texts")

        longer = copy(self)
        longer.header = self.header + unused_names(names, self.header)
        longer._rows, longer._lines = longer_rows(), None
        return longer

    def with_cells(
        self, changes: Sequence[Callable[[list[Any]], list[Any]]], *, retyped: bool
    ) -> "Table":
        """Return this table with `changes[i]` applied to runs of cells of column i.

        `retyped` says that a cell's type may change, so a Parquet file's types no longer hold.
        For janlp's own layers.
        """

        def changed_rows(rows: list[Row | None]) -> Iterator[Row | None]:
            columns = zip(changes, zip(*filter(None, rows), strict=True), strict=False)
            new = zip(*[change(list(cells)) for change, cells in columns], strict=True)
            return (row and list(next(new)) for row in rows)

        changed = copy(self)
        blocks = _batched(self._take(absent=True), _row_size)
        changed._rows = chain.from_iterable(map(changed_rows, blocks))
        if self._lines is not None:
            changed._lines = map(changes[0], self._lines)
        if retyped:
            changed._schema = None
        return changed

    def _take(self, *, absent: bool = False) -> Iterator[Row | None]:
        """Hand over the rows. Keys that a JSON record lacks become None, unless `absent`."""
        rows, self._rows = self._rows, None
        if rows is None:
            raise ArgumentError(f"the rows of {self._name} have been read: they stream only once")
        if absent or self.format != "jsonl":
            return rows
        return ([None if cell is Absent.CELL else cell for cell in row or ()] for row in rows)


def as_table(value: Any) -> Table:
    """Return a `Table`, or a pandas, Polars or Arrow table as one."""
    if isinstance(value, Table):
        return value
    if hasattr(value, "itertuples"):
        # An index that has a name is data, as after groupby. Other indexes only number the rows.
        if any(name is not None for name in value.index.names):
            value = value.reset_index(allow_duplicates=True)
        parts = (name if isinstance(name, tuple) else [name] for name in value.columns)
        names = [" ".join(filter(None, map(cell_text, levels))) for levels in parts]
        cells = value.astype(object).where(value.notna(), None)
        return Table(names, cells.itertuples(index=False, name=None))
    if hasattr(value, "iter_rows") and hasattr(value, "columns"):
        return Table(value.columns, value.iter_rows())
    if hasattr(value, "to_batches"):
        columns = ([column.to_pylist() for column in batch] for batch in value.to_batches(1024))
        return Table(
            value.column_names, (row for each in columns for row in zip(*each, strict=True))
        )
    raise ArgumentTypeError(
        f"table must be a Table(header, rows) or a DataFrame; got {type(value).__name__}"
    )


def _text(row: Row, place: int) -> str:
    return cell_text(row[place]) if row and row[place] is not Absent.CELL else ""


def _row_size(row: Row | None) -> int:
    return sum(len(cell) + 1 if isinstance(cell, str) else 8 for cell in row or ())


def _batched(items: Iterator[Any], size_of: Callable[[Any], int] = len) -> Iterator[list[Any]]:
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item) + 1
        if size >= CHUNK_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _names(names: Sequence[Any]) -> Sequence[Any]:
    return [names] if isinstance(names, str) else names


def _checked(rows: Iterable[Sequence[Any]], width: int) -> Iterator[Row]:
    for number, row in enumerate(rows, 1):
        if isinstance(row, str | bytes | dict) or not hasattr(row, "__len__"):
            raise ArgumentTypeError(f"row {number} must be a list of cells, not {type(row)}")
        if len(row) != width:
            raise ArgumentError(f"row {number} has {len(row)} cells for {width} columns")
        yield list(row)
