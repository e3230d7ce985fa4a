"""From the weights of features to the words of a text that a reader can judge."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from html import escape
from typing import NamedTuple

import numpy as np

from janlp.engines.table import Positions
from janlp.tasks.classifier_features import Floats, Row, TextFeatures
from janlp.tasks.labels import Label
from janlp.terms.negation import SUFFIX
from janlp.terms.pos import PRESETS
from janlp.terms.word_lists import built_in_lines
from janlp.text.highlight import highlight_html

Effects = Callable[[Row], Floats]
"""Gives what each feature of a row adds to the score of one class."""

_FOR, _AGAINST = "255,140,0", "30,144,255"


class Evidence(NamedTuple):
    """One use of a term, at `text[start:end]`. A positive weight speaks for the label."""

    term: str
    start: int
    end: int
    weight: float


@dataclass(frozen=True)
class Explanation:
    """The result of `Classifier.explain`. A notebook shows it as highlighted text.

    Attributes
    ----------
    text : str
    label : str, int or bool
    probability : float
        Of that label.
    terms : list of Evidence
        `(term, start, end, weight)`, the strongest first, whether for or against.
    rest : float
        The weight of all that is not in `terms`. With theirs, it adds up to the label's score.
    """

    text: str = field(repr=False)
    label: Label
    probability: float
    terms: list[Evidence]
    rest: float

    def __str__(self) -> str:
        lines = [f"{e.weight:+.3f}  {e.term}  [{e.start}:{e.end}]" for e in self.terms]
        return "\n".join([f"{self.label} ({self.probability:.1%})", *lines])

    def _repr_html_(self) -> str:
        strongest = max((abs(each.weight) for each in self.terms), default=1)
        spans = []
        for term, start, end, weight in self.terms:
            opacity = 0.1 + 0.6 * abs(weight) / strongest
            colour = f"rgba({_FOR if weight > 0 else _AGAINST},{opacity:.2f})"
            spans.append((start, end, colour, f"{term} {weight:+.3f}"))
        return (
            f'<p class="tex2jax_ignore mathjax_ignore"><b>{escape(str(self.label))}</b> '
            f"({self.probability:.1%})</p>{highlight_html(self.text, spans)}"
        )


class Words(NamedTuple):
    """The terms of one text, each with its share of a score."""

    terms: list[str]
    starts: Positions
    ends: Positions
    weights: Floats
    is_content: list[bool]


def weigh_words(features: TextFeatures, text: str, effects: Effects) -> Words:
    """Spread each feature's effect evenly over the characters it covers, and sum it by term."""
    block = features.analyzer.built.block([text], places=True)
    assert block.places is not None
    terms, (starts, ends, kinds) = next(block.lists()), block.places
    row = features.row(text)
    uses = features.uses(text, terms, starts, ends)
    at = row.columns.searchsorted(uses.columns)
    shares = effects(row).take(at) / np.bincount(at).take(at)
    shares /= np.maximum(uses.ends - uses.starts, 1)
    size = len(text) + 1
    slopes = np.bincount(uses.starts, shares, size) - np.bincount(uses.ends, shares, size)
    totals = np.append(0, slopes.cumsum().cumsum())
    stop_words = _stop_words()
    is_content = [
        chr(kind) in PRESETS["content"] and term.removesuffix(SUFFIX) not in stop_words
        for term, kind in zip(terms, kinds.tolist(), strict=True)
    ]
    return Words(terms, starts, ends, totals[ends] - totals[starts], is_content)


def strongest_terms(words: Words, k: int) -> list[Evidence]:
    order = (-abs(words.weights)).argsort(kind="stable")[:k].tolist()
    return [
        Evidence(words.terms[i], int(words.starts[i]), int(words.ends[i]), float(words.weights[i]))
        for i in order
        if words.weights[i]
    ]


def rank_terms(texts: Iterable[Words]) -> list[tuple[str, float]]:
    """Return the content words that add to the texts' scores, by how much they add on average."""
    totals: defaultdict[str, float] = defaultdict(float)
    count = 0
    for words in texts:
        count += 1
        for term, weight, shown in zip(
            words.terms, words.weights.tolist(), words.is_content, strict=True
        ):
            if shown:
                totals[term] += weight
    ranked = sorted(totals.items(), key=lambda item: -item[1])
    return [(term, total / count) for term, total in ranked if total > 0]


@cache
def _stop_words() -> frozenset[str]:
    lists = built_in_lines("stop_words_japanese") + built_in_lines("stop_words_english")
    return frozenset(word for line in lists for word in line)
