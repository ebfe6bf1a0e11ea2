import logging
import shutil

import numpy as np
import pytest
import torch
from espnet2.gan_tts.hifigan import HiFiGANGenerator

from espnet_lombard import InputError, LombardText2Speech
from espnet_lombard.data.piper import PiperSettings, synthesize_with_piper
from espnet_lombard.evaluation.baselines import download_piper_baseline
from espnet_lombard.features.pitch import track_pitch
from espnet_lombard.inference.synthesizer import Synthesizer
from espnet_lombard.packaging.packed_model import BUNDLED_VOICE
from espnet_lombard.vocoders.piper_decoder import load_piper_decoder

TEXT = "We are all on our way."


def get_predicted_f0(speech):
    return np.exp(speech.sentences[0].chosen.feats[:, 80])


@pytest.fixture
def unreachable_hub(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


def test_load_piper_decoder_reproduces_onnx_waveform():
    output = synthesize_with_piper(download_piper_baseline(), "Go.", PiperSettings())
    wave = load_piper_decoder(PiperSettings().voice)(torch.tensor(output.latents.T)[None])
    assert np.corrcoef(wave.flatten(), output.wave)[0, 1] > 0.9999


def test_piper_decoder_equals_espnet_generator_from_hub_and_from_cache():
    latents = torch.randn(2, 192, 9, generator=torch.Generator().manual_seed(0))
    first, cached = (load_piper_decoder(PiperSettings().voice) for _ in range(2))
    assert torch.allclose(
        cached(latents), HiFiGANGenerator.forward(first, latents), atol=1e-5
    )


def test_latent_vocoder_is_default_and_deterministic(text2speech):
    speech = text2speech(TEXT)
    assert speech.trace()["vocoder"] == "piper" and not speech.trace()["vocoder_fallback"]
    assert np.array_equal(speech.wav, LombardText2Speech.from_pretrained()(TEXT).wav)


@pytest.mark.parametrize("scale", [0.5, 0.84, 1.2, 1.66, 2.0])
def test_latent_vocoder_follows_pitch_scale(text2speech, scale):
    plain, scaled = (text2speech(TEXT, pitch_scale=each) for each in (1, scale))
    predicted, actual = (
        get_predicted_f0(scaled),
        track_pitch(scaled.wav, scaled.fs, 256)[:-1],
    )
    assert np.median(predicted / get_predicted_f0(plain)) == pytest.approx(scale, rel=0.1)
    assert np.median((actual / predicted)[actual > 0]) == pytest.approx(1, abs=0.03)
    assert scaled.vocoder == ("piper" if 0.84 <= scale <= 1.66 else "world")
    assert len(scaled.wav) == len(plain.wav)


def test_from_pretrained_falls_back_to_world_without_hub(unreachable_hub, caplog):
    with caplog.at_level(logging.ERROR):
        speech = LombardText2Speech.from_pretrained()("Go.")
    assert speech.trace()["vocoder"] == "world"
    assert "en_US-ljspeech-medium" in speech.trace()["vocoder_fallback"]
    assert "WORLD" in caplog.text
    expected = LombardText2Speech.from_pretrained(vocoder="world")("Go.")
    assert np.array_equal(speech.wav, expected.wav) and not expected.vocoder_fallback


def test_synthesizer_fails_without_hub_unless_fallback_is_allowed(unreachable_hub):
    with pytest.raises(InputError, match="cannot download the Piper voice"):
        Synthesizer()


def test_latent_vocoder_rejects_path_as_piper_voice(tmp_path):
    config = shutil.copytree(BUNDLED_VOICE, tmp_path / "voice") / "vocoder.yaml"
    config.write_text(config.read_text().replace("en_US-", "../en_US-"))
    with pytest.raises(InputError, match="piper_voice"):
        Synthesizer(config.parent)
