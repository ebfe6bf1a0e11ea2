import numpy as np
import pytest
from helpers.signals import FS, generate_vowel

from espnet_lombard.audio.levels import (
    NORMAL_LEVEL_DB,
    PEAK_LIMIT,
    apply_gain,
    compute_active_level_db,
    compute_rms_db,
    limit_peaks,
    scale_to_level,
    upsample_gains,
)


def test_compute_active_level_db_ignores_silence():
    wave = np.pad(generate_vowel(), (0, 3 * FS))
    assert compute_active_level_db(wave, FS) == pytest.approx(NORMAL_LEVEL_DB, abs=0.3)


@pytest.mark.parametrize("ceiling", [0, 10, 18])
def test_scale_to_level_is_exact_after_limiting(ceiling):
    wave = generate_vowel()
    wave[5000] = 0.6
    result = scale_to_level(apply_gain(wave, 25), FS, compute_rms_db(wave) + ceiling)
    assert compute_rms_db(result) - compute_rms_db(wave) == pytest.approx(ceiling, abs=0.02)
    assert np.abs(result).max() <= PEAK_LIMIT + 1e-6


def test_limit_peaks_leaves_quiet_wave_unchanged():
    assert np.array_equal(limit_peaks(generate_vowel(), FS), generate_vowel())


def test_upsample_gains_smooths_step():
    curve = upsample_gains(np.repeat([0.0, 10.0], 30), 192)
    assert (curve[0], curve[-1]) == pytest.approx((0, 10))
    assert np.abs(np.diff(curve)).max() < 0.01
