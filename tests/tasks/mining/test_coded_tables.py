import numpy as np
import pandas as pd
import pytest

from janlp.errors import ArgumentError
from janlp.tasks.mining.coded_tables import coded_table

IS_BLANK = np.array([False, False, False, True])


def test_beside_a_text_an_empty_cell_means_no_unless_pandas_marks_it_unanswered():
    typed = pd.DataFrame(
        {
            "emptied": ["1.00", 0, np.nan, np.nan],
            "ticked": ["✔️", " ", "", "✓"],
            5: pd.array([True, False, None, None], "boolean"),
        },
        index=list("dcba"),
    )
    no, unanswered = [True, False, False, None], [True, False, None, None]
    expected = pd.DataFrame({"emptied": no, "ticked": no, "5": unanswered}, dtype="boolean")
    pd.testing.assert_frame_equal(coded_table(typed, IS_BLANK), expected)


def test_rules_are_no_table():
    assert coded_table({"風呂": "温泉"}, IS_BLANK) is coded_table("rules.txt", IS_BLANK) is None


@pytest.mark.parametrize(
    ("codes", "message"),
    [
        (pd.DataFrame({"a": [1, 0, 1]}), "3 rows and 4 texts"),
        (pd.DataFrame({"a": [1, 0, 2, 0]}), "'a' does not, at position 2"),
        (pd.DataFrame({"a": [1, "x", 0, 0]}), "'a' does not, at position 1"),
        (pd.DataFrame({"a": [[1]] * 4}), "'a' does not"),
        (pd.DataFrame([[1, 0]] * 4, columns=["a", "a"]), "two columns named 'a'"),
        (pd.DataFrame(index=range(4)), "has none"),
    ],
)
def test_a_mistake_is_named(codes, message):
    with pytest.raises(ArgumentError, match=message):
        coded_table(codes, IS_BLANK)
