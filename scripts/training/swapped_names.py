"""More examples of names: the labelled texts again, with other names and other nouns in them."""

import random
import re
from collections import defaultdict
from functools import cache

import sudachipy
from derive_name_list import in_letters, parts_of_names
from fitting import edited

from examples import SAMPLES, Example, lines_of
from janlp import to_hiragana

_KATAKANA = re.compile("[ァ-ー]{2,}")
_SCRIPTS = {
    "[ぁ-ゖ\\s]+": "hiragana",
    "[ァ-ー\\s]+": "katakana",
    "[A-Z /.-]+": "capitals",
    "[ -~]+": "latin",
}


def with_other_names(examples: list[Example]) -> list[Example]:
    """Swap in other texts' names of the same label, so that what stands around them counts."""
    known, generator = defaultdict(list), random.Random(0)
    for each in examples:
        for start, end, label in each.names:
            known[label].append(each.text[start:end])
    return [
        edited(
            each._replace(weight=0.3),
            [(a, b, generator.choice(known[label])) for a, b, label in sorted(each.names)],
        )
        for each in examples
        if each.names
    ]


@cache
def listed_nouns() -> dict[tuple[str, bool], list[str]]:
    """Return Sudachi's short nouns by their kind, and by whether they are in katakana."""
    listed = defaultdict(set)
    for entry in sudachipy.Dictionary(dict="core").entries():
        if (tags := entry.part_of_speech())[0] == "名詞" and len(word := entry.surface()) < 9:
            kind = tags[1] if tags[1] != "固有名詞" else tags[3] if tags[3] in "姓名" else tags[2]
            listed[kind, bool(_KATAKANA.fullmatch(word))].add(word)
    return {kind: sorted(own) for kind, own in listed.items()}


def with_common_loanwords(examples: list[Example]) -> list[Example]:
    """Swap in rare common nouns, or any strange word in katakana would be taken for a name."""
    generator, nouns = random.Random(0), listed_nouns()["普通名詞", True]

    def another(word: re.Match[str]) -> str:
        return generator.choice(nouns) + word[0] * (generator.random() < 0.3)

    swapped = (each._replace(text=_KATAKANA.sub(another, each.text)) for each in examples)
    return [each for each in swapped if _KATAKANA.search(each.text)]


def with_brands(examples: list[Example]) -> list[Example]:
    """Swap in makers and goods, or a review's every strange name would be a person's."""
    generator, swapped = random.Random(0), []
    known = " ".join(lines_of(SAMPLES / "brands.txt")).split()
    slots = [(each, word.span()) for each in examples for word in _KATAKANA.finditer(each.text)]
    for brand in known * 6 + generator.sample(listed_nouns()["一般", True], 600):
        each, span = generator.choice(slots)
        labelled = each._replace(
            names=[(*span, "ORG" if brand in known else "PRODUCT")], weight=0.3
        )
        swapped.append(edited(labelled, [(*span, brand)]))
    return swapped


def with_things_for_people(examples: list[Example]) -> list[Example]:
    """Put a common loanword where a foreigner stood with no cue, so that the word counts too."""
    generator, swapped = random.Random(0), []
    entries = sudachipy.Dictionary(dict="small").entries()
    kinds = defaultdict(set)
    for entry in entries:
        if _KATAKANA.fullmatch(word := entry.surface()):
            kinds[word].add(entry.part_of_speech()[1])
    nouns = sorted(word for word, own in kinds.items() if own == {"普通名詞"})
    for each in examples:
        if len(each.names) == 1 and _KATAKANA.fullmatch(each.text[slice(*each.names[0][:2])]):
            start, end, label = each.names[0]
            if label == "PERSON" and each.text[end : end + 1] in "はがのをとや":
                plain = each._replace(names=[], weight=0.5)
                swapped.append(edited(plain, [(start, end, generator.choice(nouns))]))
    return swapped


def with_listed_names(examples: list[Example]) -> list[Example]:
    """Swap in people and places from Sudachi's dictionary, so that their letters are learned."""
    generator = random.Random(0)

    def any_of(kind: str, is_katakana: bool = False) -> str:
        return generator.choice(listed_nouns()[kind, is_katakana])

    def like(name: str, label: str) -> str:
        if _KATAKANA.fullmatch(name):
            kind = "人名" if label == "PERSON" else "地名"
            return "・".join(any_of(kind, True) for _ in name.split("・"))
        if label == "PLACE" or name.isascii():
            return name
        return any_of("姓") + (" " * (" " in name) + any_of("名")) * (len(name) > 2)

    swapped = []
    for each in examples:
        names = [name for name in sorted(each.names) if name[2] in ("PERSON", "PLACE")]
        edits = [(a, b, like(each.text[a:b], label)) for a, b, label in names]
        if (new := edited(each._replace(weight=0.3), edits)).text != each.text:
            swapped.append(new)
    return swapped


def with_private_people(examples: list[Example], known: list[Example], times: int) -> list[Example]:
    """Swap in Japanese names as forms and mails have them: whole or in part, in any script.

    The dictionary's names are mostly rare, so those of the `known` examples are drawn as often.
    """
    generator = random.Random(0)
    listed = {
        part: [
            each[1:] for each in parts_of_names("small") if each[0] == part and each[1] != each[2]
        ]
        for part in "姓名"
    }
    met = {each.text[a:b] for each in known for a, b, label in each.names if label == "PERSON"}
    met |= {part for name in met for part in name.split()}
    usual = {part: [each for each in own if each[0] in met] for part, own in listed.items()}
    family, given = ({word for word, _ in listed[part]} for part in "姓名")

    def like(name: str) -> str:
        script = next((own for shape, own in _SCRIPTS.items() if re.fullmatch(shape, name)), "")
        parts = "姓" if name in family else "名" if name in given else "姓名"
        gap = "".join(re.findall(r"[\s/]", name)[:1])
        if generator.random() < 0.3:
            script = generator.choice(["", "", "", "", *_SCRIPTS.values()])
            parts, gap = generator.choice(["姓", "姓名"]), generator.choice(["", " ", " "])
        drawn = [generator.choice(generator.choice([listed, usual])[part]) for part in parts]
        if script in ("capitals", "latin"):
            words = [
                in_letters(reading).title() for _, reading in generator.sample(drawn, len(drawn))
            ]
            return (str.upper if script == "capitals" else str)((gap or " ").join(words))
        written = gap.join(reading if script else word for word, reading in drawn)
        return to_hiragana(written) if script == "hiragana" else written

    return [
        edited(each._replace(weight=0.4), edits)
        for each in examples * times
        if (edits := [(a, b, like(each.text[a:b])) for a, b, of in each.names if of == "PERSON"])
    ]


def lone_nouns(count: int) -> list[Example]:
    """A cell or a signature may be one word. Without these, any such word would be a name."""
    generator, nouns = random.Random(0), listed_nouns()
    kinds = [("普通名詞", False)] * 3 + [("普通名詞", True)]
    frames = ["{}", "{}", "{}", "{}です", "{}、{}", "{} {}", "{}・{}", "{}：{}"]
    drawn = ([generator.choice(nouns[generator.choice(kinds)]) for _ in "12"] for _ in range(count))
    return [Example(generator.choice(frames).format(*own), names=[], weight=0.3) for own in drawn]
