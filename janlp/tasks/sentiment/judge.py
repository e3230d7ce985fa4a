"""Reads texts a block at a time, with the user's options, and gives the columns of the tables."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from janlp.cleaning.cleaner import Cleaner
from janlp.document.document import DocumentBlock, layer
from janlp.errors import ArgumentTypeError
from janlp.tasks.sentiment import naming
from janlp.tasks.sentiment.aspects import Aspects, Groups, load_aspects
from janlp.tasks.sentiment.categories import CATEGORIES
from janlp.tasks.sentiment.findings import Findings
from janlp.tasks.sentiment.judging import CLEAR, NOTHING, REQUEST, Judgement, reading
from janlp.tasks.sentiment.lexicon import Lexicon, built_in_lexicon
from janlp.tasks.sentiment.own_words import OwnWords, load_words
from janlp.terms.analyzer import Analyzer
from janlp.terms.marks import unmarked
from janlp.text.inputs import as_texts

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[str, list[Any]]
Result = TypeVar("Result")
Work = Callable[["Judge", Judgement], Result]

SENTIMENT_COLUMNS = {"label": str, "score": float, "request": bool, "evidence": object}
OPINION_COLUMNS = {"row": int, "target": object, "opinion": str, "polarity": str}
OPINION_COLUMNS |= {"request": bool, "start": int, "end": int, "category": str}
DETAILS: dict[str, type] = dict.fromkeys(
    ["subject", "attribute", "saying", "aspect", "ignored"], str
)
DETAILS |= {"direction": int, "is_clear": bool, "sort": int}
"""What themes need too. naming.py explains most. A listed word makes an opinion clear.
`sort` is that of the opinion's own word."""

_NEUTRAL_BELOW = 0.2
_LABELS = np.array(["neutral", "positive", "negative"], object)
_DEFAULT_ANALYZER = Analyzer(clean=True)


class Judge:
    """The arguments are those of `themes`. A word in `hidden`, such as PHONE, is in no target."""

    def __init__(
        self,
        *,
        aspects: Aspects | None = None,
        ignore: Iterable[str] = (),
        words: OwnWords | None = None,
        analyzer: Analyzer | None = None,
        hidden: Collection[str] = (),
    ) -> None:
        if not (analyzer is None or isinstance(analyzer, Analyzer)):
            raise ArgumentTypeError(f"analyzer must be a janlp.Analyzer; got {analyzer!r:.60}")
        analyzer = analyzer or _DEFAULT_ANALYZER
        self._analyzer = reading(analyzer)
        self.key = self._analyzer.word_key
        self._words = None if words is None else load_words(words)
        self._synonyms = Groups(analyzer.listed_synonyms, self.key)
        self.aspects = Groups(load_aspects(aspects), self.key)
        left_out = as_texts([ignore] if isinstance(ignore, str) else ignore, "ignore")
        self.ignored = Groups(dict.fromkeys(left_out, ()), self.key)
        cleaner = analyzer.clean if isinstance(analyzer.clean, Cleaner) else None
        self._hidden = {*hidden, *(cleaner.replacements().values() if cleaner else ())} - {""}

    @layer
    def _lexicon(self) -> Lexicon:
        """Made by whichever process judges."""
        built_in = built_in_lexicon(self._analyzer)
        return built_in if self._words is None else built_in.with_words(self._words)

    def map(self, work: Work[Result], texts: Iterable[Any], n_jobs: int | None) -> Iterator[Result]:
        """Yield what `work` makes of each block's judgement, on threads or processes."""
        return self._analyzer.map_texts(partial(self.on, work), texts, n_jobs=n_jobs)

    def on(self, work: Work[Result], texts: list[str] | DocumentBlock) -> Result:
        """Return what `work` makes of the judgement of one block."""
        block = texts if isinstance(texts, DocumentBlock) else self._analyzer.document(texts)
        return work(self, self._judgement(block))

    def verdicts(self, judgement: Judgement) -> Columns:
        """Return `SENTIMENT_COLUMNS` for one block."""
        rows, totals, kinds = judgement.rows, judgement.totals, judgement.kinds
        scores = np.tanh(totals * (np.arctanh(_NEUTRAL_BELOW) / CLEAR)).round(3) + 0.0
        signs = (np.sign(scores) * (np.abs(scores) >= _NEUTRAL_BELOW)).astype(np.int64)
        is_shown = kinds != NOTHING
        # Where no clause is an opinion by itself, the likeliest one decided.
        lacks = (np.bincount(rows, is_shown, len(totals)) == 0) & (signs != 0)
        order = np.lexsort((-judgement.scores.max(1) - judgement.weights * signs.take(rows), rows))
        is_shown[order.take(rows.searchsorted(lacks.nonzero()[0]))] = True
        spans = list(zip(*(each.tolist() for each in judgement.spans(is_shown)), strict=True))
        bounds = rows[is_shown].searchsorted(np.arange(len(totals) + 1)).tolist()
        return {
            "label": _LABELS.take(signs).tolist(),
            "score": scores.tolist(),
            "request": (np.bincount(rows, kinds == REQUEST, len(totals)) > 0).tolist(),
            "evidence": [spans[first:stop] for first, stop in pairwise(bounds)],
        }

    def opinions(self, judgement: Judgement, *, details: bool = False) -> Columns:
        """Return `OPINION_COLUMNS` for one block, by its own rows, and `DETAILS` if asked."""
        found = Findings(judgement)
        is_request, (starts, ends) = found.kinds == REQUEST, found.spans()
        signs = np.where(is_request, -1 * (found.weights < -CLEAR), found.kinds + 1)
        targets, opinions = self._named(naming.target_names(found)), naming.opinion_names(found)
        # With no target, the opinion's own word may be listed: 高い.
        said = [own or unmarked(opinion)[0] for own, opinion in zip(targets, opinions, strict=True)]
        aspects = self.aspects.of_targets(found, said)
        columns: Columns = {
            "row": found.rows.tolist(),
            "target": [aspect or own or None for aspect, own in zip(aspects, targets, strict=True)],
            "opinion": opinions,
            "polarity": _LABELS.take(signs).tolist(),
            "request": is_request.tolist(),
            "start": starts.tolist(),
            "end": ends.tolist(),
            "category": list(map(CATEGORIES.__getitem__, found.categories.tolist())),
        }
        if details:
            subjects, attributes = (self._named(each) for each in naming.subjects(found))
            columns["subject"] = list(map(self.key, subjects))
            columns["attribute"] = list(map(self.key, attributes))
            columns["saying"] = naming.sayings(found, targets)
            columns["aspect"], columns["ignored"] = aspects, self.ignored.of_targets(found, said)
            columns["direction"] = naming.directions(found).tolist()
            columns["is_clear"] = (found.meanings.values.take(found.own) != 0).tolist()
            columns["sort"] = found.meanings.listed["sort"].take(found.lasts).tolist()
        return columns

    def _judgement(self, block: DocumentBlock) -> Judgement:
        return Judgement(self._analyzer, self._lexicon, block)

    def _named(self, targets: list[str]) -> list[str]:
        """Apply the analyzer's synonyms, and blank what is masked."""
        if not (self._synonyms.names or self._hidden):
            return targets
        own = [each for each in set(targets) if not any(word in each for word in self._hidden)]
        shown = {each: name or each for each, name in zip(own, self._synonyms.of(own), strict=True)}
        return [shown.get(each, "") for each in targets]


def sized_opinions(
    judge: Judge, judgement: Judgement, details: bool = False
) -> tuple[int, Columns]:
    """Return the number of a block's texts, and its opinions with their rows counted from 0."""
    return len(judgement.block), judge.opinions(judgement, details=details)


def verdicts_and_opinions(
    judge: Judge, judgement: Judgement
) -> tuple[Columns, tuple[int, Columns]]:
    return judge.verdicts(judgement), sized_opinions(judge, judgement, details=True)


def numbered(blocks: Iterable[tuple[int, Columns]], first: int = 0) -> Iterator[Columns]:
    """Count the rows of `sized_opinions` through consecutive blocks."""
    for size, columns in blocks:
        yield columns | {"row": [first + row for row in columns["row"]]}
        first += size


def joined(blocks: Iterable[Columns], kinds: Mapping[str, type]) -> "pd.DataFrame":
    """Return one DataFrame of the columns of consecutive blocks."""
    import pandas as pd

    columns: Columns = {name: [] for name in kinds}
    for block in blocks:
        for name, values in columns.items():
            values += block[name]
    index = pd.RangeIndex(len(next(iter(columns.values()))))
    series = {name: pd.Series(columns.pop(name), index, kind) for name, kind in kinds.items()}
    return pd.DataFrame(series, index, copy=False)
