"""Stored `dump/` and `exp/` directories of format version 1 depend on these values."""

from pathlib import Path

import pytest

from espnet_lombard.audio.rules import LombardRules
from espnet_lombard.data.piper import PiperSettings
from espnet_lombard.data.recordings import Recording
from espnet_lombard.features.mel import MelFeatures
from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.features.world import WorldFeatures
from espnet_lombard.inference.options import LoopOptions
from espnet_lombard.recipe.feedback import FeedbackSettings
from espnet_lombard.training.asr_settings import AugmentationSettings
from espnet_lombard.training.filter_trainer import FilterTrainingSettings
from espnet_lombard.utils.fingerprint import compute_fingerprint, create_rng
from espnet_lombard.vocoders.neural import NeuralVocoderSettings


@pytest.mark.parametrize(
    "value, expected",
    [
        (WorldFeatures(), "1cac5d1e374bb6ed"),
        (MelFeatures(), "9def587907682c24"),
        (LombardRules(), "d62050dd950efc17"),
        (FeedbackSettings(), "362af7d0fd77ffc9"),
        (FilterTrainingSettings(), "6453d0172540098d"),
        (LoopOptions(), "b97f5e448366f10b"),
        (AugmentationSettings(), "820e14a02a7b4810"),
        (PiperSettings(), "969c81d77a34b3c7"),
        (Recording("a.wav", "Don't.", "ann", (0.0, 1.5), "loud"), "a5677cf3f5995b63"),
        (
            NeuralVocoderSettings(
                generator="melgan_generator",
                generator_conf={"scales": [8, 5]},
                feats=MelFeatures(),
            ),
            "642f6e6e1dfa0aaf",
        ),
        ([Path("/a"), (1,), (), {"é": None, "b": b"\0"}, True, 1e-05], "7ca16915f80a87d6"),
    ],
)
def test_compute_fingerprint_keeps_version_1_value(value, expected):
    assert compute_fingerprint(value) == expected


def test_data_fingerprint_keeps_version_1_value():
    assert VoiceSettings().data_fingerprint == "6d5d4ea98112f9ac"


def test_create_rng_keeps_version_1_sequence():
    assert create_rng(0, "harvard_001").integers(10**9) == 316175539
    assert create_rng("room").integers(10**9) == 479163261
