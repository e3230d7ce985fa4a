"""Choosing entries and costs, so that a user word wins and yet tears no longer word.

No one cost can do both. Each word is priced just under the best analysis that its text would get
anyway, by a margin that grows as chance occurrences get rarer. Every longer word that holds it,
in the dictionary or in the user's list, is then made cheaper by as much, and so keeps its lead.
"""

import functools
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

from janlp.engines.user_words.entries import Entry, Guard, SystemDictionary, SystemEntry
from janlp.engines.user_words.key_index import KeyIndex
from janlp.engines.user_words.letter_case import cuts_run
from janlp.engines.user_words.rows import Word, as_katakana
from janlp.engines.user_words.word_classes import ADJECTIVE, CLASSES, VERB
from janlp.errors import DictionaryError
from janlp.text.characters import HIRAGANA, KANJI, KATAKANA

_LOWEST_COST = -32767  # Sudachi reads -32768 as "estimate it".
_HIGHEST_COST = 32767

# The words before and after a user word when it is priced.
_FRAMES = [
    (("。",), ("が", "好き", "。")),
    (("。", "私", "は"), ("を", "買う", "。")),
]
_KATAKANA = re.compile(f"[{KATAKANA}ー]")
_HIRAGANA = re.compile(f"[{HIRAGANA}]")
_KANJI = re.compile(f"[{KANJI}]")
_PARAMS = dict(
    h=1.0, k=1.2, c=2.0, o=1.5, zero=2.0, slope=2000, top=12000, digit=1000, spread=1.0, extra=0
)

_MODEL_VERBS = {
    verb[-1]: verb
    for verb in ["買う", "書く", "泳ぐ", "話す", "待つ", "死ぬ", "遊ぶ", "読む", "走る"]
}
_ONE_STEP_VERB = re.compile("[いきぎしじちにひびみりえけげせぜてでねへべめれ]る$")
_INFLECTION_MARGIN = 2000
_UNINFLECTED = ("*", "終止形-一般", "基本形")


def margin(key: str) -> int:
    """Return how much cheaper than its usual analysis a word is made."""
    P = _PARAMS
    h, k, c = (len(p.findall(key)) for p in (_HIRAGANA, _KATAKANA, _KANJI))
    weight = h * P["h"] + k * P["k"] + c * P["c"] + (len(key) - h - k - c) * P["o"]
    value = int(min(max(weight - P["zero"], 0) * P["slope"], P["top"])) + 1
    if key[0].isdigit() or key[-1].isdigit():
        value = min(value, P["digit"])
    return value


class Pricing:
    """Prices user words against a system dictionary whose keys are seen through `prepare`."""

    def __init__(self, system: SystemDictionary, prepare: Callable[[str], str] = str) -> None:
        self._system = system
        text, self._trie_values = system.keys()
        text_of_keys = text.decode(errors="replace")
        self._plain_index = KeyIndex(text_of_keys)
        prepared = prepare(text_of_keys)
        self._index = self._plain_index if prepared == text_of_keys else KeyIndex(prepared)
        self._known = functools.cache(self._known_entries)
        self._model = functools.cache(self._class_model)
        self._frames = functools.cache(self._frames_around)
        self._forms = functools.cache(self._forms_of)

    def price(self, words: Mapping[str, Word]) -> tuple[list[Entry], list[Guard]]:
        """Return the entries and guards for `words`, each under the key that finds it."""
        forms: dict[str, list[Entry]] = {}
        for key, word in words.items():
            if word.pos in (VERB, ADJECTIVE):
                for entry in self._inflected(key, word):
                    forms.setdefault(entry.key, []).append(entry)
        keys = dict.fromkeys([*words, *forms])
        namesakes: dict[str, list[SystemEntry]] = {}
        longer = []
        for number, key, spans in self._index.holding(keys):
            if key in keys:
                namesakes.setdefault(key, []).extend(self._entries(number))
            else:
                longer.append((number, key, spans))

        own_index = KeyIndex("\n".join(["", *keys, ""]))
        inner_spans = {key: spans for _, key, spans in own_index.holding(keys)}
        entries = []
        gains: dict[str, int] = {}
        for key in sorted(keys, key=len):
            found, gain = forms.get(key, []), _INFLECTION_MARGIN
            if key in words and words[key].pos not in (VERB, ADJECTIVE):
                own, gain = self._uninflected(key, words[key], namesakes.get(key, []))
                found = found + own
            inner = _best_gain(key, _whole(key, inner_spans[key]), gains)
            gains[key] = gain + inner
            entries += [entry._replace(cost=_in_range(entry.cost - inner)) for entry in found]

        guards = []
        for number, key, spans in longer:
            if whole := _whole(key, spans):
                gain = _best_gain(key, whole, gains)
                guards += [
                    Guard(key, entry, _in_range(entry.cost - gain), whole)
                    for entry in self._entries(number)
                ]
        return entries, guards

    def _uninflected(
        self, key: str, word: Word, namesakes: list[SystemEntry]
    ) -> tuple[list[Entry], int]:
        """Return a word's entries, and the most that they save over the dictionary's own."""
        model = self._model(word.pos)
        ties = [
            self._system.path_cost(before + key + after) - rest
            for before, after, rest in self._frames(word.pos)
        ]
        saving = margin(key)
        # Where the dictionary would pick its own entry of this spelling, a copy that connects
        # alike takes its place. Particles and inflected forms only happen to be spelt so.
        replaced = [
            entry
            for entry in namesakes
            if not entry.tags[0].startswith("助") and entry.tags[5] in _UNINFLECTED
        ]
        reading = word.reading or as_katakana(word.word)
        prices = [(entry, entry.cost - saving) for entry in replaced]
        prices.sort(key=lambda price: price[1])
        entries = [
            Entry(
                key,
                entry,
                cost,
                CLASSES[word.pos],
                word.lemma or word.word,
                reading or (self._system.lemma_and_reading(source)[1] if replaced else ""),
            )
            for entry, cost in [(model, min(ties) - saving), *prices]
            for source in [prices[0][0] if entry is model and prices else entry]
        ]
        return entries, int(saving + (max(ties) - min(ties)) * _PARAMS["spread"] + _PARAMS["extra"])

    def _inflected(self, key: str, word: Word) -> Iterator[Entry]:
        """Inflect a word as the dictionary inflects it or, if it is new, one that ends alike."""
        if word.pos == ADJECTIVE:
            model = CLASSES[ADJECTIVE].example
        else:
            model = "食べる" if _ONE_STEP_VERB.search(key) else _MODEL_VERBS[word.word[-1]]
        major = word.pos.partition(",")[0]
        is_known = bool(self._forms(key, major))
        reading = word.reading or as_katakana(word.word)
        for ending, entry in self._forms(key if is_known else model, major):
            if reading:
                form_reading = reading[:-1] + as_katakana(ending)
            else:
                form_reading = self._system.lemma_and_reading(entry)[1] if is_known else ""
            cost = entry.cost - (1 if is_known else _INFLECTION_MARGIN)
            lemma = word.lemma or word.word
            yield Entry(
                key[:-1] + ending, entry, cost, CLASSES[word.pos], lemma, form_reading, True
            )

    def _forms_of(self, word: str, major: str) -> list[tuple[str, SystemEntry]]:
        stem = word[:-1]
        return [
            (key[len(stem) :], entry)
            for number, key in self._plain_index.matching(f"{re.escape(stem)}[{HIRAGANA}]{{0,4}}")
            for entry in self._entries(number)
            if entry.tags[0] == major and self._system.lemma_and_reading(entry)[0] == word
        ]

    def _class_model(self, pos: str) -> SystemEntry:
        tags = self._system.tags_of(CLASSES[pos])
        entries = self._known(CLASSES[pos].example)
        alike = [entry for entry in entries if entry.tags[: len(tags)] == tags]
        return min(alike or entries, key=lambda entry: entry.cost)

    def _frames_around(self, pos: str) -> list[tuple[str, str, int]]:
        """Return each frame's texts, and its path's cost around a free word of this class."""
        stops = ("。", "猫", "。")
        constant = self._system.path_cost("".join(stops))
        constant -= self._chain_cost([*map(self._known, stops)])
        free = [self._model(pos)._replace(cost=0)]
        return [
            (
                "".join(before),
                "".join(after),
                constant
                + self._chain_cost([*map(self._known, before), free, *map(self._known, after)]),
            )
            for before, after in _FRAMES
        ]

    def _chain_cost(self, columns: list[list[SystemEntry]]) -> int:
        """Return the cost of the best path that takes one entry from each column."""
        connection = self._system.connection
        totals = [connection(0, entry.left_id) + entry.cost for entry in columns[0]]
        for previous, column in pairwise(columns):
            totals = [
                entry.cost
                + min(
                    total + connection(before.right_id, entry.left_id)
                    for total, before in zip(totals, previous, strict=True)
                )
                for entry in column
            ]
        return min(
            total + connection(entry.right_id, 0)
            for total, entry in zip(totals, columns[-1], strict=True)
        )

    def _known_entries(self, word: str) -> list[SystemEntry]:
        for number, _ in self._plain_index.matching(re.escape(word)):
            return self._entries(number)
        raise DictionaryError(
            f"user words are priced against common Japanese words, and this dictionary lacks {word}."
            " Pass a user dictionary that was compiled for it."
        )

    def _entries(self, number: int) -> list[SystemEntry]:
        return self._system.entries(int(self._trie_values[number]))


def _whole(key: str, spans: list[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    """Drop the key itself, and spans such as ai in mail, where neither engine looks for a word."""
    return tuple(
        (start, end)
        for start, end in spans
        if end - start < len(key) and not cuts_run(key, start) and not cuts_run(key, end)
    )


def _best_gain(key: str, spans: tuple[tuple[int, int], ...], gains: Mapping[str, int]) -> int:
    """Return the most that user words, side by side, save within `key`."""
    if len(spans) < 2:
        return sum(gains[key[start:end]] for start, end in spans)
    saved = [0] * (len(key) + 1)
    reached = 0
    for start, end in spans:
        for position in range(reached, start):
            saved[position + 1] = max(saved[position + 1], saved[position])
        reached = start
        saved[end] = max(saved[end], saved[start] + gains[key[start:end]])
    return max(saved)


def _in_range(cost: int) -> int:
    return max(_LOWEST_COST, min(cost, _HIGHEST_COST))
