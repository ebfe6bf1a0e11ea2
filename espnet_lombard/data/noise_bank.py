"""Noise directories, and random environments for training."""

from collections.abc import Collection, Mapping
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeFloat

from espnet_lombard.audio.buffer import iterate_blocks
from espnet_lombard.audio.io import write_audio
from espnet_lombard.audio.levels import Decibels, Wave
from espnet_lombard.audio.mixer import Mixer
from espnet_lombard.audio.noise import NAMED_NOISES, apply_random_equalizer
from espnet_lombard.audio.noise_loop import Noise, create_named_noise, load_noise
from espnet_lombard.audio.room import Room, load_room
from espnet_lombard.data.kaldi import read_table, write_table
from espnet_lombard.utils.completion import is_up_to_date, mark_complete, mark_incomplete
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.fingerprint import compute_fingerprint
from espnet_lombard.utils.settings import Settings

_EQUALIZED_SAMPLE_COUNT = 1 << 17


def load_noises(directory: Path, fs: int) -> dict[str, Noise]:
    """Load the noises of a directory's `wav.scp` at `fs` Hz."""
    table = read_table(directory / "wav.scp")
    return {name: load_noise(Path(path), fs) for name, path in table.items()}


def write_noises(waves: Mapping[str, Wave], fs: int, directory: Path) -> None:
    """Write waveforms (T_wav,) at `fs` Hz, and their `wav.scp`."""
    # The suffix keeps these from replacing a user's recording in the same directory.
    paths = {name: directory / f"{name}.loop.wav" for name in waves}
    for name, wave in waves.items():
        write_audio(paths[name], wave, fs, "FLOAT")
    write_table(directory / "wav.scp", paths)


def import_noises(
    sources: Mapping[str, str], babble_path: Path, fs: int, directory: Path
) -> None:
    """Write a complete noise directory from named noises and recordings."""
    waves, hashes = {}, {}
    for name, source in sources.items():
        if source in NAMED_NOISES:
            waves[name] = create_named_noise(source, babble_path, fs).loop
        else:
            waves[name] = load_noise(Path(source), fs).loop
        checksum = sha256()
        for block in iterate_blocks(waves[name]):
            checksum.update(block)
        hashes[name] = checksum.digest()
    fingerprint = compute_fingerprint(hashes)
    if not is_up_to_date(directory, fingerprint):
        mark_incomplete(directory)
        write_noises(waves, fs, directory)
        mark_complete(directory, fingerprint)


class NoiseSampling(Settings):
    """The distribution of training environments.

    Attributes:
        seed: The seed of all draws.
        noise_weights: Relative probabilities; 1 for a noise that is not listed.
        equalizer_rate: Fraction of noises that pass through a random equalizer.
        room_rate: Fraction of examples with reverberation.
    """

    seed: int = 0
    noise_weights: dict[str, NonNegativeFloat] = {"babble": 4, "white": 2}
    equalizer_rate: float = Field(0.0, ge=0, le=1, alias="colour_rate")
    room_rate: float = Field(0.15, ge=0, le=1)

    def compute_probabilities(self, names: Collection[str]) -> NDArray[np.float64]:
        """Return the probability of each of the N noises `names` (N,)."""
        if unknown := set(self.noise_weights) - set(names):
            raise InputError(f"noise_weights: no noise named {', '.join(sorted(unknown))}")
        weights = np.array([self.noise_weights.get(name, 1.0) for name in names])
        if not weights.any():
            raise InputError("noise_weights: every noise has the weight 0")
        return weights / weights.sum()


class NoiseBank:
    """The noises and rooms of `directory` at `fs` Hz, to be drawn as `sampling` says."""

    def __init__(self, directory: Path, fs: int, sampling: NoiseSampling) -> None:
        noises = load_noises(directory, fs)
        self._noises, self._fs, self._sampling = list(noises.values()), fs, sampling
        self._probabilities = sampling.compute_probabilities(noises)
        self._rooms = [
            load_room(p, fs) for p in read_table(directory / "rooms.scp").values()
        ]

    def draw_mixer(self, snr: Decibels | None, rng: np.random.Generator) -> Mixer:
        """Draw a noise, an offset and possibly a room, at an SNR of `snr` dB."""
        noise, room = self._draw_noise(rng), self._draw_room(rng)
        return Mixer(noise, ((0, snr),), room, noise.draw_offset(rng))

    def _draw_noise(self, rng: np.random.Generator) -> Noise:
        noise = self._noises[rng.choice(len(self._noises), p=self._probabilities)]
        if rng.random() >= self._sampling.equalizer_rate:
            return noise
        segment = noise.read_segment(noise.draw_offset(rng), _EQUALIZED_SAMPLE_COUNT)
        return Noise.from_wave(apply_random_equalizer(segment, self._fs, rng), self._fs)

    def _draw_room(self, rng: np.random.Generator) -> Room | None:
        """Recorded rooms, if there are any, replace the synthetic ones."""
        if rng.random() >= self._sampling.room_rate:
            return None
        if self._rooms:
            return self._rooms[rng.integers(len(self._rooms))]
        rt60, drr_db = rng.uniform(0.2, 1.0), rng.uniform(0, 10)
        return Room.from_rt60(rt60, self._fs, rng, drr_db)
