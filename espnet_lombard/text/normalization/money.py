"""Amounts of money."""

from typing import NamedTuple

from espnet_lombard.text.normalization.context import follows_label
from espnet_lombard.text.normalization.number_words import (
    DECIMAL,
    NUMBER_START,
    spell_cardinal,
    spell_number,
)
from espnet_lombard.text.normalization.rule import Match, Rule, join_alternatives


class _Currency(NamedTuple):
    singular: str
    plural: str
    minor_singular: str = ""
    minor_plural: str = ""


def _create_dollar(country: str = "") -> _Currency:
    return _Currency(f"{country} dollar", f"{country} dollars", "cent", "cents")


_SIGNS = {
    "£": _Currency("pound", "pounds", "penny", "pence"),
    "$": _create_dollar(),
    "€": _Currency("euro", "euros", "cent", "cents"),
    "¥": _Currency("yen", "yen"),
    "₹": _Currency("rupee", "rupees"),
    "₩": _Currency("won", "won"),
    "₽": _Currency("ruble", "rubles"),
    "₺": _Currency("lira", "lira"),
    "₪": _Currency("shekel", "shekels"),
    "₱": _Currency("peso", "pesos"),
    "฿": _Currency("baht", "baht"),
    "US$": _create_dollar("U S"),
    "HK$": _create_dollar("hong kong"),
    "NZ$": _create_dollar("new zealand"),
    "S$": _create_dollar("singapore"),
    "R$": _Currency("real", "reais"),
    **dict.fromkeys(["A$", "AU$"], _create_dollar("australian")),
    **dict.fromkeys(["C$", "CA$"], _create_dollar("canadian")),
}
_CODE_SIGNS = {"GBP": "£", "USD": "US$", "EUR": "€", "JPY": "¥", "INR": "₹", "AUD": "A$"}
_CODE_SIGNS |= {"CAD": "C$", "NZD": "NZ$", "HKD": "HK$", "SGD": "S$"}
_CODES = {code: _SIGNS[sign] for code, sign in _CODE_SIGNS.items()} | {
    "CHF": _Currency("swiss franc", "swiss francs", "centime", "centimes"),
    "CNY": _Currency("yuan", "yuan"),
}
_CURRENCIES = _SIGNS | _CODES
_SCALES = {
    abbreviation: scale
    for scale, abbreviations in {
        "thousand": "k",
        "million": "m mm mn mil mln",
        "billion": "b bn bln",
        "trillion": "t tn trn",
        "lakh": "lakhs",
        "crore": "crores",
    }.items()
    for abbreviation in (scale, *abbreviations.split())
}

CURRENCY_SIGN = rf"(?:(?<![a-z])(?-i:{join_alternatives(_SIGNS)})|[£$€])"
SCALE = rf"{join_alternatives(_SCALES)}\b(?![-'])"
_CURRENCY = rf"(?:{CURRENCY_SIGN}|\b(?-i:{join_alternatives(_CODES)})(?![a-z]))"
# After a space, one capital is more often a route or a class than a scale.
_AMOUNT = rf"(?P<amount>{DECIMAL})(?:(?: (?!(?-i:[BKT])\b))?(?P<scale>{SCALE}))?"
_RATES = {"pp": "per person", "pw": "per week", "pcm": "per month", "pa": "per year"}


def _spell_amount(match: Match) -> str:
    currency, amount = _CURRENCIES[match["currency"]], match["amount"]
    whole, _, fraction = amount.partition(".")
    rate = _RATES.get((match.groupdict().get("rate") or "").strip(), "")
    if match["scale"] or len(fraction) > 2 or (fraction and not currency.minor_plural):
        scale = _SCALES.get((match["scale"] or "").lower(), "")
        return f" {spell_number(amount, True)} {scale} {currency.plural} {rate} "
    minor = int(fraction.ljust(2, "0"))
    if whole == "0" and minor:
        name = currency.minor_singular if minor == 1 else currency.minor_plural
        return f" {spell_cardinal(minor)} {name} {rate} "
    name = currency.singular if whole == "1" else currency.plural
    minor_words = spell_cardinal(minor) if minor else ""
    return f" {spell_number(whole, True)} {name} {minor_words} {rate} "


def _spell_minor_amount(match: Match) -> str:
    if follows_label(match):
        return match[0]
    currency = _SIGNS["£" if match[2] == "p" else "$"]
    name = currency.minor_singular if match[1] == "1" else currency.minor_plural
    return f"{match[1]} {name} "


def _convert_decimal_comma(match: Match) -> str:
    return match[0].replace(".", "").replace(",", ".")


_DECIMAL_COMMA = r"(?:\d{1,3}(?:\.\d{3})+|\d+),\d\d?(?![.,]?\d)"

RULES = (
    Rule(rf"(?:(?<=[£$€])|(?<=€ )){_DECIMAL_COMMA}", _convert_decimal_comma),
    Rule(
        rf"{NUMBER_START}{_DECIMAL_COMMA}(?= ?(?:{_CURRENCY}|euros?\b))",
        _convert_decimal_comma,
    ),
    Rule(rf"({CURRENCY_SIGN}) minus (?=\d)", r" minus \1"),
    Rule(rf"\$({DECIMAL}) (?-i:(USD|CAD|AUD|NZD))\b", r"\2 \1"),
    Rule(rf"({CURRENCY_SIGN}{DECIMAL}) ?/ ?(?=[\da-z])", r"\1 per "),
    Rule(
        rf"{NUMBER_START}(?<![£$€]){_AMOUNT} ?(?P<currency>{_CURRENCY})(?! ?\d)",
        _spell_amount,
    ),
    Rule(
        rf"(?P<currency>{_CURRENCY}) ?{_AMOUNT}(?:p\b|(?P<rate> ?(?-i:pp|pw|pcm|pa))\b)?",
        _spell_amount,
    ),
    Rule(rf"{NUMBER_START}({DECIMAL})((?-i:p)\b| ?¢)", _spell_minor_amount),
    Rule(CURRENCY_SIGN, lambda match: f" {_SIGNS[match[0]].plural} "),
)
