"""How the sheets of the report's workbook look."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from janlp.files.xlsx_writing import Book
from janlp.plot.style import width_in_ems
from janlp.text.excerpts import Excerpts

FONT = {"font_name": "Yu Gothic", "font_size": 10, "valign": "top"}
# Indents keep a number from running into the text on its right.
LEFT, RIGHT = (FONT | {"align": side, "indent": 1} for side in ("left", "right"))
HEADER = {"bold": True, "bg_color": "#dfe9f7", "bottom": 1, "text_wrap": True}
# Each kind of column has a width, in digits, and a format.
STYLES: dict[str, tuple[int, dict[str, Any]]] = {
    "name": (24, LEFT),
    "phrase": (36, LEFT),
    "word": (12, LEFT),
    "text": (70, LEFT | {"text_wrap": True}),
    "count": (11, RIGHT | {"num_format": "#,##0"}),
    "number": (10, RIGHT | {"num_format": "0"}),
    "share": (10, RIGHT | {"num_format": "0.0%"}),
    "score": (11, RIGHT | {"num_format": "0.00"}),
    "fine": (10, RIGHT | {"num_format": "0.000"}),
    "chance": (10, RIGHT | {"num_format": '[<0.001]"<0.001";0.000'}),
    "date": (14, LEFT | {"num_format": "yyyy/mm/dd"}),
    "figure": (80, LEFT | {"num_format": "#,##0", "text_wrap": True}),
}
_WIDEST_PAGE = 260  # Fitted to one page, a wider sheet would be too small to read.
_WIDEST_HEADING = 30
_LONGEST_CELL = 32_000  # of Excel's 32,767 UTF-16 units


class Column(NamedTuple):
    heading: str
    kind: str
    cells: Iterable[Any]


def add_sheet(
    book: Book, title: str, widths: Sequence[float], rows: int = 1, columns: int = 0
) -> Any:
    """Return a sheet whose first `rows` and `columns` stay in view, on the screen and on paper."""
    sheet = book.add_sheet(title)
    for place, width in enumerate(widths):
        sheet.set_column(place, place, width)
    sheet.freeze_panes(rows, columns)
    sheet.set_paper(9)  # A4
    sheet.set_landscape()
    sheet.fit_to_pages(math.ceil(sum(widths) / _WIDEST_PAGE), 0)
    sheet.repeat_rows(0, rows - 1)
    sheet.repeat_columns(0, max(columns - 1, 0))
    return sheet


def write_table(book: Book, title: str, columns: list[Column]) -> None:
    """Write a sheet of `columns`, with a filter on each."""
    styles = [STYLES[column.kind][1] for column in columns]
    # The filter's button and the indent take five digits' room.
    widths = [
        max(STYLES[kind][0], min(2 * width_in_ems(heading) + 5, _WIDEST_HEADING))
        for heading, kind, _ in columns
    ]
    sheet = add_sheet(book, title, widths)
    # A heading stands over its cells, and on the right clear of the filter's button.
    headers = [
        (RIGHT | {"indent": 2} if style["align"] == "right" else LEFT) | HEADER for style in styles
    ]
    book.write_rows(sheet, [[column.heading for column in columns]], headers)
    last = book.write_rows(sheet, zip(*map(_cells, columns), strict=True), styles, first=1)
    sheet.autofilter(0, 0, last, len(columns) - 1)


def _cells(column: Column) -> Iterable[Any]:
    cells = column.cells.tolist() if hasattr(column.cells, "tolist") else column.cells
    if column.kind in ("text", "name"):
        return (_fitted(cell) if isinstance(cell, str) else cell for cell in cells)
    return (cell if cell == cell else None for cell in cells)


def _fitted(text: str) -> str:
    if len(text) <= _LONGEST_CELL // 2:
        return text
    room = len(text.encode("utf-16-le")[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore"))
    return text if room == len(text) else Excerpts(text).quote(0, 0, room)
