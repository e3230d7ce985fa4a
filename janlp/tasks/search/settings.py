"""How an index reads its texts, and how that is stored with them."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from janlp.errors import ArgumentError, FileFormatError, JanlpError
from janlp.features.arguments import own_analyzer
from janlp.tasks.search import cleaners
from janlp.tasks.search.layout import Header
from janlp.tasks.search.rules import rules_digest
from janlp.tasks.search.words import IndexAnalyzer
from janlp.terms.analyzer import Analyzer
from janlp.terms.config import analyzer_from_config, analyzer_to_config, are_alike


class Settings(NamedTuple):
    reader: IndexAnalyzer
    cleaning: cleaners.Cleaning | None
    encoder: Any
    header: Header

    @property
    def analyzer(self) -> Analyzer:
        return self.reader.analyzer

    def made(self, header: Header | None) -> bool:
        """Tell whether the terms under `header` are what these settings would make."""
        return header is not None and header[:3] == self.header[:3]

    def were_chosen_in(self, header: Header) -> bool:
        """Tell whether `header` has this analyzer, though an earlier janlp had fewer options."""
        if choices(header) == choices(self.header):
            return True
        try:
            stored = analyzer_from_config(header.analyzer, any_dictionary=True)
        except JanlpError:
            return False
        header = new_settings(stored, None, is_saved=True).header
        return are_alike(choices(header)[0], choices(self.header)[0])

    def encode(self, texts: list[str], *, query: bool = False) -> np.ndarray:
        from janlp.features.encoder import encode

        return encode(self.encoder, texts, query=query).astype("<f4", copy=False)


def new_settings(analyzer: Analyzer | None, encoder: Any, *, is_saved: bool) -> Settings:
    own = own_analyzer(analyzer, Analyzer.for_matching)
    if own.negation or tuple(own.ngram_range) != (1, 1):
        # Whoever asks about 返品 wants to find 返品できません.
        own.set_params(negation=False, ngram_range=(1, 1))
    named = None
    if encoder is not None:  # Only then is scikit-learn imported.
        from janlp.features.encoder import encoder_to_config, own_encoder

        encoder = own_encoder(encoder)
        named = encoder_to_config(encoder) if is_saved else None
    header = Header(None, None, "")
    if is_saved:
        as_stored = json.loads(json.dumps([analyzer_to_config(own), named]))
        header = Header(as_stored[0], as_stored[1], rules_digest())
    return Settings(IndexAnalyzer(own), cleaners.cleaning(own), encoder, header)


def stored_settings(
    header: Header, path: Path | None, analyzer: Analyzer | None, encoder: Any
) -> Settings:
    """Return the settings for the index that has `header`, with what its caller has given."""
    if analyzer is not None:
        analyzer = cleaners.for_stored_texts(analyzer, cleaners.stored(header, path), path)
    else:
        try:
            analyzer = analyzer_from_config(header.analyzer, any_dictionary=True)
        except (ArgumentError, FileFormatError) as error:
            if header.rules == rules_digest():
                raise
            raise FileFormatError(
                f"another version of janlp wrote the index {path}, with settings that "
                f"this one cannot use; upgrade janlp ({error})"
            ) from None
    if header.encoder is not None:
        from janlp.features.encoder import encoder_from_config

        encoder = encoder_from_config(header.encoder, encoder)
    elif encoder is not None:
        raise ArgumentError(
            f"the index {path} was made without an encoder, so it can use none; "
            "build it again with one"
        )
    return new_settings(analyzer, encoder, is_saved=True)


def choices(header: Header) -> tuple[Any, Any]:
    """Return what of `header` a user chose. The rest comes with the installed versions."""
    return header.analyzer and header.analyzer["parameters"], header.encoder
