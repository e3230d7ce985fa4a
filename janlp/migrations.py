"""Opening what earlier releases stored. tests/test_releases.py holds a sample of all of it.

A pickle may name a module that is gone, or a class that has left its module. Either gives today's
public object of that name, or else a stand-in that only carries the attributes. The functions at
the end turn those into the plain data that today's pickles hold.
"""

from collections import namedtuple
from collections.abc import Collection, Mapping
from copy import copy
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import janlp

State = dict[str, Any]

TERM_RULES = {"term_rules": 2}
"""The mark beside saved terms. Raise it when a release renames some. 0.1.0's rules were 1."""

# janlp/__init__.py asks `find_spec` for these. List a module here as you delete or move it.
_GONE = {
    *("features.character_symbols", "features.word_vectors.gaps", "features.word_vectors.ngrams"),
    *("plot.report", "plot.report.page", "text.cleaner"),
    *("tasks.classifier", "tasks.classifier_features", "tasks.classifier_file"),
    *("tasks.classifier_fitted", "tasks.classifier_models", "tasks.evaluation"),
    *("tasks.explanation", "tasks.clusters", "tasks.topic_space", "tasks.unit_vectors"),
    *("tasks.likeness", "tasks.concordance", "tasks.network", "tasks.suggestions"),
    *("tasks.term_tables", "terms.spellings"),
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
    **dict.fromkeys(["UserVectors", "LikenessVectors", "word_key"], _Attributes),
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


def parameters(state: State) -> State:
    """Return the parameters of a pickled `Analyzer`, `Cleaner` or the like in today's form."""
    if "postal_codes" in state:
        return cleaner_options(state)
    if "form" not in state or not _lacks_later_options(state):
        return state
    # It goes on giving the terms that were counted, also by scikit-learn's own vectorizers.
    form = "dictionary" if state["form"] == "lemma" else state["form"]
    return state | {"form": form, "_is_of_first_release": True}


def cleaner_options(stored: Mapping[str, Any]) -> State:
    """Return a stored `Cleaner`'s options. Before `personal`, each default was written out, and
    would now overrule it."""
    if "personal" in stored:
        return dict(stored)
    defaults = {"emails": "remove", "phones": "keep", "postal_codes": "keep", "names": "keep"}
    return {name: each for name, each in stored.items() if (name, each) not in defaults.items()}


def has_old_terms(saved: Mapping[str, Any], analyzer: Any) -> bool:
    """Tell whether 0.1.0 made the terms of `saved`, a file's metadata or a pickle's attributes.

    Neither it nor 906d675 wrote the mark, so the saved `analyzer`, or its JSON, tells them apart.
    """
    if "term_rules" in saved:
        return saved["term_rules"] == 1
    if isinstance(analyzer, Mapping):
        return _lacks_later_options(analyzer["parameters"])
    return hasattr(analyzer, "_is_of_first_release")


def unmarked(state: State) -> State:
    """Return a pickle's attributes without the mark."""
    return {name: value for name, value in state.items() if name not in TERM_RULES}


def _lacks_later_options(of_analyzer: Mapping[str, Any]) -> bool:
    return "filters" not in of_analyzer


def for_old_terms(analyzer: "janlp.Analyzer") -> "janlp.Analyzer":
    """Return an analyzer with 0.1.0's lemmas. No renaming could keep 見れる apart from 見る."""
    return copy(analyzer).set_params(form="dictionary") if analyzer.form == "lemma" else analyzer


def is_old_term(analyzer: "janlp.Analyzer", term: str) -> bool:
    """Tell whether `term` has a new name. A user word 見れる, which is still given, has none."""
    return analyzer.updated_term(term) != term and analyzer(term) != [term]


def updated_terms(analyzer: "janlp.Analyzer", stored: Collection[str]) -> list[str]:
    """Return 0.1.0's terms under the names that `analyzer` gives them, in the same order.

    Where two have become one, as a synonym's spellings do, the one that had the name keeps it, or
    else the first. The other stays as it was, so that no id or column moves.
    """
    taken, terms = set(stored), []
    for term in stored:
        updated = analyzer.updated_term(term) if is_old_term(analyzer, term) else term
        terms.append(term if updated in taken else updated)
        taken.add(updated)
    return terms


def clusterer_state(state: State) -> State:
    """Return a pickled `Clusterer`'s attributes in today's form. 0.1.0's had no encoder."""
    state = {"encoder": None, **unmarked(state)}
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
