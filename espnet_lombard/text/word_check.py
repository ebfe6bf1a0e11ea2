"""Which words of a sentence an ASR missed, among those that carry its meaning."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from espnet_lombard.text.foreign import is_english
from espnet_lombard.text.phonemes import STRESS_MARKS, convert_to_ipa
from espnet_lombard.text.spoken_form import normalize_for_scoring

# Negations, modal verbs, directions and spelled letters are absent: they change a message.
_FUNCTION_WORDS = frozenset(
    "a an the of and as at am is are was were be been being has have had do does did it "
    "its it's this that these those there i we you he she they me us him her them my our "
    "your his their for with by to please".split()
)


def match_transcript(words: Sequence[str], hypothesis: str, language: str) -> list[bool]:
    """Return, for each of `words`, whether `hypothesis` has it in its position.

    Pronunciations are compared, so that "for" matches "four" and "meters" "metres".
    """
    spellings = (
        [word.lower() for word in words],
        normalize_for_scoring(hypothesis, language).split(),
    )
    expected, actual = (_transcribe_words(each, language) for each in spellings)
    is_recognized: list[bool] = []
    matcher = SequenceMatcher(a=expected, b=actual, autojunk=False)
    for _, start, end, actual_start, actual_end in matcher.get_opcodes():
        is_equal = any(
            "".join(first[start:end]) == "".join(second[actual_start:actual_end])
            for first, second in ((expected, actual), spellings)
        )
        is_recognized += [is_equal] * (end - start)
    return is_recognized


def _transcribe_words(words: Sequence[str], language: str) -> list[str]:
    separators = str.maketrans("", "", STRESS_MARKS + "_ ")
    return [convert_to_ipa([word], language).translate(separators) for word in words]


def mark_content_words(words: Sequence[str], language: str) -> list[bool]:
    """Return whether each word carries meaning. Outside English, every word does."""
    ignored = _FUNCTION_WORDS if is_english(language) else frozenset()
    return [word not in ignored for word in words]
