"""Tokens and terms in writing: wakati, a table for reading, records and CoNLL-U.

>>> list(format_tokens(["猫が走った。", "", "犬も"], format="wakati"))
['猫 が 走っ た 。', '', '犬 も']
"""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, count, pairwise, starmap, tee
from typing import Any

import numpy as np

from janlp.engines.batching import map_blocks
from janlp.engines.tokens import Token, TokenMaker
from janlp.errors import check_choice
from janlp.text.characters import display_width
from janlp.text.code_points import gathered
from janlp.text.inputs import as_texts
from janlp.tokenizer import Tokenizer

FORMATS = ("wakati", "table", "jsonl", "conllu")
INNER_SPACE = "▁"
"""Stands for white space inside a word, so that the word stays one field."""

_MEANINGS = {"\\\\": "\\", "\\▁": "▁", "\\n": "\n", "\\r": "\r", INNER_SPACE: " "}
_ESCAPES = {ord(meaning): escape for escape, meaning in _MEANINGS.items() if meaning != " "}
_TO_ESCAPE = re.compile(r"[\\▁\n\r]")
_ESCAPED = re.compile(r"\\[\\▁nr]|▁")
_LAST_SPACE = 0x3000
_IS_SPACE = np.zeros(_LAST_SPACE + 2, np.bool_)
_IS_SPACE[[code for code in range(_LAST_SPACE + 1) if chr(code).isspace()]] = True
_CONTROL = "[\x00-\x1f\x7f-\x9f\u2028\u2029]"
_TABLE_COLUMNS = ("surface", "lemma", "normalized", "reading", "upos", "pos")
_WIDEST_COLUMN = 40
_TOKENS_AT_ONCE = 1000


def format_tokens(
    texts: Iterable[str],
    *,
    format: str = "wakati",
    tokenizer: Tokenizer | None = None,
    n_jobs: int | None = None,
) -> Iterator[str]:
    """Yield each text's tokens as one string, without a final line feed, reading as it goes.

    Parameters
    ----------
    texts : iterable of str
        A missing value is an empty text.
    format : {"wakati", "table", "jsonl", "conllu"}
        "wakati" is one line of words as they are written, with ▁ for a space inside a word.
        "jsonl" is one line with the text and every field of its tokens. "table" is aligned for
        reading, and "conllu" has a block for each sentence.
    tokenizer : Tokenizer, optional
        The default is `Tokenizer()`.
    n_jobs : int, optional
        The number of threads. By default a large job uses every core.

    Examples
    --------
    >>> print(*format_tokens(["走った"], format="table"))
    surface  lemma  normalized  reading  upos  pos
    走っ     走る   走る        ハシッ   VERB  動詞,一般
    た       た     た          タ       AUX   助動詞
    <BLANKLINE>
    """
    check_choice("format", format, FORMATS)
    tokenizer = tokenizer or Tokenizer()
    if format == "conllu":
        return map(numbered_conllu, conllu_sentences(tokenizer, texts, n_jobs=n_jobs), count(1))
    return written(tokenizer, texts, format=format, n_jobs=n_jobs)


def written(
    tokenizer: Tokenizer, texts: Iterable[str], *, format: str, n_jobs: int | None
) -> Iterator[str]:
    """Yield the texts in a format that does not number them, so that parts can be joined."""
    if format == "table":
        return map(_table, tokenizer.tokenize_batch(texts, n_jobs=n_jobs))
    if format == "jsonl":
        return starmap(_json_line, _with_tokens(tokenizer, texts, n_jobs))
    maker = tokenizer.built
    blocks = map_blocks(partial(_wakati_lines, maker), texts, maker.segmenter.engine, n_jobs)
    return chain.from_iterable(blocks)


def json_pieces(tokenizer: Tokenizer, texts: Iterable[str], *, n_jobs: int | None) -> Iterator[str]:
    """Yield JSON Lines in pieces, since a text's line is a hundred times as long as the text."""
    return chain.from_iterable(starmap(_json_pieces, _with_tokens(tokenizer, texts, n_jobs)))


def token_records(
    tokenizer: Tokenizer, texts: Iterable[str], *, n_jobs: int | None
) -> Iterator[list[dict[str, Any]]]:
    return map(_records, tokenizer.tokenize_batch(texts, n_jobs=n_jobs))


def token_rows(
    tokenizer: Tokenizer, texts: Iterable[str], *, n_jobs: int | None
) -> Iterator[list[list[Any]]]:
    """Yield each text's tokens as rows of plain cells."""
    for tokens in tokenizer.tokenize_batch(texts, n_jobs=n_jobs):
        yield [
            [",".join(cell) if cell is token.pos else cell for cell in token] for token in tokens
        ]


def conllu_sentences(
    tokenizer: Tokenizer, texts: Iterable[str], *, n_jobs: int | None
) -> Iterator[list[str]]:
    """Yield each text's sentences, which still lack their ids."""
    for text, tokens in _with_tokens(tokenizer, texts, n_jobs):
        # What lies between tokens is white space, or as invisible as that.
        touching = {token.start for token in tokens} | {len(text)}
        yield [_conllu(sentence, touching) for sentence in _sentences(text, tokens)]


def numbered_conllu(sentences: list[str], number: int) -> str:
    blocks = [f"# sent_id = {number}-{place}\n{one}" for place, one in enumerate(sentences, 1)]
    return "\n".join([f"# newdoc id = {number}", *blocks]) if blocks else ""


def join_terms(terms: list[str]) -> str:
    r"""Return terms on one line, from which `split_terms` gets them back.

    A space inside a term becomes ▁. A ▁ or a backslash of its own gets a backslash before it.

    Examples
    --------
    >>> join_terms(["猫", "猫 好き"])
    '猫 猫▁好き'
    """
    if _TO_ESCAPE.search("".join(terms)):
        terms = [term.translate(_ESCAPES) for term in terms]
    return "\n".join(terms).replace(" ", INNER_SPACE).replace("\n", " ")


def split_terms(line: str) -> list[str]:
    """Return the terms of a `line` that `janlp terms` wrote.

    Examples
    --------
    >>> split_terms("猫 猫▁好き")
    ['猫', '猫 好き']
    """
    fields = filter(None, line.rstrip("\r\n").split(" "))
    return [_ESCAPED.sub(lambda match: _MEANINGS[match[0]], field) for field in fields]


def _wakati_lines(maker: TokenMaker, texts: list[str]) -> list[str]:
    """Copy each word and the character after it, which then becomes a separator."""
    _, _, starts, ends, bounds = maker.words(texts)
    sizes = ends - starts + 1
    edges = np.concatenate([[0], sizes.cumsum()])
    written = gathered("\n".join(texts), starts, sizes)
    written[_IS_SPACE.take(written, mode="clip")] = ord(INNER_SPACE)
    written[edges[1:] - 1] = ord(" ")
    words = str(written.data, "utf-32-le")
    lines = pairwise(edges.take(bounds).tolist())
    return [words[start : end - 1] if end > start else "" for start, end in lines]


def _with_tokens(
    tokenizer: Tokenizer, texts: Iterable[str], n_jobs: int | None
) -> Iterator[tuple[str, list[Token]]]:
    behind, ahead = tee(as_texts(texts))
    return zip(behind, tokenizer.tokenize_batch(ahead, n_jobs=n_jobs), strict=True)


def _records(tokens: list[Token]) -> list[dict[str, Any]]:
    return list(map(Token._asdict, tokens))


def _json_line(text: str, tokens: list[Token]) -> str:
    return "".join(_json_pieces(text, tokens, end=""))


def _json_pieces(text: str, tokens: list[Token], end: str = "\n") -> Iterator[str]:
    import json

    encode = json.JSONEncoder(ensure_ascii=False).encode
    piece = f'{{"text": {encode(text)}, "tokens": ['
    for at in range(0, len(tokens), _TOKENS_AT_ONCE):
        if at:
            yield piece
            piece = ", "
        piece += encode(_records(tokens[at : at + _TOKENS_AT_ONCE]))[1:-1]
    yield f"{piece}]}}{end}"


def _table(tokens: list[Token]) -> str:
    if not tokens:
        return ""
    rows = [_TABLE_COLUMNS] + [
        (t.surface, t.lemma, t.normalized, t.reading or "-", t.upos, ",".join(t.pos))
        for t in tokens
    ]
    *padded, last = zip(*rows, strict=True)
    lines = map("  ".join, zip(*map(_aligned, padded), last, strict=True))
    return "\n".join(lines) + "\n"


def _aligned(cells: Iterable[str]) -> list[str]:
    shown = [cell if cell.isprintable() else escaped(cell) for cell in cells]
    widths = list(map(display_width, shown))
    widest = min(max(widths), _WIDEST_COLUMN)
    return [cell + " " * (widest - width) for cell, width in zip(shown, widths, strict=True)]


def escaped(cell: str) -> str:
    """Keep control characters from acting on a terminal."""
    return re.sub(_CONTROL, lambda match: ascii(match[0])[1:-1], cell)


def _conllu(sentence: list[Token], touching: set[int]) -> str:
    text = "".join(token.surface + " " * (token.end not in touching) for token in sentence)
    lines = [f"# text = {_one_line(text)}"]
    for place, token in enumerate(sentence, 1):
        notes = [f"Reading={_one_line(token.reading).replace('|', '｜')}"] if token.reading else []
        if token.end in touching:
            notes.append("SpaceAfter=No")
        notes.append(f"TokenRange={token.start}:{token.end}")
        lines.append(
            f"{place}\t{_one_line(token.surface)}\t{_one_line(token.lemma) or '_'}\t"
            f"{token.upos}\t{'-'.join(token.pos) or '_'}\t_\t_\t_\t_\t{'|'.join(notes)}"
        )
    return "\n".join(lines) + "\n"


def _sentences(text: str, tokens: list[Token]) -> Iterator[list[Token]]:
    """Group tokens by the sentence in which they start."""
    from janlp.text.sentences import sentence_spans

    ends = [end for _, end in sentence_spans(text)[:-1]]
    cuts = np.searchsorted([token.start for token in tokens], ends).tolist()
    return filter(None, (tokens[a:b] for a, b in pairwise([0, *cuts, len(tokens)])))


def _one_line(text: str) -> str:
    """Leave only single spaces, since some readers take two for the end of a column."""
    return " ".join(text.split())
