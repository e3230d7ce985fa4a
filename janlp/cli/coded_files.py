"""--codes with a table that a person corrected: its sheet, its codes, and whose each row is."""

from collections.abc import Iterable, Sequence

import click
import numpy as np
import pandas as pd

from janlp.cli.console import say
from janlp.cli.masking import masking
from janlp.cli.streams import Columns
from janlp.errors import ArgumentError, FileFormatError
from janlp.files import read_table
from janlp.files.cells import without_contacts
from janlp.files.formats import format_by_name
from janlp.files.header import fold, listed, unique_names
from janlp.plot.style import LANGUAGES, wording
from janlp.tasks.mining.code_columns import appended_codes, mostly_marks
from janlp.tasks.mining.coded_tables import SPELLINGS, UNREADABLE, YES, marks_of
from janlp.tasks.mining.groups import blank_flags
from janlp.tasks.mining.row_matching import Matching, Shared
from janlp.tasks.mining.rule_sources import heads_rules

# The keys in the wording of the report's sheet of all answers: what shows it, and its own flags.
_REPORTS_SIGNS = "number", "text", "sentiment"
_REPORTS_FLAGS = "complaints", "requests", "praise"
_ANSWERS = {"はい", "いいえ", "あり", "なし", "有", "無", "Yes", "No"}


def read_sheet(path: str, text: str) -> Columns | None:
    """Read the report's sheet of all answers, or the table with the column `text`, or else any."""
    is_workbook = format_by_name(path) == "xlsx"
    sheets = [wording(language)["all_answers"] for language in LANGUAGES] * is_workbook
    for sheet, columns in [*((sheet, []) for sheet in sheets), (None, [text]), (None, [])]:
        table = None
        try:
            return Columns(table := read_table(path, sheet=sheet, columns=columns))
        except ArgumentError:
            continue
        except FileFormatError:
            if table and (sheet or columns):
                raise
    return None  # A list of rules need not be a well-formed table.


class CodedFile:
    """A `sheet` that may hold the codes of `survey`, whose texts and ids are at those places."""

    def __init__(
        self, path: str, sheet: Columns, survey: Columns, text: int, id: int | None
    ) -> None:
        self._path, self._sheet, self._survey = path, sheet, survey
        self._survey_text, self._survey_id = text, id
        self._number: int | None = None
        self._not_codes: set[int] = set()
        self._shared = self._among(range(len(sheet.header)))
        """The sheet's place for each of the survey's columns that it has."""
        for words in map(wording, LANGUAGES):
            if all(words[key] in sheet.header for key in _REPORTS_SIGNS):
                self._take_as_report(words)
        self._text = self._shared.get(text)
        self._id = None if id is None else self._shared.get(id)
        self._marks = {
            place: marks_of(pd.Series(cells, dtype=object))
            for place, cells in sheet.cells.items()
            if place not in (self._text, self._id, self._number)
        }
        self._is_blank = np.zeros(len(sheet), bool)
        if self._text is not None:
            self._is_blank = blank_flags(sheet.cells[self._text])
        elif self._id is not None:  # A row with no id may hold the columns' sums.
            is_sum = np.equal(list(self._marks.values()), UNREADABLE).any(axis=0)
            self._is_blank = blank_flags(sheet.cells[self._id]) & is_sum
        self._yes_or_no = [
            place for place, own in self._marks.items() if mostly_marks(own[~self._is_blank])
        ]

    def _among(self, places: range) -> dict[int, int]:
        """Return where among `places` each of the survey's columns is, by its name."""
        names = _keys(self._sheet.header[place] for place in places)
        found = dict(zip(names, places, strict=True))
        return {
            own: found[key] for own, key in enumerate(_keys(self._survey.header)) if key in found
        }

    def _take_as_report(self, words: dict[str, str]) -> None:
        """The survey's columns stand between its number and its text, and may be named as those."""
        header = self._sheet.header
        self._number, end = header.index(words["number"]), header.index(words["sentiment"])
        text = max(
            (at for at in range(end) if header[at] == words["text"]),
            default=header.index(words["text"]),
        )
        self._shared = self._among(range(self._number + 1, text)) | {self._survey_text: text}
        for flag in _REPORTS_FLAGS:  # It has the longer heading if a code has the shorter.
            own = [name for name in (words[f"with_{flag}"], words[flag]) if name in header[text:]]
            self._not_codes |= {header.index(name, text) for name in own[:1]}

    def holds_rules(self) -> bool:
        header = self._sheet.header
        if heads_rules(name for at, name in enumerate(header) if at not in self._yes_or_no):
            return self._text is None or not self._yes_or_no
        if self._text is not None or self._id is not None:
            return False
        clean = (own for own in self._marks.values() if UNREADABLE not in own)
        return not any(YES in own for own in clean)

    def codes(self, chosen: Sequence[str], attributes: Sequence[int]) -> pd.DataFrame:
        """Return the codes of each row of the survey: the columns `chosen`, or those found."""
        places = list(dict.fromkeys(map(self._sheet.table.index, chosen))) or self._found(
            attributes
        )
        met = np.column_stack(list(map(self._met, places)))
        is_input = self._sheet is self._survey
        rows = np.arange(len(met)) if is_input else self._rows(met, attributes)
        is_missing = (rows < 0) | blank_flags(self._survey.cells[self._survey_text])
        names = masking().names(unique_names(self._names(places)))
        columns = (pd.arrays.BooleanArray(own[rows], is_missing, copy=True) for own in met.T)
        return pd.DataFrame(dict(zip(names, columns, strict=True)))

    def _found(self, attributes: Sequence[int]) -> list[int]:
        """Return the places of the codes, and say which they are, since that is a judgement."""
        others = self._not_codes | {self._shared.get(place) for place in attributes}
        candidates = [place for place in self._yes_or_no if place not in others]
        added = [place for place in self._marks if place not in {*self._shared.values(), *others}]
        found = [place for place in candidates if place in added]
        if self._number is not None:
            found = [place for place in found if place > self._shared[self._survey_text]]
        elif not found and self._text is not None:  # The input has the codes too.
            right = {
                at: own for at, own in self._marks.items() if at > self._text and at not in others
            }
            in_words = [at for at in right if _ANSWERS.intersection(self._sheet.cells[at])]
            found = appended_codes(right, self._is_blank, in_words)
        if not found:
            raise click.ClickException(
                f"{self._path} has no column of codes, which would hold {SPELLINGS}; "
                "if it has, name each with --code"
            )
        say(f"Took these columns of {self._path} for codes: {listed(self._names(found))}")
        # One that stands among the codes may be meant as one, but be empty or marked otherwise.
        first = min([found[0], *added]) if self._number is None else found[0]
        among = [at for at in self._marks if at >= first and self._sheet.header[at].strip()]
        if left_out := sorted({*candidates, *among} - {*found, *others}):
            say(f"Left out {listed(self._names(left_out))}. To choose, name each code with --code.")
        return found

    def _met(self, place: int) -> np.ndarray:
        marks = marks_of(pd.Series(cells := self._sheet.cells[place], dtype=object))
        for row in np.flatnonzero((marks == UNREADABLE) & ~self._is_blank)[:1]:
            cell = without_contacts(masking().other(cells[row]))
            raise click.ClickException(
                f"{self._path}, row {row + 1:,}: the column {listed(self._names([place]))} holds "
                f"{cell!r:.40}, and a code must be {SPELLINGS}. Mend it, "
                "or name each code with --code"
            )
        return marks == YES

    def _rows(self, met: np.ndarray, attributes: Sequence[int]) -> np.ndarray:
        """Return the row that has each answer's codes, or -1."""
        if self._text is None and self._id is None:
            text = listed([self._survey.header[self._survey_text]])
            raise click.ClickException(
                f"cannot tell whose each row of {self._path} is; it needs the column {text}, "
                "or a column of ids that the input has too, named with --id"
            )
        own, copied = self._survey.cells, self._sheet.cells
        shared = {place: Shared(own[place], copied[at]) for place, at in self._shared.items()}
        counted_by = [shared[at] for at in attributes] if {*attributes} <= {*shared} else None
        texts = shared.pop(self._survey_text, Shared(own[self._survey_text], []))
        ids = None if self._survey_id is None else shared.pop(self._survey_id, None)
        others = list(shared.values())
        if self._number is not None:
            others.append(Shared([str(n + 1) for n in range(len(texts.own))], copied[self._number]))
        matching = Matching(self._path, met, self._is_blank, texts, ids, others, counted_by)
        if missing := matching.missing:
            say(
                f"Left out the answers that have no row in {self._path}: "
                f"{len(missing):,}, such as row {missing[0] + 1:,} of the input."
            )
        if extra := matching.extra:
            say(
                f"Left out the rows of {self._path} that the input does not have: "
                f"{len(extra):,}, such as row {extra[0] + 1:,}."
            )
        return matching.rows

    def _names(self, places: Iterable[int]) -> list[str]:
        return [self._sheet.header[place].strip() or f"#{place + 1}" for place in places]


def _keys(header: Iterable[str]) -> list[str]:
    return unique_names(list(map(fold, header)))
