"""The group of each text, as the caller gives it and as a number."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from janlp.errors import ArgumentError
from janlp.tasks.classification.labels import merge_spellings
from janlp.text.inputs import check_collection, is_missing, plain_value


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
    if any(isinstance(group, str) for group in values):
        values = merge_spellings([None if is_missing(group) else group for group in values])
    return pd.Series(values, dtype=object)


def blank_flags(texts: Iterable[str]) -> np.ndarray:
    return np.array([not text or text.isspace() for text in texts], bool)


def group_codes(texts: Iterable[str], column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Return each text's place among the sorted groups, and those. A blank row's place is -1."""
    return number_groups(blank_flags(texts), column)


def number_groups(is_blank: np.ndarray, column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Like `group_codes`, for texts of which it is only known whether they are blank."""
    if len(column) != len(is_blank):
        raise ArgumentError(
            f"texts and groups must be of one length; got {len(is_blank):,} and {len(column):,}"
        )
    codes, names = pd.factorize(column.mask(is_blank), sort=True)
    order = list(range(len(names)))
    if column.dtype == object and all(isinstance(name, str) for name in names):
        order.sort(key=lambda code: _natural_key(names[code]))
    return np.append(np.argsort(order), -1)[codes], names.take(order)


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
