from unittest.mock import Mock

import numpy as np

from espnet_lombard.vocoders.caching import CachingVocoder


def test_caching_vocoder_synthesizes_each_input_once():
    synthesize_wave = Mock(side_effect=lambda feats, sharpen: feats[0] + sharpen)
    inner = Mock(
        synthesize_batch=lambda batch, sharpen: [synthesize_wave(f, sharpen) for f in batch]
    )
    vocoder, feats = CachingVocoder(inner), np.arange(6, dtype="f").reshape(3, 2).T
    vocoder.synthesize_wave(feats)[:] = 0
    assert vocoder.synthesize_wave(feats.copy()).tolist() == [0, 2, 4]
    assert vocoder.synthesize_wave(feats, 1).tolist() == [1, 3, 5]
    assert synthesize_wave.call_count == 2
