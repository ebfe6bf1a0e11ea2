import numpy as np
import pytest
from helpers.paths import ROOT
from helpers.recipe import run_step

from espnet_lombard.data.kaldi import write_table
from espnet_lombard.features.world import WorldFeatures
from espnet_lombard.utils.completion import mark_complete
from espnet_lombard.utils.state_dict import read_state_dict
from espnet_lombard.vocoders.latent import LatentVocoder

CONF = ROOT / "egs2/lombard/tts1/conf"


@pytest.fixture
def feats(tmp_path):
    """Features from which the latents follow, after 10 trimmed frames."""
    feats = np.random.default_rng(0).normal(size=(300, WorldFeatures().odim)).astype("f")
    np.save(tmp_path / "feats.npy", feats)
    latents = np.pad(np.tile(feats[:, :1], 192), ((10, 5), (0, 0)))
    np.save(tmp_path / "latents.npy", latents.astype(np.float16))
    write_table(tmp_path / "feats.scp", {"a-clean": tmp_path / "feats.npy"})
    write_table(tmp_path / "latent.scp", {"a": tmp_path / "latents.npy"})
    write_table(tmp_path / "utt2trim", {"a": f"{10.4 * 256 / 22050} 4"})
    (tmp_path / "train.yaml").write_text(
        "{size: {channels: 32, blocks: 1}, steps: 200, decoder_steps: 1, batch_size: 2, "
        "lr: 0.02}"
    )
    mark_complete(tmp_path, "corpus")
    return feats


def train_vocoder(directory, voice_config="voice.yaml"):
    run_step(
        "train_vocoder",
        config=CONF / voice_config,
        vocoder_config=directory / "train.yaml",
        piper_config=CONF / "piper.yaml",
        **dict.fromkeys(["corpus_dir", "raw_dir", "feats_dir"], directory),
        output_dir=directory / "vocoder",
    )
    return directory / "vocoder"


def test_train_vocoder_learns_trimmed_latents_and_stores_no_decoder(tmp_path, feats):
    directory = train_vocoder(tmp_path)
    vocoder = LatentVocoder.load(directory)
    assert vocoder.predictor.residual_std.max() < 0.3
    assert vocoder.synthesize_wave(feats[:10]).shape == (2560,)
    assert (
        read_state_dict(directory / "vocoder.pth").keys()
        == vocoder.predictor.state_dict().keys()
    )


def test_train_vocoder_skips_corpus_without_latents(tmp_path, feats):
    (tmp_path / "latent.scp").unlink()
    assert not (train_vocoder(tmp_path) / "vocoder.yaml").exists()


def test_train_vocoder_withdraws_vocoder_for_other_features(tmp_path, feats):
    (tmp_path / "vocoder").mkdir()
    (tmp_path / "vocoder/vocoder.yaml").touch()
    assert not (train_vocoder(tmp_path, "voice_16k.yaml") / "vocoder.yaml").exists()
