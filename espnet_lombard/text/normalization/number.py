"""Cardinals, ordinals, decimals and codes: the digits that no other class has read."""

import re

from espnet_lombard.text.normalization.context import follows_label, follows_plural_label
from espnet_lombard.text.normalization.letter import is_short_word
from espnet_lombard.text.normalization.measure import UNIT_OR_COUNT
from espnet_lombard.text.normalization.number_words import (
    DECIMAL,
    spell_digit_groups,
    spell_digits,
    spell_number,
    spell_ordinal,
)
from espnet_lombard.text.normalization.rule import (
    Match,
    Rule,
    is_followed_by,
    is_preceded_by,
)

_CODE_CUE = (
    r"\b(?:flight(?: (?-i:[A-Z]{2}))?|extension|pin|(?:pass|post|zip ?)?code|"
    r"reference|password)(?: number)?(?: is|:)? "
)


def _join_digit_groups(match: Match) -> str:
    """ "2 000" is one number, but "Gate 12 100 metres" has two."""
    groups = re.split("[ .']", match[0])
    is_money = is_preceded_by(match, "[£$€¥] ?") or is_followed_by(
        match, r"(?:,\d\d)? ?[£$€]"
    )
    is_identifier = follows_label(match) or follows_plural_label(match)
    if "." in match[0]:
        is_number = len(groups) > 2 and (is_money or groups[-1] == "000")
    else:
        has_evidence = is_money or "'" in match[0] or any(g[0] == "0" for g in groups[1:])
        has_unit = len(groups) > 2 and is_followed_by(match, rf" ?{UNIT_OR_COUNT}")
        is_number = (has_evidence or has_unit) and not is_identifier
    is_dialed = is_preceded_by(match, r"\b(?:call|dial|ring|phone|text|code|on|is):? ")
    if not is_number or (is_dialed and not is_money and groups[-1] != "000"):
        return match[0]
    return ("" if is_followed_by(match, r",\d") else ",").join(groups)


def _spell_if_identifier(match: Match) -> str:
    is_identifier = is_preceded_by(match, _CODE_CUE) or (
        is_preceded_by(match, r"\broom(?: number)? ") and match[0].lstrip("#").isdigit()
    )
    if is_identifier and not is_followed_by(match, rf" ?{UNIT_OR_COUNT}"):
        return spell_digit_groups(match[0])
    return match[0]


def _spell_code(match: Match) -> str:
    """In a code such as BA2490 or 9A, short runs of letters are spelled."""
    runs, words = re.findall(r"[a-z]+|[\d.]+", match[0], re.IGNORECASE), []
    for index, run in enumerate(runs):
        if not run.isalpha():
            is_long = len(run) > 2 and "." not in run and len(runs) > 1 + (index == 0)
            words.append(spell_digits(run) if is_long else run)
        elif len(run) > 3 or (len(run) == 3 and (index > 0 or is_short_word(run))):
            words.append(run)
        else:
            words.append(" ".join(run.upper()))
    # The underscore tells `fold_case` that a leading "A" is not the article.
    return re.sub("^A ", "A_ ", " ".join(words))


# This precedes all rules that read a number.
GROUPING_RULES = (
    Rule(
        r"(?<![\w.,:+'-])(?<!\d )[1-9]\d{0,2}(?:([ .'])\d{3})(?:\1\d{3})*+"
        r"(?![\d:]| \d|-\d)",
        _join_digit_groups,
    ),
    Rule(
        r"(?<![\d,])\d\d?(?:,\d\d){1,3},\d{3}(?![\d,]\d)",
        lambda match: f"{int(match[0].replace(',', '')):,}",
    ),
)

# These precede the classes that would read the same digits as a quantity.
IDENTIFIER_RULES = (
    Rule(r"(?<![\w.,])#?\d{3,}(?:[ -]\d{3,}){0,4}(?![\w%]|[.,:]\d)", _spell_if_identifier),
)

# Without a pause, "platform 20 3 coaches" would be heard as twenty-three coaches.
SEPARATION_RULES = (Rule(r"(?<=\d) (?=[£$€¥]?\d)", ", "),)

RULES = (
    Rule(
        r"\b(\d{1,9}|\d{1,3}(?:,\d{3}){1,2})(?:st|nd|rd|th)\b",
        lambda match: f" {spell_ordinal(int(match[1].replace(',', '')))} ",
    ),
    Rule(r"\b(?=[a-z\d]*?(?:[a-z]\d|\d[a-z]))[a-z\d]++(?:\.\d++)?", _spell_code),
    Rule(r"\b\d++(?:\.\d++){2,}", lambda match: match[0].replace(".", " point ")),
    Rule(r"(?<=\d)-(?=\d)", ", "),
    Rule(r"(?<=\d):(?=\d)", " to "),
    Rule(DECIMAL, lambda match: f" {spell_number(match[0])} "),
)
