import gzip
import io
import pickle
import random
import tarfile

import numpy as np
import pytest

from janlp import WordVectors
from janlp.errors import FileFormatError

WORDS = ["東京", "\u3000", "さくら", "#"]
MATRIX = np.array([[1, -2.5, 3e-7], [0, 0.1, 0.2], [4, 5, 6], [7, 8, 9]], np.float32)
GLOVE = "東京 1 -2.5 3e-07\n\u3000 0 0.1 0.2\nさくら 4 5 6\n# 7 8 9\n"
TEXT = f"4 3\n{GLOVE}"


def binary(end=b"\n", encoding="utf-8"):
    rows = zip(WORDS, MATRIX, strict=True)
    return b"4 3\n" + b"".join(w.encode(encoding) + b" " + v.tobytes() + end for w, v in rows)


def tarred():
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("vectors.txt"))
    return buffer.getvalue()


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        path = tmp_path / f"vectors{len(list(tmp_path.iterdir()))}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return WordVectors.load(path, **options)

    return load


@pytest.fixture(scope="module")
def fasttext(tmp_path_factory):
    module = pytest.importorskip("gensim.models.fasttext")
    options = {"vector_size": 4, "min_count": 1, "bucket": 50, "min_n": 2, "workers": 1}
    model = module.FastText([["東京", "大阪", "カメラ"]] * 3, **options)
    path = tmp_path_factory.mktemp("fasttext") / "cc.bin"
    module.save_facebook_model(model, str(path))
    return model.wv, path.read_bytes()


FORMS = {
    "word2vec": TEXT,
    "glove": GLOVE,
    "vec": TEXT.replace("\n", " \n"),
    "windows": TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
    "cp932": TEXT.encode("cp932"),
    "utf-16": TEXT.encode("utf-16"),
    "tabs": GLOVE.replace(" ", "\t"),
    "tab after the word": TEXT.replace("東京 ", "東京\t"),
    "blank lines": "\n" + TEXT.replace("\n", "\n\n"),
    "repeated word": GLOVE + "東京 0 0 0",
    "gzip": gzip.compress(TEXT.encode()),
    "binary": binary(),
    "binary without line ends": binary(b""),
    "binary gzip": gzip.compress(binary()),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_vectors(load, form):
    vectors = load(FORMS[form])
    assert vectors.words == WORDS
    assert np.array_equal(vectors.vectors, MATRIX)
    assert load(FORMS[form], max_size=2).words == WORDS[:2]


def test_a_word_may_hold_spaces(load):
    assert load(GLOVE + "windows 10 1 2 3\n. . . 1 2 3").words[4:] == ["windows 10", ". . ."]


def test_binary_words_in_another_encoding(load):
    with pytest.raises(FileFormatError, match="name their encoding"):
        load(binary(encoding="euc-jp"))
    assert load(binary(encoding="euc-jp"), encoding="euc-jp").words == WORDS


@pytest.mark.parametrize("format", ["word2vec", "word2vec-binary"])
def test_gensim_reads_what_is_written(tmp_path, format):
    models = pytest.importorskip("gensim.models")
    matrix = np.random.default_rng(0).normal(size=(3000, 7)).astype(np.float32)
    words = ["a b", *(f"語{i}" for i in range(2999))]
    WordVectors(words, matrix).save(path := tmp_path / "vectors", format=format)
    theirs = models.KeyedVectors.load_word2vec_format(path, binary=format != "word2vec")
    ours = WordVectors.load(path)
    assert theirs.index_to_key == ours.words == ["a_b", *words[1:]]
    assert np.array_equal(theirs.vectors, matrix)
    assert np.array_equal(ours.vectors, matrix)


def test_a_fasttext_model_gives_gensim_s_vectors(load, fasttext):
    theirs, content = fasttext
    for ours in load(content), load(gzip.compress(content)):
        for word in "東京", "カメラ", "京都":
            assert np.allclose(ours[word], theirs[word], atol=1e-6)


def test_an_unpacked_download(tmp_path):
    (folder := tmp_path / "chive-1.3").mkdir()
    for name in "LICENSE", "README.md", ".DS_Store", "chive-1.3.txt":
        (folder / name).write_text(TEXT, encoding="utf-8")
    assert WordVectors.load(tmp_path).words == WORDS
    (folder / "other.vec").touch()
    with pytest.raises(FileFormatError, match=r"several files .*other\.vec"):
        WordVectors.load(tmp_path)


def test_a_pickle_is_refused(load):
    with pytest.raises(FileFormatError, match="pickle"):
        load(pickle.dumps(WordVectors(WORDS, MATRIX)))


BAD = {
    "no word vectors": "",
    "says 5": f"5 3\n{GLOVE}",
    "line 4: expected a word and 3 numbers": TEXT.replace("4 5 6", "4 5"),
    "line 3: expected": GLOVE.replace("4 5 6", "0.4 5 6 7"),
    "line 2: expected": TEXT.replace("-2.5", "x"),
    "line 1: expected": "吾輩は猫である。\n",
    "'さくら' holds NaN": TEXT.replace("5 6", "nan 6"),
    "cut short": binary()[:-5],
    "more than the 3": b"3" + binary()[1:],
    "unpack it": tarred(),
}


@pytest.mark.parametrize("message", BAD)
def test_bad_files(load, message):
    with pytest.raises(FileFormatError, match=message):
        load(BAD[message])


def test_damage_gives_an_error_or_finite_vectors(load, fasttext):
    chance, errors = random.Random(0), 0
    for content in [TEXT.encode(), binary(), fasttext[1]] * 150:
        damaged = bytearray(content[: chance.choice([None, chance.randrange(len(content))])])
        for _ in range(chance.randrange(3) if damaged else 0):
            damaged[chance.randrange(min(len(damaged), 170))] = chance.choice(b"\0\xff\x7f \n9")
        try:
            assert np.isfinite(load(bytes(damaged)).vectors).all()
        except FileFormatError:
            errors += 1
    assert errors > 150


def test_a_name_that_ends_in_gz_is_packed(tmp_path):
    path = tmp_path / "a.vec.gz"
    WordVectors(["猫"], [[1, 0]]).save(path)
    assert gzip.decompress(path.read_bytes()).decode() == "1 2\n猫 1 0\n"


def test_words_that_word2vec_s_format_would_merge_are_refused(tmp_path):
    with pytest.raises(FileFormatError, match="'a_b'"):
        WordVectors(["a b", "a_b"], [[1], [2]]).save(tmp_path / "a.vec")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["w.bin", "w.bin.gz"])
def test_gensim_reads_what_is_saved_as_bin(tmp_path, name):
    models = pytest.importorskip("gensim.models")
    WordVectors(["猫"], [[1, 2]]).save(path := tmp_path / name)
    assert models.KeyedVectors.load_word2vec_format(str(path), binary=True)["猫"].tolist() == [1, 2]


@pytest.mark.parametrize("name", ["w.csv", "w.npy", "w.janlp.gz"])
def test_a_name_that_promises_another_format_is_refused(tmp_path, name):
    with pytest.raises(ValueError, match=r"end the name in \.janlp"):
        WordVectors(["猫"], [[1, 2]]).save(tmp_path / name)
