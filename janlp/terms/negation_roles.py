"""The part that each word can play in a negated phrase, as one letter."""

from janlp.engines import tags
from janlp.engines.entries import Entry
from janlp.terms.merging import is_verbal_noun

_NOUNS = tags.NOUN + tags.PROPER_NOUN + tags.NOUN_SUFFIX
_PARTICLES = tags.CASE_PARTICLE + tags.LINKING_PARTICLE + tags.FINAL_PARTICLE
_HELPERS = tags.AUXILIARY + tags.INFLECTING_SUFFIX
_PREDICATES = tags.VERB + tags.ADJECTIVE + tags.ADJECTIVAL_NOUN
_ADVERBS = tags.ADVERB + tags.NOUN + tags.ADJECTIVAL_NOUN
_ANY = "".join(tags.UPOS)

# (role, the word classes it applies to, its lemmas)
_ROLES = [
    ("n", tags.AUXILIARY + tags.ADJECTIVE, "ない 無い ねえ ぬ ず ん へん なし 無し"),
    ("n", tags.NOUN + tags.NOUN_SUFFIX, "なし 無し"),
    ("n", tags.INFLECTING_SUFFIX, "かねる 兼ねる"),
    ("G", tags.ADJECTIVE, "言い難い 言いがたい いいがたい いい難い 言いにくい 考えにくい"),
    ("m", tags.AUXILIARY, "ます"),
    ("t", tags.AUXILIARY, "た"),
    ("d", tags.AUXILIARY, "だ です"),
    ("d", tags.CASE_PARTICLE, "で じゃ"),
    ("e", tags.LINKING_PARTICLE, "て で ては では ちゃ じゃ"),
    ("w", tags.CASE_PARTICLE + tags.INTERJECTION, "は も すら さえ なんか なんて など"),
    ("g", tags.CASE_PARTICLE, "が の"),
    ("o", tags.CASE_PARTICLE, "を"),
    ("j", tags.CASE_PARTICLE, "に"),
    ("b", _PARTICLES, "ば と"),
    ("c", tags.CASE_PARTICLE, "と"),
    ("O", _PARTICLES, "しか"),
    ("q", _PARTICLES, "か かしら"),
    ("h", tags.FINAL_PARTICLE, "な なあ なー"),
    ("B", _ADVERBS, "あまり あんまり 全く まったく 全然 特に とくに ほとんど 殆ど 一切 ほぼ まだ"),
    ("B", _ADVERBS, "もう 別に さほど それほど そんなに なかなか 決して ちっとも 何ら なんら"),
    ("B", _ADVERBS, "少し 少しも 何も 何一つ 大して たいして 二度と ろくに めったに 滅多に"),
    # Parts of such adverbs: 何も, 一つも, そんなに, それほど.
    ("W", _ANY, "何 なに 誰 一 1 つ 一つ ひとつ 1つ そんな それ ろく めった 滅多"),
    ("H", _ANY, "こんな こんなに これほど まさか ほど より 以上 まで"),
    ("r", tags.VERB + tags.AUXILIARY, "ある 有る ござる 御座る"),
    ("s", tags.VERB, "する できる 出来る いたす 致す"),
    ("l", tags.VERB, "なる なれる"),
    ("k", tags.VERB, "いく いける 行ける ゆく"),
    ("E", tags.VERB, "いる 居る おる くる"),
    ("i", tags.VERB, "くれる もらう もらえる いただく いただける 頂く 頂ける くださる 下さる"),
    ("i", tags.VERB, "みる おく しまう"),
    ("x", tags.VERB, "すぎる 過ぎる きれる 切れる"),
    ("v", tags.VERB, "思える おもえる 言える いえる"),
    ("M", tags.VERB, "見える"),
    ("Y", tags.VERB, "思う おもう"),
    ("F", tags.VERB, "感じる 感ずる"),
    ("f", tags.NOUN, "こと 事 わけ 訳 もの はず つもり ところ 気 感じ"),
    ("z", tags.NOUN + tags.ADJECTIVAL_NOUN, "だめ ダメ 駄目"),
]
_BY_LEMMA = {
    (kind, lemma): role
    for role, kinds, lemmas in _ROLES
    for kind in kinds
    for lemma in lemmas.split()
}
# Words that share their lemma with another: いる "need", and the に that makes an adverb.
_BY_SURFACE = {("いら", "いる"): "V", ("いり", "いる"): "V", ("に", "だ"): "y"}


def role(entry: Entry) -> str:
    """Return a letter of the table above, "." for a word with no part to play, or one of these.

    V verb, A adjective, K adjectival noun, N noun, S noun that takes する, T noun of time,
    p helper with a meaning of its own (られる, たい, そう), u てる, y the に of 快適に.
    """
    surface, lemma, _, _, pos, kind, _ = entry
    if letter := _BY_LEMMA.get((kind, lemma)):
        return "y" if "副詞化" in pos else _BY_SURFACE.get((surface, lemma), letter)
    if kind in _NOUNS:
        if is_verbal_noun(pos):
            return "S"
        return "T" if "副詞可能" in pos else "N"
    if kind in _HELPERS:
        return "u" if lemma in ("てる", "でる") else "p"
    if lemma in ("かねる", "兼ねる") and "非自立" in pos:  # as IPADIC has it
        return "n"
    if kind == tags.ADJECTIVAL_SUFFIX:
        return "K"
    return kind if kind in _PREDICATES else "."
