"""Reading coding rules, in KH Coder's syntax, into trees. No part of a rule is ever run.

>>> read_rules({"風呂": "'湯' or '泉'"})["風呂"]
Operation(operator='or', operands=(Letters(text='湯'), Letters(text='泉')))
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from operator import eq, ge, gt, le, lt
from typing import NamedTuple, NoReturn
from unicodedata import category, normalize

from janlp.errors import ArgumentError, did_you_mean
from janlp.tasks.mining.rule_sources import Lines, RuleSource, rule_entries

MAX_DEPTH, MAX_NEAR_WORDS, MAX_WORD_LENGTH = 50, 6, 200
_USUAL_DISTANCE = 10


@dataclass(frozen=True)
class RuleWord:
    """A word or phrase, as `kwic` finds it."""

    text: str
    where: str
    is_quoted: bool = False


@dataclass(frozen=True)
class Letters:
    """Characters in a row, even inside a word."""

    text: str


@dataclass(frozen=True)
class Code:
    """The result of an earlier rule."""

    name: str


@dataclass(frozen=True)
class Near:
    """Words of which each is at most `distance` words from the one before. 0 is any distance."""

    words: tuple[RuleWord, ...]
    in_order: bool
    distance: int
    within: str = "text"


@dataclass(frozen=True)
class Operation:
    """and, or, not, + or a comparison."""

    operator: str
    operands: tuple["Condition", ...]


Condition = RuleWord | Letters | Code | Near | Operation | int

# Signs as Japanese input methods and word processors write them. NFKC sees to the widths.
_SIGNS = str.maketrans("‘’“”‐‑–—―−", "''\"\"------") | {ord("≧"): ">=", ord("≦"): "<="}
_QUOTED = r"""'[^']*'|"[^"]*"|「[^「」]*」"""
_OR = ("または", "又は", "もしくは", "若しくは", "あるいは", "或いは")
# Japanese has no spaces, so these need none, unless they would be part of a Latin word.
_JOINER = rf"""{"|".join(_OR)}|(?-i:
    (?:(?<![-.'\w])|(?<=[^\0-\x7f])|(?<=[A-Z0-9]{{2}}))(?:[Aa]nd|[Oo]r|[Nn]ot)(?![-._a-z])
    |(?<![-._A-Z])(?:AND|OR|NOT)(?![-._A-Za-z]))"""
# Inside a word, ' is the apostrophe of d'or.
_AFTER_QUOTE = r"(?<=')(?:and|or|not)(?![-._a-z])"
_IN_WORD = rf"""(?!-{{1,2}}>|{_JOINER})[^\s()&|!,、<>=\[\]"「」]"""
_TOKEN = re.compile(
    rf"""(?P<quoted>{_QUOTED})
    |<\s*\*(?P<code>[^<>]*)>
    |(?P<near>(?P<function>near|seq)\s*\((?P<words>[^()]*)\)(?:\s*\[(?P<reach>[^\[\]]*)\])?)
    |(?P<foreign><>|-{{1,2}}>|(?:l[wc]|No\.)(?=\s*[<>=]))
    |(?P<sign>[<>=]=?|&&?|\|\|?|[()!,、+]|{_JOINER}|{_AFTER_QUOTE})
    |(?P<word>(?!')(?:{_IN_WORD})+)
    |\S""",
    re.VERBOSE | re.IGNORECASE,
)
_NEAR_WORD = re.compile(rf"\s*({_QUOTED}|[^-,、]*)\s*(?:[-,、]|$)")
_OPERATORS = {
    **dict.fromkeys(["or", "|", "||", ",", "、", *_OR], "or"),
    **dict.fromkeys(["and", "&", "&&", "かつ", "且つ"], "and"),
    **{"not": "not", "!": "not", "=": "=="},
}
COMPARISONS = {">": gt, ">=": ge, "<": lt, "<=": le, "==": eq}
_WITHIN = {"": "text", "b": "sentence", "d": "paragraph"}
_LATIN = re.compile("[0-9A-Za-z]")
_RUN_ON = re.compile(r"(?<=[^\0-\x7f])(?:or|and|OR|AND)(?=[A-Za-z])")
ONE_WORD = 'put spaces around an operator, or "double quotes" around what is one word'


def read_rules(rules: RuleSource) -> dict[str, Condition]:
    """Return the tree of each code in a mapping, a KH Coder file or a table."""
    trees: dict[str, Condition] = {}
    names: dict[str, str] = {}
    for where, name, lines in rule_entries(rules):
        if not name.strip():
            raise ArgumentError(f"{where}: the code has no name")
        if plain_signs(name) in names:
            raise ArgumentError(f"{where}: there is already a code {name!r:.60}")
        if not any(line.strip() for _, line in lines):
            raise ArgumentError(f"{where}: the code {name!r:.60} has no rule")
        trees[name] = _Parser(lines, names).whole()
        names[plain_signs(name)] = name
    return trees


def plain_signs(text: str) -> str:
    """Return `text` with one width and one shape for each letter and sign."""
    return normalize("NFKC", text).translate(_SIGNS).strip()


class _Token(NamedTuple):
    operator: str
    """Empty for an operand."""
    match: re.Match[str]
    where: str


class _Parser:
    """From the loosest to the tightest: or, and, not, a comparison, +."""

    def __init__(self, lines: Lines, codes: dict[str, str]) -> None:
        self._tokens = [
            _Token(_OPERATORS.get(match[0].lower(), match["sign"] or ""), match, where)
            for where, line in lines
            for match in _TOKEN.finditer(plain_signs(line))
        ]
        self._codes, self._next, self._depth = codes, 0, 0

    def whole(self) -> Condition:
        rule = self._or()
        if self._next < len(self._tokens):
            self._fail_at_leftover()
        return rule

    def _or(self) -> Condition:
        return self._chain("or", self._and)

    def _and(self) -> Condition:
        return self._chain("and", self._not)

    def _chain(self, operator: str, operand: Callable[[], Condition]) -> Condition:
        operands = [operand()]
        while self._take(operator):
            operands.append(operand())
        return Operation(operator, tuple(operands)) if len(operands) > 1 else operands[0]

    def _not(self) -> Condition:
        if self._take("not"):
            return Operation("not", (self._deeper(self._not),))
        count = self._chain("+", self._operand)
        if not (sign := self._take(*COMPARISONS)):
            return count
        token = self._advance("a number")
        if not re.fullmatch("[0-9]{1,9}", token.match[0]):
            _fail(token, f"a whole number must follow {sign}")
        bound, most = int(token.match[0]), _most_uses(token, count)
        if not any(COMPARISONS[sign](uses, bound) for uses in (0, min(bound, most), most)):
            _fail(
                token,
                f"no text can meet {sign} {bound}: a code or a condition counts as 1 or 0. "
                "To count uses, add the words: ( 風呂 + 温泉 ) >= 2",
            )
        return Operation(sign, (count, bound))

    def _operand(self) -> Condition:
        token = self._advance("a word")
        match = token.match
        if token.operator == "(":
            rule = self._deeper(self._or)
            if self._next == len(self._tokens):
                _fail(token, "a ( is not closed")
            if not self._take(")"):
                self._fail_at_leftover()
            return rule
        if token.operator:
            _fail(token, f"a word is missing before {match[0]!r}")
        if match["quoted"]:
            word = _word(token, match[0])
            return word if match[0][0] == '"' else Letters(word.text)
        if match["code"] is not None:
            name = match["code"].strip()
            if name not in self._codes:
                advice = did_you_mean(name[:60], self._codes)
                _fail(token, f"no code {name!r:.60} stands above this rule.{advice}")
            return Code(self._codes[name])
        if match["near"]:
            return _near(token)
        _check_sign(token)
        if match[0].lower() in ("near", "seq") and self._take("("):
            _fail(token, f"write {match[0]}(部屋-狭い), on one line and with no ( ) inside")
        parts = match[0].split("+")
        if len(parts) > 1 and all(parts):
            return Near(tuple(_word(token, part) for part in parts), in_order=True, distance=1)
        return _word(token, match[0])

    def _deeper(self, parse: Callable[[], Condition]) -> Condition:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            _fail(self._tokens[self._next - 1], f"the rule is nested more than {MAX_DEPTH} deep")
        rule = parse()
        self._depth -= 1
        return rule

    def _take(self, *operators: str) -> str:
        """Pass the next token if it is one of `operators`, and return that."""
        found = self._tokens[self._next].operator if self._next < len(self._tokens) else ""
        if found not in operators:
            return ""
        self._next += 1
        return found

    def _advance(self, wanted: str) -> _Token:
        if self._next == len(self._tokens):
            _fail(self._tokens[-1], f"{wanted} is missing after {self._tokens[-1].match[0]!r}")
        self._next += 1
        return self._tokens[self._next - 1]

    def _fail_at_leftover(self) -> NoReturn:
        token = self._tokens[self._next]
        _check_sign(token)
        if token.operator == ")":
            _fail(token, "a ) has no (")
        _fail(token, f"'and' or 'or' is missing before {token.match[0]!r:.60}")


def _most_uses(token: _Token, count: Condition) -> float:
    """Return how high `count` can be. Refuse what KH Coder would count in another way."""
    if isinstance(count, Operation) and count.operator == "+":
        return sum(_most_uses(token, operand) for operand in count.operands)
    if isinstance(count, Letters):
        _fail(
            token,
            f"letters in quotes are not counted; write {count.text:.60} as a word",
        )
    words = (
        count.words if isinstance(count, Near) else (count,) if isinstance(count, RuleWord) else ()
    )
    if any(word.text.isdecimal() and not word.is_quoted for word in words):
        _fail(
            token, "a number can stand only after the comparison; as a word, it needs double quotes"
        )
    return inf if words else 1


def _check_sign(token: _Token) -> None:
    if token.match["foreign"]:
        _fail(
            token,
            "KH Coder's conditions on a part of speech, an inflection, a length or a variable "
            f"({token.match[0]}) are not supported; write the word alone",
        )
    if token.match.lastgroup is None:
        is_quote = token.match[0] in "'\"「"
        _fail(token, "a quote is not closed" if is_quote else f"{token.match[0]} is out of place")


def _near(token: _Token) -> Near:
    function, listed = token.match["function"].lower(), token.match["words"].strip()
    if "->" in listed or "|" in listed or "&" in re.sub(_QUOTED, "", listed):
        _fail(token, f"{function}() takes only words, with - between them")
    typed = [each.strip() for each in _NEAR_WORD.findall(listed)[:-1]]
    texts = [each if re.fullmatch(_QUOTED, each) else each.replace("+", "") for each in typed]
    is_joined = re.search(_JOINER, re.sub(_QUOTED, "", listed), re.VERBOSE)
    if not 2 <= len(texts) <= MAX_NEAR_WORDS or is_joined:
        _fail(token, f"{function}() takes 2 to {MAX_NEAR_WORDS} words, with - between them")
    reach = re.fullmatch("([bd]?)([0-9]{0,9})", (token.match["reach"] or "").strip().lower())
    if not reach:
        _fail(token, f"after {function}() comes a distance in words, as in [5], [b], [b5] or [d]")
    words = tuple(_word(token, text) for text in texts)
    return Near(words, function == "seq", int(reach[2] or _USUAL_DISTANCE), _WITHIN[reach[1]])


def _word(token: _Token, typed: str) -> RuleWord:
    is_quoted = bool(re.fullmatch(_QUOTED, typed))
    text = typed[1:-1] if is_quoted else typed
    if not text.strip():
        _fail(token, f"a word is missing in {token.match[0]!r:.60}")
    if len(text) > MAX_WORD_LENGTH:
        _fail(token, f"a word has more than {MAX_WORD_LENGTH} characters")
    # As a phrase, 風呂・温泉, 風呂* or 温泉orspa would silently mark next to nothing.
    if not is_quoted and (sign := _stray_sign(text)):
        _fail(
            token,
            f"{text!r:.60} holds {sign}; join words by 'or', or put quotes around "
            "characters that are to be found as they are",
        )
    if not is_quoted and (joiner := _RUN_ON.search(text)):
        _fail(token, f"{text!r:.60} holds {joiner[0]}; {ONE_WORD}")
    return RuleWord(text, token.where, is_quoted)


def _stray_sign(word: str) -> str | None:
    """Return a sign that is no part of a word, as those of Wi-Fi, C#, 3.5 and #タグ are."""
    for place, sign in enumerate(word):
        if category(sign)[0] != "P" and category(sign) != "Sm" and sign not in "^$`":
            continue
        is_inside = place > 0 and _LATIN.search(word[place - 1 : place + 2]) and sign in "-.':+%"
        if not (is_inside or sign in "_#@" or word.endswith("++") or word in ("?", "。", "...")):
            return sign
    return None


def _fail(token: _Token, problem: str) -> NoReturn:
    raise ArgumentError(f"{token.where}: {problem}")
