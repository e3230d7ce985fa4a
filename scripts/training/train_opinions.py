"""Train the models of `sentiment` and `opinions`, on janlp's own clauses.

python scripts/training/train_opinions.py DATA
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from zlib import crc32

import numpy as np
from fitting import analyzer, data_folder, fit, fit_ranking, matrix, rivals, save
from opinion_examples import Labelled, Opinion, labelled_texts, rated_texts
from scipy import sparse

from janlp.tasks.sentiment.categories import CATEGORIES, CATEGORY_NUMBERS
from janlp.tasks.sentiment.facts import DecisionWords, SidedModel, Sides, decisions_in
from janlp.tasks.sentiment.findings import CATEGORY_MODEL, category_sides
from janlp.tasks.sentiment.judging import (
    KIND_MODEL,
    NOTHING,
    TRAINED_BOUND,
    WEIGHT_MODEL,
    Judgement,
    reading,
)
from janlp.tasks.sentiment.lexicon import built_in_lexicon
from janlp.tasks.sentiment.targets import ALONE, INSIDE, NONE, OWNED, TARGET_MODEL, Choices, Targets

KINDS = ["praise", "complaint", "request"]
FOLDS = 3
_TEXTS_AT_ONCE = 4000
_BOUND_SCALE = 10  # So large a feature is hardly held back by the penalty.


class Batch:
    """Some labelled texts, as one tokenizer cuts them. Offsets count through all of the texts."""

    def __init__(self, texts: Sequence[Labelled], tokenizer: str, weight: float = 1) -> None:
        self.texts, own = texts, reading(analyzer(tokenizer))
        block = own.document([each.text for each in texts])
        self.judgement = Judgement(own, built_in_lexicon(own), block)
        self.clauses = clauses = self.judgement.clauses
        self.shifts = np.array([0, *accumulate(len(each.text) + 1 for each in texts)])
        every = np.arange(len(clauses.ids))
        self.starts = clauses.spans(every, every)[0] + self.shifts[clauses.rows[clauses.of_words]]
        self.weights = weight * np.array([each.weight for each in texts])
        self.rows = self.judgement.rows
        self.folds = np.array([crc32(each.text.encode()) % FOLDS for each in texts])
        self.opinions = dict(sorted(dict(self._opinions()).items()))
        """By the clause that holds each."""

    def word_at(self, offset: int) -> int:
        return self.starts.searchsorted(offset, "right") - 1

    def _opinions(self) -> Iterator[tuple[int, Opinion]]:
        clauses, judged = self.clauses, set(self.judgement.judged.tolist())
        is_condition = clauses.are("IF_LINK")[clauses.tails] & (clauses.heads >= 0)
        for shift, text in zip(self.shifts, self.texts, strict=False):
            for each in text.opinions or ():
                first, last = (
                    self.word_at(shift + at) for at in (each.predicate[0], each.predicate[1] - 1)
                )
                inside = range(clauses.of_words[last], clauses.of_words[first] - 1, -1)
                if (at := next((at for at in inside if at in judged), None)) is not None:
                    if each.kind == "request" and is_condition[at] and clauses.heads[at] in judged:
                        at = clauses.heads[at]
                    targets = [
                        (self.word_at(shift + a), self.word_at(shift + b - 1))
                        for a, b in each.targets
                    ]
                    yield int(at), each._replace(targets=targets)

    def kinds(self) -> np.ndarray:
        """Of each judged clause, and -1 where its text has no such labels."""
        kinds = np.full(len(self.clauses), NOTHING)
        kinds[list(self.opinions)] = [KINDS.index(each.kind) for each in self.opinions.values()]
        has_labels = np.array([each.opinions is not None for each in self.texts])
        return np.where(has_labels[self.rows], kinds[self.judgement.judged], -1)

    def targets(self) -> Targets:
        """Return the finder of the targets of `opinions`."""
        kinds = np.array([KINDS.index(each.kind) for each in self.opinions.values()])
        return Targets(self.judgement, np.array(list(self.opinions)), kinds)


def batches(texts: list[Labelled]) -> Iterator[Batch]:
    """Yield each text as UniDic cuts it, and once more as Sudachi or IPADIC does."""
    others = ["sudachi-C", "ipadic", "sudachi-A", "ipadic", "sudachi-C"]
    shares = [(name, texts[at :: len(others)], 0.5) for at, name in enumerate(others)]
    for name, own, weight in ("unidic", texts, 1), *shares:
        for start in range(0, len(own), _TEXTS_AT_ONCE):
            yield Batch(own[start : start + _TEXTS_AT_ONCE], name, weight)


def places(model: SidedModel, sides: Sides) -> np.ndarray:
    return model.places(model.facts(sides, decisions_in(sides))).T


def features(model: SidedModel, sides: Sides, words: DecisionWords) -> sparse.csr_matrix:
    own, of_words = matrix(model, places(model, sides)), places(model.of_words, words.sides)
    return own + summed(matrix(model, of_words), words.owners, own.shape[0])


def summed(rows: sparse.csr_matrix, owners: np.ndarray, count: int) -> sparse.csr_matrix:
    adding = np.ones(len(owners)), (owners, np.arange(len(owners)))
    return sparse.csr_matrix(adding, (count, len(owners))) @ rows


def train_kinds(groups: list[Batch], cost: float = 0.015) -> None:
    """Each batch is also given the scores of models that have not learned its own texts."""
    own = [each.judgement for each in groups]
    rows = sparse.vstack([features(KIND_MODEL, each.sides, each.own_words) for each in own], "csr")
    kinds = np.concatenate([each.kinds() for each in groups])
    weights = np.concatenate([each.weights[each.rows] for each in groups])
    folds = np.concatenate([each.folds[each.rows] for each in groups])

    def fitted(is_used: np.ndarray) -> list[np.ndarray]:
        used, answers = rows[is_used], kinds[is_used]
        return [fit(used, answers == kind, weights[is_used], cost) for kind in range(len(KINDS))]

    save(KIND_MODEL, fitted(kinds >= 0))
    scores = np.zeros((len(kinds), len(KINDS)), np.float32)
    for is_held in (folds == fold for fold in range(FOLDS)):
        scores[is_held] = rows[is_held] @ np.column_stack(fitted((kinds >= 0) & ~is_held))
    stops = np.cumsum([len(each.rows) for each in own])
    for judgement, its_scores in zip(own, np.split(scores, stops[:-1]), strict=True):
        judgement.scores = its_scores


def train_weights(groups: list[Batch], cost: float = 0.002) -> None:
    """A text's sum has to lie past one bound or between both. A rating tells only its side of 0."""
    parts = [
        summed(features(WEIGHT_MODEL, own.weight_sides, own.own_words), own.rows, len(own.block))
        for own in (each.judgement for each in groups)
    ]
    labels = np.array([text.label for each in groups for text in each.texts])
    weights = np.concatenate([each.weights for each in groups])
    is_rated = np.isin(labels, ["satisfied", "dissatisfied"])
    judged, rated = (~is_rated).nonzero()[0], is_rated.nonzero()[0]
    texts = np.concatenate([judged, judged, rated])
    bounds = np.repeat([-1, 1, 0], [len(judged), len(judged), len(rated)]) * _BOUND_SCALE
    answers = (
        labels[judged] == "positive",
        labels[judged] != "negative",
        labels[rated] == "satisfied",
    )
    rows = sparse.hstack([sparse.vstack(parts, "csr")[texts], bounds[:, None]], "csr")
    found = fit(rows, np.concatenate(answers), weights[texts], cost)
    save(WEIGHT_MODEL, [found[:-1] * TRAINED_BOUND / (_BOUND_SCALE * found[-1])])


def are_labelled(batch: Batch, choices: Choices) -> np.ndarray:
    """Flag the choices that are the labelled target, or the last of a list."""
    spans = np.array([max(each.targets, default=(-1, -1)) for each in batch.opinions.values()])
    (firsts, lasts), forms = spans[choices.owners].T, choices.forms
    opening, closing = batch.clauses.of_words[firsts], batch.clauses.of_words[lasts]
    is_there = (lasts >= 0) & (closing == choices.clauses) & (forms != NONE)
    fits = np.where(
        forms == INSIDE, choices.firsts <= lasts, (forms == OWNED) == (opening < closing)
    )
    is_right = (is_there & fits) | ((lasts < 0) & (forms == NONE))
    # Where its owner is not on offer, the noun alone is right enough.
    lacks = np.bincount(choices.owners, is_right)[choices.owners] == 0
    return is_right | (lacks & is_there & (forms == ALONE))


def train_targets(groups: list[Batch], cost: float = 0.005) -> None:
    parts = []
    for batch in groups:
        finder = batch.targets()
        choices = finder.choices()
        own, is_right = places(TARGET_MODEL, finder.sides(choices)), are_labelled(batch, choices)
        weights = batch.weights[batch.clauses.rows[choices.clauses]]
        parts.append(rivals(own, choices.owners, is_right, weights))
    right, wrong, weights = map(np.concatenate, zip(*parts, strict=True))
    save(TARGET_MODEL, [fit_ranking(TARGET_MODEL, right, wrong, weights, cost)])


def train_categories(groups: list[Batch], cost: float = 0.02) -> None:
    parts = []
    for batch in groups:
        own, finder = np.array(list(batch.opinions)), batch.targets()
        judged = batch.judgement.judged.searchsorted(own)
        rows = features(
            CATEGORY_MODEL, *category_sides(batch.judgement, judged, finder.kinds, finder.best())
        )
        answers = np.array(
            [CATEGORY_NUMBERS.get(each.category, -1) for each in batch.opinions.values()]
        )
        has_one = answers >= 0
        parts.append(
            (rows[has_one], answers[has_one], batch.weights[batch.clauses.rows[own]][has_one])
        )
    rows, *others = zip(*parts, strict=True)
    rows, (answers, weights) = sparse.vstack(rows, "csr"), map(np.concatenate, others)
    save(
        CATEGORY_MODEL,
        [fit(rows, answers == each, weights, cost) for each in range(len(CATEGORIES))],
    )


def main(data: Path) -> None:
    labelled, rated = list(batches(labelled_texts(data, "train"))), list(batches(rated_texts(data)))
    train_kinds(labelled + rated)
    train_weights(labelled + rated)
    labelled = [each for each in labelled if each.opinions]
    train_targets(labelled)
    train_categories(labelled)


if __name__ == "__main__":
    main(data_folder(__doc__))
