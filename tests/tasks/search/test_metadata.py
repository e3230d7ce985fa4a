"""Titles, metadata and `where`. The texts are model-written."""

import pickle
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

pytest.importorskip("tantivy")

from janlp import Analyzer, Cleaner, JanlpError, SearchIndex
from janlp.tasks.search.value_terms import number_term

APRIL = date(2024, 4, 1)


def holding(*values, **options):
    metadata = [{"v": value} for value in values]
    return SearchIndex.build(None, ["猫"] * len(values), metadata=metadata, **options)


def rows(index, wanted):
    return sorted(index.search("猫", None, where={"v": wanted})["id"])


def test_a_title_is_searched_and_counts_more():
    texts = ["窓口で手続きをします。返品も同じです", "窓口で手続きをします。交換も同じです", ""]
    index = SearchIndex.build(None, texts, titles=["交換", "ご返品", "国民健康保険"])
    hits = index.search("返品")
    assert hits[["id", "title", "title_spans", "spans"]].values.tolist() == [
        [1, "ご返品", [(0, 3)], []],
        [0, "交換", [], [(11, 13)]],
    ]
    assert index.search("交換")["id"].tolist() == [0, 1]
    assert index.search("国保")["id"].tolist() == [2]
    assert index.search("すご").empty  # No word runs from a text into its title.


def test_columns_come_with_what_the_index_is_given():
    index, plain = SearchIndex.build(None, ["猫"]), ["id", "score", "text", "spans"]
    assert list(index.search("猫")) == plain and index.fields == []
    index.add(["猫"], titles=[None], metadata=[None], max_chars=9)
    index.add(["猫"])
    more = ["title", "title_spans", "start", "end", "headings", "metadata"]
    assert list(index.search("猫")) == list(index.search("犬")) == plain + more
    assert index.search("猫")[more].values.tolist() == [["", [], 0, 1, (), {}]] * 3


def test_values_come_back_as_they_were_given(tmp_path):
    metadata = {
        "text": "2024-04-01T00:00:00Z",
        "code": "007",
        "": "",
        "a.b \\": ["猫", 1, None, APRIL],
        "none": None,
        "empty": [],
        "numbers": [2**64 + 1, -(10**40), 1.0, 0.1, float("inf"), Decimal("1.50")],
        "flag": False,
        "times": [datetime(1, 1, 1), datetime(9999, 12, 31, 1, 2, 3, 4, UTC), date.max],
        "date": "long" * 20_000,
    }
    SearchIndex.build(tmp_path, ["猫"], metadata=[metadata]).rebuild()
    in_memory = SearchIndex.build(None, ["猫"], metadata=[metadata])
    for index in SearchIndex(tmp_path), pickle.loads(pickle.dumps(in_memory)):
        assert repr(index.search("猫")["metadata"][0]) == repr(metadata)
        assert index.get(0) == (0, "猫", "", metadata) and index.fields == list(metadata)
        assert len(index.search("猫", where=metadata | {"empty": None})) == 1


@pytest.mark.parametrize("library", ["pandas", "nullable", "polars", "pyarrow"])
def test_a_table_gives_pythons_values_and_none(library):
    moment = datetime(2024, 4, 1, 9, tzinfo=ZoneInfo("Asia/Tokyo"))
    table = pd.DataFrame(
        {
            "分類": pd.Categorical(["配送", None]),
            "番号": [2**62 + 1, 2],
            "料金": [500.5, np.nan],
            "公開": [True, False],
            "更新": [moment, pd.NaT],
            "タグ": [np.array(["送料", "離島"]), None],
        },
        index=pd.Index([9, 8], name="row"),
    )
    if library == "nullable":
        table = table.convert_dtypes()
    elif library != "pandas":
        table = pytest.importorskip("pyarrow").Table.from_pandas(table, preserve_index=False)
        table = pytest.importorskip("polars").from_arrow(table) if library == "polars" else table
    index = SearchIndex.build(None, ["猫", "猫"], metadata=table)
    first, second = (list(each.metadata.values()) for each in index)
    assert first == ["配送", 2**62 + 1, 500.5, True, moment, ["送料", "離島"]]
    assert list(map(type, first)) == [str, int, float, bool, datetime, list]
    assert second == [None, 2, None, False, None, None]


def test_numpys_and_pandass_values_are_taken():
    values = np.uint64(2**63), np.float32(0.5), np.True_, np.str_("a"), np.datetime64("2024-04-01")
    values += np.datetime64("2024-05-01T09:00", "ns"), pd.Timestamp("2024-06-01 09:00Z")
    index = holding(*values, np.datetime64("NaT", "ns"), pd.NA)
    assert [each.metadata["v"] for each in index] == [
        *(2**63, 0.5, True, "a", APRIL, datetime(2024, 5, 1, 9)),
        *(datetime(2024, 6, 1, 9, tzinfo=UTC), None, None),
    ]
    assert [rows(index, value) for value in values] == [[row] for row in range(len(values))]
    for several in np.array([0.5]), pd.Series([0.5]), {0.5}, iter([0.5]):
        assert rows(index, several) == [1]


def test_the_filter_comes_before_the_best_are_taken():
    texts = ["猫"] * 500 + [
        "猫と犬と鳥",
        "国民健康保険",
        "国民健康保険",
        "バスケット",
        "バスケット",
    ]
    metadata = [{"分類": "他", "年": 1}] * 500 + [{"分類": "甲", "年": n} for n in (2, 2, 3, 2, 3)]
    index = SearchIndex.build(None, texts, metadata=metadata)
    where = {"分類": "甲", "年": (None, 2)}
    for query, row in ("猫", 500), ("猫はどこにいますか", 500), ("国保", 501), ("バス", 503):
        assert index.search(query, 1, where=where)["id"].tolist() == [row]
        assert len(index.search(query, where=where)) == 1
    assert index.search("猫", where={"分類": "他"})["score"][0] == index.search("猫")["score"][0]
    assert len(index.search("猫", where={})) == 10


def test_a_value_is_never_syntax():
    values = ["a", "A", "a b", "a OR b", "*", "a*", '"', "[a TO z]", "v:a", "\0", "", "1.1", "1.10"]
    values += ["x" * 200, "x" * 201, "007", "7", "S1-2", "S1-02"]
    values += ["2024/4/1 " + each for each in ("午前", "午後", "(A室)", "9:00 A室", "9:00 B室")]
    values += ["2024-04-01 10:00-12:00", "2024-04-01 11:00-11:00"]
    index = holding(*values)
    assert [rows(index, value) for value in values] == [[row] for row in range(len(values))]


def test_any_of_several_and_no_value():
    index = holding(["配送", "返品"], "返品", "会員", None, [])
    index.add(["猫"])
    assert rows(index, "返品") == [0, 1] and rows(index, ["配送", "会員", "他"]) == [0, 2]
    assert rows(index, []) == [] and rows(index, (None, None)) == [0, 1, 2]
    assert rows(index, None) == [3, 4, 5] and rows(index, [None, "会員"]) == [2, 3, 4, 5]


def test_numbers_are_compared_exactly():
    big = 2**53
    index = holding(-1.5, 0, 0.1, 1, 1.0, big, big + 1, 10**30)
    assert rows(index, 1) == rows(index, "１") == [3, 4] and rows(index, big + 1) == [6]
    assert rows(index, Decimal("0.10")) == rows(index, "0.1") == [2]
    assert rows(index, (big + 1, None)) == rows(index, (big + 1, float("inf"))) == [6, 7]
    assert rows(index, (-1.5, 0.1)) == rows(index, ("-2", "0.5")) == [0, 1, 2]
    assert rows(index, (1, 0)) == [] and rows(index, [(None, -1), (1, 1)]) == [0, 3, 4]


NUMBERS = st.integers() | st.floats(allow_nan=False)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(NUMBERS, NUMBERS)
def test_the_terms_of_numbers_are_in_their_order(a, b):
    first, second = number_term(a), number_term(b)
    assert (first + "t" < second, first == second) == (a < b, a == b)


def test_a_day_is_the_whole_day_in_japan():
    index = holding(
        datetime(2024, 3, 31, 23, 59, 59),
        APRIL,
        datetime(2024, 3, 31, 15, 30, tzinfo=UTC),
        datetime(2024, 4, 1, 23, 59, 59, 999_999),
        datetime(2024, 4, 1, 15, tzinfo=UTC),
        date.max,
    )
    for day in APRIL, (APRIL, APRIL), "2024/4/1", "令和6年4月1日", "20240401":
        assert rows(index, day) == [1, 2, 3]
    assert rows(index, (None, APRIL - timedelta(1))) == rows(index, "2024年3月") == [0]
    assert rows(index, ("2024-04", "2024")) == [1, 2, 3, 4]
    for moment in datetime(2024, 4, 1, 0, 30), "2024-03-31T15:30Z", "2024/4/1 0:30":
        assert rows(index, moment) == [2]
    assert rows(index, ("2024/4/1 0:00", "2024/4/1 0:00")) == [1]
    assert rows(index, ("9999-12-31", None)) == [5]


def test_text_that_spells_a_value_is_filtered_as_one():
    days = "2024/4/1", "2024/10/1 9:30", "令和6年9月30日(月)", "2024-09-30T15:00:00+00:00", "未定"
    index = holding(*days, "2024/2/30", "1/10/2024", "2024/10/1 9:30 UTC", "R6.9.1", "Sep 2, 2024")
    assert rows(index, ("2024-09-01", None)) == [1, 2, 3, 8, 9]
    assert rows(index, date(2024, 10, 1)) == [1, 3] and rows(index, "2024-04-01") == [0]
    assert rows(index, "未定") == [4] and index.get(0).metadata == {"v": "2024/4/1"}
    index = holding("9", "10", "1,000", "−５", "無料", "1.0E+03")
    assert rows(index, ("9", "999")) == [0, 1] and rows(index, [1000, -5]) == [2, 3, 5]
    assert rows(holding("2024/04/01 3:00:00 午後 GMT+9"), datetime(2024, 4, 1, 15)) == [0]
    assert rows(holding("TRUE", "false"), True) == [0]


def test_a_fields_type_may_vary():
    index = holding(1, "1", True, "一", APRIL, 2.5)
    assert (rows(index, 1), rows(index, True), rows(index, "一")) == ([0, 1], [2], [3])
    assert (rows(index, (0, None)), rows(index, (None, date.max))) == ([0, 1, 5], [4])
    assert rows(holding(None), (1, 2)) == rows(holding(None), "a") == []


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ({"分頼": "配送"}, "no field '分頼'; its fields are '分類', '料金', '日付'"),
        ("分類:配送", "must be a dict"),
        ({"分類": ("配送", "返品")}, "pass a list"),
        ({"分類": (1, 2)}, "holds text"),
        ({"料金": (1, 2, 3)}, "a tuple is a range"),
        ({"料金": "無料"}, "holds numbers"),
        ({"料金": True}, "holds numbers"),
        ({"料金": (1, APRIL)}, "a range needs"),
        ({"料金": {"gte": 1}}, "not a dict"),
        ({"料金": [[1]]}, "not a list"),
        ({"日付": ("4/1", None)}, "2024/4/1"),
        ({"日付": "1/4/2024"}, "holds dates"),
    ],
)
def test_a_filter_that_cannot_be_meant_is_refused(where, message):
    index = SearchIndex.build(None, ["猫"], metadata=[{"分類": "配送", "料金": 5, "日付": APRIL}])
    index.remove([0])  # A field stays known.
    index.rebuild()
    with pytest.raises(JanlpError, match=message):
        index.search("", where=where)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"titles": "題名"}, "titles must be a list"),
        ({"titles": ["題"]}, "more texts than the 1 rows of titles"),
        ({"titles": ["題"] * 3}, "more rows of titles"),
        ({"titles": ["題", 5]}, r"titles\[1\]"),
        ({"titles": ["題", "題" * 10_001]}, "limit"),
        ({"metadata": {"a": 1}}, "metadata must be a list"),
        ({"metadata": [{"a": 1}] * 3}, "more rows of metadata"),
        ({"metadata": [{"a": 1}, "a"]}, r"metadata\[1\].*dict"),
        ({"metadata": [{}, {1: "a"}]}, "name must be a str"),
        *[
            ({"metadata": [{}, {"a": value}]}, r"metadata\[1\]: in the field 'a'")
            for value in ({"b": 1}, [[1]], b"a", np.timedelta64(1, "ns"), "\ud800", 10**5000)
        ],
        ({"metadata": [{}, {"a": np.datetime64("10000-01-01")}]}, "years"),
        ({"metadata": pd.DataFrame([[1, 2]] * 2, columns=["a", "a"])}, "two columns"),
        ({"metadata": [{}, dict.fromkeys(map(str, range(1001)))]}, "limit"),
        ({"max_chars": 0}, "max_chars"),
    ],
)
def test_a_call_that_fails_changes_nothing(options, message):
    index = SearchIndex.build(None, ["猫"])
    with pytest.raises(JanlpError, match=message):
        index.add(["犬", "鳥"], [0, 1], **options)
    assert (list(index), index.fields) == ([(0, "猫", "", {})], [])


class Animals:
    def transform(self, texts):
        return [[any(animal in text for animal in "猫犬鳥"), 0.01] for text in texts]


def test_a_filter_holds_for_hits_by_meaning():
    index = SearchIndex(encoder=Animals())
    metadata = [{"v": 1}, {"v": 2}, {"v": 2}, {}]
    index.add(["猫", "犬", "机", "鳥"], titles=["", "", "鳥", ""], metadata=metadata)
    assert (rows(index, 2), rows(index, None), rows(index, 3)) == ([1, 2], [3], [])
    assert index.search("猫", where={"v": 2})["score"].tolist() == pytest.approx([0.25, 0.25])


@pytest.mark.parametrize("is_later", [False, True])
def test_masks_cover_titles_and_metadata(tmp_path, is_later):
    analyzer = Analyzer.for_matching(clean=Cleaner(personal="mask"))
    link = "https://example.com/faq"
    metadata = {"氏名": ["山口"], "電話番号": 9012345678, "備考": "090-1234-5678", "出典": link}
    metadata |= {
        "宛先": "zqx@zqx.jp",
        "山口さんの評価": 5,
        "生年月日": APRIL,
        "TEL": Decimal(9012345678),
    }
    index = SearchIndex(tmp_path, analyzer=None if is_later else analyzer)
    text = "■山口さんの件\n猫です。電話は090-\n1234-5678です。"
    index.add([text], titles=["山口さん 090-1234-5678"], metadata=[metadata], max_chars=20)
    if is_later:
        index.rebuild(analyzer)
    assert index.get(0).title == "NAME さん PHONE"
    assert index.get(0).metadata == {
        **{"氏名": ["NAME"], "電話番号": "PHONE", "備考": "PHONE", "出典": link},
        **{"宛先": "EMAIL", "NAME さんの評価": 5, "生年月日": "BIRTHDATE", "TEL": "PHONE"},
    }
    assert index.search("猫", where={"氏名": "山口"}).empty and index.search("山口 5678").empty
    shown = f"{index.search('猫 電話', per_id=None).values.tolist()} {index.fields}".encode()
    for held in shown, *(path.read_bytes() for path in tmp_path.iterdir()):
        assert not [each for each in ("山口", "1234-5678", "zqx@") if each.encode() in held]


def test_a_notebook_shows_titles_and_metadata_as_text():
    index = SearchIndex()
    index.add(["■<i>\n猫"], titles=["<u>猫"], metadata=[{"<s>": "<q>"}], max_chars=99)
    page = index.search("猫")._repr_html_()
    assert all(f"&lt;{tag}&gt;" in page and f"<{tag}>" not in page for tag in "iusq")
    assert page.count("猫</") == 2
