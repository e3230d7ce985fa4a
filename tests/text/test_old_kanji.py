import pytest
from hypothesis import given
from hypothesis import strategies as st

from janlp import Normalizer, Tokenizer, normalize
from janlp.data import word_lines
from janlp.text.old_kanji import usual_kanji


@pytest.mark.parametrize(
    ("written", "usual"),
    [
        ("慶應義塾大學の櫻井", "慶応義塾大学の桜井"),
        ("橫濱の髙橋と山﨑と𠮷田", "横浜の高橋と山崎と吉田"),
        ("渡邊と渡邉と澤田", "渡辺と渡辺と沢田"),
        ("\ufa19\ufa4c", "神社"),
        ("藝術と辯護と花瓣と臺灣", "芸術と弁護と花弁と台湾"),
        ("齋藤と齊藤", "斎藤と斉藤"),
    ],
)
def test_old_and_variant_forms_become_the_usual_ones(written, usual):
    assert usual_kanji(written) == usual


@pytest.mark.parametrize("text", ["書斎で一斉に", "芸弁台竜", "嗤う疵と饑饉", "𩸽と😀", ""])
def test_other_characters_stay(text):
    assert usual_kanji(text) == text


def test_the_table_has_one_character_for_one_and_needs_one_pass():
    lines = list(word_lines("old_kanji"))
    characters = [character for line in lines for character in line]
    assert len(set(characters)) == len("".join(characters))
    assert all(usual_kanji("".join(line)) == line[0] * len(line) for line in lines)


@pytest.mark.parametrize(
    ("written", "usual"),
    [
        ("學問のスヽメ", "学問のススメ"),
        ("たゞ一つづゝ", "ただ一つづつ"),
        ("國々の部分々々と前々々回", "国国の部分部分と前前前回"),
        ("いろ〳〵、しみ〴〵", "いろいろ、しみじみ"),
        ("⿓とｽヽﾒとすゝ゛", "竜とススメとすず"),
        ("々、ゝ、サイコウヽ(^o^)", "々、ゝ、サイコウヽ(^o^)"),
    ],
)
def test_normalize_spells_out_only_when_asked(written, usual):
    assert normalize(written, old_kanji=True) == usual
    assert normalize("學々すゝ") == "學々すゝ"


@given(st.text("學学々〻かがはカｶゝゞヽヾ〳〴〵゛゜\u3099ー-(\u200b⿓", max_size=8))
def test_normalizing_twice_equals_normalizing_once(text):
    once = normalize(text, old_kanji=True)
    assert normalize(once, old_kanji=True) == once


@pytest.mark.parametrize("text", ["髙橋の學校", "ｶﾞｽと髙橋の學校"])
def test_tokens_keep_their_places(text):
    tokens = Tokenizer(normalizer=Normalizer(old_kanji=True)).tokenize(text)
    assert [text[token.start : token.end] for token in tokens[-3:]] == ["髙橋", "の", "學校"]
    assert [token.lemma for token in tokens[-3:]] == ["高橋", "の", "学校"]
