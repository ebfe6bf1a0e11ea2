import pytest

from espnet_lombard.inference.feedback import build_reference, score_speech
from espnet_lombard.training.gain_search import GAIN_RANGE_DB, search_needed_gain

TEXT = "The next train leaves from platform four."


def test_search_needed_gain_lands_on_threshold_and_follows_noise(text2speech):
    asr, frontend, wave = text2speech.asr, text2speech.frontend, text2speech(TEXT).wav
    reference = build_reference(asr, frontend, *frontend(TEXT))
    mixers = [text2speech.environment("pink", snr).create_mixer() for snr in (0, 6, 60)]
    loud, soft, quiet = (search_needed_gain(asr, None, wave, m, reference) for m in mixers)
    assert loud - soft == pytest.approx(6, abs=1.5) and quiet < GAIN_RANGE_DB[0] + 2
    (assessment,) = score_speech(asr, [(wave, mixers[0].shift_snr(loud), reference)])
    assert assessment.confidence.sentence == pytest.approx(0.5, abs=0.2)
