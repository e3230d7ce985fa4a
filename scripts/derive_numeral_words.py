"""Derive janlp/data/words/numeral_words.txt: words that open with a numeral and count nothing.

    python scripts/derive_numeral_words.py

They come from SudachiDict, and from the model-written list below. Only those are kept that an
engine cuts after the numeral.
"""

import re
from pathlib import Path

import sudachipy

from janlp import Tokenizer

# Only these shapes are sure to be no amount, as the places 七曲, 三代前 and 三ケ村 are not.
PLACE = re.compile(
    "[一二三四五六七八九十百千]++(?![ケヶ][町村])[^万億兆]{1,2}"
    "(?:[町市村郡山岳峰峠谷湾湖峡島橋寺院堂宮川沢浜崎森松杉原野丘関]|温泉|茶屋|市場)"
).fullmatch
NATIVE_COMPOUND = re.compile("[三四五六七八][つツッ](?!目)[一-鿿]{1,2}").fullmatch
ADDED = """
    八つ橋 八ッ橋 三ツ星 三つ星 五つ星 三日月 千枚漬け 千枚漬 十割そば 十割蕎麦 五目 二十日大根
    三十三間堂 三国 三峡 三峯 一橋 九龍 九竜 三方五湖 五湖 四十八手 一枚岩
    千羽鶴 三面鏡 十二単 百日紅 二枚貝 三枚肉 八宝菜 三色団子 千本鳥居"""


def main() -> None:
    words = set(ADDED.split())
    for entry in sudachipy.Dictionary(dict="core").entries():
        surface, pos = entry.surface(), entry.part_of_speech()
        if (pos[2] == "地名" and PLACE(surface)) or (pos[0] == "名詞" and NATIVE_COMPOUND(surface)):
            words.add(surface)
    tokenizers = Tokenizer(), Tokenizer(dictionary="ipadic"), Tokenizer("sudachi", mode="A")
    cut = [
        word
        for word in sorted(words)
        if word in ADDED.split() or any(each.tokenize(word)[0].upos == "NUM" for each in tokenizers)
    ]
    heading = "# Their numerals count nothing. Derived by scripts/derive_numeral_words.py.\n"
    path = Path(__file__).parent.parent / "janlp" / "data" / "words" / "numeral_words.txt"
    path.write_text(heading + "\n".join(cut) + "\n", encoding="utf-8", newline="\n")
    print(f"{len(cut):,} words")


if __name__ == "__main__":
    main()
