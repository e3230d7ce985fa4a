"""What a query finds, and in what order. The texts are model-written."""

import pickle
import re
import sqlite3
import string

import pandas as pd
import pytest

from janlp import Analyzer, Cleaner, JanlpError, SearchIndex, Tokenizer

pytest.importorskip("tantivy")

FILLER = "。".join(["今朝は晴れて風もなく、川沿いの道を歩くと遠くの山がよく見えた"] * 12)
SPELLINGS = [
    ("引っ越し", "引越しの手続き", "引越し"),
    ("問い合わせ", "窓口へお問合せください", "お問合せ"),
    ("問い合わせ", "窓口へお問い合わせください", "お問い合わせ"),
    ("WiFi", "館内のWi-Fiは無料です", "Wi-Fi"),
    ("Wi-Fi", "館内のｗｉｆｉは無料です", "ｗｉｆｉ"),
    ("三月", "3月に開業します", "3月"),
    ("ねこ", "猫と泊まれます", "猫"),
    ("満足度", "顧客満足度の調査", "満足度"),
    ("サーバ", "㈱のｻｰﾊﾞｰが止まった", "ｻｰﾊﾞｰ"),
    ("返品", "開封後は返品できません", "返品"),
    ("駐車場", "駐車場がない", "駐車場"),
]
OTHERS = ["朝食は七時からです", "鍵は受付に返します"]


def found(texts, query, **options):
    return SearchIndex.build(None, texts, **options).search(query)["text"].tolist()


def matches(hits):
    return [[text[a:b] for a, b in spans] for text, spans in hits[["text", "spans"]].values]


@pytest.mark.parametrize(
    ("query", "text", "match"),
    [
        *SPELLINGS,
        ("申込", "窓口で申し込む", "申し込む"),
        ("かに", "蟹の季節", "蟹"),
        ("bluray", "Blu-rayを借りる", "Blu-ray"),
        ("湯", "足湯があります", "湯"),
        ("c++", "C++の本", "C++"),
        ("😀", "最高😀", "😀"),
        ("高橋", "髙橋さんの席", "髙橋"),
        ("髙橋", "高橋さんの席", "高橋"),
        ("吉野家", "𠮷野家の優待", "𠮷野家"),
        ("渡辺", "担当は渡邊です", "渡邊"),
        ("ろぐいん", "ﾛｸﾞｲﾝの方法", "ﾛｸﾞｲﾝ"),
        ("Wi Fi", "館内のWiFi", "WiFi"),
    ],
)
def test_another_spelling_is_found_and_marked(query, text, match):
    assert matches(SearchIndex.build(None, [*OTHERS, text]).search(query)) == [[match]]


@pytest.mark.parametrize("engine", ["mecab", "sudachi"])
@pytest.mark.parametrize(
    ("query", "with_word", "without"),
    [
        ("京都", "京都の寺", "東京都"),
        ("元本", "元本は保証されない", "地元の本屋"),
        ("満足度", "顧客満足度の調査", "満足、満足。もう一度"),
        ("駐車場", "駐車場の料金", "キャンプ場"),
        ("猫 ホテル", "猫と泊まるホテル", "猫猫"),
    ],
)
def test_a_long_text_with_the_word_outranks_a_short_one_without(engine, query, with_word, without):
    analyzer = Analyzer.for_matching(Tokenizer(engine))
    hits = SearchIndex.build(None, [without, FILLER + with_word, *OTHERS], analyzer=analyzer)
    hits = hits.search(query)
    assert hits["id"][0] == 1
    assert hits["score"].is_monotonic_decreasing and hits["score"].is_unique


def test_characters_count_only_where_they_stand_together():
    assert found(["東京都", "京の都"], "京都") == ["東京都"]
    assert found(["xabx xbcx xcdx", "xabcdx"], "abcd") == ["xabcdx"]
    assert found(["mail", "1200"], "ai 20") == []


@pytest.mark.parametrize(
    "query", ["ザビャグリモ", "ズンドコベロンチョ", "xqzzy", "層繽眹石", "", None]
)
def test_nonsense_finds_nothing(query):
    hits = SearchIndex.build(None, ["グリルとドコとベロ", "石の層", *OTHERS]).search(query)
    assert hits.empty and list(hits.columns) == ["id", "score", "text", "spans"]


def test_a_question_is_not_matched_by_its_particles():
    assert found(["それは何ですか", *OTHERS], "朝食は何時からですか？") == [OTHERS[0]]


def test_no_character_is_syntax():
    index = SearchIndex.build(None, ["猫の写真", "犬の写真", "a+b-c"])
    for query in [*(f"{sign}猫{sign}" for sign in string.punctuation), "NOT 猫", "text:猫", "猫\0"]:
        assert index.search(query)["id"].tolist() == [0], query
    assert len(index.search("猫 AND 犬")) == 2
    assert index.search("*").empty


def test_synonyms_and_user_words_apply():
    analyzer = Analyzer.for_matching(
        Tokenizer(user_words=["楽々プラン"]), synonyms={"解約": ["退会"]}, negation=True
    )
    texts = ["退会できません", "楽々プランの案内", "別のプラン"]
    assert found(texts, "解約", analyzer=analyzer) == texts[:1]
    assert found(texts, "楽々プラン", analyzer=analyzer) == texts[1:2]


def test_k_limits_the_hits_and_ties_keep_their_order():
    index = SearchIndex.build(None, ["猫"] * 12)
    assert index.search("猫", k=3)["id"].tolist() == [0, 1, 2]
    assert len(index.search("猫", k=None)) == len(index.search("猫", k=10**30)) == 12
    assert SearchIndex().search("猫").empty
    for bad in {"query": "猫", "k": 0}, {"query": ["猫"]}, {"query": "猫" * 10_001}:
        with pytest.raises(JanlpError):
            index.search(**bad)


def test_a_notebook_colours_the_matches_and_keeps_text_as_text():
    hits = SearchIndex.build(None, ["<script>猫</script>$x$"], ["<i>"]).search("猫")
    for html in hits._repr_html_(), hits.head(1)._repr_html_():
        assert re.search("<span[^>]*background[^>]*>猫</span>", html)
        assert "<script>" not in html and "<i>" not in html and "mathjax_ignore" in html
    assert "<script>" not in hits[["text"]]._repr_html_()
    assert type(pickle.loads(pickle.dumps(hits))) is pd.DataFrame
    long = SearchIndex.build(None, [FILLER * 9 + "。猫。" + FILLER * 9]).search("猫")._repr_html_()
    assert ">猫</span>" in long and len(long) < 2000


def test_what_is_masked_is_neither_stored_nor_found(tmp_path):
    analyzer = Analyzer.for_matching(clean=Cleaner(phones="mask"))
    index = SearchIndex.build(tmp_path, ["090-1234-5678の部屋"], analyzer=analyzer)
    assert "1234" not in index.search("部屋").to_csv(columns=["text"])
    assert matches(index.search("部屋")) == [["部屋"]]
    assert index.search("5678").empty
    assert not any(b"1234-5678" in path.read_bytes() for path in tmp_path.iterdir())


@pytest.mark.parametrize(("query", "text", "_"), SPELLINGS)
def test_the_same_analysis_serves_bm25s_and_sqlite(query, text, _):
    import bm25s

    analyzer, texts = Analyzer.for_matching(), [*OTHERS, text]
    retriever = bm25s.BM25()
    retriever.index(list(analyzer.analyze_batch(texts)), show_progress=False)
    rows, scores = retriever.retrieve([analyzer(query)], k=1, show_progress=False)
    assert rows[0, 0] == 2 and scores[0, 0] > 0

    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE t USING fts5(terms)")
    database.executemany("INSERT INTO t VALUES (?)", [[" ".join(analyzer(t))] for t in texts])
    asked = " OR ".join(f'"{term}"' for term in analyzer(query))
    assert database.execute("SELECT rowid FROM t(?) ORDER BY rank", [asked]).fetchone() == (3,)
    database.close()


def test_an_encoder_finds_a_paraphrase_and_is_remembered(encoder, tmp_path):
    texts = ["客室が窮屈だった", "朝食がおいしい", "駅から遠い"]
    assert found(texts, "部屋が狭い") == []
    SearchIndex(tmp_path, encoder=encoder).add(texts)
    index = SearchIndex(tmp_path)
    assert index.search("部屋が狭い")["text"][0] == texts[0]
    assert matches(index.search("朝食"))[0] == ["朝食"]
    index.add(["株価が下がった"], ids=[0])
    index.rebuild()
    assert index.search("市場の下落")["text"][0] == "株価が下がった"
    assert index.search("").empty
    other = tmp_path.with_name(f"{tmp_path.name}-model")
    other.mkdir()
    (other / "config.json").write_text("{}")
    with pytest.raises(JanlpError, match="was saved with the encoder"):
        SearchIndex(tmp_path, encoder=other)


class Letters:
    """An encoder that knows cats and dogs."""

    def transform(self, texts):
        return [[sum(map(text.count, own)) for own in ("猫ニャ", "犬ワン")] for text in texts]


def test_any_transformer_is_an_encoder_in_memory_only(tmp_path):
    index = SearchIndex.build(None, ["猫", "犬"], encoder=Letters())
    assert index.search("ニャー")["id"].tolist() == [0]
    index.add(["犬", "猫"], ids=[0, 5])
    assert index.search("ニャー")["id"].tolist() == [5]
    with pytest.raises(JanlpError, match="can only name"):
        SearchIndex(tmp_path / "new", encoder=Letters())
    assert not (tmp_path / "new").exists()


def test_an_index_without_an_encoder_refuses_one(encoder, tmp_path):
    SearchIndex(tmp_path).add(["猫"])
    with pytest.raises(JanlpError, match="without an encoder"):
        SearchIndex(tmp_path, encoder=encoder)


def test_a_notebook_shows_whole_sentences():
    text = "猫。" + "あ。" * 444 + "駐車場は有料にすべきではない。" + "い。" * 50
    shown = SearchIndex.build(None, [text]).search("猫")._repr_html_()
    assert "。…" in shown and ("有料" in shown) == ("ではない" in shown)


@pytest.fixture(scope="module")
def matching(tokenizer):
    return Analyzer.for_matching(tokenizer)


@pytest.mark.parametrize(
    ("query", "text", "match"),
    [
        ("蕎麦", "おろしそば", "そば"),
        ("蕎麦", "越前蕎麦", "蕎麦"),
        ("カニ", "蟹", "蟹"),
        ("カニ", "越前がに", "がに"),
        ("カニ", "セイコガニ", "ガニ"),
        ("カニ", "かにを食べた", "かに"),
        ("土産", "土産物", "土産"),
        ("寿司", "鯖寿司", "寿司"),
        ("酒", "地酒", "酒"),
        ("バス", "マイクロバス", "バス"),
        ("乗り換え", "乗り換えなし", "乗り換え"),
        ("乗り換え", "乗換", "乗換"),
        ("乗換", "乗り換えなし", "乗り換え"),
        ("看板", "看板がない", "看板"),
        ("チェックイン", "チェック・イン", "チェック・イン"),
        ("チェック・イン", "チェックイン", "チェックイン"),
        ("自由が丘", "自由ヶ丘", "自由ヶ丘"),
        ("自由ヶ丘", "自由が丘", "自由が丘"),
        ("桜井", "櫻井", "櫻井"),
        ("横浜", "橫浜", "橫浜"),
        ("慶応", "慶應", "慶應"),
        ("トイレ", "といれが汚い", "といれ"),
        ("cafe", "café", "café"),
        ("埃っぽい", "ほこりっぽい", "ほこりっぽい"),
        ("スマホ", "スマートフォンの設定", "スマートフォン"),
        ("スマートフォン", "ｽﾏﾎの設定", "ｽﾏﾎ"),
        ("国保", "国民健康保険の加入", "国民健康保険"),
        ("国民健康保険", "国保の加入", "国保"),
        ("GPT", "ChatGPTで書いた", "GPT"),
        ("0312345678", "電話は03-1234-5678です", "03-1234-5678"),
        ("03-1234-5678", "電話は０３１２３４５６７８です", "０３１２３４５６７８"),
        ("ともや", "ともやくんと話した", "ともや"),
        ("スマホは使えますか", "スマートフォンの設定", "スマートフォン"),
        ("べまし", "㈱で食べました", "べまし"),
    ],
)
def test_every_engine_finds_the_same_word_and_marks_it(matching, query, text, match):
    hits = SearchIndex.build(None, [*OTHERS, text], analyzer=matching).search(query)
    assert matches(hits) == [[match]]


@pytest.mark.parametrize(
    ("query", "in_order", "never"),
    [
        ("蕎麦", ["おろしそば"], ["駅のそばに"]),
        ("カニ", ["セイコガニ", "カニバリズム"], ["確かに"]),
        ("バス", ["マイクロバス", "バスケット"], []),
        ("カー", [], ["良い"]),
        ("ビル", [], ["ビール"]),
        ("スマホ", ["スマホ", "スマートフォン"], []),
        ("国民健康保険", ["国民健康保険", "国保"], ["中国保安局"]),
        ("高い", ["高っ"], []),
        ("スマホ 料金", ["スマホの料金", "スマートフォンの料金", "料金"], []),
        ("カニ料理", ["蟹料理", "料理と蟹"], []),
        ("スマホ 引越", ["スマホと引越", "スマートフォンと引っ越し", "引越"], []),
        ("三月", ["3月", "月に3人"], []),
        ("3ヶ月", ["三か月", "数ヶ月で3人"], []),
        ("1000円", ["千円", "円で1000人"], []),
        ("GPT", ["GPT", "ChatGPT"], []),
        ("0312345678", ["0312345678", "03-1234-5678"], []),
        ("C++", ["C++", "C"], []),
    ],
)
def test_a_nearer_match_comes_first_however_long_its_text(matching, query, in_order, never):
    texts = [f"{FILLER[: 30 * (len(in_order) - at - 1)]}。{own}" for at, own in enumerate(in_order)]
    assert found([*never, *reversed(texts), *OTHERS], query, analyzer=matching) == texts


def test_a_name_in_hiragana_comes_before_the_words_that_an_engine_finds_in_it(matching):
    texts = ["とも", "友と", "やや", f"{FILLER}。ともやくんと話した"]
    assert found(texts, "ともや", analyzer=matching)[0] == texts[-1]


def test_many_texts_with_only_its_letters_hide_no_text_with_the_word():
    texts = [*["確かに"] * 300, f"{FILLER}。越前がにを食べた"]
    assert found(texts, "かに")[0] == found(texts, "カニ")[0] == texts[-1]


def test_a_stop_word_is_no_key_but_its_letters_are_found():
    analyzer = Analyzer.for_matching(stop_words=["酒", "そば"])
    texts = ["駅のそばに", "酒", "宿"]
    assert found(texts, "宿 酒", analyzer=analyzer)[0] == "宿"
    assert found(texts, "そば", analyzer=analyzer) == texts[:1]


@pytest.mark.parametrize(
    ("query", "in_order"),
    [
        ("引越し手続き", ["転居手続き", "手続き。引越し"]),
        ("転居手続き", ["引っ越し手続き", "手続き。転居"]),
        ("アルコール", ["地酒"]),
        ("アルコールはどこで買えますか", ["地酒"]),
        ("お手洗いはどこにありますか", ["といれが汚い"]),
    ],
)
def test_a_synonym_counts_wherever_its_word_would(tokenizer, query, in_order):
    synonyms = {"引越し": ["転居"], "アルコール": ["酒"], "お手洗い": ["トイレ"]}
    analyzer = Analyzer.for_matching(tokenizer, synonyms=synonyms)
    texts = [f"{FILLER}。{in_order[0]}", *in_order[1:]]
    assert found([*reversed(texts), *OTHERS], query, analyzer=analyzer) == texts


def test_a_name_is_not_found_across_two_texts_or_by_its_pairs_alone():
    assert found(["国民健康", "保険", "国民。民健。健康。康保。保険"], "国保") == []
    assert (
        matches(SearchIndex.build(None, ["猫 xab", "cdx 猫"]).search("猫 ab\ncd")) == [["猫"]] * 2
    )


def test_a_hit_by_a_word_in_one_kana_has_a_span():
    hits = SearchIndex.build(None, ["釣りをして、やってみたい"]).search("りをしてみた")
    assert matches(hits) == [["み"]]


def test_no_field_holds_what_is_masked(tmp_path):
    cleaner = Cleaner(phones="mask", emails="mask", names="mask")
    text = "部屋は髙橋さん、090-1234-5678、zqx@zqx.jpまで"
    SearchIndex.build(tmp_path, [text], analyzer=Analyzer.for_matching(clean=cleaner)).add([text])
    later = SearchIndex.build(None, [text])
    later.rebuild(Analyzer.for_matching(clean=cleaner))
    for index in SearchIndex(tmp_path), later:
        snapshot = index._store.snapshot()
        held = [each.text for each in index]
        for field in "words", "pairs":
            terms = [term for term, _ in snapshot.searcher.terms_with_prefix(field, "")]
            assert "部屋" in terms
            held += terms
        assert not re.search("[0-9橋zqx]", "".join(held))
