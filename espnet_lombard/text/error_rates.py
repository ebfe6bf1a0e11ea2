"""Character and word error rates."""

import jiwer

from espnet_lombard.text.spoken_form import normalize_for_scoring


def compute_error_rates(
    reference: str, hypothesis: str, language: str = "en"
) -> tuple[float, float]:
    """Return the CER and WER of the spoken forms, capped at 1 to bound hallucinations."""
    expected = normalize_for_scoring(reference, language)
    actual = normalize_for_scoring(hypothesis, language)
    return min(jiwer.cer(expected, actual), 1.0), min(jiwer.wer(expected, actual), 1.0)
