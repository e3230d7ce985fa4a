"""The way back from a rewritten text to the text it was made from.

>>> rewrite = apply_edits("ｶﾞｽ代", [(0, 2, "ガ"), (2, 3, "ス")])
>>> rewrite.text, rewrite.shifts
('ガス代', [(0, 2, 0, 1)])
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Positions = NDArray[np.int64]

Edit = tuple[int, int, str]
"""Replace `source[start:end]` by a string."""

Shift = tuple[int, int, int, int]
"""`source[a:b]` became `text[c:d]` as a whole. Outside shifts, characters match one to one."""


class Rewrite(NamedTuple):
    """A rewritten text, with its shifts in order and not overlapping."""

    text: str
    shifts: Sequence[Shift] = ()

    def source_spans(self, starts: "Positions", ends: "Positions") -> "tuple[Positions, Positions]":
        """Map spans of `text` to the source.

        A span that reaches into a shift takes in all of it; what was deleted at its edge stays out.
        """
        if not self.shifts:
            return starts, ends
        import numpy as np

        source_start, source_end, start, end = np.array([(0, 0, 0, 0), *self.shifts]).T
        drift = source_end - end
        at = start.searchsorted(starts, "right") - 1
        starts = np.where(starts < end[at], source_start[at], starts + drift[at])
        at = start[1:].searchsorted(ends, "left")
        ends = np.maximum(ends, end[at]) + drift[at]
        # An empty span at a deletion would start after it and end before it.
        return np.minimum(starts, ends), ends

    def listed_source_spans(self, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """Like `source_spans`, for a list. It loads NumPy only if a span may move."""
        if not (spans and self.shifts):
            return spans
        import numpy as np

        starts, ends = self.source_spans(*np.array(spans).T)
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    def text_positions(self, positions: "Positions") -> "Positions":
        """Map places in the source, which are inside no shift, to `text`."""
        if not self.shifts:
            return positions
        import numpy as np

        _, source_end, _, end = np.array([(0, 0, 0, 0), *self.shifts]).T
        return positions + (end - source_end)[source_end.searchsorted(positions, "right") - 1]


def apply_edits(source: str, edits: Iterable[Edit]) -> Rewrite:
    """Apply edits that are in order and do not overlap. One of unchanged length is no shift."""
    parts: list[str] = []
    shifts: list[Shift] = []
    position = drift = 0
    for start, end, replacement in edits:
        parts += source[position:start], replacement
        position = end
        if growth := len(replacement) - (end - start):
            shifts.append((start, end, start + drift, end + drift + growth))
            drift += growth
    if not parts:
        return Rewrite(source)
    parts.append(source[position:])
    return Rewrite("".join(parts), shifts)


def chain(first: Rewrite, second: Rewrite) -> Rewrite:
    """Join a rewrite with a rewrite of its text. Shifts that overlap become one."""
    if not first.shifts or not second.shifts:
        return Rewrite(second.text, first.shifts or second.shifts)
    # Both kinds as spans of the text in between, with how much longer they are on either side.
    spans = [(c, d, (b - a) - (d - c), 0) for a, b, c, d in first.shifts]
    spans += [(a, b, 0, (d - c) - (b - a)) for a, b, c, d in second.shifts]
    spans.sort()
    shifts: list[Shift] = []
    reach = source_drift = drift = 0
    for start, end, source_extra, extra in spans:
        if start < reach:
            source_start, _, text_start, _ = shifts.pop()
        else:
            source_start, text_start = start + source_drift, start + drift
        reach = max(reach, end)
        source_drift += source_extra
        drift += extra
        shifts.append((source_start, reach + source_drift, text_start, reach + drift))
    return Rewrite(second.text, shifts)
