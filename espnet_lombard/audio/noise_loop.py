"""A noise recording as an endless loop at the normal speech level."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy.ndimage import minimum_filter1d

from espnet_lombard.audio.buffer import concatenate_blocks, iterate_blocks
from espnet_lombard.audio.io import (
    AudioSource,
    load_audio,
    validate_wave,
)
from espnet_lombard.audio.levels import (
    NORMAL_LEVEL_DB,
    Decibels,
    Seconds,
    Wave,
    apply_gain_in_place,
    compute_active_level_db,
    compute_frame_powers,
    db_to_amplitude,
    detect_activity,
)
from espnet_lombard.audio.noise import generate_noise
from espnet_lombard.utils.errors import InputError, prefix_errors
from espnet_lombard.utils.fingerprint import create_rng

_SILENCE_DB: Decibels = -100.0
_MIN_DURATION: Seconds = 0.1
_CROSSFADE_DURATION: Seconds = 0.02
_SYNTHETIC_DURATION: Seconds = 30.0
_FRAME_DURATION: Seconds = 0.02
_FRAMES_PER_WINDOW = 25
# A window this far above all but the loudest few holds an isolated transient.
_TRANSIENT_MARGIN_DB: Decibels = 12.0


@dataclass(frozen=True)
class Noise:
    """An endless noise whose active level is that of normal speech.

    Attributes:
        loop: One period (T_loop,).
        fs: Sampling rate in Hz.
        recorded_level_db: The active level in dBFS that it had before it was normalized.
    """

    loop: Wave
    fs: int
    recorded_level_db: Decibels = NORMAL_LEVEL_DB

    @classmethod
    def from_wave(cls, wave: Wave, fs: int) -> Self:
        """Remove DC, isolated transients and leading silence, then loop and normalize.

        Args:
            wave: Waveform (T_wav,) at any level. It is not modified.
            fs: Sampling rate in Hz.
        """
        validate_wave(wave)
        total = sum(block.sum(dtype=np.float64) for block in iterate_blocks(wave))
        mean = np.float32(total / len(wave))
        wave = concatenate_blocks(block - mean for block in iterate_blocks(wave))
        if compute_active_level_db(wave, fs) < _SILENCE_DB:
            raise InputError("the noise is silent")
        _attenuate_transients(wave, fs)
        wave = wave[_find_onset(wave, fs) :]
        if len(wave) < _MIN_DURATION * fs:
            raise InputError(
                f"the noise must last {_MIN_DURATION} s, got {len(wave) / fs:.3f}"
            )
        size = round(_CROSSFADE_DURATION * fs)
        angle = np.linspace(0, np.pi / 2, size, dtype=np.float32)
        wave[:size] = wave[:size] * np.sin(angle) + wave[-size:] * np.cos(angle)
        level_db = compute_active_level_db(wave, fs)
        apply_gain_in_place(wave, NORMAL_LEVEL_DB - level_db)
        return cls(wave[:-size], fs, level_db)

    def draw_offset(self, rng: np.random.Generator) -> int:
        """Return the index of a random sample of the loop."""
        return int(rng.integers(len(self.loop)))

    def read_segment(self, start: int, sample_count: int) -> Wave:
        """Return a copy (sample_count,) of the endless noise from the sample `start`."""
        start %= len(self.loop)
        blocks = iterate_blocks(self.loop[start : start + sample_count])
        head = np.concatenate([self.loop[:0], *map(np.copy, blocks)])
        tail = np.resize(self.loop[:sample_count], sample_count - len(head))
        return np.concatenate([head, tail])

    def split_in_half(self) -> tuple[Self, Self]:
        """Return two noises with no sample in common."""
        first, second = np.array_split(self.loop, 2)
        return self.from_wave(first, self.fs), self.from_wave(second, self.fs)


def _attenuate_transients(wave: Wave, fs: int) -> None:
    """Limit isolated transients, such as a handling thump, in place.

    A sound that recurs, such as hammering, fills too many windows to count as one.
    """
    frame_size = round(_FRAME_DURATION * fs)
    window_size = _FRAMES_PER_WINDOW * frame_size
    powers = compute_frame_powers(wave, window_size)
    audible = np.sort(powers[powers > db_to_amplitude(_SILENCE_DB) ** 2])[::-1]
    if not len(audible):
        return
    reference = audible[max(min(4, len(audible) // 3), len(audible) // 100)]
    margin = db_to_amplitude(_TRANSIENT_MARGIN_DB) ** 2
    for index in np.flatnonzero(powers > margin * reference).tolist():
        # The neighboring windows hold the transient's attack and decay.
        region = wave[max(index - 1, 0) * window_size : (index + 2) * window_size]
        gains = np.sqrt(
            reference / np.maximum(compute_frame_powers(region, frame_size), reference)
        )
        positions = np.arange(len(region)) / frame_size - 0.5
        region *= np.interp(positions, np.arange(len(gains)), minimum_filter1d(gains, 3))


def _find_onset(wave: Wave, fs: int) -> int:
    frame_size = round(_FRAME_DURATION * fs)
    powers = compute_frame_powers(wave, frame_size)
    return int(np.argmax(detect_activity(powers))) * frame_size


def load_noise(source: AudioSource, fs: int) -> Noise:
    """Load an audio file or `(samples, rate)` as a noise at `fs` Hz."""
    wave = load_audio(source, fs)[0]
    with prefix_errors(source) if isinstance(source, str | Path) else nullcontext():
        return Noise.from_wave(wave, fs)


def create_named_noise(name: str, babble: Path, fs: int) -> Noise:
    """Create one of NAMED_NOISES at `fs` Hz. `babble` is the voice's own recording."""
    if name == "babble":
        return load_noise(babble, fs)
    return Noise.from_wave(
        generate_noise(name, fs, create_rng(name), _SYNTHETIC_DURATION), fs
    )
