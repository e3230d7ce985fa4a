"""What a report follows across groups and over time: kinds of opinion, themes and codes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

KINDS = ("complaints", "requests", "praise")


class Subject(NamedTuple):
    """`kind` is one of `KINDS`, "code" or "term". A whole kind of opinion has no `name`."""

    kind: str
    name: str | None
    rows: np.ndarray
    """The positions of its texts, each once."""
    rank: int = 0
    """A theme's place in its kind, from 0."""


def marks_of(subjects: Sequence[Subject], size: int) -> csc_array:
    """Return `size` texts by `subjects`, with 1 where a text has one."""
    rows = np.concatenate([subject.rows for subject in subjects])
    bounds = np.cumsum([0, *(len(subject.rows) for subject in subjects)])
    return csc_array((np.ones(len(rows), np.int64), rows, bounds), (size, len(subjects)))
