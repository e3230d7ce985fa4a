import numpy as np
import pytest

from janlp.text.offsets import apply_edits, chain


def source_of(rewrite, start, end):
    starts, ends = rewrite.source_spans(np.array([start]), np.array([end]))
    return starts[0], ends[0]


@pytest.mark.parametrize(
    ("span", "expected"),
    [((0, 1), (1, 3)), ((1, 2), (3, 4)), ((2, 3), (5, 6)), ((3, 7), (5, 7)), ((1, 3), (3, 6))],
)
def test_spans_take_in_whole_shifts_and_leave_out_deletions_at_their_edges(span, expected):
    edits = [(0, 1, ""), (1, 3, "ガ"), (3, 4, "ス"), (4, 5, ""), (5, 6, "株式会社")]
    rewrite = apply_edits("_ｶﾞｽ_㍿だ", edits)
    assert rewrite.text == "ガス株式会社だ"
    assert source_of(rewrite, *span) == expected


@pytest.mark.parametrize(
    ("first_edits", "second_edits", "shifts"),
    [
        ([(0, 2, "X")], [], [(0, 2, 0, 1)]),
        ([(0, 2, "X")], [(1, 2, "YY")], [(0, 2, 0, 1), (2, 3, 1, 3)]),
        ([(1, 2, "")], [(0, 2, "Y")], [(0, 3, 0, 1)]),
        ([(0, 1, ""), (3, 4, "")], [(0, 2, "Y")], [(0, 1, 0, 0), (1, 3, 0, 1), (3, 4, 1, 1)]),
        ([(0, 1, "XX"), (1, 2, "XX")], [(1, 3, "Y")], [(0, 2, 0, 3)]),
    ],
)
def test_chain_joins_only_shifts_that_overlap(first_edits, second_edits, shifts):
    first = apply_edits("abcd", first_edits)
    second = apply_edits(first.text, second_edits)
    assert chain(first, second) == (second.text, shifts)
