"""Finding listed phrases that an engine cuts into several words."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from janlp.engines import tags
from janlp.engines.table import EntryTable, Ids, Lookup, Replacement, splice
from janlp.terms.merging import merged
from janlp.text.words import unify_word

_STARTS_NONE, _STARTS_ONE = 1, 2
_MOST_DEAD_ENDS = 100_000
_INFLECTING = (tags.VERB, tags.ADJECTIVE)
_NOMINAL = (tags.NOUN, tags.PROPER_NOUN, tags.NOUN_SUFFIX, tags.NUMERAL)


@lru_cache(maxsize=4096)
def match_key(word: str) -> str:
    """Return what two spellings share if they differ only in width, case, long vowels or spaces."""
    return unify_word(word).casefold().replace(" ", "")


class Phrases:
    """Phrases by their `match_key`, each with its word class, or None to take it from its words."""

    def __init__(self, kinds: Mapping[str, str | None]) -> None:
        self.kinds = kinds
        self.prefixes = {key[:length] for key in kinds for length in range(1, len(key))}


class _Keys(dict[int, tuple[str, str]]):
    """The keys of each entry's surface and lemma."""

    def __init__(self, table: EntryTable) -> None:
        self._entries = table.entries

    def __missing__(self, number: int) -> tuple[str, str]:
        entry = self._entries[number]
        surface = match_key(entry.surface)
        keys = self[number] = surface, match_key(entry.lemma)
        return keys


class PhraseJoiner:
    """Joins the longest phrase that starts and ends at word boundaries. Its last word may inflect.

    Matching is by spelling, since an engine may cut a phrase differently in each context.
    """

    def __init__(self, table: EntryTable, phrases: Phrases) -> None:
        self._table = table
        self._phrases = phrases
        self._keys = _Keys(table)
        self._dead_ends: set[int] = set()
        self._starts = Lookup(
            lambda number: (
                _STARTS_ONE
                if match_key(table.entries[number].surface) in phrases.prefixes
                else _STARTS_NONE
            )
        )

    def __call__(self, ids: Ids) -> Ids:
        return splice(ids, self._matches(ids))

    def _matches(self, ids: Ids) -> Iterator[Replacement]:
        candidates = (self._starts(ids[:-1]) == _STARTS_ONE).nonzero()[0].tolist()
        numbers = ids.data
        keys, kinds, prefixes = self._keys, self._phrases.kinds, self._phrases.prefixes
        covered, dead_ends = 0, self._dead_ends
        for first in candidates:
            # Most candidates are particles, as に of に違いない, that lead nowhere.
            if first < covered or (pair := numbers[first] << 32 | numbers[first + 1]) in dead_ends:
                continue
            stem, found = keys[numbers[first]][0], None
            for last in range(first + 1, len(numbers)):
                surface, lemma = keys[numbers[last]]
                if surface and (key := stem + lemma) in kinds:
                    found = last, key, True
                elif surface and (key := stem + surface) in kinds:
                    found = last, key, False
                stem += surface
                if stem not in prefixes:
                    if not found and last == first + 1 and len(dead_ends) < _MOST_DEAD_ENDS:
                        dead_ends.add(pair)
                    break
            if found:
                covered = found[0] + 1
                yield first, covered, [self._join(numbers[first:covered].tolist(), *found[1:])]

    def _join(self, numbers: list[int], key: str, inflects: bool) -> int:
        table = self._table
        kind = self._phrases.kinds[key] or _kind([table.entries[n].kind for n in numbers])
        entry = merged(table, numbers, kind)
        if not inflects:
            entry = entry._replace(lemma=entry.surface, spelling_key=entry.surface)
        return table.intern(entry)


def _kind(kinds: list[str]) -> str:
    """Return the class of a phrase: that of its last word that has a meaning of its own."""
    for kind in reversed(kinds):
        if kind in _NOMINAL:
            return tags.PROPER_NOUN if kind == tags.PROPER_NOUN else tags.NOUN
        if kind in (*_INFLECTING, tags.ADJECTIVAL_NOUN, tags.ADVERB):
            return kind
    return tags.NOUN
