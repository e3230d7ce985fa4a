"""The examples of every rule in janlp/data/grammar/, and the language that they are written in."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from janlp import Analyzer, Tokenizer
from janlp.data import FOLDER
from janlp.document.classes import classifier
from janlp.document.document import DocumentBlock
from janlp.document.grammar import GRAMMARS, Grammar, GrammarError, grammar
from janlp.document.merging import JOINS

RULES = [(name, rule) for name in GRAMMARS for rule in grammar(name).rules]


def examples(rule, kind):
    return re.split(r",\s+", rule.fields[kind].replace("⏎", "\n")) if kind in rule.fields else []


def matches(rules, name, text):
    """Return the span of characters that a rule matches from each word on, with every option."""
    options = [rule.fields.get("with") for rule in rules.rules.values()]
    pattern = rules.compile(rules.source(name, options), name)
    if rules.reads_characters(name):
        subject, edges = text, range(len(text) + 1)
    else:
        words = DocumentBlock([text], Tokenizer().segmenter).words()
        subject = "".join(map(classifier(rules), map(words.entry, range(len(words.ids)))))
        subject, edges = subject.encode("latin-1"), np.append(0, words.table.ends(words.ids))
    found = filter(None, (pattern.match(subject, at) for at in range(len(subject))))
    return [(edges[match.start()], edges[match.end()]) for match in found]


@pytest.mark.parametrize(("name", "rule"), RULES, ids=[f"{a}-{b}" for a, b in RULES])
def test_a_rule_matches_its_examples(name, rule):
    rules = grammar(name)
    own = rules.rules[rule]
    assert examples(own, "yes")
    for example in examples(own, "yes"):
        before, marked, after = re.fullmatch("(?s)(.*?)<(.*)>(.*)", example).groups()
        span = len(before), len(before + marked)
        assert span in matches(rules, rule, before + marked + after), example
    # Only a rule that matches nothing at all fits every text.
    assert examples(own, "no") or matches(rules, rule, "。") == [(0, 0)]
    for example in examples(own, "no"):
        assert not matches(rules, rule, example), example
    assert own.fields.get("join", "nothing") in JOINS


def test_the_quick_check_turns_away_nothing_that_a_rule_would_join():
    rules = grammar("compounds")
    joining = [
        rule for rule in rules.rules.values() if rule.fields.get("join", "nothing") != "nothing"
    ]
    assert joining
    for example in (each for rule in joining for each in examples(rule, "yes")):
        before, marked, after = re.fullmatch("(.*?)<(.*)>(.*)", example).groups()
        text = before + marked + after
        second = next(t.end for t in Tokenizer().tokenize(text) if t.start == len(before))
        assert (second, second) in matches(rules, "worth_joining", text), example


def test_a_word_class_has_one_meaning_in_all_files():
    names = Counter(each for name in GRAMMARS for each in grammar(name).classes if each != "OTHER")
    assert [name for name, count in names.items() if count > 1] == []


def test_a_class_inside_another_takes_no_word_from_it():
    rules = Grammar(
        "test",
        """
VERB = pos: verb
WORDS = [VERB]
HEAR = in: VERB  lemma: 聞く
SENSE = in: VERB  lemma: 聞く 見る
verb: WORDS
hear: HEAR
sense: SENSE
""",
    )
    text = "聞く、見る、走る"
    assert matches(rules, "verb", text) == [(0, 2), (3, 5), (6, 8)]
    assert matches(rules, "sense", text) == [(0, 2), (3, 5)]
    assert matches(rules, "hear", text) == [(0, 2)]


def test_the_first_line_that_fits_a_word_wins():
    rules = Grammar("test", "A = surface: /猫.*/\nB = pos: noun\nC = lemma: 犬\nb: B\nc: C")
    assert matches(rules, "b", "猫と犬") == [(2, 3)]
    assert matches(rules, "c", "猫と犬") == []


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("rule: NOUN", "no word class, list or rule named NOUN"),
        ("NOUN = noun\nrule: NOUN", "NOUN takes in, pos"),
        ("NOUN = pos: nouns\nrule: NOUN", "nouns is none of .*proper_noun"),
        ("NOUN = is: odd\nrule: NOUN", "odd is none of unknown"),
        ('NOUN = pos: noun\nrule: NOUN "だ"', "mixes word classes with characters"),
        ("rule: ANY\nrule: ANY", "two rules named rule"),
        ("Noun: pos: noun", "write NAME"),
    ],
)
def test_a_mistake_is_named(source, cause):
    with pytest.raises(GrammarError, match=cause):
        matches(Grammar("test", source), "rule", "猫")


@pytest.mark.parametrize("pattern", ["NOUN+", "NOUN NOUN | NOUN", "(NOUN NOUN)", "ANY NOUN"])
def test_a_joining_rule_opens_with_one_word(pattern):
    rules = Grammar("test", f"NOUN = pos: noun\nrule: {pattern}\n  join: noun")
    with pytest.raises(GrammarError, match="must open with exactly one word"):
        rules.joining(())


def test_a_joining_rule_names_no_part():
    with pytest.raises(GrammarError, match="cannot name a part"):
        Grammar("test", "NOUN = pos: noun\nrule: NOUN last=(NOUN)\n  join: noun").joining(())


def test_a_rule_with_an_option_is_off_without_it():
    assert Analyzer(compounds=True)("利用しやすい") == ["利用", "する", "やすい"]
    assert Analyzer(compounds=True, set_words=True)("利用しやすい") == ["利用しやすい"]


def test_the_rule_that_contributing_adds_passes_and_joins():
    page = (Path(__file__).parents[2] / "CONTRIBUTING.md").read_text(encoding="utf-8")
    added = page.partition("## Adding a rule")[2].split("```")[1].removeprefix("text")
    rules = Grammar("test", added + (FOLDER / "grammar/compounds.txt").read_text(encoding="utf-8"))
    assert matches(rules, "typical_of", "福井らしい料理") == [(0, 5)]
    assert matches(rules, "typical_of", rules.rules["typical_of"].fields["no"]) == []
    assert rules.joining(())[1][1] == "adjective"
