"""The analyzer behind every term that is shown to a reader."""

from itertools import chain
from string import ascii_lowercase

from janlp.terms.analyzer import Analyzer
from janlp.terms.word_lists import built_in_lines
from janlp.tokenizer import Tokenizer


def reader_stop_words() -> list[str]:
    """Return function words, vague words, and the lone letters that model numbers leave behind."""
    vague = chain(*built_in_lines("stop_words_vague"))
    return ["japanese", "english", "e.g", "i.e", *vague, *ascii_lowercase]


def reader_analyzer(tokenizer: Tokenizer | None = None) -> Analyzer:
    """Return a new analyzer that keeps telling content words, in their own letter case.

    Negations and compounds stay whole, or 美味しくない and 不親切 would read as their opposites.

    >>> reader_analyzer()("iPhoneの店員が不親切で、美味しくなかった https://example.com/menu")
    ['iPhone', '店員', '不親切', '美味しい_NEG']
    """
    return Analyzer(
        tokenizer,
        pos="content",
        lowercase=False,
        clean=True,
        stop_words=reader_stop_words(),
        compounds=True,
        negation=True,
    )
