"""The kinds of entry in the tables that scripts/derive_keys.py writes."""

from functools import cache

import pytest

from janlp.data import word_lines
from janlp.document.spellings import match_key, word_key


@cache
def table(name):
    return {first: rest for first, *rest in word_lines(name)}


def nouns_in(word):
    parts = table("parts").get(match_key(word), [])
    return {word_key(part.split("=")[-1]) for part in parts}


@pytest.mark.parametrize(
    "pair",
    [
        "土産物/土産",
        "清酒/酒",
        "座席/席",
        "鯖缶/鯖",
        "駅ナカ/駅",
        "ざるそば/蕎麦",
        "毛ガニ/蟹",
        "マイクロバス/バス",
        "ガイドブック/ガイド",
        "トイレットペーパー/トイレ",
        "永平寺/寺",
    ],
)
def test_a_noun_that_keeps_its_meaning_is_a_part(pair):
    word, noun = pair.split("/")
    assert word_key(noun) in nouns_in(word)


@pytest.mark.parametrize(
    "pair",
    [
        "洒落/酒",
        "皮肉/肉",
        "基本/本",
        "水曜/水",
        "勝手/手",
        "海外/海",
        "東京都/京都",
        "小松/松",
        "バスケット/バス",
        "スピーカー/カー",
        "カーペット/ペット",
        "アップデート/デート",
        "ジャパン/パン",
    ],
)
def test_mere_letters_are_no_part(pair):
    word, noun = pair.split("/")
    assert word_key(noun) not in nouns_in(word)


def test_each_part_is_a_stretch_of_its_word():
    lines = table("parts").items()
    assert [word for word, parts in lines if any(p.split("=")[0] not in word for p in parts)] == []


def test_kana_stand_for_nouns_in_their_usual_reading():
    nouns = table("kana_nouns")
    assert (nouns["そば"], nouns["ずし"], nouns["といれ"]) == (["蕎麦"], ["寿司"], ["トイレ"])
    assert nouns.keys().isdisjoint(["こと", "もの", "とき", "バス", "タイマ"])


@pytest.mark.parametrize("pair", ["回る/周る", "回れる/まわれる", "人/ひと", "楽しみ/愉しみ"])
def test_rare_spellings_are_one_word(pair):
    assert len(set(map(word_key, pair.split("/")))) == 1


@pytest.mark.parametrize("pair", ["乗る/載る", "見る/診る", "勘当/かんどう", "凍り/氷"])
def test_spellings_with_senses_of_their_own_stay_apart(pair):
    assert len(set(map(word_key, pair.split("/")))) == 2
