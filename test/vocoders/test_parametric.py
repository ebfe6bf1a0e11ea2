import numpy as np
import pytest
import torch
from helpers.signals import FS, generate_vowel

from espnet_lombard.audio.levels import compute_rms_db
from espnet_lombard.features.frames import count_frames
from espnet_lombard.features.mel import MelFeatures
from espnet_lombard.features.pitch import track_pitch
from espnet_lombard.features.world import WorldFeatures
from espnet_lombard.vocoders.griffin_lim import GriffinLimVocoder
from espnet_lombard.vocoders.world import WorldVocoder


@pytest.mark.parametrize(
    "features, vocoder_class",
    [(MelFeatures(fs=FS), GriffinLimVocoder), (WorldFeatures(fs=FS), WorldVocoder)],
)
def test_vocoder_preserves_pitch_and_level_deterministically(features, vocoder_class):
    wave, vocoder = generate_vowel(), vocoder_class(features)
    feats = features.extract_features(wave, track_pitch(wave, FS, features.hop_length))
    output = vocoder.synthesize_wave(feats)
    f0 = track_pitch(output, FS, features.hop_length)
    assert feats.shape == (count_frames(len(wave), features.hop_length), features.odim)
    assert np.median(f0[f0 > 0]) == pytest.approx(200, rel=0.03)
    assert compute_rms_db(output) == pytest.approx(compute_rms_db(wave), abs=2)
    assert np.array_equal(output, vocoder.synthesize_wave(feats))


def test_world_vocoder_is_batched_and_differentiable():
    features, wave = WorldFeatures(fs=FS), generate_vowel()
    feats = torch.tensor(features.extract_features(wave, track_pitch(wave, FS, 256)))
    batch, vocoder = torch.stack([feats, feats.flip(0)]), WorldVocoder(features)
    waves = vocoder(batch.requires_grad_(), 0.3)
    assert np.allclose(
        waves[0].detach(), vocoder.synthesize_wave(feats.numpy(), 0.3), atol=1e-5
    )
    waves.square().sum().backward()
    assert batch.grad.isfinite().all() and batch.grad[..., : features.n_bands].any()
