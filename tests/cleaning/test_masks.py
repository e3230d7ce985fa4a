import pickle
import zipfile
from decimal import Decimal

import pytest

import janlp
from janlp import Analyzer, Cleaner
from janlp.cleaning.masks import Masks, quoter

# Model-written.
TEXTS = [
    f"{start}。佐々木さんまで taro@example.jp か090-1234-5678へ"
    for start in ["部屋が広い", "部屋が狭い", "朝食が美味しい", "朝食が冷たい"] * 3
]
PARTS = ["taro", "example", "1234", "佐々木"]


def leaks(shown):
    return [part for part in PARTS if part in str(shown)]


@pytest.fixture(scope="module")
def cleaner():
    return Cleaner(emails="mask", phones="mask", names="mask")


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("<p>taro&#64;example.jp</p>", "<p> EMAIL </p>"),
        ("090-<b>1234</b>-5678", "PHONE"),
        ('<a href="mailto:taro@example.jp">窓口</a>', '<a href=" EMAIL ">窓口</a>'),
        ("@shop https://example.jp/ 😊", "@shop https://example.jp/ 😊"),
    ],
)
def test_masks_see_through_markup_and_change_nothing_else(cleaner, text, masked):
    assert Masks(cleaner).text(text) == masked


def test_a_mask_on_digits_leaves_tags_and_other_cells():
    masks = Masks(Cleaner(digits="mask"))
    assert masks.text("<h1>3個</h1>") == "<h1> NUM 個</h1>"
    assert masks.other("2024-01-15") == "2024-01-15"


def test_what_is_removed_by_default_is_not_hidden():
    assert not Masks(Cleaner())
    assert Masks(Cleaner(), ["emails"]).other("a@example.jp") == ""


def test_a_report_masks_personal_data_unasked():
    groups = ["hana@example.jp", "jiro@example.jp"] * 6
    page = janlp.report(TEXTS, groups, title="090-1234-5678").html
    assert not leaks(page)
    assert "PHONE" in page
    assert ">EMAIL 2<" in page
    assert '"label":"PHONE"' not in page
    assert leaks(janlp.report(TEXTS, mask=["emails", "phones"]).html) == ["佐々木"]
    assert leaks(janlp.report(TEXTS, mask=()).html) == PARTS


def test_a_report_masks_unasked_with_any_analyzer():
    assert not leaks(janlp.report(TEXTS, analyzer=Analyzer()).html)


def test_a_report_keeps_the_names_that_have_no_cue():
    hidden = ["芝公園", "4111", "7654321", "昭和55年", "石川"]
    ticket = "石川と申します。港区芝公園4-2-8、4111-1111-1111-1111、普通 7654321、昭和55年3月14日生"
    texts = [*TEXTS, f"部屋が広い。{ticket}", "織田信長の像が良かった"]
    page = janlp.report(texts).html
    assert [each for each in [*hidden, "織田信長"] if each in page] == ["織田信長"]
    assert "織田信長" not in janlp.report(texts, mask="personal").html


def test_a_report_leaves_alone_what_its_cleaner_allows():
    analyzer = Analyzer.for_reading(clean=Cleaner(allow=["佐々木"]))
    assert leaks(janlp.report(TEXTS, analyzer=analyzer).html) == ["佐々木"]


@pytest.mark.parametrize("mask", [["phone"], True, None])
def test_a_report_refuses_an_unknown_kind(mask):
    with pytest.raises(ValueError, match="each of mask must be one of"):
        janlp.report(TEXTS, mask=mask)


def classifier(analyzer):
    return janlp.Classifier(analyzer=analyzer).fit(TEXTS, ["部屋", "部屋", "朝食", "朝食"] * 3)


QUOTING = {
    "summary": lambda analyzer: janlp.Clusterer(2, analyzer=analyzer).fit(TEXTS).summary(),
    "topics": lambda analyzer: janlp.TopicModel(2, analyzer=analyzer).fit(TEXTS).summary(),
    "kwic": lambda analyzer: janlp.kwic(TEXTS, "部屋", width=99, analyzer=analyzer),
    "report": lambda analyzer: janlp.report(TEXTS, analyzer=analyzer, mask=()).html,
    "search": lambda analyzer: janlp.TextIndex(analyzer=analyzer).fit(TEXTS).search("部屋"),
    "duplicates": lambda analyzer: janlp.TextIndex(analyzer=analyzer).fit(TEXTS).duplicates(),
    "mistakes": lambda analyzer: classifier(analyzer).evaluate(TEXTS, ["朝食"] * 12).mistakes,
    "explain": lambda analyzer: classifier(analyzer).explain(TEXTS[0])._repr_html_(),
}


@pytest.mark.parametrize("name", QUOTING)
def test_no_result_quotes_what_its_analyzer_masks(cleaner, name):
    def shown(clean):
        result = QUOTING[name](Analyzer.for_reading(clean=clean))
        return result.to_csv() if hasattr(result, "to_csv") else result

    assert leaks(shown(True)) == PARTS
    assert not leaks(shown(cleaner))


@pytest.mark.parametrize("name", QUOTING)
def test_an_ignored_kind_is_quoted_but_gives_no_term(name):
    analyzer = Analyzer.for_reading(clean=Cleaner(phones="mask", emails="ignore"))
    result = QUOTING[name](analyzer)
    assert leaks(result.to_csv() if hasattr(result, "to_csv") else result) == [
        "taro",
        "example",
        "佐々木",
    ]
    assert not leaks(analyzer("taro@example.jp"))


FITTED = {
    "Analyzer": lambda analyzer: (analyzer.set_params(cache=True), list(map(analyzer, TEXTS)))[0],
    "TextIndex": lambda analyzer: janlp.TextIndex(analyzer=analyzer).fit(TEXTS),
    "TextIndex with a vectorizer": lambda analyzer: janlp.TextIndex(
        vectorizer=janlp.TfidfVectorizer(analyzer=analyzer)
    ).fit(TEXTS),
    "TfidfVectorizer": lambda analyzer: janlp.TfidfVectorizer(analyzer=analyzer).fit(TEXTS),
    "Vocabulary": lambda analyzer: janlp.Vocabulary(analyzer=analyzer).fit(TEXTS),
    "Clusterer": lambda analyzer: janlp.Clusterer(2, analyzer=analyzer).fit(TEXTS),
    "TopicModel": lambda analyzer: janlp.TopicModel(2, analyzer=analyzer).fit(TEXTS),
    "Classifier": classifier,
    "Evaluation": lambda analyzer: classifier(analyzer).evaluate(TEXTS, ["朝食"] * 12),
    "Explanation": lambda analyzer: classifier(analyzer).explain(TEXTS[0]),
    "Report": lambda analyzer: janlp.report(TEXTS, analyzer=analyzer, mask=()),
}


@pytest.mark.parametrize("name", FITTED)
def test_nothing_that_is_stored_holds_what_its_analyzer_masks(cleaner, name, tmp_path):
    made = FITTED[name](Analyzer.for_reading(clean=cleaner))
    stored = [pickle.dumps(made)]
    if hasattr(made, "save") and name != "Report":
        made.save(path := tmp_path / "saved.janlp")
        stored.append(path.read_bytes())
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                stored += map(archive.read, archive.namelist())
    assert not leaks(b"".join(stored).decode(errors="ignore"))


def test_a_pickled_index_answers_as_before(cleaner):
    texts = [
        "佐々木さんへ。090-1234-5678まで &lt;b&gt;",
        "佐々木さんへ。090-1234-9999まで &lt;b&gt;",
        "山本さんへ。090-1234-5678まで &lt;b&gt;",
        "佐々木さんへ！０９０－１２３４－５６７８まで &lt;b&gt;",
    ]
    index = janlp.TextIndex(analyzer=Analyzer.for_matching(clean=cleaner)).fit(texts)
    loaded = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(index))))
    assert index.texts_ == texts
    assert index.duplicates()["row"].tolist() == [3]
    assert loaded.duplicates().equals(index.duplicates())
    assert loaded.search("さんへ").equals(index.search("さんへ"))


def test_a_mask_sees_through_ignored_markup():
    analyzer = Analyzer(clean=Cleaner(phones="mask", html="ignore"))
    assert quoter(analyzer)("<p>090-<b>1234</b>-5678</p>") == "<p> PHONE </p>"


@pytest.mark.parametrize("options", [{}, {"lowercase": True}, {"ngram_range": (1, 2)}])
@pytest.mark.parametrize("word", ["PHONE", "伏字"])
def test_a_placeholder_is_no_subject(word, options):
    cleaner = Cleaner(phones="mask", placeholders={"phones": word})
    analyzer = Analyzer.for_reading(clean=cleaner, **options)
    texts = [*TEXTS, "03-1234-5678", "朝食は03-1234-5678ではない"]
    terms = janlp.frequencies(texts, analyzer=analyzer)["term"].tolist()
    top_terms = janlp.Clusterer(2, analyzer=analyzer).fit(texts).top_terms_
    assert "部屋" in terms
    assert word not in str([terms, top_terms]).upper()


@pytest.mark.parametrize("heading", ["番号", "card", ""])
def test_a_long_number_is_masked_though_its_cell_is_no_text(heading):
    hide = Masks.of(["personal"]).column(heading)
    cards = [4111111111111111, 4111111111111111.0, Decimal(4111111111111111)]
    assert hide([*cards, 621498320257]) == ["CARD", "CARD", "CARD", "IDNUMBER"]
    assert hide(["4111111111111111.0"]) == ["CARD .0"]
    others = [4901234567894, 1700000000000, 621498320257.5, 12, True, None, float("inf")]
    assert hide(others) == others
