"""What the world's numbering plans say of some digits, as dialled in Japan.

>>> [plan_fit(each).name for each in ("090-1234-5678", "+33 1 23 45 67 89", "03-0000-0000", "0123")]
['MOBILE', 'IN_USE', 'UNASSIGNED', 'NONE']
"""

from enum import IntEnum

from janlp.text.patterns import compiled

# Shorter ones are dialled only locally. Most digits in a text stop here, before the import.
_DIALLED = r"\+[0-9]{6,16}|0[1-9][0-9]{8,16}"


class Fit(IntEnum):
    NONE = 0
    UNASSIGNED = 1
    """It has the length that its first digits call for in Japan, but nobody has it."""
    IN_USE = 2
    MOBILE = 3


def plan_fit(written: str) -> Fit:
    """Tell how well a number in ASCII digits fits, whatever stands between them."""
    dialled = compiled("[^0-9+]").sub("", written)
    # 00 is the + of most countries, but a bare 0012345678 is more often a padded ID.
    if not written.isdigit() or dialled.startswith("0081"):
        dialled = compiled("^(?:00|(?=81))").sub("+", dialled)
    if not compiled(_DIALLED).fullmatch(dialled):
        return Fit.NONE
    import phonenumbers

    try:
        number = phonenumbers.parse(dialled, "JP")
    except phonenumbers.NumberParseException:
        return Fit.NONE
    kind = phonenumbers.number_type(number)
    if kind != phonenumbers.PhoneNumberType.UNKNOWN:
        return Fit.MOBILE if kind == phonenumbers.PhoneNumberType.MOBILE else Fit.IN_USE
    grouped = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
    return Fit.UNASSIGNED if number.country_code == 81 and "-" in grouped else Fit.NONE
