"""Opening what earlier releases stored. tests/test_releases.py holds a sample of all of it.

A pickle may name a module that is gone, or a class that has left its module. Either gives today's
public object of that name, or else a stand-in that only carries the attributes. The functions at
the end turn those into the plain data that today's pickles hold.
"""

from collections import namedtuple
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import janlp

State = dict[str, Any]

# janlp/__init__.py asks `find_spec` for these. List a module here as you delete or move it.
_GONE = {
    *("features.character_symbols", "features.word_vectors.gaps", "features.word_vectors.ngrams"),
    *("plot.report", "plot.report.page", "text.cleaner"),
    *("tasks.classifier", "tasks.classifier_features", "tasks.classifier_file"),
    *("tasks.classifier_fitted", "tasks.classifier_models", "tasks.evaluation"),
    *("tasks.explanation", "tasks.clusters", "tasks.topic_space", "tasks.unit_vectors"),
    *("tasks.likeness", "tasks.concordance", "tasks.network", "tasks.suggestions"),
    "tasks.term_tables",
}


class _Attributes:
    """Stands for any object that was pickled as its attributes."""


_LinearModel = namedtuple("_LinearModel", "weights bias")
_OpaqueModel = namedtuple("_OpaqueModel", "estimator needs_dense classes")
_GapModel = namedtuple("_GapModel", "outputs biases pairs")
_NgramTable = namedtuple("_NgramTable", "vectors buckets bucket_count lengths")


class _Saved(tuple[Any, ...]):
    """All that a classifier had learned. Unpickling it gives plain data of format version 1."""

    _fields = ("fitted", "classes", "settings")  # It was a named tuple, which skops looks for.

    def __new__(cls, fitted: Any, classes: list[Any], settings: dict[str, Any]) -> Any:
        import numpy as np

        features, model = fitted.features, fitted.model
        top = [pair for pairs in fitted.top_terms for pair in pairs]
        data = {
            "version": 1,
            **settings,
            "analyzer": features.analyzer,
            "classes": classes,
            "texts": features.texts,
            "terms": features.terms,
            "factors": fitted.factors,
            "blank": fitted.blank,
            "top_terms": [term for term, _ in top],
            "top_counts": np.array(list(map(len, fitted.top_terms))),
            "top_weights": np.array([weight for _, weight in top]),
        }
        for name, part in zip(("term", "character", "pair"), features.parts, strict=False):
            data |= {f"{name}_keys": part.trie.keys, f"{name}_idf": part.weights}
        is_linear = isinstance(model, _LinearModel)
        return data | (model._asdict() if is_linear else {"estimator": tuple(model)})


_STAND_INS: dict[str, Any] = {
    **dict.fromkeys(["CharacterSymbols", "Characters", "Part", "TextFeatures"], _Attributes),
    **dict.fromkeys(["Fitted", "Clusters", "TopicSpace", "_TermVectors"], _Attributes),
    **dict.fromkeys(["UserVectors", "LikenessVectors"], _Attributes),
    "GapModel": _GapModel,
    "LinearModel": _LinearModel,
    "NgramTable": _NgramTable,
    "OpaqueModel": _OpaqueModel,
    "Saved": _Saved,
}


def former_name(name: str) -> Any:
    """The `__getattr__` of a module that is gone, or that has lost a name which pickles hold."""
    if name in _STAND_INS:
        return _STAND_INS[name]
    if name in janlp._MODULES:
        return getattr(janlp, name)
    raise AttributeError(name)


class _Loader:
    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = former_name


def find_spec(name: str) -> ModuleSpec | None:
    """Return how to import the module `name`, if it is one that is gone."""
    if name.removeprefix("janlp.") not in _GONE:
        return None
    return ModuleSpec(name, _Loader(), is_package=True)  # type: ignore[arg-type]


def clusterer_state(state: State) -> State:
    """Return a pickled `Clusterer`'s attributes in today's form. 0.1.0's had no encoder."""
    state = {"encoder": None, **state}
    if (clusters := state.pop("_clusters", None)) is None:
        return state
    model, space = clusters._space._model, {"axes": clusters._space._axes}
    if hasattr(model, "_vectorizer"):
        space["vectorizer"] = model._vectorizer
    else:
        space |= {"terms": list(model._numbers), "weights": model._weights}
        space |= {"part_keys": model._parts.keys, "part_columns": model._part_columns}
    return state | {
        "_space": space,
        "_centres": (clusters._centres, clusters._anchors, clusters._neighbours),
        "_required": [[] for _ in clusters._centres],
        "_other_count": 0,
        "_other_text": "",
    }


def text_index_state(state: State) -> State:
    """Return a pickled `TextIndex`'s attributes in today's form. 0.1.0's had no encoder."""
    state = {"encoder": None, **state}
    if not isinstance(model := state.get("_model"), _Attributes):
        return state
    analyzer = state["analyzer"] or getattr(state["vectorizer"], "analyzer", None)
    if not isinstance(analyzer, janlp.Analyzer):
        analyzer = janlp.Analyzer.for_matching()
    return state | {
        "_model": vars(model).get("_vectorizer", vars(model)),
        "_analyzer": analyzer,
        "_encoder": None,
        "_meanings": None,
    }
