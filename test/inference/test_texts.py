import numpy as np
import pytest

from espnet_lombard import InputError

TEXTS = [
    "Mind the gap. Stand back.",
    "Mind the step.",
    "The next train leaves from platform four.",
    "The last train leaves from platform six, not two.",
]


@pytest.mark.parametrize("room", [None, 1.5])
def test_synthesize_batch_is_independent_of_batch_and_order(text2speech, room):
    environment = text2speech.environment("babble", 3, room=room)
    batch = list(text2speech.synthesize_batch(TEXTS[::-1], environment))[::-1]
    for text, actual in zip(TEXTS, batch, strict=True):
        expected = text2speech(text, environment)
        for first, second in zip(actual.sentences, expected.sentences, strict=True):
            assert len(first.passes) == len(second.passes)
            assert np.allclose(first.chosen.feats, second.chosen.feats, atol=1e-3)
            assert first.confidence == pytest.approx(second.confidence, abs=0.01)
        assert np.abs(actual.wav - expected.wav).max() < 2e-3


def test_synthesize_batch_takes_environment_of_each_text(text2speech):
    loud = text2speech.environment("white", -20)
    plain, adapted = text2speech.synthesize_batch(["Go.", "Go."], [None, loud])
    assert plain.understood is None and plain.gain_db == 0 and adapted.gain_db > 9


@pytest.mark.parametrize(
    "arguments, options, cause",
    [
        (["Go."], {}, "iterable of texts"),
        ([["Go."]], {"batch_size": 0}, "batch_size"),
        ([["Go."], []], {}, "expected 1 environments"),
    ],
)
def test_synthesize_batch_rejects_invalid_arguments(text2speech, arguments, options, cause):
    with pytest.raises(InputError, match=cause):
        text2speech.synthesize_batch(*arguments, **options)
