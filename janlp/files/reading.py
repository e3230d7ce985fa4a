"""Reading texts and tables from any of the formats."""

import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from janlp.errors import ArgumentError, ArgumentTypeError, check_choice
from janlp.files.cells import plain
from janlp.files.decoding import codec_name
from janlp.files.formats import FORMATS, input_format
from janlp.files.header import Heading, is_number, keyed_table
from janlp.files.source import Location, Source
from janlp.files.table import Table


class _Options(NamedTuple):
    """How an input is to be read: see `read_table`."""

    columns: Sequence[str]
    encoding: str | None
    separator: str | None
    sheet: str | None
    header_rows: int | None


def read_table(
    source: Location,
    *,
    columns: Sequence[str] = (),
    format: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    header_rows: int | None = None,
) -> Table:
    """Open a file, a folder or standard input as a table whose rows stream.

    Parameters
    ----------
    source : str or path-like
        "-" is standard input. A folder of documents has the columns "path", "label" and "text",
        and a text file has the column "text". A folder of Parquet files is one table.
    columns : sequence of str
        Columns that must exist. They also show which sheet, separator and row hold the header.
        The table still has all its columns.
    format : {"text", "csv", "tsv", "jsonl", "xlsx", "parquet"}, optional
        By default, what the name and the first bytes say. gzip is always unpacked.
    encoding : str, optional
        By default UTF-8, CP932, EUC-JP, ISO-2022-JP or UTF-16, whichever the file is in.
    separator : str, optional
        By default a comma, tab, semicolon or bar, whichever a CSV or TSV file uses.
    sheet : str, optional
        An xlsx sheet's name, or "#2" for the second. By default the first that has `columns`.
    header_rows : int, optional
        How many rows stand above the data, titles and empty rows included, or 0 for none.
        By default the header is found, also one of several rows from Qualtrics or SurveyMonkey.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "survey.csv")
    ...     _ = path.write_bytes("調査結果\\n番号;回答\\n0123;とても良い\\n".encode("cp932"))
    ...     table = read_table(path, columns=["回答"])
    ...     table.header, list(table)
    (['番号', '回答'], [['0123', 'とても良い']])
    """
    columns = [columns] if isinstance(columns, str) else list(columns)
    options = _Options(columns, encoding, separator, sheet, header_rows)
    return _table(*_open(source, format, options), options)


def read_texts(
    source: Location,
    *,
    column: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    header_rows: int | None = None,
) -> Iterator[str]:
    """Yield the lines of a text file, a column of a table, or the documents of a folder.

    Parameters
    ----------
    source : str or path-like
        A file, a folder, or "-" for standard input.
    column : str, optional
        A name, or "#1" for the first. Needed if a table has several and none is named "text".
    format, encoding, separator, sheet, header_rows : optional
        As for `read_table`.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "posts.jsonl")
    ...     _ = path.write_text('{"id": 1, "本文": "晴れ"}', encoding="utf-8")
    ...     list(read_texts(path, column="本文"))
    ['晴れ']
    """
    batches = read_batches(
        source,
        column=column,
        format=format,
        encoding=encoding,
        separator=separator,
        sheet=sheet,
        header_rows=header_rows,
    )
    return chain.from_iterable(batches)


def read_batches(
    source: Location,
    *,
    column: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    header_rows: int | None = None,
) -> Iterator[list[str]]:
    """Yield the texts of `read_texts` in lists of modest size.

    Lines from a pipe come as soon as they arrive, without waiting for a list to fill.

    Parameters
    ----------
    source, column, format, encoding, separator, sheet, header_rows
        As for `read_texts`.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "lines.txt")
    ...     _ = path.write_text("晴れ\\n雨\\n", encoding="utf-8")
    ...     list(read_batches(path))
    [['晴れ', '雨']]
    """
    columns = [] if column is None else [column]
    options = _Options(columns, encoding, separator, sheet, header_rows)
    opened, format = _open(source, format, options)
    streams = format == "jsonl" and header_rows is None
    if isinstance(opened, Source) and streams and column and not is_number(column):
        from janlp.files import jsonl

        return jsonl.text_batches(opened, column, encoding=encoding)
    return _table(opened, format, options).batches(column)


def _open(location: Location, format: str | None, options: _Options) -> tuple[Source | Path, str]:
    """Check the options, and return the input with its format."""
    columns, encoding, separator, sheet, header_rows = options
    if not isinstance(location, str | os.PathLike):
        raise ArgumentTypeError(f"source must be a path or '-'; got {type(location).__name__}")
    if not os.fspath(location):
        raise ArgumentError("source must be a path or '-'; got ''")
    if not all(isinstance(column, str) for column in columns):
        raise ArgumentTypeError(f"a column is a name, or '#1' for the first; got {columns!r}")
    check_choice("format", format, (*FORMATS, None))
    if encoding is not None:
        codec_name(encoding)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise ArgumentError(f"separator must be one character, not a quote; got {separator!r}")
    if header_rows is not None and (type(plain(header_rows)) is not int or header_rows < 0):
        raise ArgumentError(f"header_rows must be a whole number from 0; got {header_rows!r}")
    source: Source | Path
    if location != "-" and Path(location).is_dir():
        from janlp.files.folder import parquet_parts

        source = Path(location)
        format = "parquet" if parquet_parts(source) else "folder"
    else:
        source = Source(location)
        has_columns = bool(columns or separator)
        format = format or input_format(source.name, source.start, has_columns=has_columns)
    if sheet is not None and format != "xlsx":
        raise ArgumentError(f"sheet is for xlsx files, but {source.name} is read as {format}")
    if header_rows is not None and format in ("text", "folder"):
        raise ArgumentError(f"header_rows is for tables, but {source.name} is read as {format}")
    if header_rows == 0 and format in ("jsonl", "parquet"):
        raise ArgumentError(f"header_rows counts the names of {source.name}, so it is at least 1")
    return source, format


def _table(source: Source | Path, format: str, options: _Options) -> Table:
    rows = _heading_and_rows(source, format, options)
    heading = next(rows)
    table = Table(heading.names, ())
    table.title, table.format = list(heading.title), format
    table._name = source.name if isinstance(source, Source) else str(source)
    table._schema, table._rows, table._close = heading.schema, rows, rows.close
    table._sheet, table.other_names = heading.sheet, heading.other_names
    if isinstance(source, Source) and format == "text":
        table._lines = _closing_after(source.line_batches(options.encoding), rows)
    try:
        for column in options.columns:
            table.index(column)
    except ArgumentError:
        table.close()
        raise
    return table


def _closing_after(
    batches: Iterator[list[str]], rows: Generator[Any, None, None]
) -> Iterator[list[str]]:
    """Keep `rows` alive, since it closes the file when it goes."""
    with closing(rows):
        yield from batches


def _heading_and_rows(
    source: Source | Path, format: str, options: _Options
) -> Generator[Any, None, None]:
    columns, encoding, separator, sheet, header_rows = options
    # Each reader is imported only when it is needed, to keep start-up short.
    if isinstance(source, Path):
        from janlp.files import folder

        if format == "parquet":
            from janlp.files import parquet

            yield from keyed_table(
                parquet.read_parts(source, folder.parquet_parts(source)), header_rows
            )
        else:
            yield from folder.read(source, encoding=encoding)
        return
    with closing(source):
        if format == "text":
            yield Heading(["text"])
            yield from ([line] for batch in source.line_batches(encoding) for line in batch)
        elif format == "jsonl":
            from janlp.files import jsonl

            yield from keyed_table(jsonl.read(source, encoding=encoding), header_rows)
        elif format == "xlsx":
            from janlp.files import xlsx_reading

            yield from xlsx_reading.read(
                source, columns=columns, sheet=sheet, header_rows=header_rows
            )
        elif format == "parquet":
            from janlp.files import parquet

            yield from keyed_table(parquet.read(source), header_rows)
        else:
            from janlp.files import delimited

            yield from delimited.read(
                source,
                format=format,
                columns=columns,
                encoding=encoding,
                separator=separator,
                header_rows=header_rows,
            )
