"""Train word vectors on reviews, ask them about words, and find reviews by meaning.

The reviews are a small model-written sample, so expect rough answers: good vectors take millions
of words. Needs the "vectors" extra.
"""

from pathlib import Path

from janlp import TextEmbedder, WordVectors
from janlp.files import read_texts

reviews = list(read_texts(Path(__file__).parent / "data" / "reviews.csv", column="本文"))
vectors = WordVectors.train(reviews, method="cbow", size=50)
print(vectors)

for query in ("美味しかった", "ｽﾀｯﾌ"):
    print(f"Near {query}:", *(word for word, _ in vectors.most_similar(query, k=5)))

sentence = "[MASK]の対応が丁寧でした"
print(f"{sentence}:", *(word for word, _ in vectors.fill_blank(sentence, k=5)))

embedder = TextEmbedder(vectors)
query = "値段が高すぎる"
similarities = embedder.fit_transform(reviews) @ embedder.transform([query])[0]
print(f"Reviews like {query}:")
for row in similarities.argsort()[::-1][:3]:
    print(f"  {similarities[row]:.2f} {reviews[row]}")
