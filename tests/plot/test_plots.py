import io
import pickle
import subprocess
import sys
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import janlp
from janlp import plot
from janlp.errors import ArgumentError, LimitError
from janlp.tasks.classification.evaluation import Evaluation

matplotlib = pytest.importorskip("matplotlib")
pyplot = pytest.importorskip("matplotlib.pyplot")
# A missing glyph, or a layout that collapses, is a warning.
pytestmark = pytest.mark.filterwarnings("error::UserWarning")

PLOTS = pytest.mark.parametrize("name", plot.__all__)


@pytest.fixture(autouse=True)
def no_windows():
    pyplot.switch_backend("Agg")
    pyplot.close("all")
    yield
    pyplot.close("all")


def vectors_of(words):
    return janlp.WordVectors(words, np.random.default_rng(0).normal(size=(len(words), 8)))


@pytest.fixture(scope="module")
def arguments(reviews):
    texts, topics = reviews["本文"], reviews["話題"]
    return dict.fromkeys(plot.__all__, (texts,)) | {
        "group_terms": (texts, topics),
        "crosstab": (janlp.crosstab(texts, reviews["評価"], k=4),),
        "correspondence": (janlp.correspondence(texts, topics, k=12),),
        "trends": (janlp.trends(texts, [2021 + n % 4 for n in range(len(texts))], freq="Y"),),
        "topics": (janlp.TopicModel(4).fit(texts),),
        "text_map": (texts[:60], topics[:60]),
        "word_map": (vectors_of(janlp.frequencies(texts, k=40)["term"].tolist()),),
        "confusion_matrix": (topics + "についてのご意見", topics[::-1] + "についてのご意見"),
    }


def shown(ax):
    ax.figure.draw_without_rendering()
    ticks = [*ax.get_xticklabels(), *ax.get_yticklabels()] if ax.axison else []
    ticks += ax.get_legend().get_texts() if ax.get_legend() else []
    return [text for text in [*ax.texts, *ticks] if text.get_visible() and text.get_text()]


def strings(ax):
    return [text.get_text() for text in shown(ax)]


def overlapping(ax):
    boxes = [(t.get_text(), t.get_window_extent()) for t in shown(ax) if not t.get_rotation()]
    assert len(boxes) > 3
    return [(a, b) for (a, box), (b, other) in combinations(boxes, 2) if box.overlaps(other)]


@PLOTS
def test_labels_do_not_overlap_even_after_the_figure_shrinks(name, arguments):
    ax = getattr(plot, name)(*arguments[name])
    assert overlapping(ax) == []
    assert len(shown(ax)) >= len(ax.texts)
    ax.figure.set_size_inches(4, 3)
    assert overlapping(ax) == []


@PLOTS
def test_draws_on_the_given_axes_and_changes_no_setting(name, arguments):
    figure, (ax, other) = pyplot.subplots(1, 2)
    before = dict(matplotlib.rcParams)
    assert getattr(plot, name)(*arguments[name], ax=ax, language="en") is ax
    ax.set_title("題名")
    ax.set_title("左", loc="left")
    ax.set_xlabel("横軸")
    assert overlapping(ax) == []
    assert pyplot.get_fignums() == [figure.number]
    assert not other.texts
    assert dict(matplotlib.rcParams) == before


def test_the_first_plot_of_a_process_leaves_the_default_font():
    code = (
        "import matplotlib, janlp; matplotlib.use('Agg'); before = dict(matplotlib.rcParams);"
        "janlp.plot.word_cloud(['猫']).figure.draw_without_rendering();"
        "assert dict(matplotlib.rcParams) == before"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("name", sorted(set(plot.__all__) - {"topics"}))  # It draws only terms.
def test_dollars_and_markup_stay_text(name):
    odd = [r"$\猫$", "$x$", "<script>", "_a"]
    terms = pd.DataFrame({"term": odd, "count": 2, "group": odd, "share": 1, "other_share": 0})
    pairs = pd.DataFrame({"source": odd[:2], "target": odd[2:], "score": 1})
    given = {
        "network": (pairs.assign(source_count=1, target_count=1),),
        "text_map": (["部屋", "朝食", "風呂", "料金"], odd),
        "crosstab": (terms.assign(code=odd, residual=0),),
        "correspondence": (terms.assign(kind="term", name=odd, x=range(4), y=range(4)),),
        "trends": (janlp.trends(pd.DataFrame(True, [0], odd), ["2024/4/1"]),),
        "opinions": (pd.DataFrame({"target": odd, "row": 0, "polarity": "", "request": True}),),
        "word_map": (vectors_of(odd), odd),
        "confusion_matrix": (odd, odd),
    }.get(name, (terms,))
    svg = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        getattr(plot, name)(*given).figure.savefig(svg, format="svg")
    for text in r"$\猫$", "$x$", "&lt;script&gt;", "_a":
        assert f">{text}</text>" in svg.getvalue()


@PLOTS
def test_one_short_answer_can_be_drawn(name):
    given = {
        "group_terms": (["部屋が広い", "部屋が狭い"], [1, 2]),
        "word_map": (vectors_of(["広い"]),),
        "confusion_matrix": (["広い"], ["広い"]),
        "opinions": (janlp.opinions(["部屋が広い"], {"広い": "部屋"}),),
        "crosstab": (janlp.crosstab(["広い", "広い"], [1, 2]),),
        "correspondence": (janlp.correspondence(["広い", "狭い"], [1, 2]),),
        "trends": (janlp.trends(["広い"], ["2024/4/1"]),),
        "topics": (janlp.TopicModel(1).fit(["広い"]),),
        "text_map": (["部屋が広い"], ["広い"]),
    }.get(name, (["部屋が広い", None],))
    assert "広い" in strings(getattr(plot, name)(*given))


@pytest.mark.parametrize("name", ["frequencies", "word_cloud", "network", "text_map"])
@pytest.mark.parametrize("texts", [[], [None, " "], ["。。。"]])
def test_empty_texts_are_an_error_and_leave_no_figure(name, texts):
    with pytest.raises(ArgumentError, match="nothing to draw"):
        getattr(plot, name)(texts)
    assert not pyplot.get_fignums()


def test_bars_are_the_counts_with_negation_spelled_out():
    ax = plot.frequencies(["味が良くない", "良くない味だ", "味"], language="en")
    assert [label.get_text() for label in ax.get_yticklabels()] == ["味", "良い (not)"]
    assert [bar.get_width() for bar in ax.patches] == [3, 2]


def test_group_bars_are_the_shares_inside_and_outside():
    ax = plot.group_terms(["猫", "猫", "猫", "犬", "犬", "犬"], ["A", "A", "B", "B", "B", "B"], k=1)
    assert strings(ax)[:6] == ["A", "猫", "100%", "B", "犬", "75%"]
    lengths = np.array([bar.get_width() for bar in ax.patches])
    assert (lengths / lengths[0]).tolist() == [1, 0.25, 0.75, 0]


def test_a_cloud_has_every_term_and_never_a_rarer_one_larger(reviews):
    table = janlp.frequencies(reviews["本文"], k=100)
    texts = shown(plot.word_cloud(table[::-1]))
    counts = dict(zip(table["term"].str.replace("_NEG", "（否定）"), table["count"], strict=True))
    assert {text.get_text() for text in texts} == set(counts)
    texts.sort(key=lambda text: (counts[text.get_text()], text.get_fontsize()))
    sizes = [text.get_fontsize() for text in texts]
    assert sizes == sorted(sizes)
    assert sizes[-1] > 2 * sizes[0]


def test_a_network_colours_by_community_and_joins_the_pairs():
    ax = plot.network(["部屋と風呂と窓", "朝食とパンと卵"] * 2)
    colours = {text.get_text(): text.get_bbox_patch().get_edgecolor() for text in ax.texts}
    assert colours["部屋"] == colours["窓"] != colours["朝食"] == colours["卵"]
    terms = {text.get_position(): text.get_text() for text in ax.texts}
    joined = {
        frozenset(terms[tuple(end)] for end in line) for line in ax.collections[0].get_segments()
    }
    cliques = ["部屋", "風呂", "窓"], ["朝食", "パン", "卵"]
    assert joined == {frozenset(pair) for clique in cliques for pair in combinations(clique, 2)}


def test_a_table_draws_as_its_texts_do(reviews):
    first, second = plot.network(reviews["本文"]), plot.network(janlp.cooccurrence(reviews["本文"]))
    assert list(map(repr, first.texts)) == list(map(repr, second.texts))


def test_similar_texts_lie_together_and_clusters_are_named():
    texts = ["部屋が広い", "広い部屋と窓", "朝食のパン", "パンと卵の朝食", None]
    points = plot.text_map(texts, ["A", "A", "B", "B", "B"]).collections[0]
    same = (points.get_facecolors()[:, None] == points.get_facecolors()).all(axis=2)
    apart = np.linalg.norm(points.get_offsets()[:, None] - points.get_offsets(), axis=2)
    assert apart.shape == (4, 4)
    assert apart[same].max() < apart[~same].min()
    assert any("部屋" in label for label in strings(plot.text_map(texts * 10)))


def test_identical_texts_can_be_mapped():
    assert strings(plot.text_map(["部屋が広い"] * 40, [1.0, None] * 20)) == ["1"]


def test_confusion_has_labels_in_rows_and_predictions_in_columns():
    labels, predictions = ["犬", "猫", "猫", "猫"], ["犬", "犬", "犬", "猫"]
    for given in [Evaluation([""] * 4, labels, predictions)], [labels, np.array(predictions)]:
        cells = {
            text.get_position(): text.get_text() for text in plot.confusion_matrix(*given).texts
        }
        assert cells == {(0, 0): "1", (0, 1): "2", (1, 1): "1"}


def test_a_figure_can_be_pickled_and_saved_as_pdf(reviews):
    figure, pdf = pickle.loads(pickle.dumps(plot.network(reviews["本文"]).figure)), io.BytesIO()
    figure.savefig(pdf, format="pdf")
    assert b"IPAexGothic" in pdf.getvalue()


def test_the_font_that_the_user_chose_comes_first():
    with matplotlib.rc_context({"font.family": "DejaVu Serif"}):
        assert shown(plot.word_cloud(["猫"]))[0].get_fontfamily() == ["DejaVu Serif", "IPAexGothic"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plot.frequencies(["猫"], language="jp"), "language must be one of 'ja', 'en'"),
        (lambda: plot.frequencies(["猫"], k=0), "k must be"),
        (lambda: plot.network(pd.DataFrame({"本文": ["猫"]})), "one column of texts, or a table"),
        (
            lambda: plot.word_cloud(janlp.frequencies(["猫"]), analyzer=janlp.Analyzer()),
            "no effect",
        ),
        (lambda: plot.group_terms(["猫"]), "groups is needed"),
        (lambda: plot.group_terms(["猫", "犬"], ["A", "A"]), "two groups"),
        (lambda: plot.text_map(["猫", "犬"], ["A"]), "one length"),
        (lambda: plot.confusion_matrix(["A"]), "labels and predictions"),
        (lambda: plot.confusion_matrix(["A"], ["A", "B"]), "got 1 and 2"),
        (lambda: plot.confusion_matrix("AB", "AB"), "labels must be a list"),
        (lambda: plot.confusion_matrix(["A", "B"], ["A", None]), r"predictions\[1\] is missing"),
        (lambda: plot.confusion_matrix(["1"], [1]), "strings.*numbers"),
        (lambda: plot.word_map(np.eye(2)), "WordVectors"),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises(janlp.JanlpError, match=message):
        call()


def test_more_than_can_be_read_is_refused():
    with pytest.raises(LimitError, match="at most 500 rows"):
        plot.frequencies(pd.DataFrame({"term": range(501), "count": 1}), k=1000)
    with pytest.raises(LimitError, match="at most 100 classes"):
        plot.confusion_matrix(range(101), range(101))


def test_attributes_that_share_a_groups_name_stand_side_by_side():
    codes = pd.DataFrame({"風呂": [True, False] * 20})
    groups = pd.DataFrame({"再訪": ["はい", "いいえ"] * 20, "会員": ["はい"] * 38 + ["いいえ"] * 2})
    with pytest.warns(UserWarning, match="風呂 by 会員"):
        shown = strings(plot.crosstab(janlp.crosstab(codes, groups)))
    assert {"再訪", "会員", "風呂", "100% ▲", "0% ▼", "50% *"} <= set(shown)
