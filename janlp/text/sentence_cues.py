"""The signs that a sentence ends or goes on, as regular expressions.

Those named AFTER_ are matched at a position and look back; the others look ahead. Each looks a
bounded way or reads a run once, which keeps splitting linear.
"""

from janlp.text import faces
from janlp.text.characters import (
    CLEAR_STOPS,
    EXCLAMATIONS,
    FULL_STOPS,
    HIRAGANA,
    KANJI,
    KATAKANA,
    LINE_BREAKS,
)


def _after(words: str) -> str:
    """Look back for one of the words. `re` takes only one length in each look-behind."""
    by_length: dict[int, list[str]] = {}
    for word in words.split():
        by_length.setdefault(len(word), []).append(word)
    looks = (f"(?<={'|'.join(group)})" for group in by_length.values())
    return f"(?:{'|'.join(looks)})"


# Marks

PERIODS = ".．"
STOPS = CLEAR_STOPS + PERIODS
ELLIPSES = "…‥・.．"
_ORNAMENTS = "♪♫♬☆★…‥"
PICTURES = "\u2600-\u27bf\u2b50\u2b55\U0001f000-\U0001faff"
_PAIRS = [("「｢", "」｣"), ("『", "』"), ("（(", "）)"), ("【", "】"), (r"［\[", r"］\]")]
_PAIRS += [("〈", "〉"), ("《", "》"), ("〔", "〕"), ("“〝", "”〟〞")]
_OPENERS = "".join(openers for openers, _ in _PAIRS)
_CLOSERS = "".join(closers for _, closers in _PAIRS)
_SPACE = rf"[^\S{LINE_BREAKS}]"
_BREAK = rf"(?:\r\n|[{LINE_BREAKS}])"
LINE_END = rf"{_SPACE}*+(?:[{LINE_BREAKS}]|\Z)"
_NOUN = f"{KANJI}{KATAKANA}A-Za-z0-9Ａ-Ｚａ-ｚ０-９"

MOOD = (
    r"[(（](?:[苦爆微]?笑い?|[号]?泣き?|[冷滝]?汗|涙|怒|爆|照れ?|喜|驚|謎)(?:[)）]|(?!\S))"
    rf"|{faces.FACE}"
)
_LAUGH = r"[wｗ]++(?![A-Za-z0-9ａ-ｚ]|[.．][a-zａ-ｚ])"
# All that still belongs to a sentence after its first closing mark.
TAIL = (
    r"(?:(?![ぁ-ぷべ-ん一-龥\n])"  # Most places fail here, which is quick.
    rf"(?:[{FULL_STOPS}{EXCLAMATIONS}{_CLOSERS}♪\ufe0e\ufe0f\u200d\U000e0020-\U000e007f]++"
    rf"|[{PICTURES}](?<![☆★☐-☒✓✔❶-➓➔-➿])|[☆★]++(?![{_NOUN}])|(?<=[{HIRAGANA}])[☆★]++"
    r"|(?<!。)[…‥]++|[…‥]++(?![\w「])"
    rf"|[{PERIODS}]++(?![A-Za-z])|・{{2,}}+|･{{2,}}+|{_LAUGH}|{MOOD}|[\"'’](?=\s|\Z)"
    r"|[\[［](?:注釈? ?)?\d{1,3}[\]］]|[(（][注※*＊]\d{0,3}[)）]"
    rf"|(?:[(（【][^()（）【】{STOPS}{LINE_BREAKS}]{{1,30}}+[)）】]|[^\w\s]{{1,8}}+)(?={LINE_END})"
    rf"|{_SPACE}(?=(?:[{PICTURES}\ufe0f]{{1,20}}+|{MOOD}){LINE_END})))*+"
)

# Lines

ITEM = (
    r"[・･•◦‣■□◆◇●○◎▼▽▲△▶►★☆※＊*#＃>＞→⇒【＜<①-⑳❶-➓✓✔✅☐-☒|│┃━─=＝]|[\-－−–+]\D"
    r"|[(（]?(?:\d{1,3}|[A-Za-zａ-ｚア-ン])[)）]|(?:\d{1,3}|[A-ZＱＡ]\d{0,2})[.．、](?!\d)"
    r"|\d{1,2}(?:[.\-]\d{1,2}){1,3}\s|第[\d一二三四五六七八九十]{1,4}[章節条項位回話][\s:：]"
    rf"|[^\s:：、。]{{1,12}}+{_SPACE}?(?:：|:(?!//))(?!(?<=\d.)\d)"
)


def _bracketed(openers: str, closers: str, depth: int = 3) -> str:
    """Match from after an opener to its closer. A new paragraph or item gives the search up."""
    inner = rf"|[{openers}]{_bracketed(openers, closers, depth - 1)}" if depth > 1 else ""
    line = rf"(?:[^{openers}{closers}{LINE_BREAKS}]++{inner})*+"
    if depth < 3:
        return rf"{line}[{closers}]"
    return rf"{line}(?:{_BREAK}(?![\s・■●※]|\d{{1,2}}[.)．）]){line}){{0,8}}+[{closers}]"


_BRACKETS = [rf"[{pair[0]}]{_bracketed(*pair)}" for pair in _PAIRS]
_BRACKETS.append(rf'"(?<![A-Za-z0-9{STOPS}]")[^"{LINE_BREAKS}]{{1,300}}+"')
BRACKETED = "|".join(_BRACKETS)

_NAMES = (
    "モーニング娘。 モー娘。 カントリー娘。 ココナッツ娘。 ゲスの極み乙女。 "
    "ほっしゃん。 君の名は。 いいひと。 バクマン。 "
    "Yahoo! YAHOO! Yahoo！ Ｙａｈｏｏ！ ヤフー! ヤフー！ ヤフオク! ヤフオク！ "
    "BookLive! スカパー! スカパー！ けいおん! けいおん！ ラブライブ! ラブライブ！ ハイキュー!! "
    "ハイキュー！！ アイドリング!!! アイドリング！！！ アイカツ! アイカツ！ "
    "よつばと! よつばと！ バンドリ! バンドリ！ Hey! Say! Wham! Jeopardy!"
)
AFTER_NAME = _after(_NAMES)
_NAME_ENDS = "".join(sorted({name[-2] for name in _NAMES.split() if name[-1] == "。"}))

_FINAL_FORMS = (
    "です ます でした ました ません ください 下さい でしょう ましょう ですね ですよ ますね ますよ"
)
AFTER_POLITE_END = _after(f"{_FINAL_FORMS} ですか ますか ありがとう") + f"|(?<=[{HIRAGANA}]笑)"

# What follows

_SAYING = "[言云思書聞答述語話考感尋訊叫呼問笑頼願驚喜怒]|い[いっわえ]|おっしゃ|つぶや"
OPENING_WORD = "そして|しかし|[そこ](?:[れのこ]|んな)|また|ただ|だから|だが|でも、|[彼私僕]|今日"
_SIGN_NOUNS = "マーク|アイコン|ボタン|印[をがはの]"  # ☆マーク, いいね！ボタン
# No sentence starts like this, even after a full stop.
CONTINUES = (
    rf"[、，,を]|(?:[はのにへ]|と(?=[{KATAKANA}]))[{_NOUN}、]"
    rf"|{_SPACE}?[…―]{{0,4}}(?:と|って|なんて|などと)(?!いって[もい]|言っても|いえ|[言云]う[のこわ訳事])(?:{_SAYING})"
    rf"|{_SPACE}?(?:と|って)いう(?!こと[では]|わけ|訳|の[もは]|か|より|と)|とのこと"
)
# Nor like this, after a weaker mark. The words that only look like a particle are left out.
PARTICLE = (
    rf"{CONTINUES}|と(?!ころ|ても|っても|にかく|りあえ|もかく|もあれ|くに|きどき|きに|うとう|んでも|って"
    r"|はいえ|は言え|いうこと[でな]|いうわけ|いうのも|な[りる]|もだち)"
    r"|って(?!か|ゆ)|っぽ|っつ|など|なんて(?!いう[かの]|こった)|なんぞ|みたい|的|です(?!が|から|ので)|でし[たょ]"
    r"|だ(?:と|った|そう|ろう)(?!し|す|ら)|くらい|ぐらい|ばかり|以外|より[、も]"
    rf"|{_SIGN_NOUNS}"
    rf"|(?:[がはのにへもやな]|で[はの]?|から|まで|に[はも]|より)(?![{HIRAGANA}ー～〜{STOPS}])(?<!では)"
    r"(?!(?<=[でな])[、，])|の(?:よう|ほう|こと|とき|お|ご)|に(?:な[っらりる]|し[てた]|つい|よ[っるり])"
    r"|が(?:あ[っりる]|い[いる]|お|でき)|[）)」』/／~～〜=＝:：・･]"
)

QUOTED_BELOW = rf"{_BREAK}{_SPACE}?(?:と|って)(?:{_SAYING}|いう(?!こと|わけ|の|か))"
QUOTING = rf"{_SPACE}?(?:{PARTICLE}|[とがはのにをもでへや](?!も[、し]|っぱ|がて|う)|[(（{STOPS}])"
ENGLISH_START = r" ++[A-Z][a-z ]"
FRESH_START = (
    rf"{_SPACE}++(?!{faces.MAY_START})"
    rf"(?:[{KANJI}{KATAKANA}]|{OPENING_WORD}|[あおごすよ][{HIRAGANA}{KANJI}])"
)
# A query in a URL, an operator, or English that goes on in lower case.
INSIDE_LATIN = r"(?<=[!-~][!?])(?:[!-@\[-~]|[A-Z](?![a-z]*+\s)| [a-z])|=|[A-Za-zａ-ｚ_]{1,30}+[=＝]"
PERIOD_INSIDE = (
    r"(?<=\d).\d|(?<=\d)\.\S|(?<=\s)|(?<=[Ａ-Ｚ])(?<![Ａ-Ｚ]{2})|\.[A-Za-z0-9_/\\,\-]|.[ａ-ｚ]"
    r"|(?<=[A-Za-zＡ-Ｚａ-ｚ０-９＿]).[A-Za-zＡ-Ｚ０-９＿]"
    r"|(?<=[!-~])\.(?: ++[a-z]|[がはのにをともでへや])"
)

# What precedes

_GREETINGS = "こんにちは こんばんは こんちは ありがと どうも またね ではでは それでは"
AFTER_PARTICLE = rf"(?<=[はがをにのともへや、，,])(?<!かも)(?!{_after(_GREETINGS)})"
AFTER_PREDICATE = (
    rf"(?<=[たいうるねよなわぞぜかんすー～〜っぁ])(?<=[{HIRAGANA}].|.[いるた])"
    rf"|{_after(_GREETINGS)}"
)
AFTER_KANA = rf"(?<=[{HIRAGANA}～〜])(?<!な)|(?<=[{HIRAGANA}]ー)"
FEELING = (
    r"[☹☺♡♥✨❗❓❣❤\U0001f44d\U0001f44f\U0001f493-\U0001f49f\U0001f4a2\U0001f4a6"
    r"\U0001f389\U0001f600-\U0001f64f\U0001f910-\U0001f917\U0001f920-\U0001f92f\U0001f970-\U0001f97a]"
)
ABBREVIATION = (
    r"(?<![A-Za-z])(?:[A-Za-z]|Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Co|Ltd|Inc|Corp|No|no|Vol|vol|Ver|ver"
    r"|Fig|fig|Eq|Ph|pp|vs|VS|cf|al|feat|ft|approx|Dept|Ave|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\Z"
)
# A numbered list on one line: 1. 安い 2. 早い
FIRST_ITEM = r"\d{1,2}[.．](?!\d)"
NEXT_ITEM = r"(?<=[^\0-\x7f])[ 　]\d{1,2}[.．][ 　]?[^\d\s]"
LIST_NUMBER = (
    r"[第QAＱＡ問図表※注]?\d{1,3}(?:[.．\-]\d{1,3}){0,3}"
    r"|[A-Za-zＡ-Ｚａ-ｚア-ン]|[IVXivx]{1,4}|[一二三四五六七八九十]{1,3}"
)

# Wrapped lines

# The lengths, in characters, at which mail programs and page layouts break lines.
FULL_LINE = range(20, 101)

_NOT_CONNECTIVES = (
    f"{_GREETINGS} "
    "とは について はじめに 初めに おわりに 終わりに 最後に さいごに こと もの あと ひと なの "
    "たの るの いの かも よろしく 宜しく なし すべて 全て まして ども もも 様へ さんへ 様、 "
    "さん、 さま、 各位、 藤岡弘、"
)
_MODIFIERS = "いただいた 頂いた いただく 頂く いただける 的な"
_CONNECTIVES = (
    "から けど けれど ながら ため 次第 つつ より たり たら なら ずに なく べく および 及び 又は "
    "という といった ような ように おり あり なり いただき 頂き つき 際 場合 上で "
    "しく 無く 多く 良く 高く 安く 広く 狭く 悪く 早く 遅く やすく にくく づらく "
    f"関する 対する おける による {_MODIFIERS}"
)
AFTER_CONNECTIVE = (
    rf"(?:(?<=[、，,をがはにでとのもへやてば])|(?<=[{KANJI}いるすたうだけ]し)|{_after(_CONNECTIVES)})"
    rf"(?!{_after(_NOT_CONNECTIVES)})"
)
# These also end messages that have no stops: 待ってて, 明日行くから.
AFTER_LOOSE_CONNECTIVE = (
    _after(f"て で と に へ の も や し ば から けど {_MODIFIERS}") + "(?<!ので|くて|れば)"
)
AFTER_HEADLINE_PARTICLE = "(?<=[にへもとでし])(?<!ので)"
LEADS_TO_SPEECH = r"(?<![にへも])\s++「"
# The rest of a sentence, over a few lines at most.
_REST = rf"(?:[^。！？!?{LINE_BREAKS}]{{1,150}}+{_BREAK}?){{1,8}}?"
_POLITE = _after(f"{_FINAL_FORMS} ですか ますか ましたか ませんか でしょうか ませ")
FORMAL_END = rf"{_REST}(?:。|{_POLITE})"
POLITE_END = rf"{_REST}{_POLITE}"
AFTER_POLITE_SENTENCE = rf"{_POLITE}[。？]"
HONORIFIC = (
    "いたし|致し|くださ|下さ|ござい|申し[上あ]げ|おりま|いただ[きけい]|頂[きけい戴]|存じ|でしょうか"
    f"|幸いです|[おご][{KANJI}]{{1,2}}[{HIRAGANA}]{{0,2}}しま"
)

# A polite sentence also goes on after these, which end a note or a heading just as well.
_TIMES = (
    "後日 本日 明日 昨日 今日 先日 当日 前日 翌日 近日 毎日 今週 来週 先週 毎週 今月 来月 先月 "
    "毎月 今年 来年 昨年 毎年 今朝 今夜 昨夜 現在 今後 今回 次回 前回 先般 過日 この度 このたび "
    "以降 以来"
)
_ADVERBS = (
    "至急 再度 一度 別途 早速 急遽 順次 随時 適宜 直接 一旦 極力 是非 何卒 大変 少々 若干 多少 "
    "一切 全く 一層 当面 当分 常時 原則 通常 万一 万が一 無事 多数 一部 少し もう まだ まず また "
    "なお ぜひ どうぞ どうか なにとぞ よろしく 宜しく 必ず 取り急ぎ 引き続き あらかじめ 予め "
    "あいにく しばらく なるべく ようやく おそらく ただいま ただ今 只今 いったん たいへん かなり "
    "やや ずいぶん すぐ よく たくさん ほぼ しっかり ゆっくり ちょうど もちろん そろそろ いろいろ "
    "色々 すべて 全て ほど 程 くらい ぐらい だけ しか など 等 ごろ 頃 ずつ とおり 通り うえ "
    "ところ まま よう 限り ず あらゆる 伴い 従い 基づき 応じ 除き 含め 受け 加え 向け 比べ でき "
    "ちょっと 結構 明朝 とか 何か 午前 午後 おおむね 概ね あまり とくに わざわざ さっそく くれぐれ "
    "先ほど 後ほど のちほど 今一度 最近 普段 早々 即日 後程 先程 実際 全部 各自 "
    "変わらぬ 更なる さらなる 弊社 当社 御社 貴社 当店 私ども"
)
_COUNTERS = "日時分月年間週回度名人件部点個枚通台本冊円%％"
_ADVERB_ENDS = "".join(sorted({word[-1] for word in f"{_TIMES} {_ADVERBS}".split()}))
MAY_LEAD_ON = rf"(?<=[{HIRAGANA}{_ADVERB_ENDS}{_COUNTERS}上内後中])\s++{POLITE_END}"
AFTER_ADVERB = (
    _after(f"{_TIMES} {_ADVERBS}") + rf"|(?<=[{_NOUN}ーきさろんうめ]な)|(?<=れいな|[{KANJI}]かな)"
)
# Alone on its line, 5月1日 or 確認後 is a heading. In 締切は5月1日 it may be the predicate.
QUANTITY_IN_CLAUSE = (
    rf"(?:[をにでへも、]|から|より|まで|{_TIMES.replace(' ', '|')})[^{HIRAGANA}]{{0,10}}"
    rf"(?:[\d一二三四五六七八九十数][かヶカ]?[{_COUNTERS}]{{1,2}}(?:以上|以内)?|[後中])\Z"
)
AFTER_PLAIN_FORM = (
    rf"(?<=[{KANJI}{HIRAGANA}][たるうだ]|[{KANJI}][いくぐつむぶ]|[しなきさかす]い)"
    r"(?<![だ下]さい|.願い)"
)
# Nouns that need the clause before them.
DEPENDENT_NOUN = (
    r"(?:予定|見込み|所存|次第|はず|つもり|もの|こと|ところ)[でとにがはをも]"
    r"|(?:場合|際|とき|時)[はにの、]|(?:必要|可能性|恐れ|おそれ|場合)[がも](?:あり|ござ)"
    r"|旨|件[でにはの、]|ため[、にの]|よう[、にでおご]|方[はにがへも]|[点上][でをが、]"
    r"|(?:とおり|通り)[、でに]"
)
# With no subject of its own, 昨日届いた describes the noun below it. 楽しかった is a remark.
BARE_MODIFIER = r"[^がはも、]+(?<!かった|[てで]い[るた]|.思う)"
DESCRIBED_NOUN = rf"[おご]?[{_NOUN}ー]{{1,10}}+[をがのはにで]{_BREAK}?{_REST}。"
# A how-to or a question as a heading: パスワードを変更する, ログインできない.
PLAIN_HEADING = r"を[^、]*[るうくぐつむぶ]\Z|(?:ない|たい|ほしい|欲しい|違い|扱い|祝い|舞い|払い)\Z"
NEW_THOUGHT = "また[、，]|そして|しかし|ただ[、し]|あと[、は]|でも|それ[にとで]|なお[、，]"
# How a line starts when the break before it fell inside a phrase or a word.
FRAGMENT = (
    rf"{CONTINUES}|[{FULL_STOPS}{_CLOSERS}ぁぃぅぇぉっゃゅょんァィゥェォッャュョンー々]|[がともで][{_NOUN}]"
    r"|(?:す|た|る|て|ます|ません|せん|です|でした|した|します|しました|ました|さい|ださい)[。、がの]"
    r"|(?:ください|下さい|いたし|致し|いただ[きけい]|おりま|ございま|しており|してい|され[てまる]|につい)(?!ます[!！])"
)
AFTER_FINAL_FORM = _after(f"{_FINAL_FORMS} {_GREETINGS} った した ない ね よ")
PROSE = rf"[{HIRAGANA}][、。，]|[はをが]"
MAIL_QUOTE = rf"[>＞](?:[>＞]|{_SPACE}){{0,8}}+(?=\S)"
HEADLINE = "[!！【】♪★☆\u3000]"
CLEAR_STOP = f"[{CLEAR_STOPS}]"

# The next place worth a look. The commonest ones are settled here, without a step in Python.

_PLAIN_START = rf"[{KANJI}「『■あおかこさしそたどまめわ](?<![印的以])"
_PLAIN_STOP = (
    rf"(?=[ 　]?[\r\n]|\Z)|(?<![{_NAME_ENDS}]。)"
    rf"(?={_PLAIN_START}|(?!{faces.MAY_START})[{KATAKANA}0-9A-Zいうきこすちつでだなひふほみもやよ])"
)
_PLAIN_EXCLAMATION = (
    rf"(?=\n[^\sとっ]|[ 　]?\n\n|\Z)"
    rf"|(?=[ 　]?(?:{_PLAIN_START}(?<![まど])|(?!{_SIGN_NOUNS}|{faces.MAY_START})[{KATAKANA}]))"
    rf"(?!{AFTER_NAME})"
)
_MAY_BE_FULL = (
    rf"(?<=[\w,]\n)(?<=[^\n]{{{FULL_LINE.start}}}\n)(?=[^\s][^\n]{{0,{FULL_LINE.stop}}}+(?![^\n]))"
)
_PLAIN_BREAK = (
    rf"(?<=\S\n)(?:(?=[\n・■])|(?![>＞])(?={ITEM})"
    rf"|(?!{_MAY_BE_FULL}|{_SPACE}*+(?:[>＞]|{FRAGMENT}))(?<!(?={AFTER_CONNECTIVE})\n)"
    rf"(?<!(?={MAY_LEAD_ON})\n))"
)
_SIGNS = rf'{STOPS}{LINE_BREAKS}{_OPENERS}"{_ORNAMENTS}{PICTURES}wｗ^＾>＞・ 　{faces.RARE_SIGNS}'
_PASSED_OVER = (
    r"[ 　](?<![すたんいうねよか笑].)(?!\n\n)|・(?!・)|w(?<=[ -~]w)|\.(?=[0-9A-Za-z])"
    rf"|[{faces.RARE_SIGNS}](?<!(?={faces.AT_RARE_SIGN}).)"
    rf"|(?=[{_OPENERS}\"])(?!(?=[(（])(?:{MOOD}))(?:{BRACKETED})(?<![{STOPS}].)"
)
# Each group starts right after its sign. The pattern matches everywhere, so it never starts over.
CANDIDATE = (
    rf"[^{_SIGNS}]*+(?:(?![。\n])(?:{_PASSED_OVER})[^{_SIGNS}]*+){{0,100}}(?:"
    rf"。(?:{_PLAIN_STOP})(?P<plain>\s*+)"
    rf"|(?:\n(?:{_PLAIN_BREAK})|[ 　](?<=\S.)(?=\n\n))(?P<break>\s*+)"
    rf"|[!?！？]{{1,3}}+(?:{_PLAIN_EXCLAMATION})(?P<exclamation>\s*+)"
    rf"|[{LINE_BREAKS}](?P<line>)|[{STOPS}](?P<stop>)|[ 　](?P<space>)"
    rf'|[{_OPENERS}"](?P<bracket>)|(?:[{_ORNAMENTS}{PICTURES}]|・(?=・)'
    rf"|(?<=[^ -~ａ-ｚ])(?={_LAUGH}).|[\^＾>＞](?=.?[\^＾<＜])"
    rf"|(?={faces.AT_RARE_SIGN}).)(?P<mark>)|.|\Z)"
)
