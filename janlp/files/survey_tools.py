"""Telling the header rows that survey tools write from the answers below them.

>>> header_height([["Respondent ID", "ご感想"], ["", "Open-Ended Response"], ["1", "良い"]])
2
"""

import re
from collections.abc import Sequence

from janlp.files.cells import Row, cell_text

TALLEST = 3

_IMPORT_ID = re.compile(r"""\s*\{\s*["']ImportId["']\s*:""")
# Qualtrics' own columns, and what it writes below their names.
_LABELLED = {
    "startdate": ("startdate", "開始日"),
    "enddate": ("enddate", "終了日"),
    "recordeddate": ("recordeddate", "記録日", "記録された日付"),
    "responseid": ("responseid", "回答id"),
    "v1": ("responseid",),
}
# SurveyMonkey's, which are empty in the second row alone.
_IDS = ({"respondentid", "collectorid"}, {"回答者id", "コレクターid"})
_OPEN_ENDED = "open-endedresponse"
_LONGEST_LABEL = 40


def header_height(rows: Sequence[Row]) -> int:
    """Return how many of `rows`, which are not empty, are a header that starts with the first."""
    for height, row in enumerate(rows[1:TALLEST], 2):
        if any(_IMPORT_ID.match(cell_text(cell)) for cell in row):
            return height
    if len(rows) < 2:
        return 1
    upper, lower = (list(map(_label, row)) for row in rows[:2])
    below = dict(zip(upper, lower, strict=False))
    # Qualtrics leaves out its row of ImportIds in xlsx.
    is_qualtrics = any(below.get(name) in labels for name, labels in _LABELLED.items())
    is_surveymonkey = _OPEN_ENDED in lower or any(
        all(below.get(name) == "" for name in names) for names in _IDS
    )
    return 1 + (is_qualtrics or is_surveymonkey)


def _label(cell: object) -> str:
    return re.sub(r"[\s_]", "", cell_text(cell)[:_LONGEST_LABEL]).lower()
