"""Each text's group as a number, for colours and headings."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from janlp.errors import ArgumentError
from janlp.tasks.analysis import Analysis
from janlp.tasks.term_tables import _group_column, _is_blank


class Groups(NamedTuple):
    codes: np.ndarray
    """Each text's place in `names`, or -1."""
    names: list[str]

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.names))


def groups_of(analysis: Analysis, groups: Iterable[Any]) -> Groups:
    column = _group_column(groups)
    if len(column) != len(analysis):
        raise ArgumentError(
            f"texts and groups must be of one length; got {len(analysis):,} and {len(column):,}"
        )
    is_blank = [_is_blank(a) or _is_blank(b) for a, b in zip(column, analysis, strict=True)]
    codes, names = pd.factorize(column.mask(np.array(is_blank, bool)), sort=True)
    order = list(range(len(names)))
    if column.dtype == object and all(isinstance(name, str) for name in names):
        order.sort(key=lambda code: _natural_key(names[code]))
    places = np.append(np.argsort(order), -1)
    return Groups(places[codes], [group_name(names[code]) for code in order])


def _natural_key(name: str) -> list[str | int]:
    """Put 9 before 10, and 20代 before 100代: a file's ratings and ages come as text."""
    parts = re.split(r"(\d{1,18})", name)
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


def group_name(group: object) -> str:
    # pandas turns a column of ratings into floats as soon as one is missing.
    return str(int(group) if isinstance(group, float) and group.is_integer() else group)
