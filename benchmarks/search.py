"""SearchIndex against bm25s over Sudachi: ranking quality, speed, and a million texts.

Each part runs alone, as in `--only speed`. Only "quality" and "encoder" score test questions, and
`--split train` keeps them off those.
"""

import gzip
import json
import random
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date, datetime, timedelta
from functools import partial
from math import log2
from multiprocessing import get_context

import corpora
from measure import Targets, peak_megabytes, seconds

PARTS = ["quality", "titles", "encoder", "speed", "million"]
FUNCTION_WORDS = ("助詞", "助動詞", "補助記号", "空白")


def rows(data, name):
    with gzip.open(data / f"jaquad-search/{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def paragraphs(data):
    return [row["text"] for row in rows(data, "paragraphs")]


class Peer:
    """bm25s over Sudachi's normalized forms (mode A is short, C long), without particles."""

    def __init__(self, mode="C"):
        import bm25s
        import sudachipy

        dictionary = sudachipy.Dictionary()
        self.tokenize = dictionary.tokenizer(mode=mode).tokenize
        self.is_dropped = dictionary.pos_matcher(lambda pos: pos[0] in FUNCTION_WORDS)
        self.index = bm25s.BM25()

    def words(self, text):
        return [m.normalized_form() for m in self.tokenize(text) if not self.is_dropped(m)]

    def add(self, texts):
        self.index.index(list(map(self.words, texts)), show_progress=False)

    def rank(self, query):
        return self.index.retrieve([self.words(query)], k=10, show_progress=False)[0][0].tolist()


def ndcg(rank, questions):
    found = [(rank(row["question"]), row["paragraph"]) for row in questions]
    gains = [1 / log2(ids.index(right) + 2) for ids, right in found if right in ids]
    return 100 * sum(gains) / len(questions)


def own_ndcg(options, encoder=None):
    from janlp import SearchIndex

    index = SearchIndex.build(None, paragraphs(options.data), encoder=encoder)
    questions = rows(options.data, options.split)
    if encoder is not None:  # It remembers them, and is far faster on many than one by one.
        encoder.transform_queries([row["question"] for row in questions])
    return ndcg(lambda query: index.search(query)["id"].tolist(), questions)


def quality(options, targets):
    plain = own_ndcg(options)
    if "quality" in options.only:
        others = []
        for mode in "AC":
            peer = Peer(mode)
            peer.add(paragraphs(options.data))
            score = ndcg(peer.rank, rows(options.data, options.split))
            others.append(f"bm25s over Sudachi {mode} {score:.2f}")
        targets.at_least(f"nDCG@10, {options.split} questions", plain, 90.8, ", ".join(others))
    if "encoder" in options.only:
        import vectors

        mixed = own_ndcg(options, vectors.encoder(options.vectors))
        targets.at_least("nDCG@10 with the encoder", mixed, round(plain, 2))


def titles(options, targets):
    """A stand-in for an FAQ: each paragraph has its first training question as its title."""
    from janlp import SearchIndex, nouns

    texts, asked, draw = paragraphs(options.data), {}, random.Random(0)
    for row in rows(options.data, "train"):
        asked.setdefault(row["paragraph"], []).append(row["question"])
    kinds = {
        "two nouns of a title": [
            {"question": " ".join(draw.sample(words, 2)), "paragraph": id_}
            for id_, own in list(asked.items())[:800]
            if len(words := nouns(own[0])) > 1
        ],
        "the paragraph's other questions": [
            {"question": each, "paragraph": id_} for id_, own in asked.items() for each in own[1:]
        ],
    }
    build = partial(SearchIndex.build, None, [texts[id_] for id_ in asked], list(asked))
    indexes = build(titles=[own[0] for own in asked.values()]), build()
    for name, questions in kinds.items():
        own, plain = (ndcg(lambda q, i=i: i.search(q)["id"].tolist(), questions) for i in indexes)
        targets.at_least(f"nDCG@10 with titles, {name}", own, round(plain, 2))


def median_ms(job, queries):
    return 1000 * statistics.median(seconds(lambda q=query: job(q)) for query in queries)


def timed(data, is_peer):
    """Index the paragraphs in a new process, and ask each training question once."""
    texts, queries = paragraphs(data), [row["question"] for row in rows(data, "train")]
    with tempfile.TemporaryDirectory() as folder:
        if is_peer:
            index = Peer()
            jobs = {"rank": index.rank}
        else:
            from janlp import SearchIndex, nouns, warm_up

            warm_up()
            index = SearchIndex(folder)
            jobs = {"rank": lambda query: index._rank(query, 10), "call": index.search}
        start = time.process_time()
        times = {"index": seconds(lambda: index.add(texts))}
        times["cpu"] = time.process_time() - start
        times |= {name: median_ms(job, queries) for name, job in jobs.items()}
        if not is_peer:
            keywords = [" ".join(nouns(query)[:2]) for query in queries[:1000]]
            times["keywords"] = median_ms(index.search, keywords)
        return times


def speed(options, targets):
    runs = [[in_new_process(timed, options.data, is_peer) for is_peer in (0, 1)] for _ in range(2)]
    own, peer = (
        {name: min(run[name] for run in side) for name in side[0]}
        for side in zip(*runs, strict=True)
    )
    detail = "{index:.2f} s ({cpu:.2f} s of CPU)".format
    ratio = peer["index"] / own["index"]
    targets.at_least("indexing, times bm25s", ratio, 4, f"{detail(**own)} against {detail(**peer)}")
    detail = f"{own['rank']:.3f} ms against {peer['rank']:.3f} ms"
    targets.at_least("ranking a question, times bm25s", peer["rank"] / own["rank"], 1, detail)
    targets.at_most("search() with its table and spans, ms", own["call"], 5)
    targets.at_most("the same for two of its nouns, ms", own["keywords"], 5)


def timed_million(data, count):
    """Each text is two of the survey's answers, and each query is another, or two of its nouns.

    A text has the area, age band and rating of some row, a time of its own, and a price.
    """
    from janlp import SearchIndex, nouns

    survey, answers, draw = corpora.survey(data), corpora.survey_answers(data), random.Random(0)
    asked = draw.sample(answers, 300)
    queries = {
        "a sentence": asked,
        "keywords": [" ".join(words[:2]) for words in map(nouns, asked) if words],
    }
    texts = [" ".join(draw.choices(answers, k=2)) for _ in range(count)]
    metadata = (
        {name: row[name] for name in ("回答エリア", "年代", "満足度")}
        | {
            "日時": datetime(2022, 1, 1) + timedelta(seconds=draw.randrange(4 * 365 * 86400)),
            "料金": draw.randrange(50_000),
        }
        for row in draw.choices(survey, k=count)
    )
    filters = {
        "no filter": None,
        "a common value": {"満足度": "満足"},
        "a rare value": {"満足度": "とても不満"},
        "any of three": {"年代": ["20代", "30代", "40代"]},
        "a year": {"日時": (date(2024, 1, 1), date(2024, 12, 31))},
        "one day": {"日時": date(2024, 4, 1)},
        "three fields": {"満足度": "満足", "日時": ("2024/4", None), "料金": (None, 10_000)},
    }
    with tempfile.TemporaryDirectory() as folder:
        index = SearchIndex(folder)
        took = seconds(lambda: index.add(texts, metadata=metadata))
        peak, times = peak_megabytes(), {}
        for name, where in filters.items():
            for kind, own in queries.items():
                search = partial(index.search, where=where)
                each = [1000 * seconds(partial(search, query)) for query in own]
                times[f"{kind}, {name}"] = statistics.quantiles(each, n=20)[9::9]
        return took, peak, times


def million(options, targets):
    took, peak, times = in_new_process(timed_million, options.data, options.texts)
    name = f"{options.texts:,} short texts"
    targets.at_most(f"{name}: peak MB", peak, 2000, f"indexed in {took:.0f} s")
    for query, (median, slow) in times.items():
        targets.at_most(f"{name}: ms for {query}", median, 20, f"95% within {slow:.1f}")


def in_new_process(job, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()


def main():
    parser = corpora.argument_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--split", choices=["train", "test"], default="test")
    parser.add_argument("--texts", type=int, default=1_000_000, help="how many, for 'million'")
    parser.add_argument("--vectors", help="a folder in which to keep the encoder's vectors")
    options, targets = parser.parse_args(), Targets()
    # First, since a new process starts with this one's peak of memory.
    if "million" in options.only:
        million(options, targets)
    if "speed" in options.only:
        speed(options, targets)
    if "titles" in options.only:
        titles(options, targets)
    if {"quality", "encoder"} & set(options.only):
        quality(options, targets)
    targets.finish()


if __name__ == "__main__":
    main()
