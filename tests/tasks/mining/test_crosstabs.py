from base64 import b64encode

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, contingency

from janlp import apply_codes, correspondence, crosstab, frequencies, trend_changes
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
