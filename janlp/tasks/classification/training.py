"""Training a classifier, with its regularization, mix and probabilities set on held-out texts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from janlp.arrays import Floats, Positions
from janlp.errors import ArgumentError, LimitError
from janlp.tasks.classification.calibration import (
    Answers,
    first_guess,
    fit_factors,
    fit_mix,
    is_clearly_better,
)
from janlp.tasks.classification.explanation import rank_terms
from janlp.tasks.classification.features import TextFeatures, fit_features
from janlp.tasks.classification.fitted import Fitted
from janlp.tasks.classification.folds import FOLDS, deal_spare_rows, number_copies
from janlp.tasks.classification.labels import Label, Targets
from janlp.tasks.classification.models import (
    MAX_CELLS,
    Examples,
    LinearModel,
    Model,
    fit_model,
    fit_on_vectors,
    fit_svms,
    side_by_side,
)
from janlp.tasks.classification.reading import ReadTexts, read_texts
from janlp.terms.analyzer import Analyzer

# The values of C to choose from: for labels that overlap, and for those that texts give away.
_SVM_COSTS = (0.7, 4.0)
_CHOSEN_FROM = 100  # Fewer texts seldom tell the two apart.
_ENCODER_COST = 2.0
# With fewer texts, how a class's features are scaled is partly chance, so a plain SVM on
# the characters joins in.
_FEW_TEXTS = 1_000
_ENOUGH_HELD_OUT = 1_000
_GUESSED_FROM = 500
# On a matrix with more values than this, the held-out model trains on half as many rows.
_MANY_VALUES = 10_000_000


_Fit = Callable[[Examples, Sequence[float]], Sequence[Any]]
Trials = dict[int, "_Folds"]
"""What held-out texts have shown, for each choice among classes."""


class _Head(NamedTuple):
    """What is learned for one choice among classes. The fields are those of `Fitted`."""

    model: Model
    meaning: LinearModel | None
    factors: Floats
    blank: Floats


class _Member(NamedTuple):
    """One model of a mix."""

    model: Any
    scores: Floats
    """Of the held-out texts, by copies of the model that were trained without them."""
    guess: float
    """What its scores are likely to need multiplying by, to be log odds."""


@dataclass(frozen=True)
class Trainer:
    """A classifier's checked settings."""

    model: Any
    analyzer: Analyzer
    characters: bool
    encoder: Any
    n_jobs: int | None
    seed: int

    def learn(
        self,
        texts: Sequence[str],
        vectors: Floats | None,
        classes: list[Label],
        targets: Targets,
        weights: Floats,
    ) -> Fitted:
        """Learn from checked texts, their encoder's vectors and positive weights.

        Every class has a text.
        """
        read = self.read(texts)
        kinds, (features, matrix) = read.kinds, fit_features(read, self.n_jobs)
        del read  # Training needs the memory.
        copies = number_copies(texts, self.analyzer)
        fitted = self.train(features, matrix, vectors, copies, classes, targets, weights, {})
        if fitted.several:
            members = sparse.csr_matrix(targets.T, dtype=np.float32)
        else:
            members = sparse.identity(len(classes), np.float32, "csr")[targets].T.tocsr()
        return replace(fitted, top_terms=rank_terms(features, fitted.model, kinds, matrix, members))

    def read(self, texts: Sequence[str]) -> ReadTexts:
        return read_texts(texts, self.analyzer, self.characters, self.n_jobs)

    def train(
        self,
        features: TextFeatures,
        matrix: sparse.csr_matrix,
        vectors: Floats | None,
        copies: Positions,
        classes: list[Label],
        targets: Targets,
        weights: Floats,
        trials: Trials,
    ) -> Fitted:
        """Learn all but the top terms.

        `trials` keeps the held-out scores of a large set. Given again with a like set of the same
        classes, it saves every fit but the last.
        """
        if not matrix.nnz:
            cause = "" if self.characters else ", or the analyzer keeps none of their words"
            raise ArgumentError(f"there is nothing to learn from: all texts are empty{cause}")
        if len(classes) * matrix.shape[1] > MAX_CELLS:
            raise LimitError(
                f"{len(classes):,} classes by {matrix.shape[1]:,} features is more than "
                f"{MAX_CELLS:,} weights; check that the labels are the right column, or pass "
                "characters=False"
            )
        weights = weights / weights.max()
        weights /= weights.mean()
        is_known = np.diff(matrix.indptr) > 0
        if vectors is not None:
            is_known |= vectors.any(1)
        if len(targets) < _FEW_TEXTS:  # Here one text sways them, so each set has its own.
            trials = {}

        def choose(choice: int, labels: Positions) -> _Head:
            examples = Examples(matrix, labels, weights)
            if labels.all():
                return _always_yes(matrix, vectors)
            if choice not in trials:
                trials[choice] = _Folds(examples, copies, is_known, self.seed)
            return self._head(features, examples, vectors, is_known, trials[choice])

        if several := targets.ndim == 2:
            heads = [choose(i, column.astype(np.int64)) for i, column in enumerate(targets.T)]
            models, meanings, factors, blanks = zip(*heads, strict=True)
            meaning = None if vectors is None else side_by_side(meanings)
            head = _Head(side_by_side(models), meaning, np.array(factors), np.array(blanks)[:, 1])
        else:
            head = choose(0, targets)
        return Fitted(classes, several, features, self.encoder, *head, top_terms=[])

    def _head(
        self,
        features: TextFeatures,
        examples: Examples,
        vectors: Floats | None,
        is_known: np.ndarray,
        folds: "_Folds",
    ) -> _Head:
        _, labels, weights = examples
        members = self._word_members(features, examples, folds)
        if vectors is not None:
            on_vectors = examples._replace(matrix=vectors)
            members.append(folds.train("meaning", fit_on_vectors, on_vectors, [_ENCODER_COST]))
        if vectors is None and not self._is_svm:
            # A model of the user's choice keeps its own predictions.
            (model, scores, guess), meaning = members[0], None
        else:
            model, meaning, scores, guess = _mixed(members, folds.answers, vectors is not None)
        factors = fit_factors(scores, folds.answers, guess)
        # For a text with nothing known: the labels of empty texts, or failing those, of all texts.
        shares = np.bincount(labels, weights * (~is_known + 1 / len(labels)))
        logs = np.log(shares)
        return _Head(model, meaning, factors, (logs - logs.mean()) / factors[logs.argmax()])

    @property
    def _is_svm(self) -> bool:
        return isinstance(self.model, str) and self.model == "svm"

    def _word_members(
        self, features: TextFeatures, examples: Examples, folds: "_Folds"
    ) -> list[_Member]:
        if self._is_svm:
            svms = partial(fit_svms, seed=self.seed)
            costs = _SVM_COSTS if len(examples.labels) >= _CHOSEN_FROM else _SVM_COSTS[:1]
            members = [folds.train("words", svms, examples, costs)]
            if self.characters and len(examples.labels) < _FEW_TEXTS:
                plain = partial(svms, emphasis=features.plain_characters())
                members.append(folds.train("characters", plain, examples, _SVM_COSTS[:1]))
            return members

        def fit(some: Examples, _: Sequence[float]) -> list[Any]:
            return [fit_model(self.model, some, self.seed)]

        try:
            return [folds.train("words", fit, examples, [1])]
        except ValueError:
            # Some models, such as nearest neighbours, refuse the smaller folds of a tiny set.
            folds.hold_out_nothing()
            return [folds.train("words", fit, examples, [1])]


class _Folds:
    """Enough held-out texts to judge a model by, each part with the rows to train on for it."""

    def __init__(
        self, examples: Examples, copies: Positions, is_known: np.ndarray, seed: int
    ) -> None:
        matrix, labels, weights = examples
        dealt = deal_spare_rows(labels, copies, FOLDS, seed)
        # Copies are right or wrong together, so they count as one text.
        share = 1 / np.bincount(copies)[copies]
        self._parts: list[tuple[Positions, Positions]] = []
        self._chosen: dict[str, tuple[float, Floats]] = {}
        held = labels[:0]
        for fold in range(FOLDS):
            # A text with nothing known is not scored by the model, so it says nothing about it.
            rows, others = np.flatnonzero((dealt == fold) & is_known), np.flatnonzero(dealt != fold)
            if len(rows) and share[held].sum() < _ENOUGH_HELD_OUT:
                if matrix.nnz > _MANY_VALUES:
                    others = others[deal_spare_rows(labels[others], copies[others], 2, seed) < 1]
                self._parts.append((others, rows))
                held = np.append(held, rows)
        self.answers = Answers(labels[held], (weights * share)[held])

    def hold_out_nothing(self) -> None:
        self._parts, self._chosen = [], {}
        self.answers = Answers(self.answers.labels[:0], self.answers.weights[:0])

    def train(self, name: str, fit: _Fit, examples: Examples, costs: Sequence[float]) -> _Member:
        """Fit on all examples. The cost is chosen once for each `name`, on its first examples."""
        matrix, labels, _ = examples
        if name not in self._chosen:
            self._chosen[name] = self._choose(fit, examples, costs)
        cost, scores = self._chosen[name]
        (model,) = fit(examples, [cost])
        step = 1 + len(labels) // _GUESSED_FROM
        return _Member(model, scores, first_guess(model.scores(matrix[::step]), labels[::step]))

    def _choose(
        self, fit: _Fit, examples: Examples, costs: Sequence[float]
    ) -> tuple[float, Floats]:
        """Return the first cost, or the last if that is clearly better, and its held-out scores."""
        matrix, labels, _ = examples
        parts = [np.zeros((len(costs), 0, labels.max() + 1))]
        for others, rows in self._parts:
            models, held = fit(examples.take(others), costs), matrix[rows]
            parts.append(np.array([model.scores(held) for model in models]))
        scores = np.concatenate(parts, axis=1)
        best = (
            -1 if len(costs) > 1 and is_clearly_better(scores[-1], scores[0], self.answers) else 0
        )
        return costs[best], scores[best]


def _mixed(
    members: list[_Member], answers: Answers, has_encoder: bool
) -> tuple[Model, LinearModel | None, Floats, float]:
    """Add the models up, each by how well it predicts. An encoder's is the last, and stays apart.

    Also return the sum's held-out scores, and the factor that makes them log odds.
    """
    words = len(members) - has_encoder
    models, held_out, guesses = zip(*members, strict=True)
    expected = np.array(guesses) / ([words] * words + [1] * has_encoder)
    factors, offsets = fit_mix(np.array(held_out), answers, expected)
    # The words keep their own scale.
    unit = float(factors[:words].sum())
    shares, offsets = factors / unit, offsets / unit
    scores = np.tensordot(shares, held_out, 1) + offsets
    if not isinstance(models[0], LinearModel):
        return models[0], _added(models[words:], shares[words:], offsets), scores, unit
    meaning = _added(models[words:], shares[words:], 0 * offsets) if has_encoder else None
    return _added(models[:words], shares[:words], offsets), meaning, scores, unit


def _added(models: Sequence[LinearModel], shares: Floats, offsets: Floats) -> LinearModel:
    weights = models[0].weights * float(shares[0])
    for model, share in zip(models[1:], shares[1:].tolist(), strict=True):
        weights += model.weights * share
    return LinearModel(weights, shares @ [model.bias for model in models] + offsets)


def _always_yes(matrix: sparse.csr_matrix, vectors: Floats | None) -> _Head:
    """Return the head of a label that every text has."""
    yes = np.array([-1.0, 1.0])
    meaning = None if vectors is None else _constant(vectors.shape[1], 0 * yes)
    return _Head(_constant(matrix.shape[1], yes), meaning, np.full(2, 10.0), yes)


def _constant(columns: int, scores: Floats) -> LinearModel:
    return LinearModel(np.zeros((columns, len(scores)), np.float32), scores)
