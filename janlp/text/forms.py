"""The standard form of one character, and of a character with its marks."""

import re
import unicodedata
from itertools import groupby
from typing import NamedTuple

from janlp.text.patterns import compiled

HYPHENS = "\u02d7\u2010\u2011\u2012\u2013\u2043\u2212\ufe63\uff0d"
BARS = "\u2014\u2015\u2e3a\u2e3b\ufe58"
TILDES = "\u02dc\u2053\u223c\u223e\u301c\uff5e"

# The supplementary radicals that are whole kanji in Japanese type. NFKC knows only two of them.
_RADICALS = dict(
    zip(
        "⺟⺠⻁⻄⻑⻘⻝⻣⻤⻨⻩⻫⻭⻯⻲⻳⺎⺐⺓⺞⺫⺽⻆",
        "母民虎西長青食骨鬼麦黄斉歯竜亀龟兀尢幺歺罒臼角",
        strict=True,
    )
)
_SOUND_MARKS = {"゛": "\u3099", "゜": "\u309a", "\u3099": "\u3099", "\u309a": "\u309a"}
_SPACING_SOUND_MARKS = {"ﾞ": "゛", "ﾟ": "゜", "゛": "゛", "゜": "゜"}
_KANA_WITH_MARK = "([う-ヽ])([\u3099-゜])"
# Letters that compose with the one before them: Hangul vowels and finals, and Kirat Rai vowels.
_COMPOSING_LETTER = "[\u1161-\u1175\u11a8-\u11c2\U00016d67\U00016d68]"
_EMOJI_WITH_PLAIN_FORM = ("‼\ufe0f", "⁉\ufe0f", "ℹ\ufe0f")


class Forms(NamedTuple):
    """The rules that need no context. `Normalizer` describes each switch."""

    width: bool
    compatibility: bool
    keep_symbols: bool
    sound_marks: bool
    radicals: bool
    dashes: bool
    tildes: bool
    lowercase: bool

    def of_character(self, character: str) -> str:
        """Return what `character` stands for, not yet composed with its neighbours."""
        if self.dashes and character in HYPHENS + BARS:
            return "-" if character in HYPHENS else "―"
        if self.tildes and character in TILDES:
            return "~"
        if "\u2e80" <= character <= "\u2fdf" and self.radicals:
            return _RADICALS.get(character) or unicodedata.normalize("NFKC", character)
        if self.sound_marks and character in _SPACING_SOUND_MARKS:
            return _SPACING_SOUND_MARKS[character] if self.width else character
        if parts := self._compatible_parts(character):
            return "".join(map(self.of_character, parts))
        form = character.lower() if self.lowercase else character
        return form if form == character else "".join(map(self.of_character, form))

    def _compatible_parts(self, character: str) -> str:
        """Decompose by one step, so that a kept symbol stays inside another: ㎡ gives m²."""
        fields = unicodedata.decomposition(character).split()
        if not fields:
            return ""
        kind = fields.pop(0) if fields[0].startswith("<") else ""
        parts = "".join(chr(int(field, 16)) for field in fields)
        if kind in ("<wide>", "<narrow>"):
            return parts if self.width else ""
        if not self.compatibility or (self.keep_symbols and _is_symbol(character, kind, parts)):
            return ""
        return parts

    def attaches(self, character: str) -> bool:
        """Tell whether `character` can change, or be changed by, the one before it."""
        first = self.of_character(character)[0]
        return (
            unicodedata.category(first)[0] == "M"
            or first in _SOUND_MARKS
            or compiled(_COMPOSING_LETTER).match(first) is not None
        )

    def of_cluster(self, cluster: str) -> str:
        """Return the form of one character with all that attaches to it."""
        if self.keep_symbols and cluster.startswith(_EMOJI_WITH_PLAIN_FORM):
            return cluster
        form = "".join(map(self.of_character, cluster))
        if self.compatibility:
            form = _compose(form)
        if self.sound_marks or self.width:
            form = compiled(_KANA_WITH_MARK).sub(self._voiced, form)
        return form

    def _voiced(self, match: re.Match[str]) -> str:
        kana, mark = match.groups()
        voiced = unicodedata.normalize("NFC", kana + _SOUND_MARKS[mark])
        return voiced if len(voiced) == 1 and (self.sound_marks or mark < "゛") else match[0]


def _is_symbol(character: str, kind: str, parts: str) -> bool:
    """Tell whether writing `parts` for `character` could alter the word or number beside it."""
    if kind == "<font>":  # 𝟏 and 𝐀 are a digit and a letter, in another typeface
        return False
    return (
        kind in ("<super>", "<sub>", "<fraction>", "<circle>")  # ², ₂, ™, ½, ①, ㊙
        or parts[0].isdecimal()  # ⒈, ㋀, ㏠
        or (parts[0] == " " and len(parts) > 1)  # ´ and ¯ would be a space and an accent
        or character in "․‥…︙︰"  # 1…5 has no decimal point
        or character in "″‴‶‷⁗"  # 5″ is not 5′
        or "Ⅰ" <= character <= "ⅿ"  # spelled out later, where no letter is next to it
        or "\U0001f100" <= character <= "\U0001f2ff"  # 🄰, 🈚
    )


def _compose(text: str) -> str:
    """Return the NFC form. `unicodedata` takes quadratic time to sort a long row of marks."""
    if len(text) > 32:
        decomposed = "".join(unicodedata.normalize("NFD", character) for character in text)
        rows = groupby(decomposed, lambda character: unicodedata.combining(character) > 0)
        text = "".join("".join(sorted(row, key=unicodedata.combining)) for _, row in rows)
    return unicodedata.normalize("NFC", text)
