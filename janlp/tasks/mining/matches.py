"""What the words of coding rules matched, and what they left out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from janlp.document.document import Words
from janlp.document.keys import CONTENT, FUNCTION, kind_of
from janlp.document.spellings import usual_lemma
from janlp.engines import tags
from janlp.tasks.mining.codes import Coder, Coding
from janlp.tasks.mining.finding import Runs, search_analyzer
from janlp.tasks.mining.rule_sources import RuleSource
from janlp.tasks.mining.sought import Sought
from janlp.terms.analyzer import Analyzer

COLUMNS = {"code": str, "word": str, "form": str, "texts": int, "matched": bool}
_COMMON_MISSES = 10
_LARGE_SHARE, _LARGE_COUNT = 0.05, 3
_PAUSES = tags.SPACE + tags.BREAK + tags.PUNCTUATION + tags.SYMBOL
_IS_KANA = re.compile("[ぁ-ー]+").fullmatch


def code_matches(
    texts: Iterable[Any],
    rules: RuleSource,
    *,
    analyzer: Analyzer | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Show what each word of the coding rules matched, and its commonest near misses.

    A near miss is a text that holds the word's letters, in some spelling, and that the word did
    not match. Read both, and add to a rule what it lacks.

    Parameters
    ----------
    texts, rules, analyzer, n_jobs
        As in `apply_codes`.

    Returns
    -------
    DataFrame
        For each `code` and each `word` of its rule, a row for every `form` that it matched, and
        then for up to ten that it did not, as `matched` tells. `texts` is how many texts have the
        form. A word counts by itself here, whatever `and`, `not` or `near` make of it.

    Examples
    --------
    >>> table = code_matches(["マイクロバスで行く", "バスケット", "バスがない"], {"交通": "バス"})
    >>> table[["form", "texts", "matched"]].values.tolist()
    [['マイクロバス', 1, True], ['バス', 1, True], ['バスケット', 1, False]]
    """
    coding = Coding(rules, search_analyzer(texts, analyzer))
    forms = Forms(coding, in_full=True)
    coding.apply(texts, n_jobs, forms.count)
    return pd.DataFrame(list(forms.rows()), columns=list(COLUMNS)).astype(COLUMNS)


class Forms:
    """Counts the texts that have each form of the words of `coding`.

    `in_full` shows 回転寿司 where the engine has 回転 and 寿司, which takes longer. It also takes a
    word's sound in kana for its letters, which is mostly chance: the すし of ですし.
    """

    def __init__(self, coding: Coding, *, in_full: bool) -> None:
        self._coding, self._in_full = coding, in_full
        self._joining = coding.analyzer.variant(compounds=True, set_words=True) if in_full else None
        self._counts: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
        self._matched: Counter[str] = Counter()

    def count(self, coder: Coder) -> None:
        """Add a batch of texts."""
        finder = coder.finder
        blocks = finder.documents.blocks
        words = list(map(self._joining.words, blocks)) if self._joining else finder.words
        text = "\n".join(block.segmentation.rewrite.text for block in blocks)
        # Only ASCII is folded, which keeps each character in its place.
        folded = text.encode().lower().decode()
        for word, sought in self._coding.sought.items():
            found = coder.runs[word]
            rows = finder.rows(found[0])
            self._matched[word] += len(np.unique(rows))
            near = _letters(sought, folded, with_sounds=self._in_full)
            near = near[:, ~np.isin(finder.rows(near[0]), rows)]
            for is_matched, runs in (True, found), (False, near):
                forms = _forms(words, finder.shifts, runs, sought.text, is_matched=is_matched)
                own = zip(finder.rows(runs[0]).tolist(), forms, strict=True)
                self._counts[word, is_matched].update(form for _, form in dict.fromkeys(own))

    def rows(self) -> Iterator[tuple[str, str, str, int, bool]]:
        for code, words in self._coding.words.items():
            for word in words:
                for is_matched, most in (True, None), (False, _COMMON_MISSES):
                    for form, count in self._counts[word, is_matched].most_common(most):
                        yield code, word, form, count, is_matched

    def large_misses(self) -> Iterator[tuple[str, str, str, int]]:
        """Yield the code, word, form and texts of each near miss that could change a count."""
        for code, word, form, count, is_matched in self.rows():
            if not is_matched and count >= max(_LARGE_COUNT, _LARGE_SHARE * self._matched[word]):
                yield code, word, form, count


def _letters(sought: Sought, text: str, *, with_sounds: bool) -> Runs:
    """Find the letters of a word. A lone kana is in every text, and a negated word has none."""
    spelled = {target.keys for target in sought.targets if target.keys[1:] or target.keys >= "一"}
    if not with_sounds:
        spelled = {each for each in spelled if each == sought.text or not _IS_KANA(each)}
    if not spelled:
        return np.zeros((2, 0), np.int64)
    pattern = "|".join(map(re.escape, sorted(spelled, key=len, reverse=True)))
    spans = [found.span() for found in re.finditer(pattern, text)]
    return np.array(spans, np.int64).reshape(-1, 2).T


def _forms(
    blocks: list[Words], shifts: np.ndarray, runs: Runs, word: str, *, is_matched: bool
) -> Iterator[str]:
    """Yield the whole words that each run touches, the last in its dictionary form."""
    bounds = runs[0].searchsorted(shifts).tolist()
    for words, shift, first, stop in zip(blocks, shifts, bounds, bounds[1:], strict=False):
        ends, entries, ids = words.table.ends(words.ids), words.table.entries, words.ids.data
        firsts = ends.searchsorted(runs[0, first:stop] - shift, "right")
        lasts = ends.searchsorted(runs[1, first:stop] - shift)
        for a, b in zip(firsts.tolist(), lasts.tolist(), strict=True):
            first, before = entries[ids[a]], entries[ids[a - 1]].kind if a else tags.BREAK
            if a == b and first.surface == word and not is_matched:  # the 本 of 3本 or of 本製品
                a, b = (a - 1, b) if before == tags.NUMERAL else (a, min(b + 1, len(ids) - 1))
            elif kind_of(first) == FUNCTION and word not in (first.lemma, first.surface):
                a -= before not in _PAUSES  # the 誰 of 誰かに
            last = entries[ids[b]]
            ending = usual_lemma(last) if kind_of(last) == CONTENT else last.surface
            yield ("".join([entries[number].surface for number in ids[a:b]]) + ending).strip()
