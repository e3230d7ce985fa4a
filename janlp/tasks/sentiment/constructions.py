"""Turns of phrase that overrule a word's value, by data/grammar/clauses.txt and by the parse.

They decide nothing. The trained models are told of each one in place of the word, and weigh it.
"""

import numpy as np

from janlp.arrays import Positions
from janlp.document.parsing.clauses import Clauses

NO_TURN, BY_THING, EXCESS, REGRET, BYGONE, UNMATCHED, FULFILLED, RATIO = range(8)
HEARSAY, WISHED_FOR, EXPLAINS_PRAISE, LET_DOWN, QUESTION, GREETING, GOOD_AND, REFUSAL = range(8, 16)
_STRONG, _SHORTFALL = 1, -0.8


def turn(
    clauses: Clauses,
    values: np.ndarray,
    turns: np.ndarray,
    is_settled: np.ndarray,
    scales: np.ndarray,
) -> None:
    """Change `values` and `turns` in place. `is_settled` flags a value that its thing gave."""

    def change(own: Positions, kind: int, value: float | np.ndarray) -> None:
        values[own], turns[own] = value, kind

    def ending(rule: str) -> Positions:
        return clauses.of_words.take(clauses.matches(rule)[1] - 1)

    own = ending("excess")
    change(own[(values[own] < _STRONG) & ~clauses.is_negated[own]], EXCESS, -_STRONG)

    own = ending("regret")
    is_supposed = clauses.dependents(clauses.are("IF_LINK").take(clauses.tails)).take(own) >= 0
    change(own[(values[own] > 0) & (clauses.heads[own] < 0) & ~is_supposed], REGRET, _SHORTFALL)

    own = clauses.heads.take(ending("bygone"))
    change(own[(own >= 0) & (values[own] > 0)], BYGONE, _SHORTFALL)

    # Nothing is as good, unless the words say as bad.
    starts, stops = clauses.matches("unmatched")
    own, bad = clauses.of_words.take(stops - 1), np.append(0, (values < 0).cumsum())
    is_bad = bad.take(own) > bad.take(clauses.of_words.take(starts))
    change(own, UNMATCHED, np.where(is_bad, -_STRONG, _STRONG))

    change(ending("fulfilled"), FULFILLED, _STRONG)

    starts, stops = clauses.matches("ratio")
    entries = map(clauses.words.table.entries.__getitem__, clauses.ids.take(stops - 2).tolist())
    is_more = np.array(
        [entry.surface[:3].isdecimal() and len(entry.surface) > 2 for entry in entries], np.bool_
    )
    own = clauses.of_words.take(stops - 1)
    change(own[values[own] == 0], RATIO, np.where(is_more, _STRONG, -_STRONG)[values[own] == 0])

    # Of an unknown thing, a rise in figures is good.
    own = ending("change_in_figures")
    own = own[(values[own] == 0) & (scales[own] != 0)]
    change(own, RATIO, _STRONG * scales[own])

    change(ending("refusal"), REFUSAL, -_STRONG)
    change(ending("good_and"), GOOD_AND, _STRONG)

    # What follows のに is not as it should be: 解約したのに請求が来た.
    own = clauses.heads[clauses.are("NONI_LINK").take(clauses.tails)]
    change(
        own[(own >= 0) & (values[own] == 0) & (clauses.count(clauses.are("WISHING"))[own] == 0)],
        LET_DOWN,
        _SHORTFALL,
    )

    for rule, kind in ("hearsay", HEARSAY), ("question", QUESTION):
        own = ending(rule)
        change(own[values[own] > 0 if kind == QUESTION else values[own] != 0], kind, 0)
    change(ending("greeting"), GREETING, 0)

    # The 静かな of 静かな部屋がほしい.
    heads = np.append(clauses.heads, -1)
    wishes = np.append(clauses.count(clauses.are("WISHING")) > 0, False)
    is_thing = np.append(clauses.are("MARKS_WANTED").take(clauses.tails), False)
    describes = clauses.are("ENDS_PREDICATE").take(clauses.tails)
    is_wished = describes & is_thing.take(heads[:-1]) & wishes.take(heads.take(heads[:-1]))
    change((is_wished & (values > 0)).nonzero()[0], WISHED_FOR, 0)

    # The 少なく of 信号が少なく走りやすい, where nothing says that less is worse.
    own = np.unique(ending("cause"))
    own = own[(own + 1 < len(values)) & ~is_settled[own] & (values[own] <= 0)]
    change(own[np.append(values, 0).take(heads.take(own)) > 0], EXPLAINS_PRAISE, 0)
