"""Initialisms and single letters, which stay in capitals while words are lowercased."""

import re

from espnet_lombard.text.normalization.context import (
    LINKING_WORDS,
    follows_label,
    follows_plural_label,
    get_final_period,
)
from espnet_lombard.text.normalization.rule import (
    Match,
    Rule,
    is_followed_by,
    is_preceded_by,
)

_INITIALISMS = frozenset(
    "aed atm ceo cpr diy dna eta eu faq fbi gmt id lirr lner mbta nypd ok uk usa usb utc "
    "vip ymca".split()
)
_VOWELLESS_WORDS = frozenset(["hmm", "shh", "cwm"])
# A word of two or three capitals that is not one of these is an initialism.
_SHORT_WORDS = LINKING_WORDS | frozenset(
    "act add age ago aid air all am any arm ash ask bad bag ban bar bay bed big "
    "bin bow box boy bus buy cab can cap car cat cup cut day did die dim dip do "
    "dog dry due ear eat end eye fan far fee few fit fix flu fly fog fun gap gas "
    "get go got gun gym had hat he her him his hit hot how hub ice icy ill it jam "
    "job key kit law lay led leg let lid lie log lot low man map may me men mud "
    "my net new no nor now odd off oh oil old one out own pay pen per pet pin put "
    "ran red row run sat saw say sea see set she sir sit six ski sky so son sun "
    "tag tap tax tea ten tip too top tow try two up use van war way we wet who "
    "why win won yes yet you zoo".split()
)
_WORD = re.compile(r"(?<![A-Za-z\d])[A-Za-z]++(?:'[A-Za-z]++)*+(?![A-Za-z\d])")

RULES = (
    # The capitals in "ZPass" are two words.
    Rule(r"\b(?-i:([A-Z]{1,4})(?=[A-Z][a-z]{3}))", r"\1 "),
    Rule(
        r"\b(?-i:(?:[A-Z]\.){1,9}[A-Z])\b\.?",
        lambda match: (
            " ".join(match[0].rstrip(".").split(".")) + get_final_period(match, True)
        ),
    ),
)


def is_short_word(word: str) -> bool:
    """Return whether `word` is a common word of at most three letters."""
    return word.lower() in _SHORT_WORDS


def fold_case(text: str, is_uppercase: bool) -> str:
    """Lowercase the words, and separate the letters that are spelled as capitals.

    Args:
        text: Text without digits.
        is_uppercase: Whether the input was all in capitals, which then mark nothing.
    """

    def fold_word(match: Match) -> str:
        word, lower = match[0], match[0].lower()
        if lower == "a":
            return "A" if word == "A" and _is_letter_a(match) else "a"
        if len(word) == 1:
            return lower if lower == "i" else word.upper()
        stem, _, ending = lower.partition("'")
        is_capitalized = word[: len(stem)].isupper() and not is_uppercase
        is_initialism = (
            stem in _INITIALISMS
            or not (re.search("[aeiouy]", stem) or stem in _VOWELLESS_WORDS)
            or (is_capitalized and len(stem) < 4 and not is_short_word(stem))
        )
        if len(stem) > 1 and is_initialism:
            return " ".join(stem.upper()) + (f"'{ending}" if ending else "")
        return lower

    return _WORD.sub(fold_word, text)


def _is_letter_a(match: Match) -> bool:
    cannot_be_article = is_followed_by(
        match,
        r" ?(?:[.,;:!?\])>_]|$)| (?-i:[A-Z])\b|"
        r" (?:and|or|to (?-i:[A-Z])|trains|lines|is|are|will)\b",
    )
    # Numbers are in lower case by now, even in a text that came in capitals.
    is_mid_sentence = is_preceded_by(match, r"(?-i:\b[A-Z]|[a-z])[ _]")
    is_identifier = follows_label(match) or follows_plural_label(match)
    return cannot_be_article or is_identifier or is_mid_sentence
