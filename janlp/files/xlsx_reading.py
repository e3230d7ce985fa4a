"""Reading an Excel sheet."""

import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from datetime import datetime, time
from itertools import islice, repeat
from pathlib import Path
from typing import IO, Any
from xml.etree.ElementTree import iterparse

from openpyxl.reader.excel import ExcelReader
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from janlp.errors import FileFormatError, LimitError
from janlp.files import limits
from janlp.files.cells import Row
from janlp.files.formats import parsing
from janlp.files.header import SAMPLE_ROWS, find_name, is_filled, named_header, split_table
from janlp.files.source import Source
from janlp.files.spool import spooled

_PARSED_PART = re.compile(r"worksheets/|sharedStrings|styles|workbook|\.rels$|Content_Types", re.I)
_STREAMED_PART = re.compile(r"worksheets/|sharedStrings", re.I)
_NO_RESULT = re.compile(rb"f>\s*<(?:v ?/>|v></v>|/c>)")
_SHEET_PART = re.compile(r"sheets/[^/]+\.xml$", re.I)
_EXTRA_PART = re.compile(r"drawings/|comments", re.I)
_FORMULA_END = re.compile(rb"</(?:\w+:)?f>")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_CODE_FORMAT = re.compile(r"0[-0]*0")


class _Reader(ExcelReader):
    def read_strings(self) -> None:
        """Keep the escapes, which openpyxl undoes only halfway, and leave out furigana."""
        if (part := self.package.find(SHARED_STRINGS)) is None:
            return
        item, run, text = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("si", "r", "t"))
        with self.archive.open(part.PartName[1:]) as xml:
            events = iterparse(xml, ("start", "end"))
            _, root = next(events)
            for event, node in events:
                if event == "end" and node.tag == item:
                    runs = [node, *node.findall(run)]
                    self.shared_strings.append("".join(each.findtext(text, "") for each in runs))
                    root.clear()


def read(source: Source, *, columns: Sequence[str], sheet: str | None) -> Iterator[Any]:
    name = source.name
    width = 0

    def measured(rows: Iterator[Row]) -> Iterator[Row]:
        nonlocal width
        last = 0
        for number, row in enumerate(rows, 1):
            if row:
                width = max(width, len(row))
                limits.check_columns(width, name)
                if number * width > limits.XLSX_CELLS:
                    raise LimitError(f"{name}: the sheet spans over {limits.XLSX_CELLS:,} cells")
                yield from repeat([], number - last - 1)
                yield row
                last = number

    # A note far down may stand to the right of the header, so the width is known only at the end.
    with spooled(measured(sheet_rows(source, columns, sheet))) as rows:
        padded = (row + [None] * (width - len(row)) for row in rows)
        yield from split_table(enumerate(padded, 1), name=name, columns=columns, empty=None)


def beyond_values(path: Path) -> list[str]:
    """Name what a workbook holds beside one sheet of values."""
    source = Source(path)
    with source.seekable() as file, parsing(source.name, "xlsx"), zipfile.ZipFile(file) as archive:
        sheets = list(filter(_SHEET_PART.search, archive.namelist()))
        only_sheet = _windows(archive, sheets[0]) if len(sheets) == 1 else ()
        found = {
            "its other sheets": len(sheets) > 1,
            "its charts, pictures or notes": any(map(_EXTRA_PART.search, archive.namelist())),
            "its formulas": any(_FORMULA_END.search(seen) for _, seen in only_sheet),
        }
    return [what for what, is_there in found.items() if is_there]


def _windows(archive: zipfile.ZipFile, part: Any) -> Iterator[tuple[bytes, bytes]]:
    """Yield each chunk of a part, and again with enough before it that no tag is cut."""
    with archive.open(part) as xml:
        tail = b""
        while chunk := xml.read(1 << 16):
            yield chunk, tail + chunk
            tail = chunk[-32:]


def sheet_rows(source: Source, columns: Sequence[str], sheet: str | None) -> Iterator[Row]:
    with source.seekable() as file, ExitStack() as stack, parsing(source.name, "xlsx"):
        # They are about styles and extensions, which are not read.
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", module="openpyxl")
        lacks_results = _inspect(file, source.name)

        def sheets(*, data_only: bool) -> list[Any]:
            reader = _Reader(file, read_only=True, data_only=data_only, keep_links=False)
            stack.enter_context(reader.archive)
            reader.read()
            found = reader.wb.worksheets
            for each in found:
                each.reset_dimensions()  # Many programs state a wrong size.
            return found

        values = sheets(data_only=True)
        if sheet is None:
            place = _likely_sheet(values, columns)
        else:
            titles = [each.title for each in values]
            place = find_name(sheet, titles, where=source.name, kind="sheet")
        formulas = sheets(data_only=False)[place].values if lacks_results else repeat(())
        for number, (cells, typed) in enumerate(zip(values[place].rows, formulas, strict=False)):
            if number >= limits.XLSX_ROWS:
                raise LimitError(f"{source.name} has more than Excel's {limits.XLSX_ROWS:,} rows")
            row = [None if cell.value is None else _value(cell) for cell in cells]
            for column, formula in enumerate(typed):
                # Scripts save text that starts with "=" as a formula with no result.
                if row[column] is None and cells[column].data_type != "str":
                    row[column] = formula if isinstance(formula, str) else None
            while row and row[-1] is None:
                row.pop()
            yield row


def _inspect(file: IO[bytes], name: str) -> bool:
    """Check the sizes before any XML is parsed. Return whether a formula has no saved result."""
    lacks_results = False
    with zipfile.ZipFile(file) as archive:
        parts = archive.infolist()
        if "[Content_Types].xml" not in archive.namelist():
            raise FileFormatError(f"{name} is a zip archive, not an xlsx file: unpack it first")
        limits.check_unpacked(sum(part.file_size for part in parts), file.seek(0, 2), name)
        for part in filter(lambda part: _PARSED_PART.search(part.filename), parts):
            is_streamed = _STREAMED_PART.search(part.filename)
            held = tags = 0
            for chunk, seen in _windows(archive, part):
                if b"<!DOCTYPE" in seen:
                    raise FileFormatError(f"{name} has an XML DTD, which xlsx does not allow")
                lacks_results = lacks_results or bool(_NO_RESULT.search(seen))
                if is_streamed and (b"row>" in seen or b"si>" in seen):
                    held = tags = 0
                tags += chunk.count(b"<")
                held += len(chunk)
                if held > limits.XLSX_ROW_BYTES or tags > limits.XLSX_ROW_TAGS:
                    raise LimitError(
                        f"{name}: a row, cell or style sheet in {part.filename} takes more "
                        f"than {limits.XLSX_ROW_BYTES / 1e6:.0f} MB "
                        f"or {limits.XLSX_ROW_TAGS:,} tags"
                    )
    return lacks_results


def _likely_sheet(sheets: list[Any], columns: Sequence[str]) -> int:
    """Return the first visible sheet that has `columns`, or else the first that has a table."""

    def merit(place: int) -> tuple[bool, bool, int]:
        sample = [list(row) for row in islice(sheets[place].values, SAMPLE_ROWS)]
        has_columns = named_header(sample, columns) is not None
        filled = sum(any(map(is_filled, row)) for row in sample)
        return sheets[place].sheet_state == "visible", has_columns, min(filled, 2)

    return max(range(len(sheets)), key=merit) if len(sheets) > 1 else 0


def _value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str):
        if "_x" in value:
            value = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value)
            return value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
        return value or None
    if isinstance(value, datetime):
        is_date = value.time() == time() and "h" not in cell.number_format.lower()
        return value.date() if is_date else value
    if type(value) is int and value >= 0:
        # A code such as 0123 or 060-0001 is stored as a number, with its zeros in the format.
        shape = cell.number_format.replace("\\", "").replace('"', "")
        if _CODE_FORMAT.fullmatch(shape) and len(str(value)) <= shape.count("0"):
            digits = iter(str(value).zfill(shape.count("0")))
            return "".join(next(digits) if mark == "0" else mark for mark in shape)
    return value
