"""Shortening a text without changing what it says.

Japanese puts negation, tense and mood last, so 有料にすべきではない cut to any length says the
opposite. A quote therefore ends only where a sentence does, and a label loses its middle.
"""

from bisect import bisect_left, bisect_right
from functools import cached_property

from janlp.text.characters import HIRAGANA
from janlp.text.finders import Span
from janlp.text.patterns import compiled
from janlp.text.sentences import sentence_spans

_RUN_ON, _LAST_PIECE = 400, 50
# A sentence that never ends is cut at a pause, or else after an ending that is no particle.
_PIECE = rf"""(?sx) .{{50,300}}? (?: [、，\s](?![{HIRAGANA}]) | \W(?=\W) )
                  | .{{50,300}}? [{HIRAGANA}] (?<![がをにはのでともへや]) (?=[^{HIRAGANA}ー無\W])
                  | .{{300}}"""


class Excerpts:
    """Quotes parts of one text.

    >>> excerpts = Excerpts("近い。駐車場は有料にすべきではない。また来ます。")
    >>> excerpts.quote(3, 6), excerpts.quote(3, 6, context=3)
    ('…駐車場は有料にすべきではない。…', '近い。駐車場は有料にすべきではない。…')
    """

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def cuts(self) -> list[int]:
        """The places at which the text may be cut, from 0 to its length."""
        cuts = []
        for start, end in sentence_spans(self.text):
            cuts.append(start)
            if end - start > _RUN_ON:
                pieces = compiled(_PIECE).finditer(self.text, start, end - _LAST_PIECE)
                cuts += [piece.end() for piece in pieces]
        return [0, *cuts[1:], len(self.text)]

    def span(self, start: int, end: int, context: int = 0, after: int = 0) -> Span:
        """Widen a span to whole sentences, and by those that lie within `context` characters.

        `after` is further context on the right.
        """
        reach = end + context + after
        if start <= context and reach >= len(self.text):
            return 0, len(self.text)
        cuts = self.cuts
        first = min(bisect_left(cuts, start - context), bisect_right(cuts, start) - 1)
        stop = max(bisect_right(cuts, reach) - 1, bisect_left(cuts, max(end, start + 1)))
        return cuts[first], cuts[min(stop, len(cuts) - 1)]

    def quote(self, start: int, end: int, context: int = 0, after: int = 0) -> str:
        """Return the text of that `span`, with … where some is left out."""
        first, stop = self.span(start, end, context, after)
        return "…" * (first > 0) + self.text[first:stop].strip() + "…" * (stop < len(self.text))


def without_middle(label: str, length: int) -> str:
    """Cut a label to `length` characters, of which the ending in hiragana has the first claim.

    >>> without_middle("顧客満足度調査", 5), without_middle("一度も利用したことがありません", 9)
    ('顧客…調査', '一度…がありません')
    """
    if len(label) <= length:
        return label
    ending = compiled(rf"[{HIRAGANA}\W]*").match(label[: -length - 1 : -1])
    tail = max(length // 2, min(ending.end() if ending else 0, length - 3))
    return f"{label[: max(0, length - 1 - tail)]}…{label[len(label) - tail :]}"
