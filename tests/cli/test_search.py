import sys
from pathlib import Path

import pytest

pytest.importorskip("tantivy")

FAQ = "番号,本文\nA1,引越しの手続き\nA2,=猫と泊まれます 090-1234-5678\n"
INDEX = "index faq.csv -c 本文 -o faq.index"


@pytest.fixture(autouse=True)
def faq(run):
    Path("faq.csv").write_text(FAQ, encoding="cp932")


def test_a_file_is_indexed_by_row_and_searched(run):
    assert "2 texts" in run(INDEX).err
    (row,) = run("search faq.index 引っ越し 方法 -f csv").rows
    assert (row["id"], row["text"], row["matches"]) == ("1", "引越しの手続き", "引越し")
    assert run("search faq.index ねこ -f csv").rows[0]["text"].startswith("'=")
    assert "No text" in run("search faq.index ザビャグリモ").err


def test_an_index_is_changed_only_on_request(run, fails):
    run(f"{INDEX} --id 番号")
    assert "--add or --replace" in fails(INDEX)
    assert "2 texts" in run(f"{INDEX} --id 番号 --add").err
    assert "3 texts" in run("index -o faq.index --add", "犬\n").err
    assert "1 texts" in run("index -o faq.index --replace", "鳥\n").err
    assert "--replace" in fails(f"{INDEX} --add --pos nouns")


@pytest.mark.parametrize(("more", "message"), [("A1,犬", "rows 1 and 3"), (",犬", "row 3")])
def test_a_bad_id_leaves_no_folder(fails, more, message):
    Path("faq.csv").write_text(FAQ + more, encoding="utf-8")
    assert message in fails(f"{INDEX} --id 番号")
    assert not Path("faq.index").exists()


def test_an_empty_row_needs_no_id(run):
    Path("faq.csv").write_text(FAQ + ",\n", encoding="utf-8")
    assert "2 texts" in run(f"{INDEX} --id 番号").err


def test_searching_makes_no_folder(fails):
    assert "not a search index" in fails("search typo 猫")
    assert not Path("typo").exists()


def test_an_index_brings_its_masks(run):
    run(f"{INDEX} --mask phones")
    run(f"{INDEX} --add")
    run(f"{INDEX} --add --mask phones")
    assert not any(b"1234-5678" in path.read_bytes() for path in Path("faq.index").iterdir())
    assert sum("PHONE" in row["text"] for row in run("search faq.index 猫").rows) == 3


def test_a_mask_hides_the_matches_too(run):
    run(INDEX)
    assert "5678" not in run("search faq.index 猫 5678 --mask phones").out


@pytest.mark.parametrize("flags", ["", "--pos nouns", "--mask emails", "--no-clean", "--keep urls"])
def test_a_mask_outlasts_replace(run, flags):
    run(f"{INDEX} --mask phones")
    assert "phones" in run(f"{INDEX} --replace {flags}").err
    assert not any(b"1234-5678" in path.read_bytes() for path in Path("faq.index").iterdir())


def test_a_mask_is_dropped_by_its_name(run, fails):
    run(f"{INDEX} --mask phones,emails")
    assert "--replace" in fails(f"{INDEX} --add --keep phones")
    assert run(f"{INDEX} --replace --keep phones").err.endswith("hides emails\n")
    assert "090-1234-5678" in run("search faq.index 猫").out


def test_a_damaged_index_is_one_line_of_error(run, fails):
    run(INDEX)
    file = next(Path("faq.index").glob("*.store"))
    file.write_bytes(b"\xff" * 20 + file.read_bytes()[20:])
    assert "faq.index is damaged" in fails("search faq.index 猫")


def test_labels_that_an_index_lacks_are_no_other_settings(run):
    Path("plain.csv").write_text("青空ラボ,固有名詞", encoding="utf-8")
    Path("labelled.csv").write_text("青空ラボ,組織名", encoding="utf-8")
    Path("texts.txt").write_text("青空ラボの枕", encoding="utf-8")
    run("index texts.txt -o made --user-words plain.csv")
    run("index texts.txt -o made --add --user-words labelled.csv")
    assert run("search made 青空ラボ").rows


TABLE = """番号,質問,回答,分類,更新日,"料金,税込",氏名
007,送料,全国に届けます。,配送,2024/4/1,"1,000",山口
008,返品,届いてから七日以内です。,a=b,令和6年10月1日,900,
009,届かないとき,,,,,
"""
FULL = "index faq.csv -o faq.index -c 回答 --title 質問 --metadata 分類,更新日 --metadata 料金,税込"


@pytest.fixture
def table(run):
    Path("faq.csv").write_text(TABLE, encoding="cp932")
    run(f"{FULL} --metadata 番号 --metadata 氏名")


def test_titles_and_metadata_are_shown_as_they_were_typed(run, table):
    (row,) = run("search faq.index 送料 -f csv").rows
    assert list(row.values())[2:] == [
        *("全国に届けます。", "送料", "全国に届けます。", "送料"),
        *("配送", "2024/4/1", "1,000", "007", "山口"),
    ]
    assert "山口" not in run("search faq.index 送料 --mask names").out


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ("分類=配送", "1"),
        ("分類＝配送 分類=a=b", "12"),
        ("分類=", "3"),
        ("番号=007", "1"),
        ("番号=7", ""),
        ("更新日=2024-04-01", "1"),
        ("更新日>=2024-05-01", "2"),
        ("更新日>=2024/4 更新日<=2024/10", "12"),
        ("料金,税込<=999 更新日=2024年", "2"),
        ("料金，税込≧900 料金，税込≦999", "2"),
    ],
)
def test_where_filters(run, table, conditions, expected):
    flags = " ".join(f"--where '{each}'" for each in conditions.split())
    rows = run(f"search faq.index '届ける 届く' -f csv {flags}").rows
    assert "".join(sorted(row["id"] for row in rows)) == expected


def test_a_wrong_condition_or_column_is_named(run, fails, table):
    assert "its fields are '分類'" in fails("search faq.index 猫 --where 種類=配送")
    assert "2024/4/1" in fails("search faq.index 猫 --where '更新日>=4/1'")
    for wrong in "分類", "'番号>5'", "'番号>='", "番号=1 --where '番号<=5'":
        assert "--where" in fails(f"search faq.index 猫 --where {wrong}", status=2)
    assert "種類" in fails("index faq.csv -c 回答 -o other --metadata 種類")
    assert not Path("other").exists()


def test_json_keeps_its_types(run):
    record = (
        '{"text": "猫", "id": 9007199254740993, "tags": ["a", "b"], "on": true, "more": {"a": 1}}'
    )
    Path("in.jsonl").write_text(record, encoding="utf-8")
    run("index in.jsonl -o made --metadata id,tags,on,more")
    found = run("search made 猫 -f jsonl --where tags=b --where on=true --where 'id>=2'").out
    assert '"id_2": 9007199254740993, "tags": ["a", "b"], "on": true' in found


def test_a_long_text_has_pieces_and_a_snippet(run):
    filler = "今朝はよく晴れて、遠くの山まで見えました。" * 5
    text = f"■天気\n{filler}猫がいた。{filler}猫には餌を\nやらないこと。{filler}\n■他\n猫だ。"
    Path("long.txt").write_text(text, encoding="utf-8")
    run("index long.txt --whole -o made --max-chars 340")
    first, second = run("search made '猫 餌' --per-id 2 -f csv").rows
    assert first["text"] == text[int(first["start"]) : int(first["end"])]
    assert (first["headings"], second["headings"]) == ("天気", "他")
    one = filler[:21]
    assert first["snippet"] == f"…{one}猫には餌を やらないこと。{one}…"


def test_a_terminal_shows_the_snippet_in_place_of_the_text(run, monkeypatch):
    run(INDEX)
    monkeypatch.setenv("TQDM_DISABLE", "1")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert list(run("search faq.index 猫").rows[0]) == ["id", "score", "matches", "snippet"]
    assert "text" in run("search faq.index 猫 -f csv").rows[0]


def test_a_cell_that_no_range_would_find_is_named(run):
    table = 'text,料金,棟\n猫,0,1号\n犬,"2500,5",2号\n鳥,未定,3号\n魚,500円,\n'
    Path("in.csv").write_text(table, "utf-8")
    said = run("index in.csv -o made --metadata 料金,棟").err
    assert "2 of the cells under '料金', as in row 2" in said and "棟" not in said


def test_where_finds_a_field_and_a_value_however_they_were_saved(run, fails):
    table = 'text,"ｸﾞﾙｰﾌﾟ\n（必須）",ID\n猫,ハ\u3099ッグ,a\n猫,バッグ,b\n猫,ﾊﾞｯｸﾞ,c\n'
    Path("in.csv").write_text(table, "utf-8")
    assert "two widths, as in row 3" in run("index in.csv -o made --metadata '#2,id'").err
    for value in "バッグ", "ハ\u3099ッグ":
        rows = run(f"search made 猫 --where 'グループ(必須)={value}'").rows
        assert sorted(row["ID"] for row in rows) == ["a", "b"]
    assert "two ways" in fails("search made 猫 --where id=a --where ID=b", status=2)


def test_a_filter_that_leaves_nothing_shows_how_values_are_written(run, table):
    said = run("search faq.index 送料 --where 料金,税込=1000 --where 氏名=a --mask names").err
    assert "under '料金,税込': '1,000'" in said and "under '氏名': 'NAME'" in said
    assert "Without" not in run("search faq.index ザビャグリモ --where 分類=配送").err


def test_adding_names_the_flags_that_it_was_not_given_again(run):
    run(f"{INDEX} --id 番号 --metadata 番号 --max-chars 9")
    assert "without --metadata, which" in run(f"{INDEX} --id 番号 --add --max-chars 9").err
    assert "without" not in run(f"{INDEX} --id 番号 --add --metadata 番号 --max-chars 5").err


def test_an_edited_file_of_a_folder_takes_its_own_place(run):
    Path("rules/人事").mkdir(parents=True)
    Path("rules/人事/休暇.txt").write_text("休暇は十日です。", encoding="cp932")
    Path("rules/README.md").write_text("返品などの規則", encoding="utf-8")
    for days in "七", "十":
        Path("rules/返品.md").write_text(f"# 返品\n窓口へ。返品は{days}日以内。", encoding="utf-8")
        run("index rules -o made --id path --max-chars 12 --add")
    rows = run("search made '返品 七日' --per-id 9 -f csv").rows
    assert sorted((row["id"], row["text"]) for row in rows if "返品" in row["text"]) == [
        ("返品.md", "# 返品\n窓口へ。"),
        ("返品.md", "返品は十日以内。"),
    ]
