"""Parses in the lattice format of CaboCha (`cabocha -f1`), with the columns of IPADIC."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache, partial
from itertools import chain

import numpy as np

from janlp.arrays import Positions
from janlp.document.parsing.heads import HEAD_MODEL, arc_facts
from janlp.document.parsing.syntax import Syntax
from janlp.engines.entries import Entry
from janlp.tasks.parsing.documents import ParsedBlock, map_parses
from janlp.text.entity import Entity
from janlp.token_formats import INNER_SPACE, escaped
from janlp.tokenizer import Tokenizer

_END = "EOS"
_TAG_COLUMNS = 4


def lattices(
    tokenizer: Tokenizer, texts: Iterable[str], *, n_jobs: int | None, hidden: Collection[str] = ()
) -> Iterator[str]:
    """Yield each text's lines as one string. A word's line has tabs, and no other line has any.

    The words `hidden` stand for what is masked, and are no entities.
    """
    work = partial(_lattices, hidden=hidden)
    return chain.from_iterable(map_parses(work, texts, tokenizer, n_jobs))


def _lattices(tokenizer: Tokenizer, texts: list[str], hidden: Collection[str]) -> list[str]:
    parsed = ParsedBlock(texts, tokenizer)
    entities = [[each for each in own if each.text not in hidden] for own in parsed.entities]
    syntax, phrases = parsed.syntax, parsed.syntax.phrases
    words, each = syntax.words.words, np.arange(len(syntax.words))
    spans = syntax.spans(each, each)
    features = cache(lambda number: _features(words.table.entries[number]))
    ids = words.ids.take(syntax.words.places).tolist()
    rows = spans[0].tolist()
    word_lines = [
        f"{_field(texts[row][start:end])}\t{features(number)}\t{tag}"
        for row, start, end, number, tag in zip(
            *spans.tolist(), ids, _entity_tags(spans, entities), strict=True
        )
    ]
    lines: list[list[str]] = [[] for _ in texts]
    columns = phrases.firsts.tolist(), phrases.lasts.tolist(), syntax.heads.tolist()
    for first, last, head, opening in zip(*columns, _phrase_lines(syntax), strict=True):
        lines[rows[first]] += [opening, *word_lines[first : last + 1], *[_END] * (head < 0)]
    return ["\n".join(own) or _END for own in lines]


def _phrase_lines(syntax: Syntax) -> Iterator[str]:
    """Phrases are numbered in their sentence, and their two chief words in the phrase."""
    phrases, heads = syntax.phrases, syntax.heads
    linked, scores = (heads >= 0).nonzero()[0], np.zeros(len(heads))
    scores[linked] = HEAD_MODEL.scores(arc_facts(phrases), linked, heads[linked])[:, 0]
    openings = phrases.openings
    numbers = np.arange(len(heads)) - openings, np.where(heads < 0, -1, heads - openings)
    columns = *numbers, phrases.cores - phrases.firsts, phrases.tails - phrases.firsts, scores
    return map("* {} {}D {}/{} {:f}".format, *(column.tolist() for column in columns))


def _entity_tags(spans: Positions, entities: list[list[Entity]]) -> list[str]:
    rows, starts, ends = spans
    tags, bounds = ["O"] * len(rows), rows.searchsorted(np.arange(len(entities) + 1)).tolist()
    for row, own in enumerate(entities):
        first, stop = bounds[row : row + 2]
        for _, start, end, label in own:
            opening = first + ends[first:stop].searchsorted(start, "right")
            for at in range(opening, first + starts[first:stop].searchsorted(end)):
                tags[at] = f"{'B' if at == opening else 'I'}-{label}"
    return tags


def _features(entry: Entry) -> str:
    tags = [*entry.pos, *[""] * _TAG_COLUMNS][:_TAG_COLUMNS]
    forms = entry.conjugation_type, entry.conjugation_form, entry.lemma
    cells = (_field(cell or "*") for cell in (*tags, *forms, entry.reading, entry.pronunciation))
    return ",".join(map(_quoted, cells))


def _quoted(cell: str) -> str:
    return '"{}"'.format(cell.replace('"', '""')) if "," in cell or '"' in cell else cell


def _field(text: str) -> str:
    if text.isprintable() and " " not in text:
        return text
    return escaped(re.sub(r"\s", INNER_SPACE, text))
