"""Normalization of languages other than English: punctuation and integers only."""

import re
import unicodedata

from num2words import num2words

from espnet_lombard.utils.errors import InputError

_PUNCTUATION = str.maketrans(
    dict.fromkeys("。।", ".") | dict.fromkeys("、،", ",") | {"’": "'", "؟": "?"}
)


def is_english(language: str) -> bool:
    """Return whether an espeak-ng language code is an accent of English."""
    return language.partition("-")[0] == "en"


def compose_characters(text: str) -> str:
    """Apply NFKC, and map punctuation to ASCII. Accents are kept."""
    return unicodedata.normalize("NFKC", text).translate(_PUNCTUATION)


def is_letter(character: str) -> bool:
    """Return whether `character` is a letter or a combining mark, such as a vowel sign."""
    return unicodedata.category(character)[0] in "LM"


def normalize_text(text: str, language: str) -> str:
    """Lowercase `text` and spell its integers.

    Dates, times and decimals are an InputError, since their notation depends on the locale.
    """

    def spell_integer(match: re.Match[str]) -> str:
        if match[0].isdecimal():
            try:
                return f" {num2words(int(match[0]), lang=language.partition('-')[0])} "
            except (NotImplementedError, OverflowError):
                pass
        raise InputError(f"write '{match[0]}' out in words for the language {language}")

    return re.sub(r"\d+(?:[.,:/]\d+)*", spell_integer, compose_characters(text)).lower()
