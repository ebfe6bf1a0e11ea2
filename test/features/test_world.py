import numpy as np
from helpers.signals import FS, generate_vowel

from espnet_lombard.audio.levels import apply_gain, scale_to_normal_level
from espnet_lombard.features.pitch import track_pitch
from espnet_lombard.features.world import WorldFeatures


def test_extract_features_does_not_voice_faint_decay_of_vowel():
    vowel, features = scale_to_normal_level(generate_vowel(), FS), WorldFeatures(fs=FS)
    wave = np.concatenate([vowel, apply_gain(vowel, -32)])
    f0 = track_pitch(wave, FS, features.hop_length)
    voicing = features.extract_features(wave, f0)[:, features.n_bands + 1]
    loud, faint = np.array_split(voicing, 2)
    assert loud[5:-5].all() and f0[-len(faint) :].any() and not faint[5:].any()
