"""Stage 14, per utterance: every system at the same power, in a held-out noise segment."""

import json
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from espnet_lombard.audio.io import read_audio, write_audio
from espnet_lombard.audio.levels import compute_rms_db
from espnet_lombard.data.kaldi import Row, read_audio_table, read_rows
from espnet_lombard.data.shards import Job, process_items
from espnet_lombard.evaluation.acoustics import (
    measure_acoustic_changes,
    measure_convergence,
)
from espnet_lombard.evaluation.baselines import download_piper_baseline
from espnet_lombard.evaluation.decoded import DECODED_TABLES
from espnet_lombard.evaluation.distortion import measure_distortion
from espnet_lombard.evaluation.quality import Dnsmos, compute_estoi, compute_haspi
from espnet_lombard.evaluation.stimuli import Stimulus, build_stimulus
from espnet_lombard.evaluation.trials import (
    LOOP_SYSTEM,
    PIPER_BASELINE,
    TrialCase,
    load_cases,
    load_trials,
)
from espnet_lombard.evaluation.whisper import (
    FULL_WINDOW,
    WhisperTranscriber,
    download_whisper,
)
from espnet_lombard.packaging.packed_model import read_voice_settings
from espnet_lombard.text.error_rates import compute_error_rates
from espnet_lombard.utils.completion import read_fingerprint
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.files import create_symlink, get_file_identity

# Part of each result's fingerprint. Increment it when the outputs of scoring change.
_SCORING_REVISION = 1


def fetch_whisper(source: str, output_dir: Path) -> None:
    """Download a Whisper model, and link it as `output_dir` for the jobs."""
    create_symlink(output_dir, download_whisper(source))


def prepare_scoring(config: Path) -> None:
    """Download or check what the trials of `config` need, other than Whisper."""
    trials = load_trials(config).values()
    for path in (path for trial in trials for path in trial.external.values()):
        read_audio_table(path)
    if any(PIPER_BASELINE in trial.baselines for trial in trials):
        download_piper_baseline()
    if any("haspi" in trial.measures for trial in trials) and not find_spec("clarity"):
        raise InputError(f"{config}: the measure haspi needs the package's `haspi` extra")


def score_systems(
    config: Path,
    model_dir: Path,
    noise_dir: Path,
    decode_dir: Path,
    whisper_dir: Path,
    score_dir: Path,
    precision: str = "fp32",
    window: int = FULL_WINDOW,
    device: str = "cpu",
    reference_scp: Path | None = None,
    job: Job | None = None,
) -> None:
    """Write `score_dir/<trial>/<noise>/<system>` for the trials of `config`.

    `reference_scp` lists recordings of the texts, for the measure `mcd`.
    """
    recordings = read_audio_table(reference_scp) if reference_scp else {}
    voice = read_voice_settings(model_dir)
    fs, load_dnsmos = voice.fs, cache(Dnsmos)
    whisper = WhisperTranscriber(
        whisper_dir, score_dir / "transcripts", precision, device, voice.language, window
    )

    prefetched: dict[str, Stimulus] = {}

    def transcribe_batch(
        case: TrialCase, system: str, items: dict[str, tuple[Row, Row]]
    ) -> None:
        prefetched.clear()
        if "cer" in case.trial.list_measures(system):
            for key, rows in items.items():
                prefetched[key] = build_stimulus(case, system, key, *rows)
            whisper.transcribe_waves([each.mixture for each in prefetched.values()], fs)

    def score_utterance(
        case: TrialCase, system: str, key: str, rows: tuple[Row, Row]
    ) -> Row:
        measures = case.trial.list_measures(system)
        stimulus = prefetched.get(key) or build_stimulus(case, system, key, *rows)
        wave, mixture, plain, trace = stimulus
        scores: dict[str, Any] = {}
        tables: Row = {"text": rows[1]["text"]}
        for name, audio in (("wav", wave), ("mixture", mixture)):
            path = score_dir / case.path / system / name / f"{key}.wav"
            write_audio(path, audio, fs, "FLOAT")
            tables[f"{name}.scp"] = str(path)
        if system == LOOP_SYSTEM or system in case.trial.ablations:
            scores["passes"] = np.mean([len(each["passes"]) for each in trace["sentences"]])
            if trace.get("confidence") is not None:
                scores |= {
                    name: float(trace[name]) for name in ("understood", "confidence")
                }
            scores |= measure_convergence(trace) if "effort" in measures else {}
        scores["gain"] = compute_rms_db(wave) - compute_rms_db(plain)
        scores["length"] = len(wave) / len(plain)
        if "cer" in measures:
            tables["hyp"] = whisper.transcribe_waves([mixture], fs)[0]
            scores["cer"], scores["wer"] = compute_error_rates(
                rows[1]["text"], tables["hyp"], voice.language
            )
        if "estoi" in measures and (estoi := compute_estoi(wave, mixture, fs)) is not None:
            scores["estoi"] = estoi
        if "haspi" in measures:
            scores["haspi"] = compute_haspi(wave, mixture, fs)
        if "p808" in measures:
            scores["p808"] = load_dnsmos().predict_p808(wave, fs)
        if "dnsmos" in measures:
            scores["dnsmos"] = load_dnsmos().predict_overall(wave, fs)
        if "mcd" in measures and key in recordings:
            scores |= measure_distortion(wave, read_audio(recordings[key], fs), fs)
        if "effort" in measures:
            scores |= measure_acoustic_changes(wave, plain, fs)
        return tables | {"measures": json.dumps(scores)}

    for case in load_cases(config, noise_dir, voice):
        trial = case.trial
        for system in trial.systems:
            names = LOOP_SYSTEM, system if system in trial.ablations else LOOP_SYSTEM
            directories = [decode_dir / "speech" / case.path / name for name in names]
            inputs = list(map(read_fingerprint, directories))
            loop_rows, system_rows = (
                read_rows(each, *DECODED_TABLES) for each in directories
            )
            audio_paths = (
                read_audio_table(trial.external[system]) if system in trial.external else {}
            )
            for key in audio_paths.keys() & system_rows.keys():
                system_rows[key]["external.scp"] = str(audio_paths[key])
            references = recordings if "mcd" in trial.measures else {}
            inputs += [
                str(get_file_identity(path))
                for path in (*audio_paths.values(), *references.values())
                if path.is_file()
            ]
            process_items(
                {key: (loop_rows[key], system_rows[key]) for key in loop_rows},
                partial(score_utterance, case, system),
                score_dir / case.path / system,
                (
                    inputs,
                    trial.list_measures(system),
                    trial.level_matching,
                    whisper.fingerprint,
                    _SCORING_REVISION,
                ),
                job,
                prefetch_items=partial(transcribe_batch, case, system),
            )
