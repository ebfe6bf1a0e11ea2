"""Fractions, and the other uses of a slash."""

import re

from espnet_lombard.text.normalization.context import follows_label, follows_plural_label
from espnet_lombard.text.normalization.measure import UNIT, spell_unit
from espnet_lombard.text.normalization.number_words import spell_cardinal, spell_ordinal
from espnet_lombard.text.normalization.rule import (
    Match,
    Rule,
    get_next_word,
    is_followed_by,
    is_preceded_by,
    join_alternatives,
)

_DENOMINATOR_NAMES = {2: ("half", "halves"), 4: ("quarter", "quarters")}
_COMMON_DENOMINATORS = (2, 3, 4, 5, 6, 8, 10, 16, 32)
_MEASURE = r"(?:mile|hour|inch|cup|lit(?:re|er)|pound|acre|(?:kilo)?met(?:re|er))"
_FRACTION_NOUN = r" (?:of|full|empty|price|off|way|open|closed|an?|tank|speed|power)\b"
_ROUTE_NOUN = r" (?:trains?|lines?|bus(?:es)?|routes?|services?|platforms?|trams?)\b"
_PHRASES = {
    "24/7": "twenty four seven",
    "and/or": "and or",
    "w/o": "without",
    "c/o": "care of",
    "n/a": "not applicable",
    "n/b": "northbound",
    "s/b": "southbound",
    "e/b": "eastbound",
    "w/b": "westbound",
}


def _spell_fraction(match: Match) -> str:
    whole, numerator, denominator = match["whole"], *map(int, match.group("top", "bottom"))
    has_unit = match["unit"] or is_followed_by(match, rf"[ -]{_MEASURE}(?:e?s)?\b")
    is_typographic = match["slash"] != "/"
    is_proper = 0 < numerator < denominator and denominator in _COMMON_DENOMINATORS
    is_identifier = (
        follows_label(match)
        or follows_plural_label(match)
        or is_followed_by(match, _ROUTE_NOUN)
    )
    has_evidence = (
        whole
        or has_unit
        or is_followed_by(match, _FRACTION_NOUN)
        or (
            denominator <= 4
            and not is_preceded_by(match, r"\b(?:on|until|from|the|\w+day) ")
        )
    )
    is_fraction = is_proper and has_evidence and (has_unit or not is_identifier)
    if not (is_typographic or (is_fraction and match["top"][0] != "0")):
        return match[0]
    ordinal = spell_ordinal(denominator)
    singular, plural = _DENOMINATOR_NAMES.get(denominator, (ordinal, ordinal + "s"))
    if numerator != 1:
        words = f"{spell_cardinal(numerator)} {plural}"
    elif is_preceded_by(match, r"\b(?:an?|every|each|the|per|next|last) ") and not whole:
        words = singular
    else:
        words = f"{'an' if singular[0] == 'e' else 'a'} {singular}"
    if whole and is_identifier and not is_typographic:
        return f"{whole}, {words} "
    if whole:
        return f"{whole} and {words} {spell_unit(match['unit'], is_plural=True)} "
    if numerator != 1 and (match["unit"] or is_followed_by(match, rf" {_MEASURE}\b")):
        is_vowel = re.match("h|in|acre|oz", match["unit"] or get_next_word(match))
        words += " of an" if is_vowel else " of a"
    return f" {words} {spell_unit(match['unit'], is_plural=False)} "


def _expand_number_list(match: Match) -> str:
    *others, last = re.split(" ?/ ?", match[0])
    if follows_plural_label(match) or is_followed_by(match, r" (?:trains|lines|buses)\b"):
        return f"{', '.join(others)} and {last}"
    return match[0]


def _expand_slash(match: Match) -> str:
    """Between single letters, as in "A/C", and between phrases, a slash is silent."""
    if is_preceded_by(match, r"\b(?-i:[A-Z])") and is_followed_by(match, r"(?-i:[A-Z])\b"):
        return " "
    if is_preceded_by(match, r"\w") and is_followed_by(match, r"\w"):
        return " slash " if match[0] == "/" or is_followed_by(match, r"\d") else "; "
    return "; "


# These precede the `range` and `measure` rules, which would match the denominator.
RULES = (
    Rule(
        rf"(?<![\w/]){join_alternatives(_PHRASES)}(?![\w/])",
        lambda match: _PHRASES[match[0].lower()],
    ),
    Rule(r"(?<![\w/])(?-i:w)/ ?", "with "),
    Rule(
        r"(?<![\w/.$£€:])(?:(?P<whole>\d{1,3})[ -])?(?P<top>\d{1,2})(?P<slash>[/⁄])"
        rf"(?P<bottom>\d{{1,2}})(?:ths?|rds?)?(?![\d/]|[.:]\d)(?:[ -]?(?P<unit>{UNIT})\b)?",
        _spell_fraction,
    ),
    Rule(
        r"(?<![\w/])(?:\d+[a-z]?|[a-z])(?: ?/ ?(?:\d+[a-z]?|[a-z])\b)++",
        _expand_number_list,
    ),
)

# This follows every rule that reads a slash as "per" or as part of a date.
SLASH_RULES = (Rule(r" ?[/⁄]+ ?", _expand_slash),)
