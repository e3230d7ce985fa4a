"""These need Playwright and a Chromium on PATH. JANLP_REQUIRE_BROWSER=1 fails without them."""

import os
import re
import shutil
import subprocess
from html import unescape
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
    return janlp.report(reviews["本文"], reviews["話題"])


def quoted(page):
    return page.locator("#sentences p").all_text_contents()


def marks(page):
    return page.locator("#sentences mark").all_text_contents()


def look_up(page, query):
    page.fill("#search", query)
    page.press("#search", "Enter")


def assert_apart(labels, count=20):
    boxes = labels.evaluate_all("nodes => nodes.map(node => node.getBoundingClientRect().toJSON())")
    assert len(boxes) >= count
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
        if section == "groups":
            page.click("#clear")


def test_a_term_in_a_group_has_that_groups_count_and_quotes(show):
    texts = ["朝食が旨い"] * 5 + ["朝食、朝食が豪華だ", "朝食が高い"] + ["部屋が狭い"] * 30
    page = show(janlp.report(texts, ["A"] * 6 + ["B"] * 31).html)
    page.locator("#groups button", has_text="朝食").click()
    assert page.inner_text("#facts") == "A · 出現 7 回 · 回答 6 件"
    assert sorted(quoted(page)) == sorted(texts[:6])
    page.select_option("#scope", label="全体（7 件）")
    assert page.inner_text("#facts") == "出現 8 回 · 回答 7 件"
    assert sorted(quoted(page)) == sorted(texts[:7])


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


def test_a_groups_terms_and_a_clusters_texts_open_further(show):
    texts = ["猫と犬と鳥", "馬と牛と羊", "熊と鹿と猿", "狐と狸と虎", "宿", "宿", "宿", "宿"] * 20
    page = show(janlp.report(texts, list("AAAABBBB") * 20, n_clusters=2).html)
    group = page.locator("#groups .card").first
    assert group.locator("button:visible").count() == 10
    group.locator("summary").click()
    assert group.locator("button:visible").count() == 12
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
    assert page.locator("#terms [data-ranking]:visible").get_attribute("data-ranking") == "nouns"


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
    assert all(any(one in unescape(text) for text in texts) for one in sentences)
    page.fill("#search", "onerror")
    page.locator("#overview button").first.click()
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
    assert {int(source.split()[1]) - 1 for source in sources} <= rows
    assert len(sources) + sum(
        map(int, re.findall(r"ほかに (\d+)", page.inner_text("#panel")))
    ) == len(rows)
    if size == PHONE:
        page.click("#parts-heading")
    page.locator("#parts button", has_text="駐車場が狭い").click()
    assert all(
        "駐車場が狭" in mark
        for mark in page.locator("#sentences mark:first-of-type").all_inner_texts()
    )


def test_a_cell_of_the_cross_tab_and_a_period_open_their_texts(show, full_report, survey):
    page = show(full_report.html)
    is_bath = survey["ご感想"].str.contains("温泉|風呂|浴場|脱衣所|サウナ", na=False)
    count = (is_bath & (survey["年代"] == "20代")).sum()
    cell = page.locator("#crosstab tr", has_text="コード：風呂").locator("button").first
    assert cell.locator("small").inner_text() == f"{count} 件"
    cell.click()
    assert page.inner_text("#facts") == f"20代 · 回答 {count} 件"
    assert all("温泉" in n or "風呂" in n or n in "大浴場脱衣所サウナ" for n in marks(page))
    assert page.locator("#sentences p:has(mark)").count() == len(quoted(page))
    page.click("#clear")
    count = (is_bath & survey["回答日"].str.startswith("2024/12/")).sum()
    page.select_option("#scope", label=f"2024年12月（{count} 件）")
    assert all("2024/12/" in each for each in page.locator("#sentences small").all_inner_texts())


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_charts_and_the_map_fit_the_screen_and_open_their_texts(show, full_report, size):
    page = show(full_report.html, size)
    page.locator("#trends summary", has_text="表で見る").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0]
    assert_apart(page.locator("#map svg:visible rect"), 6)
    page.locator("#trends .chart:visible", has_text="語：カニ").press("Enter")
    assert page.inner_text("#term") == "カニ"
    page.click("#close")
    group = page.locator("#map .group:visible").first
    group.press("Enter")
    assert page.inner_text("#facts").startswith(group.text_content())


def test_a_months_bar_and_its_cell_open_that_months_texts(show, full_report, survey):
    page = show(full_report.html)
    rows = janlp.themes(survey["ご感想"]).query("kind == 'complaint'")["rows"].iloc[0]
    by_month = survey["回答日"][rows].str.extract(r"(\d+/\d+)/")[0].value_counts()
    page.locator("#history i[title^='2024年8月']").click()
    assert page.inner_text("#term") == "不満：駐車場が狭い"
    assert page.inner_text("#facts") == f"2024年8月 · 回答 {by_month['2024/8']} 件"
    assert all("2024/08/" in each for each in page.locator("#sentences small").all_inner_texts())
    page.locator("#trends summary", has_text="表で見る").click()
    table = page.locator("#trends table", has_text="不満：駐車場が狭い")
    column = table.locator("thead th").all_inner_texts().index("不満：駐車場が狭い")
    table.locator("tr", has_text="2024年10月").locator("button").nth(column - 1).click()
    assert page.inner_text("#facts") == f"2024年10月 · 回答 {by_month['2024/10']} 件"
    assert "単位：件" in table.locator("caption").inner_text()


@pytest.mark.parametrize("room", [quotes.PAGE_BYTES, 500])
def test_a_group_narrows_the_rankings_until_it_is_cleared(show, monkeypatch, room):
    monkeypatch.setattr(quotes, "PAGE_BYTES", room)
    texts = ["部屋が狭い"] * 9 + ["部屋が狭い", "駐車場が遠い", "駐車場が遠い", "駐車場が遠かった"]
    page = show(janlp.report(texts, ["60代"] * 9 + ["20代"] * 4, codes={"車": "駐車場"}).html)

    def ranked(part):
        return " ".join(
            page.locator(f"{part} :is(.name, .value):visible").all_inner_texts()
        ).split()

    overall = ranked("#complaints"), ranked("#terms"), ranked("#codes")
    page.locator("#overview .row", has_text="20代").click()
    assert page.locator("#overview .chosen").all_inner_texts() == ["20代\n4"]
    assert ranked("#complaints") == ["駐車場が遠い", "3", "部屋が狭い", "1"]
    assert ranked("#terms")[:2] == ["駐車場", "3"]
    assert ranked("#codes") == ["車", "3", "75%", "該当なし", "1", "25%"]
    assert "対象外" in page.inner_text("#network h2")
    page.locator("#complaints .target").last.click()
    assert page.inner_text("#facts") == "20代 · 回答 1 件"
    page.click("#clear")
    assert (ranked("#complaints"), ranked("#terms"), ranked("#codes")) == overall
    assert page.inner_text("#facts") == "回答 10 件"


def test_attributes_and_a_period_narrow_together_and_quotes_have_their_ids(show):
    groups = {"性別": list("女女女男"), "目的": [["湯", "食"], ["食"], ["湯"], ["食"]]}
    dates = ["2024年4月", "2024年5月", "2024年4月", "2024年4月"]
    page = show(janlp.report(["部屋が狭い"] * 4, groups, dates=dates, ids=list("abcd")).html)
    for title, name in ("性別", "性別：女"), ("目的", "目的：食"), ("期間", "2024年4月"):
        page.get_by_label(title, exact=True).select_option(label=name)
    assert page.locator("#sentences small").all_inner_texts() == ["ID a · 女 · 湯、食 · 2024/04"]


def test_near_copies_are_quoted_once(show):
    copied = "部屋が狭くて、荷物を{}個も置けず、ベッドから机に手が届くほどでした"
    page = show(janlp.report([*map(copied.format, range(11)), "部屋が狭い", "狭い部屋だ"]).html)
    look_up(page, "部屋")
    assert len(quoted(page)) == 3
    assert "ほぼ同じ文面がほかに 10 件" in page.inner_text("#sentences")
    assert page.inner_text("#listed") == "全 13 件を表示しています。"
    page.click("#sentences .copies")
    assert set(quoted(page)) > set(map(copied.format, range(11)))


def test_a_cell_opens_its_own_number_after_another(show, survey):
    page = show(janlp.report(survey["ご感想"], survey[["年代", "満足度"]]).html)
    page.locator("#crosstab summary", has_text="満足度").click()
    for table in page.locator("#crosstab table").all():
        (cell := table.locator("button").first).click()
        assert page.inner_text("#facts").endswith(f"回答 {cell.locator('small').inner_text()}")
    page.get_by_label("年代", exact=True).select_option(label="年代：30代")
    cell.click()
    assert page.inner_text("#facts").startswith("年代：30代 · 満足度：")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".attribute:not([open])").count() == 0


def test_a_crowded_map_scrolls_on_a_phone_and_its_groups_stay_apart(show):
    animals = "猫犬鳥馬牛羊熊鹿猿狐狸虎"
    texts = [f"{animal}と宿" for animal in animals] * 50
    page = show(janlp.report(texts, [f"道の駅{n}の里の物産館" for n in animals] * 50).html, PHONE)
    assert_apart(page.locator("#map .group:visible rect"), 12)
    assert page.is_visible("#map .cue")


def test_on_a_phone_the_quotes_are_in_view_and_back_closes_them(show, full_report):
    page = show(full_report.html, (390, 700))
    address = page.url
    assert page.locator("#crosstab .cue").first.is_visible()
    for leave in page.go_back, lambda: page.click("#close"), page.go_back:
        page.locator("#complaints .target").first.click()
        assert page.locator("#sentences li").nth(3).bounding_box()["y"] < 650
        leave()
        page.wait_for_selector("#panel", state="hidden")
        page.wait_for_function("() => history.state === null")
        assert page.url == address


def test_a_wide_screen_needs_no_cue_to_scroll(show, full_report):
    assert show(full_report.html).locator("#crosstab .cue").first.is_hidden()


@pytest.mark.parametrize("opened", [False, True])
def test_it_prints_as_a_handout(show, full_report, survey, tmp_path, opened):
    page = show(full_report.html)
    page.locator("main details.more").evaluate_all(f"all => all.map(n => n.open = {opened:d})")
    page.emulate_media(media="print")
    printed = page.locator("#opinions .quotes p:visible").all_inner_texts()
    assert len(printed) > 15
    assert {each for each in printed if "PHONE" not in each} <= set(survey["ご感想"])
    assert page.locator("nav:visible, input:visible, #panel:visible").count() == 0
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext, to see where the pages break")
    page.pdf(path=tmp_path / "report.pdf", prefer_css_page_size=True)
    text = subprocess.check_output(["pdftotext", "-raw", tmp_path / "report.pdf", "-"]).decode()
    sheets = [re.sub(r"\s", "", normalize("NFKC", sheet)) for sheet in text.split("\f")]
    assert normalize("NFKC", printed[0]) in sheets[0]
    assert min(map(len, sheets[:-2])) > 150
    assert any("期間別の回答数" in sheet for sheet in sheets) == opened
    for section, picture in {
        "network": "svg.wide text",
        "map": "svg.wide text",
        "trends": ".chart small",
        "crosstab": "caption",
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
    assert quoted(page)
    assert all(each.endswith(f"{wish}…") for each in typical + quoted(page))
