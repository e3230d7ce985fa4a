import pytest

from janlp import Tokenizer
from janlp.errors import ArgumentTypeError
from janlp.readings import reading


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
    "0時=レイジ "
)


@pytest.mark.parametrize(("text", "expected"), pairs(ON_EVERY_ENGINE + NUMBERS + WORDS))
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
