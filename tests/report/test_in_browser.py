"""These need Playwright and a Chromium on PATH. JANLP_REQUIRE_BROWSER=1 fails without them."""

import os
import re
import shutil
import subprocess
from importlib.util import find_spec
from itertools import combinations
from unicodedata import normalize

import pytest

import janlp
from janlp.report import quotes

PHONE, DESKTOP = (360, 700), (1280, 800)


@pytest.fixture(scope="module")
def browser():
    names = "chromium", "chromium-browser", "google-chrome"
    program = next(filter(None, map(shutil.which, names)), None)
    if not (program and find_spec("playwright")):
        stop = pytest.fail if os.environ.get("JANLP_REQUIRE_BROWSER") == "1" else pytest.skip
        stop("needs the playwright package, and chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """Open HTML from a file. It must then raise no error and ask for nothing else."""
    context, problems = browser.new_context(offline=True), []

    def show(html, size=DESKTOP):
        path = tmp_path / "report.html"
        path.write_bytes(html.encode())
        page = context.new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.on("pageerror", problems.append)
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda r: r.url == path.as_uri() or problems.append(r.url))
        page.goto(path.as_uri())
        return page

    yield show
    context.close()
    assert problems == []


@pytest.fixture(scope="module")
def report(reviews):
    return janlp.report(reviews["本文"], reviews["評価"])


def quoted(page):
    return page.locator("#sentences p").all_text_contents()


def look_up(page, query):
    page.fill("#search", query)
    page.press("#search", "Enter")


def assert_apart(labels):
    boxes = labels.evaluate_all("nodes => nodes.map(node => node.getBoundingClientRect().toJSON())")
    assert len(boxes) > 20
    assert min(box["height"] for box in boxes) >= 18
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert across <= 0 or min(a["bottom"], b["bottom"]) <= max(a["top"], b["top"])


def focus_is_in_view(page):
    """Tell whether the focused element is on the screen, with nothing on top of it."""
    return page.evaluate("""() => {
        const box = document.activeElement.getBoundingClientRect();
        const seen = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        return document.activeElement !== document.body && document.activeElement.contains(seen);
    }""")


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_choosing_a_term_in_any_section_shows_its_sentences(show, report, reviews, size):
    page = show(report.html, size)
    for section in "terms", "network", "groups", "clusters":
        term = page.locator(f"#{section} [data-choice]:visible").first
        term.click()
        assert page.inner_text("#term") == term.locator(".name, text").text_content()
        sentences = page.locator("#sentences p:visible").all_text_contents()
        assert sentences
        assert all(reviews["本文"].str.contains(one, regex=False).any() for one in sentences)
        assert page.locator("#sentences p:has(mark)").count() == len(sentences)
        page.click("#close")
        assert page.is_visible("#panel") == (size == DESKTOP)


def test_a_term_in_a_group_has_that_groups_count_and_quotes(show):
    texts = ["朝食が旨い", "朝食、朝食が豪華だ", "朝食が高い", "部屋が狭い", "部屋が暗い"]
    page = show(janlp.report(texts, ["A", "A", "B", "B", "B"]).html)
    page.locator("#groups button", has_text="朝食").click()
    assert page.inner_text("#facts") == "A · 出現 3 回 · 回答 2 件"
    assert sorted(quoted(page)) == sorted(texts[:2])
    page.select_option("#scope", label="全体（3 件）")
    assert page.inner_text("#facts") == "出現 4 回 · 回答 3 件"
    assert sorted(quoted(page)) == sorted(texts[:3])


def test_a_term_in_a_cluster_has_that_clusters_count(show):
    texts = ["部屋が広くて静か"] * 8 + ["朝食が旨くて豪華"] * 6 + ["部屋で朝食、旨くて豪華"]
    page = show(janlp.report(texts, n_clusters=2).html)
    page.locator("#clusters .card").first.locator("button", has_text="部屋").click()
    assert page.inner_text("#facts").endswith("出現 8 回 · 回答 8 件")


def test_a_search_gives_the_total_of_kwic_and_its_breakdown(show):
    texts = ["駐車場が狭い"] * 3 + ["無料駐車場が遠い"] * 2 + ["駐車場がない", "駐車場所に迷う"]
    page = show(janlp.report(texts).html)
    look_up(page, "駐車場")
    total = len(janlp.kwic(texts, "駐車場"))
    parts = [f"合計 {total}", "駐車場 3", "無料駐車場 2", "駐車場（否定） 1"]
    assert page.locator("#parts button:visible").all_text_contents() == parts
    page.locator("#parts button").first.click()
    assert sorted(quoted(page)) == sorted(texts[:6])


def test_a_search_finds_a_word_in_any_spelling_or_compound_and_no_other(show):
    found = {
        "蕎麦": ["おろしそば", "越前蕎麦"],
        "カニ": ["蟹", "越前がに", "セイコガニ", "かにを食べた"],
        "寿司": ["鯖寿司"],
        "バス": ["マイクロバス"],
        "チェックイン": ["チェック・イン"],
        "自由が丘": ["自由ヶ丘"],
        "桜井": ["櫻井"],
        "横浜": ["橫浜"],
        "トイレ": ["といれが汚い"],
        "cafe": ["café"],
        "埃っぽい": ["ほこりっぽい"],
        "高い": ["高っ"],
        "乗り換え": ["乗り換えなし", "乗換"],
    }
    others = ["駅のそばに", "確かに", "カニバリズム", "バスケット", "良い", "ビール"]
    page = show(janlp.report([*(text for own in found.values() for text in own), *others]).html)
    for query, texts in found.items():
        look_up(page, query)
        if page.locator("#parts button:visible").count():
            page.locator("#parts button").first.click()
        assert sorted(quoted(page)) == sorted(texts), query
    for query in "カー", "ビル":
        page.fill("#search", query)
        assert page.locator("#found button").count() == 0


def test_a_search_finds_the_term_under_which_a_spelling_or_inflection_is_counted(show):
    texts = ["綺麗な部屋", "道が狭い", "狭くない", "駅まで歩く", "カニを食べる", "服を着る", "宿代"]
    analyzer = janlp.Analyzer.for_reading(synonyms={"宿代": ["宿泊費"]})
    page = show(janlp.report(texts, analyzer=analyzer).html)
    for query, term in {
        "きれい": "綺麗",
        "キレイだった": "綺麗",
        "狭かった": "狭い",
        "せまくて": "狭い",
        "狭くなかった": "狭い（否定）",
        "歩いた": "歩く",
        "食べました": "食べる",
        "蟹": "カニ",
        "お部屋": "部屋",
        "宿泊費": "宿代",
        "まで歩": "「まで歩」を含む回答",
    }.items():
        look_up(page, query)
        assert page.inner_text("#term") == term


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_a_searched_term_can_be_filtered_and_read_to_the_end(show, size):
    texts = [f"駐車場が狭い。{number}番です" for number in range(45)]
    page = show(janlp.report(texts, ["A", "B", "B"] * 15).html, size)
    look_up(page, "駐車場")
    assert page.inner_text("#listed") == "45 件のうち 10 件を抜粋して表示しています。"
    page.select_option("#scope", label="A（15 件）")
    page.click("#more")
    assert focus_is_in_view(page)
    assert sorted(quoted(page)) == sorted(texts[::3])
    assert page.inner_text("#listed") == "全 15 件を表示しています。"
    assert page.is_hidden("#more")


def test_a_groups_terms_and_a_clusters_texts_open_further(show, report):
    page = show(report.html)
    group = page.locator("#groups .card").first
    assert group.locator("button:visible").count() == 10
    group.locator("summary").click()
    assert group.locator("button:visible").count() == 50
    cluster = page.locator("#clusters .card").first
    cluster.locator("button.link").click()
    size = re.match(r"\d+", cluster.locator("h3 small").inner_text())[0]
    assert page.inner_text("#facts").endswith(f"回答 {size} 件")


def test_a_long_text_opens_to_its_end(show):
    texts = ["😀" * 200 + "部屋が広い" + "！" * 200 + "以上", "朝食が旨い"] * 6
    page = show(janlp.report(texts, n_clusters=2).html)
    typical = page.locator("#clusters .quotes details").first
    typical.locator("summary").click()
    assert typical.inner_text() == texts[0]
    look_up(page, "部屋")
    assert page.locator("#sentences mark").first.inner_text() == "部屋"
    assert len(quoted(page)[0]) < 150
    page.locator("#sentences button").first.click()
    assert quoted(page)[0] == texts[0]


def test_a_text_of_many_pages_is_counted_and_quoted_once(show):
    page = show(janlp.report(["猫が走る。" * 700 + "犬が鳴く。", "猫だ"]).html)
    look_up(page, "猫")
    assert page.inner_text("#facts") == "出現 701 回 · 回答 2 件"
    assert len(quoted(page)) == 2
    look_up(page, "犬")
    assert page.inner_text("#sentences mark") == "犬"


def test_a_page_with_room_for_only_a_sample_still_counts_everything(show, monkeypatch):
    monkeypatch.setattr(quotes, "PAGE_BYTES", 500)
    texts = [f"駐車場が狭い。{number}番です" for number in range(90)] + ["無料駐車場に猫"]
    page = show(janlp.report(texts, ["A", "B", "B"] * 30 + ["A"]).html)
    look_up(page, "駐車場")
    assert page.inner_text("#facts") == "出現 90 回 · 回答 90 件"
    page.select_option("#scope", label="A（30 件）")
    assert page.locator("#parts button").first.inner_text() == "合計 31"
    assert set(quoted(page)) < set(texts[::3])
    assert page.is_visible("#sampled")
    look_up(page, "猫")
    assert quoted(page) == texts[-1:]


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_the_focus_stays_in_view(show, report, size):
    page = show(report.html, size)
    look_up(page, "スタッフ")
    assert page.inner_text("#panel:focus #term") == "スタッフ"
    page.keyboard.press("Shift+Tab")
    assert page.locator("#search:focus").count() == 1
    assert focus_is_in_view(page)
    page.locator("#groups button").first.press("Enter")
    for key in ["Tab"] * 8 + ["Shift+Tab"] * 12:
        page.keyboard.press(key)
        assert focus_is_in_view(page)
    page.locator("#clusters button").first.press("Enter")
    page.evaluate("scrollTo(0, 0)")
    page.keyboard.press("Escape")
    assert page.locator("#clusters button:focus").count() == 1
    assert focus_is_in_view(page)


def test_the_keyboard_is_enough(show, report):
    page = show(report.html)
    page.locator("nav a", has_text="共起").press("Enter")
    page.keyboard.press("Tab")
    label = page.locator(".node:focus").text_content()
    page.keyboard.press("Enter")
    assert page.inner_text("#panel:focus #term") == label
    page.keyboard.press("Escape")
    assert page.locator(".node:focus").text_content() == label
    page.locator("[name=word-class]:checked").press("ArrowRight")
    assert page.locator("#terms ol:visible").get_attribute("data-word-class") == "nouns"


def test_search_takes_any_width_and_kana(show, report):
    page = show(report.html)
    for query in "ｽﾀｯﾌ", "すたっふ":
        page.fill("#search", query)
        page.locator("#found button").first.click()
        assert page.inner_text("#term") == "スタッフ"
    page.fill("#search", "<b>存在しない")
    assert "見つかりません" in page.inner_text("#found")


def test_markup_in_terms_sentences_groups_and_title_stays_text(show, markup):
    texts, groups, analyzer = markup
    title = "</title><u>題</u>"
    html = janlp.report(texts, groups, title=title, analyzer=analyzer, n_clusters=2).html
    page = show(html)
    page.locator("#terms button:visible", has_text="onerror").click()
    assert page.inner_text("#term") == next(iter(analyzer.synonyms))
    sentences = page.locator("#sentences p").all_text_contents()
    assert "<script>document.title='ran'</script>" in sentences[0]
    assert all(any(one in text for text in texts) for one in sentences)
    page.fill("#search", "onerror")
    page.locator("#groups button").first.click()
    assert page.inner_text("#facts").split(" · ")[0] in groups
    assert page.title() == page.inner_text("h1") == title
    assert page.locator("img, b, u").count() == 0
    assert page.locator("script").count() == 2


@pytest.mark.parametrize("size", [PHONE, (700, 900), DESKTOP, (280, 600), (680, 900), (1090, 800)])
def test_nothing_overlaps_or_scrolls_sideways(show, report, size):
    page = show(report.html, size)
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
    assert_apart(page.locator("#network svg:visible rect"))


def test_it_works_in_a_notebooks_frame(show, report):
    frame = show(f'<meta charset="utf-8">{report._repr_html_()}').frame_locator("iframe")
    frame.locator("nav a", has_text="特徴語").click()
    frame.locator("#groups button").first.click()
    assert frame.locator("#sentences mark").count() > 0


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_the_first_screen_says_what_to_fix_and_opens_its_quotes(show, full_report, survey, size):
    page = show(full_report.html, size)
    top = janlp.themes(survey["ご感想"]).query("kind == 'complaint'").iloc[0]
    rows = set(top["rows"])
    for kind in ["complaints"] if size == PHONE else ["complaints", "requests", "praise"]:
        box = page.locator(f"#{kind} .target").nth(2).bounding_box()
        assert box["y"] + box["height"] < size[1]
    first = page.locator("#complaints .target").first
    assert first.locator(".name, .value").all_inner_texts() == ["駐車場が狭い", str(len(rows))]
    first.click()
    assert page.inner_text("#term") == "不満：駐車場が狭い"
    while page.is_visible("#more"):
        page.click("#more")
    sources = page.locator("#sentences small").all_text_contents()
    assert {int(source.split()[1]) - 1 for source in sources} == rows
    page.locator("#parts button", has_text="駐車場が狭い").click()
    assert all(
        "駐車場が狭" in mark
        for mark in page.locator("#sentences mark:first-of-type").all_inner_texts()
    )


def test_a_cell_of_the_cross_tab_and_a_period_open_their_texts(show, full_report, survey):
    page = show(full_report.html)
    is_bath = survey["ご感想"].str.contains("温泉|風呂|浴場|脱衣所|サウナ", na=False)
    count = (is_bath & (survey["年代"] == "20代")).sum()
    cell = page.locator("#codes td button").first
    assert cell.locator("small").inner_text() == f"{count} 件"
    cell.click()
    assert page.inner_text("#facts") == f"20代 · 回答 {count} 件"
    count = (is_bath & survey["回答日"].str.startswith("2024/12/")).sum()
    page.select_option("#scope", label=f"2024年12月（{count} 件）")
    assert all("2024/12/" in each for each in page.locator("#sentences small").all_inner_texts())


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_charts_and_the_map_fit_the_screen_and_open_their_texts(show, full_report, size):
    page = show(full_report.html, size)
    page.locator("#trends summary").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
    assert_apart(page.locator("#map svg:visible rect"))
    page.locator("#trends .chart", has_text="カニ").click()
    assert page.inner_text("#term") == "カニ"
    page.locator("#map .group:visible", has_text="30代").press("Enter")
    assert page.inner_text("#facts").startswith("30代")


def test_it_prints_as_a_handout(show, full_report, survey, tmp_path):
    page = show(full_report.html)
    page.emulate_media(media="print")
    printed = page.locator("#opinions .quotes p:visible").all_inner_texts()
    assert len(printed) > 15
    assert set(printed) <= set(survey["ご感想"])
    assert page.locator("nav:visible, input:visible, #panel:visible").count() == 0
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext, to see where the pages break")
    page.pdf(path=tmp_path / "report.pdf", prefer_css_page_size=True)
    text = subprocess.check_output(["pdftotext", "-raw", tmp_path / "report.pdf", "-"]).decode()
    sheets = [re.sub(r"\s", "", normalize("NFKC", sheet)) for sheet in text.split("\f")]
    assert normalize("NFKC", printed[0]) in sheets[0]
    for section, picture in {
        "network": "svg.wide text",
        "map": "svg.wide text",
        "trends": ".chart small",
        "groups": "li .name",
        "clusters": ".quotes small",
    }.items():
        heading = page.locator(f"#{section} :is(h2, h2 + .note)").all_inner_texts()
        opening = re.sub(r"\s", "", normalize("NFKC", "".join(heading)))[:20]
        below = next(sheet.split(opening)[1] for sheet in sheets if opening in sheet)
        for label in page.locator(f"#{section} {picture}").all_text_contents()[:2]:
            assert re.sub(r"\s", "", normalize("NFKC", label)) in below


def test_the_texts_that_were_opened_are_printed(show, report):
    page = show(report.html, PHONE)
    look_up(page, "スタッフ")
    page.emulate_media(media="print")
    assert page.locator("#sentences p:visible").count() == len(quoted(page)) > 0


def test_no_quote_is_cut_inside_a_sentence(show):
    wish = "駐車場は観光客がどれほど増えて混み合ったとしても有料にすべきではない。"
    texts = [f"朝食は{'𠮷' * n}定食でした。{wish * 8}" for n in range(8)] + ["部屋が狭い"] * 8
    page = show(janlp.report(texts, n_clusters=2).html, PHONE)
    gist = page.locator("#requests .target small").first
    assert gist.inner_text() == f"「{wish[:-1]}」"
    assert gist.evaluate("node => node.scrollWidth <= node.clientWidth")
    look_up(page, "朝食")
    typical = page.locator("#clusters .quotes summary span[lang]").all_text_contents()
    assert typical
    assert len(quoted(page)) == 8
    assert all(each.endswith(f"{wish}…") for each in typical + quoted(page))
