import gc
import logging
import re
import tarfile

import pytest
import soundfile
from helpers.asr_models import pack_asr_model
from helpers.paths import ROOT
from helpers.recipe import Recipe
from helpers.signals import STEREO_NOISE

from espnet_lombard import LombardText2Speech
from espnet_lombard.vocoders.caching import CachingVocoder


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Each file runs in one worker, and so do all files that share the finished recipe."""
    recipe_paths = {item.path for item in items if "recipe" in item.fixturenames}
    for item in items:
        name = "recipe" if item.path in recipe_paths else item.path.stem
        item.add_marker(pytest.mark.xdist_group(name))
    items.sort(key=lambda item: item.path not in recipe_paths)


@pytest.fixture(scope="session", autouse=True)
def isolated_cache(tmp_path_factory):
    """Keep unpacked test models out of the user's cache, and hub downloads in it."""
    from huggingface_hub.constants import HF_HOME

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", HF_HOME)
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def restore_process_state():
    """Undo what a command that ran in this process did to logging and the collector."""
    yield
    gc.unfreeze()
    logging.disable(logging.NOTSET)


@pytest.fixture
def temporary_cwd(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def input_files(tmp_path, temporary_cwd):
    """A noise `hiss.wav` and a text file `text` in the working directory."""
    soundfile.write(tmp_path / "hiss.wav", STEREO_NOISE, 48000)
    (tmp_path / "text").write_text("a Go.\n")


@pytest.fixture(scope="session")
def an4(tmp_path_factory):
    """The seven recordings of ESPnet's mini_an4, as a Kaldi data directory."""
    directory = tmp_path_factory.mktemp("an4")
    with tarfile.open(ROOT / "tools/espnet/egs2/mini_an4/asr1/downloads.tar.gz") as archive:
        archive.extractall(directory, filter="data")
    lines = "".join(path.read_text() for path in directory.rglob("an4_*.transcription"))
    rows = re.findall(r"([A-Z][A-Z ]+) (?:</s> )?\((\S+)\)", lines)
    (directory / "text").write_text("".join(f"{key} {text}\n" for text, key in rows))
    (directory / "wav.scp").write_text(
        "".join(f"{key} {next(directory.rglob(f'{key}.sph'))}\n" for _, key in rows)
    )
    return directory


@pytest.fixture(scope="session")
def tiny_asr(tmp_path_factory):
    return pack_asr_model(tmp_path_factory.mktemp("asr"))


@pytest.fixture(scope="session")
def recipe(tmp_path_factory, an4, tiny_asr):
    """A copy of the recipe that has run from its first stage to its last."""
    options = [
        "--config",
        "tiny/tiny.conf",
        "--corpus_dir",
        an4,
        "--listener",
        tiny_asr,
    ]
    recipe = Recipe.copy(tmp_path_factory.mktemp("recipe"), options)
    recipe.run_checked()
    return recipe


@pytest.fixture(scope="session")
def text2speech():
    """The bundled voice and the default ASR model. Many tests speak the same text."""
    text2speech = LombardText2Speech.from_pretrained()
    text2speech.synthesizer.vocoder = CachingVocoder(text2speech.synthesizer.vocoder)
    return text2speech
