"""Column names: finding the row that holds them, finding one of them, and making them unique."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from janlp.errors import ArgumentError, ArgumentTypeError, FileFormatError
from janlp.files.cells import Row, cell_text

SAMPLE_ROWS = 50
_LONGEST_NAME = 2000
_LISTED_NAMES = 100


class Heading(NamedTuple):
    """What a reader yields before its rows."""

    names: Sequence[str]
    title: Sequence[str] = ()
    schema: Any = None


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


def is_number(name: str) -> bool:
    return name.startswith("#") and name[1:].isdecimal()


def listed(names: Sequence[str]) -> str:
    shown = [repr(name[:80]) for name in names[:_LISTED_NAMES]]
    return ", ".join(shown + ["..."] * (len(names) > _LISTED_NAMES)) or "(none)"


def unused_names(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """Return `names`, with _2, _3 and so on after any that is taken."""
    used = set(taken)
    result = []
    for name in names:
        candidate, number = name, 1
        while candidate in used:
            number += 1
            candidate = f"{name}_{number}"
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


def split_table(
    rows: Iterator[tuple[int, Row]], *, name: str, columns: Sequence[str], empty: str | None
) -> Iterator[Any]:
    """Yield a Heading, then rows of its width, from the numbered rows of a sheet or CSV file.

    An empty row comes as None, except in a table of one column, where it is an empty text.
    A blank line, which has no cell at all, is a row only between the rows of such a table.
    """
    top = next((item for item in rows if any(map(is_filled, item[1]))), None)
    if top is None:
        yield Heading([])
        return
    numbered = [top, *islice(rows, SAMPLE_ROWS - 1)]
    sample = [row for _, row in numbered]
    place = named_header(sample, columns)
    place = likely_header(sample) if place is None else place
    title = [" ".join(map(cell_text, filter(is_filled, row))) for row in sample[:place]]
    yield Heading(list(map(cell_text, sample[place])), list(filter(None, title)))

    width = len(sample[place])
    blank_from = 0
    for number, row in chain(numbered[place + 1 :], rows):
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
