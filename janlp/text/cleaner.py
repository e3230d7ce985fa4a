"""Taking out of a text what is not its prose.

>>> clean("<p>詳細はhttps://example.com/aをご覧ください</p>")
'詳細は をご覧ください'
"""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any, Literal

from janlp.errors import ArgumentError, ArgumentTypeError, check_choice
from janlp.params import Configurable
from janlp.text import finders
from janlp.text.aozora import aozora_edits
from janlp.text.characters import LINE_BREAKS
from janlp.text.inputs import as_text
from janlp.text.markup import html_edits
from janlp.text.offsets import Edit, Rewrite, apply_edits
from janlp.text.patterns import compiled

Action = Literal["keep", "remove", "mask"]
Step = Callable[[str], list[Edit]]
Kind = tuple[Callable[[str], list[finders.Span]], str | None]
"""How to find a kind, and what it becomes; None keeps it."""

# Runs of capitals, which every dictionary leaves as one word.
PLACEHOLDERS = {
    "urls": "URL",
    "emails": "EMAIL",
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
_FINDERS = {
    "urls": finders.urls,
    "emails": finders.emails,
    "mentions": finders.mentions,
    "hashtags": finders.hashtags,
    "emoji": finders.emoji,
    "digits": finders.digits,
    "punctuation": finders.punctuation,
}
# A text with none of a kind's signs has none of that kind. Most texts have none at all.
_SIGNS = {"html": "<&", "urls": "./．／", "emails": "@＠", "mentions": "@＠", "hashtags": "#＃"}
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


class Cleaner(Configurable[_Plan]):
    """Keep, remove or mask each kind of noise. Call it with a text.

    Each option is `"keep"`, `"remove"` or `"mask"`, which leaves a placeholder word. Where a
    removal would join two words, a space is left. Both character widths are recognized.

    Parameters
    ----------
    urls, emails, mentions : str, default "remove"
        Web addresses, mail addresses and `@name`.
    hashtags : str, default "keep"
        `#word`, with its word.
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
        self.html = html
        self.emoji = emoji
        self.digits = digits
        self.punctuation = punctuation
        self.whitespace = whitespace
        self.aozora = aozora
        self.placeholders = placeholders
        self._validate()

    def __call__(self, text: str) -> str:
        """Return the cleaned text. A missing value, such as None, is an empty text."""
        return self.built.apply(as_text(text), [])

    def rewrites(self, text: str) -> list[Rewrite]:
        """Return the steps that changed an already checked text. For janlp's own layers."""
        rewrites: list[Rewrite] = []
        self.built.apply(text, rewrites)
        return rewrites

    def _build(self) -> _Plan:
        words = PLACEHOLDERS | _checked_placeholders(self.placeholders)
        # What each kind that is not kept turns into.
        becomes = {}
        for kind, word in words.items():
            action = getattr(self, kind)
            check_choice(kind, action, ("keep", "remove", "mask"))
            if action != "keep":
                becomes[kind] = word if action == "mask" else ""
        steps: list[Step] = []
        if "html" in becomes:
            steps.append(partial(_markup_edits, html_edits, becomes["html"]))
        if "aozora" in becomes:
            steps.append(partial(_markup_edits, aozora_edits, becomes["aozora"]))
        # A kept kind is still looked for if a later one could damage it.
        kinds: list[Kind] = [(find, becomes.get(kind)) for kind, find in _FINDERS.items()]
        # So is a placeholder of an earlier step, ahead of the kinds that single characters make.
        at = list(_FINDERS).index("emoji")
        masked = [becomes[kind] for kind in ("html", "aozora") if becomes.get(kind)]
        kinds[at:at] = [(partial(finders.word, word), None) for word in masked]
        while kinds and kinds[-1][1] is None:
            kinds.pop()
        if kinds:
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
    html: Action = "remove",
    emoji: Action = "keep",
    digits: Action = "keep",
    punctuation: Action = "keep",
    whitespace: Action = "keep",
    aozora: Action = "keep",
    placeholders: Mapping[str, str] | None = None,
) -> str:
    """Remove URLs, mail addresses, mentions and HTML from a text, or what the options say.

    Each option is `"keep"`, `"remove"` or `"mask"`; `Cleaner` describes them.

    Examples
    --------
    >>> clean("連絡は<b>a@example.com</b>まで", emails="mask")
    '連絡は EMAIL まで'
    >>> clean("｜吾輩《わがはい》は猫である", aozora="remove")
    '吾輩は猫である'
    """
    actions = urls, emails, mentions, hashtags, html, emoji, digits, punctuation, whitespace, aozora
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
        markup = list(_spaced(text, [(start, end, placeholder) for start, end, _ in markup]))
    return sorted(markup + characters) if characters else markup


def _found_edits(kinds: list[Kind], text: str) -> list[Edit]:
    edits: list[Edit] = []
    unclaimed = text
    for find, replacement in kinds:
        if spans := find(unclaimed):
            unclaimed = finders.blanked(unclaimed, spans)
            if replacement is not None:
                edits += [(start, end, replacement) for start, end in spans]
    return list(_spaced(text, sorted(edits))) if edits else edits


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


def _spaced(text: str, edits: list[Edit]) -> Iterator[Edit]:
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
