from unicodedata import normalize

import pytest

import janlp
from janlp.cleaning.names import names

# Model-written.
FRAMES = [
    "{}様",
    "昨日は{}さんが来た",
    "担当{}さんへ",
    "{}部長に伝えた",
    "{}と申します",
    "氏名：{}",
    "{}です。お世話になります",
]
NAMES = [
    *["𠮷田", "𡈽屋", "𣘺本", "高𣘺", "𦚰田", "𠮷田太郎", "𠮷川 花子", "㐂多", "髙橋", "山﨑"],
    *["葛\U000e0100城", "渡邉\U000e0101", "辻\ufe00", "辻\U000e0100本", "𠮷\U000e0100田"],
    *["\ufa19田", "大\ufa10", "\U0002f81a木", "\u2fbc橋"],
    # No table has these.
    *["𠂤村", "小𡧃", "𨺉山一郎", "\ufa0e田", "㞍田"],
]


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_masked_whole_however_its_kanji_are_written(name):
    masked = [janlp.clean(frame.format(name), names="mask") for frame in FRAMES]
    assert [text.replace(" ", "") for text in masked] == [frame.format("NAME") for frame in FRAMES]


@pytest.mark.parametrize(
    "text",
    ["𩸽の定食", "𩸽屋さん", "子供を𠮟る先生", "𠮷野家で食べた", "葛\U000e0100餅です", "❤\ufe0f"],
)
def test_rare_kanji_alone_make_no_name(text):
    assert janlp.clean(text, names="mask") == text


def test_the_rest_of_the_text_keeps_its_kanji():
    text = "葛\U000e0100餅と𩸽を𠮷田様へ"
    assert janlp.clean(text, names="mask") == "葛\U000e0100餅と𩸽を NAME 様へ"


@pytest.mark.parametrize("text", ["かずくんとノブちゃん", "お名前：やまだ しず", "ジョブズです"])
def test_decomposed_kana_are_masked_like_composed_ones(text):
    masked = janlp.clean(normalize("NFD", text), names="mask")
    assert "NAME" in masked
    assert normalize("NFC", masked) == janlp.clean(text, names="mask")


@pytest.mark.parametrize(("gap", "spans"), [(" ", [(0, 5)]), ("\t", [(0, 2), (3, 5)])])
def test_a_name_reaches_across_a_space_but_not_into_the_next_cell(gap, spans):
    assert names([f"田中{gap}太郎"]) == [spans]


@pytest.mark.parametrize("text", ["", "\t", "\r\n", "\u200b", "\0", "\ud800"])
def test_a_text_with_no_word_has_no_name(text):
    assert names([text]) == [[]]
