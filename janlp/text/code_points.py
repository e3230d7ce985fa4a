"""A text as an array, for work on all of its characters at once."""

import numpy as np
from numpy.typing import NDArray


def code_points(text: str) -> NDArray[np.int32]:
    """Return a read-only array with the code point of each character."""
    return np.frombuffer(text.encode("utf-32-le"), "<i4")
