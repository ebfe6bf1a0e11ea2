import numpy as np
import pyloudnorm
import pytest

from espnet_lombard.audio.io import resample_wave
from espnet_lombard.audio.loudness import measure_loudness, measure_true_peak


@pytest.mark.parametrize("fs", [16000, 48000])
def test_measure_loudness_equals_pyloudnorm(text2speech, fs):
    wave = resample_wave(text2speech("Mind the gap. Stand back.").wav, text2speech.fs, fs)
    wave = np.tile(np.pad(wave, fs), 10)
    expected = pyloudnorm.Meter(fs).integrated_loudness(wave)
    assert measure_loudness(wave, fs) == pytest.approx(expected, abs=0.15)
    assert measure_loudness(0 * wave, fs) == -70


def test_measure_true_peak_finds_peak_between_samples():
    wave = 0.5 * np.sin(np.pi / 2 * np.arange(4000) + np.pi / 4) * np.hanning(4000)
    assert measure_true_peak(wave.astype("f")) == pytest.approx(-6.02, abs=0.05)
