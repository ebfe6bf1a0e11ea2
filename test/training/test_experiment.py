import pytest
from helpers.files import write_files

from espnet_lombard.training.experiment import write_experiment
from espnet_lombard.utils.settings import read_yaml

OPTIONS = {"max_epoch": 2, "seed": 0}


def read_files(directory):
    paths = (path for path in directory.rglob("*") if path.is_file())
    return {str(path.relative_to(directory)): path.read_bytes() for path in paths}


@pytest.fixture
def experiment(tmp_path):
    directory = tmp_path / "tts"
    write_experiment(directory, OPTIONS, "data", ngpu=0)
    write_files(directory, {"checkpoint.pth": "a", "2epoch.pth": "b", "images/l1.png": "c"})
    return directory


@pytest.mark.parametrize(
    "seed, dependencies", [(1, "data"), (0, "other data")], ids=["options", "dependencies"]
)
def test_write_experiment_moves_stale_run_with_its_files(
    experiment, caplog, seed, dependencies
):
    expected = read_files(experiment)
    write_experiment(experiment, OPTIONS | {"seed": seed}, dependencies, ngpu=0)
    (backup,) = experiment.parent.glob("tts.old-*")
    assert read_files(backup) == expected
    assert set(read_files(experiment)) == {"train.yaml", "fingerprint"}
    assert read_yaml(experiment / "train.yaml")["seed"] == seed
    assert str(backup) in caplog.text


@pytest.mark.parametrize("max_epoch", [2, 5])
def test_write_experiment_keeps_run_if_only_max_epoch_differs(experiment, max_epoch):
    write_experiment(experiment, OPTIONS | {"max_epoch": max_epoch}, "data", ngpu=0)
    assert list(experiment.parent.iterdir()) == [experiment]
    assert (experiment / "checkpoint.pth").read_text() == "a"
    assert read_yaml(experiment / "train.yaml")["max_epoch"] == max_epoch
