"""The audio that is scored: a system's speech at the loop's power, in held-out noise."""

from pathlib import Path
from typing import Any, NamedTuple

from espnet_lombard.audio.io import read_audio
from espnet_lombard.audio.levels import Wave, apply_gain
from espnet_lombard.data.kaldi import Row
from espnet_lombard.evaluation.baselines import (
    apply_baseline,
    match_loop_level,
    synthesize_piper_baseline,
)
from espnet_lombard.evaluation.decoded import read_decoded
from espnet_lombard.evaluation.trials import LOOP_SYSTEM, PIPER_BASELINE, TrialCase
from espnet_lombard.utils.errors import InputError


class Stimulus(NamedTuple):
    """One utterance of one system.

    Attributes:
        wave: The system's speech (T_wav,).
        mixture: That speech in the room and the noise (T_wav,).
        plain: The plain speech (T_plain,).
        trace: The trace of the loop or the ablation.
    """

    wave: Wave
    mixture: Wave
    plain: Wave
    trace: dict[str, Any]


def build_stimulus(
    case: TrialCase, system: str, key: str, loop_row: Row, system_row: Row
) -> Stimulus:
    """Build the utterance `key` of `system`.

    Args:
        case: The trial and the noise.
        system: One of the trial's systems.
        key: The utterance id, which selects the noise segment.
        loop_row: The loop's decoded files.
        system_row: Those of an ablation, or else the loop's. For an external system, it
            also has `external.scp`.
    """
    trial, fs = case.trial, case.scoring.noise.fs
    wave, plain, trace = read_decoded(system_row, fs)
    if system in trial.references:
        wave = apply_gain(plain, trial.references[system])
    elif system in trial.external:
        if "external.scp" not in system_row:
            raise InputError(f"{trial.external[system]} has no line for it")
        wave = read_audio(Path(system_row["external.scp"]), fs)
    elif system == PIPER_BASELINE:
        wave = synthesize_piper_baseline(system_row["text"], fs)
    elif system in trial.baselines:
        wave = apply_baseline(system, plain, fs, case.scoring.profile)
    keeps_level = trial.level_matching == "none" and system in trial.ablations
    if not keeps_level and system not in ("plain", LOOP_SYSTEM, *trial.references):
        loop = read_audio(Path(loop_row["wav.scp"]), fs)
        wave = match_loop_level(wave, loop, plain, fs, trial.level_matching)
    mixer = case.select_segment(case.scoring, key).create_mixer(len(plain))
    return Stimulus(wave, mixer.mix_speech(wave), plain, trace)
