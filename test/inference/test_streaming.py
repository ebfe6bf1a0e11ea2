from pathlib import Path

import numpy as np
import pytest
from helpers.signals import FAINT_NOISE, VOICE_FS

from espnet_lombard import InputError
from espnet_lombard.audio.levels import compute_rms_db, db_to_amplitude
from espnet_lombard.inference.streaming import CHUNK_DURATION

TEXT = (
    "The next train to arrive at platform four is the delayed service to Leeds. "
    "Please keep your luggage with you at all times."
)
GAIN_ONLY = {"style_depth": 0, "max_loops": 0, "max_gain_db": 18}
FS = 22050
SIZE = round(CHUNK_DURATION * FS)


def render_noise(text2speech, name, snr):
    """Ten seconds. A profile's ratios count in them."""
    return text2speech.environment(name, snr).create_mixer(10 * FS).render_noise(10 * FS)


def run_live(text2speech, noise, echo=0.0, delay=0, **options):
    recorded, chunks = np.pad(noise, (0, 10 * FS)), []
    microphone = (recorded[start : start + SIZE] for start in range(0, len(noise), SIZE))
    for chunk in text2speech.live(TEXT, microphone, **options):
        start = len(chunks) * SIZE + delay
        recorded[start : start + SIZE] += echo * chunk
        chunks.append(chunk)
    return np.concatenate(chunks)


@pytest.mark.parametrize("fs", [FS, 48000])
@pytest.mark.parametrize("seconds", [0.5, 2.01, 5.0])
def test_live_is_causal(text2speech, seconds, fs):
    noise = np.random.default_rng(0).normal(0, 0.01, 10 * fs).astype("f")
    other = noise.copy()
    other[round(seconds * fs) :] *= 8
    first, second = (
        np.concatenate(list(text2speech.live(TEXT, [each], fs))) for each in (noise, other)
    )
    first_difference = np.flatnonzero(first[: len(second)] != second[: len(first)])[0]
    assert seconds < first_difference / FS < seconds + 0.6


def test_live_does_not_read_ahead(text2speech):
    read, played = [], 0
    blocks = render_noise(text2speech, "pink", 0).reshape(-1, 49)
    microphone = (read.append(len(block)) or block for block in blocks)
    for chunk in text2speech.live("Mind the gap.", microphone):
        assert sum(read) == played
        played += len(chunk)
    assert played > FS / 2


@pytest.mark.parametrize("name", ["pink", "babble"])
@pytest.mark.parametrize("before, after", [(10, -5), (-5, 10)])
def test_live_gain_follows_step_within_half_second(text2speech, name, before, after):
    noise = render_noise(text2speech, name, [[0, before], [0.15, after]])
    stepped, plain = (
        run_live(text2speech, each, **GAIN_ONLY) for each in (noise, 0 * noise)
    )
    early, soon, final = (
        compute_rms_db(stepped[part]) - compute_rms_db(plain[part])
        for part in (
            slice(FS, FS + FS // 2),
            slice(2 * FS, 2 * FS + SIZE),
            slice(3 * FS, None),
        )
    )
    assert abs(soon - final) < 2
    assert (final - early) / (before - after) > 0.3


@pytest.mark.parametrize("snr", [40, 10, 0])
@pytest.mark.parametrize("delay", [0, 3000])
def test_live_gain_is_independent_of_echo(text2speech, snr, delay):
    noise = render_noise(text2speech, "pink", snr)
    alone, echoed = (
        run_live(text2speech, noise, echo, delay, max_gain_db=18)
        for echo in (0, db_to_amplitude(-6))
    )
    for half in (slice(3 * FS), slice(3 * FS, None)):
        assert abs(compute_rms_db(echoed[half]) - compute_rms_db(alone[half])) < 1.5


@pytest.mark.parametrize("ceiling", [0, 10, 18])
def test_live_respects_ceiling_and_peak_limit(text2speech, ceiling):
    noise = render_noise(text2speech, "babble", [[0, -18], [0.2, -33], [0.4, -23]])
    loud, plain = (run_live(text2speech, k * noise, max_gain_db=ceiling) for k in (1, 0))
    assert ceiling - 3 < compute_rms_db(loud) - compute_rms_db(plain) <= ceiling + 0.1
    assert np.abs(loud).max() < 1


def test_live_speech_level_calibrates_noise(text2speech):
    noise = render_noise(text2speech, "pink", 0)
    softer = run_live(
        text2speech, noise * db_to_amplitude(-12), speech_level=-42, **GAIN_ONLY
    )
    assert np.allclose(softer, run_live(text2speech, noise, **GAIN_ONLY), atol=1e-3)


def test_live_finishes_text_after_noise_ends(text2speech):
    noise = render_noise(text2speech, "pink", 0)
    short, whole = (
        run_live(text2speech, each, **GAIN_ONLY) for each in (noise[:FS], noise)
    )
    assert len(short) == len(whole) and compute_rms_db(short) == pytest.approx(
        compute_rms_db(whole), abs=0.5
    )


@pytest.mark.parametrize(
    "blocks, fs, cause",
    [([np.full(FS, np.nan)], FS, "NaN"), ([], 8000, "empty"), ([np.ones(9)], -1, "rate")],
)
def test_live_rejects_invalid_noise(text2speech, blocks, fs, cause):
    with pytest.raises(InputError, match=cause):
        list(text2speech.live("Go.", blocks, fs))


@pytest.mark.usefixtures("temporary_cwd")
@pytest.mark.parametrize("noise", ["babble", Path("hall.flac"), (FAINT_NOISE, VOICE_FS)])
def test_live_rejects_noise_that_is_not_blocks(text2speech, noise):
    with pytest.raises(InputError, match="iterable of sample blocks"):
        text2speech.live("Go.", noise)


@pytest.mark.parametrize("frequency", [0, 50, 60])
def test_live_adds_no_gain_for_sound_below_speech_band(text2speech, frequency):
    phase = 2 * np.pi * frequency * np.arange(5 * VOICE_FS) / VOICE_FS
    hum = 0.45 * np.cos(phase) + 0.1 * np.cos(2 * phase)
    adapted, plain = (
        np.concatenate(list(text2speech.live("Go.", noise))) for noise in (hum, 0 * hum)
    )
    assert compute_rms_db(adapted) - compute_rms_db(plain) < 2


def test_live_gain_follows_closed_loop_and_reports_verdicts(text2speech):
    results = {}
    for name, snr in (("rumble", -5), ("speech_shaped", -5), ("white", -25)):
        sentences = results[name] = []
        run_live(
            text2speech, render_noise(text2speech, name, snr), on_sentence=sentences.append
        )
    assert [each.spoken[:6] for each in results["rumble"]] == ["the ne", "please"]
    assert results["rumble"][1].gain_db < results["speech_shaped"][1].gain_db - 2
    assert (
        results["rumble"][1].heard.understood and not results["white"][1].heard.understood
    )


def test_live_does_not_read_ahead_in_iterator(text2speech):
    texts = iter(["Go.", "Stop."])
    chunks = text2speech.live(texts, render_noise(text2speech, "pink", 0))
    next(chunk for chunk in chunks if chunk.any())
    assert list(texts) == ["Stop."]
