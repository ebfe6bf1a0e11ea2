import numpy as np
import pytest
from helpers.files import write_files
from helpers.paths import CONF
from helpers.signals import FS, generate_vowel

from espnet_lombard.data.kaldi import read_table
from espnet_lombard.data.recordings import Recording
from espnet_lombard.data.shards import Job
from espnet_lombard.recipe.data_preparation import format_audio, prepare_data
from espnet_lombard.utils.errors import InputError


def test_prepare_data_holds_out_only_clean_condition(tmp_path):
    names = {f"u{n}": "calm" if n < 2 else "loud" for n in range(10)}
    table = "".join(f"{key} {name}\n" for key, name in names.items())
    files = dict.fromkeys(["wav.scp", "text", "utt2condition"], table)
    write_files(tmp_path, files | {"voice.yaml": "rules: {conditions: {calm: {}}}"})
    prepare_data(tmp_path / "voice.yaml", "kaldi", tmp_path, tmp_path / "data")
    assert set(read_table(tmp_path / "data/tr_no_dev/text").values()) == {"loud"}


def test_prepare_data_resolves_relative_embedding_paths(tmp_path):
    lines = "a {0}\nb {0}\nc {0}\n".format
    files = {"wav.scp": lines("a.wav"), "text": lines("Go"), "spembs.scp": lines("x.npy")}
    write_files(tmp_path / "theirs/data/train", files)
    np.save(tmp_path / "theirs/x.npy", np.ones(2))
    prepare_data(CONF / "voice.yaml", "kaldi", tmp_path / "theirs/data/train", tmp_path)
    assert read_table(tmp_path / "spembs.scp")["a"] == str(tmp_path / "theirs/x.npy")


@pytest.mark.parametrize(
    "text, cause",
    [
        ("a One\na Two", "'a' is used twice"),
        ("../a One", "'../a' cannot be a file name"),
        ("a", "a: no transcript"),
        ("a One\nb Two", "b: no audio"),
    ],
)
def test_prepare_data_names_invalid_utterance_without_writing(tmp_path, text, cause):
    write_files(tmp_path, {"text": text, "wav.scp": "a a.wav"})
    with pytest.raises(InputError, match=cause):
        prepare_data(CONF / "voice.yaml", "kaldi", tmp_path, tmp_path / "data")
    assert not (tmp_path / "data").exists()


def test_format_audio_skips_silent_and_whispered_clips(tmp_path):
    hiss = np.random.default_rng(0).normal(0, 0.03, FS)
    clips = {"good": generate_vowel(), "silent": np.zeros(FS), "whispered": hiss}
    write_files(tmp_path, {f"{key}.wav": wave for key, wave in clips.items()})
    write_files(tmp_path, {"text": "".join(f"{key} Go\n" for key in clips)})
    write_files(
        tmp_path, {"wav.scp": "".join(f"{key} {tmp_path}/{key}.wav\n" for key in clips)}
    )
    config = CONF / "voice.yaml"
    for job in (Job(1, 1), None):
        format_audio(config, tmp_path, tmp_path / "raw", job)
    assert list(read_table(tmp_path / "raw/wav.scp")) == ["good"]
    assert list(read_table(tmp_path / "raw/left_out")) == ["silent", "whispered"]


@pytest.mark.parametrize("omits_piped_files", [False, True])
def test_format_audio_rebuilds_changed_piped_audio(
    tmp_path, monkeypatch, omits_piped_files
):
    def run_stage():
        for job in (Job(1, 1), None):
            format_audio(CONF / "voice_16k.yaml", tmp_path, tmp_path / "raw", job)
        sample_count = read_table(tmp_path / "raw/utt2num_samples")["a"]
        return int(sample_count), (tmp_path / "raw/stamp").read_text()

    command = f"a cd {tmp_path} && cat 'my audio.wav'|"
    write_files(
        tmp_path, {"my audio.wav": generate_vowel(1), "text": "a Go", "wav.scp": command}
    )
    with monkeypatch.context() as patch:
        if omits_piped_files:  # As in the dumps of version 0.1.0.
            patch.setattr(Recording, "find_piped_files", lambda _: [])
        first = run_stage()
    if omits_piped_files:
        journal = next(tmp_path.glob("raw/journals/*/1.jsonl"))
        journal.write_text(journal.read_text().replace(', "inputs": []', ""))
    assert run_stage() == first
    write_files(tmp_path, {"my audio.wav": generate_vowel(2)})
    sample_count, fingerprint = run_stage()
    assert sample_count > 1.5 * first[0] and fingerprint != first[1]


@pytest.mark.parametrize(
    "command",
    [
        "cp a.wav b.wav && cat b.wav",
        "cat a.wav 2>log",
        "cat a.wav | tee b.wav",
        "dd if=/dev/null of=log 2>/dev/null && cat a.wav",
    ],
)
def test_format_audio_accepts_piped_command_that_writes_files(tmp_path, command):
    entry = f"a cd {tmp_path} && {command} |"
    write_files(tmp_path, {"a.wav": generate_vowel(1), "text": "a Go", "wav.scp": entry})
    for job in (Job(1, 1), None):
        format_audio(CONF / "voice_16k.yaml", tmp_path, tmp_path / "raw", job)
    assert list(read_table(tmp_path / "raw/wav.scp")) == ["a"]
    written = (tmp_path / "raw/audio/a.flac").stat().st_mtime_ns
    format_audio(CONF / "voice_16k.yaml", tmp_path, tmp_path / "raw", Job(1, 1))
    assert (tmp_path / "raw/audio/a.flac").stat().st_mtime_ns == written
