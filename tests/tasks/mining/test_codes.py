import random
from itertools import permutations, product

import pandas as pd
import pytest

from janlp import Analyzer, Cleaner, apply_codes, kwic, write_table
from janlp.engines import batching
from janlp.errors import ArgumentError, ArgumentTypeError
from janlp.tasks.mining.analysis import analyze
from janlp.tasks.mining.rules import read_rules

TEXTS = [
    "露天風呂が広かった",
    "温泉は良いが、お部屋がせまかった",
    "狭い道の先の宿。部屋は広い",
    "料理がおいしくなかった",
    "美味しい料理と美味しい酒",
    "ＷＩ－ＦＩが遅い\n部屋は良い",
    None,
]


def rows(rule, texts=TEXTS, **options):
    return (
        apply_codes(texts, {"a": rule}, **options)["a"]
        .fillna(False)
        .to_numpy(bool)
        .nonzero()[0]
        .tolist()
    )


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("風呂", [0]),
        ("風呂 or 温泉", [0, 1]),
        ("風呂｜温泉", [0, 1]),
        ("風呂、温泉", [0, 1]),
        ("風呂　ＯＲ　温泉", [0, 1]),
        (["風呂", "温泉"], [0, 1]),
        *(
            (f"温泉{word}風呂", [0, 1])
            for word in ["or", "Or", "ＯＲ", "または", "又は", "もしくは"]
        ),
        ("温泉orWi-Fi", [1, 5]),
        ("TVor温泉", [1]),
        ("美味しい_NEGor温泉", [1, 3]),
        ("(温泉or宿)and狭い and not道", [1]),
        ('"広い"', [0, 2]),
        ("“天風”", []),
        ('"美味しい" >= 2', [4]),
        ("( ( 風呂 or 温泉 ) + 部屋 ) >= 2", [1]),
        ("部屋 and not 狭い", [5]),
        ("部屋 &! 狭い", [5]),
        ("not 部屋", [0, 3, 4]),
        ("風呂 or 温泉 and 狭い", [0, 1]),
        ("（風呂 or 温泉） and 狭い", [1]),
        ("美味しい", [3, 4]),
        ("美味しい_NEG", [3]),
        ("美味しい >= 2", [4]),
        ("美味しい ≧ 2", [4]),
        ("( 料理 + 美味しい ) > 2", [4]),
        ("露天+風呂", [0]),
        ("風呂+露天", []),
        ("'天風'", [0]),
        ("天風", []),
        ("‘wi-fi’", [5]),
        ("near(部屋-狭い)", [1, 2]),
        ("near（部屋－狭い）[2]", [1]),
        ("near(部屋-狭い)[b]", [1]),
        ("seq(狭い-部屋)", [2]),
        ("near(料理-美味しい_NEG)[2]", [3]),
        ("near('Wi-Fi'-部屋)", [5]),
        ("near('Wi-Fi'-部屋)[d]", []),
        ("near(美味しい-美味しい)", [4]),
        ("near(風呂-温泉)[0]", []),
    ],
)
def test_a_rule_finds_its_texts(rule, expected):
    assert rows(rule) == expected


@pytest.mark.parametrize(
    "word",
    [
        *("error表示", "For", "Band", "Android端末", "COLOR", "rock-and-roll", "C++", "C#", "3.5"),
        *("とんかつ定食", "ソースかつ丼", "串かつ屋", "ヒレかつ定食", "及び腰", "50%", "119", "♨"),
    ],
)
def test_a_word_that_looks_like_more_is_one_word(word):
    assert rows(word, [f"その{word}です", "海"]) == [0]


def test_double_quotes_keep_any_word_whole():
    assert rows('"安価かつ便利" or "AorB"', ["安価かつ便利だ", "便利で安価"]) == [0]


def test_a_word_matches_where_kwic_finds_it(reviews, monkeypatch):
    texts, words = reviews["本文"], ["美味しい", "部屋", "良い_NEG", "満足", "とても", "駐車場"]
    expected = {word: sorted(set(kwic(texts, word)["row"])) for word in words}
    monkeypatch.setattr(batching, "BLOCK_CHARACTERS", 50)
    codes = apply_codes(analyze(texts), {word: word for word in words})
    assert codes.to_numpy().any()
    assert {word: codes.index[codes[word]].tolist() for word in words} == expected


@pytest.mark.parametrize("function", ["near", "seq"])
def test_nearness_agrees_with_trying_every_chain(function):
    chance, wanted = random.Random(0), ("猫", "犬", "鳥")
    texts = [chance.choices([*wanted, "海", "山"], k=chance.randrange(9)) for _ in range(300)]

    def has_chain(words):
        return any(
            0 < b - a <= 4 and 0 < c - b <= 4
            for order in (permutations(wanted) if function == "near" else [wanted])
            for a, b, c in product(*([2 * i for i, w in enumerate(words) if w == o] for o in order))
        )

    found = rows(f"{function}(猫-犬-鳥)[4]", ["と".join(words) for words in texts])
    assert found
    assert found == [row for row, words in enumerate(texts) if has_chain(words)]


def test_the_analyzers_synonyms_and_masks_apply():
    assert rows("風呂", analyzer=Analyzer(synonyms={"風呂": ["温泉"]})) == [0, 1]
    masking = Analyzer(clean=Cleaner(emails="mask"))
    assert rows("'taro'", ["taro@example.jp"], analyzer=masking) == []


def test_the_table_has_booleans_and_the_columns_index():
    codes = apply_codes(pd.Series(["猫", None], index=[7, 3]), {"猫": "猫", "他": "not 猫"})
    assert (codes.dtypes == "boolean").all()
    assert codes.to_dict() == {"猫": {7: True, 3: None}, "他": {7: False, 3: None}}
    assert apply_codes([], {"猫": "猫"}).shape == (0, 1)
    assert rows("near(猫-犬)[b] or 猫_NEG", ["https://example.com/"]) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932", "utf-16"])
def test_a_kh_coder_file_is_read(tmp_path, encoding):
    path = tmp_path / "rules.txt"
    lines = ["# 設備", "＊風呂", "風呂 |", "　温泉", "", "*風呂だけ", "<＊風呂> & ! 部屋"]
    path.write_bytes("\r\n".join(lines).encode(encoding))
    assert apply_codes(TEXTS[:2], path).to_dict("list") == {
        "風呂": [True, True],
        "風呂だけ": [True, False],
    }


@pytest.mark.parametrize("name", ["rules.csv", "rules.xlsx"])
def test_a_table_of_rules_is_read(tmp_path, name):
    table = pd.DataFrame({"コード": ["風呂", "狭さ"], "条件": ["風呂 or 温泉", "near(部屋-狭い)"]})
    for each in table, table.assign(メモ="料理").iloc[:, ::-1]:
        write_table(tmp_path / name, each)
        assert apply_codes(TEXTS, tmp_path / name).sum().to_dict() == {"風呂": 2, "狭さ": 2}


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("No,分類,キーワード", "{n},{name},{rule}"),
        ("番号,見たいこと,検索語,担当", "{n},{name},{rule},佐藤"),
        ("ID,テーマ,探す言葉,備考", "{n},{name},{rule},料理"),
        (",Category,Keywords", "{n},{name},{rule}"),
        ("コード,コード名,条件", "{n},{name},{rule}"),
        ("大分類,小分類,キーワード1,キーワード2", "宿,{name},海,{rule}"),
        ("コード表\n\n項目,ワード", "{name},海,{rule}"),
        ("", "{name},海,{rule}"),
    ],
)
def test_a_table_of_rules_is_read_under_other_headers(tmp_path, header, row):
    rules = [("風呂", "風呂 or 温泉"), ("食事", "料理"), ("部屋", "部屋")]
    lines = [row.format(n=n, name=name, rule=rule) for n, (name, rule) in enumerate(rules, 1)]
    path = tmp_path / "rules.csv"
    path.write_text("\n".join([header, *lines]), encoding="utf-8")
    assert apply_codes(TEXTS, path).equals(apply_codes(TEXTS, dict(rules)))


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ("分類,言い方\n風呂,温泉", "line 1: this may be a header"),
        ("種,キーワード\n風呂,温泉", "line 1: this may be a header"),
        ("順,種,言い方\n1,風呂,温泉", "line 2: the number"),
        ("a,'1,000'", "line 1: a quote"),
    ],
)
def test_a_table_that_may_mean_two_things_is_refused(tmp_path, table, problem):
    (tmp_path / "rules.csv").write_text(table, encoding="utf-8")
    with pytest.raises(ArgumentError, match=problem):
        read_rules(tmp_path / "rules.csv")


@pytest.mark.parametrize(
    ("rule", "problem"),
    [
        ("風呂 温泉", "'and' or 'or' is missing"),
        *((f"風呂{sign}温泉", "join words by 'or'") for sign in "・･/／;。：×-.\\"),
        *((word, "put quotes around") for word in ["『温泉』", "-足湯", "風呂?", "^風呂", "風呂%"]),
        *((word, "put spaces") for word in ["温泉orspa", "安価かつ便利", "温泉及び風呂"]),
        *((word, "put spaces") for word in ["部屋かつ狭い", "朝食および夕食", "駐車場且つ無料"]),
        ("温泉not足湯", "'and' or 'or' is missing"),
        ("near(部屋or客室-狭い)", "2 to 6 words"),
        ("near(部屋・客室-狭い)", "join words"),
        *((rule, "a number can stand only") for rule in ["温泉 + 1 > 2", "温泉+1>2", "2 > 1"]),
        *((rule, "not counted") for rule in ["'温泉' >= 2", "( '湯' + 温泉 ) > 1"]),
        *((rule, "no text can meet") for rule in ["( 風呂 or 温泉 ) >= 2", "<*猫> > 1"]),
        ("風呂*", "put quotes around"),
        ("風呂 or", "missing after 'or'"),
        ("or 風呂", "missing before 'or'"),
        ("(風呂", "not closed"),
        ("風呂)", "has no"),
        ("'風呂", "quote is not closed"),
        ("near(部屋ー狭い)", "2 to 6 words"),
        ("near(部屋-)", "missing|2 to 6"),
        ("near(部屋-狭い", "write near"),
        ("near(部屋-狭い)[x]", "distance"),
        ("<*猫犬>", "no code"),
        ("風呂-->名詞", "not supported"),
        ("<>性別-->女性", "not supported"),
        ("lw > 10", "not supported"),
        ("風呂 > 多い", "whole number"),
        ("(" * 999 + "風呂" + ")" * 999, "nested"),
        ("_NEG", "holds no word"),
        ("__import__('os').getcwd()", "missing"),
        ("*猫\n犬", "already"),
        ("*犬", "has no rule"),
    ],
    ids=lambda value: value[:20],
)
def test_a_rule_that_cannot_be_read_names_its_line(tmp_path, rule, problem):
    path = tmp_path / "rules.txt"
    path.write_text("*猫\n猫\n" + ("\n" if rule[0] == "*" else "*風呂\n") + rule, encoding="utf-8")
    with pytest.raises(ArgumentError, match=f"rules.txt, line 4: .*({problem})"):
        apply_codes(["猫"], path)


@pytest.mark.parametrize("rules", [["風呂"], {"風呂": 1}, {1: "風呂"}, None])
def test_rules_of_another_type_are_refused(rules):
    with pytest.raises(ArgumentTypeError):
        apply_codes(["猫"], rules)


def test_a_long_list_of_words_is_no_deep_rule():
    assert len(read_rules({"a": " or ".join(["猫"] * 5000)})["a"].operands) == 5000


def test_any_rule_is_applied_or_refused_by_its_line():
    signs = (
        "( ) ( ) | & ! or and not near( seq( - [ ] [b] [3] ' \" 「 」 < > <* <*a> >= = + 2 , _NEG"
    )
    pieces = [
        *signs.split(),
        *["猫", "犬", " or 猫", " ", "\n"] * 4,
        "\n*c\n",
        "\\",
        "\0",
        "😀",
        "#",
    ]
    chance, applied, messages = random.Random(0), 0, []
    for _ in range(1500):
        rule = "".join(chance.choices(pieces, k=chance.randint(1, 7)))
        try:
            applied += len(apply_codes(["猫と犬"], f"*a\n猫\n*b\n{rule}"))
        except ArgumentError as error:
            messages.append(str(error))
    assert applied > 50
    assert all(message.startswith("rules, line ") for message in messages)
