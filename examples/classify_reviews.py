"""Sort customer comments by topic: evaluate, train, save, load, predict and explain."""

import tempfile
from pathlib import Path

import pandas as pd

from janlp import Classifier

reviews = pd.read_csv(Path(__file__).parent / "data" / "reviews.csv")
texts, topics = reviews["本文"], reviews["話題"]

print(Classifier().cross_validate(texts, topics), end="\n\n")

classifier = Classifier().fit(texts, topics)
for topic, terms in classifier.top_terms(5).items():
    print(f"{topic}: {'、'.join(term for term, _ in terms)}")

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "topics.janlp")
    classifier.save(path)
    loaded = Classifier.load(path)

for comment in ["ﾗｰﾒﾝのスープが美味しくなかった。", "お部屋のシャワーが壊れていました。"]:
    print(f"\n{comment}\n{loaded.explain(comment, k=3)}")
