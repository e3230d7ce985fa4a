"""Where texts have people's names: by the model, and by the cues of data/grammar/names.txt.

>>> names(["土産屋さんで大野さんに会った", "紫式部の像"], only_cued=True)
[[(6, 8)], []]
"""

import re
from collections.abc import Iterator, Sequence
from unicodedata import normalize

from janlp.cleaning import name_lookup as lookup
from janlp.cleaning.guesses import LEAST, Guess, Guessed, guessed
from janlp.cleaning.name_repeats import RULES, repeats
from janlp.text.composing import with_usual_kana
from janlp.text.finders import Span
from janlp.text.folding import joined
from janlp.text.invisibles import remove_invisibles
from janlp.text.offsets import Rewrite, chain

# The least scores of the model. The first is the lowest at which about 85% of its finds are right.
_LEAST = -0.3
_LEAST_AMONG_OTHERS = -0.7  # beside other personal data; for a usual name, beside other names
_LEAST_CUED = LEAST
_LEAST_CERTAIN = -0.3  # with a cue, where all other names are to stay
_LEAST_SURE = 0.0  # for its parts to count as names too, and for a strange word in chat
_LEAST_SPEAKER = 0.3  # for です to be a cue

_ROSTER = 3  # So many doubtful names in a memo bear each other out.

_LOOK_BACK = 48
_MASKED = "\0"  # what another mask has taken
_AFTER_MASK, _BEFORE_MASK = re.compile(r"\x00[\Wの]*\Z").search, re.compile(r"\W{0,3}\x00").match
_LETTER = re.compile(r"[^\W\d_]").search
# `re` skips quickly to the first letter of a word only in a plain choice of words.
_CUES = (*RULES.HONORIFICS, *RULES.TITLES, *RULES.ROLES, *RULES.SIGNS_OF_CUES, _MASKED)
_MAY_HAVE_CUE = re.compile("|".join(map(re.escape, _CUES))).search
_NO_TEXT = re.compile("[\ud800-\udfff]")
_USUAL = dict(zip(RULES.VARIANT_KANJI, RULES.USUAL_KANJI, strict=True))
_CERTAIN = (
    RULES.name_in_form,
    RULES.card_holder,
    RULES.latin_name_with_honorific,
    RULES.latin_name_with_title,
    RULES.latin_name_with_greeting,
    RULES.familiar_name,
    RULES.familiar_name_in_hiragana,
    RULES.rare_name,
)


def names(texts: Sequence[str], *, only_cued: bool = False) -> list[list[Span]]:
    """Return the spans of the names in each text, without their honorifics and titles."""
    found: list[list[Span]] = [[] for _ in texts]
    may_have_one = _MAY_HAVE_CUE if only_cued else _LETTER
    usual = {row: own for row, text in enumerate(texts) if may_have_one((own := _usual(text)).text)}
    # To the model, what another mask has taken reads best as a number.
    readable = [own.text.replace(_MASKED, "0") for own in usual.values()]
    for (row, own), guesses in zip(usual.items(), guessed(readable), strict=True):
        if spans := _names_in(own.text, guesses, only_cued):
            found[row] = joined(own.listed_source_spans(spans))
    return found


def _usual(text: str) -> Rewrite:
    """Write `text` as the dictionary has it: 𠮷田 as 吉田, and ｽｽﾞｷ as スズキ."""
    text = _NO_TEXT.sub(_MASKED, text)
    text = RULES.unusual_kanji.sub(lambda old: _USUAL.get(old[0], normalize("NFKC", old[0])), text)
    usual = with_usual_kana(text)
    return chain(usual, remove_invisibles(usual.text))


def _names_in(text: str, model: Guessed, only_cued: bool) -> list[Span]:
    guesses = [name for guess in model.guesses if (name := _as_name(text, guess))]
    guesses += [Guess(*span, _LEAST_SPEAKER) for span in lookup.full_names(text)]
    sure = [*_certain(text), *_listed(text)] if _MAY_HAVE_CUE(text) else []
    if not (sure or guesses or _MASKED in text):
        return []
    sure += _cued(text, guesses, _LEAST_CERTAIN if only_cued else _LEAST_CUED)
    if only_cued:
        sure = [span for span in sure if not _may_be_sight(text, span)]
    guesses = [each for each in guesses if each.score > _LEAST_AMONG_OTHERS]
    guesses = [each for each in guesses if not _needs_cue(text, each)]
    is_of_people = _is_of_people(text, sure, guesses)
    likely = list(_likely(text, guesses, is_of_people))
    others = [guess[:2] for guess in likely]
    if not only_cued:
        sure += [guess[:2] for guess in likely if guess.score > _LEAST_SURE]
        others += _among_people(text, sure + others) if is_of_people else []
    if not (spans := _in_stretches(text, sure if only_cued else sure + others)):
        return []
    spans += repeats(text, spans, sure, model.word_edges())
    # Half a name is not left: with 佐藤さん goes all of 佐藤健一.
    taken = {at for span in spans for at in range(*span)}
    whole = [span for span in others if not taken.isdisjoint(range(*span))]
    spans = _in_stretches(text, spans + whole)
    readings = (RULES.reading.match(text, end) for _, end in spans)
    return spans + [each.span("name") for each in readings if each and not _is_common(each)]


def _is_of_people(text: str, sure: list[Span], guesses: list[Guess]) -> bool:
    """A ticket or a memo that names one person names others.

    So does an article, but it has the whole sentences that the model needs.
    """
    if _MASKED in text:
        return True
    if sure or any(guess.score > _LEAST_SURE for guess in guesses):
        return not RULES.article.match(text)
    ends = {guess.end for guess in guesses if RULES.after_item.match(text, guess.end)}
    return len(ends) >= _ROSTER and not (RULES.chatty.search(text) or RULES.article.match(text))


def _among_people(text: str, found: list[Span]) -> list[Span]:
    """Return the names that need neither the model nor a cue, in a text that is about people."""
    spans = list(lookup.lone_names(text))
    if _MASKED in text:
        spans += [name.span("name") for name in RULES.name_among_data.finditer(text)]
    spans += lookup.widened(text, joined(found + spans))
    return [span for span in spans if not RULES.common_word.fullmatch(text, *span)]


def _may_be_sight(text: str, name: Span) -> bool:
    """Tell whether a name with a cue is as likely a house of history's, or a shop's with さん."""
    start, end = name
    if RULES.old_house.match(text, start):
        return True
    if not RULES.said_of_shops.match(text, end):
        return False
    word = text[start:end]
    is_usual = lookup.listed(word).is_usual or (len(word) > 2 and lookup.is_name(word))
    if is_usual and RULES.kanji.match(word) and not RULES.sign_of_shop.match(text, end, end + 2):
        return False
    around = max(0, start - _LOOK_BACK), end + _LOOK_BACK
    return bool(RULES.visit.search(text, *around) and not RULES.service.search(text, *around))


def _as_name(text: str, guess: Guess) -> Guess | None:
    """Return a guess without its honorific, unless it cannot be a name."""
    name = RULES.shape_of_name.match(text, guess.start, guess.end)
    if not name or _is_common(name):
        return None
    return guess._replace(end=name.end("name"))


def _likely(text: str, guesses: list[Guess], is_of_people: bool) -> Iterator[Guess]:
    least = least_foreign = _LEAST_AMONG_OTHERS if _MASKED in text else _LEAST
    if _MASKED not in text and RULES.chatty.search(text):
        least_foreign = _LEAST_SURE
    for guess in guesses:
        start, end, score = guess
        is_foreign = RULES.foreign_word.fullmatch(text, start, end)
        if score > (least_foreign if is_foreign else least) or (
            is_of_people and _looks_like_one(text, start, end)
        ):
            yield guess


def _looks_like_one(text: str, start: int, end: int) -> bool:
    is_usual = lookup.listed(text[start:end]).is_usual or RULES.latin_name.fullmatch(
        text, start, end
    )
    return bool(is_usual and not RULES.place_ending.match(text, end))


def _needs_cue(text: str, guess: Guess) -> bool:
    start, end, score = guess
    own = lookup.listed(text[start:end])
    if own.is_word and not own.part and score <= _LEAST_SURE:
        return True
    if RULES.sign_of_shop.match(text, end) and _may_be_sight(text, (start, end)):
        return True
    if RULES.in_latin_letters.fullmatch(text, start, end):
        return not RULES.latin_and_alone.match(text, start)
    return bool(RULES.prefecture.match(text) or RULES.venue.search(text, max(0, start - 8), start))


def _certain(text: str) -> Iterator[Span]:
    for rule in _CERTAIN:
        yield from (match.span("name") for match in rule.finditer(text) if not _is_common(match))


def _listed(text: str) -> Iterator[Span]:
    for word in RULES.word_with_cue.finditer(text):
        if _is_listed_with_cue(text, *word.span()) and not _is_common(word):
            yield word.span()


def _is_listed_with_cue(text: str, start: int, end: int) -> bool:
    """The plainer the cue, the less the lists have to say."""
    word = text[start:end]
    is_introduced = _is_introduced_as_name(text, start, end)
    if not (is_introduced or _has_cue(text, Guess(start, end, _LEAST))):
        return False
    own, is_plain = lookup.listed(word), is_introduced or RULES.plain_title.match(text, end)
    if len(word) == 1:
        if lookup.listed(text[start : end + 1]).is_word:  # 多様, 神殿
            return False
        if not is_plain:
            return text.startswith("さん", end) and own.is_usual_family_name
    elif is_introduced and not own.noun and RULES.unlisted_name.fullmatch(word):
        return True
    if is_plain or RULES.form_of_address.match(text, end):
        is_usual = own.is_usual and (is_introduced or own.may_be_family_name or not own.is_word)
        return is_usual or lookup.is_name(word, or_place=True)  # 武者先生, but not 初代社長
    return bool(RULES.kanji.match(word)) and lookup.is_name(word)


def _is_introduced_as_name(text: str, start: int, end: int) -> bool:
    """担当の森です and 名前は森です leave no doubt, as 担当の森を見た would."""
    if RULES.speaking_and_greeting.match(text, end):
        return end - start > 1 and bool(lookup.listed(text[start:end]).part)
    if not RULES.end_of_name.match(text, end):
        return False
    cue = RULES.naming.search(text, max(0, start - 12), start)
    return bool(cue and (end - start > 1 or not cue["caller"]))


def _is_common(match: re.Match[str]) -> bool:
    """Tell whether a rule's name is nobody's: 店員, the 奥 of 奥様, or a house of history."""
    text, (start, end) = match.string, match.span(match.lastgroup or 0)
    if RULES.common_word.fullmatch(text, start, end) or RULES.set_address.match(text, start):
        return not RULES.self_introduction.match(text, end)
    around = max(0, start - _LOOK_BACK), end + _LOOK_BACK
    return bool(RULES.house.match(text, start) and RULES.history.search(text, *around))


def _cued(text: str, guesses: list[Guess], least: float) -> list[Span]:
    """Of the guesses that have a cue and end at one place, return the best."""
    ranked = sorted(guesses, key=lambda guess: guess.score)
    best = {each.end: each.start for each in ranked if each.score > least and _has_cue(text, each)}
    return [(start, end) for end, start in best.items()]


def _has_cue(text: str, guess: Guess) -> bool:
    start, end, score = guess
    before = text[max(0, start - _LOOK_BACK) : start]
    if RULES.sign_of_shop.match(text, end) or RULES.venue.search(before[-8:]):
        return False
    if RULES.address.match(text, end) or RULES.speaking_and_greeting.match(text, end):
        return True
    if RULES.speaking.match(text, end) and (
        score > _LEAST_SPEAKER or RULES.after_greeting.search(before)
    ):
        return True
    # A name beside an address or a phone number is that person's.
    is_beside = _AFTER_MASK(before[-4:]) or _BEFORE_MASK(text, end)
    return bool((is_beside and score > _LEAST_SURE) or RULES.introduction.search(before[-12:]))


def _in_stretches(text: str, spans: list[Span]) -> list[Span]:
    return [each.span() for span in joined(spans) for each in RULES.stretch.finditer(text, *span)]
