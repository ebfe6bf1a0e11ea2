"""The order of precedence of the classes of token."""

import re

from espnet_lombard.text.normalization import (
    abbreviation,
    address,
    date,
    fraction,
    letter,
    measure,
    money,
    name,
    number,
    ranges,
    symbol,
    telephone,
    time,
    web,
)

# Each rule sees the output of those above it. Forms with a rigid syntax come first, and
# plain numbers last, since most rules need the digits around their match.
_RULES = (
    *web.RULES,
    *symbol.OPERATOR_RULES,
    *date.NUMERIC_RULES,
    *address.POSTAL_RULES,
    *abbreviation.RULES,
    *number.GROUPING_RULES,
    *number.IDENTIFIER_RULES,
    *telephone.RULES,
    *fraction.RULES,
    *ranges.RULES,
    *symbol.SIGN_RULES,
    *number.SEPARATION_RULES,
    *address.RULES,
    *name.RULES,
    *date.RULES,
    *time.RULES,
    *money.RULES,
    *measure.RULES,
    *fraction.SLASH_RULES,
    *symbol.RULES,
    *number.RULES,
    *letter.RULES,
)


def normalize_english(text: str) -> str:
    """Write out the numbers, symbols and abbreviations of one line of English.

    Returns:
        Lowercase words, single capitals for spelled letters, and punctuation.
    """
    is_uppercase = not re.search("[a-z]", text)
    for rule in _RULES:
        text = rule.apply(text)
    return letter.fold_case(text.strip(), is_uppercase)
