"""Cutting a long text into pieces that fit, at the widest gaps that it has."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any, NamedTuple, Self

from janlp.document.document import DocumentBlock
from janlp.errors import ArgumentError
from janlp.features.arguments import check_count
from janlp.features.outline import Block, Section, outline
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


class _Place(NamedTuple):
    text: str
    start: int
    end: int


@public
class Chunk(_Place):
    """A piece of a text, which is `original[start:end]`. It unpacks as `text, start, end`.

    Attributes
    ----------
    headings : tuple of str
        The headings that all of it is under, the outermost first.
    """

    headings: tuple[str, ...] = ()

    def __new__(cls, text: str, start: int, end: int, headings: Iterable[str] = ()) -> Self:
        self = super().__new__(cls, text, start, end)
        self.headings = tuple(headings)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (*self, self.headings)

    def __repr__(self) -> str:
        return super().__repr__()[:-1] + f", headings={self.headings}" * bool(self.headings) + ")"


def chunk(
    text: str, max_chars: int = 400, overlap: int = 0, *, tokenizer: Tokenizer | None = None
) -> list[Chunk]:
    """Cut a text into pieces of at most `max_chars`. Only white space between them is lost.

    It cuts before headings. A section that is too long is cut between paragraphs, a paragraph
    between sentences, a sentence between clauses, a clause between phrases (文節), and a phrase
    between words. A heading stays with what follows it. A table or a code block that is too long
    is cut between its lines.

    Parameters
    ----------
    text : str
        A missing value has no chunks.
    max_chars : int
    overlap : int
        Up to how many characters a chunk repeats from the end of the one before, within a section.
        It repeats whole sentences or, if none is that short, clauses, phrases or words.
    tokenizer : Tokenizer, optional
        It tells where phrases and words end. The default is `Tokenizer()`.

    Examples
    --------
    >>> chunk("猫だ。犬だ。鳥だ。", max_chars=7)
    [Chunk(text='猫だ。犬だ。', start=0, end=6), Chunk(text='鳥だ。', start=6, end=9)]
    >>> chunk("■動物\\n猫だ。犬だ。", max_chars=7)[1]
    Chunk(text='犬だ。', start=7, end=10, headings=('動物',))
    """
    check_count("max_chars", max_chars)
    check_count("overlap", overlap, least=0)
    if overlap >= max_chars:
        raise ArgumentError(f"overlap must be less than max_chars, {max_chars}; got {overlap}")
    check_tokenizer(tokenizer)
    sections, blocks = outline(text := as_text(text))
    cutting = _Cutting(text, max_chars, overlap, _cutters(tokenizer), blocks)
    return [
        Chunk(text[start:end], start, end, [heading.title for heading in section.headings])
        for section in cutting.joined(sections)
        for start, end in cutting.packed(section)
    ]


class _Cutting(NamedTuple):
    text: str
    max_chars: int
    overlap: int
    cutters: list[Cutter]
    blocks: list[Block]

    def fits(self, start: int, end: int) -> bool:
        return end - start <= self.max_chars

    def joined(self, sections: list[Section], depth: int = 0) -> Iterator[Section]:
        """Yield the sections, with those under one heading as one if together they fit."""
        first, last = sections[0], sections[-1]
        if first is last or self.fits(*_trimmed(self.text, first.start, last.end)):
            shared = tuple(heading for heading in first.headings if heading in last.headings)
            yield first._replace(end=last.end, headings=shared)
            return
        for _, under_one in groupby(sections, lambda each: each.headings[depth : depth + 1]):
            yield from self.joined(list(under_one), depth + 1)

    def packed(self, section: Section) -> list[Span]:
        """Return the chunks of a section: as many of its parts in each as fit."""
        spans: list[Span] = []
        for start, end in self._parts(section):
            if spans and self.fits(spans[-1][0], end):
                spans[-1] = spans[-1][0], end
            else:
                is_repeating = spans and self.overlap
                spans.append((self._earlier(spans[-1], start, end) if is_repeating else start, end))
        return spans

    def _parts(self, section: Section) -> Iterator[Span]:
        """Yield the largest parts that fit. The headings and what opens the body are one."""
        text, by_lines = self.text, [_lines, *self.cutters]
        heads = list(_pieces(text, section.start, section.body, by_lines, self.fits))
        for start, end, block in self._stretches(section):
            cutters = self.cutters
            if block:
                cutters = [cutters[0] if block.is_code else _rows, *by_lines]
            parts = list(_pieces(text, start, end, cutters, self.fits))
            if heads and parts:
                is_whole_code = block and block.is_code and not parts[1:]
                gentle = [] if is_whole_code else cutters[: 2 if block else 4]
                parts, heads = [*heads[:-1], *self._opened(heads[-1], parts, gentle)], []
            yield from parts
        yield from heads

    def _opened(self, head: Span, parts: list[Span], cutters: list[Cutter]) -> list[Span]:
        """Join `head` to the first of `parts`, or to as much of it as `cutters` can make fit."""

        def fits(start: int, end: int) -> bool:
            return self.fits(head[0] if start == parts[0][0] else start, end)

        first, *rest = _pieces(self.text, *parts[0], cutters, fits)
        return [(head[0], first[1]), *rest, *parts[1:]] if fits(*first) else [head, *parts]

    def _stretches(self, section: Section) -> Iterator[tuple[int, int, Block | None]]:
        """Yield the blocks of a section's body, and the prose round them."""
        done = section.body
        for block in self._blocks_in(done, section.end):
            yield done, block.start, None
            yield block.start, (done := block.end), block
        yield done, section.end, None

    def _blocks_in(self, start: int, end: int) -> list[Block]:
        first = bisect_right(self.blocks, start, key=attrgetter("end"))
        return self.blocks[first : bisect_left(self.blocks, end, key=attrgetter("start"))]

    def _earlier(self, before: Span, start: int, end: int) -> int:
        """Return where a chunk starts that repeats the end of the one `before`, but no block's."""
        first, last = before
        blocks = [block.end for block in self._blocks_in(first, last)]
        earliest = max(last - self.overlap, end - self.max_chars, first + 1, *blocks)
        cuts = (first + at for cutter in self.cutters[1:-3] for at in cutter(self.text[first:last]))
        cut = next((at for at in cuts if earliest <= at < last), start)
        return _trimmed(self.text, cut, end)[0]


def fitting_pieces(
    text: str, fits: Callable[[str], bool], tokenizer: Tokenizer | None = None
) -> Iterator[Span]:
    """Yield `text` if it `fits`, or else its paragraphs, or the largest of their parts that do."""
    return _pieces(text, 0, len(text), _cutters(tokenizer), lambda a, b: fits(text[a:b]))


def _pieces(
    text: str, start: int, end: int, cutters: list[Cutter], fits: Callable[[int, int], bool]
) -> Iterator[Span]:
    start, end = _trimmed(text, start, end)
    if start == end:
        return
    if not cutters or fits(start, end):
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


def _lines(text: str) -> list[int]:
    return _after(r"\r\n?|\n")(text)


def _rows(table: str) -> list[int]:
    """Keep a table's header with the line under it, and its first row."""
    return _lines(table)[2:]


def _sentences(text: str) -> list[int]:
    return [start for start, _ in sentence_spans(text)]


def _letters(text: str) -> list[int]:
    """Keep a letter with its accents, and the parts of an emoji together."""

    return [letter.start() for letter in compiled_with_properties(r"\X").finditer(text)]


def _code_points(text: str) -> list[int]:
    return list(range(len(text)))
