"""Writing Excel sheets, in which users' text stays text."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from janlp.errors import FileFormatError, LimitError
from janlp.files import limits
from janlp.files.cells import cell_text, plain

_CELL_UNITS = 32_767
_DIGITS = 15
_ADVICE = "Write CSV, JSON Lines or Parquet instead."
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
TIME_FORMATS = {
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


class _ExactFloat(float):
    """XlsxWriter formats a number to 16 digits, and a float can need 17."""

    def __format__(self, spec: str) -> str:
        return repr(float(self))


class _Sheet(Worksheet):
    """XlsxWriter's escapes miss overlapping _xHHHH_, and pandas shows its CR as _x000D_."""

    @staticmethod
    def _escape_control_characters(data: str) -> str:
        return _NOT_XML.sub(lambda character: f"_x{ord(character[0]):04X}_", data)

    def _escape_data(self, data: object) -> str:
        return str(super()._escape_data(data)).replace("\r", "&#13;")


class Book:
    """A workbook that is being written. `name` stands for it in errors."""

    def __init__(self, workbook: Any, name: str) -> None:
        self._workbook = workbook
        self._name = name
        self._formats: dict[tuple[Any, ...], Any] = {}

    def add_sheet(self, title: str | None = None) -> Any:
        """Return XlsxWriter's sheet, for widths and frozen panes. Cells go by `write_rows`."""
        return self._workbook.add_worksheet(title, worksheet_class=_Sheet)

    def style_blank(self, sheet: Any, row: int, column: int, style: Mapping[str, Any]) -> None:
        """Give an empty cell a colour or a border. Its row must be the last that was written."""
        sheet.write_blank(row, column, None, self._format(style))

    def write_rows(
        self,
        sheet: Any,
        rows: Iterable[Sequence[Any]],
        styles: Sequence[Mapping[str, Any]] = (),
        *,
        first: int = 0,
    ) -> int:
        """Write `rows` from the row `first`, counted from 0, and return the number of the last.

        A sheet's rows must come in order. `styles` has XlsxWriter's format properties for each
        column, such as {"num_format": "0%"}. An empty cell is not written.
        """
        formats = [self._format(style) for style in styles]
        number = first - 1
        for number, row in enumerate(rows, first):
            if number >= limits.XLSX_ROWS:
                raise LimitError(
                    f"{self._name}: an Excel sheet holds {limits.XLSX_ROWS:,} rows. {_ADVICE}"
                )
            limits.check_columns(len(row), self._name)
            for column, cell in enumerate(row):
                write, value, needed = self._writer(sheet, cell, number, column)
                if write is None:
                    continue
                own = formats[column] if column < len(formats) else None
                if needed:
                    own = self._format({**needed, **(styles[column] if own else {})})
                write(number, column, value, own)
        return number

    def _writer(self, sheet: Any, cell: Any, number: int, column: int) -> tuple[Any, Any, Any]:
        """Return the method that writes `cell`, what to give it, and any style that it needs."""
        if cell is not None and not isinstance(cell, str):
            cell = plain(cell)
            if isinstance(cell, bool):
                return sheet.write_boolean, cell, None
            if _is_excel_number(cell):
                exact = cell if isinstance(cell, int) else _ExactFloat(cell)
                return sheet.write_number, exact, None
            if _is_excel_time(cell):
                shape = next(TIME_FORMATS[kind] for kind in TIME_FORMATS if isinstance(cell, kind))
                return sheet.write_datetime, cell, {"num_format": shape}
        if not (text := cell_text(cell)):
            return None, None, None
        _check_text(text, self._name, number, column)
        # Otherwise it would turn into a formula once it is edited.
        return sheet.write_string, text, {"quote_prefix": True} if text[0] in "=+-@" else None

    def _format(self, style: Mapping[str, Any]) -> Any:
        key = tuple(style.items())
        if key not in self._formats:
            self._formats[key] = self._workbook.add_format(dict(style))
        return self._formats[key]


@contextmanager
def open_book(file: BinaryIO, name: str) -> Iterator[Book]:
    """Yield a `Book`, which goes to `file` when the block ends without an error."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        workbook = Workbook(f"{folder}/book.xlsx", options)
        try:
            yield Book(workbook, name)
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            for sheet in workbook.worksheets():
                with suppress(OSError):
                    sheet.row_data_fh.close()
        with Path(workbook.filename).open("rb") as finished:
            copyfileobj(finished, file)


def write(file: BinaryIO, rows: Iterable[Sequence[Any]], *, name: str, title: str | None) -> None:
    """Write a workbook of one sheet."""
    with open_book(file, name) as book:
        book.write_rows(book.add_sheet(title), rows)


def _check_text(text: str, name: str, number: int, column: int) -> None:
    if len(text) <= _CELL_UNITS // 2 and text.isprintable():
        return
    where = f"{name}, row {number + 1}, column {column + 1}"
    try:
        units = len(text.encode("utf-16-le")) // 2
    except UnicodeEncodeError as error:
        half = f"U+{ord(text[error.start]):04X}"
        raise FileFormatError(f"{where}: {half} cannot be written in xlsx") from None
    if units > _CELL_UNITS:
        raise LimitError(
            f"{where}: an Excel cell holds {_CELL_UNITS:,} characters, not {units:,}. {_ADVICE}"
        )


def _is_excel_number(cell: Any) -> bool:
    """Tell whether Excel would keep `cell` as it is. It rounds a long ID, which goes as text."""
    if isinstance(cell, int):
        return abs(cell) < 10**_DIGITS
    if isinstance(cell, Decimal):
        return cell.is_finite() and Decimal(f"{float(cell):.{_DIGITS}g}") == cell
    return isinstance(cell, float) and math.isfinite(cell)


def _is_excel_time(cell: Any) -> bool:
    """Excel has no time zones, nothing finer than milliseconds, and a wrong February 1900."""
    if isinstance(cell, timedelta):
        return cell >= timedelta() and not cell.microseconds % 1000
    if not isinstance(cell, date | time) or getattr(cell, "tzinfo", None):
        return False
    too_fine = getattr(cell, "microsecond", 0) % 1000 or getattr(cell, "nanosecond", 0)
    return not too_fine and (isinstance(cell, time) or (cell.year, cell.month) >= (1900, 3))
