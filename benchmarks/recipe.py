"""The recipe that tutorials teach: NFKC, MeCab's parseToNode, and the surfaces of 名詞."""

import os
import shlex
import unicodedata

import MeCab
import unidic_lite

TAGGER = MeCab.Tagger(shlex.join(["-r", os.devnull, "-d", unidic_lite.DICDIR]))


def recipe(text: str) -> list[str]:
    nouns = []
    node = TAGGER.parseToNode(unicodedata.normalize("NFKC", text))
    while node:
        if node.feature.split(",")[0] == "名詞":
            nouns.append(node.surface)
        node = node.next
    return nouns
