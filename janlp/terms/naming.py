"""From an entry to its term: the form, the filter, stop words and synonyms."""

from collections.abc import Callable, Collection, Mapping, Sequence
from operator import attrgetter

from janlp.document.classes import is_of
from janlp.document.english import is_english, reduce_last_word
from janlp.document.spellings import (
    match_key,
    standard_spelling,
    usual_lemma,
    verb_lemmas,
    word_key,
)
from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.engines.segmenter import Segmenter
from janlp.errors import ArgumentTypeError
from janlp.terms.marks import NEGATED, NUMBER
from janlp.terms.pos import PosFilter
from janlp.terms.word_lists import BUILT_IN_STOP_WORDS, built_in_stop_words, vague_words
from janlp.text.words import unify_word

TermFilter = Callable[[str], str | None]

FORMS: dict[str, Callable[[Entry], str]] = {
    "surface": lambda entry: entry.surface.strip(),
    "lemma": usual_lemma,
    "dictionary": attrgetter("lemma"),
    "normalized": attrgetter("spelling_key"),
    "reading": lambda entry: entry.reading or entry.lemma,
    "standard": lambda entry: standard_spelling(unify_word(usual_lemma(entry))),
}
# In Japanese text these are not the English function words: IT企業, ビタミンA.
_ACRONYMS = ("IT", "US", "WHO", "A", "AM")
_INFLECTING = (tags.VERB, tags.ADJECTIVE)


class Namer:
    """Gives an entry's term, or None if it is filtered out."""

    def __init__(
        self,
        segmenter: Segmenter,
        pos_filter: PosFilter,
        *,
        form: str,
        lowercase: bool,
        numbers: str,
        english: Callable[[str], str] | None,
        user_words: Sequence[str],
        stop_words: Sequence[str],
        synonyms: Mapping[str, Sequence[str]],
        filters: Sequence[TermFilter],
        inflected: Collection[tuple[str, str]],
    ) -> None:
        """`inflected` pairs each listed word's key with the lemma that it has by itself."""
        self._unify = segmenter.unify
        self.keeps = pos_filter.keeps
        self._form = FORMS[form]
        self._lowercase = lowercase
        self._numbers = numbers
        self._english = english
        self._names = set(map(match_key, user_words))
        self._inflected = inflected
        self._filters = filters
        own_words = set(stop_words).difference(BUILT_IN_STOP_WORDS)
        self._stop_keys = {key for word in own_words for key in self._listed_keys(word)}
        self._built_in_keys = set(map(word_key, built_in_stop_words(stop_words)))
        groups = [(word, head) for head, others in synonyms.items() for word in (head, *others)]
        # A word as it is listed wins over another's other spellings and English base form.
        self._heads = {
            k: self._head(head) for word, head in groups for k in self._listed_keys(word)
        }
        self._heads |= {match_key(word): self._head(head) for word, head in groups}
        self._listed = self._stop_keys.union(self._built_in_keys, self._heads)
        settings = form, lowercase, numbers, segmenter.key[1], stop_words, sorted(inflected)
        self.column = None if english or synonyms or filters else f"terms {settings}"
        """The name under which the cache may have each word's `term`."""

    def name(self, entry: Entry) -> str | None:
        if not self.keeps(entry.kind, entry.pos):
            return None
        term = self.term(entry)
        return self._filtered(term) if self._filters else term or None

    def negated_name(self, entry: Entry) -> str | None:
        """Return the term of a negated entry. It is empty if that very term is unwanted."""
        term = self._negated_name(entry)
        return term and (self._filtered(term) or "")

    def updated(self, term: str) -> str:
        """Return today's name for a term, or an n-gram, that an earlier release made."""
        if " " in term:
            return " ".join(map(self.updated, term.split(" ")))
        word = term.removesuffix(NEGATED)
        mark = term[len(word) :]
        if self._form is usual_lemma:
            word = verb_lemmas().get(word, word)
        head = self._heads and self._synonym([match_key(word), word_key(word)])
        return head + mark if head and not head.endswith(NEGATED) else word + mark

    def _filtered(self, term: str | None) -> str | None:
        for step in self._filters:
            if term and not isinstance(term := step(term), str | None):
                raise ArgumentTypeError(
                    f"a filter must return a term, or None to drop it; {step!r} gave {term!r:.60}"
                )
        return term or None

    def term(self, entry: Entry) -> str | None:
        """Like `name`, whatever the part of speech, and before the user's filters."""
        word = self._word(entry)
        if word is None or word is NUMBER:
            return word
        if not self._listed or self._listed.isdisjoint(keys := self._keys(entry, word)):
            return self.spell(word)
        head = self._synonym(keys)
        return None if self._is_stopped(entry, keys, head) else head or self.spell(word)

    def _negated_name(self, entry: Entry) -> str | None:
        word = self._word(entry) if self.keeps(entry.kind, entry.pos) else None
        if word is None:
            return None
        # By its lemma alone, since the すごく of すごくない is not the adverb that a list may hold.
        keys = self._keys(entry._replace(surface=entry.lemma), word)
        head = self._synonym(keys)
        marked = [key + NEGATED for key in (*keys, word_key(match_key(head or word)))]
        term = head or self.spell(word)
        term = self._synonym(marked) or (
            term.removesuffix(NEGATED) if term.endswith(NEGATED) else term + NEGATED
        )
        if not self._stop_keys.isdisjoint([*marked, word_key(match_key(term))]):
            return ""
        # できる says little, but できない does not. ありません says no more than ない.
        is_kept = entry.kind == tags.VERB and entry.lemma in vague_words()
        is_kept = is_kept and not is_of(entry, "negation", "EXIST")
        return term if is_kept or not self._is_stopped(entry, keys, head) else None

    def _word(self, entry: Entry) -> str | None:
        if self._numbers != "keep" and entry.kind == tags.NUMERAL:
            return {"normalize": entry.lemma, "mask": NUMBER}.get(self._numbers)
        if self._english and is_english(entry.surface):
            return entry.lemma if self._is_name(entry) else self._english(entry.surface)
        return self._form(entry)

    def _keys(self, entry: Entry, word: str) -> list[str]:
        """Return the keys under which a list may hold the entry."""
        keys = [match_key(usual_lemma(entry))]
        if not entry.lemma == entry.surface == word == keys[0]:
            keys += match_key(word), match_key(entry.lemma)
            surface = match_key(entry.surface)
            # The listed よく and で are other words than those of よくて and でない.
            if entry.kind not in _INFLECTING or (surface, entry.lemma) in self._inflected:
                keys.append(surface)
        if self._english and not is_english(entry.surface):  # a phrase, as neural networks
            keys.append(self._base_key(entry.surface))
        if "'" in word and not word.lower().endswith("n't"):  # it's is listed as it
            keys.append(match_key(word.partition("'")[0]))
        if self._listed:
            keys += [word_key(key) for key in keys]
        return keys

    def _listed_keys(self, word: str) -> set[str]:
        key = match_key(word)
        return {word_key(verb_lemmas().get(key, key)), word_key(self._base_key(word))}

    def _synonym(self, keys: list[str]) -> str | None:
        return next(filter(None, map(self._heads.get, keys)), None)

    def _is_stopped(self, entry: Entry, keys: list[str], head: str | None) -> bool:
        keys = [*keys, word_key(match_key(head))] if head else keys
        return not self._stop_keys.isdisjoint(keys) or not (
            self._built_in_keys.isdisjoint(keys) or entry.surface in _ACRONYMS
        )

    def _head(self, word: str) -> str:
        return self.spell(word.removesuffix(NEGATED)) + NEGATED * word.endswith(NEGATED)

    def _is_name(self, entry: Entry) -> bool:
        # Sudachi also has "games" and "was" as the names of things.
        is_known = entry.kind == tags.PROPER_NOUN and not entry.is_oov
        return (is_known and not entry.surface.islower()) or match_key(entry.surface) in self._names

    def _base_key(self, word: str) -> str:
        return match_key(reduce_last_word(word, self._english) if self._english else word)

    def spell(self, word: str) -> str:
        """Give a word the width, long vowels and letter case of a term."""
        word = self._unify(word)
        lowered = word.lower() if self._lowercase else word
        return word if lowered == word else lowered  # no second copy of each Japanese word
