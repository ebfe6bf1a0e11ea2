"""Wall-clock time and peak memory of the commands, on small and large inputs."""

import sys
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.common import ASR_SOURCES, NOISE, SNR, BenchmarkConfig, measure_command
from espnet_lombard.data.kaldi import write_table
from espnet_lombard.evaluation.tables import Table

_TEXT = "The next train leaves from platform four."
_REPEAT_COUNT = 3
_LINE_COUNTS = (15, 150)
_SENTENCE_COUNTS = (5, 50)
_NOISE_MINUTES = (6, 60)


def run_benchmark(config: BenchmarkConfig) -> Table:
    """Measure each command in a child process.

    A child's peak RSS starts at its parent's, so this part runs first and loads no model.
    """
    program, temp_dir = Path(sys.executable).with_name("espnet-lombard"), config.temp_dir
    text_path, noise_path = temp_dir / "text", temp_dir / "noise.wav"
    output_args = ["-o", temp_dir / "out.wav"]
    text_args = ["--text-file", text_path, "--text-format", "ids"]
    speak = [program, "speak", "--snr", SNR]
    speak_in_babble = [*speak, "--noise", NOISE]
    baseline = [sys.executable, "-m", "benchmarks.stock"]

    commands: dict[str, list[object]] = {}
    for name, asr_source in ASR_SOURCES.items():
        measure_command([*baseline, "export", temp_dir / name, asr_source])
        title, asr_args = f"One sentence, {name} listener", ["--listener", asr_source]
        commands[f"{title}: stock"] = [*baseline, "speak", temp_dir / name, _TEXT]
        commands[f"{title}: `speak`"] = [*speak_in_babble, _TEXT, *output_args, *asr_args]
    repeats = [list(map(measure_command, commands.values())) for _ in range(_REPEAT_COUNT)]
    results = dict(zip(commands, np.median(repeats, axis=0), strict=True))

    for line_count in _LINE_COUNTS:
        texts = config.texts[:line_count]
        write_table(text_path, {str(index): text for index, text in enumerate(texts)})
        results[f"`speak --text-file`, {line_count} lines"] = measure_command(
            [*speak_in_babble, *text_args, "--output-dir", temp_dir / "out"]
        )
    for sentence_count in _SENTENCE_COUNTS:
        text = " ".join(config.texts[:sentence_count])
        title = f"`speak`, a notice of {len(text.split())} words"
        results[title] = measure_command([*speak_in_babble, text, *output_args])
    sentence_args = [_TEXT, *output_args, "--noise", noise_path]
    for minutes in _NOISE_MINUTES:
        _write_noise(noise_path, minutes)
        title = f"`speak`, {minutes} minutes of 48 kHz stereo noise"
        results[title] = measure_command([*speak, *sentence_args])
    results["`live`, one sentence"] = measure_command([program, "live", *sentence_args])
    title = f"`preview`, {_LINE_COUNTS[-1]} lines"
    results[title] = measure_command([program, "preview", *text_args])
    return [["command", "s", "peak GB"]] + [
        [title, f"{seconds:.1f}", f"{peak_gb:.2f}"]
        for title, (seconds, peak_gb) in results.items()
    ]


def _write_noise(path: Path, minutes: int) -> None:
    """Write 48 kHz stereo white noise in blocks, so that the parent's RSS stays small."""
    with soundfile.SoundFile(path, "w", 48000, 2) as file:
        for minute in range(minutes):
            rng = np.random.default_rng(minute)
            file.write(rng.integers(-999, 999, (60 * 48000, 2), np.int16))
