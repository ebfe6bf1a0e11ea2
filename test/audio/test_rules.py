import numpy as np
import pytest
from helpers.signals import FS, generate_vowel

from espnet_lombard.audio.levels import (
    compute_rms_db,
)
from espnet_lombard.audio.rules import Condition, LombardRules, apply_rule
from espnet_lombard.features.pitch import track_pitch
from espnet_lombard.utils.errors import InputError


@pytest.mark.parametrize("name", ["snr0", "snr-10"])
def test_apply_rule_matches_paper_gain_pitch_and_tempo(name):
    rule, wave = LombardRules().conditions[name], generate_vowel(2)
    result = apply_rule(wave, FS, rule)
    f0 = track_pitch(result, FS, 160)
    assert compute_rms_db(result) - compute_rms_db(wave) == pytest.approx(
        rule.gain, abs=0.02
    )
    assert len(wave) / len(result) == pytest.approx(rule.tempo, abs=0.005)
    assert 1200 * np.log2(np.median(f0[f0 > 0]) / 200) == pytest.approx(rule.pitch, abs=15)
    assert np.array_equal(result, apply_rule(wave, FS, rule))


def test_apply_rule_ignores_sox_opts(monkeypatch):
    rule, wave = LombardRules().conditions["snr0"], generate_vowel()
    expected = apply_rule(wave, FS, rule)
    monkeypatch.setenv("SOX_OPTS", "--norm --no-clobber --buffer 20000")
    assert np.allclose(apply_rule(wave, FS, rule), expected, atol=1e-5)


def test_apply_rule_does_not_clip_near_full_scale():
    wave = generate_vowel()
    wave[5000] = 0.94
    result = apply_rule(wave, FS, Condition(gain=10, tempo=0.87))
    assert np.abs(result).max() < 1
    assert compute_rms_db(result) - compute_rms_db(wave) == pytest.approx(10, abs=0.02)


def test_interpolate_gain_is_linear_between_conditions():
    gains = [LombardRules().interpolate_gain(snr) for snr in (None, 40, 10, 0, -5, -30)]
    assert gains == [0, 0, 3, 6, 8, 10]


def test_rules_require_clean_condition():
    with pytest.raises(InputError, match="one condition must have no SNR"):
        LombardRules.parse({"conditions": {"loud": {"snr": 0, "gain": 3}}})
