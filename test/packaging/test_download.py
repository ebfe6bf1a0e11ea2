import shutil
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from unittest.mock import MagicMock

import huggingface_hub
import numpy as np
import pytest
from espnet_model_zoo.downloader import ModelDownloader
from helpers.cli import capture_error, list_outputs

from espnet_lombard import LombardText2Speech
from espnet_lombard.evaluation.whisper import download_whisper
from espnet_lombard.packaging.packed_model import BUNDLED_VOICE, PackedModel


@pytest.mark.usefixtures("input_files")
def test_unpack_archive_extracts_once_for_concurrent_callers(monkeypatch):
    archive = shutil.make_archive("voice", "zip", BUNDLED_VOICE)
    monkeypatch.setattr(
        shutil, "unpack_archive", extract := MagicMock(wraps=shutil.unpack_archive)
    )
    with ThreadPoolExecutor(8) as pool:
        (directory,) = set(pool.map(PackedModel.resolve, [archive] * 8))
    assert PackedModel.resolve(archive) == directory
    assert extract.call_count == 1
    assert (
        directory.get_path("model_file").read_bytes()
        == (BUNDLED_VOICE / "model.pth").read_bytes()
    )


@pytest.mark.usefixtures("input_files")
def test_unpack_archive_blocks_path_traversal(tmp_path):
    name = 20 * "../" + f"{tmp_path}/outside"
    with zipfile.ZipFile("voice.zip", "w") as zipped, tarfile.open("voice.tar", "w") as tar:
        zipped.writestr(name, "text")
        tar.addfile(tarfile.TarInfo(name))
    for archive in ("voice.zip", "voice.tar"):
        assert f"{archive}: " in capture_error(
            *"speak Go. -o out.wav --model".split(), archive
        )
    assert not list_outputs()


@pytest.mark.usefixtures("input_files")
def test_unpack_archive_preserves_tokens_of_tar(text2speech):
    directory = PackedModel.resolve(shutil.make_archive("voice", "gztar", BUNDLED_VOICE))
    assert (
        directory.read_config("train_config")["token_list"]
        == text2speech.synthesizer.token_list
    )


@pytest.mark.usefixtures("temporary_cwd")
def test_download_model_rejects_repository_without_meta_yaml(monkeypatch):
    error = huggingface_hub.errors.RemoteEntryNotFoundError("404", response=MagicMock())
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", MagicMock(side_effect=error))
    monkeypatch.setattr(ModelDownloader, "huggingface_download", download := MagicMock())
    assert "has no meta.yaml" in capture_error("speak Go. -o out.wav --model owner/voices")
    download.assert_not_called()


@pytest.mark.usefixtures("temporary_cwd")
def test_from_pretrained_opens_what_model_downloader_unpacks(text2speech):
    archive = shutil.make_archive("voice", "zip", BUNDLED_VOICE)
    unpacked = ModelDownloader("zoo").unpack_local_file(archive)
    for source in (unpacked, unpacked["model_file"]):
        speech = LombardText2Speech.from_pretrained(source)("Go.", "pink", 0)
        assert np.allclose(speech.wav, text2speech("Go.", "pink", 0).wav, atol=1e-3)


def test_download_whisper_includes_sharded_weights(monkeypatch):
    monkeypatch.setattr(
        huggingface_hub, "snapshot_download", download := MagicMock(return_value=".")
    )
    download_whisper("https://huggingface.co/lab/whisper")
    patterns = download.call_args.kwargs["allow_patterns"]
    assert download.call_args.args == ("lab/whisper",)
    for name in ("model-00001-of-00002.safetensors", "model.safetensors.index.json"):
        assert any(fnmatch(name, pattern) for pattern in patterns)
