"""Telling the columns of codes from a survey's own, in a sheet that a person has worked on."""

from collections.abc import Collection, Mapping

import numpy as np

from janlp.tasks.mining.coded_tables import EMPTY, NO, UNREADABLE, YES

Marks = Mapping[int, np.ndarray]
"""What each cell says, for each column's place."""


def mostly_marks(marks: np.ndarray) -> bool:
    """Tell whether a column says yes and no. One slip in it must be named, not lose the code."""
    readable = np.count_nonzero((marks == YES) | (marks == NO))
    return readable > 0 and readable >= np.count_nonzero(marks == UNREADABLE)


def appended_codes(marks: Marks, is_blank: np.ndarray, of_digits: Collection[int]) -> list[int]:
    """Return the places of the codes, among the columns on the right of the texts.

    `janlp codes` adds a run of columns that hold 1 or 0 beside each text, and nothing beside a
    blank one. The codes start there, and a person may have added more. `of_digits` are the
    places of the columns that are written in 1 and 0.
    """

    def is_clean(place: int) -> bool:
        """A question answered with 1 or 2 has more that is no mark than a slip would leave."""
        own = marks[place][~is_blank]
        return mostly_marks(own) and (own == UNREADABLE).sum() <= max((own == NO).sum() / 10, 1)

    def follows_texts(place: int) -> bool:
        return 2 * np.isin(marks[place][is_blank], [YES, NO]).sum() <= is_blank.sum()

    def is_full(place: int) -> bool:
        own = marks[place][~is_blank]
        return 2 * (own == EMPTY).sum() < len(own)

    clean = list(filter(is_clean, marks))
    likely = list(filter(follows_texts, clean))
    full = list(filter(is_full, likely))
    written = [place for place in full if place in of_digits] or full or likely or clean
    if not written:
        return []
    start = written[-1]
    while start - 1 in marks and mostly_marks(marks[start - 1][~is_blank]):
        start -= 1
    first = min(place for place in written if place >= start)
    return [place for place in marks if place >= first and mostly_marks(marks[place][~is_blank])]
