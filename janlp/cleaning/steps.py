"""The steps that clean a text, in order: markup, the kinds that are found, and white space."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from janlp.cleaning.kinds import Found, Search, merged
from janlp.cleaning.spacing import spaced, whitespace_edits
from janlp.text.aozora import aozora_edits
from janlp.text.markup import html_edits
from janlp.text.offsets import Edit, Rewrite, apply_edits

# A text with none of a kind's signs has none of that kind. Most texts have none at all.
_SIGNS = {
    "html": "<&",
    "urls": "./．／",
    "emails": "@＠.．",  # in a URL the sign is written %40
    "mentions": "@＠",
    "hashtags": "#＃",
}


class _Change(NamedTuple):
    found: list[Found]
    edits: list[Edit]


_Step = Callable[[list[str]], Iterable[_Change]]


class Steps:
    """Turns each kind of `becomes` into its word. `search` finds those that are not notation."""

    def __init__(self, becomes: Mapping[str, str], search: Search | None = None) -> None:
        self._steps: list[_Step] = [
            partial(map, partial(_markup, read, kind, becomes[kind]))
            for kind, read in (("html", html_edits), ("aozora", aozora_edits))
            if kind in becomes
        ]
        if search:
            self._steps.append(partial(_replaced, search, becomes))
        if "whitespace" in becomes:
            self._steps.append(partial(map, partial(_whitespace, becomes["whitespace"])))
        self._signs = tuple({sign: 0 for kind in becomes for sign in _SIGNS.get(kind, [""])})

    def apply(self, text: str) -> str:
        """Return the cleaned text."""
        return self.apply_to_all([text])[0] if self._may_change(text) else text

    def apply_to_all(self, texts: Sequence[str]) -> list[str]:
        both = zip(texts, self.rewrites(texts), strict=True)
        return [own[-1].text if own else text for text, own in both]

    def rewrites(self, texts: Sequence[str]) -> list[list[Rewrite]]:
        """Return, for each text, the steps that changed it."""
        return self._run(texts, None)

    def find(self, text: str) -> list[Found]:
        """Return what the steps take out of `text`, in order and not overlapping."""
        found: list[Found] = []
        self._run([text], found)
        return merged(found)

    def _may_change(self, text: str) -> bool:
        for sign in self._signs:  # noqa: SIM110, since `any` takes three times as long
            if sign in text:
                return True
        return False

    def _run(self, texts: Sequence[str], found: list[Found] | None) -> list[list[Rewrite]]:
        rewrites: list[list[Rewrite]] = [[] for _ in texts]
        rows = [row for row, text in enumerate(texts) if self._may_change(text)]
        latest = [texts[row] for row in rows]
        for step in self._steps if rows else ():
            for at, change in enumerate(step(latest)):
                if change.edits:
                    own = rewrites[rows[at]]
                    if found is not None:
                        found += as_written(change.found, own)
                    own.append(apply_edits(latest[at], change.edits))
                    latest[at] = own[-1].text
        return rewrites


def as_written(found: list[Found], rewrites: Sequence[Rewrite]) -> list[Found]:
    """Move what was found in the last of `rewrites` back to the text before the first."""
    spans = [(start, end) for start, end, _ in found]
    for rewrite in reversed(rewrites):
        spans = rewrite.listed_source_spans(spans)
    return [(a, b, kind) for (a, b), (*_, kind) in zip(spans, found, strict=True) if a < b]


def replacing(text: str, found: list[Found], becomes: Mapping[str, str]) -> list[Edit]:
    """Return the edits that put each kind's word in the place of what was `found`."""
    edits = [(start, end, becomes[kind]) for start, end, kind in found]
    return list(spaced(text, edits)) if edits else edits


def _replaced(search: Search, becomes: Mapping[str, str], texts: list[str]) -> list[_Change]:
    both = zip(texts, search(texts), strict=True)
    return [_Change(found, replacing(text, found, becomes)) for text, found in both]


def _markup(
    read: Callable[[str], tuple[list[Edit], list[Edit]]], kind: str, placeholder: str, text: str
) -> _Change:
    markup, characters = read(text)
    found = [(start, end, kind) for start, end, _ in markup]
    if placeholder:
        markup = replacing(text, found, {kind: placeholder})
    return _Change(found, sorted(markup + characters) if characters else markup)


def _whitespace(placeholder: str, text: str) -> _Change:
    edits = whitespace_edits(placeholder, text)
    return _Change([(start, end, "whitespace") for start, end, _ in edits], edits)
