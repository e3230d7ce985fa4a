"""A parse as HTML for notebooks: a picture of each sentence, with arcs and coloured entities."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise

from janlp.text.characters import display_width
from janlp.text.excerpts import without_middle
from janlp.token_formats import escaped

_Phrase = tuple[str, int, int, int, int]
_Entity = tuple[str, int, int, str]
_Piece = tuple[str, str]
"""Part of a phrase, and its entity's label if it has one."""

_MOST_PHRASES, _MOST_PIECES, _LONGEST_PIECE = 300, 8, 30
_HUES = {"PERSON": 330, "ORG": 210, "PLACE": 130, "PRODUCT": 30, "EVENT": 270}
_HUES |= {"DATE": 180, "TIME": 180, "MONEY": 55, "PERCENT": 55}
# In pixels. A column is half a Japanese letter.
_COLUMN, _LABEL_COLUMN, _PADDING, _GAP, _BOX, _LABEL, _LEVEL = 8, 7, 5, 10, 28, 13, 13


def drawn(phrases: Sequence[_Phrase], entities: Sequence[_Entity]) -> str:
    """Draw the first few hundred phrases. Arcs above lead to heads, and those below to subjects."""
    stops = [at for at, phrase in enumerate(phrases[:_MOST_PHRASES], 1) if phrase[3] < 0]
    stops = stops or [min(len(phrases), _MOST_PHRASES)] * bool(phrases)
    shown = stops[-1] if stops else 0
    pieces = [_pieces(phrase, entities) for phrase in phrases[:shown]]
    parts = [_sentence(phrases, pieces, range(*own)) for own in pairwise([0, *stops])]
    if shown < len(phrases):
        parts.append(f'<div style="opacity:.7">… {len(phrases) - shown:,} more phrases</div>')
    # The classes keep MathJax from typesetting a user's $x$.
    return f'<div class="tex2jax_ignore mathjax_ignore" lang="ja">{"".join(parts)}</div>'


def _pieces(phrase: _Phrase, entities: Sequence[_Entity]) -> list[_Piece]:
    text, start, end = phrase[:3]
    first = bisect_right(entities, start, key=lambda entity: entity[2])
    pieces, done = [], 0
    for _, opening, closing, label in entities[first : first + _MOST_PIECES]:
        if opening < end:
            opening, closing = max(0, opening - start), closing - start
            pieces += [(text[done:opening], ""), (text[opening:closing], label)]
            done = closing
    return [
        (escaped(without_middle(" ".join(piece.split()), _LONGEST_PIECE)), label)
        for piece, label in [*pieces, (text[done:], "")]
        if piece.strip()
    ]


def _sentence(phrases: Sequence[_Phrase], pieces: list[list[_Piece]], own: range) -> str:
    """The boxes stand from a height of 0 down."""
    shapes: list[str] = []
    middles, x = {}, 1
    for at in own:
        left, x = x, x + _PADDING
        for text, label in pieces[at]:
            width = max(_COLUMN * display_width(text), _LABEL_COLUMN * len(label))
            shapes += _piece(text, label, x, width)
            x += width
        x += _PADDING
        shapes.append(
            f'<rect x="{left}" width="{x - left}" height="{_BOX}" rx="4" fill="none" '
            'stroke="currentColor" stroke-opacity=".35"/>'
        )
        middles[at], x = (left + x) // 2, x + _GAP
    heads = [(at, phrases[at][3]) for at in own if phrases[at][3] in own]
    subjects = [(at, phrases[at][4]) for at in own if phrases[at][4] in own]
    floor = _BOX + _LABEL * any(label for at in own for _, label in pieces[at])
    above, below = _levels(heads), _levels(subjects)
    for (at, head), level in above.items():
        shapes.append(_arc(middles[at] + 5, middles[head] - 5, -1, -level * _LEVEL, ""))
    for (at, subject), level in below.items():
        style = ' stroke-dasharray="3 3" opacity=".6"'
        shapes.append(_arc(middles[at] - 4, middles[subject] + 4, floor + 1, level * _LEVEL, style))
    top, bottom = (_LEVEL * max(each.values(), default=0) + 8 for each in (above, below))
    height = top + floor + bottom
    return (
        f'<div style="overflow-x:auto"><svg width="{x}" height="{height}" '
        f'viewBox="0 {-top} {x} {height}" fill="currentColor" font-size="{2 * _COLUMN}" '
        f'text-anchor="middle" style="max-width:none">{"".join(shapes)}</svg></div>'
    )


def _piece(text: str, label: str, x: int, width: int) -> Iterator[str]:
    middle = x + width // 2
    if label:
        colour = f"hsla({_HUES.get(label, 0)},80%,55%,.35)"
        yield f'<rect x="{x}" y="3" width="{width}" height="{_BOX - 6}" rx="3" fill="{colour}"/>'
        yield f'<text x="{middle}" y="{_BOX + 10}" font-size="9">{escape(label)}</text>'
    # Whatever the font, the text takes the room that was kept for it.
    fit = f'textLength="{_COLUMN * display_width(text)}" lengthAdjust="spacingAndGlyphs"'
    yield f'<text x="{middle}" y="20" {fit}>{escape(text)}</text>'


def _levels(arcs: list[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """Lift each arc above the shorter ones that pass the same gaps."""
    levels, taken = {}, dict[int, int]()
    for arc in sorted(arcs, key=lambda arc: abs(arc[1] - arc[0])):
        gaps = range(min(arc), max(arc))
        levels[arc] = 1 + max(taken.get(gap, 0) for gap in gaps)
        taken |= dict.fromkeys(gaps, levels[arc])
    return levels


def _arc(start: int, end: int, y: int, rise: int, style: str) -> str:
    side, way = (1 if rise > 0 else -1), (1 if end > start else -1)
    turn, peak = way * min(10, abs(end - start) // 2), y + rise + 4 * side
    line = f"M{start} {y}Q{start} {peak} {start + turn} {peak}H{end - turn}Q{end} {peak} {end} {y}"
    return (
        f'<g{style}><path d="{line}" fill="none" stroke="currentColor"/>'
        f'<path d="M{end} {y}l-3 {6 * side}h6z"/></g>'
    )
