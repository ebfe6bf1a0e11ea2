"""Web and e-mail addresses, IP addresses, handles and hashtags."""

import re

from espnet_lombard.text.normalization.number_words import spell_digits, spell_number
from espnet_lombard.text.normalization.rule import Match, Rule

_SEPARATORS = {
    ".": "dot",
    "/": "slash",
    "-": "dash",
    "_": "underscore",
    "@": "at",
    ":": "colon",
    "?": "question mark",
    "=": "equals",
    "&": "and",
    "#": "hash",
    "+": "plus",
    "%": "percent",
    "~": "tilde",
}
_TOP_LEVEL_DOMAINS = "com|org|net|gov|edu|info|biz|io|co|uk|eu|nyc|app|dev|scot|wales"
_HOST = r"(?:[a-z\d][a-z\d-]*+\.)+"
_PATH = r"(?::\d+)?(?:[/?#][\w/?=&#+%~.-]*[\w/]|/)?"


def _spell_token(token: str) -> str:
    if token.isdigit():
        return spell_number(token) if len(token) <= 2 else spell_digits(token)
    if token in _SEPARATORS:
        return _SEPARATORS[token]
    is_pronounceable = re.search("[aeiouy]", token, re.IGNORECASE) and len(token) > 1
    return token.lower() if is_pronounceable else " ".join(token.upper())


def _spell_address(match: Match) -> str:
    tokens = re.findall(
        r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|\S", match["address"].rstrip("/")
    )
    return f" {' '.join(map(_spell_token, tokens))} "


RULES = (
    Rule(
        rf"(?<![\w.+%-])(?:mailto:)?(?P<address>[\w.+%-]++@{_HOST}[a-z]{{2,}})\b",
        _spell_address,
    ),
    Rule(rf"\b(?:https?|ftp)://(?P<address>[\w.-]*\w{_PATH})", _spell_address),
    # An unknown top-level domain must be in lower case: "Closed.Use" lacks a space.
    Rule(
        rf"(?<![\w.-])(?P<address>(?=[\w-]{{2}}|\w\.(?:com|co|org)\b)"
        rf"(?!\d+\.[a-z]+\b(?<!com|org|net|gov)(?!\.\w)){_HOST}"
        rf"(?:{_TOP_LEVEL_DOMAINS}|(?-i:[a-z]{{2,12}}))\b{_PATH})",
        _spell_address,
    ),
    Rule(
        r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)(?<!\.000)",
        lambda match: " dot ".join(map(spell_digits, match[0].split("."))),
    ),
    Rule(r"(?<!\w)(?P<address>@[a-z]\w+)", _spell_address),
    Rule(r"(?<!\w)#(?P<address>[a-z]{3}\w*)", lambda m: " hashtag" + _spell_address(m)),
)
