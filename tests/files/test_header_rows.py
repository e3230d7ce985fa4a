import csv
import json

import pandas as pd
import pytest

from janlp import read_table, read_texts, write_table
from janlp.errors import ArgumentError

ANSWERS = ["部屋が広い", "また来たい"]
QUALTRICS = [
    ["StartDate", "ResponseId", "Q1"],
    ["開始日", "回答ID", "ご感想を\nお書きください"],
    [
        '{"ImportId":"startDate","timeZone":"Asia/Tokyo"}',
        '{"ImportId":"_recordId"}',
        '{"ImportId":"QID1_TEXT"}',
    ],
]
MONKEY = [
    ["Respondent ID", "Collector ID", "目的", "", "", "", "Q1"],
    ["", "", "温泉", "食事", "仕事", "その他", "Open-Ended Response"],
]
EXPORTS = {
    "qualtrics": QUALTRICS,
    "qualtrics without import ids": QUALTRICS[:2],
    "qualtrics without questions": QUALTRICS[::2],
    "one column of qualtrics": [row[2:] for row in QUALTRICS],
    "surveymonkey": MONKEY,
    "some columns of surveymonkey": [row[2:] for row in MONKEY],
    "surveymonkey in japanese": [["回答者ID", "コレクターID", "Q1"], ["", "", "自由回答"]],
}
SUFFIXES = ["csv", "tsv", "xlsx", "jsonl", "parquet"]


def saved(folder, suffix, header):
    path = folder / f"export.{suffix}"
    rows = [*header, *(["7"] * (len(header[-1]) - 1) + [answer] for answer in ANSWERS)]
    if suffix == "xlsx":
        pd.DataFrame(map(pd.Series, rows)).to_excel(path, header=False, index=False)
    elif suffix in ("csv", "tsv"):
        with path.open("w", encoding="utf-16" if suffix == "tsv" else "utf-8", newline="") as file:
            csv.writer(file, delimiter="\t" if suffix == "tsv" else ",").writerows(rows)
    else:  # As pandas converts it.
        write_table(path, pd.read_csv(saved(folder, "csv", header), dtype=str))
    return path


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("export", EXPORTS)
def test_a_survey_tools_header_rows_are_no_answers(tmp_path, export, suffix):
    path = saved(tmp_path, suffix, EXPORTS[export])
    assert list(read_texts(path, column="Q1")) == ANSWERS
    assert [row[-1] for row in read_table(path)] == ANSWERS


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_column_is_found_by_its_question_or_choice(tmp_path, suffix):
    path = saved(tmp_path, suffix, QUALTRICS)
    assert list(read_texts(path, column="ご感想をお書きください")) == ANSWERS
    assert list(read_texts(saved(tmp_path, suffix, MONKEY), column="その他")) == ["7", "7"]


@pytest.mark.parametrize("header", [QUALTRICS, QUALTRICS[:2], QUALTRICS[::2], MONKEY])
def test_an_export_may_have_a_title_and_blank_lines(tmp_path, header):
    path = saved(tmp_path, "csv", [["調査結果"], header[0], [], *header[1:]])
    with read_table(path, columns=["Q1"]) as table:
        assert (table.title[0], list(table.texts("Q1"))) == ("調査結果", ANSWERS)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_header_rows_covers_any_other_layout(tmp_path, suffix):
    path = saved(tmp_path, suffix, [["ID", "Q1"], ["番号", "ご感想"], ["数値", "自由記述"]])
    for column in "Q1", "ご感想", "#2":
        assert list(read_texts(path, column=column, header_rows=3)) == ANSWERS
    path = saved(tmp_path, suffix, MONKEY)
    assert list(read_texts(path, column="Q1", header_rows=1)) == ["Open-Ended Response", *ANSWERS]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_header_rows_counts_as_a_spreadsheet_shows(tmp_path, suffix):
    header = [[], ["調査結果"], [], [], [], ["ID", "Q1"], ["番号", "ご感想を\nどうぞ"]]
    table = read_table(saved(tmp_path, suffix, header), header_rows=7)
    assert (table.header, list(table.texts("Q1"))) == (["ID", "Q1"], ANSWERS)


def test_excels_hint_is_no_row_and_a_table_may_have_no_header(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("sep=;\n1;良い\n2;悪い\n", encoding="utf-8")
    assert list(read_texts(path, column="#2", header_rows=0)) == ["良い", "悪い"]
    assert list(read_texts(path, column="#2", header_rows=1)) == ["悪い"]


@pytest.mark.parametrize("first", [["未定", "未定", "Response"], ["", "", "開始日"]])
def test_an_answer_is_not_taken_for_a_header(tmp_path, first):
    path = saved(tmp_path, "csv", [["StartDate", "Respondent ID", "Q1"], first])
    assert list(read_texts(path, column="Q1")) == [first[2], *ANSWERS]


def test_an_export_does_not_lose_its_questions_by_being_replaced(tmp_path):
    path = saved(tmp_path, "csv", QUALTRICS)
    with pytest.raises(ArgumentError, match="part of its header"):
        write_table(path, read_table(path))


@pytest.mark.parametrize(
    ("name", "rows"), [("a.csv", -1), ("a.csv", "2"), ("a.csv", True), ("a.txt", 1), ("a.jsonl", 0)]
)
def test_header_rows_is_refused_where_it_means_nothing(tmp_path, name, rows):
    (tmp_path / name).write_text(json.dumps({"text": "a"}), encoding="utf-8")
    with pytest.raises(ArgumentError, match="header_rows"):
        read_table(tmp_path / name, header_rows=rows)
