import numpy as np
import pytest
import torch
from helpers.paths import CONF
from helpers.recipe import run_step
from helpers.tts_models import GENERATORS, LETTERS, pack_tts, save_parallel_wavegan

from espnet_lombard import InputError
from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.inference.synthesizer import Synthesizer
from espnet_lombard.packaging.espnet_checkpoint import EspnetCheckpoint
from espnet_lombard.packaging.packed_model import BUNDLED_VOICE
from espnet_lombard.text.frontend import Frontend
from espnet_lombard.training.inheritance import extract_voice_conf
from espnet_lombard.tts.delivery import SynthesisOptions
from espnet_lombard.vocoders.neural import NeuralVocoder

CONFIG = CONF / "voice.yaml"


@pytest.mark.parametrize("g2p", [None, "g2p_en"])
def test_extract_voice_conf_refuses_unsupported_g2p(g2p):
    config = {
        "feats_extract": "fbank",
        "token_type": "phn",
        "g2p": g2p,
        "token_list": ["a"],
    }
    with pytest.raises(InputError, match=f"`g2p: {g2p or 'null'}` is not supported"):
        extract_voice_conf(EspnetCheckpoint(config, {}))


def synthesize_text(voice, text):
    (sentence,) = Frontend.from_settings(voice.settings)(text)
    return voice.synthesize_sentences(
        voice.encode_sentences([sentence], SynthesisOptions())
    )[0]


@pytest.fixture(scope="module")
def mel_config(tmp_path_factory):
    directory = tmp_path_factory.mktemp("inherited")
    run_step(
        "inherit_voice",
        config=CONFIG,
        source=pack_tts(directory / "source")[0],
        output_dir=directory,
    )
    return directory / "voice.yaml"


@pytest.mark.parametrize("kind", ["transformer", "conformer", "joint"])
def test_inherit_voice_reproduces_source_output(tmp_path, kind):
    archive, source = pack_tts(tmp_path / "source", kind)
    run_step("inherit_voice", config=CONFIG, source=archive, output_dir=tmp_path)
    output = synthesize_text(Synthesizer(tmp_path / "model"), "Mind the gap")
    tokens = [LETTERS.index(c.replace(" ", "<space>")) for c in "mind the gap."]
    with torch.no_grad():
        stock = source.tts.inference(torch.tensor(tokens))
    assert np.allclose(output.feats, stock["feat_gen"] * 0.5 - 2, atol=1e-4)
    if kind == "joint":
        assert np.allclose(output.wave, stock["wav"].flatten(), atol=1e-5)


def test_inherit_voice_takes_source_features_and_recipe_rules(mel_config):
    voice = VoiceSettings.load(mel_config)
    assert (voice.fs, voice.hop_length, voice.feats.win_length) == (16000, 160, 400)
    assert voice.rules == VoiceSettings.load(CONFIG).rules
    noise = np.random.default_rng(0).normal(0, 10 ** (voice.feature_level_db / 20), 16000)
    energy = np.linalg.norm(voice.feats.compute_magnitudes(noise), axis=1).mean()
    assert 20 * np.log10(energy / 12) == pytest.approx(2.5, abs=0.2)


def test_inherit_voice_accepts_lombard_voice(tmp_path):
    (config := tmp_path / "lower.yaml").write_text("pitch_scale: 0.9")
    run_step("inherit_voice", config=config, source=BUNDLED_VOICE, output_dir=tmp_path)
    assert np.array_equal(
        synthesize_text(Synthesizer(tmp_path / "model"), "Go").wave,
        synthesize_text(Synthesizer(vocoder="world"), "Go").wave,
    )


def test_inherit_voice_takes_recipe_language(tmp_path):
    (config := tmp_path / "british.yaml").write_text("language: en-gb")
    run_step("inherit_voice", config=config, source=BUNDLED_VOICE, output_dir=tmp_path)
    assert VoiceSettings.load(tmp_path / "voice.yaml").language == "en-gb"


@pytest.mark.parametrize(
    "old, new, cause",
    [
        ("tts: fastspeech2", "tts: vits", "not from a vits"),
        ("  n_mels: 20", "  n_mels: 20\n  htk: true", "`htk: True` are not supported"),
        ("  adim: 8", "  adim: 16", "do not match the model"),
    ],
)
def test_inherit_voice_names_unsupported_source(tmp_path, old, new, cause):
    pack_tts(tmp_path)
    config = tmp_path / "config.yaml"
    config.write_text(config.read_text().replace(old, new))
    with pytest.raises(SystemExit, match=f"model.pth: .*{cause}"):
        run_step(
            "inherit_voice",
            config=CONFIG,
            source=tmp_path / "model.pth",
            output_dir=tmp_path / "x",
        )


@pytest.mark.parametrize("kind", GENERATORS)
def test_fetch_vocoder_reproduces_parallel_wavegan_output(tmp_path, mel_config, kind):
    checkpoint, generator = save_parallel_wavegan(tmp_path / "source", kind)
    run_step("fetch_vocoder", config=mel_config, vocoder=checkpoint, output_dir=tmp_path)
    vocoder, feats = NeuralVocoder.load(tmp_path), torch.randn(30, 20) - 3
    wave = vocoder.synthesize_wave(feats.numpy())
    assert len(wave) == 30 * 160 and np.array_equal(
        wave, vocoder.synthesize_wave(feats.numpy())
    )
    if vocoder.pqmf is None:
        torch.manual_seed(0)
        expected = generator.inference((feats + 3) / 2).detach().flatten()
        assert np.allclose(wave, expected, atol=1e-6)


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"hop_size": 200}, "hop_length 200, not 160"),
        ({"sampling_rate": 22050}, "fs 22050, not 16000"),
        ({"fmax": None}, "fmax 8000, not 7600"),
        ({"log_base": None}, "log_base"),
    ],
)
def test_fetch_vocoder_rejects_mismatched_features(tmp_path, mel_config, change, cause):
    checkpoint, _ = save_parallel_wavegan(tmp_path, **change)
    with pytest.raises(SystemExit, match=cause):
        run_step(
            "fetch_vocoder",
            config=mel_config,
            vocoder=checkpoint,
            output_dir=tmp_path / "out",
        )
    assert not (tmp_path / "out").exists()
