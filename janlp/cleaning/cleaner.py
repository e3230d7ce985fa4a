"""Taking out of a text what is not its prose.

>>> clean("<p>詳細はhttps://example.com/aをご覧ください</p>")
'詳細は をご覧ください'
"""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any, Literal

from janlp.cleaning.kinds import PERSONAL, PLACEHOLDERS, Search
from janlp.cleaning.own_choices import checked_allow, checked_patterns, checked_placeholders, source
from janlp.cleaning.steps import Steps
from janlp.errors import check_choice
from janlp.params import Configurable, public
from janlp.text.entity import Entity
from janlp.text.inputs import as_text

Action = Literal["keep", "remove", "mask", "ignore"]
_ACTIONS = ("keep", "remove", "mask", "ignore")


@public
class Cleaner(Configurable[Steps]):
    """Keep, remove or mask each kind of noise and of personal data. Call it with a text.

    Each option is `"keep"`, `"remove"` or `"mask"`, which leaves a placeholder word. Where a
    removal would join two words, a space is left. Both character widths are recognized.
    `"ignore"` removes too, but the results of an `Analyzer` that quote a text still show that kind.

    Parameters
    ----------
    urls, mentions : str, default "remove"
        Web addresses and `@name`.
    personal : str, optional
        What becomes of each of the next eight kinds, unless its own option says otherwise. By
        default mail addresses are removed and the others kept. Masking misses some.
    emails, phones, postal_codes : str, optional
        Mail addresses, phone numbers, and Japanese postal codes. Dates, prices and codes stay.
    addresses : str, optional
        Street addresses, down to the building and the room.
    cards : str, optional
        The numbers of payment cards, and their security codes.
    id_numbers : str, optional
        My Numbers, and the numbers of bank accounts, licences, passports and insurance.
    birth_dates : str, optional
        Dates with a cue such as 生年月日 or 生まれ.
    names : str, optional
        People's names, without their さん or title. This loads the dictionary and a model.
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
    patterns : dict, optional
        More to mask, as regular expressions by their placeholders: `{"ORDER": "A-[0-9]+"}`.
    allow : list of str, optional
        Words to leave alone, such as your firm's name or its phone number.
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
        mentions: Action = "remove",
        personal: Action | None = None,
        emails: Action | None = None,
        phones: Action | None = None,
        postal_codes: Action | None = None,
        addresses: Action | None = None,
        cards: Action | None = None,
        id_numbers: Action | None = None,
        birth_dates: Action | None = None,
        names: Action | None = None,
        hashtags: Action = "keep",
        html: Action = "remove",
        emoji: Action = "keep",
        digits: Action = "keep",
        punctuation: Action = "keep",
        whitespace: Action = "keep",
        aozora: Action = "keep",
        patterns: Mapping[str, str | re.Pattern[str]] | None = None,
        allow: Collection[str] | None = None,
        placeholders: Mapping[str, str] | None = None,
    ) -> None:
        self.urls = urls
        self.mentions = mentions
        self.personal = personal
        self.emails = emails
        self.phones = phones
        self.postal_codes = postal_codes
        self.addresses = addresses
        self.cards = cards
        self.id_numbers = id_numbers
        self.birth_dates = birth_dates
        self.names = names
        self.hashtags = hashtags
        self.html = html
        self.emoji = emoji
        self.digits = digits
        self.punctuation = punctuation
        self.whitespace = whitespace
        self.aozora = aozora
        self.patterns = patterns
        self.allow = allow
        self.placeholders = placeholders
        self._validate()

    def __call__(self, text: str) -> str:
        """Return `text` cleaned. A missing value, such as None, is an empty text."""
        return self.built.apply(as_text(text))

    def find(self, text: str) -> list[Entity]:
        """Return what this would remove or mask in `text`, in order and not overlapping.

        Offsets are into `text` as it is written. A label is the kind's usual placeholder.

        Examples
        --------
        >>> Cleaner(personal="mask").find("石川と申します")
        [Entity(text='石川', start=0, end=2, label='NAME')]
        """
        found = self.built.find(text := as_text(text))
        return [Entity(text[a:b], a, b, PLACEHOLDERS.get(kind, kind)) for a, b, kind in found]

    def actions(self) -> dict[str, str]:
        """Return what is done with each kind, and each pattern's label. For janlp's own layers."""
        if self.personal is not None:
            check_choice("personal", self.personal, _ACTIONS)
        actions = {}
        for kind in PLACEHOLDERS:
            if (action := getattr(self, kind)) is None and kind in PERSONAL:
                action = self.personal or ("remove" if kind == "emails" else "keep")
            check_choice(kind, action, _ACTIONS)
            actions[kind] = action
        return actions | dict.fromkeys(checked_patterns(self.patterns), "mask")

    def replacements(self) -> dict[str, str]:
        """Return what each kind that is not kept turns into. For janlp's own layers."""
        words = PLACEHOLDERS | checked_placeholders(self.placeholders)
        return {
            kind: words.get(kind, kind) if action == "mask" else ""
            for kind, action in self.actions().items()
            if action != "keep"
        }

    def effect(self) -> object:
        """Return what is equal for two cleaners that clean alike. For janlp's own layers."""
        patterns = self._portable_params()["patterns"] or {}
        return self.actions(), self.replacements(), patterns, set(checked_allow(self.allow))

    def search(self, becomes: Mapping[str, str], prying: Collection[str] = ()) -> Search:
        """Return a `Search` with these patterns and allowed words. For janlp's own layers."""
        patterns, allowed = checked_patterns(self.patterns), checked_allow(self.allow)
        return Search(becomes, prying=prying, patterns=patterns, allowed=allowed)

    def _build(self) -> Steps:
        becomes = self.replacements()
        # Mail addresses are removed by default, which is no reason to break a URL that is kept.
        prying = [kind for kind in PERSONAL if kind != "emails" or becomes.get(kind) != ""]
        return Steps(becomes, self.search(becomes, prying))

    def _portable_params(self) -> dict[str, Any]:
        patterns = self.patterns and {
            label: source(each) for label, each in checked_patterns(self.patterns).items()
        }
        return super()._portable_params() | {"patterns": patterns}


def clean(
    text: str,
    *,
    urls: Action = "remove",
    mentions: Action = "remove",
    personal: Action | None = None,
    emails: Action | None = None,
    phones: Action | None = None,
    postal_codes: Action | None = None,
    addresses: Action | None = None,
    cards: Action | None = None,
    id_numbers: Action | None = None,
    birth_dates: Action | None = None,
    names: Action | None = None,
    hashtags: Action = "keep",
    html: Action = "remove",
    emoji: Action = "keep",
    digits: Action = "keep",
    punctuation: Action = "keep",
    whitespace: Action = "keep",
    aozora: Action = "keep",
    patterns: Mapping[str, str | re.Pattern[str]] | None = None,
    allow: Collection[str] | None = None,
    placeholders: Mapping[str, str] | None = None,
) -> str:
    """Remove URLs, mail addresses, mentions and HTML from a text, or what the options say.

    Parameters
    ----------
    text : str
        A missing value, such as None, is an empty text.
    urls, mentions, html : {"remove", "mask", "keep"}
        Removed by default. `Cleaner` describes each kind.
    personal : {"mask", "remove", "keep"}, optional
        For all personal data. By default mail addresses are removed, and the rest is kept.
    emails, phones, postal_codes, addresses, cards, id_numbers, birth_dates, names : str, optional
        For one kind of it, whatever `personal` says.
    hashtags, emoji, digits, punctuation, whitespace, aozora : {"keep", "mask", "remove"}
    patterns : dict, optional
        More to mask, as regular expressions by their placeholders: `{"ORDER": "A-[0-9]+"}`.
    allow : list of str, optional
        Words to leave alone.
    placeholders : dict, optional
        Your own words for masked kinds, such as `{"urls": "リンク"}`.

    Examples
    --------
    >>> clean("連絡は<b>a@example.com</b>まで", emails="mask")
    '連絡は EMAIL まで'
    >>> clean("担当の佐々木さん（03-1234-5678）", personal="mask")
    '担当の NAME さん（PHONE）'
    >>> clean("｜吾輩《わがはい》は猫である", aozora="remove")
    '吾輩は猫である'
    """
    options: Any = (
        urls, mentions, personal, emails, phones, postal_codes, addresses, cards, id_numbers,
        birth_dates, names, hashtags, html, emoji, digits, punctuation, whitespace, aozora,
        patterns, allow, placeholders,
    )  # fmt: skip
    try:
        steps = _shared_steps(options)
    except TypeError:  # something is not hashable
        steps = _shared_steps.__wrapped__(options)
    return steps.apply(as_text(text))


@lru_cache(maxsize=32)
def _shared_steps(options: tuple[Any, ...]) -> Steps:
    return Cleaner(**dict(zip(Cleaner._parameter_names, options, strict=True))).built
