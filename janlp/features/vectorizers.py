"""scikit-learn's text vectorizers, with the same results and a faster way to them.

>>> vectorizer = TfidfVectorizer(stop_words="japanese").fit(["猫が好きだ", "犬も好きです"])
>>> vectorizer.get_feature_names_out().tolist()
['好き', '犬', '猫']
"""

import re
from collections.abc import Callable, Iterable
from functools import partial
from operator import length_hint
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import text as sklearn_text

from janlp.engines.batching import worker_count
from janlp.errors import ArgumentError
from janlp.features.counting import Counts, count_rows
from janlp.migrations import TERM_RULES, has_old_terms, unmarked, updated_terms
from janlp.params import public
from janlp.terms.analyzer import Analyzer
from janlp.terms.corpus import TermNumbers
from janlp.terms.marks import NEGATED, NUMBER
from janlp.terms.word_lists import BUILT_IN_STOP_WORDS, built_in_stop_words
from janlp.text.inputs import check_collection, is_missing

# With their defaults. The first three configure the default Analyzer.
_OF_ANALYZER = {"ngram_range": (1, 1), "stop_words": None, "lowercase": True}
_REFUSED = {
    "token_pattern": "the analyzer finds the words; filter them with Analyzer(pos=...)",
    "strip_accents": "it would turn both バス and パス into ハス",
    "preprocessor": "use Analyzer(clean=...) or Tokenizer(normalizer=...)",
    "tokenizer": "use analyzer=Analyzer(tokenizer)",
}
_MARKER_OR_WORD = re.compile(f"({NEGATED}|{NUMBER})|[^ ]+?(?={NEGATED}|{NUMBER}| |$)")
_CHECKED_HERE = dict.fromkeys(["analyzer", "n_jobs", *_OF_ANALYZER], "no_validation")


@public
class CountVectorizer(sklearn_text.CountVectorizer):
    """scikit-learn's `CountVectorizer` for Japanese text.

    Missing values count as empty texts, and a generator is read as it goes.

    Parameters
    ----------
    analyzer : Analyzer or callable, optional
        By default an `Analyzer` with this object's `ngram_range`, `stop_words` and `lowercase`.
        Beside an explicit analyzer those three raise; `token_pattern`, `strip_accents`,
        `preprocessor` and `tokenizer` always do.
    n_jobs : int, optional
        The number of workers. By default a large job uses every core. No result depends on it.

    All other parameters are scikit-learn's.

    Examples
    --------
    >>> CountVectorizer(analyzer=Analyzer(pos="nouns")).fit_transform(["猫と猫", None]).toarray()
    array([[2],
           [0]])
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = (
        sklearn_text.CountVectorizer._parameter_constraints | _CHECKED_HERE
    )
    _default_analyzer: tuple[str, Analyzer] | None = None
    _respelled: dict[str, int] | None = None
    vocabulary_: dict[str, int]

    def __init__(
        self,
        *,
        analyzer: Callable[[str], list[str]] | None = None,
        n_jobs: int | None = None,
        ngram_range: tuple[int, int] = (1, 1),
        stop_words: Any = None,
        lowercase: bool = True,
        max_df: float = 1.0,
        min_df: float = 1,
        max_features: int | None = None,
        vocabulary: Any = None,
        binary: bool = False,
        dtype: Any = np.int64,
        input: str = "content",
        encoding: str = "utf-8",
        decode_error: str = "strict",
        token_pattern: None = None,
        strip_accents: None = None,
        preprocessor: None = None,
        tokenizer: None = None,
    ) -> None:
        _store(self, locals())

    def set_params(self, **params: Any) -> Self:
        """Set `params`. `analyzer__pos` and the like also reach the default analyzer."""
        is_nested = any(name.startswith("analyzer__") for name in params)
        if is_nested and params.get("analyzer", self.analyzer) is None:
            own = {name: params.get(name, getattr(self, name)) for name in _OF_ANALYZER}
            params |= _OF_ANALYZER | {"analyzer": Analyzer(**own)}
        return super().set_params(**params)

    def fit_transform(self, raw_documents: Iterable[Any], y: Any = None) -> Any:
        """Return the text-by-term matrix of `raw_documents`. `y` is ignored.

        The vocabulary is learned from them, unless one was given.
        """
        if self.vocabulary is None:
            return super().fit_transform(raw_documents, y)
        # scikit-learn would warn of any capital, knowing neither the analyzer nor its markers.
        self._validate_params()
        self._validate_vocabulary()
        return super().transform(raw_documents)

    def build_analyzer(self) -> Callable[[Any], list[str]]:
        """Return the function from a document to its terms."""
        return partial(_analyze, self._analyzer(), self.decode)

    def build_tokenizer(self) -> Callable[[str], list[str]]:
        """Return the function from a text to its terms: here the analyzer is the tokenizer."""
        return self._analyzer()

    def get_stop_words(self) -> frozenset[str] | None:
        """Return the analyzer's stop words, with its file and built-in lists read in."""
        analyzer = self._analyzer()
        listed = analyzer.listed_stop_words if isinstance(analyzer, Analyzer) else []
        return (
            frozenset(listed).difference(BUILT_IN_STOP_WORDS) | built_in_stop_words(listed) or None
        )

    def decode(self, doc: Any) -> Any:
        """Read `doc` as `input` and `encoding` say. A missing value is an empty text."""
        return "" if is_missing(doc) else super().decode(doc)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | TERM_RULES

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(unmarked(state))
        analyzer: Any = self._analyzer() if "vocabulary_" in state else None
        if not has_old_terms(state, analyzer):
            return
        if self.vocabulary is not None:
            self._validate_vocabulary()
        else:
            terms = updated_terms(analyzer, self.vocabulary_)
            self.vocabulary_ = dict(zip(terms, self.vocabulary_.values(), strict=True))

    def _analyzer(self, *, anew: bool = False) -> Callable[[str], list[str]]:
        """Check the parameters that scikit-learn would ignore, and return the analyzer."""
        for name, advice in _REFUSED.items():
            if getattr(self, name) is not None:
                raise ArgumentError(f"{name} cannot be used on janlp's vectorizers: {advice}")
        own = {name: getattr(self, name) for name in _OF_ANALYZER}
        if self.analyzer is None:
            # Kept, so that a stop-word file is read once and travels with the fitted object.
            made_from, analyzer = self._default_analyzer or (None, None)
            if anew or analyzer is None or made_from != repr(own):
                analyzer = Analyzer(**own)
                self._default_analyzer = repr(own), analyzer
            return analyzer
        if not callable(self.analyzer):
            raise ArgumentError(
                f"analyzer must be None, an Analyzer or a callable; got {self.analyzer!r}. "
                "For characters, use Analyzer(Tokenizer('char'), ngram_range=...)"
            )
        own["ngram_range"] = tuple(own["ngram_range"])
        for name, default in _OF_ANALYZER.items():
            if own[name] is not default and (default is None or own[name] != default):
                raise ArgumentError(
                    f"{name} has no effect beside an explicit analyzer; use Analyzer({name}=...)"
                )
        return self.analyzer

    def _warn_for_unused_params(self) -> None:
        """Do nothing: what scikit-learn would warn of is used here, or is an error."""

    def _validate_vocabulary(self) -> None:
        """Let a given word match its term, as コンピューター does コンピュータ, and AI does ai."""
        super()._validate_vocabulary()
        self._respelled = None
        if self.vocabulary is not None and isinstance(analyzer := self._analyzer(), Analyzer):
            spell = analyzer.spell
            respell = partial(_MARKER_OR_WORD.sub, lambda found: found[1] or spell(found[0]))
            terms = map(analyzer.updated_term, map(respell, self.vocabulary_))
            self._respelled = dict(zip(terms, self.vocabulary_.values(), strict=True))
            self._respelled |= self.vocabulary_

    def _count_vocab(self, raw_documents: Iterable[Any], fixed_vocab: bool) -> tuple[Any, Any]:
        worker_count(self.n_jobs)
        analyzer = self._analyzer(anew=not fixed_vocab)
        if not isinstance(analyzer, Analyzer):
            check_collection(raw_documents, "raw_documents")
            return super()._count_vocab(raw_documents, fixed_vocab)
        numbers = TermNumbers((self._respelled or self.vocabulary_) if fixed_vocab else None)
        counts = self._count_terms(analyzer, raw_documents, numbers)
        vocabulary = self.vocabulary_ if fixed_vocab else numbers.vocabulary
        if not vocabulary:
            raise ArgumentError("empty vocabulary: the analyzer found no term in any text")
        matrix = sparse.csr_matrix(counts, (len(counts[2]) - 1, len(vocabulary)), self.dtype)
        matrix.sort_indices()
        return vocabulary, matrix

    def _count_terms(self, analyzer: Any, documents: Iterable[Any], numbers: TermNumbers) -> Counts:
        """`janlp.distributed` puts its own way of counting in place of this."""
        check_collection(documents, "raw_documents")
        blocks = analyzer.blocks(_Decoded(documents, self.decode), n_jobs=self.n_jobs)
        return count_rows((numbers(block), block.bounds) for block in blocks)


# In this order, scikit-learn's weighting gets its counts from the class above.
@public
class TfidfVectorizer(sklearn_text.TfidfVectorizer, CountVectorizer):
    """scikit-learn's `TfidfVectorizer` for Japanese text.

    It takes the parameters of `janlp.CountVectorizer`, and scikit-learn's `norm`, `use_idf`,
    `smooth_idf` and `sublinear_tf`.

    Examples
    --------
    >>> TfidfVectorizer(ngram_range=(1, 2)).fit_transform(["猫が好き", "犬が好き"]).shape
    (2, 7)
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = (
        sklearn_text.TfidfVectorizer._parameter_constraints | _CHECKED_HERE
    )

    def __init__(
        self,
        *,
        analyzer: Callable[[str], list[str]] | None = None,
        n_jobs: int | None = None,
        ngram_range: tuple[int, int] = (1, 1),
        stop_words: Any = None,
        lowercase: bool = True,
        max_df: float = 1.0,
        min_df: float = 1,
        max_features: int | None = None,
        vocabulary: Any = None,
        binary: bool = False,
        dtype: Any = np.float64,
        norm: str | None = "l2",
        use_idf: bool = True,
        smooth_idf: bool = True,
        sublinear_tf: bool = False,
        input: str = "content",
        encoding: str = "utf-8",
        decode_error: str = "strict",
        token_pattern: None = None,
        strip_accents: None = None,
        preprocessor: None = None,
        tokenizer: None = None,
    ) -> None:
        _store(self, locals())


def _store(estimator: CountVectorizer, arguments: dict[str, Any]) -> None:
    """Keep each argument as given, which is all that scikit-learn's own `__init__` does."""
    for name, value in arguments.items():
        if name != "self":
            setattr(estimator, name, value)


def _analyze(
    analyzer: Callable[[str], list[str]], decode: Callable[[Any], str], document: Any
) -> list[str]:
    return analyzer(decode(document))


class _Decoded:
    """Decodes documents lazily, and still tells the progress bar how many there are."""

    def __init__(self, documents: Iterable[Any], decode: Callable[[Any], str]) -> None:
        self._documents = documents
        self._decode = decode

    def __iter__(self) -> Any:
        return map(self._decode, self._documents)

    def __length_hint__(self) -> int:
        return length_hint(self._documents)
