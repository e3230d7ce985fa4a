"""Cutting a long text into pieces that fit, at the widest gaps that it has."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from janlp.document.document import DocumentBlock
from janlp.errors import ArgumentError
from janlp.features.arguments import check_count
from janlp.params import public
from janlp.text.inputs import as_text
from janlp.text.patterns import compiled, compiled_with_properties
from janlp.text.sentences import sentence_spans
from janlp.tokenizer import Tokenizer, check_tokenizer, default_tokenizer

Span = tuple[int, int]
Cutter = Callable[[str], list[int]]
"""Gives the places where a text may be cut."""

_PARAGRAPH_END = r"\n[^\S\n]*\n|\r[^\S\r\n]*\r|\n(?=　)|[\f\u2029]"
# Not the comma of 1,000 or the colon of 10:30.
_CLAUSE_END = r"(?:[、､；;。！？!?]|(?<!\d)[，：]|[，：](?!\d)|[,:](?=\s))[」』）)】]*|\n"
# Wi-Fi, 3.14 and a URL are one word each, however the engine cuts them.
_LATIN_WORD = r"[!-~！-～]{2,}"


@public
class Chunk(NamedTuple):
    """A piece of a text, which is `original[start:end]`."""

    text: str
    start: int
    end: int


def chunk(
    text: str, max_chars: int = 400, overlap: int = 0, *, tokenizer: Tokenizer | None = None
) -> list[Chunk]:
    """Cut a text into pieces of at most `max_chars`. Only white space between them is lost.

    It cuts between paragraphs. A paragraph that is too long is cut between sentences, a sentence
    between clauses, a clause between phrases (文節), and a phrase between words.

    Parameters
    ----------
    text : str
        A missing value has no chunks.
    max_chars : int
    overlap : int
        Up to how many characters a chunk repeats from the end of the one before. It repeats whole
        sentences or, if none is that short, clauses, phrases or words.
    tokenizer : Tokenizer, optional
        It tells where phrases and words end. The default is `Tokenizer()`.

    Examples
    --------
    >>> chunk("猫だ。犬だ。鳥だ。", max_chars=7)
    [Chunk(text='猫だ。犬だ。', start=0, end=6), Chunk(text='鳥だ。', start=6, end=9)]
    """
    check_count("max_chars", max_chars)
    check_count("overlap", overlap, least=0)
    if overlap >= max_chars:
        raise ArgumentError(f"overlap must be less than max_chars, {max_chars}; got {overlap}")
    check_tokenizer(tokenizer)
    text = as_text(text)
    spans: list[Span] = []
    for start, end in fitting_pieces(text, lambda piece: len(piece) <= max_chars, tokenizer):
        if spans and end - spans[-1][0] <= max_chars:
            spans[-1] = spans[-1][0], end
            continue
        if spans and overlap:
            first, last = spans[-1]
            earliest = max(last - overlap, end - max_chars)
            cuts = (
                first + at
                for cutter in _cutters(tokenizer)[1:-3]
                for at in cutter(text[first:last])
            )
            cut = next((at for at in cuts if max(earliest, first + 1) <= at < last), start)
            start = _trimmed(text, cut, end)[0]
        spans.append((start, end))
    return [Chunk(text[start:end], start, end) for start, end in spans]


def fitting_pieces(
    text: str, fits: Callable[[str], bool], tokenizer: Tokenizer | None = None
) -> Iterator[Span]:
    """Yield `text` if it `fits`, or else its paragraphs, or the largest of their parts that do."""
    return _pieces(text, 0, len(text), _cutters(tokenizer), fits)


def _pieces(
    text: str, start: int, end: int, cutters: list[Cutter], fits: Callable[[str], bool]
) -> Iterator[Span]:
    start, end = _trimmed(text, start, end)
    if start == end:
        return
    if not cutters or fits(text[start:end]):
        yield start, end
        return
    for first, stop in pairwise([0, *cutters[0](text[start:end]), end - start]):
        yield from _pieces(text, start + first, start + stop, cutters[1:], fits)


def _trimmed(text: str, start: int, end: int) -> Span:
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())


def _cutters(tokenizer: Tokenizer | None) -> list[Cutter]:
    def document(text: str) -> DocumentBlock:
        return DocumentBlock([text], (tokenizer or default_tokenizer()).segmenter)

    def spans(text: str) -> list[Span]:
        found = document(text).segmentation
        starts, ends = found.spans(visible := found.visible(), visible)
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    def tokens(text: str) -> list[int]:
        return [start for start, _ in spans(text)]

    def words(text: str) -> list[int]:
        return _readable(text, tokens(text))

    def phrases(text: str) -> list[int]:
        from janlp.document.parsing.syntax import Syntax

        syntax = Syntax(document(text))
        return _readable(text, syntax.spans(firsts := syntax.phrases.firsts, firsts)[1].tolist())

    def clauses(text: str) -> list[int]:
        if not (cuts := _after(_CLAUSE_END)(text)):
            return []
        # Not at the ? of a URL, or the ! of a user word.
        inside = _inside(word.span() for word in compiled(_LATIN_WORD).finditer(text))
        inside |= _inside(span for span in spans(text) if text[span[1] - 1].isalnum())
        return [at for at in cuts if at not in inside]

    paragraphs = _after(_PARAGRAPH_END)
    return [paragraphs, _sentences, clauses, phrases, words, tokens, _letters, _code_points]


def _readable(text: str, cuts: list[int]) -> list[int]:
    inside = _inside(word.span() for word in compiled(_LATIN_WORD).finditer(text))
    # No chunk opens with 。 or 」.
    return [at for at in cuts if at not in inside and text[at] not in "、。」』）"]


def _inside(spans: Iterable[Span]) -> set[int]:
    return {at for start, end in spans for at in range(start + 1, end)}


def _after(pattern: str) -> Cutter:
    return lambda text: [found.end() for found in compiled(pattern).finditer(text)]


def _sentences(text: str) -> list[int]:
    return [start for start, _ in sentence_spans(text)]


def _letters(text: str) -> list[int]:
    """Keep a letter with its accents, and the parts of an emoji together."""

    return [letter.start() for letter in compiled_with_properties(r"\X").finditer(text)]


def _code_points(text: str) -> list[int]:
    return list(range(len(text)))
