import subprocess
import sys
from itertools import product

import phonenumbers
import pytest
from phonenumbers import PhoneNumberFormat

from janlp import clean

WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {ord(" "): "　"}
WRITINGS = [{}, WIDE, *({ord(" "): gap, ord("-"): gap} for gap in "-‐−ー–\u00a0")]


def masked(text):
    return clean(text, phones="mask")


def examples(region):
    kinds = phonenumbers.supported_types_for_region(region)
    return filter(None, (phonenumbers.example_number_for_type(region, kind) for kind in kinds))


def test_every_region_s_numbers_are_masked_whole():
    numbers = [each for region in phonenumbers.SUPPORTED_REGIONS for each in examples(region)]
    assert len(numbers) > 1000
    forms = PhoneNumberFormat.INTERNATIONAL, PhoneNumberFormat.E164
    written = {
        phonenumbers.format_number(number, form).translate(writing)
        for number, form, writing in product(numbers, forms, WRITINGS)
    }
    assert [each for each in written if masked(f"連絡は{each}まで") != "連絡は PHONE まで"] == []


# Model-written.
NUMBERS = [
    *["090-7531-8642", "09075318642", "03-1234-5678", "0800-1234-567", "0570-0-12345"],
    *["0120-12-34-56", "0120-1234-56", "090-753-18642", "0776(12)3456", "060-1234-5678"],
    *["+33 6 12 34 56 78", "+1 (415) 555-0100", "(+44) 20 7946 0958", "+44 (0)20 7946 0958"],
    *["+33.6.12.34.56.78", "010-1-415-555-0100", "0044 20 7946 0958", "+683 7012"],
    # No plan has these.
    *["090-0000-0000", "010-1234-5678", "+44 7700 900123", "+999 123-456-7890"],
]


@pytest.mark.parametrize("number", NUMBERS)
@pytest.mark.parametrize(
    "frame", ["{}", "LINE{}", "SMS{}です", "au{}、2名", "（{}）", "{} 10時以降", "1. {}\n2. 未定"]
)
def test_a_number_is_masked_whatever_stands_beside_it(number, frame):
    assert masked(frame.format(number)).replace(" ", "") == frame.format("PHONE").replace(" ", "")


@pytest.mark.parametrize("number", ["090-7531-8642", "03-1234-5678", "+33 6 12 34 56 78"])
@pytest.mark.parametrize("wrap", ["\n", "\r\n", "\n  ", "\n> "])
def test_a_line_may_break_anywhere_in_a_number(number, wrap):
    for at in range(2, len(number)):
        assert masked(f"番号は{number[:at]}{wrap}{number[at:]}です") == "番号は PHONE です", at


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("〒060-0812 011 123 4567", "〒060-0812 PHONE"),
        ("090-1234-5678\n080-1234-5678", "PHONE\nPHONE"),
        ("+33 6 12 34 56 78 +1 415 555 0100", "PHONE PHONE"),
        ("+49 30 123456 2人", "PHONE 2人"),
        ("05-12 090-1234-5678", "05-12 PHONE"),
        ("09000000000", "PHONE"),
        ("TEL 0 9 0 7 5 3 1 8 6 4 2", "TEL PHONE"),
        ("\u202a+81 90\u20117531\u20118642\u202c", "\u202a PHONE \u202c"),
    ],
)
def test_a_number_ends_where_its_plan_says(text, expected):
    assert masked(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *["06/12/2024 10:30", "03-04-24 1030", "09.00-17.30 365", "0930〜1130、13時"],
        *["0 1 2 3 4 5 6 7 8 9", "01\n02\n03\n04\n05", "03 04 05 06 07", "0012025550123"],
        *["前年比+3,361,234,567", "+33.612345678", "+29022158円", "100+6837012", "+0900"],
        *["A0312345678", "AB-03-1234-5678", "4901234567894", "192.168.001.010", "000-0000-0000"],
    ],
)
def test_other_digits_stay(text):
    assert masked(text) == text


def test_the_plans_are_loaded_only_for_what_may_be_a_number():
    code = (
        "import sys, janlp; janlp.clean('090-1234-5678');"
        "janlp.clean('2024-01-05 09:00 〒060-0812 計1,000円', phones='mask', postal_codes='mask');"
        "print('phonenumbers' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
