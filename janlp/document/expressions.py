"""Finding listed expressions that an engine cuts into several words."""

from bisect import bisect_right
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile

import numpy as np

from janlp.arrays import Ids
from janlp.data import word_lines
from janlp.document.english import is_english, reduce_last_word
from janlp.document.merging import merged
from janlp.document.set_words import BRACKETED_SIGNS, non_answers, set_words
from janlp.document.spellings import EXCLAMATIONS, match_key, usual_lemma
from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.engines.table import END_OF_TEXT, Columns, EntryTable, Lookup, Replacement, splice

_INFLECTING = (tags.VERB, tags.ADJECTIVE)
_NOMINAL = (tags.NOUN, tags.PROPER_NOUN, tags.NOUN_SUFFIX, tags.NUMERAL)
_NO_WORDS = (tags.SPACE, tags.BREAK, tags.PUNCTUATION, tags.SYMBOL)
_ANY_LETTER = 2**32 - 1
_HALF = np.array(32)  # NumPy would convert a number at each use.


Parse = tuple[str, list[Entry]]
"""A listed word, and what the engine cuts it into."""


class Expressions:
    """Expressions by `match_key`, each with its part of speech, or None to go by its words.

    Those in `set_words` neither follow a number nor hold a space. Those in `whole_texts` count only
    where the text has no other word.
    """

    def __init__(
        self,
        kinds: Mapping[str, str | None],
        english: Callable[[str], str] | None,
        set_words: Container[str] = (),
        whole_texts: Container[str] = (),
    ) -> None:
        self.kinds = kinds
        self.set_words = set_words
        self.whole_texts = whole_texts
        self._english = english
        self._sorted = [*sorted(kinds), ""]
        self.column = None if english else "seams " + " ".join(self._sorted)
        """The name under which the cache may have each word's `seams`."""

    def go_on_from(self, stem: str) -> bool:
        """Tell whether a longer expression starts with `stem`."""
        return self._sorted[bisect_right(self._sorted, stem, 0, len(self.kinds))].startswith(stem)

    def keys(self, entry: Entry) -> tuple[str, str, str]:
        """Return the keys of an entry's surface, its lemma, and its English base form."""
        surface = match_key(entry.surface)
        lemma = usual_lemma(entry)
        lemma = surface if lemma == entry.surface else match_key(lemma)
        if self._english:
            return surface, lemma, match_key(reduce_last_word(entry.surface, self._english))
        return surface, lemma, surface

    def seams(self, entry: Entry) -> int:
        """Return bits for the letters that may follow an entry (the upper 32), and for its own.

        Two entries can open an expression only if the one's upper bits meet the other's lower bits.
        """
        surface, lemma, base = self.keys(entry)
        if not (surface and lemma and base):
            return _ANY_LETTER
        bits = 1 | _bit(surface[0])
        if not surface[0] == lemma[0] == base[0]:
            bits |= _bit(lemma[0]) | _bit(base[0])
        expressions = self._sorted
        at = bisect_right(expressions, surface, 0, len(self.kinds))
        while expressions[at].startswith(surface):
            bits |= _bit(expressions[at][len(surface)]) << 32
            at += 1
        return bits


def listed_expressions(
    listed: Iterable[Parse], options: Container[str], english: Callable[[str], str] | None
) -> Expressions | None:
    """Return a user's `listed` words, with those that negation and set words need whole."""
    kinds: dict[str, str | None] = {}
    for word, parts in listed:
        if len(parts) > 1:
            kinds[match_key(word)] = None
            kinds["".join([match_key(part.surface) for part in parts])] = None
        if english and is_english(word[-1:]) and not is_english(word):
            kinds[match_key(reduce_last_word(word, english))] = None
    if "negation" in options:
        lines = word_lines("fixed_expressions")
        kinds |= {match_key(word): kind for kind, *words in lines for word in words}
    if "set_words" not in options:
        return Expressions(kinds, english) if kinds else None
    kinds |= dict.fromkeys(BRACKETED_SIGNS, tags.SYMBOL)
    whole_texts = non_answers().difference(kinds)
    kinds = dict.fromkeys(whole_texts, tags.INTERJECTION) | kinds | set_words()
    return Expressions(kinds, english, set_words(), whole_texts)


def _bit(letter: str) -> int:
    return 2 << ord(letter) % 29


class ExpressionJoiner:
    """Joins the longest expression that is made of whole words. Its last word may inflect.

    Matching is by spelling, since an engine may cut an expression differently in each context.
    """

    def __init__(self, table: EntryTable, expressions: Expressions) -> None:
        self._table = table
        self._expressions = expressions
        entries = table.entries
        self._keys = lru_cache(maxsize=16384)(lambda number: expressions.keys(entries[number]))
        self._join = lru_cache(maxsize=4096)(self._joined)
        self._opens = lru_cache(maxsize=65536)(self._may_open)
        known = table.column(expressions.column)
        self._seams = Lookup(lambda number: expressions.seams(entries[number]), np.int64, known)

    def columns(self) -> Columns:
        name = self._expressions.column
        return {name: lambda: self._seams.column(self._table.stored_ids)} if name else {}

    def join(self, ids: Ids, letters: bytes) -> Ids:
        seams, numbers, opens = self._seams(ids), ids.data, self._opens
        likely = (seams[:-1] >> _HALF & seams[1:]).nonzero()[0].tolist()
        firsts = likely and [at for at in likely if opens(numbers[at], numbers[at + 1])]
        return splice(ids, self._matches(numbers, firsts)) if firsts else ids

    def _may_open(self, first: int, second: int) -> bool:
        stem, expressions = self._keys(first)[0], self._expressions
        surface, lemma, base = self._keys(second)
        keys = stem + surface, stem + lemma, stem + base
        return expressions.go_on_from(keys[0]) or not expressions.kinds.keys().isdisjoint(keys)

    def _matches(self, numbers: Sequence[int], firsts: list[int]) -> Iterator[Replacement]:
        keys, kinds, go_on_from = self._keys, self._expressions.kinds, self._expressions.go_on_from
        covered = 0
        for first in firsts:
            if first < covered:
                continue
            stem, found = keys(numbers[first])[0], None
            for last in range(first + 1, len(numbers)):
                surface, lemma, base = keys(numbers[last])
                for ending in (lemma, surface, base) if surface else ():
                    if (key := stem + ending) in kinds and self._fits(key, numbers, first, last):
                        found = last, key, ending is lemma
                        break
                stem += surface
                if not go_on_from(stem):
                    break
            if found:
                covered = found[0] + 1
                yield first, covered, [self._join(tuple(numbers[first:covered]), *found[1:])]

    def _fits(self, key: str, numbers: Sequence[int], first: int, last: int) -> bool:
        entries = self._table.entries
        if key in self._expressions.whole_texts:
            sides = numbers[:first][::-1], numbers[last + 1 :]
            others = (n for side in sides for n in takewhile(END_OF_TEXT.__ne__, side))
            return all(entries[number].kind in _NO_WORDS for number in others)
        if key in self._expressions.set_words:
            follows_number = first and entries[numbers[first - 1]].kind == tags.NUMERAL
            return not follows_number and all(self._keys(n)[0] for n in numbers[first:last])
        return True

    def _joined(self, numbers: tuple[int, ...], key: str, inflects: bool) -> int:
        table = self._table
        parts = [table.entries[number] for number in numbers]
        entry = merged(
            table.tag_set, parts, self._expressions.kinds[key] or _kind([p.kind for p in parts])
        )
        if key in self._expressions.set_words and (lemma := EXCLAMATIONS.get(key)):
            entry = entry._replace(lemma=lemma, spelling_key=lemma)
        elif not inflects:
            entry = entry._replace(lemma=entry.surface, spelling_key=entry.surface)
        return table.intern(entry)


def _kind(kinds: list[str]) -> str:
    """Return the class of an expression: that of its last word that has a meaning of its own."""
    for kind in reversed(kinds):
        if kind in _NOMINAL:
            return tags.PROPER_NOUN if kind == tags.PROPER_NOUN else tags.NOUN
        if kind in (*_INFLECTING, tags.ADJECTIVAL_NOUN, tags.ADVERB):
            return kind
    return tags.NOUN
