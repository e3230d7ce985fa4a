"""Seeded random coding rules: a valid one marks what a plain reading says, and no other crashes."""

import random

from janlp import apply_codes
from janlp.errors import ArgumentError
from janlp.tasks.mining.rules import COMPARISONS, read_rules

ROUNDS = 300
WORDS = ["猫", "犬", "鳥", "海"]
OR = [" or ", "or", " OR ", "|", " || ", "｜", "、", ", ", "または", " ｏｒ "]
AND = [" and ", "and", " AND ", "&", " && ", "＆", " かつ "]
NOT = [" not ", "!", "！", " NOT "]


def condition(chance, depth):
    """Return a rule, how tightly it binds, and its value for a text's words."""
    kind = chance.choice(["or", "and", "not", "count", "other"] if depth else ["word"])
    word, other = chance.sample(WORDS, 2)
    if kind in ("or", "and"):
        tightness, signs, meets = (0, OR, any) if kind == "or" else (1, AND, all)
        parts = [inside(chance, tightness, depth - 1) for _ in range(chance.randint(2, 3))]
        text = chance.choice(signs).join(text for text, _ in parts)
        return text, tightness, lambda words: meets(value(words) for _, value in parts)
    if kind == "not":
        text, value = inside(chance, 2, depth - 1)
        return chance.choice(NOT) + text, 2, lambda words: not value(words)
    if kind == "count":
        sign, bound = chance.choice(list(COMPARISONS)), chance.randint(1, 3)
        return (
            chance.choice(["( {} + {} ) {} {} ", "{} + {}{}{} "]).format(word, other, sign, bound),
            2,
            lambda words: COMPARISONS[sign](words.count(word) + words.count(other), bound),
        )
    if kind == "other" and chance.random() < 0.3:
        return "<*first>", 3, lambda words: WORDS[0] in words
    if kind == "other":
        return f" seq({word}-{other})[2]", 3, lambda words: word + other in "".join(words)
    typed = chance.choice(["{}", "{}", "'{}'", '"{}"', "「{}」", "“{}”"]).format(word)
    return typed, 3, lambda words: word in words


def inside(chance, tightness, depth):
    text, own, value = condition(chance, chance.randint(0, depth))
    if own < tightness or chance.random() < 0.1:
        text = chance.choice(["({})", "（{}）", "( {} )"]).format(text)
    return text, value


def test_a_rule_marks_what_a_plain_reading_says():
    chance = random.Random(0)
    texts = [chance.choices(WORDS, k=chance.randint(1, 5)) for _ in range(40)]
    made = {text: value for text, _, value in (condition(chance, 3) for _ in range(ROUNDS))}
    rules = {"first": WORDS[0]} | {str(number): text for number, text in enumerate(made)}
    codes = apply_codes(["と".join(words) for words in texts], rules)
    for number, (text, value) in enumerate(made.items()):
        assert codes[str(number)].tolist() == [bool(value(words)) for words in texts], text


def test_a_damaged_rule_is_read_or_refused_by_its_code():
    chance, read = random.Random(0), 0
    strays = [
        *"()[]<>*='\"「」-+,!&|\\ \n\0\u3099\u2028😀ﷺſK²٣9",
        "near(",
        "_NEG",
        "9" * 5000,
    ]
    for _ in range(ROUNDS * 5):
        rule = list(condition(chance, 2)[0])
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(rule) + 1)
            rule[at : at + chance.randint(0, 2)] = chance.choices(strays, k=chance.randint(0, 1))
        try:
            read += len(read_rules({"first": "猫", "b": "".join(rule)})) - 1
        except ArgumentError as error:
            assert str(error).startswith("the rule for 'b'") and len(str(error)) < 400, rule
    assert read > ROUNDS / 2
