"""Numerals."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from janlp import Analyzer
from janlp.document.numbers import number_value


@pytest.mark.parametrize("number", ["3万5千", "35,000", "三万五千", "３５０００", "3.5万"])
def test_numbers(tokenizer, number):
    text = f"約{number}円"
    assert Analyzer(tokenizer, numbers="normalize")(text) == ["約", "35000", "円"]
    assert Analyzer(tokenizer, numbers="mask")(text) == ["約", "<NUM>", "円"]
    assert Analyzer(tokenizer, numbers="drop")(text) == ["約", "円"]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("2~3万円", "20000 30000"),
        ("2、3万円", "20000 30000"),
        ("1から2千万円", "10000000 20000000"),
        ("5000〜1万円", "5000 10000"),
        ("1、100万円", "1 1000000"),
        ("-5度", "-5"),
        ("答えは−5", "-5"),
        ("気温(-5~-3度)", "-5 -3"),
        ("▲5億円", "-500000000"),
        ("03-1234", "03 1234"),
        ("5%-10%", "5 10"),
        ("図-1", "1"),
        (".5倍", "0.5"),
        ("No.5です.5人", "5 5"),
    ],
)
def test_ranges_signs_and_points(tokenizer, text, values):
    assert Analyzer(tokenizer, pos="NUM", numbers="normalize")(text) == values.split()


def test_numbers_are_masked_inside_counted_words_but_not_in_names(tokenizer):
    analyzer = Analyzer(tokenizer, numbers="mask")
    assert analyzer("1人で千葉へ") == ["<NUM>", "人", "で", "千葉", "へ"]


@pytest.mark.parametrize(
    ("numeral", "value"),
    [
        ("十", "10"),
        ("二十五", "25"),
        ("千二百三十四", "1234"),
        ("二〇一二", "2012"),
        ("一億二千万", "120000000"),
        ("1億2,000万", "120000000"),
        ("3万5000", "35000"),
        ("1.50", "1.5"),
        ("0", "0"),
        ("1234567890" * 4, "1234567890" * 4),
        *[(numeral, None) for numeral in ["二三", "数十", "007", "1.2.3", "十百", "万億", "①②"]],
    ],
)
def test_number_values(numeral, value):
    assert number_value(numeral) == value


@given(st.integers(1, 10**16 - 1))
def test_any_integer_in_units_has_its_value(number):
    groups = [
        (number // 10**power % 10**4, unit)
        for power, unit in [(12, "兆"), (8, "億"), (4, "万"), (0, "")]
    ]
    assert number_value("".join(f"{n}{unit}" for n, unit in groups if n)) == str(number)


def test_a_list_marker_is_no_part_of_the_number_after_it(tokenizer):
    assert Analyzer(tokenizer, numbers="normalize")("①1,000円") == ["①", "1000", "円"]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("参加者は三百五十人だった", "350"),
        ("八百三十万円", "8300000"),
        ("千三百円", "1300"),
        ("二十一人", "21"),
        ("7万5千本と5千両", "75000 5000"),
        ("千を超える", "1000"),
        ("1京2000兆円", "12000000000000000"),
        ("三十六・五度", "36.5"),
        ("一・五万円", "15000"),
        ("三・一四倍", "3.14"),
        ("二・三度", "2 3"),
        ("1・2・4倍", "1 2 4"),
        ("3,4万円", "30000 40000"),
        ("三・四万円", "30000 40000"),
        ("前年比-3万", "-30000"),
        ("1.50倍", "1.5"),
        ("三六五日", "365"),
        ("三、五〇〇円", "3500"),
        ("一二、〇〇〇人", "12000"),
        ("一、二三四、五六七円", "1234567"),
        ("一，五〇〇万円", "15000000"),
        ("3、500円と1、000人", "3500 1000"),
        ("一〇〇、二〇〇円", "100 200"),
        ("100、200、300円", "100 200 300"),
        ("2、300円", "2 300"),
        ("二十三国と七曲", "23 7"),
    ],
)
def test_a_number_is_read_however_the_engine_cuts_it(tokenizer, text, values):
    assert Analyzer(tokenizer, pos="NUM", numbers="normalize")(text) == values.split()


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("〇〇様へ", "〇〇"),
        ("七五三の写真", "七五三"),
        ("iOS 17.10", "17.10"),
        ("2024.10", "2024.10"),
        ("万一の備え", "万一"),
        ("2026八王子大会", "八王子"),
        ("四万十の鮎", "四万十"),
        ("八百屋へ行く", "八百屋"),
    ],
)
def test_what_is_no_quantity_stays_as_written(tokenizer, text, word):
    assert word in Analyzer(tokenizer, numbers="normalize")(text)


@pytest.mark.parametrize("word", ["八つ橋", "三国", "十日町", "三方五湖", "四つ葉", "三日月"])
def test_a_name_that_opens_with_a_numeral_stays_as_written(tokenizer, word):
    assert "".join(Analyzer(tokenizer, numbers="normalize")(f"あの{word}は")) == f"あの{word}は"


def test_an_idiom_counts_nothing(tokenizer):
    numbers = Analyzer(tokenizer, pos="NUM", numbers="normalize")
    assert numbers("十人に聞けば十人十色で、五十歩百歩だ") == ["10"]


def test_kanji_numerals_before_counters(tokenizer):
    """A sample. `benchmarks/numerals.py` tries them all."""
    analyzer = Analyzer(tokenizer, pos="NUM", numbers="normalize")
    random = Random(0)
    for number in [*range(3, 130), *random.sample(range(130, 10_000), 400)]:
        numeral = "".join(
            "一二三四五六七八九"[digit - 1] * (digit > 1 or not unit) + unit
            for digit, unit in zip(map(int, f"{number:04}"), ["千", "百", "十", ""], strict=True)
            if digit
        )
        text = f"合計は{numeral}{random.choice('人回円年個本枚台件名冊匹')}だった"
        assert analyzer(text) == [str(number)], text
