"""Acoustic measures of adaptation, and the convergence of the loop."""

from typing import Any

import numpy as np

from espnet_lombard.audio.levels import Wave, compute_rms_db
from espnet_lombard.features.pitch import track_pitch


def measure_acoustic_changes(speech: Wave, plain: Wave, fs: int) -> dict[str, float]:
    """Compare adapted speech (T_wav,) with plain speech (T_plain,), both at `fs` Hz.

    Returns:
        `pitch`, the shift of the median F0 in cents; and `late_gain`, the gain in dB after
        the plain speech's midpoint minus the gain before it.
    """
    middle = min(len(plain) // 2, len(speech) - 1)
    early_db, late_db = (
        compute_rms_db(speech[part]) - compute_rms_db(plain[part])
        for part in (slice(middle), slice(middle, None))
    )
    result = {"late_gain": late_db - early_db}
    f0, plain_f0 = (track_pitch(wave, fs, fs // 100) for wave in (speech, plain))
    if f0.any() and plain_f0.any():
        ratio = np.median(f0[f0 > 0]) / np.median(plain_f0[plain_f0 > 0])
        result["pitch"] = float(1200 * np.log2(ratio))
    return result


def measure_convergence(trace: dict[str, Any]) -> dict[str, float]:
    """Return the largest and the last change of gain in dB between feedback passes."""
    steps = [
        np.abs(np.diff([each["gain_db"] for each in sentence["passes"][1:]]))
        for sentence in trace["sentences"]
    ]
    return {
        "swing": max(float(each.max(initial=0)) for each in steps),
        "last_step": max(float(each[-1:].sum()) for each in steps),
    }
