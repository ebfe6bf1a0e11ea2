"""Loudness and true peak, as ITU-R BS.1770 defines them, in bounded memory."""

import numpy as np
import soxr
from scipy.fft import irfft, next_fast_len, rfft, rfftfreq

from espnet_lombard.audio.buffer import iterate_blocks
from espnet_lombard.audio.levels import Decibels, Wave, compute_frame_powers

_FRAME_RATE, _FRAMES_PER_GATE, _FRAMES_PER_BLOCK = 10, 4, 300
_OFFSET_DB: Decibels = -0.691
_ABSOLUTE_GATE_LUFS, _RELATIVE_GATE_DB = -70.0, -10.0
# The analog prototypes of the K-weighting's high shelf and high-pass.
_SHELF_HZ, _SHELF_GAIN_DB, _SHELF_Q, _HIGH_PASS_HZ = 1682.0, 4.0, 0.7072, 38.14
_OVERSAMPLING = 4


def _apply_k_weighting(wave: Wave, fs: int) -> Wave:
    n_fft = next_fast_len(len(wave) + fs // _FRAME_RATE, real=True)
    hz, gain = rfftfreq(n_fft, 1 / fs), 10 ** (_SHELF_GAIN_DB / 20)
    s, low = 1j * hz / _SHELF_HZ, 1j * hz / _HIGH_PASS_HZ
    shelf = (gain * s**2 + np.sqrt(gain) * s / _SHELF_Q + 1) / (s**2 + s / _SHELF_Q + 1)
    return irfft(rfft(wave, n_fft) * shelf * (low / (low + 1)) ** 2, n_fft)[: len(wave)]


def measure_loudness(wave: Wave, fs: int) -> float:
    """Return the integrated loudness in LUFS, at least -70, of (T_wav,) at `fs` Hz."""
    frame_size = fs // _FRAME_RATE
    blocks = iterate_blocks(wave, _FRAMES_PER_BLOCK * frame_size)
    frames = np.concatenate(
        [compute_frame_powers(_apply_k_weighting(each, fs), frame_size) for each in blocks]
    )
    size = min(_FRAMES_PER_GATE, len(frames))
    powers = np.convolve(frames, np.ones(size) / size, "valid") * 10 ** (_OFFSET_DB / 10)
    if not len(powers := powers[powers > 10 ** (_ABSOLUTE_GATE_LUFS / 10)]):
        return _ABSOLUTE_GATE_LUFS
    powers = powers[powers > powers.mean() * 10 ** (_RELATIVE_GATE_DB / 10)]
    return float(10 * np.log10(powers.mean()))


def measure_true_peak(wave: Wave) -> Decibels:
    """Return the peak in dBTP, at least -120, of a waveform (T_wav,) after oversampling."""
    stream = soxr.ResampleStream(1, _OVERSAMPLING, 1)
    peaks = [
        np.abs(stream.resample_chunk(each)).max(initial=0) for each in iterate_blocks(wave)
    ]
    peaks.append(np.abs(stream.resample_chunk(wave[:0], last=True)).max(initial=1e-6))
    return float(20 * np.log10(max(peaks)))
