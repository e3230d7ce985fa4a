"""The group of each text, as the caller gives it and as a number."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from janlp.errors import ArgumentError, ArgumentTypeError
from janlp.tasks.analysis import Analysis
from janlp.text.inputs import is_missing


def group_column(groups: Iterable[Any]) -> pd.Series:
    if isinstance(groups, str | bytes | dict | set) or hasattr(groups, "columns"):
        groups = None  # type: ignore[assignment]
    if not isinstance(groups, Iterable):
        raise ArgumentTypeError("groups must be a list or one column, with a value for each text")
    if isinstance(getattr(groups, "dtype", None), pd.CategoricalDtype):
        return pd.Series(groups).reset_index(drop=True)  # Its categories give the order.
    values = [group.strip() if isinstance(group, str) else group for group in groups]
    return pd.Series(values, dtype=object)


def group_codes(analysis: Analysis, column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Return each text's place among the sorted groups, and those. A blank row's place is -1."""
    if len(column) != len(analysis):
        raise ArgumentError(
            f"texts and groups must be of one length; got {len(analysis):,} and {len(column):,}"
        )
    is_blank = [_is_blank(a) or _is_blank(b) for a, b in zip(column, analysis, strict=True)]
    codes, names = pd.factorize(column.mask(np.array(is_blank, bool)), sort=True)
    order = list(range(len(names)))
    if column.dtype == object and all(isinstance(name, str) for name in names):
        order.sort(key=lambda code: _natural_key(names[code]))
    return np.append(np.argsort(order), -1)[codes], names.take(order)


def _natural_key(name: str) -> list[str | int]:
    """Put 9 before 10, and 20代 before 100代: a file's ratings and ages come as text."""
    parts = re.split(r"(\d{1,18})", name)
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


def _is_blank(value: object) -> bool:
    return is_missing(value) or (isinstance(value, str) and not value.strip())
