"""Column names: finding the row that holds them, finding one of them, and making them unique."""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from janlp.errors import ArgumentError, ArgumentTypeError, FileFormatError
from janlp.files.cells import Absent, Row, cell_text, without_contacts
from janlp.files.survey_tools import TALLEST, header_height

SAMPLE_ROWS = 50
_LONGEST_NAME = 2000
_LISTED_NAMES = 100
_TITLE_ROWS = 5
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_PERIOD = re.compile(r"(?:19|20)\d\d(?:[-/年.]\d\d?月?|年度?)?|\d+(?:月|年度?)")
_REMARK = re.compile(r"\d[-/年月.]\d|[:：]")
# What a column of texts is commonly called, and how a text may end but a column's name does not.
_TEXT_NAME = re.compile(
    r"(?:自由)?(?:回答|記述)(?:内容)?|ご?(?:意見|感想)|本文|コメント|レビュー|内容|理由|text"
)
_STATEMENT = re.compile(r"(?:です|[でま]した|かった)[。！!]*\s*\Z")


class Heading(NamedTuple):
    """What a reader yields before its rows."""

    names: Sequence[str]
    title: Sequence[str] = ()
    schema: Any = None
    sheet: str | None = None
    other_names: Mapping[int, Sequence[str]] = {}


def fold(name: str) -> str:
    """Return `name` without the differences of width, case and spacing."""
    return "".join(unicodedata.normalize("NFKC", name[:_LONGEST_NAME]).casefold().split())


def find_name(name: str, names: Sequence[str], *, where: str, kind: str = "column") -> int:
    """Return the place of a column or sheet, given by its name or as "#1" for the first."""
    if not isinstance(name, str):
        raise ArgumentTypeError(f"{kind} must be a name, or '#1' for the first; got {name!r}")
    places = [place for place, other in enumerate(names) if other == name] or [
        place for place, other in enumerate(names) if fold(other) == fold(name)
    ]
    if len(places) == 1:
        return places[0]
    if places:
        numbers = " or ".join(f"'#{place + 1}'" for place in places)
        raise ArgumentError(f"{where} has {len(places)} {kind}s named {name!r}: choose {numbers}")
    if is_number(name) and 1 <= int(name[1:]) <= len(names):
        return int(name[1:]) - 1
    raise ArgumentError(f"{where} has no {kind} {name!r}. Its {kind}s are: {listed(names)}")


def find_column(name: str, heading: Heading, *, where: str) -> int:
    """Like `find_name`, but a column is also found by what the header's other rows call it."""
    names = list(heading.names)
    if heading.other_names and isinstance(name, str) and fold(name) not in map(fold, names):
        for place, others in heading.other_names.items():
            if fold(name) in map(fold, others):
                names[place] = name
    return find_name(name, names, where=where)


def is_number(name: str) -> bool:
    return name.startswith("#") and name[1:].isdecimal()


def listed(names: Sequence[str]) -> str:
    # In a file with no header, these are someone's answers.
    shown = [repr(without_contacts(name[:_LONGEST_NAME])[:80]) for name in names[:_LISTED_NAMES]]
    return ", ".join(shown + ["..."] * (len(names) > _LISTED_NAMES)) or "(none)"


def unused_names(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """Return `names`, with _2, _3 and so on after any that is taken."""
    used = set(taken)
    numbers: dict[str, int] = {}
    result = []
    for name in names:
        candidate = name
        while candidate in used:
            numbers[name] = numbers.get(name, 1) + 1
            candidate = f"{name}_{numbers[name]}"
        used.add(candidate)
        result.append(candidate)
    return result


def unique_names(names: Sequence[str]) -> list[str]:
    """Return `names` as keys. The first use of each name stays as it is."""
    first = {name: place for place, name in reversed(list(enumerate(names)))}
    repeats = [name for place, name in enumerate(names) if first[name] != place]
    renamed = iter(unused_names(repeats, first))
    return [name if first[name] == place else next(renamed) for place, name in enumerate(names)]


def is_filled(cell: Any) -> bool:
    return cell is not None and not (isinstance(cell, str) and (not cell or cell.isspace()))


def named_header(sample: Sequence[Row], columns: Sequence[str]) -> int | None:
    """Return the place of the row that names all of `columns`, with only a title above it."""
    wanted = {fold(name) for name in columns if not is_number(name)}
    counts = [sum(map(is_filled, row)) for row in sample]
    found = None
    for place, row in enumerate(sample if wanted else ()):
        if not wanted <= {fold(cell_text(cell)) for cell in row}:
            continue
        # Rows as full as this one above it are data, and the name is then only a value.
        is_top = max(counts[:place], default=0) < max(counts[place], 2)
        if is_top or (found is None and not counts[place - 1]):
            if counts[place] > 1 or not is_filled(row[0]):
                return place
            # A name alone in its row is the header, unless it proves to be the title.
            found = place if found is None else found
    return found


def likely_header(sample: Sequence[Row]) -> int:
    """Return the place of the header: the first full row, or a sparser one that names it."""
    place = _first_full_row(sample)
    above = [at for at in range(place) if any(map(is_filled, sample[at]))]
    if not above:
        return place
    is_data = _is_data(sample[place], sample[place + 1 :])
    if is_data is None:
        # With no sign either way, ID,回答,,, is a header, and 作成日,4月1日,,, a title.
        upper = sample[place - 1]
        names = [cell_text(cell) for cell in upper if is_filled(cell)]
        is_remark = any(map(_REMARK.search, names))
        is_data = (len(names) > 1 and len(upper) >= len(sample[place]) and not is_remark) or (
            any(_TEXT_NAME.fullmatch(fold(name)) for name in names)
            or any(_STATEMENT.search(cell_text(cell)[-20:]) for cell in sample[place])
        )
    return above[-1] if is_data else place


def shape(cell: Any) -> str:
    """Return a cell's text with 0 for each number, so that A001 and A002 are alike."""
    return _DIGITS.sub("0", cell_text(cell)[:_LONGEST_NAME].strip())


def _is_data(row: Row, below: Sequence[Row]) -> bool | None:
    """Tell whether `row` is like the rows below it, or unlike them. None if nothing shows."""
    is_like = None
    others = [other for other in below if other != row]
    for place, cell in enumerate(row):
        if not is_filled(cell) or _PERIOD.fullmatch(cell_text(cell)):  # 2024 may name a column.
            continue
        shapes = {shape(other[place]) for other in others if place < len(other)} - {""}
        if shape(cell) in shapes:
            is_like = True
        elif shapes and "0" not in shape(cell) and not any(map(str.isalpha, "".join(shapes))):
            return False  # a word above numbers
    return is_like


def _first_full_row(sample: Sequence[Row]) -> int:
    """Return the place of the first row that is about as full as the table's rows."""
    counts = [sum(map(is_filled, row)) for row in sample]
    filled = sorted(filter(None, counts))
    usual = filled[len(filled) // 2] if filled else 0
    for place, count in enumerate(counts):
        if count >= usual:
            return place
        spans_table = any(map(is_filled, sample[place][usual - 1 :]))
        stands_apart = counts[place + 1 : place + 2] == [0]
        if 2 * count + spans_table > usual and not stands_apart:
            return place
    return 0


def joined(rows: Sequence[Row], main: int = 0) -> Heading:
    """Return one header of several rows. The others name the columns that `main` leaves blank."""
    names, other_names = [], {}
    others = [row for place, row in enumerate(rows) if place != main]
    for place, cells in enumerate(zip_longest(rows[main], *others)):
        name, *more = [cell_text(cell) for cell in cells if is_filled(cell)] or [""]
        names.append(name if others else cell_text(cells[0]))
        if more:
            other_names[place] = more
    left_out = (
        [cell for cell, name in zip(row, names, strict=False) if cell != name] for row in others
    )
    return Heading(names, _lines(left_out), other_names=other_names)


def _lines(rows: Iterable[Row]) -> list[str]:
    lines = (" ".join(map(cell_text, filter(is_filled, row))) for row in rows)
    return list(filter(None, lines))


def keyed_table(rows: Iterator[Any], header_rows: int | None) -> Iterator[Any]:
    """Pass on a Heading and its rows, of a format whose names are apart from its records.

    An export that was converted to one has the rest of its header in the first records.
    """
    heading = next(rows)
    top = [list(heading.names), *islice(rows, (header_rows or TALLEST) - 1)]
    cells = [[None if cell is Absent.CELL else cell for cell in row] for row in top]
    height = header_rows or header_height(cells)
    whole = joined(cells[:height])
    yield heading._replace(names=whole.names, title=whole.title, other_names=whole.other_names)
    yield from top[height:]
    yield from rows


def _stated_header(above: Sequence[Row], columns: Sequence[str]) -> Heading:
    """Take the names from the fullest of those rows, and rather from one that has `columns`."""
    wanted = set(map(fold, columns))

    def merit(place: int) -> tuple[int, int]:
        cells = [fold(cell_text(cell)) for cell in above[place] if is_filled(cell)]
        return len(wanted.intersection(cells)), len(cells)

    return joined(above, max(range(len(above)), key=merit))


def _found_header(
    numbered: Sequence[tuple[int, Row]], columns: Sequence[str], merged: Container[int]
) -> tuple[Heading, int]:
    """Return the header among a table's first rows, and the place of the row below it."""
    sample = [row for _, row in numbered]
    start, stop = _tools_header(sample) or (named_header(sample, columns), None)
    start = likely_header(sample) if start is None else start
    stop = stop or start + 1
    # Merged cells can make a header two rows high.
    while stop < len(sample) and numbered[stop][0] in merged:
        stop += 1
    heading = joined(sample[start:stop])
    return heading._replace(title=[*_lines(sample[:start]), *heading.title]), stop


def _tools_header(sample: Sequence[Row]) -> tuple[int, int] | None:
    """Return where the header of a survey tool's export starts and stops."""
    counts = [sum(map(is_filled, row)) for row in sample]
    places = [place for place, count in enumerate(counts) if count]
    found = None
    for first, start in enumerate(places[:_TITLE_ROWS]):
        own = places[first : first + TALLEST]
        # Rows as full as this one above it are no title.
        is_top = max(counts[:start], default=0) < counts[start]
        if is_top and (height := header_height([sample[place] for place in own])) > 1:
            found = start, own[height - 1] + 1
            if counts[start] > 1:  # A cell alone in its row may yet prove to be the title.
                break
    return found


def split_table(
    rows: Iterator[tuple[int, Row]],
    *,
    name: str,
    columns: Sequence[str],
    empty: str | None,
    header_rows: int | None,
    merged: Container[int] = (),
) -> Iterator[Any]:
    """Yield a Heading, then rows of its width, from the numbered rows of a sheet or CSV file.

    An empty row comes as None, except in a table of one column, where it is an empty text.
    A blank line, which has no cell at all, is a row only between the rows of such a table.
    `header_rows` is how many of `rows` stand above the data, if that is known.
    `merged` holds the numbers of the rows that continue a merged cell of the row above.
    """
    above = [] if header_rows is None else [row for _, row in islice(rows, header_rows)]
    top = next((item for item in rows if item[1] and (above or any(map(is_filled, item[1])))), None)
    numbered = [top, *islice(rows, SAMPLE_ROWS - 1)] if top else []
    if any(is_filled(cell) for row in above for cell in row):
        heading, stop = _stated_header(above, columns), 0
    elif header_rows is not None or not numbered:
        width = max((len(row) for _, row in numbered), default=0)
        heading, stop = Heading([f"#{place + 1}" for place in range(width)]), 0
    else:
        heading, stop = _found_header(numbered, columns, merged)
    yield heading

    width = len(heading.names)
    blank_from = 0
    for number, row in chain(numbered[stop:], rows):
        if len(row) != width:
            if any(map(is_filled, row[width:])):
                raise FileFormatError(
                    f"{name}, line {number}: {len(row)} cells, but the header has {width}. "
                    "Put quotes around a cell that holds the separator, or name every column."
                )
            if width == 1 and not row:
                blank_from = blank_from or number
                continue
            if len(row) <= 1 and not any(map(is_filled, row)):
                continue
            row = row[:width] + [empty] * (width - len(row))
        if blank_from:
            yield from ([empty] for _ in range(blank_from, number))
            blank_from = 0
        yield None if width > 1 and row[0] == empty and row.count(empty) == width else row
