import json
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import soundfile
from helpers.cli import PROGRAM, capture_error, read_trace, wait_until

from espnet_lombard.bin.cli import main

pytestmark = pytest.mark.usefixtures("temporary_cwd")


def list_group_members(group_id):
    members = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, _, group, *_ = path.read_text().rpartition(")")[2].split()
            members += [path.parent.name] * (int(group) == group_id and state != "Z")
    return members


def test_evaluate_compares_at_equal_power():
    Path("notices").write_text("a Please keep your luggage with you.\n")
    Path("trials.yaml").write_text(
        "trials: {loud: {snr: -5, max_loops: 1, baselines: [plain, volume, piper], "
        "reference_gains: [12], external: {other: wav.scp}, measures: [cer, mcd]}}"
    )
    main(
        [
            "speak",
            "Please keep your luggage with you.",
            "-o",
            "a.wav",
            "--pitch-scale",
            "1.2",
        ]
    )
    Path("wav.scp").write_text("a a.wav\n")
    main(
        "evaluate --text-file notices --output-dir out --config trials.yaml --noise white "
        "--judge openai/whisper-tiny --judge-window 15 --jobs 1 "
        "--reference-scp wav.scp".split()
    )
    results = json.loads(Path("out/score_whisper-tiny/results.json").read_text())
    reference, plain, volume, piper, other, loop = results["trials"]["loud"][
        "white"
    ].values()
    assert reference["gain"] == pytest.approx(12) and reference["cer"] < plain["cer"]
    assert piper["gain"] == pytest.approx(loop["gain"], abs=0.06) and piper["length"] != 1
    assert volume["gain"] == pytest.approx(loop["gain"], abs=0.06)
    assert loop["cer"] < plain["cer"]
    assert other["gain"] == pytest.approx(loop["gain"], abs=0.06)
    assert other["mcd"] < 1 < plain["mcd"] and other["f0_rmse"] < 50 < plain["f0_rmse"]
    score_dir = Path("out/score_whisper-tiny")
    alone, mixed = (
        soundfile.read(score_dir / f"loud/white/loop/{name}/a.wav")[0]
        for name in ("wav", "mixture")
    )
    assert np.std(mixed - alone) == pytest.approx(10 ** (-25 / 20), rel=0.05)
    assert f"loud,white,loop,cer,{loop['cer']}" in (score_dir / "results.csv").read_text()
    assert r"CER \%" in (score_dir / "results.tex").read_text()
    assert results["setup"]["judge_window"] == 15 and results["setup"]["voice"]["model.pth"]


def test_evaluate_locks_directory_and_ends_workers_on_sigterm():
    Path("text").write_text("".join(f"n{index} To Ystrad.\n" for index in range(500)))
    Path("lexicon").write_text("Ystrad ustrad")
    command = (
        "evaluate --text-file text --lexicon lexicon --output-dir out --noise white "
        "--judge openai/whisper-tiny --jobs 1"
    )
    with subprocess.Popen([PROGRAM, *command.split()], process_group=0) as process:
        try:
            wait_until(lambda: any(Path("out").glob("speech/*/*/*/trace/n*.json")))
            assert "out is in use by another run" in capture_error(command)
        finally:
            process.send_signal(signal.SIGTERM)
    wait_until(lambda: not list_group_members(process.pid), timeout=10)
    trace = read_trace(next(Path("out").glob("speech/*/*/*/trace/n*.json")))
    assert trace["sentences"][0]["spoken"] == "to ustrad."
