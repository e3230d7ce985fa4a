"""An `Analyzer` as JSON data, for saved models. It holds every word list, and runs no code."""

import os
from collections.abc import Mapping
from typing import Any

from janlp.cleaning.cleaner import Cleaner
from janlp.engines.engine import DictionaryInfo
from janlp.errors import ArgumentTypeError, DictionaryError, FileFormatError
from janlp.migrations import cleaner_options
from janlp.params import Configurable
from janlp.terms.analyzer import Analyzer
from janlp.terms.word_lists import BUILT_IN_STOP_WORDS
from janlp.text.normalizer import Normalizer
from janlp.tokenizer import Tokenizer

_NESTED: dict[str, type[Configurable[Any]]] = {
    "tokenizer": Tokenizer,
    "normalizer": Normalizer,
    "clean": Cleaner,
}


def analyzer_to_config(analyzer: Analyzer) -> dict[str, Any]:
    """Return the analyzer's parameters, and which dictionary it stands on."""
    if analyzer.filters:
        raise ArgumentTypeError(
            "an analyzer with filters cannot be saved, since a file holds no code. Use stop_words "
            "and synonyms in their place, or store the whole object with pickle"
        )
    return {"parameters": _plain(analyzer), "dictionary": analyzer.dictionary_info._asdict()}


def analyzer_from_config(
    config: Any, *, dictionary: str | os.PathLike[str] | None = None, any_dictionary: bool = False
) -> Analyzer:
    """Rebuild an analyzer, unless its dictionary here is another one.

    `dictionary` is the new path of a dictionary that was given by path and has moved.
    `any_dictionary` is for a caller that can make its terms anew.
    """
    try:
        saved = DictionaryInfo(**config["dictionary"])
        parameters = dict(config["parameters"])
        if dictionary is not None:
            parameters["tokenizer"] = (parameters["tokenizer"] or {}) | {"dictionary": dictionary}
        analyzer = _rebuilt(Analyzer, parameters)
    except (KeyError, TypeError, AttributeError) as error:
        raise FileFormatError(f"the saved analyzer is damaged: {error}") from None
    found = analyzer.dictionary_info
    if not (any_dictionary or found.matches(saved)):
        raise DictionaryError(
            f"this was saved with the dictionary {saved.name} {saved.version}, but the one here is "
            f"{found.name} {found.version}, which may cut words differently; "
            "install that version, or train again"
        )
    return analyzer


def are_alike(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """Tell whether two configs' parameters differ at most in the labels of their user words.

    Those change no term, and earlier releases did not store them.
    """
    return _unlabelled(one) == _unlabelled(other)


def _unlabelled(parameters: Mapping[str, Any]) -> Mapping[str, Any]:
    from janlp.engines.user_words import load_user_words

    if not (tokenizer := parameters.get("tokenizer")) or not tokenizer.get("user_words"):
        return parameters
    digest = load_user_words(tokenizer["user_words"]).digest
    return {**parameters, "tokenizer": {**tokenizer, "user_words": digest}}


def _plain(value: Any) -> Any:
    if isinstance(value, Configurable):
        if type(value) not in (Analyzer, *_NESTED.values()):
            raise ArgumentTypeError(
                f"{type(value).__name__} is a subclass, whose code cannot be saved; use pickle"
            )
        return {name: _plain(each) for name, each in value.__getstate__().items()}
    if value is None or isinstance(value, str | bool | int | float | Mapping):
        return value
    return value.tolist() if hasattr(value, "tolist") else list(map(_plain, value))


def _rebuilt(kind: Any, parameters: Mapping[str, Any]) -> Any:
    arguments = cleaner_options(parameters) if kind is Cleaner else dict(parameters)
    for name, value in parameters.items():
        if name in _NESTED and isinstance(value, Mapping):
            arguments[name] = _rebuilt(_NESTED[name], value)
        elif name == "ngram_range":
            arguments[name] = tuple(value)
        elif name == "stop_words" and value in BUILT_IN_STOP_WORDS:
            continue
        elif name in ("user_words", "synonyms", "stop_words") and isinstance(value, str):
            # A string would be a path, and a model must not make its loader read files.
            raise TypeError(f"{name} names a file")
    return kind(**arguments)
