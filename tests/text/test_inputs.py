import pytest

from janlp.text.inputs import as_text


@pytest.mark.parametrize(
    ("value", "advice"), [(["猫", "が"], "join"), (("猫",), "join"), (5, "str"), (b"a", "decode")]
)
def test_the_advice_fits_what_was_passed(value, advice):
    with pytest.raises(TypeError, match=f"; .*{advice}"):
        as_text(value)
