import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile
import torch
from helpers.cli import PROGRAM, capture_error, read_trace
from helpers.signals import FAINT_NOISE, VOICE_FS

from espnet_lombard.bin.cli import main
from espnet_lombard.packaging.packed_model import BUNDLED_VOICE

pytestmark = pytest.mark.usefixtures("temporary_cwd")


def test_speak_adapts_and_keeps_stderr_empty():
    text = "Mind the gap. <script>"
    result = subprocess.run(
        [Path(sys.executable).with_name("espnet-lombard"), "speak", text, "-o", "gap.wav"]
        + "--noise babble --snr 0 --sample-rate 16000 --report gap.html".split(),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert "word check before:" in result.stdout and "word check after:" in result.stdout
    assert "heard" not in result.stdout
    wave, fs = soundfile.read("gap.wav")
    assert fs == 16000 and np.abs(wave).max() < 1
    assert 3 < json.loads(Path("gap.json").read_text())["gain_db"] <= 10.01
    page = Path("gap.html").read_text()
    assert page.count('<audio controls src="data:') == 4
    assert "Word check:" in page and "Transcript:" not in page
    assert "&lt;script&gt;" in page and "<script>" not in page


def test_speak_finishes_valid_lines_of_batch():
    Path("notices").write_text("a Go.\nb 🙂\nc Stop!\n", encoding="utf-8")
    error = capture_error("speak", "--text-file", "notices", "--output-dir", "out")
    assert "b: the voice cannot say" in error
    assert sorted(path.name for path in Path("out").iterdir()) == [
        "a.json",
        "a.wav",
        "c.json",
        "c.wav",
    ]


@pytest.mark.parametrize(
    "options, cause",
    [
        ("--noise white", "--noise and --snr together"),
        ("--noise white --snr loud", "SNR 'loud'"),
        ("--noise hall.wav --snr 0", "hall.wav: no such audio file"),
        ("--noise go.wav --snr 0", "go.wav: is a directory, an input"),
        ("--max-gain-db 30", "max_gain_db"),
        ("--model voice.zip", "voice.zip: no such model"),
        ("--device tpu", "'tpu' is not available"),
    ],
)
def test_speak_rejects_invalid_option_without_writing(options, cause):
    assert cause in capture_error("speak", "Go.", "-o", "go.wav", *options.split())
    assert not any(Path().iterdir())


def test_speak_rejects_truncated_archive():
    archive = Path(shutil.make_archive("voice", "zip", BUNDLED_VOICE))
    archive.write_bytes(archive.read_bytes()[:100_000])
    error = capture_error("speak", "Go.", "-o", "go.wav", "--model", "voice.zip")
    assert "voice.zip: cannot be unpacked" in error


def test_speak_rejects_pickled_object():
    class PickledCall:
        def __reduce__(self):
            return os.mkdir, ("intruded",)

    shutil.copytree(BUNDLED_VOICE, "voice")
    torch.save({"weight": PickledCall()}, "voice/model.pth")
    assert "refused" in capture_error("speak", "Go.", "-o", "go.wav", "--model", "voice")
    assert not Path("intruded").exists()


@pytest.mark.parametrize("content", ['{"text": "mine"}', "[1]", "not JSON", ""])
def test_speak_replaces_only_a_trace(content):
    Path("station.json").write_text(content)
    assert "station.json is not a trace" in capture_error("speak Go. -o station.wav")
    assert Path("station.json").read_text() == content and not Path("station.wav").exists()


def test_speak_names_stale_output_of_failed_line():
    Path("text").write_text("a1 Go.\nb1 Go.")
    main("speak --text-file text --output-dir out".split())
    Path("text").write_text("a1 Stop.\nb1 出口", encoding="utf-8")
    assert "out/b1.wav is stale" in capture_error("speak --text-file text --output-dir out")
    assert read_trace("out/a1.json")["text"] == "Stop."


def test_speak_reads_plain_lines_and_traces_skipped_symbols():
    Path("text").write_text("Never use the lift®. 🙂", encoding="utf-8")
    main("speak --text-file text --text-format lines --output-dir out".split())
    trace = read_trace("out/0001.json")
    assert trace["sentences"][0]["spoken"] == "never use the lift."
    assert trace["skipped_symbols"] == ["®", "🙂"]


def test_speak_accepts_room_without_noise():
    def measure_plain_loss(options):
        main(["speak", "Please stand clear.", *f"-o out.wav {options}".split()])
        trace = read_trace("out.json")
        assert abs(trace["gain_db"]) < 1 and trace["understood"] is not None
        return trace["sentences"][0]["passes"][0]["loss"]

    assert measure_plain_loss("--room 2.5 --room-drr -10") > 2 * measure_plain_loss(
        "--room 2.5"
    )
    assert "requires --room" in capture_error("speak Go. -o out.wav --room-drr 0")


def test_speak_memory_is_independent_of_noise_length():
    def measure_peak_bytes(minutes):
        with soundfile.SoundFile("noise.wav", "w", VOICE_FS, 1) as file:
            for _ in range(6 * minutes):
                file.write(FAINT_NOISE)
        command = [PROGRAM, *"speak Go. -o out.wav --noise noise.wav --snr 0".split()]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss * 1024

    # An hour of float samples takes 318 MB.
    assert measure_peak_bytes(60) - measure_peak_bytes(1) < 150e6


@pytest.mark.usefixtures("temporary_cwd")
def test_speak_exits_with_3_if_required_speech_is_not_understood():
    command = "speak Go. -o out.wav --require-understood"
    assert capture_error(f"{command} --noise white --snr -30") == 3
    trace = read_trace("out.json")
    assert trace["understood"] is False and trace["confidence"] < 0.1
    assert "--noise or --room" in capture_error(command)


@pytest.mark.usefixtures("temporary_cwd")
def test_speak_does_not_import_compiler():
    program = (
        "import sys; from espnet_lombard.bin.cli import main; main(sys.argv[1:]); "
        "sys.exit('torch._dynamo' in sys.modules)"
    )
    arguments = "speak Go. -o out.wav --noise pink --snr 0".split()
    assert subprocess.run([sys.executable, "-c", program, *arguments]).returncode == 0
