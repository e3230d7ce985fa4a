"""White space: what is left beside a removal or a placeholder, and what counts as extra."""

from collections.abc import Iterator

from janlp.text.characters import LINE_BREAKS
from janlp.text.offsets import Edit
from janlp.text.patterns import compiled

# Any run but one plain space or line feed inside the text.
_EXTRA_SPACE = r"(?s)\s(?:\s++|(?<![ \n])|\Z|(?<=\A.))"
# No word reaches across one of these, so no space is needed beside it.
_SEPARATORS = "、。「」『』（）【】！？"


def whitespace_edits(placeholder: str, text: str) -> list[Edit]:
    edits: list[Edit] = []
    for match in compiled(_EXTRA_SPACE).finditer(text):
        start, end = match.span()
        if start == 0 or end == len(text):
            edits.append((start, end, ""))
            continue
        gap = " " if set(match[0]).isdisjoint(LINE_BREAKS) else "\n"
        is_extra = end - start > 1 and match[0] != "\r\n"
        edits.append((start, end, f" {placeholder}{gap}" if placeholder and is_extra else gap))
    return edits


def spaced(text: str, edits: list[Edit]) -> Iterator[Edit]:
    """Add a space wherever an edit would make two words, or a word and a placeholder, touch."""
    position = 0
    after_word = False
    for index, (start, end, replacement) in enumerate(edits):
        if start > position:
            after_word = _may_join(text[start - 1])
        # Spaces are edits of their own, so that a placeholder maps back to just what it masks.
        if replacement and after_word:
            yield start, start, " "
        yield start, end, replacement
        position = end
        after_word = after_word or bool(replacement)
        next_start = edits[index + 1][0] if index + 1 < len(edits) else len(text)
        if after_word and end < next_start and _may_join(text[end]):
            yield end, end, " "


def _may_join(character: str) -> bool:
    return not character.isspace() and character not in _SEPARATORS
