"""Where a text has people's names, by the rules of data/grammar/names.txt.

>>> names(["大野で大野さんと土産屋さんへ"])
[[(3, 5)]]
"""

import re
from collections.abc import Iterator
from unicodedata import normalize

from janlp.cleaning.name_guesses import RULES, guessed_names
from janlp.text.composing import with_usual_kana
from janlp.text.finders import Span
from janlp.text.invisibles import remove_invisibles
from janlp.text.offsets import Rewrite, chain

_NO_TEXT = re.compile("[\0\ud800-\udfff]")
_USUAL = dict(zip(RULES.VARIANT_KANJI, RULES.USUAL_KANJI, strict=True))
_CERTAIN = (
    RULES.name_in_form,
    RULES.latin_name_with_honorific,
    RULES.latin_name_with_title,
    RULES.familiar_name,
    RULES.familiar_name_in_hiragana,
)


def names(texts: list[str], *, only_cued: bool = False) -> list[list[Span]]:
    return list(map(_names, texts))


def _names(text: str) -> list[Span]:
    """Return the spans of the names in `text`, without their honorifics and titles."""
    # A blanked part ends a word as a comma does, and bytes that are no text cannot be analyzed.
    usual = _in_usual_characters(_NO_TEXT.sub("、", text))
    spans = [*guessed_names(usual.text), *_certain_names(usual.text)]
    joined: list[Span] = []
    for start, end in sorted(usual.listed_source_spans(spans)):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _in_usual_characters(text: str) -> Rewrite:
    """Write `text` as the dictionary has it: 𠮷田 as 吉田, and ｽｽﾞｷ as スズキ."""
    text = RULES.unusual_kanji.sub(lambda old: _USUAL.get(old[0], normalize("NFKC", old[0])), text)
    usual = with_usual_kana(text)
    return chain(usual, remove_invisibles(usual.text))


def _certain_names(text: str) -> Iterator[Span]:
    for rule in _CERTAIN:
        for match in rule.finditer(text):
            if not RULES.common_word.fullmatch(match["name"]):
                yield match.span("name")
