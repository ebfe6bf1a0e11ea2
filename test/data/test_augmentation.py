import numpy as np
import pytest
from helpers.signals import FS, generate_vowel

from espnet_lombard.audio.levels import NORMAL_LEVEL_DB, compute_active_level_db
from espnet_lombard.audio.maskers import MASKERS
from espnet_lombard.audio.mixer import Mixer
from espnet_lombard.audio.noise import generate_noise
from espnet_lombard.audio.noise_loop import Noise
from espnet_lombard.data.augmentation import EnvironmentAugmentation
from espnet_lombard.utils.fingerprint import create_rng

MIXER = Mixer(Noise(generate_noise("white", FS, create_rng(0), 1), FS))


def augment_mixer(seed=0, **rates):
    zeros = dict.fromkeys(EnvironmentAugmentation.model_fields, 0)
    augmentation = EnvironmentAugmentation.parse(zeros | rates)
    return augmentation.augment_mixer(MIXER, [generate_vowel()], create_rng(seed))


@pytest.mark.parametrize("name", MASKERS)
@pytest.mark.parametrize("fs", [8000, 48000])
def test_masker_is_finite_and_differs_between_seeds(name, fs):
    first, second = (MASKERS[name](fs, fs, create_rng(seed)) for seed in range(2))
    assert first.shape == (fs,) and np.isfinite(first).all()
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.5


def test_augment_mixer_is_identity_at_zero_rates():
    assert augment_mixer() is MIXER


@pytest.mark.parametrize("rate", ["competing_talker_rate", "masker_rate"])
def test_augment_mixer_generates_noise_at_normal_level(rate):
    noise = augment_mixer(**{rate: 1}).noise
    assert noise is not MIXER.noise
    assert compute_active_level_db(noise.loop, FS) == pytest.approx(
        NORMAL_LEVEL_DB, abs=0.2
    )


def test_augment_mixer_generates_long_reverberation():
    responses = [augment_mixer(seed, hall_rate=1).room.response for seed in range(20)]
    assert 2 * FS < max(map(len, responses)) < 2.51 * FS
    assert min(each[0] ** 2 / np.square(each).sum() for each in responses) < 0.2


def test_augment_mixer_limits_loudspeaker_band():
    gains = np.abs(np.fft.rfft(augment_mixer(loudspeaker_rate=1).room.response, FS))
    assert gains[50] < 0.05 and gains[1500] > 0.9
