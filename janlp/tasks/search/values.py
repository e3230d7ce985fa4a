"""The values of metadata: what is taken, how it is masked, and how it is stored."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import Any

import numpy as np

from janlp.errors import ArgumentTypeError, JanlpError, LimitError
from janlp.text.inputs import as_text, is_missing, plain_value

MAX_DIGITS = 1_000

Value = str | bool | int | float | Decimal | date | None
Metadata = dict[str, Any]
"""From a field's name to a `Value`, or a list of them."""

_READERS: dict[str, Callable[[str], Value]] = {
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "Decimal": Decimal,
}


def is_several(value: object) -> bool:
    """Tell a list, a set, an array or a column from one value."""
    is_one = isinstance(value, str | bytes | bytearray | Mapping) or getattr(value, "ndim", 1) == 0
    return not is_one and isinstance(value, Iterable)


def checked_value(value: Any) -> Value:
    """Return one value as Python's own type, with None for a missing one."""
    if isinstance(value := plain_value(value), str):
        return str.__str__(as_text(value))
    if isinstance(value, np.datetime64):
        is_day = np.datetime_data(value.dtype)[0] == "D"
        value = value.astype("datetime64[D]" if is_day else "datetime64[us]").item()
        if isinstance(value, int):
            raise LimitError("a date is outside the years 1 to 9999")
    elif isinstance(value, np.number | np.bool_) and not isinstance(value, np.timedelta64):
        value = value.item()
    if is_missing(value) or (isinstance(value, Decimal) and value.is_nan()):
        return None
    if isinstance(value, datetime):
        return datetime.fromisoformat(datetime.isoformat(value))
    if isinstance(value, date):
        return date(value.year, value.month, value.day)
    if isinstance(value, bool):
        return value
    if isinstance(value, float):
        return float(value)
    if isinstance(value, int | Decimal):
        number = Decimal(value)
        if max(abs(number.adjusted()), len(number.as_tuple().digits) - 1) >= MAX_DIGITS:
            raise LimitError(f"a number has more than the limit of {MAX_DIGITS:,} digits")
        return int(value) if isinstance(value, int) else number
    raise ArgumentTypeError(
        f"a value must be a str, a number, a bool or a date, or a list of those, not a "
        f"{type(value).__name__}; convert it with str()"
    )


def checked_metadata(row: Any) -> Metadata:
    if not isinstance(row := plain_value(row), Mapping):
        if is_missing(row):
            return {}
        raise ArgumentTypeError(f"it must be a dict, not a {type(row).__name__}")
    checked = {}
    for name, value in row.items():
        if not isinstance(name, str):
            raise ArgumentTypeError(f"a field's name must be a str, not a {type(name).__name__}")
        try:
            own = list(map(checked_value, value)) if is_several(value) else checked_value(value)
        except JanlpError as error:
            raise type(error)(f"in the field {name!r:.60}, {error}") from None
        checked[str.__str__(as_text(name))] = own
    return checked


def each_changed(value: Any, change: Callable[[Any], Any]) -> Any:
    """Apply `change` to a field's value, or to each in its list."""
    return list(map(change, value)) if isinstance(value, list) else change(value)


def by_column(
    rows: list[Metadata], masker: Callable[[str], Callable[[list[Any]], list[Any]]]
) -> list[Metadata]:
    """Return `rows` with all values of each field passed through that field's `masker` at once."""
    columns: dict[str, list[Any]] = {}
    for row in rows:
        for name, value in row.items():
            columns.setdefault(name, []).extend(value if isinstance(value, list) else [value])
    masked = {name: iter(masker(name)(cells)) for name, cells in columns.items()}

    def taken(name: str, value: Any) -> Any:
        return each_changed(value, lambda _: next(masked[name]))

    return [{name: taken(name, value) for name, value in row.items()} for row in rows]


def to_json(value: date | Decimal) -> dict[str, str]:
    """Return a value whose type JSON lacks. No value is a dict, so `from_json` can tell it."""
    return {type(value).__name__: str(value)}


def from_json(value: Any) -> Value:
    if not isinstance(value, dict):
        return value
    ((kind, text),) = value.items()
    return _READERS[kind](text)
