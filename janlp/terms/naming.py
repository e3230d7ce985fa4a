"""From an entry to its term: the form, the filter, stop words and synonyms."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import attrgetter

from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.engines.segmenter import Segmenter
from janlp.terms.numbers import MASK
from janlp.terms.phrases import match_key
from janlp.terms.pos import PosFilter
from janlp.terms.word_lists import BUILT_IN_STOP_WORDS, built_in_lines

FORMS: dict[str, Callable[[Entry], str]] = {
    "surface": lambda entry: entry.surface.strip(),
    "lemma": attrgetter("lemma"),
    "normalized": attrgetter("spelling_key"),
    "reading": lambda entry: entry.reading or entry.lemma,
}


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
        stop_words: Sequence[str],
        synonyms: Mapping[str, Sequence[str]],
    ) -> None:
        self._unify = segmenter.unify
        self._keeps = pos_filter.keeps
        self._form = FORMS[form]
        self._lowercase = lowercase
        self._numbers = numbers
        self._english = english
        self._stop_keys = set(map(match_key, _with_built_in_lists(stop_words)))
        self._heads = {
            match_key(word): self._spell(head)
            for head, others in synonyms.items()
            for word in (head, *others)
        }

    def name(self, entry: Entry) -> str | None:
        if not self._keeps(entry):
            return None
        word = self._form(entry)
        if entry.kind == tags.NUMERAL and self._numbers != "keep":
            if self._numbers != "normalize":
                return MASK if self._numbers == "mask" else None
            word = entry.lemma
        if self._english and entry.surface.isascii() and entry.surface.isalpha():
            # A dictionary's proper nouns, the user's among them, are names and not inflections.
            is_name = entry.kind == tags.PROPER_NOUN and not entry.is_oov
            word = entry.lemma if is_name else self._english(entry.surface)
        if not (self._stop_keys or self._heads):
            return self._spell(word)
        keys = list(map(match_key, dict.fromkeys([entry.lemma, entry.surface, word])))
        head = next((self._heads[key] for key in keys if key in self._heads), None)
        if not self._stop_keys.isdisjoint(keys) or (head and match_key(head) in self._stop_keys):
            return None
        return head or self._spell(word)

    def _spell(self, word: str) -> str:
        word = self._unify(word)
        return word.lower() if self._lowercase else word


def _with_built_in_lists(stop_words: Iterable[str]) -> Iterable[str]:
    for word in stop_words:
        if word in BUILT_IN_STOP_WORDS:
            yield from (each for line in built_in_lines(f"stop_words_{word}") for each in line)
        else:
            yield word
