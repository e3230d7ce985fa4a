"""Texts as vectors of their meaning, and what all tasks that take an `encoder` share.

A task calls `own_encoder` when it is fitted, and `encode` for its vectors. It saves the encoder
with `encoder_to_config`, and gets it back from `encoder_from_config`.
"""

import hashlib
import os
import threading
import unicodedata
from collections import OrderedDict
from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from tqdm.auto import tqdm

from janlp.errors import ArgumentError, ArgumentTypeError, FileFormatError, LimitError, check_choice
from janlp.features.arguments import check_count
from janlp.features.pretrained import (
    Source,
    computing_in,
    find_model,
    load_model,
    own_prompt,
    read_whole,
)
from janlp.features.text_transformer import TextTransformerMixin
from janlp.features.unit_vectors import checked_vectors, dense, unit_rows
from janlp.params import public
from janlp.text.inputs import as_texts

_REMEMBERED_BYTES = 256_000_000
_BATCHES_AT_ONCE = 16
_MAX_CELLS_OF_SPARSE = 500_000_000


@public
class Encoder(TextTransformerMixin, BaseEstimator):
    """Turn each text into a unit vector of its meaning, with a pretrained model.

    It needs the "embeddings" extra, and no fitting. A long text is read whole, in chunks. An empty
    or missing text gets zeros. The latest 256 MB of vectors are remembered, so a cross-validation
    encodes each text once.

    Parameters
    ----------
    model : str or path
        A sentence-transformers model: its folder, or its name on the Hugging Face Hub, from where
        it is downloaded at the first use. Code that comes with a model is never run.
    revision : str, optional
        A branch, tag or commit on the hub. By default the latest.
    prompts : mapping, optional
        What to put before a "query" and before a "document". By default the model's own.
    device : str, optional
        Such as "cpu" or "cuda:1". By default a GPU, if there is one.
    precision : {"auto", "float32", "bfloat16", "float16"}
        The last two give nearly the same vectors, and are faster on hardware that is made for them.
        "auto" is bfloat16 on a processor with AVX512-BF16, and float32 elsewhere.
    batch_size : int
        How many texts, or chunks, the model reads at once.
    progress : bool, optional
        Whether a long job shows a progress bar. By default it does in a terminal or a notebook.
    download : bool
        With False, only a folder or a model that was downloaded before is used.

    Examples
    --------
    >>> encoder = Encoder("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    >>> encoder.transform(["部屋が狭い", "客室が窮屈だ"]).shape  # doctest: +SKIP
    (2, 384)
    """

    # The `model` and `revision` that were looked up, and what they led to.
    _found: tuple[Any, Any, str, str] | None = None

    def __init__(
        self,
        model: str | os.PathLike[str],
        *,
        revision: str | None = None,
        prompts: Mapping[str, str] | None = None,
        device: str | None = None,
        precision: str = "auto",
        batch_size: int = 16,
        progress: bool | None = None,
        download: bool = True,
    ) -> None:
        self.model = model
        self.revision = revision
        self.prompts = prompts
        self.device = device
        self.precision = precision
        self.batch_size = batch_size
        self.progress = progress
        self.download = download

    @property
    def source(self) -> Source:
        """The model's full `name`, and its `revision`: a commit, or a digest of its folder."""
        if self._found is None or self._found[:2] != (self.model, self.revision):
            self._check_options()
            found = find_model(self.model, self.revision, self.download)
            self._found = self.model, self.revision, *found
        return Source(*self._found[2:])

    def fit(self, texts: Any = None, y: Any = None) -> Self:
        """Find the model. There is nothing to learn, so `texts` and `y` are ignored."""
        _ = self.source
        return self

    def transform(self, texts: Iterable[Any]) -> np.ndarray:
        """Return a float32 array with a row for each of `texts`, read as documents."""
        return self._vectors(texts, query=False)

    def fit_transform(self, texts: Iterable[Any], y: Any = None) -> np.ndarray:
        """Return what `transform` gives for `texts`. `y` is ignored."""
        return self.transform(texts)

    def transform_queries(self, texts: Iterable[Any]) -> np.ndarray:
        """Return a float32 array with a row for each of `texts`, read as search queries."""
        return self._vectors(texts, query=True)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return a name for each dimension. `input_features` is ignored."""
        width = self._vectors([], query=False).shape[1]  # `transform` may ask for these names.
        return np.array([f"encoder{i}" for i in range(width)], object)

    def _vectors(self, texts: Iterable[Any], query: bool) -> np.ndarray:
        self._check_options()
        plain = [unicodedata.normalize("NFKC", text).strip() for text in as_texts(texts)]
        way = self.source.revision, self.precision, (self.prompts or {}).get(_role(query)), query
        found = {text: _MEMORY.get(way, text) for text in plain or [""]}
        # Texts of like length share a batch, so that little of it is padding.
        new = sorted((text for text in found if found[text] is None), key=len, reverse=True)
        hidden = None if self.progress is None else not self.progress
        step = _BATCHES_AT_ONCE * self.batch_size
        with tqdm(total=len(new), desc="Encoding", disable=hidden, delay=2, leave=False) as bar:
            for first in range(0, len(new), step):
                some = new[first : first + step]
                for text, vector in zip(some, self._encode(some, query), strict=True):
                    found[text] = _MEMORY.put(way, text, vector * bool(text))
                bar.update(len(some))
        return np.array([found[text] for text in plain or [""]])[: len(plain)]

    def _encode(self, texts: list[str], query: bool) -> np.ndarray:
        with _MEMORY.model_lock:  # A model's tokenizer cannot serve two threads at once.
            source = self.source
            model = load_model(source, self.device, self.download)
            prompt = (self.prompts or {}).get(_role(query), own_prompt(model, query))
            with computing_in(self.precision, model):
                vectors = read_whole(model, texts, prompt, query, self.batch_size)
        if not np.isfinite(vectors).all():
            raise ArgumentError(f"{source.name} gave NaN or infinity in {self.precision}")
        return unit_rows(vectors)

    def _check_options(self) -> None:
        if not isinstance(self.model, str | os.PathLike):
            raise ArgumentTypeError(f"model must be a name or a folder; got {self.model!r:.60}")
        check_choice("precision", self.precision, ("auto", "float32", "bfloat16", "float16"))
        check_count("batch_size", self.batch_size)
        prompts = {} if self.prompts is None else self.prompts
        if not isinstance(prompts, Mapping) or not all(
            role in ("query", "document") and isinstance(prompts[role], str) for role in prompts
        ):
            raise ArgumentError(
                'prompts must be like {"query": "検索クエリ: ", "document": "検索文書: "}; '
                f"got {prompts!r:.60}"
            )

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if self._found is not None and self._found[:2] == (self.model, self.revision):
            # Look again, for the same revision: a folder may have changed since the pickling.
            self.revision, self._found = self._found[3], None

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def __sklearn_clone__(self) -> Self:
        return copy(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.requires_fit = True, False, False
        return tags


def _role(query: bool) -> str:
    return "query" if query else "document"


class _Memory:
    """The latest vectors of all encoders. It holds digests of the texts, which may be long."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.model_lock, self._lock = threading.Lock(), threading.Lock()
        self._vectors: OrderedDict[object, np.ndarray] = OrderedDict()

    def get(self, way: object, text: str) -> np.ndarray | None:
        return self._vectors.get(self._key(way, text))

    def put(self, way: object, text: str, vector: np.ndarray) -> np.ndarray:
        with self._lock:
            self._vectors[self._key(way, text)] = vector
            while len(self._vectors) * vector.nbytes > _REMEMBERED_BYTES:
                self._vectors.popitem(last=False)
        return vector

    def _key(self, way: object, text: str) -> object:
        return way, hashlib.blake2b(text.encode(), digest_size=16).digest()


_MEMORY = _Memory()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_MEMORY.reset)


class EncoderMixin:
    """For a scikit-learn estimator with an `encoder` parameter: its clones keep that fitted."""

    encoder: Any

    def __sklearn_clone__(self) -> Self:
        twin = super().__sklearn_clone__()  # type: ignore[misc]
        twin.encoder = copy(self.encoder)
        return twin


def own_encoder(encoder: Any) -> Any:
    """Check a task's `encoder`, and return a copy that a later `set_params` does not reach.

    None stays None, and a name or a folder stands for its `Encoder`.
    """
    if encoder is None:
        return None
    if isinstance(encoder, str | os.PathLike):
        encoder = Encoder(encoder)
    if isinstance(encoder, type) or not hasattr(encoder, "transform"):
        raise ArgumentTypeError(
            "encoder must be a janlp.Encoder, a fitted transformer from texts to vectors, or None; "
            f"got {encoder!r:.80}"
        )
    return copy(encoder.fit() if isinstance(encoder, Encoder) else encoder)


def encode(encoder: Any, texts: list[str], *, query: bool = False) -> np.ndarray:
    """Return any encoder's vectors of checked `texts`: float32, of length 1, and 0 for a blank.

    With `query`, an encoder that tells queries from documents reads them as queries.
    """
    transform = encoder.transform
    if query:
        transform = getattr(encoder, "transform_queries", transform)
    asked = texts or [""]  # Most transformers refuse an empty list.
    try:
        vectors = transform(asked)
    except NotFittedError:
        raise ArgumentError(
            f"encoder must be fitted already: call fit(texts) on the {type(encoder).__name__} "
            "first. Among the values of a grid search, put it in scikit-learn's FrozenEstimator"
        ) from None
    if sparse.issparse(vectors) and vectors.shape[0] * vectors.shape[1] > _MAX_CELLS_OF_SPARSE:
        raise LimitError(
            f"encoder gave a sparse matrix of {vectors.shape[1]:,} columns, too large to be made "
            "dense; put scikit-learn's TruncatedSVD after it"
        )
    return checked_vectors(dense(vectors), asked, "encoder")[: len(texts)]


def encoder_to_config(encoder: Any) -> dict[str, Any] | None:
    """Return, as JSON data, which model a task's encoder is."""
    if encoder is None:
        return None
    if not isinstance(encoder, Encoder):
        raise ArgumentTypeError(
            f"the encoder is a {type(encoder).__name__}, and a file can only name a janlp.Encoder. "
            "Use one, or store the whole object with pickle"
        )
    return {**encoder.source._asdict(), "prompts": dict(encoder.prompts or {})}


def encoder_from_config(config: Any, encoder: Any = None) -> Encoder | None:
    """Return the encoder that `encoder_to_config` described, or refuse the caller's other one.

    Without `encoder` the model must be on this machine, since a file may not start a download.
    Call it outside `Archive.checking`: a missing model is no damage to the file.
    """
    if config is None:
        if encoder is not None:
            raise ArgumentError("this was saved without an encoder, so it can use none; fit again")
        return None
    fields = config if isinstance(config, Mapping) else {}
    name, revision, prompts = (fields.get(key) for key in ("name", "revision", "prompts"))
    if not (isinstance(name, str) and isinstance(revision, str) and isinstance(prompts, Mapping)):
        raise FileFormatError("the saved encoder is damaged: it needs a name, revision and prompts")
    if encoder is None:
        return Encoder(name, revision=revision, prompts=prompts or None, download=False).fit()
    if encoder == name or f"sentence-transformers/{encoder}" == name:
        encoder = Encoder(name, revision=revision)
    own = own_encoder(encoder)
    if not isinstance(own, Encoder) or own.source.revision != revision:
        given = " at ".join(own.source) if isinstance(own, Encoder) else f"a {type(own).__name__}"
        raise ArgumentError(
            f"this was saved with the encoder {name} at {revision}, and cannot use {given}. "
            f"Pass Encoder({name!r}, revision={revision!r}), or fit again"
        )
    if own.prompts is not None and own.prompts != prompts:
        raise ArgumentError(f"this was saved with the prompts {prompts}, not {own.prompts}")
    own.prompts = prompts or None
    return own
