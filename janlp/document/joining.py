"""Which neighbouring words become one, and in what order."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from janlp.arrays import Ids
from janlp.document.classes import COLUMNS, WIDTH, word_classes
from janlp.document.expressions import ExpressionJoiner, Expressions
from janlp.document.grammar import Grammar, grammar
from janlp.document.merging import JOINS
from janlp.engines.table import EntryTable, Replacement, splice

if TYPE_CHECKING:
    from janlp.document.negation import Negation

_Join = Callable[[Ids, bytes], Ids]
"""Takes ids and their letters. It returns the very same ids if there is nothing to join."""

_joining_pattern = cache(Grammar.joining)


class Joining:
    """A choice of joiners.

    `options` switch on the rules that name them under `with:`. "mending", "numbers", "compounds"
    and "negation" each add their own steps. `expressions` are listed words of several words.
    """

    def __init__(self, options: Iterable[str] = (), expressions: Expressions | None = None) -> None:
        self.options = frozenset(options)
        self.expressions = expressions
        self._latest: Joiners | None = None

    def on(self, table: EntryTable) -> "Joiners":
        """Return the joiners for the entries of `table`."""
        if (joiners := self._latest) is None or joiners.table is not table:
            joiners = self._latest = Joiners(self, table)
        return joiners


class Joiners:
    """Applies a `Joining` to the entries of one table.

    A word's letters for all grammars stand in one row, so a short text needs one look-up in all,
    and one more after each step that changes it.
    """

    def __init__(self, joining: Joining, table: EntryTable) -> None:
        self.table = table
        self._classes = word_classes(table)
        options = joining.options
        by_rules = partial(_by_rules, table, options)
        steps: list[tuple[str | None, _Join]] = []
        if "mending" in options:
            steps.append(by_rules("mending"))
        if joining.expressions:
            steps.append((None, ExpressionJoiner(table, joining.expressions).join))
        if "numbers" in options:
            from janlp.document.numbers import NumberJoiner

            steps.append(("numbers", NumberJoiner(table).join))
        if "compounds" in options:
            steps += map(by_rules, ("signs", "compounds", "latin"))
        names = [name for name, _ in steps]
        self._negations = None
        if "negation" in options:
            from janlp.document.negation import find_negations

            self._negations = partial(find_negations, table, self._classes)
            names.append("negation")
        columns = [COLUMNS[name] if name else None for name in names]
        # Each with its own column, and those to fill with it. A joined word needs no earlier ones.
        self._steps = [
            (join, columns[at], tuple(each for each in columns[at:] if each is not None))
            for at, (_, join) in enumerate(steps)
        ]

    def apply(self, ids: Ids) -> tuple[Ids, Sequence["Negation"]]:
        """Return `ids` after every step, and the negations in them if those were asked for."""
        classes, rows, letters = self._classes, b"", b""
        for join, column, columns in self._steps:
            if column is not None:
                rows = rows or classes.rows.take(ids, 0, None, "clip").tobytes()
                if 0 in (letters := rows[column::WIDTH]):
                    rows = classes.filled(ids, letters, columns)
                    letters = rows[column::WIDTH]
            if (joined := join(ids, letters)) is not ids:
                ids, rows = joined, b""
        if self._negations:
            return self._negations(ids, classes.letters(ids, "negation", rows))
        return ids, ()


def _by_rules(table: EntryTable, options: frozenset[str], name: str) -> tuple[str, _Join]:
    """Return the step that applies the rules of a grammar that have a `join:`."""
    pattern, actions = _joining_pattern(grammar(name), options)
    search, marks = pattern.search, [action.encode() for action in actions]

    def join(ids: Ids, letters: bytes) -> Ids:
        if not (match := search(letters)):
            return ids
        raw, size = ids.tobytes(), ids.itemsize
        runs: list[Replacement] = []
        while match:
            (first, stop), rule = match.span(), match.lastindex or 0
            # The table keeps each run for all analyzers, under its ids and what it becomes.
            if number := table.ids.get(key := raw[first * size : stop * size] + marks[rule]):
                runs.append((first, stop, (number,)))
            elif actions[rule] != "nothing":
                parts = list(map(table.entries.__getitem__, ids.data[first:stop]))
                words = JOINS[actions[rule]](table.tag_set, parts)
                if len(words) == 1:
                    runs.append((first, stop, (table.add(key, words[0]),)))
                elif words:
                    runs.append((first, stop, list(map(table.intern, words))))
            match = search(letters, stop)
        return splice(ids, runs)

    return name, join
