"""Group words that are used alike, so that the models can judge one that they were not taught.

    python scripts/training/train_clusters.py DATA

Run it before the other scripts, and then all of them.
"""

import gzip
from pathlib import Path

import numpy as np
from fitting import data_folder
from gensim.models import Word2Vec
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from examples import named_samples, ner_wikipedia, training_answers, wac
from janlp import Tokenizer, split_sentences
from janlp.document.scorer import MODELS, code

GROUPS, CLUSTERS = 100, 800


def main(data: Path) -> None:
    with gzip.open(data / "wiki.txt.gz", "rt", encoding="utf-8") as lines:
        texts = [*lines, *training_answers(data).values()]
    texts += [each.text for each in (*wac(data, "train"), *ner_wikipedia(data, "train"))]
    texts += [each.text for each in named_samples("named")]
    sentences = list(dict.fromkeys(each for text in texts for each in split_sentences(text)))
    lemmas = [[token.lemma for token in own] for own in Tokenizer().tokenize_batch(sentences)]
    # Near neighbours tell a word's kind, and far ones its subject.
    vectors = Word2Vec(
        lemmas, vector_size=64, window=2, min_count=3, sg=1, epochs=6, workers=1, seed=0
    ).wv
    points = normalize(vectors.vectors - vectors.vectors.mean(0))
    groups, clusters = (
        1 + KMeans(count, init="random", n_init=1, max_iter=25, random_state=0).fit_predict(points)
        for count in (GROUPS, CLUSTERS)
    )
    table = np.array([list(map(code, vectors.index_to_key)), groups << 10 | clusters], np.uint32)
    np.save(MODELS / "clusters.npy", np.ascontiguousarray(table[:, table[0].argsort()]))


if __name__ == "__main__":
    main(data_folder(__doc__))
