"""One spelling for what Japanese text writes in several ways."""

import re
import unicodedata

from janlp.errors import check_choice
from janlp.params import Configurable
from janlp.text.inputs import as_text
from janlp.text.offsets import Rewrite, apply_edits

_CLUSTER = re.compile("ー{2,}|.[\u3099\u309aﾞﾟ]|[！-～｡-ﾝ\u3000]")


class Normalizer(Configurable[None]):
    """Rewrite text by a set of rules."""

    def __init__(self, *, lowercase: bool = False, kana: str | None = None) -> None:
        self.lowercase = lowercase
        self.kana = kana
        self._validate()

    def _build(self) -> None:
        check_choice("kana", self.kana, (None, "hiragana", "katakana"))

    def rewrite(self, text: str) -> Rewrite:
        """Apply the rules that run before an engine."""
        edits = (
            (*m.span(), "ー" if m[0][-1] == "ー" else unicodedata.normalize("NFKC", m[0]))
            for m in _CLUSTER.finditer(text)
        )
        return apply_edits(text, edits)

    def fold(self, word: str) -> str:
        """Apply the rules that run after an engine."""
        return word

    def __call__(self, text: str) -> str:
        return self.fold(self.rewrite(as_text(text)).text)


def normalize(text: str) -> str:
    """Normalize `text` by the default rules."""
    return Normalizer()(text)
