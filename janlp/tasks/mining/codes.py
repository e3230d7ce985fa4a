"""Giving texts the codes whose rules they meet."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, reduce
from itertools import chain, combinations
from typing import Any

import numpy as np
import pandas as pd

from janlp.cleaning.masks import quotable
from janlp.document.document import Documents
from janlp.engines.segmenter import text_starts
from janlp.errors import ArgumentError
from janlp.tasks.mining.finding import Finder, batches, search_analyzer
from janlp.tasks.mining.groups import blank_flags
from janlp.tasks.mining.rule_sources import RuleSource
from janlp.tasks.mining.rules import (
    COMPARISONS,
    ONE_WORD,
    Code,
    Condition,
    Letters,
    Near,
    Operation,
    RuleWord,
    plain_signs,
    read_rules,
)
from janlp.tasks.mining.sought import Sought, sought_terms, word_analyzer
from janlp.terms.analyzer import Analyzer
from janlp.text.inputs import as_texts

_OPERATIONS: dict[str, Any] = {
    "or": np.logical_or,
    "and": np.logical_and,
    "+": np.add,
    **COMPARISONS,
}
_NO_PLACES = np.zeros((0, 3), np.int64)
# The dictionary takes this かつ for "and".
_CUTLET = re.compile("かつ(?:丼|重|煮|定食|御?膳|弁当|サンド|カレー|屋|店)")


def apply_codes(
    texts: Iterable[Any],
    rules: RuleSource,
    *,
    analyzer: Analyzer | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Tell which texts meet which coding rules.

    Parameters
    ----------
    texts : iterable of str
    rules : mapping or path
        From each code's name to its rule, or a KH Coder rule file, or a table of names and rules.
        A rule joins words by `and`, `or`, `not` and parentheses; see docs/codes.md for the rest.
        A word matches as `kwic` finds it: in any spelling or inflection, and inside compounds.
    analyzer, n_jobs
        As in `kwic`.

    Returns
    -------
    DataFrame
        A column of pandas's "boolean" for each code, and a row for each text, with the index of
        `texts` if that is a Series. A blank text's codes are NA, which counts in no share.

    Examples
    --------
    >>> rules = {"風呂": "風呂 or 温泉", "狭い部屋": "near(部屋-狭い)"}
    >>> apply_codes(["露天風呂が最高", "お部屋がせまかった"], rules).values.tolist()
    [[True, False], [False, True]]
    """
    return Coding(rules, search_analyzer(texts, analyzer)).apply(texts, n_jobs)


class Coding:
    """Rules that are read and checked."""

    def __init__(self, rules: RuleSource, analyzer: Analyzer) -> None:
        self.analyzer, self._trees = analyzer, read_rules(rules)
        listed = {name: list(_words(tree)) for name, tree in self._trees.items()}
        self.words = {name: list({w.text: w for w in own}) for name, own in listed.items()}
        """The different words of each code's rule."""
        texts = list(dict.fromkeys(chain.from_iterable(self.words.values())))
        self.sought = dict(zip(texts, sought_terms(texts, analyzer), strict=True))
        for word in chain.from_iterable(listed.values()):
            _check(word, self.sought[word.text], analyzer)

    def apply(
        self,
        texts: Iterable[Any],
        n_jobs: int | None,
        watch: Callable[["Coder"], None] | None = None,
    ) -> pd.DataFrame:
        """Return the table of `apply_codes`. `watch` sees each batch of texts."""
        index = texts.index if isinstance(texts, pd.Series) else None
        if not isinstance(texts, Documents):  # which are as a result quotes them already
            texts = list(as_texts(texts))
        is_blank = blank_flags(texts)
        met = np.zeros((len(texts), len(self._trees)), bool)
        quoted = texts if isinstance(texts, Documents) else quotable(texts, self.analyzer)
        for first, some in batches(self.analyzer.documents(quoted)):
            coder = Coder(Finder(some, self.analyzer, n_jobs), self.sought, first)
            for name, tree in self._trees.items():
                coder.codes[name] = coder.count(tree) > 0
            met[first : first + len(some)] = np.column_stack(list(coder.codes.values()))
            if watch:
                watch(coder)
        met[is_blank] = False
        columns = {
            name: pd.arrays.BooleanArray(own, is_blank, copy=True)
            for name, own in zip(self._trees, met.T, strict=True)
        }
        return pd.DataFrame(columns, index)

    def with_words(
        self, texts: Iterable[Any], n_jobs: int | None
    ) -> tuple[pd.DataFrame, list[np.ndarray]]:
        """Return the table, and for each code the row, start and end of the words that met it."""
        found: dict[str, list[np.ndarray]] = {name: [] for name in self._trees}

        def note(coder: Coder) -> None:
            for name, tree in self._trees.items():
                places = np.concatenate([_NO_PLACES, *coder.places(tree, self._trees)])
                found[name].append(places[coder.codes[name][places[:, 0]]] + (coder.first, 0, 0))

        table = self.apply(texts, n_jobs, note)
        return table, [np.concatenate([_NO_PLACES, *own]) for own in found.values()]


def _words(rule: Condition) -> Iterator[RuleWord]:
    if isinstance(rule, RuleWord):
        yield rule
    elif isinstance(rule, Near):
        yield from rule.words
    elif isinstance(rule, Operation):
        for operand in rule.operands:
            yield from _words(operand)


def _check(word: RuleWord, sought: Sought, analyzer: Analyzer) -> None:
    if not sought.holds_a_word:
        raise ArgumentError(f"{word.where}: {word.text!r:.60} holds no word, once cleaned")
    # Only the dictionary tells 安価かつ便利 from とんかつ定食.
    for part in [] if word.is_quoted else word_analyzer(analyzer).spans(sought.text)[1:-1]:
        if part.upos == "CCONJ" and not _CUTLET.match(sought.text, part.start):
            joiner = sought.text[part.start : part.end]
            raise ArgumentError(f"{word.where}: {word.text!r:.60} holds {joiner}; {ONE_WORD}")


class Coder:
    """Applies rules to one batch of texts, which starts at the row `first`."""

    def __init__(self, finder: Finder, sought: dict[str, Sought], first: int) -> None:
        self.finder, self._texts, self.first = finder, finder.documents, first
        self.codes: dict[str, np.ndarray] = {}
        """The results so far, to which later rules may refer."""
        self.runs = dict(zip(sought, finder.find(list(sought.values())), strict=True))

    def count(self, rule: Condition) -> np.ndarray:
        """Return how often each text meets `rule`."""
        match rule:
            case RuleWord():
                return self._per_text(self.finder.rows(self.runs[rule.text][0]))
            case Near():
                return self._per_text(
                    self.finder.rows(self.finder.word_starts[self._chain_ends(rule)])
                )
            case Letters(letters):
                text, starts = self._plain_text
                hits = [hit.start() for hit in re.finditer(re.escape(letters.casefold()), text)]
                return self._per_text(starts.searchsorted(hits, "right") - 1)
            case Code(name):
                return self.codes[name].astype(np.int64)
            case Operation("not", operands):
                return (self.count(operands[0]) == 0).astype(np.int64)
            case Operation(operator, operands):
                return reduce(_OPERATIONS[operator], map(self.count, operands)).astype(np.int64)
        return np.full(len(self._texts), rule)

    def places(self, rule: Condition, trees: dict[str, Condition]) -> Iterator[np.ndarray]:
        """Yield the rows, starts and ends of the words that speak for `rule`."""
        waiting, seen = [rule], set()
        while waiting:
            match each := waiting.pop():
                case RuleWord():
                    yield self.finder.places(self.runs[each.text]).T
                case Letters(letters):
                    # Letters of another width are counted, and not marked.
                    written = re.compile(re.escape(letters), re.IGNORECASE)
                    texts = list(self._texts)
                    rows = self.count(each).nonzero()[0].tolist()
                    hits = [(n, *hit.span()) for n in rows for hit in written.finditer(texts[n])]
                    yield np.array(hits, np.int64).reshape(-1, 3)
                case Near():
                    waiting += each.words
                case Code(name) if name not in seen:
                    seen.add(name)
                    waiting.append(trees[name])
                case Operation(operator, operands) if operator != "not":
                    waiting += operands

    def _per_text(self, rows: np.ndarray) -> np.ndarray:
        return np.bincount(rows, minlength=len(self._texts))

    @cached_property
    def _plain_text(self) -> tuple[str, np.ndarray]:
        texts = [plain_signs(text).casefold() for text in self._texts]
        return "\n".join(texts), text_starts(texts)

    def _chain_ends(self, near: Near) -> np.ndarray:
        """Return the last word of each chain that holds all the words of `near`."""
        starts, parts = self.finder.word_starts, self.finder.starts_of(near.within)
        # The first and the last word of each use.
        characters = (self.runs[word.text] - np.array([[0], [1]]) for word in near.words)
        runs = [starts.searchsorted(each, "right") - 1 for each in characters]

        def following(lasts: np.ndarray, number: int) -> np.ndarray:
            """Return the ends of that word's uses that come soon enough after one of `lasts`."""
            if not len(lasts):
                return lasts
            firsts, own_lasts = runs[number]
            before = lasts[np.maximum(lasts.searchsorted(firsts) - 1, 0)]
            own_part, their_part = parts.searchsorted(starts[[firsts, before]], "right")
            is_near = (firsts - before <= near.distance) | (near.distance == 0)
            return own_lasts[(before < firsts) & is_near & (own_part == their_part)]

        numbers = range(len(runs))
        if near.in_order:
            return reduce(following, numbers[1:], np.sort(runs[0][1]))
        # For each set of the words, where its chains end, whatever their order.
        ends = {frozenset([number]): np.sort(runs[number][1]) for number in numbers}
        for size in range(2, len(runs) + 1):
            for chosen in map(frozenset, combinations(numbers, size)):
                found = [following(ends[chosen - {last}], last) for last in chosen]
                ends[chosen] = np.unique(np.concatenate(found))
        return ends[frozenset(numbers)]
