"""One spelling for a single word, as terms and `Token.normalized` have it."""

from janlp.text.normalizer import normalize


def unify_word(word: str) -> str:
    return normalize(word) or word
