"""Level measurement, gain and the peak limiter."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d, minimum_filter1d, uniform_filter1d

from espnet_lombard.audio.buffer import iterate_blocks

type Wave = NDArray[np.float32]
type Decibels = float
type Seconds = float

# The active level of plain speech in dBFS. It leaves headroom for Lombard gain, and it is
# the reference of every SNR.
NORMAL_LEVEL_DB: Decibels = -30.0
PEAK_LIMIT = 0.95

_FLOOR_DB: Decibels = -120.0
_FRAME_DURATION: Seconds = 0.02
_FRAMES_PER_BLOCK = 4096
_ACTIVITY_MARGIN_DB: Decibels = 25.0
_TRIM_MARGIN_DB: Decibels = 32.0
# Trimming keeps this much silence, and with it any weak consonants.
_LEADING_SILENCE: Seconds = 0.06
_TRAILING_SILENCE: Seconds = 0.16
_GAIN_SMOOTHING_FRAMES = 2.5
_LIMITER_WINDOW: Seconds = 0.005
_MAX_LIMITER_ITERATIONS = 30
_LEVEL_TOLERANCE_DB: Decibels = 0.01


def db_to_amplitude(gain_db: Decibels) -> float:
    """Convert a gain in dB to an amplitude ratio."""
    return float(10 ** (gain_db / 20))


def _power_to_db(power: float) -> Decibels:
    return max(float(10 * np.log10(power + 1e-30)), _FLOOR_DB)


def compute_rms_db(wave: Wave) -> Decibels:
    """Return the RMS level in dBFS of a waveform (T_wav,). Gain and ceiling refer to it."""
    energy = sum(np.square(block).sum(dtype=np.float64) for block in iterate_blocks(wave))
    return _power_to_db(energy / len(wave))


def compute_frame_powers(wave: Wave, frame_size: int) -> NDArray[np.float64]:
    """Return the mean power of each frame.

    Args:
        wave: Waveform (T_wav,).
        frame_size: Samples in each frame. Frames do not overlap, and the last may be short.

    Returns:
        Powers (ceil(T_wav / frame_size),).
    """
    sizes = np.diff(np.arange(0, len(wave), frame_size), append=len(wave))
    energies = [
        np.add.reduceat(np.square(block), range(0, len(block), frame_size))
        for block in iterate_blocks(wave, _FRAMES_PER_BLOCK * frame_size)
    ]
    return np.concatenate(energies) / sizes


def detect_activity(
    powers: NDArray[np.float64], margin_db: Decibels = _ACTIVITY_MARGIN_DB
) -> NDArray[np.bool_]:
    """Return a mask (T,) of the frame powers (T,) within `margin_db` of their mean."""
    return powers >= powers.mean() * db_to_amplitude(-margin_db) ** 2


def compute_active_level_db(wave: Wave, fs: int) -> Decibels:
    """Return the RMS level in dBFS of a waveform (T_wav,) at `fs` Hz, without pauses."""
    powers = compute_frame_powers(wave, round(_FRAME_DURATION * fs))
    return _power_to_db(powers[detect_activity(powers)].mean())


def apply_gain(wave: Wave, gain_db: Decibels | Wave) -> Wave:
    """Scale a waveform (T_wav,) by one gain in dB, or by one for each sample (T_wav,)."""
    return (wave * 10 ** (gain_db / 20)).astype(np.float32)


def apply_gain_in_place(wave: Wave, gain_db: Decibels) -> None:
    """Scale a waveform (T_wav,) of any length by `gain_db` without copying it."""
    for block in iterate_blocks(wave):
        block *= db_to_amplitude(gain_db)


def match_level(wave: Wave, reference: Wave) -> Wave:
    """Scale a waveform (T_wav,) to the RMS level of `reference` (T_ref,)."""
    return apply_gain(wave, compute_rms_db(reference) - compute_rms_db(wave))


def upsample_gains(gains_db: NDArray[np.floating], hop_length: int) -> Wave:
    """Smooth per-frame gains (T_feats,) into per-sample gains (T_feats * hop_length,)."""
    smoothed = gaussian_filter1d(gains_db, _GAIN_SMOOTHING_FRAMES, mode="nearest")
    positions = np.arange(len(gains_db) * hop_length) / hop_length
    return np.interp(positions, np.arange(len(gains_db)), smoothed).astype(np.float32)


def scale_to_normal_level(wave: Wave, fs: int) -> Wave:
    """Scale a waveform (T_wav,) at `fs` Hz to an active level of NORMAL_LEVEL_DB."""
    return apply_gain(wave, NORMAL_LEVEL_DB - compute_active_level_db(wave, fs))


def find_speech_span(wave: Wave, fs: int) -> slice:
    """Return the samples of a waveform (T_wav,) at `fs` Hz inside its outer silences."""
    frame_size = round(_FRAME_DURATION * fs)
    powers = compute_frame_powers(wave, frame_size)
    indices = np.flatnonzero(detect_activity(powers, _TRIM_MARGIN_DB))
    start = max(indices[0] * frame_size - round(_LEADING_SILENCE * fs), 0)
    return slice(start, (indices[-1] + 1) * frame_size + round(_TRAILING_SILENCE * fs))


def limit_peaks(wave: Wave, fs: int) -> Wave:
    """Limit a waveform (T_wav,) at `fs` Hz to PEAK_LIMIT with a smooth look-ahead gain."""
    if np.abs(wave).max() <= PEAK_LIMIT:
        return wave
    window_size = 2 * round(_LIMITER_WINDOW * fs / 2) + 1
    max_gains = PEAK_LIMIT / np.maximum(np.abs(wave), PEAK_LIMIT, dtype=np.float64)
    # Each averaged value is a minimum over a window that includes the center sample.
    gains = uniform_filter1d(minimum_filter1d(max_gains, window_size), window_size)
    return (wave * gains).astype(np.float32)


def scale_to_level(wave: Wave, fs: int, target_db: Decibels) -> Wave:
    """Scale a waveform so that its RMS level after peak limiting equals `target_db`.

    Args:
        wave: Waveform (T_wav,).
        fs: Sampling rate in Hz.
        target_db: RMS level in dBFS.

    Returns:
        Waveform (T_wav,), at most 0.01 dB below `target_db` if PEAK_LIMIT permits.
    """
    gain_db = target_db - compute_rms_db(wave)
    for _ in range(_MAX_LIMITER_ITERATIONS):
        result = limit_peaks(apply_gain(wave, gain_db), fs)
        error_db = target_db - compute_rms_db(result)
        if error_db < _LEVEL_TOLERANCE_DB:
            break
        gain_db += error_db
    return result
