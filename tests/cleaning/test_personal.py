"""Addresses, cards, ID numbers and birth dates; a user's own patterns and words; `find`."""

import json
import pickle
import re
from itertools import pairwise
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

import janlp
from janlp import Analyzer, Cleaner, Entity, clean
from janlp.cleaning.kinds import PERSONAL, PLACEHOLDERS
from janlp.errors import ArgumentError, ArgumentTypeError
from janlp.terms.config import analyzer_from_config, analyzer_to_config

# Model-written. ⟦⟧ marks what is found. 621498320257 and the cards' numbers pass their checks.
FOUND = {
    "addresses": [
        "⟦東京都港区芝公園4-2-8⟧",
        "⟦四丁目二番八号 ○○ハイツ201⟧",
        "届け先は⟦東京都港区芝公園四丁目二番八号 さくら荘 201号室⟧です。",
        "⟦横浜市西区みなとみらい2-3-1 クイーンズタワーA 12階⟧までお願いします",
        "住所：⟦芝公園4-2-8⟧\n⟦大阪府大阪市北区梅田1丁目2番3号\nグランドビル5F⟧\nTEL 06-1234-5678",
        "〒910-0005 ⟦福井市大手3-17-1⟧ 山田様、⟦福井県あわら市舟津48⟧の宿",
        "⟦札幌市中央区北1条西2丁目1-7⟧、⟦京都市中京区寺町通御池上る上本能寺前町488番地⟧",
        "⟦岩手県下閉伊郡山田町織笠第14地割32-1⟧と⟦堺市北区金岡町5丁672-3⟧",
        "⟦さいたま市浦和区高砂三の十五の一⟧、⟦金沢市広坂一-一-一⟧、⟦那覇市字安里123番地の4⟧",
        "去年⟦松山市道後町7-15⟧に越した。⟦芝公園4-2-8 コーポ芝101⟧です",
        "⟦港区芝公園4-2-8-1203⟧ 090-1234-5678、⟦港区芝5-1 青葉荘⟧の前",
        "⟦千葉市美浜区ひび野2-4 ベイタウン パティオス8番街402⟧へ。場所は⟦南青山5-4-30⟧です",
        "⟦つくば市天久保1-1-1 はなみずき寮 中棟210⟧、⟦金沢市鞍月ロ45-1⟧",
        "⟦Room 302, 4-2-8 Shibakoen, Minato-ku, Tokyo⟧",
        "⟦岡山市北区いずみ町2-1⟧",
        "⟦日進市竹の山2-1503⟧、⟦京都市中京区室町通三条上る役行者町368⟧",
        "⟦三軒茶屋2-11-22⟧に住む。⟦名古屋市中区栄3-4-5（栄ビル6階）⟧",
        "⟦港区芝1-2-3 UR芝 3号棟 405号室⟧、⟦吹田市千里山西1-2-3 シャトーはるか 202⟧",
        "港区の公園、東京都港区、新宿三丁目駅、福井市で3-4人、大野市内2-3か所、福井県福井市で10年",
        "国道8号、福井市から20km、越前町の5番札所、政策の一丁目一番地、型番AB-4-2-8、3-1-2で勝った",
        "横浜市 2024-01-15、京都市内1000円、東京都23区、福井県立恐竜博物館3階、市町村9-17時",
    ],
    "cards": [
        "⟦4111-1111-1111-1111⟧、⟦4111 1111 1111 1111⟧、⟦5555555555554444⟧、⟦3782 822463 10005⟧",
        "カード番号は⟦1234-5678-9012-3456⟧、セキュリティコードは⟦123⟧です",
        "⟦1234 5678 9012 3456⟧のカードを止めて。カード番号：⟦4111 1111 1111 111⟧",
        "クレカ⟦4111-****-****-1111⟧、カードの下4桁は⟦1234⟧、暗証番号 ⟦0000⟧",
        "カード番号 ⟦四一一一-一一一一-一一一一-一一一一⟧、⟦4111-1111-\n1111-1111⟧",
        "1234-5678-9012-3456、4901234567894、注文番号 4111111111111111、41111111111111110",
        "カードで12,800円を2024-01-15に払った。注文番号は1234-5678-9012-3456。末尾1234円",
    ],
    "id_numbers": [
        "マイナンバーは⟦1234 5678 9012⟧",
        "⟦6214 9832 0257⟧と⟦621498320257⟧",
        "⟦123456789012⟧が私の個人番号です。個人番号（12桁）：⟦一二三四五六七八九〇一二⟧",
        "普通 ⟦1234567⟧",
        "みずほ銀行 渋谷支店(普)⟦1234567⟧、当座No.⟦012345⟧、口座番号は⟦0312345⟧です",
        "ゆうちょ 記号⟦10180⟧ 番号⟦12345671⟧、ゆうちょは⟦10180-12345671⟧",
        "運転免許証 第⟦301234567890⟧号、免許は更新済みで、番号は⟦3012 3456 7891⟧",
        "旅券番号 ⟦TK1234567⟧。パスポートを更新。⟦TR 7654321⟧です。在留カード⟦AB12345678CD⟧",
        "保険証の記号⟦1234⟧・番号⟦56⟧ 枝番⟦01⟧、保険者番号 ⟦06130012⟧、基礎年金番号⟦1234-567890⟧",
        "保険証の記号が⟦1029⟧で、番号のほうは⟦77⟧です。社保の記号番号は⟦め12・3456⟧",
        "渡航書類：⟦TR1234567⟧。運転者の番号は⟦3012-3456-7890⟧、年末調整には⟦123456789014⟧",
        "更新したら⟦TT1234567⟧でした。控えでは⟦6673-029814⟧、⟦5012-345678-9⟧",
        "免許証携帯確認（第⟦210569043870⟧号）、カーシェアの入会は⟦4512-098765-01⟧",
        "免許を落としました。" + "手続きに時間がかかりました。" * 10 + "今は⟦301245871961⟧です",
        "記号番号⟦公立東京 482915⟧、火災保険（⟦F123456789⟧）、旅券⟦19FH52836⟧",
        "1234 5678 9012、1234567、AK1234567、伝票番号 6214-9832-0257、6214 9832 0257 1234",
        "口座に1234567円、銀行の注文番号 1234567、残高 1234567、型番 TK1234567",
        "保険は2024-2025年、保険料12,000円、パスポートは2028年まで、免許を取って10年",
    ],
    "birth_dates": [
        "生年月日：⟦昭和55年3月14日⟧",
        "⟦昭和五十五年三月十四日⟧生、⟦平成元年1月8日⟧生まれ、⟦1980(昭和55)年3月14日⟧に生まれた",
        "生年月日（西暦）⟦1980/3/14⟧、誕生日は⟦3月14日⟧です。DOB: ⟦14 Mar 1980⟧",
        "生年月日 ⟦S55.3.14⟧、生年月日⟦19800314⟧、⟦1980年⟧生まれ、⟦1980-03-14⟧（44歳）",
        "生年月日が違います。正しくは⟦2021年3月14日⟧です。注文日は2024年1月15日です。",
        "夫⟦1979/5/2⟧、子どもは⟦2021/4/8⟧です",
        "白鳥様（⟦S45.6.3⟧）、⟦H12.3.4⟧ 24歳、生年月日は⟦2020/03/05⟧ではなく⟦2020/05/03⟧",
        "風間 颯太 ⟦2014/2/3⟧、山田花子 ⟦1980/03/14⟧ 内科、息子（⟦2021年4月5日⟧）",
        "誕生日の特典が届きません。⟦7月7日⟧なのですが。⟦2021年5月3日⟧で5歳",
        "⟦平成3年7月7日⟧、独身。第二子 ⟦2022/3/4⟧",
        "生年月日 ⟦550314⟧、⟦令和6年9月3日⟧に出産しました",
        "息子の分。購入 2015/3/4、2018/5/3 追記、品番 550314",
        "娘は2024年3月14日に入学、父が1980年3月14日から勤めた",
        "山田花子／女／⟦S52/12/8⟧／第一希望 2024/9/18",
        "昭和55年3月14日",
        "誕生日ケーキを3月14日に受け取る、小学3年生、2024年3月生産、3月14日生放送",
        "本人が2024年3月14日に来店。娘の入学は、2025/4/1、創業 1980年3月14日、生年月日は空欄",
    ],
    "postal_codes": [
        "郵便は⟦1500002⟧、ZIP ⟦1500002⟧",
        "郵便番号が違います。正しくは⟦1500002⟧。山田;⟦8528134⟧;長崎県、⟦150 0002⟧ 東京都",
        "エラーコード 500-1234、エラー 500-1234、山田,⟦7808040⟧,高知県高知市",
    ],
}
SAMPLES = [(kind, sample) for kind, samples in FOUND.items() for sample in samples]
WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}
NARROW = {ord(normalize("NFKC", chr(code))): code for code in range(0xFF66, 0xFFA0)}


def narrow(katakana):
    return normalize("NFD", katakana).translate(NARROW)


WRITINGS = {
    "as it is": str,
    "wide": lambda text: text.translate(WIDE),
    "narrow": lambda text: re.sub("[ァ-ー]", lambda each: narrow(each[0]), text),
    "decomposed": lambda text: normalize("NFD", text),
    "long vowel marks": lambda text: re.sub("(?<=[0-9一])-(?=[0-9一\n])", "ー", text),
}


def marked(cleaner, text):
    for _, start, end, _ in reversed(cleaner.find(text)):
        text = f"{text[:start]}⟦{text[start:end]}⟧{text[end:]}"
    return text


@pytest.mark.parametrize(("kind", "sample"), SAMPLES)
def test_each_kind_is_found_exactly_however_it_is_written(kind, sample):
    cleaner = Cleaner(**{kind: "mask"})
    for name, write in WRITINGS.items():
        assert marked(cleaner, write(re.sub("[⟦⟧]", "", sample))) == write(sample), name


TICKET = (
    "石川と申します。a@example.jp、090-1234-5678、〒105-0011 東京都港区芝公園4-2-8、"
    "4111-1111-1111-1111、普通 1234567、生年月日：昭和55年3月14日、注文A-12、3,000円"
)
MASKED = (
    "NAME と申します。EMAIL、PHONE、POSTCODE ADDRESS、"
    "CARD、普通 IDNUMBER、生年月日： BIRTHDATE、注文A-12、3,000円"
)


def test_the_word_after_a_masked_date_is_no_name():
    assert clean("BIRTHDATE 生、PHONE", personal="mask") == "BIRTHDATE 生、PHONE"


def test_personal_takes_every_kind_and_masking_twice_changes_nothing():
    assert clean(TICKET, personal="mask") == clean(MASKED, personal="mask") == MASKED
    assert {each.label for each in Cleaner(personal="remove").find(TICKET)} == {
        PLACEHOLDERS[kind] for kind in PERSONAL
    }
    assert clean(TICKET, personal="keep") == TICKET
    assert clean(TICKET) == TICKET.replace("a@example.jp", "")


@pytest.mark.parametrize("kind", PERSONAL)
def test_a_kinds_own_option_overrules_personal(kind):
    word = PLACEHOLDERS[kind]
    assert re.findall("[A-Z]{4,}", clean(TICKET, personal="keep", **{kind: "mask"})) == [word]
    others = re.findall("[A-Z]{4,}", clean(TICKET, personal="mask", **{kind: "keep"}))
    assert others == [each for each in re.findall("[A-Z]{4,}", MASKED) if each != word]


def test_a_kept_kind_hides_nothing_from_a_mask_on_digits():
    assert not re.search("[0-9]", clean(TICKET, digits="mask"))


def test_patterns_are_masked_in_either_width():
    patterns = {"ORDER": r"A-\d+", "会員": re.compile("k[0-9]*", re.IGNORECASE), "NONE": "z*"}
    assert clean("A-12とＡ－３４とK5", patterns=patterns) == "ORDER と ORDER と 会員"
    assert Cleaner(patterns=patterns).find("注文Ａ－３") == [Entity("Ａ－３", 2, 5, "ORDER")]


def test_a_pattern_that_overlaps_a_kind_leaves_no_part_of_either():
    assert clean("090-1234-5678x9", phones="mask", patterns={"X": r"78x9"}) == "PHONE"
    assert clean("090-1234-5678", phones="mask", patterns={"OURS": r"090-\S+"}) == "OURS"


def test_allowed_words_stay_but_not_what_only_holds_them():
    allow = ["ヤマト", "0120-123-456", "info@example.jp"]
    stays = "ヤマトくんと０１２０－１２３－４５６、info@example.jp、"
    text = f"{stays}myinfo@example.jp、氏名：ヤマト タロウ"
    assert clean(text, personal="mask", allow=allow) == f"{stays}EMAIL、氏名： NAME"


def test_patterns_and_allowed_words_are_saved():
    patterns = {"ORDER": re.compile("a-[0-9]+  # the year and a number", re.I | re.X)}
    cleaner = Cleaner(personal="mask", patterns=patterns, allow={"石川"})
    config = json.loads(json.dumps(analyzer_to_config(Analyzer(clean=cleaner))))
    for loaded in pickle.loads(pickle.dumps(cleaner)), analyzer_from_config(config).clean:
        assert loaded(TICKET) == cleaner(TICKET) != MASKED
        assert loaded.effect() == cleaner.effect()


def test_a_cleaner_stored_before_personal_means_the_same_and_takes_it():
    old = dict.fromkeys(["urls", "emails", "mentions", "html"], "remove") | {"phones": "mask"}
    old |= dict.fromkeys(["postal_codes", "names", "digits"], "keep") | {"placeholders": None}
    unpickled = Cleaner.__new__(Cleaner)
    unpickled.__setstate__(old)
    config = analyzer_to_config(Analyzer())
    config["parameters"]["clean"] = old
    for loaded in unpickled, analyzer_from_config(config).clean:
        assert loaded.effect() == Cleaner(phones="mask").effect()
        assert loaded.set_params(personal="mask")(TICKET) == MASKED


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"personal": True}, ArgumentError, "personal must be one of"),
        ({"cards": "hide"}, ArgumentError, "cards must be one of"),
        ({"urls": None}, ArgumentError, "urls must be one of"),
        ({"patterns": ["A"]}, ArgumentTypeError, "patterns must be a dict"),
        ({"patterns": {"A": "("}}, ArgumentError, r"patterns\['A'\] is no regular expression"),
        ({"patterns": {"A": 1}}, ArgumentTypeError, "must be a regular expression"),
        ({"patterns": {"A B": "a"}}, ArgumentError, "must be one word"),
        ({"patterns": {"names": "a"}}, ArgumentError, "is a placeholder"),
        ({"allow": "ヤマト"}, ArgumentTypeError, "allow must be a list"),
        ({"allow": [""]}, ArgumentError, "each of allow must be a word"),
    ],
)
def test_a_bad_option_is_named(options, error, message):
    with pytest.raises(error, match=message):
        clean("猫", **options)


def test_find_gives_places_in_the_text_as_written():
    text = "<p>ｶｰﾄﾞ&amp;090-<b>1234</b>-5678  https://example.jp/"
    assert Cleaner(personal="mask").find(text) == [
        Entity("<p>", 0, 3, "HTML"),
        Entity("090-<b>1234</b>-5678", 12, 32, "PHONE"),
        Entity("https://example.jp/", 34, 53, "URL"),
    ]
    assert Cleaner().find(None) == []


PIECES = [*TICKET.split("、"), *"、 \n😊1", "<b>", "</b>", "&amp;", "ｽｽﾞｷ様", "《ねこ》", "\u200b"]


@given(
    st.lists(st.sampled_from(PIECES), max_size=8).map("".join),
    st.fixed_dictionaries(dict.fromkeys(PLACEHOLDERS, st.sampled_from(["keep", "remove", "mask"]))),
)
def test_what_is_found_is_in_order_and_is_all_that_changes(text, options):
    cleaner = Cleaner(**options)
    found = cleaner.find(text)
    assert all(each.text == text[each.start : each.end] != "" for each in found)
    assert all(one.end <= other.start for one, other in pairwise(found))
    assert found or cleaner(text) in (text, text.replace("&amp;", "&"))


def test_many_texts_are_cleaned_as_each_is_alone():
    texts = [*PIECES, "", TICKET, "石川", "さん", "普通", "1234567"]
    cleaner = Cleaner(personal="mask")
    assert cleaner.built.apply_to_all(texts) == list(map(cleaner, texts))


def test_an_analyzer_counts_no_pattern_and_quotes_none():
    analyzer = Analyzer.for_reading(clean=Cleaner(patterns={"ORDER": r"A-\d+"}))
    texts = ["注文 A-12 が遅い", "注文 A-34 が早い"]
    assert "ORDER" not in janlp.frequencies(texts, analyzer=analyzer)["term"].tolist()
    assert janlp.kwic(texts, "注文", analyzer=analyzer)["right"][0].strip() == "ORDER が遅い"


@pytest.mark.parametrize(
    "piece", [*"1-一田区 ", "1-", "4111 ", "一丁目", "港区芝", "口座", "記号1", "田中様"]
)
def test_what_follows_a_long_run_is_found(piece):
    """A search that went back over the run would not end. benchmarks/cleaning.py has the times."""
    text = f"カード口座住所誕生日保険{piece * (30_000 // len(piece))}。{TICKET}"
    assert clean(text, personal="mask").endswith(MASKED)
