"""Telephone numbers, emergency numbers and keys."""

import re

from espnet_lombard.text.normalization.measure import UNIT_OR_COUNT
from espnet_lombard.text.normalization.number_words import spell_digit_groups, spell_digits
from espnet_lombard.text.normalization.rule import (
    Match,
    Rule,
    is_followed_by,
    is_preceded_by,
)

_VERB = (
    r"\b(?:call|dial|ring|phone|telephone|tel|text|sms|fax|contact|helpline|hotline|"
    r"mobile|whatsapp|emergency|emergencies|police|ambulance|nhs)(?:l?ing|s)?\b"
)
# "Call 101", "Tel.: 101", "ring the police on 101", "text STOP to 61016".
_CUE = rf"{_VERB}(?:\.?:? |[^.!?]* (?:on|at|to|is|or|number:?) )"
_KEY_CUE = r"\b(?:press|dial|hit|push|tap|enter|select|followed by|then)(?:ing)?(?: the)? "
_KEY_NAMES = {"*": "star", "#": "hash"}
_START, _END = r"(?<![\w.,:/$£€-])", r"(?![\w%]|[.,:/]\d)"


def _spell_number(match: Match) -> str:
    return f" {'plus ' * match[0].startswith('+')}{spell_digit_groups(match[0])} "


def _spell_if_long(match: Match) -> str:
    digit_count = len(re.findall(r"\d", match[0]))
    return _spell_number(match) if digit_count >= 7 + 2 * (match[0][0] == "0") else match[0]


def _spell_if_dialed(match: Match) -> str:
    if is_followed_by(match, rf" ?(?:{UNIT_OR_COUNT}|[ap]\.?m\b)"):
        return match[0]
    is_emergency_number = (
        match[0] in ("999", "911") and not is_preceded_by(match, r"\bof ")
    ) or (re.fullmatch("[1-8]11", match[0]) and is_preceded_by(match, r"\b(?:at|on|via) "))
    # "Call at 1430" and "call us at 0900-1700" are times.
    is_time = is_preceded_by(match, " at ") and re.fullmatch(r"\d{4}(?:-\d{4})?", match[0])
    is_dialed = is_emergency_number or (is_preceded_by(match, _CUE) and not is_time)
    return _spell_number(match) if is_dialed else match[0]


def _spell_keys(match: Match) -> str:
    keys = match[0]
    is_service_code = re.fullmatch(r"\*\d{2,}|[*#]+\d[\d*#]*#", keys)
    is_named_key = not keys.strip("*#") and is_followed_by(match, r" (?:key|button|sign)\b")
    if not (is_service_code or is_named_key or is_preceded_by(match, _KEY_CUE)):
        return match[0]
    if re.fullmatch(r"#\d+", keys) and not is_preceded_by(match, r"\bdial "):
        return match[0]  # "Press #2" is number two.
    return f" {' '.join(_KEY_NAMES.get(key) or spell_digits(key) for key in keys)} "


RULES = (
    Rule(r"(?<![\w*#])\d*[*#][\d*#]*(?![\w*#])", _spell_keys),
    Rule(
        rf"(?<![\w+])\+\d{{1,15}}(?:[ .-]?\(\d+\) ?\d*|[ .-]\d+){{0,6}}{_END}",
        _spell_if_long,
    ),
    Rule(
        rf"{_START}(?:1[ .-])?(?:\(\d{{3}}\) ?|\d{{3}}[ .-])\d{{3}}[ .-]\d{{4}}{_END}",
        _spell_number,
    ),
    Rule(rf"{_START}\d{{2,4}}-\d{{3,4}}-\d{{3,4}}{_END}", _spell_number),
    Rule(
        rf"{_START}(?:\(0\d{{1,4}}\)|0\d{{1,4}})(?:[ -]\d{{2,8}}"
        rf"(?![.,:/]?\d)){{1,4}}{_END}",
        _spell_if_long,
    ),
    Rule(r"\b1-8\d\d(?:-\d+)?(?=-[a-z])", _spell_number),
    Rule(rf"{_START}(?:\d{{3,}}(?:[ -]\d{{2,}}){{0,3}}|\d-\d-\d){_END}", _spell_if_dialed),
    # A round second part, as in "500-1000", makes a range.
    Rule(rf"{_START}\d{{3}}-\d{{4}}(?<!00){_END}(?! ?{UNIT_OR_COUNT})", _spell_number),
)
