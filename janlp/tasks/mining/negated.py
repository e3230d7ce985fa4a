"""Where words are negated in a few of many texts, without cutting those again."""

from functools import cache

import numpy as np

from janlp.arrays import Ids
from janlp.document.document import DocumentBlock, Documents, Words
from janlp.document.expressions import Expressions, listed_expressions
from janlp.document.grammar import grammar
from janlp.document.joining import Joining
from janlp.engines.table import END_OF_TEXT
from janlp.terms.analyzer import Analyzer


def negations_in(
    documents: Documents, rows: np.ndarray, text_starts: np.ndarray, analyzer: Analyzer
) -> np.ndarray:
    """Return where each negated word of the texts at `rows` ends, and where its negation does.

    The places follow `text_starts`, in order, after a first pair of zeros.
    """
    joining = _negating(analyzer.compounds, analyzer.set_words)
    is_chosen = np.zeros(len(text_starts), bool)
    is_chosen[rows] = True
    found, first = [np.zeros((2, 1), np.int64)], 0
    for document in documents.blocks:
        own, first = slice(first, first + len(document)), first + len(document)
        ids, kept = _texts_that_may_deny(document, is_chosen[own])
        if kept.size:
            words = Words(document, *joining.on(document.table).apply(ids))
            found.append(_negation_ends(words, text_starts[own][kept]))
    return np.concatenate(found, axis=1)


@cache
def _negating(compounds: bool, set_words: bool) -> Joining:
    """Join words as a table does, but for blank answers: わかりません negates わかる."""
    options = ["mending", "negation", *["compounds"] * compounds, *["set_words"] * set_words]
    listed = listed_expressions([], options, None)
    assert listed is not None
    kinds = {word: kind for word, kind in listed.kinds.items() if word not in listed.whole_texts}
    return Joining(options, Expressions(kinds, None, listed.set_words))


def _texts_that_may_deny(document: DocumentBlock, is_chosen: np.ndarray) -> tuple[Ids, np.ndarray]:
    """Return the words of the chosen texts that have a negator, and the positions of those."""
    ids = np.append(document.words().ids, np.int32(END_OF_TEXT))
    sizes = np.diff((ids == END_OF_TEXT).nonzero()[0], prepend=-1)
    ids, sizes = ids[is_chosen.repeat(sizes)], sizes[is_chosen]
    negators = grammar("negation").any_negative.finditer(
        Words(document, ids, ()).classes("negation")
    )
    denies = np.zeros(len(sizes), bool)
    denies[sizes.cumsum().searchsorted([each.start() for each in negators], "right")] = True
    return ids[denies.repeat(sizes)], is_chosen.nonzero()[0][denies]


def _negation_ends(words: Words, text_starts: np.ndarray) -> np.ndarray:
    """Return where each negated word and its negation end, if the texts have `text_starts`."""
    lasts = dict(zip(*(each.tolist() for each in words.negated), strict=True))
    lasts |= {verb: lasts[head] for head, _, verb in words.negations}
    pairs = np.array(sorted(lasts.items()), np.int64).reshape(-1, 2).T
    ends, breaks = words.table.ends(words.ids), (words.ids == END_OF_TEXT).nonzero()[0]
    moves = text_starts - np.append(0, ends[breaks[:-1]])
    return ends[pairs] + moves[breaks.searchsorted(pairs[0])]
