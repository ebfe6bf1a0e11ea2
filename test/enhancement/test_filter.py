from dataclasses import replace

import numpy as np
import pytest
import torch
from helpers.signals import FS, generate_vowel

from espnet_lombard.audio.noise import generate_noise
from espnet_lombard.audio.room import Room
from espnet_lombard.enhancement.filter import EnhancementFilter, FilterSize
from espnet_lombard.enhancement.filterbank import power_to_db
from espnet_lombard.enhancement.losses import compute_envelope_loss
from espnet_lombard.utils.fingerprint import create_rng

WAVE = torch.tensor(generate_vowel(2))
NOISE = torch.tensor(generate_noise("pink", FS, create_rng(0), 2))


@pytest.fixture
def enhancement_filter():
    torch.manual_seed(0)
    enhancement_filter = EnhancementFilter(FS, FilterSize())
    torch.nn.init.normal_(enhancement_filter.output.weight, std=0.3)
    return enhancement_filter.requires_grad_(False)


def test_filter_changes_speech_at_equal_power(enhancement_filter):
    filtered = enhancement_filter(
        WAVE, enhancement_filter.filterbank.measure_band_powers(NOISE)
    ).wave
    assert torch.isclose(filtered.norm(), WAVE.norm(), rtol=1e-4)
    assert (filtered - WAVE).norm() > 0.1 * WAVE.norm()


def test_filter_attenuates_vocoder_noise(enhancement_filter):
    wave = torch.cat([WAVE, 1e-3 * NOISE])
    filtered = enhancement_filter(
        wave, enhancement_filter.filterbank.measure_band_powers(torch.cat([NOISE, NOISE]))
    ).wave
    assert filtered[-FS:].norm() < wave[-FS:].norm()


def test_filter_is_identity_at_zero_depth(enhancement_filter):
    assert np.allclose(
        enhancement_filter(
            WAVE, enhancement_filter.filterbank.measure_band_powers(NOISE), 0.0
        ).wave,
        WAVE,
        atol=1e-5,
    )


@pytest.mark.parametrize("scale", [1, 3])
def test_estimate_noise_is_independent_of_speech_level(enhancement_filter, scale):
    estimate = enhancement_filter.estimate_noise(
        (scale * WAVE + NOISE).numpy(), scale * WAVE.numpy()
    ).mean(dim=0)
    actual = enhancement_filter.filterbank.measure_band_powers(NOISE).mean(dim=0)
    assert (power_to_db(estimate) - power_to_db(actual)).abs().mean() < 1.5


def test_compute_envelope_loss_rises_with_masking(enhancement_filter):
    plain = enhancement_filter.filterbank.measure_band_powers(
        WAVE * torch.rand(20).repeat_interleave(FS // 10)
    )
    losses = [
        compute_envelope_loss(
            plain, plain + enhancement_filter.filterbank.measure_band_powers(k * NOISE)
        )
        for k in (0, 1, 9)
    ]
    assert losses[0] < 0.01 and losses[0] < losses[1] < losses[2]


def test_bundled_filter_keeps_power_in_loudspeaker_band(text2speech):
    fs, horn = text2speech.fs, Room(np.ones(1, np.float32))
    environment = text2speech.environment("pink", 0)
    environment = replace(environment, room=horn.limit_bandwidth(fs, 500, 3000))
    wave = text2speech("The next train is delayed.", environment, max_gain_db=0).wav
    powers, hz = np.abs(np.fft.rfft(wave)) ** 2, np.fft.rfftfreq(len(wave), 1 / fs)
    assert powers[(hz > 500) & (hz < 3000)].sum() > 0.65 * powers.sum()
