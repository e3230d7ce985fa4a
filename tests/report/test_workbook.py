import re
import zipfile
from datetime import datetime

import openpyxl
import pandas as pd
import pytest

import janlp


@pytest.fixture(scope="module")
def path(full_report, tmp_path_factory):
    path = tmp_path_factory.mktemp("workbook") / "報告.XLSX"
    full_report.save(path)
    return path


@pytest.fixture(scope="module")
def sheets(path):
    return pd.read_excel(path, sheet_name=None)


def saved(report, folder):
    report.save(folder / "report.xlsx")
    return openpyxl.load_workbook(folder / "report.xlsx")


def test_each_table_is_a_sheet_with_a_frozen_header_widths_and_percentages(path):
    book = openpyxl.load_workbook(path)
    assert " ".join(book.sheetnames) == (
        "概要 クロス集計表 改善点 意見一覧 推移 テーマ・コードの増減 増えた語・減った語 コード "
        "クロス集計 頻出語 共起ネットワーク グループ グループの特徴語 対応分析 クラスター 全回答"
    )
    del book["クロス集計表"]
    for sheet in book:
        assert sheet.freeze_panes == "A2"
        assert sheet.auto_filter.ref == sheet.dimensions
        for heading, cell in zip(sheet[1], sheet[2], strict=True):
            assert (cell.number_format == "0.0%") == ("割合" in heading.value)
            if cell.value is not None:
                assert heading.alignment.horizontal == cell.alignment.horizontal
    assert book["全回答"].column_dimensions["D"].width > 60
    assert book["全回答"]["B2"].value == datetime(2024, 4, 1)


def test_the_sheet_of_rows_lines_up_with_the_file(sheets, survey, rules):
    rows, texts = sheets["全回答"], survey["ご感想"]
    assert rows["No."].tolist() == list(range(1, len(survey) + 1))
    assert rows["グループ"].dropna().equals(survey["年代"][texts.notna()])
    assert (rows["回答"].fillna("") != texts.fillna("")).sum() == 1  # its phone number
    labels = {"positive": "肯定的", "neutral": "中立", "negative": "否定的"}
    expected = janlp.sentiment(texts)["label"].map(labels)[texts.notna()]
    assert rows["回答の傾向"].dropna().tolist() == expected.tolist()
    codes = janlp.apply_codes(texts, rules)
    assert rows[codes.columns].astype("boolean").equals(codes)
    assert rows["クラスター"].notna().equals(texts.notna())


def test_the_tables_add_up_from_the_rows(sheets):
    rows = sheets["全回答"].dropna(subset="回答")
    assert sheets["クラスター"]["回答数"].sum() == sheets["推移"]["回答数"].sum() == len(rows)
    by_month = rows.groupby(rows["日付"].dt.to_period("M"))
    assert sheets["推移"]["不満（割合）"].tolist() == pytest.approx(
        by_month["不満"].mean().tolist()
    )
    assert sheets["推移"]["コード：風呂（件）"].tolist() == by_month["風呂"].sum().tolist()
    assert (
        sheets["グループ"]["要望（件）"].tolist() == rows.groupby("グループ")["要望"].sum().tolist()
    )
    listed = sheets["意見一覧"].groupby(["種類", "テーマ"])["No."].nunique()
    for kind in "不満", "要望", "好評":
        counts = sheets["改善点"].set_index("テーマ")[kind]
        assert counts[counts > 0].to_dict() == listed[kind].to_dict()


def test_the_cross_tab_is_that_of_the_function(sheets, survey, rules):
    table = janlp.crosstab(janlp.apply_codes(survey["ご感想"], rules), survey["年代"])
    own = sheets["クロス集計"]
    assert own[["コード", "グループ"]].values.tolist() == table[["code", "group"]].values.tolist()
    numbers = table[["texts", "share", "residual", "p_value"]].to_numpy()
    assert own[["該当する回答数", "割合", "調整済み残差", "p 値"]].to_numpy() == pytest.approx(
        numbers
    )


def test_the_banner_has_each_attribute_with_its_bases_shares_marks_and_counts(tmp_path):
    texts = ["温泉が狭い"] * 30 + ["朝だ"] * 30 + [""]
    purposes = [["湯", "食"]] * 20 + [["湯"]] * 10 + [["食"]] * 20 + [[]] * 11
    groups = pd.DataFrame({"性別": ["女", "男"] * 30 + ["女"], "目的": purposes})
    ids = pd.Series([f"{n:03}" for n in range(61)], name="回答ID")
    book = saved(janlp.report(texts, groups, codes={"不満": "温泉"}, ids=ids), tmp_path)
    rows = list(book["クロス集計表"].values)
    assert [[cell for cell in row if cell] for row in rows[:3]] == [
        ["性別", "目的（複数回答）"],
        ["項目", "全体", "女", "男", "湯", "食"],
        ["回答数（n）", 60, 30, 30, 30, 40],
    ]
    for label in "コード：不満", "不満：温泉が狭い":
        shares, counts = (row[1:] for row in rows if row[0] == label)
        assert shares == (0.5, 0.5, None, 0.5, None, 1, "▲", 0.5, "▼")
        assert counts == (30, 15, None, 15, None, 30, "▲", 20, "▼")
    assert book["クロス集計表"].freeze_panes == "C4"
    header, first, *_ = book["全回答"].values
    assert len(set(header)) == len(header)
    assert (header[:4], first[:4]) == (
        ("No.", "回答ID", "性別", "目的"),
        (1, "000", "女", "湯, 食"),
    )
    assert next(book["意見一覧"].iter_rows(2, values_only=True))[:2] == (1, "000")
    assert [row[:3] for row in book["グループ"].values][-1] == ("目的", "食", 40)


def test_users_text_stays_text(tmp_path):
    texts = ["=1+1 部屋が狭い", "+81", "007", "@SUM(A1)", "https://example.com", "a\x07\r\nb"] * 2
    report = janlp.report(texts, ["=A1", "001"] * 6, codes={"=B1": "部屋"}, title="=NOW()")
    book = saved(report, tmp_path)
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    assert [cell.value for cell in book["全回答"]["C"][1:6]] == texts[:5]
    assert {"=A1", "001", "=B1", "=NOW()"} <= {cell.value for cell in cells}


@pytest.mark.parametrize("suffix", ["html", "xlsx"])
def test_addresses_and_phone_numbers_are_masked_and_are_no_targets(tmp_path, suffix):
    texts = ["090-1234-5678が悪い", "taro@example.jpが遅い。部屋が狭い"] * 6
    groups, path = ["hana@example.jp", "本店"] * 6, tmp_path / f"report.{suffix}"

    def written(**options):
        named = {"codes": {"03-1234-5678": "部屋"}, "aspects": {"jiro@example.jp": ["部屋"]}}
        janlp.report(texts, groups, title="saburo@example.jp", **named, **options).save(path)
        if suffix == "html":
            return path.read_text(encoding="utf-8")
        with zipfile.ZipFile(path) as book:
            return "".join(book.read(name).decode() for name in book.namelist())

    masked = written()
    assert "1234-5678" not in masked
    assert "example.jp" not in masked
    assert "PHONEへの不満" not in masked
    assert "090-1234-5678" in written(mask=())


def test_a_text_too_long_for_a_cell_is_cut(tmp_path):
    text = "猫だ。" + "😀" * 17_000
    cell = saved(janlp.report([text]), tmp_path)["全回答"]["B2"].value
    assert cell == text[: len(cell) - 1] + "…"
    assert len(cell) > 15_900


def test_a_sheet_with_nothing_to_hold_is_left_out(tmp_path):
    book = saved(janlp.report(["猫"], language="en"), tmp_path)
    assert book.sheetnames == ["Overview", "Frequent terms", "All texts"]


@pytest.mark.parametrize(
    "wish",
    [
        "駐車場は有料にすべきではない",
        "駐輪場があればよかった",
        "駐車場はこれから先も平日でも休日でも昼でも夜でも有料にすべきではないと思う",
    ],
)
def test_a_request_is_quoted_whole_on_the_page_and_in_the_workbook(wish, tmp_path):
    report = janlp.report([wish, f"{'駅から歩いた。' * 20}{wish}。{'駅まで歩いた。' * 20}"])
    book = saved(report, tmp_path)
    assert f"「{wish}」" in report.html
    assert f"「{wish}」" in [cell.value for cell in book["改善点"][2]]
    short, long = (row[-1] for row in list(book["意見一覧"].values)[-2:])
    assert short == wish
    assert re.fullmatch(f"…(駅から歩いた。)+{wish}。(駅まで歩いた。)+…", long)
