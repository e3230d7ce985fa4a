"""Words that the engines cut into misleading pieces (道の駅), and answers that say nothing."""

from functools import cache
from itertools import product

from janlp.data import word_lines
from janlp.document.spellings import EXCLAMATIONS
from janlp.engines import tags

# The 土 of 5月3日(土) is not soil.
BRACKETED_SIGNS = [f"({sign})" for sign in "月火水木金土日祝株有笑"]
BRACKETED_SIGNS += [f"({day}・祝)" for day in "月火水木金土日"]
# Their numerals count nothing. Model-written.
NUMERAL_IDIOMS = """
    一石二鳥 十人十色 五十歩百歩 五分五分 四苦八苦 一期一会 一長一短 一喜一憂 一進一退
    一朝一夕 一世一代 唯一無二 二人三脚 二束三文 三日坊主 三寒四温 再三再四 四六時中
    四方八方 七転八倒 七転び八起き 八方美人 十中八九 百発百中 百戦錬磨 千差万別 千載一遇
    海千山千 一攫千金 一目瞭然 一部始終 心機一転 危機一髪 波乱万丈 二十四節気 百人一首
    四字熟語 二の次 二の足 二度手間 一点張り 十二支 七福神 五重塔 五重の塔
    三重塔 三重の塔""".split()  # noqa: SIM905

# A stock answer is one choice from each column of a row, with or without a closing です.
_NON_ANSWERS = [
    (
        "/今は/今のところ/今の所/今回は/現状",
        "/特に/とくに/特には/とくには/特段/別に/特/特に何も/何も/これといって",
        "なし/無し/ナシ/ない/無い/ありません/有りません/ございません/なかった/無かった/ありませんでした",
    ),
    (
        "/特に/とくに/特には/今は/よく/すぐには",
        "思いつかない/思いつきません/思い付かない/思い付きません/思い浮かばない/思い浮かびません"
        "/思い当たらない/思い当たりません/わからない/分からない/わかりません/分かりません",
    ),
    (
        "上記/前記/前述/上述/先述/上/前/前問/先ほど/先程/さっき/上記回答/上記内容/前の回答/以下/下記",
        "/と/に/の/を/に記載の/記載の",
        "同じ/おなじ/同様/通り/とおり/参照/記載/記入済み/回答済み",
    ),
    (
        "/特に",
        "該当/特記/特記事項/意見/コメント/回答/記載/記入",
        "なし/無し/ナシ/ありません/はありません",
    ),
    ("特に/とくに", "ない/無い", "と思う/と思います/かな/かも/ですね/ですが"),
    ("/特に/よく", "覚えて/おぼえて", "いない/ない/いません/ません"),
]


@cache
def set_words() -> dict[str, str]:
    """From each word's `match_key` to its word class."""
    listed = {word: kind for kind, *words in word_lines("set_words") for word in words}
    return (
        dict.fromkeys(NUMERAL_IDIOMS, tags.NOUN)
        | dict.fromkeys(EXCLAMATIONS, tags.ADJECTIVE)
        | listed
    )


@cache
def non_answers() -> frozenset[str]:
    """Return the stock phrases, such as 特になし, that mean no more than a blank."""
    rows = ([column.split("/") for column in row] for row in _NON_ANSWERS)
    return frozenset("".join(words) for row in rows for words in product(*row, ("", "です")))
