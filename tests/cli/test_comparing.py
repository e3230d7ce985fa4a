from pathlib import Path

import pandas as pd
import pytest

READ = "in.csv -c 本文"


@pytest.fixture(autouse=True)
def survey(run):
    rows = [
        *[("2024/1/5", "冬", "蟹が美味しい"), ("令和6年1月9日", "冬", "雪と温泉")],
        *[("2024年7月1日", "夏", "海が綺麗"), ("2024-07-02", "夏", "海と温泉"), ("", "夏", "")],
    ]
    pd.DataFrame(rows * 20, columns=["日付", "季節", "本文"]).to_csv("in.csv", index=False)
    Path("rules.txt").write_text("*カニ\nカニ\n*風呂\n風呂 | 温泉\n", encoding="utf-8")


def test_codes_stand_beside_each_row(run):
    result = run(f"codes {READ} --codes rules.txt")
    assert [row["カニ"] + row["風呂"] for row in result.rows[:5]] == ["10", "01", "00", "01", ""]
    assert "風呂: 40 texts, 50.0%" in result.err


def test_crosstab_gives_all_that_its_test_needs(run):
    row = run(f"crosstab {READ} -g 季節 --codes rules.txt").rows[0]
    assert list(row.values())[:4] == ["カニ", "冬", "20", "0.5"]
    assert (row["total"], row["chi2"], row["p_value"]) == ("40", "24.066667", "9.30573e-07")


def test_trends_count_terms_and_say_what_changed(run):
    result = run(f"trends {READ} -d 日付 -t 海 -t カニ --freq quarter --changes changes.csv")
    assert list(result.rows[1].values()) == ["2024Q3", "海", "40", "1.0", "40"]
    assert result.err == "Rising since 2024Q3: 海\nFalling since 2024Q3: カニ\n"
    assert pd.read_csv("changes.csv")["term"].tolist() == ["海", "カニ"]


def test_topics_stand_beside_each_row(run):
    rows = run(f"topics {READ} -n 2 --summary topics.csv --remove-boilerplate").rows
    assert rows[2]["topic"] == rows[3]["topic"] != rows[0]["topic"]
    assert rows[4]["topic"] == rows[4]["share_1"] == ""
    assert pd.read_csv("topics.csv")["size"].sum() == 80


def test_a_files_own_topic_column_is_not_confused_with_the_mix(run):
    pd.read_csv("in.csv").assign(topic="own").to_csv("in.csv", index=False)
    row = run(f"topics {READ} -n 3").rows[0]
    assert list(row)[3:] == ["topic", "topic_2", "share_0", "share_1", "share_2"]


def test_boilerplate_is_removed_from_lines_and_cells(run):
    lines = "".join(f"{answer}。iPhoneから送信\n" for answer in "猫犬鳥")
    assert run("remove-boilerplate", lines).out == "猫。\n犬。\n鳥。\n"
    assert run(f"remove-boilerplate {READ}").rows[0]["body"] == "蟹が美味しい"


def test_frequencies_and_uses_come_by_group(run):
    assert [row["term"] for row in run(f"frequencies {READ} -g 季節 -k 1").rows] == ["温泉", "海"]
    rows = run(f"kwic 温泉 {READ} --group 季節 -k 1").rows
    assert [(row["group"], row["row"]) for row in rows] == [("冬", "2"), ("夏", "4")]


@pytest.mark.parametrize(
    "line", ["crosstab -g 季節", "trends -d 日付", "correspondence -g 季節", "topics -n 2"]
)
def test_a_command_draws_its_result(run, line):
    pytest.importorskip("matplotlib")
    assert run(f"{line} {READ} --plot out.PNG --language en").rows
    assert Path("out.PNG").read_bytes().startswith(b"\x89PNG")


def test_mistakes_are_named_and_nothing_is_lost(fails):
    assert "row 1" in fails(f"trends {READ} -d 季節")
    assert ".png" in fails(f"trends {READ} -d 日付 --plot out.csv", status=2)
    assert "only one of" in fails(f"trends {READ} -d 日付 -t 海 --codes rules.txt", status=2)
    assert "would be lost" in fails(f"trends {READ} -d 日付 --changes in.csv")
    assert "would be lost" in fails(f"codes {READ} --codes rules.txt -o rules.txt")


def test_codes_tells_of_many_texts_that_a_word_left_out(run):
    texts = ["バスで来た"] * 5 + ["バスケットをした"] * 4 + ["バスタブ"]
    pd.DataFrame({"本文": texts}).to_csv("in.csv", index=False)
    Path("rules.txt").write_text("*交通\nバス\n", encoding="utf-8")
    assert run(f"codes {READ} --codes rules.txt").err.splitlines() == [
        "交通: 5 texts, 50.0%",
        "交通: バス does not match バスケット, which 4 other texts have",
    ]
