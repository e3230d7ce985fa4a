"""The headings, tables and code blocks of a plain or Markdown text.

>>> sections, blocks = outline("# 規約\\n第2条（定義）\\n会員とは、\\n■注意\\n| a |\\n| b |")
>>> [[heading.title for heading in each.headings] for each in sections]
[['規約', '第2条（定義）'], ['規約', '第2条（定義）', '注意']]
>>> blocks
[Block(start=23, end=34, is_code=False)]
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from janlp.text.patterns import compiled

_LONGEST, _LONGEST_GUESSED = 200, 50
_LINE = r"[^\s\ufeff](?:[^\r\n]*\S)?"
_FENCE = r"`{3,}(?=[^`]*$)|~{3,}(?=[^~]*$)"
_RULE_UNDER_HEADER = r"(?=.*\|)(?=.*-)[-|: ]+"
_UNDERLINE = r"={3,}|-{3,}"
_MARKDOWN = r"(#{1,6})\s+(.+?)(?:\s+#+)?"
_UNITS = "編部章節款条"
_NUMBER = r"[\d〇一二三四五六七八九十百千]{1,9}"
_CAPTION = r"[（(【〔][^）)】〕]{1,40}[）)】〕]"
_CAPTION_ABOVE = r"[（(][^\d）)][^）)]{0,39}[）)]"  # as in statutes
# 第2条の規定 and 第2条（定義）に定める only speak of an article.
_ARTICLE = (
    rf"(?:[■◆●]\s*|\*\*)?(第\s?{_NUMBER}\s?([{_UNITS}])(?:の{_NUMBER}){{0,3}}"
    rf"(?:\s?{_CAPTION}(?![にのをではがと、]|及び|から)|(?=[\s:：*]|$)(?!\s?{_CAPTION})))"
)
# It ends the last article and chapter. Its bracket may hold a date and a number.
_APPENDIX = rf"(?:[附付]\s?則|別\s?[表紙記添]\s?(?:第?{_NUMBER})?)(?:\s?{_CAPTION})?(?:\s.*)?"
_QUESTION = r"[QＱ問](?:[\s.．:：].*\w|\d{1,3}(?![\dにのをではがと、])).*"
# A wrapped line can open a sentence and lack its end.
_SENTENCE = r"。|は[、，]"
# These open the items of lists too, so only a short line that is no sentence counts.
_MARKED = r"([■□◆◇●○◎▼▽▶►★☆])[■□◆◇●○◎▼▽▶►★☆\s]*(.*\w.*?)[■□◆◇●○◎▼▽★☆\s]*"
_ENCLOSED = r"([【＜〈《]|\*\*)([^】＞〉》*]+)(?:[】＞〉》]|\*\*)"
_NUMBERED = {
    "第1": r"第\d\d?[.．\s]",
    "1.1.1": r"\d\d?(?:[-.．]\d\d?){2}[.．\s]",
    "1.1": r"\d\d?[-.．]\d\d?[.．\s]",
    "1.": r"\d{1,3}[.．、]|\d\d?\s",
    "(1)": r"[(（]?\d\d?[)）]",
    "①": r"[①-⑳]",
}


class Heading(NamedTuple):
    start: int
    end: int
    title: str
    style: str
    """Headings of one style are of one depth."""
    level: int = 0
    """Among the levels of its style, such as 章 and 条."""


class Section(NamedTuple):
    """The headings that stand from `start` to `body`, and the text from there to the next one."""

    start: int
    body: int
    end: int
    headings: tuple[Heading, ...]
    """All that it is under, the outermost first."""


class Block(NamedTuple):
    """A table, or code."""

    start: int
    end: int
    is_code: bool


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    follows: bool
    """No blank line stands before it."""


def outline(text: str) -> tuple[list[Section], list[Block]]:
    """Return the sections, which together are all of `text`, and the blocks in them."""
    lines = list(_lines(text))
    blocks, owners = [], list(_owners(lines))
    for first, rows in groupby(range(len(lines)), owners.__getitem__):
        if first is not None:
            is_code = bool(compiled(_FENCE).match(lines[first].text))
            blocks.append(Block(lines[first].start, lines[max(rows)].end, is_code))
    found = [_heading(lines, at) if owners[at] is None else None for at in range(len(lines))]
    headings = [each for at, each in enumerate(found) if each and not _is_listed(lines, found, at)]
    return list(_sections(text, headings)), blocks


def _lines(text: str) -> Iterator[_Line]:
    """Yield the lines that are not blank, without the white space round them."""
    end = None
    for line in compiled(_LINE).finditer(text):
        gap = text[end : line.start()].replace("\r\n", "\n")
        follows = end is not None and gap.count("\n") + gap.count("\r") == 1
        yield _Line(line.start(), end := line.end(), line[0], follows)


def _owners(lines: list[_Line]) -> Iterator[int | None]:
    """Yield for each line the first line of the block that it is in, if any."""
    first, fence, mark = None, "", ""
    for at, line in enumerate(lines):
        if fence:
            fence = "" if line.text.startswith(fence) and not line.text.strip(fence) else fence
        elif opening := compiled(_FENCE).match(line.text):
            first, fence, mark = at, opening[0], ""
        elif not (mark and line.follows and mark in line.text):
            mark = _mark_of_table(*lines[at : at + 2])
            first = at if mark else None
        yield first


def _mark_of_table(line: _Line, below: _Line | None = None) -> str:
    """Return what parts the cells of the table that `line` opens, if it opens one."""
    if below is None or not below.follows:
        return ""
    has_edges = line.text[0] == below.text[0] == "|"
    if has_edges or ("|" in line.text and compiled(_RULE_UNDER_HEADER).fullmatch(below.text)):
        return "|"
    has_tabs = "\t" in line.text and "\t" in below.text
    return "\t" if has_tabs and not compiled(_ARTICLE).match(line.text) else ""


def _heading(lines: list[_Line], at: int) -> Heading | None:
    start, end, text, follows = lines[at]
    is_prose = len(text) > _LONGEST_GUESSED or compiled(_SENTENCE).search(text)
    if article := compiled(_ARTICLE).match(text):
        title = text[article.start(1) :].removesuffix("**")
        if is_prose:  # Its text goes on in the same line.
            title, end = article[1], start + article.end()
        if follows and compiled(_CAPTION_ABOVE).fullmatch((above := lines[at - 1]).text):
            start, title = above.start, title + above.text
        return Heading(start, end, title, "第", _UNITS.index(article[2]))
    if len(text) > _LONGEST:
        return None
    if markdown := compiled(_MARKDOWN).fullmatch(text):
        return Heading(start, end, markdown[2], "#", len(markdown[1]))
    if compiled(_QUESTION).fullmatch(text):
        return Heading(start, end, text, "Q")
    if is_prose or text[-1] in "、，,.．":
        return None
    for below in lines[at + 1 : at + 2]:
        if not follows and below.follows and compiled(_UNDERLINE).fullmatch(below.text):
            return Heading(start, below.end, text, "#", 1 + (below.text[0] == "-"))
    marked = compiled(_MARKED).fullmatch(text) or compiled(_ENCLOSED).fullmatch(text)
    title = marked[2] if marked else text
    if compiled(_APPENDIX).fullmatch(title):
        return Heading(start, end, title, "第", _UNITS.index("章"))
    if marked:
        return Heading(start, end, title, marked[1])
    for style, number in _NUMBERED.items():
        if compiled(rf"(?:{number})\s*[^\d\s].*").fullmatch(text):
            return Heading(start, end, text, style)
    return None


def _is_listed(lines: list[_Line], found: list[Heading | None], at: int) -> bool:
    """Tell an item of a list, or of a table of contents: its like is next to it."""
    own = found[at]
    assert own is not None

    def is_like(other: int) -> bool:
        return (each := found[other]) is not None and each[3:] == own[3:]

    if own.style == "#" or own.end < lines[at].end:
        return False
    if at + 1 == len(lines) or is_like(at + 1):
        return True
    return own.style not in ("第", "Q") and lines[at].follows and is_like(at - 1)


def _sections(text: str, headings: list[Heading]) -> Iterator[Section]:
    """A heading with no text of its own opens the section of the next."""
    start, body, above = 0, 0, tuple[Heading, ...]()
    for heading in headings:
        if text[body : heading.start].strip("\ufeff").strip():
            yield Section(start, body, heading.start, above)
            start = heading.start
        body, above = heading.end, (*above[: _depth(heading, above)], heading)
    yield Section(start, body, len(text), above)


def _depth(heading: Heading, above: tuple[Heading, ...]) -> int:
    """Return how many of the headings `above` stay open. A style that is new goes below them."""
    for depth, other in enumerate(above):
        if other.style == heading.style:
            if other.level >= heading.level:
                return depth
        elif heading.style == "#" or (heading.style == "第" and other.style in _NUMBERED):
            return depth
    return len(above)
