"""Taking out of a text what is not its prose.

>>> clean("<p>詳細はhttps://example.com/aをご覧ください</p>")
'詳細は をご覧ください'
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any, Literal, NamedTuple

from janlp.errors import ArgumentError, ArgumentTypeError, check_choice
from janlp.params import Configurable, public
from janlp.text import contacts, finders
from janlp.text.aozora import aozora_edits
from janlp.text.characters import LINE_BREAKS
from janlp.text.inputs import as_text
from janlp.text.markup import html_edits
from janlp.text.offsets import Edit, Rewrite, apply_edits
from janlp.text.patterns import compiled

Action = Literal["keep", "remove", "mask", "ignore"]
Step = Callable[[str], list[Edit]]
Finder = Callable[[str], list[finders.Span]]


class Masked(str):
    """A text in which the kinds `hidden` are masked already, so that nothing seeks them again.

    Any change to it gives a plain `str`, which is searched as usual.
    """

    __slots__ = ("hidden",)
    hidden: frozenset[str]


class Kind(NamedTuple):
    name: str
    find: Finder
    replacement: str | None
    """None keeps it."""
    pries: bool = False
    """Whether it is also looked for inside what is kept, such as an address in a URL."""


def _urls(text: str) -> list[finders.Span]:
    """Find URLs. One that ends inside a mail address, at an odd hyphen, takes in the rest of it."""
    spans = finders.urls(text)
    if not (spans and (addresses := contacts.emails(text))):
        return spans
    reach = {at: end for start, end in addresses for at in range(start + 1, end)}
    limits = [start for start, _ in spans[1:]] + [len(text)]
    return [(a, min(reach.get(b, b), limit)) for (a, b), limit in zip(spans, limits, strict=True)]


def _names(text: str) -> list[finders.Span]:
    if not compiled(r"[^\W\d_]").search(text):  # A column of IDs or dates has no letter.
        return []
    from janlp.cleaning.names import names  # No other kind needs NumPy or a dictionary.

    return names(text)


# Runs of capitals, which every dictionary leaves as one word.
PLACEHOLDERS = {
    "urls": "URL",
    "emails": "EMAIL",
    "phones": "PHONE",
    "postal_codes": "POSTCODE",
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
# In order of precedence: what one has found, the later ones do not see.
_FINDERS: dict[str, Finder] = {
    "urls": _urls,
    "emails": contacts.emails,
    "mentions": finders.mentions,
    "hashtags": finders.hashtags,
    "phones": contacts.phones,
    "postal_codes": contacts.postal_codes,
    "names": _names,
    "emoji": finders.emoji,
    "digits": finders.digits,
    "punctuation": finders.punctuation,
}
PERSONAL = ("emails", "phones", "postal_codes", "names")
# Kept, these are ordinary text: `digits="mask"` must reach the digits of a phone number.
_ONLY_IF_ASKED = ("phones", "postal_codes", "names")
# A text with none of a kind's signs has none of that kind. Most texts have none at all.
_SIGNS = {
    "html": "<&",
    "urls": "./．／",
    "emails": "@＠.．",  # in a URL the sign is written %40
    "mentions": "@＠",
    "hashtags": "#＃",
}
# Any run but one plain space or line feed inside the text.
_EXTRA_SPACE = r"(?s)\s(?:\s++|(?<![ \n])|\Z|(?<=\A.))"
# No word reaches across one of these, so no space is needed beside it.
_SEPARATORS = "、。「」『』（）【】！？"


class _Plan:
    """Steps that change only a text that holds one of `signs`."""

    def __init__(self, steps: list[Step], signs: tuple[str, ...]) -> None:
        self._steps = steps
        self._signs = signs

    def apply(self, text: str, rewrites: list[Rewrite]) -> str:
        """Return the cleaned text, and add each step that changed it to `rewrites`."""
        for sign in self._signs:
            if sign in text:
                break
        else:
            return text
        for step in self._steps:
            if edits := step(text):
                rewrites.append(apply_edits(text, edits))
                text = rewrites[-1].text
        return text


@public
class Cleaner(Configurable[_Plan]):
    """Keep, remove or mask each kind of noise. Call it with a text.

    Each option is `"keep"`, `"remove"` or `"mask"`, which leaves a placeholder word. Where a
    removal would join two words, a space is left. Both character widths are recognized.
    `"ignore"` removes too, but the results of an `Analyzer` that quote a text still show that kind.

    Parameters
    ----------
    urls, emails, mentions : str, default "remove"
        Web addresses, mail addresses and `@name`.
    hashtags : str, default "keep"
        `#word`, with its word.
    phones, postal_codes : str, default "keep"
        Phone numbers, and Japanese postal codes. Dates, prices and model numbers stay.
    names : str, default "keep"
        People's names, without their さん or title. This loads the dictionary, and misses some.
    html : str, default "remove"
        Tags, comments, scripts, styles and ruby readings. Entities become their characters.
    emoji, digits, punctuation : str, default "keep"
        Whole emoji; numbers in Arabic digits; punctuation and decorative signs.
    whitespace : str, default "keep"
        Extra white space. Removing it trims the text and leaves one space or line break of a run.
    aozora : str, default "keep"
        Aozora Bunko's header, footer, ruby and notes. A note that names a character becomes it.
    placeholders : dict, optional
        Your own words for masked kinds, such as `{"urls": "リンク"}`.

    Examples
    --------
    >>> cleaner = Cleaner(urls="mask", emoji="remove")
    >>> cleaner("@shop 届きました😊 https://example.com/a")
    ' 届きました URL'
    """

    def __init__(
        self,
        *,
        urls: Action = "remove",
        emails: Action = "remove",
        mentions: Action = "remove",
        hashtags: Action = "keep",
        phones: Action = "keep",
        postal_codes: Action = "keep",
        names: Action = "keep",
        html: Action = "remove",
        emoji: Action = "keep",
        digits: Action = "keep",
        punctuation: Action = "keep",
        whitespace: Action = "keep",
        aozora: Action = "keep",
        placeholders: Mapping[str, str] | None = None,
    ) -> None:
        self.urls = urls
        self.emails = emails
        self.mentions = mentions
        self.hashtags = hashtags
        self.phones = phones
        self.postal_codes = postal_codes
        self.names = names
        self.html = html
        self.emoji = emoji
        self.digits = digits
        self.punctuation = punctuation
        self.whitespace = whitespace
        self.aozora = aozora
        self.placeholders = placeholders
        self._validate()

    def __call__(self, text: str) -> str:
        """Return `text` cleaned. A missing value, such as None, is an empty text."""
        return self.built.apply(as_text(text), [])

    def rewrites(self, text: str) -> list[Rewrite]:
        """Return the steps that changed an already checked `text`. For janlp's own layers."""
        rewrites: list[Rewrite] = []
        self.built.apply(text, rewrites)
        return rewrites

    def replacements(self) -> dict[str, str]:
        """Return what each kind that is not kept turns into. For janlp's own layers."""
        becomes = {}
        for kind, word in (PLACEHOLDERS | _checked_placeholders(self.placeholders)).items():
            action = getattr(self, kind)
            check_choice(kind, action, ("keep", "remove", "mask", "ignore"))
            if action != "keep":
                becomes[kind] = word if action == "mask" else ""
        return becomes

    def _build(self) -> _Plan:
        becomes = self.replacements()
        steps: list[Step] = []
        if "html" in becomes:
            steps.append(partial(_markup_edits, html_edits, becomes["html"]))
        if "aozora" in becomes:
            steps.append(partial(_markup_edits, aozora_edits, becomes["aozora"]))
        # Addresses are removed by default, which is no reason to break a URL that is kept.
        prying = _ONLY_IF_ASKED if self.emails in ("remove", "ignore") else PERSONAL
        if kinds := kinds_to_find(becomes, prying=prying):
            steps.append(partial(_found_edits, kinds))
        if "whitespace" in becomes:
            steps.append(partial(_whitespace_edits, becomes["whitespace"]))
        signs = (sign for kind in becomes for sign in _SIGNS.get(kind, [""]))
        return _Plan(steps, tuple(dict.fromkeys(signs)))


def clean(
    text: str,
    *,
    urls: Action = "remove",
    emails: Action = "remove",
    mentions: Action = "remove",
    hashtags: Action = "keep",
    phones: Action = "keep",
    postal_codes: Action = "keep",
    names: Action = "keep",
    html: Action = "remove",
    emoji: Action = "keep",
    digits: Action = "keep",
    punctuation: Action = "keep",
    whitespace: Action = "keep",
    aozora: Action = "keep",
    placeholders: Mapping[str, str] | None = None,
) -> str:
    """Remove URLs, mail addresses, mentions and HTML from a text, or what the options say.

    Parameters
    ----------
    text : str
        A missing value, such as None, is an empty text.
    urls, emails, mentions, html : {"remove", "mask", "keep"}
        Removed by default. `Cleaner` describes each kind.
    phones, postal_codes, names : {"keep", "mask", "remove"}
        Personal data that is kept unless you ask.
    hashtags, emoji, digits, punctuation, whitespace, aozora : {"keep", "mask", "remove"}
    placeholders : dict, optional
        Your own words for masked kinds, such as `{"urls": "リンク"}`.

    Examples
    --------
    >>> clean("連絡は<b>a@example.com</b>まで", emails="mask")
    '連絡は EMAIL まで'
    >>> clean("担当の佐々木さん（03-1234-5678）", names="mask", phones="mask")
    '担当の NAME さん（PHONE）'
    >>> clean("｜吾輩《わがはい》は猫である", aozora="remove")
    '吾輩は猫である'
    """
    actions = (
        urls, emails, mentions, hashtags, phones, postal_codes, names,
        html, emoji, digits, punctuation, whitespace, aozora,
    )  # fmt: skip
    try:
        plan = _shared_plan(actions, placeholders)
    except TypeError:  # something is not hashable
        plan = _shared_plan.__wrapped__(actions, placeholders)
    return plan.apply(as_text(text), [])


@lru_cache(maxsize=32)
def _shared_plan(actions: tuple[Any, ...], placeholders: Any) -> _Plan:
    options = dict(zip(Cleaner._parameter_names, (*actions, placeholders), strict=True))
    return Cleaner(**options).built


def _checked_placeholders(placeholders: object) -> dict[str, str]:
    if placeholders is None:
        return {}
    if not isinstance(placeholders, Mapping):
        raise ArgumentTypeError(
            f"placeholders must be a dict such as {{'urls': 'リンク'}}; got {placeholders!r}"
        )
    for kind, word in placeholders.items():
        check_choice("a key of placeholders", kind, PLACEHOLDERS)
        if not isinstance(word, str) or not as_text(word).strip():
            raise ArgumentError(f"placeholders[{kind!r}] must be a word; got {word!r}")
    return dict(placeholders)


def _markup_edits(
    read: Callable[[str], tuple[list[Edit], list[Edit]]], placeholder: str, text: str
) -> list[Edit]:
    markup, characters = read(text)
    if placeholder:
        markup = list(spaced(text, [(start, end, placeholder) for start, end, _ in markup]))
    return sorted(markup + characters) if characters else markup


def kinds_to_find(becomes: Mapping[str, str], *, prying: Collection[str]) -> list[Kind]:
    """Return the kinds to look for, in order, given what each that is not kept `becomes`.

    Those named in `prying` are also looked for inside what is kept.
    """
    kinds = []
    for name, find in _FINDERS.items():
        if name == "emoji":
            # A placeholder that is there already is safe from the kinds made of single characters.
            words = dict.fromkeys(filter(None, becomes.values()))
            kinds += [Kind("placeholders", partial(finders.word, word), None) for word in words]
        # A kept kind is still looked for if a later one could damage it.
        if name in becomes or name not in _ONLY_IF_ASKED:
            kinds.append(Kind(name, find, becomes.get(name), name in prying))
    while kinds and kinds[-1].replacement is None:
        kinds.pop()
    return kinds


def still_to_find(kinds: list[Kind], text: str) -> list[Kind]:
    if not isinstance(text, Masked):
        return kinds
    left = [kind for kind in kinds if kind.name not in text.hidden]
    return left if any(kind.replacement is not None for kind in left) else []


def found(kinds: list[Kind], text: str) -> list[Edit]:
    """Return the replacements that `kinds` make in `text`, in order."""
    edits: list[Edit] = []
    unclaimed = unchanged = text
    for _, find, replacement, pries in still_to_find(kinds, text):
        if spans := find(unchanged if pries else unclaimed):
            unclaimed = finders.blanked(unclaimed, spans)
            if replacement is not None:
                unchanged = finders.blanked(unchanged, spans)
                edits += [(start, end, replacement) for start, end in spans]
    return sorted(edits)


def _found_edits(kinds: list[Kind], text: str) -> list[Edit]:
    edits = found(kinds, text)
    return list(spaced(text, edits)) if edits else edits


def _whitespace_edits(placeholder: str, text: str) -> list[Edit]:
    edits: list[Edit] = []
    for match in compiled(_EXTRA_SPACE).finditer(text):
        start, end = match.span()
        if start == 0 or end == len(text):
            edits.append((start, end, ""))
            continue
        gap = " " if set(match[0]).isdisjoint(LINE_BREAKS) else "\n"
        is_extra = end - start > 1 and match[0] != "\r\n"
        edits.append((start, end, f" {placeholder}{gap}" if placeholder and is_extra else gap))
    return edits


def spaced(text: str, edits: list[Edit]) -> Iterator[Edit]:
    """Add a space wherever an edit would make two words, or a word and a placeholder, touch."""
    position = 0
    after_word = False
    for index, (start, end, replacement) in enumerate(edits):
        if start > position:
            after_word = _may_join(text[start - 1])
        # Spaces are edits of their own, so that a placeholder maps back to just what it masks.
        if replacement and after_word:
            yield start, start, " "
        yield start, end, replacement
        position = end
        after_word = after_word or bool(replacement)
        next_start = edits[index + 1][0] if index + 1 < len(edits) else len(text)
        if after_word and end < next_start and _may_join(text[end]):
            yield end, end, " "


def _may_join(character: str) -> bool:
    return not character.isspace() and character not in _SEPARATORS
