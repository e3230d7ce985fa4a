import json
import pickle
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import janlp
from janlp import Encoder, JanlpError, TextEmbedder, TextIndex, TfidfVectorizer, WordVectors
from janlp.cli.main import main
from janlp.errors import ArgumentError, MissingDependencyError
from janlp.features import encoder as encoding
from janlp.features import pretrained
from janlp.features.encoder import encode, encoder_from_config, encoder_to_config


@pytest.fixture
def model(encoder):
    return pretrained.load_model(encoder.source, None, encoder.download)


@pytest.fixture
def read(model, monkeypatch):
    """Each chunk that the model is given from now on, after its prompt."""
    seen, run = [], model.encode

    def recording(inputs, **options):
        seen.extend(options["prompt"] + text for text in inputs)
        return run(inputs, **options)

    monkeypatch.setattr(model, "encode", recording)
    return seen


@pytest.fixture
def folder(encoder, tmp_path):
    """A tiny model of another kind: one with no limit on length, and with prompts of its own."""
    import sentence_transformers
    from sentence_transformers.sentence_transformer import modules
    from tokenizers import Tokenizer, models, pre_tokenizers

    words = Tokenizer(models.WordLevel({"?": 0, "問": 1, "答": 2, "猫": 3}, "?"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    static = modules.StaticEmbedding(words, np.eye(4, dtype=np.float32))
    prompts = {"query": "問 ", "passage": "答 "}
    sentence_transformers.SentenceTransformer(modules=[static], prompts=prompts).save(
        str(tmp_path / "model"), create_model_card=False
    )
    return tmp_path / "model"


def test_vectors_are_the_model_s_and_blanks_get_zeros(encoder, model):
    texts = ["ｻｰﾊﾞｰが止まった", "部屋が狭い", None, " "]
    vectors = encoder.transform(texts)
    expected = model.encode(["サーバーが止まった", "部屋が狭い"], normalize_embeddings=True)
    assert vectors.dtype == np.float32
    assert vectors[:2] == pytest.approx(expected, abs=3e-3)
    assert clone(encoder).set_params(precision="float32").transform(texts[:2]) == pytest.approx(
        expected, abs=1e-5
    )
    assert not vectors[2:].any()
    assert encoder.transform([]).shape == (0, len(encoder.get_feature_names_out())) == (0, 384)


@pytest.mark.parametrize("stop", ["。", ""], ids=["sentences", "one endless sentence"])
def test_a_long_text_is_read_to_its_end(encoder, model, read, stop):
    text = f"今日は朝から晴れていた{stop}" * 40 + f"株価が暴落して投資家が損をした{stop}" * 40
    vector = encoder.transform([text])[0]
    assert "".join(read) == text
    assert max(len(model.tokenizer(chunk).input_ids) for chunk in read) <= model.max_seq_length
    stocks, cats = encoder.transform(["株式市場の下落", "猫の餌"])
    assert vector @ stocks > vector @ cats + 0.3


def test_a_cross_validation_encodes_each_text_once(encoder, read):
    texts = [f"{thing}が{n}回あった" for thing in ("地震", "宴会") for n in range(6)]
    pipeline = make_pipeline(encoder, LogisticRegression())
    assert cross_val_score(pipeline, texts * 2, ([0] * 6 + [1] * 6) * 2, cv=3).min() == 1
    assert sorted(read) == sorted(texts)


def test_only_the_latest_vectors_are_remembered(encoder, read, monkeypatch):
    monkeypatch.setattr(encoding, "_MEMORY", encoding._Memory())
    monkeypatch.setattr(encoding, "_REMEMBERED_BYTES", 2 * 384 * 4)
    for text in "甲乙丙丙甲":
        encoder.transform([text])
    assert read == list("甲乙丙甲")


def test_queries_and_documents_get_their_prompts(folder):
    def words(vectors):
        return vectors[0].nonzero()[0].tolist()

    encoder = Encoder(folder)
    assert words(encoder.transform_queries(["猫"])) == [1, 3]
    assert words(encoder.transform(["猫"])) == [2, 3]
    assert words(Encoder(folder, prompts={"document": ""}).transform(["猫"])) == [3]


def test_a_saved_folder_may_move_but_not_change(folder, encoder):
    own = Encoder(folder, prompts={"query": "答 "}).fit()
    config, pickled = json.loads(json.dumps(encoder_to_config(own))), pickle.dumps(own)
    assert encoder_from_config(config).prompts == {"query": "答 "}
    with pytest.raises(ArgumentError, match="cannot use sentence-transformers/para"):
        encoder_from_config(config, encoder)
    moved = folder.rename(folder.with_name("moved"))
    with pytest.raises(ArgumentError, match="there is no folder"):
        encoder_from_config(config)
    assert encoder_from_config(config, moved).source.revision == config["revision"]
    moved.rename(folder)
    (folder / "modules.json").write_text((folder / "modules.json").read_text() + " ")
    for load in (lambda: encoder_from_config(config), pickle.loads(pickled).fit):
        with pytest.raises(ArgumentError, match="its files have changed"):
            load()


def test_code_that_comes_with_a_model_is_not_run(folder):
    ran = folder / "ran"
    (folder / "own.py").write_text(f"open({str(ran)!r}, 'w')\nclass Part: ...\n")
    parts = json.loads((folder / "modules.json").read_text())
    (folder / "modules.json").write_text(json.dumps([parts[0] | {"type": "own.Part"}]))
    with pytest.raises(ArgumentError, match="needs code of its own"):
        Encoder(folder).transform(["猫"])
    assert not ran.exists()


def test_a_library_that_would_run_it_is_refused(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "sentence_transformers", SimpleNamespace(__version__="5.7.0"))
    (tmp_path / "modules.json").write_text("[]")
    with pytest.raises(MissingDependencyError, match="sentence-transformers>=6"):
        Encoder(tmp_path).transform(["猫"])


def test_a_damaged_model_is_not_said_to_need_code(folder):
    (folder / "model.safetensors").write_bytes(b"")
    with pytest.raises(ArgumentError, match="cannot be loaded") as caught:
        Encoder(folder).transform(["猫"])
    assert "code" not in str(caught.value).partition("loaded")[2]


@pytest.mark.parametrize("device", ["cuda:99", "gpu", "xla"])
def test_a_device_that_is_not_there_is_named(folder, device):
    with pytest.raises(ArgumentError, match=f"^device '{device}' cannot be used here"):
        Encoder(folder, device=device).transform([f"猫 {device}"])


@pytest.mark.parametrize("method", ["transform", "fit_transform"])
def test_texts_may_be_given_by_name(folder, method):
    call = getattr(Encoder(folder).set_output(transform="pandas"), method)
    assert call(texts=["猫"]).equals(call(["猫"])) and call(X=["猫"]).shape == (1, 4)


def test_the_command_takes_prompts(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("text,label\n" + "猫,a\n犬,b\n" * 3, encoding="utf-8")
    flags = ["in.csv", "-c", "text", "--encoder", str(folder), "--query-prompt", "答 "]
    flags += ["--document-prompt", ""]
    assert main(["index", *flags, "-o", "index"]) == main(["search", "index", "猫"]) == 0
    assert main(["train", *flags, "-l", "label", "--no-score", "-o", "m.janlp"]) == 0
    for saved in janlp.SearchIndex("index"), janlp.Classifier.load("m.janlp"):
        assert saved.encoder.prompts == {"query": "答 ", "document": ""}
    assert main(["similar", "in.csv", "-c", "text", "--query-prompt", "問 "]) == 2


def test_a_saved_name_starts_no_download():
    pytest.importorskip("huggingface_hub")
    with pytest.raises(ArgumentError, match=r"in the cache .* nothing is downloaded unasked"):
        encoder_from_config({"name": "nobody/nothing", "revision": "0" * 40, "prompts": {}})


def test_without_the_extra_the_error_names_it(monkeypatch, tmp_path):
    for package in ("huggingface_hub", "sentence_transformers"):
        monkeypatch.setitem(sys.modules, package, None)
    (tmp_path / "modules.json").write_text("[]")
    for model in ("some/name", tmp_path):
        with pytest.raises(MissingDependencyError, match="embeddings"):
            Encoder(model).transform(["猫"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "./nowhere"}, "there is no folder .*nowhere"),
        ({"model": "."}, "holds no encoder"),
        ({"model": None}, "a name or a folder"),
        ({"model": "a/b", "precision": "int4"}, "precision must be"),
        ({"model": "a/b", "batch_size": 0}, "batch_size must be"),
        ({"model": "a/b", "prompts": {"passage": ""}}, "prompts must be"),
    ],
)
def test_bad_options_are_named(options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(JanlpError, match=message):
        Encoder(**options).fit()


def test_any_fitted_transformer_serves():
    embedder = TextEmbedder(WordVectors(["猫", "犬"], [[3, 4], [4, 3]]))
    with pytest.raises(ArgumentError, match="must be fitted"):
        encode(embedder, ["猫"])
    assert encode(embedder.fit(["猫"]), ["猫", ""]) == pytest.approx(np.array([[0.6, 0.8], [0, 0]]))
    assert encode(TfidfVectorizer().fit(["猫", "犬"]), ["猫"], query=True).tolist() == [[0, 1]]
    assert clone(TextIndex(encoder=embedder)).fit(["犬"]).search("猫")["row"].tolist() == [0]
    with pytest.raises(JanlpError, match="encoder must be"):
        TextIndex(encoder=Encoder).fit(["猫"])
