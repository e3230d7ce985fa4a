"""Names for the kinds of array that the layers hand each other, and one step that many take."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int32]
Positions = NDArray[np.int64]
Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]


def ranges(starts: Positions, counts: Positions) -> tuple[Positions, Positions]:
    """Return the range that each member comes from, and the members, of several ranges."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) + (starts - counts.cumsum() + counts).take(owners)
