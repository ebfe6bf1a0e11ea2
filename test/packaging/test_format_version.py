import json
import shutil

import numpy as np
import pytest
import torch
from helpers.paths import ROOT
from helpers.pyworld_vocoder import PyworldVocoder

from espnet_lombard import InputError, LombardText2Speech
from espnet_lombard.packaging.packed_model import BUNDLED_VOICE


def test_packed_model_of_version_1_reproduces_stored_output():
    text2speech = LombardText2Speech.from_pretrained(ROOT / "test/models/version1.zip")
    speech = text2speech("Go.", "babble", 0, max_loops=1, select_best=False)
    stored = np.load(ROOT / "test/models/version1_go.npy")
    assert np.allclose(speech.sentences[0].passes[0].feats, stored, atol=0.01)
    assert text2speech.synthesizer.enhancement_filter and text2speech.asr.margin_db
    assert len(speech.sentences[0].passes) == 2 and speech.trace()["format_version"] == 1


def test_packed_model_of_version_2_reproduces_stored_output():
    text2speech = LombardText2Speech.from_pretrained(ROOT / "test/models/version2.zip")
    speech = text2speech("Go.", "babble", -10, max_loops=1, select_best=False)
    stored = np.load(ROOT / "test/models/version2_go.npy")
    assert np.allclose(speech.sentences[0].passes[1].feats, stored, atol=0.01)
    assert text2speech.synthesizer.enhancement_filter.context


def test_packed_model_of_later_version_is_rejected(tmp_path):
    config = shutil.copytree(BUNDLED_VOICE, tmp_path / "voice") / "config.yaml"
    later = config.read_text().replace("format_version: 2", "format_version: 3")
    config.write_text(later.replace("voice_conf:", "voice_conf:\n  new_option: 1"))
    with pytest.raises(InputError, match="upgrade espnet_lombard"):
        LombardText2Speech.from_pretrained(config.parent)


def assert_contains(actual, expected):
    """Later releases may add keys to a trace, but keep each stored key and value."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_contains(actual[key], value)
    elif isinstance(expected, list):
        for pair in zip(actual, expected, strict=True):
            assert_contains(*pair)
    elif isinstance(expected, float):
        assert actual == pytest.approx(expected, rel=0.02, abs=0.05)
    else:
        assert actual == expected


def test_packed_model_of_version_1_keeps_adapted_spectrum_with_default_vocoder():
    text2speech = LombardText2Speech.from_pretrained(ROOT / "test/models/version1.zip")
    speech = text2speech(
        "Go.", "babble", -10, max_loops=1, select_best=False, max_gain_db=0
    )
    filterbank = text2speech.synthesizer.enhancement_filter.filterbank
    actual, expected = (
        filterbank.measure_band_powers(torch.tensor(wave)).mean(dim=0)
        for wave in (speech.wav, np.load(ROOT / "test/models/version1_adapted.npz")["wav"])
    )
    assert (10 * (actual / expected).log10()).abs().max() < 1


def test_packed_model_of_version_1_reproduces_adapted_pass_and_trace():
    text2speech = LombardText2Speech.from_pretrained(ROOT / "test/models/version1.zip")
    text2speech.synthesizer.vocoder = PyworldVocoder(text2speech.synthesizer.settings.feats)
    speech = text2speech(
        "Go.", "babble", -10, max_loops=1, select_best=False, max_gain_db=0
    )
    stored = np.load(ROOT / "test/models/version1_adapted.npz")
    adapted = speech.sentences[0].passes[1]
    assert np.array_equal(adapted.durations, stored["durations"])
    assert np.allclose(adapted.feats, stored["feats"], atol=0.01)
    assert np.linalg.norm(adapted.wav - stored["wav"]) < 0.1 * np.linalg.norm(stored["wav"])
    trace = json.loads((ROOT / "test/models/version1_trace.json").read_text())
    assert_contains(json.loads(json.dumps(speech.trace())), trace)
