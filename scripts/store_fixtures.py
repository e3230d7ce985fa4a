"""Store what a release saves and pickles, with its results, for later releases to be held to.

Run it once for each release, with that release's janlp installed, and commit the folder:

    python scripts/store_fixtures.py tests/fixtures/release-NAME

tests/test_releases.py opens each item, and compares its `meaning` with the recorded one. The texts
are model-written.
"""

import contextlib
import hashlib
import inspect
import json
import pickle
import sys
import tempfile
import zipfile
from collections.abc import Callable
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import skops.io
from scipy import sparse
from sklearn.feature_extraction import text as sklearn_text
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import janlp
import janlp.errors

# Release 0.1.0 told 感ずる from 感じる and 見れる from 見る, and these texts have all four.
ROOM = [
    "部屋が広いと感じた",
    "部屋が狭いと感じました",
    "部屋から海が見れた",
    "部屋の窓から海が見れて良かった",
    "部屋が狭くて残念だった",
    "広い部屋で窓も大きい",
]
FOOD = [
    "朝食が美味しい",
    "朝食の魚に季節を感じる。",
    "朝食の魚が冷たい",
    "朝食は美味しくなかった",
    "朝食の献立を見た。美味しいと信じて頼んだ",
    "朝食を増やしてほしい。電話は090-1234-5678です",
]
TEXTS = ROOM + FOOD
LABELS = ["部屋"] * 6 + ["食事"] * 6
GROUPS = ["男性", "女性"] * 6
DATES = [f"2024-{month:02}-01" for month in (1, 2, 3, 4)] * 3
RULES = {"客室": "部屋", "食べ物": "朝食 or 魚"}
TITLE = "宿の感想"
PARSED = "東京の宿は狭い。朝食は美味しい。"
PROBES = [
    "広いと感じた",
    "季節を感じる。",
    "海が見れた",
    "献立を見た",
    "信じて",
    "お部屋が狭くない",
    "ｶﾆの朝食が2つ 090-1234-5678",
    "鬼滅の刃",
    "",
]

Makers = dict[str, Callable[[], Any]]


def tokenizer() -> Any:
    return janlp.Tokenizer(user_words=["鬼滅の刃"], normalizer=janlp.Normalizer(lowercase=True))


def with_lists() -> Any:
    return janlp.Analyzer(
        tokenizer(), clean=True, stop_words=["窓"], synonyms={"客室": ["部屋"]}, negation=True
    )


def masking() -> Any:
    return janlp.Analyzer.for_matching(clean=janlp.Cleaner(phones="mask"))


def vectors(method: str = "cbow") -> Any:
    return janlp.WordVectors.train(TEXTS, method=method, size=4)


def embedder() -> Any:
    return janlp.TextEmbedder(vectors())


def classifier(**options: Any) -> Any:
    return janlp.Classifier(**options).fit(TEXTS, LABELS)


def several_labels() -> Any:
    labels = [[word for word in ("部屋", "朝食", "海") if word in text] for text in TEXTS]
    return janlp.Classifier(characters=False).fit(TEXTS, labels)


def searched(index: Any) -> Any:
    index.search("部屋")
    return index


def shown(report: Any) -> Any:
    assert report.html
    return report


def raised(call: Callable[[], Any]) -> Exception:
    try:
        call()
    except janlp.JanlpError as error:
        return error
    raise AssertionError("no error")


def search_index(path: str | None, analyzer: Any = None) -> Any:
    ids = [f"d{row}" for row in range(len(TEXTS))]
    return janlp.SearchIndex.build(path, TEXTS, ids, analyzer=analyzer)


def with_fields(path: str | None) -> Any:
    """An index with titles, pieces and each type of metadata."""
    texts = ["■部屋\n" + "。".join(ROOM), "■食事\n" + "。".join(FOOD)]
    first = {
        "分類": ["部屋", "海"],
        "日付": date(2024, 4, 1),
        "料金": Decimal("1.50"),
        "公開": True,
    }
    second = {"日付": datetime(2024, 5, 1, 9, tzinfo=UTC), "料金": 2**64, "率": 0.1, "備考": None}
    options = {"titles": [TITLE, ""], "metadata": [first, second], "max_chars": 40}
    return janlp.SearchIndex.build(path, texts, ["a", 7], analyzer=masking(), **options)


def pseudonymizer() -> Any:
    hidden = janlp.Pseudonymizer(janlp.Cleaner(phones="mask"))
    hidden.mask(TEXTS[-1])
    return hidden


def source() -> Any:
    """What `Encoder.source` gives, with no model to download."""
    from janlp.features.pretrained import Source

    return Source("someone/model", "0" * 40)


def like_an_old_verb() -> Any:
    """An analyzer whose 見れる is a name, which no later release may take for the verb."""
    return janlp.Analyzer(janlp.Tokenizer(user_words=["見れる"]), pos="nouns")


def dask_column() -> Any:
    import dask.dataframe

    texts = dask.dataframe.from_pandas(pd.Series(TEXTS[:2]), npartitions=1)
    return janlp.distributed.preprocess(janlp.Analyzer(), texts).compute().to_frame("terms")


def functions() -> list[Any]:
    """A pipeline may hold one, as in `CountVectorizer(analyzer=janlp.nouns)`."""
    names = [getattr(janlp, name) for name in janlp.__all__]
    return [each for each in names if inspect.isfunction(each)]


def errors() -> list[Exception]:
    kinds = [each for each in vars(janlp.errors).values() if isinstance(each, type)]
    return [kind("理由") for kind in kinds if issubclass(kind, janlp.JanlpError)]


# By the name of the class that loads them, and then the file's.
FILES: Makers = {
    "Classifier.janlp": classifier,
    "Classifier-words.janlp": lambda: classifier(analyzer=with_lists(), characters=False),
    "Vocabulary.json": lambda: janlp.Vocabulary().fit(TEXTS),
    "Vocabulary-lists.json": lambda: janlp.Vocabulary(with_lists()).fit(TEXTS),
    "Vocabulary.txt": lambda: janlp.Vocabulary().fit(TEXTS),
    "SubwordTokenizer.json": lambda: janlp.SubwordTokenizer.train(TEXTS, tokenizer=tokenizer()),
    "WordVectors.janlp": vectors,
    "WordVectors-fasttext.janlp": lambda: vectors("fasttext"),
}
PICKLES: Makers = {
    "Normalizer": lambda: janlp.Normalizer(kana="katakana"),
    "Cleaner": lambda: janlp.Cleaner(digits="remove"),
    "Tokenizer": tokenizer,
    "Tokenizer-sudachi": lambda: janlp.Tokenizer("sudachi", mode="A"),
    "Token": lambda: janlp.Tokenizer().tokenize("猫が走った")[2],
    "tokens": lambda: janlp.Tokenizer().tokenize("猫が走った"),
    "DictionaryInfo": lambda: janlp.Tokenizer().dictionary_info,
    "Analyzer": janlp.Analyzer,
    "Analyzer-lists": with_lists,
    "Term": lambda: janlp.Analyzer().spans(TEXTS[0]),
    "CountVectorizer": lambda: janlp.CountVectorizer(ngram_range=(1, 2)).fit(TEXTS),
    "CountVectorizer-given": lambda: janlp.CountVectorizer(vocabulary=["感じる", "感ずる"]).fit([]),
    "TfidfVectorizer": lambda: janlp.TfidfVectorizer(analyzer=with_lists()).fit(TEXTS),
    "sklearn-vectorizer": lambda: sklearn_text.CountVectorizer(analyzer=janlp.Analyzer()).fit(
        TEXTS
    ),
    "Vocabulary": FILES["Vocabulary.json"],
    "SubwordTokenizer": lambda: janlp.SubwordTokenizer.train(TEXTS, method="bpe"),
    "Subwords": lambda: janlp.SubwordTokenizer.train(TEXTS).encode(TEXTS[0]),
    "WordVectors": vectors,
    "WordVectors-fasttext": lambda: vectors("fasttext"),
    "TextEmbedder": lambda: embedder().fit(TEXTS),
    "Classifier": classifier,
    "Classifier-neighbours": lambda: classifier(model=KNeighborsClassifier(3), characters=False),
    "Evaluation": lambda: classifier().evaluate(TEXTS, ["食事", *LABELS[1:]]),
    "Explanation": lambda: classifier().explain(TEXTS[0]),
    "top_terms": lambda: classifier().top_terms(),
    "Clusterer": lambda: janlp.Clusterer(2).fit(TEXTS * 3),
    "Clusterer-sparse": lambda: janlp.Clusterer(2, vectorizer=janlp.TfidfVectorizer()).fit(TEXTS),
    "Clusterer-dense": lambda: janlp.Clusterer(2, vectorizer=embedder()).fit(TEXTS),
    "Clusterer-unfitted": lambda: janlp.Clusterer(3),
    "TextIndex": lambda: searched(janlp.TextIndex().fit(TEXTS)),
    "TextIndex-analyzer": lambda: janlp.TextIndex(analyzer=with_lists()).fit(TEXTS),
    "TextIndex-sparse": lambda: janlp.TextIndex(vectorizer=janlp.TfidfVectorizer()).fit(TEXTS),
    "TextIndex-dense": lambda: janlp.TextIndex(vectorizer=embedder()).fit(TEXTS),
    "TextIndex-unfitted": janlp.TextIndex,
    "Report-shown": lambda: shown(janlp.report(TEXTS, GROUPS, title=TITLE)),
    "frequencies": lambda: janlp.frequencies(TEXTS),
    "kwic": lambda: janlp.kwic(TEXTS, "部屋"),
    "cooccurrence_graph": lambda: janlp.cooccurrence_graph(janlp.cooccurrence(TEXTS)),
    "dask-column": dask_column,
    "functions": functions,
    "errors": errors,
    "UnknownWordError": lambda: raised(lambda: vectors()["鉄道"]),
}
SKOPS: Makers = {
    "pipeline.skops": lambda: make_pipeline(janlp.CountVectorizer(analyzer=with_lists())).fit(TEXTS)
}

if hasattr(janlp, "SearchIndex"):  # All that 0.1.0 lacked.
    FILES |= {
        "Classifier-several.janlp": several_labels,
        "Clusterer.janlp": PICKLES["Clusterer"],
        "Vocabulary-name.json": lambda: janlp.Vocabulary(like_an_old_verb()).fit(["見れる"]),
        "SearchIndex": lambda: search_index("SearchIndex"),
        "SearchIndex-mask": lambda: search_index("SearchIndex-mask", masking()),
    }
    PICKLES |= {
        "Cleaner-masks": lambda: janlp.Cleaner(phones="mask", names="mask"),
        "Analyzer-reading": lambda: janlp.Analyzer.for_reading(),
        "Analyzer-classifying": lambda: janlp.Analyzer.for_classifying(),
        "Analyzer-matching": masking,
        "Analyzer-filters": lambda: janlp.Analyzer(filters=[janlp.to_katakana]),
        "Vocabulary-name": FILES["Vocabulary-name.json"],
        "Chunk": lambda: janlp.chunk(TEXTS[-1], 12),
        "Encoder": lambda: janlp.Encoder("someone/model", prompts={"query": "質問: "}),
        "Source": source,
        "Classifier-several": several_labels,
        "Classifier-encoder": lambda: classifier(encoder=embedder().fit(TEXTS), characters=False),
        "Evaluation-several": lambda: several_labels().evaluate(TEXTS[1:3], [["部屋"], ["朝食"]]),
        "Clusterer-encoder": lambda: janlp.Clusterer(2, encoder=embedder().fit(TEXTS)).fit(TEXTS),
        "TextIndex-mask": lambda: janlp.TextIndex(analyzer=masking()).fit(TEXTS),
        "TextIndex-encoder": lambda: janlp.TextIndex(encoder=embedder().fit(TEXTS)).fit(TEXTS),
        "TopicModel": lambda: janlp.TopicModel(2).fit(TEXTS),
        "SearchIndex": lambda: search_index(None),
        "SearchIndex-mask": lambda: search_index(None, masking()),
        "hits": lambda: search_index(None).search("朝食"),
        "Report": lambda: janlp.report(
            [*TEXTS, ""], [*GROUPS, None], dates=[*DATES, None], codes=RULES, title=TITLE
        ),
        "apply_codes": lambda: janlp.apply_codes([*TEXTS, ""], RULES),
        "crosstab": lambda: janlp.crosstab(janlp.apply_codes(TEXTS * 4, RULES), GROUPS * 4),
        "correspondence": lambda: janlp.correspondence(TEXTS, LABELS),
        "trends": lambda: janlp.trends(janlp.apply_codes(TEXTS, RULES), DATES),
        "sentiment": lambda: janlp.sentiment(TEXTS),
        "opinions": lambda: janlp.opinions(TEXTS),
    }

if hasattr(janlp, "parse"):  # All that 906d675 lacked.
    FILES |= {"SearchIndex-fields": lambda: with_fields("SearchIndex-fields")}
    PICKLES |= {
        "Normalizer-old-kanji": lambda: janlp.Normalizer(old_kanji=True),
        "Cleaner-personal": lambda: janlp.Cleaner(
            personal="mask", patterns={"WORK": "鬼滅の."}, allow=["090-1234-5678"]
        ),
        "Pseudonymizer": pseudonymizer,
        "Document": lambda: janlp.parse(PARSED),
        "Phrase": lambda: janlp.parse(PARSED).phrases,
        "Entity": lambda: janlp.parse(PARSED).entities,
        "entities": lambda: janlp.entities([PARSED]),
        "word_pairs": lambda: janlp.word_pairs(TEXTS * 2),
        "code_matches": lambda: janlp.code_matches(TEXTS, RULES),
        "to_dates": lambda: janlp.to_dates(["令和6年4月1日", None]),
        "Chunk-headings": lambda: janlp.chunk("■食事\n" + TEXTS[-1], 20),
        "SearchIndex-fields": lambda: with_fields(None),
        "StoredText": lambda: list(with_fields(None)),
        "hits-fields": lambda: with_fields(None).search("朝食 海"),
    }

if hasattr(janlp, "themes"):
    PICKLES |= {"themes": lambda: janlp.themes(TEXTS * 3)}


def load(path: Path) -> Any:
    """Open one of `FILES` or `SKOPS`."""
    if path.suffix == ".skops":
        return skops.io.load(path, skops.io.get_untrusted_types(file=path))
    kind = getattr(janlp, path.stem.partition("-")[0])
    return kind(path) if path.is_dir() else kind.load(path)


def meaning(name: str, value: Any) -> Any:
    """Return, as JSON data, what a user can get from the item of that name."""
    kind = type(value).__name__
    if name.endswith("-unfitted") or kind == "Encoder":
        return [kind, _plain(value.get_params())]
    if name == "Report-shown":
        return hashlib.sha256(value.html.encode()).hexdigest()
    if name == "SearchIndex-fields":
        where = {"分類": "海", "日付": ("2024/4", None), "料金": (1, 2)}
        hits = value.search("窓 朝食", where=where).drop(columns="score")
        return _plain([list(value), value.fields, hits, _search_index(value)])
    if name == "Normalizer-old-kanji":
        return value("學校")
    if name == "Chunk-headings":
        return _plain([value, [piece.headings for piece in value]])
    if name == "trends":
        return _plain([value, janlp.trend_changes(value)[["term", "significant"]]])
    return _plain(_USES[kind](value) if kind in _USES else value)


def _report(report: Any) -> Any:
    """A page that was never shown is laid out by the release that opens it."""
    with tempfile.TemporaryDirectory() as folder:
        report.save(Path(folder, "report.xlsx"))
        sheets = pd.read_excel(Path(folder, "report.xlsx"), sheet_name=None)
    cells = "".join(sheet.to_csv() for sheet in sheets.values())
    parts = [TITLE, *TEXTS, *GROUPS[:2], *RULES, "PHONE", "2024年3月"]
    return [{part: part in whole for part in parts} for whole in (report.html, cells)]


def _search_index(index: Any) -> Any:
    hits = [index.search(query, k=2)[["id", "text", "spans"]] for query in ("海", "魚", "電話")]
    index.add(["予約は03-1234-5678へ"], ids=["new"])
    return hits, index.search("予約")["text"].tolist()


def _clusterer(model: Any) -> Any:
    described = model.labels_, model.top_terms_, model.typical_texts_, model.summary()
    return described, model.predict(TEXTS + PROBES)


def _transformed(model: Any) -> Any:
    return model.transform(PROBES)


_USES: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(["Normalizer", "Cleaner", "Analyzer"], lambda step: list(map(step, PROBES))),
    **dict.fromkeys(["CountVectorizer", "TfidfVectorizer", "TextEmbedder"], _transformed),
    "Pipeline": _transformed,
    "Tokenizer": lambda tokenizer: list(tokenizer.wakati_batch(PROBES)),
    "Token": lambda token: [
        tuple(token),
        {
            name: getattr(token, name)
            for name in ("features", "conjugation_form")
            if name in dir(token)
        },
    ],
    "Document": lambda own: [own.text, own.sentences, own.tokens, own.phrases, own.entities],
    "Pseudonymizer": lambda own: [own.restore("<PHONE_1>"), own.mask("03-1234-5678")],
    "Vocabulary": lambda words: [words.encode_batch([*PROBES, "見れる"]), words.counts],
    "SubwordTokenizer": lambda model: [each.ids for each in model.encode_batch(PROBES)],
    "WordVectors": lambda model: [model[word] for word in ("感じた", "見れた", "見た", "信じて")],
    "Classifier": lambda model: [model.classes_, model.predict_proba(PROBES)],
    "Evaluation": lambda result: [
        {name: getattr(result, name) for name in ("accuracy", "macro_f1", "classes", "texts")},
        [result.report, result.confusion, result.mistakes, "accuracy" in str(result)],
    ],
    "Explanation": lambda result: [vars(result), str(result), result._repr_html_()],
    "Clusterer": _clusterer,
    "TopicModel": lambda model: [model.summary(), model.transform(PROBES)],
    "TextIndex": lambda index: [
        [index.search(query, k=2) for query in ("海が見れた", "冷たい魚", "朝食を増やして")],
        index.pairs(PROBES[:4], TEXTS[:4]),
        index.matrix()[0],
    ],
    "SearchIndex": _search_index,
    "Report": _report,
    "Graph": lambda graph: [dict(graph.nodes(data=True)), list(graph.edges(data=True))],
}


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        columns = {name: column.tolist() for name, column in value.items()}
        return _plain({"index": value.index.tolist(), "columns": columns, "attrs": value.attrs})
    if sparse.issparse(value):
        return _plain([dict(zip(row.indices, row.data, strict=True)) for row in value])
    if isinstance(value, np.ndarray | np.generic | pd.Series | pd.Index):
        return _plain(value.tolist())
    if isinstance(value, dict):
        return {str(key): _plain(each) for key, each in value.items()}
    if hasattr(value, "_asdict"):
        return {type(value).__name__: _plain(value._asdict())}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, Exception):
        return [type(value).__name__, str(value)]
    if inspect.isfunction(value):
        return value is getattr(janlp, value.__name__) and value.__name__
    if isinstance(value, float):
        return None if np.isnan(value) else round(value, 5)
    return value if value is None or isinstance(value, int) else str(value)


def main(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    meanings: dict[str, dict[str, Any]] = {"files": {}, "pickles": {}}
    with (
        contextlib.chdir(folder),
        zipfile.ZipFile("pickles.zip", "w", zipfile.ZIP_DEFLATED) as zip_,
    ):
        for name, make in FILES.items():
            if hasattr(value := make(), "save"):
                value.save(name)
        for name, make in SKOPS.items():
            skops.io.dump(make(), name, compression=zipfile.ZIP_DEFLATED)
        for name, make in PICKLES.items():
            zip_.writestr(name, pickle.dumps(make()))
    # Each is made anew, since using an index changes it, and loading may.
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        meanings["files"] = {name: meaning(name, make()) for name, make in (FILES | SKOPS).items()}
        meanings["pickles"] = {name: meaning(name, make()) for name, make in PICKLES.items()}
    for lock in folder.glob("*/*.lock"):
        lock.unlink()
    text = json.dumps(meanings, ensure_ascii=False)
    (folder / "meanings.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
