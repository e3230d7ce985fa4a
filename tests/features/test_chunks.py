import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from janlp import JanlpError, Tokenizer, chunk


def texts(text, *sizes, **options):
    return [each.text for each in chunk(text, *sizes, **options)]


@pytest.mark.parametrize(
    ("text", "size", "expected"),
    [
        ("猫だ。\n\n犬だ。鳥だ。", 9, ["猫だ。", "犬だ。鳥だ。"]),
        ("猫だ。\r\n\r\n犬だ。鳥だ。", 10, ["猫だ。", "犬だ。鳥だ。"]),
        ("猫だ。犬も、鳥もいる。", 8, ["猫だ。", "犬も、鳥もいる。"]),
        ("雨が降り、風も強く吹いた。", 9, ["雨が降り、", "風も強く吹いた。"]),
        ("駅前の図書館に行く", 5, ["駅前の", "図書館に", "行く"]),
        ("料金は1,000円だ", 6, ["料金は", "1,000円", "だ"]),
        ("無料のWi-Fiだ", 6, ["無料の", "Wi-Fiだ"]),
        ("abcdefg", 3, ["abc", "def", "g"]),
        ("👨‍👩‍👧👨‍👩‍👧", 7, ["👨‍👩‍👧"] * 2),
        (" \n ", 3, []),
        (None, 3, []),
    ],
)
def test_it_cuts_at_the_widest_gap(text, size, expected):
    tokenizer = Tokenizer(user_words=["図書館"])
    assert texts(text, size, tokenizer=tokenizer) == expected


def test_a_long_clause_is_cut_between_phrases(tokenizer):
    text = "新しい部屋を予約しました"
    assert texts(text, 10, tokenizer=tokenizer) == ["新しい部屋を", "予約しました"]


def test_only_a_long_clause_is_parsed(monkeypatch):
    monkeypatch.delattr("janlp.document.parsing.syntax.Syntax")
    assert texts("雨が降り、風も吹いた。猫だ。", 7) == ["雨が降り、", "風も吹いた。", "猫だ。"]
    with pytest.raises(ImportError):
        texts("雨が降り風も吹いた。", 7)


def test_overlap_repeats_whole_sentences_or_else_phrases():
    assert texts("猫だ。犬だ。鳥だ。魚だ。", 7, 4) == [
        "猫だ。犬だ。",
        "犬だ。鳥だ。",
        "鳥だ。魚だ。",
    ]
    assert texts("公園で子供が遊ぶ。雨が降る。", 10, 4) == [
        "公園で子供が遊ぶ。",
        "遊ぶ。雨が降る。",
    ]


PARTS = [
    "猫",
    "図書館に行く",
    "。",
    "、",
    "\n",
    "\n\n",
    " ",
    "　",
    "「",
    "」",
    "Wi-Fi",
    "ｶﾞ",
    "㈱",
    "\0",
    *(
        "\n# ",
        "\n■",
        "\n第1条（猫）",
        "\n（犬）\n第2条 ",
        "\n1. ",
        "\n```",
        "\n|",
        "\t",
        "\n---",
        "\r",
    ),
    "\ufeff",
]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PARTS)).map("".join), st.integers(1, 20), st.integers(0, 19))
def test_nothing_but_white_space_is_lost(text, size, overlap):
    overlap, done = overlap % size, 0
    for piece, start, end in chunk(text, size, overlap):
        assert piece == text[start:end] == piece.strip() and 0 < len(piece) <= size
        assert done - overlap <= start and done < end and not text[done:start].strip()
        done = end
    assert not text[done:].strip()


@pytest.mark.parametrize(
    "arguments", [("猫", 0), ("猫", 5, 5), ("猫", 5, -1), (["猫"],), ("猫", 1.5)]
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(JanlpError):
        chunk(*arguments)


@pytest.mark.parametrize(
    "word", ["https://example.com/a?b=1;c=2", "Yahoo!ショッピング", "ラブ、ライス"]
)
def test_a_mark_inside_a_word_ends_no_clause(word):
    tokenizer = Tokenizer(user_words=["Yahoo!ショッピング", "ラブ、ライス"])
    text = f"詳しい手順については{word}のページを見てから窓口の担当者までお知らせください"
    for size in range(len(word), len(text)):
        assert any(word in piece.text for piece in chunk(text, size, tokenizer=tokenizer)), size


def headed(text, *sizes):
    return [(each.text, each.headings) for each in chunk(text, *sizes)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\n\n"])
@pytest.mark.parametrize(
    ("line", "title"),
    [
        *[(line, "返品") for line in ("## 返品", "# 返品 #", "■返品", "◆ 返品 ◆", "【返品】")],
        *[(line, "返品") for line in ("返品\n====", "**返品**", "＜返品＞", "《返品》")],
        *[(line, line) for line in ("問3 返品は", "Q4", "第１　返品", "別紙2 返品")],
        ("（返品）\n第二条", "第二条（返品）"),
        ("**第2条（返品）**", "第2条（返品）"),
        *[
            (line, line)
            for line in ("第2条（定義）", "第２章　返品", "第3条の2 返品", "Q. 返せますか。")
        ],
        *[(line, line) for line in ("2. 返品", "２　返品", "2.1 返品", "(2) 返品", "②返品")],
    ],
)
def test_a_heading_stays_with_what_follows_it(line, title, newline):
    first, second = "七日以内なら受け付けます。", "送料はお客様の負担で、着払いは使えません。"
    opening = line + newline + first
    assert headed(f"前文です。\n\n{opening}{second}", 30) == [
        ("前文です。", ()),
        (opening, (title,)),
        (second, (title,)),
    ]


@pytest.mark.parametrize(
    "lines",
    [
        *(
            "#旅行",
            "Q29で答えたとおりです。",
            "第2条の規定による",
            "第2条（定義）に定める会員",
            "3.14は円周率",
            "2024.4.1 改定",
        ),
        *("1. 電源を入れます。", "1. 電源\n2. 音量", "■卵\n■牛乳", "■■■■", "```\n# 注釈\n```"),
        *("別表に定める額", "問2と同じ", "問題は", "**猫**と**犬**", "２　この規則は、法令の"),
        *("1\t猫\n2\t犬", "---\ntitle: 猫\n---"),
    ],
)
def test_these_are_no_headings(lines):
    assert {each.headings for each in chunk(f"{lines}\n" + "猫がいます。" * 9, 30)} == {()}


def test_a_piece_knows_all_the_headings_above_it():
    text = (
        "\ufeff# 規約\n第1章 総則\n第1条（目的）会の決まりです。\n"
        "第2条（定義）\n■会員\n入会した人です。\n"
        "■会費\n毎月払うお金です。\n第2章 退会\n第3条 いつでも退会できます。\n# 付録\n様式です。"
    )
    assert [each.headings for each in chunk(text, 28)] == [
        ("規約", "第1章 総則", "第1条（目的）"),
        ("規約", "第1章 総則", "第2条（定義）", "会員"),
        ("規約", "第1章 総則", "第2条（定義）", "会費"),
        ("規約", "第2章 退会", "第3条"),
        ("付録",),
    ]
    assert [each.headings for each in chunk(text, 70)] == [
        ("規約", "第1章 総則"),
        ("規約", "第2章 退会", "第3条"),
        ("付録",),
    ]
    assert headed(text, 200) == [(text, ())]


@pytest.mark.parametrize(
    "line", ["附則", "附　則", "付則（令和6年規則第2号）", "別表第1（第3条関係）", "【附則】"]
)
def test_an_appendix_is_not_under_the_last_article(line):
    text = f"# 規則\n第2章 退職\n第9条（届出）\n前月までに届け出る。\n\n{line}\n四月から施行する。"
    assert headed(text, 35)[-1] == (f"{line}\n四月から施行する。", ("規則", line.strip("【】")))


def test_a_wrapped_sentence_is_no_part_of_its_articles_heading():
    text = "第1条　この規則は、社員の就業に関する\n事項を定める。ほかは法令による。"
    assert headed(text, 30)[-1] == ("ほかは法令による。", ("第1条",))


def test_a_table_of_contents_is_text():
    contents = "第1条（目的）\n第2条（定義）"
    assert headed(f"{contents}\n\n第1条（目的）\n会の決まりです。", 20) == [
        (contents, ()),
        ("第1条（目的）\n会の決まりです。", ("第1条（目的）",)),
    ]


def test_a_sentence_is_cut_to_stay_with_its_heading_but_no_word_is():
    assert texts("■天気\n雨が降り、風も吹いた。", 12) == ["■天気\n雨が降り、", "風も吹いた。"]
    assert texts("■明日の天気の予報\n雨が降る。", 10) == ["■明日の天気の予報", "雨が降る。"]


ROWS = ["| 地域 | 送料 |", "|---|---|", "| 本州。四国 | 500円 |", "| 沖縄。離島 | 900円 |"]
CODE = "```python\n# 準備。\nx = 1\n\nprint(x)\n```"


@pytest.mark.parametrize(
    "block",
    ["\n".join(ROWS), "地域 | 送料\n-- | --\n本州。 | 500円", "本州。\t500円\n沖縄。\t900円", CODE],
)
@pytest.mark.parametrize("overlap", [0, 10])
def test_a_block_that_fits_is_whole(block, overlap):
    text = f"次のとおりです。\n{block}\n以上です。"
    for size in range(len(block), len(text)):
        pieces = texts(text, size, overlap)
        assert any(block in piece for piece in pieces)
        assert all(block in piece or block[-3:] not in piece for piece in pieces)


def test_a_long_block_is_cut_between_its_lines():
    for size in range(max(map(len, ROWS)), 60):
        assert "\n".join(texts("\n".join(ROWS), size)).split("\n") == ROWS
    assert texts("■送料\n" + "\n".join(ROWS), 57) == ["\n".join(["■送料", *ROWS[:3]]), ROWS[3]]
    assert texts(CODE, 25) == CODE.split("\n\n")
    assert headed(f"# 例\n{CODE}", len(CODE)) == [("# 例", ("例",)), (CODE, ("例",))]


def test_overlap_stays_within_a_section():
    assert texts("■猫\n鳴く。寝る。\n■犬\n走る。", 14, 5) == ["■猫\n鳴く。寝る。", "■犬\n走る。"]


def test_a_pickled_chunk_keeps_its_headings():
    (piece,) = pickle.loads(pickle.dumps(chunk("■猫\n鳴く。")))
    assert (piece, piece.headings) == (("■猫\n鳴く。", 0, 6), ("猫",))
