"""The scorer, and the weights that ship."""

import numpy as np
import pytest

from janlp import Tokenizer, parse
from janlp.document.document import DocumentBlock
from janlp.document.parsing import heads, name_list, names, sentences, subjects
from janlp.document.parsing.syntax import Syntax
from janlp.document.scorer import MODELS, STEPS, Model

SHIPPED = [sentences.WORD_MODEL, heads.HEAD_MODEL, subjects.SUBJECT_MODEL, names.NAME_MODEL]


def test_a_score_is_the_sum_of_its_features_weights_in_a_block_of_any_size():
    generator = np.random.default_rng(0)
    model = Model("example", ["a", "b", "c"], "a b+c a+b+c", bits=10)
    model.weights = generator.integers(-127, 128, (1024, 2), np.int8)
    facts = generator.integers(0, 5, (3, 5000), np.uint32)
    alone = [model.weights[model.places(facts[:, [at]])[:, 0]].sum(0) for at in range(5000)]
    assert (model.scores(lambda at: facts[:, at], np.arange(5000)) * STEPS).tolist() == np.array(
        alone
    ).tolist()


def test_small_facts_that_change_places_have_other_weights():
    model = Model("example", ["a", "b"], "a+b", bits=20)
    facts = np.indices((30, 30), np.uint32).reshape(2, -1)
    assert len(set(model.places(facts)[0].tolist())) > 895


@pytest.mark.parametrize("model", SHIPPED, ids=lambda model: model.path.stem)
def test_weights_fit_their_model_and_no_sum_overflows(model):
    assert (len(model.weights), model.weights.dtype) == (1 << model.bits, np.int8)
    assert 127 * len(model.features) < 2**15


@pytest.mark.parametrize(
    ("folder", "limit"), [(MODELS, 10_000_000), (MODELS / "opinions", 4_000_000)]
)
def test_the_weights_of_the_parser_and_of_opinions_stay_small(folder, limit):
    assert 0 < sum(path.stat().st_size for path in folder.glob("*.npy")) < limit


@pytest.mark.parametrize("cuts", [["東京大学"], ["東京", "大学"], ["東", "京大", "学"]])
def test_a_run_of_words_finds_a_listed_name_however_it_is_cut(cuts):
    own = np.array([0, *map(name_list.spelled, cuts)], np.uint32)
    powers = np.array([0, *(pow(name_list.BASE, len(cut), 2**32) for cut in cuts)], np.uint32)
    hashes = name_list.run_hashes(own, powers, np.array([1]), np.array([len(cuts)]))
    assert hashes.tolist() == [name_list.spelled("東京大学")]
    assert name_list.listed_as(hashes, "name_list").all()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("バス少ない", {"少ない": "バス"}),
        ("タクシーが少なくて大変", {"少なくて": "タクシーが"}),
        (
            "朝食は美味しかったけど掃除ができてない",
            {"美味しかったけど": "朝食は", "できてない": "掃除が"},
        ),
        ("広い部屋に泊まった", {"広い": "部屋に"}),
    ],
)
def test_a_predicate_has_its_subject(tokenizer, text, said):
    phrases = parse(text, tokenizer).phrases
    found = {each.text: phrases[each.subject].text for each in phrases if each.subject >= 0}
    assert found.items() >= said.items()


def test_an_endless_sentence_has_candidates_in_step_with_its_length():
    syntax = Syntax(DocumentBlock(["東京の猫が走って" * 1000], Tokenizer().segmenter))
    count = len(syntax.phrases)
    assert count >= 3000
    assert (syntax.heads < 0).sum() == 1
    assert len(heads.candidates(syntax.phrases)[0]) <= heads.REACH * count
    assert len(subjects.candidates(syntax.phrases)[0]) <= 20 * count
    runs = names.candidates(syntax.words, syntax.words.scores)
    assert len(runs[0]) <= names.LONGEST * len(syntax.words)
