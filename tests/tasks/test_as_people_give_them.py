"""Labels, groups, options and tables as they come out of a survey or another call."""

import pytest
from sklearn.base import clone

import janlp
from janlp.errors import ArgumentError

TEXTS = ["猫が好き", "猫と遊ぶ", "猫の話", "犬が好き"]


def test_labels_that_differ_in_width_or_spaces_are_one_class():
    classifier = janlp.Classifier().fit(TEXTS, ["★5", "★５ ", "★5", "★1"])
    assert classifier.classes_.tolist() == ["★1", "★5"]
    assert classifier.evaluate(["猫の話"], ["★５"]).labels == ["★5"]


def test_labels_are_matched_with_the_classes_or_refused():
    classifier = janlp.Classifier().fit(TEXTS, ["5", "5", "5", "1"])
    assert classifier.evaluate(TEXTS[2:], ["5.0", "1.0"]).labels == ["5", "1"]
    with pytest.raises(ArgumentError, match="none of these labels"):
        classifier.evaluate(TEXTS[2:], ["猫", "犬"])


@pytest.mark.parametrize("groups", [["1", "１", "1 ", "2"], [1, "1", 1, 2], ["1", "1.0", "1", "2"]])
def test_groups_that_differ_in_width_or_type_are_one(groups):
    table = janlp.group_terms(TEXTS, groups, min_count=1)
    assert set(map(str, table.group)) == {"1", "2"}


@pytest.mark.parametrize("make", ["Classifier", "Clusterer", "TextIndex", "TextEmbedder"])
def test_nested_parameters_reach_the_default_analyzer(make):
    estimator = getattr(janlp, make)().set_params(analyzer__pos="nouns")
    assert clone(estimator).analyzer("猫が走る") == ["猫"]
    assert getattr(janlp, make)().analyzer is None


def test_masked_text_is_not_quoted():
    analyzer = janlp.Analyzer(clean=janlp.Cleaner(emails="mask"))
    [right] = janlp.kwic(["部屋の件は taro@example.com へ"], "部屋", analyzer=analyzer).right
    assert "の件は" in right and "taro" not in right


def test_surfaces_keep_their_own_rows():
    table = janlp.frequencies(["おいしい、美味しい"], analyzer=janlp.Analyzer(form="surface"))
    assert list(table.term) == ["おいしい", "美味しい"]


def test_suggestions_serve_as_user_words():
    suggested = janlp.suggest_user_words(["顧客満足度調査の話。顧客満足度調査をする"] * 9)
    assert janlp.Tokenizer(user_words=suggested).wakati("顧客満足度調査") == ["顧客満足度調査"]


def test_training_on_a_table_says_how_to_choose_its_column(tmp_path):
    (tmp_path / "a.csv").write_text("id,本文\n1,猫\n", encoding="utf-8")
    with pytest.raises(ArgumentError, match=r"read_texts\(path, column="):
        janlp.SubwordTokenizer.train(tmp_path / "a.csv")
