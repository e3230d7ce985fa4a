"""`themes`: opinions gathered by what they are about and by their category."""

from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from janlp.cleaning.masks import quotable
from janlp.tasks.sentiment.aspects import Aspects
from janlp.tasks.sentiment.gathering import with_themes
from janlp.tasks.sentiment.judge import (
    DETAILS,
    OPINION_COLUMNS,
    Judge,
    joined,
    numbered,
    sized_opinions,
)
from janlp.tasks.sentiment.own_words import OwnWords
from janlp.terms.analyzer import Analyzer
from janlp.text.excerpts import Excerpts
from janlp.text.inputs import as_texts

KINDS = ("complaint", "request", "praise")
COLUMNS = {"theme": str, "kind": str, "texts": int, "share": float, "example": str, "rows": object}
_EXAMPLE_LENGTH = 20


def themes(
    texts: Iterable[Any],
    aspects: Aspects | None = None,
    *,
    ignore: Iterable[str] = (),
    words: OwnWords | None = None,
    analyzer: Analyzer | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Rank what texts complain about, ask for and praise.

    Parameters
    ----------
    texts : iterable of str
    aspects : mapping or path, optional
        From a name of yours to the targets, categories and themes that count as it.
    ignore : list of str
        Themes, categories and targets to leave out.
    words, analyzer, n_jobs
        As in `opinions`.

    Returns
    -------
    DataFrame
        `theme`, `kind` ("complaint", "request" or "praise"), `texts`, their `share` of the texts
        that are not blank, an `example`, and `rows`, the positions of those texts. The commonest is
        first. `crosstab` and `trends` take the table as codes.

    Examples
    --------
    >>> texts = ["駐車場が狭い", "駐車場が狭かった", "掃除が雑", "髪の毛が落ちていた", "床が汚い"]
    >>> themes(texts)[["theme", "kind", "rows"]].to_numpy().tolist()
    [['汚れ・清掃', 'complaint', [2, 3, 4]], ['駐車場が狭い', 'complaint', [0, 1]]]
    """
    judge = Judge(aspects=aspects, ignore=ignore, words=words, analyzer=analyzer)
    listed = list(as_texts(texts))
    is_blank = np.array([not text.strip() for text in listed], np.bool_)
    listed = list(quotable(listed, analyzer))
    blocks = numbered(judge.map(partial(sized_opinions, details=True), listed, n_jobs))
    found = with_themes(joined(blocks, OPINION_COLUMNS | DETAILS), judge).dropna(subset="theme")

    lengths = np.fromiter(map(len, listed), np.int64).take(found["row"])
    # The example says the commonest thing, in a text that says little else.
    uses = found.groupby(["theme", "kind", "saying"])["row"].transform("size").to_numpy()
    found = found[["theme", "kind", "row", "start", "end"]]
    found = found.iloc[np.lexsort((np.abs(lengths - _EXAMPLE_LENGTH), -uses))]
    keys = found.groupby(["theme", "kind"], sort=False).ngroup().to_numpy()
    members = np.unique(keys << 32 | found["row"].to_numpy())
    bounds = pairwise((members >> 32).searchsorted(np.arange(keys.max(initial=-1) + 2)).tolist())
    firsts = found.drop_duplicates(["theme", "kind"]).to_numpy().tolist()
    answered, rows, members = (~is_blank).sum(), [], members & 0xFFFFFFFF
    for (theme, kind, row, start, end), (a, b) in zip(firsts, bounds, strict=True):
        example = Excerpts(listed[row]).quote(start, end)
        rows.append((theme, kind, b - a, (b - a) / answered, example, members[a:b].tolist()))
    rows.sort(key=lambda each: (-each[2], KINDS.index(each[1]), each[5][0], each[0]))
    table = pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)
    table.attrs["blank"] = is_blank.nonzero()[0].tolist()
    return table
