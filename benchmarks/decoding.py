"""Closed-loop decoding time, against the baseline and one forward pass of wav2vec2."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.common import ASR_SOURCES, NOISE, SNR, BenchmarkConfig, time_call
from benchmarks.stock import StockLoop, export_configs
from espnet_lombard import LombardText2Speech
from espnet_lombard.audio.environment import Environment
from espnet_lombard.audio.levels import Wave, compute_rms_db
from espnet_lombard.evaluation.baselines import synthesize_piper_baseline
from espnet_lombard.evaluation.tables import Table
from espnet_lombard.evaluation.whisper import (
    DEFAULT_WHISPER,
    WhisperTranscriber,
    download_whisper,
)
from espnet_lombard.text.error_rates import compute_error_rates
from espnet_lombard.utils.fingerprint import create_rng

# On a CPU and on a GPU.
_SENTENCE_COUNTS = (16, 128)
_HEADINGS = (
    "listener",
    "loop",
    "s per sentence",
    "passes",
    "gain dB",
    "CER %",
    "speed / stock's",
    "time / one wav2vec2 pass",
)


def run_benchmark(config: BenchmarkConfig) -> Table:
    """Time both loops with each ASR model. The CER is measured in held-out noise."""
    device, texts = config.device, config.texts[: _SENTENCE_COUNTS[config.device != "cpu"]]
    whisper_dir = download_whisper(DEFAULT_WHISPER)
    transcriber = WhisperTranscriber(whisper_dir, config.temp_dir, device=device, window=10)
    voices = {
        name: LombardText2Speech.from_pretrained(listener=source, device=device)
        for name, source in ASR_SOURCES.items()
    }
    wav2vec2 = voices["wav2vec2"]
    environment, fs = wav2vec2.environment(NOISE, SNR), wav2vec2.fs
    adaptation, scoring = (
        [
            Environment(half, environment.profile).randomize_offset(create_rng(index))
            for index in range(len(texts))
        ]
        for half in environment.noise.split_in_half()
    )

    def measure_cer(waves: list[Wave]) -> float:
        pairs = zip(scoring, waves, strict=True)
        mixtures = [each.create_mixer().mix_speech(wave) for each, wave in pairs]
        pairs = zip(texts, transcriber.transcribe_waves(mixtures, fs), strict=True)
        return float(np.mean([compute_error_rates(*pair)[0] for pair in pairs]))

    def run_wav2vec2(waves: list[Wave]) -> None:
        for wave, text in zip(waves, texts, strict=False):
            wav2vec2.asr.score_utterance(
                wave, fs, wav2vec2.frontend.tokenize_utterance(text)
            )

    rows = [list(_HEADINGS)]
    plain_db = np.mean([compute_rms_db(s.wav) for s in wav2vec2.synthesize_batch(texts)])
    for name, text2speech in voices.items():
        stock = StockLoop(export_configs(ASR_SOURCES[name], config.temp_dir / name), device)
        loops = {
            "stock": partial(map, stock),
            "ours, one by one": partial(_synthesize_texts, text2speech, 1),
            "ours, batched": partial(_synthesize_texts, text2speech, len(texts)),
            "ours, batched, `min_confidence=0.9`": partial(
                _synthesize_texts, text2speech, len(texts), min_confidence=0.9
            ),
        }
        seconds = {}
        for system, loop in loops.items():
            list(loop(config.texts[-2:], adaptation[:2]))  # Warm-up.
            results, seconds[system] = time_call(list, loop(texts, adaptation))
            waves, pass_counts = map(list, zip(*results, strict=True))
            wav2vec2_ratio = ""
            if system == "ours, batched":
                run_wav2vec2(waves[:1])
                wav2vec2_ratio = (
                    f"{seconds[system] / time_call(run_wav2vec2, waves)[1]:.2f}"
                )
            rows.append(
                [
                    name,
                    system,
                    f"{seconds[system] / len(texts):.3f}",
                    f"{np.mean(pass_counts):.1f}",
                    f"{np.mean(list(map(compute_rms_db, waves))) - plain_db:.1f}",
                    f"{100 * measure_cer(waves):.1f}",
                    f"{seconds['stock'] / seconds[system]:.1f}",
                    wav2vec2_ratio,
                ]
            )
    synthesize_piper_baseline(config.texts[-1], fs)
    piper_seconds = time_call(lambda: [synthesize_piper_baseline(t, fs) for t in texts])[1]
    return [
        *rows,
        ["", "Piper, plain", f"{piper_seconds / len(texts):.3f}", "1.0", "", "", "", ""],
    ]


def _synthesize_texts(
    text2speech: LombardText2Speech,
    batch_size: int,
    texts: list[str],
    environments: list[Environment],
    **options: object,
) -> Iterator[tuple[Wave, int]]:
    """Yield each waveform (T_wav,) and its number of passes, as `StockLoop` does."""
    for speech in text2speech.synthesize_batch(
        texts, environments, batch_size=batch_size, **options
    ):
        yield speech.wav, len(speech.sentences[0].passes)
