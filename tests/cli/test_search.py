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
    assert run("search faq.index 猫").out.count("PHONE") == 3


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
