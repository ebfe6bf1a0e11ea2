"""The baseline systems, and their matching to the power of the loop."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from espnet_lombard.audio.environment import SnrProfile
from espnet_lombard.audio.io import resample_wave
from espnet_lombard.audio.levels import Wave, compute_rms_db, scale_to_level
from espnet_lombard.audio.rules import LombardRules, apply_rule
from espnet_lombard.audio.ssdrc import apply_ssdrc
from espnet_lombard.data.piper import PiperSettings, synthesize_with_piper
from espnet_lombard.packaging.piper import download_piper_file

# Piper's own rate. Its sampling cannot be seeded, so it is turned off.
_PIPER_SETTINGS = PiperSettings(length_scale=1, noise_scale=0, duration_noise_scale=0)


def download_piper_baseline() -> Path:
    """Return the ONNX file of the `piper` baseline, with its configuration beside it."""
    download_piper_file(_PIPER_SETTINGS.voice, ".onnx.json")
    return download_piper_file(_PIPER_SETTINGS.voice)


@lru_cache(maxsize=256)
def synthesize_piper_baseline(text: str, fs: int) -> Wave:
    """Return Piper's speech (T_wav,) of `text` at `fs` Hz."""
    output = synthesize_with_piper(download_piper_baseline(), text, _PIPER_SETTINGS)
    return resample_wave(output.wave, output.fs, fs)


def apply_baseline(name: str, plain: Wave, fs: int, profile: SnrProfile) -> Wave:
    """Apply one of the BASELINES to plain speech (T_plain,) at `fs` Hz.

    Returns:
        Waveform (T_wav,), without gain. `paper` follows the lowest SNR of `profile`.
    """
    if name == "ssdrc":
        return apply_ssdrc(plain, fs)
    if name == "paper":
        rules = LombardRules()
        snr = min((snr for _, snr in profile if snr is not None), default=None)
        rule = rules.conditions[rules.find_nearest_condition(snr)]
        return apply_rule(plain, fs, rule.replace_values(gain=0))
    return plain


def match_loop_level(wave: Wave, loop: Wave, plain: Wave, fs: int, quantity: str) -> Wave:
    """Scale a system's output to the loop's gain.

    The gain is rounded to 0.1 dB, so that trials at the ceiling share cached transcripts.

    Args:
        wave: The system's output (T_wav,).
        loop: The loop's output (T_loop,).
        plain: The plain speech (T_plain,).
        fs: Sampling rate in Hz.
        quantity: `power` or `energy`.

    Returns:
        Waveform (T_wav,).
    """
    gain_db = compute_rms_db(loop) - compute_rms_db(plain)
    if quantity == "energy":
        gain_db += 10 * np.log10(len(loop) / len(wave))
    return scale_to_level(wave, fs, compute_rms_db(plain) + round(gain_db, 1))
