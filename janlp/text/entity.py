"""A labelled part of a text, as parsing and cleaning both give it."""

from typing import NamedTuple

from janlp.params import public


@public
class Entity(NamedTuple):
    """A name, a date, an amount, or something that a `Cleaner` finds. It is `text[start:end]`.

    Examples
    --------
    >>> from janlp import parse
    >>> parse("東京に住んでいる").entities
    [Entity(text='東京', start=0, end=2, label='PLACE')]
    """

    text: str
    start: int
    end: int
    label: str
    """From `parse`: PERSON, ORG, PLACE, PRODUCT, EVENT, DATE, TIME, MONEY or PERCENT.
    From `Cleaner.find`: the kind's usual placeholder, such as NAME, or a pattern's own label."""
