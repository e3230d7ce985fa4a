"""The ids of an index's texts: checking those that are given, and numbering the rest."""

from collections.abc import Iterable
from itertools import count, islice
from numbers import Integral
from typing import Any

from janlp.errors import ArgumentError, ArgumentTypeError, LimitError
from janlp.tasks.search.store import Header, Id
from janlp.text.inputs import as_text, check_collection, is_missing, plain_value

MAX_ID_LENGTH = 1_000


class Numbers:
    """Gives out the ids and serials of one call's texts."""

    def __init__(self, ids: Iterable[Any] | None, header: Header) -> None:
        if ids is not None:
            check_collection(ids, "ids")
        self._are_given = ids is not None
        self._ids = count(header.next_id) if ids is None else iter(ids)
        self._header, self._free_id = header, header.next_id
        self._rows: dict[str, int] = {}
        self.serials = count(header.next_serial)

    def next_id(self) -> Id:
        row = len(self._rows)
        try:
            id_ = checked_id(next(self._ids), f"ids[{row}]")
        except StopIteration:
            raise ArgumentError(f"there are more texts than the {row:,} ids") from None
        if (first := self._rows.setdefault(key := str(id_), row)) != row:
            raise ArgumentError(
                f"ids[{first}] and ids[{row}] are the same, so one of their texts would be lost"
            )
        if key.isascii() and key.isdigit():
            self._free_id = max(self._free_id, int(key) + 1)
        return id_

    def finish(self) -> Header:
        if self._are_given and list(islice(self._ids, 1)):
            raise ArgumentError(f"there are more ids than the {len(self._rows):,} texts")
        return self._header._replace(next_id=self._free_id, next_serial=next(self.serials))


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
