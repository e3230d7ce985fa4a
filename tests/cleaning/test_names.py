import re
from unicodedata import normalize

import pytest

import janlp
from janlp.cleaning.names import _MAY_HAVE_CUE, RULES, names

# Model-written.
FRAMES = [
    "{}様",
    "昨日は{}さんが来た",
    "担当{}さんへ",
    "{}部長に伝えた",
    "{}と申します",
    "氏名：{}",
    "{}です。お世話になります",
]
NAMES = [
    *["𠮷田", "𡈽屋", "𣘺本", "高𣘺", "𦚰田", "𠮷田太郎", "𠮷川 花子", "㐂多", "髙橋", "山﨑"],
    *["葛\U000e0100城", "渡邉\U000e0101", "辻\ufe00", "辻\U000e0100本", "𠮷\U000e0100田"],
    *["\ufa19田", "大\ufa10", "\U0002f81a木", "\u2fbc橋"],
    # No table has these.
    *["𠂤村", "小𡧃", "𨺉山一郎", "\ufa0e田", "㞍田"],
]


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_masked_whole_however_its_kanji_are_written(name):
    masked = [janlp.clean(frame.format(name), names="mask") for frame in FRAMES]
    assert [text.replace(" ", "") for text in masked] == [frame.format("NAME") for frame in FRAMES]


@pytest.mark.parametrize(
    "text",
    ["𩸽の定食", "𩸽屋さん", "子供を𠮟る先生", "𠮷野家で食べた", "葛\U000e0100餅です", "❤\ufe0f"],
)
def test_rare_kanji_alone_make_no_name(text):
    assert janlp.clean(text, names="mask") == text


def test_the_rest_of_the_text_keeps_its_kanji():
    text = "葛\U000e0100餅と𩸽を𠮷田様へ"
    assert janlp.clean(text, names="mask") == "葛\U000e0100餅と𩸽を NAME 様へ"


@pytest.mark.parametrize("text", ["かずくんとノブちゃん", "お名前：やまだ しず", "ジョブズです"])
def test_decomposed_kana_are_masked_like_composed_ones(text):
    masked = janlp.clean(normalize("NFD", text), names="mask")
    assert "NAME" in masked
    assert normalize("NFC", masked) == janlp.clean(text, names="mask")


@pytest.mark.parametrize(("gap", "spans"), [(" ", [(0, 5)]), ("\t", [(0, 2), (3, 5)])])
def test_a_name_reaches_across_a_space_but_not_into_the_next_cell(gap, spans):
    assert names([f"田中{gap}太郎"]) == [spans]


@pytest.mark.parametrize("text", ["", "\t", "\r\n", "\u200b", "\0", "\ud800"])
def test_a_text_with_no_word_has_no_name(text):
    assert names([text]) == [[]]


def marked(sample, **how):
    text = re.sub("[⟦⟧]", "", sample)
    for start, end in reversed(names([text], **how)[0]):
        text = f"{text[:start]}⟦{text[start:end]}⟧{text[end:]}"
    return text


CUED = [
    "お世話になっております。⟦石川⟧です。",
    "お疲れさまです、品質管理課の⟦長崎⟧です。",
    "⟦石川⟧宅の塀",
    "カード名義 ⟦TARO YAMADA⟧",
    "口座の名義は⟦ヤマダ タロウ⟧、NAME: ⟦Taro Yamada⟧",
    "⟦山田太郎⟧様（⟦やまだ たろう⟧）",
    "氏名：⟦山田 太郎⟧（⟦ヤマダ タロウ⟧）",
    "昨日対応してくれた⟦千葉⟧という店員さん、本件は⟦柚木原⟧部長へ",
    "⟦田中⟧ 35歳、⟦小野寺⟧さん",
    "⟦福井⟧さんと⟦神田⟧部長と⟦Tanaka⟧-san",
    # A usual name that is also a word, or one kanji.
    "同意医師は⟦武者⟧先生。午後、⟦森⟧部長に渡した",
    "担当の⟦岸⟧です",
    "⟦王⟧さんと⟦ゆかり⟧さん",
    "お名前は⟦なかの⟧です",
    "⟦中居⟧と申します",
    "先ほど電話した⟦ハセガワ⟧です",
    "ふりがな　⟦ひらいずみ　かなで⟧",
    "Hi ⟦Naoko⟧, my name is ⟦John Carter⟧.",
    "スタッフの⟦はやかわ⟧さんが料理を説明してくれた",
    "⟦山田⟧さんの料理と、⟦林⟧さんの酒が美味しい",
    # Once found, it is hidden wherever else the text has it as a name.
    "⟦山田 太郎⟧様。⟦太郎⟧の分は⟦山田⟧で予約しました",
    "⟦石川⟧さんは石川県へ。⟦林⟧さんは林業で、⟦林⟧の家は⟦石川⟧の隣",
]


@pytest.mark.parametrize("sample", CUED)
def test_a_name_with_a_cue_is_found_either_way(sample):
    assert marked(sample) == marked(sample, only_cued=True) == sample


@pytest.mark.parametrize(
    "sample",
    [
        "⟦山田太郎⟧（⟦やまだ たろう⟧）",
        "昨日⟦佐野⟧から電話がありました",
        "普通 2840173 ⟦タケウチ サトミ⟧\n3組12番　⟦椎名 翼⟧　A席",
        "⟦織田信長⟧が建てた城",
        "⟦高木⟧、⟦小野田⟧、⟦ウィルソン⟧",
        "ご確認をお願いします。⟦藤本 さやか⟧",
        "ひまわり組の⟦こんの いつき⟧の父です",
        "航空券を発券します。⟦KAWAI/SHIORI⟧、つづりは合っていますか",
        "シフト確定：月 ⟦荒木⟧・⟦ユナ⟧／火 ⟦荒木⟧・⟦二階堂⟧／水 定休",
        "⟦拓也⟧が鍵を持って帰ったらしい　⟦さやか⟧、スペアはどこ？",
    ],
)
def test_a_name_with_no_cue_is_left_to_the_model(sample):
    assert marked(sample) == sample
    assert "⟦" not in marked(sample, only_cued=True)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("わたしはTRAN VAN MINH、電話は090-1234-5678です", "TRAN VAN MINH"),
        ("090-1234-5678、一括。ご注文主神林 芳江様。", "神林 芳江"),
        ("通知が届きました。紬、令和6年9月3日生まれ", "紬"),
    ],
)
def test_beside_other_personal_data_a_name_needs_no_cue(text, name):
    found = janlp.Cleaner(personal="mask").find(text)
    assert [each.text for each in found if each.label == "NAME"] == [name]


@pytest.mark.parametrize("text", ["よしださんのいか丼が食べたい", "泊まったパムコさんの部屋"])
def test_a_shop_with_san_stays_where_only_names_with_a_cue_go(text):
    assert names([text], only_cued=True) == [[]]


@pytest.mark.parametrize(
    "text",
    [
        "多様な神殿と本殿、前社長",
        "初代社長と当時のアメリカ大統領",
        "PHONE まで（笑）",
        "担当の方です。私の夢です",
        "クレジットカード・デビットカードが使えます",
        "エラーコード 500-1234",
        "ミラーレスは各市町村で使えます",
        "福井に行き、朝倉氏遺跡と朝倉氏の歴史を見た",
        "福井",
        "店員さんとお客様と皆さんと魚屋さん",
        "Traceback (most recent call last): No such file or directory. Wrote out.html",
        "会員番号はA00917342、shop の Rev.C です",
        "NAME さんと<NAME_1>様、PHONE NAME",
    ],
)
def test_what_is_nobodys_name_stays(text):
    assert janlp.clean(text, personal="mask") == text


def test_a_users_own_placeholder_is_not_masked_again():
    cleaner = janlp.Cleaner(names="mask", placeholders={"names": "山田"})
    assert cleaner.find(cleaner("佐々木さん")) == []


@pytest.mark.parametrize("rule", ["form_of_address", "address", "greeting", "introduction"])
def test_the_quick_check_for_cues_lets_each_through(rule):
    examples = RULES.rules[rule].fields["yes"].split(", ")
    cues = [re.sub("[<>]", "", each) for each in examples]
    fields = [each for each in RULES.NAME_FIELDS if each[0] != "/"]
    assert [each for each in [*cues, *fields] if not _MAY_HAVE_CUE(each)] == []
