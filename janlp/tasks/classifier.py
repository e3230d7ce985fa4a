"""Learning labels from raw texts."""

import os
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from janlp.errors import ArgumentError, check_choice
from janlp.features.char_ngrams import NgramTrie
from janlp.files.archive import read_archive, write_archive
from janlp.tasks.classifier_features import Floats, TextFeatures, character_ngrams, longest_phrase
from janlp.tasks.evaluation import Evaluation
from janlp.tasks.explanation import Explanation, rank_terms, strongest_terms, weigh_words
from janlp.tasks.labels import Label, class_array, labelled_texts
from janlp.terms.analyzer import Analyzer
from janlp.terms.config import analyzer_from_config, analyzer_to_config
from janlp.text.inputs import as_text, as_texts

MODELS = ("svm", "naive_bayes", "centroid", "perceptron")


class Classifier(ClassifierMixin, BaseEstimator):
    """Learn to label raw texts.

    Parameters
    ----------
    model : {"svm", "naive_bayes", "centroid", "perceptron"} or a scikit-learn classifier
    analyzer : Analyzer, optional
    characters : bool
        Add character n-grams to the analyzer's terms.
    n_jobs : int, optional
    random_state : int
    """

    def __init__(
        self,
        model: Any = "svm",
        *,
        analyzer: Analyzer | None = None,
        characters: bool = True,
        n_jobs: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.model = model
        self.analyzer = analyzer
        self.characters = characters
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, texts: Iterable[str], labels: Iterable[Label]) -> Self:
        """Learn from texts and their labels."""
        from sklearn.linear_model import Perceptron
        from sklearn.naive_bayes import ComplementNB
        from sklearn.svm import LinearSVC

        check_choice("model", self.model, MODELS)
        texts, labels = labelled_texts(texts, labels)
        classes = sorted(set(labels))
        if len(classes) < 2:
            raise ArgumentError(f"every label is {classes[0]!r}; it takes two classes or more")
        self.classes_ = class_array(classes)
        y = np.array([classes.index(label) for label in labels])
        self._features, matrix = TextFeatures.fit(
            texts,
            self.analyzer or Analyzer(negation=True),
            characters=self.characters,
            n_jobs=self.n_jobs,
        )
        if self.model == "naive_bayes":
            weights, bias = ComplementNB().fit(matrix, y).feature_log_prob_, np.zeros(len(classes))
        elif self.model == "centroid":
            weights = np.vstack([matrix[y == c].mean(0).A for c in range(len(classes))])
            weights, bias = (
                weights / np.linalg.norm(weights, axis=1)[:, None],
                np.zeros(len(classes)),
            )
        else:
            model = (Perceptron() if self.model == "perceptron" else LinearSVC(random_state=0)).fit(
                matrix, y
            )
            weights, bias = model.coef_, model.intercept_
            if len(weights) == 1:
                weights, bias = np.vstack([-weights, weights]), np.append(-bias, bias)
        self._weights = (3 * (weights - weights.mean(0))).T.astype(np.float32, order="C")
        self._bias = 3 * (bias - bias.mean()).astype(np.float64)
        self._top = [
            rank_terms(self._words(texts[i], c) for i in np.flatnonzero(y == c)[:200])[:1000]
            for c in range(len(classes))
        ]
        return self

    def _words(self, text: str, index: int) -> Any:
        return weigh_words(
            self._features, text, lambda r: r.values * self._weights[r.columns, index]
        )

    def _scores(self, texts: Iterable[str]) -> Floats:
        matrix = self._features.transform(list(as_texts(texts)), self.n_jobs)
        return matrix @ self._weights + self._bias

    def predict(self, texts: Iterable[str]) -> NDArray[Any]:
        """Return the likeliest label of each text."""
        return self.classes_[self._scores(texts).argmax(1)]

    def predict_proba(self, texts: Iterable[str]) -> Floats:
        """Return each text's probability for each of `classes_`."""
        return softmax(self._scores(texts), axis=1)

    def top_terms(self, k: int = 10) -> dict[Any, list[tuple[str, float]]]:
        """Return, for each label, its `k` most telling terms and their weights."""
        return {
            label: top[:k] for label, top in zip(self.classes_.tolist(), self._top, strict=True)
        }

    def explain(self, text: str, *, label: Label | None = None, k: int = 10) -> Explanation:
        """Return the terms that weigh most for and against the predicted label, or `label`."""
        text = as_text(text)
        scores, classes = self._scores([text])[0], self.classes_.tolist()
        index = int(scores.argmax()) if label is None else classes.index(label)
        terms = strongest_terms(self._words(text, index), k)
        rest = float(scores[index]) - sum(term.weight for term in terms)
        return Explanation(text, classes[index], float(softmax(scores)[index]), terms, rest)

    def evaluate(self, texts: Iterable[str], labels: Iterable[Label]) -> Evaluation:
        """Compare the predictions for texts that `fit` has not seen with their labels."""
        texts, labels = labelled_texts(texts, labels)
        return Evaluation(texts, labels, self.predict(texts).tolist())

    def cross_validate(
        self, texts: Iterable[str], labels: Iterable[Label], *, folds: int = 5
    ) -> Evaluation:
        """Evaluate these settings, predicting each text with a model that has not seen it."""
        from sklearn.model_selection import StratifiedKFold, cross_val_predict

        texts, labels = labelled_texts(texts, labels)
        splits = StratifiedKFold(folds, shuffle=True, random_state=self.random_state)
        return Evaluation(
            texts, labels, cross_val_predict(clone(self), texts, labels, cv=splits).tolist()
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted classifier to one file, with its analyzer."""
        f = self._features
        metadata = {
            "model": self.model,
            "analyzer": analyzer_to_config(f.analyzer),
            "classes": self.classes_.tolist(),
            "top": self._top,
        }
        arrays = {
            "weights": self._weights,
            "bias": self._bias,
            "idf": f.idf,
            "word_keys": f.words.keys,
        }
        if f.characters:
            arrays["character_keys"] = f.characters.keys
        write_archive(path, "classifier", 1, metadata, arrays, {"terms": f.terms})

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], *, dictionary: str | os.PathLike[str] | None = None
    ) -> Self:
        """Read a file that `save` wrote. No code from it is run."""
        a = read_archive(path, "classifier", 1)
        analyzer = analyzer_from_config(a.metadata["analyzer"], dictionary=dictionary)
        self = cls(a.metadata["model"], analyzer=analyzer, characters="character_keys" in a)
        self.classes_ = class_array(a.metadata["classes"])
        self._top = [[(t, w) for t, w in top] for top in a.metadata["top"]]
        self._weights = a.array("weights", np.float32, [None, None])
        self._bias = a.array("bias", np.float64, [None])
        words = NgramTrie(a.array("word_keys", np.int64, [None]), longest_phrase(analyzer))
        characters = (
            character_ngrams(analyzer, a.array("character_keys", np.int64, [None]))
            if self.characters
            else None
        )
        self._features = TextFeatures(
            analyzer, a.strings("terms"), words, characters, a.array("idf", np.float32, [None])
        )
        return self
