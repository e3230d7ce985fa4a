"""Tables of codes, as `apply_codes` gives them or as a person corrected them in a spreadsheet."""

from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from janlp.errors import ArgumentError
from janlp.tasks.mining.groups import column_names
from janlp.tasks.mining.old_tables import upgraded

NO, YES, EMPTY, UNREADABLE = range(4)
# x is not here: it is a tick to some, and × to others.
_YES = "true yes y ○ ◯ 〇 ● ◎ ⭕ ✓ ✔ ☑ ✅ レ はい あり 有 有り 該当"
_NO = "false no n × ✕ ✖ ✗ ❌ ☐ □ - − ― ー いいえ なし 無 無し 非該当"
_MARKS = {"": EMPTY} | dict.fromkeys(_YES.split(), YES) | dict.fromkeys(_NO.split(), NO)
SPELLINGS = "1 or 0, TRUE or FALSE, ○ or ×, or nothing"


def marks_of(cells: pd.Series) -> np.ndarray:
    """Return what each cell says.

    >>> marks_of(pd.Series(["１", "×", None, "良い"])).tolist() == [YES, NO, EMPTY, UNREADABLE]
    True
    """
    try:
        numbers, values = pd.factorize(cells)
    except (TypeError, NotImplementedError):  # lists
        return np.where(cells.isna(), EMPTY, UNREADABLE)
    return np.array([*map(_mark, values), EMPTY], np.int8)[numbers]


def _mark(value: object) -> int:
    spelled = normalize("NFKC", str(value)).strip().rstrip("\ufe0e\ufe0f").lower()
    try:
        return {0.0: NO, 1.0: YES}.get(float(spelled), UNREADABLE)  # in any format, such as 1.00
    except ValueError:
        return _MARKS.get(spelled, UNREADABLE)


def as_table(codes: Any) -> pd.DataFrame | None:
    """Return `codes` if it is a table, or one column of booleans as a table."""
    if isinstance(codes, pd.Series) and pd.api.types.is_bool_dtype(codes):
        return codes.to_frame()
    return codes if isinstance(codes, pd.DataFrame) else None


def read_codes(
    codes: pd.DataFrame, is_blank: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return, as rows by codes, what is met and what is unanswered, and then the blank rows.

    Where it is not known which texts are blank, those are the rows that hold nothing.
    """
    codes = upgraded(codes)
    marks = np.empty(codes.shape, np.int8)
    for place, (name, column) in enumerate(codes.items()):
        marks[:, place] = marks_of(column)
        if len(rows := np.flatnonzero(marks[:, place] == UNREADABLE)):
            raise ArgumentError(
                f"codes must hold True and False, as from apply_codes(), or {SPELLINGS}, and the "
                f"column {name!r:.60} does not, at position {rows[0]:,}. Leave out what is "
                "no code or, of a table of texts, pass one column"
            )
    met, is_empty = marks == YES, marks == EMPTY
    # Only pandas's "boolean" says "no answer" for certain. A person leaves or makes a cell empty
    # to say no, which shows by the text beside it, or by a column of nothing but ticks.
    is_typed = (codes.dtypes != "boolean").to_numpy(bool)
    if is_blank is None:
        is_blank = is_empty.all(axis=1)
        is_typed = is_typed & (met | is_empty).all(axis=0) & met.any(axis=0)
    has_text = ~is_blank[:, None]
    return met & has_text, is_empty & has_text & ~is_typed, is_blank


def coded_table(codes: Any, is_blank: np.ndarray) -> pd.DataFrame | None:
    """Return the checked table of codes of those texts, or None if `codes` is rules.

    >>> typed = pd.DataFrame({"風呂": ["○", None, "×", None]})
    >>> coded_table(typed, np.array([False, False, False, True]))["風呂"].tolist()
    [True, False, False, <NA>]
    """
    if (table := as_table(codes)) is None:
        return None
    if len(table) != len(is_blank):
        raise ArgumentError(
            f"codes must have a row for each text; got {len(table):,} rows "
            f"and {len(is_blank):,} texts"
        )
    if not (names := column_names(table.columns, "codes")):
        raise ArgumentError("codes must have a column for each code, and has none")
    met, is_unanswered, _ = read_codes(table, is_blank)
    is_missing = is_unanswered | is_blank[:, None]
    columns = (
        pd.arrays.BooleanArray(*own, copy=True) for own in zip(met.T, is_missing.T, strict=True)
    )
    return pd.DataFrame(dict(zip(names, columns, strict=True)))
