"""Group reviews with no labels, and compare the groups with the sample's own topics."""

from pathlib import Path

import pandas as pd

from janlp import Clusterer

reviews = pd.read_csv(Path(__file__).parent / "data" / "reviews.csv")
clusterer = Clusterer(n_clusters=4)
reviews["cluster"] = clusterer.fit_predict(reviews["本文"])

for cluster in clusterer.summary().itertuples():
    print(f"Cluster {cluster.cluster}, {cluster.size} reviews: {cluster.top_terms}")
    print(f"  {cluster.typical_text}")
print(pd.crosstab(reviews["cluster"], reviews["話題"]))
