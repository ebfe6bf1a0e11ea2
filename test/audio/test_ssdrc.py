import numpy as np
import pytest
from helpers.signals import FS, generate_vowel

from espnet_lombard.audio.levels import (
    compute_rms_db,
)
from espnet_lombard.audio.ssdrc import apply_ssdrc


def test_apply_ssdrc_raises_high_band_at_equal_power():
    def compute_high_band_fraction(wave):
        powers = np.abs(np.fft.rfft(wave)) ** 2
        return powers[1000:].sum() / powers.sum()

    shaped = apply_ssdrc(generate_vowel(), FS)
    assert compute_rms_db(shaped) == pytest.approx(
        compute_rms_db(generate_vowel()), abs=1e-3
    )
    assert compute_high_band_fraction(shaped) > 4 * compute_high_band_fraction(
        generate_vowel()
    )
