"""Write janlp/data/words/ipadic_classes.tsv: IPADIC words that UniDic puts in another word class.

IPADIC files 区 and 円 as suffixes and 健康 as an adjectival noun, where UniDic has plain nouns.
Each such word is put to unidic-lite in a short frame, so that presets and UPOS tags agree.
"""

import os
import shlex
import struct
from collections import defaultdict
from pathlib import Path

import ipadic
import MeCab
import unidic_lite

from janlp.engines import tags
from janlp.engines.mecab.features import tags_of

OUTPUT = Path(__file__).parents[1] / "janlp" / "data" / "words" / "ipadic_classes.tsv"
# For each IPADIC tag: the text before and after the word, and the classes it may move to.
FRAMES = {
    "名詞,接尾,一般": ("研究", "を", tags.NOUN),
    "名詞,接尾,サ変接続": ("研究", "を", tags.NOUN),
    "名詞,接尾,副詞可能": ("研究", "に", tags.NOUN),
    "名詞,接尾,地域": ("渋谷", "を", tags.NOUN),
    "名詞,接尾,助数詞": ("35", "を", tags.NOUN),
    "名詞,形容動詞語幹": ("その", "な話", tags.NOUN),
    "名詞,非自立,一般": ("行く", "だ", tags.LINKING_PARTICLE),
    "名詞,副詞可能": ("", "行く", tags.ADVERB),
    "動詞,非自立": ("食べ", "。", tags.AUXILIARY),
    "形容詞,非自立": ("使い", "。", tags.INFLECTING_SUFFIX),
    "副詞,助詞類接続": ("", "な話", tags.ADJECTIVAL_NOUN),
}


def ipadic_words() -> set[tuple[str, str]]:
    content = (Path(ipadic.DICDIR) / "sys.dic").read_bytes()
    trie_size, entries_size = struct.unpack_from("<2I", content, 24)
    rows = content[72 + trie_size + entries_size :].decode().rstrip("\0").split("\0")
    return {(",".join(tags_of(row)), row.split(",")[6]) for row in rows}


def main() -> None:
    tagger = MeCab.Tagger(shlex.join(["-r", os.devnull, "-d", unidic_lite.DICDIR]))
    moved = defaultdict(list)
    for pos, word in sorted(ipadic_words()):
        if pos not in FRAMES:
            continue
        before, after, kind = FRAMES[pos]
        node, position = tagger.parseToNode(before + word + after), 0
        while node:
            is_word = position == len(before) and node.surface == word and node.stat == 0
            is_word = is_word and node.feature.split(",")[10] == word
            if is_word and tags.UNIDIC.kind(tags_of(node.feature), word) == kind:
                moved[pos, kind].append(word)
            position += len(node.surface)
            node = node.next
    lines = [f"# IPADIC tag, word class, lemmas. Written by scripts/{Path(__file__).name}."]
    lines += [f"{pos}\t{kind}\t{' '.join(words)}" for (pos, kind), words in moved.items()]
    OUTPUT.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
