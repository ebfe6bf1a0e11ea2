"""Dates, years, months and weekdays."""

import re

from espnet_lombard.text.normalization.context import follows_label, get_final_period
from espnet_lombard.text.normalization.measure import UNIT_OR_COUNT
from espnet_lombard.text.normalization.number_words import spell_ordinal, spell_year
from espnet_lombard.text.normalization.rule import (
    Match,
    Rule,
    get_next_word,
    is_followed_by,
    is_preceded_by,
    join_alternatives,
)

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
).split()
_WEEKDAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday".split()
_FULL_NAMES = {name[:3]: name for name in (*_MONTH_NAMES, *_WEEKDAY_NAMES)}
_MONTH_NAME = join_alternatives(_MONTH_NAMES)
_SHORT_MONTH = r"(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
MONTH = rf"(?:{_MONTH_NAME}|{_SHORT_MONTH})"
_SHORT_WEEKDAY = r"(?:mon|tues?|thu(?:rs?)?|fri|(?-i:S)(?:at|un)|(?-i:W)eds?)"
WEEKDAY = rf"(?:{join_alternatives(_WEEKDAY_NAMES)}|{_SHORT_WEEKDAY})"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_SUFFIX = r"(?:st|nd|rd|th)"
_YEAR = r"(?:1[1-9]|20)\d\d"
_NUMERIC_DATE = rf"(?:{_DAY}[-/.]{_DAY}[-/.](?:{_YEAR}|\d\d)|{_YEAR}[-/.]\d\d[-/.]\d\d)"
_NOT_A_QUANTITY = rf"(?![.,:]\d| ?[ap]\.?m\b| ?{UNIT_OR_COUNT})"
_DATE_CUE = (
    rf"\b(?:on|until|till|thru|through|from|since|due|expires?|date:?|{WEEKDAY}\.?,?) "
)
_LINK = r"(?: to | and | or | ?& ?|, )"


def _spell_date(day: int, month: int, year: str = "") -> str:
    words = f" the {spell_ordinal(day)} of {_MONTH_NAMES[month - 1]} "
    return f"{words}{spell_year(int(year)) if len(year) == 4 else year} "


def _spell_iso_date(match: Match) -> str:
    words = _spell_date(int(match["day"]), int(match["month"]), match["year"])
    if not match["time"]:
        return words
    zone = {"Z": "U T C", None: ""}.get(match["zone"], f"U T C {match['zone']}")
    return f"{words} at {match['time'].removesuffix(match['zero_seconds'] or '')} {zone} "


def _spell_numeric_date(match: Match) -> str:
    """Read the numbers as they stand if the day could be the month."""
    first, second, year = match["first"], match["second"], match["year"]
    month, day = sorted([int(first), int(second)])
    is_short = len(year) == 2
    has_evidence = (
        not is_short or is_preceded_by(match, _DATE_CUE) or "0" in (first[0], second[0])
    )
    if month > 12 or not has_evidence or follows_label(match):
        return match[0]
    if is_preceded_by(match, r"\b(?:code|version|v)(?: is|:)? "):
        return match[0]
    if day > 12 or day == month:
        return _spell_date(day, month, year)
    return f" {first}, {second}, {year if is_short else spell_year(int(year))} "


def _spell_day_and_month(match: Match) -> str:
    month, day = sorted([int(match[1]), int(match[2])])
    if month <= 12 < day and (day, month) != (24, 7) and is_preceded_by(match, _DATE_CUE):
        return _spell_date(day, month)
    return match[0]


def _expand_weekday(match: Match) -> str:
    """Sat, Sun and Wed are words too, and need a day, a date or a time beside them."""
    name = match[1].lower()
    if name in ("sat", "sun", "wed", "weds") and not (
        is_followed_by(match, rf":|,? ?\d|,? {MONTH}\b|(?: ?[-&/,] ?|{_LINK}){WEEKDAY}\b")
        or is_followed_by(match, r" (?:morning|afternoon|evening|night|only)\b")
        or is_preceded_by(match, rf"\b{WEEKDAY}\.?(?: ?[-&/,] ?|{_LINK})")
        or is_preceded_by(
            match, r"(?:\b(?:on|until|till|next|every|closed|except)|\d ?[ap]m) "
        )
    ):
        return match[0]
    return _FULL_NAMES[name[:3]] + _get_period(match)


def _expand_month(match: Match) -> str:
    """Jan and Mar are names too, and need a number or a month beside them."""
    if (
        is_followed_by(match, rf" ?\d|(?: ?[-&/] ?|{_LINK}){MONTH}\b")
        or is_preceded_by(
            match, rf"\d{_SUFFIX}?(?: of)?[ -]?|\b{MONTH}\.?(?: ?/ ?|{_LINK})"
        )
        or is_preceded_by(match, r"\b(?:in|until|till|since|early|late|mid)[ -]")
    ):
        return f" {_FULL_NAMES[match[1][:3].lower()]}{_get_period(match)} "
    return match[0]


def _get_period(match: Match) -> str:
    is_date_next = re.fullmatch(f"{MONTH}|{WEEKDAY}", get_next_word(match), re.IGNORECASE)
    return "" if is_date_next else get_final_period(match)


def _spell_days(text: str, article: str) -> str:
    return re.sub(
        rf"(?:the )?(\d+){_SUFFIX}?",
        lambda day: f"{article}{spell_ordinal(int(day[1]))}",
        text,
        flags=re.IGNORECASE,
    )


def _spell_days_before_month(match: Match) -> str:
    if follows_label(match) and not match[0].lower().startswith("the"):
        return match[0]
    return f" {_spell_days(match['days'], 'the ')} of {match['month']}"


def _spell_decade(match: Match) -> str:
    return re.sub("ys$", "ies", spell_year(int(match[1])) + "s")


# These precede the `telephone` and `range` rules, which would match their hyphens.
NUMERIC_RULES = (
    Rule(rf"\b({_NUMERIC_DATE}) ?- ?(?={_NUMERIC_DATE}\b)", r"\1 to "),
    Rule(
        rf"\b(?P<year>{_YEAR})([-/.])(?P<month>0[1-9]|1[0-2])\2(?P<day>{_DAY})"
        r"(?:T(?P<time>\d\d:\d\d(?:(?P<zero_seconds>:00)|:\d\d)?)(?:\.\d+)?"
        r"(?P<zone>Z|[+-]\d\d:?\d\d)?)?\b",
        _spell_iso_date,
    ),
    Rule(
        rf"(?<![\w./-])(?P<first>{_DAY})([-/.])(?P<second>{_DAY})\2(?P<year>{_YEAR}|\d\d)\b"
        r"(?![-/.]\d)",
        _spell_numeric_date,
    ),
    Rule(rf"\b({_DAY})[-/]({MONTH})[-/]({_YEAR}|\d\d)\b", r"\1 \2 \3"),
    Rule(rf"\b({_DAY}/{_DAY}) ?- ?(?={_DAY}/{_DAY}\b)", r"\1 to "),
    Rule(rf"(?<![\w./])({_DAY})/({_DAY})\b(?!/){_NOT_A_QUANTITY}", _spell_day_and_month),
)

RULES = (
    Rule(rf"(?<![\w'])({_SHORT_WEEKDAY})\b(?!'\w)\.?", _expand_weekday),
    Rule(rf"(?<![a-z'])({_SHORT_MONTH})(?![a-z'])\.?", _expand_month),
    Rule(
        rf"\b({WEEKDAY} {_DAY})(?=(?:{_LINK}{WEEKDAY} {_DAY})+ {_MONTH_NAME}\b)",
        lambda match: _spell_days(match[1], "the "),
    ),
    Rule(
        rf"(?<![\w:.])(?P<days>(?:(?:the )?{_DAY}{_SUFFIX}?{_LINK}){{0,5}}"
        rf"(?:the )?{_DAY}{_SUFFIX}?)(?: of)? (?!(?-i:may) [a-z]|may (?:be|not|have)\b)"
        rf"(?P<month>{_MONTH_NAME})\b(?! {_DAY}\b{_NOT_A_QUANTITY})",
        _spell_days_before_month,
    ),
    Rule(
        rf"(?<!(?:st|nd|rd|th) of )\b({_MONTH_NAME}) ({_DAY}{_SUFFIX}?\b{_NOT_A_QUANTITY}"
        rf"(?:{_LINK}{_DAY}{_SUFFIX}?\b{_NOT_A_QUANTITY}(?! to \d)){{0,5}})",
        lambda match: f"{match[1]} {_spell_days(match[2], '')}",
    ),
    Rule(
        r"\b((?:in|since|until|till|from|before|after|by|of|year|spring|summer|"
        r"autumn|fall|"
        rf"winter|early|late|mid|{_MONTH_NAME},?|[a-z]+{_SUFFIX},|first|second|third|"
        rf"[a-z]+th)[ -])({_YEAR}(?: (?:to|and) {_YEAR})?)\b{_NOT_A_QUANTITY}",
        lambda m: m[1] + re.sub(r"\d+", lambda year: spell_year(int(year[0])), m[2]),
    ),
    Rule(
        rf"\b({_YEAR})(?=(?: to |/)\d\d\b{_NOT_A_QUANTITY})",
        lambda match: spell_year(int(match[1])),
    ),
    Rule(rf"\b({_YEAR})'?s\b", _spell_decade),
)
