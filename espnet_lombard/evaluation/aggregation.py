"""Averages of per-utterance scores."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from espnet_lombard.data.kaldi import read_table
from espnet_lombard.evaluation.curves import Curves, compute_equivalent_gain
from espnet_lombard.evaluation.statistics import Values, compute_cer_statistics
from espnet_lombard.evaluation.tables import TrialResults
from espnet_lombard.evaluation.trials import LOOP_SYSTEM, Trial
from espnet_lombard.utils.completion import read_fingerprint

_MEAN_LABEL = "(mean)"


def aggregate_trial(trial: Trial, directory: Path) -> TrialResults:
    """Average the scores in `directory`. The last group covers all of the noises."""
    groups: dict[str, Sequence[str]] = {noise: [noise] for noise in trial.noise_type}
    if len(groups) > 1:
        groups[_MEAN_LABEL] = trial.noise_type
    results: dict[str, dict[str, dict[str, Any]]] = {}
    for label, noises in groups.items():
        scores = {
            system: _read_sentence_scores([directory / noise / system for noise in noises])
            for system in trial.systems
        }
        results[label] = {}
        for system, values in scores.items():
            row = results[label][system] = {"sentences": len(values["gain"])}
            row |= {measure: each.mean().item() for measure, each in values.items()}
            if "cer" in values:
                loop_cer = None if system == LOOP_SYSTEM else scores[LOOP_SYSTEM]["cer"]
                row |= compute_cer_statistics(values["cer"], loop_cer)
        if trial.references:
            _add_equivalent_gains(trial, results[label])
    return results


def _add_equivalent_gains(trial: Trial, rows: dict[str, dict[str, Any]]) -> None:
    references = {"plain": 0.0} | trial.references
    curve = {gain: rows[system]["cer"] for system, gain in references.items()}
    for system, row in rows.items():
        if system not in references and "cer" in row:
            if (gain := compute_equivalent_gain(curve, row["cer"])) is not None:
                row["equivalent_gain"] = gain


def _read_sentence_scores(directories: Sequence[Path]) -> dict[str, Values]:
    """Average each measure over the directories: the sampling unit is the sentence."""
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for directory in directories:
        read_fingerprint(directory)  # It raises an error for an incomplete directory.
        for key, line in read_table(directory / "measures").items():
            for measure, value in json.loads(line).items():
                values[measure][key].append(value)
    return {
        measure: np.array([np.mean(each) for each in by_key.values()])
        for measure, by_key in values.items()
    }


def read_loop_scores(trials: Mapping[str, Trial], score_dir: Path) -> dict[str, Values]:
    """Return the loop's `cer`, `understood` and `confidence` (N,) over all of `trials`."""
    parts = [
        _read_sentence_scores([score_dir / name / noise / LOOP_SYSTEM])
        for name, trial in trials.items()
        for noise in trial.noise_type
    ]
    names = "cer", "understood", "confidence"
    parts = [part for part in parts if set(names) <= set(part)]
    return {name: np.concatenate([[], *(part[name] for part in parts)]) for name in names}


def collect_curves(
    trials: Mapping[str, Trial], results: Mapping[str, TrialResults]
) -> dict[str, Curves]:
    """Return, for each noise, the systems that have a CER at more than one SNR."""
    points: dict[tuple[str, str], dict[Any, float]] = defaultdict(dict)
    for name, trial in trials.items():
        for noise, system in product(trial.noise_type, trial.systems):
            if (
                trial.curve
                and system not in trial.references
                and "cer" in trial.list_measures(system)
            ):
                points[noise, system][trial.snr] = results[name][noise][system]["cer"]
    curves: dict[str, Any] = defaultdict(dict)
    for (noise, system), curve in points.items():
        if len(curve) > 1:
            curves[noise][system] = curve
    return curves
