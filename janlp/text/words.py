"""One spelling for a single word, as terms and `Token.normalized` have it."""

import re

from janlp.text.characters import KATAKANA
from janlp.text.long_vowels import unify_compound
from janlp.text.normalizer import normalize

_NEEDS_NOTHING = re.compile("[ぁ-ゖ\u4e00-\u9fff]+|[ -}]+").fullmatch
_KATAKANA_WORD = re.compile(f"(?:[{KATAKANA}]ー?)+").fullmatch


def unify_word(word: str) -> str:
    """Normalize a word. Unlike `normalize`, also look at the parts of a katakana compound.

    >>> unify_word("ｺﾝﾋﾟｭｰﾀｰ"), unify_word("コンピューターウイルス")
    ('コンピュータ', 'コンピュータウイルス')
    """
    if _NEEDS_NOTHING(word):
        return word
    if not _KATAKANA_WORD(word):
        word = normalize(word) or word
        if not _KATAKANA_WORD(word):
            return word
    return unify_compound(word)
