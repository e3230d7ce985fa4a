import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone

from janlp import TopicModel, read_texts, remove_boilerplate
from janlp.errors import ArgumentError
from janlp.tasks.mining.analysis import analyze

FOOD = ["朝食の魚が美味しい", "魚が新鮮で美味しい", "新鮮な朝食", "朝食は魚だった"]
ROOM = ["部屋が広くて清潔", "清潔な部屋とベッド", "ベッドが広い"]
TEXTS = [*FOOD, *ROOM, "部屋が清潔で、魚が新鮮", None]


def test_topics_have_their_terms_texts_and_mixes():
    model = TopicModel(2)
    mixes = model.fit_transform(TEXTS)
    assert [set(terms[:4]) for terms in model.top_terms_] == [
        {"朝食", "魚", "美味しい", "新鮮"},
        {"部屋", "広い", "清潔", "ベッド"},
    ]
    assert mixes[:7].argmax(axis=1).tolist() == [0] * 4 + [1] * 3
    assert mixes[7].min() > 0.3
    assert np.allclose(mixes.sum(axis=1), [1] * 8 + [0])
    summary = model.summary()
    assert (summary["size"].sum(), summary["share"].sum()) == (8, pytest.approx(1))
    assert summary["typical_text"][0] in FOOD
    assert summary["typical_text"][1] in ROOM


def test_texts_may_be_given_by_name():
    model = TopicModel(2)
    assert np.allclose(model.fit_transform(texts=TEXTS), model.transform(texts=TEXTS), atol=0.01)


def test_new_texts_get_the_same_mixes_in_any_spelling():
    mixes = TopicModel(2).fit_transform(analyze(TEXTS))
    model = pickle.loads(pickle.dumps(clone(TopicModel(2)).fit(TEXTS)))
    assert np.allclose(model.transform(TEXTS), mixes)
    assert model.transform(["おいしかった", "宇宙"]).round().tolist() == [[1, 0], [0, 0]]
    assert model.transform([]).shape == (0, 2)


def test_more_topics_than_subjects_leave_no_gap_in_the_summary():
    model = TopicModel(3).fit(["猫と犬と鳥"] * 5)
    assert len(model.summary()) == 3
    assert model.summary().notna().all(axis=None)


@pytest.mark.parametrize("texts", [[], [None], ["猫", "犬"]])
def test_too_few_texts_are_refused(texts):
    with pytest.raises(ArgumentError, match="fewer topics"):
        TopicModel(3).fit(texts)


ANSWERS = [*FOOD, *ROOM, *["特になし", "良かったです。", "温泉"] * 9]


@pytest.mark.parametrize(
    "form",
    [
        "{}\n\niPhoneから送信",
        "{}\r\n--\r\n山田太郎\r\n株式会社みなと 営業部\r\nTEL: 03-0000-0000\r\n",
        "いつもお世話になっております。\n{}\nよろしくお願いいたします。",
        "{}\nこのアンケートの回答は、サービスの改善のためにのみ使わせていただきます。",
        "{}\nホテル花月 支配人",
        "{}\n山田太郎",
        "{}\n佐藤花子\n合同会社さくら\n〒100-0001 東京都千代田区1-1\nhttps://example.jp/",
        "{}\n━━━━━━\nみなと通信は毎週金曜日に届きます。\n発行：みなと書房\n配信停止はこちら",
        "{}\n※価格は税込です。",
    ],
)
def test_what_surrounds_the_answers_goes(form):
    assert remove_boilerplate(map(form.format, ANSWERS)) == ANSWERS


def test_a_footer_on_the_answers_own_line_goes():
    answers = [f"{answer}。" for answer in FOOD]
    assert remove_boilerplate(f"{each}※本メールは送信専用です。" for each in answers) == answers


def test_each_writers_signature_goes_below_a_rule():
    texts = [f"{answer}\n-----\n{name}" for answer in ANSWERS for name in ("山田", "佐藤")]
    assert set(remove_boilerplate(texts)) == set(ANSWERS)


def test_what_many_people_wrote_stays():
    long = "スタッフの皆さんの対応がとても丁寧で、気持ちよく過ごすことができました。"
    endings = ["また来たいです。", "ありがとうございました", "特になし", "満足", long]
    texts = [f"{answer}\n{ending}" for answer in ANSWERS for ending in endings] + [long] * 50
    assert remove_boilerplate([*texts, None]) == [*texts, ""]


@pytest.mark.parametrize(
    "said",
    [
        *(
            "駐車場無料希望",
            "Wi-Fi環境改善",
            "喫煙所の設置",
            "朝食バイキング最高",
            "※子連れには不向き",
        ),
        "最寄り駅からの無料送迎バスをもっと増やしていただけると助かります。",
        "家族三人で、夏休みの終わりに二泊三日の日程で利用しました。帰りは電車でした。",
        *(
            "メールの配信停止ができません",
            "株式会社みなとの対応最悪",
            "https://example.jp/ が開けない",
        ),
        *("個人情報を削除してください。", "改善をよろしくお願いします。", "アプリから送信できない"),
        "また利用させていただきます。",
    ],
)
@pytest.mark.parametrize("footer", ["", "\niPhoneから送信", "\n--\n株式会社みなと 営業部"])
def test_an_answer_that_closes_many_texts_stays(said, footer):
    for gap in "\n", "。":
        texts = [f"{answer}{gap}{said}" for answer in FOOD[:3]]
        assert remove_boilerplate(text + footer for text in texts) == texts


def test_a_request_below_a_signature_stays():
    texts = [f"{answer}\n--\n株式会社みなと\n駐車場無料希望" for answer in FOOD]
    assert remove_boilerplate(texts) == [f"{answer}\n駐車場無料希望" for answer in FOOD]


def test_the_sample_survey_loses_nothing():
    texts = list(
        read_texts(Path(__file__).parents[3] / "examples/data/survey.csv", column="ご感想")
    )
    assert remove_boilerplate(texts) == texts


def test_a_passage_in_many_articles_goes_unless_it_asks_for_something():
    articles = [f"{answer}。" * 60 + "終" * n for n, answer in enumerate(FOOD)]
    about = "みなと通信は港町の暮らしを伝える楽しい読み物です。地元の記者が毎朝書いています。"
    assert remove_boilerplate(f"{each}\n{about}" for each in articles) == articles
    letters = [f"{each}\n{about}廃刊しないでほしいです。" for each in articles]
    assert remove_boilerplate(letters) == letters


def test_no_text_is_left_empty_and_min_texts_holds():
    texts = [*(f"{answer}\niPhoneから送信" for answer in FOOD), "iPhoneから送信"]
    assert remove_boilerplate(texts) == [*FOOD, "iPhoneから送信"]
    assert remove_boilerplate(texts, min_texts=6) == texts
