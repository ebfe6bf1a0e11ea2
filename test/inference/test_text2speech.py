import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers.signals import FAINT_NOISE, STEREO_NOISE, VOICE_FS

from espnet_lombard import InputError
from espnet_lombard.audio import buffer
from espnet_lombard.audio.levels import compute_rms_db

TEXT = "The next train leaves from platform four."


def test_environment_accepts_integer_and_float_arrays(text2speech):
    floats, integers = (
        text2speech.environment((wave, 48000), 0).create_mixer().render_noise(1000)
        for wave in (STEREO_NOISE, np.int16(STEREO_NOISE * 32767))
    )
    assert np.allclose(floats, integers, atol=1e-4)
    with pytest.raises(InputError, match="samples, channels"):
        text2speech.environment((STEREO_NOISE.T, 48000), 0)


def test_text2speech_prints_nothing_and_preserves_root_logger(tiny_asr):
    program = f"""
import logging
from espnet_lombard import LombardText2Speech
for listener in None, {str(tiny_asr)!r}:
    text2speech = LombardText2Speech.from_pretrained(listener=listener)
    text2speech("Go.", "white", 0, asr_beam_size=2)
assert not logging.root.handlers
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_text2speech_joins_sentences_at_steady_level(text2speech):
    speech = text2speech("Mind the gap. Is this your bag? Trains are delayed today. " * 5)
    levels = [compute_rms_db(sentence.chosen.wav) for sentence in speech.sentences]
    assert len(levels) == 15 and np.ptp(levels) < 2


def test_text2speech_applies_duration_and_pitch_scales(text2speech):
    from espnet_lombard.evaluation.acoustics import measure_acoustic_changes

    plain, slow = text2speech(TEXT), text2speech(TEXT, duration_scale=1.5)
    high = text2speech(TEXT, pitch_scale=1.2)
    assert len(slow.wav) / len(plain.wav) == pytest.approx(1.5, abs=0.05)
    assert measure_acoustic_changes(high.wav, plain.wav, plain.fs)[
        "pitch"
    ] == pytest.approx(316, abs=120)


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"noise": "white"}, "together"),
        ({"max_loop": 2}, "max_loop: unknown option"),
        ({"max_gain_db": 40}, "max_gain_db"),
        ({"noise": (np.zeros(16000), 16000), "snr": 0}, "silent"),
    ],
)
def test_text2speech_names_invalid_option(text2speech, options, cause):
    with pytest.raises(InputError, match=cause):
        text2speech(TEXT, **options)


@pytest.mark.parametrize("drr_db", [-15, 3])
def test_environment_room_has_requested_drr(text2speech, drr_db):
    response = text2speech.environment(room=2.5, room_drr=drr_db).room.response
    ratio = response[0] ** 2 / np.square(response[1:]).sum()
    assert 10 * np.log10(ratio) == pytest.approx(drr_db, abs=0.01)


@pytest.mark.parametrize("thump_start", [None, 0.0, 0.99, 9.0])
@pytest.mark.parametrize("silence_seconds", [0, 3])
def test_environment_level_ignores_thump_and_leading_silence(
    text2speech, thump_start, silence_seconds
):
    wave = FAINT_NOISE.copy()
    if thump_start is not None:
        wave[round(thump_start * VOICE_FS) :][:1000] *= 200
    environment = text2speech.environment(
        (np.pad(wave, (silence_seconds * VOICE_FS, 0)), VOICE_FS), 0
    )
    assert compute_rms_db(
        environment.create_mixer().render_noise(2 * VOICE_FS)
    ) == pytest.approx(-30, abs=1)


def test_environment_seed_accepts_numpy_integer(text2speech):
    offsets = {text2speech.environment("pink", 0, n).offset for n in (0, np.int64(0))}
    assert len(offsets) == 1


@pytest.mark.parametrize("noise", [FAINT_NOISE, [FAINT_NOISE, VOICE_FS], (FAINT_NOISE,), 3])
def test_text2speech_rejects_noise_without_rate(text2speech, noise):
    with pytest.raises(InputError, match=r"\(samples, rate\)"):
        text2speech("Go.", noise, 0)


def test_text2speech_gives_same_result_from_four_threads(text2speech):
    texts = ["Mind the gap.", "Gate 30 is closing.", "Use the stairs.", "Is this yours?"]

    def synthesize_text(text):
        sentences = [text2speech.frontend(text) for _ in range(100)]
        return sentences, text2speech(text, "pink", 0, max_loops=1).wav.tobytes()

    expected = list(map(synthesize_text, texts))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(synthesize_text, texts * 3)) == expected * 3


def test_text2speech_output_is_independent_of_buffering(text2speech, monkeypatch):
    arguments = (
        "Go. Stand clear. Mind the gap.",
        (FAINT_NOISE, VOICE_FS),
        [[0, 10], [0.5, -10]],
    )
    expected = text2speech(*arguments)
    monkeypatch.setattr(buffer, "_MAX_MEMORY_BYTES", 1000)
    actual = text2speech(*arguments, detail_seconds=0.1)
    assert np.array_equal(actual.wav, expected.wav) and actual.trace() == expected.trace()
    assert [len(each.chosen.wav) > 0 for each in actual.sentences] == [True, False, False]
