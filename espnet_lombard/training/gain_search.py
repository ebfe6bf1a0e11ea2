"""The search for the least gain at which an ASR model understands an utterance."""

from espnet_lombard.asr.scorer import ASRScorer
from espnet_lombard.audio.levels import Decibels, Wave, apply_gain
from espnet_lombard.audio.mixer import Mixer
from espnet_lombard.enhancement.filter import EnhancementFilter
from espnet_lombard.inference.feedback import (
    NOISE_FREE_OFFSET_DB,
    SATURATION_MARGIN,
    Reference,
    score_speech,
)

# A negative gain tells live mode how far the noise may rise before any gain is needed.
GAIN_RANGE_DB = (-8.0, 20.0)
_BISECTION_COUNT = 3
# The filter's output changes little with the gain, so it runs once, for this one.
_FILTER_GAIN_DB: Decibels = 5.0


def search_needed_gain(
    asr: ASRScorer,
    enhancement: EnhancementFilter | None,
    wave: Wave,
    mixer: Mixer,
    reference: Reference,
) -> Decibels:
    """Find the gain at which the confidence reaches 0.5, or else stops rising.

    Args:
        asr: The frozen ASR model.
        enhancement: The filter through which the speech passes.
        wave: Speech at the normal level (T_wav,).
        mixer: The environment.
        reference: The text.

    Returns:
        The gain in dB, within GAIN_RANGE_DB.
    """
    low, high = GAIN_RANGE_DB
    if not mixer.render_noise(len(wave)).any():
        return low
    if enhancement:
        filtered = enhancement.enhance_for_mixer(
            apply_gain(wave, _FILTER_GAIN_DB), mixer, 1
        )
        wave = apply_gain(filtered, -_FILTER_GAIN_DB)

    def compute_log_odds(gain_db: Decibels) -> float:
        item = wave, mixer.shift_snr(gain_db), reference
        return score_speech(asr, [item])[0].confidence.log_odds

    target = min(0.0, compute_log_odds(high + NOISE_FREE_OFFSET_DB) - SATURATION_MARGIN)
    errors: dict[Decibels, float] = {}
    for _ in range(_BISECTION_COUNT):
        middle = (low + high) / 2
        errors[middle] = compute_log_odds(middle) - target
        low, high = (low, middle) if errors[middle] >= 0 else (middle, high)
    if low not in errors or high not in errors:
        return (low + high) / 2
    return low + (high - low) * errors[low] / (errors[low] - errors[high])
