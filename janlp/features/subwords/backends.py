"""Putting a Hugging Face tokenizer together, in BERT's conventions."""

from typing import Any, NamedTuple

from janlp.errors import import_extra
from janlp.tokenizer import Tokenizer

PREFIX = "##"
UNKNOWN = "[UNK]"
SPECIAL_TOKENS = ["[PAD]", UNKNOWN, "[CLS]", "[SEP]", "[MASK]"]


class Parts(NamedTuple):
    """All that a `SubwordTokenizer` consists of."""

    backend: Any
    tokenizer: Tokenizer | None
    """What cuts words first. None if the backend takes raw text."""
    plain: bool
    """Whether another tool trained it, on the engine's words as they come."""


def library() -> Any:
    return import_extra("tokenizers", "vectors")


def assembled(
    ids: dict[str, int], merges: list[tuple[str, str]] | None = None, *, alone: str
) -> Any:
    """Return WordPiece, or BPE if there are `merges`. What matches `alone` is a word of its own."""
    hub = library()
    options = {"unk_token": UNKNOWN, "continuing_subword_prefix": PREFIX}
    backend = hub.Tokenizer(
        hub.models.WordPiece(ids, **options)
        if merges is None
        else hub.models.BPE(ids, merges, **options)
    )
    steps = [hub.pre_tokenizers.Split(hub.Regex(alone), "isolated")] if alone else []
    backend.pre_tokenizer = hub.pre_tokenizers.Sequence(
        [hub.pre_tokenizers.WhitespaceSplit(), *steps]
    )
    backend.decoder = hub.decoders.WordPiece(PREFIX, cleanup=False)
    backend.add_special_tokens([token for token in SPECIAL_TOKENS if token in ids])
    if "[CLS]" in ids and "[SEP]" in ids:
        ends = ("[SEP]", ids["[SEP]"]), ("[CLS]", ids["[CLS]"])
        backend.post_processor = hub.processors.BertProcessing(*ends)
    return backend
