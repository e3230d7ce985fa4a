"""Compare reviews with each other, and find the ones that were sent twice."""

from pathlib import Path

import pandas as pd

from janlp import TextIndex

texts = pd.read_csv(Path(__file__).parent / "data" / "reviews.csv")["本文"].tolist()
texts.append(texts[0].replace("子ども", "子供").replace("。", "！"))
index = TextIndex().fit(texts)

for row, scores in enumerate(index.matrix()[1:4], 1):
    scores[row] = 0  # Each is most like itself.
    print(f"{texts[row]}\n  {scores.max():.2f} {texts[scores.argmax()]}")

for repeat in index.duplicates().itertuples():
    print(f"\nRow {repeat.row} repeats row {repeat.original_row} ({repeat.score:.2f})")
    print(f"  {repeat.original_text}\n  {repeat.text}")
