import json

import numpy as np
import pytest
import torch

from espnet_lombard.audio.levels import apply_gain, compute_rms_db, upsample_gains
from espnet_lombard.text.error_rates import compute_error_rates
from espnet_lombard.tts.delivery import SynthesisOptions
from espnet_lombard.tts.feedback import Feedback, pool_by_token

TEXT = "The next train leaves from platform four."
ALL_PASSES = {"loss_tol": None, "select_best": False}


def test_loop_recognizes_plain_speech_and_adds_no_gain_in_quiet(text2speech):
    text = f"{TEXT} Please keep your luggage with you. Is this your bag? Mind the gap."
    speech = text2speech(text, "white", 40, max_loops=1, **ALL_PASSES)
    estimate = " ".join(sentence.heard_plain.hypothesis for sentence in speech.sentences)
    assert compute_error_rates(text, estimate)[0] <= 0.1
    assert abs(speech.gain_db) < 1


def test_loop_returns_plain_speech_without_noise_or_passes(text2speech):
    plain = text2speech("Go.")
    assert plain.understood is None and 0.2 < len(plain.wav) / plain.fs < 1.5
    assert np.array_equal(plain.wav, text2speech("Go.", "white", 0, max_loops=0).wav)


def test_loop_lowers_loss_and_selects_best_pass(text2speech):
    (result,) = text2speech(TEXT, "babble", 0).sentences
    losses = [result_pass.impression.loss for result_pass in result.passes]
    understood = [each for each in result.passes if each.impression.confidence >= 0.5]
    assert result.chosen.gain_db == min(each.gain_db for each in understood)
    assert losses[result.chosen_pass] < losses[0] / 2
    assert result.heard.cer < result.heard_plain.cer


def test_loop_gain_rises_with_noise_and_converges(text2speech):
    gains = []
    for snr in (-3, -9, -15):
        speech = text2speech(TEXT, "pink", snr, max_gain_db=18, max_loops=6, **ALL_PASSES)
        *_, before, last = speech.sentences[0].passes
        assert abs(last.gain_db - before.gain_db) < 1
        gains.append(last.gain_db)
    assert min(np.diff(gains)) > 2


@pytest.mark.parametrize("snr, depth", [(10, 0), (10, 1), (0, 1), (-10, 1)])
def test_loop_snr_estimate_is_independent_of_gain(text2speech, snr, depth):
    options = ALL_PASSES | {"max_gain_db": 18, "max_loops": 3, "style_depth": depth}
    for result_pass in text2speech(TEXT, "pink", snr, **options).sentences[0].passes:
        assert result_pass.impression.predicted_snr == pytest.approx(snr, abs=3)


@pytest.mark.parametrize("ceiling, fs", [(0, 8000), (10, None), (18, 48000)])
def test_loop_respects_power_peak_and_length_limits(text2speech, ceiling, fs):
    speech = text2speech(
        TEXT, "white", -20, max_gain_db=ceiling, output_fs=fs, max_loops=1, **ALL_PASSES
    )
    assert ceiling - 1 < speech.gain_db <= ceiling + 0.01
    assert np.abs(speech.wav).max() < 1
    assert len(speech.wav) <= 1.25 * len(speech.plain_wav)
    assert speech.fs == (fs or text2speech.fs)


@pytest.mark.parametrize("seed", range(3))
def test_loop_uses_ceiling_and_reports_failure_in_extreme_noise(text2speech, seed):
    trace = text2speech(TEXT, "babble", -30, max_loops=1, seed=seed).trace()
    assert trace["gain_db"] > 9
    assert json.loads(json.dumps(trace, allow_nan=False))["understood"] is False


def test_token_feedback_follows_noise_onset(text2speech):
    def measure_late_gain(feedback_level):
        options = ALL_PASSES | {"feedback_level": feedback_level, "max_loops": 1}
        speech = text2speech(
            TEXT, "white", [[0, None], [0.5, -10]], style_depth=0, **options
        )
        middle = len(speech.plain_wav) // 2
        tilts = [
            compute_rms_db(w[middle:]) - compute_rms_db(w[:middle])
            for w in (speech.wav, speech.plain_wav)
        ]
        return tilts[0] - tilts[1]

    assert measure_late_gain("token") > measure_late_gain("utterance") + 4


def test_asr_feedback_changes_gain_deterministically(text2speech):
    first, without_asr, again = (
        text2speech(TEXT, "rumble", 10, asr_coeff=coeff, max_loops=1, **ALL_PASSES)
        for coeff in (1, 0, 1)
    )
    assert np.array_equal(first.wav, again.wav)
    assert abs(first.gain_db - without_asr.gain_db) > 0.2


def test_loop_stops_when_understood_and_otherwise_raises_gain(text2speech):
    (quiet,) = text2speech(TEXT, "white", 40).sentences
    (easy,) = text2speech(TEXT, "rumble", 5).sentences
    assert (len(quiet.passes), len(easy.passes)) == (1, 2) and easy.understood
    (hard,) = text2speech(
        TEXT, "babble", -10, max_gain_db=18, max_loops=3, asr_coeff=0, snr_coeff=0
    ).sentences
    assert hard.passes[3].gain_db > hard.passes[1].gain_db + 0.3


def test_asr_feedback_lowers_gain_of_understood_pass(text2speech):
    lowered, unchanged = (
        text2speech(TEXT, "pink", -10, max_gain_db=18, asr_coeff=coeff) for coeff in (1, 0)
    )
    assert lowered.understood and lowered.gain_db < unchanged.gain_db - 3


def test_snr_feedback_follows_rising_noise_smoothly(text2speech):
    text, fs = (
        "The next train to arrive at platform four is the delayed service to Leeds.",
        text2speech.fs,
    )
    synthesizer, plain = text2speech.synthesizer, text2speech(text).sentences[0].chosen
    noise = text2speech.environment("pink", 0).create_mixer().render_noise(len(plain.wav))
    (estimate,) = synthesizer.estimate_snrs(
        [plain.wav + apply_gain(noise, np.linspace(-20, 10, len(noise)))]
    )
    snr = pool_by_token(estimate.frames, torch.tensor(plain.durations)[None])
    (gains_db,) = synthesizer.predict_gains([Feedback(snr)])
    curve = upsample_gains(
        np.repeat(gains_db, plain.durations), synthesizer.settings.hop_length
    )
    assert np.all(np.diff([part.mean() for part in np.array_split(curve, 4)]) > 1)
    assert np.abs(np.diff(curve[:: fs // 100])).max() < 1


def test_loop_last_word_loss_excludes_final_silence(text2speech):
    (result,) = text2speech(TEXT, "white", 40).sentences
    assert result.chosen.impression.word_losses[-1] < 0.5


def test_synthesize_sentences_reaches_and_respects_length_cap(text2speech):
    synthesizer = text2speech.synthesizer
    encoded = synthesizer.encode_sentences(text2speech.frontend(TEXT), SynthesisOptions())
    max_frames = len(synthesizer.synthesize_sentences(encoded)[0].feats) * 3 // 4
    (capped,) = synthesizer.synthesize_sentences(encoded, None, [max_frames])
    assert len(capped.feats) == capped.durations.sum() == max_frames


def test_loop_spends_less_gain_on_noise_that_masks_less(text2speech):
    rumble, babble = (text2speech(TEXT, name, -5) for name in ("rumble", "babble"))
    assert rumble.understood and rumble.gain_db < babble.gain_db - 3


def test_loop_slows_speech_only_in_reverberation(text2speech):
    hall = text2speech.environment("pink", 10, room=2.0, room_drr=-5)
    slowed, fixed, dry = (
        len(speech.wav) / len(speech.plain_wav)
        for speech in (
            text2speech(TEXT, hall),
            text2speech(TEXT, hall, adapt_rate=False),
            text2speech(TEXT, "pink", 0),
        )
    )
    assert 1.2 < slowed <= 1.25 and fixed == dry == 1


def test_loop_with_gain_rule_follows_measured_snr(text2speech):
    (result,) = text2speech(TEXT, "pink", 2, gain_rule=(6, 0.5)).sentences
    assert len(result.passes) == 2
    assert result.chosen.gain_db == pytest.approx(6 - 0.5 * result.measured_snr, abs=0.05)


def test_loop_spends_more_gain_for_higher_min_confidence(text2speech):
    low, high = (
        text2speech(TEXT, "pink", -5, min_confidence=each, max_gain_db=18)
        for each in (0.2, 0.6)
    )
    assert (
        low.understood and low.gain_db < high.gain_db and low.confidence < high.confidence
    )
