"""Writing kana in the other script.

>>> to_hiragana("コーヒーとｹｰｷ"), to_katakana("すし")
('こーひーとけーき', 'スシ')
"""

import re
import unicodedata

from janlp.text.inputs import as_text

_HIRAGANA = "".join(map(chr, range(ord("ぁ"), ord("ゔ") + 1))) + "ゝゞ"
_KATAKANA = "".join(map(chr, range(ord("ァ"), ord("ヴ") + 1))) + "ヽヾ"
TO_HIRAGANA = str.maketrans(_KATAKANA, _HIRAGANA)
TO_KATAKANA = str.maketrans(_HIRAGANA + "ゕゖ", _KATAKANA + "ヵヶ")
_HALF_WIDTH = re.compile("[ｦ-ﾝ][ｦ-ﾟ]*")
_LOOSE_MARKS = str.maketrans("\u3099\u309a", "゛゜")

# For matching, where the size of the sign in 霞ヶ関 and 霞ケ関, or 3ヵ月 and 3カ月, must not count.
KANA_FOLDS = {
    "hiragana": TO_HIRAGANA | str.maketrans("ヵヶゕゖ", "かけかけ"),
    "katakana": TO_KATAKANA | str.maketrans("ヵヶゕゖ", "カケカケ"),
}


def to_hiragana(text: str) -> str:
    """Write katakana, of either width, as hiragana. Kanji stay: `reading` spells those out.

    ー stays too, and so does the small sign in 3ヶ月 and 3ヵ月, which nobody writes in hiragana.

    Parameters
    ----------
    text : str
        A missing value (None, NaN) counts as an empty text.

    Examples
    --------
    >>> to_hiragana("霞ヶ関のラーメン")
    '霞ヶ関のらーめん'
    """
    return _full_width(as_text(text)).translate(TO_HIRAGANA)


def to_katakana(text: str) -> str:
    """Write hiragana, and half-width katakana, as full-width katakana. All else stays.

    Parameters
    ----------
    text : str
        A missing value (None, NaN) counts as an empty text.

    Examples
    --------
    >>> to_katakana("東京のらーめん")
    '東京ノラーメン'
    """
    return _full_width(as_text(text)).translate(TO_KATAKANA)


def _full_width(text: str) -> str:
    return _HALF_WIDTH.sub(
        lambda run: unicodedata.normalize("NFKC", run[0]).translate(_LOOSE_MARKS), text
    )
