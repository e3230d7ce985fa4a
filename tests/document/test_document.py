"""One document under every task."""

import pytest

import janlp
from janlp import Analyzer, Cleaner, Tokenizer
from janlp.document.document import Documents
from janlp.engines.segmenter import Segmenter

TEXTS = [
    "<p>ﾊﾞｽが少ない。</p>駅から遠い",
    "",
    "了解です(^o^)部屋は広くなかった",
    "モーニング娘。が好き",
]


@pytest.fixture
def segmented(monkeypatch):
    """Every text that reaches an engine."""
    seen = []
    segment = Segmenter.segment

    def noting(self, texts, table=None):
        seen.extend(texts)
        return segment(self, texts, table)

    monkeypatch.setattr(Segmenter, "segment", noting)
    return seen


def test_sentences_are_those_of_the_cleaned_text_at_their_written_places():
    found = Analyzer(clean=True).document(TEXTS).sentences.tolist()
    assert [TEXTS[row][start:end] for row, start, end in found] == [
        "ﾊﾞｽが少ない。",
        "駅から遠い",
        "了解です(^o^)",
        "部屋は広くなかった",
        "モーニング娘。が好き",
    ]


def test_sentences_need_no_engine_and_words_need_it_once(segmented):
    plain, reading = Analyzer(), Analyzer.for_reading(clean=False)
    segmented.clear()
    document = plain.document(TEXTS)
    assert len(document.sentences) and not segmented
    blocks = [list(analyzer.block(document).lists()) for analyzer in (plain, reading)]
    assert segmented == TEXTS
    assert blocks == [list(map(analyzer, TEXTS)) for analyzer in (plain, reading)]


def test_a_negated_word_is_flagged_with_the_end_of_its_negation(tokenizer):
    analyzer = Analyzer(tokenizer, negation=True, clean=Cleaner())
    words = analyzer.words(analyzer.document(TEXTS))
    starts, ends = words.spans(*words.negated)
    assert words.bounds(words.negated[0]).tolist() == [0, 0, 0, 1, 1]
    assert TEXTS[2][starts[0] : ends[0]] == "広くなかった"


def test_the_report_cuts_each_text_once(segmented):
    texts = [f"{count}号室は狭かったが、風呂は悪くない。駅から遠い" for count in range(1, 13)]
    rules = {"風呂": "near(風呂-悪い_NEG)[b]"}
    report = janlp.report(texts, ["a", "b"] * 6, codes=rules)
    assert "狭い" in report.html
    assert sorted(text for text in segmented if "駅から" in text) == sorted(texts)


def test_kept_documents_give_what_their_texts_give():
    analyzer = Analyzer(clean=True)
    texts = TEXTS * 3000
    documents = Documents(analyzer.documents(texts))
    assert len(documents.blocks) > 1 and list(documents) == texts
    rules = {"a": "near(バス-少ない)[b]", "b": "広い_NEG"}
    assert janlp.apply_codes(documents, rules).equals(janlp.apply_codes(texts, rules))
    assert janlp.opinions(documents).equals(janlp.opinions(texts))


@pytest.mark.parametrize("cache", [False, True])
def test_ngrams_end_where_the_splitter_ends_a_sentence(cache):
    analyzer = Analyzer(pos="content", ngram_range=(2, 2), cache=cache, clean=True)
    texts = ["<b>ｶﾆ</b>が安いです 駅が近いです", "景色が\n良い", "「帰る。寝る。」と言う"]
    expected = [["カニ 安い", "駅 近い"], ["景色 良い"], []]
    assert list(map(analyzer, texts[:1])) == expected[:1]
    for _ in range(2):
        assert list(analyzer.analyze_batch(texts)) == expected


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_a_negation_goes_on_over_a_wrapped_line(tokenizer, line_break):
    analyzer = Analyzer(tokenizer, pos="content", negation=True)
    assert analyzer(f"スープが美味しく{line_break}ない") == ["スープ", "美味しい_NEG"]
    assert analyzer(f"予約が{line_break}できなかった") == ["予約_NEG"]
    assert "売店" in analyzer(f"・売店{line_break}ない物はない")
    label = janlp.sentiment([f"美味しく{line_break}ない"], analyzer=Analyzer(tokenizer))["label"]
    assert label.tolist() == ["negative"]


def test_a_negation_never_reaches_into_another_text():
    analyzer = Analyzer(Tokenizer(), pos="content", negation=True)
    assert list(analyzer.analyze_batch(["予約が", "できない"])) == [["予約"], ["できる_NEG"]]
