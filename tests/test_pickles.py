"""A pickle names no module of janlp's but the package itself, so that any may move."""

import copy
import inspect
import io
import pickle

import dask.dataframe
import pandas as pd
import pytest
from sklearn.base import clone

import janlp

TEXTS = ["部屋が広い", "部屋が狭い", "朝食が美味しい", "朝食が冷たい"] * 3
LABELS = ["部屋", "部屋", "食事", "食事"] * 3


def analyzer():
    tokenizer = janlp.Tokenizer(
        user_words=["鬼滅の刃"], normalizer=janlp.Normalizer(kana="katakana")
    )
    return janlp.Analyzer.for_reading(tokenizer, clean=janlp.Cleaner(phones="mask"))


def vectors():
    return janlp.WordVectors(["部屋", "朝食"], [[1, 0], [0, 1]])


def searched():
    index = janlp.TextIndex().fit(TEXTS)
    index.search("部屋")
    return index


def dask_column():
    texts = dask.dataframe.from_pandas(pd.Series(TEXTS), npartitions=1)
    return janlp.distributed.preprocess(janlp.Analyzer(), texts).compute()


def unknown_word():
    with pytest.raises(KeyError) as raised:
        vectors()["猫"]
    return raised.value


MAKERS = {
    "Analyzer": analyzer,
    "Term": lambda: janlp.Analyzer().spans(TEXTS[0]),
    "Token": lambda: janlp.Tokenizer().tokenize("猫が走った")[2],
    "tokens": lambda: janlp.Tokenizer().tokenize("猫が走った"),
    "Chunk": lambda: janlp.chunk(TEXTS[0]),
    "Pseudonymizer": lambda: janlp.Pseudonymizer(janlp.Cleaner(phones="mask")),
    "Document": lambda: janlp.parse("東京の宿は狭い"),
    "CountVectorizer": lambda: janlp.CountVectorizer().fit(TEXTS),
    "TfidfVectorizer": lambda: janlp.TfidfVectorizer(analyzer=analyzer()).fit(TEXTS),
    "Vocabulary": lambda: janlp.Vocabulary().fit(TEXTS),
    "SubwordTokenizer": lambda: janlp.SubwordTokenizer.train(TEXTS),
    "WordVectors": vectors,
    "TextEmbedder": lambda: janlp.TextEmbedder(vectors()).fit(TEXTS),
    "Classifier": lambda: janlp.Classifier().fit(TEXTS, LABELS),
    "Clusterer": lambda: janlp.Clusterer(2).fit(TEXTS),
    "TopicModel": lambda: janlp.TopicModel(2).fit(TEXTS),
    "TextIndex": searched,
    "StoredText": lambda: list(janlp.SearchIndex.build(None, TEXTS)),
    "SearchIndex": lambda: janlp.SearchIndex.build(None, TEXTS),
    "hits": lambda: [janlp.SearchIndex.build(None, TEXTS).search("部屋"), janlp.Analyzer()],
    "a column from Dask": dask_column,
    "Encoder": lambda: janlp.Encoder("someone/model"),
    "Report": lambda: janlp.report(TEXTS, LABELS),
    "Source": lambda: janlp.Source("someone/model", "main"),
    "DictionaryInfo": lambda: janlp.Tokenizer().dictionary_info,
    "Subwords": lambda: janlp.SubwordTokenizer.train(TEXTS).encode(TEXTS[0]),
    "UnknownWordError": unknown_word,
    "Evaluation": lambda: janlp.Classifier().fit(TEXTS, LABELS).evaluate(TEXTS, LABELS),
    "Explanation": lambda: janlp.Classifier().fit(TEXTS, LABELS).explain(TEXTS[0]),
}


CLASSES = [each for name in janlp._MODULES if isinstance(each := getattr(janlp, name), type)]


class OwnAnalyzer(janlp.Analyzer):
    pass


class OwnVectorizer(janlp.TfidfVectorizer):
    pass


@pytest.mark.parametrize("name", MAKERS)
def test_a_pickle_names_nothing_that_can_move(name):
    named = set()

    class Noting(pickle.Unpickler):
        def find_class(self, module, attribute):
            named.add(f"{module}.{attribute}")
            return super().find_class(module, attribute)

    pickler = pickle.Pickler(file := io.BytesIO())
    pickler.dispatch_table = {}  # Importing Dask registers its own way to pickle every error.
    pickler.dump(MAKERS[name]())
    Noting(io.BytesIO(file.getvalue())).load()
    assert {each for each in named if each.startswith("janlp")} == {"janlp._unpickled"}


@pytest.mark.parametrize("kind", CLASSES, ids=lambda kind: kind.__name__)
def test_the_source_of_a_public_class_is_found(kind):
    assert f"class {kind.__name__}" in inspect.getsource(kind)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_every_protocol_and_copy_keep_the_class_and_its_content(protocol):
    token, term = MAKERS["Token"](), MAKERS["Term"]()[0]
    for twin in copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value, protocol)):
        assert (twin(token), twin(token).features) == (token, token.features)
        assert (type(twin(term)), twin(term)) == (janlp.Term, term)
        assert twin(analyzer())(TEXTS[0]) == analyzer()(TEXTS[0])


def test_a_pickled_report_keeps_its_page_and_its_workbook(tmp_path):
    report = MAKERS["Report"]()
    twin = pickle.loads(pickle.dumps(report))
    assert twin.html == report.html
    books = []
    for each in report, twin:
        each.save(tmp_path / "report.xlsx")
        sheets = pd.read_excel(tmp_path / "report.xlsx", sheet_name=None)
        books.append({name: sheet.to_csv() for name, sheet in sheets.items()})
    assert books[0] == books[1]


def test_a_subclass_stays_itself():
    fitted = OwnVectorizer(analyzer=OwnAnalyzer(pos="nouns")).fit(TEXTS)
    for twin in pickle.loads(pickle.dumps(fitted)), copy.deepcopy(fitted), clone(fitted).fit(TEXTS):
        assert (type(twin), type(twin.analyzer)) == (OwnVectorizer, OwnAnalyzer)
        assert twin.vocabulary_ == fitted.vocabulary_
