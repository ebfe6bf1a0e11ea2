"""The frequency band in which a sound masks speech."""

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft, rfftfreq

from espnet_lombard.audio.levels import Seconds, Wave

# The filter's fade-in and impulse response end within this time.
SETTLING_TIME: Seconds = 0.1
_FADE_IN: Seconds = 0.03
# The Speech Intelligibility Index (ANSI S3.5) weights about this range.
_CUTOFFS_HZ = (170.0, 8000.0)
_FILTER_ORDER = 8


def filter_speech_band(wave: Wave, fs: int) -> Wave:
    """Apply a causal Butterworth band-pass that removes DC, mains hum and ultrasound.

    The frequency response is applied by FFT, since importing scipy.signal takes 0.5 s.

    Args:
        wave: Waveform (T_wav,). It is faded in, so that its onset adds no in-band click.
        fs: Sampling rate in Hz.

    Returns:
        Waveform (T_wav,).
    """
    fade = np.sin(np.pi / 2 * np.minimum(np.arange(len(wave)) / (_FADE_IN * fs), 1)) ** 2
    n_fft = next_fast_len(len(wave) + round(SETTLING_TIME * fs), real=True)
    spectrum, s = rfft(wave * fade, n_fft), 1j * rfftfreq(n_fft, 1 / fs)
    low_hz, high_hz = _CUTOFFS_HZ
    for pole in 1j * np.exp(1j * np.pi * (np.arange(_FILTER_ORDER) + 0.5) / _FILTER_ORDER):
        spectrum *= s / (s - low_hz * pole) / (s / high_hz - pole)
    return irfft(spectrum, n_fft)[: len(wave)].astype(np.float32)
