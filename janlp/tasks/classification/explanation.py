"""From the weights of features to the words of a text that a reader can judge."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from html import escape
from typing import NamedTuple

import numpy as np
from scipy import sparse

from janlp.arrays import Floats, Positions
from janlp.engines import tags
from janlp.params import public
from janlp.tasks.classification.features import TextFeatures
from janlp.tasks.classification.fitted import Fitted, TopTerms
from janlp.tasks.classification.labels import Label
from janlp.tasks.classification.models import LinearModel, Model
from janlp.terms.analyzer import Analyzer
from janlp.terms.blocks import Places
from janlp.terms.marks import NEGATED, unmarked
from janlp.terms.pos import PRESETS
from janlp.terms.word_lists import BUILT_IN_STOP_WORDS, built_in_stop_words
from janlp.text.highlight import highlight_html

_REREAD_CHARACTERS = 3_000_000
_FOR, _AGAINST = "255,140,0", "30,144,255"

MAX_TOP_TERMS = 1_000
_PROBED_TERMS = 3_000

_TELLING = PRESETS["content"] | {tags.INTERJECTION, tags.SYMBOL}
_VAGUE = {
    *(tags.PRONOUN, tags.ADNOMINAL, tags.NUMERAL, tags.ADVERB, tags.NOUN, tags.PROPER_NOUN),
    *(tags.PREFIX, tags.NOUN_SUFFIX),
}


@public
class Evidence(NamedTuple):
    """One use of a term, at `text[start:end]`. A positive weight speaks for the label."""

    term: str
    start: int
    end: int
    weight: float


@public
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
        The weight of the words and characters that are not in `terms`, and the model's bias.
    encoder : float
        The weight that came from the encoder, or 0 without one. With `rest` and the weights of
        `terms`, it adds up to the label's score.
    """

    text: str = field(repr=False)
    label: Label
    probability: float
    terms: list[Evidence]
    rest: float
    encoder: float = 0.0

    def __str__(self) -> str:
        lines = [f"{e.weight:+.3f}  {e.term}  [{e.start}:{e.end}]" for e in self.terms]
        if self.encoder:
            lines.append(f"{self.encoder:+.3f}  (from the encoder)")
        return "\n".join([f"{self.label} ({self.probability:.1%})", *lines])

    def _repr_html_(self) -> str:
        largest = max((abs(each.weight) for each in self.terms), default=1)
        spans = []
        for term, start, end, weight in self.terms:
            opacity = 0.1 + 0.6 * abs(weight) / largest
            colour = f"rgba({_FOR if weight > 0 else _AGAINST},{opacity:.2f})"
            spans.append((start, end, colour, f"{term} {weight:+.3f}"))
        encoder = f"; {self.encoder:+.3f} from the encoder" if self.encoder else ""
        return (
            f'<p class="tex2jax_ignore mathjax_ignore"><b>{escape(str(self.label))}</b> '
            f"({self.probability:.1%}){encoder}</p>{highlight_html(self.text, spans)}"
        )


def explain(fitted: Fitted, text: str, place: int | None, k: int) -> Explanation:
    """Explain the score of the class at `place`, or else of the likeliest, by `k` terms."""
    vectors = fitted.vectors([text])
    scores = fitted.scores([text], 1, vectors)
    probabilities = fitted.probabilities(scores)[0]
    place = int(probabilities.argmax()) if place is None else place
    terms = _find_evidence(fitted, text, place, k, vectors)
    encoder = 0.0
    if fitted.meaning is not None and vectors is not None and vectors.any():
        encoder = float(fitted.meaning.scores(vectors)[0, place])
    rest = float(scores[0, place]) - encoder - sum(term.weight for term in terms)
    probability = float(probabilities[place])
    return Explanation(text, fitted.classes[place], probability, terms, rest, encoder)


def _find_evidence(
    fitted: Fitted, text: str, label: int, k: int, vectors: Floats | None
) -> list[Evidence]:
    """Return the `k` uses of terms that move the score of a class most, up or down."""
    block = fitted.features.analyzer.block([text], places=True)
    terms, places = next(block.lists()), block.places
    assert places is not None
    if isinstance(fitted.model, LinearModel):
        weights = _shares(fitted.features, fitted.model.weights[:, label], text, terms, places)
    else:
        weights = _losses_without(fitted, label, text, vectors, terms, places)
    return [
        Evidence(terms[i], int(places.starts[i]), int(places.ends[i]), float(weights[i]))
        for i in strongest(abs(weights), hurdles(terms, places.kinds.tolist()), k)
    ]


def _shares(
    features: TextFeatures, weights: Floats, text: str, terms: list[str], places: Places
) -> Floats:
    """Spread what each feature adds evenly over the characters it covers, and sum it by term."""
    row = features.row(text)
    columns, starts, ends = features.uses(text, terms, places.starts, places.ends)
    at = row.columns.searchsorted(columns)
    per_use = row.values.take(at) * weights.take(columns) / np.bincount(at).take(at)
    per_character = _coverage(starts, ends, per_use / np.maximum(ends - starts, 1), len(text))
    # Where terms overlap, as an analyzer's n-grams do, they split a character's share.
    per_character /= np.maximum(_coverage(places.starts, places.ends, None, len(text)), 1)
    totals = np.append(0, per_character.cumsum())
    return totals[places.ends] - totals[places.starts]


def _coverage(starts: Positions, ends: Positions, amounts: Floats | None, length: int) -> Floats:
    steps = np.bincount(starts, amounts, length + 1) - np.bincount(ends, amounts, length + 1)
    return steps.cumsum(dtype=np.float64)


def _losses_without(
    fitted: Fitted, label: int, text: str, vectors: Floats | None, terms: list[str], places: Places
) -> Floats:
    """Score the text again without each term, and split the difference among the term's uses."""
    uses = Counter(terms)
    tried = uses.most_common(1 + _REREAD_CHARACTERS // (1 + len(text)))
    edits: dict[str, list[str]] = {term: [] for term, _ in tried}
    reached = dict.fromkeys(edits, 0)
    for term, start, end in zip(terms, places.starts.tolist(), places.ends.tolist(), strict=True):
        if term in edits:
            edits[term].append(text[reached[term] : start])
            reached[term] = end
    without = [" ".join([*parts, text[reached[term] :]]) for term, parts in edits.items()]
    # Each keeps the whole text's vector, whose weight is given apart.
    if vectors is not None:
        vectors = vectors.repeat(1 + len(without), axis=0)
    whole, *scores = fitted.scores([text, *without], 1, vectors)[:, label]
    losses = {term: (whole - s) / uses[term] for term, s in zip(edits, scores, strict=True)}
    return np.array([losses.get(term, 0) for term in terms], np.float64)


def hurdles(terms: Sequence[str], kinds: Sequence[int]) -> Floats:
    """Return the share of the strongest telling word's weight that each term needs to be shown.

    So は and です stay out of sight, while 誰 is shown where it decides a question's class.
    """
    stop_words = _stop_words()

    @cache
    def hurdle(term: str, kind: str) -> float:
        is_empty = not stop_words.isdisjoint(term.split(" ")) and not unmarked(term)[1]
        if kind in _TELLING and not is_empty:
            return 0
        return 0.5 if kind in _VAGUE else 3

    return np.array(list(map(hurdle, terms, map(chr, kinds))), np.float64)


def strongest(weights: Floats, needed: Floats, k: int) -> list[int]:
    """Return the places of the `k` largest positive weights that clear their hurdles."""
    best = weights[needed == 0].max(initial=0)
    shown = np.flatnonzero(weights > needed * best + 1e-9)
    return shown[(-weights[shown]).argsort(kind="stable")[:k]].tolist()


def rank_terms(
    features: TextFeatures,
    model: Model,
    kinds: Sequence[int],
    matrix: sparse.csr_matrix,
    members: sparse.csr_matrix,
) -> TopTerms:
    """Rank the terms by what each adds, on average, to the scores of a class's own texts.

    `members` has a row for each class, with a 1 for each of its texts.
    """
    terms = features.terms
    means = (members @ matrix[:, : len(terms)]).toarray() / members.sum(1).A
    if isinstance(model, LinearModel):
        effects = model.weights[: len(terms)]
    else:
        effects = np.zeros(means.shape[::-1])
        probed = (-means.max(0)).argsort(kind="stable")[:_PROBED_TERMS]
        alone = [terms[i].replace(NEGATED, "ではない") for i in probed]
        scores = np.concatenate(list(map(model.scores, features.blocks(["", *alone], 1))))
        effects[probed] = scores[1:] - np.median(scores, axis=0)
    needed = hurdles(terms, kinds)
    return [_top_words(features.analyzer, terms, weights, needed) for weights in means * effects.T]


def _top_words(
    analyzer: Analyzer, terms: list[str], weights: Floats, needed: Floats
) -> list[tuple[str, float]]:
    """Return one class's top terms, with a word's spellings added up under the strongest."""
    firsts: dict[object, int] = {}
    totals = np.zeros(len(terms))
    for i in strongest(weights, 0 * needed, 2 * MAX_TOP_TERMS):
        totals[firsts.setdefault(analyzer.word_key(terms[i]), i)] += weights[i]
    return [(terms[i], float(totals[i])) for i in strongest(totals, needed, MAX_TOP_TERMS)]


@cache
def _stop_words() -> frozenset[str]:
    return frozenset(built_in_stop_words(BUILT_IN_STOP_WORDS))
