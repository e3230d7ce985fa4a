"""Writing texts and tables, to a file that is whole or absent, or to standard output."""

import codecs
import io
import os
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from operator import methodcaller
from typing import Any, BinaryIO

from janlp.errors import ArgumentError, ArgumentTypeError, FileFormatError, check_choice
from janlp.files.atomic import atomic_write, is_same_file, is_stream
from janlp.files.cells import cell_text
from janlp.files.decoding import codec_name
from janlp.files.formats import FORMATS, format_by_name, table_format
from janlp.files.header import listed
from janlp.files.source import Location
from janlp.files.table import Table, as_table

_BINARY_FORMATS = ("xlsx", "parquet")
# Normalizing turns characters of CP932 and EUC-JP into these, which those encodings lack.
_TWINS = {
    **{"¥": "￥", "m²": "㎡", "¯": "￣", "‾": "￣", "¦": "￤", "L·": "Ŀ", "l·": "ŀ", "ʼn": "ŉ"},
    **{"\xc5": "\u212b", "\u51de": "\ufa15", "\u8612": "\ufa20"},
}


def write_table(
    target: Location,
    table: Table | Any,
    *,
    format: str | None = None,
    encoding: str | None = None,
    raw: bool = False,
) -> None:
    """Write a table as its rows stream past. A file is written whole or not at all.

    Parameters
    ----------
    target : str or path-like
        "-" is standard output. A name that ends in .gz is packed. It may be the table's own file.
    table : Table or DataFrame
        A frame of pandas or Polars, or an Arrow table. pandas's index is written if it has a name.
    format : {"text", "csv", "tsv", "jsonl", "xlsx", "parquet"}, optional
        By default what the name says, and CSV for a name with no suffix.
    encoding : str, optional
        By default UTF-8, with the BOM that Excel needs in a CSV or TSV file.
    raw : bool
        In CSV and TSV, do not put ' before text that a spreadsheet would run as a formula.

    Examples
    --------
    >>> write_table("-", Table(["ID", "回答"], [["0123", "=1+1"], [-5, "良い"]]))
    ID,回答
    0123,'=1+1
    -5,良い
    """
    table = as_table(table)
    check_choice("format", format, (*FORMATS, None))
    format = format or table_format(os.fspath(target))
    name = _shown(target)
    if format in _BINARY_FORMATS and target == "-" and sys.stdout.isatty():
        raise ArgumentError(f"{format} cannot be shown in a terminal: name a file to write")
    blank = [None] * len(table.header)
    with table:
        in_place = bool(table.format) and is_same_file(name, table._name)
        if in_place:
            _check_replacing(name, table)
        rows = (blank if row is None else row for row in table._take(absent=format == "jsonl"))
        if format == "text":
            _write(target, _only_column(table.header, rows, name), encoding)
        elif format == "jsonl":
            from janlp.files import jsonl

            _write(target, jsonl.lines(table.header, rows), encoding)
        elif format == "xlsx":
            from janlp.files import xlsx_writing

            with open_output(target) as file:
                title = table._sheet if in_place else None
                xlsx_writing.write(file, chain([table.header], rows), name=name, title=title)
        elif format == "parquet":
            from janlp.files import parquet

            with open_output(target) as file:
                parquet.write(file, table.header, rows, name=name, schema=table._schema)
        else:
            from janlp.files import delimited

            lines = delimited.lines(chain([table.header], rows), format=format, raw=raw)
            if target == "-" or is_stream(name) or _is_gzip(name):
                _write(target, lines, encoding)
            else:
                _write(target, lines, encoding or "utf-8-sig", end="\r\n")


def write_lines(target: Location, lines: Iterable[str], *, encoding: str | None = None) -> None:
    """Write each of `lines` unchanged, with a line feed after it.

    Parameters
    ----------
    target : str or path-like
        As for `write_table`.
    lines : iterable of str
        They are not read ahead.
    encoding : str, optional
        UTF-8 by default.

    Examples
    --------
    >>> write_lines("-", ["東京 に 行く", "猫"])
    東京 に 行く
    猫
    """
    if isinstance(lines, str):
        raise ArgumentTypeError("lines must be a list of texts, not one text")
    name = os.fspath(target)
    if format_by_name(name) in _BINARY_FORMATS:
        raise ArgumentError(f"{name} is named as a table, but plain lines are being written")
    _write(target, lines, encoding)


def write_pieces(target: Location, pieces: Iterable[str], *, encoding: str | None = None) -> None:
    """Like `write_lines`, for lines too long to join: `pieces` hold their own line feeds."""
    _write(target, pieces, encoding, end="")


def _check_replacing(name: str, table: Table) -> None:
    """Refuse to put a table in place of its own file, if the file holds more than the table."""
    lost = ["its title or part of its header"] * bool(table.title)
    if table.format == "xlsx":
        from janlp.files import xlsx_reading

        lost += xlsx_reading.beyond_values(name)
    if lost:
        raise ArgumentError(
            f"{name} is the input, and would lose {' and '.join(lost)}: write to another file"
        )


def _only_column(header: list[str], rows: Iterable[Sequence[Any]], name: str) -> Iterator[str]:
    if len(header) > 1:
        raise ArgumentError(f"{name}: a text file holds one column, not {listed(header)}")
    for number, row in enumerate(rows, 1):
        text = "".join(map(cell_text, row))
        if "\n" in text or "\r" in text:
            raise FileFormatError(
                f"{name}: row {number} has a line break, so it would become two texts. "
                "Write CSV or JSON Lines instead."
            )
        yield text


def _write(target: Location, lines: Iterable[str], encoding: str | None, end: str = "\n") -> None:
    codec = codec_name(encoding or "utf-8")
    encode: Any = str.encode if codec == "utf-8" else codecs.getincrementalencoder(codec)().encode
    if target == "-" and not hasattr(sys.stdout, "buffer"):
        # A notebook's output takes only text.
        for line in lines:
            print(line, end=end)
        return
    for text, twin in _TWINS.items():
        if not _holds(codec, text) and _holds(codec, twin):
            lines = map(methodcaller("replace", text, twin), lines)
    with open_output(target) as file:
        write = file.write
        is_terminal = target == "-" and file.isatty()
        for number, line in enumerate(lines, 1):
            try:
                write(encode(line + end))
            except UnicodeEncodeError as error:
                character = error.object[error.start]
                raise FileFormatError(
                    f"{_shown(target)}, row {number}: {character!r} (U+{ord(character):04X}) "
                    f"cannot be written in {error.encoding.upper()}"
                ) from None
            if is_terminal:
                file.flush()


def _holds(codec: str, text: str) -> bool:
    return text.encode(codec, "replace").decode(codec) == text


def _shown(target: Location) -> str:
    return "standard output" if target == "-" else os.fspath(target)


def _is_gzip(name: str) -> bool:
    return name.lower().endswith(".gz")


@contextmanager
def open_output(target: Location) -> Iterator[BinaryIO]:
    """Yield standard output for "-", or else a file that is packed if its name says so."""
    if target == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.flush()
        return
    with atomic_write(target) as file:
        if not _is_gzip(os.fspath(target)):
            yield file
            return
        packer = _Gzip(file)
        with io.BufferedWriter(packer, 1 << 16) as buffered:
            yield buffered
        packer.finish()


class _Gzip(io.RawIOBase):
    """Packs into a file. Newer Pythons' `GzipFile` prints a traceback after a failed write."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._packer = zlib.compressobj(wbits=16 + zlib.MAX_WBITS)

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._file.write(self._packer.compress(data))
        return len(data)

    def finish(self) -> None:
        self._file.write(self._packer.flush())
