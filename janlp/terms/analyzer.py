"""The analyzer: from a text to the terms that a model counts.

>>> Analyzer(pos="content")("ｻｰﾊﾞｰが止まった。")
['サーバー', '止まる']
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import chain
from typing import Any, NamedTuple, TypeGuard

from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.engines.segmenter import Segmenter
from janlp.engines.table import END_OF_TEXT, EntryTable
from janlp.errors import ArgumentTypeError, check_choice
from janlp.params import Configurable
from janlp.terms.compounds import compound_joiner
from janlp.terms.english import english_reducer, is_english, reduce_last_word
from janlp.terms.honorifics import honorific_joiner
from janlp.terms.latin import latin_joiner, signed_name_joiner
from janlp.terms.naming import FORMS, Namer
from janlp.terms.negation import SUFFIX
from janlp.terms.ngrams import check_ngram_range
from janlp.terms.numbers import NumberJoiner
from janlp.terms.phrases import PhraseJoiner, Phrases, match_key
from janlp.terms.pipeline import Joiner, Pipeline
from janlp.terms.pos import PosFilter
from janlp.terms.word_lists import (
    BUILT_IN_STOP_WORDS,
    built_in_lines,
    load_stop_words,
    load_synonyms,
)
from janlp.text.cleaner import Cleaner
from janlp.text.inputs import as_text
from janlp.tokenizer import Tokenizer

NUMBERS = ("keep", "normalize", "mask", "drop")
ENGLISH = (None, "stem", "lemma")

_File = str | os.PathLike[str]
_Parse = tuple[str, list[Entry]]


class Term(NamedTuple):
    """One use of a term. `text[start:end]` is what it was made from."""

    term: str
    start: int
    end: int
    upos: str


class Analyzer(Configurable[Pipeline]):
    """Turn a text into terms. Pass it to scikit-learn as `TfidfVectorizer(analyzer=...)`.

    Parameters
    ----------
    tokenizer : Tokenizer, optional
        The default is `Tokenizer()`: MeCab with unidic-lite.
    pos, exclude_pos : str or list of str, optional
        Words to keep, and to drop: a preset ("nouns", "content"), a UPOS tag ("PROPN") or a
        Japanese prefix ("名詞,固有名詞"). By default only punctuation is dropped.
    form : {"lemma", "surface", "normalized", "reading"}
        Which field of a word becomes its term. Width and long vowels are unified in each.
    lowercase : bool
    clean : bool or Cleaner
        True removes URLs, mail addresses, mentions and HTML first.
    stop_words : "japanese", "english", list, path or DataFrame, optional
        A list may hold those two names beside its own words.
    synonyms : mapping, path or DataFrame, optional
        From a representative to the words and phrases that count as it.
    compounds : bool
        Join runs of nouns with their prefixes and suffixes, and Latin names such as Wi-Fi.
    negation : bool
        Turn 美味しくない into the one term 美味しい_NEG.
    numbers : {"keep", "normalize", "mask", "drop"}
        "normalize" turns 3万5千 and 三万五千 into 35000; "mask" turns each number into <NUM>.
    english : {"stem", "lemma"}, optional
        Reduce English words. Needs the "english" extra.
    ngram_range : (int, int)
        N-grams are joined by a space, and stay within a sentence.
    cache : bool
        Remember texts, in up to 256 MB a process, so that a grid search tokenizes each once.

    Examples
    --------
    >>> Analyzer(pos="content", negation=True)("スープは美味しくなかった。")
    ['スープ', '美味しい_NEG']
    """

    def __init__(
        self,
        tokenizer: Tokenizer | None = None,
        *,
        pos: str | Iterable[str] | None = None,
        exclude_pos: str | Iterable[str] | None = None,
        form: str = "lemma",
        lowercase: bool = True,
        clean: bool | Cleaner = False,
        stop_words: Iterable[str] | _File | None = None,
        synonyms: Mapping[str, Iterable[str]] | _File | None = None,
        compounds: bool = False,
        negation: bool = False,
        numbers: str = "keep",
        english: str | None = None,
        ngram_range: tuple[int, int] = (1, 1),
        cache: bool = False,
    ) -> None:
        self.tokenizer = tokenizer
        self.pos = pos
        self.exclude_pos = exclude_pos
        self.form = form
        self.lowercase = lowercase
        self.clean = clean
        self.stop_words = stop_words
        self.synonyms = synonyms
        self.compounds = compounds
        self.negation = negation
        self.numbers = numbers
        self.english = english
        self.ngram_range = ngram_range
        self.cache = cache
        self._validate()

    def __call__(self, text: str) -> list[str]:
        """Return the terms of `text`. A missing value has none."""
        return self.built.terms(as_text(text))

    def analyze_batch(
        self, texts: Iterable[str], *, n_jobs: int | None = None
    ) -> Iterator[list[str]]:
        """Yield the terms of each text, in order, reading `texts` as it goes.

        `n_jobs` is the number of threads. By default a large job uses every core.
        """
        blocks = self.built.blocks(texts, n_jobs=n_jobs)
        return chain.from_iterable(block.lists() for block in blocks)

    def spans(self, text: str) -> list[Term]:
        """Return the terms of `text` with their offsets in it.

        >>> Analyzer(pos="VERB").spans("猫が走った")
        [Term(term='走る', start=2, end=4, upos='VERB')]
        """
        block = self.built.block([as_text(text)], places=True)
        assert block.places is not None
        starts, ends, kinds = (column.tolist() for column in block.places)
        upos = [tags.UPOS[chr(kind)] for kind in kinds]
        return list(map(Term, next(block.lists()), starts, ends, upos))

    def _build(self) -> Pipeline:
        self._check_simple_options()
        tokenizer = self.tokenizer or Tokenizer()
        segmenter = tokenizer.built.segmenter
        stop_words = self._load("stop_words", load_stop_words) or []
        synonyms = self._load("synonyms", load_synonyms) or {}
        english = english_reducer(self.english) if self.english else None
        listed = _parses(segmenter, chain(stop_words, synonyms, *synonyms.values()))
        namer = Namer(
            segmenter,
            PosFilter(self.pos, self.exclude_pos, segmenter.engine.tag_set),
            form=self.form,
            lowercase=self.lowercase,
            numbers=self.numbers,
            english=english,
            user_words=tokenizer._listed_words() if self.english else [],
            stop_words=stop_words,
            synonyms=synonyms,
            inflected={(match_key(word), parts[0].lemma) for word, parts in listed if parts},
        )
        return Pipeline(
            segmenter,
            namer,
            cleaner=Cleaner() if self.clean is True else self.clean or None,
            joiners=self._joiners(listed, english),
            negation=self.negation,
            ngram_range=check_ngram_range(self.ngram_range),
            cache=self.cache,
            word_lists={"stop_words": stop_words, "synonyms": synonyms},
        )

    def _check_simple_options(self) -> None:
        if not (self.tokenizer is None or isinstance(self.tokenizer, Tokenizer)):
            raise ArgumentTypeError(
                "tokenizer must be a janlp.Tokenizer, such as Tokenizer('sudachi'), or None; "
                f"got {self.tokenizer!r}"
            )
        if not isinstance(self.clean, bool | Cleaner):
            raise ArgumentTypeError(f"clean must be True, False or a Cleaner; got {self.clean!r}")
        check_choice("form", self.form, FORMS)
        check_choice("numbers", self.numbers, NUMBERS)
        check_choice("english", self.english, ENGLISH)
        for switch in ("lowercase", "compounds", "negation", "cache"):
            check_choice(switch, getattr(self, switch), (True, False))

    def _joiners(
        self, listed: list[_Parse], english: Callable[[str], str] | None
    ) -> list[Callable[[EntryTable], Joiner]]:
        phrases: dict[str, str | None] = {}
        for word, parts in listed:
            if len(parts) > 1:
                phrases[match_key(word)] = None
                phrases["".join([match_key(part.surface) for part in parts])] = None
            if english and is_english(word[-1:]) and not is_english(word):
                phrases[match_key(reduce_last_word(word, english))] = None
        if self.negation:
            lines = built_in_lines("fixed_expressions")
            phrases |= {match_key(word): kind for kind, *words in lines for word in words}
        joiners: list[Callable[[EntryTable], Joiner]] = []
        if phrases:
            joiners.append(partial(PhraseJoiner, phrases=Phrases(phrases, english)))
        if self.numbers != "keep":
            joiners.append(NumberJoiner)
        if self.compounds:
            joiners += signed_name_joiner, honorific_joiner, compound_joiner, latin_joiner
        return joiners

    def _portable_params(self) -> dict[str, Any]:
        params = self.get_params(deep=False)
        params["synonyms"] = self._load("synonyms", load_synonyms)
        if not (isinstance(self.stop_words, str) and self.stop_words in BUILT_IN_STOP_WORDS):
            params["stop_words"] = self._load("stop_words", load_stop_words)
        return params

    def _nested(self, name: str) -> Configurable[Any]:
        if name == "tokenizer" and self.tokenizer is None:
            return Tokenizer()
        return Cleaner() if name == "clean" and self.clean is True else super()._nested(name)


def is_plain_analyzer(analyzer: object) -> TypeGuard[Analyzer]:
    """Tell whether the block path gives what calling `analyzer` does. A subclass's may not."""
    return isinstance(analyzer, Analyzer) and type(analyzer).__call__ is Analyzer.__call__


def _parses(segmenter: Segmenter, listed: Iterable[str]) -> list[_Parse]:
    """Return each listed word, without a mark of negation, and what the engine cuts it into."""
    words = [as_text(word).removesuffix(SUFFIX) for word in listed]
    if not words:
        return []
    table, ids, _ = segmenter.segment(words)
    parts: list[list[Entry]] = [[]]
    for number in ids.tolist():
        if number == END_OF_TEXT:
            parts.append([])
        else:
            parts[-1].append(table.entries[number])
    return list(zip(words, parts, strict=True))


@lru_cache(maxsize=8)
def _noun_analyzer(tokenizer: Tokenizer | None) -> Analyzer:
    return Analyzer(tokenizer, pos="nouns", form="surface", lowercase=False)


def nouns(text: str, *, tokenizer: Tokenizer | None = None) -> list[str]:
    """Return the common and proper nouns of `text`, with width and long vowels unified.

    >>> nouns("東京都渋谷区でＡＩ開発を行っています。")
    ['東京', '都', '渋谷', '区', 'AI', '開発']
    """
    return _noun_analyzer(tokenizer)(text)
