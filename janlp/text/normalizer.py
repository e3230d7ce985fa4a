"""One spelling for what Japanese text writes in several ways.

>>> normalize("ｺﾝﾋﾟｭｰﾀｰとＡＩ")
'コンピュータとAI'
"""

import re
from functools import cache
from typing import Literal, Self

from janlp.errors import check_choice
from janlp.params import Configurable, public
from janlp.text.character_rules import CharacterRules
from janlp.text.forms import Forms
from janlp.text.inputs import as_text
from janlp.text.iteration_marks import spelled_out
from janlp.text.kana import KANA_FOLDS
from janlp.text.long_vowels import collapse_repeats, mend_lookalikes, unify_final_marks
from janlp.text.offsets import Rewrite, chain
from janlp.text.old_kanji import usual_kanji

_MARK_AS_HYPHEN = re.compile(r"ー(?<=\dー)(?=\d)")


@public
class Normalizer(Configurable[CharacterRules]):
    """Rewrite text by rules that each have a switch. Normalizing twice equals normalizing once.

    Parameters
    ----------
    width : bool, default True
        Full-width ASCII and half-width katakana get their usual width: ＡＩ → AI, ｶﾞｽ → ガス.
    compatibility : bool, default True
        The rest of NFKC: ㍿ → 株式会社, ㎏ → kg, and accents compose.
    keep_symbols : bool, default True
        Exempt from NFKC what would fuse with a word or number beside it: ①, ², ½, ™, ….
    sound_marks : bool, default True
        か゛ → が. A mark that fits no kana stays a visible ゛.
    radicals : bool, default True
        Radicals, as PDFs have them for kanji, become the kanji: 社⻑ → 社長.
    invisible : bool, default True
        Remove zero-width characters and variation selectors, except inside emoji.
    dashes : bool, default True
        Hyphens, minus signs and a ー between digits become ``-``, and long dashes ``―``.
    tildes : bool, default True
        Wave dashes and tildes become ``~``.
    repeated_long_vowels : bool, default True
        すごーーーい → すごーい.
    lookalike_long_vowels : bool, default True
        A dash or tilde that stands for ー becomes one: コ―ヒ― → コーヒー.
    final_long_vowels : bool, default True
        A word written both with and without a final ー gets one spelling.
    old_kanji : bool, default False
        Old and variant kanji get their usual forms, and iteration marks are spelled out:
        學校 → 学校, 髙橋 → 高橋, こゝろ → こころ, 時々 → 時時.
    lowercase : bool, default False
        Letters become lower case.
    kana : {None, "hiragana", "katakana"}, default None
        Write all kana in this script.

    Examples
    --------
    >>> Normalizer(lowercase=True, kana="hiragana")("ＡＩとｺ-ﾋ-")
    'aiとこーひー'
    """

    def __init__(
        self,
        *,
        width: bool = True,
        compatibility: bool = True,
        keep_symbols: bool = True,
        sound_marks: bool = True,
        radicals: bool = True,
        invisible: bool = True,
        dashes: bool = True,
        tildes: bool = True,
        repeated_long_vowels: bool = True,
        lookalike_long_vowels: bool = True,
        final_long_vowels: bool = True,
        old_kanji: bool = False,
        lowercase: bool = False,
        kana: Literal["hiragana", "katakana"] | None = None,
    ) -> None:
        self.width = width
        self.compatibility = compatibility
        self.keep_symbols = keep_symbols
        self.sound_marks = sound_marks
        self.radicals = radicals
        self.invisible = invisible
        self.dashes = dashes
        self.tildes = tildes
        self.repeated_long_vowels = repeated_long_vowels
        self.lookalike_long_vowels = lookalike_long_vowels
        self.final_long_vowels = final_long_vowels
        self.old_kanji = old_kanji
        self.lowercase = lowercase
        self.kana = kana
        self._validate()

    @classmethod
    def nfkc(cls) -> Self:
        """Return a normalizer that gives exactly Unicode's NFKC, in linear time.

        Examples
        --------
        >>> Normalizer.nfkc()("①ｻｰﾊﾞｰ")
        '1サーバー'
        """
        others = set(cls._parameter_names) - {"width", "compatibility", "kana"}
        return cls().set_params(**dict.fromkeys(others, False))

    def _build(self) -> CharacterRules:
        for name, value in self.get_params().items():
            check_choice(name, value, (None, *KANA_FOLDS) if name == "kana" else (True, False))
        forms = Forms(*(getattr(self, name) for name in Forms._fields))
        return CharacterRules(forms, invisible=self.invisible)

    def __call__(self, text: str) -> str:
        """Return `text` normalized.

        Parameters
        ----------
        text : str
            A missing value (None, NaN) counts as an empty text.
        """
        return self.fold(self.rewrite(as_text(text)).text)

    def rewrite(self, text: str) -> Rewrite:
        """Apply the rules that run before an engine, keeping offsets. For janlp's own layers.

        Each line is rewritten as if it stood alone.
        """
        result = self.built.rewrite(text)
        if self.old_kanji:
            result = Rewrite(spelled_out(usual_kanji(result.text)), result.shifts)
        if self.lookalike_long_vowels and (mended := mend_lookalikes(result.text)) != result.text:
            result = Rewrite(mended, result.shifts)
        if self.repeated_long_vowels and "ーー" in result.text:
            result = chain(result, collapse_repeats(result.text))
        if self.dashes and "ー" in result.text and _MARK_AS_HYPHEN.search(result.text):
            result = Rewrite(_MARK_AS_HYPHEN.sub("-", result.text), result.shifts)
        return result

    def fold(self, word: str) -> str:
        """Apply the rules that run after an engine, to a rewritten word. For janlp's own layers."""
        while True:
            if self.final_long_vowels:
                word = unify_final_marks(word)
            if self.kana is None or (folded := word.translate(KANA_FOLDS[self.kana])) == word:
                return word
            # In the other script more rules may apply: さーばー is now サーバー.
            word = self.rewrite(folded).text


@cache
def _default() -> Normalizer:
    return Normalizer()


@cache
def _with_old_kanji() -> Normalizer:
    return Normalizer(old_kanji=True)


def normalize(text: str, *, old_kanji: bool = False) -> str:
    """Unify width, long vowels, dashes and the like, by the default rules of `Normalizer`.

    Parameters
    ----------
    text : str
        A missing value (None, NaN) counts as an empty text.
    old_kanji : bool, default False
        Also give old and variant kanji their usual forms, and spell out iteration marks.

    Returns
    -------
    str

    Examples
    --------
    >>> normalize("すご～い！１０〜２０代のｺ-ﾋ-")
    'すごーい!10~20代のコーヒー'
    >>> normalize("學問のすゝめ", old_kanji=True)
    '学問のすすめ'
    """
    if old_kanji is False:
        return _default()(text)
    check_choice("old_kanji", old_kanji, (True, False))
    return _with_old_kanji()(text)
