"""From an entry to its term: the form, the filter, stop words and synonyms."""

from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter

from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.engines.segmenter import Segmenter
from janlp.terms.english import is_english, reduce_last_word
from janlp.terms.numbers import MASK
from janlp.terms.phrases import match_key
from janlp.terms.pos import PosFilter
from janlp.terms.word_lists import BUILT_IN_STOP_WORDS, built_in_stop_words

FORMS: dict[str, Callable[[Entry], str]] = {
    "surface": lambda entry: entry.surface.strip(),
    "lemma": attrgetter("lemma"),
    "normalized": attrgetter("spelling_key"),
    "reading": lambda entry: entry.reading or entry.lemma,
}
# In Japanese text these are not the English function words: IT企業, ビタミンA.
_ACRONYMS = ("IT", "US", "WHO", "A", "AM")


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
    ) -> None:
        self._unify = segmenter.unify
        self._keeps = pos_filter.keeps
        self._form = FORMS[form]
        self._lowercase = lowercase
        self._numbers = numbers
        self._english = english
        self._names = set(map(match_key, user_words))
        own_words = set(stop_words).difference(BUILT_IN_STOP_WORDS)
        self._stop_keys = {*map(match_key, own_words), *map(self._base_key, own_words)}
        self._built_in_keys = set(map(match_key, built_in_stop_words(stop_words)))
        groups = [(word, head) for head, others in synonyms.items() for word in (head, *others)]
        # A word as it is listed wins over another's English base form.
        self._heads = {self._base_key(word): self._spell(head) for word, head in groups if english}
        self._heads |= {match_key(word): self._spell(head) for word, head in groups}
        self._listed = self._stop_keys.union(self._built_in_keys, self._heads)

    def name(self, entry: Entry) -> str | None:
        if not self._keeps(entry):
            return None
        word = self._form(entry)
        if entry.kind == tags.NUMERAL and self._numbers != "keep":
            if self._numbers != "normalize":
                return MASK if self._numbers == "mask" else None
            word = entry.lemma
        if self._english and is_english(entry.surface):
            word = entry.lemma if self._is_name(entry) else self._english(entry.surface)
        if not self._listed:
            return self._spell(word)
        keys = [match_key(entry.lemma)]
        if not entry.lemma == entry.surface == word:
            keys += match_key(entry.surface), match_key(word)
        if self._english and not is_english(entry.surface):  # a phrase, as neural networks
            keys.append(self._base_key(entry.surface))
        if self._listed.isdisjoint(keys):
            return self._spell(word)
        head = next(filter(None, map(self._heads.get, keys)), None)
        if head:
            keys.append(match_key(head))
        if not self._stop_keys.isdisjoint(keys):
            return None
        if not self._built_in_keys.isdisjoint(keys) and entry.surface not in _ACRONYMS:
            return None
        return head or self._spell(word)

    def _is_name(self, entry: Entry) -> bool:
        # Sudachi also has "games" and "was" as the names of things.
        is_known = entry.kind == tags.PROPER_NOUN and not entry.is_oov
        return (is_known and not entry.surface.islower()) or match_key(entry.surface) in self._names

    def _base_key(self, word: str) -> str:
        return match_key(reduce_last_word(word, self._english) if self._english else word)

    def _spell(self, word: str) -> str:
        word = self._unify(word)
        lowered = word.lower() if self._lowercase else word
        return word if lowered == word else lowered  # no second copy of each Japanese word
