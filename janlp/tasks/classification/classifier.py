"""Learning labels from raw texts.

>>> texts = ["スープが美味しい", "部屋が広くて快適", "スープが美味しくない", "部屋が狭くて汚い"]
>>> classifier = Classifier().fit(texts, ["良い", "良い", "悪い", "悪い"])
>>> classifier.predict(["ﾊﾟﾝは美味しくなかった"]).tolist()
['悪い']
"""

import os
import warnings
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress
from numbers import Integral, Real
from operator import ne
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state

from janlp.arrays import Floats
from janlp.cleaning.masks import quotable, quoter
from janlp.engines.batching import worker_count
from janlp.errors import ArgumentError, ArgumentTypeError, check_choice
from janlp.features.arguments import check_count, own_analyzer
from janlp.features.encoder import EncoderMixin, own_encoder
from janlp.features.nested_parameters import DefaultAnalyzerMixin
from janlp.params import public
from janlp.tasks.classification.cross_validation import held_out_probabilities, label_probabilities
from janlp.tasks.classification.evaluation import Evaluation, decisions
from janlp.tasks.classification.explanation import Explanation, explain
from janlp.tasks.classification.familiarity import familiar
from janlp.tasks.classification.fitted import (
    Fitted,
    encode_cleaned,
    read_classifier,
    write_classifier,
)
from janlp.tasks.classification.labels import (
    Label,
    Labels,
    as_classes,
    checked_weights,
    class_array,
    each_label,
    find_joined,
    from_targets,
    has_several,
    kind_of,
    labelled_texts,
    number_labels,
    regrouped,
)
from janlp.tasks.classification.training import Trainer
from janlp.terms.analyzer import Analyzer
from janlp.text.inputs import as_text, as_texts

if TYPE_CHECKING:
    import pandas as pd

MODELS = ("svm", "naive_bayes", "centroid", "perceptron")


@public
class Classifier(DefaultAnalyzerMixin, EncoderMixin, ClassifierMixin, BaseEstimator):
    """Learn to label raw texts, with defaults that need no tuning. A scikit-learn classifier.

    Parameters
    ----------
    model : {"svm", "naive_bayes", "centroid", "perceptron"} or a scikit-learn classifier
        "svm" scales the features for each class, gives rare classes the weight of common ones,
        and sets its regularization on held-out texts.
    analyzer : Analyzer, optional
        Makes the terms. The default is `Analyzer.for_classifying()`.
    characters : bool
        Also use character n-grams and pairs of nearby kanji. They see the analyzer's cleaning and
        normalizing, but not its filters, so turn them off to hide stop words from the model.
    encoder : Encoder or fitted transformer, optional
        Adds the texts' meaning to their words, which helps most where labels are few. How much
        each of the two counts is learned on held-out texts.
    n_jobs : int, optional
        The number of workers. By default a large job uses every core.
    random_state : int, optional
        The same seed and data give the same model.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    several_labels_ : bool
        Whether it learned from a list of labels for each text.

    Examples
    --------
    >>> texts = ["猫が鳴いた", "子猫が眠る", "電車が遅れた", "電車に乗る"]
    >>> classifier = Classifier().fit(texts, ["動物", "動物", "交通", "交通"])
    >>> classifier.predict(["黒い猫", "終電車"]).tolist()
    ['動物', '交通']
    >>> classifier.predict(["黒い猫", "고양이"], min_confidence=0.5).tolist()
    ['動物', None]
    >>> classifier.top_terms(1)["交通"][0][0]
    '電車'
    >>> classifier.explain("あの猫は黒い").terms[0][:3]
    ('猫', 2, 3)
    """

    def __init__(
        self,
        model: Any = "svm",
        *,
        analyzer: Analyzer | None = None,
        characters: bool = True,
        encoder: Any = None,
        n_jobs: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.model = model
        self.analyzer = analyzer
        self.characters = characters
        self.encoder = encoder
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Iterable[str], y: Labels, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from texts and their labels.

        Parameters
        ----------
        X : iterable of str
            The texts. A missing value is an empty text.
        y : iterable
            A label for each text, or a list of any number of labels for each. Labels are all
            strings, all numbers or all booleans.
        sample_weight : array of numbers, optional
            How much each text counts beside the others. A text of weight 0 is left out.
        """
        trainer = self._trainer()
        texts, labels = _training_set(X, y)
        weights = checked_weights(sample_weight, len(texts))
        texts, labels = (list(compress(column, weights)) for column in (texts, labels))
        classes, targets = number_labels(labels)
        vectors = encode_cleaned(trainer.encoder, trainer.analyzer, texts)
        fitted = trainer.learn(texts, vectors, classes, targets, weights[weights > 0])
        seed = int(self.random_state) if isinstance(self.random_state, Integral) else None
        return self._use(replace(fitted, settings={"model": str(self.model), "random_state": seed}))

    def predict(self, X: Iterable[str], *, min_confidence: float | None = None) -> Any:
        """Return an array with the likeliest label of each of the texts `X`.

        With several labels a text, return a list for each: the labels that are likelier than not.

        Parameters
        ----------
        X : iterable of str
        min_confidence : float, optional
            From 0 to 1. Give None for a text whose prediction has a lower probability, or of which
            the model knows no word. The other labels are then plain Python values.
        """
        if min_confidence is not None:
            return self._sure_predictions(list(as_texts(X)), min_confidence)
        scores = self._scores(X)
        if self.several_labels_:
            return from_targets(scores > 0, self._fitted.classes)
        return self.classes_.take(scores.argmax(1))

    def predict_proba(self, X: Iterable[str]) -> Floats:
        """Return calibrated probabilities: a row for each text of `X`, a column for each class.

        A row adds up to 1, unless texts have several labels.
        """
        return self._fitted.probabilities(self._scores(X))

    def decision_function(self, X: Iterable[str]) -> Floats:
        """Return a score for each text of `X` and each class; of two classes, for the second alone.

        With several labels a text, each has a column, and a positive score is a yes.
        """
        scores = self._scores(X)
        return scores[:, 1] if len(self.classes_) == 2 and not self.several_labels_ else scores

    def score(self, X: Iterable[str], y: Labels, sample_weight: ArrayLike | None = None) -> float:
        """Return the share of the texts `X` that get their `y`, weighted by `sample_weight`."""
        is_right = ~self.evaluate(X, y)._is_wrong
        return float(np.average(is_right, weights=checked_weights(sample_weight, len(is_right))))

    def top_terms(self, k: int = 10) -> dict[Any, list[tuple[str, float]]]:
        """Return, for each label, its `k` most telling terms with their weights, up to 1,000.

        A weight is what the term adds, on average, to the score of the label's training texts.
        """
        check_count("k", k)
        fitted = self._fitted
        return {label: top[:k] for label, top in zip(fitted.classes, fitted.top_terms, strict=True)}

    def explain(self, text: str, *, label: Label | None = None, k: int = 10) -> Explanation:
        """Return the terms that weigh most for or against a label, and what the encoder added.

        Parameters
        ----------
        text : str
        label : optional
            One of `classes_`. By default the likeliest.
        k : int
            The most terms to return.
        """
        check_count("k", k)
        fitted = self._fitted
        text = quoter(fitted.features.analyzer)(as_text(text))
        if label is not None and label not in fitted.classes:
            raise ArgumentError(f"label must be one of {fitted.classes!r:.500}; got {label!r}")
        return explain(fitted, text, None if label is None else fitted.classes.index(label), k)

    def evaluate(self, texts: Iterable[str], labels: Labels) -> Evaluation:
        """Compare the predictions for `texts` that `fit` has not seen with their right `labels`."""
        classes, several = self._fitted.classes, self.several_labels_
        texts, labels = labelled_texts(texts, labels)
        if has_several(labels) != several:
            learned = "a list of labels" if several else "one label"
            raise ArgumentTypeError(
                f"the classifier learned {learned} for each text, but got {labels[0]!r:.60}"
            )
        flat = each_label(labels)
        if flat and kind_of(flat[0]) != kind_of(classes[0]):
            raise ArgumentTypeError(
                f"labels are {kind_of(flat[0])}, such as {flat[0]!r}, but the classifier "
                f"learned {kind_of(classes[0])}, such as {classes[0]!r}"
            )
        if isinstance(classes[0], str):
            labels = regrouped(as_classes(flat, classes), labels)
        shown = list(quotable(texts, self._fitted.features.analyzer))
        return Evaluation(shown, labels, *decisions(self.predict_proba(texts), classes, several))

    def cross_validate(self, texts: Iterable[str], labels: Labels, *, folds: int = 5) -> Evaluation:
        """Evaluate these settings: each text is predicted by a model that was trained without it.

        This classifier need not be fitted, and stays as it is.

        Parameters
        ----------
        texts, labels : iterable
            As `X` and `y` of `fit`.
        folds : int
            How many parts the texts are held out in. Copies of a text are in the same part.
        """
        check_count("folds", folds, least=2)
        trainer = self._trainer()
        texts, labels = _training_set(texts, labels)
        classes, targets = number_labels(labels)
        probabilities = held_out_probabilities(trainer, texts, classes, targets, folds)
        shown = list(quotable(texts, trainer.analyzer))
        return Evaluation(shown, labels, *decisions(probabilities, classes, has_several(labels)))

    def label_issues(
        self, texts: Iterable[str], labels: Labels, *, folds: int = 5
    ) -> "pd.DataFrame":
        """Return the texts whose label is likeliest to be wrong, the likeliest first.

        This classifier need not be fitted, and stays as it is.

        Parameters
        ----------
        texts, labels, folds
            As in `cross_validate`.

        Returns
        -------
        DataFrame
            A row for each text that a model trained without it would label otherwise: `row` (its
            position), `label`, `suggested`, `score` and `text`. `score` is that model's probability
            that the label is wrong; with several labels, that the most doubtful yes or no is.
        """
        import pandas as pd

        check_count("folds", folds, least=2)
        trainer = self._trainer()
        texts, labels = _training_set(texts, labels)
        classes, targets = number_labels(labels)
        probabilities = held_out_probabilities(
            trainer, texts, classes, targets, folds, distrust=True
        )
        suggested, _ = decisions(probabilities, classes, has_several(labels))
        columns = {
            "row": range(len(texts)),
            "label": labels,
            "suggested": suggested,
            "score": 1 - label_probabilities(probabilities, targets),
            "text": list(quotable(texts, trainer.analyzer)),
        }
        issues = pd.DataFrame(columns)[list(map(ne, labels, suggested))]
        return issues.sort_values("score", ascending=False, kind="stable", ignore_index=True)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the classifier and its analyzer to the file `path`, whole or not at all.

        The file is no pickle. The named models and scikit-learn's linear ones can be saved, and of
        an `Encoder` the name and revision. Other models and encoders raise `TypeError`.
        """
        write_classifier(path, self._fitted)

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        *,
        dictionary: str | os.PathLike[str] | None = None,
        encoder: Any = None,
    ) -> Self:
        """Read a file that `save` wrote. No code from it is run, and it starts no download.

        Parameters
        ----------
        path : str or path
        dictionary : str or path, optional
            The new path of a system dictionary that was given by path and has moved.
        encoder : Encoder, str or path, optional
            The model's encoder, if it has moved or has yet to be downloaded. Another is refused.
        """
        fitted = read_classifier(path, dictionary, encoder)
        return cls(
            **fitted.settings,
            analyzer=clone(fitted.features.analyzer),
            characters=fitted.features.characters is not None,
            encoder=own_encoder(fitted.encoder),
        )._use(fitted)

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        if "_saved" in state:
            state["_saved"] = self._saved.plain()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(vars(Classifier()) | state)  # An older one may lack an option.
        if "_saved" in state:
            self._use(Fitted.from_plain(state["_saved"]))

    def _default_analyzer(self) -> Analyzer:
        return Analyzer.for_classifying()

    def _use(self, fitted: Fitted) -> Self:
        self._saved = fitted
        self.classes_ = class_array(fitted.classes)
        self.several_labels_ = fitted.several
        return self

    @property
    def _fitted(self) -> Fitted:
        if not hasattr(self, "classes_"):
            raise NotFittedError("this Classifier has learned nothing yet; call fit(texts, labels)")
        return self._saved

    def _scores(self, texts: Iterable[str]) -> Floats:
        fitted, checked = self._fitted, list(as_texts(texts))
        return fitted.scores(checked, self.n_jobs, fitted.vectors(checked))

    def _sure_predictions(self, texts: list[str], least: float) -> Any:
        if isinstance(least, bool) or not isinstance(least, Real) or not 0 <= least <= 1:
            raise ArgumentError(f"min_confidence must be from 0 to 1, or None; got {least!r:.60}")
        fitted = self._fitted
        vectors = fitted.vectors(texts)
        probabilities = fitted.probabilities(fitted.scores(texts, self.n_jobs, vectors))
        labels, confidences = decisions(probabilities, fitted.classes, fitted.several)
        flags = familiar(fitted.features, texts, vectors, self.n_jobs)
        sure = [
            label if is_familiar and confidence >= least else None
            for label, confidence, is_familiar in zip(labels, confidences, flags, strict=True)
        ]
        return sure if fitted.several else np.array(sure, object)

    def _seed(self) -> int:
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _trainer(self) -> Trainer:
        if isinstance(self.model, str):
            check_choice("model", self.model, MODELS)
        elif isinstance(self.model, type | Classifier) or not _is_classifier(self.model):
            raise ArgumentTypeError(
                f"model must be one of {', '.join(map(repr, MODELS))}, or a scikit-learn "
                f"classifier such as LogisticRegression(); got {self.model!r}"
            )
        analyzer = own_analyzer(self.analyzer, Analyzer.for_classifying)
        check_choice("characters", self.characters, (True, False))
        worker_count(self.n_jobs)
        encoder = own_encoder(self.encoder)
        return Trainer(self.model, analyzer, self.characters, encoder, self.n_jobs, self._seed())


def _training_set(texts: Iterable[str], labels: Labels) -> tuple[list[str], list[Any]]:
    texts, labels = labelled_texts(texts, labels)
    if joined := find_joined(each_label(labels)):
        warnings.warn(
            f"labels such as {joined[0]!r:.60} are made of other labels, but each counts as a "
            "class of its own. For several labels a text, pass a list for each, as from "
            f"label.split({joined[1]!r})",
            stacklevel=3,
        )
    return texts, labels


def _is_classifier(model: Any) -> bool:
    has_tags = hasattr(model, "__sklearn_tags__")
    return has_tags and model.__sklearn_tags__().estimator_type == "classifier"
