"""Write a report and a picture of customer comments into the current folder.

The picture needs the "plot" extra. It is the one in docs/images/network.png.
"""

from pathlib import Path

import pandas as pd

import janlp

reviews = pd.read_csv(Path(__file__).parent / "data" / "reviews.csv")

janlp.report(reviews["本文"], reviews["評価"], title="お客様の声").save("report.html")

ax = janlp.plot.network(reviews["本文"])
ax.figure.savefig("network.png", dpi=100)

print("Wrote report.html and network.png")
