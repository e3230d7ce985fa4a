"""The ids of an index's texts: checking those that are given, and numbering the rest."""

from collections.abc import Iterable, Sequence
from itertools import islice
from numbers import Integral
from typing import Any

from janlp.errors import ArgumentError, ArgumentTypeError, LimitError
from janlp.tasks.search.layout import Id
from janlp.text.inputs import as_text, check_collection, is_missing, plain_value

MAX_ID_LENGTH = 1_000


class Numbers:
    """Gives out the ids of one call's texts."""

    def __init__(self, ids: Iterable[Any] | None, free_id: int) -> None:
        if ids is not None:
            check_collection(ids, "ids")
        self._given = None if ids is None else iter(ids)
        self._free_id, self._used = free_id, 0
        self._rows: dict[str, int] = {}

    def take(self, count: int) -> Sequence[Id]:
        """Return the ids of the next `count` texts."""
        rows = range(self._used, self._used + count)
        self._used = rows.stop
        if self._given is None:
            self._free_id += count
            return range(self._free_id - count, self._free_id)
        if len(ids := list(map(self._checked, rows, self._given))) < count:
            raise ArgumentError(f"there are more texts than the {len(self._rows):,} ids")
        return ids

    def _checked(self, row: int, value: Any) -> Id:
        id_ = checked_id(value, f"ids[{row}]")
        if (first := self._rows.setdefault(key := str(id_), row)) != row:
            raise ArgumentError(
                f"ids[{first}] and ids[{row}] are the same, so one of their texts would be lost"
            )
        if key.isascii() and key.isdigit():
            self._free_id = max(self._free_id, int(key) + 1)
        return id_

    def finish(self) -> int:
        """Return the number that is free next."""
        if self._given is not None and list(islice(self._given, 1)):
            raise ArgumentError(f"there are more ids than the {self._used:,} texts")
        return self._free_id


def checked_id(value: Any, name: str) -> Id:
    if type(value) is int:
        return value
    value = plain_value(value)
    if is_missing(value) or (isinstance(value, str) and not value):
        raise ArgumentError(f"{name} is empty, and every text needs an id")
    if isinstance(value, str):
        if len(value) > MAX_ID_LENGTH:
            raise LimitError(f"{name} is longer than the limit of {MAX_ID_LENGTH:,} characters")
        return str.__str__(as_text(value))
    is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not is_whole:
        raise ArgumentTypeError(
            f"{name} must be a str or a whole number, not {type(value).__name__}; "
            "convert it with str()"
        )
    return int(value)
