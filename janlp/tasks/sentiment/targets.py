"""What an opinion is about: the 朝食 of 朝食は美味しい, 美味しい朝食 and 朝食最高.

The letters are those of data/words/sentiment_grammar.txt, and N noun, V verb, A adjective,
K adjectival noun or any noun that judges, E やすい or にくい, B adverb and D numeral.
"""

import re

from janlp.tasks.sentiment.passages import Passage

REACH = 60
"""How many words away a rule looks, so that time grows in step with a text that has no stops."""

NounSpan = tuple[int, int]
"""The index of a noun phrase's first word, and of the word after its last."""

_MODIFIED = re.compile(r"S?(?:[az]|t|!t?)?(?:[AK]a?)?(?P<noun>[NG]+)(?![NG]*[KS])")
_PREDICATES = re.compile("[AKVrsp!]")
_OWN_SUBJECT = re.compile(r"x*(?:[gwmonz],?)?[BILMR]*")
_ADVERB = re.compile(r"[y&]?[NG]?[Vsp]")
# A subject also holds for what follows its own predicate, until another noun acts or is acted on.
_SHARED_SUBJECT = re.compile(
    r"""(?: [^AKVrsp!]* (?<!o)                                   # heya wa hiru demo kurai
          | [^V]* [AKEr!p] [^NGV]*                               # semakute tooi
          | [^AKVrsp!]* [Vsp] (?: [^NGV]* (?=[AK]) | (?=VE) )    # konde ite fuben
        ) .""",
    re.VERBOSE,
)
_ADVERBIAL = "BILMRx,"
_AMOUNT = re.compile("D[NG][PNc]?m?$")


def noun_phrase(roles: str, last: int) -> NounSpan | None:
    """Return the compound noun that ends at `last`, or before the など or 」 that stands there."""
    if last > 0 and roles[last] == ")":
        last = roles.rfind("(", max(0, last - REACH), last) - 1
    while last > 0 and roles[last] == "x":
        last -= 1
    if last < 0:
        return None
    first = last
    while first > 0 and roles[first] == "S":
        first -= 1
    is_compound = last > 0 and roles[last - 1 : last + 1] in ("NP", "Nf")  # 営業 + 日
    if not (is_compound or roles[first] in ("NGKA" if first < last else "NGK")):
        return None
    while first > max(0, last - REACH) and (
        roles[first - 1] in "NG" or (first > 1 and roles[first - 2 : first] in ("NS", "NK"))
    ):
        first -= 1
    first -= first > 0 and roles[first - 1 : first + 1] in ("KN", "KG")  # 閉店 + 時間
    if first and roles[first - 1] == "D" and roles[first] == "N":  # a quantity, such as 5億円
        return (first + 1, last + 1) if first < last and roles[last - 1] != "D" else None
    return first, last + 1


def subject(passage: Passage, at: int, *, takes_object: bool = False) -> NounSpan | None:
    """Return the noun phrase before the word `at` that it is said of."""
    roles = passage.roles
    is_next, is_own_clause, fallback = True, True, None
    for place in range(at - 1, max(-1, at - REACH), -1):
        role = roles[place]
        if role in ".?":
            break
        if role in "gwm":
            found = noun_phrase(roles, place - 1) if role == "w" or is_own_clause else None
            if found and not (fallback and _PREDICATES.search(roles, place, fallback[0])):
                return found
            if found:
                break
        elif role in "NG":
            if is_next and (found := noun_phrase(roles, place)):
                return found
        elif role in "on" and is_own_clause:
            found = noun_phrase(roles, place - 1)
            if found and is_next and takes_object and role == "o":
                return found
            if found and (role == "o" or (is_next and takes_object)):
                fallback = found if role == "o" and takes_object else fallback or found
        elif role in "uk":
            is_own_clause = False
        elif role == "z" and place == at - 1 and (found := noun_phrase(roles, place - 1)):
            return found
        is_next = is_next and (role in _ADVERBIAL or role in "AKeywm&")
    return fallback


def modified(passage: Passage, at: int) -> NounSpan | None:
    """Return the noun phrase that the word `at` stands before and describes."""
    roles = passage.roles
    found = _MODIFIED.match(roles, at + 1, at + REACH)
    if not found or passage.text[passage.ends[at] - 1] in "くず":
        return None
    return found.span("noun")


def with_owner(roles: str, phrase: NounSpan) -> NounSpan:
    """Widen a noun that says little by itself: バスの本数, 食べるところ."""
    first, stop = phrase
    if roles[first:stop] == "G" and first:
        if roles[first - 1] == "z" and (owner := noun_phrase(roles, first - 2)):
            return owner[0], stop
        if roles[first - 1] == "V":
            return first - 1, stop
        if roles[max(0, first - 2) : first] in ("Ns", "Np", "Vp"):
            return first - 2, stop
    return phrase


def target(passage: Passage, at: int, stop: int) -> NounSpan | None:
    """Return what the judgement from the word `at` up to `stop` is about, where that is clear."""
    roles = passage.roles
    found = subject(passage, at, takes_object=roles[at] != "A")
    between = roles[found[1] : at] if found else ""
    described = modified(passage, stop - 1)
    # 景色の良いところ is about 景色, but 福井の美味しい魚 is about 魚.
    is_owner = between == "z" and described and roles[described[0]] != "G"
    if found and _OWN_SUBJECT.fullmatch(between) and not is_owner:
        return found
    if described or not found or roles[found[1] - 1] == "K" or passage.words[at].is_feeling:
        return described
    is_adverb = _ADVERB.match(roles, stop) and roles[at] == "K"
    return found if not is_adverb and _SHARED_SUBJECT.fullmatch(between + roles[at]) else None


def listed_with(roles: str, phrase: NounSpan) -> list[NounSpan]:
    """Return `phrase` and those that are listed before it: 温泉や料理, 部屋も風呂も."""
    phrases = [phrase]
    is_also = roles[phrase[1] : phrase[1] + 1] == "m"
    while (link := phrases[0][0] - 1) > 0 and len(phrases) < REACH:
        is_link = roles[link] in "&," or (is_also and roles[link] == "m")
        before = noun_phrase(roles, link - 1) if is_link else None
        if not before or roles[before[1] - 1] not in "NG":
            break
        phrases.insert(0, with_owner(roles, before))
    return phrases


def telling_words(roles: str, thing: NounSpan | None, at: int) -> list[int]:
    """Return the words that may say what kind of thing is meant, the likeliest first."""
    places: list[int] = []
    if at > 1 and roles[at - 2 : at] in ("fg", "fw", "fm"):  # 閉まるのが早い
        places += range(at - 3, max(-1, at - 6), -1)
    if at > 1 and roles[at - 2 : at] == "Vu":  # 減りが早い, with 減り taken for a verb
        places.append(at - 2)
    amount = _AMOUNT.search(roles, max(0, at - 5), at)
    if amount and (roles[at - 1] == "m" or roles.startswith(("t", "e"), at + 1)):  # 30分待った
        places.append(amount.start() + 1)
    if thing:
        first, stop = thing
        places += range(stop - 1, first - 1, -1)
        has_owner = roles[first - 1 : first] == "z" and (roles[at] != "A" or roles[first] == "G")
        if has_owner and (owner := noun_phrase(roles, first - 2)):
            places += range(owner[1] - 1, owner[0] - 1, -1)
    return places
