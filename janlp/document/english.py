"""Reducing English words inside Japanese text to a stem or a lemma."""

from collections.abc import Callable
from functools import cache
from string import ascii_letters

from janlp.engines.table import LOCK
from janlp.errors import import_extra


@cache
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
        # So are Windows and Teams. A stem must be the same for Computer and computer, though.
        lowered = word.lower()
        may_be_name = lowered[-1] == "s" if method == "stem" else lowered[-2:] not in ("ng", "ed")
        if may_be_name and word != lowered:
            return word
        with LOCK:  # the stemmer keeps its word in itself
            base = reduce(lowered)
        return base.upper() if word.isupper() else base.title() if word.istitle() else base

    return reducer


def is_english(word: str) -> bool:
    return word.isascii() and word.isalpha()


def reduce_last_word(phrase: str, reduce: Callable[[str], str]) -> str:
    """Reduce the English word that a phrase may end in, as lists match it: in lower case."""
    start = phrase.rstrip(ascii_letters)
    return start + reduce(phrase[len(start) :].lower()) if start != phrase else phrase
