import random
from unicodedata import normalize

import pandas as pd
import pytest

import janlp
from janlp import Analyzer, Cleaner, Tokenizer, opinions, sentiment
from janlp.errors import ArgumentError, ArgumentTypeError, FileFormatError
from janlp.tasks.sentiment.tables import tally

LABELS = {
    "positive": """悪くない 狭いが快適だった 待ち時間が減った 美味しすぎる 特に問題ありませんでした
        対応が早い 壊れにくい また行きたい 残業が少ない 申し分ありません 不満な点はない
        営業損失は縮小しました 売上高は前期比112.3%となりました 期待していなかったが面白かった""",
    "negative": """利益が減った 高すぎる 広すぎる 店が少ない トイレがない もう少し広いと良かった
        美味しくなかった 閉店が早い 使いにくい 予約できませんでした 二度と行かない
        清潔とは言い難い 髪の毛が落ちていた
        態度にイラッとした もう少し安ければ買うのに 快適だが狭かった
        古い設備が多い 商品が届きません 売上高は前期比5.6%減となりました 前は美味しかったのに。""",
    "neutral": """駅から歩いた 特になし 朝食は食べていません 美味しい魚が食べたい 美味しいですか？
        品質の向上に努めます 売店があると嬉しい 会議は午後3時から行われます。""",
}
REVIEWS = {
    "positive": """もっと早く買えばよかった 夕方まで崩れない 広告が出ない 定時で帰れる
        接続が切れたことは一度もない 荷物を運んでくださいました 作業がはかどるようになった
        営業時間が長い 文句なしです""",
    "negative": """禁煙室なのに煙草の匂いがした 解約したのに請求が来た 届くまで3週間かかった
        給料が安い ニキビができた 前の味のほうが好きだった 全然乾かない 蓋が閉まらない
        営業している店が少なかった 店員の態度にイラッとした""",
    "neutral": """可もなく不可もなく 朝食なしのプラン 口コミが良かったので買ってみました
        自由席で移動しました 特に意見なし 新しい制度の概要を読んだ
        監督は「楽しい作品になった」と記者の前で笑顔を見せ、会場を後にした。""",
}
REQUESTS = """もっと安くなりませんか バスを増やす
    増やしてほしい あると嬉しい もう少し広いと良かった ベンチを置いてください
    制度を見直すべきだ 案内があればと思います 宣伝した方がいい 変更していただけますか"""
NO_REQUESTS = """教えてくださった 欲しいものが買えた 晴れると景色が綺麗だった また行きたい
    係の方が親切でした 今後もよろしくお願いします なくても良い"""
PIECES = """良い 悪く ない が は を に の と て た ば すぎる やすい ほしい たい もっと しか 部屋
    方 できる くれる ある 。 、 ( ) % 前期比 5 減 多い か さ も ので 必要 不 どう 😊"""


@pytest.fixture(scope="session")
def analyzer(tokenizer):
    """One for each engine, since each new analyzer reads the whole lexicon."""
    return Analyzer(tokenizer)


def sentiment_and_opinions(texts, **options):
    return sentiment(texts, **options), opinions(texts, **options)


def said(text, *args, **options):
    found = opinions([text], *args, **options)[["target", "opinion", "polarity"]]
    return found.fillna("-").to_numpy().tolist()


@pytest.mark.parametrize("label", LABELS)
def test_labels_on_every_engine(analyzer, label):
    texts = LABELS[label].split()
    found = sentiment(texts, analyzer=analyzer)["label"]
    assert dict(zip(texts, found, strict=True)) == dict.fromkeys(texts, label)


@pytest.mark.parametrize("label", REVIEWS)
def test_labels_of_reviews(label):
    texts = REVIEWS[label].split()
    assert dict(zip(texts, sentiment(texts)["label"], strict=True)) == dict.fromkeys(texts, label)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("大きい車には駐車場が狭すぎる", ["駐車場 狭すぎる negative"]),
        ("古い倉庫が素敵だった", ["倉庫 素敵 positive"]),
        ("天気が良くて楽しめた", ["天気 良い positive", "- 楽しめる positive"]),
        ("パフェがすごく美味しい", ["パフェ 美味しい positive"]),
        ("眺めがよく料理も美味しい", ["眺め 良い positive", "料理 美味しい positive"]),
        ("バッテリーがすぐ切れる", ["バッテリー 切れる negative"]),
        ("wifi遅い", ["Wi-Fi 遅い negative"]),
        ("買い物がしやすい", ["買い物 しやすい positive"]),
        ("看板を設置してほしい", ["看板 設置 neutral"]),
        ("静かな宿を探す", []),
        ("心が落ち着く", ["- 落ち着く positive"]),
    ],
)
def test_rows_say_only_what_was_said(text, rows):
    assert said(text) == [row.split() for row in rows]


@pytest.mark.parametrize(("texts", "asks"), [(REQUESTS, True), (NO_REQUESTS, False)])
def test_requests(texts, asks):
    found = sentiment(texts.split())["request"]
    assert dict(zip(texts.split(), found, strict=True)) == dict.fromkeys(texts.split(), asks)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("朝食は美味しかったが部屋は汚かった", ["朝食 美味しい positive", "部屋 汚い negative"]),
        ("美味しい朝食", ["朝食 美味しい positive"]),
        ("朝食最高！", ["朝食 最高 positive"]),
        ("駐車場が狭くて遠い", ["駐車場 狭い negative", "駐車場 遠い negative"]),
        ("トイレがない", ["トイレ ない negative"]),
        ("お部屋がきれいではない", ["部屋 綺麗_NEG negative"]),
        ("温泉と料理が良い", ["温泉 良い positive", "料理 良い positive"]),
        ("バスの本数が少ない", ["バスの本数 少ない negative"]),
        ("活気がない", ["活気 ない negative"]),
        ("ベンチを増やしてほしい", ["ベンチ 増やす neutral"]),
        ("子ども用メニューがほしい", ["子供用メニュー 欲しい neutral"]),
        ("駐車場がいっぱい", ["駐車場 いっぱい negative"]),
        ("待ち時間が長かった", ["待ち時間 長い negative"]),
        ("WiFiがすぐ切れる", ["Wi-Fi 切れる negative"]),
        ("楽しかった", ["- 楽しい positive"]),
    ],
)
def test_opinions_on_every_engine(analyzer, text, rows):
    assert said(text, analyzer=analyzer) == [row.split() for row in rows]


def kinds(text, **options):
    found = opinions([text], **options)
    return set(found["polarity"].mask(found["request"], "request"))


@pytest.mark.parametrize(
    ("texts", "wanted"),
    [
        ("すぐ壊れた ログインできません 人手不足 アプリが起動しない 予算不足", {"negative"}),
        ("ガタつきがない 純正品と比べて遜色ない 乗り換えがなくて楽 ぐらつきもない", {"positive"}),
        ("信号が少なく、走りやすかった 朝食付きの宿は少ないので助かる", {"positive"}),
        ("部品が少なくて組み立てやすい 傘がなくても歩ける", {"positive"}),
        ("課題が多い 美味しくもなんともない 面白くもなんともなかった", {"negative"}),
        ("昔の味の方がずっと好きだった 前のデザインのほうが良かった", {"negative"}),
        ("これ以上の接客はありません こんなのが欲しかった！ これが欲しかったんです", {"positive"}),
        ("トラブルに巻き込まれずに済んだ この値段ならいいと思います", {"positive"}),
        ("大きめを買ったほうがいいです 「美味しい」と聞いた 静かだと聞きました", set()),
        ("分かりやすい資料が必要です 静かな部屋がほしい", {"request"}),
        ("部屋を替えてもらえなかった 予約を変更していただけませんでした", {"negative"}),
        ("この案には反対です 最悪でした", {"negative"}),
        ("この案に賛成です", {"positive"}),
        ("なし ない 特になし。 特にありません", set()),
    ],
)
def test_kinds_of_opinion(texts, wanted):
    assert {text: kinds(text) for text in texts.split()} == dict.fromkeys(texts.split(), wanted)
    if wanted <= {"positive", "negative"}:
        assert set(sentiment(texts.split())["label"]) == (wanted or {"neutral"})


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("電池の減りが早い", ["電池の減り"]),
        ("値段も安く、すぐに届いた", ["値段", "-"]),
        ("分かりやすい資料が必要です", ["資料"]),
        ("組織体制の未整備", ["組織体制"]),
        ("機会があればまた泊まりたい", ["-"]),
        ("食べるところが少ない", ["食べるところ"]),
        ("部屋も風呂も狭い", ["部屋", "風呂"]),
    ],
)
def test_targets(text, targets):
    assert [target for target, _, _ in said(text)] == targets


def test_doing_without_a_thing_is_no_complaint():
    assert "negative" not in kinds("予約なしで入れた") | kinds("道具なしで組み立てられる")


def test_categories():
    wanted = {
        "床がべたべたで汚い": "汚れ・清掃",
        "送料が高すぎる": "値段",
        "店員の態度が悪い": "接客",
        "三日で壊れた": "故障",
        "隣の音がうるさい": "音",
        "スープが美味しい": "味",
        "最悪でした": "全般",
    }
    found = opinions(list(wanted)).drop_duplicates("row", keep="last")
    assert found["category"].tolist() == list(wanted.values())


def test_own_words_overrule_the_model_but_not_a_wish_or_hearsay():
    words = {"美味しい": "negative", "壊れる": "positive", "最高": "neutral"}
    texts = ["料理が美味しい", "すぐ壊れた", "最高でした", "料理が美味しくない", "壊れると聞いた"]
    labels = sentiment(texts, words=words)["label"].tolist()
    assert labels == ["negative", "positive", "neutral", "positive", "neutral"]
    assert [kinds(text, words=words) for text in texts[:3]] == [{"negative"}, {"positive"}, set()]
    assert kinds("もっと美味しくしてほしい", words=words) == {"request"}


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("夕食を完食できなかった", "negative"),
        ("完食はできなかった", "negative"),
        ("完食ができた", "positive"),
        ("熟睡できなかった", "negative"),
        ("結露はなかった", "positive"),
        ("結露がある", "negative"),
    ],
)
def test_an_own_noun_is_judged_once_with_the_verb_that_affirms_or_denies_it(text, kind):
    words = {"完食": "positive", "熟睡": "positive", "結露": "negative"}
    assert opinions([text], words=words)["polarity"].tolist() == [kind]
    assert sentiment([text], words=words)["label"].tolist() == [kind]


def test_an_endless_sentence_gives_rows_in_step_with_its_length():
    for unit in "部屋と風呂が狭くて", "駅の", "とても", "、":
        found = opinions([unit * 3000 + "汚い"])
        assert 0 < len(found) <= 6002
        assert found["target"].str.len().fillna(0).max() < 100


def test_offsets_are_in_the_text_as_written():
    text = "<b>ﾎﾃﾙ</b> https://example.com/a です。ｽｰﾌﾟが美味しくない"
    [[(start, end)]] = sentiment([text])["evidence"]
    assert text[start:end] == "美味しくない"
    [row] = opinions([text]).itertuples()
    assert (row.target, text[row.start : row.end]) == ("スープ", "ｽｰﾌﾟが美味しくない")


def test_a_column_keeps_its_index_and_may_have_gaps():
    table = sentiment(pd.Series(["最高", None, ""], index=[7, 8, 9]))
    assert table["label"].to_dict() == {7: "positive", 8: "neutral", 9: "neutral"}
    assert list(sentiment([])) == ["label", "score", "request", "evidence"]
    assert " ".join(opinions([])) == "row target opinion polarity request start end category"


def test_any_text_gives_sound_rows_whatever_its_neighbours():
    pieces = PIECES.split()
    draw = random.Random(0)
    texts = ["".join(draw.choices([*pieces, "\n"], k=draw.randint(1, 9))) for _ in range(4000)]
    table, found = sentiment_and_opinions(texts)
    assert table["score"].between(-1, 1).all()
    for text, label, spans in zip(texts, table["label"], table["evidence"], strict=True):
        assert spans or label == "neutral"
        assert all(0 <= start < end <= len(text) for start, end in spans)
    assert all(0 <= r.start < r.end <= len(texts[r.row]) and r.opinion for r in found.itertuples())
    assert sentiment(texts[::-1])["score"].tolist()[::-1] == table["score"].tolist()


def test_own_words_inflect_and_leave_the_built_in_ones_alone():
    words = {"沼る": "positive", "重い": "neutral", "味が濃い": 1.5, "歩数": "more_is_better"}
    texts = ["沼った", "沼らなかった", "重い", "味も濃かった", "歩数が減った"]
    labels = sentiment(texts, words=words)["label"].tolist()
    assert labels == ["positive", "negative", "neutral", "positive", "negative"]
    assert sentiment(["重い"])["label"][0] == "negative"


@pytest.mark.parametrize(
    "content",
    [
        "もふもふ,positive\n重い,0\n",
        "極性;単語\nポジティブ;もふもふ\n中立;重い\n",
        "もふもふ　＋１\n重い　中立",
    ],
)
def test_own_words_from_a_file(tmp_path, content):
    (path := tmp_path / "words.csv").write_text(content, encoding="cp932")
    assert sentiment(["もふもふ", "重い"], words=path)["label"].tolist() == ["positive", "neutral"]


def test_bad_arguments_are_named(tmp_path):
    (path := tmp_path / "words.csv").write_text("広い,positive\n狭い,たぶん\n", encoding="utf-8")
    with pytest.raises(FileFormatError, match="line 2: '狭い' needs positive"):
        sentiment([], words=path)
    with pytest.raises(ArgumentError, match="from -2 to 2"):
        sentiment([], words={"広い": 5})
    with pytest.raises(ArgumentTypeError, match="words must be a mapping"):
        sentiment([], words=["広い"])
    with pytest.raises(ArgumentTypeError, match="aspects must be a mapping"):
        opinions([], ["風呂"])
    with pytest.raises(ArgumentTypeError, match="texts must be a list"):
        sentiment("最高")


def test_aspects_gather_targets():
    texts = ["温泉が最高", "大浴場の脱衣所が狭い", "露天風呂が良い", "高い", "朝食が良い"]
    found = opinions(texts, {"風呂": ["温泉", "大浴場"], "値段": ["高い"]})
    assert found["target"].tolist() == ["風呂", "風呂", "風呂", "値段", "朝食"]


@pytest.mark.parametrize(
    "lines",
    [
        "風呂,温泉,サウナ 食事,夕食",
        "風呂,温泉　サウナ 食事,夕食",
        "カテゴリ,単語 風呂,温泉 風呂,サウナ 食事,夕食",
        "単語,観点 温泉,風呂 サウナ,風呂 夕食,食事",
        "word,aspect 温泉,風呂 サウナ,風呂 夕食,食事",
        "No,名前,キーワード,備考 1,風呂,温泉、サウナ,済 2,食事,夕食,済",
        "分類,項目,単語 設備,風呂,温泉 設備,風呂,サウナ 他,食事,夕食",
        "代表語,同義語,カテゴリ 風呂,温泉、サウナ,宿 食事,夕食,宿",
    ],
)
def test_a_file_of_aspects_is_read_by_its_header(tmp_path, lines):
    (path := tmp_path / "aspects.csv").write_text(lines.replace(" ", "\n"), "utf-8")
    found = opinions(["温泉が最高", "サウナが狭い", "夕食が美味しい"], path)
    assert found["target"].tolist() == ["風呂", "風呂", "食事"]


def test_the_analyzers_words_synonyms_and_masks_hold():
    tokenizer = Tokenizer(user_words=["ゆめのゆ"])
    analyzer = Analyzer(tokenizer, synonyms={"値段": ["料金"]}, clean=Cleaner(phones="mask"))
    assert said("ゆめのゆが良い", analyzer=analyzer)[0][0] == "ゆめのゆ"
    assert said("料金が高い", analyzer=analyzer)[0][0] == "値段"
    assert "1234" not in str(said("090-1234-5678が繋がりにくい", analyzer=analyzer))


def test_the_plot_counts_texts():
    found = opinions(["部屋が広くて綺麗", "部屋が汚い", "部屋を広くしてほしい", "朝食が最高"])
    assert tally(found).to_numpy().tolist() == [["部屋", 1, 1, 1, 3], ["朝食", 1, 0, 0, 1]]
    ax = janlp.plot.opinions(found, k=1)
    assert [bar.get_width() for bar in ax.patches] == [1, 1, 1]
    with pytest.raises(ArgumentError, match="nothing to draw"):
        janlp.plot.opinions(["駅から歩いた"])


@pytest.mark.parametrize("opinion", ["分かりにくい", "分かりづらい", "使いにくい", "使いづらい"])
def test_an_opinion_keeps_its_own_suffix(opinion):
    assert opinions([f"案内が{opinion}"])["opinion"].tolist() == [opinion]


@pytest.mark.parametrize(
    "text",
    """駐車場は有料にすべきではない 駐輪場があればよかった 駐車場は有料にすべきだとは思わない
    駐車場を有料にすべきとは言わない 席を増やしてほしいわけではない 入場料を取るべきではありません
    値上げはするべきじゃないと思います 駐車場を有料にしてほしくなかった 朝食は美味しかった
    親切な対応ではなかった 駐車場は無料にすべきではないか 席が多くても良いのではないでしょうか
    駐車場は有料にすべき、ではない 売店が駅の近くにありません""".split(),  # noqa: SIM905
)
def test_a_quote_runs_to_the_end_of_its_predicate(analyzer, text):
    table, found = sentiment_and_opinions([f"{text}。駅から歩いた"], analyzer=analyzer)
    assert {end for _, end in table["evidence"][0]} == {len(text)}
    assert set(found["end"]) <= {len(text)}


@pytest.mark.parametrize(
    ("text", "opinion"),
    [
        ("ゴミを捨てないでください", "捨てる_NEG"),
        ("入場料を取るべきではない", "取る_NEG"),
        ("木を切らないようにしてほしい", "切る_NEG"),
        ("入場料を取るべきではないのだろうか", "取る"),
        ("バスを増やしてもらえないでしょうか", "増やす"),
        ("迷わないように看板を増やしてほしい", "増やす"),
    ],
)
def test_a_request_keeps_its_negation(text, opinion):
    assert opinions([text]).query("request")["opinion"].tolist() == [opinion]


def test_no_words_of_ones_own_change_nothing(tmp_path):
    (path := tmp_path / "words.csv").touch()
    texts = ["部屋が狭い", "朝食が最高"]
    for words in ({}, path):
        assert sentiment(texts, words=words).equals(sentiment(texts))
        assert opinions(texts, {}, words=words).equals(opinions(texts))


def test_the_form_of_the_letters_changes_nothing():
    texts = [text for table in (LABELS, REVIEWS) for own in table.values() for text in own.split()]
    texts += [
        "ガイドブックを増やしてください",
        "ベッドがサビでザラザラだった。",
        "WiFiが遅いです。",
    ]
    widths = str.maketrans({"。": "｡", "ガ": "ｶﾞ", "ド": "ﾄﾞ", "ベ": "ﾍﾞ", "ッ": "ｯ", "W": "Ｗ"})

    def results(texts):
        table, found = sentiment_and_opinions(texts)
        uses = [(row, *span) for row, spans in enumerate(table["evidence"]) for span in spans]
        uses += found[["row", "start", "end"]].to_numpy().tolist()
        quotes = [normalize("NFKC", texts[row][start:end]) for row, start, end in uses]
        return table.iloc[:, :3].to_numpy().tolist(), found.iloc[:, :5].to_numpy().tolist(), quotes

    assert results([normalize("NFD", text) for text in texts]) == results(texts)
    assert results([text.translate(widths) for text in texts]) == results(texts)
