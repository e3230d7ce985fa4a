"""The tables that are derived from dictionaries ship with their makers' notices."""

from pathlib import Path

import pytest

import janlp

SUDACHI = ["Works Applications", "NEologd", "Toshinori Sato", "TERMS AND CONDITIONS FOR USE"]


@pytest.mark.parametrize(
    ("table", "credits"),
    [
        ("spellings.txt", SUDACHI),
        ("lemmas.txt", SUDACHI),
        ("verbal_nouns.txt", SUDACHI),
        ("set_words.txt", [*SUDACHI, "Nara Institute"]),
        ("ipadic_classes.tsv", ["Nara Institute", "UniDic Consortium"]),
        ("long_vowel_*.txt", ["UniDic Consortium"]),
    ],
)
def test_a_derived_table_is_named_in_its_sources_notices(table, credits):
    data = Path(janlp.__file__).parent / "data"
    notices = [path.read_text(encoding="utf-8") for path in data.rglob("LICENSE-*")]
    own = "".join(notice for notice in notices if table in notice)
    assert list(data.rglob(table))
    assert [credit for credit in credits if credit not in own] == []
