"""Writing an Excel sheet."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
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
_TIME_FORMATS = {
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


def write(file: BinaryIO, rows: Iterable[Sequence[Any]], *, name: str) -> None:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        book = Workbook(f"{folder}/book.xlsx", options)
        sheet = book.add_worksheet(worksheet_class=_Sheet)
        try:
            _fill(book, sheet, rows, name)
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            with suppress(OSError):
                sheet.row_data_fh.close()
        with Path(book.filename).open("rb") as finished:
            copyfileobj(finished, file)


def _fill(book: Any, sheet: Any, rows: Iterable[Sequence[Any]], name: str) -> None:
    styles = {kind: book.add_format({"num_format": shape}) for kind, shape in _TIME_FORMATS.items()}
    # Without this format, text that starts with "=" turns into a formula once it is edited.
    as_text = book.add_format({"quote_prefix": True})
    for number, row in enumerate(rows):
        if number >= limits.XLSX_ROWS:
            raise LimitError(f"{name}: an Excel sheet holds {limits.XLSX_ROWS:,} rows. {_ADVICE}")
        limits.check_columns(len(row), name)
        for column, cell in enumerate(map(plain, row)):
            if isinstance(cell, bool):
                sheet.write_boolean(number, column, cell)
            elif _is_excel_number(cell):
                value = cell if isinstance(cell, int) else _ExactFloat(cell)
                sheet.write_number(number, column, value)
            elif _is_excel_time(cell):
                style = next(styles[kind] for kind in styles if isinstance(cell, kind))
                sheet.write_datetime(number, column, cell, style)
            elif text := cell_text(cell):
                _check_text(text, f"{name}, row {number + 1}, column {column + 1}")
                style = as_text if text[0] in "=+-@" else None
                sheet.write_string(number, column, text, style)


def _check_text(text: str, where: str) -> None:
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
