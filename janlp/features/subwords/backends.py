"""Putting a Hugging Face tokenizer together, in BERT's conventions."""

from typing import Any

from janlp.errors import import_extra

PREFIX = "##"
UNKNOWN = "[UNK]"
SPECIAL_TOKENS = ["[PAD]", UNKNOWN, "[CLS]", "[SEP]", "[MASK]"]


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
    backend.pre_tokenizer = hub.pre_tokenizers.Sequence(
        [
            hub.pre_tokenizers.WhitespaceSplit(),
            hub.pre_tokenizers.Split(hub.Regex(alone), "isolated"),
        ]
    )
    backend.decoder = hub.decoders.WordPiece(PREFIX, cleanup=False)
    backend.add_special_tokens([token for token in SPECIAL_TOKENS if token in ids])
    if "[CLS]" in ids and "[SEP]" in ids:
        ends = ("[SEP]", ids["[SEP]"]), ("[CLS]", ids["[CLS]"])
        backend.post_processor = hub.processors.BertProcessing(*ends)
    return backend
