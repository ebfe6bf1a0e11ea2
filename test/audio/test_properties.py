import numpy as np
import pytest
from helpers.signals import FS
from helpers.strategies import deterministic
from hypothesis import given
from hypothesis import strategies as st

from espnet_lombard.audio.environment import Environment, parse_snr_profile
from espnet_lombard.audio.levels import (
    PEAK_LIMIT,
    apply_gain,
    compute_rms_db,
    db_to_amplitude,
    limit_peaks,
    scale_to_level,
)
from espnet_lombard.audio.noise_loop import Noise
from espnet_lombard.audio.rules import LombardRules

NOISE = Noise.from_wave(np.random.default_rng(0).standard_normal(FS // 4, np.float32), FS)
SNRS = st.none() | st.floats(-40, 100)


@st.composite
def draw_wave(draw):
    """From one sample up, and from faint to far beyond full scale, with spikes."""
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    wave = rng.standard_t(3, draw(st.integers(1, FS))).astype(np.float32)
    return apply_gain(wave, draw(st.floats(-60, 10)))


@st.composite
def draw_profile(draw):
    starts = sorted(draw(st.sets(st.integers(1, 99), max_size=4)))
    return parse_snr_profile(
        [[percent / 100, draw(SNRS)] for percent in (0, *starts)], LombardRules()
    )


@deterministic
@given(draw_wave(), draw_profile(), st.integers(0, 10 * FS))
def test_mixer_noise_is_independent_of_speech(wave, profile, offset):
    environment = Environment(NOISE, profile, offset=offset).create_mixer(FS)
    assert np.array_equal(
        environment.mix_speech(wave), wave + environment.mix_speech(0 * wave)
    )


@deterministic
@given(draw_profile(), st.integers(0, FS), st.integers(0, FS), st.integers(1, 2 * FS))
def test_mixer_noise_is_continuous_across_segments(profile, first, second, span):
    mixer = Environment(NOISE, profile).create_mixer(span)
    parts = mixer.render_noise(first), mixer.advance_time(first).render_noise(second)
    assert np.array_equal(mixer.render_noise(first + second), np.concatenate(parts))


@deterministic
@given(draw_profile())
def test_mixer_applies_snr_of_each_step(profile):
    wave = Environment(NOISE, profile).create_mixer(FS).render_noise(FS)
    unit = Environment(NOISE, ((0.0, 0.0),)).create_mixer().render_noise(FS)
    for start, snr in profile:
        part = slice(round(start * FS) + 1, round(start * FS) + FS // 100)
        assert np.allclose(
            wave[part], unit[part] * (0 if snr is None else db_to_amplitude(-snr))
        )


@deterministic
@given(draw_wave())
def test_limit_peaks_bounds_peak_and_never_amplifies(wave):
    result = limit_peaks(wave, FS)
    assert np.abs(result).max() <= PEAK_LIMIT + 1e-6
    assert (np.abs(result) <= np.abs(wave) * (1 + 1e-6)).all() and (
        result * wave >= 0
    ).all()


@deterministic
@given(draw_wave(), st.floats(-70, 0))
def test_scale_to_level_never_exceeds_target(wave, ceiling):
    target = min(ceiling, compute_rms_db(wave))
    result = scale_to_level(wave, FS, target)
    assert (
        compute_rms_db(result) <= target + 0.01
        and np.abs(result).max() <= PEAK_LIMIT + 1e-6
    )
    if target < -18:
        assert compute_rms_db(result) == pytest.approx(target, abs=0.02)
