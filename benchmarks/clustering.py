"""Clusterer beside k-means on TF-IDF of the recipe's nouns: V-measure and time."""

import time

import corpora
import numpy as np
from measure import Targets
from recipe import recipe
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import v_measure_score

from janlp import Clusterer

SEEDS = (0, 1, 2)


def with_janlp(texts, count, seed):
    return Clusterer(count, random_state=seed).fit_predict(texts)


def with_recipe(texts, count, seed):
    vectors = TfidfVectorizer(analyzer=recipe).fit_transform(texts)
    return KMeans(count, n_init=10, random_state=seed).fit_predict(vectors)


def measured(cluster, texts, labels):
    """Return the mean V-measure, and the first run's time: later ones find their words cached."""
    scores, times = [], []
    for seed in SEEDS:
        start = time.perf_counter()
        found = cluster(texts, len(set(labels)), seed)
        times.append(time.perf_counter() - start)
        scores.append(v_measure_score(labels, found))
    return np.mean(scores), times[0]


def main():
    data, targets = corpora.argument_parser(__doc__).parse_args().data, Targets()
    _, texts, _, labels = corpora.labelled(data, "livedoor")
    with_janlp(corpora.wikipedia(data)[:8000], 2, 0)  # Loads the compiled code.
    score, took = measured(with_janlp, texts, labels)
    plain, plain_took = measured(with_recipe, texts, labels)
    name = "livedoor test split, 9 clusters"
    targets.at_least(f"{name}, V-measure", score, 0.7, f"baseline {plain:.3f}")
    detail = f"{took:.1f} s; baseline {plain_took:.1f} s"
    targets.at_least(f"{name}, times the baseline's speed", plain_took / took, 2, detail)
    auto = Clusterer().fit(texts)
    score, detail = v_measure_score(labels, auto.labels_), f"{auto.n_clusters_} clusters"
    targets.at_least("the same with 'auto', V-measure", score, round(plain, 3), detail)
    titles = [text.split("\n", 1)[0] for text in texts]
    score, plain = (measured(each, titles, labels)[0] for each in (with_janlp, with_recipe))
    targets.at_least("their titles alone, V-measure, beside the baseline", score, round(plain, 3))
    targets.finish()


if __name__ == "__main__":
    main()
