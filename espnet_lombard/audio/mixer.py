"""Mixing speech with a room and a noise whose level does not depend on the speech."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from espnet_lombard.audio.levels import Decibels, Wave, compute_rms_db, db_to_amplitude
from espnet_lombard.audio.noise_loop import Noise
from espnet_lombard.audio.room import Room


@dataclass(frozen=True)
class Mixer:
    """An environment on a timeline of samples.

    Attributes:
        noise: The noise as it arrives at the listener.
        steps: The first sample and the SNR in dB of each step. None is no noise.
        room: What the speech passes through.
        offset: Index of the noise sample that plays at time zero.
    """

    noise: Noise
    steps: tuple[tuple[int, Decibels | None], ...] = ((0, 0.0),)
    room: Room | None = None
    offset: int = 0

    def advance_time(self, sample_count: int) -> Self:
        """Return a copy whose time zero is `sample_count` samples later."""
        steps = tuple((max(start - sample_count, 0), snr) for start, snr in self.steps)
        return replace(self, steps=steps, offset=self.offset + sample_count)

    def shift_snr(self, offset_db: Decibels) -> Self:
        """Return a copy whose noise is weaker by `offset_db`."""
        steps = (
            (start, snr if snr is None else snr + offset_db) for start, snr in self.steps
        )
        return replace(self, steps=tuple(steps))

    def randomize_offset(self, rng: np.random.Generator) -> Self:
        """Return a copy that starts at a random sample of the noise."""
        return replace(self, offset=self.noise.draw_offset(rng))

    def render_noise(self, sample_count: int) -> Wave:
        """Return the noise alone (sample_count,), at the level of each step."""
        wave = self.noise.read_segment(self.offset, sample_count)
        parts = np.split(wave, [start for start, _ in self.steps[1:]])
        for part, (_, snr) in zip(parts, self.steps, strict=True):
            part *= 0.0 if snr is None else db_to_amplitude(-snr)
        return wave

    def measure_snr(self, speech: Wave) -> Decibels | None:
        """Return the SNR in dB of `speech` (T_wav,), or None if it overlaps no noise."""
        noise = self.render_noise(len(speech))
        return compute_rms_db(speech) - compute_rms_db(noise) if noise.any() else None

    def mix_speech(self, speech: Wave) -> Wave:
        """Return the mixture (T_wav,) of `speech` (T_wav,), the room and the noise."""
        reverberant = self.room.convolve_wave(speech) if self.room else speech
        return reverberant + self.render_noise(len(speech))
