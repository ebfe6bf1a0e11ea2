"""Numbers as words."""

import re

from num2words import num2words

INTEGER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)"
DECIMAL = rf"{INTEGER}(?:\.\d+)?"
# A number does not start inside another one. This also keeps matching linear in time.
NUMBER_START = r"(?<![\w.])(?<!\d,(?=\d{3}(?!\d)))"
_MAX_CARDINAL_DIGITS = 15
_MAX_UNGROUPED_DIGITS = 6


def _convert_number(number: int, kind: str) -> str:
    return re.sub(r"[-, ]+", " ", num2words(number, to=kind))


def spell_cardinal(number: int) -> str:
    """Spell 21 as "twenty one"."""
    return _convert_number(number, "cardinal")


def spell_ordinal(number: int) -> str:
    """Spell 21 as "twenty first"."""
    return _convert_number(number, "ordinal")


def spell_year(number: int) -> str:
    """Spell 1925 as "nineteen twenty five"."""
    return _convert_number(number, "year")


def spell_digits(text: str) -> str:
    """Spell each digit of `text`: "90" as "nine oh"."""
    digits = re.findall(r"\d", text)
    return " ".join("oh" if d == "0" else spell_cardinal(int(d)) for d in digits)


def spell_digit_groups(text: str) -> str:
    """Spell each digit of `text`, with a pause between its groups of digits."""
    return ", ".join(map(spell_digits, re.findall(r"\d+", text)))


def spell_number(text: str, is_quantity: bool = False) -> str:
    """Spell a match of `DECIMAL`.

    Unless `is_quantity`, a long or zero-padded digit string is read as an identifier.
    """
    whole, _, fraction = text.partition(".")
    digits = whole.replace(",", "")
    is_long = len(digits) > _MAX_UNGROUPED_DIGITS and not digits.endswith("0000")
    is_identifier = whole == digits and len(digits) > 1 and (digits[0] == "0" or is_long)
    if (is_identifier and not is_quantity) or len(digits) > _MAX_CARDINAL_DIGITS:
        words = spell_digits(digits)
    else:
        words = spell_cardinal(int(digits))
    return f"{words} point {spell_digits(fraction)}" if fraction else words
