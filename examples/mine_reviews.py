"""See what good and bad reviews say, and read one word in its context."""

from pathlib import Path

import pandas as pd

import janlp

pd.set_option("display.unicode.east_asian_width", True, "display.precision", 2)
reviews = pd.read_csv(Path(__file__).parent / "data" / "reviews.csv")
texts = reviews["本文"]

tables = {
    "Frequent terms": janlp.frequencies(texts, k=8),
    "Keywords of the first reviews": janlp.keywords(texts, k=2).head(6),
    "What sets good and bad reviews apart": janlp.group_terms(texts, reviews["評価"], k=5),
    "Terms used together": janlp.cooccurrence(texts, k=8),
    "美味しい in context": janlp.kwic(texts, "美味しい", width=8, k=8),
    "Words to add to the dictionary": janlp.suggest_user_words(texts, k=5),
    "Spellings to count as one": janlp.suggest_synonyms(texts),
}
for title, table in tables.items():
    print(f"\n{title}\n{table.to_string(index=False)}")
