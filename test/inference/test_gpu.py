import numpy as np
import pytest
import torch

from espnet_lombard import LombardText2Speech

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def test_loop_on_gpu_matches_cpu(text2speech):
    on_gpu = LombardText2Speech.from_pretrained(device="cuda")
    actual, expected = (
        each("Mind the gap.", "white", 0, max_loops=1) for each in (on_gpu, text2speech)
    )
    assert actual.gain_db == pytest.approx(expected.gain_db, abs=0.2)
    pairs = zip(actual.sentences[0].passes, expected.sentences[0].passes, strict=True)
    for result, reference in pairs:
        assert np.array_equal(result.durations, reference.durations)
        assert np.allclose(result.feats, reference.feats, atol=0.05)
        losses = result.impression.word_losses, reference.impression.word_losses
        assert np.allclose(*losses, rtol=0.1, atol=0.1)


def test_synthesize_batch_on_gpu_matches_single_texts():
    on_gpu = LombardText2Speech.from_pretrained(device="cuda")
    texts = ["Mind the gap.", "Mind the step.", "The next train leaves from platform four."]
    for text, speech in zip(texts, on_gpu.synthesize_batch(texts, "pink", 0), strict=True):
        assert speech.gain_db == pytest.approx(on_gpu(text, "pink", 0).gain_db, abs=0.2)
