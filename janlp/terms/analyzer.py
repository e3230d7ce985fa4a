"""The analyzer: from a text to the terms that a model counts.

>>> Analyzer(pos="content")("ｻｰﾊﾞｰが止まった。")
['サーバー', '止まる']
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache, partial
from itertools import chain
from operator import length_hint
from typing import Any, NamedTuple, Self, TypeVar
from weakref import WeakKeyDictionary

from janlp.cleaning.cleaner import Cleaner
from janlp.document.document import DocumentBlock, Documents, Words
from janlp.document.english import english_reducer
from janlp.document.expressions import Parse, listed_expressions
from janlp.document.grammar import grammar
from janlp.document.joining import Joining
from janlp.document.spellings import match_key, word_key
from janlp.engines import tags
from janlp.engines.batching import map_blocks, run_blocks, text_blocks
from janlp.engines.engine import DictionaryInfo
from janlp.engines.entries import Entry
from janlp.engines.segmenter import Segmenter
from janlp.engines.table import END_OF_TEXT
from janlp.errors import ArgumentTypeError, check_choice
from janlp.params import Configurable, public
from janlp.terms.blocks import TermBlock, check_ngram_range
from janlp.terms.marks import unmarked
from janlp.terms.naming import FORMS, Namer, TermFilter
from janlp.terms.pipeline import Pipeline
from janlp.terms.pos import PosFilter
from janlp.terms.word_lists import (
    BUILT_IN_STOP_WORDS,
    load_stop_words,
    load_synonyms,
    reading_stop_words,
    vague_words,
)
from janlp.text.inputs import as_text
from janlp.text.normalizer import Normalizer
from janlp.tokenizer import Tokenizer

NUMBERS = ("keep", "normalize", "mask", "drop")
ENGLISH = (None, "stem", "lemma")

_File = str | os.PathLike[str]
_Result = TypeVar("_Result")
_VARIANTS: WeakKeyDictionary[Pipeline, dict[str, "Analyzer"]] = WeakKeyDictionary()


@public
class Term(NamedTuple):
    """One use of a term. `text[start:end]` is what it was made from."""

    term: str
    start: int
    end: int
    upos: str


@public
class Analyzer(Configurable[Pipeline]):
    """Turn a text into terms. Pass it to scikit-learn as `TfidfVectorizer(analyzer=...)`.

    Parameters
    ----------
    tokenizer : Tokenizer, optional
        The default is `Tokenizer()`: MeCab with unidic-lite.
    pos, exclude_pos : str or list of str, optional
        Words to keep, and to drop: a preset ("nouns", "content"), a UPOS tag ("PROPN") or a
        Japanese prefix ("名詞,固有名詞"). By default only punctuation is dropped.
    form : {"lemma", "standard", "surface", "normalized", "reading", "dictionary"}
        Which field of a word becomes its term. Width and long vowels are unified in each.
        "standard" is the lemma in the word's usual spelling, without a polite prefix.
        "dictionary" is the engine's own lemma, with nothing mended: 感ずる, and お + すすめる.
    lowercase : bool
    clean : bool or Cleaner
        True removes URLs, mail addresses, mentions and HTML first.
    stop_words : "japanese", "english", list, path or DataFrame, optional
        A list may hold those two names beside its own words.
    synonyms : mapping, path or DataFrame, optional
        From a representative to the words and phrases that count as it.
    compounds : bool
        Join runs of nouns with their prefixes and suffixes, and Latin names such as Wi-Fi.
    set_words : bool
        Keep words such as 道の駅 and 見た目 whole. A text that is only a stock answer, such as
        特になし, becomes one interjection.
    negation : bool
        Turn 美味しくない into the one term 美味しい_NEG.
    numbers : {"keep", "normalize", "mask", "drop"}
        "normalize" turns 3万5千 and 三万五千 into 35000; "mask" turns each number into <NUM>.
    english : {"stem", "lemma"}, optional
        Reduce English words. Needs the "english" extra.
    filters : list of callables, optional
        Your own steps, applied in order to each term after the options above. Each takes a term
        and returns a term, or None to drop it. It is asked once for each word, so its answer must
        depend on the term alone.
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
        set_words: bool = False,
        negation: bool = False,
        numbers: str = "keep",
        english: str | None = None,
        filters: Iterable[TermFilter] | None = None,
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
        self.set_words = set_words
        self.negation = negation
        self.numbers = numbers
        self.english = english
        self.filters = filters
        self.ngram_range = ngram_range
        self.cache = cache
        self._validate()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name in ("__call__", "analyze_batch", "spans"):
            if getattr(cls, name) is not getattr(Analyzer, name):
                raise ArgumentTypeError(
                    f"{cls.__name__} overrides {name}, which batches and tasks would pass by. "
                    "Change or drop terms with Analyzer(filters=[your_function])"
                )

    @classmethod
    def for_reading(cls, tokenizer: Tokenizer | None = None, **options: Any) -> Self:
        """Return the default of tables, clusters and the report: telling words, in their own case.

        Negations and compounds stay whole, or 不親切 and 高くない would read as their opposites.
        `tokenizer` and `options` are `Analyzer`'s. Each changes only itself, and `stop_words` adds
        to the built-in ones.

        >>> Analyzer.for_reading(stop_words=["店員"])("iPhoneの店員が不親切で、とても高かった")
        ['iPhone', '不親切', '高い']
        """
        more = options.pop("stop_words", None)
        stop_words = reading_stop_words() + ([] if more is None else load_stop_words(more))
        preset: dict[str, Any] = {"pos": "content", "lowercase": False, "stop_words": stop_words}
        preset |= {"clean": True, "compounds": True, "set_words": True, "negation": True}
        return cls(tokenizer, **preset | options)

    @classmethod
    def for_classifying(cls, tokenizer: Tokenizer | None = None, **options: Any) -> Self:
        """Return the default of `Classifier`: every word, with negation.

        `tokenizer` and `options` are `Analyzer`'s, and each changes only itself.

        >>> Analyzer.for_classifying(synonyms={"値段": ["料金"]})("料金は高くない")
        ['値段', 'は', '高い_NEG']
        """
        options.setdefault("negation", True)
        return cls(tokenizer, **options)

    @classmethod
    def for_matching(cls, tokenizer: Tokenizer | None = None, **options: Any) -> Self:
        """Return the default for comparing texts: one spelling for each word and each number.

        It marks no negation, so that 返品 finds 返品できません.
        `tokenizer` and `options` are `Analyzer`'s, and each changes only itself.

        >>> analyzer = Analyzer.for_matching()
        >>> analyzer("三月の引っ越し") == analyzer("3月の引越し")
        True
        """
        preset: dict[str, Any] = {"form": "standard", "numbers": "normalize"}
        return cls(tokenizer, **preset | options)

    def __call__(self, text: str) -> list[str]:
        """Return the terms of `text`. A missing value has none."""
        return self.built.terms(as_text(text))

    def analyze_batch(
        self, texts: Iterable[str], *, n_jobs: int | None = None
    ) -> Iterator[list[str]]:
        """Yield the terms of each text, in order, reading `texts` as it goes.

        `n_jobs` is the number of workers. By default a large job uses every core.
        """
        blocks = self.blocks(texts, n_jobs=n_jobs)
        return chain.from_iterable(block.lists() for block in blocks)

    def spans(self, text: str) -> list[Term]:
        """Return the terms of `text` with their offsets in it.

        >>> Analyzer(pos="VERB").spans("猫が走った")
        [Term(term='走る', start=2, end=4, upos='VERB')]
        """
        block = self.block([as_text(text)], places=True)
        assert block.places is not None
        starts, ends, kinds = (column.tolist() for column in block.places[:3])
        upos = [tags.UPOS[chr(kind)] for kind in kinds]
        return list(map(Term, next(block.lists()), starts, ends, upos))

    def word_key(self, term: str) -> str:
        """Return what all spellings of `term` share, for comparing terms and not for showing.

        Terms with one key are one row of a table, and one word to word lists and `kwic`.

        >>> key = Analyzer().word_key
        >>> key("お問合せ") == key("問い合わせ"), key("タイマ") == key("大麻")
        (True, False)
        """
        return word_key(self.spell(as_text(term)))

    # What follows is how janlp's own features and tasks use an analyzer.

    def document(self, texts: Sequence[str]) -> DocumentBlock:
        """Return the document of a few checked `texts`, with this tokenizer and cleaning."""
        return self.built.document(texts)

    def documents(self, texts: Iterable[Any]) -> Iterator[DocumentBlock]:
        """Yield a document for each few of `texts`, or those that `texts` are in already."""
        if isinstance(texts, Documents):
            return iter(texts.blocks)
        return map(self.built.document, text_blocks(texts))

    def map_documents(
        self, work: Callable[[DocumentBlock], _Result], texts: Iterable[Any], *, n_jobs: int | None
    ) -> Iterator[_Result]:
        """Yield `work(document)` for the `documents` of `texts`, in order, on `n_jobs` threads."""
        engine, total = self.built.segmenter.engine, length_hint(texts)
        return run_blocks(work, self.documents(texts), engine, n_jobs, total)

    def map_texts(
        self, work: Callable[[list[str]], _Result], texts: Iterable[Any], *, n_jobs: int | None
    ) -> Iterator[_Result]:
        """Yield `work(some)` for consecutive `texts`. A large job sends it to other processes."""
        return self._map_blocks(work, texts, n_jobs, work)

    def _map_blocks(
        self,
        work: Callable[[list[str]], _Result],
        texts: Iterable[Any],
        n_jobs: int | None,
        portable: Callable[[list[str]], _Result] | None,
    ) -> Iterator[_Result]:
        """A user's filters, and the cache, stay in this process."""
        portable = None if self.filters or self.cache else portable
        return map_blocks(work, texts, self.built.segmenter.engine, n_jobs, portable)

    def words(self, document: DocumentBlock) -> Words:
        """Return the words of `document` as these options join them."""
        return document.words(self.built.joining)

    def block(self, texts: Sequence[str] | DocumentBlock, *, places: bool = False) -> TermBlock:
        """Return the terms of a document or a few checked `texts`, with their `places` if asked."""
        document = texts if isinstance(texts, DocumentBlock) else self.document(texts)
        return self.built.block(self.words(document), places=places)

    def blocks(
        self,
        texts: Iterable[Any],
        *,
        n_jobs: int | None = None,
        places: bool = False,
        key: Callable[[str], str] | None = None,
    ) -> Iterator[TermBlock]:
        """Yield a `block` for each few of `texts`, with `places` if asked, on `n_jobs` workers.

        A block from another process brings each term's `key`.
        """
        work = partial(self.block, places=places)
        if isinstance(texts, Documents):
            return self.map_documents(work, texts, n_jobs=n_jobs)
        needs_python = self.compounds or self.negation or self.clean or self.ngram_range != (1, 1)
        portable = partial(_portable_block, self, places, key)
        return self._map_blocks(work, texts, n_jobs, portable if needs_python else None)

    def room_for_a_corpus(self) -> AbstractContextManager[None]:
        """Let the table of entries grow further, for a job that keeps all its terms anyway."""
        return self.built.segmenter.engine.room_for_a_corpus()

    def term(self, entry: Entry) -> str | None:
        """Return the term of a word that is not negated, or None if it is left out."""
        return self.built.namer.name(entry)

    def spell(self, word: str) -> str:
        """Give `word` the width, long vowels and letter case that it would have as a term."""
        return self.built.namer.spell(word)

    def updated_term(self, term: str) -> str:
        """Return today's name for a `term` that an earlier release stored with this analyzer.

        Most stay as they are, as do all of today's. Several stored terms may become one.

        >>> Analyzer().updated_term("感ずる_NEG"), Analyzer().updated_term("を 見れる")
        ('感じる_NEG', 'を 見る')
        """
        return self.built.namer.updated(term)

    def variant(self, **options: Any) -> "Analyzer":
        """Return an analyzer with this one's tokenizer and cleaning, and `options` for the rest."""
        known = _VARIANTS.setdefault(self.built, {})
        if (key := repr(options)) not in known:
            twin = self.__sklearn_clone__()  # whose parts no caller can change
            known[key] = Analyzer(twin.tokenizer, clean=twin.clean, **options)
        return known[key]

    @property
    def dictionary_info(self) -> DictionaryInfo:
        """The engine, and the name and version of its system dictionary."""
        return self.built.segmenter.engine.dictionary_info()

    @property
    def cleaner(self) -> Cleaner | None:
        """The cleaner that `clean` stands for."""
        return Cleaner() if self.clean is True else self.clean or None

    @property
    def normalizer(self) -> Normalizer | None:
        """The normalizer that the tokenizer applies."""
        return self.built.segmenter.normalizer

    @property
    def listed_stop_words(self) -> list[str]:
        """The stop words, with any file read in. A built-in list stays as its name."""
        return self._load("stop_words", load_stop_words) or []

    @property
    def listed_synonyms(self) -> dict[str, list[str]]:
        """From each representative to its synonyms, with any file read in."""
        return self._load("synonyms", load_synonyms) or {}

    def _build(self) -> Pipeline:
        self._check_simple_options()
        tokenizer = self.tokenizer or Tokenizer()
        segmenter = tokenizer.built.segmenter
        stop_words, synonyms = self.listed_stop_words, self.listed_synonyms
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
            filters=list(self.filters or ()),
            inflected={
                (match_key(word), parts[0].lemma)
                for word, parts in listed
                # These are words of their own, though the engines take a lone 良く for 良い.
                if parts and word not in vague_words()
            },
        )
        return Pipeline(
            segmenter,
            namer,
            self._joining(listed, english),
            cleaner=self.cleaner,
            ngram_range=check_ngram_range(self.ngram_range),
            cache=self.cache,
        )

    def _check_simple_options(self) -> None:
        if not (self.tokenizer is None or isinstance(self.tokenizer, Tokenizer)):
            raise ArgumentTypeError(
                "tokenizer must be a janlp.Tokenizer, such as Tokenizer('sudachi'), or None; "
                f"got {self.tokenizer!r}"
            )
        if not isinstance(self.clean, bool | Cleaner):
            raise ArgumentTypeError(f"clean must be True, False or a Cleaner; got {self.clean!r}")
        if self.filters is not None and not (
            isinstance(self.filters, Iterable) and all(map(callable, self.filters))
        ):
            raise ArgumentTypeError(
                f"filters must be a list of functions, as in [str.upper]; got {self.filters!r:.60}"
            )
        check_choice("form", self.form, FORMS)
        check_choice("numbers", self.numbers, NUMBERS)
        check_choice("english", self.english, ENGLISH)
        for switch in ("lowercase", "compounds", "set_words", "negation", "cache"):
            check_choice(switch, getattr(self, switch), (True, False))

    def _joining(self, listed: list[Parse], english: Callable[[str], str] | None) -> Joining:
        switches = {
            "mending": self.form != "dictionary",
            "compounds": self.compounds,
            "set_words": self.set_words,
            "negation": self.negation,
            "numbers": self.numbers != "keep",
            "standard": self.form == "standard",
            "adverbs": any(word in grammar("mending").INTENSIFIERS for word, _ in listed),
        }
        options = [name for name, is_on in switches.items() if is_on]
        return Joining(options, listed_expressions(listed, options, english))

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


def _portable_block(
    analyzer: Analyzer, places: bool, key: Callable[[str], str] | None, texts: list[str]
) -> TermBlock:
    return analyzer.block(texts, places=places).portable(key)


def _parses(segmenter: Segmenter, listed: Iterable[str]) -> list[Parse]:
    """Return each listed word, without a mark of negation, and what the engine cuts it into."""
    words = [unmarked(as_text(word))[0] for word in listed]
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
def noun_analyzer(tokenizer: Tokenizer | None) -> Analyzer:
    return Analyzer(tokenizer, pos="nouns", form="surface", lowercase=False)


def nouns(text: str, *, tokenizer: Tokenizer | None = None) -> list[str]:
    """Return the common and proper nouns of `text`, with width and long vowels unified.

    `tokenizer` is the `Tokenizer` to use. The default is MeCab with unidic-lite.

    >>> nouns("東京都渋谷区でＡＩ開発を行っています。")
    ['東京', '都', '渋谷', '区', 'AI', '開発']
    """
    return noun_analyzer(tokenizer)(text)
