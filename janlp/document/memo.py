"""The memory behind `Analyzer(cache=True)`: the entries of texts that this process has seen."""

import random
import sys
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from janlp.arrays import Ids
from janlp.engines.table import END_OF_TEXT, LOCK, EntryTable

MAX_BYTES = 256 * 2**20
_BYTES_OF_A_SLOT = 350
_SEPARATOR = np.array([END_OF_TEXT], np.int32)

_Key = tuple[Hashable, str]


class Memo:
    """When full it forgets at random: folds pass over the texts in a cycle, and forgetting the
    least recently used would then forget each text just before it is needed."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._ids: dict[_Key, tuple[object, Ids]] = {}
        self._keys: list[_Key] = []
        self._random = random.Random(0)
        self.bytes = 0

    def entries(
        self,
        texts: Sequence[str],
        setting: Hashable,
        table: EntryTable,
        segment: Callable[[Sequence[str]], Ids],
    ) -> Ids:
        """Return `segment(texts)`, calling it only for texts not seen with this setting."""
        found = {}
        for text in texts:
            slot = self._ids.get((setting, text))
            found[text] = slot[1] if slot and slot[0] is table.identity else None
        if new := [text for text, ids in found.items() if ids is None]:
            ids = np.append(segment(new), _SEPARATOR)
            pieces = np.split(ids, (ids == END_OF_TEXT).nonzero()[0][:-1] + 1)
            for text, piece in zip(new, pieces, strict=True):
                found[text] = piece
                self._remember((setting, text), table.identity, piece.copy())
        return np.concatenate([found[text] for text in texts])[:-1]

    def _remember(self, key: _Key, identity: object, ids: Ids) -> None:
        with LOCK:
            if key in self._ids:
                self.bytes -= self._size(key)
            else:
                self._keys.append(key)
            self._ids[key] = identity, ids
            self.bytes += self._size(key)
            keys = self._keys
            while self.bytes > self._max_bytes:
                at = self._random.randrange(len(keys))
                keys[at], keys[-1] = keys[-1], keys[at]
                self.bytes -= self._size(keys[-1])
                del self._ids[keys.pop()]

    def _size(self, key: _Key) -> int:
        return sys.getsizeof(key[1]) + self._ids[key][1].nbytes + _BYTES_OF_A_SLOT


MEMO = Memo(MAX_BYTES)
