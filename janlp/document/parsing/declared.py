"""The labels that user words declare, for the words of a block."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from janlp.arrays import Ids
from janlp.document.document import Words
from janlp.document.spellings import match_key
from janlp.engines import tags
from janlp.engines.segmenter import Segmenter
from janlp.engines.table import EntryTable, Lookup
from janlp.text.characters import APOSTROPHES

FAMILY_NAME, GIVEN_NAME = "名詞,固有名詞,人名,姓", "名詞,固有名詞,人名,名"
"""A person of these classes may be only a part of a name."""

# These only happen to be spelt like a name, as the あい of あいました is.
_NO_NAMES = {
    *(tags.VERB, tags.ADJECTIVE, tags.AUXILIARY),
    *(tags.CASE_PARTICLE, tags.LINKING_PARTICLE, tags.FINAL_PARTICLE),
}
_ONE_APOSTROPHE = dict.fromkeys(map(ord, APOSTROPHES), "'")
_OFFSET = 2  # A `Lookup` keeps no 0, and -1 is for no label.


class _Declared:
    """One tokenizer's labels. They are not in the entries, which tokenizers share."""

    def __init__(self, segmenter: Segmenter, labels: Sequence[str]) -> None:
        unify = segmenter.unify
        self._key = lambda word: match_key(unify(word.translate(_ONE_APOSTROPHE)))
        self._lookups: WeakKeyDictionary[EntryTable, Lookup] = WeakKeyDictionary()
        self.numbers: dict[str, int] = {}
        for row in segmenter.user_words:
            if label := row.entity_label:
                is_part = label == "PERSON" and row.pos in labels
                self.numbers[self._key(row.word)] = labels.index(row.pos if is_part else label)
            elif self.numbers:  # Of two rows for one word, the later counts.
                self.numbers.pop(self._key(row.word), None)

    def of(self, table: EntryTable, ids: Ids) -> Ids:
        entries, numbers, key = table.entries, self.numbers, self._key

        def label(number: int) -> int:
            entry = entries[number]
            return _OFFSET + (
                -1 if entry.kind in _NO_NAMES else numbers.get(key(entry.surface), -1)
            )

        lookup = self._lookups.get(table) or self._lookups.setdefault(table, Lookup(label))
        return lookup(ids) - _OFFSET


_OF_SEGMENTERS: WeakKeyDictionary[Segmenter, _Declared] = WeakKeyDictionary()


def declared_labels(words: Words, labels: Sequence[str]) -> Ids | None:
    """Return where `labels` has each word's, or -1. Return None if no user word has one."""
    segmenter = words.document.segmenter
    if not segmenter.user_words:
        return None
    if (declared := _OF_SEGMENTERS.get(segmenter)) is None:
        declared = _OF_SEGMENTERS[segmenter] = _Declared(segmenter, labels)
    return declared.of(words.table, words.ids) if declared.numbers else None
