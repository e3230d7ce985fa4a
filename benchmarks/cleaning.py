"""Cleaning: what is left of Aozora Bunko's notation, speed, and time on hostile input."""

import re

import corpora
from growth import worst_growth
from measure import Targets, seconds

from janlp import Cleaner
from janlp.cleaning.kinds import PLACEHOLDERS

RULE = "-" * 20 + "\n"
REPEATED = [
    *"a.@#<&/ \n1,-_｜《［※〔😊！ａ\u200d",
    *[
        "a.",
        "a@",
        "a@a.",
        "@a",
        "@1",
        "@_",
        "@a.",
        "#a",
        "#1",
        "a#",
        "1,",
        "1.",
        "www.",
        "ｗｗｗ．",
        ".jp/",
    ],
    *[
        "http://",
        "http://a/(",
        "http://a/猫",
        "http://a!!! ",
        "://",
        "a.jp/",
        "ｈｔｔｐ：／／ａ．．",
    ],
    *[
        "<a ",
        "<a b=",
        '<a b="',
        "<a b='\"",
        "<a open ",
        "<a-",
        "<!--",
        "<script>",
        "<rt>",
        "<x>",
        "<b>",
    ],
    *[
        "<!doctype",
        "<![CDATA[",
        "&#1",
        "&a",
        "</a",
        "［＃",
        "［＃［",
        "［＃［］",
        "｜あ",
        "｜《",
        "あ《あ",
        "〔a",
    ],
    *["一", "田", "区", "1-", "4111 ", "一丁目", "一の", "港区芝", "港区芝1-1 ", "市あ", "1丁目ア"],
    *[
        "カード1111 ",
        "口座",
        "口座1",
        "記号1",
        "保険1-",
        "旅券A",
        "生年月日1/",
        "1年",
        "本人、S1.1.1",
    ],
    *["0", "0-", "+1 ", "〒", "TEL", "a@ a,", "〇", "090-1234-5678 "],
    *["\n底本：", "\n底本：入力：", "\n底本：ボランティアの皆さんです。\n", "😊\u200d", "🇯"],
    *[
        f"{RULE}【テキスト中に現れる記号について】\n",
        f"{RULE}【テキスト中に現れる記号について】",
        "a\n",
    ],
]


def body_kana(novel):
    """Return the body's hiragana by a cruder way than the cleaner's, to show that none is lost."""
    body = re.split(r"-{20,}", novel)[-1].split("\n底本：")[0]
    body = re.sub(r"※［＃小書き平仮名(.).*?］", r"\1", body)
    return re.findall("[ぁ-ん]", re.sub("《.*?》|［＃.*?］", "", body))


def main():
    data = corpora.argument_parser(__doc__).parse_args().data
    targets = Targets()

    novels = corpora.novels(data)
    bodies = list(map(Cleaner(aozora="remove"), novels))
    left = sum(len(re.findall("[《》｜＃※〓]|底本|青空文庫|-{20}", body)) for body in bodies)
    targets.at_most(f"ruby, notes and unresolved characters in {len(novels)} novels", left, 0)
    changed = sum(
        re.findall("[ぁ-ん]", body) != body_kana(novel)
        for novel, body in zip(novels, bodies, strict=True)
    )
    targets.at_most("novels whose body text changed", changed, 0)

    everything = Cleaner(**dict.fromkeys(PLACEHOLDERS, "remove") | {"names": "keep"})
    names = Cleaner(names="mask")
    for corpus, texts in {
        "livedoor": corpora.livedoor(data)[0][::4],
        "questions": corpora.questions(data),
    }.items():
        cleaners = {"defaults": Cleaner(), "all but names removed": everything, "names": names}
        for name, cleaner in cleaners.items():
            time = seconds(lambda job=cleaner, texts=texts: list(map(job, texts)), repeat=3)
            print(f"{corpus}, {name}: {corpora.megabytes(texts) / time:.1f} MB/s")

    growth, piece = worst_growth(everything, REPEATED)
    targets.at_most("time for 8 times the hostile input", growth, 20, f"worst: {piece!r}")
    growth, piece = worst_growth(
        names, ["田", "田中", "ア・", "Aa ", "担当：", "田中様", "名義 A", "お世話"]
    )
    targets.at_most("the same, for names", growth, 20, f"worst: {piece!r}")
    targets.finish()


if __name__ == "__main__":
    main()
