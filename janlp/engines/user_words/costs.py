"""Choosing entries and costs, so that a user word wins and yet tears no longer word.

No one cost can do both. Each word is priced just under the best analysis that its text would get
anyway. Every longer word that holds it, in the dictionary or in the user's list, is then made
cheaper by as much, and so keeps its lead.

A wide margin makes the word win among kana that read as something else, and inside a run of
unknown katakana. It also lets the word cut across two neighbours whose text happens to spell it,
which is likely only for a short word. So the margin grows with a word's length.
benchmarks/user_words.py measures both effects.
"""

import functools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise

from janlp.engines.mecab.letter_case import cuts_run, is_respelt
from janlp.engines.user_words.rows import UserWord, as_katakana
from janlp.engines.user_words.system import Entry, Guard, KeyIndex, SystemDictionary, SystemEntry
from janlp.engines.user_words.word_classes import ADJECTIVE, CLASSES, PROPER_NOUN, VERB
from janlp.errors import DictionaryError
from janlp.text.characters import HIRAGANA, KANJI, KATAKANA

_LOWEST_COST = -32767  # Sudachi reads -32768 as "estimate it".
_HIGHEST_COST = 32767

_INFLECTED_MARGIN = 2000

_PER_CHARACTER = 3000
_SCRIPT_ADJUSTMENTS = [
    (re.compile(f"[{HIRAGANA}]"), 500),
    (re.compile(f"[{KATAKANA}ー]"), -500),
    (re.compile(f"[{KANJI}]"), -200),
]
_NEW_WORD_DEDUCTION = 4000
_KNOWN_WORD_DEDUCTION = 7000
_WIDEST = 15000
_WIDEST_BESIDE_DIGITS = 2500

# The words before and after a user word when it is priced.
_FRAMES = [
    (("。",), ("が", "好き", "。")),
    (("。", "私", "は"), ("を", "買う", "。")),
]
# Loose symbols cost least where no particle follows, so a word with one at an edge is priced there
# too.
_ALL_FRAMES = [*_FRAMES, (("。",), ("。",)), (("。", "猫"), ("私", "は", "。"))]
_SYMBOL_AT_AN_EDGE = re.compile(r"^\W|\W$")
_MODEL_VERBS = ("買う", "書く", "泳ぐ", "話す", "待つ", "死ぬ", "遊ぶ", "読む", "走る")
_ONE_STEP_VERB = re.compile("[いきぎしじちにひびみりえけげせぜてでねへべめれ]る$")
_NAME = "名詞,固有名詞,人名,姓"
_BOUND = ("接尾", "非自立")  # IPADIC counts these among the nouns.
_UNINFLECTED = ("*", "終止形-一般", "基本形")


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
        self._frame_costs = functools.cache(self._costs_around)
        self._forms = functools.cache(self._forms_of)

    def price(self, words: Mapping[str, UserWord]) -> tuple[list[Entry], list[Guard]]:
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
            found, gain = forms.get(key, []), _INFLECTED_MARGIN
            if key in words and words[key].pos not in (VERB, ADJECTIVE):
                own, gain = self._uninflected(key, words[key], namesakes.get(key, []))
                found = found + own
            inner = _best_gain(key, [s for s in inner_spans[key] if s != (0, len(key))], gains)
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
        self, key: str, word: UserWord, namesakes: list[SystemEntry]
    ) -> tuple[list[Entry], int]:
        """Return a word's entries, and the most that they save over the dictionary's own."""
        # Wherever the dictionary would pick its own entry of this spelling, a cheaper copy takes
        # its place. Particles and inflected forms only happen to be spelt so.
        namesakes = [
            entry
            for entry in sorted(namesakes, key=lambda entry: entry.cost)
            if not entry.tags[0].startswith("助") and entry.tags[5] in _UNINFLECTED
        ]
        # A surname is seldom next to a digit, which keeps PS5 out of PS50.
        model = self._model(_NAME if word.pos == PROPER_NOUN and _has_digit_edge(key) else word.pos)
        alike = [e for e in namesakes if e.tags[0] == model.tags[0] and e.tags[1] not in _BOUND]
        frames = _ALL_FRAMES if _SYMBOL_AT_AN_EDGE.search(key) else _FRAMES
        usual = [self._system.path_cost("".join([*a, key, *b])) for a, b in frames]

        def ties(entry: SystemEntry) -> list[int]:
            """Return the cost at which `entry` draws with the usual analysis, in each frame."""
            rests = self._frame_costs(entry.left_id, entry.right_id)
            return [total - rest for total, rest in zip(usual, rests, strict=False)]

        saving = _margin(key, is_known=bool(alike))
        if alike:
            deficits = [[entry.cost - tie for tie in ties(entry)] for entry in alike]
            saving += max(0, *map(min, zip(*deficits, strict=True)))
            prices = []
            gain = saving - min(0, *map(min, deficits))
        else:
            lowest, highest = min(costs := ties(model)), max(costs)
            prices = [(model, lowest - saving)]
            gain = saving + (highest - lowest) // 2
        prices += [(entry, entry.cost - saving) for entry in namesakes]
        entries = []
        for entry, cost in prices:
            reading = word.reading or as_katakana(word.word)
            if namesakes and not reading:
                reading = self._system.lemma_and_reading(namesakes[0] if entry is model else entry)[
                    1
                ]
            entries.append(
                Entry(key, entry, cost, CLASSES[word.pos], word.lemma or word.word, reading)
            )
        return entries, gain

    def _inflected(self, key: str, word: UserWord) -> Iterator[Entry]:
        """Inflect a word as the dictionary inflects it or, if it is new, one that ends alike."""
        major = word.pos.partition(",")[0]
        known = self._forms(key, major)
        reading = word.reading or as_katakana(word.word)
        for ending, entry in known or self._forms(_inflection_model(word), major):
            if not ending and entry.tags[4].startswith("五段"):
                continue  # A rare clipped form, which would make a verb of the noun in メモる.
            if reading:
                form_reading = reading[:-1] + as_katakana(ending)
            else:
                form_reading = self._system.lemma_and_reading(entry)[1] if known else ""
            cost, lemma = entry.cost - _INFLECTED_MARGIN, word.lemma or word.word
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

    def _costs_around(self, left_id: int, right_id: int) -> list[int]:
        """Return each frame's `path_cost` around a word that has these ids and no cost."""
        stops = ("。", "猫", "。")
        constant = self._system.path_cost("".join(stops))
        constant -= self._chain_cost([*map(self._known, stops)])
        free = [SystemEntry(0, left_id, right_id, 0, ())]
        return [
            constant + self._chain_cost([*map(self._known, before), free, *map(self._known, after)])
            for before, after in _ALL_FRAMES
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
            f"user words are modelled on common words, and this dictionary lacks {word}. "
            "Pass a user dictionary that was compiled for it."
        )

    def _entries(self, number: int) -> list[SystemEntry]:
        return self._system.entries(int(self._trie_values[number]))


def _margin(key: str, *, is_known: bool) -> int:
    """Return the margin for a key. `is_known`: the dictionary has such a word already."""
    value = _PER_CHARACTER * len(key) - (_KNOWN_WORD_DEDUCTION if is_known else _NEW_WORD_DEDUCTION)
    for script, adjustment in _SCRIPT_ADJUSTMENTS:
        value += adjustment * len(script.findall(key))
    return max(1, min(value, _WIDEST_BESIDE_DIGITS if _has_digit_edge(key) else _WIDEST))


def _has_digit_edge(key: str) -> bool:
    """Tell a word that nothing but its cost keeps out of a longer number."""
    return (key[0].isdigit() or key[-1].isdigit()) and not is_respelt(key)


def _inflection_model(word: UserWord) -> str:
    if word.pos == ADJECTIVE:
        return CLASSES[ADJECTIVE].example
    if _ONE_STEP_VERB.search(word.word):
        return "食べる"
    return next(verb for verb in _MODEL_VERBS if verb[-1] == word.word[-1])


def _whole(key: str, spans: list[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
    """Drop spans such as ai in mail, where neither engine looks for a word."""
    return tuple(
        (start, end) for start, end in spans if not cuts_run(key, start) and not cuts_run(key, end)
    )


def _best_gain(key: str, spans: Sequence[tuple[int, int]], gains: Mapping[str, int]) -> int:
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
