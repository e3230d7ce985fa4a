"""Search reviews by meaning, and find the ones that were sent twice."""

from pathlib import Path

import pandas as pd

from janlp import TextIndex

texts = pd.read_csv(Path(__file__).parent / "data" / "reviews.csv")["本文"].tolist()
texts.append(texts[0].replace("子ども", "子供").replace("。", "！"))
index = TextIndex().fit(texts)

for query in ["隣の部屋の音がうるさい", "値段が手頃"]:
    print(query)
    for hit in index.search(query, k=3).itertuples():
        print(f"  {hit.score:.2f} {hit.text}")

for repeat in index.duplicates().itertuples():
    print(f"\nRow {repeat.row} repeats row {repeat.original_row} ({repeat.score:.2f})")
    print(f"  {repeat.original_text}\n  {repeat.text}")
