"""Distances between synthesized speech and a recording of the same text."""

import numpy as np

from espnet_lombard.audio.levels import Wave
from espnet_lombard.features.pitch import pyworld

_CEPSTRUM_SIZE = 25
_DB_PER_NEPER = 10 / np.log(10)


def measure_distortion(speech: Wave, recording: Wave, fs: int) -> dict[str, float]:
    """Compare two waveforms (T_wav,) at `fs` Hz after dynamic time warping.

    Returns:
        `mcd`, the mel-cepstral distortion in dB without the energy coefficient; and, if
        both have voiced frames in common, `f0_rmse` in cents.
    """
    from librosa.sequence import dtw

    (f0, cepstra), (other_f0, other_cepstra) = (
        _analyze_wave(w, fs) for w in (speech, recording)
    )
    indices, other_indices = dtw(cepstra.T, other_cepstra.T)[1].T
    distances = np.linalg.norm(cepstra[indices] - other_cepstra[other_indices], axis=1)
    result = {"mcd": float(_DB_PER_NEPER * np.sqrt(2) * distances.mean())}
    f0, other_f0 = f0[indices], other_f0[other_indices]
    if (is_voiced := f0 * other_f0 > 0).any():
        cents = 1200 * np.log2(f0[is_voiced] / other_f0[is_voiced])
        result["f0_rmse"] = float(np.sqrt(np.mean(cents**2)))
    return result


def _analyze_wave(wave: Wave, fs: int) -> tuple[np.ndarray, np.ndarray]:
    """Return F0 in Hz (T,), and the mel-cepstrum of the amplitude (T, 24)."""
    samples = wave.astype(np.float64)
    f0, times = pyworld.dio(samples, fs)
    f0 = pyworld.stonemask(samples, f0, times, fs)
    log_power = np.log(pyworld.cheaptrick(samples, f0, times, fs))
    # The all-pass warping of a mel-cepstrum, at the constant that fits the mel scale.
    alpha = 0.8517 * np.sqrt(np.arctan(0.06583 * fs / 1000)) - 0.1916
    linear = np.linspace(0, np.pi, log_power.shape[1])
    warped = linear + 2 * np.arctan2(alpha * np.sin(linear), 1 - alpha * np.cos(linear))
    basis = (
        np.cos(np.outer(warped, np.arange(1, _CEPSTRUM_SIZE)))
        * np.gradient(warped)[:, None]
    )
    return f0, log_power @ basis / np.pi
