"""The table that numbers entries, and look-ups that compute a value once for each number."""

import itertools
import os
import threading
from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import proxy

import numpy as np

from janlp.arrays import Ids, Positions
from janlp.engines import tags
from janlp.engines.entries import END_OF_TEXT as END_OF_TEXT
from janlp.engines.entries import FIRST_WORD, Entry, unknown_entry
from janlp.engines.entries import LINE_BREAK as LINE_BREAK
from janlp.engines.entries import SPACE as SPACE
from janlp.engines.tags import Tags, TagSet

if TYPE_CHECKING:
    from janlp.engines.lattice.stored_words import StoredWords

Value = TypeVar("Value")
Columns = dict[str, Callable[[], list[np.ndarray]]]
"""By name, what makes the arrays of each column that the cache is to keep for the stored words."""
Replacement = tuple[int, int, Sequence[int]]
"""Put these entry ids in place of `ids[start:stop]`."""

BLANK_KINDS = frozenset(map(ord, (tags.SPACE, tags.BREAK)))

# About 150 MB. Past it an engine starts a new table, and work under way keeps the old one.
MAX_ENTRIES = 300_000
_CHARACTERS_PER_ENTRY = 64
_ID_BYTES = 4
_MANY = 200  # From so many ids on, arrays are quicker than a dictionary.
_NONE = 1  # the slot that all None values share
_ROOM = 1 << 17  # for other entries, at the end of an array that starts with the stored words

# One lock for all that is filled on first sight. A fork waits for it, so that no child
# inherits it locked, or a half-made entry.
LOCK = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=LOCK.acquire, after_in_parent=LOCK.release, after_in_child=LOCK.release
    )


class ById(dict[int, Value]):
    """Python objects by id, each made on first use. A list would have a slot for every word."""

    __slots__ = ("__weakref__", "_make", "_slots", "_values")

    def __init__(self, make: Callable[[int], Value]) -> None:
        self._make = make
        self._values = np.empty(_NONE + 1, object)
        this, count = proxy(self), itertools.count(_NONE + 1)  # A circle would keep the values.
        self._slots = Lookup(lambda number: this._keep(number, next(count)))

    def __missing__(self, number: int) -> Value:
        value = self[number] = self._make(number)
        return value

    def of(self, ids: Ids) -> list[Value]:
        if len(ids) < _MANY:
            return list(map(self.__getitem__, ids.tolist()))
        slots = self._slots(ids)
        return self._values.take(slots).tolist()

    def present(self, ids: Ids) -> list[Any]:
        """Like `of`, but without the values that are None."""
        if len(ids) < _MANY:
            return list(filter(None, map(self.__getitem__, ids.tolist())))
        slots = self._slots(ids)
        return self._values.take(slots.compress(slots != _NONE)).tolist()

    def _keep(self, number: int, slot: int) -> int:
        if (value := self.get(number) or self._make(number)) is None:
            return _NONE
        if slot >= len(self._values):
            self._values = with_room(self._values, size=slot)
        self._values[slot] = value
        return slot


class EntryTable:
    """Entries by id. It only grows, so ids stay valid and readers need no lock.

    It starts with the `stored` words of the dictionary, if the cache has those.
    """

    def __init__(self, tag_set: TagSet, stored: "StoredWords | None" = None) -> None:
        self.tag_set, self.stored = tag_set, stored
        absent: Callable[[int], Any] = dict[int, Any]().__getitem__
        self.entries: ById[Entry] = ById(stored.entry if stored else absent)
        self._surfaces: ById[str] = ById(stored.surface if stored else absent)
        self.surfaces = self._surfaces.of
        self.ids: dict[Hashable, int] = {" ": SPACE, "\n": LINE_BREAK}
        """By any key that identifies an entry; a bare surface stands for `guess(surface)`."""
        self.identity = object()
        """For noting which table some ids belong to, without keeping the table alive."""
        self.fullness = 0.0
        """The share of `MAX_ENTRIES` that it holds, besides stored words. Long ones count more."""
        none = np.zeros(FIRST_WORD, np.uint8)
        self._grow(*((stored.lengths, stored.kinds) if stored else (none, none)))
        self.size = 0
        """Every id is below it."""
        line_break = Entry("\n", "\n", "\n", None, (), tags.BREAK, False)
        for blank in line_break, line_break, unknown_entry(tag_set, " "), line_break:
            self.append(blank)
        self.size = stored.count if stored else FIRST_WORD

    def add(self, key: Hashable, entry: Entry) -> int:
        """Return the id under `key`, which is that of `entry` if the key is new."""
        with LOCK:
            number = self.ids.get(key)
            if number is None:
                number = self.ids[key] = self.append(entry)
            return number

    def append(self, entry: Entry) -> int:
        """Return a new id, for a caller that holds `LOCK` and keeps its own keys."""
        surface = entry.surface
        number = self.size
        if number == len(self._lengths):
            self._grow(self._length_array, self._kind_array)
        self._lengths[number] = length = len(surface)
        self._kinds[number] = ord(entry.kind)
        self._surfaces[number], self.entries[number] = surface, entry
        self.size = number + 1
        self.fullness += (1 + length / _CHARACTERS_PER_ENTRY) / MAX_ENTRIES
        return number

    def count_key(self, surface: str) -> None:
        """Count the room of a key that is kept for this table, though it adds no entry."""
        self.fullness += (1 + len(surface) / _CHARACTERS_PER_ENTRY) / MAX_ENTRIES

    def intern(self, entry: Entry) -> int:
        return self.ids.get(entry) or self.add(entry, entry)

    def guess(self, surface: str, pos: Tags = ()) -> int:
        """Return the id of an unknown word."""
        key = (surface, pos) if pos else surface
        return self.ids.get(key) or self.add(key, unknown_entry(self.tag_set, surface, pos))

    def ends(self, ids: Ids) -> Positions:
        """Return where each entry ends. Entries tile their text, so its length is the last."""
        return np.add.accumulate(self._length_array.take(ids))

    def edges(self, ids: Ids) -> Positions:
        """Return where each entry starts, and the last one ends."""
        edges = np.zeros(len(ids) + 1, np.int64)
        edges[1:] = self.ends(ids)
        return edges

    def kinds(self, ids: Ids) -> bytes:
        """Return one word-class letter for each id."""
        return self._kind_array.take(ids).tobytes()

    def column(self, name: str | None) -> list[np.ndarray] | None:
        """Return the bytes of what the cache has under `name` for the stored words, if anything."""
        return self.stored.column(name) if self.stored and name else None

    @property
    def stored_ids(self) -> Ids:
        return np.arange(FIRST_WORD, self.stored.count if self.stored else 0, dtype=np.int32)

    def _grow(self, lengths: np.ndarray, kinds: np.ndarray) -> None:
        # New arrays, since other threads may be reading the old ones.
        self._length_array, self._kind_array = with_room(lengths, np.int64), with_room(kinds)
        self._lengths, self._kinds = self._length_array.data, self._kind_array.data


def with_room(values: np.ndarray, dtype: Any = None, size: int = 0) -> np.ndarray:
    """Return `values`, which ids index, and then zeros: up to `size`, and some way beyond."""
    size = max(size, len(values))
    size += max(1024, min(size, _ROOM), size // 8)
    longer = np.zeros((size, *values.shape[1:]), dtype or values.dtype)
    longer[: len(values)] = values
    return longer


class Lookup:
    """Maps arrays of ids through a function that never returns 0, calling it once for each id.

    New ids are worked out in the order in which they first appear. `known` is a stored `column`.
    """

    def __init__(
        self,
        compute: Callable[[int], int],
        dtype: type = np.int32,
        known: list[np.ndarray] | None = None,
    ) -> None:
        self._compute = compute
        self._values: Ids = known[0].view(dtype) if known else np.zeros(1024, dtype)

    def __call__(self, ids: Ids) -> Ids:
        # The last slot stays 0, and stands in for every id beyond the array.
        values = self._values.take(ids, None, None, "clip")
        return self._filled(ids, values) if np.count_nonzero(values) < len(values) else values

    def column(self, ids: Ids) -> list[np.ndarray]:
        """Return what `known` takes, with the values of `ids`."""
        self(ids)
        return [self._values]

    def _filled(self, ids: Ids, values: Ids) -> Ids:
        new = ids.take(places := np.logical_not(values).nonzero()[0])
        missing = dict.fromkeys(new.data)
        with LOCK:
            if (needed := max(missing) + 2) > len(self._values):
                self._values = with_room(self._values, size=needed)
            slots, compute = self._values.data, self._compute
            for number in missing:
                if not slots[number]:
                    slots[number] = compute(number)
            values[places] = self._values.take(new)
        return values


def splice(ids: Ids, replacements: Iterable[Replacement]) -> Ids:
    """Apply replacements that are in order and do not overlap. With none, return `ids` itself."""
    # As bytes, since a slice of those costs a fraction of an array's.
    new, position = None, 0
    for start, stop, numbers in replacements:
        if new is None:
            old, new = ids.tobytes(), array("i")
        new.frombytes(old[position : start * _ID_BYTES])
        new.extend(numbers)
        position = stop * _ID_BYTES
    if new is None:
        return ids
    new.frombytes(old[position:])
    return np.ndarray(len(new), ids.dtype, new)
