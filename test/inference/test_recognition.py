import pytest

from espnet_lombard.inference.feedback import build_reference, score_speech
from espnet_lombard.inference.recognition import recognize_pass


def recognize_as(text2speech, spoken, written):
    asr, frontend = text2speech.asr, text2speech.frontend
    reference = build_reference(asr, frontend, frontend.tokenize_utterance(written))
    mixer = text2speech.environment("pink", 30).create_mixer()
    (assessment,) = score_speech(asr, [(text2speech(spoken).wav, mixer, reference)])
    return recognize_pass(asr, assessment, reference, "en-us", text2speech.options)


@pytest.mark.parametrize(
    "first, second",
    [
        ("The train will now stop here.", "The train will not stop here."),
        ("Please wait for 15 minutes.", "Please wait for 50 minutes."),
        ("Please go to platform 2.", "Please go to platform 6."),
        ("Please go to gate B.", "Please go to gate D."),
        ("The doors will open soon.", "The doors will not open soon."),
    ],
)
def test_recognize_pass_separates_minimal_pair(text2speech, first, second):
    assert recognize_as(text2speech, first, first).understood
    assert not recognize_as(text2speech, first, second).understood
    assert not recognize_as(text2speech, second, first).understood


def test_recognize_pass_marks_missed_word_of_phoneme_model(text2speech):
    result = recognize_as(text2speech, "Mind the doors please.", "Mind the gap please.")
    assert (result.hypothesis, result.missed_words) == ("mind the ... please", ("gap",))
    assert result.word_confidences[2] < 0.25 < min(result.word_confidences[:2])
