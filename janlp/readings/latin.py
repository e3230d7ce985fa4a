"""A whole text in romaji: where spaces go, and what keeps its own letters."""

import re
from unicodedata import normalize

from janlp.engines import tags
from janlp.errors import check_choice
from janlp.readings.alignment import kanji_sounds
from janlp.readings.hepburn import finished, spelled
from janlp.readings.pronunciation import pronounced
from janlp.readings.reader import spoken
from janlp.readings.words import RULES, Word, made_word
from janlp.text.kana import to_katakana
from janlp.tokenizer import Tokenizer

_has_letters = re.compile("[A-Za-z]").search
_KANA_RUN = re.compile("[ァ-ー]+")
_has_figures = re.compile("[0-9]").search
# The engine sees a plain space for each of these.
_has_odd_space = re.compile(r"[^\S \n\u3000]").search
_AFTER_PLACE_VALUE = re.compile("(マン|オク|チョー|[セゼ]ン|[ヒビピ]ャク)(?=.)")
_NO_SLUG_LETTERS = re.compile("[\u0300-\u036f']")
_SLUG_WORD = re.compile("[a-z0-9]+")


def romaji(text: str, *, slug: bool = False, tokenizer: Tokenizer | None = None) -> str:
    """Return a text in Hepburn romaji as it is pronounced, with a space between words.

    Parameters
    ----------
    text : str
        A missing value (None, NaN) counts as an empty text.
    slug : bool, default False
        Give only ``a-z``, ``0-9`` and hyphens, for a URL or a file name. Digits stay digits.
    tokenizer : Tokenizer, optional
        As for `reading`.

    Examples
    --------
    >>> romaji("こんにちは。私は東京へ行きました。")
    'konnichiwa. watashi wa tōkyō e ikimashita.'
    >>> romaji("2024年の東京ガイド", slug=True)
    '2024-nen-no-tokyo-gaido'
    """
    if slug is not False:
        check_choice("slug", slug, (True, False))
    said = spoken(text, tokenizer)
    words = said.words
    letters = bytes([word.letter for word in words])
    parts = [word.romaji or _romanized(word) for word in words]
    if slug:
        for at, word in enumerate(words):
            if _has_figures(word.surface) or word.letter in RULES.UNIT_LETTERS:
                parts[at] = f"  {_piece_by_piece(word).replace(',', '')} "
    for match in RULES.verbatim.finditer(letters):
        first, stop = match.span()
        parts[first:stop] = [word.surface for word in words[first:stop]]
        parts[first] = " " + parts[first]
    for match in RULES.attached.finditer(letters):
        at = match.start()
        parts[at] = parts[at].removeprefix(" ")
    if said.rewrite and _has_odd_space(said.text):
        for at, start in enumerate(said.starts()):
            if at < len(words) and words[at].letter in RULES.GAP:
                parts[at] = said.rewrite.text[start : start + words[at].size]
    if words and letters[0] not in RULES.GAP:
        parts[0] = parts[0].removeprefix(" ")
    result = finished("".join(parts))
    if not slug:
        return result
    return "-".join(_SLUG_WORD.findall(_NO_SLUG_LETTERS.sub("", normalize("NFKD", result)).lower()))


def _romanized(word: Word) -> str:
    """Return a word as `finished` takes it, after a space that `attached` may take away."""
    if not word.sound or word.letter in RULES.ASCII_WORD:
        letters = spelled(word.surface)
    elif _has_letters(word.surface) and word.letter not in RULES.UNIT_LETTERS:
        letters = _piece_by_piece(word)
    elif word.entry.kind == tags.NUMERAL:
        letters = spelled(_AFTER_PLACE_VALUE.sub(r"\1 ", pronounced(word)))
    elif word.letter in RULES.TITLE_SUFFIX:
        letters = "-" + spelled(pronounced(word))
    else:
        letters = spelled(pronounced(word))
    word.romaji = " " + letters
    return word.romaji


def _piece_by_piece(word: Word) -> str:
    """Keep a word's digits and Latin letters: 3万 is 3 man, and Tシャツ is T shatsu."""
    parts = list(word.surface)
    for start, end, kana in reversed(kanji_sounds(word.surface, word.sound)):
        parts[start:end] = kana
    mixed = to_katakana("".join(parts))
    spaced = _KANA_RUN.sub(lambda kana: f" {pronounced(made_word(kana[0], kana[0]))} ", mixed)
    return spelled(spaced.strip())
