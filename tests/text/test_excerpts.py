import pytest
from hypothesis import given
from hypothesis import strategies as st

from janlp import sentence_spans
from janlp.text.excerpts import Excerpts, without_middle

REQUEST = "駐車場は有料にすべきではない"


@given(st.text("有料にない。\n 「」😊", min_size=1, max_size=60), st.data())
def test_a_span_holds_its_words_and_cuts_no_sentence(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end, context = data.draw(st.integers(start, len(text))), data.draw(st.integers(0, 20))
    first, stop = Excerpts(text).span(start, end, context)
    assert 0 <= first <= start <= end <= stop <= len(text)
    assert first < stop
    assert not any(a < cut < b for a, b in sentence_spans(text) for cut in (first, stop))


@pytest.mark.parametrize("clause", [f"{REQUEST}が、", "駐車場は有料にすべき、とは思わないし "])
def test_a_sentence_that_never_ends_is_cut_after_a_predicate(clause):
    excerpts = Excerpts(clause * 200)
    assert len(excerpts.cuts) > 20
    assert {cut % len(clause) for cut in excerpts.cuts[:-1]} == {0}


@pytest.mark.parametrize("length", range(7, 14))
def test_a_label_keeps_its_ending(length):
    label = without_middle(REQUEST, length)
    assert (len(label), label[:2], label[-4:], label.count("…")) == (length, "駐車", "ではない", 1)
