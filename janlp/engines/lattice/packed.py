"""Many strings in two arrays, as the cache can hold them. Each is made when it is asked for.

>>> Packed(*pack(["猫", "", "𠮷野家"])).string(2)
'𠮷野家'
"""

from array import array
from codecs import utf_16_le_decode
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Packed:
    def __init__(self, starts: NDArray[Any], letters: NDArray[Any]) -> None:
        edges, data = starts.view(np.uint32).data, letters.data
        self.count = len(edges) - 1
        self.string: Callable[[int], str] = lambda number: utf_16_le_decode(
            data[edges[number] : edges[number + 1]]
        )[0]


def pack(strings: Iterable[str]) -> list[NDArray[Any]]:
    """Return the arguments of `Packed`."""
    starts, letters = array("I", [0]), bytearray()
    for string in strings:
        letters += string.encode("utf-16-le")
        starts.append(len(letters))
    return [np.frombuffer(starts, np.uint32), np.frombuffer(letters, np.uint8)]
