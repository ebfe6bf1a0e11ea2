"""Dashes between values: a range, a pause or part of an identifier."""

import re

from espnet_lombard.text.normalization.context import (
    follows_label,
    follows_plural_label,
    is_name,
)
from espnet_lombard.text.normalization.date import MONTH, WEEKDAY
from espnet_lombard.text.normalization.measure import UNIT, UNIT_OR_COUNT
from espnet_lombard.text.normalization.money import CURRENCY_SIGN, SCALE
from espnet_lombard.text.normalization.number_words import (
    DECIMAL,
    NUMBER_START,
    spell_digit_groups,
)
from espnet_lombard.text.normalization.rule import (
    Match,
    Rule,
    get_previous_word,
    is_followed_by,
    is_preceded_by,
)

_MERIDIEM = r" ?[ap](?:m\b|\.m\b\.?)"
_TIME = (
    rf"(?:\d{{1,2}}(?:[:.]?\d\d)?{_MERIDIEM}|\d{{1,2}}[:h]\d\d(?::\d\d)?|"
    r"(?:12 )?(?:midnight|noon|midday)|dawn|dusk|sunrise|sunset)"
)
_ORDINAL_SUFFIX = r"(?:st|nd|rd|th)"
_DATE = (
    rf"(?:{WEEKDAY}\.?,? )?(?:\d{{1,2}}{_ORDINAL_SUFFIX}? {MONTH}\.?|"
    rf"{MONTH}\.? \d{{1,2}}{_ORDINAL_SUFFIX}?)(?:,? \d{{4}})?"
)
_DAY = rf"(?:{_DATE}|{WEEKDAY}\.?|today|tonight|tomorrow)"
_DATE_AND_TIME = rf"(?:{_DAY},? (?:at )?{_TIME}|{_TIME},? (?:on )?{_DAY})"
_RANGE_CUE = (
    r"\b(?:from|between|open|opens|hours|daily|weekdays|weekends|every|ages?|aged|allow|"
    rf"expect|wait|about|around|delay|{MONTH}|{WEEKDAY})[.:,]? "
)
_IDENTIFIER_CUE = (
    r"\b(?:room|apartment|apt|unit|suite|flat|form|ref|reference|ticket|order|case|model|"
    r"flight|number|no|id)\.?:? #?"
)


def _join_endpoints(match: Match) -> str:
    """Replace the dash between the groups `low` and `high`, if the latter is captured."""
    word = "and" if is_preceded_by(match, r"\bbetween ") else "to"
    return f"{match['low']} {word} {match.groupdict().get('high') or ''}"


def _parse_value(text: str) -> float:
    return float(text.replace(",", ""))


def _expand_money_range(match: Match) -> str:
    """In "$3-5 million", the sign and the scale apply to both amounts."""
    sign, low, high = match["sign"], match["amount"], match["high"]
    if match["dash"] != "-" and is_followed_by(match, rf" ?{UNIT_OR_COUNT}|:\d"):
        return match[0]
    has_cents = "." in low + high and not is_followed_by(match, rf" ?{SCALE}")
    word = "and" if is_preceded_by(match, r"\bbetween ") else "to"
    return f"{sign if has_cents else ''}{low} {word} {sign}{high}"


def _expand_number_pair(match: Match) -> str:
    low, high = match["low"], match["high"]
    is_ascending = _parse_value(low) < _parse_value(high)
    has_cue = is_preceded_by(match, _RANGE_CUE) or follows_plural_label(match)
    has_unit = is_followed_by(match, rf" ?{UNIT_OR_COUNT}")
    has_clock = is_followed_by(match, rf":\d\d|{_MERIDIEM}")
    is_spaced = match["dash"] != "-"
    if is_preceded_by(match, _IDENTIFIER_CUE) and not (is_spaced or has_unit):
        return f"{low} dash {high}"
    if follows_label(match) and (is_spaced or has_unit or has_clock):
        is_range = False
    elif follows_plural_label(match) and (has_unit or has_clock) and is_spaced:
        is_range = False
    elif is_spaced:
        previous = get_previous_word(match)
        is_identifier = is_name(previous) or previous.lower() == "the"
        is_range = has_cue or (is_ascending and not is_identifier and ":" not in match[0])
        is_range &= has_cue or not is_followed_by(match, r":\d\d")
    else:
        is_year_span = len(low) == 4 and len(high) == 2
        is_range = is_ascending or has_cue or has_clock or is_year_span or len(low) == 4
    return _join_endpoints(match) if is_range else f"{low}, {high}"


def _expand_letter_range(match: Match) -> str:
    return _join_endpoints(match) if match["low"] < match["high"] else match[0]


def _expand_code_range(match: Match) -> str:
    is_range = match["dash"] == "-" or not follows_label(match)
    return _join_endpoints(match) if is_range else match[0]


RULES = (
    Rule(r"\b24-7\b", "twenty four seven"),
    Rule(r"\b(\d{1,2}(?::\d\d)?[ap]) ?- ?(\d{1,2}(?::\d\d)?(?-i:p))\b", r"\1m to \2m"),
    Rule(rf"(?<![\w:.])(?P<low>{_TIME}) ?- ?(?={_TIME}(?!\w))", _join_endpoints),
    Rule(rf"(?<![\w:.])(?P<low>{_TIME})-(?=\d|(?:close|late)\b)", _join_endpoints),
    Rule(rf"\b(?P<low>{_DATE}) ?- ?(?={_DATE}(?!\w))", _join_endpoints),
    Rule(rf"\b(?P<low>{_DATE_AND_TIME}) ?- ?(?={_DATE_AND_TIME}(?!\w))", _join_endpoints),
    Rule(rf"\b(?P<low>{WEEKDAY})\.? ?- ?(?={WEEKDAY}\b)", _join_endpoints),
    Rule(rf"\b(?P<low>{MONTH})\.? ?- ?(?={MONTH}\b)", _join_endpoints),
    Rule(
        rf"(?P<low>{CURRENCY_SIGN}{DECIMAL}(?: ?{SCALE})?) ?- ?(?={CURRENCY_SIGN}\d)",
        _join_endpoints,
    ),
    Rule(
        rf"(?P<sign>{CURRENCY_SIGN})(?P<amount>{DECIMAL})(?P<dash>-| - )"
        rf"(?P<high>{DECIMAL})",
        _expand_money_range,
    ),
    Rule(
        rf"{NUMBER_START}(?P<low>{DECIMAL}(?P<unit> ?(?:{UNIT}|[%£$€])|"
        rf"{_ORDINAL_SUFFIX}|p))"
        rf"(?:-(?=-?\d)| - (?=-?{DECIMAL}(?:(?P=unit)|{_ORDINAL_SUFFIX})))",
        _join_endpoints,
    ),
    Rule(
        r"(?<![\w-])(?P<low>(?P<prefix>(?-i:[A-Z]{1,2}))\d{1,3}[a-z]?)(?P<dash>-| - )"
        r"(?=(?P=prefix)\d{1,3}[a-z]?\b|(?<=-)\d{1,3}\b(?!-))",
        _expand_code_range,
    ),
    Rule(
        r"(?<![\w-])(?P<low>\d{1,3}[a-z])(?P<dash>-| - )(?=\d{0,3}[a-z]\b)",
        lambda match: (
            _join_endpoints(match)
            if match["dash"] == "-" or follows_plural_label(match)
            else match[0]
        ),
    ),
    Rule(
        r"(?<![\w.:-])\d+(?:-\d+){2,}+(?![.:]\d)",
        lambda match: (
            f" {spell_digit_groups(match[0])} "
            if re.search(r"\d{3}|\b0", match[0])
            else match[0].replace("-", ", ")
        ),
    ),
    Rule(
        rf"{NUMBER_START}(?<!\d[:/])(?P<low>{DECIMAL})(?P<dash>-| - | -(?=\d)|- )"
        rf"(?P<high>{DECIMAL})(?!\d| =)",
        lambda match: (
            match[0]
            if match["dash"] == " -" and not follows_label(match)
            else _expand_number_pair(match)
        ),
    ),
    Rule(
        r"(?<![\w'-])(?P<low>(?-i:[A-Z])) ?- ?(?P<high>(?-i:[A-Z]))(?![\w'-])",
        lambda match: (
            _expand_letter_range(match)
            if " " not in match[0] or follows_plural_label(match)
            else match[0]
        ),
    ),
)
