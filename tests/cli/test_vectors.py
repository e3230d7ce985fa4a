from pathlib import Path

import pytest

from janlp import Analyzer, WordVectors
from janlp.files import read_texts

GLOVE = "走る 1 0\n歩く 4 3\n=猫 0 1\n酢橘 -1 0\n"


def test_training_equals_the_library_s(run):
    pytest.importorskip("gensim")
    flags = "--method SkipGram --size 8 --window 2 --min-count 3 --epochs 2 --seed 5 --pos nouns"
    assert "Saved" in run(f"vectors train reviews.csv -c 本文 -o v.janlp {flags}").err
    expected = WordVectors.train(
        read_texts("reviews.csv", column="本文"),
        method="skipgram",
        size=8,
        window=2,
        min_count=3,
        epochs=2,
        random_state=5,
        analyzer=Analyzer(pos="nouns"),
    )
    rows = run("vectors similar v.janlp 店員です -k 3").rows
    found = [(row["word"], float(row["similarity"])) for row in rows]
    assert found == [(word, round(cosine, 4)) for word, cosine in expected.most_similar("店員", 3)]


def test_standard_input_to_word2vec_text(run):
    pytest.importorskip("gensim")
    run("vectors train -o v.vec --size 4 --max-size 2", stdin="猫が走る\n猫も走った\n")
    assert Path("v.vec").read_text(encoding="utf-8").startswith("2 4\n猫 ")


def test_similar_reads_another_tool_s_file(run):
    Path("glove.txt").write_text(GLOVE, encoding="utf-8")
    rows = run(
        "vectors similar glove.txt 走った すだち -k 1 --engine sudachi --form normalized"
    ).rows
    assert [list(row.values()) for row in rows] == [
        ["走った", "歩く", "0.8"],
        ["すだち", "'=猫", "0.0"],
    ]


def test_errors(fails):
    Path("glove.txt").write_text(GLOVE, encoding="utf-8")
    assert "Did you mean '歩く'" in fails("vectors similar glove.txt 走る 歩む -o near.csv")
    assert not Path("near.csv").exists()
    assert "line 1" in fails("vectors similar reviews.csv 猫")
    assert "--output" in fails("vectors train reviews.csv -c 本文", status=2)
    assert "--column" in fails("vectors train reviews.csv -o v.janlp")
    assert "is the input" in fails("vectors similar glove.txt 走る -f csv -o glove.txt")


def test_a_binary_file_in_another_encoding(run, fails):
    rows = [word.encode("euc_jp") + b" " + b"\0\0\x80?" * 2 for word in ("走る", "歩く")]
    Path("old.bin").write_bytes(b"2 2\n" + b"\n".join(rows) + b"\n")
    assert "encoding" in fails("vectors similar old.bin 走る")
    assert run("vectors similar old.bin 走る --encoding euc-jp --top 1").rows[0]["word"] == "歩く"
