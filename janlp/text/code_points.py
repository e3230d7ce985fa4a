"""A text as an array, for work on all of its characters at once."""

import numpy as np
from numpy.typing import NDArray


def code_points(text: str) -> NDArray[np.int32]:
    """Return a read-only array with the code point of each character."""
    return np.frombuffer(text.encode("utf-32-le"), "<i4")


def gathered(text: str, starts: NDArray[np.int64], sizes: NDArray[np.int64]) -> NDArray[np.int32]:
    """Return the code points of several spans, end to end. Past the text's end, its last repeats.

    >>> gathered("abcde", np.array([3, 0]), np.array([2, 1])).tolist() == list(b"dea")
    True
    """
    places = (starts - (sizes.cumsum() - sizes)).repeat(sizes)
    places += np.arange(len(places))
    return code_points(text).take(places, mode="clip")
