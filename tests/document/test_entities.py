"""Dates and amounts by rule, labels that user words declare, and which of them wins."""

import pickle
import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from janlp import Analyzer, Classifier, Normalizer, Tokenizer
from janlp.document.document import DocumentBlock
from janlp.document.parsing.entities import LABELS
from janlp.document.parsing.names import Names
from janlp.document.parsing.syntax import Syntax


def marked(texts, tokenizer=None, names=()):
    """Write each entity as <text LABEL>. The model is taken to find `names` in the first text."""
    syntax = Syntax(DocumentBlock(texts, (tokenizer or Tokenizer()).segmenter))
    every = np.arange(len(syntax.words))
    _, starts, ends = syntax.spans(every, every).tolist()
    runs = [
        (starts.index(at := texts[0].index(name)), ends.index(at + len(name)), LABELS.index(label))
        for name, label in names
    ]
    syntax.names = Names(*np.array(runs, np.int64).reshape(-1, 3).T)
    texts = list(texts)
    for row, start, end, label in np.array(syntax.entities).T.tolist()[::-1]:
        text = texts[row]
        texts[row] = f"{text[:start]}<{text[start:end]} {LABELS[label]}>{text[end:]}"
    return texts


def plain(texts):
    return [re.sub(r"<| [A-Z]+>", "", text) for text in texts]


AMOUNTS = [
    "<2024/1/15 DATE> <10:30 TIME>に注文",
    "<2024-01-15 DATE>T<10:30:00 TIME>",
    "<2024.1.15 DATE>-<2024.1.20 DATE>",
    "<１月１５日（月） DATE>の<午後３時半 TIME>から",
    "<来週の月曜 DATE>に<¥1,200 MONEY>を払う",
    "ｾｰﾙは<㍻30年4月 DATE>まで",
    "<令和元年五月一日 DATE>、<二〇二四年 DATE>",
    "<昨日 DATE>と<今日 DATE>と<3年前 DATE>",
    "<15日 DATE>に届き、<5/3 DATE>に返した",
    "<今年の夏 DATE>と<3月末 DATE>と<江戸時代後期 DATE>",
    "<今日 DATE>中に<10:00 TIME>～<17:00 TIME>の間で",
    "<来年 DATE>春日部へ行く",
    "約<3万5千円 MONEY>か<$5 MONEY>か<￥５００ MONEY>",
    "<税込1,980円 MONEY>と<980円(税抜) MONEY>",
    "<3〜5万円 MONEY>の<３０％ PERCENT>、<3割 PERCENT>引き、<20% PERCENT>OFF",
    "送料(<¥500 MONEY>)、<3月1日(金) DATE>、<3月1日 DATE>~<3日 DATE>",
    "",
    "3日間、2時間、十分、一時的、一時停止、1泊2日、1日に2回、3年保証、100年の歴史",
    "1/2カップ、星4/5、16:9、円形、十割そば、関東一円",
    "03-1234-5678、090-2024-1105、v1.2.3、Ver.2024.1.15、192.168.1.15、45時",
    "明日香さんと五月雨と三日月と四日市",
]


def test_dates_and_amounts(tokenizer):
    assert marked(plain(AMOUNTS), tokenizer) == AMOUNTS


@pytest.mark.parametrize("normalizer", [None, False, Normalizer(lowercase=True)])
def test_a_text_alone_with_any_normalizer(normalizer):
    tokenizer = Tokenizer(normalizer=normalizer)
    for text in [*AMOUNTS[:5], *AMOUNTS[10:]]:
        assert marked(plain([text]), tokenizer) == [text]


def test_no_amount_runs_into_the_next_text():
    assert marked(["1月", "15日に", "500", "円"]) == ["<1月 DATE>", "<15日 DATE>に", "500", "円"]


@pytest.mark.parametrize("unit", ["1", "一", "千", "1,", "1.", "1/", "1-", "1 "])
def test_a_long_run_of_numerals_is_no_date(unit):
    text = unit * 20_000
    assert marked([text + "。3時"]) == [text + "。<3時 TIME>"]


@pytest.mark.parametrize(
    ("name", "label", "wanted"),
    [
        ("2020年東京オリンピック", "EVENT", "<2020年東京オリンピック EVENT>は<7月 DATE>"),
        ("東京オリンピック", "EVENT", "<2020年 DATE><東京オリンピック EVENT>"),
        ("15日東京", "PLACE", "<1月15日 DATE>東京"),
        ("江戸", "PLACE", "<江戸時代 DATE>"),
        ("明治", "ORG", "<明治 ORG>のチョコ"),
        ("500円", "PRODUCT", "<500円 MONEY>"),
    ],
)
def test_an_amount_overrules_a_name_unless_it_is_a_part_of_it(name, label, wanted):
    assert marked(plain([wanted]), names=[(name, label)]) == [wanted]


WORDS = [
    *[("青空ラボ", "組織名"), ("Foo Pro", "PRODUCT"), ("ほげ祭", "イベント名"), ("ぴよ谷", "地名")],
    *[
        ("渋谷", "人名"),
        ("Ken's", "ORG"),
        ("サーバー監視くん", "商品名"),
        ("3時のおやつ", "商品名"),
    ],
    *[("ほげ田", "姓"), ("ぴよ助", "名"), ("あい", "人名"), ("ぴよ丸", "ORG"), "ぴよ丸"],
    {"word": "置き配", "pos": "サ変名詞", "label": "PRODUCT"},
]
DECLARED = [
    "<青空ﾗﾎﾞ ORG>の<ＦＯＯ　ｐｒｏ PRODUCT>を<ぴよ谷 PLACE>の<ほげ祭 EVENT>で<500円 MONEY>で買う",
    "<Ken’s ORG>の<サーバ監視くん PRODUCT>と<３時のおやつ PRODUCT>を<置き配 PRODUCT>で頼む",
    "<ほげ田ぴよ助 PERSON>と<ほげ田 ぴよ助 PERSON>と<ぴよ助 PERSON>",
    "駅であいました。ぴよ丸です",
]


def test_a_user_word_has_its_label(tokenizer):
    tokenizer = Tokenizer(**tokenizer.get_params(deep=False) | {"user_words": WORDS})
    assert marked(plain(DECLARED), tokenizer) == DECLARED
    names = [
        ("渋谷", "PLACE"),
        ("青空ラボ本店", "PLACE"),
        ("ほげ田一郎", "PERSON"),
        ("東京", "PLACE"),
    ]
    wanted = ["<渋谷 PERSON>が<青空ラボ ORG>本店の<ほげ田一郎 PERSON>と<東京 PLACE>へ"]
    assert marked(plain(wanted), tokenizer, names) == wanted


def test_tokenizers_that_share_an_engine_keep_their_own_labels():
    one, other, none = (Tokenizer(user_words=[("青空ラボ", p)]) for p in ("ORG", "商品名", "PROPN"))
    assert one.tokenize("青空ラボの枕") == none.tokenize("青空ラボの枕")
    found = [marked(["青空ラボ"], each)[0] for each in (one, other, none)]
    assert found == ["<青空ラボ ORG>", "<青空ラボ PRODUCT>", "青空ラボ"]


def test_labels_are_pickled_and_saved(tmp_path):
    (words := tmp_path / "words.csv").write_text("青空ラボ,組織名", encoding="utf-8")
    tokenizer = Tokenizer(user_words=words)
    model = Classifier(analyzer=Analyzer(tokenizer)).fit(["良い枕", "悪い枕"] * 3, [*"ab"] * 3)
    model.save(tmp_path / "model.janlp")
    pickled = pickle.dumps(tokenizer)
    words.unlink()
    for each in (
        pickle.loads(pickled),
        Classifier.load(tmp_path / "model.janlp").analyzer.tokenizer,
    ):
        assert marked(["青空ラボ"], each) == ["<青空ラボ ORG>"]


PIECES = [
    *"1５十年月日時円%/:~の (ｶﾞ\n\u200b㍻㌫",
    "東京",
    "田中",
    "青空ラボ",
    "ほげ田",
    "ぴよ助",
    "今日",
]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), min_size=1, max_size=4)
)
def test_entities_are_in_order_inside_their_texts(texts):
    found = Syntax(DocumentBlock(texts, Tokenizer(user_words=WORDS).segmenter)).entities
    spans = np.array(found[:3]).T.tolist()
    assert all(0 <= start < end <= len(texts[row]) for row, start, end in spans)
    assert all((a[0], a[2]) <= (b[0], b[1]) for a, b in pairwise(spans))
