"""Abbreviations that are read as words."""

from espnet_lombard.text.normalization.context import get_final_period
from espnet_lombard.text.normalization.measure import UNIT_OR_COUNT
from espnet_lombard.text.normalization.rule import (
    Match,
    Rule,
    is_followed_by,
    is_preceded_by,
    join_alternatives,
)

# A sentence never ends with one of these.
_CONNECTIVES = {
    "e.g": "for example",
    "i.e": "that is",
    "vs": "versus",
    "approx": "approximately",
    "incl": "including",
    "excl": "excluding",
    "attn": "attention",
    "btwn": "between",
    "nr": "near",
    "pls": "please",
    "thru": "through",
}
_NOUNS = {
    "intl": "international",
    "int'l": "international",
    "natl": "national",
    "nat'l": "national",
    "hosp": "hospital",
    "univ": "university",
    "dept": "department",
    "govt": "government",
    "svc": "service",
    "avg": "average",
    "appt": "appointment",
    "ltd": "limited",
    "bros": "brothers",
    "etc": "et cetera",
    # These stay as they are, and only their period is examined.
    "inc": "inc",
    "corp": "corp",
    "co": "co",
}
_ROAD_SIGN_WORDS = {
    "rt": "right",
    "lt": "left",
    "lft": "left",
    "ctr": "center",
    "alt": "alternate",
}
_BEFORE_NUMBER = {
    "ext": "extension",
    "tel": "telephone",
    "ref": "reference",
    "max": "maximum",
    "min": "minimum",
    "temp": "temperature",
    "plat": "platform",
    "plt": "platform",
    "sect": "section",
    "seq": "sequence",
    "flt": "flight",
    "dep": "departing",
    "arr": "arriving",
    "exp": "expected",
    "vol": "volume",
    "nos": "numbers",
}


def _expand_number_sign(match: Match) -> str:
    """ "No. 5" is number five, but in "Delayed? No. 5 minutes early" it is an answer."""
    is_answer = is_preceded_by(match, r"\? ") or is_followed_by(
        match, rf" ?\d+ ?(?:{UNIT_OR_COUNT}|:\d)"
    )
    return match[0] if is_answer else "number "


def _expand_before_number(match: Match) -> str:
    key = match[1].lower()
    if key == "min" and is_preceded_by(match, r"\d ?"):
        return match[0]
    if key == "exp" and not is_followed_by(match, r":? ?\d\d:\d\d"):
        return match[0]
    return f"{_BEFORE_NUMBER[key]} "


RULES = (
    Rule(
        rf"(?<![\w'.])((?!(?-i:NR)){join_alternatives(_CONNECTIVES)})\b\.?",
        lambda match: _CONNECTIVES[match[1].lower()] + " ",
    ),
    Rule(
        rf"(?<![\w'])((?!(?-i:CO)){join_alternatives(_NOUNS)})\b\.?",
        lambda match: _NOUNS[match[1].lower()] + get_final_period(match),
    ),
    Rule(
        rf"\b({join_alternatives(_ROAD_SIGN_WORDS)})\.?(?= (?:lanes?|lns?|shoulder|rte|"
        r"route)\b)",
        lambda match: _ROAD_SIGN_WORDS[match[1].lower()],
    ),
    Rule(r"(?<=\d |t |r )(?-i:LN|ln)(s?)\b", r"lane\1"),
    Rule(r"(?:^|(?<=[.,;:] )|(?<=from )|(?<=at ))(?-i:Pl)\.? ?(?=\d)", "platform "),
    Rule(r"(?<!\d )\b(?-i:Sec)\. ?(?=\d)", "section "),
    Rule(r"(?<=\d )ea\b\.?", lambda match: "each" + get_final_period(match)),
    Rule(r"\bno\.(?= ?\d)", _expand_number_sign),
    Rule(
        rf"\b({join_alternatives(_BEFORE_NUMBER)})(?:\.|\b)(?=:? ?[-+(£$€]?\d)",
        _expand_before_number,
    ),
    Rule(r"\b(max|min|est|temp|info)\.(?= (?-i:[a-z]))", r"\1"),
)
