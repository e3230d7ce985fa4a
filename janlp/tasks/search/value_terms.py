"""The terms by which metadata is found. Their order as text is that of their values.

tantivy's own numbers and dates would round a large integer beside a float, and end in 2262.

>>> sorted([10**30, -0.5, 7, -3, 0.25, 0], key=number_term)
[-3, -0.5, 0, 0.25, 7, 1000000000000000000000000000000]
"""

import re
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from functools import lru_cache
from hashlib import blake2b
from unicodedata import normalize

from janlp.tasks.search.values import MAX_DIGITS, Metadata, Value

KINDS = {"t": "text", "n": "numbers", "d": "dates", "b": "booleans"}
"""By the first letter of a term."""
FROM_TEXT, LAST = "t", "z"
"""After a number's term: it was written as text, which "1.1" does not find in "1.10"; the end."""

_LONGEST_TERM = 100
_JAPAN = timezone(timedelta(hours=9))
_FIRST_MOMENT = datetime.min.replace(tzinfo=timezone.max)
_MICROSECOND = timedelta(microseconds=1)
_IS_NUMBER = re.compile(r"(?a)[-+]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[-+]?\d\d?)?").fullmatch
# Not the S1-2 of a seat, or a number.
_MAY_BE_A_DATE = re.compile(
    r"\d{4}(?: ?[-/年]|\.\d+\.)|(?:[令平昭大明]|西暦).{,6}年|[rhstm]\.?\d\d?(?:年|[-/.]\d\d?[-/.])"
    r"|\d\d?[- ][a-z]{3,9}[-,. ]+\d|[a-z]{3,9}\.? \d\d?[a-z,]* \d{4}"
).match
_RISING, _FALLING = (str.maketrans("0123456789", each) for each in ("bcdefghijk", "kjihgfedcb"))


@lru_cache(maxsize=4096)
def field_key(name: str) -> str:
    """Return a field's name in letters that mean nothing to tantivy, as a dot would."""
    return "f" + blake2b(name.encode(), digest_size=8).hexdigest()


def terms_of(metadata: Metadata) -> dict[str, list[str]]:
    """Return each field's terms. Text that spells a number, a date or a boolean is that too."""
    return {
        name: [t for each in value for t in _terms(each)] if type(value) is list else _terms(value)
        for name, value in metadata.items()
    }


def is_ordered(value: object) -> bool:
    """Tell whether `value` is, or spells, a number or a date."""
    if isinstance(value, str):
        return _terms(value)[-1][0] in "nd"
    return isinstance(value, int | float | Decimal | date)


def _terms(value: Value) -> list[str]:
    if isinstance(value, str):
        return [text_term(value)] if len(value) > _LONGEST_TERM else _of_short_text(value)
    if isinstance(value, bool):
        return [boolean_term(value)]
    if isinstance(value, date):
        return [date_term(value)]
    return [] if value is None else [number_term(value)]


@lru_cache(maxsize=4096)
def _of_short_text(text: str) -> list[str]:
    terms = [text_term(text)]
    if (number := number_in(text)) is not None:
        terms.append(number_term(number) + FROM_TEXT)
    elif (boolean := boolean_in(text)) is not None:
        terms.append(boolean_term(boolean))
    elif _MAY_BE_A_DATE(_plain(text)) and (period := period_in(text)):
        terms.append(date_term(period[0]))
    return terms


def text_term(text: str) -> str:
    return "t=" + text if len(text) <= _LONGEST_TERM else "t#" + blake2b(text.encode()).hexdigest()


def boolean_term(value: bool) -> str:
    return f"b{value:d}"


def number_term(value: int | float | Decimal) -> str:
    """Return the sign, the exponent, the digits, and a letter that sorts as no digit would."""
    if isinstance(value, float) and not value.is_integer():
        value = Decimal(repr(value))  # 0.1 is the 0.1 of a text
    number = Decimal(value)
    if not number or number.is_infinite():
        return "n2" if not number else "n0" if number < 0 else "n4"
    digits = "".join(map(str, number.as_tuple().digits)).rstrip("0")
    size = f"{number.adjusted() + MAX_DIGITS:04}{digits}"
    return f"n1{size.translate(_FALLING)}y" if number < 0 else f"n3{size.translate(_RISING)}a"


def date_term(value: date) -> str:
    """A day is its first moment, and a time with no zone is Japan's."""
    moment = value if isinstance(value, datetime) else datetime.combine(value, time.min)
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=_JAPAN)
    return f"d{(moment - _FIRST_MOMENT) // _MICROSECOND:018}"


def number_in(text: str) -> Decimal | None:
    is_number = len(text) <= _LONGEST_TERM and _IS_NUMBER(text := _plain(text))
    return Decimal(text.replace(",", "")) if is_number else None


def boolean_in(text: str) -> bool | None:
    return {"true": True, "false": False}.get(_plain(text))


def period_in(text: str) -> tuple[datetime, datetime] | None:
    from janlp.tasks.mining.times import read_period  # It brings pandas.

    return read_period(text)


def _plain(text: str) -> str:
    return normalize("NFKC", text).strip().lower().replace("−", "-")
