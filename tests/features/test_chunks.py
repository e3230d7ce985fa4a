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
