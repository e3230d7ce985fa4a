"""What each word means for a verdict: the lists that ship with janlp, and the user's own words.

In data/words/, sentiment_words.txt holds the words that judge, and sentiment_grammar.txt those that
the rules go by. An entry is found by its key: the keys of its words, put together.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from itertools import chain, starmap
from typing import Any, NamedTuple, Self

from janlp.data import word_lines
from janlp.document.spellings import match_key
from janlp.engines import tags
from janlp.terms.analyzer import Analyzer

# The letters of words that have none in the grammar.
_ROLES = {
    **dict.fromkeys(tags.NOUN + tags.PROPER_NOUN + tags.NOUN_SUFFIX + tags.PREFIX, "N"),
    **dict.fromkeys(tags.ADJECTIVE + tags.INFLECTING_SUFFIX, "A"),
    **dict.fromkeys(tags.ADJECTIVAL_NOUN + tags.ADJECTIVAL_SUFFIX, "K"),
    **dict.fromkeys(tags.ADVERB + tags.ADNOMINAL + tags.CONJUNCTION, "B"),
    **dict.fromkeys(tags.SYMBOL + tags.PUNCTUATION + tags.INTERJECTION, ","),
    tags.VERB: "V",
    tags.PRONOUN: "P",
    tags.NUMERAL: "D",
}
_FUNCTION_WORDS = tags.AUXILIARY + tags.CASE_PARTICLE + tags.LINKING_PARTICLE + tags.FINAL_PARTICLE
# An idiom is the same in polite speech, and with any negator.
_PLAIN = {"ます": "", "です": "だ", "ぬ": "ない", "ず": "ない", "ん": "ない", "てる": "ている"}
_POLITE_PREFIXES = ("お", "ご", "御")
_EASE = {"やすい": 1, "易い": 1} | dict.fromkeys(
    ["にくい", "づらい", "ずらい", "難い", "辛い", "がたい"], -1
)
_ENDINGS = {
    "る": (("った", "って", "ります", "りました"), ("らない", "らなかった", "りません")),
    "い": (("かった", "くて"), ("くない", "くなかった")),
}
_LATIN_NAME = re.compile("(?!w+$)[a-z][a-z0-9-]{2,}", re.IGNORECASE).fullmatch
_REMEMBERED_TERMS = 200_000


class Lexeme(NamedTuple):
    """What is known of a word or an idiom."""

    name: str
    key: str
    role: str = ""
    """Its letter in the rules."""
    value: float = 0
    """Above 0 for praise and below 0 for a complaint, if nothing around it says otherwise."""
    more: int = 0
    """1 if more of this thing is better (利益), and -1 if it is worse (待ち時間)."""
    scale: int = 0
    """1 if it says that there is much or more of a thing (多い), and -1 for little or less."""
    denied: float | None = None
    """Its value when negated, where that does not follow from `value`."""
    pairs: Mapping[str, float] | None = None
    """Its value when said of certain things, by their keys."""
    is_feeling: bool = False
    """Whether it tells what the writer feels, and so takes no subject from an earlier clause."""
    is_business: bool = False
    """Whether it belongs to business reports, which judge in an impersonal style."""
    judges: bool = False
    """Whether the rules have to look at it."""
    is_own: bool = False
    is_suffix: bool = False


class Lexicon:
    """The entries, keyed as `analyzer` cuts and spells them."""

    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        self._terms: dict[tuple[str, str], Lexeme] = {}
        self._in_class: dict[tuple[str, str], str] = {}
        self.entries: dict[str, Lexeme] = {}
        self.beginnings: set[str] = set()
        """Every proper beginning of a key."""
        self.as_written: dict[str, str] = {}
        """The roles of helpers whose form matters: たら is not た."""
        listed = [*self._grammar(), *self._judging()]
        self._add([word for word, _ in listed], [meaning for _, meaning in listed])

    def with_words(self, meanings: Mapping[str, Mapping[str, Any]]) -> Self:
        """Return a copy in which each of the user's words has just the given fields of `Lexeme`."""
        own = copy(self)
        own._terms, own.entries, own.beginnings = {}, dict(self.entries), set(self.beginnings)
        listed = dict(chain.from_iterable(starmap(_inflected, meanings.items()))) | dict(meanings)
        own._add(list(listed), [{**each, "is_own": True} for each in listed.values()])
        return own

    def word(self, term: str, kind: str) -> Lexeme:
        """Return what is known of a `term` of the word class `kind`."""
        if (word := self._terms.get((term, kind))) is None:
            if len(self._terms) > _REMEMBERED_TERMS:
                self._terms.clear()
            word = self._terms[term, kind] = self._look_up(term, kind)
        return word

    def _look_up(self, term: str, kind: str) -> Lexeme:
        key, role = self._key(term, kind), _ROLES.get(kind, "x")
        if role == "," and _LATIN_NAME(term):  # Engines take an unknown one for a symbol.
            role = "N"
        if kind == tags.INFLECTING_SUFFIX and term in _EASE:
            return Lexeme(term, key, "E", _EASE[term], scale=_EASE[term], judges=True)
        if letter := self._in_class.get((match_key(term), kind)):
            return Lexeme(term, key, letter)
        if entry := self.entries.get(key):
            is_other_word = not entry.role if kind in _FUNCTION_WORDS else kind == tags.PROPER_NOUN
            if is_other_word and not (entry.is_own or entry.role):
                return Lexeme(term, key, role)
            return with_role(entry._replace(name=term), role)
        if role == "A" and (ease := next((e for e in _EASE if term.endswith(e)), term)) != term:
            return Lexeme(term, key, role, _EASE[ease], judges=True)
        return Lexeme(term, key, role, is_suffix=kind in (tags.NOUN_SUFFIX, tags.INFLECTING_SUFFIX))

    def _key(self, term: str, kind: str) -> str:
        if kind == tags.AUXILIARY:
            return _PLAIN.get(term, term)
        if kind == tags.PREFIX and term in _POLITE_PREFIXES:
            return ""
        if kind == tags.INFLECTING_SUFFIX and term in _EASE:
            return "やすい" if _EASE[term] > 0 else "にくい"
        if kind in _FUNCTION_WORDS:
            return term
        key = self._analyzer.word_key(term)
        return "ない" if key in ("無い", "無し", "なし") else key

    def _grammar(self) -> Iterator[tuple[str, dict[str, Any]]]:
        for (_, role), words in _sections("sentiment_grammar"):
            for word in words:
                if word[0] == "=":
                    self.as_written[word[1:]] = role
                elif word[-2:-1] == "/":
                    self._in_class[word[:-2], word[-1]] = role
                else:
                    yield word, {"role": role}

    def _judging(self) -> Iterator[tuple[str, dict[str, Any]]]:
        pairs: dict[str, dict[str, float]] = {}
        for heading, words in _sections("sentiment_words"):
            meaning = dict(zip(heading[::2], map(float, heading[1::2]), strict=True))
            if "pair" in meaning:
                colon = words.index(":")
                things = dict.fromkeys(map(self._analyzer.word_key, words[colon + 1 :]), 0.0)
                yield from ((thing, {}) for thing in words[colon + 1 :])  # so that each is one word
                for word in words[:colon]:
                    pairs.setdefault(word, {}).update(dict.fromkeys(things, meaning["pair"]))
            else:
                yield from ((word, meaning) for word in words)
        yield from ((word, {"pairs": things}) for word, things in pairs.items())

    def _add(self, words: Sequence[str], meanings: Sequence[Mapping[str, Any]]) -> None:
        for word, meaning, keys in zip(words, meanings, self.keys(words), strict=True):
            for key in keys:
                known = None if meaning.get("is_own") else self.entries.get(key)
                entry = (known or Lexeme(word, keys[0]))._replace(**meaning)
                if known and known.pairs and entry.pairs:
                    entry = entry._replace(pairs={**known.pairs, **entry.pairs})
                judges = bool(entry.value or entry.scale or entry.denied or entry.pairs)
                self.entries[key] = entry._replace(judges=judges)
                self.beginnings.update([key[:stop] for stop in range(1, len(key))])

    def keys(self, words: Sequence[str]) -> Iterator[list[str]]:
        """Yield the keys of each word: as one term, and as the terms that it is cut into."""
        if not words:
            return
        block = self._analyzer.block(words, places=True)
        assert block.places is not None
        kinds = iter(block.places.kinds.tobytes().decode())
        for word, terms in zip(words, block.lists(), strict=True):
            parts = [self._key(term, next(kinds)) for term in terms]
            keys = [self._key(word, tags.NOUN)]
            if len(parts) > 1:
                keys.append("".join(parts))
            if len(parts) > 1 and parts[-1] == "ない":  # 申し分ない, 申し分ありません
                keys.append("".join(parts[:-1]) + "あるない")
            if "が" in parts[1:-1]:  # 腹が立つ, 腹も立つ, 腹立つ
                at = parts.index("が", 1)
                keys += [
                    "".join([*parts[:at], p, *parts[at + 1 :]]) for p in ("は", "も", "の", "")
                ]
            yield list(filter(None, dict.fromkeys(keys)))


def with_role(entry: Lexeme, last_role: str) -> Lexeme:
    """Give an entry a letter, by that of its last word. A noun that judges is a predicate: K."""
    if entry.role:
        return entry
    if last_role in "AE!":
        return entry._replace(role="A")
    if last_role in "Vsrivpt":
        return entry._replace(role="V")
    if entry.value or entry.scale or (entry.judges and last_role not in "NG"):
        return entry._replace(role="K")
    return entry._replace(role="N" if entry.more or last_role in "GPS" else last_role)


def _inflected(word: str, meaning: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Spell out the forms of a new verb or adjective, such as 沼る, which no engine can inflect."""
    affirmed, denied = _ENDINGS.get(word[-1], ((), ())) if len(word) > 1 else ((), ())
    if not word.endswith("ない"):
        value = meaning.get("value", 0)
        yield from ((word[:-1] + ending, {**meaning, "name": word}) for ending in affirmed if value)
        yield from ((word[:-1] + ending, {"value": -value}) for ending in denied if value)


def _sections(name: str) -> Iterator[tuple[list[str], list[str]]]:
    """Yield the words of each line of a table, after those of the [heading] that it is under."""
    heading: list[str] = []
    for words in filter(None, word_lines(name)):
        if words[0][0] == "[":
            heading = " ".join(words)[1:-1].split()
        else:
            yield heading, words
