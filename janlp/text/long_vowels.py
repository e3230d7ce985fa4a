"""The long-vowel mark ー: its repeats, its look-alikes, and the final one of コンピューター."""

import re
from bisect import bisect_right
from functools import cache
from itertools import product

from janlp.data import FOLDER
from janlp.text.characters import HIRAGANA, KATAKANA
from janlp.text.forms import BARS, HYPHENS, TILDES
from janlp.text.offsets import Rewrite, apply_edits
from janlp.text.patterns import compiled

_DATA = FOLDER / "words"
_LONGEST_WORD = 40
_SHORTEST_PART = 3
_NEVER_FIRST = "ーッンァィゥェォャュョ"
_LONG_TEXT = 500
_TILDE = f"[~{TILDES}]"
_LOOKALIKES = f"-~─━{HYPHENS}{BARS}{TILDES}"
# A stray sound mark or accent belongs to the word: dropping ー must not bring it to a kana.
_IN_WORD = f"{KATAKANA}ー\u0300-\u036f\u3099-゜ﾞﾟ"

_REPEAT = "ーー+"
_AFTER_KANA = "(?<=[ぁ-ヺー-ヾ].)"
_LOOKALIKE_AFTER_KANA = re.compile(f"[{_LOOKALIKES}]{_AFTER_KANA}")
# A stretch is katakana with any marks and look-alikes in it and after it.
_STRETCH = re.compile(f"([{KATAKANA}][{_LOOKALIKES}{_IN_WORD}]*)")
_WORD = f"[{KATAKANA}][{_IN_WORD}]*"
_WORD_CHARACTER = f"[{_IN_WORD}]"
# What counts as one letter of a word. ―― is always a dash, and the tilde of ストーリー~ closes a
# subtitle, so neither matches a word.
_LETTER = f"ー+|{_TILDE}+|[{_LOOKALIKES}]+|."
_VOWEL = f"ー+|{_TILDE}+|[{_LOOKALIKES}]"
# After hiragana a tilde draws out a vowel inside a word or after a closing particle.
# Elsewhere it marks a range or a subtitle.
_DRAWN_OUT = (
    f"(?<=[{HIRAGANA}])(?<!から)(?<!まで)(?:ー|{_TILDE})++(?=[いくんっぁぃぅぇぉ])"
    f"|(?<=[まで])(?:ー|{_TILDE})++(?=す)"
    f"|(?<=[ねよなわぁぃぅぇぉ])(?:ー|{_TILDE})++(?![^\\s。、!?！？」♪])"
)
# English -er, -or, -ar and -y, whose final mark writers add or drop at will.
_OPTIONAL_MARK = f"(?<=[{KATAKANA}ー]{{2}}[カガサザタダナバパマヤャラィリ])ー?"
_MOST_OPTIONAL_MARKS = 3


def _is_known(word: str) -> bool:
    words = _known_words()
    return words[bisect_right(words, word) - 1] == word


@cache
def _known_words() -> list[str]:
    """The file is sorted. Few words are looked up, so a set would not repay its making."""
    return (_DATA / "long_vowel_words.txt").read_text(encoding="utf-8").split()


@cache
def _usual_spellings() -> dict[str, str]:
    """Map the rarer spelling of each pair to the usual one, which the file lists."""
    words = (_DATA / "long_vowel_pairs.txt").read_text(encoding="utf-8").split()
    return {(word[:-1] if word[-1] == "ー" else word + "ー"): word for word in words}


def collapse_repeats(text: str) -> Rewrite:
    """Turn each ーーー into ー."""
    return apply_edits(text, ((*match.span(), "ー") for match in compiled(_REPEAT).finditer(text)))


def mend_lookalikes(text: str) -> str:
    """Write ー for each dash or tilde that stands for it. The length stays the same."""
    if len(text) < _LONG_TEXT and not _LOOKALIKE_AFTER_KANA.search(text):
        return text
    edits = []
    done = 0
    for at in _lookalikes_after_kana(text):
        if at < done:
            continue
        start = at
        while start > done and compiled(_WORD_CHARACTER).match(text, start - 1):
            start -= 1
        if word := compiled(_WORD).search(text, start, at):
            stretch = _STRETCH.match(text, word.start()) or word
            done = stretch.end()
            edits.append((word.start(), done, _mend_stretch(stretch[0], text[done : done + 1])))
        elif drawn_out := compiled(_DRAWN_OUT).match(text, start):
            done = drawn_out.end()
            edits.append((start, done, "ー" * (done - start)))
    return apply_edits(text, edits).text


def _lookalikes_after_kana(text: str) -> list[int]:
    # Scans for one character each are together much quicker than one scan for a class.
    scans = (re.finditer(mark + _AFTER_KANA, text) for mark in _LOOKALIKES if mark in text)
    return sorted(match.start() for scan in scans for match in scan)


def _mend_stretch(stretch: str, following: str) -> str:
    """Mend the look-alikes of a known word that fills `stretch`, starts it or ends it."""
    letters = compiled(_LETTER).findall(stretch)
    key = "".join("ー" if compiled(_VOWEL).fullmatch(letter) else letter[0] for letter in letters)
    size = len(key)
    # In メモリ-1 and カバ-A the dash joins two things.
    last = size - (following.isascii() and following.isalnum() and key[-1] != letters[-1][0])
    lengths = range(4, min(size, _LONGEST_WORD))
    spans = [(0, size), *((0, n) for n in lengths), *((size - n, size) for n in lengths)]
    mended = letters.copy()
    for start, end in spans:
        if not _is_known(key[start:end]):
            continue
        # A dash after part of a stretch lies between two words, as in パリ―ロンドン, unless
        # the word has another one inside it, as in コ―ヒ―カップ.
        inside = "".join(letters[start : end - 1])
        if end - start == size or _LOOKALIKE_AFTER_KANA.search(inside):
            for at in range(start, min(end, last)):
                if key[at] == "ー":
                    mended[at] = "ー" * len(letters[at])
    return "".join(mended)


def unify_final_marks(text: str) -> str:
    """Give each whole katakana word that has two spellings the usual one."""
    parts = _STRETCH.split(text)
    if len(parts) == 1:
        return text
    usual = _usual_spellings()
    stretches = parts[1::2]
    parts[1::2] = map(usual.get, stretches, stretches)
    # Only a stretch with a look-alike in it is not alphabetic.
    if not "".join(stretches).isalpha():
        for index, stretch in enumerate(stretches):
            if not stretch.isalpha():
                unified = compiled(_WORD).sub(lambda word: usual.get(word[0], word[0]), stretch)
                # Else a second pass would read the dash of サーバー― as the dropped mark.
                following = parts[2 * index + 2][:1]
                if unified != stretch and _mend_stretch(unified, following) == unified:
                    parts[2 * index + 1] = unified
    return "".join(parts)


def unify_compound(word: str) -> str:
    """Unify a katakana word, or else the first and last words that it is made of.

    Sudachi and IPADIC list compounds such as メールサーバ whole.
    """
    usual = _usual_spellings()
    if word in usual or not _SHORTEST_PART + 2 <= len(word) <= _LONGEST_WORD:
        return usual.get(word, word)
    if (word[:-1] if word[-1] == "ー" else word + "ー") in usual:
        return word
    for cut in range(len(word) - _SHORTEST_PART, _SHORTEST_PART - 1, -1):
        if (first := usual.get(word[:cut])) and word[cut] not in _NEVER_FIRST:
            # インタ is no part of インタビュー, so adding a mark needs evidence.
            rest = unify_compound(word[cut:])
            if cut > len(first) >= 5 or (_is_known(rest) and not _is_known(word)):
                return first + rest
    for cut in range(2, len(word) - _SHORTEST_PART + 1):
        head, tail = word[:cut], word[cut:]
        # Three letters also end other words by chance: プラセンタ, レコメンド.
        is_word = len(tail) > _SHORTEST_PART or "ー" in tail
        if tail in usual and is_word and head[-1] != "ッ":
            return head + usual[tail]
    return word


def with_optional_marks(word: str) -> list[str]:
    """Return `word` with and without the final mark of each loanword in it, if it has any.

    >>> with_optional_marks("サーバー監視"), with_optional_marks("監視")
    (['サーバ監視', 'サーバー監視'], [])
    """
    marks = compiled(_OPTIONAL_MARK).finditer(word)
    spans = [mark.span() for mark in marks if _ends_loanword(word, *mark.span())]
    if not spans:
        return []
    choices: list[tuple[str, ...]] = []
    done = 0
    for start, end in spans[-_MOST_OPTIONAL_MARKS:]:
        choices += (word[done:start],), ("", "ー")
        done = end
    return ["".join(parts) + word[done:] for parts in product(*choices)]


def _ends_loanword(word: str, start: int, end: int) -> bool:
    if end == len(word):
        return start > _SHORTEST_PART  # A shorter one may be another word without its mark.
    if not compiled(_WORD_CHARACTER).match(word, end):
        return True
    # Within katakana, only a known word shows where one ends: サーバーラック.
    stem, usual = compiled(_WORD).findall(word, 0, start)[-1:], _usual_spellings()
    is_known = any(each in usual or each + "ー" in usual for each in stem)
    return is_known and word[end] not in _NEVER_FIRST and len(word) - end >= 2
