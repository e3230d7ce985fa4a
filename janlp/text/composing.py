"""Kana in their usual form, for rules that read letters and give offsets into the text."""

import re
from unicodedata import normalize

from janlp.text.offsets import Rewrite, apply_edits

# Decomposed (NFD) text, as from macOS, has か and a combining mark for が.
_ODD_KANA = re.compile("[う-ヽ][\u3099\u309a]|[ｦ-ﾝ][ﾞﾟ]?")
_HAS_ODD_KANA = re.compile("[\u3099\u309aｦ-ﾝ]").search


def with_usual_kana(text: str) -> Rewrite:
    """Compose kana with their sound marks, and give half-width ones their full width.

    >>> with_usual_kana("ｽｽﾞｷて\\u3099す")
    Rewrite(text='スズキです', shifts=[(1, 3, 1, 2), (4, 6, 3, 4)])
    """
    if not _HAS_ODD_KANA(text):
        return Rewrite(text)
    found = _ODD_KANA.finditer(text)
    return apply_edits(text, ((*kana.span(), normalize("NFKC", kana[0])) for kana in found))
