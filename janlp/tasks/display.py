"""The analyzer behind every term that is shown to a reader."""

from janlp.terms.analyzer import Analyzer
from janlp.tokenizer import Tokenizer


def reader_analyzer(tokenizer: Tokenizer | None = None) -> Analyzer:
    """Return a new analyzer that keeps content words, in their own letter case.

    Negations and compounds stay whole, or 美味しくない and 不親切 would be shown as their opposites.

    >>> reader_analyzer()("iPhoneの店員さんが不親切で、美味しくなかった https://example.com/menu")
    ['iPhone', '店員さん', '不親切', '美味しい_NEG']
    """
    return Analyzer(
        tokenizer,
        pos="content",
        lowercase=False,
        clean=True,
        stop_words=["japanese", "english"],
        compounds=True,
        negation=True,
    )
