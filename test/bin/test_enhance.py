import io
import subprocess
from pathlib import Path

import pytest
import soundfile
from helpers.cli import PROGRAM, capture_error, read_trace
from helpers.signals import FS, generate_vowel

from espnet_lombard.audio.levels import compute_rms_db
from espnet_lombard.bin.cli import main

NOISE = "--noise pink --snr -10"


@pytest.fixture(autouse=True)
def recordings(temporary_cwd):
    Path("in/more").mkdir(parents=True)
    for name in ("in/a.flac", "in/more/b.wav"):
        soundfile.write(name, generate_vowel(), FS)


def test_enhance_mirrors_directory_and_lists_failures():
    Path("in/broken.wav").write_text("not audio")
    assert "broken" in capture_error(f"enhance in --output-dir out {NOISE}")
    assert (
        read_trace("out/more/b.json")["gain_db"] > 9
        and read_trace("out/a.json")["fs"] == FS
    )


def test_enhance_reads_wav_scp():
    Path("wav.scp").write_text("first in/a.flac\n")
    main(f"enhance wav.scp --output-dir out {NOISE} --report out/report.html".split())
    assert read_trace("out/first.json")["understood"] is None


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (f"in/a.flac -o in/a.flac {NOISE}", "an input"),
        (f"in --output-dir in/out {NOISE}", "must be outside"),
        (f"in -o out.wav {NOISE}", "--output-dir"),
        ("in/a.flac -o out.wav", "--noise or --room"),
        (f"in/a.flac -o out.wav {NOISE} --require-understood", "--text"),
    ],
)
def test_enhance_rejects_invalid_options(arguments, cause):
    assert cause in capture_error(f"enhance {arguments}")


def test_enhance_rejects_empty_table():
    Path("wav.scp").touch()
    assert "no `<id> <path>`" in capture_error(f"enhance wav.scp --output-dir out {NOISE}")


def test_speak_pipes_into_enhance():
    command = f"{PROGRAM} speak Go. -o - | {PROGRAM} enhance - -o - {NOISE}"
    output = subprocess.run(command, shell=True, capture_output=True, check=True).stdout
    wave, fs = soundfile.read(io.BytesIO(output), dtype="float32")
    assert fs == 22050 and compute_rms_db(wave) > -25 and not Path("-.json").exists()
