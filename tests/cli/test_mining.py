from pathlib import Path

import pandas as pd
import pytest

import janlp

REVIEWS = "reviews.csv -c 本文"


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("frequencies", janlp.frequencies),
        ("frequencies -k 7 --min-count 9", lambda t: janlp.frequencies(t, k=7, min_count=9)),
        ("keywords", janlp.keywords),
        ("word-pairs", janlp.word_pairs),
        ("word-pairs -k 3 --min-count 2", lambda t: janlp.word_pairs(t, k=3, min_count=2)),
        ("kwic 美味しい --width 3", lambda t: janlp.kwic(t, "美味しい", width=3)),
        ("cooccurrence", janlp.cooccurrence),
        (
            "cooccurrence --within text --measure NPMI -k 0 --max-terms 0",
            lambda t: janlp.cooccurrence(t, within="text", measure="npmi", k=None, max_terms=None),
        ),
        ("suggest-user-words --counts", janlp.suggest_user_words),
        ("suggest-synonyms --counts", janlp.suggest_synonyms),
    ],
)
def test_a_command_writes_the_functions_table_with_rows_from_1(run, line, call):
    run(f"{line} {REVIEWS} -o table.jsonl")
    expected = call(pd.read_csv("reviews.csv")["本文"])
    assert len(expected)
    if "row" in expected:
        expected["row"] += 1
    written = pd.read_json("table.jsonl", lines=True)
    pd.testing.assert_frame_equal(written, expected, check_dtype=False, atol=1e-6)


def test_group_terms_reads_the_group_column(run):
    table = "感想,満足度\n部屋が広い,満足\n部屋が狭い,不満\n"
    rows = run("group-terms -c 感想 -g 満足度", table.encode("cp932")).rows
    assert [(row["group"], row["term"]) for row in rows] == [("不満", "狭い"), ("満足", "広い")]


def test_a_flag_changes_only_its_own_option(run):
    rows = run("frequencies --stop-word 部屋", "部屋は広くない\n").rows
    assert [row["term"] for row in rows] == ["広い_NEG"]


def test_suggestions_load_as_they_are_written(run):
    texts = "顧客満足度と子供\n顧客満足度と子供\n子ども\n"
    run("suggest-user-words -o words.csv", texts)
    run("suggest-synonyms -o synonyms.csv", texts)
    line = "terms --pos nouns --user-words words.csv --synonyms synonyms.csv"
    assert run(line, "顧客満足度と子ども\n").out == "顧客満足度 子供\n"


def test_no_texts_give_a_header(run):
    result = run("frequencies")
    assert result.out.strip() == "term,pos,count,texts"
    assert "Nothing was found" in result.err


def test_report_writes_the_functions_page(run):
    assert run(f"report {REVIEWS} --group 評価 --clusters 4 -o out.html").out == ""
    table = pd.read_csv("reviews.csv")
    page = janlp.report(table["本文"], table["評価"], title="reviews.csv · 本文", n_clusters=4)
    assert Path("out.html").read_bytes() == page.html.encode()


def test_report_reads_standard_input(run):
    run("report --language en -o out.html", "部屋が広い\n")
    assert "<h1>Text report</h1>" in Path("out.html").read_text(encoding="utf-8")


def test_a_report_does_not_quote_what_it_was_told_to_mask(run):
    for flags, is_quoted in (
        ("--keep emails", True),
        ("", False),
        ("--mask emails", False),
        ("--remove emails", False),
    ):
        run(f"report {flags} -o out.html", "返事は taro@example.com に欲しい\n")
        assert ("example.com" in Path("out.html").read_text(encoding="utf-8")) == is_quoted


def test_a_report_that_fails_writes_nothing(fails):
    before = Path("reviews.csv").read_bytes()
    assert "every text is empty" in fails("report -c 感想 -o out.html", "ID,感想\n1,\n2,\n")
    assert "評価" in fails(f"report {REVIEWS} -g 満足度 -o out.html")
    assert "is the input" in fails(f"report {REVIEWS} -o ./reviews.csv")
    assert not Path("out.html").exists()
    assert Path("reviews.csv").read_bytes() == before


@pytest.mark.parametrize(
    "command",
    [
        "frequencies",
        "keywords",
        "group-terms -g 評価",
        "kwic 店",
        "cooccurrence",
        "word-pairs",
        "entities",
        "suggest-user-words",
        "suggest-synonyms",
        "vectors train",
    ],
)
def test_a_summary_never_replaces_its_input(fails, tmp_path, command):
    before = (tmp_path / "reviews.csv").read_bytes()
    assert "is the input" in fails(f"{command} reviews.csv -c 本文 -o ./reviews.csv")
    assert (tmp_path / "reviews.csv").read_bytes() == before


def test_a_stop_word_file_adds_to_the_built_in_list(run, tmp_path):
    (tmp_path / "stop.txt").write_text("部屋\n", encoding="utf-8")
    text = "部屋はとても広い\n"
    added = run("frequencies --stop-words stop.txt", text).rows
    assert [row["term"] for row in added] == ["広い"]
    alone = run("frequencies --stop-words none --stop-words stop.txt", text).rows
    assert [row["term"] for row in alone] == ["とても", "広い"]
