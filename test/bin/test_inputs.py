import json
import resource
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import soundfile
from helpers.asr_models import pack_asr_model
from helpers.cli import capture_error, list_outputs
from helpers.signals import STEREO_NOISE

from espnet_lombard import InputError
from espnet_lombard.audio.levels import compute_rms_db
from espnet_lombard.bin.cli import main

WITH_NOISE = {
    "speak": "speak Go. -o out.wav --snr 0 --noise",
    "live": "live Go. -o out.wav --noise",
    "evaluate": "evaluate --text-file text --output-dir out --noise",
}
WITH_TEXT_FILE = {
    "speak": "speak --output-dir out --text-file text",
    "live": "live -o out.wav --noise hiss.wav --text-file text",
    "preview": "preview --text-file text",
    "evaluate": "evaluate --output-dir out --text-file text",
}
pytestmark = pytest.mark.usefixtures("input_files")


@contextmanager
def limit_file_size(max_bytes):
    soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (max_bytes, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))


@pytest.mark.parametrize("text", ["", "...", "🙂", "Platform 九", "Go. " * 30_000], ids=len)
def test_all_interfaces_reject_unspeakable_text(text2speech, text):
    for call in (text2speech, lambda text: list(text2speech.live(text, []))):
        with pytest.raises(InputError) as caught:
            call(text)
    for command in ("speak -o out.wav", "live -o out.wav --noise hiss.wav", "preview"):
        assert str(caught.value) in capture_error(*command.split(), text)
    assert not list_outputs()


@pytest.mark.parametrize("command", WITH_TEXT_FILE)
@pytest.mark.parametrize(
    "lines, text_format, cause",
    [
        ("a Go.\na Stop.", "auto", "'a' is used twice"),
        ("../a Go.", "auto", "'../a' may be an id"),
        ("../a Go.", "ids", "'../a' cannot be a file name"),
        ("\n", "auto", "no `<id> <sentence>` line"),
        ("a Caf\udce9.", "auto", "not UTF-8"),
    ],
)
def test_commands_reject_invalid_text_file_without_writing(
    command, lines, text_format, cause
):
    Path("text").write_text(lines, errors="surrogateescape")
    assert cause in capture_error(f"{WITH_TEXT_FILE[command]} --text-format {text_format}")
    assert not list_outputs()


@pytest.mark.parametrize("command", WITH_TEXT_FILE)
def test_commands_list_invalid_line(command):
    Path("text").write_text("a Go.\nb 🙂\n", encoding="utf-8")
    assert "1 item(s) failed:\n  b: " in capture_error(*WITH_TEXT_FILE[command].split())
    assert bool(list_outputs()) == (command in ("speak", "live"))


def test_speak_ignores_bom_crlf_case_and_typography():
    def synthesize_bytes(text, lexicon):
        Path("text").write_bytes(text.encode())
        Path("lexicon").write_bytes(lexicon.encode())
        main([*WITH_TEXT_FILE["speak"].split(), "--lexicon", "lexicon"])
        return Path("out/a.wav").read_bytes()

    plain = synthesize_bytes("a The cafe at Ystrad isn't open.", "Ystrad eastrod")
    saved = "\ufeff\r\na\t The CAFÉ  at Ystrad isn’t open. \r\n\r\n"
    assert synthesize_bytes(saved, "\ufeffYSTRAD \t eastrod\r\n\r\n") == plain
    assert synthesize_bytes(saved, "") != plain


@pytest.mark.parametrize("command", ["speak", "live"])
@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "mp3"])
def test_commands_read_short_stereo_noise_in_each_format(command, suffix):
    subtype = "PCM_24" if suffix in ("wav", "flac") else None
    soundfile.write(f"hall.{suffix}", 2 * STEREO_NOISE[:12000], 48000, subtype)
    main([*WITH_NOISE[command].split(), f"hall.{suffix}"])
    assert compute_rms_db(soundfile.read("out.wav")[0]) > -29


@pytest.mark.parametrize("command", WITH_NOISE)
@pytest.mark.parametrize(
    "name", ["nan.wav", "cut.wav", "cut.flac", "cut.mp3", "cut.ogg", "none.wav"]
)
def test_commands_name_invalid_noise(command, name):
    if name == "nan.wav":
        soundfile.write(name, np.nan * STEREO_NOISE, 48000, "FLOAT")
    elif name != "none.wav":
        soundfile.write(name, STEREO_NOISE, 48000)
        content = Path(name).read_bytes()
        Path(name).write_bytes(content[: len(content) // 3])
    assert f"{name}: " in capture_error(*WITH_NOISE[command].split(), name)
    assert not list_outputs()


def test_speak_rejects_noise_over_four_hours():
    soundfile.write("long.wav", STEREO_NOISE[: 5 * 3600], 1)
    assert "4 hours at most" in capture_error(*WITH_NOISE["speak"].split(), "long.wav")


def test_speak_keeps_level_steady_over_400_words():
    notice = "Please keep your luggage with you until the train arrives. " * 40
    main(["speak", notice, *"-o out.wav --noise pink --snr -10".split()])
    parts = np.array_split(soundfile.read("out.wav")[0], 10)
    assert len(json.loads(Path("out.json").read_text())["sentences"]) == 40
    assert np.ptp(list(map(compute_rms_db, parts))) < 1


@pytest.mark.parametrize("command", ["speak", "live"])
def test_commands_preserve_output_when_disk_is_full(command):
    Path("out.wav").write_text("old")
    with limit_file_size(10_000):
        error = capture_error(*WITH_NOISE[command].split(), "hiss.wav")
    assert "out.wav: cannot be written" in error
    assert list_outputs() == [Path("out.wav")] and Path("out.wav").read_text() == "old"


@pytest.mark.parametrize(
    "change",
    [
        {"frontend": "s3prl"},
        {"postencoder": "hugging_face_transformers"},
        {"frontend": "huggingface", "frontend_conf": {"model": "no local directory"}},
    ],
)
def test_speak_rejects_asr_model_that_downloads_code(tmp_path, change):
    archive = pack_asr_model(tmp_path / "listener", **change)
    command = *WITH_NOISE["speak"].split(), "white", "--listener", str(archive)
    assert "refused" in capture_error(*command)
