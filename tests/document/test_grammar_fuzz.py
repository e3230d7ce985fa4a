"""Seeded random grammars: a valid one matches as a plain matcher does, and no other crashes."""

import random
from itertools import count

import numpy as np
import pytest

from janlp import Tokenizer
from janlp.document.document import DocumentBlock
from janlp.document.expressions import ExpressionJoiner, Expressions
from janlp.document.grammar import Grammar, GrammarError
from janlp.engines import tags

ROUNDS = 300
CLASSES = "A = lemma: a\nB = lemma: b\nC = in: A  lemma: c\nAB = [A B]\nL = list: x yx /z+/\n"
# The letters of each choice of one word: classes get A, B and C in the order of their lines.
WORDS = {"A": "AC", "B": "B", "C": "C", "AB": "ABC", "[B C]": "BC", "[not A]": "B.", "OTHER": "."}
WORDS["ANY"] = "ABC."
REPEATS = {"?": (0, 1), "*": (0, 99), "+": (1, 99), "{2}": (2, 2), "{0,2}": (0, 2), "{2,}": (2, 99)}


def pattern(chance, rules, depth):
    """Return a pattern, and a function that yields where it may end, in order of preference."""
    kind = chance.choice(["word", "row", "either", "repeat", "ahead", "behind", "end", "rule"])
    if not depth or kind == "word":
        return word(chance)
    if kind == "behind":
        return behind(chance)
    if kind == "end":
        name = chance.choice(["START", "END"])
        return name, lambda s, at: [at] * (at == (0 if name == "START" else len(s)))
    (text, ends), (other, later) = (pattern(chance, rules, depth - 1) for _ in "12")
    if kind == "row":
        return f"{text} {other}", lambda s, at: (b for a in ends(s, at) for b in later(s, a))
    if kind == "either":
        return f"({text} | {other})", lambda s, at: [*ends(s, at), *later(s, at)]
    if kind == "ahead":
        no = chance.choice(["", "not-"])
        return f"{no}followed-by({text})", lambda s, at: [at] * (any_(ends(s, at)) != bool(no))
    if kind == "rule":
        rules.append(f"{(name := 'r' * (len(rules) + 1))}: {text} | {other}")
        return name, lambda s, at: [*ends(s, at), *later(s, at)]
    first, opens = word(chance)  # so that each round takes a word
    sign, greed = chance.choice(list(REPEATS)), chance.choice(["", "+"])
    (least, most), kept = REPEATS[sign], 1 if greed else None

    def rounds(s, at, done=0):
        more = [b for a in opens(s, at) for b in ends(s, a)] if done < most else []
        for end in more[:kept]:
            yield from rounds(s, end, done + 1)
        yield from [at] * (done >= least)

    def repeated(s, at):
        return list(rounds(s, at))[:kept]

    return f"({first} {text}){sign}{greed}", repeated


def word(chance):
    name = chance.choice(list(WORDS))
    return name, lambda s, at: [at + 1] * (at < len(s) and s[at] in WORDS[name])


def behind(chance):
    no, choices = chance.choice(["", "not-"]), [word(chance) for _ in range(chance.randint(1, 2))]
    text = chance.choice(["{}", "({})"]).format(" | ".join(name for name, _ in choices))
    return (
        f"{no}preceded-by({text})",
        lambda s, at: [at] * ((at > 0 and any(own(s, at - 1) for _, own in choices)) != bool(no)),
    )


def any_(ends):
    return next(iter(ends), None) is not None


def subjects(chance):
    return ["".join(chance.choices("ABC.", k=chance.randint(0, 6))) for _ in range(8)]


def test_a_rule_matches_as_a_plain_matcher_does():
    chance, matched = random.Random(0), 0
    for _ in range(ROUNDS):
        text, ends = pattern(chance, rules := [], 3)
        source = "\n".join([CLASSES, *rules, f"main: {text}"])
        compiled = Grammar("test", source).main
        for subject in subjects(chance):
            for at in range(len(subject) + 1):
                found = compiled.match(subject.encode(), at)
                assert (found and found.end()) == next(iter(ends(subject, at)), None), source
                matched += bool(found)
    assert matched > ROUNDS


def test_the_first_joining_rule_that_fits_wins():
    chance, matched = random.Random(0), 0
    for _ in range(ROUNDS):
        rules, parts, lines = [], [], []
        for name in "one", "two":
            before = behind(chance) if chance.random() < 0.5 else ("", lambda s, at: [at])
            first = next(each for each in (word(chance) for _ in count()) if each[0] != "ANY")
            parts.append((name, before, first, rest := pattern(chance, rules, 2)))
            lines.append(f"{name}: {before[0]} {first[0]} {rest[0]}\n  join: {name}")
        source = "\n".join([CLASSES, *rules, *lines])
        compiled, joins = Grammar("test", source).joining(())
        for subject in subjects(chance):
            for at in range(len(subject)):
                fitting = (
                    (name, end)
                    for name, (_, before), (_, first), (_, rest) in parts
                    if before(subject, at) and first(subject, at)
                    for end in rest(subject, at + 1)
                )
                found = compiled.match(subject.encode(), at)
                assert (found and (joins[found.lastindex], found.end())) == next(fitting, None)
                matched += bool(found)
    assert matched > ROUNDS


SIGNS = r"""A B AB L ANY START END one two ( ) ( ) | ? * + *+ {2} {,} {3,1} {9999999999} { [ ]
    [not] [A [] "x" " /x/ /(/ /[/ followed-by( preceded-by( x=( 語=( 1=( not # \ 猫"""
PIECES = [
    *SIGNS.split(),
    *["[not A B OTHER]", "[ ]", "\ntwo: ", "\nL = list: ", "\nD = ", "\nD = in: ", "lemma: "],
    *["\n  join: noun", "\n  with: x", "\n", "A", "B", "one"],
]


def test_any_text_compiles_or_is_refused():
    chance, compiled = random.Random(0), 0
    for _ in range(ROUNDS * 10):
        body = chance.choice([" ", " ", ""]).join(chance.choices(PIECES, k=chance.randint(1, 6)))
        try:
            rules = Grammar("test", f"{CLASSES}one: {body}")
            for name in [*rules.rules, *rules.classes, *rules.lists]:
                getattr(rules, name)
            rules.joining(["x"])
            compiled += 1
        except GrammarError as error:
            assert str(error).startswith("test"), body
    assert compiled > ROUNDS / 4


DOUBLING = "".join(f"{'r' * n}: {'r' * n}r {'r' * n}r\n" for n in range(1, 40)) + "r" * 40 + ": A"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("one: A ) | ( B", "brackets of one do not pair up"),
        ("one: ( A", "brackets of one do not pair up"),
        ("one: A{1,2,3}", "no word class, list or rule named {"),
        ("one: A + ?", "in one, . repeats nothing"),
        ("one:", "one has no pattern"),
        ("one: two\ntwo: A one", "one is part of itself"),
        ("one: L\nL = list: L", "L is part of itself"),
        ("one: preceded-by(A+)", "one cannot be compiled: look-behind"),
        ("one: [not AB OTHER]", "takes no word"),
        ("source: A", "source is taken"),
        ("END = lemma: a", "END is taken"),
        ("L = lemma: a", "L is both"),
        ("D = lemma: a  lemma: b", "each key once"),
        ("D = lemma:", "each key once"),
        (f"one: r\n{DOUBLING}", "too long"),
    ],
    ids=lambda text: text[:20],
)
def test_what_would_be_misread_is_refused(source, cause):
    with pytest.raises(GrammarError, match=cause):
        assert Grammar("test", CLASSES + source).one


def test_the_longest_listed_expression_is_joined():
    chance, joined = random.Random(0), 0
    pieces = ["猫", "の", "手", "を", "借り", "た", "ＡＢ", "1", " ", "、", "ない", "高く", "高い"]
    texts = ["".join(chance.choices(pieces, k=12)) for _ in range(ROUNDS // 3)]
    segmenter = Tokenizer().segmenter
    for text in texts:
        words = DocumentBlock([text], segmenter).words()
        ids, entries = np.array(words.ids), words.table.entries
        keys = [Expressions({}, None).keys(entries[each]) for each in ids]

        def spellings(first, stop, keys=keys):
            stem = "".join(surface for surface, *_ in keys[first : stop - 1])
            fits = keys[first][0] and keys[stop - 1][0]
            return [stem + ending for ending in keys[stop - 1]] if fits else []

        spans = [(a, b) for a in range(len(ids)) for b in range(a + 2, len(ids) + 1)]
        listed = {key for span in chance.sample(spans, 8) for key in spellings(*span)[1:2]}
        expected, at = [], 0
        while at < len(ids):
            stops = [b for a, b in spans if a == at and listed.intersection(spellings(a, b))]
            stop = max(stops, default=at + 1)
            expected.append("".join(entries[each].surface for each in ids[at:stop]))
            at = stop
        joiner = ExpressionJoiner(words.table, Expressions(dict.fromkeys(listed, tags.NOUN), None))
        assert [entries[each].surface for each in joiner.join(ids, b"")] == expected, listed
        joined += len(expected) < len(ids)
    assert joined > len(texts) / 2
