from pathlib import Path

import pytest

import janlp

SEVERAL = "text,label\n" + "".join(
    f'{text}{end},"{labels}"\n'
    for end in ("", "です", "と思う", "かも", "ようだ", "らしい")
    for text, labels in [
        ("部屋が狭い", "部屋"),
        ("風呂がぬるい", "風呂"),
        ("部屋が汚くて風呂も熱い", "風呂， 部屋"),
        ("駅から遠い", ","),
    ]
)


def test_a_cell_holds_several_labels(run):
    assert "micro-F1" in run("train -c text --label-separator , -o m.janlp", SEVERAL).out
    asked = "部屋が汚くて風呂も熱い\n風呂がぬるい\n駅から遠い\n"
    assert run("predict m.janlp -f text", asked).out == "部屋,風呂\n風呂\n\n"
    row = run("predict m.janlp --label-separator ';' --probabilities --explain 1", asked).rows[0]
    assert row["predicted"] == "部屋;風呂" and float(row["probability_風呂"]) > 0.5
    assert row["evidence"].startswith("部屋: ") and " / 風呂: " in row["evidence"]
    given = 'text,label\n風呂がぬるい,"部屋,風呂"\n部屋が狭い,部屋\n'
    assert run("evaluate m.janlp -c text --mistakes m.csv", given).out.startswith("accuracy 0.500")
    assert [row[:3] for row in janlp.read_table("m.csv")] == [["風呂がぬるい", "部屋,風呂", "風呂"]]


@pytest.mark.filterwarnings("default")
def test_labels_that_are_made_of_labels_are_pointed_out_once(run, fails):
    said = run("train -c text -o m.janlp", SEVERAL).err
    assert said.count("made of other labels") == 1
    assert "'風呂， 部屋'" in said and "--label-separator '，'" in said  # as it is typed there
    assert "trained with it" in fails("predict m.janlp --label-separator ,", "猫", status=2)
    assert "cannot be empty" in fails("train --label-separator ''", SEVERAL, status=2)


def test_label_issues_numbers_rows_as_the_file_does(run):
    header, *rows = janlp.read_table("reviews.csv").header, *janlp.read_table("reviews.csv")
    topic = header.index("話題")
    right, rows[0][topic] = rows[9][topic], ""
    rows[9][topic] = "価格" if right != "価格" else "料理"
    janlp.write_table("in.csv", janlp.Table(header, rows))
    issues = run("label-issues in.csv -c 本文 -l 話題 --top 3").rows
    assert len(issues) == 3 and list(issues[0]) == ["row", "label", "suggested", "score", "text"]
    assert ("10", right) in [(row["row"], row["suggested"]) for row in issues]
    before = Path("in.csv").read_bytes()
    run("label-issues in.csv -c 本文 -l 話題 -o in.csv", status=1)
    assert Path("in.csv").read_bytes() == before


def test_label_issues_with_several_labels(run):
    given = SEVERAL + "部屋が汚くて風呂も熱いな,風呂\n"
    first = run("label-issues -c text --label-separator ,", given).rows[0]
    assert (first["row"], first["label"], first["suggested"]) == ("25", "風呂", "部屋,風呂")


def test_a_model_brings_its_encoder(run, encoder):
    given = "text,label\n猫が鳴いた,動物\n犬が走る,動物\n電車が遅れた,交通\nバスに乗る,交通\n"
    run(f"train -c text --encoder {encoder.model} -o m.janlp", given)
    rows = run("predict m.janlp --explain 1", "ウサギ\n地下鉄\n").rows
    assert [row["predicted"] for row in rows] == ["動物", "交通"]
    assert "[encoder] (+" in rows[0]["evidence"]


def test_predict_abstains_under_the_least_confidence(run):
    run("train reviews.csv -c 本文 -l 話題 --no-score -o model.janlp")
    texts = "\n맛있어요.\n店員さんの対応が親切だった\n"
    line = "predict model.janlp --min-confidence 0.3"
    assert run(f"{line} -f text", texts).out == "\n\n接客\n"
    rows = run(f"{line} -f csv --probabilities --explain 1", texts).rows
    assert set(list(rows[-2].values())[1:]) == {""}
    assert all(rows[-1].values())
