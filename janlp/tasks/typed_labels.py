"""Labels as people type them into a file."""

import unicodedata
import warnings
from collections import Counter
from collections.abc import Sequence
from typing import Any

from janlp.errors import ArgumentError


def unify_labels(typed: Sequence[str]) -> list[str]:
    """Give labels that differ only in width, or in spaces around them, their commonest spelling.

    >>> unify_labels(["★5", "★５ ", "★5", " "])
    ['★5', '★5', '★5', '']
    """
    commonest: dict[str, str] = {}
    for label, _ in Counter(map(str.strip, typed)).most_common():
        commonest.setdefault(_key(label), label)
    by_case: dict[str, str] = {}
    for key, label in commonest.items():
        if (other := by_case.setdefault(key.casefold(), label)) != label:
            warnings.warn(f"{other!r} and {label!r} count as two labels", stacklevel=2)
    return [commonest[_key(label)] for label in typed]


def as_classes(typed: Sequence[str], classes: list[Any]) -> list[Any]:
    """Return labels as a model has them. One that was trained in Python may have numbers.

    >>> as_classes(["5.0", "１"], [1, 5])
    [5, 1]
    """
    if isinstance(classes[0], str):
        known = {_key(each): each for each in classes}
        return [label if label in classes else known.get(_key(label), label) for label in typed]
    known = {
        spelled.lower(): each
        for each in classes
        for spelled in (f"{each:g}", str(float(each)), str(each))
    }
    try:
        return [known[_key(label).lower()] for label in typed]
    except KeyError as error:
        raise ArgumentError(f"the model has no label {error}; its labels are {classes}") from None


def _key(label: str) -> str:
    return unicodedata.normalize("NFKC", label).strip()
