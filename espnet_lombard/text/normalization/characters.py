"""Typographic variants of characters, and decorative symbols."""

import re
import unicodedata

from espnet_lombard.text.normalization.rule import Match, is_followed_by, is_preceded_by
from espnet_lombard.utils.errors import InputError

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_PLAIN_FORMS = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ`´′", "'")
    | dict.fromkeys("“”„«»″", '"')
    | dict.fromkeys("‐‑‒–−", "-")
    | dict.fromkeys("—―•·‣⁃", " - ")
    | dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n")
    | dict.fromkeys("➔➜➝➞➡⟶⇒⇨⮕➙➛", "→")
    | dict.fromkeys("⇄⇆⇔⟷", "↔")
    | {"⬅": "←", "⬆": "↑", "⬇": "↓", "⩽": "≤", "⩾": "≥", "›": ">", "‹": "<"}
    | {"ß": "ss", "¿": "", "¡": "", "º": "°", "˚": "°", "№": "#", "µ": "μ"}
    | {"➕": "+", "➖": "-", "❗": "!", "❓": "?", "🔟": "10"}
    | {fraction: f" {fraction}" for fraction in "½¼¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"}
    | dict(zip("æÆœŒøØłŁðđþı", "ae Ae oe Oe o O l L th d th i".split(), strict=True))
)
# Decomposition would change the meaning of these: "≠" would become "=", and "m³" "m3".
_DECOMPOSABLE = re.compile(f"[^{SUPERSCRIPTS}™℠ℹ≠≮≯≰≱]+")
_NO_BREAK_GROUPS = re.compile(
    r"(?<![\d+])(?<!\d\s)[1-9]\d{0,2}(?:[\u00a0\u2009\u202f]\d{3})++(?!\d)"
)
_NEGATING_SYMBOLS = "🚫⛔🛇❌❎✗✘✖☒⊘"
_AFFIRMING_SYMBOLS = "✅✓✔☑"
_NEGATING_WORD = re.compile(
    r"\b(?:no|not|never|cannot|closed|closures?|cancell?ed|suspended|blocked|shut|stop|"
    r"unavailable|prohibited|forbidden|banned|denied|failed|offline|out of)\b|n't\b",
    re.IGNORECASE,
)
# U+FFFD marks a decoding error, and the others are read by the `symbol` rules.
_MEANINGFUL_SYMBOLS = frozenset("\ufffd°→←↑↓↔♿🚭🚻🆘")
_OTHER_DECORATION = frozenset("†‡¶ℹ⁂※◻◼◽◾⤴⤵〰〽")


def normalize_characters(text: str) -> str:
    """Straighten quotes and dashes, and remove accents and invisible marks."""
    text = _NO_BREAK_GROUPS.sub(lambda match: ",".join(match[0].split()), text)
    text = text.replace("\r\n", "\n").translate(_PLAIN_FORMS)
    text = _DECOMPOSABLE.sub(lambda match: unicodedata.normalize("NFKD", match[0]), text)
    text = "".join(c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return re.sub(r"[^\S\n]+", " ", text)


def _is_decoration(character: str) -> bool:
    is_symbol = unicodedata.category(character) == "So" or "🏻" <= character <= "🏿"
    return (is_symbol and character not in _MEANINGFUL_SYMBOLS) or (
        character in _OTHER_DECORATION
    )


def remove_decoration(text: str) -> tuple[str, tuple[str, ...]]:
    """Remove emoji and marks such as ®.

    A check mark or a cross after a colon is read as "yes" or "no".

    Returns:
        The remaining text, and each distinct symbol that was removed.

    Raises:
        InputError: If a cross or a prohibition sign is the only negation in its sentence,
            or if the text holds nothing but decoration.
    """
    if text.isascii():
        return text, ()
    for symbols, answer in ((_AFFIRMING_SYMBOLS, "yes"), (_NEGATING_SYMBOLS, "no")):
        text = re.sub(rf"(?<=:) ?[{symbols}](?! ?(?-i:[a-z\d]))", f" {answer};", text)
    for sentence in re.split(r"[.!?]\s+(?=[^.!?\n]*\w)|\n", text):
        found = re.search(f"[{_NEGATING_SYMBOLS}]", sentence)
        if found and not _NEGATING_WORD.search(sentence):
            raise InputError(f"{found[0]!r} may negate its sentence: write it in words")
    removed = tuple(filter(_is_decoration, dict.fromkeys(text)))
    if not removed:
        return text, ()

    def replace_symbols(match: Match) -> str:
        # Between two phrases an emoji is a separator; a trademark sign is not.
        is_separator = (
            match[0].strip()[0] not in "®™℠©"
            and is_preceded_by(match, r"\w")
            and is_followed_by(match, r"\d|(?-i:[A-Z])")
        )
        return "; " if is_separator else " "

    remainder = re.sub(f" ?(?:[{re.escape(''.join(removed))}] ?)+", replace_symbols, text)
    if not re.search(r"\w", remainder):
        raise InputError(f"the voice cannot say {', '.join(map(repr, removed[:5]))}")
    return remainder, removed
