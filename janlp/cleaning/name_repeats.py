"""Where else a text has the names that were found in it. `edges` are those of its words."""

from collections.abc import Iterator

from janlp.document.grammar import grammar
from janlp.text.finders import Span

RULES = grammar("names")
_LONGEST = 48


def repeats(text: str, found: list[Span], sure: list[Span], edges: set[int]) -> list[Span]:
    """Return where else `text` has a name that was `found`, or a part of a `sure` one."""
    known = {text[start:end] for start, end in found if end - start <= _LONGEST}
    known.update(part for span in sure for part in _parts(text, span, edges))
    sizes, spans = sorted(set(map(len, known)), reverse=True), []
    initials = {name[0] for name in known}
    for start in [at for at, letter in enumerate(text) if letter in initials]:
        for end in (start + size for size in sizes if start + size <= len(text)):
            if text[start:end] in known and _is_itself(text, start, end, edges):
                spans.append((start, end))
                break
    return spans


def _parts(text: str, name: Span, edges: set[int]) -> Iterator[str]:
    """Yield 山田 and 太郎, of 山田 太郎 and of 山田太郎."""
    for part in RULES.part_of_name.finditer(text, *name):
        start, end = part.span()
        is_kanji = RULES.kanji.match(part[0])
        if (is_kanji or end - start > 1) and not RULES.common_word.fullmatch(part[0]):
            yield part[0]
        if is_kanji and (cut := next((at for at in range(start + 2, end) if at in edges), 0)):
            yield from (half for half in (text[start:cut], text[cut:end]) if len(half) > 1)


def _is_itself(text: str, start: int, end: int, edges: set[int]) -> bool:
    """Tell whether a known name is that here, as the 林 of 林業 and the 石川 of 石川県 are not."""
    if RULES.address.match(text, end):
        return start in edges or end - start > 1
    if start not in edges or end not in edges or RULES.place_ending.match(text, end):
        return False
    beside = text[max(0, start - 1) : start] + text[end : end + 1]
    return end - start > 1 or not RULES.kanji.search(beside)
