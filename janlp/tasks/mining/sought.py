"""What to look for, given a word or phrase as a person typed it.

>>> [sought] = sought_terms(["おいしい_NEG"], Analyzer())
>>> sought.targets, [target.keys for target in sought.negated if target.whole]
([], ['美味しい', 'おいしい'])
"""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple

from janlp.data import word_lines
from janlp.document.english import english_reducer, is_english
from janlp.document.keys import (
    CONTENT,
    FUNCTION,
    INFLECTED,
    NOMINAL,
    kind_of,
    nouns_spelled,
    own_key,
)
from janlp.document.set_words import set_words
from janlp.document.spellings import is_listed, other_spellings, plain_key, verbal_nouns, word_key
from janlp.engines.entries import Entry
from janlp.terms.analyzer import Analyzer
from janlp.terms.marks import unmarked

# Alone, とる is taken for an auxiliary.
_BEFORE_A_VERB = "それを"
_IS_HIRAGANA = re.compile("[ぁ-ゖー]+").fullmatch
_LINK_IN_A_NAME = re.compile("(?<=[一-鿿])ケ(?=[一-鿿])")
_LONGEST_COMPOUND = 20
# Kana that may be several words, but only these at the end of 食べるところ or 問題ない.
_ENDINGS = {"ところ": ("所", "とこ"), "もの": ("物",), "ない": ("無い",), "無い": ("ない",)}
_NEGATORS = ("ません", "ぬ", "ず", "てない", "てません", "ていない", "ていません")

# Sets of the kinds in `janlp.document.keys`, with a bit for each.
NO_KIND, NOUNS, ANY_KIND = 0, 1 << NOMINAL, -1
_CONTENT_WORDS = NOUNS | 1 << CONTENT | 1 << INFLECTED
_UNINFLECTED = NOUNS | 1 << CONTENT | 1 << FUNCTION


class Target(NamedTuple):
    """It is met by consecutive stretches of a text whose keys, put together, are `keys`."""

    keys: str
    whole: int
    """The kinds of which one stretch may be, if it is the only one. いい may be a form of 言う."""
    parts: int
    """The kinds of which each of several stretches may be."""


class Sought(NamedTuple):
    text: str
    targets: list[Target]
    negated: list[Target]
    """Those of which only the negated uses count."""

    @property
    def holds_a_word(self) -> bool:
        return bool(self.targets or self.negated)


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
    listed = [_with_synonyms(term.strip(), groups, analyzer) for term in terms]
    words = list(dict.fromkeys(word for own in listed for word, _ in own))
    alone = _parses(words, analyzer)
    as_verbs = _parses([_BEFORE_A_VERB + word for word in words], analyzer)
    targets = {
        word: list(_targets(word, parse, _without_lead(as_verb), analyzer)) if parse else []
        for word, parse, as_verb in zip(words, alone, as_verbs, strict=True)
    }
    found = []
    for own in listed:
        sought = Sought(own[0][0], [], [])
        for word, is_negated in own if targets[sought.text] else ():
            (sought.negated if is_negated else sought.targets).extend(targets[word])
        found.append(sought)
    return found


def _with_synonyms(
    term: str, groups: dict[str, list[str]], analyzer: Analyzer
) -> list[tuple[str, bool]]:
    """Return the words that count as `term`, its own first, and whether each must be negated."""
    word, is_negated = unmarked(term)
    if not groups:
        return [(word, is_negated)]
    listed = [unmarked(each) for each in (term, *groups.get(analyzer.word_key(term), ()))]
    opposites = map(unmarked, groups.get(analyzer.word_key(word), ()) if is_negated else ())
    return listed + [(each, True) for each, is_marked in opposites if not is_marked]


def _parses(texts: list[str], analyzer: Analyzer) -> Iterator[list[Entry]]:
    by_word = word_analyzer(analyzer)
    if analyzer.cleaner and analyzer.cleaner.names != "keep":  # Masked, 石川 would be any name.
        by_word = copy(by_word).set_params(clean=copy(analyzer.cleaner).set_params(names="keep"))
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
    in_kana = NOUNS if is_noun else _CONTENT_WORDS if kinds == [CONTENT] else ANY_KIND
    readings = [parse] if is_noun and spelled not in verbal_nouns() else [parse, as_verb]
    whole = [word_key(spelled), written, *nouns]
    whole += ["".join(map(own_key, reading)) for reading in readings if reading]
    if analyzer.english and is_english(last := parse[-1].surface):
        whole.append(word_key(spelled[: -len(last)] + english_reducer(analyzer.english)(last)))
    whole += [_LINK_IN_A_NAME.sub("が", keys) for keys in whole if "ケ" in keys]
    whole += [other for keys in whole for other in _other_endings(keys, parse)]
    cut = list(map(plain_key, other_spellings(spelled)))
    if len(parse) > 1:
        cut += [each for keys in {*whole[:2]} for each in _with_a_part_respelled(keys)]
    if _holds_its_negator(word, parse, analyzer):
        stems = [keys.removesuffix("ない") for keys in whole + cut if keys.endswith("ない")]
        cut += [stem + negator for stem in stems for negator in _NEGATORS]
    for keys, is_whole in (dict.fromkeys(cut, False) | dict.fromkeys(whole, True)).items():
        parts = in_kana if _IS_HIRAGANA(keys) and keys not in _words_in_any_cut() else ANY_KIND
        # With no context, the verb かえる and the auxiliary たい are read as a frog and a fish.
        alone = parts | _UNINFLECTED if keys == written else parts
        yield Target(keys, alone if is_whole else NO_KIND, parts)


@cache
def _words_in_any_cut() -> set[str]:
    """Return the words that a table joins even from particles, as IPADIC's たま + に."""
    return {
        *set_words(),
        *(word for _, *words in word_lines("fixed_expressions") for word in words),
    }


def _other_endings(keys: str, parse: list[Entry]) -> list[str]:
    last = parse[-1].surface
    if not keys.endswith(last) or (len(parse) == 1 and kind_of(parse[0]) == NOMINAL):
        return []
    return [keys.removesuffix(last) + other for other in _ENDINGS.get(last, ())]


def _with_a_part_respelled(key: str) -> Iterator[str]:
    """A part may be cut up where it is spelled otherwise, as the 屋さん of パンやさん is."""
    for start, end in combinations(range(len(key) + 1 if len(key) <= _LONGEST_COMPOUND else 0), 2):
        if 1 < end - start < len(key) and is_listed(part := key[start:end]):
            yield from (key[:start] + plain_key(each) + key[end:] for each in other_spellings(part))


def _holds_its_negator(word: str, parse: list[Entry], analyzer: Analyzer) -> bool:
    """To a table, 食べきれません is the word 食べきれない, and 食べません is 食べる_NEG."""
    if len(parse) == 1 or parse[-1].surface != "ない":
        return False
    return not unmarked("".join(analyzer.variant(negation=True)(word)))[1]
