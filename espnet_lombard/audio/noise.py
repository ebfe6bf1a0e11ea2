"""Noise generation and random equalization."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from espnet_lombard.audio.levels import Seconds, Wave, scale_to_normal_level

DEFAULT_NOISE_DURATION: Seconds = 120.0
_BABBLE_STREAM_COUNT = 6

# Amplitude as a function of frequency in Hz.
_SPECTRA: dict[str, Callable[[NDArray[np.floating]], NDArray[np.floating]]] = {
    "white": np.ones_like,
    "pink": lambda hz: np.maximum(hz, 50) ** -0.5,
    "rumble": lambda hz: 1 / np.hypot(1, hz / 150),
    "speech_shaped": lambda hz: hz / np.hypot(hz, 150) / np.hypot(1, hz / 600),
}
SYNTHETIC_NOISES = (*_SPECTRA, "modulated")
NAMED_NOISES = ("babble", *SYNTHETIC_NOISES)


def generate_noise(name: str, fs: int, rng: np.random.Generator, duration: Seconds) -> Wave:
    """Generate one of SYNTHETIC_NOISES at the normal level.

    Args:
        name: The kind of noise.
        fs: Sampling rate in Hz.
        rng: The source of randomness.
        duration: Length in seconds.

    Returns:
        Waveform (duration * fs,).
    """
    size = round(duration * fs)
    if name == "modulated":
        amplitudes = rng.uniform(0.2, 1, size=round(8 * duration) + 2)
        positions = np.linspace(0, len(amplitudes) - 1, size)
        envelope = np.interp(positions, np.arange(len(amplitudes)), amplitudes)
        wave = generate_noise("pink", fs, rng, duration) * envelope
    else:
        spectrum = np.fft.rfft(rng.standard_normal(size))
        wave = np.fft.irfft(spectrum * _SPECTRA[name](np.fft.rfftfreq(size, 1 / fs)), size)
    return scale_to_normal_level(wave.astype(np.float32), fs)


def apply_random_equalizer(wave: Wave, fs: int, rng: np.random.Generator) -> Wave:
    """Filter a waveform (T_wav,) at `fs` Hz with a random gain per octave from 125 Hz."""
    octaves = np.log2(np.maximum(np.fft.rfftfreq(len(wave), 1 / fs), 1) / 125)
    gains_db = np.interp(octaves, np.arange(7), np.cumsum(rng.normal(0, 6, size=7)))
    spectrum = np.fft.rfft(wave) * 10 ** (gains_db / 20)
    return np.fft.irfft(spectrum, len(wave)).astype(np.float32)


def generate_babble[T](
    utterances: Sequence[T],
    read_utterance: Callable[[T], Wave],
    fs: int,
    rng: np.random.Generator,
    duration: Seconds,
    stream_count: int = _BABBLE_STREAM_COUNT,
) -> Wave:
    """Sum level-matched streams of random utterances.

    Args:
        utterances: The items to draw from.
        read_utterance: Returns the waveform (T_utt,) of an item.
        fs: Sampling rate in Hz.
        rng: The source of randomness.
        duration: Length in seconds.
        stream_count: The number of simultaneous talkers.

    Returns:
        Waveform (duration * fs,) at the normal level.
    """
    size = round(duration * fs)
    total = np.zeros(size, np.float32)
    for _ in range(stream_count):
        segments, sample_count = [], 0
        while sample_count < size:
            wave = read_utterance(utterances[int(rng.integers(len(utterances)))])
            wave = scale_to_normal_level(wave, fs)
            # Each stream starts mid-utterance, or they would all start with silence.
            segments.append(wave if sample_count else wave[rng.integers(len(wave)) :])
            sample_count += len(segments[-1])
        total += scale_to_normal_level(np.concatenate(segments)[:size], fs)
    return scale_to_normal_level(total, fs)
