"""Reading an Excel sheet."""

import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime, time
from itertools import islice, repeat
from operator import attrgetter
from typing import IO, Any
from xml.etree.ElementTree import iterparse

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries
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
_MERGE = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=.([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})\D")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_CODE_FORMAT = re.compile(r"0[-0]*0")
_SHEET_PART = re.compile(r"sheets/[^/]+\.xml$", re.I)
# What a workbook can hold beside values, by the names of its parts and by the tags in them.
_EXTRA_PARTS = {
    "its charts, pictures or notes": "drawings/|[cC]omments",
    "its macros": "vbaProject",
}
_EXTRA_TAGS = {
    "its formulas": "f",
    "its links": "hyperlink",
    "its merged cells": "mergeCell",
    "its formats": "conditionalFormatting|rPr",
    "its layout": "col|pane|headerFooter|row [^>]*(?:hidden|customHeight)=.(?:1|true)",
    "its filters or rules": "autoFilter|tablePart|dataValidation|definedName|sheetProtection",
}


@dataclass
class Sheet:
    """What is learnt of a sheet while its rows are read."""

    name: str = ""
    merged_rows: set[int] = field(default_factory=set)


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


def read(
    source: Source, *, columns: Sequence[str], sheet: str | None, header_rows: int | None
) -> Iterator[Any]:
    name = source.name
    width, found = 0, Sheet()

    def has_columns(sample: list[Row]) -> bool:
        return named_header(sample, columns) is not None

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
    with spooled(measured(sheet_rows(source, has_columns, sheet, found))) as rows:
        padded = (row + [None] * (width - len(row)) for row in rows)
        table = split_table(
            enumerate(padded, 1),
            name=name,
            columns=columns,
            empty=None,
            header_rows=header_rows,
            merged=found.merged_rows,
        )
        yield next(table)._replace(sheet=found.name)
        yield from table


def beyond_values(path: str) -> list[str]:
    """Name what a workbook holds beside one sheet of values."""
    source = Source(path)
    with source.seekable() as file, parsing(source.name, "xlsx"), zipfile.ZipFile(file) as archive:
        parts = archive.namelist()
        if len(list(filter(_SHEET_PART.search, parts))) > 1:
            return ["its other sheets"]
        found = [what for what, name in _EXTRA_PARTS.items() if re.search(name, " ".join(parts))]
        for part in filter(_PARSED_PART.search, parts):
            for _, seen in _windows(archive, part):
                for what, tags in _EXTRA_TAGS.items():
                    if re.search(rf"<(?:\w+:)?(?:{tags})\b".encode(), seen):
                        found.append(what)
        found += ["its formats"] * _has_formats(file)
    return list(dict.fromkeys(found))


def _has_formats(file: IO[bytes]) -> bool:
    """Tell whether any cell has a look that writing its value would not give it again."""
    from janlp.files.xlsx_writing import TIME_FORMATS

    with warnings.catch_warnings(action="ignore"):
        reader = ExcelReader(file, read_only=True)
        reader.read()
    sheet = reader.wb.worksheets[0]
    usual, *others = (
        ReadOnlyCell(sheet, 1, 1, None, style_id=at) for at in range(len(reader.wb._cell_styles))
    )
    look = attrgetter("font", "fill", "border", "alignment")
    written = ("General", *TIME_FORMATS.values())
    return any(look(cell) != look(usual) or cell.number_format not in written for cell in others)


def _windows(archive: zipfile.ZipFile, part: Any) -> Iterator[tuple[bytes, bytes]]:
    """Yield each chunk of a part, and again with enough before it that no tag is cut."""
    with archive.open(part) as xml:
        tail = b""
        while chunk := xml.read(1 << 16):
            yield chunk, tail + chunk
            tail = chunk[-256:]


def sheet_rows(
    source: Source, is_wanted: Callable[[list[Row]], bool], sheet: str | None, found: Sheet
) -> Iterator[Row]:
    """Yield every row of a sheet, with no header looked for, and fill in `found`.

    `is_wanted` tells by its first rows which sheet to read, if `sheet` does not.
    """
    with source.seekable() as file, ExitStack() as stack, parsing(source.name, "xlsx"):
        # They are about styles and extensions, which are not read.
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", module="openpyxl")
        lacks_results, merges = _inspect(file, source.name)

        def sheets(*, data_only: bool) -> list[Any]:
            reader = _Reader(file, read_only=True, data_only=data_only, keep_links=False)
            stack.enter_context(reader.archive)
            reader.read()
            for each in reader.wb.worksheets:
                each.reset_dimensions()  # Many programs state a wrong size.
            return reader.wb.worksheets

        values = sheets(data_only=True)
        if sheet is None:
            place = _likely_sheet(values, is_wanted)
        else:
            titles = [each.title for each in values]
            place = find_name(sheet, titles, where=source.name, kind="sheet")
        found.name = values[place].title
        spans = _Spans(merges.get(values[place]._worksheet_path, ()))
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
            if spans.fill(row, number + 1):
                found.merged_rows.add(number + 1)
            yield row


class _Spans:
    """Carries each merged cell's value down its first column. The file has it only at the top."""

    def __init__(self, ranges: Iterable[bytes]) -> None:
        self._starts: dict[int, list[tuple[int, int]]] = {}
        for left, top, _, bottom in (range_boundaries(each.decode()) for each in ranges):
            if bottom > top:
                self._starts.setdefault(top, []).append((left - 1, bottom))
        self._open: dict[int, tuple[int, Any]] = {}

    def fill(self, row: Row, number: int) -> bool:
        """Fill the row of this number, and tell whether it continues a merged cell."""
        if not row:  # All of it belongs to the row above, which must not count twice.
            return False
        self._open = {column: span for column, span in self._open.items() if span[0] >= number}
        continues = bool(self._open)
        for column, (_, value) in self._open.items():
            row += [None] * (column + 1 - len(row))
            row[column] = value
        for column, bottom in self._starts.pop(number, ()):
            if column < len(row) and row[column] is not None:
                self._open[column] = bottom, row[column]
        return continues


def _inspect(file: IO[bytes], name: str) -> tuple[bool, dict[str, set[bytes]]]:
    """Check the sizes before any XML is parsed.

    Return whether a formula has no saved result, and the merged ranges of each part.
    """
    lacks_results = False
    merges: dict[str, set[bytes]] = {}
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
                if b"mergeCell" in seen:
                    merges.setdefault(part.filename, set()).update(_MERGE.findall(seen))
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
    return lacks_results, merges


def _likely_sheet(sheets: list[Any], is_wanted: Callable[[list[Row]], bool]) -> int:
    """Return the first visible sheet that is wanted, or else the first that has a table."""

    def merit(place: int) -> tuple[bool, bool, int]:
        sample = [list(row) for row in islice(sheets[place].values, SAMPLE_ROWS)]
        filled = sum(any(map(is_filled, row)) for row in sample)
        return sheets[place].sheet_state == "visible", is_wanted(sample), min(filled, 2)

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
