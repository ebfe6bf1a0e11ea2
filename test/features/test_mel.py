import numpy as np
import torch
from espnet2.tts.feats_extract.log_mel_fbank import LogMelFbank
from helpers.signals import FS

from espnet_lombard.features.frames import count_frames
from espnet_lombard.features.mel import MelFeatures


def test_mel_features_equal_espnet_log_mel_fbank():
    wave = np.random.default_rng(0).normal(0, 0.1, 100 * 256).astype(np.float32)
    stock = LogMelFbank(fs=FS)(torch.tensor(wave)[None])[0][0]
    assert len(stock) == count_frames(len(wave), 256)
    assert np.allclose(MelFeatures(fs=FS).extract_features(wave), stock, atol=1e-4)
