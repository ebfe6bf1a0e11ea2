"""Spectral shaping and dynamic range compression (SSDRC).

This is a simplified form of the method of Zorila, Kandia and Stylianou (2012).
"""

import numpy as np
from scipy.fft import next_fast_len
from scipy.ndimage import uniform_filter1d
from scipy.signal import hilbert

from espnet_lombard.audio.levels import Seconds, Wave, match_level

# Gain in dB by frequency in Hz. It falls by 6 dB per octave below 500 Hz.
_SHAPING_CURVE = {500 / 64: -36, 500: 0, 1000: 12, 4000: 12, 8000: 0}
# Output level by input level, in dB relative to 0.3 of the envelope's maximum.
_COMPRESSION_CURVE = {-200: -200, -30: -30, -25: -10, -15: -2.5, -10: 0}
_ENVELOPE_WINDOW: Seconds = 0.01


def apply_ssdrc(wave: Wave, fs: int) -> Wave:
    """Return a waveform (T_wav,) at `fs` Hz shaped and compressed, at the same power."""
    n_fft = next_fast_len(len(wave) + fs // 20)
    octaves = np.log2(np.maximum(np.fft.rfftfreq(n_fft, 1 / fs), 1))
    gains_db = np.interp(octaves, np.log2([*_SHAPING_CURVE]), [*_SHAPING_CURVE.values()])
    shaped = np.fft.irfft(np.fft.rfft(wave, n_fft) * 10 ** (gains_db / 20), n_fft)
    envelope = uniform_filter1d(np.abs(hilbert(shaped)), round(_ENVELOPE_WINDOW * fs))
    input_db = 20 * np.log10(np.maximum(envelope / (0.3 * envelope.max()), 1e-10))
    output_db = np.interp(input_db, [*_COMPRESSION_CURVE], [*_COMPRESSION_CURVE.values()])
    return match_level((shaped * 10 ** ((output_db - input_db) / 20))[: len(wave)], wave)
