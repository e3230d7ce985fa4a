"""Numbered stand-ins for personal data, and the way back from them."""

import re
from threading import Lock
from typing import Any

from janlp.cleaning.cleaner import Cleaner
from janlp.cleaning.kinds import PLACEHOLDERS, merged
from janlp.cleaning.masks import Masks
from janlp.errors import ArgumentError, ArgumentTypeError
from janlp.params import public
from janlp.text.inputs import as_text
from janlp.text.offsets import apply_edits

# A reply may have passed through HTML or Markdown, or have been written in full width.
_STAND_IN = re.compile(r"(?:<|＜|&lt;)(\w{1,40}?)\\?[_＿](\d{1,12})\\?(?:>|＞|&gt;)")


@public
class Pseudonymizer:
    """Put `<NAME_1>` and the like in the place of personal data, and put it back in a reply.

    Each distinct value keeps its number across texts. Nothing else in a text changes. The object
    holds the values, as does its pickle, so keep one for each conversation or customer.

    Parameters
    ----------
    cleaner : Cleaner, optional
        What it masks is replaced, and so is the personal data that it removes. By default that is
        every kind of personal data.

    Attributes
    ----------
    values : dict
        What each stand-in stands for.

    Examples
    --------
    >>> hidden = Pseudonymizer()
    >>> hidden.mask("石川と申します。090-1234-5678までお願いします")
    '<NAME_1>と申します。<PHONE_1>までお願いします'
    >>> hidden.restore("<NAME_1>様、承知しました")
    '石川様、承知しました'
    """

    def __init__(self, cleaner: Cleaner | None = None) -> None:
        if not isinstance(cleaner, Cleaner | None):
            raise ArgumentTypeError(f"cleaner must be a Cleaner, not {type(cleaner).__name__}")
        self.__setstate__({"cleaner": cleaner, "values": {}, "written": []})
        if cleaner and not Masks(cleaner):
            raise ArgumentError(f"{cleaner} masks nothing; give it personal='mask'")

    def mask(self, text: str) -> str:
        """Return `text` with stand-ins. `restore` gives it back exactly."""
        found = self._masks.find([text := as_text(text)])[0]
        with self._lock:
            # What looks like a stand-in stays, and its number is never used. If that is in use
            # already, it needs a stand-in itself.
            for written in _STAND_IN.finditer(text):
                if _usual(written) in self.values:
                    found.append((*written.span(), written[1]))
                else:
                    self._written.add(_usual(written))
            edits = [
                (start, end, self._stand_in(text[start:end], PLACEHOLDERS.get(kind, kind)))
                for start, end, kind in merged(found)
            ]
        return apply_edits(text, edits).text

    def restore(self, text: str) -> str:
        """Return `text` with the value of each stand-in. One that `mask` never gave stays."""
        return _STAND_IN.sub(lambda each: self.values.get(_usual(each), each[0]), as_text(text))

    def _stand_in(self, value: str, label: str) -> str:
        while value not in self._stand_ins:
            self._counts[label] = number = self._counts.get(label, 0) + 1
            if (new := f"<{label}_{number}>") not in self._written and new not in self.values:
                self._stand_ins[value], self.values[new] = new, value
        return self._stand_ins[value]

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            values, written = dict(self.values), sorted(self._written)
        return {"cleaner": self.cleaner, "values": values, "written": written}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.cleaner: Cleaner | None = state["cleaner"]
        self.values: dict[str, str] = state["values"]
        self._written = set(state["written"])
        self._stand_ins = {value: stand_in for stand_in, value in self.values.items()}
        self._counts: dict[str, int] = {}
        self._masks = Masks(self.cleaner or Cleaner(personal="mask"), ["emails"])
        self._lock = Lock()

    def __repr__(self) -> str:
        return f"<Pseudonymizer with {len(self.values):,} values>"  # which a log must not show


def _usual(stand_in: re.Match[str]) -> str:
    return f"<{stand_in[1]}_{int(stand_in[2])}>"
