import numpy as np
import pytest
from helpers.signals import FS, generate_vowel
from speechmos import dnsmos

from espnet_lombard.audio.levels import compute_rms_db
from espnet_lombard.evaluation.baselines import match_loop_level
from espnet_lombard.evaluation.curves import compute_equivalent_gain, compute_snr_shifts
from espnet_lombard.evaluation.quality import Dnsmos, compute_haspi
from espnet_lombard.evaluation.statistics import compute_cer_statistics


def test_match_loop_level_matches_power_or_energy():
    plain, loop, slower = generate_vowel(), 2 * generate_vowel(), generate_vowel(1.25)
    same_power = match_loop_level(slower, loop, plain, FS, "power")
    same_energy = match_loop_level(slower, loop, plain, FS, "energy")
    assert compute_rms_db(same_power) == pytest.approx(compute_rms_db(loop), abs=0.06)
    assert np.sum(same_energy**2) == pytest.approx(np.sum(loop**2), rel=0.02)


def test_dnsmos_equals_reference_implementation():
    wave, model = generate_vowel(2.6), Dnsmos()
    stock = dnsmos.run(wave, FS)
    assert model.predict_overall(wave, FS) == pytest.approx(stock["ovrl_mos"], abs=1e-3)
    assert model.predict_p808(wave, FS) == pytest.approx(stock["p808_mos"], abs=1e-3)


def test_compute_cer_statistics_is_paired():
    cer = np.random.default_rng(0).uniform(0, 1, 100)
    result = compute_cer_statistics(cer, cer / 2)
    assert np.ptp(result["cer_interval"]) == pytest.approx(
        2 * 1.96 * cer.std() / 10, rel=0.1
    )
    assert result["ratio_interval"] == pytest.approx([0.5, 0.5])


def test_compute_snr_shifts_interpolates_curves():
    curves = {"plain": {0: 0.5, 10: 0.1}, "loop": {-10: 0.4, 0: 0.2}, "deaf": {0: 1, 10: 1}}
    assert compute_snr_shifts(curves) == pytest.approx({"loop": 10})


def test_compute_equivalent_gain_interpolates_logit_and_does_not_extrapolate():
    curve = {0: 0.8, 10: 0.2, 20: 0.2}
    assert compute_equivalent_gain(curve, 0.5) == pytest.approx(5)
    assert compute_equivalent_gain(curve, 2 / 3) == pytest.approx(2.5)
    assert (
        compute_equivalent_gain(curve, 0.1) is compute_equivalent_gain(curve, 0.9) is None
    )


def test_compute_haspi_falls_with_noise(text2speech):
    speech = text2speech("Mind the gap.").wav
    noise = np.random.default_rng(0).normal(0, speech.std(), len(speech)).astype("f")
    high, low = (
        compute_haspi(speech, speech + k * noise, text2speech.fs) for k in (0.02, 6)
    )
    assert high > 0.9 and low < 0.5
