"""Furigana: the reading of each run of kanji, beside the text as it was written.

>>> ruby_html(furigana("<b>高い"))
'&lt;b&gt;<ruby>高<rp>(</rp><rt>たか</rt><rp>)</rp></ruby>い'
"""

import re
from collections.abc import Iterable
from html import escape

from janlp.readings.alignment import kanji_sounds
from janlp.readings.reader import SpokenText, spoken
from janlp.tokenizer import Tokenizer

Piece = tuple[str, str | None]

PAGE_START = (
    '<!DOCTYPE html>\n<html lang="ja">\n<meta charset="utf-8">\n<title>janlp</title>\n'
    "<style>p { line-height: 2.2; white-space: pre-wrap }</style>"
)
_VARIATION_SELECTORS = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]*")


def furigana(text: str, *, tokenizer: Tokenizer | None = None) -> list[Piece]:
    """Cut a text into pieces, and give those of kanji their reading in hiragana.

    Parameters
    ----------
    text : str
        A missing value (None, NaN) counts as an empty text.
    tokenizer : Tokenizer, optional
        As for `reading`.

    Returns
    -------
    list of (str, str or None)
        The pieces join to the text as it was written.

    Examples
    --------
    >>> furigana("取り扱い")
    [('取', 'と'), ('り', None), ('扱', 'あつか'), ('い', None)]
    """
    said = spoken(text, tokenizer)
    found = []
    for word, at in zip(said.words, said.starts(), strict=False):
        if (ruby := word.ruby) is None:
            ruby = word.ruby = kanji_sounds(word.surface, word.sound)
        for start, end, kana in ruby:
            found.append((at + start, at + end, kana))
    if said.rewrite and said.rewrite.shifts:
        found = _as_written(said, found)
    pieces: list[Piece] = []
    text, done = said.text, 0
    for start, end, kana in found:
        if start > done:
            pieces.append((text[done:start], None))
        pieces.append((text[start:end], kana))
        done = end
    if done < len(text):
        pieces.append((text[done:], None))
    return pieces


def _as_written(said: SpokenText, found: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    moved: list[tuple[int, int, str]] = []
    spans = said.as_written([ruby[:2] for ruby in found])
    for (start, end), (_, _, kana) in zip(spans, found, strict=True):
        if moved and start < moved[-1][1]:  # One character, such as ㍿, holds several kanji.
            start, _, first = moved.pop()
            kana = first + kana
        selectors = _VARIATION_SELECTORS.match(said.text, end)
        moved.append((start, selectors.end() if selectors else end, kana))
    return moved


def ruby_text(pieces: Iterable[Piece]) -> str:
    """Return the text with each reading in brackets: 取(と)り扱(あつか)い."""
    return "".join([f"{piece}({kana})" if kana else piece for piece, kana in pieces])


def ruby_html(pieces: Iterable[Piece]) -> str:
    """Return HTML in which the text stays text. Without ruby, a browser shows `ruby_text`."""
    return "".join(
        f"<ruby>{escape(piece)}<rp>(</rp><rt>{escape(kana)}</rt><rp>)</rp></ruby>"
        if kana
        else escape(piece)
        for piece, kana in pieces
    )
