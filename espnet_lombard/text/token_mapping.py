"""Substitution of tokens that are not in a voice's token list."""

from collections.abc import Sequence
from dataclasses import replace

from espnet_lombard.text.phonemes import STRESS_MARKS, remove_stress
from espnet_lombard.text.sentence import PAUSE_TOKENS, WORD_BOUNDARY, Sentence
from espnet_lombard.utils.errors import InputError

# Phonemes that are rare in English, and the nearest common ones.
_SUBSTITUTES = {
    "x": "k", "ç": "h", "ɬ": "l", "r": "ɹ", "ʔ": "t", "ɾ": "t", "a": "æ", "e": "ɛ",
    "o": "oʊ", "u": "uː", "ɑ": "ɑː", "ɔ": "ɔː", "ɜ": "ɜː", "ɐ": "ə", "ᵻ": "ɪ", "ʒ": "ʃ",
    "ː": "", "ʲ": "", "\u0303": "n", "\u0329": "",
}  # fmt: skip


def map_to_token_list(sentence: Sentence, token_list: Sequence[str]) -> Sentence:
    """Replace each token that is not in `token_list` with the nearest ones that are."""
    vocabulary = set(token_list)
    tokens, word_indices = [], []
    for token, index in zip(sentence.tokens, sentence.word_indices, strict=True):
        substitutes = _find_substitutes(token, vocabulary)
        if substitutes is None or not (substitutes or token in PAUSE_TOKENS):
            raise InputError(
                f"the voice has no token '{token}' for '{sentence.words[index]}'"
            )
        tokens += substitutes
        word_indices += [index] * len(substitutes)
    return replace(sentence, tokens=tuple(tokens), word_indices=tuple(word_indices))


def _find_substitutes(token: str, vocabulary: set[str]) -> list[str] | None:
    if token in vocabulary:
        return [token]
    if token in PAUSE_TOKENS:
        return [pause for pause in (".", WORD_BOUNDARY) if pause in vocabulary][:1]
    phoneme = remove_stress(token)
    stress = token.partition(phoneme)[0]
    for variant in (phoneme, *(mark + phoneme for mark in STRESS_MARKS)):
        if variant in vocabulary:
            return [variant]
    if len(phoneme) > 1:
        head = _find_substitutes(stress + phoneme[:-1], vocabulary)
        tail = _find_substitutes(phoneme[-1], vocabulary)
        return None if head is None or tail is None else head + tail
    if phoneme not in _SUBSTITUTES:
        return None
    nearest = _SUBSTITUTES[phoneme]
    candidates = [p for p in (stress + nearest, nearest, "ˈ" + nearest) if p in vocabulary]
    return candidates[:1] if candidates or not nearest else None
