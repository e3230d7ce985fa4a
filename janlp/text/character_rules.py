"""Applying the character rules to a text, with little work for each character.

One scan finds the runs of characters that a rule might change. What a run becomes is worked out
once and looked up after that.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import TypeVar

from janlp.text.forms import Forms
from janlp.text.invisibles import INVISIBLE, remove_invisibles
from janlp.text.offsets import Edit, Rewrite, Shift, apply_edits, chain
from janlp.text.patterns import compiled

Value = TypeVar("Value")

# What no rule changes, capitals aside, and what never attaches to the character before it.
_SETTLED = "\0-@\\[-\x7f‘-”、-〛ぁ-ゖゝゞ゠-ヾ\u4e00-\u9fff"
_ROMAN_NUMERAL = re.compile("[Ⅰ-ⅿ]")
_LONE_ROMAN_NUMERAL = "[Ⅰ-ⅿ](?<![A-Za-zⅠ-ⅿ].)(?![A-Za-zⅠ-ⅿ])"


class Memo(dict[str, Value]):
    """A function's results for short strings, in a table of bounded size."""

    def __init__(self, function: Callable[[str], Value]) -> None:
        self._function = function

    def __missing__(self, key: str) -> Value:
        value = self._function(key)
        if len(key) <= 32:
            if len(self) >= 10_000:
                self.clear()
            self[key] = value
        return value


class CharacterRules:
    """Rewrites a text by `forms`, and removes its invisible characters if `invisible` is set."""

    def __init__(self, forms: Forms, *, invisible: bool) -> None:
        self._invisible = invisible
        self._spells_numerals = forms.compatibility and forms.keep_symbols
        unsettled = f"[^{_SETTLED}]" if forms.lowercase else f"[^{_SETTLED}A-Z]"
        # Not `+`: `re` skips ahead quickly only if a pattern starts with a plain class.
        self._split = re.compile(f"({unsettled}{unsettled}*)").split
        self._attaches = Memo(forms.attaches)
        self._clusters = Memo(forms.of_cluster)
        self._simple_runs = Memo(self._simple_run)
        self._runs = Memo(self._rewrite_run)

    def rewrite(self, text: str) -> Rewrite:
        parts = self._split(text)
        if len(parts) == 1:
            return Rewrite(text)
        runs = parts[1::2]
        forms = list(map(self._simple_runs.__getitem__, runs))
        if all(forms):
            parts[1::2] = forms
            return Rewrite("".join(parts))
        ends = list(accumulate(map(len, parts)))
        shifts: list[Shift] = []
        drift = 0
        has_numerals = False
        for index in [index for index, form in enumerate(forms) if not form]:
            run, start, before = runs[index], ends[2 * index], parts[2 * index]
            if before[-1:].strip() and (self._attaches[run[0]] or INVISIBLE.match(run)):
                run, start, parts[2 * index] = before[-1] + run, start - 1, before[:-1]
            forms[index], inner = self._runs[run]
            for a, b, c, d in inner:
                shifts.append((start + a, start + b, start + drift + c, start + drift + d))
            drift += len(forms[index]) - len(run)
            has_numerals = has_numerals or _ROMAN_NUMERAL.search(run) is not None
        parts[1::2] = forms
        result = Rewrite("".join(parts), shifts)
        if has_numerals and self._spells_numerals:
            return chain(result, apply_edits(result.text, self._numeral_edits(result.text)))
        return result

    def _simple_run(self, run: str) -> str:
        """Return the run's form if each character has one of its own, of length 1; else ""."""
        table = {}
        for character in set(run):
            table[ord(character)] = form = self._clusters[character]
            if len(form) != 1 or self._attaches[character]:
                return ""
        return "" if INVISIBLE.search(run) or _ROMAN_NUMERAL.search(run) else run.translate(table)

    def _rewrite_run(self, run: str) -> Rewrite:
        # One rule can make work for another: a deleted character lets a mark reach its base.
        result, previous = Rewrite(run), None
        while result.text != previous:
            previous = result.text
            if self._invisible:
                result = chain(result, remove_invisibles(result.text))
            result = chain(result, apply_edits(result.text, self._cluster_edits(result.text)))
        return result

    def _cluster_edits(self, run: str) -> Iterator[Edit]:
        attaches, clusters = self._attaches, self._clusters
        start = 0
        for end in range(1, len(run) + 1):
            if end == len(run) or not attaches[run[end]]:
                cluster = run[start:end]
                if (form := clusters[cluster]) != cluster:
                    yield start, end, form
                start = end

    def _numeral_edits(self, text: str) -> Iterator[Edit]:
        """Spell Ⅲ as III, except where that makes another word or number, as ⅠⅡ would."""
        for match in compiled(_LONE_ROMAN_NUMERAL).finditer(text):
            start, end = match.span()
            if end == len(text) or not self._attaches[text[end]]:
                yield start, end, unicodedata.normalize("NFKC", match[0])
