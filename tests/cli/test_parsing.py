import csv
import json
import re
from pathlib import Path

import pandas as pd
import pytest

import janlp

PHRASE = re.compile(r"\* (\d+) (-?\d+)D (\d+)/(\d+) -?\d+\.\d{6}")
TRICKY = 'EOS\n* 0 1D 0/1 0.0\n猫\tが,"走る"\r\n\x1b[1m犬\u2028だ。New York\n\nEOS'


def sentences(out):
    """Read the lattice format as CaboCha's users do: each sentence's phrases, with their words."""
    found, phrases = [], []
    for line in out.splitlines():
        if line == "EOS":
            found.append(phrases)
            phrases = []
        elif line.startswith("* "):
            number, head, core, tail = map(int, PHRASE.fullmatch(line).groups())
            assert number == len(phrases)
            phrases.append((head, core, tail, []))
        else:
            surface, features, tag = line.split("\t")
            [features] = csv.reader([features])
            assert len(features) == 9
            phrases[-1][3].append((surface, features, tag))
    assert not phrases
    return found


@pytest.mark.parametrize("flags", ["", "--dictionary ipadic", "--engine sudachi"])
def test_the_lattice_format(run, flags):
    first, second, empty = sentences(run(f"parse {flags}", "東京に行った。猫が走る\n\n").out)
    assert [phrase[:3] for phrase in first] == [(1, 0, 1), (-1, 0, 1)]
    assert [phrase[:3] for phrase in second] == [(1, 0, 1), (-1, 0, 0)]
    assert [(word, tag) for word, _, tag in first[0][3]] == [("東京", "B-PLACE"), ("に", "O")]
    word, features, _ = first[1][3][0]
    assert (word, features[0], features[6], features[7]) == ("行っ", "動詞", "行く", "イッ")
    assert empty == []


def test_a_name_of_several_words_has_one_opening_tag(run):
    [phrases] = sentences(run("parse", "東京都に住んでいる").out)
    assert [tag for _, _, tag in phrases[0][3]] == ["B-PLACE", "I-PLACE", "O"]


def test_text_that_looks_like_the_format_stays_text(run):
    flags = "--whole --user-word 'New York' --user-word '* 0'"
    found = sentences(run(f"parse {flags}", TRICKY).out)
    words = [word for phrases in found for phrase in phrases for word, _, _ in phrase[3]]
    assert words[0] == words[-1] == "EOS"
    assert "New▁York" in words
    assert "".join(words).replace("▁", "").replace("\\x1b", "") == re.sub(r"[\s\x1b]", "", TRICKY)


def test_json_lines_hold_what_parse_gives(run):
    Path("a.jsonl").write_text(json.dumps({"id": 7, "text": TRICKY}), encoding="utf-8")
    document = janlp.parse(TRICKY)
    assert json.loads(run("parse a.jsonl -f jsonl").out) == {
        "id": 7,
        "text": TRICKY,
        "phrases": [each._asdict() for each in document.phrases],
        "entities": [each._asdict() for each in document.entities],
    }
    first, empty = map(json.loads, run("parse -f jsonl", "東京に行く\n\n").out.splitlines())
    assert first["entities"] == [{"text": "東京", "start": 0, "end": 2, "label": "PLACE"}]
    assert empty == {"text": "", "phrases": [], "entities": []}


def test_the_suffix_chooses_the_format(run):
    for suffix in "txt", "jsonl", "parquet", "csv":
        run(f"parse -c 本文 -o out.{suffix}", "ID,本文\n1,猫が走る\n")
    assert len(sentences(Path("out.txt").read_text(encoding="utf-8"))) == 1
    for table in pd.read_json("out.jsonl", lines=True), pd.read_parquet("out.parquet"):
        assert [phrase["text"] for phrase in table["phrases"][0]] == ["猫が", "走る"]
    assert pd.read_csv("out.csv").values.tolist() == [
        [1, "猫が走る", 0, "猫が", 0, 2, 1, -1],
        [1, "猫が走る", 1, "走る", 2, 4, -1, 0],
    ]


def test_a_config_file_sets_the_tokenizer(run):
    Path("a.toml").write_text('[tokenizer]\nuser_words = ["赤い風船"]', encoding="utf-8")
    assert "\n赤い風船\t" in run("parse --config a.toml", "赤い風船を見た").out
    assert run("word-pairs --config a.toml", "赤い風船を買う").rows[0]["word"] == "赤い風船"


def test_entities_count_rows_from_1_and_list_no_placeholder(run):
    texts = "部屋が狭い\n東京に住む佐々木さんは090-1234-5678だ\n"
    assert run("entities --mask names,phones", texts).rows == [
        {"row": "2", "text": "東京", "label": "PLACE", "start": "0", "end": "2"}
    ]


def test_the_lattice_never_replaces_a_table(fails):
    Path("table.txt").write_text("ID,本文\n1,猫\n", encoding="utf-8")
    assert "is the input" in fails("parse table.txt --input-format csv -c 本文 -o table.txt")
