import json
import re
import shutil
from zipfile import ZipFile

import numpy as np
import pytest
from helpers.paths import CONF

from espnet_lombard import LombardText2Speech
from espnet_lombard.audio.io import read_audio
from espnet_lombard.audio.levels import compute_rms_db
from espnet_lombard.audio.rules import LombardRules
from espnet_lombard.bin.cli import main
from espnet_lombard.data.kaldi import LOMBARD_TABLES, parse_durations, read_rows, read_table
from espnet_lombard.data.shards import Job
from espnet_lombard.recipe.features import extract_features
from espnet_lombard.recipe.lombard_data import generate_lombard_data
from espnet_lombard.utils.state_dict import read_state_dict


def test_recipe_writes_one_version_per_condition(recipe):
    rows = read_rows(recipe.directory / "dump/lombard/tr_no_dev", *LOMBARD_TABLES)
    assert len(rows) == 5 * 3
    for key, row in rows.items():
        wave, normal = (
            read_audio(recipe.directory / row[name], 16000)
            for name in ("wav.scp", "normal.scp")
        )
        rule = LombardRules().conditions[row["utt2condition"]]
        assert key == f"{row['utt2normal']}-{row['utt2condition']}"
        assert compute_rms_db(wave) - compute_rms_db(normal) == pytest.approx(
            rule.gain, abs=0.05
        )
        assert parse_durations(row, 192).sum() == len(wave) // 192 + 1


def test_dump_feedback_observes_every_effort(recipe):
    observed = read_table(recipe.directory / "dump/feedback/tr_no_dev/heard_condition")
    assert set(observed.values()) == set(LombardRules().condition_names)
    assert any(not key.endswith(f"-{condition}") for key, condition in observed.items())


def test_trainer_logs_feedback_and_stores_no_asr_weights(recipe):
    exp = recipe.directory / "exp/tts_train_lombard"
    log = (exp / "train.log").read_text()
    assert all(f"{name}=" in log for name in ("l1_loss", "snr_loss", "snr_acc", "asr_loss"))
    parts = {name.split(".")[0] for name in read_state_dict(exp / "2epoch.pth")}
    assert parts == {"tts", "normalize", "pitch_normalize", "energy_normalize"}


def test_train_filter_uses_asr_loss(recipe):
    weights = read_state_dict(recipe.directory / "exp/tts_train_lombard/model/style.pth")
    assert weights["output.weight"].any()


def test_recipe_trains_and_packs_phoneme_model(recipe):
    log = (recipe.directory / "exp/asr_train_small/train.log").read_text()
    first, last = map(float, re.findall(r"\[train\].*? loss=([\d.]+)", log))
    assert last < first
    assert (
        "asr_model.pth"
        in ZipFile(recipe.directory / "exp/tts_train_lombard/train.zip").namelist()
    )


def test_score_systems_fails_on_missing_shard(recipe):
    directory = recipe.directory / "exp/tts_train_lombard/decode/speech/judged/white/loop"
    hidden = directory.rename(directory.with_name("hidden"))
    result = recipe.run("--stage", 14, "--stop_stage", 14)
    hidden.rename(directory)
    assert (
        result.returncode and "judged/white/loop is missing or incomplete" in result.stderr
    )


def test_score_systems_compares_at_equal_power(recipe):
    directory = recipe.directory / "exp/tts_train_lombard/decode/score_whisper-tiny"
    results = json.loads((directory / "results.json").read_text())
    systems = results["trials"]["compared"]["babble"]
    for name in ("volume", "paper", "ssdrc", "no_asr"):
        assert systems[name]["gain"] == pytest.approx(systems["loop"]["gain"], abs=0.07)
    assert systems["paper"]["length"] == pytest.approx(1 / 0.85, abs=0.01)
    assert set(results["headline"]) == {"plain", "loop"}
    assert (directory / "report.html").read_text().count("<section>") == 4


def test_decode_texts_uses_recorded_durations_for_teacher_forcing(recipe):
    speech = recipe.directory / "exp/tts_train_lombard/decode/speech/forced/white/loop"
    ((key, durations),) = read_table(speech / "durations").items()
    assert durations == read_table(recipe.directory / "dump/aligned/eval1/durations")[key]


def test_packed_model_loads_from_other_directory(recipe, tmp_path):
    archive = shutil.copy(recipe.directory / "exp/tts_train_lombard/train.zip", tmp_path)
    hidden = recipe.directory.rename(recipe.directory.with_name("hidden"))
    try:
        main(
            ["speak", "Go.", "-o", str(tmp_path / "go.wav"), "--noise", "babble"]
            + ["--snr", "0", "--model", archive]
        )
    finally:
        hidden.rename(recipe.directory)
    (sentence,) = json.loads((tmp_path / "go.json").read_text())["sentences"]
    assert len(sentence["passes"]) > 1


def test_text2speech_matches_recipe_output(recipe):
    exp = recipe.directory / "exp/tts_train_lombard"
    rows = read_rows(exp / "decode/speech/judged/white/loop", "text", "plain.scp")
    (row,) = rows.values()
    speech = LombardText2Speech.from_pretrained(exp / "model")(row["text"])
    decoded = read_audio(recipe.directory / row["plain.scp"], speech.fs)
    assert np.allclose(speech.wav, decoded, atol=1e-3)


def test_recipe_rerun_keeps_finished_utterances(recipe):
    def read_mtimes():
        return {
            p: p.stat().st_mtime_ns for p in recipe.directory.glob("dump/lombard/*/audio/*")
        }

    before = read_mtimes()
    assert recipe.run("--stage", 6, "--stop_stage", 6, "--nj", 32).returncode == 0
    assert before and read_mtimes() == before


def test_trainer_weights_are_independent_of_num_workers(recipe):
    style = (recipe.directory / "tiny/style.yaml").read_text()
    (recipe.directory / "tiny/workers.yaml").write_text(f"{style}num_workers: 1\n")
    recipe.run_checked(
        *("--stage", 8, "--stop_stage", 9, "--tag", "workers"),
        *("--train_args", "--num_workers 1", "--style_config", "tiny/workers.yaml"),
    )
    for name in ("base/2epoch.pth", "style/style.pth"):
        actual, expected = (
            read_state_dict(recipe.directory / f"exp/tts_{tag}_{name}")
            for tag in ("workers", "train")
        )
        assert all(actual[key].allclose(expected[key]) for key in expected)


def test_recipe_rejects_invalid_config_before_any_job(recipe):
    (recipe.directory / "bad.yaml").write_text("lenght: 5")
    result = recipe.run("--stage", 5, "--noise_config", "bad.yaml")
    assert result.returncode and "bad.yaml: lenght: unknown option" in result.stderr
    assert "Traceback" not in result.stderr and "Stage 6" not in result.stdout


def test_extract_features_shares_gain_only_versions(recipe, tmp_path, monkeypatch):
    monkeypatch.chdir(recipe.directory)
    config, aligned = CONF / "voice_16k.yaml", recipe.directory / "dump/aligned/dev"
    for run_step, directories in (
        (generate_lombard_data, (aligned, tmp_path / "lombard")),
        (extract_features, (tmp_path / "lombard", tmp_path / "feats")),
    ):
        run_step(config, *directories, job=Job(1, 1))
        run_step(config, *directories)
    feats = read_table(tmp_path / "feats/feats.scp")
    assert len(feats) == 4 and len(set(feats.values())) == 1


def test_recipe_applies_lexicon_when_decoding(recipe):
    (recipe.directory / "notices.txt").write_text("Go to Ystrad.\n")
    (recipe.directory / "lexicon.txt").write_text("Ystrad seven\n")
    (recipe.directory / "one.yaml").write_text("trials: {quiet: {max_loops: 0}}")
    recipe.run_checked(
        *"--stage 13 --stop_stage 13 --inference_config one.yaml".split(),
        *"--test_text notices.txt --text_format lines --lexicon lexicon.txt".split(),
    )
    (path,) = recipe.directory.glob(
        "exp/tts_train_lombard/one/speech/*/*/*/trace/0001.json"
    )
    assert json.loads(path.read_text())["sentences"][0]["spoken"] == "go to seven."


def test_recipe_rejects_max_epoch_below_trained_epochs(recipe):
    config = recipe.directory / "exp/tts_train_base/train.yaml"
    expected = config.read_text()
    result = recipe.run("--stage", 8, "--stop_stage", 8, "--train_args", "--max_epoch 1")
    assert result.returncode and "has already trained 2 epochs" in result.stderr
    assert config.read_text() == expected


def test_recipe_calibrates_with_other_whisper_than_judge(recipe):
    options = "--stage 12 --stop_stage 12 --calibration_asr openai/whisper-tiny".split()
    assert "must differ from --judge" in recipe.run(*options).stderr
    # Whisper recognizes nothing of the tiny voice, so the last step has only one label.
    assert "cannot be calibrated" in recipe.run(*options, "--judge", "other").stderr
    shutil.rmtree(recipe.directory / "dump/calibration_train")
    (recipe.directory / "dump/calibration_text").unlink()
