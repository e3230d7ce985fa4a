"""Keeping what a user masks out of all that janlp shows.

A `Cleaner` prepares a text for analysis. What is shown beside the result (a quoted text, a copied
column, a message) must lose the masked parts too.

>>> Masks(Cleaner(phones="mask")).text("<b>03-1234-5678</b> https://example.com")
'<b> PHONE </b> https://example.com'
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import chain
from math import floor
from numbers import Number, Real
from typing import Any
from unicodedata import normalize

from janlp.cleaning.cleaner import Cleaner
from janlp.cleaning.headings import holds_places, kinds_under
from janlp.cleaning.kinds import CUED_NAMES, PERSONAL, PLACEHOLDERS, Found, Search, merged
from janlp.cleaning.steps import Steps, as_written, replacing
from janlp.text.finders import blanked
from janlp.text.inputs import as_text
from janlp.text.offsets import apply_edits
from janlp.text.patterns import compiled

Column = Callable[[list[Any]], list[Any]]
"""Masks some cells of one column."""

# No text tells who wrote it by these. A row's ID, date and rating must outlast a mask on digits.
_HARMLESS = PLACEHOLDERS.keys() - {*PERSONAL, "urls", "mentions"}
# One digit is a rating or a tick, as under 満足度:電話.
_NUMBER = r"[A-ZＡ-Ｚ]{0,2}[\d\W_ー]*\d\d[\d\W_ー]*"
# Either may have a slip or a note beside it: 090-1234-567 夜間, taro@gmail.
_HOLDS_NUMBER, _HOLDS_EMAIL = r"(?:\D*+\d){5}", r"\w\s?[@＠]|[A-Za-zａ-ｚ][.．][A-Za-zａ-ｚ]{2}"
_LONGEST_VALUE = 40  # More is prose, such as a call's record under 電話.
_OF_ANY_SHAPE = ("names", "addresses", "birth_dates")


def quoter(analyzer: object) -> Callable[[Any], str]:
    """Return how a result shows a text: cleaned, if `analyzer` was given a `Cleaner` of its own.

    Whoever masks addresses does not expect them quoted. `clean=True` asks for no such thing.
    """
    quote = _quoting(analyzer)
    return as_text if quote is None else lambda text: quote([as_text(text)])[0]


def quotable(texts: Iterable[Any], analyzer: object) -> Iterable[Any]:
    """Return `texts` as a result may show them: see `quoter`, which takes `analyzer`."""
    from janlp.engines.batching import text_blocks  # `janlp --help` loads no NumPy.

    quote = _quoting(analyzer)
    return texts if quote is None else chain.from_iterable(map(quote, text_blocks(texts)))


def _quoting(analyzer: object) -> Callable[[list[str]], list[str]] | None:
    cleaner = getattr(analyzer, "clean", None)
    if not isinstance(cleaner, Cleaner):
        return None
    actions = cleaner.actions()
    shown: dict[str, Any] = {kind: "keep" for kind in actions if actions[kind] == "ignore"}
    if not shown:
        return cleaner.built.apply_to_all
    masks, rest = Masks(cleaner), Cleaner(**cleaner.get_params() | shown).built
    # Masks see through the markup that stays.
    return lambda texts: rest.apply_to_all(masks.texts(texts))


def hidden_values(texts: Iterable[str], cleaner: Any) -> Iterator[tuple[str, ...]]:
    """Yield the names and numbers that `cleaner` takes out of each text, in one spelling."""
    becomes = cleaner.replacements()
    values = becomes.keys() - (_HARMLESS - {"digits"}) - {"emails", "urls", "mentions"}
    search, plain = cleaner.search(dict.fromkeys(values, "")), _without_notation(becomes)
    for text in map(plain.apply, texts):
        parts = (normalize("NFKC", text[start:end]) for start, end, _ in search([text])[0])
        yield tuple(compiled(r"[^\w.]").sub("", part) for part in parts)


class Masks:
    """Hides what `cleaner` masks, and leaves the rest of a text as it is. False if that is nothing.

    Personal data that it removes is hidden too, if that was asked for. Mail addresses are removed
    by default, so they count only if "emails" is among the options `given`. `hidden` has what each
    hidden kind becomes.
    """

    def __init__(
        self, cleaner: Cleaner, given: Collection[str] = (), *, cued_names: bool = False
    ) -> None:
        becomes, actions = cleaner.replacements(), cleaner.actions()
        is_asked = "emails" in given or cleaner.personal == "remove"
        self.hidden = {
            kind: word
            for kind, word in becomes.items()
            if word or (kind in PERSONAL and (kind != "emails" or is_asked))
            if actions[kind] != "ignore"
        }
        if cued_names and "names" not in self.hidden:
            self.hidden[CUED_NAMES] = PLACEHOLDERS["names"]

        def search(without: Collection[str]) -> Search:
            hidden = {kind: word for kind, word in self.hidden.items() if kind not in without}
            return cleaner.search(hidden, prying=(*PERSONAL, CUED_NAMES))

        self._in_texts, self._anywhere = search(()), search(_HARMLESS)
        self._in_places = search({*_HARMLESS, "names"})
        self._plain = _without_notation(becomes)

    @classmethod
    def of(cls, kinds: Collection[str], allow: Collection[str] | None = None) -> "Masks":
        """Return the masks of `kinds`, which may also be "personal" or `CUED_NAMES`."""
        options: dict[str, Any] = {kind: "keep" for kind in PLACEHOLDERS if kind not in PERSONAL}
        options |= {"html": "remove", "personal": "keep"}
        options |= {kind: "mask" for kind in kinds if kind != CUED_NAMES}
        return cls(Cleaner(**options, allow=allow), cued_names=CUED_NAMES in kinds)

    def __bool__(self) -> bool:
        return bool(self._in_texts)

    @property
    def kinds_hidden(self) -> frozenset[str]:
        """The kinds that no text holds after these masks."""
        return frozenset([*self.hidden, *[CUED_NAMES] * ("names" in self.hidden)])

    def find(self, texts: Sequence[str]) -> list[list[Found]]:
        """Return where each of `texts`, which are analyzed, has a masked kind."""
        return self._find(self._in_texts, texts)

    def texts(self, texts: Sequence[str]) -> list[str]:
        """Hide every masked kind in `texts`, which are analyzed."""
        return self._hide(self._in_texts, texts)

    def text(self, text: str) -> str:
        return self.texts([text])[0]

    def other(self, value: Any) -> Any:
        """Hide what could tell a person in `value`: a message, or a cell of any type."""
        if isinstance(value, str):
            return self._hide(self._anywhere, [value])[0]
        if isinstance(value, bytes):
            return self.other(value.decode("utf-8", "surrogateescape")).encode(
                "utf-8", "surrogateescape"
            )
        if isinstance(value, dict):
            cells = (self.under(str(key))(each) for key, each in value.items())
            return dict(zip(told_apart(value, self.other), cells, strict=True))
        if isinstance(value, list | tuple):
            return type(value)(map(self.other, value))
        if digits := _as_long_number(value):
            return value if (hidden := self.other(digits)) == digits else hidden
        return value

    def column(self, *headings: str) -> Column:
        """Return what masks the cells of a column, which has a heading in each row of a header."""
        if kind := self.kind_under(*headings):
            return partial(self._whole, kind)
        is_of_places = any(map(holds_places, headings))
        return partial(self._cells, self._in_places if is_of_places else self._anywhere)

    def under(self, *headings: str) -> Callable[[Any], Any]:
        """Like `column`, for one cell at a time."""
        hide = self.column(*headings)
        return lambda cell: hide([cell])[0]

    def kind_under(self, *headings: str) -> str | None:
        """Return the hidden kind that a column holds by its `headings`, as 氏名 holds names."""
        kinds = (kind for heading in headings for kind in kinds_under(heading))
        return next((kind for kind in kinds if kind in self.hidden), None)

    def _whole(self, kind: str, cells: list[Any]) -> list[Any]:
        def is_one(cell: Any) -> bool:
            if not isinstance(cell, str | Number | date) or cell != cell:
                return False
            if self._anywhere.allows(text := str(cell).strip()) or not text:
                return False
            if kind in _OF_ANY_SHAPE:
                return True
            is_short = len(text) <= _LONGEST_VALUE
            if kind == "emails":
                return is_short and bool(compiled(_HOLDS_EMAIL).search(text))
            has_number = is_short and compiled(_HOLDS_NUMBER).match(text)
            return bool(has_number or compiled(_NUMBER).fullmatch(text[:_LONGEST_VALUE]))

        return [self.hidden[kind] if is_one(cell) else self.other(cell) for cell in cells]

    def _cells(self, search: Search, cells: list[Any]) -> list[Any]:
        texts = list({cell: None for cell in cells if isinstance(cell, str)})
        hidden = dict(zip(texts, self._hide(search, texts), strict=True))
        return [hidden[cell] if isinstance(cell, str) else self.other(cell) for cell in cells]

    def _hide(self, search: Search, texts: Sequence[str]) -> list[str]:
        return [
            apply_edits(text, replacing(text, found, self.hidden)).text if found else text
            for text, found in zip(texts, self._find(search, texts), strict=True)
        ]

    def _find(self, search: Search, texts: Sequence[str]) -> list[list[Found]]:
        # Markup can cut an address, as in a&#64;b.jp: look without it, and map the places back.
        steps = self._plain.rewrites([text if search.has_work_in(text) else "" for text in texts])
        found = search(
            [own[-1].text if own else text for text, own in zip(texts, steps, strict=True)]
        )
        rows = [row for row, own in enumerate(steps) if own]
        for row in rows:
            found[row] = merged(as_written(found[row], steps[row]))
        # What tells a person can also stand inside a tag.
        rest = [blanked(texts[row], (each[:2] for each in found[row])) for row in rows]
        for row, more in zip(rows, self._anywhere(rest) if rows else (), strict=True):
            found[row] = merged(chain(found[row], more))
        return found


def told_apart(values: Iterable[str], hide: Callable[[str], str]) -> list[str]:
    """Return `values`, such as the names of groups, through `hide`, and as distinct as they were.

    >>> told_apart(["a@example.jp", "本店", "b@example.jp"], Masks.of(["emails"]).other)
    ['EMAIL', '本店', 'EMAIL 2']
    """
    values = list(values)
    shown = {value: hide(value) for value in dict.fromkeys(values)}
    uses = {value: 1 for value, masked in shown.items() if masked == value} | {"": 1}
    for value, masked in shown.items():
        if masked != value:
            uses[masked] = count = uses.get(masked, 0) + 1
            shown[value] = masked if count == 1 else f"{masked} {count}".strip()
    return [shown[value] for value in values]


def _as_long_number(cell: Any) -> str:
    """Return the digits of a number that is as long as a card's or a My Number, or else nothing.

    With an empty cell in its column, a whole number is read as a float.
    """
    if not isinstance(cell, Real | Decimal) or not 1e11 <= float(cell) < 1e19:
        return ""
    whole = floor(cell)
    return str(whole) if whole == cell else ""


def _without_notation(kinds: Collection[str]) -> Steps:
    return Steps({kind: "" for kind in ("html", "aozora") if kind in kinds})
