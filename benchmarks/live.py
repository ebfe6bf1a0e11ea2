"""Live mode: first-audio latency, response to an SNR step, and sensitivity to echo."""

import time
from collections.abc import Iterator
from itertools import product

import numpy as np
from scipy.signal import fftconvolve

from benchmarks.common import BenchmarkConfig
from espnet_lombard import LombardText2Speech
from espnet_lombard.audio.levels import (
    Decibels,
    Seconds,
    Wave,
    compute_rms_db,
    db_to_amplitude,
)
from espnet_lombard.audio.room import load_room
from espnet_lombard.evaluation.tables import Table
from espnet_lombard.inference.streaming import CHUNK_DURATION

_SENTENCE_COUNT = 10
_STEP_TIME: Seconds = 4.0
_SETTLING_TIME: Seconds = 0.5


def run_benchmark(config: BenchmarkConfig) -> Table:
    """Return the median and the maximum of each measure."""
    text2speech = LombardText2Speech.from_pretrained(device=config.device)
    fs, rows = text2speech.fs, [["measure", "median", "worst"]]

    def add_row(title: str, values: list[float], format_spec: str = ".1f") -> None:
        statistics = np.median(values), max(values)
        rows.append([title, *(format(each, format_spec) for each in statistics)])

    _measure_delays(text2speech, config.texts[:1])  # Warm-up.
    sentences = config.texts[:_SENTENCE_COUNT]
    world = LombardText2Speech.from_pretrained(vocoder="world", max_loops=0)
    for title, voice, texts in (
        ("sentences", text2speech, sentences),
        ('"Go."', text2speech, ["Go."] * 5),
        ("sentences, `--vocoder world --max-loops 0`", world, sentences),
    ):
        delays = [_measure_delays(voice, [text], first_only=True)[0] for text in texts]
        add_row(f"ms to the first audio, {title}", delays, ".0f")
    delays = _measure_delays(text2speech, sentences)[1:]
    add_row(f"ms by which a later chunk is late, of {len(delays)}", delays, ".0f")

    paragraphs = [" ".join(config.texts[start : start + 4]) for start in range(0, 12, 4)]
    cases = list(product(enumerate(paragraphs), ("pink", "babble")))
    for initial_snr, final_snr in ((10, -5), (-5, 10)):
        errors_db = [
            _measure_step_error(text2speech, text, noise_name, initial_snr, final_snr, seed)
            for (seed, text), noise_name in cases
        ]
        step = f"{initial_snr:+} to {final_snr:+} dB SNR"
        add_row(f"dB from the final level, {_SETTLING_TIME} s after {step}", errors_db)

    echo_responses = {
        "direct, 0.1 s late": np.pad([1.0], (fs // 10, 0)),
        "through a room (0.6 s)": load_room(0.6, fs).response,
    }
    for title, response in echo_responses.items():
        shifts_db = []
        for ((seed, text), noise_name), snr in product(cases[:2], (40, 10, 0)):
            mixer = text2speech.environment(noise_name, snr, seed).create_mixer()
            noise = mixer.render_noise(30 * fs)
            without_echo, with_echo = (
                _synthesize_stream(text2speech, text, noise, scale * response)
                for scale in (0, db_to_amplitude(-6))
            )
            shifts_db.append(abs(compute_rms_db(with_echo) - compute_rms_db(without_echo)))
        add_row(f"dB that an echo of -6 dB moves the level: {title}", shifts_db)
    return rows


def _measure_delays(
    text2speech: LombardText2Speech, texts: list[str], first_only: bool = False
) -> list[float]:
    """Return the ms to the first audio, and those by which each later chunk is late.

    The microphone delivers its input in real time, and playback starts with that audio.
    """
    chunk_size = round(CHUNK_DURATION * text2speech.fs)
    mixer = text2speech.environment("babble", -5).create_mixer()
    blocks = mixer.render_noise(1500 * chunk_size).reshape(-1, chunk_size)
    start = time.perf_counter()

    def read_microphone() -> Iterator[Wave]:
        for index, block in enumerate(blocks, 1):
            time.sleep(max(start + index * CHUNK_DURATION - time.perf_counter(), 0))
            yield block

    times = []
    for chunk in text2speech.live(texts, read_microphone()):
        if times or chunk.any():
            times.append(time.perf_counter())
            if first_only:
                break
    deadlines = times[0] + CHUNK_DURATION * np.arange(1, len(times))
    return [
        1000 * each for each in (times[0] - start, *(times[1:] - deadlines).clip(min=0))
    ]


def _measure_step_error(
    text2speech: LombardText2Speech,
    text: str,
    noise_name: str,
    initial_snr: Decibels,
    final_snr: Decibels,
    seed: int,
) -> Decibels:
    """Return the gain's distance from its final value, `_SETTLING_TIME` after an SNR step.

    The filter and prosody adaptation are off, so the output is plain speech times the gain.
    """
    fs, options = text2speech.fs, {"style_depth": 0, "max_loops": 0, "max_gain_db": 18}
    profile = [[0, initial_snr], [0.5, final_snr]]
    environment = text2speech.environment(noise_name, profile, seed)
    noise = environment.create_mixer(round(2 * _STEP_TIME * fs)).render_noise(30 * fs)
    adapted, plain = (
        _synthesize_stream(text2speech, text, scale * noise, np.zeros(1), **options)
        for scale in (1, 0)
    )
    start = round((_STEP_TIME + _SETTLING_TIME) * fs)
    start += int(np.flatnonzero(plain[start:])[0])  # Skip a pause between sentences.
    settled_db, final_db = (
        compute_rms_db(adapted[span]) - compute_rms_db(plain[span])
        for span in (
            slice(start, start + round(CHUNK_DURATION * fs)),
            slice(start + fs, None),
        )
    )
    return abs(settled_db - final_db)


def _synthesize_stream(
    text2speech: LombardText2Speech,
    text: str,
    noise: Wave,
    echo_response: np.ndarray,
    **options: object,
) -> Wave:
    """Run live mode with a microphone signal of `noise` plus the echo of the output.

    Args:
        text2speech: The voice.
        text: The text.
        noise: The noise at the microphone (T_noise,).
        echo_response: Impulse response from the loudspeaker to the microphone (T_rir,).
        **options: Fields of `LoopOptions`.

    Returns:
        The output waveform (T_wav,).
    """
    mixture, chunk_size = noise.copy(), round(CHUNK_DURATION * text2speech.fs)
    starts, chunks = range(0, len(mixture), chunk_size), []
    blocks = (mixture[start : start + chunk_size] for start in starts)
    for index, chunk in enumerate(text2speech.live(text, blocks, **options)):
        echo = fftconvolve(chunk, echo_response)
        mixture[index * chunk_size :][: len(echo)] += echo
        chunks.append(chunk)
    return np.concatenate(chunks)
