"""Finding each answer's row in a copy of the survey that was sorted, filtered and saved again."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple, NoReturn
from unicodedata import normalize

import numpy as np

from janlp.errors import FileFormatError
from janlp.files.header import listed

_ROUNDED = re.compile(r"\d(?:\.\d+)?[eE]\+\d+|\d{15}0+")
_PLACEHOLDER = re.compile(r"[A-Z]{3,}")
_COMPARED_CHARACTERS = 300


class Shared(NamedTuple):
    """A column that both files have."""

    own: Sequence[str]
    copied: Sequence[str]


class Matching:
    """Pairs the answers that are not blank with the rows of a copy, which errors call `name`.

    It goes from the surest evidence to the least sure, and raises if doubt remains. `codes` and
    `is_blank` are of the copy's rows. `texts.copied` is empty if the copy has no texts.
    `attributes` are the columns that the codes will be counted by, or None if the copy lacks one.
    """

    def __init__(
        self,
        name: str,
        codes: np.ndarray,
        is_blank: np.ndarray,
        texts: Shared,
        ids: Shared | None,
        others: list[Shared],
        attributes: list[Shared] | None,
    ) -> None:
        self._name, self._codes, self._texts, self._plain = name, codes, texts, cache(_plain)
        self.rows = np.full(len(texts.own), -1)
        """Each answer's row in the copy, or -1."""
        self.missing = [answer for answer, text in enumerate(texts.own) if text.strip()]
        """The answers that have no row."""
        self.extra: list[int] = np.flatnonzero(~is_blank).tolist()
        """The rows that fit no answer."""
        given = [ids] if ids else []
        keys = [column for column in others if len(set(column.own)) == len(column.own)]
        # Answers that agree in their text and in all they are counted by can stand for each other.
        are_twins = attributes is not None
        if texts.copied:
            is_in_order = texts.own == texts.copied
            self._pair_equal([texts, *given, *others], str, in_order=are_twins or is_in_order)
            for column in *given, *keys:
                self._pair_equal([texts, column], str, in_order=False)
                self._pair_equal([texts, column], self._plain, in_order=False)
        if ids:
            self._pair_by_id(ids)
        if texts.copied:
            self._pair_equal([texts, *others], self._plain, in_order=are_twins)
            self._pair_equal([texts, *(attributes or ())], self._plain, in_order=are_twins)
            self._pair_equal([texts], self._plain, in_order=False)
            for column in keys:  # The text was masked or mended.
                self._pair([pair for pair in self._unique(column, str) if self._are_alike(*pair)])
        if ids and not texts.copied:  # The rows of blank answers are of no use, and no mistake.
            blank = {
                self._plain(key)
                for key, text in zip(ids.own, texts.own, strict=True)
                if not text.strip()
            }
            self.extra = [row for row in self.extra if self._plain(ids.copied[row]) not in blank]
        if self.missing and self.extra:
            self._refuse(ids)

    def _pair(self, pairs: list[tuple[int, int]]) -> None:
        for answer, row in pairs:
            self.rows[answer] = row
        taken = {row for _, row in pairs}
        self.missing = [answer for answer in self.missing if self.rows[answer] < 0]
        self.extra = [row for row in self.extra if row not in taken]

    def _pair_equal(
        self, columns: list[Shared], spell: Callable[[str], str], *, in_order: bool
    ) -> None:
        """Pair what agrees in `columns`. Several must have the same codes, or go in order."""
        classes: dict[tuple[str, ...], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, places in enumerate([self.missing, self.extra]):
            cells = (map(spell, map(column[side].__getitem__, places)) for column in columns)
            for place, key in zip(places, zip(*cells, strict=True), strict=True):
                classes[key][side].append(place)
        pairs: list[tuple[int, int]] = []
        for answers, rows in classes.values():
            if in_order or len(rows) == 1 or (self._codes[rows] == self._codes[rows[:1]]).all():
                # Which of several was deleted can be told only if it makes no difference.
                pairs += zip(
                    answers, rows if in_order else rows + rows[-1:] * len(answers), strict=False
                )
        self._pair(pairs)

    def _unique(self, column: Shared, spell: Callable[[str], str]) -> list[tuple[int, int]]:
        """Return the pairs that agree in a value which no other row has, in either file."""
        if not (self.missing and self.extra):
            return []
        own, copied = (list(map(spell, cells)) for cells in column)
        uses = Counter(own) | Counter(copied)
        rows = {copied[row]: row for row in self.extra if copied[row] and uses[copied[row]] == 1}
        return [(answer, rows[own[answer]]) for answer in self.missing if own[answer] in rows]

    def _pair_by_id(self, ids: Shared) -> None:
        for spell in str.strip, self._plain:
            pairs = self._unique(ids, spell)
            if self._texts.copied and pairs:
                own, copied = self._texts
                waiting = {self._plain(own[answer]) for answer in self.missing}
                swapped = [row for _, row in pairs if self._plain(copied[row]) in waiting]
                unlike = [row for answer, row in pairs if not self._are_alike(answer, row)]
                if swapped or len(unlike) > max(len(self._codes) // 10, 1):
                    row = (swapped or unlike)[0]
                    raise FileFormatError(
                        f"{self._name}, row {row + 1:,}: the id {listed([ids.copied[row]])} has "
                        "another text in the input. Were only some columns sorted, or are these "
                        "the codes of another question?"
                    )
            self._pair(pairs)

    def _are_alike(self, answer: int, row: int) -> bool:
        own, copied = self._plain(self._texts.own[answer]), self._plain(self._texts.copied[row])
        own, copied = (_PLACEHOLDER.sub("", text)[:_COMPARED_CHARACTERS] for text in (own, copied))
        blocks = SequenceMatcher(None, own, copied, autojunk=False).get_matching_blocks()
        return 3 * sum(block.size for block in blocks) >= 2 * len(copied)

    def _refuse(self, ids: Shared | None) -> NoReturn:
        row, (own, copied) = self.extra[0], self._texts
        cause = "its text is not in the input"
        if copied and self._plain(copied[row]) in {self._plain(own[at]) for at in self.missing}:
            cause = "other rows have the same text and other codes"
        elif ids:
            cause = f"the input has no id {listed([ids.copied[row]])}"
        advice = "name a column of ids with --id" if ids is None else "mend the ids"
        if ids:
            key = self._plain(given := ids.copied[row].strip())
            if not given:
                cause = "it has no id"
            elif _ROUNDED.fullmatch(given) and given not in ids.own:
                cause = "the spreadsheet has rounded its id, which was too long for a number"
            elif any(list(map(self._plain, cells)).count(key) > 1 for cells in ids):
                cause = (
                    f"other rows have the id {listed([given])} too, or one that differs by a zero"
                )
        if copied:
            advice += f", or give {self._name} as the input too"
        raise FileFormatError(
            f"{self._name}, row {row + 1:,}: cannot tell whose codes these are, since {cause}; "
            f"{advice}"
        )


def _plain(cell: str) -> str:
    """Return what a spreadsheet leaves of a cell, whatever it is saved as.

    >>> _plain("2024-04-01") == _plain("2024/4/1"), _plain("007") == _plain("7.0")
    (True, True)
    """
    kept = normalize("NFKC", cell).encode("cp932", "ignore").decode("cp932")
    parts = re.findall(r"(\d+)(?:\.0+$)?|([^\W\d]+)", kept)
    return "".join(letters or f"{digits.lstrip('0')} " for digits, letters in parts)
