"""The pattern language of data/grammar/, which CONTRIBUTING.md describes.

Each word gets one byte for its class, so a rule compiles to a regular expression over bytes.

>>> grammar = Grammar("example", '''
... ADJECTIVE = pos: adjective
... NAI = lemma: ない
... denied: ADJECTIVE NAI{1,2}
... ''')
>>> grammar.denied.pattern
b'(?:[A][B]{1,2})'
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from janlp.data import FOLDER
from janlp.errors import JanlpError
from janlp.text.patterns import safe

GRAMMARS = sorted(path.stem for path in (FOLDER / "grammar").glob("*.txt"))
OTHER = "."
"""The letter of a word that no class takes."""

Conditions = dict[str, list[str]]
"""From a key, such as `lemma`, to its choices. A word has to meet one choice of each key."""

# None of these means anything in a regular expression.
_LETTERS = ascii_uppercase + ascii_lowercase + "".join(map(chr, range(128, 256)))
_KEYS = ("in", "pos", "tags", "surface", "lemma", "is", "list")
_STATEMENT = re.compile(r"(?P<words>[A-Z][A-Z_]*) +=|(?P<rule>[a-z][a-z_]*):")
_FIELD = re.compile(r"\n +(with|join|yes|no):")
_COMMENT = re.compile(r"(?:^| +)#(?: .*)?$", re.MULTILINE)
_REPEAT = re.compile(r"(?:[?*+]|\{(?:[0-9]+,?[0-9]*|,[0-9]+)\})[?+]?")
_TOKEN = re.compile(rf'"[^"]+"|/\S+/|\[[^\]]+\]|[\w-]+=?\(|{_REPEAT.pattern}|\w+|\S')
_DEEPEST, _LONGEST = 50, 100_000
_SYNTAX = {"(": "(?:", ")": ")", "|": "|", "ANY": ".", "START": r"\A", "END": r"\Z"}
_SYNTAX |= {"followed-by(": "(?=", "not-followed-by(": "(?!"}
_SYNTAX |= {"preceded-by(": "(?<=", "not-preceded-by(": "(?<!"}


class GrammarError(JanlpError):
    """A file in data/grammar/ breaks the rules of the language."""


@dataclass
class Rule:
    """A named pattern, with examples that the tests run."""

    tokens: list[str]
    fields: dict[str, str] = field(default_factory=dict)
    """`with`: the option that it needs; `join`: what its words become; `yes` and `no`: examples."""


class Grammar:
    """One file's word classes, word lists and rules, each of which is also an attribute.

    A class is the bytes of its letters, a list is a tuple, and a rule is its compiled pattern.
    """

    def __init__(self, name: str, source: str) -> None:
        self.name = name
        self.rules: dict[str, Rule] = {}
        self.lists: dict[str, tuple[str, ...]] = {}
        self.classes = {"OTHER": {OTHER}}
        self.choices: dict[str, list[tuple[Conditions, str]]] = {}
        """The conditions for each letter, in order: under "", then under the letter so far."""
        self._letters: dict[tuple[str, str], str] = {("", "OTHER"): OTHER}
        for statement in filter(None, re.split(r"\n(?=\S)", _COMMENT.sub("", source).strip())):
            self._read(statement)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not (name in self.rules or name.isupper()):
            raise AttributeError(name)
        if name in self.rules:
            value: Any = self.compile(self.source(name), name)
        else:
            value = self.lists.get(name) or "".join(sorted(self._set([name]))).encode("latin-1")
        vars(self)[name] = value
        return value

    def source(self, name: str, options: Collection[str] = ()) -> str:
        """Return a rule as a regular expression. One that needs another option matches nothing."""
        return self._expanded(name, options, ())

    def joining(self, options: Collection[str]) -> tuple[re.Pattern[bytes], list[str]]:
        """Return one pattern for the rules that join, and the `join` of each of its groups."""
        firsts, branches, actions = set(), [], [""]
        for name, rule in self.rules.items():
            if "join" in rule.fields and self.source(name, options) != "(?!)":
                first, rest = self._parted(name, options)
                firsts.add(first[1:-1])
                branches.append(f"(?<={first}){rest}()")
                actions.append(rule.fields["join"])
        if not branches:
            return self.compile("(?!)"), actions
        # `re` skips quickly to a likely word only if the whole pattern opens with one set.
        guard = self.source("worth_joining") if "worth_joining" in self.rules else ""
        source = f"[{''.join(sorted(set(''.join(firsts))))}]{guard}(?:{'|'.join(branches)})"
        if (pattern := self.compile(source)).groupindex:
            raise GrammarError(f"{self.name}: a rule that joins cannot name a part of itself")
        return pattern, actions

    def compile(self, source: str, rule: str | None = None) -> re.Pattern[Any]:
        """Compile over characters if `rule` is made of lists and quotes, and else over words."""
        is_text = rule and self.reads_characters(rule)
        try:
            return (
                re.compile(safe(source)) if is_text else re.compile(safe(source).encode("latin-1"))
            )
        except (re.error, OverflowError, RecursionError, UnicodeError) as error:
            problem = getattr(error, "msg", error)
            raise GrammarError(
                f"{self.name}: {rule or 'a rule'} cannot be compiled: {problem}"
            ) from None

    def reads_characters(self, name: str) -> bool:
        tokens = [name]
        for token in tokens:
            if token in self.rules:
                tokens += set(self.rules[token].tokens).difference(tokens)
        is_text = any(token in self.lists or token[0] in '"/' for token in tokens)
        if is_text and any(token in self.classes or token[0] == "[" for token in tokens):
            raise GrammarError(f"{self.name}: {name} mixes word classes with characters")
        return is_text

    def spelled(self, choice: str, within: tuple[str, ...] = ()) -> str | None:
        """Return the regular expression that a choice stands for, or None if it is just a word."""
        if choice in self.rules or choice in self.lists:
            return self._expanded(choice, (), within)
        return f"(?:{choice[1:-1]})" if len(choice) > 2 and choice[0] == choice[-1] == "/" else None

    def _expanded(self, name: str, options: Collection[str], within: tuple[str, ...]) -> str:
        """Return a rule or a list as a regular expression. `within` are those that led to it."""
        if name in within or len(within) > _DEEPEST:
            raise GrammarError(f"{self.name}: {name} is part of itself, or lies too deep")
        within += (name,)
        if name in self.lists:
            words = sorted(self.lists[name], key=len, reverse=True)
            source = "|".join(self.spelled(word, within) or re.escape(word) for word in words)
        elif "with" in (fields := self.rules[name].fields) and fields["with"] not in options:
            return "(?!)"
        else:
            self._check_shape(name)
            source = self._translated(self.rules[name].tokens, options, within)
        if len(source) > _LONGEST:
            raise GrammarError(f"{self.name}: {name} is too long, once its parts are written out")
        return f"(?:{source})"

    def _check_shape(self, name: str) -> None:
        """Refuse what `re` would read in another way: `A) | (B`, or `A + ?` as `A+?`."""
        tokens = self.rules[name].tokens
        if not tokens:
            raise GrammarError(f"{self.name}: {name} has no pattern")
        if min(depths := _depths(tokens)) < 0 or depths[-1]:
            raise GrammarError(f"{self.name}: the brackets of {name} do not pair up")
        for before, token in zip(["(", *tokens], tokens, strict=False):
            if _REPEAT.match(token) and (before[-1] in "(|" or _REPEAT.match(before)):
                raise GrammarError(f"{self.name}: in {name}, {token} repeats nothing")

    def _read(self, statement: str) -> None:
        if not (head := _STATEMENT.match(statement)):
            raise GrammarError(f"{self.name}: write NAME = … or rule: …, not {statement!r:.60}")
        name, body = head["words"] or head["rule"], statement[head.end() :].strip()
        if name in self.rules:
            raise GrammarError(f"{self.name}: there are two rules named {name}")
        if name in _SYNTAX or name in vars(self) or hasattr(Grammar, name):
            raise GrammarError(f"{self.name}: the name {name} is taken")
        if head["rule"]:
            pattern, *fields = map(str.strip, _FIELD.split(body))
            rule = self.rules[name] = Rule(_TOKEN.findall(pattern))
            for key, value in zip(fields[::2], fields[1::2], strict=True):
                rule.fields[key] = ", ".join(filter(None, [rule.fields.get(key), value]))
        elif body.startswith("["):
            self.classes[name] = self._set(body.strip("[]").split())
        elif "list" in (conditions := self._conditions(name, body)):
            self.lists[name] = (*self.lists.get(name, ()), *conditions["list"])
        else:
            parents = conditions.pop("in", None)
            for parent in sorted(self._set(parents)) if parents else [""]:
                self.choices.setdefault(parent, []).append((conditions, self._letter(parent, name)))
        if name in self.lists and name in self.classes:
            raise GrammarError(f"{self.name}: {name} is both a list and a word class")

    def _conditions(self, name: str, body: str) -> Conditions:
        _, *parts = before = re.split(r"(?<!\S)([a-z]+):(?!\S)", body)
        if before[0] or not parts or not set(parts[::2]).issubset(_KEYS):
            raise GrammarError(f"{self.name}: {name} takes {', '.join(_KEYS)}, each with a colon")
        found = {key: words.split() for key, words in zip(parts[::2], parts[1::2], strict=True)}
        if 2 * len(found) < len(parts) or not all(found.values()):
            raise GrammarError(f"{self.name}: {name} takes each key once, with its choices")
        return found

    def _letter(self, parent: str, name: str) -> str:
        """A class has a letter in each class that it is part of, and those classes get it too."""
        if (parent, name) not in self._letters:
            if len(self._letters) > len(_LETTERS):
                raise GrammarError(f"{self.name} has over {len(_LETTERS)} classes; split the file")
            letter = self._letters[parent, name] = _LETTERS[len(self._letters) - 1]
            self.classes.setdefault(name, set()).add(letter)
            for letters in self.classes.values():
                if parent in letters:
                    letters.add(letter)
        return self._letters[parent, name]

    def _set(self, names: list[str]) -> set[str]:
        named = names[1:] if names[:1] == ["not"] else names
        if unknown := [name for name in named if name not in self.classes]:
            raise GrammarError(f"{self.name} has no word class, list or rule named {unknown[0]}")
        letters = {letter for name in named for letter in self.classes[name]}
        if named is not names:
            letters = set(self._letters.values()) - letters
        if not (named and letters):
            raise GrammarError(f"{self.name}: [{' '.join(names)}] takes no word")
        return letters

    def _translated(
        self, tokens: list[str], options: Collection[str], within: tuple[str, ...]
    ) -> str:
        return "".join([self._token(token, options, within) for token in tokens])

    def _token(self, token: str, options: Collection[str], within: tuple[str, ...]) -> str:
        if token in self.rules:
            return self._expanded(token, options, within)
        if token in _SYNTAX or _REPEAT.match(token):
            return _SYNTAX.get(token, token)
        if token.endswith("=("):
            return f"(?P<{token[:-2]}>"
        if token[0] == '"' and len(token) > 1:
            return f"(?:{re.escape(token[1:-1])})"
        names = token[1:-1].split() if token[0] == "[" and len(token) > 1 else [token]
        return self.spelled(token, within) or f"[{''.join(sorted(self._set(names)))}]"

    def _parted(self, name: str, options: Collection[str]) -> tuple[str, str]:
        """Return a joining rule's first word, and the rest of it as seen from after that word."""
        tokens, behind = self.rules[name].tokens, ""
        depths = _depths(tokens)
        is_choice = ("|", 0) in zip(tokens, depths, strict=True)
        if tokens[0].endswith("preceded-by("):
            stop = depths.index(0)
            inside = self._translated(tokens[1:stop], options, ())
            behind, tokens = f"{_SYNTAX[tokens[0]]}(?:{inside}).)", tokens[stop + 1 :]
        first, rest = (self._translated(part, options, ()) for part in (tokens[:1], tokens[1:]))
        if first[:1] != "[" or _REPEAT.match(rest) or is_choice or self.reads_characters(name):
            raise GrammarError(f"{self.name}: {name} joins, so it must open with exactly one word")
        return first, behind + rest


def _depths(tokens: list[str]) -> list[int]:
    """Return how many brackets are open after each token."""
    return list(accumulate(token.endswith("(") - (token == ")") for token in tokens))


@cache
def grammar(name: str) -> Grammar:
    """Return the grammar in data/grammar/`name`.txt."""
    return Grammar(name, (FOLDER / "grammar" / f"{name}.txt").read_text(encoding="utf-8"))
