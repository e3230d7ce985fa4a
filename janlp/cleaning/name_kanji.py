"""The kanji of a name as the dictionary has them.

>>> with_usual_kanji("𠮷田と葛\U000e0100城").text
'吉田と葛城'
"""

from unicodedata import normalize

from janlp.text.composing import with_usual_kana
from janlp.text.invisibles import remove_invisibles
from janlp.text.offsets import Rewrite, chain
from janlp.text.patterns import compiled

# Each form that family registers allow, and then the usual one.
_PAIRS = (
    "𠮷吉 𡈽土 𣘺橋 𦚰脇 𠀋丈 𥔎崎 𠩤原 𡌛野 𣳾泰 𥙿裕 𤋮熙"
    " 𩜙饒 𫝆今 㐂喜 㟢崎 﨑崎 髙高 德徳 栁柳 濵浜 瀨瀬 桒桑"
)
_USUAL = {pair[0]: pair[1] for pair in _PAIRS.split()}
# Radicals, which PDFs give for kanji, and compatibility ideographs. NFKC keeps their length.
_UNUSUAL = f"[\u2f00-\u2fd5\uf900-\ufaff\U0002f800-\U0002fa1d{''.join(_USUAL)}]"
RARE_KANJI = "\u3400-\u4dbf\uf900-\ufaff\U00020000-\U0003ffff"
"""What the dictionary has next to no words with. Outside names, these are seldom typed."""


def with_usual_kanji(text: str) -> Rewrite:
    """Return `text` with no variation selectors, and its kanji and kana in their usual forms."""
    usual = with_usual_kana(
        compiled(_UNUSUAL).sub(lambda old: _USUAL.get(old[0]) or normalize("NFKC", old[0]), text)
    )
    return chain(usual, remove_invisibles(usual.text))
