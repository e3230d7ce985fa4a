"""All that a classifier has learned: how it scores texts, and how it is stored.

A file and a pickle hold the same plain data, which docs/model-format.md describes.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Self

import numpy as np
from scipy.special import expit, softmax

from janlp.arrays import Floats
from janlp.errors import ArgumentError, ArgumentTypeError
from janlp.features.encoder import encode, encoder_from_config, encoder_to_config
from janlp.features.ngram_trie import CODE_POINTS, NgramTrie, check_keys
from janlp.files.archive import Archive, read_archive, write_archive
from janlp.migrations import TERM_RULES, for_old_terms, has_old_terms, updated_terms
from janlp.tasks.classification.characters import PAIR_SYMBOLS
from janlp.tasks.classification.features import Part, TextFeatures, part_weights
from janlp.tasks.classification.labels import Label, checked_labels
from janlp.tasks.classification.models import LabelModels, LinearModel, Model, OpaqueModel
from janlp.terms.analyzer import Analyzer
from janlp.terms.config import analyzer_from_config, analyzer_to_config

TopTerms = list[list[tuple[str, float]]]

KIND, VERSION = "classifier", 2
PARTS = ("term", "character", "pair")
_STRINGS = ("terms", "top_terms")
_FEW_TEXTS = 4  # up to here, scoring one by one is faster than building a matrix


@dataclass(frozen=True)
class Fitted:
    classes: list[Label]
    several: bool
    """Whether a text may have any number of labels, each of which is then a yes or a no."""
    features: TextFeatures
    encoder: Any
    model: Model
    meaning: LinearModel | None
    """What the encoder's vectors add to the model's scores."""
    factors: Floats
    """What calibration multiplies scores by: by predicted class, or by label and no or yes."""
    blank: Floats
    """The scores of a text in which nothing is known."""
    top_terms: TopTerms
    settings: dict[str, Any] = field(default_factory=dict)
    """`model` and `random_state`, as they were for the fit."""

    def vectors(self, texts: Sequence[str]) -> Floats | None:
        """Return the encoder's vectors, if there is one."""
        vectors = encode_cleaned(self.encoder, self.features.analyzer, texts)
        if vectors is not None and self.meaning and vectors.shape[1] != len(self.meaning.weights):
            raise ArgumentError(
                f"the encoder gives {vectors.shape[1]} dimensions, but gave "
                f"{len(self.meaning.weights)} when this was fitted; fit again"
            )
        return vectors

    def scores(self, texts: Sequence[str], n_jobs: int | None, vectors: Floats | None) -> Floats:
        """Return a row for each text and a column for each class. `vectors` are the texts' own."""
        model = self.model
        if not isinstance(model, LinearModel) or len(texts) > _FEW_TEXTS:
            return self.block_scores(self.features.blocks(texts, n_jobs), len(texts), vectors)
        scores, is_known = np.zeros((len(texts), len(self.classes))), np.zeros(len(texts), bool)
        for row, (columns, values) in enumerate(map(self.features.row, texts)):
            scores[row] = values @ model.weights.take(columns, axis=0) + model.bias
            is_known[row] = values.any()
        return self._completed(scores, is_known, vectors)

    def block_scores(self, blocks: Iterable[Any], texts: int, vectors: Floats | None) -> Floats:
        """Return the `scores` of so many texts, from the features of each block of them."""
        scores, is_known = np.zeros((texts, len(self.classes))), np.zeros(texts, bool)
        rows = slice(0, 0)
        for matrix in blocks:
            rows = slice(rows.stop, rows.stop + matrix.shape[0])
            scores[rows], is_known[rows] = self.model.scores(matrix), matrix.sum(1).A1 != 0
        return self._completed(scores, is_known, vectors)

    def _completed(self, scores: Floats, is_known: np.ndarray, vectors: Floats | None) -> Floats:
        """Add the encoder's scores to the model's. `is_known` tells which texts had a feature."""
        if self.meaning is not None and vectors is not None:
            scores += self.meaning.scores(vectors)
            is_known |= vectors.any(1)
        scores[~is_known] = self.blank
        return scores

    def probabilities(self, scores: Floats) -> Floats:
        # Laplace's rule: n texts cannot show that mistakes are rarer than about one in n.
        doubt = 1 / (self.features.texts + 2)
        if self.several:
            no, yes = self.factors.T
            return (1 - doubt) * expit(2 * scores * np.where(scores > 0, yes, no)) + doubt / 2
        shares = softmax(scores * self.factors[scores.argmax(1), None], axis=1)
        return (1 - doubt) * shares + doubt / len(self.factors)

    def plain(self) -> dict[str, Any]:
        """Return all of this as arrays, lists, and public objects such as the analyzer."""
        top = [pair for pairs in self.top_terms for pair in pairs]
        data = {
            "version": VERSION,
            **TERM_RULES,
            **self.settings,
            "analyzer": self.features.analyzer,
            "encoder": self.encoder,
            "classes": self.classes,
            "several_labels": self.several,
            "texts": self.features.texts,
            "terms": self.features.terms,
            **_plain_model(self.model),
            "factors": self.factors,
            "blank": self.blank,
            "top_terms": [term for term, _ in top],
            "top_counts": np.array(list(map(len, self.top_terms)), np.int64),
            "top_weights": np.array([weight for _, weight in top], np.float64),
        }
        for name, part in zip(PARTS, self.features.parts, strict=False):
            data |= {f"{name}_keys": part.trie.keys, f"{name}_idf": part.weights}
        if self.meaning is not None:
            data |= {"encoder_weights": self.meaning.weights, "encoder_bias": self.meaning.bias}
        return data

    @classmethod
    def from_plain(cls, data: Mapping[str, Any]) -> Self:
        """Undo `plain`, of this version or an earlier one."""
        if has_old_terms(data, data["analyzer"]):
            data = {**data, **_todays_terms(data)}
        analyzer, parts = data["analyzer"], []
        for name, by_size in zip(PARTS, part_weights(analyzer), strict=True):
            if f"{name}_keys" in data:
                trie = NgramTrie(data[f"{name}_keys"], len(by_size))
                parts.append(Part(trie, by_size, data[f"{name}_idf"], data["texts"]))
        meaning = None
        if "encoder_weights" in data:
            meaning = LinearModel(data["encoder_weights"], data["encoder_bias"])
        top = iter(list(zip(data["top_terms"], data["top_weights"].tolist(), strict=True)))
        return cls(
            data["classes"],
            data.get("several_labels", False),
            TextFeatures(analyzer, data["terms"], parts),
            data.get("encoder"),
            _model(data),
            meaning,
            data["factors"],
            data["blank"],
            [list(islice(top, count)) for count in data["top_counts"].tolist()],
            {name: data[name] for name in ("model", "random_state")},
        )


def encode_cleaned(encoder: Any, analyzer: Analyzer, texts: Sequence[str]) -> Floats | None:
    """Return any encoder's vectors. Like the characters, it sees what the analyzer has cleaned."""
    if encoder is None:
        return None
    cleaner = analyzer.cleaner
    return encode(encoder, list(map(cleaner, texts) if cleaner else texts))


def write_classifier(path: str | os.PathLike[str], fitted: Fitted) -> None:
    if not isinstance(fitted.model, LinearModel):
        raise ArgumentTypeError(
            f"{fitted.settings['model'].partition('(')[0]} is not a linear model, so only a pickle "
            "can hold it, and save writes none. Use a linear model, or joblib.dump(classifier, "
            "path) for a file that you will only load from a place you trust"
        )
    metadata = fitted.plain()
    metadata["analyzer"] = analyzer_to_config(metadata["analyzer"])
    metadata["encoder"] = encoder_to_config(metadata["encoder"])
    names = [name for name, value in metadata.items() if isinstance(value, np.ndarray)]
    arrays, strings = ({name: metadata.pop(name) for name in some} for some in (names, _STRINGS))
    version = metadata.pop("version")
    if fitted.encoder is None and not fitted.several:  # which are all that version 2 adds
        version = 1
        del metadata["encoder"], metadata["several_labels"]
    write_archive(path, KIND, version, metadata, arrays, strings)


def read_classifier(
    path: str | os.PathLike[str], dictionary: str | os.PathLike[str] | None, encoder: Any
) -> Fitted:
    archive = read_archive(path, KIND, VERSION)
    with archive.checking():
        data = _checked(archive)
        data["analyzer"] = analyzer_from_config(archive.metadata["analyzer"], dictionary=dictionary)
    data["encoder"] = encoder_from_config(archive.metadata.get("encoder"), encoder)
    with archive.checking():
        if has_old_terms(archive.metadata, archive.metadata["analyzer"]):
            data |= _todays_terms(data)
        return Fitted.from_plain(data)


def _checked(archive: Archive) -> dict[str, Any]:
    """Return a file's plain data, but for the analyzer and the encoder."""
    metadata = archive.metadata
    classes, texts = checked_labels(metadata["classes"]), metadata["texts"]
    several = metadata.get("several_labels") is True
    if len(classes) < (1 if several else 2) or classes != sorted(set(classes)):
        raise ValueError("its classes are too few, or out of order")
    if type(texts) is not int or not 2 <= texts < 1 << 62:
        raise ValueError("its number of texts is impossible")
    data: dict[str, Any] = {name: archive.strings(name) for name in _STRINGS}
    data |= {"version": archive.version, "classes": classes, "texts": texts}
    data |= {"model": str(metadata["model"]), "random_state": metadata["random_state"]}
    data["several_labels"] = several

    def read(name: str, dtype: type, *shape: int | None) -> Any:
        data[name] = archive.array(name, dtype, shape)
        return data[name]

    columns, names = 0, PARTS if "character_keys" in archive else PARTS[:1]
    for name, symbols in zip(names, (len(data["terms"]), CODE_POINTS, PAIR_SYMBOLS), strict=False):
        keys = read(f"{name}_keys", np.int64, None)
        check_keys(keys, symbols)
        columns += len(read(f"{name}_idf", np.float32, len(keys)))
    read("weights", np.float32, columns, len(classes))
    read("bias", np.float64, len(classes))
    read("blank", np.float64, len(classes))
    read("top_weights", np.float64, sum(read("top_counts", np.int64, len(classes)).tolist()))
    if read("factors", np.float64, len(classes), *[2] * several).min() <= 0:
        raise ValueError("its factors are not positive")
    if metadata.get("encoder") is not None:
        read("encoder_weights", np.float32, None, len(classes))
        read("encoder_bias", np.float64, len(classes))
    return data


def _todays_terms(data: Mapping[str, Any]) -> dict[str, Any]:
    """Return an analyzer for 0.1.0's terms, and them and the top terms as it names them."""
    analyzer = for_old_terms(data["analyzer"])
    names = dict(zip(data["terms"], updated_terms(analyzer, data["terms"]), strict=True))
    renamed = {key: [names.get(term, term) for term in data[key]] for key in _STRINGS}
    return {"analyzer": analyzer, **renamed}


def _plain_model(model: Model) -> dict[str, Any]:
    if isinstance(model, LabelModels):
        return {"label_models": list(map(_plain_model, model.models))}
    return model._asdict() if isinstance(model, LinearModel) else {"estimator": tuple(model)}


def _model(data: Mapping[str, Any]) -> Any:
    if "label_models" in data:
        return LabelModels(list(map(_model, data["label_models"])))
    if "estimator" in data:
        return OpaqueModel(*data["estimator"])
    return LinearModel(data["weights"], data["bias"])
