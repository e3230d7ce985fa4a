"""Whether a classifier knows any word of a text. If not, its probabilities are only a guess."""

import unicodedata
from collections.abc import Iterable, Sequence
from weakref import WeakKeyDictionary

from janlp.arrays import Floats
from janlp.tasks.classification.features import TextFeatures
from janlp.terms.marks import words_of

_LEARNED: WeakKeyDictionary[TextFeatures, tuple[set[str], set[str]]] = WeakKeyDictionary()


def familiar(
    features: TextFeatures, texts: Sequence[str], vectors: Floats | None, n_jobs: int | None
) -> list[bool]:
    """Tell for each text whether the training texts had any of its words.

    An encoder knows other words too. It gives a vector for any language, though, so it is trusted
    only in the scripts of the training texts.
    """
    if features not in _LEARNED:
        _LEARNED[features] = set(features.terms), _scripts(features.terms)
    known, scripts = _LEARNED[features]
    flags = []
    for row, terms in enumerate(features.analyzer.analyze_batch(texts, n_jobs=n_jobs)):
        # A digit or an emoji tells nothing of the words beside it.
        words = [term for term in terms if any(map(str.isalpha, term))] or terms
        is_encoded = vectors is not None and vectors[row].any()
        flags.append(not known.isdisjoint(words) or bool(is_encoded and scripts & _scripts(words)))
    return flags


def _scripts(terms: Iterable[str]) -> set[str]:
    letters = filter(str.isalpha, set("".join(words_of(" ".join(terms)))))
    names = {unicodedata.name(letter, "").partition(" ")[0] for letter in letters}
    return {"CJK" if name.startswith(("HIRAGANA", "KATAKANA")) else name for name in names}
