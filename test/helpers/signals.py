"""Synthetic test signals."""

import numpy as np

from espnet_lombard.audio.levels import scale_to_normal_level

FS = 16000
VOICE_FS = 22050
FAINT_NOISE = np.random.default_rng(0).normal(0, 0.003, 10 * VOICE_FS).astype(np.float32)
STEREO_NOISE = np.random.default_rng(0).normal(0, 0.05, (48000, 2))


def generate_vowel(seconds=1.0, f0=200):
    """Harmonics that swell three times a second, at the normal level."""
    times = np.arange(round(seconds * FS)) / FS
    wave = sum(np.sin(2 * np.pi * k * f0 * times) / k for k in range(1, 30))
    return scale_to_normal_level(wave * (1.2 - np.cos(6 * np.pi * times)), FS)
