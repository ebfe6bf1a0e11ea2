"""Phonemization with espeak-ng, whose library and data come from `espeakng_loader`."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import pairwise

import espeakng_loader
import numpy as np
from phonemizer.backend.espeak.wrapper import EspeakWrapper

from espnet_lombard.text.foreign import is_english
from espnet_lombard.text.heteronyms import respell_heteronyms
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.process import synchronize_calls

STRESS_MARKS = "ˈˌ"
_IPA_VOWELS = "aeiouæɐɑɒɔəɚɛɜɝɪʊʌᵻ"
_IPA_SYMBOL = re.compile(r"[aeɔ]ɪ|[aoə]ʊ|tʃ|dʒ|[^\s.]ː?")
# The symbols that espeak-ng writes in place of these.
_IPA_VARIANTS = str.maketrans(
    {
        "g": "ɡ",
        "r": "ɹ",
        "ɒ": "ɑː",
        "ɝ": "ɜː",
        "'": "ˈ",
        ":": "ː",
        "ʧ": "tʃ",
        "ʤ": "dʒ",
        "\u0361": "",
    }
)
# espeak-ng reads a single "A" as the article.
_HOMOPHONES = {"A": "eh"}


def select_bundled_espeak() -> None:
    """Make phonemizer use the packaged espeak-ng, and not the system's."""
    EspeakWrapper.set_library(espeakng_loader.get_library_path())
    EspeakWrapper.set_data_path(espeakng_loader.get_data_path())


@cache
def _load_espeak(language: str) -> EspeakWrapper:
    select_bundled_espeak()
    espeak = EspeakWrapper()
    try:
        # espeak-ng's own name for British English is "en".
        espeak.set_voice("en-gb" if language == "en" else language)
    except RuntimeError as error:
        raise InputError(f"espeak-ng has no language '{language}'") from error
    return espeak


def remove_stress(phoneme: str) -> str:
    """Remove IPA's stress mark, or the digit of ARPAbet and pinyin."""
    return phoneme.lstrip(STRESS_MARKS).rstrip("012345") or phoneme


@synchronize_calls
def convert_to_ipa(words: Sequence[str], language: str) -> str:
    """Return IPA for a clause, with `_` between phonemes and spaces between word groups."""
    if is_english(language):
        words = respell_heteronyms(words)
    text = " ".join(_HOMOPHONES.get(word, word) for word in words)
    return _load_espeak(language).text_to_phonemes(text)


def _list_phonemes(words: Sequence[str], language: str) -> list[str]:
    # espeak-ng marks a language switch, as in "(en)".
    return re.findall(r"[^_\s]+", re.sub(r"\(.*?\)", "", convert_to_ipa(words, language)))


def phonemize_clause(words: Sequence[str], language: str) -> list[list[str]]:
    """Return the phonemes of each word, as it is pronounced within the clause."""
    isolated = [_list_phonemes([word], language) for word in words]
    connected = split_by_word(_list_phonemes(words, language), isolated)
    return [first or second for first, second in zip(connected, isolated, strict=True)]


def split_by_word(
    connected: list[str], isolated: Sequence[Sequence[str]]
) -> list[list[str]]:
    """Split the tokens of connected speech by aligning them with those of isolated words.

    A g2p may mark no word boundaries, or fuse phrases such as "out of the".
    """
    matcher = SequenceMatcher(
        a=[remove_stress(token) for word in isolated for token in word],
        b=[remove_stress(token) for token in connected],
        autojunk=False,
    )
    knots = [(0, 0), *((a_end, b_end) for _, _, a_end, _, b_end in matcher.get_opcodes())]
    ends = np.interp(np.cumsum([len(word) for word in isolated]), *np.array(knots).T)
    spans = pairwise([0, *np.rint(ends[:-1]).astype(int), len(connected)])
    return [connected[start:end] for start, end in spans]


def split_ipa(ipa: str) -> tuple[str, ...]:
    """Split English IPA into phonemes. A stress mark moves to its syllable's vowel."""
    phonemes, stress = [], ""
    for symbol in _IPA_SYMBOL.findall(ipa.translate(_IPA_VARIANTS)):
        if symbol in STRESS_MARKS:
            stress = symbol
        elif symbol[0] in _IPA_VOWELS:
            phonemes.append(stress + symbol)
            stress = ""
        else:
            phonemes.append(symbol)
    if not phonemes:
        raise InputError(f"'{ipa}' has no phonemes")
    return tuple(phonemes)
