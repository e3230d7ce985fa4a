"""Files of each format version, made from model-written texts, open as they were saved."""

import json
import pickle
import warnings
from pathlib import Path

import pytest
from sklearn.exceptions import InconsistentVersionWarning

import janlp
from janlp import Analyzer, SubwordTokenizer, Tokenizer, Vocabulary, WordVectors

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_vocabulary_version_1():
    vocabulary = Vocabulary.load(FIXTURES / "vocabulary-v1.json")
    assert vocabulary.encode("猫が走った").tolist() == [6, 2, 9, 3]


def test_word_vectors_version_1():
    vectors = WordVectors.load(FIXTURES / "vectors-v1.janlp")
    assert vectors.similarity("猫", "犬") == pytest.approx(0.51092, abs=1e-4)
    assert vectors.fill_blank("[MASK]が好き", k=1)[0][0] == "猫"


def test_subwords_version_1():
    subwords = SubwordTokenizer.load(FIXTURES / "subwords-v1.json")
    assert subwords.encode("朝食が狭くて不便").ids == [54, 138, 5, 59, 76, 10, 41, 91]


def test_stored_terms_are_brought_up_to_date():
    saved = json.loads((FIXTURES / "vocabulary-v1-terms.json").read_text(encoding="utf-8"))
    vocabulary = Vocabulary.load(FIXTURES / "vocabulary-v1-terms.json")
    assert vocabulary.encode("信じた")[0] == saved["words"].index("信ずる")
    assert len(vocabulary) == len(saved["words"])
    vectors = WordVectors.load(FIXTURES / "vectors-v1-terms.janlp")
    assert (vectors["信じます"] == vectors.vectors[vectors.words.index("信ずる")]).all()


def test_a_typed_list_finds_a_verb_under_its_earlier_name(tmp_path):
    (tmp_path / "typed.txt").write_text("信ずる\n感じる\n", encoding="utf-8")
    assert Vocabulary.load(tmp_path / "typed.txt").encode("信じて感じた").tolist() == [2, 1, 3, 1]


def test_an_earlier_model_gets_the_words_as_the_engine_cuts_them():
    analyzer = Vocabulary.load(FIXTURES / "release-0.1.0/Vocabulary.json").analyzer
    assert analyzer("おすすめです") == ["お", "すすめる", "です"]
    assert Analyzer()("おすすめです") == ["おすすめ", "です"]


def test_a_given_analyzer_gives_the_earlier_ids_and_is_not_changed():
    path, analyzer = FIXTURES / "release-0.1.0/Vocabulary.json", Analyzer()
    vocabulary = Vocabulary.load(path, analyzer=analyzer)
    saved = json.loads(path.read_text(encoding="utf-8"))["words"]
    ids = [vocabulary.encode(text)[0] for text in ("感じた", "見れた", "見た")]
    assert ids == [saved.index(word) for word in ("感ずる", "見れる", "見る")]
    assert analyzer.form == "lemma"


def test_a_list_keeps_a_name_that_looks_like_an_earlier_verb(tmp_path):
    analyzer = Analyzer(Tokenizer(user_words=["見れる"]))
    fitted = Vocabulary(analyzer).fit(["見れるを見て感じた"])
    fitted.save(tmp_path / "words.txt")
    loaded = Vocabulary.load(tmp_path / "words.txt", analyzer=analyzer)
    assert (loaded.words, loaded.analyzer.form) == (fitted.words, "lemma")


@pytest.mark.parametrize(
    "fit",
    [
        lambda texts: Vocabulary().fit(texts),
        lambda texts: janlp.TfidfVectorizer().fit(texts),
        lambda texts: janlp.Classifier().fit(texts, [0, 1]),
        lambda texts: janlp.Clusterer(2).fit(texts),
        lambda texts: WordVectors.load(FIXTURES / "vectors-v1-terms.janlp"),
    ],
)
def test_todays_terms_are_marked_and_never_renamed(fit, tmp_path, monkeypatch):
    model = fit(["猫が走った", "犬と歩く"])
    stored = [pickle.dumps(model)]
    monkeypatch.delattr(Analyzer, "updated_term")
    pickle.loads(stored[0])
    if hasattr(model, "save"):
        model.save(path := tmp_path / ("m.json" if isinstance(model, Vocabulary) else "m.janlp"))
        type(model).load(path)
        stored.append(path.read_bytes())
    assert all(b"term_rules" in data for data in stored)


def test_word2vec_text_with_earlier_terms_is_found(tmp_path):
    (tmp_path / "old.vec").write_text("2 2\n感ずる 1 0\n猫 0 1\n", encoding="utf-8")
    assert WordVectors.load(tmp_path / "old.vec")["感じた"].tolist() == [1, 0]


@pytest.fixture(scope="module")
def pickled():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", InconsistentVersionWarning)
        return pickle.loads((FIXTURES / "pipelines-0.1.0.pickle").read_bytes())


@pytest.mark.parametrize(
    "name", ["janlp's vectorizer", "scikit-learn's vectorizer", "default analyzer", "word vectors"]
)
def test_a_pickled_pipeline_gives_its_earlier_scores(pickled, name):
    scores = pickled["pipelines"][name].decision_function(pickled["texts"])
    assert scores == pytest.approx(pickled["scores"][name], abs=1e-3)


def test_pickled_tokenizers_keep_their_user_words(pickled):
    for tokenizer in pickled["tokenizers"]:
        assert tokenizer.wakati("鬼滅の刃を見た") == ["鬼滅の刃", "を", "見", "た"]
