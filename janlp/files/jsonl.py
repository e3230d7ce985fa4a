"""JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import Any

from janlp.errors import FileFormatError, LimitError
from janlp.files import limits
from janlp.files.cells import Absent, cell_json, cell_text
from janlp.files.header import Heading, find_column, find_name, fold, keyed_table, unique_names
from janlp.files.source import Source
from janlp.files.spool import spooled
from janlp.files.survey_tools import TALLEST

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_BRACKET = re.compile(r"[][{}]")
_SHAPE = 'JSON Lines has one object on each line, such as {"text": "..."}'


def read(source: Source, *, encoding: str | None) -> Iterator[Any]:
    """Yield a Heading with the keys of all records, then the rows."""
    keys: dict[str, Any] = {}

    def noted() -> Iterator[list[dict[str, Any]]]:
        for batch in _record_batches(source, encoding=encoding):
            _note_keys(keys, batch, source.name)
            yield batch

    with spooled(noted()) as batches:
        yield Heading(list(keys))
        absent = Absent.CELL
        for record in chain.from_iterable(batches):
            yield [record.get(key, absent) for key in keys]


def text_batches(source: Source, column: str, *, encoding: str | None) -> Iterator[list[str]]:
    """Yield one key's values as they arrive, which needs no header of all the keys."""
    keys: dict[str, Any] = {}
    key, held = None, 0
    batches = _record_batches(source, encoding=encoding)
    first: list[dict[str, Any]] = []
    for batch in batches:
        first += batch
        if len(first) >= (1 if source.is_standard_input else TALLEST - 1):
            break
    _note_keys(keys, first[: TALLEST - 1], source.name)
    rows = ([record.get(name) for name in keys] for record in first[: TALLEST - 1])
    heading, *texts = keyed_table(chain([Heading(list(keys))], rows), None)
    if below := len(first[: TALLEST - 1]) - len(texts):
        first, key = first[below:], list(keys)[find_column(column, heading, where=source.name)]
    for batch in chain([first], batches):
        if key is None:
            _note_keys(keys, batch, source.name)
            if fold(column) not in map(fold, keys):
                held += len(batch)
                continue
            key = list(keys)[find_name(column, list(keys), where=source.name)]
            yield from ([""] for _ in range(held))
        if batch:
            yield [cell_text(record.get(key)) for record in batch]
    if key is None:
        find_name(column, list(keys), where=source.name)


def _note_keys(keys: dict[str, Any], records: list[dict[str, Any]], name: str) -> None:
    keys.update(dict.fromkeys(chain.from_iterable(records)))
    limits.check_columns(len(keys), name)


def _record_batches(source: Source, *, encoding: str | None) -> Iterator[list[dict[str, Any]]]:
    parse = json.JSONDecoder(parse_float=_exact_number, object_pairs_hook=_object).decode
    number = 0
    for batch in source.line_batches(encoding):
        records = []
        for line in batch:
            number += 1
            if not line or line.isspace():
                continue
            if len(line) > limits.JSON_VALUES or line.count("[") + line.count("{") > 1:
                _check_size(line, f"{source.name}, line {number}")
            try:
                # Files that were joined end to end keep their BOMs.
                record = parse(line.removeprefix("\ufeff"))
            except json.JSONDecodeError as error:
                where = f"{source.name}, line {number}, character {error.pos + 1}"
                raise FileFormatError(f"{where}: {error.msg}. {_SHAPE}") from None
            except ValueError as error:
                raise FileFormatError(f"{source.name}, line {number}: {error}") from None
            if not isinstance(record, dict):
                raise FileFormatError(f"{source.name}, line {number}: not an object. {_SHAPE}")
            records.append(record)
        yield records


class _SpelledFloat(float):
    """A number that is written again as it was typed: 1.10 stays 1.10."""

    digits: str

    def __repr__(self) -> str:
        return self.digits


def _exact_number(digits: str) -> float:
    if repr(number := float(digits)) == digits:
        return number
    spelled = _SpelledFloat(number)
    spelled.digits = digits
    return spelled


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        keys, values = zip(*pairs, strict=True)
        return dict(zip(unique_names(keys), values, strict=True))
    return record


def _check_size(line: str, where: str) -> None:
    if len(line) <= limits.JSON_VALUES and line.count("[") + line.count("{") <= limits.JSON_DEPTH:
        return
    structure, strings = _STRING.subn("", line, 2 * limits.JSON_VALUES + 1)
    if strings > 2 * limits.JSON_VALUES or structure.count(",") >= limits.JSON_VALUES:
        raise LimitError(f"{where}: the record has more than {limits.JSON_VALUES:,} values")
    steps = (1 if bracket[0] in "[{" else -1 for bracket in _BRACKET.finditer(structure))
    if any(depth > limits.JSON_DEPTH for depth in accumulate(steps)):
        raise LimitError(f"{where}: the record is nested more than {limits.JSON_DEPTH} deep")


def lines(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    quote = json.encoder.encode_basestring
    keys = [quote(name) + ": " for name in unique_names(header)]
    absent = Absent.CELL
    for row in rows:
        pairs = [
            key + (quote(cell) if type(cell) is str else cell_json(cell))
            for key, cell in zip(keys, row, strict=True)
            if cell is not absent
        ]
        line = "{" + ", ".join(pairs) + "}"
        try:
            line.encode("utf-16")
        except UnicodeEncodeError:
            # Half an emoji, as left where a post was cut short, can only be written escaped.
            line = line.encode(errors="backslashreplace").decode()
        yield line
