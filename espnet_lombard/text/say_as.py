"""SSML's `say-as`: the rewriting of a text so that the normalizer reads it as asked."""

import calendar
import re
from collections.abc import Callable

from espnet_lombard.text.normalization.number_words import (
    spell_cardinal,
    spell_ordinal,
    spell_year,
)
from espnet_lombard.utils.errors import InputError

_KINDS = "characters spell-out digits telephone cardinal number ordinal date time".split()
_MAX_DIGITS = 15


def rewrite_as(text: str, kind: str, date_format: str | None = None) -> str:
    """Rewrite `text` as the `interpret-as` value `kind` says. English only."""
    if kind not in _KINDS:
        raise InputError(f"interpret-as must be one of {', '.join(_KINDS)}, got '{kind}'")
    if kind == "time":
        return text
    if kind == "date":
        return _rewrite_date(text, date_format or "mdy")
    if kind in ("cardinal", "number", "ordinal"):
        if not re.fullmatch(rf"\d{{1,{_MAX_DIGITS}}}", digits := text.replace(",", "")):
            raise InputError(f"expected a whole number, got '{text}'")
        return (spell_ordinal if kind == "ordinal" else spell_cardinal)(int(digits))
    groups = text.replace("-", " ").split() if kind == "telephone" else [text]
    return ", ".join(
        " ".join(spell_cardinal(int(c)) if c in "0123456789" else c.upper() for c in group)
        for group in groups
    )


def _rewrite_date(text: str, date_format: str) -> str:
    numbers = re.findall(r"\d{1,4}", text)
    fields = dict(zip(date_format, map(int, numbers), strict=False))
    is_valid = len(fields) == len(numbers) == len(date_format) and set(fields) <= set("dmy")
    if not (is_valid and 1 <= fields.get("m", 1) <= 12 and 1 <= fields.get("d", 1) <= 31):
        raise InputError(f"'{text}' is not a date in the format {date_format}")
    spellers: dict[str, Callable[[int], str]] = {
        "m": lambda month: calendar.month_name[month],
        "d": spell_ordinal,
        "y": spell_year,
    }
    return " ".join(spell(fields[key]) for key, spell in spellers.items() if key in fields)
