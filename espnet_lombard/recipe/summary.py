"""Stage 14, over all utterances: RESULTS.md, results.json, curve.png and report.html."""

import hashlib
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from espnet_lombard.data.kaldi import read_rows
from espnet_lombard.evaluation.aggregation import (
    aggregate_trial,
    collect_curves,
    read_loop_scores,
)
from espnet_lombard.evaluation.curves import compute_snr_shifts, plot_curves
from espnet_lombard.evaluation.decoded import DECODED_TABLES, read_decoded
from espnet_lombard.evaluation.gain_curves import (
    average_systems,
    format_gain_comparison,
    plot_gain_curves,
)
from espnet_lombard.evaluation.report import ReportExample, write_report
from espnet_lombard.evaluation.tables import (
    build_numeric_table,
    build_trial_table,
    format_csv,
    format_latex,
    format_markdown,
)
from espnet_lombard.evaluation.trials import LOOP_SYSTEM, TrialCase, load_cases, load_trials
from espnet_lombard.evaluation.verdicts import format_verdicts, measure_verdicts
from espnet_lombard.evaluation.whisper import FULL_WINDOW
from espnet_lombard.packaging.packed_model import read_voice_settings
from espnet_lombard.utils.files import write_bytes, write_json, write_text

_LIBRARIES = ("espnet_lombard", "espnet", "torch", "transformers", "numpy")


def summarize_scores(
    config: Path,
    model_dir: Path,
    noise_dir: Path,
    decode_dir: Path,
    score_dir: Path,
    held_out_dir: Path | None = None,
    asr_dir: Path | None = None,
    whisper_dir: Path | None = None,
    precision: str = "fp32",
    window: int = FULL_WINDOW,
) -> None:
    """Average the scores of the decoding configuration `config`.

    If `held_out_dir` is given, the SNR predictor is also tested on its recordings. The
    parameters after it are recorded in results.json.
    """
    trials, voice = load_trials(config), read_voice_settings(model_dir)
    cases = list(load_cases(config, noise_dir, voice))
    by_trial = {
        name: aggregate_trial(each, score_dir / name) for name, each in trials.items()
    }
    means = {name: list(groups.values())[-1] for name, groups in by_trial.items()}
    results: dict[str, Any] = {"trials": by_trial}
    results["setup"] = {
        "versions": {name: version(name) for name in _LIBRARIES},
        "voice": _describe_model(model_dir),
        "listener": asr_dir and _describe_model(asr_dir),
        "judge": whisper_dir and _describe_model(whisper_dir),
        "judge_name": score_dir.name.removeprefix("score_"),
        "judge_precision": precision,
        "judge_window": window,
        "trials": {name: each.model_dump(mode="json") for name, each in trials.items()},
    }
    notes = []

    if headline := [name for name, trial in trials.items() if trial.headline]:
        cers = results["headline"] = {
            system: float(np.mean([means[name][system]["cer"] for name in headline]))
            for system in means[headline[0]]
            if all("cer" in means[name].get(system, {}) for name in headline)
        }
        notes.append(f"Mean CER over {', '.join(headline)}: {_format_comparison(cers)}.")

    curves = collect_curves(trials, by_trial)
    plot = plot_curves(curves) if curves else None
    (score_dir / "curve.png").unlink(missing_ok=True)
    if plot:
        results["shifts"] = {
            noise: compute_snr_shifts(each) for noise, each in curves.items()
        }
        write_bytes(score_dir / "curve.png", plot)

    (score_dir / "gain_curve.png").unlink(missing_ok=True)
    if selected := {name: means[name] for name in trials if trials[name].gain_curve}:
        points = results["gain_curve"] = average_systems(selected.values())
        notes += format_gain_comparison(points)
        write_bytes(score_dir / "gain_curve.png", plot_gain_curves(points))

    if verdicts := measure_verdicts(**read_loop_scores(trials, score_dir)):
        results["verdicts"] = verdicts
        notes.append(format_verdicts(verdicts))

    if held_out_dir:
        from espnet_lombard.evaluation.snr_accuracy import measure_snr_accuracy

        noises = {case.path.name: case.scoring.noise for case in cases}
        accuracy, mixture_count = measure_snr_accuracy(model_dir, held_out_dir, noises)
        results["snr_accuracy"] = accuracy
        notes.append(
            f"The SNR predictor classified {accuracy:.1%} of {mixture_count} mixtures of "
            "held-out speech correctly."
        )

    tables = {name: build_trial_table(each) for name, each in by_trial.items()}
    sections = [f"## {name}\n\n{format_markdown(table)}" for name, table in tables.items()]
    write_text(score_dir / "RESULTS.md", "\n\n".join([*notes, *sections]) + "\n")
    write_text(score_dir / "results.csv", format_csv(build_numeric_table(by_trial)))
    tabulars = [f"% {name}\n{format_latex(table)}\n" for name, table in tables.items()]
    write_text(score_dir / "results.tex", "\n".join(tabulars))
    write_json(score_dir / "results.json", results)
    examples = [
        _load_first_example(case, decode_dir, voice.fs)
        for case in cases
        if case.path.name == case.trial.noise_type[0]
    ]
    write_report(score_dir / "report.html", examples, tables, notes, plot)


def _describe_model(directory: Path) -> dict[str, str]:
    """Return the SHA-256 of each file of weights, which identifies it on any machine."""
    hashes = {}
    for path in sorted(directory.resolve().rglob("*")):
        if path.suffix in (".pth", ".safetensors"):
            with path.open("rb") as file:
                hashes[path.name] = hashlib.file_digest(file, "sha256").hexdigest()
    return hashes


def _format_comparison(cers: Mapping[str, float]) -> str:
    parts = []
    for system, cer in cers.items():
        has_ratio = cer and system != LOOP_SYSTEM
        ratio = f" (loop / this {cers[LOOP_SYSTEM] / cer:.2f})" if has_ratio else ""
        parts.append(f"{system} {cer:.1%}{ratio}")
    return ", ".join(parts)


def _load_first_example(case: TrialCase, decode_dir: Path, fs: int) -> ReportExample:
    rows = read_rows(decode_dir / "speech" / case.path / LOOP_SYSTEM, *DECODED_TABLES)
    key, row = next(iter(rows.items()))
    speech, plain, trace = read_decoded(row, fs)
    mixer = case.select_segment(case.adaptation, key).create_mixer(len(plain))
    mixtures = mixer.mix_speech(speech), mixer.mix_speech(plain)
    return ReportExample(f"{case.path}: {key}", fs, speech, plain, *mixtures, trace)
