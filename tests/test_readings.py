import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from janlp import Tokenizer, furigana, reading, romaji
from janlp.errors import ArgumentError, ArgumentTypeError
from janlp.readings.ruby import ruby_text


def pairs(text):
    return [pair.split("=") for pair in text.split()]


ON_EVERY_ENGINE = (
    "お母さん=オカアサン 外国人=ガイコクジン 鉛筆を三本=エンピツヲサンボン 1日間=イチニチカン "
    "10個=ジュッコ ピヨホゲラ=ピヨホゲラ お父さんと私=オトウサントワタシ 6匹=ロッピキ "
    "３杯=サンバイ 4人=ヨニン 2人=フタリ 4月1日=シガツツイタチ 20日=ハツカ 24日=ニジュウヨッカ "
    "9時10分=クジジュップン 300円=サンビャクエン "
)
NUMBERS = (
    "1本=イッポン 4本=ヨンホン 100本=ヒャッポン 1000本=センボン 何本=ナンボン 数本=スウホン "
    "3分=サンプン 5分=ゴフン 8回=ハッカイ 1冊=イッサツ 6冊=ロクサツ 3階=サンガイ "
    "3階建て=サンガイダテ 3軒=サンゲン 1泊2日=イッパクフツカ 3日間=ミッカカン 2日目=フツカメ "
    "11人=ジュウイチニン 一人=ヒトリ 3つ=ミッツ 1ヶ月=イッカゲツ 6か所=ロッカショ "
    "4年生=ヨネンセイ 1週間=イッシュウカン 7時=シチジ 7時間=ナナジカン 2部屋=フタヘヤ "
    "3分の1=サンブンノイチ 二十歳=ハタチ 8歳=ハッサイ 10%=ジュッパーセント 1キロ=イチキロ "
    "8,600円=ハッセンロッピャクエン 3万5千円=サンマンゴセンエン 1000万=イッセンマン "
    "1兆=イッチョウ 0=ゼロ 1.5倍=イッテンゴバイ 二〇二四年=ニセンニジュウヨネン "
    "三百五十人=サンビャクゴジュウニン 10000=イチマン "
    "03-1234-5678=ゼロサン-イチニサンヨン-ゴロクナナハチ 七五三=シチゴサン "
    "十分に広い=ジュウブンニヒロイ "
)
WORDS = (
    "アメリカ人=アメリカジン 日本語=ニホンゴ 何を言う=ナニヲイウ 何ですか=ナンデスカ "
    "ｺﾝﾋﾟｭｰﾀｰ=コンピューター 「猫」(ねこ)！😊=「ネコ」(ネコ)！😊 一日中=イチニチジュウ "
    "〇〇様=マルマルサマ 人々=ヒトビト 一回行った=イッカイイッタ 徒歩十分=トホジュップン "
    "店の方=ミセノカタ 千歳=チトセ 貿易会社=ボウエキガイシャ 今日会社へ=キョウカイシャヘ "
    "0時=レイジ 期待通り=キタイドオリ 電池切れ=デンチギレ "
    "箱に入れる=ハコニイレル 説明不足=セツメイブソク "
)
SIGNS = (
    "会社々長=カイシャシャチョウ 民主々義=ミンシュシュギ 部分々々=ブブンブブン スヽメ=ススメ "
    "こゝろ=ココロ いすゞ=イスズ ⾼い⼭=タカイヤマ か゛っこう=ガッコウ 髙橋=タカハシ "
    "𠮷野家=ヨシノヤ 烏龍茶=ウーロンチャ ㍿=カブシキガイシャ ｶﾞｽ代！？=ガスダイ！？ "
)
UNITS = (
    "3kg=サンキログラム 10cm=ジュッセンチメートル 3m=サンメートル ３０℃=サンジュウド "
    "50㎡=ゴジュウヘイホウメートル 8GB=ハチギガバイト 5G=ゴジー 30%OFF=サンジュッパーセントオフ "
    "五分咲き=ゴブザキ 七分袖=シチブソデ 3割5分=サンワリゴブ 五分五分=ゴブゴブ 100均=ヒャッキン "
    "1択=イッタク 2玉=フタタマ "
)


@pytest.mark.parametrize(
    ("text", "expected"), pairs(ON_EVERY_ENGINE + NUMBERS + WORDS + SIGNS + UNITS)
)
def test_reading(text, expected):
    assert reading(text) == expected


def test_every_engine_reads_set_words_and_counters(tokenizer):
    cases = pairs(ON_EVERY_ENGINE)
    assert [[text, reading(text, tokenizer=tokenizer)] for text, _ in cases] == cases


def test_white_space_stays():
    assert reading(" 猫が　3 本\n走る ") == " ネコガ　サン ホン\nハシル "
    assert reading(None) == ""


def test_a_user_word_has_the_users_reading():
    tokenizer = Tokenizer(user_words=[("日本", "地名", "ニッポン"), ("109", "", "マルキュー")])
    assert reading("日本の109", tokenizer=tokenizer) == "ニッポンノマルキュー"


def test_a_very_long_number_is_read_digit_by_digit():
    assert reading("7" * 5000) == "ナナ" * 5000


def test_a_wrong_tokenizer_is_named():
    with pytest.raises(ArgumentTypeError, match="must be a Tokenizer"):
        reading("猫", tokenizer="sudachi")


def test_decomposed_and_half_width_kana_are_read_as_the_usual_ones():
    assert reading("何て\u3099ｽﾀｯﾌの方か\u3099") == "ナンデスタッフノカタガ"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("こんにちは。私は東京へ行きました。", "konnichiwa. watashi wa tōkyō e ikimashita."),
        ("母は花を、または葉を", "haha wa hana o, mata wa ha o"),
        ("思う、食う、行こう、ありがとう", "omou, kuu, ikō, arigatō"),
        ("大阪のお母さんとお姉さんとお兄さん", "ōsaka no okāsan to onēsan to oniisan"),
        ("湖の子牛、井上さんの場合、小売業", "mizuumi no koushi, inoue-san no baai, kourigyō"),
        ("抹茶を買った。あっ！", "matcha o katta. a!"),
        ("今夜の恋愛と新聞", "kon'ya no ren'ai to shinbun"),
        ("パーティー、ファイル、ヴァイオリン", "pātī, fairu, vaiorin"),
        ("ウォッカとジェットとデュエット", "wokka to jetto to dyuetto"),
        ("ソフトウェアとソフトウエアとブドウ", "sofutowea to sofutouea to budō"),
        ("読んだ本を見ている", "yonda hon o mite iru"),
        ("お茶は高くないです", "ocha wa takaku nai desu"),
        ("3本で8,600円、3kgと10kg", "sanbon de hassen roppyakuen, san kiroguramu to jukkiroguramu"),
        ("ＡＩとiPhone 15とA4とTシャツ", "AI to iPhone 15 to A4 to T shatsu"),
        ("10:30にhttps://example.com/a?b=3mへ", "10:30 ni https://example.com/a?b=3m e"),
        ("「ジョン・スミス」が(すご～く)好き😊", '"jon sumisu" ga (sugōku) suki 😊'),
        ("猫\t犬\r\n鳥　ｶﾞｽ", "neko\tinu\r\ntori gasu"),
        (None, ""),
    ],
)
def test_romaji(text, expected):
    assert romaji(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("東京の「今夜」のCafé！", "tokyo-no-konya-no-cafe"),
        ("2024年に3万円と8,600円と3kg", "2024-nen-ni-3-man-en-to-8600-en-to-3-kg"),
        ("../😊", ""),
    ],
)
def test_slug(text, expected):
    assert romaji(text, slug=True) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "取(と)り扱(あつか)いの申(もう)し込(こ)み",
        "好(す)き嫌(きら)いと物(もの)の怪(け)",
        "お母(かあ)さんと霞ヶ関(かすみがせき)へ",
        "3本(ぼん)で3万(まん)5千(せん)円(えん)",
        "4月(がつ)1日(ついたち)に1人(ひとり)で3ヶ月(かげつ)",
        "A型(がた)とJR東日本(ひがしにほん)",
        "ｶﾞｽ代(だい)か\u3099高(たか)い",
        "会社(かいしゃ)々長(しゃちょう)の髙橋(たかはし)さん",
        "⾼(たか)い⼭(やま)の㍿(かぶしきがいしゃ)",
        "\ufeff辻\U000e0100(つじ)さん",
        "ひらがなとABC",
    ],
)
def test_furigana(marked):
    assert ruby_text(furigana(re.sub(r"\(.*?\)", "", marked))) == marked


def test_furigana_has_no_empty_piece():
    assert furigana("猫が走った") == [("猫", "ねこ"), ("が", None), ("走", "はし"), ("った", None)]
    assert furigana(None) == []


def test_every_engine_gives_romaji_and_furigana(tokenizer):
    text = "お母さんは東京へ行こうと思った"
    assert romaji(text, tokenizer=tokenizer) == "okāsan wa tōkyō e ikō to omotta"
    assert (
        ruby_text(furigana("3本の取り扱い", tokenizer=tokenizer))
        == "3本(ぼん)の取(と)り扱(あつか)い"
    )


def test_user_words_reach_romaji_and_furigana():
    tokenizer = Tokenizer("sudachi", user_words=[("髙田", "人名", "コウダ")])
    assert romaji("髙田", tokenizer=tokenizer) == "kōda"
    assert furigana("髙田", tokenizer=tokenizer) == [("髙田", "こうだ")]


def test_slug_is_true_or_false():
    with pytest.raises(ArgumentError, match="slug"):
        romaji("猫", slug="no")


PARTS = [
    *"猫髙𠮷々ゝヽ〳〵かはっんー・ｶﾞ゛\u3099\u200b\ufe00㍿㈱℃½①％ \t\r\n013一十万何数日分本mA.,-(😊"
]


@settings(max_examples=300)
@given(st.text(PARTS, max_size=10) | st.text(max_size=6))
def test_any_text_is_read(text):
    pieces = furigana(text)
    assert "".join(piece for piece, _ in pieces) == text
    assert all(piece and kana != "" for piece, kana in pieces)
    assert re.fullmatch("([a-z0-9]+(-[a-z0-9]+)*)?", romaji(text, slug=True))
    assert romaji(text).count("\n") == reading(text).count("\n") == text.count("\n")
