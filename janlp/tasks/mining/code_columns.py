"""Telling the columns of codes from a survey's own, in a sheet that a person has worked on."""

from collections.abc import Collection, Mapping

import numpy as np

from janlp.tasks.mining.coded_tables import EMPTY, NO, UNREADABLE, YES

Marks = Mapping[int, np.ndarray]
"""What each cell says, for each column's place."""


def mostly_marks(marks: np.ndarray) -> bool:
    """Tell whether a column says yes and no. One slip in it must be named, not lose the code."""
    readable = np.count_nonzero((marks == YES) | (marks == NO))
    return bool(readable and readable >= np.count_nonzero(marks == UNREADABLE))


def appended_codes(marks: Marks, is_blank: np.ndarray, in_words: Collection[int]) -> list[int]:
    """Return the places of the codes, among the columns on the right of the texts.

    `janlp codes` adds a run of columns that say yes or no beside each text, and nothing beside a
    blank one. The codes start there, and a person may have added more. Where no text is blank, the
    only sign of a survey's own question is that it is among those answered `in_words`, as はい.
    """
    answered = {place: own[~is_blank] for place, own in marks.items()}
    yes_or_no = [place for place, own in answered.items() if mostly_marks(own)]

    def is_clean(place: int) -> bool:
        """A question answered with 1 or 2 has more that is no mark than a slip would leave."""
        own = answered[place]
        return bool((own == UNREADABLE).sum() <= max((own == NO).sum() / 10, 1))

    def is_no_question(place: int) -> bool:
        if not is_blank.any():
            return place not in in_words
        return bool(np.isin(marks[place][is_blank], [YES, NO]).mean() < 0.05)

    clean = list(filter(is_clean, yes_or_no))
    if not (likely := list(filter(is_no_question, clean)) or clean):
        return []
    full = [place for place in likely if (answered[place] == EMPTY).mean() < 0.5]
    start = full[-1] if full else likely[0]
    while start - 1 in yes_or_no:
        start -= 1
    first = min(place for place in likely if place >= start)
    return [place for place in yes_or_no if place >= first]
