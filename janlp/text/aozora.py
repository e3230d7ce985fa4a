"""Aozora Bunko's notation: header, footer, ruby, notes, and characters outside Shift_JIS."""

import re
import unicodedata
from collections.abc import Iterator

from janlp.text.characters import HIRAGANA, KATAKANA
from janlp.text.finders import Span, blanked
from janlp.text.offsets import Edit
from janlp.text.patterns import compiled

_BREAK = r"(?:\r\n?+|\n)"
_LINE_START = r"(?<![^\r\n])"
_TITLE_LINES = rf"(?:[^\r\n。]{{1,100}}+{_BREAK}){{1,8}}+"
_TITLE = rf"{_TITLE_LINES}{_BREAK}++"
_HEADER = (
    rf"{_LINE_START}(?:{_TITLE_LINES}{_BREAK}{{1,3}})?-{{10,}}+{_BREAK}"
    rf"[【［《]テキスト中に現れる記号について.(?s:.{{0,5000}}?){_LINE_START}-{{10,}}+{_BREAK}*+"
)
_FOOTER_START = rf"{_LINE_START}(?:［＃本文終わり］|(?:翻訳の)?底本[：:])"
_FOOTER_END = rf"ボランティアの皆さんです。{_BREAK}*+"
_FOOTER_SIGN = r"青空文庫|入力[：:]"

# A note may quote text that holds another note.
_NOTE = r"［＃(?:[^［］\r\n]++|［(?:[^［］\r\n]++|［[^［］\r\n]*+］)*+］)*+］"
_RUBY = r"《[^《》\r\n]{1,200}+》"
_NOTATION = (
    rf"(?P<gaiji>※{_NOTE})|{_NOTE}|(?P<bar>[｜|](?=[^｜|《\r\n]{{1,200}}+{_RUBY}))"
    rf"|(?P<ruby>{_RUBY})|(?P<repeat>／″?＼)|(?P<latin>〔[ -~]++〕)"
)
_READING = rf"(?<=[^\W{HIRAGANA}]|］)《[{HIRAGANA}{KATAKANA}ー・／″＼ 　]++》"
_ACCENTS = {"`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", ":": "\u0308"}
_ACCENTS |= {"_": "\u0304", "&": "\u030a", ",": "\u0327"}
_LIGATURES = {"ae&": "æ", "AE&": "Æ", "oe&": "œ", "OE&": "Œ", "s&": "ß", "o/": "ø", "O/": "Ø"}
_ACCENTED = r"(?i)ae&|oe&|s&|o/|[aeiou][`'^:_]|y[':]|[aon]~|a&|c,"
_UNKNOWN_CHARACTER = "〓"


def aozora_edits(text: str) -> tuple[list[Edit], list[Edit]]:
    """Return the notation that stands for no text, and that which stands for characters."""
    frame = _frame(text)
    markup: list[Edit] = [(start, end, "") for start, end in frame]
    characters: list[Edit] = []
    body = blanked(text, frame)
    has_bar = False
    for match in compiled(_NOTATION).finditer(body):
        start, end = match.span()
        kind = match.lastgroup
        if kind == "gaiji":
            characters.append((start, end, _gaiji(match[0])))
        elif kind == "repeat":
            characters.append((start, end, "〴〵" if "″" in match[0] else "〳〵"))
        elif kind == "latin":
            characters += _accents(match)
        # Outside a whole Aozora file, 《》 may also be plain brackets.
        elif kind != "ruby" or frame or has_bar or compiled(_READING).match(body, start):
            markup.append((start, end, "\n" if match[0] == "［＃改行］" else ""))
        if kind in ("bar", "ruby"):
            has_bar = kind == "bar"
    return sorted(markup), characters


def _frame(text: str) -> list[Span]:
    """Return the headers and footers; a text may be several files put together."""
    headers = []
    if "テキスト中に現れる記号について" in text:
        headers = [match.span() for match in compiled(_HEADER).finditer(text)]
    frame = list(headers)
    if "底本" in text:
        ends = [0, *(position for header in headers for position in header), len(text)]
        for start, end in zip(ends[::2], ends[1::2], strict=True):
            position = start
            for footer in _footers(text, start, end):
                # A work with no notation has no legend, only its title and author.
                title = compiled(_TITLE).match(text, position, footer[0])
                if title and title.end() < footer[0] and (position > start or not start):
                    frame.append(title.span())
                frame.append(footer)
                position = footer[1]
    return sorted(frame)


def _footers(text: str, start: int, end: int) -> Iterator[Span]:
    while first := compiled(_FOOTER_START).search(text, start, end):
        last = compiled(_FOOTER_END).search(text, first.end(), end)
        if not (last or compiled(_FOOTER_SIGN).search(text, first.end(), end)):
            return
        body_end = start + len(text[start : first.start()].rstrip())
        start = last.end() if last else end
        # The body keeps its last line break, and loses the blank lines after it.
        line_break = compiled(_BREAK).search(text, body_end, first.start())
        yield line_break.end() if line_break else first.start(), start


def _gaiji(note: str) -> str:
    """Return the character that a note names by its Unicode or JIS X 0213 position."""
    if code := compiled(r"U\+((?:10|[0-9A-F])?[0-9A-F]{4})").search(note):
        character = chr(int(code[1], 16))
        if unicodedata.category(character) not in ("Cs", "Cc"):
            return character
    if position := compiled(r"[、準]([12])-([0-9]{1,2})-([0-9]{1,2})[、］]").search(note):
        plane, row, cell = map(int, position.groups())
        try:
            return (b"\x8f" * (plane - 1) + bytes([row + 0xA0, cell + 0xA0])).decode("euc_jis_2004")
        except ValueError:
            pass
    small_kana = compiled(r"小書き[平片]仮名(\w)").search(note)
    return small_kana[1] if small_kana else _UNKNOWN_CHARACTER


def _accents(bracketed: re.Match[str]) -> list[Edit]:
    """Turn 〔cafe'〕 into café. Brackets that hold no accent are the author's own."""
    start, end = bracketed.span()
    edits: list[Edit] = []
    for match in compiled(_ACCENTED).finditer(bracketed.string, start, end):
        letter, sign = match[0][:-1], match[0][-1]
        composed = unicodedata.normalize("NFC", letter + _ACCENTS.get(sign, sign))
        edits.append((*match.span(), _LIGATURES.get(match[0], composed)))
    return [(start, start + 1, ""), *edits, (end - 1, end, "")] if edits else []
