"""Which nouns inside terms get a total on the page."""

from janlp.document.document import Documents
from janlp.report.related import families
from janlp.tasks.mining.analysis import analyze
from janlp.tasks.mining.finding import Finder


def test_a_sample_has_totals_only_for_nouns_as_common_as_its_searchable_terms():
    analysis = analyze(["恐竜博物館", *["部屋"] * 4, *["温泉"] * 3, *["露天風呂", "貸切風呂"] * 2])
    finder = Finder(Documents(analysis.analyzer.documents(analysis)), analysis.analyzer)
    assert {"恐竜", "風呂"} <= set(families(analysis, finder, [], None))
    assert list(families(analysis, finder, [], 2)) == ["風呂"]
