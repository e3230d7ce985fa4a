"""The group of each text, as the caller gives it and as a number."""

import re
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from janlp.errors import ArgumentError, check_lengths
from janlp.tasks.classification.labels import merge_spellings
from janlp.text.inputs import check_collection, is_missing, plain_value

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_SEVERAL = (list, tuple, set, frozenset, np.ndarray, pd.Series)


def group_column(groups: Iterable[Any]) -> pd.Series:
    check_collection(groups, "groups", of="values")
    if isinstance(getattr(groups, "dtype", None), pd.CategoricalDtype):
        column = pd.Series(groups).reset_index(drop=True)  # Its categories give the order.
        blanks = [name for name in column.cat.categories if not str(name).strip()]
        return column.cat.remove_categories(blanks) if blanks else column
    values = [
        (group.strip() or None) if isinstance(group, str) else group
        for group in map(plain_value, groups)
    ]
    kinds = set(map(type, values))
    if not kinds.isdisjoint([list, set, np.ndarray]):
        raise ArgumentError(
            "groups must hold one value for each text here; "
            "crosstab, correspondence and report take multi-select answers"
        )
    if any(issubclass(kind, str) for kind in kinds):
        values = merge_spellings([None if is_missing(group) else group for group in values])
    return pd.Series(values, dtype=object)


def blank_flags(texts: Iterable[str]) -> np.ndarray:
    return np.array([not text or text.isspace() for text in texts], bool)


def group_codes(texts: Iterable[str], column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Return each text's place among the sorted groups, and those. A blank row's place is -1."""
    return number_groups(blank_flags(texts), column)


def number_groups(is_blank: np.ndarray, column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Like `group_codes`, for texts of which it is only known whether they are blank."""
    check_lengths("texts and groups", len(is_blank), len(column))
    codes, names = pd.factorize(column.mask(is_blank), sort=True)
    order = list(range(len(names)))
    if column.dtype == object and all(isinstance(name, str) for name in names):
        order.sort(key=lambda code: _natural_key(names[code]))
    return np.append(np.argsort(order), -1)[codes], names.take(order)


def memberships(is_blank: np.ndarray, groups: Iterable[Any]) -> tuple["csr_array", pd.Index]:
    """Return texts by groups, with 1 where a text is in a group, and the sorted groups.

    A list in a cell is a multi-select answer, and counts once under each choice.

    >>> members, names = memberships(np.zeros(3, bool), [["温泉", "食事"], "温泉", None])
    >>> members.toarray().tolist(), names.tolist()
    ([[1, 1], [1, 0], [0, 0]], ['温泉', '食事'])
    """
    from scipy.sparse import csr_array

    choices, sizes = _choices(groups)
    check_lengths("texts and groups", len(is_blank), len(sizes))
    rows = np.arange(len(sizes)).repeat(sizes)
    numbers, names = number_groups(is_blank[rows], group_column(choices))
    places = rows[numbers >= 0], numbers[numbers >= 0]
    members = csr_array((np.ones(len(places[0]), np.int64), places), (len(sizes), len(names)))
    members.data[:] = 1  # A choice that is listed twice was added up.
    return members, names


def _choices(groups: Any) -> tuple[Iterable[Any], np.ndarray]:
    """Return the choices of all the cells in a row, and how many each cell has."""
    check_collection(groups, "groups", of="values")
    if isinstance(getattr(groups, "dtype", None), pd.CategoricalDtype):
        return groups, np.ones(len(groups), np.int64)
    cells = groups.to_pylist() if hasattr(groups, "to_pylist") else list(groups)
    if not any(issubclass(kind, _SEVERAL) for kind in set(map(type, cells))):
        return cells, np.ones(len(cells), np.int64)
    listed = [cell if isinstance(cell, _SEVERAL) else [cell] for cell in cells]
    return list(chain.from_iterable(listed)), np.array(list(map(len, listed)), np.int64)


def attribute_columns(groups: Any) -> dict[str | None, Iterable[Any]]:
    """Return the columns of a table or a mapping by name, or else `groups` under None."""
    if not isinstance(groups, pd.DataFrame | Mapping):
        return {None: groups}
    if not (names := column_names(groups, "groups")):
        raise ArgumentError("groups must have a column for each attribute, and has none")
    return {name: column for name, (_, column) in zip(names, groups.items(), strict=True)}


def column_names(columns: Iterable[Any], argument: str) -> list[str]:
    names = list(map(str, columns))
    if twice := [name for place, name in enumerate(names) if name in names[:place]]:
        raise ArgumentError(f"{argument} has two columns named {twice[0]!r:.60}")
    return names


def group_values(names: pd.Index, codes: np.ndarray) -> pd.Series:
    """Return the column of a result that names those groups. -1 is a missing value."""
    return pd.Series(names).infer_objects().reindex(codes).reset_index(drop=True)


def _natural_key(name: str) -> list[str | int]:
    """Put 9 before 10, and 10歳未満 before 10代: a file's ratings and ages come as text."""
    parts = re.split(r"(\d{1,18})", name)
    key: list[str | int] = [int(part) if place % 2 else part for place, part in enumerate(parts)]
    if len(parts) == 3 and parts[2].endswith("未満"):
        key[2] = ""
    return key
