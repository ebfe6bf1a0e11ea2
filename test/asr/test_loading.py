from pathlib import Path

import pytest
from espnet_model_zoo.downloader import ModelDownloader
from helpers.asr_models import pack_asr_model

from espnet_lombard import InputError
from espnet_lombard.asr.loading import resolve_asr_model
from espnet_lombard.asr.scorer import ASRScorer
from espnet_lombard.asr.wav2vec2 import validate_frontend_conf


@pytest.mark.usefixtures("input_files")
def test_validate_frontend_conf_rejects_remote_code():
    Path("config.json").write_text('{"auto_map": {"AutoModel": "modeling.Model"}}')
    with pytest.raises(InputError, match="`auto_map` in config.json"):
        validate_frontend_conf({"model": ".", "load_pretrained": False})


def test_resolve_asr_model_accepts_hub_and_zoo_tags(tiny_asr, monkeypatch):
    root = resolve_asr_model(tiny_asr).root
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, **__: None)
    monkeypatch.setattr(ModelDownloader, "huggingface_download", lambda *_: root)
    monkeypatch.setattr(ModelDownloader, "download", lambda *_: tiny_asr)
    tags = [name for name in ModelDownloader().query("name", task="asr") if "/" in name]
    assert any(" " in tag for tag in tags)
    assert {resolve_asr_model(tag).root for tag in ["espnet/tiny_asr", *tags]} == {root}


@pytest.mark.parametrize("change", [{"model": "maskctc"}, {"input_size": 80}])
def test_resolve_asr_model_names_unsupported_option(tmp_path, change):
    with pytest.raises(InputError, match=f"{next(iter(change))}: .* cannot be scored"):
        ASRScorer.load(pack_asr_model(tmp_path, **change))


def test_resolve_asr_model_accepts_hub_url(tiny_asr, monkeypatch):
    root, tags = resolve_asr_model(tiny_asr).root, []
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, **__: None)
    monkeypatch.setattr(
        ModelDownloader, "huggingface_download", lambda _, tag: tags.append(tag) or root
    )
    for suffix in ("", "/tree/v2"):
        assert resolve_asr_model(f"https://huggingface.co/lab/asr{suffix}").root == root
    assert tags == ["lab/asr", "lab/asr@v2"]


def test_build_asr_model_ignores_unused_decoder(tmp_path):
    scorer = ASRScorer.load(pack_asr_model(tmp_path, model_conf={"ctc_weight": 1.0}))
    assert scorer.model.decoder is None


def test_resolve_asr_model_does_not_download_mistyped_path():
    with pytest.raises(InputError, match="no such model archive"):
        ASRScorer.load("exp/lisener.zip")
