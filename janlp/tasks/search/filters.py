"""The `where` of a search, as a query of tantivy's."""

from collections.abc import Mapping
from datetime import date, datetime, time
from typing import Any

from janlp.errors import ArgumentError, ArgumentTypeError, JanlpError
from janlp.tasks.search import value_terms as terms
from janlp.tasks.search.layout import VALUES, between, schema, tantivy
from janlp.tasks.search.values import Value, checked_value, is_several
from janlp.text.inputs import plain_value

_MOST_LISTED = 20
_Query = tantivy.Query


def filter_query(where: Any, fields: Mapping[str, list[str]]) -> Any:
    """Return what matches the texts that meet `where`, or None for all.

    `fields` has the kinds of value that each field has held.
    """
    if where is not None and not isinstance(where, Mapping):
        raise ArgumentTypeError(
            f"where must be a dict, such as {{'分類': '配送'}}, not a {type(where).__name__}"
        )
    clauses = []
    for name, wanted in (where or {}).items():
        if name not in fields:
            known = ", ".join(map(repr, list(fields)[:_MOST_LISTED]))
            raise ArgumentError(
                f"the index has no field {name!r:.60}; "
                + (f"its fields are {known}" if known else "no text was added with metadata")
                + ", …" * (len(fields) > _MOST_LISTED)
            )
        try:
            clauses.append((tantivy.Occur.Must, _Field(name, fields[name]).any_of(wanted)))
        except JanlpError as error:
            raise type(error)(f"where[{name!r:.60}]: {error}") from None
    return _Query.const_score_query(_Query.boolean_query(clauses), 0) if clauses else None


class _Field:
    def __init__(self, name: str, kinds: list[str]) -> None:
        self._path, self._kinds = f"{VALUES}.{terms.field_key(name)}", kinds

    def any_of(self, wanted: Any) -> Any:
        wanted = plain_value(wanted)
        choices = wanted if is_several(wanted) and not isinstance(wanted, tuple) else [wanted]
        queries = []
        for choice in choices:
            if isinstance(choice, tuple):
                queries += self._within(choice)
            else:
                queries += self._equal_to(checked_value(choice))
        return _Query.boolean_query([(tantivy.Occur.Should, query) for query in queries])

    def _equal_to(self, value: Value) -> list[Any]:
        """A form or a command gives text, so that is read as each kind that the field has."""
        if value is None:
            return [_Query.all_query().and_must_not_match(_Query.exists_query(self._path))]
        own = {}
        if isinstance(value, str):
            own["text"] = [terms.text_term(value)]
        boolean = terms.boolean_in(value) if isinstance(value, str) else value
        if isinstance(boolean, bool):
            own["booleans"] = [terms.boolean_term(boolean)]
        if number := _number_span(value):
            own["numbers"] = [number[0]] + [number[0] + terms.FROM_TEXT] * ("text" not in own)
        found = [
            _Query.term_query(schema(), self._path, term, "basic")
            for kind in self._kinds
            for term in own.get(kind, ())
        ]
        if "dates" in self._kinds and (period := _date_span(value)):
            found.append(between(self._path, *period))
        # An index that has only words in a field may get a number there tomorrow.
        if not found and self._kinds and "text" not in self._kinds:
            raise ArgumentError(f"the field holds {self._held()}, and the value is none of those")
        return found

    def _within(self, ends: tuple[Any, ...]) -> list[Any]:
        if len(ends) != 2:
            raise ArgumentError(
                "a tuple is a range, (first, last), with None for an open end; "
                "for any of several values, pass a list"
            )
        first, last = map(checked_value, ends)
        if first is None and last is None:
            return [_Query.exists_query(self._path)]
        found = []
        for letter, span_of in ("n", _number_span), ("d", _date_span):
            whole = letter, letter + terms.LAST
            lower, upper = (whole if end is None else span_of(end) for end in (first, last))
            if lower and upper and (terms.KINDS[letter] in self._kinds or not self._kinds):
                found.append(between(self._path, lower[0], upper[1]))
        if not found:
            raise ArgumentError(
                "a range needs numbers or dates, at its ends and in the field, which holds "
                f"{self._held()}; write a date as 2024/4/1, or pass a list for any of several"
            )
        return found

    def _held(self) -> str:
        return " and ".join(self._kinds) or "no value"


def _number_span(value: Value) -> tuple[str, str] | None:
    """Return the first and last term of the number that `value` is or spells, if any."""
    number = terms.number_in(value) if isinstance(value, str) else value
    if number is None or isinstance(number, bool | date):
        return None
    return (term := terms.number_term(number)), term + terms.FROM_TEXT


def _date_span(value: Value) -> tuple[str, str] | None:
    """Like `_number_span`. A day, a month or a year runs to its last moment."""
    period: tuple[date, date] | None = None
    if isinstance(value, str):
        period = terms.period_in(value)
    elif isinstance(value, date):
        period = value, value if isinstance(value, datetime) else datetime.combine(value, time.max)
    return period and (terms.date_term(period[0]), terms.date_term(period[1]))
