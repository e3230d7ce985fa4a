"""The models that turn features into a score for each class, and how each is fitted."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.svm import LinearSVC
from sklearn.utils.validation import has_fit_parameter

from janlp.arrays import Floats, Positions
from janlp.errors import ArgumentError, LimitError
from janlp.features.unit_vectors import unit_rows

MAX_CELLS = 1_000_000_000
_PROBED_ROWS = 200
_LEAST_PROBABILITY = 1e-3
_SMOOTHING = 0.05
_LEAST_SCALE = 0.5
# More passes of the SVM change hardly any prediction, and over this many values they are slow.
_TOLERANCE, _TOLERANCE_OF_MANY, _MANY_VALUES = 0.3, 1.0, 5_000_000
# SVMs on fewer values than this share a fit, since scikit-learn's checks outlast their training.
_FEW_VALUES, _SVMS_A_FIT = 40_000, 16


class Examples(NamedTuple):
    """Rows to learn from. `labels` are class numbers, and every class has a row."""

    matrix: Any
    """Sparse for features, and dense for an encoder's vectors."""
    labels: Positions
    weights: Floats
    """How much each row counts; 1 on average."""

    def take(self, rows: Positions) -> "Examples":
        return Examples(self.matrix[rows], self.labels[rows], self.weights[rows])

    def balanced_weights(self) -> Floats:
        """Return the weights, raised for rare classes as if all had as many rows."""
        sizes = np.bincount(self.labels)
        return self.weights * (sizes.mean() / sizes)[self.labels]


class LinearModel(NamedTuple):
    """Scores are `matrix @ weights + bias`."""

    weights: Floats
    bias: Floats

    @classmethod
    def centred(cls, weights: Floats, bias: Floats) -> Self:
        """Make scores add up to zero over the classes. `weights` may be changed in place."""
        # On short rows, `mean` takes several times as long.
        weights -= np.einsum("ij->i", weights)[:, None] / weights.shape[1]
        weights = np.ascontiguousarray(weights, np.float32)
        return cls(weights, (bias - bias.mean()).astype(np.float64))

    def scores(self, matrix: Any) -> Floats:
        return matrix @ self.weights + self.bias


class OpaqueModel(NamedTuple):
    """A scikit-learn classifier that is not linear. Its own prediction has the highest score."""

    estimator: Any
    needs_dense: bool
    classes: int

    def scores(self, matrix: sparse.csr_matrix) -> Floats:
        given = _dense(matrix) if self.needs_dense else matrix
        rows, predicted = np.arange(matrix.shape[0]), self.estimator.predict(given).ravel()
        scores = np.zeros((len(rows), self.classes))
        if hasattr(self.estimator, "predict_proba"):
            scores = np.log(np.nan_to_num(self.estimator.predict_proba(given)) + _LEAST_PROBABILITY)
        elif hasattr(self.estimator, "decision_function"):
            margins = self.estimator.decision_function(given)
            margins = np.c_[-margins, margins] if margins.ndim == 1 else margins
            scores = margins if margins.shape == scores.shape else scores
        if not scores.any():
            scores[rows, predicted] = 1
        # Ties, votes and tuned thresholds can make a classifier overrule its own scores.
        overruled = scores.argmax(1) != predicted
        scores[overruled, predicted[overruled]] = scores[overruled].max(1) + 1e-6
        return scores - scores.mean(1, keepdims=True)


class LabelModels(NamedTuple):
    """For several labels a text: each label's own model, whose classes are no and yes."""

    models: Sequence[LinearModel | OpaqueModel]

    def scores(self, matrix: sparse.csr_matrix) -> Floats:
        return np.column_stack([model.scores(matrix)[:, 1] for model in self.models])


Model = LinearModel | OpaqueModel | LabelModels


def side_by_side(models: Sequence[Any]) -> Any:
    """Return one model that gives the score for yes of each of `models`. Linear ones merge."""
    if not all(isinstance(model, LinearModel) for model in models):
        return LabelModels(models)
    weights = np.column_stack([model.weights[:, 1] for model in models])
    return LinearModel(weights, np.array([model.bias[1] for model in models]))


def fit_svms(
    examples: Examples, costs: Sequence[float], seed: int, *, emphasis: Floats | None = None
) -> list[LinearModel]:
    """Return a model for each cost, made of an SVM for each class.

    Each sees the features multiplied by `emphasis`. By default that is their naive Bayes log ratio
    for its class, as in Wang and Manning, "Baselines and Bigrams" (2012), but kept away from zero.
    """
    matrix, labels, row_weights = examples._replace(weights=examples.weights.astype(np.float32))
    classes, balance = int(labels.max()) + 1, examples.balanced_weights()
    by_column = matrix.T
    totals = by_column @ row_weights
    squares = row_weights @ _with_values(matrix, np.square(matrix.data, dtype=np.float64))
    weights = np.zeros((len(costs), matrix.shape[1], classes), np.float32)
    biases = np.zeros((len(costs), classes))
    tolerance = _TOLERANCE if matrix.nnz < _MANY_VALUES else _TOLERANCE_OF_MANY

    @lru_cache(1)
    def scales_for(label: int) -> Floats:
        scales = emphasis
        if scales is None:
            own = by_column @ (row_weights * (labels == label))
            scales = _log_ratios(own, totals) + _LEAST_SCALE
        # Rows keep their mean length, so that C means the same on every corpus.
        # A dot product would leave BLAS's threads spinning beside the fit.
        growth = ((scales**2 * squares).sum() or 1) / (squares.sum() or 1)
        return (scales / np.sqrt(growth)).astype(np.float32)

    wanted = list(product([1] if classes == 2 else range(classes), range(len(costs))))
    step = _SVMS_A_FIT if matrix.nnz + sum(matrix.shape) < _FEW_VALUES else 1
    # One after another: liblinear has one random state, so threads would change the result.
    for start in range(0, len(wanted), step):
        label, cost = np.transpose(wanted[start : start + step])
        scales = np.array(list(map(scales_for, label)))
        svm = LinearSVC(dual=True, tol=tolerance, random_state=seed)
        row_costs = np.outer(np.take(costs, cost), balance)
        weights[cost, :, label], biases[cost, label] = _fit_each(
            svm, matrix, scales, labels == label[:, None], row_costs
        )
    if classes == 2:
        weights[..., 0], biases[:, 0] = -weights[..., 1], -biases[:, 1]
    return list(map(LinearModel.centred, weights, biases))


@config_context(skip_parameter_validation=True)  # They are our own.
def _fit_each(
    svm: LinearSVC, matrix: sparse.csr_matrix, scales: Floats, is_own: np.ndarray, costs: Floats
) -> tuple[Floats, Floats]:
    """Return an SVM's weights and bias for each row of `scales`, `is_own` and `costs`, by one fit.

    Problems that share no row and no column do not affect each other, so they can lie along the
    diagonal of one matrix. They must not share the intercept, though: each gets a column of ones.
    """
    count, columns = scales.shape
    values = np.empty((count, matrix.nnz))  # of the type that liblinear takes
    np.multiply(matrix.data, scales.take(matrix.indices, axis=1), out=values)
    if count == 1:  # It may be large, so its indices are not copied.
        svm.fit(_with_values(matrix, values[0]), is_own[0], costs[0])
        return svm.coef_ * scales, svm.intercept_
    ends, places = matrix.indptr[1:], np.arange(count, dtype=np.int32)[:, None]
    values = np.insert(values, ends, 1, axis=1)
    indices = np.insert(matrix.indices, ends, columns) + places * (columns + 1)
    bounds = np.append(0, np.tile(np.diff(matrix.indptr) + 1, count).cumsum())
    diagonal = sparse.csr_matrix((values.ravel(), indices.ravel(), bounds))
    svm.set_params(fit_intercept=False).fit(diagonal, is_own.ravel(), costs.ravel())
    found = svm.coef_.reshape(count, columns + 1)
    return found[:, :-1] * scales, found[:, -1]


def _with_values(matrix: sparse.csr_matrix, values: Floats) -> sparse.csr_matrix:
    return sparse.csr_matrix((values, matrix.indices, matrix.indptr), matrix.shape)


def _log_ratios(own: Floats, totals: Floats) -> Floats:
    inside, outside = own + _SMOOTHING, np.maximum(totals - own, 0) + _SMOOTHING
    return abs(np.log(inside / outside * (outside.sum() / inside.sum())))


def fit_on_vectors(examples: Examples, costs: Sequence[float]) -> list[LinearModel]:
    """Return a logistic regression on an encoder's vectors for each cost."""
    vectors, labels, _ = examples
    # Some encoders put all texts close together. Spread out, C means the same for every one.
    centre = vectors.mean(0)
    spread = float(np.sqrt(vectors.var(0).sum())) or 1
    models = []
    for cost in costs:
        regression = LogisticRegression(tol=1e-3, max_iter=1000)
        # scikit-learn 1.10 has alpha in place of C.
        regression.set_params(
            **{"alpha": 1 / cost} if hasattr(regression, "alpha") else {"C": cost}
        )
        regression.fit((vectors - centre) / spread, labels, examples.balanced_weights())
        weights, bias = regression.coef_.T / spread, regression.intercept_
        if len(bias) == 1:
            weights, bias = np.hstack([-weights, weights]) / 2, np.append(-bias, bias) / 2
        models.append(LinearModel.centred(weights, bias - centre @ weights))
    return models


def fit_model(model: Any, examples: Examples, seed: int) -> LinearModel | OpaqueModel:
    """Fit a model other than "svm", by name or as a scikit-learn classifier."""
    if not isinstance(model, str):
        return _fit_estimator(model, examples, seed)
    if model == "centroid":
        matrix, labels, weights = examples
        members = sparse.csr_matrix((weights, (labels, np.arange(len(labels)))), dtype=np.float32)
        centres = unit_rows((members @ matrix).toarray())
        return LinearModel.centred(centres.T, np.zeros(len(centres)))
    return _fit_estimator(_named_estimator(model), examples, seed)


def _named_estimator(name: str) -> Any:
    if name == "naive_bayes":
        from sklearn.naive_bayes import ComplementNB

        return ComplementNB(alpha=0.1)
    return SGDClassifier(
        "perceptron",
        penalty=None,
        learning_rate="constant",
        eta0=1,
        average=True,
        fit_intercept=False,
        max_iter=10,
        tol=None,
    )


def _fit_estimator(model: Any, examples: Examples, seed: int) -> LinearModel | OpaqueModel:
    matrix, labels, weights = examples
    estimator = clone(model)
    weighted = {"sample_weight": weights} if (weights != 1).any() else {}
    if weighted and not has_fit_parameter(estimator, "sample_weight"):
        raise ArgumentError(f"the model {type(model).__name__} takes no sample_weight")
    unseeded = [
        name
        for name, value in estimator.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    estimator.set_params(**dict.fromkeys(unseeded, seed))
    needs_dense = False
    try:
        estimator.fit(matrix, labels, **weighted)
    except TypeError as error:
        if "dense data is required" not in str(error):
            raise
        estimator.fit(_dense(matrix), labels, **weighted)
        needs_dense = True
    opaque = OpaqueModel(estimator, needs_dense, int(labels.max()) + 1)
    return _as_linear(opaque, matrix[:: 1 + len(labels) // _PROBED_ROWS]) or opaque


def _as_linear(model: OpaqueModel, probe: sparse.csr_matrix) -> LinearModel | None:
    """Return the model's weights, if they alone give its scores and its predictions."""
    estimator = getattr(model.estimator, "best_estimator_", model.estimator)
    given = _dense(probe) if model.needs_dense else probe
    if hasattr(estimator, "feature_log_prob_"):
        weights, score = estimator.feature_log_prob_, estimator.predict_joint_log_proba
    elif hasattr(estimator, "coef_") and hasattr(estimator, "decision_function"):
        weights, score = estimator.coef_, estimator.decision_function
    else:
        return None
    weights = np.atleast_2d(weights.toarray() if sparse.issparse(weights) else weights)
    scores = score(given).reshape(probe.shape[0], -1)
    if weights.shape != (scores.shape[1], probe.shape[1]):
        return None
    offsets = scores - probe @ weights.T
    bias = offsets.mean(0)
    if not np.allclose(offsets, bias, rtol=0, atol=1e-4 * abs(scores).max()):
        return None
    if len(weights) == 1:
        weights, bias = np.vstack([-weights, weights]), np.append(-bias, bias)
    if len(weights) != model.classes:
        return None
    linear = LinearModel.centred(weights.T.copy(), bias)
    scores = linear.scores(probe)
    chosen = scores[np.arange(len(scores)), model.estimator.predict(given)]
    return linear if np.allclose(chosen, scores.max(1), atol=1e-5) else None


def _dense(matrix: sparse.csr_matrix) -> Floats:
    if matrix.shape[0] * matrix.shape[1] > MAX_CELLS:
        raise LimitError(
            f"this model needs a dense matrix, and {matrix.shape[0]:,} texts by "
            f"{matrix.shape[1]:,} features is more than {MAX_CELLS:,} cells; "
            "pass make_pipeline(TruncatedSVD(100), model) instead"
        )
    return matrix.toarray()
