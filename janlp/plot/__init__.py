"""Plots that show Japanese on any machine. They need the "plot" extra when they are called."""

from janlp.plot.bars import frequencies, group_terms
from janlp.plot.cloud import word_cloud
from janlp.plot.confusion import confusion_matrix
from janlp.plot.graph import network
from janlp.plot.maps import text_map, word_map

__all__ = [
    "confusion_matrix",
    "frequencies",
    "group_terms",
    "network",
    "text_map",
    "word_cloud",
    "word_map",
]
