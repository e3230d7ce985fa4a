"""Word vectors, vocabularies, context windows and subwords, each beside the tutorials' way.

Settings were chosen on the even-numbered pairs of jwsd, and on gaps in every 50th text from the
first. The odd-numbered pairs, and the texts that are held out here, had no part in that.
"""

import random
import tempfile
import time
import unicodedata
from collections import Counter
from contextlib import suppress
from pathlib import Path

import gensim
import MeCab
import numpy as np
import tokenizers
import unidic_lite
from corpora import argument_parser, jsonl, livedoor, megabytes, wikipedia
from measure import Targets
from scipy.stats import spearmanr

import janlp

WAKATI = MeCab.Tagger(f'-Owakati -r "{unidic_lite.DICDIR}/mecabrc" -d "{unidic_lite.DICDIR}"')
PARTS = ("vectors", "vocabulary", "subwords")
SIZE, EPOCHS, GAPS = 100, 5, 3000


def race(targets, name, theirs, ours, target=2):
    """Time both jobs, report the ratio, and return their results."""
    results, walls, cpus = [], [], []
    for job in theirs, ours:
        wall, cpu = time.perf_counter(), time.process_time()
        results.append(job())
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    detail = f"{walls[1]:.3g} s against {walls[0]:.3g} s; CPU {cpus[1]:.3g} against {cpus[0]:.3g}"
    targets.at_least(f"{name}: times as fast", walls[0] / walls[1], target, detail)
    return results


def tutorial_vectors(texts, method, workers, from_file):
    options = {"vector_size": SIZE, "epochs": EPOCHS, "workers": workers, "sg": method != "cbow"}
    model = gensim.models.FastText if method == "fasttext" else gensim.models.Word2Vec
    if not from_file:
        return model([WAKATI.parse(text).split() for text in texts], **options).wv
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "wakati.txt")).open("w", encoding="utf-8") as file:
            file.writelines(map(WAKATI.parse, texts))
        return model(corpus_file=str(path), **options).wv


def similarities(vectors, pairs):
    words = ((pair["word1"], pair["word2"]) for pair in pairs)
    return [vectors.similarity(a, b) if a in vectors and b in vectors else 0 for a, b in words]


def word_similarity(targets, data, theirs, ours):
    parts = ("adj", "adv", "noun", "verb")
    pairs = [pair for part in parts for pair in jsonl(data / "jwsd" / f"{part}.jsonl")]
    gold = [pair["score"] for pair in pairs]
    found = similarities(theirs, pairs), similarities(ours, pairs)
    for name, rows in ("all pairs", slice(None)), ("untouched half", slice(1, None, 2)):
        base, own = (spearmanr(each[rows], gold[rows]).statistic for each in found)
        known = [f"{np.mean(np.array(each[rows]) != 0):.0%}" for each in found]
        detail = f"{own:.3f} against {base:.3f}; pairs known: {known[1]} against {known[0]}"
        targets.at_least(f"jwsd, {name}: Spearman gained", own - base, 0.05, detail)


def gaps(targets, vectors, trained_on, held_out):
    content, chance = janlp.Analyzer(pos="content"), random.Random(0)
    seen = {sentence for text in trained_on for sentence in janlp.split_sentences(text)}
    sentences = sorted({s for text in held_out for s in janlp.split_sentences(text)} - seen)
    chance.shuffle(sentences)
    answers, hits = [], 0
    for sentence in sentences[:GAPS]:
        if len(terms := content.spans(sentence)) > 2:
            answer, start, end, _ = chance.choice(terms)
            answers.append(answer)
            with suppress(janlp.JanlpError):  # No known word stands around the gap: a miss.
                hits += answer in dict(
                    vectors.fill_blank(f"{sentence[:start]}[MASK]{sentence[end:]}")
                )
    frequent = {
        "words": vectors.words[:10],
        "content words": janlp.Vocabulary(content, max_size=12).fit(trained_on).words,
    }
    for name, guesses in frequent.items():
        base = sum(answer in guesses for answer in answers)
        detail = f"top-10 {hits / len(answers):.1%} against {base / len(answers):.1%}"
        detail += f" on {len(answers)} gaps"
        targets.at_least(f"fill_blank: times the most frequent {name}", hits / base, 2, detail)


def queries(targets, ours):
    with tempfile.TemporaryDirectory() as folder:
        ours.save(path := Path(folder, "vectors.txt"))
        theirs, loaded = race(
            targets,
            f"load {len(ours):,} vectors from text",
            lambda: gensim.models.KeyedVectors.load_word2vec_format(path),
            lambda: janlp.WordVectors.load(path),
        )
    race(
        targets,
        "most_similar, 300 queries",
        lambda: [theirs.most_similar(word) for word in theirs.index_to_key[:300]],
        lambda: [loaded.most_similar(word) for word in loaded.words[:300]],
    )


def vectors(targets, texts, options):
    trained_on = [text for number, text in enumerate(texts) if number % 50 != 25]
    method, workers = options.method, options.workers
    settings = {"method": method, "size": SIZE, "epochs": EPOCHS, "n_jobs": workers}
    theirs, ours = race(
        targets,
        f"{megabytes(trained_on):.0f} MB to {method} vectors, workers={workers}",
        lambda: tutorial_vectors(trained_on, method, workers, options.corpus_file),
        lambda: janlp.WordVectors.train(trained_on, **settings),
    )
    word_similarity(targets, options.data, theirs, ours)
    if method == "cbow":
        gaps(targets, ours, trained_on, texts[25::50])
    queries(targets, ours)


def tutorial_ids(texts):
    lists = [WAKATI.parse(text).split() for text in texts]
    counts = Counter(word for words in lists for word in words)
    ids = {word: number for number, (word, _) in enumerate(counts.most_common(), 2)}
    return [np.array([ids[word] for word in words]) for words in lists]


def tutorial_windows(arrays):
    inputs, targets = [], []
    for ids in map(np.ndarray.tolist, arrays):
        for i in range(2, len(ids) - 2):
            inputs.append(ids[i - 2 : i] + ids[i + 1 : i + 3])
            targets.append(ids[i])
    return np.array(inputs), np.array(targets)


def vocabulary(targets, texts, options):
    size = f"{megabytes(texts):.2g} MB"
    _, arrays = race(
        targets,
        f"Vocabulary, {size} to ids",
        lambda: tutorial_ids(texts),
        lambda: janlp.Vocabulary(n_jobs=options.workers).fit_encode(texts),
    )
    theirs, ours = race(
        targets,
        f"context_windows, {size}",
        lambda: tutorial_windows(arrays),
        lambda: janlp.context_windows(arrays, pad_id=None),
    )
    assert all(map(np.array_equal, theirs, ours))


def spaced(texts):
    return [WAKATI.parse(unicodedata.normalize("NFKC", text)) for text in texts]


def tutorial_subwords(texts):
    model = tokenizers.Tokenizer(tokenizers.models.WordPiece(unk_token="[UNK]"))
    model.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    options = {"vocab_size": 32_000, "min_frequency": 2, "show_progress": False}
    trainer = tokenizers.trainers.WordPieceTrainer(special_tokens=["[UNK]"], **options)
    model.train_from_iterator(spaced(texts), trainer)
    return model


def subwords(targets, texts, options):
    size = f"{megabytes(texts):.2g} MB"
    theirs, ours = race(
        targets,
        f"train WordPiece, {size}",
        lambda: tutorial_subwords(texts),
        lambda: janlp.SubwordTokenizer.train(texts, n_jobs=options.workers),
    )
    race(
        targets,
        f"subwords with offsets, {size}",
        lambda: [(e.tokens, e.ids, e.offsets) for e in theirs.encode_batch(spaced(texts))],
        lambda: ours.encode_batch(texts, n_jobs=options.workers),
    )


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--method", choices=["cbow", "skipgram", "fasttext"], default="cbow")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--corpus-file", action="store_true", help="let gensim read a wakati file")
    options = parser.parse_args()
    parts, targets = options.only or PARTS, Targets()
    texts = wikipedia(options.data) + livedoor(options.data)[0]
    # Compiled code is loaded, or made on a first run, before anything is timed.
    janlp.Vocabulary().fit(["猫が走った。" * 1000] * 200)
    for name, job in ("vocabulary", vocabulary), ("subwords", subwords):
        for sample in (texts[::400], texts[::5]) * (name in parts):
            job(targets, sample, options)
    if "vectors" in parts:
        vectors(targets, texts, options)
    targets.finish()


if __name__ == "__main__":
    main()
