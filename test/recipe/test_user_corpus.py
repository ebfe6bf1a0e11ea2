import numpy as np
import pytest
import soundfile
from helpers.recipe import run_sharded_step, run_step
from helpers.signals import FS, generate_vowel
from praatio.textgrid import IntervalTier, Textgrid

from espnet_lombard.audio.io import read_audio
from espnet_lombard.audio.levels import compute_rms_db
from espnet_lombard.data.kaldi import read_rows, read_table, write_tables
from espnet_lombard.data.noise_bank import NoiseBank, NoiseSampling, load_noises
from espnet_lombard.features.speakers import Speakers
from espnet_lombard.utils.errors import InputError

VOICE = """
feats: {type: world, fs: 16000, hop_length: 160}
rules:
  conditions:
    clean: {}
    loud: {snr: 0, gain: 6, recorded: true}
    louder: {snr: -9, gain: 9}
"""
STEP_OPTIONS = {"config": "voice.yaml", "data_dir": "raw", "output_dir": "aligned"}


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    """Each recording is 0.5 s of silence, "go 12" for 1 s, and silence again."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "voice.yaml").write_text(VOICE)
    rows = {}
    for key, speaker, condition in (
        ("a1", "ann", ""),
        ("a2", "ann", "loud"),
        ("b1", "bo", ""),
    ):
        soundfile.write(
            f"{key}.wav", np.pad(generate_vowel(), FS // 2) * (3 if condition else 1), FS
        )
        rows[key] = {"wav.scp": f"{key}.wav", "text": "Go 12", "utt2spk": speaker}
        rows[key]["utt2condition"] = condition
    write_tables(tmp_path / "corpus", rows)
    run_sharded_step(
        "format_audio", config="voice.yaml", data_dir="corpus", output_dir="raw"
    )
    run_step(
        "tokenize_transcripts",
        config="voice.yaml",
        data_dirs=["raw"],
        token_list="tokens.txt",
    )
    assert read_table(tmp_path / "raw/tokens")["a1"] == "| ɡ ˌoʊ | t w ˈɛ l v ."
    return tmp_path


def save_textgrid(path, second_word="12"):
    grid = Textgrid()
    words = [(0.5, 0.8, "go"), (1.0, 1.5, second_word)]
    phones = [(0.5, 0.6, "G"), (0.6, 0.8, "OW1"), (0.8, 1.0, "sil"), (1.0, 1.5, "spn")]
    grid.addTier(IntervalTier("Words", words if second_word else words[:1], 0, 2))
    grid.addTier(IntervalTier("Phones", phones, 0, 2))
    path.parent.mkdir(parents=True, exist_ok=True)
    grid.save(str(path), "long_textgrid", includeBlankSpaces=True)


def import_teacher_durations(corpus, line):
    (corpus / "durations").write_text("".join(f"{k} {line}\n" for k in ("a1", "a2", "b1")))
    run_sharded_step("import_durations", **STEP_OPTIONS, source="durations")


def test_import_durations_converts_textgrid_to_trimmed_frames(corpus):
    save_textgrid(corpus / "mfa/ann/a1.TextGrid")
    save_textgrid(corpus / "mfa/ann/a2.TextGrid", second_word="")
    run_sharded_step("import_durations", **STEP_OPTIONS, source="mfa")
    assert read_table(corpus / "aligned/durations") == {
        "a1": "6 10 20 20 10 10 10 10 10 0 17"
    }
    skipped = read_table(corpus / "aligned/left_out")
    assert "differ by 'twelve'" in skipped["a2"] and "no alignment" in skipped["b1"]


@pytest.mark.parametrize("first, last", [(50, 51), (6, 17)], ids=["whole", "trimmed"])
def test_import_durations_converts_teacher_durations(corpus, first, last):
    import_teacher_durations(corpus, f"{first} 10 20 20 10 10 10 10 10 0 {last}")
    assert (
        read_table(corpus / "aligned/durations")["b1"] == "6 10 20 20 10 10 10 10 10 0 17"
    )


@pytest.mark.parametrize(
    "line, cause",
    [
        ("20 " * 10, "10 durations; .* need 11"),
        ("30 " * 11, "sum to 330 frames, .* has 201"),
    ],
)
def test_import_durations_rejects_mismatched_teacher(corpus, line, cause):
    with pytest.raises(SystemExit, match=cause):
        import_teacher_durations(corpus, line)


def test_generate_lombard_data_uses_recorded_condition(corpus):
    import_teacher_durations(corpus, "6 10 20 20 10 10 10 10 10 0 17")
    options = {"config": "voice.yaml", "data_dir": "aligned", "output_dir": "lombard"}
    run_sharded_step("synthesise_lombard", **options)
    rows = read_rows(corpus / "lombard", "wav.scp", "utt2normal")
    assert list(rows) == ["a1-clean", "a1-louder", "a2-loud", "b1-clean", "b1-louder"]
    assert rows["a2-loud"]["utt2normal"] == "a1"
    loud, clean = (
        read_audio(corpus / rows[k]["wav.scp"], FS) for k in ("a2-loud", "a1-clean")
    )
    assert compute_rms_db(loud) - compute_rms_db(clean) == pytest.approx(6, abs=0.05)

    (corpus / "voice.yaml").write_text(VOICE.replace(", recorded: true", ""))
    with pytest.raises(SystemExit, match="a2: the rules have no condition 'loud' with"):
        run_sharded_step("synthesise_lombard", **options)


def test_prepare_data_collects_speaker_ids_and_embeddings(corpus):
    run_step(
        "prepare_data", config="voice.yaml", corpus="kaldi", root="corpus", data_dir="data"
    )
    speakers = Speakers.load(corpus / "data/speakers.yaml")
    assert speakers.build_tts_conf({}) == {"spks": 2}
    assert [speakers.resolve_name(s) for s in (None, "bo", 1, "0")] == [
        "ann",
        "bo",
        "bo",
        "ann",
    ]
    with pytest.raises(InputError, match=r"no speaker 'cy' \(ann, bo\)"):
        speakers.resolve_name("cy")
    with pytest.raises(InputError, match="needs a spembs.scp"):
        speakers.build_tts_conf({"spk_embed_dim": 2})

    for key, vector in ("a1", [1, 0]), ("a2", [3, 0]), ("bo", [0, 1]):
        np.save(key, np.float32(vector))
    (corpus / "corpus/spembs.scp").write_text("a1 a1.npy\na2 a2.npy\nbo bo.npy\n")
    run_step(
        "prepare_data", config="voice.yaml", corpus="kaldi", root="corpus", data_dir="data"
    )
    speakers = Speakers.load(corpus / "data/speakers.yaml")
    assert speakers.embeddings == {"ann": (2, 0), "bo": (0, 1)}
    assert speakers.build_tts_conf({}) == {"spk_embed_dim": 2}


def test_make_noises_reads_directories_of_noises_and_rooms(corpus):
    for directory in ("street", "rooms"):
        (corpus / directory).mkdir()
    for hz, gain in (500, 0.01), (3000, 0.5):
        tone = gain * np.sin(2 * np.pi * hz * np.arange(FS) / FS)
        soundfile.write(f"street/{hz}.flac", tone, FS)
    soundfile.write("rooms/echo.wav", np.r_[0.8, np.zeros(799), 0.3], FS)
    (corpus / "noise.yaml").write_text(
        "{length: 20, train_files: {street: street}, train_rooms: [rooms]}"
    )
    run_step(
        "make_noises",
        config="voice.yaml",
        noise_config="noise.yaml",
        babble_dirs=["raw"],
        output_dir="noise",
    )
    street = load_noises(corpus / "noise/train", FS)["street"].loop
    power = np.abs(np.fft.rfft(street)) ** 2
    assert 0.2 < power[: len(power) // 4].sum() / power.sum() < 0.8
    bank = NoiseBank(corpus / "noise/train", FS, NoiseSampling(room_rate=1))
    room = bank.draw_mixer(0, np.random.default_rng(0)).room
    assert np.flatnonzero(room.response).tolist() == [0, 800]
    assert "street" not in load_noises(corpus / "noise/eval", FS)


def test_validate_setup_lists_every_error(corpus):
    (corpus / "b1.wav").unlink()
    (corpus / "corpus/text").write_text("a1 Go\na2 Go 出口\nb1 Go\n", encoding="utf-8")
    files = {
        "noise": "{}",
        "feedback": "sed: 1",
        "style": "noise_weights: {bable: 2}",
        "decode": "trials: {a: {noise_type: hall}}",
    }
    for name, text in files.items():
        (corpus / f"{name}.yaml").write_text(text)
    with pytest.raises(SystemExit) as stop:
        run_step(
            "validate_setup",
            config="voice.yaml",
            noise_config="noise.yaml",
            feedback_config="feedback.yaml",
            inference_config="decode.yaml",
            filter_config="style.yaml",
            trainer_args="--max_epochs 3",
            device="cuda:99",
            dump_dir="dump",
            corpus="kaldi",
            root="corpus",
        )
    for cause in (
        "sed: unknown",
        "no noise named 'hall'",
        "style.yaml: noise_weights: no noise named bable",
        "max_epochs: unknown",
        "'cuda:99' is not available",
        "b1.wav: no such",
        "a2: the voice cannot",
    ):
        assert cause in stop.value.code
