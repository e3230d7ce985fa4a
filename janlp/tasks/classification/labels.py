"""What counts as a label, in Python and as people type it into a file."""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from janlp.arrays import Floats
from janlp.errors import ArgumentError, ArgumentTypeError
from janlp.text.inputs import as_texts, check_collection, is_missing, plain_value

Label = str | int | float | bool
Labels = Iterable[Label] | Iterable[Iterable[Label]]
"""One label for each text, or a list of them for each."""
Targets = NDArray[Any]
"""Each text's class number, or with several labels a text, booleans of texts by classes."""

_LISTS = (list, tuple, set, frozenset, np.ndarray)
_SEPARATORS = ",、;|/・+&\n "


def labelled_texts(texts: Iterable[Any], labels: Any) -> tuple[list[str], list[Any]]:
    """Return the checked texts, and their checked labels or sorted lists of labels."""
    checked, given = list(as_texts(texts)), _column(labels)
    if any(isinstance(value, _LISTS) for value in given):
        plain: list[Any] = _checked_lists(given)
    else:
        plain = _merged(checked_labels(given))
    if len(checked) != len(plain):
        raise ArgumentError(
            f"there are {len(checked):,} texts but {len(plain):,} labels; each text needs one"
        )
    if not checked:
        raise ArgumentError("there are no texts")
    return checked, plain


def checked_labels(labels: Iterable[Any]) -> list[Label]:
    """Return one label for each text, as plain Python values of one kind."""
    return _of_one_kind(list(enumerate(_column(labels))))


def checked_weights(sample_weight: Any, texts: int) -> Floats:
    """Return how much each text counts."""
    if sample_weight is None:
        return np.ones(texts)
    try:
        weights = np.asarray(sample_weight, np.float64)
    except (TypeError, ValueError):
        weights = np.zeros(0)
    if weights.shape != (texts,):
        raise ArgumentError(f"sample_weight must be a number for each of the {texts:,} texts")
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise ArgumentError("sample_weight must be finite and not negative, and not all zero")
    return weights


def has_several(labels: Sequence[Any]) -> bool:
    """Tell whether checked labels are a list for each text."""
    return isinstance(labels[0], list)


def each_label(labels: Sequence[Any]) -> list[Any]:
    """Return every use of a label, whether texts have one or several."""
    return list(chain.from_iterable(labels) if has_several(labels) else labels)


def regrouped(flat: Sequence[Any], like: Sequence[Any]) -> list[Any]:
    """Undo `each_label(like)`, once its labels have been changed."""
    if not has_several(like):
        return list(flat)
    rest = iter(flat)
    return [sorted(set(islice(rest, len(row)))) for row in like]


def number_labels(labels: Sequence[Any]) -> tuple[list[Label], Targets]:
    """Return the sorted classes, of which there must be enough to learn, and the targets."""
    classes = sorted(set(each_label(labels)))
    if not classes:
        raise ArgumentError("every list of labels is empty, so there is nothing to learn")
    if all(label == labels[0] for label in labels):
        raise ArgumentError(
            f"every label is {labels[0]!r}, and a classifier needs texts of two classes or more"
        )
    return classes, to_targets(labels, classes)


def to_targets(labels: Sequence[Any], classes: Sequence[Label]) -> Targets:
    number = {label: place for place, label in enumerate(classes)}
    places = np.array([number[label] for label in each_label(labels)], np.int64)
    if not has_several(labels):
        return places
    targets = np.zeros((len(labels), len(classes)), bool)
    targets[np.arange(len(labels)).repeat(list(map(len, labels))), places] = True
    return targets


def from_targets(targets: Targets, classes: Sequence[Label]) -> list[Any]:
    if targets.ndim == 1:
        return [classes[place] for place in targets.tolist()]
    return [[classes[place] for place in row.nonzero()[0].tolist()] for row in targets]


def kind_of(label: Label) -> str:
    if isinstance(label, str):
        return "strings"
    return "booleans" if isinstance(label, bool) else "numbers"


def class_array(classes: list[Label]) -> NDArray[Any]:
    """Return the classes as an array that gives back the same values."""
    array = np.array(classes)
    # NumPy's strings drop a final NUL, and large integers beside small ones turn into floats.
    if isinstance(classes[0], str) or repr(array.tolist()) != repr(classes):
        return np.array(classes, object)
    return array


def _column(labels: Any) -> list[Any]:
    check_collection(labels, "labels", of="labels")
    if getattr(labels, "ndim", 1) != 1:
        raise ArgumentTypeError(
            "labels must be one column, not a matrix. For several labels a text, pass a list for "
            'each, as in [["部屋", "風呂"], []]'
        )
    return list(map(plain_value, labels))


def _checked_lists(rows: list[Any]) -> list[list[Label]]:
    for row, value in enumerate(rows):
        if not isinstance(value, _LISTS):
            raise ArgumentTypeError(
                f"labels[{row}] is {value!r:.40}, but other texts have a list of labels; give each "
                "text a list, which is empty where no label applies, as from "
                'column.fillna("").str.split(",")'
            )
    # Split at its commas, "部屋, 風呂," leaves a space and an empty label.
    stripped = ([each.strip() if isinstance(each, str) else each for each in row] for row in rows)
    lists = [[each for each in row if not _is_blank(each)] for row in stripped]
    flat = _of_one_kind([(row, each) for row, some in enumerate(lists) for each in some])
    if set(flat) <= {0, 1} and len(set(map(len, lists))) == 1 and len(lists[0]) > 1:
        raise ArgumentTypeError(
            "labels look like rows of 0 and 1; pass the labels that each text has, as in "
            '[["部屋", "風呂"], []]'
        )
    return regrouped(_merged(flat), lists)


def _of_one_kind(by_row: list[tuple[int, Any]]) -> list[Label]:
    plain = [_label(value, row) for row, value in by_row]
    for (row, _), label in zip(by_row, plain, strict=True):
        if kind_of(label) != kind_of(plain[0]):
            raise ArgumentTypeError(
                f"labels mix {kind_of(plain[0])} and {kind_of(label)}: labels[{by_row[0][0]}] is "
                f"{plain[0]!r} and labels[{row}] is {label!r}"
            )
    return plain


def _label(value: Any, row: int) -> Label:
    if isinstance(value, np.str_ | np.bool_ | np.integer | np.floating):
        value = value.item()
    if is_missing(value) or _is_blank(value):
        raise ArgumentError(f"labels[{row}] is missing; leave out the rows that have no label")
    if isinstance(value, float) and not np.isfinite(value):
        raise ArgumentError(f"labels[{row}] is {value}, which is no class")
    if not isinstance(value, str | int | float):
        raise ArgumentTypeError(
            f"labels[{row}] holds a {type(value).__name__} ({value!r:.40}); a label is a str, a "
            "number or a bool"
        )
    return value


def _is_blank(value: Any) -> bool:
    return isinstance(value, str) and not value.strip()


def _merged(labels: list[Label]) -> list[Label]:
    return merge_spellings(labels) if labels and isinstance(labels[0], str) else labels


def split_labels(cell: str, separator: str) -> list[str]:
    """Return the labels that are typed in one cell. The separator may have either width.

    >>> split_labels("部屋, 風呂，食事,", ",")
    ['部屋', '風呂', '食事']
    """
    narrow = unicodedata.normalize("NFKC", separator)
    wide = "".join({" ": "　", "、": "､", "・": "･"}.get(c) or _wide(c) for c in narrow)
    parts = re.split("|".join(map(re.escape, (separator, narrow, wide))), cell)
    return [part.strip() for part in parts if part.strip()]


def _wide(character: str) -> str:
    return chr(ord(character) + 0xFEE0) if "!" <= character <= "~" else character


def find_joined(labels: Sequence[Any], known: Iterable[Any] = ()) -> tuple[str, str] | None:
    """Return a label and its separator, if most labels that hold one are made of other labels.

    >>> find_joined(["部屋", "風呂", "部屋,風呂"]), find_joined(["本", "科学・技術"])
    (('部屋,風呂', ','), None)
    """
    uses = Counter(label for label in labels if isinstance(label, str))
    alone = {_key(str(label)) for label in chain(uses, known)}
    for separator in _SEPARATORS:
        parts = {label: split_labels(label, separator) for label, _ in uses.most_common()}
        holders = [label for label in parts if len(parts[label]) > 1]
        joined = [label for label in holders if alone.issuperset(map(_key, parts[label]))]
        if 2 * sum(uses[label] for label in joined) > sum(uses[label] for label in holders):
            typed = (c for c in joined[0] if unicodedata.normalize("NFKC", c) == separator)
            return joined[0], next(typed)
    return None


def unify_labels(typed: Sequence[str]) -> list[str]:
    """Give labels that differ only in width, or in spaces around them, their commonest spelling.

    >>> unify_labels(["★5", "★５ ", "★5", " "])
    ['★5', '★5', '★5', '']
    """
    labels = merge_spellings([label.strip() for label in typed])
    by_case: dict[str, str] = {}
    for label in dict.fromkeys(labels):
        if (other := by_case.setdefault(_key(label).casefold(), label)) != label:
            warnings.warn(f"{other!r} and {label!r} count as two labels", stacklevel=2)
    return labels


def merge_spellings(labels: Sequence[Any]) -> list[Any]:
    """Like `unify_labels`, but each result is one of `labels`, which may be numbers too.

    >>> merge_spellings([1, "１", 1, "良 ", None])
    [1, 1, 1, '良 ', None]
    """
    commonest: dict[str, Any] = {}
    merged = {
        label: commonest.setdefault(_key(str(label)), label)
        for label, _ in Counter(label for label in labels if label is not None).most_common()
    }
    return list(map(merged.get, labels))


def as_classes(typed: Sequence[Any], classes: list[Any]) -> list[Any]:
    """Return labels as a model has them. One that was trained in Python may have numbers.

    >>> as_classes(["5.0", "１"], [1, 5])
    [5, 1]
    """
    if isinstance(classes[0], str):
        known = {_key(each): each for each in classes}
        found = {label: known.get(_key(label), label) for label in set(typed).difference(classes)}
        labels = [found.get(label, label) for label in typed]
        if labels and set(labels).isdisjoint(classes):
            raise ArgumentError(
                f"the model has none of these labels, such as {typed[0]!r:.40}; "
                f"its labels are {classes!r:.200}"
            )
        return labels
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
    # pandas writes 5.0 for 5 in a column that has an empty cell.
    return re.sub(r"^(-?\d+)\.0+$", r"\1", unicodedata.normalize("NFKC", label).strip())
