"""Times of day."""

import re

from espnet_lombard.text.normalization.context import follows_label, get_final_period
from espnet_lombard.text.normalization.date import MONTH, WEEKDAY
from espnet_lombard.text.normalization.measure import UNIT_OR_COUNT
from espnet_lombard.text.normalization.number_words import spell_cardinal, spell_digits
from espnet_lombard.text.normalization.rule import (
    Match,
    Rule,
    get_previous_word,
    is_followed_by,
    is_preceded_by,
)

_START = r"(?<![\w.:$£€])(?<!\d,(?=\d{3}))"
_HOUR_12, _HOUR_24 = r"(?P<hour>1[0-2]|0?[1-9])", r"(?P<hour>[01]?\d|2[0-4])"
_MINUTE = r"(?P<minute>[0-5]\d)"
_MERIDIEM = r" ?(?P<meridiem>[ap])(?:m\b|\.m\b\.?)"
_HOURS_SUFFIX = r"(?P<suffix> ?(?:hrs?|hours|h)\b)"
_VEHICLE = r"(?:service|train|flight|bus|coach|ferry|tram|sailing|departure|arrival)\b"
_CUE = (
    r"\b(?:at|until|till|after|before|by|from|between|departs?|departing|arrives?|"
    r"arriving|leaves?|expected|due|eta|etd|dep|arr|time(?: is)?|open|closes)[.:]? "
)
# Timetables write 12.45 too. Before a unit or any other noun, it is a decimal.
_AFTER_TIME = (
    r" ?(?:[.,;:!?)](?!\d)|$)| (?:to|from|for|on|in|and|or|is|has|will|due|today|tonight|"
    rf"tomorrow|daily|until|instead|only|{WEEKDAY}|{_VEHICLE})\b"
)


def _spell_clock(hour_text: str, minute_text: str | None, meridiem: str | None) -> str:
    hour, minute = int(hour_text), int(minute_text or 0)
    if hour in (0, 24) and not minute and not meridiem:
        return "midnight"
    is_padded = len(hour_text) == 2 and hour_text[0] == "0" and not meridiem
    words = [spell_digits(hour_text) if is_padded else spell_cardinal(hour)]
    if minute:
        words.append(spell_digits(f"0{minute}") if minute < 10 else spell_cardinal(minute))
    elif not meridiem:
        words.append("hundred" if is_padded or hour > 12 else "o'clock")
    if meridiem:
        words.append(f"{meridiem.upper()} M")
    return " ".join(words)


def _spell_time(match: Match) -> str:
    groups = match.groupdict()
    words = _spell_clock(groups["hour"], groups["minute"], groups.get("meridiem"))
    if groups.get("suffix"):
        words = words.replace("o'clock", "hundred") + " hours" * (words != "midnight")
    elif is_followed_by(match, r" (?:noon|midday|midnight|o'clock)\b"):
        words = words.removesuffix(" o'clock")
    if second := int(groups.get("second") or 0):
        words += f" and {spell_cardinal(second)} second{'s' * (second != 1)}"
    continues = is_followed_by(match, rf" (?:{WEEKDAY}|{MONTH}|(?-i:[A-Z]{{1,3}}T|UTC))\b")
    return f" {words}{'' if continues else get_final_period(match)} "


def _spell_if_timetable(match: Match) -> str:
    """Read "1925" or "19.25" as a time only where its context makes it one."""
    if follows_label(match) or is_followed_by(match, rf" ?{UNIT_OR_COUNT}"):
        return match[0]
    is_padded = re.match(r"0\d", match[0])
    has_cue = is_preceded_by(match, rf"{_CUE}(?:[a-z ]+|\d\d?\.?\d\d) (?:to|and) |{_CUE}")
    if "." in match[0]:
        # "From 1.25 to 1.50" may be decimals.
        is_strong = is_preceded_by(match, r"\b(?:the|at|until|till|after|before) ")
        has_cue = is_strong or (has_cue and int(match["hour"]) > 5 and match[0][-1] in "05")
        is_time = (is_padded or has_cue) and is_followed_by(match, _AFTER_TIME)
    else:
        # A year from 2000 to 2009 is the only one that is not read as a time is.
        has_cue &= not match[0].startswith("200") or is_preceded_by(match, r"\bat ")
        is_departure = get_previous_word(match).lower() == "the" and is_followed_by(
            match, rf" (?:to|from|for|is|has|will|[\w' ]*{_VEHICLE})\b"
        )
        is_time = (
            is_departure
            or (is_preceded_by(match, r"[a-z] \(") and is_followed_by(match, r"\)"))
            or (has_cue and is_followed_by(match, _AFTER_TIME))
            or (
                is_padded
                and is_followed_by(match, rf" to |{_AFTER_TIME}")
                and _is_span(match)
            )
            or is_preceded_by(match, r"\b0\d[0-5]\d to ")
        )
    return _spell_time(match) if is_time else match[0]


def _is_span(match: Match) -> bool:
    return is_followed_by(match, r" to [0-2]\d[0-5]\d\b")


def _spell_duration(match: Match) -> str:
    large, small = ("hours", "minutes") if match[3][0] in "hH" else ("minutes", "seconds")
    counts = (int(match[1]), large), (int(match[2]), small)
    parts = [
        f"{count} {unit[: -1 if count == 1 else None]}" for count, unit in counts if count
    ]
    return " ".join(parts) or f"0 {large}"


RULES = (
    Rule(r"(?<= ):(?=[0-5]\d\b)", ""),
    Rule(rf"{_START}(\d\d?):([0-5]\d) ?(min(?:ute)?s?)\b", _spell_duration),
    Rule(rf"{_START}(\d):([0-5]\d) ?(h(?:(?:ou)?rs?)?)\b", _spell_duration),
    Rule(rf"{_START}{_HOUR_12}(?:[:.]?{_MINUTE})?{_MERIDIEM}", _spell_time),
    Rule(rf"{_START}{_HOUR_12}:{_MINUTE}(?P<meridiem>[ap])\b", _spell_time),
    Rule(
        rf"{_START}{_HOUR_24}:{_MINUTE}(?::(?P<second>[0-5]\d))?(?!\d)"
        rf"(?:{_MERIDIEM}|{_HOURS_SUFFIX})?",
        _spell_time,
    ),
    Rule(rf"{_START}(?P<hour>0\d|1\d|2[0-3])h{_MINUTE}\b(?! ?m(?:in\w*)?\b)", _spell_time),
    Rule(
        rf"{_START}(?P<hour>[01]\d|2[0-4])\.?{_MINUTE}{_HOURS_SUFFIX}",
        lambda match: (
            _spell_time(match)
            if match[0][0] == "0" or is_preceded_by(match, rf"{_CUE}|\b(?:to|and) ")
            else match[0]
        ),
    ),
    Rule(rf"{_START}{_HOUR_24}\.{_MINUTE}\b(?!\.\d)", _spell_if_timetable),
    Rule(rf"{_START}(?P<hour>[01]\d|2[0-3]){_MINUTE}\b(?![.,]\d)", _spell_if_timetable),
)
