"""Fundamental frequency (F0)."""

import warnings

import numpy as np
from numpy.typing import NDArray

from espnet_lombard.audio.levels import Wave
from espnet_lombard.features.frames import count_frames

with warnings.catch_warnings(action="ignore"):  # pyworld imports pkg_resources.
    import pyworld

F0_RANGE_HZ = (60.0, 600.0)
_PERIODICITY_THRESHOLD = 0.5


def track_pitch(wave: Wave, fs: int, hop_length: int) -> NDArray[np.float64]:
    """Estimate F0 with DIO and StoneMask.

    Args:
        wave: Waveform (T_wav,).
        fs: Sampling rate in Hz.
        hop_length: Frame shift in samples.

    Returns:
        F0 in Hz (T_feats,), 0 where unvoiced.
    """
    # The extra hop keeps WORLD's rounding from dropping the last frame.
    samples = np.pad(wave, (0, hop_length)).astype(np.float64)
    f0, times = pyworld.dio(
        samples, fs, *F0_RANGE_HZ, frame_period=1000 * hop_length / fs, allowed_range=0.2
    )
    return pyworld.stonemask(samples, f0, times, fs)[: count_frames(len(wave), hop_length)]


def compute_voiced_ratio(wave: Wave, fs: int) -> float:
    """Return the fraction of frames of a waveform (T_wav,) that are periodic at their F0.

    DIO alone reports an F0 for some frames of whispered speech.
    """
    hop_length, frame_size = fs // 100, fs // 50
    f0 = track_pitch(wave, fs, hop_length)
    indices = np.flatnonzero(f0)
    padded = np.pad(wave, (0, 3 * frame_size))
    frames = np.lib.stride_tricks.sliding_window_view(padded, frame_size)
    starts, periods = indices * hop_length, np.rint(fs / f0[indices]).astype(int)
    current, shifted = frames[starts], frames[starts + periods]
    energies = (current**2 + shifted**2).sum(axis=1)
    is_periodic = 2 * np.vecdot(current, shifted) > _PERIODICITY_THRESHOLD * energies
    return float(is_periodic.sum() / len(f0))


def interpolate_log_f0(f0: NDArray[np.float64]) -> NDArray[np.float64]:
    """Convert F0 in Hz (T_feats,) to log F0 (T_feats,), linear across unvoiced frames."""
    voiced = np.flatnonzero(f0)
    if len(voiced) == 0:
        return np.full(len(f0), np.log(F0_RANGE_HZ).mean())
    return np.interp(np.arange(len(f0)), voiced, np.log(f0[voiced]))
