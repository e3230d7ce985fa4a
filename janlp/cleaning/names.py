"""Where a text has people's names.

>>> names("大野で大野さんと土産屋さんへ")
[(3, 5)]

The dictionary's 人名 tag is on many places and shops, and さん follows shops and roles too. So a
word is judged by its tag together with the words around it, which data/name_cues.txt lists.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from janlp.cleaning.name_kanji import RARE_KANJI, with_usual_kanji
from janlp.text.characters import KANJI
from janlp.text.finders import Span
from janlp.tokenizer import Token, Tokenizer

_KATAKANA = "ァ-ヺーｦ-ﾟ"
_LATIN_WORD = "[A-ZＡ-Ｚ][a-zａ-ｚ]{1,20}"
_KATAKANA_RUN = re.compile(f"[{_KATAKANA}]+")
_RARE = re.compile(f"[{RARE_KANJI}]")
_SHOP = ".+[寺荘亭苑堂店館社]|.{2,}園|(?![土古守照森中仲高]屋).+屋"
# The last kanji of a trade or a kind of person: 宿屋さん, 新婦さん.
_TRADE = "屋家者員師士手主長人客方係生医婦夫民社店所役殿皆達閣苑"
_LOOK_BACK = 16
_LONGEST_GIVEN_NAME = 3
# Katakana this long is seldom taken for a name by chance.
_TELLING_LENGTH = 5

# Each word becomes one letter, so that the shape of a name is a regular expression.
_PERSON_LETTERS = {"姓": "S", "名": "G", "一般": "F"}
# S is a surname, G a given name, F another name, P a place, R another proper noun, K unknown
# katakana, j a noun of one kanji, N another short noun, and _ a space.
_SHAPES = re.compile(
    r"(?:[SGF]|[PK](?=_?j?G)|j(?=G)|K(?=F))(?:[SGF]|(?<!G)j(?=G)|(?<!G)_[GF]|K)*|jj(?![SGj])|[PRKNj]"
)
_DOTTED = re.compile(
    rf"(?<![{_KATAKANA}])[{_KATAKANA}]++(?:[・･=＝](?:[A-Z][.・])?[{_KATAKANA}]++)+"
)


class _Cues:
    """The listed words, as sets and as patterns for what stands before and after a name."""

    def __init__(self) -> None:
        listed: defaultdict[str, list[str]] = defaultdict(list)
        path = Path(__file__).parents[1] / "data" / "words" / "name_cues.txt"
        for line in path.read_text(encoding="utf-8").splitlines():
            kind, *words = line.split()
            listed[kind] += words
        any_of = {kind: "|".join(sorted(words, key=len)[::-1]) for kind, words in listed.items()}
        honorific, title, facility = any_of["honorific"], any_of["title"], any_of["facility"]
        self.places, self.nobody = set(listed["place"]), set(listed["nobody"])
        self.short_surnames = set(listed["surname"])
        self.roles = {*listed["role"], *listed["title"]}
        self.endings = {*listed["honorific"], *listed["title"], *listed["person"]}
        self.facilities = set(listed["facility"])
        # Not 様々 or 様子.
        polite = rf"[ 　]?(?:{honorific})(?![々子式])"
        named = rf"{polite}|[ 　]?[元前新副]?(?:{title})|と(?:申し|もうし)"
        self.polite = re.compile(polite).match
        self.honoured = re.compile(rf"{named}|という(?:方|人|者|名|担当|スタッフ|店員)").match
        self.is_shop = re.compile(
            r"氏(?:遺跡|邸|庭園|館)|(?:さん|様)(?:[にで](?:宿泊|泊ま)|で(?:食|買|購入|ランチ|昼食|夕食))"
        ).match
        self.in_shop = re.compile(rf"(?:{any_of['venue']})[「(（]?\Z").search
        self.given_name = re.compile(
            rf"[ 　]?([{KANJI}]{{1,3}}?|[{_KATAKANA}]{{2,5}}?"
            r"|(?![のとはがにでをへもや]|から|さん|って)"
            rf"[ぁ-ゖ]{{2,4}}?[{KANJI}]??)(?={named}|です)"
        ).match
        self.facility = re.compile(facility).match
        self.introduced = re.compile(rf"(?:{any_of['role']})(?:の|[・:： 　]+)?\Z").search
        deed, goods = f"[おご]?(?:{any_of['deed']})", f"[おご]?(?:{any_of['goods']})"
        self.speaks = re.compile(rf"です|でございます|(?:[がはにへ]|から|より|まで)?{deed}").match
        # No place does these: 宮崎が対応します, and a greeting.
        self.is_at_work = re.compile(
            rf"(?:[がは]|から|より){deed}(?:[しりい]ま|いたし|致し|させて|中)"
            r"|です[。、！!\s]{0,3}(?:いつも|お世話|お疲れ|おつかれ|よろしく|宜しく)"
        ).match
        self.is_speaker = re.compile(r"(?<![^\n])(?:\w++ ?[:：]|[(（]\w++[)）])").match
        self.located = re.compile(
            r"で(?![すしご])|へ[行向]|[にへ](?:行|来|着|宿?泊|住|寄|あ[るり])|から(?:来|[のは]?[車電バ])"
            r"|まで(?![。\sおご]|どうぞ|\Z)"
            rf"|を(?:訪|観光|散策|食べ|買)|(?:の|とい[うっ]た?){goods}"
            r"|[がはも]、?(?:とても)?(?:きれい|綺麗|美味|おいし|うま[いか]|旨|立派|食べた[いか]|売)"
        ).match
        given = rf"[{KANJI}]{{1,4}}|[{_KATAKANA}]{{2,10}}"
        either = rf"(?:{given})(?:[ 　]?(?:{given}))?|[ぁ-ゖ]{{2,6}}(?:[ 　][ぁ-ゖ]{{2,6}})?"
        latin = rf"{_LATIN_WORD}(?: {_LATIN_WORD}){{0,2}}"
        self.by_form = [
            re.compile(pattern)
            for pattern in (
                # A field of a form.
                rf"(?:氏名|お名前|(?<![の{KANJI}])名前|者名|名義|フリガナ|ふりがな|担当者?)"
                rf"(?:[:：】\]][ 　]*+)({either}|{latin})(?<!様)(?<!さん)"
                rf"(?<![部課係])(?![{KANJI}])",
                rf"(?<![A-Za-z])({latin})(?= ?(?:さん|様|さま|氏|くん|先生|と申し))",
                rf"\b(?:Mr|Mrs|Ms|Dr)\.? ({latin})",
                # Children's names, which the dictionary often lacks or takes for other words.
                rf"(?<![{KANJI}{_KATAKANA}お])([{KANJI}]{{1,4}}|[{_KATAKANA}]{{2,6}})"
                r"(?=くん|ちゃん(?![とこぽ])|と申し|さん ?[(（][0-9０-９]{2}[歳才)）])",
                r"(?:^|(?<=[\W\0のとはがも]))((?![のとはがお])[ぁ-ゖ]{2,3})(?=くん(?![だで])|ちゃん(?![とこぽだで]))",
            )
        ]


@cache
def _tools() -> tuple[Tokenizer, _Cues]:
    # One dictionary, whatever an analyzer uses: a text is then masked alike in every command.
    return Tokenizer(), _Cues()


@lru_cache(maxsize=1 << 14)
def _can_be_surname(word: str) -> bool:
    """Tell whether the dictionary also has `word`, which it took for a place or a thing, as one."""
    tokenizer, cues = _tools()
    if len(word) == 1:  # Nearly every kanji is somebody's surname.
        return word in cues.short_surnames
    first = tokenizer.tokenize(f"{word}太郎さん")[0]
    return first.surface == word and "姓" in first.pos


def names(text: str) -> list[Span]:
    """Return the spans of the names in `text`, without their honorifics and titles."""
    tokenizer, cues = _tools()
    # A blanked part ends a word as a comma does, and bytes that are no text cannot be analyzed.
    usual = with_usual_kanji(re.sub("[\0\ud800-\udfff]", "、", text))
    text = usual.text
    tokens = tokenizer.tokenize(text)
    spans = [*_by_words(text, tokens, cues), *_dotted(text, tokens, cues), *_by_form(text, cues)]
    spans += _with_rare_kanji(text, tokens, cues)
    if spans and usual.shifts:
        starts, ends = usual.source_spans(*np.array(spans).T)
        spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _by_form(text: str, cues: _Cues) -> Iterator[Span]:
    for pattern in cues.by_form:
        for match in pattern.finditer(text):
            if match[1] not in cues.nobody and match[1] not in cues.roles:
                yield match.span(1)


def _with_rare_kanji(text: str, tokens: list[Token], cues: _Cues) -> Iterator[Span]:
    """Find names that the dictionary cannot know, by a sign of a person after them."""
    if not _RARE.search(text):
        return
    for before, word in pairwise([None, *tokens]):
        if not _RARE.search(word.surface):
            continue
        start = word.start
        if before and before.end == start and _letter(before) in "jSGF":
            start = before.start
        for end in range(word.end, word.end + _LONGEST_GIVEN_NAME + 2):
            if cues.honoured(text, end) or cues.is_at_work(text, end):
                if text[end - 1] not in _TRADE:
                    yield start, end
                break
            if not re.match(f"[{KANJI} 　]", text[end : end + 1]):
                break


def _dotted(text: str, tokens: list[Token], cues: _Cues) -> Iterator[Span]:
    """Find names such as ジョン・スミス, of which the dictionary may know only one part."""
    known = {
        each.start for each in tokens if "人名" in each.pos and each.surface not in cues.places
    }
    plain = {
        (each.start, each.end) for each in tokens if "普通名詞" in each.pos and not each.is_oov
    }
    for match in _DOTTED.finditer(text):
        parts = [part.span() for part in _KATAKANA_RUN.finditer(text, *match.span())]
        people = sum(not known.isdisjoint(range(*part)) for part in parts)
        # A title, such as ジョン・ビッグ・ショー, is mostly ordinary words.
        is_known = people >= max(1, len(plain.intersection(parts)))
        if cues.honoured(text, match.end()) or (is_known and not cues.facility(text, match.end())):
            yield match.span()


def _by_words(text: str, tokens: list[Token], cues: _Cues) -> Iterator[Span]:
    words = list(_with_spaces(text, tokens))
    letters = "".join(map(_letter, words))
    sure: set[str] = set()
    last_end = -2
    doubtful: list[Span] = []
    for shape in _SHAPES.finditer(letters):
        first, stop = shape.span()
        first, stop = _whole_name(words, letters, first, stop, cues)
        start, end = words[first].start, words[stop - 1].end
        if letters[first] in "SP" and (longer := _before_honorific(text, words[first], cues)):
            yield start, longer
            continue
        before = words[first - 1] if first else None
        after = words[stop] if stop < len(words) else None
        verdict = _judge(text, words[first:stop], before, after, cues)
        if verdict is None and start == last_end + 1 and text[last_end] in "・と／/":
            # The next of a list: 山崎・中川.
            verdict = letters[first] in "SP" and _can_be_surname(text[start:end])
            verdict = (verdict and not cues.facility(text, end)) or None
        if verdict:
            last_end = end
            sure.update(word.surface for word in words[first:stop])
            yield start, end
        elif verdict is None:
            doubtful.append((start, end))
    # Once a text has called someone 山口さん, its other 山口 is that person too.
    yield from (
        (start, end)
        for start, end in doubtful
        if text[start:end] in sure and not cues.located(text, end)
    )


def _judge(
    text: str, name: list[Token], before: Token | None, after: Token | None, cues: _Cues
) -> bool | None:
    """Tell whether these words are a name, or return None if nothing beside them shows it."""
    start, end = name[0].start, name[-1].end
    written, is_tagged = text[start:end], any("人名" in word.pos for word in name)
    is_katakana = bool(_KATAKANA_RUN.fullmatch(written))
    # The dictionary cuts katakana that it lacks into scraps, many of which are names.
    is_scraps = is_katakana and len(name) > 1 and "姓" not in name[0].pos
    # 駅チカ is a noun and a given name, as 沖玲奈 may be.
    is_chance = name[0].upos != "PROPN" and not re.fullmatch(f"[{KANJI}]{{3,}}", written)
    is_whole = len(name) > 1 and is_tagged and not (is_scraps or is_chance)
    is_introduced = bool(cues.introduced(text, max(0, start - _LOOK_BACK), start))
    if written in cues.nobody:
        return is_introduced and "名" in name[0].pos
    if cues.is_shop(text, end) or text[start : end + 1] in cues.nobody:
        return False
    is_in_shop = not is_whole and cues.in_shop(text, max(0, start - _LOOK_BACK), start)
    if is_in_shop or re.fullmatch("[A-ZＡ-Ｚ]", written):
        return False
    if cues.is_at_work(text, end) and (is_tagged or _can_be_surname(written)):
        return True
    if not is_tagged and len(name) > 1:  # kanji that make no word: 柚季さん
        return bool(
            cues.polite(text, end) and written[-1] not in _TRADE and not _is_modifier(before)
        )
    if not is_tagged:
        return _judge_untagged(text, name[0], before, after, is_introduced, cues)
    if not is_whole and re.fullmatch(_SHOP, written):
        return False
    if cues.honoured(text, end):
        return True
    if name[-1].surface in cues.facilities and len(name) > 1 and not is_introduced:
        return None  # 荒島岳
    is_telling = is_whole or (is_katakana and not is_scraps and len(written) >= _TELLING_LENGTH)
    is_telling = is_telling and written not in cues.places
    if after and _is_noun(after) and after.surface not in cues.endings:
        return is_telling and not cues.facility(text, end)  # 吉田食堂 and 吉川なす are things
    if is_whole or is_introduced:
        return True
    if len(name) > 1 or written in cues.places or (_is_modifier(before) and not is_katakana):
        return None
    if cues.speaks(text, end) and "姓" in name[0].pos:
        return True
    if cues.is_speaker(text, start) or (start and cues.is_speaker(text, start - 1)):
        return True
    # Alone, 森, ゆり and カツ are more often ordinary words.
    is_weak = len(written) == 1 + is_katakana or re.fullmatch("[ぁ-ゖ]+", written)
    return None if is_weak or cues.located(text, end) else True


def _judge_untagged(
    text: str,
    word: Token,
    before: Token | None,
    after: Token | None,
    is_introduced: bool,
    cues: _Cues,
) -> bool | None:
    """Judge a word that the dictionary took for a place or a thing, or does not know."""
    is_place, end = "地名" in word.pos, word.end
    if "国" in word.pos or word.surface in cues.roles or re.fullmatch(_SHOP, word.surface):
        return False
    if before and before.surface == "お":  # お伊勢さん
        return False
    if cues.polite(text, end) and (is_place or word.is_oov):
        return True
    if _is_modifier(before) and not is_introduced:
        return None
    if cues.honoured(text, end):
        return (
            word.is_oov or (is_introduced and word.upos == "PROPN") or _can_be_surname(word.surface)
        )
    speaks = cues.speaks(text, end)
    if not speaks and (_is_noun(after) or cues.located(text, end)):
        return None
    acts = is_place and word.surface not in cues.places and (speaks or text[end : end + 1] == "が")
    is_cued = acts or (is_introduced and (is_place or speaks))
    return bool(is_cued and _can_be_surname(word.surface)) or None


def _before_honorific(text: str, surname: Token, cues: _Cues) -> int | None:
    """Return where a full name ends whose given name is any word: 田中ひかりさん, 田中 優希です."""
    if cues.honoured(text, surname.end) or not (match := cues.given_name(text, surname.end)):
        return None
    given = match[1]
    is_other = given in cues.roles or given in cues.endings or cues.facility(given)
    if is_other or given.endswith(tuple(cues.facilities)) or surname.surface in cues.nobody:
        return None
    is_sure = "姓" in surname.pos and surname.surface not in cues.places
    if is_sure or (cues.honoured(text, match.end()) and _can_be_surname(surname.surface)):
        return match.end()
    return None


def _whole_name(words: list[Token], letters: str, first: int, stop: int, cues: _Cues) -> Span:
    """Take in the rest of a name that the dictionary lacks, and has cut into other words."""
    if letters[first] in "SGF" and _KATAKANA_RUN.fullmatch(words[first].surface):
        while first and _is_scrap(words[first - 1]):
            first -= 1
        while stop < len(words) and _is_scrap(words[stop]):
            stop += 1
    if letters[first] != "S":
        return first, stop
    length = sum(len(word.surface) for word in words[first + 1 : stop])
    while stop < len(words) and letters[stop] in "jGSP":
        word = words[stop].surface
        length += len(word)
        is_other = word in cues.endings or word in cues.facilities
        if is_other or length > _LONGEST_GIVEN_NAME:
            break
        stop += 1
    is_cut = first and letters[first - 1] == "j" and len(words[first].surface) == 1 and length
    return first - bool(is_cut), stop


def _is_scrap(word: Token) -> bool:
    return len(word.surface) <= 2 and bool(_KATAKANA_RUN.fullmatch(word.surface))


def _with_spaces(text: str, tokens: list[Token]) -> Iterator[Token]:
    """Yield the tokens, and one for each gap between them."""
    position = 0
    for token in tokens:
        if token.start > position:
            gap = text[position : token.start]
            yield token._replace(surface=gap, start=position, end=token.start, pos=("空白",))
        yield token
        position = token.end


def _letter(word: Token) -> str:
    surface, pos = word.surface, word.pos
    if surface in (" ", "　"):
        return "_"
    if "人名" in pos:
        return _PERSON_LETTERS[pos[3]]
    if "地名" in pos:
        return "P"
    if "固有名詞" in pos:
        return "R"
    is_kanji = len(surface) == 1 and "一" <= surface <= "龥" and surface not in "様氏君殿"
    if is_kanji and pos[0] in ("名詞", "接尾辞", "接頭辞", "記号"):
        return "j"
    if pos[0] == "名詞" and re.fullmatch("[一-龥々]{2,3}|[ぁ-ゖ]{3,4}", surface):
        return "N"
    return "K" if word.is_oov and re.fullmatch(f"[{_KATAKANA}]+", surface) else "."


def _is_modifier(word: Token | None) -> bool:
    """Tell whether `word` makes a compound with the next one, which 昨日 does not."""
    if word is None or "副詞可能" in word.pos:
        return False
    return _is_noun(word) or word.pos[0] == "接頭辞"


def _is_noun(word: Token | None) -> bool:
    return word is not None and word.pos[0] in ("名詞", "接尾辞") and word.upos != "NUM"
