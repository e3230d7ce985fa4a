"""One text's parse, as callers see it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, pairwise, repeat
from typing import Any, NamedTuple, TypeVar

import numpy as np

from janlp.arrays import Positions
from janlp.document.document import DocumentBlock, layer
from janlp.document.parsing.entities import LABELS
from janlp.document.parsing.syntax import Syntax
from janlp.engines.batching import map_blocks
from janlp.engines.tokens import TokenMaker
from janlp.params import public
from janlp.text.entity import Entity
from janlp.text.excerpts import without_middle
from janlp.text.inputs import as_text
from janlp.tokenizer import Token, Tokenizer, check_tokenizer, default_tokenizer

_Result = TypeVar("_Result")
_Findings = tuple[list[str], Positions, list[list[Entity]]]
"""Texts, their phrases and their entities, as they pass quickly from a worker."""

_CONTENT = ("text", "phrases", "entities", "tokens")
_LONGEST_REPR, _ENTITIES_IN_REPR = 80, 5
_new: Any = tuple.__new__  # quicker than a named tuple's constructor


@public
class Phrase(NamedTuple):
    """A 文節: a word with its particles, endings and punctuation. It is `text[start:end]`.

    Examples
    --------
    >>> parse("部屋が狭い").phrases[0]
    Phrase(text='部屋が', start=0, end=3, head=1, subject=-1)
    """

    text: str
    start: int
    end: int
    head: int
    """The index of the phrase that it depends on, or -1 for a sentence's last."""
    subject: int
    """For a predicate, the index of the phrase that it is said of. Else, or with none, -1."""


class ParsedBlock:
    """The phrases and entities of each text of a block, made when first asked for."""

    def __init__(self, texts: list[str], tokenizer: Tokenizer) -> None:
        self.syntax = Syntax(DocumentBlock(texts, tokenizer.segmenter))

    @layer
    def phrases(self) -> Positions:
        """A row for the phrases' texts, and one for each field of `Phrase` from `start` on."""
        syntax = self.syntax
        spans = syntax.spans(syntax.phrases.firsts, syntax.phrases.lasts)
        links = np.array([syntax.heads, syntax.subjects])
        links = np.where(links < 0, -1, links - spans[0].searchsorted(spans[0]))
        return np.concatenate([spans, links])

    @layer
    def entities(self) -> list[list[Entity]]:
        *spans, labels = self.syntax.entities
        names = map(LABELS.__getitem__, labels.tolist())
        return _by_text(self.syntax.block.texts, Entity, np.array(spans), names)


def _by_text(
    texts: Sequence[str], kind: type, spans: np.ndarray, *fields: Iterable[Any]
) -> list[list[Any]]:
    rows, starts, ends = spans.tolist()
    written = [texts[row][a:b] for row, a, b in zip(rows, starts, ends, strict=True)]
    made = list(map(_new, repeat(kind), zip(written, starts, ends, *fields, strict=True)))
    bounds = spans[0].searchsorted(np.arange(len(texts) + 1)).tolist()
    return [made[first:stop] for first, stop in pairwise(bounds)]


@public
class Document:
    """A parsed text, as `parse` gives it. A notebook draws its arcs and colours its entities.

    It is plain data: it holds nothing of other texts, and a pickle of it needs no dictionary.

    Attributes
    ----------
    text : str
        As it was given. Every offset is into it.
    phrases : list of Phrase
        Those of all sentences, in order. `head` and `subject` are indexes into this list.
    entities : list of Entity
        In order. No two overlap.
    sentences : list of str
    tokens : list of Token

    Examples
    --------
    >>> document = parse("部屋が狭い。朝食は美味しい。")
    >>> document.sentences
    ['部屋が狭い。', '朝食は美味しい。']
    >>> [phrase.head for phrase in document.phrases]
    [1, -1, 3, -1]
    """

    def __init__(
        self, text: str, phrases: list[Phrase], entities: list[Entity], maker: TokenMaker
    ) -> None:
        self.text, self.phrases, self.entities, self._maker = text, phrases, entities, maker

    @layer
    def tokens(self) -> list[Token]:
        """What the tokenizer's `tokenize` gives."""
        return self._maker.tokens(self.text)

    @layer
    def sentences(self) -> list[str]:
        """The text of each tree."""
        phrases = self.phrases
        stops = [at for at, phrase in enumerate(phrases, 1) if phrase.head < 0]
        return [self.text[phrases[a].start : phrases[b - 1].end] for a, b in pairwise([0, *stops])]

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _CONTENT}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Document):
            return NotImplemented
        return all(getattr(self, name) == getattr(other, name) for name in _CONTENT)

    def __repr__(self) -> str:
        phrases = without_middle("|".join([phrase.text for phrase in self.phrases]), _LONGEST_REPR)
        named = [
            f" {entity.label}={without_middle(entity.text, _LONGEST_REPR // 4)!r}"
            for entity in self.entities[:_ENTITIES_IN_REPR]
        ]
        more = " …" * (len(self.entities) > _ENTITIES_IN_REPR)
        return f"<Document {phrases!r}{''.join(named)}{more}>"

    def _repr_html_(self) -> str:
        from janlp.tasks.parsing.drawing import drawn

        return drawn(self.phrases, self.entities)


def parse(text: str, tokenizer: Tokenizer | None = None) -> Document:
    """Find a text's phrases, what each depends on and is said of, and its named entities.

    Parameters
    ----------
    text : str
        A missing value is an empty text.
    tokenizer : Tokenizer, optional
        The default is `Tokenizer()`. No phrase ends inside one of its user words.

    Returns
    -------
    Document

    Examples
    --------
    >>> document = parse("東京の宿は狭い")
    >>> document
    <Document '東京の|宿は|狭い' PLACE='東京'>
    >>> document.phrases[2]
    Phrase(text='狭い', start=5, end=7, head=-1, subject=1)
    """
    tokenizer = checked_tokenizer(tokenizer)
    return next(_documents(tokenizer.built, _findings(tokenizer, [as_text(text)])))


def parse_batch(
    texts: Iterable[str], tokenizer: Tokenizer | None = None, *, n_jobs: int | None = None
) -> Iterator[Document]:
    """Yield `parse(text)` for each text, in order, reading `texts` as it goes.

    On short texts it is many times as quick as a call for each.

    Parameters
    ----------
    texts : iterable of str
        A missing value is an empty text.
    tokenizer : Tokenizer, optional
        The default is `Tokenizer()`.
    n_jobs : int, optional
        The number of workers. By default a large job uses every core.

    Examples
    --------
    >>> list(parse_batch(["部屋が狭い", None]))
    [<Document '部屋が|狭い'>, <Document ''>]
    """
    tokenizer = checked_tokenizer(tokenizer)
    blocks = map_parses(_findings, texts, tokenizer, n_jobs)
    return chain.from_iterable(map(partial(_documents, tokenizer.built), blocks))


def map_parses(
    work: Callable[[Tokenizer, list[str]], _Result],
    texts: Iterable[Any],
    tokenizer: Tokenizer,
    n_jobs: int | None,
) -> Iterator[_Result]:
    """Yield `work(tokenizer, some)` for consecutive lists of `texts`, on threads or processes."""
    own = partial(work, tokenizer.__sklearn_clone__())  # which the caller cannot change meanwhile
    return map_blocks(own, texts, tokenizer.segmenter.engine, n_jobs, own)


def checked_tokenizer(tokenizer: Tokenizer | None) -> Tokenizer:
    check_tokenizer(tokenizer)
    return tokenizer or default_tokenizer()


def _findings(tokenizer: Tokenizer, texts: list[str]) -> _Findings:
    parsed = ParsedBlock(texts, tokenizer)
    return texts, parsed.phrases, parsed.entities


def _documents(maker: TokenMaker, findings: _Findings) -> Iterator[Document]:
    texts, columns, entities = findings
    phrases = _by_text(texts, Phrase, columns[:3], *columns[3:].tolist())
    return map(Document, texts, phrases, entities, repeat(maker))
