"""What to look for, given a word or phrase as a person typed it.

>>> [sought] = sought_terms(["おいしい_NEG"], Analyzer())
>>> sought.is_negated, [target.keys for target in sought.targets if not target.is_cut]
(True, ['美味しい', 'おいしい'])
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from janlp.document.english import english_reducer, is_english
from janlp.document.keys import CONTENT, FUNCTION, NOMINAL, kind_of, nouns_spelled, own_key
from janlp.document.spellings import other_spellings, plain_key, verbal_nouns, word_key
from janlp.engines.entries import Entry
from janlp.terms.analyzer import Analyzer
from janlp.terms.marks import unmarked

# Alone, とる is taken for an auxiliary.
_BEFORE_A_VERB = "それを"
is_hiragana = re.compile("[ぁ-ゖー]+").fullmatch
_LINK_IN_A_NAME = re.compile("(?<=[一-鿿])ケ(?=[一-鿿])")


class Target(NamedTuple):
    """It is met by consecutive stretches of a text whose keys, put together, are `keys`."""

    keys: str
    loosest_kind: int
    is_cut: bool = False
    """Whether it takes several stretches. Whole, いい may be a form of 言う."""


class Sought(NamedTuple):
    text: str
    is_negated: bool
    """Whether it stands for its negated uses alone."""
    targets: list[Target]
    """None, if the text holds no word."""

    @property
    def holds_negator(self) -> bool:
        """To a table, あり得ません is the word ありえない."""
        return self.text.endswith("ない") and self.text != "ない"


def word_analyzer(analyzer: Analyzer) -> Analyzer:
    """Return one that cuts words as `analyzer` does, and joins only its numbers."""
    return analyzer.variant(numbers="normalize" if analyzer.numbers == "normalize" else "keep")


def sought_terms(terms: Sequence[str], analyzer: Analyzer) -> list[Sought]:
    """Read checked `terms`. Of `analyzer`, the tokenizer, cleaning and synonyms apply."""
    groups = {
        analyzer.word_key(word): [head, *others]
        for head, others in analyzer.listed_synonyms.items()
        for word in (head, *others)
    }
    typed = [unmarked(term.strip()) for term in terms]
    listed = [[text, *groups.get(analyzer.word_key(text), ())] for text, _ in typed]
    words = list(dict.fromkeys(word for own in listed for word in own))
    alone = _parses(words, analyzer)
    as_verbs = _parses([_BEFORE_A_VERB + word for word in words], analyzer)
    targets = {
        word: list(_targets(word, parse, _without_lead(as_verb), analyzer)) if parse else []
        for word, parse, as_verb in zip(words, alone, as_verbs, strict=True)
    }
    return [
        Sought(text, is_negated, targets[text] and [t for word in own for t in targets[word]])
        for (text, is_negated), own in zip(typed, listed, strict=True)
    ]


def _parses(texts: list[str], analyzer: Analyzer) -> Iterator[list[Entry]]:
    by_word = word_analyzer(analyzer)
    for words in map(by_word.words, by_word.documents(texts)):
        visible = words.visible
        entries = list(map(words.table.entries.__getitem__, words.ids.take(visible).tolist()))
        yield from (entries[a:b] for a, b in pairwise(words.bounds(visible).tolist()))


def _without_lead(parse: list[Entry]) -> list[Entry]:
    return parse[2:] if "".join(entry.surface for entry in parse[:2]) == _BEFORE_A_VERB else []


def _targets(
    word: str, parse: list[Entry], as_verb: list[Entry], analyzer: Analyzer
) -> Iterator[Target]:
    spelled = analyzer.spell("".join([entry.surface for entry in parse]))
    kinds, written = list(map(kind_of, parse)), plain_key(spelled)
    # By itself, かに may be read as two particles.
    nouns = [] if kinds == [CONTENT] else nouns_spelled(written)
    is_noun = nouns or max(kinds) == NOMINAL
    kind = NOMINAL if is_noun else CONTENT if kinds == [CONTENT] else FUNCTION
    readings = [parse] if is_noun and spelled not in verbal_nouns() else [parse, as_verb]
    whole = [word_key(spelled), written, *nouns]
    whole += ["".join(map(own_key, reading)) for reading in readings if reading]
    if analyzer.english and is_english(last := parse[-1].surface):
        whole.append(word_key(spelled[: -len(last)] + english_reducer(analyzer.english)(last)))
    whole += [_LINK_IN_A_NAME.sub("が", keys) for keys in whole if "ケ" in keys]
    cut = dict.fromkeys(map(plain_key, other_spellings(spelled)), True)
    for keys, is_cut in (cut | dict.fromkeys(whole, False)).items():
        yield Target(keys, kind if is_hiragana(keys) else FUNCTION, is_cut)
