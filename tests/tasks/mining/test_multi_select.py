import pytest

from janlp.tasks.mining.multi_select import shares_pieces, split_choices

ANSWERS = [["温泉", "食事"], ["温泉"], ["食事", "景色"], [], ["温泉", "食事", "景色"]]


@pytest.mark.parametrize("mark", [", ", ",", ";", "；", "、", "，", " 、 ", "\n", "\r\n"])
def test_every_mark_separates_choices(mark):
    assert split_choices([mark.join(own) for own in ANSWERS]) == ANSWERS


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["温泉;食事;", "景色;", ""], ["温泉", "食事"]),
        (["温泉,食事、景色", "温泉、食事", "温泉", "食事", "景色"], ["温泉", "食事", "景色"]),
        (["温泉, 食事", "温泉, 景色", "食事, 景色"], ["温泉", "食事"]),  # two must be chosen
        (["1,3", "1", "3", "2,3,10"], ["1", "3"]),
        (["本、雑誌, テレビ", "本、雑誌", "テレビ"], ["本、雑誌", "テレビ"]),
        (["本、雑誌、テレビ", "本、雑誌", "テレビ"], ["本、雑誌", "テレビ"]),
        (["SNS（X, LINE）, 新聞", "SNS（X, LINE）", "新聞"], ["SNS（X, LINE）", "新聞"]),
        (["1,000円の券,粗品", "1,000円の券", "粗品"], ["1,000円の券", "粗品"]),
        (['["温泉", "本, 雑誌"]', "[]", ""], ["温泉", "本, 雑誌"]),
        (["['温泉', '食事']"], ["温泉", "食事"]),
    ],
)
def test_a_choice_stays_whole_among_others(cells, first):
    assert split_choices(cells * 3)[0] == first


@pytest.mark.parametrize(
    "cells",
    [
        ["はい、満足です", "はい、やや満足です", "いいえ、不満です"],
        ["はい", "はい、とても", "いいえ", "いいえ、あまり"],
        ["はい、あります", "はい、ありません", "いいえ、あります", "いいえ、ありません"],
        ["はい、とても、満足", "はい、やや、満足", "いいえ"],
        ["1,000円未満", "1,000円以上3,000円未満", "３，０００円以上", "1", "000円未満"],
        ["会社員、公務員", "学生", "主婦、主夫"],
        ["会社員、公務員"] * 60 + ["会社員", "公務員", "学生"],
        ["Tokyo, Japan", "Osaka, Japan", "Paris, France"],
        ["[No.3] 理由", "[1] その他", "['a'] と b"],
        ["、", "満足"],
        ["", " "],
    ],
)
def test_a_single_choice_may_hold_a_mark(cells):
    assert split_choices(cells * 3) is None


def test_the_user_settles_a_doubt():
    cells = ["温泉, 食事", "温泉、景色", "1,000円"]
    assert split_choices(cells) is None
    assert shares_pieces(cells)
    assert not shares_pieces(["会社員、公務員", "会社員、公務員", "学生"])
    assert split_choices(cells, always=True) == [["温泉", "食事"], ["温泉", "景色"], ["1,000円"]]
