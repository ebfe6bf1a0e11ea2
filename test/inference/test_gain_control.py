from dataclasses import replace

import numpy as np
import pytest

from espnet_lombard.audio.io import resample_wave
from espnet_lombard.audio.levels import compute_rms_db
from espnet_lombard.inference.gain_control import (
    PassOutcome,
    compute_gain_range,
    estimate_needed_gain,
    select_pass,
    should_stop,
)
from espnet_lombard.inference.options import LoopOptions

TEXT = "The next train leaves from platform four."
FS = 22050
TIMES = np.arange(5 * FS) / FS
WHITE = np.random.default_rng(0).normal(0, 0.05, len(TIMES)).astype(np.float32)
OPTIONS = LoopOptions()


def create_noise(text2speech, name):
    if name == "talker":
        text = "Rain is expected over the hills tomorrow, with a strong wind from the west."
        return text2speech(text, pitch_scale=0.6).wav, FS
    return {
        "narrowband": (resample_wave(WHITE, FS, 8000), 8000),
        "siren": (np.sin(2 * np.pi * np.cumsum(1000 + 400 * np.sin(4 * TIMES)) / FS), FS),
        "hammer": (WHITE * (0.02 + np.exp(-60 * (TIMES % 0.45))), FS),
    }[name]


@pytest.mark.parametrize(
    "name, snr", [("talker", -5), ("narrowband", -5), ("siren", -20), ("hammer", -20)]
)
def test_loop_adds_gain_for_measured_noise(text2speech, name, snr):
    (result,) = text2speech(TEXT, create_noise(text2speech, name), snr).sentences
    assert result.measured_snr < -2
    assert result.understood or result.chosen.gain_db > 9.9


@pytest.mark.parametrize("snr, seed", [(0, 22), (0, 3), (5, 1), (10, 2)])
@pytest.mark.parametrize("max_loops", [1, 4])
def test_loop_ends_understood_or_at_ceiling(text2speech, snr, seed, max_loops):
    text = "Change here for the airport."
    speech = text2speech(text, "babble", snr, seed=seed, max_loops=max_loops)
    assert speech.understood or speech.gain_db > 9.9


def test_loop_adds_no_gain_in_quiet_when_sentence_is_not_understood(text2speech):
    speech = text2speech(TEXT, "babble", 40, min_confidence=0.99)
    assert speech.understood is False and abs(speech.gain_db) < 1


def test_loop_stops_below_ceiling_when_noise_is_not_cause(text2speech):
    (result,) = text2speech(
        TEXT, "rumble", 15, min_confidence=0.99, max_gain_db=18
    ).sentences
    assert result.understood is False and result.is_saturated and result.chosen.gain_db < 17


def test_loop_is_not_understood_when_number_is_missed(text2speech, monkeypatch):
    score_batch = text2speech.asr.score_batch

    def miss_number(*args):
        (scores,) = score_batch(*args)
        losses = np.where(np.equal(scores.words, "two"), -5, 0)
        return [replace(scores, rival_log_probs=losses)]

    monkeypatch.setattr(text2speech.asr, "score_batch", miss_number)
    text = "Passengers for Manchester should go to platform 2 and wait."
    (result,) = text2speech(text, "white", 40).sentences
    assert result.heard.cer < 0.1 and result.understood is False
    assert (result.heard.missed_words, result.heard.kind) == (("two",), "word_check")


def test_loop_applies_filter_without_snr_feedback(text2speech):
    filtered, unfiltered = (
        text2speech(TEXT, "babble", -10, max_loops=1, snr_coeff=0, style_depth=depth).wav
        for depth in (1, 0)
    )
    assert compute_rms_db(filtered - unfiltered) > compute_rms_db(unfiltered) - 6


def test_loop_omits_filter_in_tonal_noise(text2speech):
    siren = create_noise(text2speech, "siren")
    default, unfiltered = (
        text2speech(TEXT, siren, -10, max_loops=1, style_depth=depth).wav
        for depth in (1, 0)
    )
    assert compute_rms_db(default - unfiltered) < compute_rms_db(unfiltered) - 10


@pytest.mark.parametrize(
    "outcomes, options, expected_min_db",
    [
        ([(0, 3, False)], {}, 4),
        ([(0, 3, True)], {}, 0),
        ([(0, 3, False)], {"max_loops": 1}, 10),
        ([(0, 3, False), (4, 2, False)], {}, 6),
        ([(0, 3, False), (4, 2.995, False)], {}, 10),
        ([(0, 3, False), (4, 2.995, False)], {"loss_tol": 0.001}, 6),
        ([(0, 3, False), (4, 2, False), (9, 1, False)], {}, 10),
    ],
)
def test_compute_gain_range_escalates_until_understood(outcomes, options, expected_min_db):
    outcomes = [PassOutcome(*values) for values in outcomes]
    bounds = compute_gain_range(outcomes, 4, 10, OPTIONS.replace_values(**options))
    assert (bounds.min_db, bounds.max_db) == (expected_min_db, 10)


def test_compute_gain_range_stays_between_failed_and_understood_passes():
    outcomes = [PassOutcome(0, 3, False), PassOutcome(8, 1, True), PassOutcome(3, 2, False)]
    bounds = compute_gain_range(outcomes, 4, 10, OPTIONS)
    assert (bounds.min_db, bounds.max_db) == (5, 8)


def test_compute_gain_range_limits_step_down_by_surplus():
    outcomes = [PassOutcome(0, 3, False), PassOutcome(8, 1, True, surplus=0.75)]
    assert compute_gain_range(outcomes, 0, 10, OPTIONS).min_db == 5


def test_estimate_needed_gain_extends_beyond_both_bounds():
    assert estimate_needed_gain(PassOutcome(0, 1, True, surplus=1), -9) == -4
    assert estimate_needed_gain(PassOutcome(5, 1, True, surplus=0.2), -9) == 5
    assert estimate_needed_gain(PassOutcome(10, 3, False, surplus=-2), 16) == 16


def test_should_stop_continues_while_gain_can_fall():
    outcomes = [PassOutcome(0, 3, False), PassOutcome(8, 1, True)]
    assert not should_stop(outcomes, 5, False, 10, OPTIONS)
    assert should_stop(outcomes, 7, False, 10, OPTIONS)


def test_should_stop_continues_while_gain_is_left():
    plain, worse = PassOutcome(0, 2, False), PassOutcome(6, 3, False)
    assert not should_stop([plain, worse], 8, False, 10, OPTIONS)
    assert should_stop([plain, worse], 8, False, 6, OPTIONS)
    assert not should_stop(
        [plain, worse], 8, False, 6, OPTIONS.replace_values(loss_tol=None)
    )


def test_select_pass_prefers_understood_then_ceiling():
    outcomes = [
        PassOutcome(0, 1, False),
        PassOutcome(6, 2, False),
        PassOutcome(10, 3, False),
    ]
    assert select_pass(outcomes, 10, OPTIONS) == 2
    outcomes[1] = PassOutcome(6, 4, True)
    assert select_pass(outcomes, 10, OPTIONS) == 1
    outcomes[2] = PassOutcome(10, 0, True)
    assert select_pass(outcomes, 10, OPTIONS) == 1
