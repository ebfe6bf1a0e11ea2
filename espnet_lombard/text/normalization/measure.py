"""Quantities with units."""

import re

from espnet_lombard.text.normalization.context import (
    follows_label,
    follows_plural_label,
    get_final_period,
)
from espnet_lombard.text.normalization.number_words import (
    DECIMAL,
    NUMBER_START,
    spell_number,
)
from espnet_lombard.text.normalization.rule import (
    Match,
    Rule,
    get_left_context,
    is_followed_by,
    is_preceded_by,
    join_alternatives,
)

# Each singular name, with its symbols. "*" marks the word that takes the plural.
_SYMBOLS = {
    "millimetre": "mm",
    "centimetre": "cm",
    "metre": "m mtr mtrs",
    "kilometre": "km kms",
    "micrometre": "μm",
    "foot": "ft",
    "yard": "yd yds",
    "mile": "mi",
    "hectare": "ha",
    "microgram": "μg mcg ug",
    "milligram": "mg",
    "gram": "g",
    "kilogram": "kg kgs",
    "tonne": "t",
    "ounce": "oz",
    "pound": "lb lbs",
    "millilitre": "ml mL",
    "centilitre": "cl",
    "litre": "l ltr ltrs L",
    "gallon": "gal",
    "nanosecond": "ns",
    "microsecond": "μs",
    "millisecond": "ms msec",
    "second": "s sec secs",
    "minute": "min mins",
    "hour": "h hr hrs",
    "day": "d",
    "week": "wk wks",
    "month": "mo mos mth mths",
    "year": "yr yrs",
    "mile* per hour": "mph",
    "kilometre* per hour": "kph kmh kmph",
    "mile* per gallon": "mpg",
    "knot": "kt kts kn",
    "degree": "° deg",
    "degree* celsius": "°C °c",
    "degree* fahrenheit": "°F °f",
    "volt": "V",
    "kilovolt": "kV",
    "watt": "W",
    "watt hour": "Wh",
    "kilowatt": "kW",
    "kilowatt hour": "kWh kwh",
    "megawatt": "MW",
    "megawatt hour": "MWh",
    "gigawatt": "GW",
    "milliamp": "mA",
    "milliamp hour": "mAh",
    "hertz": "Hz",
    "kilohertz": "kHz",
    "megahertz": "MHz",
    "gigahertz": "GHz",
    "decibel": "dB",
    "hectopascal": "hPa",
    "kilopascal": "kPa",
    "inch* of mercury": "inHg",
    "millibar": "mbar",
    "part* per million": "ppm",
    "part* per billion": "ppb",
    "revolution* per minute": "rpm",
    "beat* per minute": "bpm",
    "kilocalorie": "kcal",
    "lux": "lx",
    "kilobyte": "kB KB",
    "megabyte": "MB",
    "gigabyte": "GB",
    "terabyte": "TB",
    "megabit* per second": "Mbps",
    "gigabit* per second": "Gbps",
}
_NAMES = {symbol: name for name, symbols in _SYMBOLS.items() for symbol in symbols.split()}
# Capitals and sentence case are accepted where they are not another unit or a word.
_NAMES = {
    variant: name
    for symbol, name in _NAMES.items()
    if len(symbol) > 2
    or symbol in ("km", "kg", "cm", "mm", "ft", "lb", "hr", "oz", "ml", "mi")
    for variant in (symbol.upper(), symbol.capitalize(), symbol.lower())
    if variant not in ("Ft", "Gal", "Mi")
} | _NAMES
_IRREGULAR_PLURALS = {"foot": "feet", "lux": "lux", "inch": "inches"}
_POWERS = dict.fromkeys(["2", "²", "sq"], "square") | dict.fromkeys(
    ["3", "³", "cu"], "cubic"
)
_DIRECTIONS = {"N": "north", "S": "south", "E": "east", "W": "west"}

UNIT = rf"(?-i:{join_alternatives(_NAMES)})"
_UNIT_END = r"(?![a-z']|-(?:shirt|junction)|\.[a-z]\b)"
_PERIOD_NOUN = r"(?:person|adult|child|second|minute|hour|day|night|week|month|year)"
# What follows a number that is a quantity rather than a date, a time or an identifier.
UNIT_OR_COUNT = (
    rf"(?:%|(?!(?-i:[A-Z])\b){UNIT}{_UNIT_END}|(?:{_PERIOD_NOUN}s?|people|percent|"
    r"feet|inches|"
    r"(?:kilo)?met(?:re|er)s?|(?:mile|yard|degree|pound|dollar|euro|time|passenger|space|"
    r"seat|stop|step|car|coache|carriage|vehicle|home|customer|point|watt|volt)s)\b)"
)
_DURATION_CUE = (
    r"\b(?:delay\w*|late|early|wait\w*|due|every|takes?|timer|eta|arriv\w+|depart\w*|"
    r"leaves?|leaving|boarding|opens?|closes|starts?|ends?|ready|back|snooze\w*|lasts?)\b"
)
_AGE_CUE = r"(?:\b(?:the|over|under|early|mid|late|his|her|their|low|high|upper)[ -]|')"


def _inflect_name(name: str, is_plural: bool) -> str:
    head, _, tail = name.partition("*")
    if is_plural and not head.endswith("hertz"):
        head = _IRREGULAR_PLURALS.get(head, head + "s")
    return head + tail


def spell_unit(symbol: str | None, is_plural: bool) -> str:
    """Return the name of a match of `UNIT`, or an empty string for None."""
    return _inflect_name(_NAMES[symbol], is_plural) if symbol else ""


def _resolve_m(match: Match) -> str:
    """Return what "m" stands for, or the letter "M" if the context does not tell."""
    if is_followed_by(match, r" (?:people|passengers|customers|journeys|trips|visitors)\b"):
        return "million"
    is_small = float(match["amount"].replace(",", "")) < 100
    if is_followed_by(match, r" (?:late|early|delay|ago|wait)\b") or (
        is_small and is_preceded_by(match, rf"{_DURATION_CUE}:? (?:\w+ ){{0,2}}")
    ):
        is_distance = is_followed_by(match, r" (?:of|from|between|behind|apart|back|gap)\b")
        return "metre" if is_distance else "minute"
    is_ambiguous = is_small and is_preceded_by(match, r"\b(?:in|for|after) ")
    is_ambiguous &= not match["space"]
    return "M" if is_ambiguous and "." not in match["amount"] else "metre"


def _spell_quantity(match: Match) -> str:
    symbol, amount = match["unit"], match["amount"]
    name = _NAMES[symbol]
    if len(symbol) == 1 and symbol.isalpha() and not (match["power"] or match["divisor"]):
        is_identifier = (follows_label(match) or follows_plural_label(match)) and not (
            symbol == "m" and (len(amount) > 2 or match["space"])
        )
        is_age = symbol == "s" and is_preceded_by(match, _AGE_CUE)
        is_street = symbol.isupper() and match["space"] and is_followed_by(match, r" \w")
        if (
            is_identifier
            or is_age
            or (is_street and not is_followed_by(match, " (?-i:[a-z])"))
        ):
            return match[0]
        if symbol == "m" and (name := _resolve_m(match)) in ("M", "million"):
            return f"{amount} {name}{get_final_period(match)} "
    is_plural = amount != "1" and match["space"] != "-"
    power = (match["power"] or match["prefix"] or "").lower()
    words = [_POWERS.get(power, ""), _inflect_name(name, is_plural)]
    if match["divisor"]:
        words += ["per", _POWERS.get(match["divisor_power"], "")]
        words.append(spell_unit(match["divisor"], False))
    number = spell_number(amount, is_quantity=True)
    return f" {number} {' '.join(words)}{get_final_period(match)} "


def _expand_duration(match: Match) -> str:
    names = {"d": "day", "h": "hour", "m": "minute", "s": "second"}
    parts = re.findall(r"(\d+) ?([a-z]?)[a-z]*", match[0].lower())
    return " ".join(
        f"{int(count)} {_inflect_name(names[unit or 'm'], int(count) != 1)}"
        for count, unit in parts
    )


def _expand_prime(match: Match) -> str:
    """A quotation mark after a number is a unit only if it closes no quotation."""
    if re.search(
        rf"(?<!\w){match[2]}\w[^{match[2]}]*$", get_left_context(match) + match[1]
    ):
        return match[0]
    name = "foot" if match[2] == "'" else "inch"
    return f"{match[1]} {_inflect_name(name, match[1] != '1')} "


def _spell_age(match: Match) -> str:
    return re.sub("ys$", "ies", spell_number(match[1]) + "s").replace("sixs", "sixes")


_DAYS, _HOURS = r"\d{1,3} ?d", r"\d{1,3} ?h(?:(?:ou)?rs?)?"
_MINUTES, _SECONDS = r"\d{1,3} ?m(?:ins?)?", r"\d{1,3} ?s(?:ecs?)?"

RULES = (
    Rule(
        rf"{NUMBER_START}(?:(?:{_DAYS} ?)?{_HOURS},? ?{_MINUTES}(?: ?{_SECONDS})?|"
        rf"{_DAYS} ?{_HOURS}|{_MINUTES} ?{_SECONDS}|\dh[0-5]\d)\b",
        _expand_duration,
    ),
    # A decimal comma and a list cannot be told apart.
    Rule(rf"(?<![\d,])(\d+),(?=\d\d? ?{UNIT}{_UNIT_END})", r"\1 comma "),
    Rule(r"(?<=\d) ?° (?=(?-i:[CF])\b)", "°"),
    Rule(r"(?<=\d)° ?(?-i:([NSEW]))\b", lambda match: f" degrees {_DIRECTIONS[match[1]]} "),
    Rule(r"(?<![\w.'])(\d\d?)' ?-?(\d\d?)(?:\"|'')", r"\1 ft \2 inches "),
    Rule(rf"{NUMBER_START}({DECIMAL})(['\"])(?!\w)", _expand_prime),
    Rule(r"(?<=\d)(?:(?-i:in)\b| (?-i:in)\.(?= (?-i:[a-z])))", " inches "),
    Rule(r"( by [\d.]+) (?-i:in)\b(?! \w)", r"\1 inches"),
    Rule(r"(?<=\d) ?fl\.? ?oz\b", " fluid ounces"),
    Rule(rf"(?<=\d)\+ ?({UNIT}){_UNIT_END}", lambda m: f" plus {spell_unit(m[1], True)}"),
    Rule(r"(?<=\d) ?sqm\b", " m²"),
    Rule(r"(?<=\d) (?:ft|feet) (\d\d?) (?-i:in)\b(?! \w)", r" ft \1 inches"),
    Rule(
        rf"{NUMBER_START}(?P<amount>{DECIMAL})(?P<space>[ -]?)(?:(?P<prefix>sq|cu)\.? ?)?"
        rf"(?P<unit>{UNIT})(?P<power>[²³]|(?:(?<=m)|(?<=ft))[23])?"
        rf"(?: ?/ ?(?P<divisor>{UNIT})(?P<divisor_power>[23²³])?)?{_UNIT_END}(?!\d)\.?",
        _spell_quantity,
    ),
    Rule(
        r"(?<![\w.])(\d\d?)'?(?-i:s)\b",
        lambda m: m[0] if follows_label(m) else _spell_age(m),
    ),
    Rule(rf"(?<=\w) ?/ ?(?={_PERIOD_NOUN}\b)(?<!day/)(?<!adult/)", " per "),
    Rule(
        rf"(?:\bper |(?<=[\d%])/|(?<=pence )/|(?<=cents )/|(?<=[a-z]{{3}}s)/)"
        rf"(?P<unit>{UNIT}){_UNIT_END}",
        lambda match: (
            f" per {spell_unit(match['unit'], False)} "
            if not re.fullmatch("[VW]", match["unit"])
            else match[0]
        ),
    ),
    Rule(r"\b(?-i:wk|yr|hr)\b", lambda match: spell_unit(match[0], False)),
    Rule(r"\b(?-i:mins|hrs|secs|yds|wks|yrs)\b", lambda m: spell_unit(m[0], True)),
)
