"""Signs, operators, arrows and pictograms that have a meaning."""

import re

from espnet_lombard.text.normalization.characters import SUPERSCRIPTS
from espnet_lombard.text.normalization.rule import (
    Match,
    Rule,
    is_followed_by,
    is_preceded_by,
    join_alternatives,
)

_NAMES = {
    "&": "and",
    "%": "percent",
    "‰": "per thousand",
    "+": "plus",
    "=": "equals",
    "@": "at",
    "×": "times",
    "÷": "divided by",
    "°": "degrees",
    "¢": "cents",
    "§": "section",
    "∞": "infinity",
    "←": "left arrow",
    "↑": "up arrow",
    "↓": "down arrow",
    "♿": "; wheelchair accessible;",
    "🚭": "; no smoking;",
    "🚻": "; toilets;",
    "🆘": "S O S",
}
_OPERATORS = {
    "+/-": "plus or minus",
    "+-": "plus or minus",
    "±": "plus or minus",
    "<=": "at most",
    "≤": "at most",
    "≯": "at most",
    ">=": "at least",
    "≥": "at least",
    "≮": "at least",
    "≰": "more than",
    "≱": "less than",
    "!=": "is not",
    "≠": "is not",
    "≈": "about",
    "<->": "to and from",
    "↔": "to and from",
}
_AMOUNT = r"(?= ?-?[£$€¥]?\.?\d)"


def _expand_right_arrow(match: Match) -> str:
    is_link = is_preceded_by(match, r"[\w%)]\.? ?") and is_followed_by(match, r" ?[-\w£$€]")
    return " to " if is_link else "; right arrow; "


def _expand_superscript(match: Match) -> str:
    exponent = "".join(str(SUPERSCRIPTS.index(digit)) for digit in match[0])
    if exponent in ("2", "3") and is_preceded_by(match, r"\d|\b[a-z]{1,2}"):
        return " squared " if exponent == "2" else " cubed "
    # After a word, it is a footnote mark.
    return f" to the power of {exponent} " if is_preceded_by(match, r"\d") else " "


def _expand_dimensions(match: Match) -> str:
    return re.sub(" ?[x×] ?", " by ", match[0], flags=re.IGNORECASE)


# These precede the `range` and `fraction` rules, which would match their characters.
OPERATOR_RULES = (
    Rule(join_alternatives(_OPERATORS), lambda match: f" {_OPERATORS[match[0]]} "),
    Rule(r"→+|(?<![-=])[-=]{1,3}>", _expand_right_arrow),
    Rule(rf"<{_AMOUNT}(?!\d\w?>)", " less than "),
    Rule(rf"(?<!<\d)(?<!<\w\w)(?<!<\w)>{_AMOUNT}", " more than "),
    Rule(r"(?<=\d)(?:~| ~ )(?=\d)", "-"),
    Rule(rf"~{_AMOUNT}", " about "),
    Rule(r"(?<=\d) ?\* ?(?=\d+(?![\d*#]))", " times "),
    Rule(r"(?<![\w*#])([1-5])\*(?![\d*#])", r"\1 star "),
    Rule(r"(?<=\d)\^(?=-?\d)", " to the power of "),
    Rule(
        r"(?<![\w.])[1-9][\d.]*+(?: ?[cm]?m)?(?: ?[x×] ?\d[\d.]*+(?: ?[cm]?m)?)+",
        _expand_dimensions,
    ),
)

# These follow the `range` rules, so a hyphen that is left before a number is a sign.
SIGN_RULES = (
    Rule(r"(?<![\w.!?%)'\"°-])-(?=[£$€¥]?\.?\d)|(?<=\d )- (?=\d+ =)", " minus "),
    Rule(r"(?<![\w.)!?])\.(?=\d)", "0."),
)

RULES = (
    Rule(f"[{SUPERSCRIPTS}]+", _expand_superscript),
    Rule(r"(?<=\d)(?-i:x)\b", " times"),
    Rule(r"#(?= ?\d|[a-z]{1,2}\d)", " number "),
    Rule(r"#+", " hash "),
    Rule(r"°(?-i:C)\b", " degrees celsius "),
    Rule(r"°(?-i:F)\b", " degrees fahrenheit "),
    Rule(r"(?<=\w )[<>]+(?= \w)|[=^]{2,}", ";"),
    Rule(join_alternatives(_NAMES), lambda match: f" {_NAMES[match[0]]} "),
)
