"""The conventions of ESPnet's recipes, through run.sh."""

import json
import os
import re
import shutil
import subprocess
from unittest.mock import MagicMock

import huggingface_hub
import pytest
import soundfile
from helpers.cli import capture_error
from helpers.paths import ROOT
from helpers.recipe import Recipe, run_step

from espnet_lombard.bin.cli import main
from espnet_lombard.data.kaldi import read_rows, read_table, write_tables
from espnet_lombard.packaging.packed_model import BUNDLED_VOICE
from espnet_lombard.utils.state_dict import read_state_dict

ONE_TRIAL = "trials: {only: {snr: 0, max_loops: 1, baselines: [], measures: [estoi]}}"


@pytest.fixture
def unused_recipe(tmp_path, an4):
    return Recipe.copy(tmp_path, ["--config", "tiny/tiny.conf", "--corpus_dir", an4])


def list_stages(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return sorted(set(map(int, re.findall(r"Stage (\d+)", result.stdout))))


def test_recipe_takes_or_explains_every_option_of_tts_sh(unused_recipe):
    def read_options(path):
        return set(
            re.findall(
                r"^([a-z_0-9]+)=", path.read_text().partition("help_message=")[0], re.M
            )
        )

    names = read_options(ROOT / "tools/espnet/egs2/TEMPLATE/tts1/tts.sh")
    for name in names - read_options(unused_recipe.directory / "run.sh") - {"SECONDS"}:
        assert (
            "has no meaning in this recipe: " in unused_recipe.run(f"--{name}", "x").stderr
        )


def test_recipe_keeps_published_split_inside_espnet_checkout(tmp_path, an4):
    (tmp_path / "egs2/lombard").mkdir(parents=True)
    (tmp_path / "egs2/TEMPLATE").symlink_to(ROOT / "tools/espnet/egs2/TEMPLATE")
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools/activate_python.sh").write_text(f"PATH={ROOT}/.venv/bin:$PATH")
    recipe = Recipe.copy(tmp_path / "egs2/lombard", ["--config", "tiny/tiny.conf"])
    shutil.copy(ROOT / "egs2/lombard/tts1/path.sh", recipe.directory)
    rows = list(read_rows(an4, "wav.scp", "text").items())
    split = {"tr_no_dev": rows[:4], "dev": rows[4:5], "eval1": rows[5:6], "eval2": rows[6:]}
    for name, members in split.items():
        write_tables(recipe.directory / "data" / name, dict(members))
    options = "--train_set", "tr_no_dev", "--valid_set", "dev", "--stop_stage", 1

    recipe.run_checked(*options, "--test_sets", "eval1 eval2")

    for name, members in (("tr_no_dev", rows[:4]), ("dev", rows[4:5]), ("eval1", rows[5:])):
        assert list(read_table(recipe.directory / f"dump/data/{name}/text")) == list(
            dict(members)
        )
    assert len(read_table(recipe.directory / "data/eval1/text")) == 1
    assert (
        "has the held-out utterance"
        in recipe.run(*options, "--test_sets", "tr_no_dev").stderr
    )


def test_recipe_holds_second_corpus_in_other_datadir(unused_recipe):
    unused_recipe.run_checked("--datadir", "second", "--stop_stage", 1)
    assert (unused_recipe.directory / "second/dev/text").exists()
    assert not (unused_recipe.directory / "data").exists()


def test_recipe_decodes_and_packs_chosen_checkpoint(recipe):
    (recipe.directory / "one.yaml").write_text(ONE_TRIAL)
    other = shutil.copytree(
        recipe.directory / "exp/tts_train_lombard", recipe.directory / "other"
    )
    options = "--skip_data_prep true --skip_train true --skip_scoring true --tts_exp other"
    options += " --inference_model 1epoch.pth --inference_config one.yaml --inference_args"
    assert list_stages(recipe.run(*options.split(), "--snr -20 --max_gain_db 3")) == [
        13,
        15,
    ]
    (path,) = other.glob("one_*1epoch/speech/only/white/loop/trace/*.json")
    assert json.loads(path.read_text())["gain_db"] == pytest.approx(3, abs=0.1)
    expected, actual = (
        read_state_dict(other / name)["tts.feat_out.weight"]
        for name in ("1epoch.pth", "model_1epoch/model.pth")
    )
    assert actual.equal(expected) and (other / "train_1epoch.zip").exists()
    assert (other / "model_1epoch/asr_model.pth").exists()


def test_recipe_decodes_with_downloaded_model(recipe):
    (recipe.directory / "one.yaml").write_text(ONE_TRIAL)
    options = (
        "--skip_data_prep true --skip_scoring true --inference_config one.yaml".split()
    )
    assert list_stages(recipe.run(*options, "--download_model", BUNDLED_VOICE)) == [13]
    (path,) = recipe.directory.glob("exp/en/one/speech/only/white/loop/trace/*.json")
    assert json.loads(path.read_text())["vocoder"] == "piper"
    shutil.rmtree(recipe.directory / "exp/en")


def test_recipe_reaches_upload_unless_skipped(recipe, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    options = "--skip_data_prep true --skip_train true --skip_eval true".split()
    options += ["--hf_repo", "lab/voice"]
    assert "cannot upload to lab/voice" in recipe.run(*options).stderr
    assert list_stages(recipe.run(*options, "--skip_upload_hf", "true")) == [15]


def test_upload_model_commits_voice_and_card_to_private_repository(recipe, monkeypatch):
    monkeypatch.setattr(
        huggingface_hub, "HfApi", MagicMock(return_value=(api := MagicMock()))
    )
    (results,) = recipe.directory.glob("exp/tts_train_lombard/decode/score_*/RESULTS.md")
    model_dir = recipe.directory / "exp/asr_train_small/model"
    run_step("upload_model", model_dir=model_dir, repository="lab/voice", results=results)
    files = {
        each.path_in_repo: each.path_or_fileobj
        for each in api.create_commit.call_args.args[1]
    }
    assert api.create_repo.call_args.kwargs["private"] and {"meta.yaml", "model.pth"} < set(
        files
    )
    card = huggingface_hub.ModelCard(files["README.md"].decode())
    assert (
        "espnet" in card.data.tags
        and "--model lab/voice" in card.text
        and "CER" in card.text
    )


@pytest.mark.usefixtures("temporary_cwd")
def test_speak_opens_checkpoints_of_both_trainings(recipe):
    base, lombard = (
        recipe.directory / f"exp/tts_train_{n}/1epoch.pth" for n in ("base", "lombard")
    )
    for checkpoint in (base, lombard):
        main(f"speak Go. -o out.wav --model {checkpoint}".split())
        assert soundfile.read("out.wav")[0].any()
    assert "base model" in capture_error(
        f"speak Go. -o out.wav --model {base} --noise pink --snr 0"
    )


@pytest.mark.parametrize("backend", ["local", "sge", "pbs"])
def test_recipe_refuses_several_nodes_without_slurm(unused_recipe, backend):
    unused_recipe.set_backend(backend)
    assert "needs Slurm" in unused_recipe.run("--num_nodes", 2).stderr
    assert not (unused_recipe.directory / "exp/log").exists()


def install_mock_qsub(directory, monkeypatch):
    """It runs a job at once, and answers as a PBS server that is not named pbsserver."""
    (directory / "qsub").write_text(
        f'#!/bin/bash\necho "$*" >> {directory}/calls\n'
        'PBS_ARRAY_INDEX=1 bash "${!#}" > /dev/null 2>&1\necho 1234.head01\n'
    )
    (directory / "qsub").chmod(0o755)
    monkeypatch.setenv("PATH", f"{directory}:{os.environ['PATH']}")


def test_recipe_checks_gpu_in_pbs_job_with_memory_request(
    unused_recipe, tmp_path, monkeypatch
):
    install_mock_qsub(tmp_path, monkeypatch)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    unused_recipe.set_backend("pbs")
    result = unused_recipe.run(
        "--ngpu", 1, "--job_mem", "4G", "--stage", 8, "--stop_stage", 8
    )
    assert (
        "device 'cuda' is not available" in result.stderr and "Stage 8" not in result.stdout
    )
    assert "job-id" not in result.stderr
    assert {"ngpus=1", "mem=4G"} <= set((tmp_path / "calls").read_text().split())


@pytest.mark.parametrize(
    "backend, arguments, expected",
    [
        ("slurm", "cuda c 4", "--num_threads 16"),
        ("sge", "cuda c 4", ""),
        ("sge", "cpu c", "--num_threads 5"),
    ],
)
def test_request_threads_counts_data_workers_except_on_sge_gpus(
    tmp_path, backend, arguments, expected
):
    (tmp_path / "c").write_text("num_workers: 3\n")
    script = (
        f"cmd_backend={backend} train_threads=2; . {ROOT}/egs2/lombard/tts1/local/jobs.sh"
    )
    command = ["bash", "-c", f"{script}; request_threads {arguments}"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).strip() == expected
