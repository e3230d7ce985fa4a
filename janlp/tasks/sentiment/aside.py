"""Judging texts on other processes while this one goes on with other tables, as a report does."""

from collections.abc import Collection
from functools import partial

import pandas as pd

from janlp.document.document import Documents
from janlp.engines.batching import helper_count
from janlp.engines.workers import Helpers
from janlp.tasks.sentiment.gathering import with_themes
from janlp.tasks.sentiment.judge import (
    DETAILS,
    OPINION_COLUMNS,
    SENTIMENT_COLUMNS,
    Judge,
    joined,
    numbered,
    verdicts_and_opinions,
)


class JudgedAside:
    """Make it early, since a process takes a while to start, and `close` it in any case.

    `texts` only tell the size of the job. A small one is all done in `tables`.
    """

    def __init__(self, judge: Judge, texts: Collection[str], n_jobs: int | None) -> None:
        self._judge, self._work = judge, partial(judge.on, verdicts_and_opinions)
        self._helpers = Helpers(self._work, helper_count(texts, n_jobs))
        self.close = self._helpers.close

    def begin(self, documents: Documents) -> None:
        self._blocks = documents.blocks
        self._helpers.give(list(block.texts) for block in self._blocks)

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the table of `sentiment`, and the opinions `with_themes`."""
        both = self._helpers.results(lambda number: self._work(self._blocks[number]))
        self.close()
        sentiment = joined((own for own, _ in both), SENTIMENT_COLUMNS)
        opinions = joined(numbered(own for _, own in both), OPINION_COLUMNS | DETAILS)
        del both  # Themes need much memory for a while.
        return sentiment, with_themes(opinions, self._judge)
