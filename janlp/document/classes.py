"""Each word's class in each grammar, as one array that entry ids index."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any
from unicodedata import category
from weakref import WeakKeyDictionary, proxy

import numpy as np

from janlp.arrays import Ids
from janlp.document.grammar import GRAMMARS, OTHER, Conditions, Grammar, GrammarError, grammar
from janlp.document.spellings import has_kanji_spelling, usual_lemma, verbal_nouns
from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.engines.table import LOCK, Columns, EntryTable, with_room
from janlp.text.characters import CLEAR_STOPS

COLUMNS = {name: column for column, name in enumerate(GRAMMARS)}
WIDTH = 1 << (len(GRAMMARS) - 1).bit_length()
"""The bytes in a word's row. NumPy copies a power of two fastest."""

_Test = Callable[[Entry], object]
_Steps = list[tuple[list[_Test], str]]

_is_mimetic = re.compile(r"...り|(..)\1").fullmatch
# What `is:` may ask of a word.
TESTS: dict[str, _Test] = {
    "unknown": attrgetter("is_oov"),
    "inflected": lambda entry: entry.surface != entry.lemma,
    "stop": lambda entry: entry.surface[0] in CLEAR_STOPS,
    "mimetic": lambda entry: _is_mimetic(entry.surface),  # ゆっくり, ワクワク
    "noun_form": lambda entry: entry.surface in verbal_nouns(),  # 引っ越し
    "kanji_writable": lambda entry: has_kanji_spelling(entry.surface),  # エビ
    "without_ru": lambda entry: entry.lemma == entry.surface[:-1] + "る",  # 使えん
    "stem": lambda entry: entry.lemma.endswith(entry.surface[-1] + "る"),  # 食べ
    "respelled": lambda entry: usual_lemma(entry) != entry.lemma,  # 見れる
    "ornate_number": lambda entry: category(entry.surface[0]) == "No",  # ①, ²
}


_Plan = tuple[_Steps, Callable[[str], object] | None, _Steps, _Steps]
"""The lines that a word with certain tags may meet: if it is listed; a test of its shape, and if it
passes that; and otherwise. So most words skip most lines."""


class _Sorter:
    """Gives a word the letter of the first line that it meets, or else `default`."""

    def __init__(self, source: Grammar, default: str) -> None:
        self._grammar, self._default = source, default or OTHER
        self._lines = source.choices.get(default, [])
        self._plans: dict[tuple[str, tags.Tags], _Plan] = {}
        self._listed = {
            word
            for conditions, _ in self._lines
            for word in (*conditions.get("surface", ()), *conditions.get("lemma", ()))
        }
        letters = {letter for _, letter in self._lines if letter != default}
        self._finer = {each: _Sorter(source, each) for each in letters & source.choices.keys()}

    def letter(self, entry: Entry) -> str:
        surface, lemma, _, _, pos, kind = entry[:6]
        listed, has_shape, shaped, steps = self._plans.get((kind, pos)) or self._plan(kind, pos)
        if surface in self._listed or lemma in self._listed:
            steps = listed
        elif has_shape and has_shape(surface):
            steps = shaped
        for tests, letter in steps:
            for test in tests:
                if not test(entry):
                    break
            else:
                return self._finer[letter].letter(entry) if letter in self._finer else letter
        return self._default

    def _plan(self, kind: str, pos: tags.Tags) -> _Plan:
        listed: _Steps = []
        shaped: _Steps = []
        others: _Steps = []
        shapes: list[str] = []
        for conditions, letter in self._lines:
            if not self._admits(conditions, kind, pos):
                continue
            fields = {key: conditions[key] for key in ("surface", "lemma") if key in conditions}
            tests = [_field_test(self._grammar, key, tuple(each)) for key, each in fields.items()]
            step = tests + [self._named(TESTS, name) for name in conditions.get("is", ())], letter
            listed.append(step)
            if all(any(map(self._grammar.spelled, each)) for each in fields.values()):
                shaped.append(step)
                shapes += filter(None, map(self._grammar.spelled, fields.get("surface", ())))
                others += [] if "surface" in fields else [step]
            if not step[0]:
                break
        has_shape = re.compile("|".join(shapes)).fullmatch if shapes else None
        plan = self._plans[kind, pos] = listed, has_shape, shaped, others
        return plan

    def _admits(self, conditions: Conditions, kind: str, pos: tags.Tags) -> bool:
        kinds = [self._named(tags.NAMES, name) for name in conditions.get("pos", ())]
        if kinds and kind not in kinds:
            return False
        wanted = conditions.get("tags")
        return not wanted or any(map(_matcher(self._grammar, tuple(wanted)), pos))

    def _named(self, known: dict[str, Any], name: str) -> Any:
        if name not in known:
            raise GrammarError(f"{self._grammar.name}: {name} is none of {', '.join(known)}")
        return known[name]


@cache
def _matcher(source: Grammar, choices: tuple[str, ...]) -> Callable[[str], object]:
    if not any(map(source.spelled, choices)):
        return frozenset(choices).__contains__
    shapes = (source.spelled(choice) or re.escape(choice) for choice in choices)
    return re.compile("|".join(shapes)).fullmatch


@cache
def _field_test(source: Grammar, field: str, choices: tuple[str, ...]) -> _Test:
    matches = _matcher(source, choices)
    if field == "lemma":
        return lambda entry: matches(entry.lemma)
    return lambda entry: matches(entry.surface)


@lru_cache(maxsize=4 * WIDTH)
def classifier(source: Grammar) -> Callable[[Entry], str]:
    """Return the function from an entry to its letter in a grammar."""
    return _Sorter(source, "").letter


@cache
def flags(name: str, word_class: str) -> bytes:
    """Return, for each letter of the grammar `name`, 1 if it is of `word_class` and else 0."""
    return bytes(letter in getattr(grammar(name), word_class) for letter in range(256))


def is_of(entry: Entry, name: str, word_class: str) -> bool:
    """Tell whether a word is of one class of the grammar `name`."""
    return ord(classifier(grammar(name))(entry)) in getattr(grammar(name), word_class)


class WordClasses:
    """A row for each entry of a table, with a column for each grammar. Zero is "not asked yet"."""

    def __init__(self, table: EntryTable) -> None:
        self._table: EntryTable = proxy(table)  # which must be free to go
        self._entries, known = table.entries, table.column("classes")
        self.rows = (known[0] if known else np.zeros(1024 * WIDTH, np.uint8)).reshape(-1, WIDTH)
        """The last row stays zero, and stands in for every id beyond it."""

    def letters(self, ids: Ids, name: str, rows: bytes = b"") -> bytes:
        """Return each word's letter in one grammar, from its `rows` if the caller has those."""
        column = COLUMNS[name]
        letters = (rows or self.rows.take(ids, 0, None, "clip").tobytes())[column::WIDTH]
        return self.filled(ids, letters, (column,))[column::WIDTH] if 0 in letters else letters

    def filled(self, ids: Ids, letters: bytes, columns: tuple[int, ...]) -> bytes:
        """Work out `columns` for the words with a zero in `letters`, and return all the rows."""
        entries, numbers = self._entries, ids.data
        asked, first = _classifiers(columns), columns[0]
        with LOCK:
            if len(self.rows) <= (size := self._table.size):
                self.rows = with_room(self.rows, size=size)
            cells, at = self.rows.data.cast("B"), letters.find(0)
            while at >= 0:
                row = numbers[at] * WIDTH
                if not cells[row + first]:
                    entry = entries[numbers[at]]
                    for column, letter_of in asked:
                        cells[row + column] = ord(letter_of(entry))
                at = letters.find(0, at + 1)
            return self.rows.take(ids, 0).tobytes()

    def columns(self) -> Columns:
        def make() -> list[np.ndarray]:
            ids = self._table.stored_ids
            self.filled(ids, bytes(len(ids)), tuple(COLUMNS.values()))
            return [self.rows]

        return {"classes": make}


@cache
def _classifiers(columns: tuple[int, ...]) -> list[tuple[int, Callable[[Entry], str]]]:
    return [(column, classifier(grammar(GRAMMARS[column]))) for column in columns]


_OF_TABLES: WeakKeyDictionary[EntryTable, WordClasses] = WeakKeyDictionary()


def word_classes(table: EntryTable) -> WordClasses:
    """Return the classes of a table's entries, which every analyzer and task shares."""
    return _OF_TABLES.get(table) or _OF_TABLES.setdefault(table, WordClasses(table))
