"""What the rows of a block's findings are called."""

from collections.abc import Callable, Sequence

import numpy as np

from janlp.arrays import Positions
from janlp.engines.entries import Entry
from janlp.tasks.sentiment import wording
from janlp.tasks.sentiment.categories import CATEGORIES, LEAST_SHARES
from janlp.tasks.sentiment.constructions import BYGONE, FULFILLED, REGRET, UNMATCHED
from janlp.tasks.sentiment.findings import Findings
from janlp.tasks.sentiment.judging import COMPLAINT, REQUEST
from janlp.tasks.sentiment.lexicon import ATTRIBUTE, VAGUE
from janlp.tasks.sentiment.targets import DESCRIBED, INSIDE, NONE, OWNED
from janlp.terms.marks import marked

_LONGEST_NAME = 16  # in words
_GATHERED = [CATEGORIES.index(name) for name in LEAST_SHARES]
_NEEDS_ITS_ENDING = [REGRET, BYGONE, UNMATCHED, FULFILLED]


def named(
    found: Findings, name: Callable[[Sequence[Entry]], str], firsts: Positions, lasts: Positions
) -> list[str]:
    """Return the `name` of each run of words, which is empty where it ends at -1."""
    ids, entries = found.clauses.ids, found.clauses.words.table.entries
    raw, size = ids.tobytes(), ids.itemsize
    starts = np.maximum(firsts, lasts + 1 - _LONGEST_NAME).clip(0) * size
    runs = [raw[a:b] for a, b in zip(starts.tolist(), ((lasts + 1) * size).tolist(), strict=True)]
    names = {run: name([entries[n] for n in memoryview(run).cast("i")]) for run in {*runs} - {b""}}
    return [names.get(run, "") for run in runs]


def target_names(found: Findings) -> list[str]:
    """A missing one is empty."""
    return named(found, wording.noun, found.targets.firsts, found.targets.lasts)


def opinion_names(found: Findings) -> list[str]:
    """Name each predicate in its dictionary form, with a mark if it is negated."""
    clauses, meanings, firsts, lasts = found.clauses, found.meanings, found.firsts, found.lasts
    entries = meanings.marks.entries.take(lasts)
    is_idiom = (meanings.marks.firsts.take(lasts) == firsts) & (firsts < lasts)
    names = named(found, wording.name, firsts, np.where(is_idiom | found.is_phrase, -1, lasts))
    idioms = named(found, wording.idiom, firsts, np.where(is_idiom, lasts, -1))
    for at in is_idiom.nonzero()[0].tolist():  # No engine can inflect the user's 沼る.
        is_own = meanings.lexicon.fields["is_own"][entries[at]]
        names[at] = meanings.lexicon.names[entries[at]] if is_own else idioms[at]
    is_core = lasts == clauses.cores.take(found.contents)
    is_whole = is_core & (meanings.judges.take(found.contents) != lasts)
    is_negated = np.where(
        is_whole, clauses.is_negated.take(found.contents), meanings.is_negated.take(found.contents)
    )
    is_there = clauses.are("IS_THERE").take(firsts) & (firsts == lasts)
    for at in (is_negated | (is_there & clauses.are("NOT_NAI").take(firsts))).nonzero()[0].tolist():
        names[at] = "ない" if is_there[at] else marked(names[at], True)
    ends = np.where(found.is_phrase, found.ends, -1)
    return [
        phrase or own
        for phrase, own in zip(named(found, wording.plain, firsts, ends), names, strict=True)
    ]


def sayings(found: Findings, targets: list[str]) -> list[str]:
    """Return each opinion in plain style, after its name in `targets`: 電源が入らない."""
    clauses, own, firsts, ends = found.clauses, found.targets, found.firsts, found.ends
    tails, asks = clauses.tails.take(own.clauses), found.kinds == REQUEST
    # What stands between them may be needed: the 時間が of 会計に時間がかかる, or あると助かる.
    before = np.maximum(found.contents - 1, 0)
    is_needed = clauses.are("COMPLETES").take(clauses.tails.take(before))
    is_needed |= clauses.are("DOES_SO").take(firsts)  # 閑散としている
    is_needed &= (clauses.heads.take(before) == found.contents) & (own.clauses < before)
    is_needed &= own.forms > INSIDE
    is_needed &= np.bincount(own.owners).take(own.owners) == 1
    firsts = np.where(is_needed, np.minimum(firsts, clauses.firsts.take(before)), firsts)
    is_noun = clauses.is_noun.take(firsts)
    is_name = is_noun & (~clauses.is_predicate.take(found.contents) | asks)
    # The particle stays where another would change the sense: 案内を増やして, 案内の充実.
    keeps = clauses.are("KEPT_CASE").take(tails) | (clauses.are("OWNER_NO").take(tails) & is_name)
    keeps |= asks & clauses.are("FOCUSING").take(tails) & ~clauses.are("STAYS").take(firsts)
    is_attached = (own.forms > INSIDE) & (clauses.heads.take(own.clauses) == found.contents)
    keeps &= is_attached & (own.lasts < firsts)
    particles = named(found, wording.written, own.lasts + 1, np.where(keeps, tails, -1))
    gas = np.append(0, clauses.are("GA_CASE").cumsum())
    has_ga = gas.take(ends + 1) > gas.take(firsts)
    usual = np.select([(own.forms == INSIDE) & is_noun, has_ga], ["", "は"], "が").tolist()
    stated, asked = (
        named(found, say, firsts, np.where(is_own, ends, -1))
        for say, is_own in [(wording.plain, ~asks), (wording.asked, asks)]
    )
    for at in (~(is_attached & clauses.are("MARKS_SUBJECT").take(tails))).nonzero()[0].tolist():
        if usual[at] and stated[at] in wording.FELT:
            usual[at] = "に"
    # Without all of its words, これ以上の宿はない would be a complaint, and 買えばよかった praise.
    is_turned = np.isin(found.meanings.turns.take(found.own), _NEEDS_ITS_ENDING)
    is_supposed = clauses.are("IF_LINK").take(clauses.tails.take(before)) & (before < found.own)
    is_turned |= is_supposed & (found.kinds == COMPLAINT) & (found.meanings.values[found.own] > 0)
    openings = clauses.firsts.take(np.maximum(clauses.openings.take(found.own), found.own - 4))
    wholes = named(
        found, wording.written, openings, np.where(is_turned, clauses.tails[found.own], -1)
    )
    return [
        whole or (target and target + (particle or link)) + one + other
        for whole, target, particle, link, one, other in zip(
            wholes, targets, particles, usual, stated, asked, strict=True
        )
    ]


def subjects(found: Findings) -> tuple[list[str], list[str]]:
    """Return the thing that each target is or belongs to, and any attribute of it: バス, 本数.

    A vague word, a person or a time is neither.
    """
    clauses, own, listed = found.clauses, found.targets, found.meanings.listed
    sorts, heads = listed["sort"].take(own.lasts), found.meanings.marks.firsts.take(own.lasts)
    starts = np.maximum(clauses.compound_starts.take(own.lasts), own.firsts)
    # 掃除 and ホコリ are words for their category itself.
    is_itself = listed["category"].take(own.lasts) == found.categories
    is_itself &= np.isin(found.categories, _GATHERED)
    is_attribute = (sorts == ATTRIBUTE) & (own.forms != NONE) & ~is_itself
    # The owner is the rest of the compound, or else the noun before の.
    in_compound = heads > starts
    has_owner = is_attribute | is_itself | ((sorts == VAGUE) & ~in_compound)
    lasts = np.where(has_owner, np.where(in_compound, heads - 1, starts - 2), own.lasts).clip(0)
    firsts = np.where(has_owner & ~in_compound, with_owners(found), starts)
    is_named = (own.forms != NONE) & (firsts < starts + in_compound + ~has_owner)
    is_named &= (listed["sort"].take(lasts) == 0) | (firsts < lasts)
    # 食べるところ and 食べる場所 are one subject.
    is_described = own.forms == DESCRIBED
    firsts = np.where(is_described, own.firsts, firsts)
    lasts = np.where(is_described, clauses.cores.take(own.clauses - 1, mode="clip"), lasts)
    return (
        named(found, wording.name, firsts, np.where(is_named | is_described, lasts, -1)),
        named(found, wording.noun, heads, np.where(is_attribute, own.lasts, -1)),
    )


def directions(found: Findings) -> np.ndarray:
    """Return 1 where there is much of a thing or a request is for less, and -1 for the reverse."""
    meanings, own = found.meanings, found.contents
    words = np.where(
        found.kinds == REQUEST, found.clauses.cores.take(own), meanings.judges.take(own)
    )
    listed = meanings.listed.take(words)
    poles = np.where(listed["pole"], listed["pole"], listed["scale"])
    return poles * np.where(meanings.is_negated.take(own) != (found.kinds == REQUEST), -1, 1)


def with_owners(found: Findings) -> Positions:
    """Return where each target starts, with any noun that の joins to it."""
    clauses, own = found.clauses, found.targets
    owners = np.maximum(own.firsts - 2, 0)
    has_owner = clauses.are("OWNER_NO").take(owners + 1, mode="clip") & clauses.is_noun.take(owners)
    has_owner &= (own.firsts > 1) & (own.forms != OWNED)
    has_owner &= clauses.word_sentences.take(owners) == clauses.word_sentences.take(own.firsts)
    return np.where(has_owner, clauses.compound_starts.take(owners), own.firsts)
