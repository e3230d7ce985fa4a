"""Keeping what a user masks out of all that janlp shows.

A `Cleaner` prepares a text for analysis. What is shown beside the result (a quoted text, a copied
column, a message) must lose the masked parts too.

>>> Masks(Cleaner(phones="mask")).text("<b>03-1234-5678</b> https://example.com")
'<b> PHONE </b> https://example.com'
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import Any
from unicodedata import normalize

from janlp.cleaning.cleaner import (
    PERSONAL,
    PLACEHOLDERS,
    Cleaner,
    Kind,
    found,
    kinds_to_find,
    spaced,
    still_to_find,
)
from janlp.cleaning.headings import holds_places, kinds_under
from janlp.text.inputs import as_text, as_texts
from janlp.text.offsets import apply_edits
from janlp.text.patterns import compiled

# These can tell who wrote a text. A row's ID, date and rating must outlast a mask on digits.
_IDENTIFYING = (*PERSONAL, "urls", "mentions")
# One digit is a rating or a tick, as under 満足度:電話.
_NUMBER = r"[\d\W_ー]*\d\d[\d\W_ー]*"


def quoter(analyzer: object) -> Callable[[Any], str]:
    """Return how a result shows a text: cleaned, if `analyzer` was given a `Cleaner` of its own.

    Whoever masks addresses does not expect them quoted. `clean=True` asks for no such thing.
    """
    cleaner = getattr(analyzer, "clean", None)
    if not isinstance(cleaner, Cleaner):
        return as_text
    options = cleaner.get_params()
    shown: dict[str, Any] = {kind: "keep" for kind in PLACEHOLDERS if options[kind] == "ignore"}
    if not shown:
        return cleaner
    masks, rest = Masks(cleaner), Cleaner(**options | shown)
    return lambda text: rest(masks.text(as_text(text)))  # Masks see through the markup that stays.


def quotable(texts: Iterable[Any], analyzer: object) -> Iterable[Any]:
    """Return `texts` as a result may show them: see `quoter`, which takes `analyzer`."""
    quote = quoter(analyzer)
    return texts if quote is as_text else map(quote, as_texts(texts))


def hidden_values(texts: Iterable[str], cleaner: Any) -> Iterator[tuple[str, ...]]:
    """Yield the names and numbers that `cleaner` takes out of each text, in one spelling."""
    becomes = cleaner.replacements()
    values = {kind: "" for kind in ("phones", "postal_codes", "names", "digits") if kind in becomes}
    kinds = kinds_to_find(values, prying=())
    plain = _without_notation(becomes)
    for text in map(plain, texts):
        parts = (normalize("NFKC", text[start:end]) for start, end, _ in found(kinds, text))
        yield tuple(compiled(r"[^\w.]").sub("", part) for part in parts)


class Masks:
    """Hides what `cleaner` masks, and leaves the rest of a text as it is. False if that is nothing.

    Personal data that it removes is hidden too, if that was asked for. Mail addresses are removed
    by default, so they count only if "emails" is among the options `given`. `hidden` has what each
    hidden kind becomes.
    """

    def __init__(self, cleaner: Cleaner, given: Collection[str] = ()) -> None:
        becomes = cleaner.replacements()
        self.hidden = {
            kind: word
            for kind, word in becomes.items()
            if word or (kind in PERSONAL and (kind != "emails" or kind in given))
            if getattr(cleaner, kind) != "ignore"
        }
        identifying = {kind: word for kind, word in self.hidden.items() if kind in _IDENTIFYING}
        self._in_texts = kinds_to_find(self.hidden, prying=PERSONAL)
        self._anywhere = kinds_to_find(identifying, prying=PERSONAL)
        identifying.pop("names", None)
        self._in_places = kinds_to_find(identifying, prying=PERSONAL)
        self._plain = _without_notation(becomes)

    @classmethod
    def of(cls, kinds: Iterable[str]) -> "Masks":
        """Return the masks of just these `kinds`, with their usual placeholders."""
        return cls(_only({"html": "remove"} | dict.fromkeys(kinds, "mask")))

    def __bool__(self) -> bool:
        return bool(self._in_texts)

    def text(self, text: str) -> str:
        """Hide every masked kind in `text`, which is one that is analyzed."""
        return self._hide(self._in_texts, text)

    def other(self, value: Any) -> Any:
        """Hide what could tell a person in `value`: a message, or a cell of any type."""
        if isinstance(value, str):
            return self._hide(self._anywhere, value)
        if isinstance(value, bytes):
            return self.other(value.decode("utf-8", "surrogateescape")).encode(
                "utf-8", "surrogateescape"
            )
        if isinstance(value, dict):
            cells = (self.under(str(key))(each) for key, each in value.items())
            return dict(zip(told_apart(value, self.other), cells, strict=True))
        if isinstance(value, list | tuple):
            return type(value)(map(self.other, value))
        return value

    def under(self, *headings: str) -> Callable[[Any], Any]:
        """Return what masks the cells of a column, which has a heading in each row of a header."""
        if kind := self.kind_under(*headings):
            return partial(self._whole, kind)
        return self._place if any(map(holds_places, headings)) else self.other

    def kind_under(self, *headings: str) -> str | None:
        """Return the hidden kind that a column holds by its `headings`, as 氏名 holds names."""
        kinds = (kind for heading in headings for kind in kinds_under(heading))
        return next((kind for kind in kinds if kind in self.hidden), None)

    def _whole(self, kind: str, cell: Any) -> Any:
        is_filled = isinstance(cell, str | int | float) and cell == cell and str(cell).strip()
        if is_filled and (kind == "names" or compiled(_NUMBER).fullmatch(str(cell)[:40])):
            return self.hidden[kind]
        return self.other(cell)

    def _place(self, cell: Any) -> Any:
        return self._hide(self._in_places, cell) if isinstance(cell, str) else self.other(cell)

    def _hide(self, kinds: list[Kind], text: str) -> str:
        if not still_to_find(kinds, text):
            return text
        if rewrites := self._plain.rewrites(text):
            # Markup can cut an address, as in a&#64;b.jp: look without it, and map the places back.
            if edits := found(kinds, rewrites[-1].text):
                spans = [(start, end) for start, end, _ in edits]
                for rewrite in reversed(rewrites):
                    spans = rewrite.listed_source_spans(spans)
                edits = [(*span, word) for span, (*_, word) in zip(spans, edits, strict=True)]
                text = apply_edits(text, spaced(text, edits)).text
            kinds = self._anywhere  # which can also stand inside a tag
        edits = found(kinds, text)
        return apply_edits(text, spaced(text, edits)).text if edits else text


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


def _without_notation(kinds: Collection[str]) -> Cleaner:
    return _only({kind: "remove" for kind in ("html", "aozora") if kind in kinds})


def _only(actions: dict[str, Any]) -> Cleaner:
    kept: dict[str, Any] = dict.fromkeys(PLACEHOLDERS, "keep")
    return Cleaner(**kept | actions)
