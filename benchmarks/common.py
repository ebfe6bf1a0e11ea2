"""The configuration and the timing functions that all benchmarks share."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from espnet_lombard.asr import WAV2VEC2_TAG
from espnet_lombard.packaging.packed_model import BUNDLED_VOICE

NOISE, SNR = "babble", -5
ASR_SOURCES = {"wav2vec2": WAV2VEC2_TAG, "small": str(BUNDLED_VOICE)}


@dataclass(frozen=True)
class BenchmarkConfig:
    """The input of a benchmark.

    Attributes:
        texts: The sentences of `--text-file`.
        temp_dir: An empty directory, which is deleted after the benchmark.
        device: A PyTorch device.
    """

    texts: list[str]
    temp_dir: Path
    device: str


def time_call[T](function: Callable[..., T], *args: object) -> tuple[T, float]:
    """Return the result of `function(*args)`, and its wall-clock time in seconds."""
    start = time.perf_counter()
    return function(*args), time.perf_counter() - start


def measure_command(command: Sequence[object]) -> tuple[float, float]:
    """Return the wall-clock time in seconds, and the largest process's peak RSS in GB."""
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if exit_code := os.waitstatus_to_exitcode(status):
        raise RuntimeError(f"{command} failed with exit code {exit_code}")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9
