"""CSV and TSV."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

from janlp.errors import FileFormatError, LimitError
from janlp.files import limits
from janlp.files.cells import Row, cell_text
from janlp.files.header import SAMPLE_ROWS, named_header, shape, split_table
from janlp.files.source import Source

SEPARATORS = {"csv": ",", "tsv": "\t"}
_OTHER_SEPARATORS = ",\t;|"
_SAMPLE_CHARACTERS = 1 << 20
_LINE = re.compile(r"[\r\n]+|[^\r\n]+(?:\r\n?|\n)?")
EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?\s*', re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*"')
_FORMULA = re.compile(r"[\t\r\n]*[-=+@]")
_FENCE = "```"
_SIGNS = ("+", "-", "=", "@")
_INCHES = re.compile(r'\d"\s*\Z')
_MISLEADING = re.compile(r"[,\t;|]|\A\ufeff|\Asep=", re.IGNORECASE)
_NUMBER = re.compile(r"[-+](?:\d[\d,]*+(?:\.\d*+)?|\.\d++)(?:[eE][-+]?\d++)?%?")


def read(
    source: Source,
    *,
    format: str,
    columns: Sequence[str],
    encoding: str | None,
    separator: str | None,
    header_rows: int | None,
) -> Iterator[Any]:
    # The module's limit is shared by the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.TEXT_CHARACTERS))
    lines: Iterator[str] = chain.from_iterable(map(_lines, source.blocks(encoding)))
    sample, size = [], 0
    for line in lines:
        sample.append(line)
        size += len(line)
        if size > _SAMPLE_CHARACTERS or len(sample) > 4 * SAMPLE_ROWS:
            break
    first_line = 1
    if sample and sample[0].startswith(_FENCE):  # as copied from a chat or a web page
        first_line = 2
        sample = ["\n", *(line for line in sample[1:] if line.strip() != _FENCE)]
        lines = filter(lambda line: line.strip() != _FENCE, lines)
    if sample and (hint := EXCEL_HINT.fullmatch(sample[0])):
        separator, sample[0], first_line = separator or hint[1], "\n", 2
    separator = separator or _likely_separator(sample, SEPARATORS[format], columns)
    rows = split_rows(chain(sample, lines), separator, source.name, _is_spaced(sample, separator))
    if header_rows:
        rows = _as_in_a_sheet(rows, first_line, header_rows)
    return split_table(rows, name=source.name, columns=columns, empty="", header_rows=header_rows)


def _as_in_a_sheet(
    rows: Iterator[tuple[int, Row]], first_line: int, count: int
) -> Iterator[tuple[int, Row]]:
    """Give each blank line among the first `count` rows a row of its own, as Excel shows them."""
    blank_from = 0
    for number, row in rows:
        if not row:
            blank_from = blank_from or max(number, first_line)
            continue
        blanks = range(blank_from or number, number)[:count]
        yield from ((line, []) for line in blanks)
        yield number, row
        blank_from, count = 0, count - len(blanks) - 1
        if count <= 0:
            break
    yield from rows


def _lines(block: str) -> list[str]:
    """Cut a block after each line end. A run of blank lines may stay in one piece."""
    has_blanks = "\n\n\n" in block or "\n\r\n\r" in block
    if has_blanks or ("\r" in block and block.count("\r") != block.count("\r\n")):
        return _LINE.findall(block)
    *lines, last = block.split("\n")
    return [line + "\n" for line in lines] + [last] * bool(last)


def _line_count(piece: str) -> int:
    return len(piece) - piece.count("\r\n") if piece[0] in "\r\n" else 1


def _likely_separator(lines: list[str], usual: str, columns: Sequence[str]) -> str:
    """Return the separator that shows `columns`, or else cuts the most rows to one width."""
    lines = [line[:_SAMPLE_CHARACTERS] for line in lines]

    def merit(separator: str) -> tuple[bool, float]:
        rows = list(islice(csv.reader(lines, delimiter=separator), SAMPLE_ROWS))
        place = named_header(rows, columns)
        widths = [len(row) for row in rows[place:] if row] or [1]
        width = Counter(reversed(widths)).most_common(1)[0][0] if place is None else widths[0]
        share = widths.count(width) / len(widths)
        # Too few rows of one width are chance, unless the file's name says otherwise.
        counts = width > 1 and (share >= 0.5 or separator == usual or place is not None)
        return place is not None, share * counts

    outside = _QUOTED.sub("", "".join(lines))
    present = [mark for mark in _OTHER_SEPARATORS if mark in outside]
    return usual if set(present) <= {usual} else max([usual, *present], key=merit)


def _is_spaced(lines: list[str], separator: str) -> bool:
    """Tell whether each separator has a space after it, as in a file that was typed."""
    outside = _QUOTED.sub('""', "".join(lines)[:_SAMPLE_CHARACTERS])
    touching = re.escape(separator) + r'[^ "\r\n]'
    return f"{separator} " in outside and not re.search(touching, outside)


def _has_stray_quotes(lines: list[str], row: Row, separator: str) -> bool:
    """Tell whether a record's lines are really rows, two of which happen to hold a quote."""
    lines = [line for line in lines if line.strip()]
    counts = {line.count(separator) for line in lines}
    # A program that quotes leaves more quotes than these, or lines that are not each a whole row.
    if len(lines) < 2 or len(counts) > 1 or sum(line.count('"') for line in lines) > 3:
        return False
    # Excel ends a row with CRLF, and a line inside a cell with LF.
    if lines[-1].endswith("\r\n") and not lines[0].endswith("\r\n"):
        return False
    swallowed = sum(cell.count(separator) for cell in row)
    if separator != "\t":
        starts = {shape(line.partition(separator)[0].strip('"')) for line in lines}
        return swallowed > 1 and len(starts) == 1
    return bool(swallowed or (counts == {0} and _INCHES.search(lines[-1])))


def split_rows(
    lines: Iterator[str], separator: str, name: str, spaced: bool
) -> Iterator[tuple[int, Row]]:
    """Yield each row with the number of its first line. Blank lines may share one empty row."""
    unread: deque[str] = deque()
    taken: list[str] = []
    number = size = reread = 0

    def record_lines() -> Iterator[str]:
        nonlocal size
        while line := unread.popleft() if unread else next(lines, ""):
            taken.append(line)
            size += len(line)
            if size > limits.COLUMNS:
                where = f"{name}, line {number}"
                limits.check_length(size, where)
                if len(taken) > limits.CELL_LINES:
                    raise LimitError(
                        f"{where}: a quoted cell runs over more than {limits.CELL_LINES:,} lines. "
                        "Is its closing quote missing?"
                    )
                if len(taken) == 1 and line.count(separator) > limits.COLUMNS:
                    outside = _QUOTED.sub("", line).partition('"')[0]
                    limits.check_columns(outside.count(separator), where)
            yield line

    parse = partial(csv.reader, delimiter=separator, skipinitialspace=spaced, strict=True)
    reader = parse(record_lines())
    while line := unread.popleft() if unread else next(lines, ""):
        number += 1
        row = None
        if '"' in line:
            unread.appendleft(line)
            taken.clear()
            size = 0
            try:
                row = next(reader)
            except csv.Error:
                reader = parse(record_lines())
            if row is None or (len(taken) > 1 and _has_stray_quotes(taken, row, separator)):
                if separator != "\t" or reread > limits.CELL_LINES + 10 * number:
                    raise FileFormatError(
                        f"{name}, line {number}: a quoted cell does not end where it should. "
                        "Put quotes around a cell that holds a quote, and write that one twice: "
                        '"24""".'
                    )
                # Much TSV is written with no quoting at all, and its quotes are part of the text.
                reread += len(taken) - 1
                unread.extendleft(reversed(taken[1:]))
                row = None
        first = number
        if row is not None:
            number += sum(map(_line_count, taken[1:]))
        elif cells := line.rstrip("\r\n"):
            row = cells.split(separator, limits.COLUMNS)
            row = [cell.lstrip(" ") for cell in row] if spaced else row
        else:
            row = []
            number += _line_count(line) - 1
        if len(row) > limits.COLUMNS:
            limits.check_columns(len(row), f"{name}, line {first}")
        if "'" in line or (number > first and "'" in "".join(row)):
            row = [cell[1:] if cell[:1] == "'" and _needs_guard(cell) else cell for cell in row]
        yield first, row


def lines(rows: Iterable[Sequence[Any]], *, format: str, raw: bool) -> Iterator[str]:
    """Yield each row as one record, without its line end."""
    separator = SEPARATORS[format]

    # csv.writer is slower on long texts, and before Python 3.13 can leave a CR unquoted.
    def guarded(cell: Any) -> str:
        text = cell if type(cell) is str else cell_text(cell)
        is_risky = not raw and text[:1] in "-=+@\t\r\n'" and not isinstance(cell, float)
        return "'" + text if is_risky and _needs_guard(text) else text

    def quoted(text: str) -> str:
        return '"' + text.replace('"', '""') + '"'

    def needs_quotes(text: str) -> bool:
        return separator in text or '"' in text or "\n" in text or "\r" in text or text[:1] == " "

    for number, row in enumerate(rows):
        texts = list(map(guarded, row))
        record = separator.join([quoted(text) if needs_quotes(text) else text for text in texts])
        # Quoted throughout, these cannot be taken for stray quotes or for another separator.
        has_lines = ("\n" in record or "\r" in record) and record.count(separator) >= len(texts)
        if has_lines or ((not number or len(texts) == 1) and any(map(_MISLEADING.search, texts))):
            record = separator.join(map(quoted, texts))
        yield record or '""' * len(row)


def _needs_guard(text: str) -> bool:
    """Tell whether `text` is written with ' before it, which reading takes off again."""
    bare = text.lstrip("'")
    return bool(_FORMULA.match(bare)) and text not in _SIGNS and not _NUMBER.fullmatch(bare)
