import json
import pickle
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from janlp.cleaning.cleaner import Cleaner, clean
from janlp.cleaning.kinds import PLACEHOLDERS
from janlp.errors import ArgumentError, ArgumentTypeError
from janlp.text import finders
from janlp.text.characters import EMOJI
from janlp.text.patterns import compiled_with_properties

KEEP_ALL = dict.fromkeys(PLACEHOLDERS, "keep")

# Model-written samples. ⟦⟧ marks what is found.
FOUND = {
    "urls": [
        "詳細は⟦https://example.com/a⟧をご覧ください",
        "⟦https://example.com/⟧をご覧ください",
        "⟦HTTP://EXAMPLE.COM:8080/a?b=1&copy=2#c⟧、⟦ttp://example.jp/~a/⟧と⟦ftp://example.jp⟧",
        "⟦ｈｔｔｐｓ：／／ｅｘａｍｐｌｅ．ｃｏｍ／ａ？ｂ＝１⟧です",
        "⟦http：//example.com/～taro/⟧（公式）",
        "See ⟦https://example.com/a⟧. Or (⟦https://example.com/b_(film)⟧)!",
        "⟦https://example.com/a⟧！すごい⟦https://example.com/b⟧？",
        "⟦ｗｗｗ.ｅｘａｍｐｌｅ.ｊｐ⟧です。楽しいｗｗｗ.ＯＫ",
        "⟦www.example.co.jp⟧か⟦ｗｗｗ．ｅｘａｍｐｌｅ．ｊｐ⟧か⟦pic.example.com/Ab1⟧",
        "⟦https://日本語.jp/a⟧と⟦https://example.jp/商品名/dp/B01?q=猫&p=2⟧です",
        "⟦https://example.jp/⟧参照。12/25まで",
        "⟦https://example.jp/@taro/a@example.com⟧",
        "価格.comとAmazon.co.jpとASP.NET/C#、笑ったwww.ほんと",
    ],
    "emails": [
        "連絡は⟦taro.yamada+a@mail.example.co.jp⟧まで",
        "⟦ｔａｒｏ＠ｅｘａｍｐｌｅ．ｃｏｍ⟧か⟦taro＠example.com⟧.",
        "宛先...⟦a..b.@example.jp⟧,⟦mailto:o'neil@example.jp⟧",
        "⟦@taro@example.social⟧",
        "⟦taro★example.co.jp⟧、⟦taro[at]example.jp⟧、⟦taro（アット）example.com⟧、楽天★example.jp",
        "100円@東京、3個@1.5、a@b、logo@2x.png",
        "⟦taro@my−company.co.jp⟧と⟦taro‐yamada@example.jp⟧と⟦ｔａｒｏ＠ｍｙ−ｃｏ．ｊｐ⟧",
        "ユーザー⟦taroーyamada@myーco.jp⟧、⟦josé@my_host.jp⟧、⟦ta\u200bro@example.jp⟧",
        "⟦taro @ example.co.jp⟧か⟦taro@example,com⟧か⟦taro@example。jp⟧",
        "https://example.jp/?mail=⟦taro@example.jp⟧&to=⟦hana%40example.jp⟧",
    ],
    "phones": [
        "番号は⟦090-1234-\n5678⟧です",
        "ぜひ⟦090-1234-5678⟧までお電話ください",
        "TEL⟦03(1234)5678⟧ FAX:⟦(03)1234-5679⟧ 携帯（⟦09012345678⟧）",
        "⟦0120-12-34-56⟧、⟦0570-012-345⟧、⟦0800-123-4567⟧、⟦〇九〇ー一二三四ー五六七八⟧",
        "1.⟦090-1234-5678⟧ 2.⟦080-1234-5678⟧/⟦03-1234-5678⟧",
        "〒060-0812 ⟦011-123-4567⟧ 電話は⟦22-1234⟧",
        "⟦+1 415-555-0100⟧ ⟦+81 (0)3 1234 5678⟧ https://example.jp/?tel=⟦09012345678⟧",
        "山田一⟦090-1234-5678⟧一度、⟦03-1234-5678⟧台東区、⟦0312345678⟧件名、T⟦03-1234-5678⟧",
        "⟦090-1234-5678⟧-⟦080-1234-5678⟧,⟦09012345678⟧,⟦08012345678⟧",
        "1,012,345,678,900円、9,012,345,6789",
        "2024-01-15、01-02-2024 10:30、2024.01.15、0900-1730、20240115123456",
        "1,234,567,890円、0.0312345678、¥0312345678、+1 200 300",
        "型番 03-1234-5678、KX-0312345678、ISBN978-4-06-123456-7、注文番号：0312345678",
    ],
    "postal_codes": [
        "⟦〒100-0001⟧東京都、⟦〒 １００ー０００１⟧、⟦〒1000001⟧、郵便番号：⟦9100005⟧",
        "住所は⟦910-0005⟧ 福井市、⟦5300001⟧大阪府",
        "500-1000円、300-1200円、AB-123-4567、090-1234-5678、(011)123-4567、1234567",
    ],
    "names": [
        "担当の⟦佐々木⟧さんと⟦山本 花子⟧様、⟦岡田⟧先生",
        "⟦大野⟧さんに会い、福井の土産屋さんでスタッフさんとお客様を見た",
        "総務の⟦大沢⟧です。昨日⟦佐野⟧から電話がありました",
        "上司の⟦山口⟧に相談した。⟦山口⟧は不在だった。山口県に行く",
        "⟦陽翔⟧くんと⟦さくら⟧ちゃんと赤ちゃんとおばあちゃん",
        "⟦ｽｽﾞｷ ﾀﾛｳ⟧、⟦スティーブ・ジョブズ⟧、⟦Mary Smith⟧さん、⟦田中優希⟧です",
        "お名前：⟦四月一日 陽葵⟧\n担当：営業部",
        "吉田食堂さん、西山公園、中村屋さん、朝倉氏遺跡、奥さん、王様、仲居さん、福井県知事",
        "⟦石川⟧です。お世話になります。⟦山崎⟧・⟦中川⟧で伺います",
        "#⟦田中⟧さんありがとう",
        "⟦柚季⟧さん、⟦相星⟧氏、⟦サトミ⟧さん、⟦照屋⟧さん、⟦上倉賢⟧、主人公⟦ニール⟧、Aさん",
        "⟦宮崎⟧から折り返します。⟦森⟧です。いつもどうも\n⟦ゆうこ⟧：はい",
        "ABC株式会社 ⟦山田⟧様、港ホテル ⟦鈴木⟧様、不明点は⟦佐藤⟧まで。",
        "民宿下田さん、荒島岳、早川の蕎麦、小川がきれい、駅チカ、カツとペイペイ、ゾウさん",
    ],
    "mentions": [
        "#新商品 ⟦@user⟧ さん a@example.com",
        "⟦＠ｔａｒｏ＿１⟧さん、⟦@hana.ko⟧. RT⟦@a_b⟧: どうも⟦@2525taro⟧",
        "100円@東京 (@_@) @100円 ＠2F @3pm P@ssword",
    ],
    "hashtags": [
        "⟦#新商品⟧ ⟦＃ラーメン⟧、美味しい⟦#ランチ⟧ ⟦#2024年⟧",
        "C#で書く。F＃も。#1 # 見出し https://example.com/#top",
    ],
    "emoji": ["家族⟦👨‍👩‍👧⟧と⟦👍🏽⟧と⟦🇯🇵⟧と⟦1️⃣⟧と⟦❤️⟧と1と#と𠮷"],
    "digits": ["⟦3.14⟧と⟦1,000⟧円と⟦１２⟧個、⟦1⟧,⟦2⟧、三つ 1️⃣ https://example.com/1"],
    "punctuation": [
        "⟦「⟧猫⟦」、⟧犬⟦！？★⟧鳥⟦…⟧",
        "3.14と1,000円とdon'tとすご～いコ―ヒ―と㈱と30℃と⽇々😊 a@example.com",
    ],
}


@pytest.mark.parametrize(("kind", "sample"), [(k, s) for k in FOUND for s in FOUND[k]])
def test_each_kind_is_found_exactly(kind, sample):
    text = sample.replace("⟦", "").replace("⟧", "")
    marked = text
    for _, start, end, label in reversed(Cleaner(**KEEP_ALL | {kind: "mask"}).find(text)):
        assert label == PLACEHOLDERS[kind]
        marked = f"{marked[:start]}⟦{marked[start:end]}⟧{marked[end:]}"
    assert marked == sample


@pytest.mark.parametrize(
    ("text", "options", "cleaned"),
    [
        ("詳細はhttps://example.com/aをご覧ください", {}, "詳細は をご覧ください"),
        ("#新商品 @user さん a@example.com", {}, "#新商品  さん "),
        ("#新商品 @user さん a@example.com", {"emails": "keep"}, "#新商品  さん a@example.com"),
        ("猫😊 12個！  ｜犬《いぬ》", {}, "猫😊 12個！  ｜犬《いぬ》"),
        ("猫😊😊犬、😊鳥", {"emoji": "remove"}, "猫 犬、鳥"),
        ("猫、😊犬", {"emoji": "remove", "punctuation": "remove"}, "猫 犬"),
        ("a😊😊b", {"emoji": "mask"}, "a EMOJI EMOJI b"),
        ("#a#b @c@d", {"hashtags": "mask", "mentions": "mask"}, "HASHTAG HASHTAG MENTION MENTION"),
        ("「a@example.com」", {"emails": "mask"}, "「EMAIL」"),
        ("https://a.jp/?to=taro@my−co.jp です", {}, " です"),
        ("https://a.jp/?to=taro@b.jp", {"urls": "keep"}, "https://a.jp/?to=taro@b.jp"),
        ("090-1234-5678", {"digits": "mask"}, "NUM - NUM - NUM"),
        ("090-1234-5678の3件", {"digits": "mask", "phones": "mask"}, "PHONE の NUM 件"),
        ("田中さん 〒100-0001 090-1234-5678", {}, "田中さん 〒100-0001 090-1234-5678"),
        ("A4判3枚", {"digits": "remove"}, "A 判 枚"),
        (" 猫 \u3000犬\t鳥 \r\n\r\n 魚\n", {"whitespace": "remove"}, "猫 犬 鳥\n魚"),
        ("猫   犬 鳥", {"whitespace": "mask"}, "猫 SPACE 犬 鳥"),
        ("猫<br>犬&amp;", {"html": "mask"}, "猫 HTML 犬&"),
        (
            "猫<br>犬。https://example.com",
            {"html": "mask", "urls": "mask", "punctuation": "remove"}
            | {"placeholders": {"html": "[tag]", "urls": "<url>"}},
            "猫 [tag] 犬 <url>",
        ),
    ],
)
def test_options(text, options, cleaned):
    assert clean(text, **options) == Cleaner(**options)(text) == cleaned


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("<p>猫</p><P>犬<BR/>鳥</P>", "猫\n犬\n鳥"),
        ("<tr><td>猫</td><td>犬</td></tr>", "猫 犬"),
        ("<b>東</b>京で<em>食べ</em>る", "東京で食べる"),
        ('<a href="/a">猫</a><a href="/b">犬</a>', "猫 犬"),
        ("<a href='x'>https://example.com</a>Next", " Next"),
        ('猫<img alt="a > b" src=c.png>犬<input disabled>鳥<a title=it\'s>魚', "猫 犬 鳥魚"),
        ("<ruby>東<rp>(</rp><rt>とう</rt><rp>)</rp></ruby><ruby>京<rt>きょう</ruby>都", "東京都"),
        ("猫<script>if (a<b) x('</p>')</script>犬<style>p{}</style>鳥", "猫 犬 鳥"),
        ("<!DOCTYPE html><!-- <p>a</p> -->猫", "猫"),
        ("<item><![CDATA[猫]]></item><o:p>犬</o:p>", "猫 犬"),
        ("<script>閉じない", "閉じない"),
        ("10<sup>2</sup>とH<sub>2</sub>O", "10 2 とH2O"),
        ("&lt;b&gt;&amp;amp;&#29483;&#x72AC;&#55357;&#56842;&#xD800;", "<b>&amp;猫犬😊\ufffd"),
    ],
)
def test_html(text, cleaned):
    assert clean(text) == cleaned


@pytest.mark.parametrize(
    "text",
    [
        "a < b かつ c > d",
        "a<b and c>d",
        "<注意>と＜重要＞",
        "(>_<) <3 <(_ _)>",
        "<Enter>キーとList<String>とプラン<A>",
        "<NAVY SEALS>",
        "<!-- 閉じない",
        "R&D; Q&A &copy=1 a[b[0]]>1",
    ],
)
def test_what_only_looks_like_html_stays(text):
    assert Cleaner().built.rewrites([text]) == [[]]


@pytest.mark.parametrize("engine", ["mecab", "sudachi"])
def test_a_placeholder_is_one_word(engine):
    from janlp.tokenizer import Tokenizer

    words = list(PLACEHOLDERS.values())
    assert Tokenizer(engine).wakati(" ".join(words)) == words


NUMBERS = [
    *["03 1234 5678", "045 123 4567", "0776 12 3456", "01267 2 3456", "0120 123 456"],
    *["090 1234 5678", "080 1234 5678", "070 1234 5678", "050 1234 5678", "0800 123 4567"],
]
FORMATS = [
    *["0{}{}{}", "0{}({}){}", "(0{}){}-{}", "(0{}) {} {}", "0{}-{}{}", "0{} - {} - {}"],
    *["+81-{}-{}-{}", "+81 {} {} {}", "+81{}{}{}", "+81(0){}-{}-{}", "(+81){}-{}-{}"],
    *(f"0{{}}{gap}{{}}{gap}{{}}" for gap in "-−‐–—―ーｰ ./・の〜_"),
]
WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}


def test_a_phone_number_is_masked_whole_in_every_format_and_width():
    for number, form, width in product(NUMBERS, FORMATS, [{}, WIDE]):
        written = form.format(*number[1:].split()).translate(width)
        assert clean(f"連絡は{written}まで", phones="mask") == "連絡は PHONE まで", written


def test_only_names_need_the_dictionary():
    code = (
        "import sys, janlp; janlp.clean('03-1234-5678', phones='mask', postal_codes='mask');"
        "print({'numpy', 'MeCab', 'janlp.tokenizer'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_quick_check_for_emoji_lets_all_through():
    everything = " ".join(map(chr, range(0x20000)))
    for character in compiled_with_properties(EMOJI).findall(everything):
        assert finders.emoji(character) == [(0, 1)]


def test_parameters():
    cleaner = Cleaner(urls="mask", placeholders={"urls": "リンク"})
    assert pickle.loads(pickle.dumps(cleaner))("http://example.com") == "リンク"
    assert Cleaner(**json.loads(json.dumps(cleaner.get_params())))("http://example.com") == "リンク"
    assert cleaner.set_params(urls="keep")("http://example.com") == "http://example.com"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"urls": "delete"}, "urls must be one of 'keep', 'remove', 'mask'"),
        ({"emoji": True}, "emoji must be one of"),
        ({"emoji": []}, "emoji must be one of"),
        ({"placeholders": {"url": "a"}}, "a key of placeholders must be one of 'urls'"),
        ({"placeholders": {"urls": ""}}, "must be a word"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ArgumentError, match=message):
        clean("猫", **options)


def test_input_is_checked():
    assert clean(None) == clean(float("nan")) == ""
    with pytest.raises(ArgumentTypeError, match="decode it first"):
        clean(b"a")


PIECES = [
    *"<>&;@#＃ \n。、-1a😊｜《》［］※〔〕'",
    *["<b>", "</b>", "<p>", "<rt>", "<!--", "-->", "&amp;", "&#1;", "http://a.jp", "a@b.jp", "猫"],
    *["090-1234-5678", "〒100-0001", "田中", "さん"],
    *["［＃", "《ねこ》", "※［＃1-1-1］", "〔e'〕", "／＼", "\n底本：a\n入力：b\n", "題\n\n"],
]


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from(PIECES), max_size=12).map("".join),
    st.fixed_dictionaries(dict.fromkeys(PLACEHOLDERS, st.sampled_from(["keep", "remove", "mask"]))),
)
def test_each_step_maps_back_in_order(text, options):
    for rewrite in Cleaner(**options).built.rewrites([text])[0]:
        at = np.arange(len(rewrite.text))
        starts, ends = rewrite.source_spans(at, at + 1)
        assert (np.diff(starts) >= 0).all()
        assert ((starts >= 0) & (starts <= ends) & (ends <= len(text))).all()
        for character, start, end in zip(rewrite.text, starts, ends, strict=True):
            assert character != "猫" or text[start:end] == "猫"
        text = rewrite.text


@given(
    st.lists(
        st.sampled_from(["😊", "、", "。", "12", " ", "<br>", "http://a.jp", " @a "]), min_size=1
    )
)
def test_removal_never_glues_words(noise):
    words = clean(f"猫{''.join(noise)}犬", **dict.fromkeys(PLACEHOLDERS, "remove")).split()
    assert (words[0], words[-1]) == ("猫", "犬")
