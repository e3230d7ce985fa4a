"""`sentiment` and `opinions`: a text's clauses, added up or listed."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from janlp.tasks.sentiment.aspects import Aspects
from janlp.tasks.sentiment.judge import (
    OPINION_COLUMNS,
    SENTIMENT_COLUMNS,
    Judge,
    joined,
    numbered,
    sized_opinions,
)
from janlp.tasks.sentiment.own_words import OwnWords
from janlp.terms.analyzer import Analyzer

if TYPE_CHECKING:
    import pandas as pd


def sentiment(
    texts: Iterable[Any],
    *,
    words: OwnWords | None = None,
    analyzer: Analyzer | None = None,
    n_jobs: int | None = None,
) -> "pd.DataFrame":
    """Tell whether each text praises or complains, and whether it asks for something.

    Parameters
    ----------
    texts : iterable of str
        A missing value is neutral.
    words : mapping or path, optional
        Words and phrases of your field, which win over the built-in ones. Each is "positive",
        "negative", "neutral", a number from -2 to 2, "more_is_better" or "less_is_better".
    analyzer : Analyzer, optional
        Its tokenizer and cleaning are used. By default URLs, mail addresses and HTML are left out.
    n_jobs : int, optional
        The number of workers. By default a large job uses every core.

    Returns
    -------
    DataFrame
        A row for each text, with the index of a pandas column. `label` is "positive", "negative" or
        "neutral", `score` runs from -1 to 1, `request` is a bool, and `evidence` lists the
        `(start, end)` of the words that decided them, each to the end of its predicate.

    Examples
    --------
    >>> sentiment(["狭いが快適だった", "待ち時間が増えた", "駅から歩いた"])["label"].tolist()
    ['positive', 'negative', 'neutral']
    """
    import pandas as pd

    judge = Judge(words=words, analyzer=analyzer)
    table = joined(judge.map(Judge.verdicts, texts, n_jobs), SENTIMENT_COLUMNS)
    return table.set_axis(texts.index) if isinstance(texts, pd.Series) else table


def opinions(
    texts: Iterable[Any],
    aspects: Aspects | None = None,
    *,
    words: OwnWords | None = None,
    analyzer: Analyzer | None = None,
    n_jobs: int | None = None,
) -> "pd.DataFrame":
    """List what is said about what.

    Parameters
    ----------
    texts : iterable of str
    aspects : mapping or path, optional
        From a name of yours to the targets that count as it. Other targets keep their own names.
    words : mapping or path, optional
        As in `sentiment`.
    analyzer : Analyzer, optional
        Its tokenizer and cleaning are used, and its synonyms name the targets.
    n_jobs : int, optional
        The number of workers. By default a large job uses every core.

    Returns
    -------
    DataFrame
        A row for each opinion. `row` is the text's position, from 0, and `target` is None where the
        text names none. `polarity` is "positive", "negative" or "neutral", `request` is a bool, and
        `text[start:end]` runs over the target and the opinion, to the end of its predicate.
        `category` is the quality in question, such as 値段 or 接客.

    Examples
    --------
    >>> table = opinions(["朝食は美味しかったが部屋は汚かった"])
    >>> table[["target", "opinion", "polarity"]].to_numpy().tolist()
    [['朝食', '美味しい', 'positive'], ['部屋', '汚い', 'negative']]
    """
    judge = Judge(aspects=aspects, words=words, analyzer=analyzer)
    return joined(numbered(judge.map(sized_opinions, texts, n_jobs)), OPINION_COLUMNS)


def tally(table: "pd.DataFrame", by: str = "target") -> "pd.DataFrame":
    """Count the texts that praise, complain about and ask for each target of an `opinions` table.

    The columns are `by`, praise, complaints, requests and texts, with the most texts first.
    A request is not counted as a complaint too.
    """
    stated = ~table["request"].astype(bool)
    kinds = table[[by, "row"]].assign(
        praise=stated & (table["polarity"] == "positive"),
        complaints=stated & (table["polarity"] == "negative"),
        requests=~stated,
        texts=True,
    )
    counts = kinds.groupby([by, "row"], sort=False).any().groupby(by, sort=False).sum()
    return counts.sort_values("texts", ascending=False, kind="stable").reset_index()
