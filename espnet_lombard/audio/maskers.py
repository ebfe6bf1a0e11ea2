"""Random music-like, tonal, impulsive and band-limited noises for training."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from espnet_lombard.audio.levels import Wave

type Signal = NDArray[np.float64]

_HARMONIC_COUNT = 24
_WAVETABLE_SIZE = 2048


def apply_band_pass(wave: Wave | Signal, fs: int, low_hz: float, high_hz: float) -> Wave:
    """Filter a waveform (T_wav,) circularly, with zero phase and 24 dB per octave."""
    hz = np.maximum(np.fft.rfftfreq(len(wave), 1 / fs), 1)
    gains = 1 / np.sqrt((1 + (low_hz / hz) ** 8) * (1 + (hz / high_hz) ** 8))
    return np.fft.irfft(np.fft.rfft(wave) * gains, len(wave)).astype(np.float32)


def _generate_tone(f0: Signal, fs: int, rng: np.random.Generator) -> Signal:
    """Return harmonics (T_wav,) of `f0` (T_wav,) in Hz, with a random spectrum."""
    numbers = np.arange(1, min(_HARMONIC_COUNT, int(fs / 2 / f0.max())) + 1)
    amplitudes = rng.normal(size=len(numbers)) / numbers ** rng.uniform(0.5, 2)
    period = np.fft.irfft(np.append(0, amplitudes), _WAVETABLE_SIZE)
    indices = (np.cumsum(f0) / fs * _WAVETABLE_SIZE).astype(int) % _WAVETABLE_SIZE
    return period[indices] / period.std()


def _generate_band_noise(size: int, fs: int, rng: np.random.Generator) -> Signal:
    low_hz = 50 * 2 ** rng.uniform(0, 6)
    high_hz = low_hz * 2 ** rng.uniform(1, 4)
    wave = apply_band_pass(rng.standard_normal(size), fs, low_hz, high_hz)
    return wave.astype(np.float64) / wave.std()


def _generate_tonal_noise(size: int, fs: int, rng: np.random.Generator) -> Signal:
    """A hum, an alarm or a siren."""
    sweep = np.sin(2 * np.pi * (np.arange(size) / fs * rng.uniform(0.2, 4) + rng.random()))
    octaves = rng.uniform(0, 5) + rng.choice([0, rng.uniform(0.05, 0.6)]) * sweep
    return _generate_tone(50 * 2**octaves, fs, rng)


def _generate_impulsive_noise(size: int, fs: int, rng: np.random.Generator) -> Signal:
    """Impacts that decay exponentially."""
    impact_count = 1 + int(size / fs * rng.uniform(2, 15))
    impulses = np.zeros(size)
    impulses[rng.integers(size, size=impact_count)] = rng.lognormal(0, 0.8, impact_count)
    decay = np.exp(-np.arange(size) / (fs * rng.uniform(0.01, 0.12)))
    envelope = np.fft.irfft(np.fft.rfft(impulses) * np.fft.rfft(decay), size)
    return envelope * _generate_band_noise(size, fs, rng)


def _generate_music(size: int, fs: int, rng: np.random.Generator) -> Signal:
    """Four instruments from bass to treble, and percussion."""
    wave, beat_size = np.zeros(size), int(fs * rng.uniform(0.12, 0.3))
    for octave in range(4):
        note_size = beat_size * rng.integers(1, 5)
        note_indices, offsets = np.divmod(np.arange(size), note_size)
        semitones = rng.integers(18, size=note_indices[-1] + 1)[note_indices]
        attack = np.minimum(offsets / (0.005 * fs), 1)
        envelope = attack * np.exp(-offsets / (fs * rng.uniform(0.1, 1)))
        tone = _generate_tone(55 * 2 ** (octave + semitones / 12), fs, rng)
        wave += rng.lognormal(0, 0.6) * envelope * tone
    percussion = _generate_impulsive_noise(size, fs, rng)
    return wave / wave.std() + rng.uniform(0, 0.6) * percussion / percussion.std()


# Each takes the number of samples, the sampling rate in Hz and a random generator.
MASKERS: dict[str, Callable[[int, int, np.random.Generator], Signal]] = {
    "music": _generate_music,
    "tonal": _generate_tonal_noise,
    "impulsive": _generate_impulsive_noise,
    "band_limited": _generate_band_noise,
}
