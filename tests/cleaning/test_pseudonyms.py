import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from janlp import Cleaner, Pseudonymizer
from janlp.errors import ArgumentError, ArgumentTypeError


def test_each_value_keeps_its_number_across_texts():
    hidden = Pseudonymizer()
    assert (
        hidden.mask("石川さんと佐々木さん、石川さん") == "<NAME_1>さんと<NAME_2>さん、<NAME_1>さん"
    )
    assert hidden.mask("佐々木様 090-1234-5678") == "<NAME_2>様 <PHONE_1>"
    assert hidden.restore("<NAME_2>様、<PHONE_1>、<NAME_3>") == "佐々木様、090-1234-5678、<NAME_3>"
    assert hidden.values["<NAME_1>"] == "石川"
    assert "石川" not in repr(hidden)


def test_nothing_but_personal_data_changes():
    text = '<p>ｶﾅ  &amp; @shop https://example.jp/?to={} 😊\r\n<a href="tel:{}">{}</a>'
    written = text.format("a@example.jp", "0312345678", "090-<b>1234</b>-5678")
    assert Pseudonymizer().mask(written) == text.format("<EMAIL_1>", "<PHONE_1>", "<PHONE_2>")


def test_a_text_that_holds_a_stand_in_comes_back_as_it_was():
    hidden, text = Pseudonymizer(), "<NAME_1>さんは石川さんです"
    assert hidden.mask(text) == "<NAME_1>さんは<NAME_2>さんです"
    assert hidden.restore(hidden.mask(text)) == text
    assert hidden.mask("<NAME_2>とは") == "<NAME_3>とは"
    assert hidden.restore("<NAME_3>とは") == "<NAME_2>とは"


@pytest.mark.parametrize("written", ["&lt;NAME_1&gt;", "＜NAME＿１＞", r"<NAME\_1>", r"<NAME_1\>"])
def test_a_reply_may_escape_a_stand_in(written):
    hidden = Pseudonymizer()
    hidden.mask("石川さん")
    assert hidden.restore(f"{written}様") == "石川様"


def test_a_cleaner_chooses_the_kinds():
    cleaner = Cleaner(phones="remove", patterns={"ORDER": r"A-\d+"}, allow=["03-1234-5678"])
    text = "石川さん A-1 03-1234-5678 090-1234-5678 a@example.jp https://example.jp"
    assert Pseudonymizer(cleaner).mask(text) == (
        "石川さん <ORDER_1> 03-1234-5678 <PHONE_1> <EMAIL_1> https://example.jp"
    )


def test_a_pickle_goes_on_where_it_was():
    hidden = Pseudonymizer()
    hidden.mask("<NAME_2>と石川さん")
    loaded = pickle.loads(pickle.dumps(hidden))
    assert loaded.mask("佐々木さんと石川さん") == "<NAME_3>さんと<NAME_1>さん"
    assert len(hidden.values) == 1


def test_a_stored_pickle_opens():
    """It has a pattern and an allowed number, and has masked `<PHONE_1>は090-1234-5678、A-1`."""
    stored = Path(__file__).parents[1] / "fixtures" / "pseudonymizer-v1.pickle"
    hidden = pickle.loads(stored.read_bytes())
    assert hidden.restore("<PHONE_1> <PHONE_2> <ORDER_1>") == "<PHONE_1> 090-1234-5678 A-1"
    assert hidden.mask("A-2、03-1234-5678、080-1234-5678") == "<ORDER_2>、03-1234-5678、<PHONE_3>"


def test_threads_share_one():
    hidden, texts = Pseudonymizer(), [f"090-1234-{number:04}" for number in range(200)] * 2
    with ThreadPoolExecutor(4) as pool:
        masked = list(pool.map(hidden.mask, texts))
    assert list(map(hidden.restore, masked)) == texts
    assert len(set(masked)) == 200


def test_bad_input_is_named():
    with pytest.raises(ArgumentError, match="masks nothing"):
        Pseudonymizer(Cleaner())
    with pytest.raises(ArgumentTypeError, match="must be a Cleaner"):
        Pseudonymizer("mask")
    assert Pseudonymizer().mask(None) == Pseudonymizer().restore(None) == ""


PIECES = [
    *[
        "石川さん",
        "ｽｽﾞｷ様",
        "090-1234-5678",
        "０９０１２３４５６７８",
        "a@example.jp",
        "普通 1234567",
    ],
    *["港区芝4-2-8", "<NAME_1>", "<NAME_2>", "<NAME_01>", "&lt;PHONE_1&gt;", "<ADDRESS_1>", "NAME"],
    *["<b>", "</b>", "&amp;", "_1", "\u200b", *"<>\\、 \n\0"],
]


@given(st.lists(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=8), max_size=4))
def test_every_text_comes_back_exactly_also_after_later_ones(pieces):
    hidden, texts = Pseudonymizer(), list(map("".join, pieces))
    masked = list(map(hidden.mask, texts))
    assert list(map(hidden.restore, masked)) == texts
