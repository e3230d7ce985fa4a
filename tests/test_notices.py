"""The tables that are derived from dictionaries ship with their makers' notices."""

from pathlib import Path

import pytest

import janlp

DATA = Path(janlp.__file__).parent / "data"
NOTICES = [path.read_text(encoding="utf-8") for path in DATA.rglob("LICENSE-*")]
SUDACHI = ["Works Applications", "NEologd", "Toshinori Sato", "TERMS AND CONDITIONS FOR USE"]


@pytest.mark.parametrize(
    ("table", "credits"),
    [
        ("spellings.txt", SUDACHI),
        ("lemmas.txt", SUDACHI),
        ("verbal_nouns.txt", SUDACHI),
        ("set_words.txt", [*SUDACHI, "Nara Institute"]),
        ("ipadic_classes.tsv", ["Nara Institute", "UniDic Consortium"]),
        ("long_vowel_pairs.txt", ["UniDic Consortium"]),
        ("long_vowel_words.txt", ["UniDic Consortium"]),
        ("parts.txt", [*SUDACHI, "Nara Institute", "UniDic Consortium"]),
    ],
)
def test_a_derived_table_is_named_in_its_sources_notices(table, credits):
    own = "".join(notice for notice in NOTICES if table in notice)
    assert list(DATA.rglob(table))
    assert [credit for credit in credits if credit not in own] == []


def test_no_derived_table_lacks_a_notice():
    tables = (DATA / "words").iterdir()
    derived = [each.name for each in tables if b"scripts/derive_" in each.read_bytes()[:400]]
    assert len(derived) > 10
    assert [name for name in derived if name not in "".join(NOTICES)] == []
