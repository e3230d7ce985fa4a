"""What texts say, word for word, with nothing left of how they are spelled or punctuated."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

import regex

from janlp.cleaning.cleaner import Cleaner
from janlp.document.classes import classifier, is_of
from janlp.document.document import Words
from janlp.document.grammar import grammar
from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.engines.table import EntryTable, Lookup
from janlp.terms.analyzer import Analyzer
from janlp.text.normalizer import Normalizer

_FIGURE = r"\d〇一二三四五六七八九十百千万億兆"
# Punctuation goes before the text is cut into words, since it would change the cuts. It stays
# where it is part of a number: 17.10, 3、4, -5 or .5.
_PUNCTUATION = regex.compile(
    rf"(?<=[{_FIGURE}])[\p{{P}}\s]+(?=[{_FIGURE}])(*SKIP)(*FAIL)"
    r"|(?:[^\P{P}%‰#&@.-]|[\s~♪★☆]|[.-](?!\d))+"
)
_NUMBER = re.compile(f"[{_FIGURE}★☆]")
# What says something, though no term shows it.
_LOST_SIGNS = regex.compile(
    r"\.\d*0(?!\d)|(?<![\d,.])0\d+"  # the zeros of version 17.10 and room 07
    r"|[★☆]{2,}"  # a rating, where a single star is an ornament
    r"|[<>=≦≧≤≥]+(?= ?[-+]?\d)|(?<=[\p{L}\d] ?)[<>=≦≧≤≥]+(?= ?\p{L})"  # but no (>_<)
    r"|/(?<=(?<![\d/])\d{1,9}/)(?=\d++(?!/))|:(?<=\d:)(?=\d)"  # 1/2 and 1:2, but no 2024/1/2
    r"|~(?<=\d\p{Han}?~)"  # 1000円~
    r"|(?<=\d ?)(?:[KMGT]b|M[WV])(?![A-Za-z])"  # units that only letter case tells apart
)
_SIGN = regex.compile(r"[\p{Sm}\p{Sc}%‰°←-⇿○◯◎△]")
_VERB_ENDING = re.compile("(?<=[^ぁ-ゖ])[ぁ-ゖ]+$|(?<=.).る$|.$")
_NO_WORD, _PAST = 1, 2
# What a user's cleaner may take out. Numbers are not among it.
_NOISE = ("urls", "emails", "mentions", "hashtags", "html", "emoji", "aozora")


class Wording(NamedTuple):
    """`texts` holds each text's words as numbers, which are equal for spellings of one word."""

    texts: list[tuple[int, ...]]
    numbers: frozenset[int]
    markers: frozenset[int]
    """Negators, signs, and the words that carry tense, mood or voice."""
    stems: dict[int, str]
    """Each verb without its ending, which 読む shares with 読める, and 上がる with 上げる."""

    def facts(self, row: int) -> tuple[object, ...]:
        """Return a text's numbers with their units, and its markers with the words before them."""
        words, numbers, markers = self.texts[row], self.numbers, self.markers
        facts = [
            words[at : at + 2] if word in numbers else (words[at - 1 : at], word)
            for at, word in enumerate(words)
            if word in numbers or word in markers
        ]
        return tuple(facts)

    def has_one_voice(self, row: int, other: int) -> bool:
        """Tell whether no verb of one text gives way to another with its stem."""
        first, second = (Counter(filter(self.stems.get, self.texts[each])) for each in (row, other))
        lost, gained = ({self.stems[w] for w in only} for only in (first - second, second - first))
        return lost.isdisjoint(gained)

    def has_one_order(self, row: int, other: int) -> bool:
        """Tell whether the words that both texts use equally often come in the same order."""
        first, second = self.texts[row], self.texts[other]
        shared = {word for word, _ in Counter(first).items() & Counter(second).items()}
        return [w for w in first if w in shared] == [w for w in second if w in shared]


def wording_of(texts: list[str], analyzer: Analyzer, n_jobs: int | None) -> Wording:
    """Of `analyzer`, only the tokenizer, the synonyms and the removal of noise apply."""
    if cleaner := analyzer.cleaner:
        noise: dict[str, Any] = {name: cleaner.actions()[name] for name in _NOISE}
        texts = list(map(Cleaner(**noise, allow=cleaner.allow), texts))
    plain = list(map(Normalizer(), texts))
    by_word = Analyzer(analyzer.tokenizer, synonyms=analyzer.listed_synonyms, numbers="normalize")
    bare = [_PUNCTUATION.sub(_gap, text) for text in plain]
    numbering = _Numbering(by_word)
    with by_word.room_for_a_corpus():
        blocks = by_word.map_documents(by_word.words, bare, n_jobs=n_jobs)
        said = list(chain.from_iterable(map(numbering.texts, blocks)))
    known = numbering.known
    numbers = {word for key, word in known.items() if _NUMBER.search(key)}
    for row, text in enumerate(plain):
        if not said[row] and text.strip():  # Punctuation alone, which equals only its copies.
            said[row] = (known.setdefault(text.strip(), len(known)),)
        elif lost := [known.setdefault(sign, len(known)) for sign in _LOST_SIGNS.findall(text)]:
            said[row] += tuple(lost)
            numbers.update(lost)
    return Wording(said, frozenset(numbers), frozenset(numbering.markers), numbering.stems)


class _Numbering:
    """Gives one number to all spellings of a word in one mood."""

    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer, self._rules = analyzer, grammar("wording")
        key, pairs = analyzer.word_key, (pair.split("=") for pair in self._rules.IN_KANA)
        self._in_kana = {key(word): key(kana) for word, kana in pairs}
        self._grammar = set(map(analyzer.word_key, self._rules.GRAMMAR_WORDS))
        self.known = {"": 0, " ": _NO_WORD, "た": _PAST}
        self.markers = {_PAST}
        self.stems: dict[int, str] = {}
        self._of_table: tuple[EntryTable, Lookup] | None = None

    def texts(self, words: Words) -> Iterator[tuple[int, ...]]:
        if not self._of_table or self._of_table[0] is not words.table:
            entries = words.table.entries
            self._of_table = words.table, Lookup(lambda number: self._number(entries[number]))
        numbers = self._of_table[1](words.ids)
        # After a verb, だ is the past.
        numbers[1:][words.are("wording", "DA")[1:] & (words.kinds[:-1] == ord(tags.VERB))] = _PAST
        kept = (numbers != _NO_WORD).nonzero()[0]
        flat, bounds = numbers.take(kept).tolist(), words.bounds(kept).tolist()
        return (tuple(flat[first:stop]) for first, stop in pairwise(bounds))

    def _number(self, entry: Entry) -> int:
        if not (term := self._analyzer.term(entry)):
            return _NO_WORD
        key = self._analyzer.word_key(term)
        key, letter = self._in_kana.get(key, key), classifier(self._rules)(entry)
        mood = f" {letter}" if ord(letter) in self._rules.MOOD else ""
        number = self.known.setdefault(key + mood, len(self.known))
        denies = ord(letter) in self._rules.REFUSAL or is_of(entry, "negation", "DENIAL")
        if mood or denies or key in self._grammar or _SIGN.match(key):
            self.markers.add(number)
        if entry.kind == tags.VERB:
            self.stems[number] = _VERB_ENDING.sub("", key)
        return number


def _gap(marks: regex.Match[str]) -> str:
    """Keep Latin words apart, but not the parts of Wi-Fi."""
    start, end = marks.span()
    around = marks.string[start - 1 : start] + marks.string[end : end + 1]
    return " " if len(around) == 2 and around.isascii() and marks[0] != "-" else ""
