"""The spoken form of a text, sentence by sentence."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress

from espnet_lombard.text import foreign
from espnet_lombard.text.normalization.characters import (
    normalize_characters,
    remove_decoration,
)
from espnet_lombard.text.normalization.layout import join_lines
from espnet_lombard.text.normalization.markup import strip_markup
from espnet_lombard.text.normalization.pipeline import normalize_english
from espnet_lombard.utils.errors import InputError

MAX_CHARACTERS = 100_000
# The voice is trained on short sentences, and attention costs the square of the length.
_MAX_SENTENCE_LENGTH = 160
_MAX_WORD_LENGTH = 60
_CONJUNCTIONS = ("and", "but", "or", "which", "that", "because", "when")
_UNSPEAKABLE = re.compile(r"""[^A-Za-z\s.,;:!?'"()\[\]{}<>/\\|*_~^-]+""")


def normalize_spelling(text: str, language: str) -> str:
    """Return `text` with one spelling for each character, as a lexicon matches it."""
    if foreign.is_english(language):
        return normalize_characters(text)
    return foreign.compose_characters(text)


def validate_length(text: str) -> None:
    """Raise an InputError if `text` has more than MAX_CHARACTERS."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the text is longer than {MAX_CHARACTERS:,} characters")


def clean_text(
    text: str, language: str, respell: Callable[[str], str] = str
) -> tuple[str, tuple[str, ...]]:
    """Remove the markup and the decoration of `text`, and apply a lexicon's `respell`.

    Returns:
        The text as one line, and the decorative symbols that were removed.
    """
    validate_length(text)
    text = respell(normalize_spelling(strip_markup(text), language))
    text, skipped_symbols = remove_decoration(text)
    return join_lines(text), skipped_symbols


def _split_words(text: str, language: str) -> list[tuple[str, str]]:
    """Return each word with the characters between it and the next."""
    letters = "A-Za-z"
    if not foreign.is_english(language):
        letters += "".join(filter(foreign.is_letter, set(text)))
    return re.findall(rf"([{letters}]+(?:'[{letters}]+)*)([^{letters}]*)", text)


def normalize_for_scoring(text: str, language: str = "en") -> str:
    """Return lowercase words alone, so that notation does not count as an ASR error."""
    text = " ".join(normalize_spelling(text, language).split())
    if foreign.is_english(language):
        text = normalize_english(text)
    else:
        with suppress(InputError):  # A number that cannot be spelled counts as an error.
            text = foreign.normalize_text(text, language)
    return " ".join(word for word, _ in _split_words(text, language)).lower()


def split_spoken_words(spoken: str) -> list[str]:
    """Return the words of a spoken form, without punctuation."""
    return [word.rstrip(",.?!") for word in spoken.split()]


def split_spoken_sentences(
    text: str, language: str = "en", respell: Callable[[str], str] = str
) -> list[str]:
    """Normalize `text` and split it into sentences of at most 160 characters.

    Args:
        text: Text as the user wrote it.
        language: An espeak-ng language.
        respell: Applies a lexicon to the text.

    Returns:
        Sentences of lowercase words, single capitals for spelled letters, and `, . ? !`.
    """
    text, _ = clean_text(text, language, respell)
    if foreign.is_english(language):
        text = normalize_english(text)
        unspeakable = _UNSPEAKABLE.findall(text)
    else:
        text = foreign.normalize_text(text, language)
        unspeakable = [c for c in text if c in "&%@#" or unicodedata.category(c)[0] in "SN"]
    if unspeakable:
        raise InputError(f"the voice cannot say {', '.join(map(repr, unspeakable[:5]))}")
    # Brackets around a route, as in "[A][C] trains", mark no pause but between two routes.
    text = re.sub(r"\[ ?(\w+) ?\](?! ?\[)", r" \1 ", text)
    text = re.sub(r"[;:()\]{}|]|\[(?! ?\w+ ?\])|\s[-–—]+\s|--+", ",", text)
    if not (words_and_gaps := _split_words(text + ".", language)):
        raise InputError("the text has no words to say")
    sentences: list[list[str]] = [[]]
    for word, gap in words_and_gaps:
        if len(word) > _MAX_WORD_LENGTH:
            raise InputError(f"'{word[:20]}...' is longer than {_MAX_WORD_LENGTH} letters")
        mark = next((mark for mark in "?!.," if mark in gap), "")
        sentences[-1].append(word + mark)
        if mark not in ("", ","):
            sentences.append([])
    parts = (part for words in sentences if words for part in _split_long_sentence(words))
    return list(map(" ".join, parts))


def _split_long_sentence(words: list[str]) -> list[list[str]]:
    """Halve a sentence at a comma, else before a conjunction, until it is short enough."""
    if len(" ".join(words)) <= _MAX_SENTENCE_LENGTH:
        return [words]

    def compute_split_cost(index: int) -> float:
        penalty = 0.25 if words[index] in _CONJUNCTIONS else 0.4
        return penalty * (words[index - 1][-1] != ",") + abs(index / len(words) - 0.5)

    index = min(range(1, len(words)), key=compute_split_cost)
    head = [*words[: index - 1], words[index - 1].rstrip(",") + ","]
    return _split_long_sentence(head) + _split_long_sentence(words[index:])
