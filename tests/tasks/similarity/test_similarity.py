import io
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.decomposition import TruncatedSVD
from sklearn.exceptions import NotFittedError
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import janlp
from janlp import Analyzer, JanlpError, TextIndex, TfidfVectorizer
from janlp.errors import ArgumentError, LimitError
from janlp.tasks.similarity import index as similarity

TEXTS = [
    "部屋が狭くて暑かった",
    "価格が高すぎる",
    None,
    "朝食のスープがおいしかった",
    "男性が公園を走っている",
    "部屋が狭くて暑かった！",
]


@pytest.fixture(scope="module")
def index():
    return TextIndex().fit(TEXTS)


@pytest.mark.parametrize(
    ("query", "row"), [("値段", 1), ("美味しい", 3), ("ｽｰﾌﾟ", 3), ("男の子", 4), ("狭い部屋", 0)]
)
def test_search_sees_through_spellings_synonyms_and_inflections(index, query, row):
    assert index.search(query, k=1)[["row", "text"]].values.tolist() == [[row, TEXTS[row]]]


@pytest.mark.parametrize(
    ("query", "word", "stray"),
    [("元本", "元本", "地元の本屋"), ("元本の", "元本", "地元の本屋"), ("会社", "会社", "社会")],
)
def test_a_text_with_the_word_outranks_one_with_its_characters(query, word, stray):
    long = (
        f"契約の前に手数料や為替の変動、解約できる時期、税金の扱いと{word}について説明を受けました"
    )
    found = TextIndex().fit([stray, long, "朝食"]).search(query)
    assert found["row"].tolist() == [1, 0]
    assert found["score"][0] > found["score"][1] > 0


@pytest.mark.parametrize("query", ["", None, "恐竜"])
def test_a_query_that_shares_nothing_finds_nothing(index, query):
    assert index.search(query).to_dict("list") == {"row": [], "score": [], "text": []}


def test_search_pairs_and_matrix_agree(index):
    matrix = index.matrix()
    assert matrix.diagonal() == pytest.approx([1, 1, 0, 1, 1, 1], abs=1e-5)
    for row, text in enumerate(TEXTS):
        assert index.pairs([text] * len(TEXTS), TEXTS) == pytest.approx(matrix[row], abs=2e-5)
        found = index.search(text, k=None)
        assert found["score"].tolist() == pytest.approx(matrix[row, found["row"]], abs=2e-5)
        assert found["score"].is_monotonic_decreasing
        assert len(found) == np.count_nonzero(matrix[row])


def test_the_matrix_adds_up_common_and_rare_features():
    texts = [f"{n}番の猫と{n % 7}番の犬" for n in range(60)]
    index = TextIndex().fit(texts)
    assert index.matrix()[3] == pytest.approx(index.pairs([texts[3]] * 60, texts), abs=2e-5)


def test_unseen_words_lower_a_score_unless_both_texts_have_them(index):
    query = "価格が高すぎる恐竜化石博物館"
    score = index.search(query)["score"][0]
    assert score < 0.75
    assert index.pairs([query, "恐竜", "恐竜"], [TEXTS[1], "恐竜", "化石"]).tolist() == [
        pytest.approx(score, abs=2e-5),
        1,
        0,
    ]


def test_a_score_does_not_depend_on_the_other_pairs(index):
    alone = index.pairs(["恐竜の部屋"], ["は恐竜"])
    assert index.pairs(["猫", "恐竜の部屋"], ["恐竜", "は恐竜"])[1] == alone[0]


def test_texts_without_content_words_equal_only_their_copies():
    texts = ["はい", "？？", "😊", None, "", "いいえ", "…", "はい", "??", "😊"]
    table = TextIndex().fit(texts).duplicates(1)
    assert table.values[:, :3].tolist() == [[7, 0, 1], [8, 1, 1], [9, 2, 1]]
    assert TextIndex().fit(texts).search("？？")["row"].tolist() == [1, 8]


def test_a_search_scores_as_pairs_does_with_unseen_repeated_and_negated_words(index):
    query = "部屋は狭くない。部屋の恐竜がスープを飲む"
    found = index.search(query, k=None)
    assert len(found) > 2
    expected = index.pairs([query] * len(found), found["text"])
    assert found["score"].tolist() == pytest.approx(expected, abs=2e-5)


def test_an_index_of_empty_texts_finds_nothing():
    index = TextIndex().fit([None, ""])
    assert index.search("猫").empty
    assert index.duplicates().empty
    assert index.matrix().tolist() == [[0, 0], [0, 0]]


@pytest.mark.parametrize(
    "vectorizer",
    [TfidfVectorizer(norm=None), make_pipeline(TfidfVectorizer(), TruncatedSVD(4, random_state=0))],
)
def test_a_vectorizer_takes_the_place_of_the_features(vectorizer):
    index = TextIndex(vectorizer=vectorizer).fit(TEXTS)
    expected = cosine_similarity(clone(vectorizer).fit_transform(TEXTS))
    assert index.matrix() == pytest.approx(expected, abs=1e-5)
    assert index.pairs(TEXTS, TEXTS[::-1]) == pytest.approx(expected[::-1].diagonal(), abs=2e-5)
    assert index.search(TEXTS[1], k=1)["row"].tolist() == [1]
    assert index.duplicates()["row"].tolist() == [5]
    with pytest.raises(NotFittedError):
        vectorizer.transform(["猫"])


def test_empty_texts_match_nothing_whatever_the_vectorizer_says():
    constant = FunctionTransformer(lambda texts: np.ones((len(texts), 2)))
    index = TextIndex(vectorizer=constant).fit(["", None, "猫", "犬"])
    assert index.search("猫")["row"].tolist() == [2, 3]


@pytest.mark.parametrize("analyzer", [None, Analyzer.for_matching(synonyms={"返品": ["返却"]})])
def test_negation_lowers_a_score_with_any_analyzer(analyzer):
    assert 0 < TextIndex(analyzer=analyzer).pairs(["美味しい"], ["美味しくない"])[0] < 0.6


def test_an_analyzer_chooses_the_words():
    index = TextIndex(analyzer=Analyzer(pos="nouns"))
    assert index.pairs(["猫が走る", "走る"], ["猫が眠る", "走る"]).tolist() == [1, 0]


def test_fitting_again_and_pickling():
    index = TextIndex().fit(["猫", "犬"])
    assert index.search("犬")["row"].tolist() == [1]
    index.fit(pd.Series(["犬", "鳥", "猫"], index=[7, 8, 9]))
    for each in (index, pickle.loads(pickle.dumps(index))):
        assert each.search("猫")["row"].tolist() == [2]


# It takes all texts about animals for one thing, and all others for another.
ANIMALS = FunctionTransformer(lambda texts: np.eye(2)[[int(t in "猫犬") for t in texts]])


def test_an_encoder_gives_its_share_of_every_score():
    texts = ["猫", "犬", "株価", None]
    index = TextIndex(encoder=ANIMALS).fit(texts)
    expected = [1, 0.7, 0, 0]
    assert index.matrix()[0] == pytest.approx(expected, abs=1e-5)
    assert index.search("猫")[["row", "score"]].values.tolist() == [[0, 1], [1, 0.25]]
    for each in (index, TextIndex(encoder=ANIMALS)):
        assert each.pairs(["猫"] * 4, texts).tolist() == expected
    assert index.duplicates(0.4).empty


def test_the_real_encoder_finds_a_paraphrase_with_no_shared_word(encoder):
    texts = ["朝食がおいしかった", "寝具が硬くて一睡もできず", "駅から遠い"]
    assert TextIndex().fit(texts).search("眠れないベッド").empty
    found = pickle.loads(pickle.dumps(TextIndex(encoder=encoder).fit(texts))).search(
        "眠れないベッド"
    )
    assert found["row"][0] == 1


@pytest.mark.parametrize("vectorizer", [None, TfidfVectorizer()])
def test_a_pickle_names_only_public_classes(vectorizer):
    index = TextIndex(vectorizer=vectorizer).fit(TEXTS)
    before = index.search("狭い部屋")

    class Unpickler(pickle.Unpickler):
        def find_class(self, module, name):
            assert name in [*janlp.__all__, "_unpickled"] or not module.startswith("janlp")
            return super().find_class(module, name)

    assert Unpickler(io.BytesIO(pickle.dumps(index))).load().search("狭い部屋").equals(before)


NOT_A_NUMBER = FunctionTransformer(lambda texts: np.full((len(texts), 2), np.nan))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda index: index.pairs(["猫"], []), "one length; got 1 and 0"),
        (lambda index: index.pairs("猫", "犬"), "a must be a list"),
        (lambda index: index.search(["猫"]), "must be a str"),
        (lambda index: index.search("猫", k=0), "k must be"),
        (lambda index: index.duplicates(0), "threshold must be above 0"),
        (lambda index: index.duplicates(90), "threshold must be above 0"),
        (lambda _: TextIndex().fit([]), "at least one text"),
        (lambda _: TextIndex(vectorizer="tfidf").fit(TEXTS), "scikit-learn transformer"),
        (lambda _: TextIndex(vectorizer=NOT_A_NUMBER).fit(TEXTS), "NaN"),
        (lambda _: TextIndex(vectorizer=FunctionTransformer(len)).fit(TEXTS), "one row for each"),
    ],
)
def test_bad_arguments_are_named(index, call, message):
    with pytest.raises(JanlpError, match=message):
        call(index)


def test_an_analyzer_beside_a_vectorizer_is_refused():
    with pytest.raises(ArgumentError, match="no effect"):
        TextIndex(analyzer=Analyzer(), vectorizer=TfidfVectorizer()).fit(TEXTS)


def test_searching_needs_an_index():
    with pytest.raises(NotFittedError):
        TextIndex().search("猫")


def test_a_matrix_past_the_limit_is_refused(index, monkeypatch):
    monkeypatch.setattr(similarity, "MAX_MATRIX_TEXTS", 5)
    with pytest.raises(LimitError, match="use search"):
        index.matrix()


def test_duplicates_do_not_wait_for_the_word_weights(index):
    read = []
    analyzer = Analyzer.for_matching(filters=[lambda term: read.append(term) or term])
    own = TextIndex(analyzer=analyzer).fit(TEXTS)
    assert own.duplicates().equals(index.duplicates())
    assert not read
    assert own.search("部屋").equals(index.search("部屋"))
    assert read


def test_threads_may_all_ask_first(index):
    own = TextIndex().fit(TEXTS)
    with ThreadPoolExecutor(4) as pool:
        tables = list(pool.map(own.search, ["部屋が狭い"] * 8))
    assert all(table.equals(index.search("部屋が狭い")) for table in tables)
