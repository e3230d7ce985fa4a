import json
import pickle
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from janlp import JanlpError, Normalizer, SubwordTokenizer, Tokenizer
from janlp.errors import FileFormatError

tokenizers = pytest.importorskip("tokenizers")

TEXTS = [
    "東京都でカメラとカメラマンを見た。",
    "株式会社のコンピューターは3.14キロです。",
    "New York, OK ### ガスとカメラ😀",
] * 2
BERT = [
    *["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "", "東京", "は", "カメ", "##ラ"],
    *["3", ".", "14", "1", "ai", "東", "京", "##京"],
]
AWKWARD = [
    *"東京都カメラのｶﾞｽﾊﾟ㍿㌔ー～#. \n\r\t\0\u3000\u200b\u3099\ufe0f😀𠮷İＯＫ314",
    "[MASK]",
    "##",
]
any_text = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8")).map("".join)


@pytest.fixture(scope="module", params=["wordpiece", "bpe"])
def trained(request):
    return SubwordTokenizer.train(iter(TEXTS), method=request.param)


@pytest.fixture
def bert(tmp_path):
    (tmp_path / "vocab.txt").write_bytes("\r\n".join(BERT).encode("utf-8-sig"))
    return tmp_path


def slices(subwords, text):
    return [text[start:end] for start, end in subwords.encode(text).offsets]


def test_subwords_stay_within_words(trained):
    assert trained.encode("東京都でカメラを見た").tokens == [
        "東京",
        "都",
        "で",
        "カメラ",
        "を",
        "見",
        "た",
    ]
    assert not {"東京都", "見た", "##都で"} & set(trained.tokens)


def test_offsets_are_in_the_original_text(trained):
    assert slices(trained, " ｶﾞｽ\u200bと😀\nＯＫ") == ["ｶﾞｽ", "と", "😀", "ＯＫ"]
    assert slices(trained, "ｶﾞﾗｽ") == ["ｶﾞ", "ﾗ", "ｽ"]
    assert set(slices(trained, "㍿")) == {"㍿"}


@given(any_text)
def test_offsets_on_random_unicode(trained, text):
    tokens, ids, offsets = trained.encode(text)
    assert tokens == [trained.tokens[number] for number in ids]
    assert all(0 <= start < end <= len(text) for start, end in offsets)
    assert all(a <= c and b <= d for (a, b), (c, d) in pairwise(offsets))
    covered = {index for start, end in offsets for index in range(start, end)}
    assert all(i in covered for i, c in enumerate(text) if c.isalnum() and Normalizer()(c).strip())


@given(any_text, st.sampled_from(["wordpiece", "bpe"]))
def test_each_slice_spells_its_subword(text, method):
    plain = Tokenizer(normalizer=False)
    subwords = SubwordTokenizer.train([text, "猫"], method=method, tokenizer=plain)
    for token, piece in zip(subwords.encode(text).tokens, slices(subwords, text), strict=True):
        assert token.removeprefix("##") == piece or piece in "\x1c\x1d\x1e\x1f"


@given(st.text("東京都カメラのｶﾞｽﾊﾟ㍿㌔ＯＫ３. \u3099"))
def test_each_slice_normalizes_to_its_subword(text):
    subwords = SubwordTokenizer.train(
        [text, "猫"], tokenizer=Tokenizer(normalizer=Normalizer.nfkc())
    )
    for token, piece in zip(subwords.encode(text).tokens, slices(subwords, text), strict=True):
        assert token.removeprefix("##") in unicodedata.normalize("NFKC", piece)


@given(st.lists(st.none() | any_text, max_size=5), st.booleans())
def test_a_batch_equals_its_texts(trained, texts, special):
    alone = [trained.encode(text, add_special_tokens=special) for text in texts]
    assert trained.encode_batch(texts, add_special_tokens=special) == alone
    rows = trained.pad(texts, add_special_tokens=special).tolist()
    assert [[number for number in row if number] for row in rows] == [each.ids for each in alone]


def test_special_tokens(trained):
    tokens, _, offsets = trained.encode("ｶﾞｽは[MASK]です", add_special_tokens=True)
    assert tokens == ["[CLS]", "ガス", "は", "[MASK]", "です", "[SEP]"]
    assert offsets == [(0, 0), (0, 3), (3, 4), (4, 10), (10, 12), (0, 0)]
    rows = trained.pad(["ガスとカメラ", ""], length=3, side="left", add_special_tokens=True)
    assert [[trained.tokens[number] for number in row] for row in rows] == [
        ["[CLS]", "ガス", "[SEP]"],
        ["[PAD]", "[CLS]", "[SEP]"],
    ]


@pytest.mark.parametrize("text", [*TEXTS[:2], "New York, OKと###カメラ", "3 14と[MASK]", ""])
def test_decoding_gives_the_text_back(trained, text):
    assert trained.decode(trained.encode(text, add_special_tokens=True).ids) == text


@pytest.mark.parametrize("text", ["PS4とmp3を10kg", "Apple Watch", "1,000円と3.14"])
def test_decoding_keeps_latin_words_apart_and_model_numbers_whole(text):
    subwords = SubwordTokenizer.train([text])
    assert subwords.decode(subwords.encode(text).ids) == text


def test_a_known_character_is_known_anywhere_in_a_word(trained):
    assert "[UNK]" not in trained.encode("ラメ 京都 スキ").tokens
    assert trained.encode("象").tokens == ["[UNK]"]


@pytest.mark.parametrize("max_size", [8, 30, 120])
def test_max_size_holds(max_size):
    assert max_size / 2 < len(SubwordTokenizer.train(TEXTS, max_size=max_size)) <= max_size


def test_training_is_repeatable_also_from_a_file(tmp_path):
    (tmp_path / "texts.txt").write_text("\n".join(reversed(TEXTS)), encoding="utf-8")
    from_file = SubwordTokenizer.train(tmp_path / "texts.txt")
    assert from_file.tokens == SubwordTokenizer.train(TEXTS).tokens


@pytest.mark.parametrize("method", ["wordpiece", "bpe"])
def test_saving_keeps_how_words_are_cut(tmp_path, method):
    tokenizer = Tokenizer(user_words=["東京都"], normalizer=Normalizer(kana="hiragana"))
    subwords = SubwordTokenizer.train(TEXTS, method=method, tokenizer=tokenizer)
    subwords.save(tmp_path / "tokenizer.json")
    for copy in SubwordTokenizer.load(tmp_path), pickle.loads(pickle.dumps(subwords)):
        assert copy.encode("東京都でｶﾒﾗ").tokens == ["東京都", "で", "かめら"]
        assert copy.encode(TEXTS[1]) == subwords.encode(TEXTS[1])
    theirs = tokenizers.Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
    ours = subwords.encode("東京都でカメラ", add_special_tokens=True)
    assert theirs.encode("東京都 で かめら").ids == ours.ids


def test_vocab_txt_is_read_as_japanese_bert_does(bert):
    subwords = SubwordTokenizer.load(bert / "vocab.txt")
    encoded = subwords.encode(text := "東京はｶﾒﾗ3.14 ①は…")
    assert encoded.tokens == ["東京", "は", "カメ", "##ラ", "3", ".", "14", "1", "は", *"..."]
    subwords.save(bert / "saved.json")
    assert SubwordTokenizer.load(bert / "saved.json").encode(text) == encoded
    assert subwords.encode_batch([text, "", text])[2] == encoded
    assert encoded.ids == [BERT.index(token) for token in encoded.tokens]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"word_tokenizer_type": "sudachi", "do_lower_case": True}, ["東京", "ai"]),
        ({"do_lower_case": True}, ["東", "京", "ai"]),
        (
            {
                "word_tokenizer_type": "mecab",
                "mecab_kwargs": {"mecab_dic": "unidic_lite"},
                "subword_tokenizer_type": "character",
            },
            ["東", "京", "[UNK]", "[UNK]"],
        ),
    ],
)
def test_a_folder_follows_its_settings(bert, settings, expected):
    (bert / "tokenizer_config.json").write_text(json.dumps(settings))
    assert SubwordTokenizer.load(bert).encode("東京AI").tokens == expected


def test_an_engine_that_is_missing_is_named(bert):
    (bert / "tokenizer_config.json").write_text('{"word_tokenizer_type": "jumanpp"}')
    with pytest.raises(FileFormatError, match="jumanpp"):
        SubwordTokenizer.load(bert)
    assert SubwordTokenizer.load(bert, tokenizer=Tokenizer()).encode("東京").ids == [6]


def test_another_tool_s_tokenizer_json_gets_raw_text_and_cuts_none_off(tmp_path):
    theirs = tokenizers.ByteLevelBPETokenizer()
    theirs.train_from_iterator(TEXTS, show_progress=False)
    text = "ＡＩと 東京都でカメラ"
    expected = theirs.encode(text)
    theirs.enable_truncation(2)
    theirs.save(str(tmp_path / "tokenizer.json"))
    subwords = SubwordTokenizer.load(tmp_path)
    assert subwords.encode_batch([text])[0] == (expected.tokens, expected.ids, expected.offsets)
    assert subwords.decode(expected.ids) == text
    with pytest.raises(JanlpError, match="no padding token"):
        subwords.pad([text])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("vocab.txt", "猫\n犬\n", r"no line \[UNK\]"),
        ("tokenizer.json", '{"model": 3', "not a usable"),
        ("tokenizer.json", '{"猫": 0}', "not a usable"),
        ("merges.txt", "", "neither"),
    ],
)
def test_bad_files(tmp_path, name, content, message):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(FileFormatError, match=message):
        SubwordTokenizer.load(tmp_path)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: SubwordTokenizer(), "train"),
        (lambda s: s.train(TEXTS, method="unigram"), "'wordpiece', 'bpe'"),
        (lambda s: s.train(TEXTS, tokenizer="mecab"), "tokenizer must be"),
        (lambda s: s.train([" ", None]), "no word"),
        (lambda s: s.train("猫が好き"), "no file"),
        (lambda s: s.decode([len(s)]), "ids must be"),
        (lambda s: s.encode_batch("猫"), "not a str"),
        (lambda s: s.pad(["猫"], length=2, add_special_tokens=True), "at least 3"),
    ],
)
def test_bad_arguments(trained, call, message):
    with pytest.raises(JanlpError, match=message):
        call(trained)


def test_json_is_not_saved_as_a_vocab_txt(trained, tmp_path):
    with pytest.raises(ValueError, match=r"end the name in \.json"):
        trained.save(tmp_path / "vocab.txt")
