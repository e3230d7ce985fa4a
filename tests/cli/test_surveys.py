"""Coding goes round: out to a spreadsheet, and back with a person's corrections."""

import io
import re
from pathlib import Path

import pandas as pd
import pytest

from janlp.plot.style import wording

pytestmark = pytest.mark.filterwarnings("ignore:counts are too small")

# Row 002 has the text of 001, and the correction gives only 002 the code 風呂.
SURVEY = """\
ID,日付,年代,目的,本文,再訪
001,2024-01-05,20代,"温泉, 食事",特になし,1
002,2024-01-06,30代,温泉,特になし,0
003,2024-02-01,20代,食事,温泉が最高😀,1
004,2024-02-02,30代,"食事, 景色",朝食が冷たい〜,0
005,2024-02-03,20代,景色,,1
006,2024-02-04,30代,温泉,=風呂が狭い。電話は090-1234-5678,1
"""
COUNTS = {"風呂": [1, 2], "食事": [0, 0], "価格": [0, 1]}
CROSSTAB = "crosstab in.csv -c 本文 -g 年代"


def frame(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


def corrected(table):
    """Tick one cell, empty another, add a code and a note, and sort."""
    table = table.astype(object).assign(メモ="", 価格="")
    table.loc[1, "風呂"], table.loc[3, "食事"] = "○", ""
    table.loc[3, ["メモ", "価格"]] = "要確認", "１"
    return table[::-1]


@pytest.fixture
def coded(run):
    Path("in.csv").write_text(SURVEY, encoding="utf-8")
    Path("rules.txt").write_text("*風呂\n風呂 | 温泉\n*食事\n朝食\n", encoding="utf-8")
    return corrected(frame(run("codes in.csv -c 本文 --codes rules.txt").out))


def counts(result, column="texts"):
    table = frame(result.out).astype({column: int})
    return table.groupby("code")[column].agg(list).to_dict()


def as_excel_saves(table, path):
    """Ids lose their zeros, dates change, and CP932 has no emoji."""
    table = table.assign(ID=table["ID"].str.lstrip("0"), 日付=table["日付"].str.replace("-0", "/"))
    table.to_csv(path, index=False, encoding="cp932", errors="replace")


@pytest.mark.parametrize("source", ["in.csv", "coded.xlsx", "- --input-format csv"])
def test_corrected_codes_are_counted_and_the_surveys_own_column_is_not(run, coded, source):
    coded.to_excel("coded.xlsx", index=False)
    stdin = coded.to_csv(index=False)
    result = run(f"crosstab {source} -c 本文 -g 年代 --codes coded.xlsx", stdin)
    assert counts(result) == COUNTS
    assert counts(result, "total")["価格"] == [2, 3]
    assert "for codes: '風呂', '食事', '価格'\nLeft out '再訪', 'メモ'." in result.err


@pytest.mark.parametrize(
    ("dropped", "flags"),
    [([], ""), (["ID"], ""), ([], "--id ID"), (["本文", "年代", "日付"], "--id ID")],
)
def test_rows_are_found_after_excel_has_saved_them(run, coded, dropped, flags):
    as_excel_saves(coded, "coded.csv")
    table = pd.read_csv("coded.csv", dtype=str, encoding="cp932").drop(columns=dropped)
    table.loc[len(table), "風呂"] = "3"  # a sum
    table.to_csv("coded.csv", index=False, encoding="cp932")
    result = run(f"{CROSSTAB} --codes coded.csv {flags}")
    assert counts(result) == COUNTS
    assert "such as" not in result.err


def test_a_deleted_row_counts_in_no_share_and_a_filtered_input_keeps_its_codes(run, coded):
    coded.drop(0).to_csv("coded.csv", index=False)
    result = run(f"{CROSSTAB} --codes coded.csv")
    assert (counts(result), counts(result, "total")["風呂"]) == (COUNTS, [1, 3])
    assert "coded.csv: 1, such as row 1 of the input" in result.err
    frame(SURVEY)[1:4].to_csv("in.csv", index=False)
    result = run(f"{CROSSTAB} --codes coded.csv")
    assert counts(result)["風呂"] == [1, 1]
    assert "does not have: 1" in result.err


@pytest.mark.parametrize("ids", [["1"] * 6, ["", "", "3", "4", "5", "6"], ["1.2E+17"] * 6])
def test_the_texts_make_up_for_bad_ids(run, coded, ids):
    coded.assign(ID=ids).to_csv("coded.csv", index=False)
    assert counts(run(f"{CROSSTAB} --codes coded.csv --id ID")) == COUNTS


@pytest.mark.parametrize("flags", ["", "--id ID"])
def test_a_text_may_be_mended(run, coded, flags):
    coded.replace("朝食が冷たい〜", "朝食が冷たい。").replace(
        "温泉が最高😀", "温泉が最高だ"
    ).to_csv("coded.csv", index=False)
    assert counts(run(f"{CROSSTAB} --codes coded.csv {flags}")) == COUNTS


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        (lambda t: t[["本文", "風呂"]], "", "same text and other codes; name a column of ids"),
        (lambda t: t[["ID", "風呂"]], "", "named with --id"),
        (lambda t: t[["ID", "風呂"]].replace("004", "003"), "--id ID", "id '003' too"),
        (lambda t: t[["ID", "風呂"]].replace("004", ""), "--id ID", "row 3: .* it has no id"),
        (lambda t: t[["ID", "風呂"]].replace("004", "9"), "--id ID", "input has no id '9'"),
        (lambda t: t[["ID", "風呂"]].assign(ID="1.2E+17"), "--id ID", "rounded its id"),
        (lambda t: t.assign(本文=t["本文"].to_numpy()[::-1]), "--id ID", "only some columns"),
        (lambda t: t.assign(本文="別の質問への回答"), "--id ID", "another question"),
        (lambda t: t.assign(本文="別の質問への回答"), "", "text is not in the input"),
        (lambda t: t.replace("○", "2"), "", "row 5: the column '風呂' holds '2'"),
        (lambda t: t[["ID", "本文"]], "", "no column of codes"),
    ],
)
def test_a_doubt_is_an_error_that_names_its_cause(run, coded, change, flags, message):
    change(coded).to_csv("coded.csv", index=False)
    error = run(f"{CROSSTAB} --codes coded.csv {flags}", status=1).err
    assert re.search(message, error), error


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t.replace({"風呂": {"1": "○", "0": ""}}),
        lambda t: t.replace({"風呂": {"1": "はい", "0": "いいえ"}}),
        lambda t: t.drop(4).replace({"再訪": {"1": "はい", "0": "いいえ"}}),
        lambda t: t.drop(4).replace({"再訪": {"0": "2"}}),
        lambda t: t.drop(4)[["本文", "再訪", "年代", "風呂", "食事", "メモ", "価格"]],
    ],
)
def test_the_codes_are_told_from_the_questions_in_one_file(run, coded, change):
    change(coded).to_csv("in.csv", index=False)
    assert counts(run(f"{CROSSTAB} --codes in.csv")) == COUNTS


def test_code_chooses_the_columns(run, fails, coded):
    coded.to_csv("coded.csv", index=False)
    result = run(f"{CROSSTAB} --codes coded.csv --code 再訪 --code 価格")
    assert (counts(result), result.err) == ({"再訪": [2, 1], "価格": [0, 1]}, "")
    assert "--code needs" in fails(f"{CROSSTAB} --codes rules.txt --code 風呂", status=2)


@pytest.mark.parametrize(
    "rules",
    [
        "ID,コード,条件,使用\n1,風呂,温泉,○\n",
        "風呂,温泉\n食事,朝食,夕食,なし\n",
    ],
)
def test_a_table_of_rules_is_still_rules(run, coded, rules):
    Path("rules.csv").write_text(rules, encoding="utf-8")
    assert counts(run(f"{CROSSTAB} --codes rules.csv --id ID"))["風呂"] == [1, 0]


def test_trends_and_the_map_take_corrected_codes(run, coded):
    coded.to_csv("coded.csv", index=False)
    rows = run("trends in.csv -c 本文 -d 日付 --codes coded.csv").rows
    assert [(row["texts"], row["total"]) for row in rows[:2]] == [("1", "2"), ("2", "3")]
    rows = run("correspondence in.csv -c 本文 -g 目的 --codes coded.csv").rows
    assert {row["name"] for row in rows} == {"温泉", "食事", "景色", "風呂", "価格"}


@pytest.mark.parametrize("language", ["ja", "en"])
def test_the_reports_workbook_comes_back(run, coded, language):
    run(f"report in.csv -c 本文 -g 再訪 --codes rules.txt --language {language} -o report.xlsx")
    sheets = pd.read_excel("report.xlsx", None, dtype=str, keep_default_na=False)
    name = wording(language)["all_answers"]
    sheets[name] = corrected(sheets[name])
    with pd.ExcelWriter("report.xlsx") as book:
        for title, sheet in sheets.items():
            sheet.replace("^=", "", regex=True).to_excel(book, sheet_name=title, index=False)
    sheets[name].to_csv("sheet.csv", index=False, encoding="cp932", errors="replace")
    for path in "report.xlsx", "sheet.csv":
        assert counts(run(f"{CROSSTAB} --codes {path}")) == COUNTS


def test_the_report_carries_ids_attributes_and_corrections(run, coded):
    """The ids and a code are named as the workbook's own columns are, and a row is deleted."""
    ids = dict(zip(frame(SURVEY)["ID"], ["006", "005", "09012345678", "3", "2", "1"], strict=True))
    for table, path in (frame(SURVEY), "in.csv"), (coded.drop(0), "coded.csv"):
        table = table.assign(ID=table["ID"].map(ids))
        table.rename(columns={"ID": "No.", "価格": "不満"}).to_csv(path, index=False)
    run("report in.csv -c 本文 --id No. -g 年代 -g 目的 --codes coded.csv -o report.xlsx")
    rows = pd.read_excel("report.xlsx", "全回答", dtype=object, keep_default_na=False)
    assert rows.iloc[:, 1].tolist() == list(ids.values())
    assert rows["風呂"].tolist() == ["", 1, 1, 0, "", 1]
    assert "温泉" in pd.read_excel("report.xlsx", "クロス集計表").to_numpy()
    expected = {"風呂": [1, 2], "食事": [0, 0], "不満": [0, 1]}
    for line in f"{CROSSTAB} --id No.", "crosstab report.xlsx -c 回答 -g 年代":
        assert counts(run(f"{line} --codes report.xlsx")) == expected


def test_several_attributes_and_multi_select_answers(run, fails, coded):
    line = f"{CROSSTAB} -g 目的 --codes rules.txt"
    result = run(line)
    totals = {(row["attribute"], row["group"]): row["total"] for row in result.rows}
    assert totals == {
        **{("年代", "20代"): "2", ("年代", "30代"): "3"},
        **{("目的", "温泉"): "3", ("目的", "食事"): "3", ("目的", "景色"): "1"},
    }
    assert "Split '目的' into its choices: '温泉', '食事', '景色'." in result.err
    assert "温泉, 食事" in [row["group"] for row in run(f"{line} --no-split 目的").rows]
    assert "--group" in fails(f"{line} --split 再訪", status=2)


def test_split_overrules_a_column_that_looks_like_one_choice(run):
    survey, line = "目的,本文\n温泉、食事,猫\n温泉,犬\n", "crosstab -c 本文 -g 目的 -t 猫"
    result = run(line, survey)
    assert [row["group"] for row in result.rows] == ["温泉", "温泉、食事"]
    assert "add --split '目的'" in result.err
    assert [row["total"] for row in run(f"{line} --split 目的", survey).rows] == ["2", "1"]


def test_a_row_keeps_its_id_as_text(run, coded):
    run("kwic 温泉 in.csv -c 本文 -g 年代 --id ID -o uses.xlsx")
    uses = pd.read_excel("uses.xlsx", dtype=object)
    assert uses[["row", "ID", "group"]].values.tolist() == [[3, "003", "20代"]]
    rows = run("keywords in.csv -c 本文 --id '#1'").rows
    assert {(row["row"], row["ID"]) for row in rows} >= {("3", "003"), ("6", "006")}
    assert "repeats another's: 4" in run("kwic 温泉 in.csv -c 本文 --id 年代").err
