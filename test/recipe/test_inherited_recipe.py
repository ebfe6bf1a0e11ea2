import json
import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
import soundfile
import torch
from helpers.recipe import Recipe, run_step
from helpers.tts_models import pack_tts, save_parallel_wavegan

from espnet_lombard import LombardText2Speech
from espnet_lombard.bin.cli import main
from espnet_lombard.data.kaldi import read_table, write_table
from espnet_lombard.inference.synthesizer import Synthesizer
from espnet_lombard.text.frontend import Frontend
from espnet_lombard.training.tts_task import LombardTTSTask
from espnet_lombard.tts.delivery import SynthesisOptions
from espnet_lombard.utils.settings import read_yaml
from espnet_lombard.utils.state_dict import read_state_dict

TRAINER = [sys.executable, "-m", "espnet_lombard.bin.tts_train"]
CORPUS = 'my `own` "$corpus"'
TRAINING = ["--config", "exp/tts_train_lombard/train.yaml"]


@pytest.fixture(scope="module")
def inherited_recipe(tmp_path_factory, an4, tiny_asr):
    directory = tmp_path_factory.mktemp("lab")
    corpus = directory / CORPUS
    shutil.copytree(an4, corpus, ignore=shutil.ignore_patterns("downloads"))
    speakers = {key: "ab"[n % 2] for n, key in enumerate(read_table(corpus / "text"))}
    write_table(corpus / "utt2spk", speakers)
    write_table(corpus / "utt2condition", {min(speakers): "shouted"})
    (directory / "voice.yaml").write_text(
        "rules: {conditions: {clean: {}, snr-10: {snr: -10, gain: 14},"
        " shouted: {snr: 0, gain: 8, recorded: true}}}"
    )
    options = ["--config", "tiny/tiny.conf", "--corpus_dir", corpus]
    options += ["--listener", tiny_asr, "--voice_config", "../voice.yaml"]
    inherited_recipe = Recipe.copy(directory, options)
    source = pack_tts(directory / "source", "joint")[0]
    inherited_recipe.run_checked(
        "--warm_start", source, "--style_config", "", "--stop_stage", 11
    )
    return inherited_recipe


@pytest.fixture
def in_recipe_directory(inherited_recipe, monkeypatch):
    monkeypatch.chdir(inherited_recipe.directory)


def run_speak(path, *options):
    main(
        [
            "speak",
            "Go home.",
            "-o",
            str(path),
            "--model",
            "exp/tts_train_lombard/model",
            *map(str, options),
        ]
    )
    return soundfile.read(path)[0], json.loads(path.with_suffix(".json").read_text())


def test_warm_start_equals_source_before_first_step(inherited_recipe, in_recipe_directory):
    assert not (inherited_recipe.directory / "exp/tts_train_base").exists()
    model = LombardTTSTask.build_model(LombardTTSTask.get_parser().parse_args(TRAINING))
    actual, source = (
        model.state_dict(),
        read_state_dict(inherited_recipe.directory.parent / "source/model.pth"),
    )
    names = [name for name in source if "text2mel" in name or "normalize" in name]
    assert len(names) > 50
    for name in names:
        assert torch.equal(actual[name.replace("generator.text2mel.", "")], source[name])
    assert not actual["tts.sid_emb.weight"].any()


def test_speak_output_depends_on_speaker(in_recipe_directory, tmp_path):
    first, second = (run_speak(tmp_path / f"{s}.wav", "--speaker", s)[0] for s in "ab")
    assert not np.array_equal(first, second)
    with pytest.raises(SystemExit, match="no speaker 'c'"):
        run_speak(tmp_path / "c.wav", "--speaker", "c")


def test_speak_applies_gain_after_neural_vocoder(in_recipe_directory, tmp_path, tiny_asr):
    options = (
        "--noise",
        "white",
        "--snr",
        -20,
        "--listener",
        tiny_asr,
        "--max-loops",
        1,
    )
    checkpoint = save_parallel_wavegan(tmp_path / "vocoder")[0]
    own, trace = run_speak(tmp_path / "own.wav", *options)
    other, other_trace = run_speak(
        tmp_path / "other.wav", *options, "--vocoder", checkpoint
    )
    assert not np.array_equal(own, other)
    assert 1 < trace["gain_db"] <= 10.01 and 1 < other_trace["gain_db"] <= 10.01


def test_trainer_resumes_from_truncated_checkpoint(in_recipe_directory, tmp_path):
    options = [*TRAINING, "--output_dir", str(tmp_path), "--keep_nbest_models", "99"]
    with subprocess.Popen([*TRAINER, *options, "--max_epoch", "99"]) as training:
        while training.poll() is None and not (tmp_path / "2epoch.pth").exists():
            time.sleep(0.05)
        training.kill()
    first = (tmp_path / "1epoch.pth").stat().st_mtime_ns
    os.truncate(tmp_path / "checkpoint.pth", 1000)
    LombardTTSTask.main(cmd=[*options, "--max_epoch", "4"])
    assert (tmp_path / "1epoch.pth").stat().st_mtime_ns == first
    last = read_state_dict(tmp_path / "4epoch.pth")
    os.truncate(tmp_path / "4epoch.pth", 1000)
    LombardTTSTask.main(cmd=[*options, "--max_epoch", "4"])
    recovered = read_state_dict(tmp_path / "4epoch.pth")
    assert all(torch.equal(recovered[name], value) for name, value in last.items())


def test_trainer_uses_speaker_embeddings_instead_of_ids(
    inherited_recipe, in_recipe_directory, tmp_path
):
    corpus = shutil.copytree(
        inherited_recipe.directory.parent / CORPUS, tmp_path / "corpus"
    )
    for name, vector in zip("ab", np.eye(2, dtype="f"), strict=True):
        np.save(tmp_path / name, vector)
    write_table(corpus / "spembs.scp", {name: tmp_path / f"{name}.npy" for name in "ab"})
    run_step(
        "prepare_data",
        config="../voice.yaml",
        corpus="kaldi",
        root=corpus,
        data_dir=tmp_path / "data",
    )
    run_step(
        "prepare_tts_training",
        config="exp/tts_train_inherited/voice.yaml",
        train_config="tiny/train.yaml",
        lombard_config="tiny/train_lombard.yaml",
        token_list="dump/token_list/tokens.txt",
        data_dir=tmp_path / "data",
        dump_dir="dump",
        stats_dir="exp/tts_stats",
        base_dir="exp/tts_train_inherited/model",
        output_dir=tmp_path,
    )
    LombardTTSTask.main(cmd=["--config", str(tmp_path / "train.yaml")])
    run_step("export_tts_model", exp_dir=tmp_path, babble="dump/noise/eval/babble.loop.wav")
    text2speech = LombardText2Speech.from_pretrained(tmp_path / "model")
    first, second = (text2speech("Go.", speaker=name).wav for name in "ab")
    assert not np.array_equal(first, second)
    assert np.array_equal(second, text2speech("Go.", speaker_embedding=(0, 1)).wav)


def test_recipe_imports_teacher_durations(inherited_recipe):
    teacher = shutil.copytree(
        inherited_recipe.directory / "dump/aligned",
        inherited_recipe.directory / "my teacher",
    )
    shutil.copytree(
        inherited_recipe.directory / "dump/raw", inherited_recipe.directory / "taught/raw"
    )
    options = "--stage", 4, "--stop_stage", 4, "--dumpdir", "taught", "--durations", teacher
    inherited_recipe.run_checked(
        *options, "--voice_config", "exp/tts_train_inherited/voice.yaml"
    )
    imported = read_table(inherited_recipe.directory / "taught/aligned/tr_no_dev/durations")
    assert imported == read_table(teacher / "tr_no_dev/durations")


def test_trainer_runs_in_two_processes(in_recipe_directory, tmp_path):
    command = [*TRAINER, *TRAINING]
    command += ["--output_dir", tmp_path, "--max_epoch", "1"]
    command += [
        "--dist_world_size",
        "2",
        "--dist_backend",
        "gloo",
    ]
    command += ["--dist_init_method", f"file://{tmp_path}/meet", "--dist_rank"]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    ranks = [subprocess.Popen([*command, rank], env=environment) for rank in "01"]
    try:
        assert [rank.wait(300) for rank in ranks] == [0, 0]
    finally:
        for rank in ranks:
            rank.kill()
    assert read_yaml(tmp_path / "config.yaml")["distributed"]
    assert read_state_dict(tmp_path / "1epoch.pth")["tts.feedback_embed.snr.weight"].any()


def test_stock_espnet_speaks_exported_plain_model(in_recipe_directory, tmp_path):
    from espnet2.bin.tts_inference import Text2Speech, main

    files = {
        "train_config": "exp/tts_train_lombard/stock/config.yaml",
        "model_file": "exp/tts_train_lombard/stock/model.pth",
    }
    ours = Synthesizer("exp/tts_train_lombard/model")
    (sentence,) = Frontend.from_settings(ours.settings)("go home")
    encoded = ours.encode_sentences([sentence], SynthesisOptions())
    ids = np.array(ours.token_converter.tokens2ids(encoded[0].sentence.tokens))
    ((feats, durations),) = ours.predict_features(encoded)
    forced = {"durations": torch.tensor(durations), "sids": torch.tensor([0])}
    stock = Text2Speech(**files)
    stock.tts.duration_predictor.inference = lambda *_: forced["durations"][None]
    output = stock(ids, sids=forced["sids"])
    assert np.allclose(output["feat_gen_denorm"], feats, atol=1e-3) and len(output["wav"])

    (tmp_path / "text").write_text("a go home\n")
    (tmp_path / "sids").write_text("a 0\n")
    options = [f"--{name}={path}" for name, path in files.items()]
    for name, data_type in (("text", "text"), ("sids", "text_int")):
        options.append(
            f"--data_path_and_name_and_type={tmp_path / name},{name},{data_type}"
        )
    main([*options, f"--output_dir={tmp_path / 'out'}"])
    assert (tmp_path / "out/wav/a.wav").is_file()


def test_trainer_writes_tensorboard_and_attention_plots(in_recipe_directory, tmp_path):
    options = "--use_tensorboard true --use_matplotlib true --num_att_plot 1".split()
    subprocess.run([*TRAINER, *TRAINING, *options, "--output_dir", tmp_path], check=True)
    assert list(tmp_path.glob("tensorboard/train/events*")) and list(
        tmp_path.glob("att_ws/**/*.png")
    )
