"""Reducing English words inside Japanese text to a stem or a lemma."""

from collections.abc import Callable

from janlp.engines.table import LOCK
from janlp.errors import import_extra


def english_reducer(method: str) -> Callable[[str], str]:
    """Return a function from a word in ASCII letters to its base, in the word's own case."""
    if method == "stem":
        reduce = import_extra("snowballstemmer", "english").stemmer("english").stemWord
    else:
        simplemma = import_extra("simplemma", "english")

        def reduce(word: str) -> str:
            return simplemma.lemmatize(word, lang="en").lower()

    def reducer(word: str) -> str:
        # Short capitals and mixed case are names: AWS, iOS.
        if not (word.islower() or word.istitle() or (word.isupper() and len(word) > 4)):
            return word
        with LOCK:  # the stemmer keeps its word in itself
            base = reduce(word.lower())
        return base.upper() if word.isupper() else base.title() if word.istitle() else base

    return reducer
