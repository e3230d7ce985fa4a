from base64 import b64encode

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, contingency

from janlp import apply_codes, correspondence, crosstab, frequencies, trend_changes, trends
from janlp.errors import ArgumentError


@pytest.mark.parametrize("count", [2, 4])
def test_the_test_and_residuals_are_scipys(count):
    chance = np.random.default_rng(0)
    groups = chance.integers(count, size=600)
    codes = pd.DataFrame({"a": chance.random(600) < 0.2 + groups / 20})
    observed = pd.crosstab(codes["a"], groups).to_numpy()
    test, table = chi2_contingency(observed), crosstab(codes, groups)
    rows, columns = contingency.margins(observed)
    spread = np.sqrt(test.expected_freq * (1 - rows / 600) * (1 - columns / 600))
    assert list(table)[:6] == ["code", "group", "texts", "share", "residual", "p_value"]
    assert table["texts"].tolist() == observed[1].tolist()
    assert np.allclose(table["share"], observed[1] / columns[0])
    assert np.allclose(table["residual"], ((observed - test.expected_freq) / spread)[1])
    assert np.allclose(table["p_value"], test.pvalue)
    assert np.allclose(table["chi2"], test.statistic)
    assert table["total"].tolist() == table.attrs["totals"] == columns[0].tolist()
    assert (table.attrs["chi2"], table.attrs["dof"]) == ([pytest.approx(test.statistic)], test.dof)


def test_yatess_correction_never_passes_an_even_share():
    table = crosstab(pd.DataFrame({"a": [True, False] * 20 + [True]}), [0] * 20 + [1] * 21)
    assert table["p_value"].tolist() == [chi2_contingency([[10, 11], [10, 10]]).pvalue] * 2


def test_small_counts_are_warned_of_and_a_code_of_no_text_has_no_test():
    codes = pd.DataFrame({"稀": [True, False, False, False], "無": False})
    with pytest.warns(UserWarning, match="too small .* 稀,"):
        table = crosstab(codes, list("aabb"))
    assert table.attrs["too_small"] == ["稀"]
    assert table["too_small"].tolist() == [True, True, False, False]
    assert table["p_value"].isna().tolist() == [False, False, True, True]


def test_blank_texts_count_in_no_share_however_the_codes_are_cut(tmp_path):
    texts = pd.Series(["猫", "犬", None, " ", "猫", "犬"] * 20)
    groups = pd.Series(list("aaabbb") * 20)
    codes = apply_codes(texts, {"猫": "猫", "犬": "犬"})
    for part in codes, codes["猫"], codes[6:], codes.sort_values("猫"):
        assert set(crosstab(part, groups[part.index])["share"]) == {0.5}
    assert set(crosstab(texts, groups)["share"]) == {0.5}
    codes.to_csv(tmp_path / "codes.csv", index=False)
    for part, own in [
        (codes[2:-4].reset_index(drop=True), groups[2:-4]),
        (pd.concat([codes[3:], codes[:3]], ignore_index=True), [*groups[3:], *groups[:3]]),
        (texts.to_frame("text").join(codes)[["猫", "犬"]], groups),
        (pd.read_csv(tmp_path / "codes.csv"), groups),
    ]:
        assert set(crosstab(part, own)["share"]) == {0.5}


def test_codes_of_two_questions_are_each_a_share_of_those_who_answered():
    groups = list("aaabbbccc") * 30
    first = apply_codes(["猫", "犬", None, "猫", "猫", "犬", "犬", "猫", "犬"] * 30, {"猫": "猫"})
    second = apply_codes([None, "海", "山", "海", None, None, None, None, None] * 30, {"海": "海"})
    table = crosstab(first.join(second), groups)
    assert table["total"].tolist() == [60, 90, 90, 60, 30, 0]
    apart = pd.concat([crosstab(first, groups), crosstab(second, groups)], ignore_index=True)
    pd.testing.assert_frame_equal(table[:5], apart)
    assert table.iloc[5][["share", "residual"]].isna().all()


def test_an_empty_cell_among_ticks_means_no():
    ticks = pd.DataFrame({"猫": [1, None] * 20, "犬": [None, 1] * 20})
    assert set(crosstab(ticks, list("aabb") * 10)["share"]) == {0.5}


def test_tables_that_kept_their_meaning_in_attrs_mean_the_same():
    # As the last release noted them.
    codes = pd.DataFrame({"猫": [True, False, False] * 20})
    labels = b64encode(pd.util.hash_pandas_object(codes.index).to_numpy().tobytes()).decode()
    codes.attrs = {"blank_texts": "001" * 20, "row_labels": labels}
    groups = pd.Series(list("aaabbb") * 10)
    for part in codes, codes[6:], codes.sort_values("猫"):
        assert set(crosstab(part, groups[part.index])["share"]) == {0.5}
    with pytest.raises(ArgumentError, match=r"apply_codes\(\) again"):
        crosstab(codes[3:].reset_index(drop=True), groups[3:])
    periods = pd.period_range("2024-01", periods=2, freq="M")
    table = pd.DataFrame({"period": periods, "term": "猫", "texts": [0, 5], "share": [0, 0.5]})
    table.attrs = {"totals": {"2024-01": 20, "2024-02": 10}}
    assert trend_changes(table)["later_share"].tolist() == [0.5]


@pytest.mark.parametrize(
    "index",
    [
        range(500, 140, -3),
        [f"No.{n}" for n in range(120)],
        pd.date_range("2024", periods=120),
        [*range(118), "追加", 0.5],
    ],
    ids=["numbers", "names", "dates", "mixed"],
)
def test_codes_can_be_filtered_and_sorted_under_any_index(index):
    texts = pd.Series(["猫", "犬", None, " ", "猫", "犬"] * 20, index)
    groups = pd.Series(list("aaabbb") * 20, index)
    codes = apply_codes(texts, {"猫": "猫"})
    for part in codes.iloc[6:], codes.sort_values("猫"):
        assert set(crosstab(part, groups.loc[part.index])["share"]) == {0.5}
    assert set(crosstab(codes.reset_index(drop=True), groups)["share"]) == {0.5}


def test_groups_come_in_their_natural_or_given_order():
    codes, ages = pd.DataFrame({"a": [False] * 4}), ["20代", "10代", "10歳未満", None]
    assert crosstab(codes, ages)["group"].tolist() == ["10歳未満", "10代", "20代"]
    ordered = pd.Categorical(ages, ["20代", "30代", "10代", "10歳未満"])
    assert crosstab(codes, ordered)["group"].tolist() == ages[:3]


@pytest.mark.parametrize("function", [crosstab, correspondence])
def test_what_cannot_be_compared_is_refused(function):
    with pytest.raises(ArgumentError, match="two groups"):
        function(["猫", "犬"], ["a", "a"])
    with pytest.raises(ArgumentError, match="one length"):
        function(["猫", "犬"], ["a"])
    with pytest.raises(ArgumentError, match="pass one column"):
        function(pd.DataFrame({"本文": ["猫", "犬"]}), ["a", "b"])


def test_distances_on_the_map_are_chi_squared_distances():
    chance = np.random.default_rng(1)
    codes, groups = pd.DataFrame(chance.random((300, 5)) < 0.3), chance.integers(3, size=300)
    table, counts = correspondence(codes, groups), codes.groupby(groups).sum().to_numpy()
    profiles = counts / counts.sum(axis=1, keepdims=True) / np.sqrt(counts.sum(0) / counts.sum())
    points = table[table["kind"] == "group"][["x", "y"]].to_numpy()
    assert np.allclose(*(np.linalg.norm(p[:, None] - p, axis=2) for p in (profiles, points)))
    assert sum(table.attrs["inertia"]) == pytest.approx(1)


def test_terms_lie_towards_their_groups():
    texts, groups = ["雪の宿", "海の宿", "桜の宿", "ー"] * 2, ["冬", "夏", "春", "秋"] * 2
    with pytest.warns(UserWarning, match="秋"):
        places = correspondence(texts, groups).set_index("name")[["x", "y"]]
    nearest = (places.loc[["雪", "海", "桜"]] @ places.loc[groups[:3]].T).idxmax(axis=1)
    assert nearest.tolist() == groups[:3]


def test_groups_that_do_not_differ_lie_at_the_origin():
    assert not correspondence(["猫と犬"] * 2, ["a", "b"])[["x", "y"]].to_numpy().any()


def test_frequencies_are_counted_group_by_group():
    table = frequencies(["猫と猫と犬", "犬", "", "鳥", "魚"], groups=[2, 2, 2, 1, None])
    assert table.values.tolist() == [
        [1, "鳥", "NOUN", 1, 1, 1.0],
        [2, "猫", "NOUN", 2, 1, 0.5],
        [2, "犬", "NOUN", 2, 2, 1.0],
    ]


def multi_select(chance, size):
    """Choices that go together, as those of one respondent do."""
    chosen = chance.random((size, 5)) < chance.random((size, 1)) * [1.4, 1, 0.8, 0.6, 0.5]
    return [np.flatnonzero(row).tolist() for row in chosen]


def test_a_choice_is_compared_with_those_who_did_not_make_it():
    chance = np.random.default_rng(0)
    answers = multi_select(chance, 600)
    codes = pd.DataFrame({"a": chance.random(600) < [0.2 + 0.2 * (1 in own) for own in answers]})
    table = crosstab(codes, answers)
    assert table["p_value"].max() < 0.01
    for choice, row in table.iterrows():
        alone = crosstab(codes, [choice in own if own else None for own in answers]).iloc[1]
        for name in "texts", "total", "share", "residual":
            assert row[name] == pytest.approx(alone[name])


def test_multi_select_answers_raise_a_false_alarm_one_time_in_twenty():
    chance = np.random.default_rng(0)
    codes = pd.DataFrame(chance.random((400, 2000)) < 0.2)
    p_values = crosstab(codes, multi_select(chance, 400))["p_value"]
    assert 0.035 < (p_values < 0.05).mean() < 0.065


def test_a_choice_that_repeats_another_adds_no_evidence():
    groups = list("abc") * 100
    codes = pd.DataFrame({"a": np.random.default_rng(0).random(300) < 0.3})
    plain, twice = crosstab(codes, groups), crosstab(codes, [(g, g.upper()) for g in groups])
    assert twice["p_value"][0] == pytest.approx(plain["p_value"][0])
    assert twice.attrs["dof"] == pytest.approx(2)
    pd.testing.assert_frame_equal(crosstab(codes, [[g, f" {g}"] for g in groups]), plain)


def test_a_code_of_another_question_is_tested_on_those_who_answered_it():
    chance = np.random.default_rng(0)
    answers, codes = multi_select(chance, 600), pd.DataFrame(chance.random((600, 2)) < 0.4)
    codes = codes.astype("boolean")
    codes.iloc[300:, 0] = pd.NA
    part = crosstab(codes.iloc[:300, :1], answers[:300])
    pd.testing.assert_frame_equal(crosstab(codes, answers)[:5], part)


def test_several_attributes_are_each_tested_alone():
    codes = pd.DataFrame({"a": [True, False, False] * 40})
    groups = pd.DataFrame({"評価": [1, 2] * 60, "目的": [["温泉", "食事"], {"温泉"}, "食事"] * 40})
    table = crosstab(codes, groups)
    assert table[["attribute", "group", "texts", "total"]].values.tolist() == [
        ["評価", 1, 20, 60],
        ["評価", 2, 20, 60],
        ["目的", "温泉", 40, 80],
        ["目的", "食事", 40, 80],
    ]
    assert table["p_value"][2] == crosstab(codes, groups["目的"])["p_value"][0]
    with pytest.raises(ArgumentError, match="only 'a' in '店'"):
        crosstab(codes, groups.assign(店="a"))


def test_the_map_takes_multi_select_answers_of_one_attribute():
    texts, answers = ["雪と宿", "雪", "海と宿"], [["冬"], ["冬", "夏"], ["夏"]]
    assert correspondence(texts, answers)["texts"][:2].tolist() == [2, 2]
    with pytest.raises(TypeError, match="one column"):
        correspondence(texts, pd.DataFrame({"a": answers, "b": answers}))
    with pytest.raises(ArgumentError, match="one value for each text"):
        frequencies(texts, groups=answers)


def test_codes_may_be_spelled_as_people_type_them():
    codes = pd.DataFrame({"a": ["○", "×", "１", "FALSE", "はい", 0, True, "いいえ"] * 10})
    assert crosstab(codes, ["yes", "no"] * 40)["share"].tolist() == [0, 1]
    assert trends(codes, ["2024/1/1", "2024/2/1"] * 40)["share"].tolist() == [1, 0]
    codes.iloc[3, 0] = "?"
    with pytest.raises(ArgumentError, match=r"'a' does not, at position 3"):
        crosstab(codes, ["yes", "no"] * 40)
