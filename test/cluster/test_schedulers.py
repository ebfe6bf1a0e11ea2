"""The tiny recipe on real schedulers. `make test-cluster` starts them."""

import json
import shutil
import subprocess
import time

import pytest
from helpers.recipe import Recipe

from espnet_lombard.utils.settings import read_yaml

CANCEL = {"slurm": ["scancel", "--user=root"], "sge": ["qdel", "-u", "root"]}


@pytest.fixture(scope="module", params=["slurm", "sge"])
def scheduled_recipe(request, tmp_path_factory, recipe):
    copy = Recipe.copy(tmp_path_factory.mktemp(request.param), recipe.options)
    copy.set_backend(request.param)
    copy.run_checked("--nj", 3, "--inference_nj", 3)
    return copy


def test_recipe_output_on_scheduler_equals_local_output(recipe, scheduled_recipe):
    def read_results(run):
        (path,) = run.directory.glob("exp/*/decode/score_*/results.json")
        return json.loads(path.read_text())

    assert (
        "Running on" in (scheduled_recipe.directory / "exp/log/make_noises.log").read_text()
    )
    assert scheduled_recipe.hash_dump() == recipe.hash_dump()
    assert read_results(scheduled_recipe) == read_results(recipe)


def test_recipe_trains_on_two_nodes_of_slurm(scheduled_recipe):
    options = "--stage", 8, "--stop_stage", 8, "--num_nodes", 2, "--tag", "two"
    if scheduled_recipe.backend != "slurm":
        assert "needs Slurm" in scheduled_recipe.run(*options).stderr
        return
    assert "an utterance of dev, which has 1" in scheduled_recipe.run(*options).stderr
    dump = shutil.copytree(
        scheduled_recipe.directory / "dump", scheduled_recipe.directory / "two"
    )
    shutil.copytree(dump / "feats/tr_no_dev", dump / "feats/dev", dirs_exist_ok=True)
    scheduled_recipe.run_checked(*options, "--dumpdir", "two")
    directory = scheduled_recipe.directory / "exp/tts_two_base"
    assert read_yaml(directory / "config.yaml")["distributed"]
    log = (directory / "train.log").read_text()
    assert "SLURM_NNODES=2" in log
    # ESPnet's log prefix has the rank and the world size, which config.yaml leaves null.
    assert ":0/2] " in log
    assert (directory / "model/model.pth").exists()


def test_recipe_names_cancelled_task_and_redoes_only_its_shard(scheduled_recipe, tmp_path):
    """The first recording comes through a pipe that stalls until `go` exists."""
    table = scheduled_recipe.directory / "data/tr_no_dev/wav.scp"
    first, *others = table.read_text().splitlines()
    key, audio = first.split()
    # The variable keeps the two marker files out of the fingerprint, which includes every
    # existing file that a piped command names literally.
    stall = f"dir={tmp_path}; touch $dir/waits; until [ -e $dir/go ]; do sleep 1; done"
    table.write_text("\n".join([f"{key} {stall}; cat {audio} |", *others]))
    options = "--stage", 2, "--stop_stage", 2, "--nj", 2, "--dumpdir", "again"

    with scheduled_recipe.start(*options) as run:
        other_job = scheduled_recipe.directory / "exp/log/format_audio.tr_no_dev.2.log"
        deadline = time.monotonic() + 120
        while not (tmp_path / "waits").exists() or not _has_ended(other_job):
            assert time.monotonic() < deadline
            time.sleep(0.5)
        subprocess.run(CANCEL[scheduled_recipe.backend], check=True)
        errors = run.communicate(timeout=600)[1]
    assert run.returncode and "its log is exp/log/format_audio.tr_no_dev.1.log" in errors
    assert "its log is exp/log/format_audio.tr_no_dev.2.log" not in errors

    directory = scheduled_recipe.directory / "again/raw/tr_no_dev/audio"
    finished = {path: path.stat().st_mtime_ns for path in directory.iterdir()}
    (tmp_path / "go").touch()
    scheduled_recipe.run_checked(*options)
    assert len(finished) == 2 and len(list(directory.iterdir())) == 5
    assert all(path.stat().st_mtime_ns == time for path, time in finished.items())


def _has_ended(log):
    return log.exists() and "Finished at" in log.read_text()
