import numpy as np
import pytest

from espnet_lombard import InputError
from espnet_lombard.audio.io import resample_wave
from espnet_lombard.audio.levels import compute_rms_db

TEXT = "The next train leaves from platform four."


@pytest.fixture
def wave(text2speech):
    return resample_wave(text2speech(TEXT).wav, text2speech.fs, 16000)


@pytest.mark.parametrize("scale", [0.1, 1, 3])
def test_enhance_counts_ceiling_from_level_of_input(text2speech, wave, scale):
    speech = text2speech.enhance((scale * wave, 16000), "pink", -10, max_gain_db=6)
    assert (speech.fs, speech.understood) == (16000, None) and np.abs(speech.wav).max() < 1
    assert len(speech.wav) == pytest.approx(len(wave), abs=2)
    assert compute_rms_db(speech.wav) - compute_rms_db(scale * wave) == pytest.approx(
        6, abs=0.1
    )


def test_enhance_leaves_speech_unchanged_in_quiet(text2speech, wave):
    speech = text2speech.enhance((wave, 16000), "pink", 40)
    assert (
        compute_rms_db(speech.wav[: len(wave) - 2] - wave[:-2]) < compute_rms_db(wave) - 25
    )


def test_enhance_does_not_amplify_hum(text2speech, wave):
    hum = np.sin(2 * np.pi * 90 * np.arange(len(wave)) / 16000)
    recording = wave + 0.03 * hum, 16000

    def measure_hum(**options):
        output = text2speech.enhance(recording, "pink", 0, max_gain_db=0, **options).wav
        return 2 * np.mean(output[: len(hum) - 2] * hum[:-2])

    assert measure_hum(style_depth=0) == pytest.approx(0.03, rel=0.05)
    assert abs(measure_hum()) < 0.03


def test_enhance_keeps_silence_and_relative_levels_of_long_recording(text2speech, wave):
    parts = np.tile(wave, 6), np.zeros(30 * 16000, "f"), np.tile(wave, 6) / 4
    speech = text2speech.enhance((np.concatenate(parts), 16000), "pink", 0, max_gain_db=0)
    loud, silent, soft = np.split(speech.wav, np.cumsum(list(map(len, parts[:2]))))
    assert len(speech.sentences) > 3 and not silent[16000:-16000].any()
    assert compute_rms_db(loud) - compute_rms_db(soft) == pytest.approx(12, abs=0.5)


def test_enhance_with_text_gives_verdict_of_speaker_independent_asr(text2speech, wave):
    right, wrong = (
        text2speech.enhance((wave, 16000), "pink", 10, text=text)
        for text in (TEXT, TEXT.replace("four", "nine"))
    )
    assert right.understood and right.sentences[0].heard.kind == "transcript"
    assert wrong.understood is False and "nine" in wrong.sentences[0].heard.missed_words


@pytest.mark.parametrize(
    "size, text, cause", [(0, None, "silent"), (40, "Go.", "may last 60 s")]
)
def test_enhance_rejects_unusable_speech(text2speech, wave, size, text, cause):
    with pytest.raises(InputError, match=cause):
        text2speech.enhance((np.pad(np.tile(wave, size), 999), 16000), "pink", 0, text=text)


def test_loudness_sets_normal_level_within_peak_limit(text2speech):
    assert text2speech(TEXT, loudness=-23).trace()["loudness_lufs"] == pytest.approx(
        -23, abs=0.1
    )
    loud = text2speech(TEXT, "white", -20, loudness=-16)
    assert 5 < loud.gain_db <= 10.01 and np.abs(loud.wav).max() < 1


def test_speech_level_derives_snr_from_recording(text2speech):
    noise = np.random.default_rng(0).normal(0, 0.01, 48000), text2speech.fs
    assert text2speech.environment(noise, speech_level=-35).profile[0][1] == pytest.approx(
        5, abs=0.1
    )
    with pytest.raises(InputError, match="needs a recording"):
        text2speech.environment("pink", speech_level=-35)
