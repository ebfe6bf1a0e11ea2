"""Generated maskers, halls, loudspeakers and talkers for training."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from pydantic import Field

from espnet_lombard.audio.io import resample_wave
from espnet_lombard.audio.levels import Seconds, Wave, db_to_amplitude
from espnet_lombard.audio.maskers import MASKERS, apply_band_pass
from espnet_lombard.audio.mixer import Mixer
from espnet_lombard.audio.noise import generate_babble, generate_noise
from espnet_lombard.audio.noise_loop import Noise
from espnet_lombard.audio.room import Room
from espnet_lombard.utils.settings import Settings

# This many utterances give competing talkers enough variety.
TALKER_UTTERANCE_COUNT = 60

_NOISE_DURATION: Seconds = 6.0
_MAX_TALKER_COUNT = 5
_SPEED_RANGE = (0.68, 1.1)
_FLOOR_RANGE_DB = (-35.0, -10.0)
# A masker that is sparse in time or frequency needs more power to cause errors.
_MASKER_SNR_OFFSET_RANGE_DB = (-18.0, -3.0)
_HALL_RT60_RANGE = (0.8, 2.5)
_HALL_DRR_RANGE_DB = (-12.0, 3.0)
# For each band in Hz, the range of its RT60 as a ratio to the hall's.
_RT60_RATIO_RANGES = {
    (20, 500): (0.7, 1.2),
    (500, 2000): (1.0, 1.0),
    (2000, 4500): (0.55, 1.0),
    (4500, 24000): (0.25, 0.7),
}
# Reverberation adds errors, so a hall gets less noise.
_HALL_SNR_OFFSET_DB = 7.0
_LOW_CUTOFF_RANGE_HZ = (150.0, 700.0)
_HIGH_CUTOFF_RANGE_HZ = (2500.0, 7000.0)


def perturb_talker(wave: Wave, fs: int, rng: np.random.Generator) -> Wave:
    """Resample speech (T_wav,) at `fs` Hz, which scales its pitch, formants and rate."""
    return resample_wave(wave, fs, round(fs / rng.uniform(*_SPEED_RANGE)))


class EnvironmentAugmentation(Settings):
    """The fractions of training environments that are replaced by generated ones.

    Attributes:
        competing_talker_rate: The noise is 1 to 5 talkers.
        masker_rate: Of the others, it is music-like, tonal, impulsive or band-limited.
        hall_rate: The room has an RT60 of 0.8 to 2.5 s, and a weak direct sound.
        loudspeaker_rate: The loudspeaker is band-limited.
    """

    STORED_NAME = "EnvironmentAugmentation"

    competing_talker_rate: float = Field(0.25, ge=0, le=1)
    masker_rate: float = Field(0.4, ge=0, le=1)
    hall_rate: float = Field(0.3, ge=0, le=1)
    loudspeaker_rate: float = Field(0.12, ge=0, le=1)

    def augment_mixer(
        self, mixer: Mixer, utterances: Sequence[Wave], rng: np.random.Generator
    ) -> Mixer:
        """Draw a variant of `mixer`.

        Args:
            mixer: An environment with a constant SNR.
            utterances: Waveforms (T_utt,) from which competing talkers are made.
            rng: The source of randomness.
        """
        fs = mixer.noise.fs
        if rng.random() < self.competing_talker_rate:
            read_wave = partial(perturb_talker, fs=fs, rng=rng)
            count = int(rng.integers(_MAX_TALKER_COUNT)) + 1
            wave = generate_babble(utterances, read_wave, fs, rng, _NOISE_DURATION, count)
            mixer = replace(mixer, noise=Noise.from_wave(wave, fs))
        elif rng.random() < self.masker_rate:
            mixer = replace(mixer, noise=_generate_masker(fs, rng))
            mixer = mixer.shift_snr(rng.uniform(*_MASKER_SNR_OFFSET_RANGE_DB))
        if rng.random() < self.hall_rate:
            mixer = replace(mixer, room=_generate_hall(fs, rng))
            mixer = mixer.shift_snr(_HALL_SNR_OFFSET_DB)
        if rng.random() < self.loudspeaker_rate:
            room = mixer.room or Room(np.ones(1, np.float32))
            band = rng.uniform(*_LOW_CUTOFF_RANGE_HZ), rng.uniform(*_HIGH_CUTOFF_RANGE_HZ)
            mixer = replace(mixer, room=room.limit_bandwidth(fs, *band))
        return mixer


def _generate_hall(fs: int, rng: np.random.Generator) -> Room:
    """Air and surfaces absorb high frequencies, so each band has its own RT60."""
    rt60 = rng.uniform(*_HALL_RT60_RANGE)
    times = np.arange(int(rt60 * fs)) / fs
    response = np.zeros(len(times))
    for band_hz, ratio_range in _RT60_RATIO_RANGES.items():
        noise = apply_band_pass(rng.standard_normal(len(times)), fs, *band_hz)
        response += noise * 1000 ** (-times / (rt60 * rng.uniform(*ratio_range)))
    direct = np.linalg.norm(response) * db_to_amplitude(rng.uniform(*_HALL_DRR_RANGE_DB))
    return Room.from_wave(np.append(direct, response).astype(np.float32), fs)


def _generate_masker(fs: int, rng: np.random.Generator) -> Noise:
    """Return one of the MASKERS over a floor of pink noise."""
    floor = generate_noise("pink", fs, rng, _NOISE_DURATION)
    wave = MASKERS[str(rng.choice(list(MASKERS)))](len(floor), fs, rng)
    scale = floor.std() / wave.std() / db_to_amplitude(rng.uniform(*_FLOOR_RANGE_DB))
    return Noise.from_wave((floor + scale * wave).astype(np.float32), fs)
