"""What the cache keeps for each word of a dictionary, so that no program has to work it out.

Each column is made by the code that fills it on demand, so results are the same without it.
"""

from janlp.document.classes import word_classes
from janlp.document.keys import entry_keys
from janlp.engines.lattice.stored_words import Column
from janlp.tasks.search.words import FamilyKeys
from janlp.terms.analyzer import Analyzer, noun_analyzer
from janlp.tokenizer import Tokenizer


def store_columns(tokenizer: Tokenizer) -> None:
    """Work the columns out for the dictionary of `tokenizer`, whose lattice is loaded."""
    table = tokenizer.segmenter.engine.table()
    if table.stored is None or table.stored.has_columns:
        return
    presets = Analyzer, Analyzer.for_reading, Analyzer.for_classifying, Analyzer.for_matching
    pipelines = [make(tokenizer).built for make in (*presets, noun_analyzer)]
    makers = word_classes(table).columns() | entry_keys(table, tokenizer.segmenter.engine).columns()
    makers |= FamilyKeys(table, Analyzer.for_matching(tokenizer)).columns()
    for pipeline in pipelines:
        makers |= pipeline.columns(table)
    columns: dict[str, Column] = {name: make() for name, make in makers.items()}
    table.stored.store_columns(columns)
