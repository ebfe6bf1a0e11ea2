import numpy as np
import pytest
import scipy.signal
from helpers.files import write_files
from helpers.paths import CONF
from helpers.signals import FS

from espnet_lombard.audio.noise import NAMED_NOISES
from espnet_lombard.data.kaldi import write_table
from espnet_lombard.data.noise_bank import load_noises
from espnet_lombard.recipe.noises import make_noises
from espnet_lombard.utils.completion import mark_complete


@pytest.fixture(scope="module")
def noise_directory(tmp_path_factory):
    """Babble is mixed from white noises, so that a shared utterance is detectable."""
    directory, rng = tmp_path_factory.mktemp("noise"), np.random.default_rng(0)
    waves = {f"{index}.wav": rng.normal(0, 0.05, FS) for index in range(4)}
    write_files(directory, waves | {"noise.yaml": "length: 4"})
    write_table(directory / "wav.scp", {name: directory / name for name in waves})
    mark_complete(directory, "corpus")
    make_noises(CONF / "voice_16k.yaml", directory / "noise.yaml", [directory], directory)
    return directory


@pytest.mark.parametrize("name", NAMED_NOISES)
def test_make_noises_shares_no_segment_between_train_and_eval(noise_directory, name):
    # Differencing whitens colored noise, whose chance correlation is otherwise high.
    train, evaluation = (
        np.diff(load_noises(noise_directory / subset, FS)[name].loop)
        for subset in ("train", "eval")
    )
    peak = np.abs(scipy.signal.correlate(train, evaluation)).max()
    assert peak < 0.06 * np.linalg.norm(train) * np.linalg.norm(evaluation)
