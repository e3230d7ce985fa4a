"""The kinds of things that cleaning finds, and one search for any choice of them."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from janlp.text import contacts, finders
from janlp.text.addresses import addresses
from janlp.text.birth_dates import birth_dates
from janlp.text.finders import Span
from janlp.text.folding import found_when_plain, plain
from janlp.text.id_numbers import cards, id_numbers
from janlp.text.patterns import compiled

Finder = Callable[[list[str]], Iterable[list[Span]]]
"""Gives the spans in each of some texts. A model reads many for little more than it reads one."""

Found = tuple[int, int, str]
"""A start, an end, and the name of a kind."""

# Runs of capitals, which every dictionary leaves as one word.
PLACEHOLDERS = {
    "urls": "URL",
    "emails": "EMAIL",
    "phones": "PHONE",
    "postal_codes": "POSTCODE",
    "addresses": "ADDRESS",
    "cards": "CARD",
    "id_numbers": "IDNUMBER",
    "birth_dates": "BIRTHDATE",
    "names": "NAME",
    "mentions": "MENTION",
    "hashtags": "HASHTAG",
    "html": "HTML",
    "emoji": "EMOJI",
    "digits": "NUM",
    "punctuation": "PUNCT",
    "whitespace": "SPACE",
    "aozora": "NOTE",
}
PERSONAL = (
    *("emails", "phones", "postal_codes", "addresses"),
    *("cards", "id_numbers", "birth_dates", "names"),
)
CUED_NAMES = "cued_names"
"""In the place of "names": only those with a certain cue, such as さん."""

# What an earlier mask left is nobody's name, unless it is a heading: NAME: Taro Yamada.
_PLACEHOLDER = (
    rf"<[^\s<>]{{1,40}}_[0-9]+>|(?<![A-Za-z])(?:{'|'.join(PLACEHOLDERS.values())})(?![A-Za-z:：])"
)


class Masked(str):
    """A text in which the kinds `hidden` are masked already, so that nothing seeks them again.

    Any change to it gives a plain `str`, which is searched as usual.
    """

    __slots__ = ("hidden",)
    hidden: frozenset[str]


def _urls(text: str) -> list[Span]:
    """Find URLs. One that ends inside a mail address, at an odd hyphen, takes in the rest of it."""
    spans = finders.urls(text)
    if not (spans and (emails := contacts.emails(text))):
        return spans
    reach = {at: end for start, end in emails for at in range(start + 1, end)}
    limits = [start for start, _ in spans[1:]] + [len(text)]
    return [(a, min(reach.get(b, b), limit)) for (a, b), limit in zip(spans, limits, strict=True)]


def _names(texts: list[str], *, only_cued: bool = False) -> Iterable[list[Span]]:
    # A column of IDs or dates has no letter.
    if not any(map(compiled(r"[^\W\d_]").search, texts)):
        return ([] for _ in texts)
    from janlp.cleaning.names import names  # No other kind needs NumPy or a dictionary.

    blank = partial(compiled(_PLACEHOLDER).sub, lambda word: "\0" * len(word[0]))
    return names(list(map(blank, texts)), only_cued=only_cued)


def _each(find: Callable[[str], list[Span]]) -> Finder:
    return partial(map, find)


# In order of precedence: what one has found, the later ones do not see.
_FINDERS: dict[str, Finder] = {
    "urls": _each(_urls),
    "emails": _each(contacts.emails),
    "mentions": _each(finders.mentions),
    "hashtags": _each(finders.hashtags),
    "cards": _each(cards),
    "id_numbers": _each(id_numbers),
    "birth_dates": _each(birth_dates),
    "phones": _each(contacts.phones),
    "postal_codes": _each(contacts.postal_codes),
    "addresses": _each(addresses),
    "names": _names,
    CUED_NAMES: partial(_names, only_cued=True),
    "emoji": _each(finders.emoji),
    "digits": _each(finders.digits),
    "punctuation": _each(finders.punctuation),
}
# Kept, these are ordinary text: `digits="mask"` must reach the digits of a phone number.
_ONLY_IF_ASKED = {*PERSONAL, CUED_NAMES} - {"emails"}


class _Kind(NamedTuple):
    name: str
    find: Finder
    is_kept: bool
    pries: bool = False
    """Whether it is also looked for inside what is kept, such as an address in a URL."""


class Search:
    """Finds the kinds of `becomes`, which has what each turns into. False if it has none to find.

    Those named in `prying` are also looked for inside what is kept. A kind may be the label of one
    of `patterns`. Nothing is found that lies within one of the `allowed` words.
    """

    def __init__(
        self,
        becomes: Mapping[str, str],
        *,
        prying: Collection[str] = (),
        patterns: Mapping[str, re.Pattern[str]] | None = None,
        allowed: Collection[str] = (),
    ) -> None:
        words = list(dict.fromkeys(filter(None, becomes.values())))
        kinds: list[_Kind] = []
        for name, find in _FINDERS.items():
            if name == "emoji":
                # A placeholder that is there is safe from the kinds made of single characters.
                kinds += [_Kind("", _each(partial(finders.word, word)), True) for word in words]
            # A kept kind is still looked for if a later one could damage it.
            if name in becomes or name not in _ONLY_IF_ASKED:
                kinds.append(_Kind(name, find, name not in becomes, name in prying))
        while kinds and kinds[-1].is_kept:
            kinds.pop()
        self._kinds = kinds
        self._patterns = {name: each for name, each in (patterns or {}).items() if name in becomes}
        self._sought = {*self._patterns, *(kind.name for kind in kinds if not kind.is_kept)}
        # A user's own placeholder, such as 某, is not masked again.
        own_words = [word for word in words if word not in PLACEHOLDERS.values()]
        spared = {plain(word).text for word in (*allowed, *own_words)}
        self._allowed = "|".join(map(re.escape, sorted(spared, key=len, reverse=True)))

    def __bool__(self) -> bool:
        return bool(self._sought)

    def allows(self, text: str) -> bool:
        return bool(self._allowed and compiled(self._allowed).fullmatch(plain(text).text))

    def has_work_in(self, text: str) -> bool:
        return bool(self._sought - text.hidden if isinstance(text, Masked) else self._sought)

    def __call__(self, texts: Sequence[str]) -> list[list[Found]]:
        """Return what is to be replaced in each text, in order and not overlapping."""
        found: list[list[Found]] = [[] for _ in texts]
        unclaimed, unchanged = list(texts), list(texts)
        rows = [row for row, text in enumerate(texts) if self.has_work_in(text)]
        masked = {row: text.hidden for row in rows if isinstance(text := texts[row], Masked)}
        for name, find, is_kept, pries in self._kinds:
            own = [row for row in rows if name not in masked.get(row, ())] if masked else rows
            seen = unchanged if pries else unclaimed
            for row, spans in zip(own, find([seen[row] for row in own]), strict=True):
                if not spans:
                    continue
                unclaimed[row] = finders.blanked(unclaimed[row], spans)
                if not is_kept:
                    unchanged[row] = finders.blanked(unchanged[row], spans)
                    found[row] += [(start, end, name) for start, end in spans]
        for row in rows:
            found[row] = self._with_own_choices(texts[row], found[row], masked.get(row, ()))
        return found

    def _with_own_choices(
        self, text: str, found: list[Found], done: Collection[str]
    ) -> list[Found]:
        """Add what the user's patterns match, and take away what lies within an allowed word."""
        matched = [
            (start, end, name)
            for name, pattern in self._patterns.items()
            if name not in done
            for start, end in _matches(pattern, text)
        ]
        found = matched + found
        if found and self._allowed:
            spared = found_when_plain(partial(_spans, compiled(self._allowed)), text)
            inside = {at: end for start, end in spared for at in range(start, end)}
            found = [each for each in found if inside.get(each[0], 0) < each[1]]
        return merged(found) if matched else sorted(found)


def merged(found: Iterable[Found]) -> list[Found]:
    """Return `found` in order, with those that overlap as one, of the kind that opens it."""
    whole: list[Found] = []
    for start, end, name in sorted(found, key=lambda each: (each[0], -each[1])):
        if whole and start < whole[-1][1]:
            whole[-1] = whole[-1][0], max(end, whole[-1][1]), whole[-1][2]
        else:
            whole.append((start, end, name))
    return whole


def _spans(pattern: re.Pattern[str], text: str) -> list[Span]:
    return [match.span() for match in pattern.finditer(text) if match[0]]


def _matches(pattern: re.Pattern[str], text: str) -> list[Span]:
    """A pattern may be written for either width."""
    copy = plain(text)
    if copy.text == text:
        return _spans(pattern, text)
    return _spans(pattern, text) + copy.listed_source_spans(_spans(pattern, copy.text))
