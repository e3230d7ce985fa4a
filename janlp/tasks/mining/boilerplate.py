"""Dropping the signatures and footers that many texts share."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import Any

from janlp.document.set_words import non_answers
from janlp.document.spellings import match_key
from janlp.features.arguments import check_count
from janlp.tasks.mining.footer_signs import Sign, may_open_footer, sign_in_letters, signs_of
from janlp.text.inputs import as_texts

# A piece is a line or, as files often lose their line breaks, a sentence of one.
_PIECE = re.compile(r"[^\s。！][^\r\n。！]*[。！？]*[」』）)]*|[。！]+")
_TEXTS_FOR_EACH_SHARED = 500
# An article, and a passage that its outlet pastes into many, have at least so many characters.
_ARTICLE, _PASSAGE, _MANY = 300, 40, 10
_ALWAYS, _OFTEN, _SELDOM = 0.8, 0.3, 0.1

_Pieces = tuple[str, ...]


def remove_boilerplate(texts: Iterable[Any], *, min_texts: int | None = None) -> list[str]:
    """Return `texts` without the signatures, footers and notices that many of them share.

    A shared line or sentence goes only if it shows that it is one: it is a set greeting or notice,
    an address or a credit, it always stands below one, or it is pasted into many long articles. An
    answer stays however many people gave it, and no text is left empty.

    Parameters
    ----------
    texts : iterable of str
        A missing value becomes an empty text.
    min_texts : int, optional
        How many different texts must share a line. By default one in 500, and at least 3.

    Examples
    --------
    >>> answers = ["部屋が広い", "特になし", "特になし", "また来たい"]
    >>> remove_boilerplate([f"{answer}\\n\\niPhoneから送信" for answer in answers]) == answers
    True
    """
    check_count("min_texts", min_texts, least=2, optional=True)
    texts = list(as_texts(texts))
    pieces = {text: tuple(map(_key, _PIECE.findall(text))) for text in dict.fromkeys(texts)}
    # Copies count once, though they differ in a date or a ticket's number.
    different = {re.sub(r"\d+", "0", "\n".join(own)): own for own in pieces.values() if own}
    least = min_texts or max(3, len(different) // _TEXTS_FOR_EACH_SHARED)
    counts = Counter(chain.from_iterable(map(set, different.values())))
    alone = Counter(own[0] for text in texts if len(own := pieces[text]) == 1)
    shared = {
        piece: count
        for piece, count in counts.items()
        if count >= least and not _is_answer(piece, alone[piece] / count)
    }
    boilerplate = _boilerplate(list(different.values()), shared)
    cut = {
        text: _without(text, _dropped(own, boilerplate, shared))
        for text, own in pieces.items()
        if not boilerplate.isdisjoint(own)
    }
    return [cut.get(text, text) for text in texts]


def _key(piece: str) -> str:
    return "".join(piece.split())


def _is_answer(piece: str, alone: float) -> bool:
    """`alone` is how often it is a whole text, for each text that has it."""
    is_stock = match_key(piece.rstrip("。！")) in non_answers()
    return (is_stock or alone > _SELDOM) and not sign_in_letters(piece)


def _boilerplate(texts: list[_Pieces], shared: dict[str, int]) -> set[str]:
    """Return the shared pieces that are signs of a footer, or that nearly always stand by one."""
    openers = set(filter(may_open_footer, shared))
    runs, passages = Counter[_Pieces](), Counter[_Pieces]()
    for own in texts:
        if shared.keys().isdisjoint(own):
            continue
        is_article = sum(len(piece) for piece in own if piece not in shared) >= _ARTICLE
        for run in set(_runs(own, shared)):
            if not openers.isdisjoint(run):
                runs[run] += 1
            if is_article and len(run) > 1 and sum(map(len, run)) >= _PASSAGE:
                passages[run] += 1
    many = min(_MANY, _OFTEN * len(texts))
    endings = Counter(own[-1] for own in texts if len(own) > 1 and own[-1] in shared)
    closers = {piece for piece, count in endings.items() if count >= _OFTEN * len(texts)}
    remarks = {piece for piece, count in shared.items() if piece[0] == "※" and count >= many}
    signs = signs_of(sorted(set(chain(*runs, *passages, closers, remarks, openers))))

    found = set(filter(sign_in_letters, shared))
    found |= {piece for piece in openers if signs[piece] is Sign.HEADING}
    found |= {piece for piece in closers if signs[piece] is Sign.NAME}
    found |= {piece for piece in remarks if signs[piece] not in (Sign.OPINION, Sign.REQUEST)}
    inside = Counter[str]()
    for run, count in (runs | passages).items():
        pieces = set(_footer(run, signs))
        # A table's rows are no passage. People who campaign paste one too, and ask for something.
        if (
            run in passages
            and any(piece[-1] in "。！" for piece in run)
            and Sign.REQUEST not in map(signs.get, run)
        ):
            pieces |= {piece for piece in run if shared[piece] >= many}
        inside.update(dict.fromkeys(pieces, count))
    return found | {piece for piece, count in inside.items() if count >= _ALWAYS * shared[piece]}


def _runs(pieces: _Pieces, shared: dict[str, int]) -> Iterator[_Pieces]:
    """Yield each run of shared pieces after the first piece, which is taken for the writer's."""
    for is_shared, run in groupby(pieces[1:], shared.__contains__):
        if is_shared:
            yield tuple(run)


def _footer(run: _Pieces, signs: dict[str, Sign]) -> Iterator[str]:
    """Yield the pieces of a run that belong to its footer."""
    own = [signs[piece] for piece in run]
    kinds = {Sign.NAME} if Sign.HEADING in own else set()
    for piece, sign in zip(run, own, strict=True):
        if sign is Sign.RULE:
            kinds |= {Sign.NAME, Sign.LABEL}
        if sign is Sign.HEADING or (sign is Sign.RULE and Sign.HEADING in own):
            kinds |= {Sign.LABEL, Sign.SENTENCE}
        if sign in kinds:
            yield piece


def _dropped(pieces: _Pieces, boilerplate: set[str], shared: dict[str, int]) -> list[bool]:
    """Flag the pieces of one text that go."""
    flags = [piece in boilerplate for piece in pieces]
    if all(flags):  # What the fewest texts share is then the writer's own.
        fewest = min(shared[piece] for piece in pieces)
        return [shared[piece] > fewest for piece in pieces]
    return flags


def _without(text: str, dropped: Sequence[bool]) -> str:
    """Cut those pieces out, and the lines that held nothing else."""
    if not any(dropped):
        return text
    flags, lines = iter(dropped), []
    for line in re.split(r"(?<=\n)|(?<=\r)(?!\n)", text):
        rest = _PIECE.sub(lambda piece: "" if next(flags) else piece[0], line)
        if rest.strip() or not line.strip():
            lines.append(rest)
    return "".join(lines).strip()
