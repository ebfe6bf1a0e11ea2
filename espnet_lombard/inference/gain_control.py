"""Bounds on the gain of each pass, the stop rule and the selection of the result."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from espnet_lombard.audio.levels import (
    NORMAL_LEVEL_DB,
    Decibels,
    Wave,
    apply_gain,
    compute_rms_db,
)
from espnet_lombard.audio.rules import LombardRules
from espnet_lombard.audio.speech_band import filter_speech_band
from espnet_lombard.inference.options import LoopOptions

_CEILING_TOLERANCE_DB: Decibels = 0.1
_MIN_GAIN_STEP_DB: Decibels = 2.0
# Above the threshold, each dB of gain seldom adds more than this to the log-odds.
_LOG_ODDS_PER_DB = 0.25
# A segment of a noise that is set to `quiet_snr` can be this much louder.
_QUIET_TOLERANCE_DB: Decibels = 2.0


def measure_gain(gain_curve: Wave, wave: Wave) -> Decibels:
    """Return the change of power that gains in dB (T_wav,) give to `wave` (T_wav,)."""
    return compute_rms_db(apply_gain(wave, gain_curve)) - compute_rms_db(wave)


@dataclass(frozen=True)
class GainRange:
    """Bounds on the power of a pass, in dB over plain speech."""

    min_db: Decibels
    max_db: Decibels

    def clip_gain(self, gain_db: Decibels) -> Decibels:
        """Return the value in the range that is nearest to `gain_db`."""
        return min(max(gain_db, self.min_db), self.max_db)

    def constrain_curve(self, gain_curve: Wave, wave: Wave) -> Wave:
        """Shift per-sample gains in dB (T_wav,) so that `wave` (T_wav,) is in the range."""
        gain_db = measure_gain(gain_curve, wave)
        return gain_curve + (self.clip_gain(gain_db) - gain_db)


@dataclass(frozen=True)
class NoiseMeasurement:
    """The noise during one sentence, against normal speech.

    Attributes:
        snr: SNR in the speech band in dB; None without noise.
        is_quiet: Whether the noise, over all frequencies, is too weak to justify gain.
    """

    snr: Decibels | None
    is_quiet: bool


def measure_noise(noise: Wave, fs: int, rules: LombardRules) -> NoiseMeasurement:
    """Measure a noise segment (T_wav,) at `fs` Hz."""
    snr = (
        NORMAL_LEVEL_DB - compute_rms_db(filter_speech_band(noise, fs))
        if noise.any()
        else None
    )
    is_quiet = (
        NORMAL_LEVEL_DB - compute_rms_db(noise) >= rules.quiet_snr - _QUIET_TOLERANCE_DB
    )
    return NoiseMeasurement(snr, is_quiet)


@dataclass(frozen=True)
class PassOutcome:
    """The values of a scored pass that control the loop.

    Attributes:
        gain_db: Power over plain speech.
        loss: ASR loss in nats per token.
        understood: Whether its confidence reached `min_confidence`.
        is_saturated: Whether its confidence would be no higher without the noise.
        surplus: The log-odds of its confidence over those of `min_confidence`.
    """

    gain_db: Decibels
    loss: float
    understood: bool
    is_saturated: bool = False
    surplus: float = math.inf

    @property
    def is_sufficient(self) -> bool:
        """Whether more gain has no use."""
        return self.understood or self.is_saturated

    @property
    def min_gain_db(self) -> Decibels:
        """The gain down to which the pass is expected to stay understood."""
        return self.gain_db - max(self.surplus, 0) / _LOG_ODDS_PER_DB

    def is_at_ceiling(self, ceiling_db: Decibels) -> bool:
        """Return whether the pass has all of the gain that `ceiling_db` permits."""
        return self.gain_db > ceiling_db - _CEILING_TOLERANCE_DB


def compute_gain_range(
    outcomes: Sequence[PassOutcome],
    required_db: Decibels,
    ceiling_db: Decibels,
    options: LoopOptions,
) -> GainRange:
    """Return the bounds for the pass after `outcomes`.

    They lie above each adapted pass that was insufficient, and below each sufficient one
    by no more than its surplus of confidence permits.

    Args:
        outcomes: The passes so far, from pass 0.
        required_db: The least gain while no pass is sufficient.
        ceiling_db: The highest gain that a pass may have.
    """
    adapted, remaining_count = outcomes[1:], options.max_loops + 1 - len(outcomes)
    sufficient_db = [each.gain_db for each in adapted if each.is_sufficient]
    insufficient_db = [each.gain_db for each in adapted if not each.is_sufficient]
    min_db = max(insufficient_db, default=-_MIN_GAIN_STEP_DB) + _MIN_GAIN_STEP_DB
    min_db = max([min_db, *(each.min_gain_db for each in adapted if each.understood)])
    if not sufficient_db and not outcomes[-1].understood:
        is_last_chance = remaining_count == 1 or _has_stalled(outcomes, options.loss_tol)
        min_db = ceiling_db if is_last_chance else max(min_db, required_db)
    max_db = float(np.clip(min(sufficient_db, default=ceiling_db), 0, ceiling_db))
    return GainRange(min(min_db, max_db), max_db)


def _has_stalled(outcomes: Sequence[PassOutcome], loss_tol: float | None) -> bool:
    if loss_tol is None or len(outcomes) < 2:
        return False
    return outcomes[-2].loss - outcomes[-1].loss < loss_tol


def should_stop(
    outcomes: Sequence[PassOutcome],
    next_db: Decibels,
    is_clean: bool,
    ceiling_db: Decibels,
    options: LoopOptions,
) -> bool:
    """Return whether the loop ends after `outcomes`.

    Args:
        outcomes: The passes so far, from pass 0.
        next_db: The gain that another pass would have.
        is_clean: Whether the noise belongs to the clean condition. Only then can pass 0 end
            the loop, since it can be understood by chance in one noise segment.
        ceiling_db: The highest gain that a pass may have.
    """
    last = outcomes[-1]
    if len(outcomes) > options.max_loops:
        return True
    if options.loss_tol is None:
        return False
    if len(outcomes) == 1:
        return last.understood and is_clean
    if options.gain_rule:
        return True
    if sufficient_db := [each.gain_db for each in outcomes[1:] if each.is_sufficient]:
        return min(sufficient_db) - next_db < _MIN_GAIN_STEP_DB
    return last.is_at_ceiling(ceiling_db)


def select_pass(
    outcomes: Sequence[PassOutcome], ceiling_db: Decibels, options: LoopOptions
) -> int:
    """Return the index of the pass to output.

    With `select_best`, it is the weakest adapted pass that is understood; or else pass 0 if
    that is understood; or else the weakest saturated one; or else the one with the lowest
    loss at the ceiling. In loud noise, a weaker pass would have a lower loss by chance.
    """
    indices = range(len(outcomes))
    if not options.select_best or options.gain_rule:
        return indices[-1]
    for candidates in (
        [index for index in indices[1:] if outcomes[index].understood],
        [index for index in indices if outcomes[index].understood],
        [index for index in indices if outcomes[index].is_saturated],
    ):
        if candidates:
            return min(candidates, key=lambda index: outcomes[index].gain_db)
    candidates = [i for i in indices[1:] if outcomes[i].is_at_ceiling(ceiling_db)]
    return min(candidates, key=lambda index: outcomes[index].loss, default=indices[-1])


def estimate_needed_gain(chosen: PassOutcome, predicted_db: Decibels) -> Decibels:
    """Return the gain that a sentence needs, which may be negative or above the ceiling.

    Args:
        chosen: The selected pass.
        predicted_db: The model's last prediction, before any bounds.
    """
    if not chosen.is_sufficient:
        return max(chosen.gain_db, predicted_db)
    return chosen.min_gain_db if chosen.gain_db < _CEILING_TOLERANCE_DB else chosen.gain_db
