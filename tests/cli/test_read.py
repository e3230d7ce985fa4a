from pathlib import Path

import pytest

RUBY = "<ruby>{}<rp>(</rp><rt>{}</rt><rp>)</rp></ruby>".format


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", "<b>トウキョウヘ"),
        ("--as furigana", "<b>東京(とうきょう)へ"),
        ("--as romaji", "<b> tōkyō e"),
        ("--as slug --engine mecab", "b-tokyo-e"),
        ("--html", f"&lt;b&gt;{RUBY('東京', 'とうきょう')}へ"),
        ("--html --as romaji", RUBY("&lt;b&gt;東京へ", "&lt;b&gt; tōkyō e")),
    ],
)
def test_each_kind(run, flags, expected):
    result = run(f"read {flags}", "<b>東京へ\n\n").out
    assert result.replace("<ビー>", "<b>") == f"{expected}\n\n"


def test_a_table_gains_a_column(run):
    Path("in.csv").write_text("番号,名前\n1,髙橋\n", encoding="utf-8")
    assert run("read in.csv -c 名前").rows == [{"番号": "1", "名前": "髙橋", "reading": "タカハシ"}]


def test_a_page_keeps_the_text_as_text(run, fails):
    run("read -o out.html", "<script>猫</script>")
    page = Path("out.html").read_text(encoding="utf-8")
    assert '<meta charset="utf-8">' in page
    assert f"<p>&lt;script&gt;{RUBY('猫', 'ねこ')}&lt;/script&gt;</p>" in page
    assert "UTF-8" in fails("read -o out.html --output-encoding cp932", "猫", status=2)
    assert "is the input" in fails("read out.html -o out.html")
