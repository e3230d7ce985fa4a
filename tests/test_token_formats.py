import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from janlp import Analyzer, Tokenizer
from janlp.errors import ArgumentError
from janlp.token_formats import format_tokens, join_terms, split_terms

AWKWARD = [
    "",
    "猫が走った。 New Yorkへ行く！",
    None,
    " 　\t",
    "㍿𠮷野家の\r\nｶﾞｽ代は\u20281,000.5円👨‍👩‍👧",
    "# a_b | _ \\ \x1b[31m\0",
    "",
]
PIECES = st.sampled_from([*"猫がｶﾞ㍿ 　\n\r\t\u2028\u200b\u0301ー1.。▁𠮷", "New York", "走った"])


def wakati_lines(tokenizer, texts):
    return [
        " ".join("".join("▁" if c.isspace() else c for c in word) for word in words)
        for words in map(tokenizer.wakati, texts)
    ]


def test_wakati_has_a_line_for_each_text_and_a_field_for_each_word(tokenizer):
    lines = list(format_tokens(AWKWARD, tokenizer=tokenizer))
    assert lines == wakati_lines(tokenizer, AWKWARD)
    assert [len(line.split()) for line in lines] == [len(tokenizer.wakati(t)) for t in AWKWARD]


@given(st.lists(st.lists(PIECES, max_size=12).map("".join), max_size=5))
def test_wakati_agrees_with_the_tokenizer_on_random_text(tokenizer, texts):
    assert list(format_tokens(texts, tokenizer=tokenizer)) == wakati_lines(tokenizer, texts)


def test_a_word_with_a_space_stays_one_field():
    lines = format_tokens(["New Yorkに行く"], tokenizer=Tokenizer("sudachi"))
    assert list(lines) == ["New▁York に 行く"]


def test_wakati_keeps_its_order_across_blocks_and_threads():
    texts = [f"{number}番の猫" + "あ" * 40 for number in range(13_000)]
    lines = list(format_tokens(texts, tokenizer=Tokenizer("char"), n_jobs=2))
    assert [line.replace(" ", "") for line in lines] == texts


def test_json_lines_hold_every_field(tokenizer):
    lines = format_tokens(AWKWARD, format="jsonl", tokenizer=tokenizer)
    for text, line in zip(AWKWARD, lines, strict=True):
        assert "\n" not in line
        tokens = [t._asdict() | {"pos": list(t.pos)} for t in tokenizer.tokenize(text)]
        assert json.loads(line) == {"text": text or "", "tokens": tokens}


def test_conllu_is_read_back_by_the_reference_parser(tokenizer):
    conllu = pytest.importorskip("conllu")
    written = "\n".join(format_tokens(AWKWARD, format="conllu", tokenizer=tokenizer))
    found = {}
    for sentence in conllu.parse(written):
        assert [word["id"] for word in sentence] == list(range(1, len(sentence) + 1))
        joined = "".join(w["form"] + " " * ("SpaceAfter" not in w["misc"]) for w in sentence)
        assert joined.strip() == sentence.metadata["text"]
        row = int(sentence.metadata["sent_id"].split("-")[0]) - 1
        found.setdefault(row, []).extend((w["misc"]["TokenRange"], w["upos"]) for w in sentence)
    expected = {
        row: [(f"{token.start}:{token.end}", token.upos) for token in tokens]
        for row, tokens in enumerate(map(tokenizer.tokenize, AWKWARD))
        if tokens
    }
    assert found == expected


def test_conllu_has_a_block_for_each_sentence():
    assert list(format_tokens(["猫。 犬"], format="conllu")) == [
        "# newdoc id = 1\n# sent_id = 1-1\n# text = 猫。\n"
        "1\t猫\t猫\tNOUN\t名詞-普通名詞-一般\t_\t_\t_\t_\t"
        "Reading=ネコ|SpaceAfter=No|TokenRange=0:1\n"
        "2\t。\t。\tPUNCT\t補助記号-句点\t_\t_\t_\t_\tTokenRange=1:2\n\n"
        "# sent_id = 1-2\n# text = 犬\n"
        "1\t犬\t犬\tNOUN\t名詞-普通名詞-一般\t_\t_\t_\t_\t"
        "Reading=イヌ|SpaceAfter=No|TokenRange=3:4\n"
    ]


def test_the_table_sends_no_control_character_to_the_terminal(tokenizer):
    table = "".join(
        format_tokens(["New\x1bYork\x1b[31mか\x07゛\x9b"], format="table", tokenizer=tokenizer)
    )
    assert "31" in table
    assert table.replace("\n", "").isprintable()


def test_an_unknown_format_is_refused_at_once():
    with pytest.raises(ArgumentError, match="'wakati', 'table'"):
        format_tokens(["猫"], format="xml")


@given(st.lists(st.text("猫a ▁\\_　\t\n\rn", min_size=1, max_size=5), max_size=5))
def test_terms_come_back_from_their_line(terms):
    line = join_terms(terms)
    assert split_terms(line + "\n") == terms
    assert "\n" not in line


def test_ngrams_and_words_with_spaces_come_back():
    terms = Analyzer(Tokenizer("sudachi"), ngram_range=(1, 2), negation=True)("New Yorkに行かない")
    assert any(" " in term for term in terms)
    assert len(join_terms(terms).split()) == len(terms)
    assert split_terms(join_terms(terms)) == terms
