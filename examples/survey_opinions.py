"""See what guests complain about and ask for in a model-written survey, and who says it."""

from pathlib import Path

import pandas as pd

import janlp

pd.set_option("display.unicode.east_asian_width", True, "display.precision", 2)
DATA = Path(__file__).parent / "data"
survey = pd.read_csv(DATA / "survey.csv")
texts = survey["ご感想"]

ranked = janlp.themes(texts)
for kind, own in ranked.groupby("kind"):
    print(kind.capitalize(), own[["theme", "texts", "example"]].head(5), "", sep="\n")

codes = janlp.apply_codes(texts, DATA / "survey_codes.txt")
by_age = janlp.crosstab(codes, survey["年代"])
print("\nWho speaks of what", by_age.nlargest(5, "residual"), sep="\n")

by_month = janlp.trends(texts, survey["回答日"])
print("\nWhat has changed", janlp.trend_changes(by_month, k=3), sep="\n")
