import re
import subprocess
import sys
from string import Formatter

import pandas as pd
import pytest

import janlp
from janlp.engines import batching
from janlp.errors import ArgumentError
from janlp.plot.style import wording
from janlp.report import choices, quotes, related

from .reading import data, section, uses, words


@pytest.fixture(scope="module")
def page(reviews):
    return janlp.report(reviews["本文"], reviews["評価"].tolist(), language="en")


def test_the_figures_are_those_of_the_texts():
    texts = ["猫が走る。猫も犬も走る。", "犬だ", None, " ", "鳥が飛ぶ"]
    page = janlp.report(texts, ["A", "B", "B", "B", ""], language="en")
    overview = words(section(page, "overview"))
    assert "Texts that are counted: 3." in overview
    assert "not counted: 2." in overview
    assert "A 1 B 1 Texts with no group" in overview
    assert "猫 2 走る 2 犬 2 鳥 1 飛ぶ 1" in words(section(page, "terms"))


def test_a_page_of_a_sample_has_kwics_totals_for_its_terms_and_first_nouns(monkeypatch):
    monkeypatch.setattr(batching, "BLOCK_CHARACTERS", 40)
    monkeypatch.setattr(quotes, "PAGE_BYTES", 300)
    monkeypatch.setattr(choices, "SEARCHABLE_IN_A_SAMPLE", 2)
    monkeypatch.setattr(related, "_ALWAYS_TOTALLED", 1)
    texts = ["本製品だ", "駅だ", "京都駅の酒", "地酒がない", "温泉旅館", "製品と駅"] * 5
    found = data(janlp.report(texts))["choices"]
    totals = {own["label"]: found[own["total"]]["counts"][1] for own in found if "total" in own}
    assert totals == {term: len(janlp.kwic(texts, term)) for term in ("駅", "酒", "製品")}
    nouns = [own for own in found if "ofTerms" in own and "spellings" in own]
    assert [own["label"] for own in nouns] == ["京都", "地酒"]
    assert [own["counts"][1] for own in nouns] == [len(janlp.kwic(texts, "京都")), 5]


def test_every_term_has_all_its_uses_in_the_texts_that_it_names(page, reviews):
    found = data(page)
    assert found["texts"] == reviews["本文"][found["rows"]].tolist()
    groups = found["facets"][0]
    assert [groups["scopes"][n] for n in groups["of"]] == reviews["評価"][found["rows"]].tolist()
    terms = {each["label"]: each for each in found["choices"] if {"spellings", "uses"} <= {*each}}
    table = janlp.frequencies(reviews["本文"])
    assert len(terms) == len(table)
    for term, count in zip(table["term"], table["count"], strict=True):
        choice = terms[term.replace("_NEG", " (not)")]
        assert len(uses(choice)) == count
        for text, start, length in uses(choice):
            match = found["texts"][text][start : start + length]
            assert match in [choice["label"], *choice["spellings"]]


def test_quotes_come_from_all_parts_of_a_sorted_file():
    texts = [f"部屋は{number}号室でした" for number in range(200)]
    assert {row // 100 for row in data(janlp.report(texts))["rows"][:10]} == {0, 1}


def test_the_clusters_account_for_every_text():
    texts = ["部屋が広い", "朝食が旨い"] * 9 + ["特になし", "。", None, " "]
    cards = words(section(janlp.report(texts, n_clusters=2, language="en"), "clusters"))
    sizes = re.findall(r"(Cluster \d|Other) (\d+) \((\d+)%", cards)
    assert sizes == [("Cluster 0", "9", "45"), ("Cluster 1", "9", "45"), ("Other", "2", "10")]


def test_a_clusters_typical_texts_use_its_shown_terms(page):
    found = data(page)
    cards = re.findall("<article.*?</article>", section(page, "clusters"))
    for card in (card for card in cards if "Cluster" in card):
        terms = re.findall(r'class="chip" type="button" data-choice="(\d+)"', card)
        using = {found["rows"][use[0]] for n in terms for use in uses(found["choices"][int(n)])}
        quoted = {int(number) - 1 for number in re.findall(r"No\. (\d+)", card)}
        assert quoted
        assert quoted <= using


@pytest.mark.parametrize("shared", [25, 80])
def test_long_group_names_are_told_apart(shared):
    names = ["あ" * shared + "東口", "あ" * shared + "西口"]
    page = janlp.report(["部屋が広い", "朝食が旨い"] * 10, names * 10)
    shown = data(page)["facets"][0]["scopes"]
    assert [name[-2:] for name in shown] == ["東口", "西口"]
    assert all(name in section(page, part) for name in shown for part in ("groups", "overview"))


def test_the_groups_that_do_not_fit_are_counted():
    page = janlp.report(["部屋", "朝食"] * 20, range(40), language="en")
    assert "10 more groups have 10 texts" in section(page, "overview")


def test_the_same_texts_give_the_same_file(page, reviews, tmp_path):
    again = janlp.report(iter(reviews["本文"]), iter(reviews["評価"]), language="en")
    again.save(tmp_path / "報告.html")
    assert (tmp_path / "報告.html").read_bytes() == page.html.encode()


def test_users_text_adds_no_element(markup):
    texts, groups, analyzer = markup
    html = janlp.report(texts, groups, title="</title><u>", analyzer=analyzer, n_clusters=2).html
    assert html.count("<script") == html.count("</script") == 2
    assert not re.search("<(img|b>|u>|i>|!--)", html)


@pytest.mark.parametrize(
    ("texts", "groups", "name", "message"),
    [
        (["部屋が広い", "朝食が旨い"], ["A", "A"], "groups", "only one group"),
        (["部屋が広い", "朝食が旨い"], [None, " "], "groups", "No text has a group"),
        (["部屋が広い", "部屋が広い"], ["A", "B"], "groups", "No term is clearly more common"),
        (["部屋", "朝食"] * 20, range(40), "groups", "Of 40 groups, the 30 largest"),
        (["部屋", "朝食"], None, "network", "No two terms share"),
        (["部屋が広い"] * 5, None, "clusters", "at least 10 texts"),
        (["部屋が広い"] * 30, None, "clusters", "one cluster"),
    ],
)
def test_a_section_that_has_nothing_to_show_says_why(texts, groups, name, message):
    assert message in section(janlp.report(texts, groups, language="en"), name)


@pytest.mark.parametrize(
    ("groups", "order"),
    [
        (["10", "9", "1"], "1 1 9 1 10 1"),
        (["100代", "20代", "その他"], "20代 1 100代 1 その他 1"),
        (["不満", "とても満足", "やや満足"], "とても満足 1 やや満足 1 不満 1"),
        ([5.0, None, 1.0], "1 1 5 1"),
        (pd.Categorical(["良", "悪", "並"], ["良", "並", "悪", "無"]), "良 1 並 1 悪 1"),
    ],
)
def test_groups_come_in_their_natural_order(groups, order):
    page = janlp.report(["猫", "犬", "鳥"], groups, language="en")
    assert f"by Group {order}" in words(section(page, "overview"))


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ([], {}, "every text is empty"),
        ([None, "　"], {}, "every text is empty"),
        (["", "。。"], {}, "the first text is '。。'"),
        (["猫"], {"groups": [1, 2]}, "one length"),
        (["猫"], {"codes": pd.DataFrame({"動物": [None]}, dtype="boolean")}, "NA for 1 texts"),
        (["猫"], {"ids": [1, 2]}, "one length"),
        (["猫"], {"codes": pd.DataFrame({"動物": [1, 0]})}, "a row for each text"),
        (["猫"], {"language": "fr"}, "language must be"),
        (["猫"], {"n_clusters": 0}, "n_clusters"),
        (["猫"], {"dates": ["2024/4/1"] * 2}, "one length"),
        (["猫", "犬"], {"dates": ["2024/4/1", "先週"]}, "row 2"),
        (["猫"], {"dates": ["2024/4/1"], "freq": "hour"}, "freq must be"),
        (["猫"], {"freq": "M"}, "without dates"),
        (["猫"], {"codes": {"動物": "(猫 or"}}, "動物"),
    ],
)
def test_bad_input_is_explained(texts, options, message):
    with pytest.raises(ArgumentError, match=message):
        janlp.report(texts, **options)


def test_both_languages_have_every_phrase_with_the_same_blanks():
    def blanks(language):
        return {
            key: {field for _, field, _, _ in Formatter().parse(phrase) if field}
            for key, phrase in wording(language).items()
        }

    assert blanks("ja") == blanks("en")


def test_the_report_needs_no_extra_and_a_plot_names_its_extra():
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['matplotlib', 'wordcloud']));"
        "import janlp; page = janlp.report(['部屋が広い', '朝食が旨い'] * 10);"
        "print('<svg' in page.html);"
        "janlp.plot.network(['猫'])"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, errors="replace")
    assert done.stdout.strip() == "True"
    assert 'pip install ".[plot]"' in done.stderr


def test_clusters_have_the_numbers_of_the_data():
    html = janlp.report(["部屋が広い", "朝食が旨い"] * 10, n_clusters=2, language="en").html
    assert set(re.findall(r"Cluster (\d+)", html)) == {"0", "1"}


@pytest.mark.parametrize("name", ["r.pdf", "r.CSV", "r.html.gz"])
def test_a_name_that_promises_another_format_is_refused(tmp_path, name):
    with pytest.raises(ArgumentError, match=r"end in \.html"):
        janlp.report(["部屋が広い"]).save(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_text_counts_once_for_a_target_and_a_request_is_no_complaint():
    texts = [
        "駐車場が狭くて遠い",
        "駐車場が狭い",
        "駐車場を広くしてほしい",
        "温泉が最高",
        "",
        "朝だ",
    ]
    shown = words(section(janlp.report(texts, language="en"), "opinions"))
    assert "Complaints n = 2 駐車場が狭い 2" in shown
    assert "駐車場が遠い 1" in shown
    assert 'Requests n = 1 駐車場が狭い 1 "駐車場を広くしてほしい"' in shown
    assert "Positive 1 (20% of texts)" in shown


def test_an_opinion_with_no_target_counts_too():
    shown = words(section(janlp.report(["増やしてほしい", "最悪でした", "部屋が狭い"]), "opinions"))
    assert "不満 2 件" in shown
    assert "要望 1 件" in shown


def test_aspects_and_own_words_reach_the_first_screen():
    texts = ["温泉が狭い", "大浴場が汚い", "布団がぺらぺらだ"]
    options = {"aspects": {"風呂": ["温泉", "大浴場"]}, "words": {"ぺらぺら": "negative"}}
    shown = words(section(janlp.report(texts, **options), "opinions"))
    assert "風呂 2" in shown
    assert "布団がぺらぺら 1" in shown


@pytest.mark.parametrize(
    ("dates", "first", "day"),
    [
        (["2024/4/1", "2024/4/3"], "2024年4月1日", "2024/04/01"),
        (pd.date_range("2024-04-02", periods=30), "2024年4月1日の週", "2024/04/02"),
        (pd.date_range("2024-04-02", periods=30, freq="10D"), "2024年4月", "2024/04/02"),
        (pd.date_range("2014-04-02", periods=90, freq="40D"), "2014年4〜6月", "2014/04/02"),
        (["令和6年4月", "令和6年5月"], "2024年4月", "2024/04"),
        (["2023年", "2024年"], "2023年", "2023"),
    ],
)
def test_the_periods_suit_the_dates(dates, first, day):
    found = data(janlp.report(["部屋が広い"] * len(dates), dates=iter(dates)))
    assert found["facets"][0]["scopes"][0] == first
    assert min(found["days"]) == day


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        ([None, ""], "No text has a date"),
        (["2024/4/2", "2024/4/2"], "from one period"),
        (["2024/4/2", "2024/4/3", None], "left out here: 1"),
        (["2024/4/2", "2024/4/3"], "Nothing changes"),
    ],
)
def test_trends_say_what_they_lack(dates, message, tmp_path):
    page = janlp.report(["朝だ"] * len(dates), dates=dates, codes={"朝": "朝"}, language="en")
    assert message in section(page, "trends")
    page.save(tmp_path / "report.xlsx")


def test_formatting_and_entities_are_read_as_a_browser_shows_them():
    texts = [
        "<b>部屋</b>が狭い&hellip;",
        "部屋が狭い<br />a&#64;example.jp",
        "<Enter>と<script>が<x",
    ]
    page = janlp.report(texts)
    assert "不満 2 件 部屋が狭い 2" in words(section(page, "opinions"))
    assert {" ".join(text.split()) for text in data(page)["texts"]} == {
        *("部屋が狭い…", "部屋が狭い EMAIL", texts[2])
    }


def test_a_table_of_codes_is_counted_as_it_was_corrected():
    codes = pd.DataFrame({"風呂": ["○", None, 1, 1]}, index=[7, 5, 3, 1])
    page = janlp.report(["部屋が狭い", "温泉が良い", "湯", ""], codes=codes)
    assert "風呂 2 67% 該当なし 1 33%" in words(section(page, "codes"))


def test_a_codes_uses_are_the_words_that_gave_it():
    rules = {"風呂": "(温泉 | '湯') & ! 猫", "宿": "<*風呂> | near(部屋-狭い)", "他": "! 温泉"}
    texts = ["温泉とお湯", "温泉と猫", "部屋がせまかった", "部屋"]
    found = data(janlp.report(texts, codes=rules))
    marked = {
        own["label"]: sorted(found["texts"][n][at : at + size] for n, at, size in uses(own))
        for own in found["choices"]
        if own["label"].startswith("コード")
    }
    assert marked == {
        "コード：風呂": ["温泉", "湯"],
        "コード：宿": ["せまかった", "温泉", "湯", "部屋"],
        "コード：他": ["", ""],
    }


@pytest.mark.parametrize(
    ("ids", "shown"),
    [
        (["007", "A-2", None], ["007", "A-2", ""]),
        ([1.0, 2.0, None], ["1", "2", ""]),
        (["09012345678", "09000000001", "1", "2", "3"], None),
        (["a@example.jp", "b@example.jp", "3"], ["EMAIL", "EMAIL 2", "3"]),
        (["09012345678", "08012345678"], ["PHONE", "PHONE 2"]),
        (pd.Series(["山田", "鈴木"], name="氏名"), ["NAME", "NAME 2"]),
    ],
)
def test_ids_are_kept_unless_they_are_personal_data(ids, shown):
    found = data(janlp.report(["部屋が狭い"] * len(ids), ids=ids))
    assert [own for _, own in sorted(zip(found["rows"], found["ids"], strict=True))] == (
        shown or ids
    )
