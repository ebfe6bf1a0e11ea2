"""The acoustic environment: a noise at a fixed level, an SNR profile and a room."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from espnet_lombard.audio.levels import Decibels
from espnet_lombard.audio.mixer import Mixer
from espnet_lombard.audio.noise_loop import Noise
from espnet_lombard.audio.room import Room
from espnet_lombard.audio.rules import LombardRules
from espnet_lombard.utils.errors import InputError

type Snr = Decibels | str | Sequence[Sequence[float | str | None]] | None
type SnrProfile = tuple[tuple[float, Decibels | None], ...]

_SNR_RANGE_DB = (-40.0, 100.0)


def parse_snr_profile(snr: Snr, rules: LombardRules) -> SnrProfile:
    """Convert a number, a condition's name or a profile to `((start_ratio, dB), ...)`."""
    if snr is None or isinstance(snr, str) or not isinstance(snr, Sequence):
        return ((0.0, _parse_snr(snr, rules)),)
    try:
        steps = [(float(start), value) for start, value in snr]  # type: ignore[arg-type]
    except (TypeError, ValueError) as error:
        raise InputError(
            f"SNR profile {snr}: expected [[start_ratio, snr], ...]"
        ) from error
    starts = [start for start, _ in steps]
    if starts[:1] != [0] or not all(a < b for a, b in pairwise([*starts, 1])):
        raise InputError(f"SNR profile {snr}: starts must rise from 0 and stay below 1")
    return tuple((start, _parse_snr(value, rules)) for start, value in steps)


def _parse_snr(snr: float | str | None, rules: LombardRules) -> Decibels | None:
    if snr is None:
        return None
    if isinstance(snr, str) and snr in rules.conditions:
        return rules.conditions[snr].snr
    try:
        value = float(snr)
    except (TypeError, ValueError):
        value = math.nan
    low, high = _SNR_RANGE_DB
    if not low <= value <= high:
        raise InputError(
            f"SNR {snr!r} is neither a number from {low:g} to {high:g} dB "
            f"nor a condition ({', '.join(rules.conditions)})"
        )
    return value


@dataclass(frozen=True)
class Environment:
    """An environment that is not yet bound to the timeline of a text.

    Attributes:
        noise: The noise as it arrives at the listener.
        profile: The SNR of normal speech, from each fraction of the plain speech's length.
        room: What the speech passes through.
        offset: Index of the noise sample that plays at time zero.
    """

    noise: Noise
    profile: SnrProfile
    room: Room | None = None
    offset: int = 0

    @property
    def is_time_varying(self) -> bool:
        """Whether the profile has more than one step."""
        return len(self.profile) > 1

    def randomize_offset(self, rng: np.random.Generator) -> Self:
        """Return a copy that starts at a random sample of the noise."""
        return replace(self, offset=self.noise.draw_offset(rng))

    def create_mixer(self, plain_length: int | None = None) -> Mixer:
        """Bind the profile to a timeline, so that its steps stay fixed if speech slows.

        Args:
            plain_length: Length of the plain speech in samples. Only a time-varying
                profile needs it.
        """
        if plain_length is None and self.is_time_varying:
            raise ValueError(f"the SNR profile {self.profile} requires plain_length")
        steps = tuple(
            (math.ceil(ratio * (plain_length or 0)), snr) for ratio, snr in self.profile
        )
        return Mixer(self.noise, steps, self.room, self.offset)
