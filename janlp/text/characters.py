"""Character classes that several rules share, as the insides of a regular expression's `[...]`."""

from unicodedata import category, east_asian_width

HIRAGANA = "ぁ-ゖゝゞ"
KATAKANA = "ァ-ヺヽヾ"
KANJI = "々〆〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
LINE_BREAKS = "\n\x0b\x0c\r\x85\u2028\u2029"
APOSTROPHES = "'’‘ʼ´`"
FULL_STOPS = "。｡"
EXCLAMATIONS = "!?！？‼⁇⁈⁉"
CLEAR_STOPS = FULL_STOPS + EXCLAMATIONS
"""The marks that close a sentence or a quoted one wherever they stand, which a period does not."""

# One whole emoji, for the `regex` package: a flag, a keycap, or pictures with their selectors,
# skin tones, tags and joiners.
_PICTURE = (
    r"[\p{Extended_Pictographic}\p{Emoji_Modifier}]"
    r"[\ufe0e\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]*"
)
EMOJI = rf"\p{{Regional_Indicator}}{{1,2}}|[0-9#*]\ufe0f?\u20e3|{_PICTURE}(?:\u200d{_PICTURE})*"


def display_width(text: str) -> int:
    """Return the columns that `text` takes in a terminal."""
    return sum(
        0 if category(char) in ("Mn", "Me", "Cf") else 1 + (east_asian_width(char) in "WF")
        for char in text
    )
