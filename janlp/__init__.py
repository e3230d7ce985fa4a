"""Japanese text processing on MeCab and Sudachi.

>>> import janlp
>>> janlp.nouns("東京都渋谷区でAI開発を行っています。")
['東京', '都', '渋谷', '区', 'AI', '開発']
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from janlp.cleaning.cleaner import Cleaner as Cleaner
    from janlp.cleaning.cleaner import clean as clean
    from janlp.cleaning.pseudonyms import Pseudonymizer as Pseudonymizer
    from janlp.errors import JanlpError as JanlpError
    from janlp.features.chunks import Chunk as Chunk
    from janlp.features.chunks import chunk as chunk
    from janlp.features.encoder import Encoder as Encoder
    from janlp.features.subwords.model import SubwordTokenizer as SubwordTokenizer
    from janlp.features.vectorizers import CountVectorizer as CountVectorizer
    from janlp.features.vectorizers import TfidfVectorizer as TfidfVectorizer
    from janlp.features.vocabulary import Vocabulary as Vocabulary
    from janlp.features.windows import context_windows as context_windows
    from janlp.features.word_vectors.embedder import TextEmbedder as TextEmbedder
    from janlp.features.word_vectors.model import WordVectors as WordVectors
    from janlp.files import Table as Table
    from janlp.files import read_batches as read_batches
    from janlp.files import read_table as read_table
    from janlp.files import read_texts as read_texts
    from janlp.files import write_lines as write_lines
    from janlp.files import write_table as write_table
    from janlp.readings import furigana as furigana
    from janlp.readings import reading as reading
    from janlp.readings import romaji as romaji
    from janlp.report import report as report
    from janlp.tasks.classification.classifier import Classifier as Classifier
    from janlp.tasks.clustering.clusterer import Clusterer as Clusterer
    from janlp.tasks.mining.boilerplate import remove_boilerplate as remove_boilerplate
    from janlp.tasks.mining.codes import apply_codes as apply_codes
    from janlp.tasks.mining.concordance import kwic as kwic
    from janlp.tasks.mining.crosstabs import correspondence as correspondence
    from janlp.tasks.mining.crosstabs import crosstab as crosstab
    from janlp.tasks.mining.matches import code_matches as code_matches
    from janlp.tasks.mining.network import cooccurrence as cooccurrence
    from janlp.tasks.mining.network import cooccurrence_graph as cooccurrence_graph
    from janlp.tasks.mining.suggestions import suggest_synonyms as suggest_synonyms
    from janlp.tasks.mining.suggestions import suggest_user_words as suggest_user_words
    from janlp.tasks.mining.tables import frequencies as frequencies
    from janlp.tasks.mining.tables import group_terms as group_terms
    from janlp.tasks.mining.tables import keywords as keywords
    from janlp.tasks.mining.times import to_dates as to_dates
    from janlp.tasks.mining.topics import TopicModel as TopicModel
    from janlp.tasks.mining.trends import trend_changes as trend_changes
    from janlp.tasks.mining.trends import trends as trends
    from janlp.tasks.parsing.documents import Document as Document
    from janlp.tasks.parsing.documents import Phrase as Phrase
    from janlp.tasks.parsing.documents import parse as parse
    from janlp.tasks.parsing.documents import parse_batch as parse_batch
    from janlp.tasks.parsing.tables import entities as entities
    from janlp.tasks.parsing.tables import word_pairs as word_pairs
    from janlp.tasks.search.entries import StoredText as StoredText
    from janlp.tasks.search.index import SearchIndex as SearchIndex
    from janlp.tasks.sentiment.tables import opinions as opinions
    from janlp.tasks.sentiment.tables import sentiment as sentiment
    from janlp.tasks.sentiment.themes import themes as themes
    from janlp.tasks.similarity.index import TextIndex as TextIndex
    from janlp.terms.analyzer import Analyzer as Analyzer
    from janlp.terms.analyzer import Term as Term
    from janlp.terms.analyzer import nouns as nouns
    from janlp.text.entity import Entity as Entity
    from janlp.text.kana import to_hiragana as to_hiragana
    from janlp.text.kana import to_katakana as to_katakana
    from janlp.text.normalizer import Normalizer as Normalizer
    from janlp.text.normalizer import normalize as normalize
    from janlp.text.sentences import sentence_spans as sentence_spans
    from janlp.text.sentences import split_sentences as split_sentences
    from janlp.token_formats import format_tokens as format_tokens
    from janlp.token_formats import split_terms as split_terms
    from janlp.tokenizer import Token as Token
    from janlp.tokenizer import Tokenizer as Tokenizer
    from janlp.tokenizer import warm_up as warm_up

__version__ = "0.2.0"

# Names load on first use, so that `import janlp` costs no engine, NumPy or scikit-learn.
_EXPORTS = {
    "errors": ["JanlpError"],
    "files": ["Table", "read_batches", "read_table", "read_texts", "write_lines", "write_table"],
    "text.normalizer": ["Normalizer", "normalize"],
    "cleaning.cleaner": ["Cleaner", "clean"],
    "cleaning.pseudonyms": ["Pseudonymizer"],
    "text.entity": ["Entity"],
    "text.sentences": ["sentence_spans", "split_sentences"],
    "tokenizer": ["Token", "Tokenizer", "warm_up"],
    "token_formats": ["format_tokens", "split_terms"],
    "terms.analyzer": ["Analyzer", "Term", "nouns"],
    "features.vectorizers": ["CountVectorizer", "TfidfVectorizer"],
    "features.vocabulary": ["Vocabulary"],
    "features.windows": ["context_windows"],
    "features.subwords.model": ["SubwordTokenizer"],
    "features.word_vectors.model": ["WordVectors"],
    "features.word_vectors.embedder": ["TextEmbedder"],
    "tasks.classification.classifier": ["Classifier"],
    "tasks.clustering.clusterer": ["Clusterer"],
    "tasks.mining.tables": ["frequencies", "group_terms", "keywords"],
    "tasks.mining.boilerplate": ["remove_boilerplate"],
    "tasks.mining.codes": ["apply_codes"],
    "tasks.mining.matches": ["code_matches"],
    "tasks.mining.crosstabs": ["correspondence", "crosstab"],
    "tasks.mining.times": ["to_dates"],
    "tasks.mining.topics": ["TopicModel"],
    "tasks.mining.trends": ["trend_changes", "trends"],
    "tasks.mining.concordance": ["kwic"],
    "tasks.mining.network": ["cooccurrence", "cooccurrence_graph"],
    "tasks.mining.suggestions": ["suggest_synonyms", "suggest_user_words"],
    "report": ["report"],
    "tasks.similarity.index": ["TextIndex"],
    "text.kana": ["to_hiragana", "to_katakana"],
    "features.encoder": ["Encoder"],
    "readings": ["furigana", "reading", "romaji"],
    "tasks.search.index": ["SearchIndex"],
    "tasks.search.entries": ["StoredText"],
    "features.chunks": ["Chunk", "chunk"],
    "tasks.parsing.documents": ["Document", "Phrase", "parse", "parse_batch"],
    "tasks.parsing.tables": ["entities", "word_pairs"],
    "tasks.sentiment.tables": ["sentiment", "opinions"],
    "tasks.sentiment.themes": ["themes"],
}
# What those return or raise. Nobody needs to import these, but a pickle holds their names.
_RESULTS = {
    "DictionaryInfo": "engines.dictionaries",
    "Evaluation": "tasks.classification.evaluation",
    "Evidence": "tasks.classification.explanation",
    "Explanation": "tasks.classification.explanation",
    "Report": "report.deliverable",
    "Source": "features.pretrained",
    "Subwords": "features.subwords.model",
    "UnknownWordError": "features.word_vectors.lookup",
    "WordListDtype": "features.list_columns",
    "_WordListArray": "features.list_columns",
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names} | _RESULTS
__all__ = [name for name in _MODULES if name not in _RESULTS]


def __getattr__(name: str) -> Any:
    if name in ("distributed", "plot"):
        return import_module(f"janlp.{name}")
    if name not in _MODULES:
        raise AttributeError(f"module 'janlp' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"janlp.{_MODULES[name]}"), name)
    return value


def _unpickled(name: str, method: str | None, *arguments: Any) -> Any:
    """Make an object of a `@public` class. Stored pickles call this, so it must stay as it is."""
    kind = globals().get(name) or __getattr__(name)
    if method == "__new__":
        return kind.__new__(kind, *arguments)
    return (getattr(kind, method) if method else kind)(*arguments)


def __dir__() -> list[str]:
    return [*__all__, "plot", "__version__"]


class _Package(ModuleType):
    def __setattr__(self, name: str, value: Any) -> None:
        # Importing the folder report/ must not hide the function report().
        if not (name in _MODULES and isinstance(value, ModuleType)):
            super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package


class _MovedModules:
    """Asked last, so only for a module that does not exist: an old pickle may name one."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name.startswith("janlp."):
            return import_module("janlp.migrations").find_spec(name)
        return None


sys.meta_path.append(_MovedModules())
