"""The Lombard rules: the gain, pitch shift and tempo for each noise condition."""

from typing import Annotated, Self

import numpy as np
from pydantic import Field, StringConstraints, model_validator

from espnet_lombard.audio.levels import Decibels, Wave, compute_rms_db, scale_to_level
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.settings import Settings

# A name that is safe as a file name.
type Name = Annotated[str, StringConstraints(pattern=r"^[\w+-][\w.+-]*$")]


class Condition(Settings):
    """A noise condition and its rule.

    Attributes:
        snr: SNR of normal speech in dB; None for the clean condition.
        gain: Level change in dB.
        pitch: Pitch shift in cents.
        tempo: Speed ratio.
        recorded: The corpus has recordings of this condition, so SoX does not derive it.
    """

    STORED_NAME = "Condition"

    snr: Decibels | None = None
    gain: Decibels = Field(0.0, ge=0, le=18)
    pitch: float = Field(0.0, ge=-1200, le=1200)
    tempo: float = Field(1.0, ge=0.5, le=2)
    recorded: bool = False

    @property
    def is_gain_only(self) -> bool:
        """Whether the condition differs from the clean one only in level."""
        return self.pitch == 0 and self.tempo == 1 and not self.recorded


class LombardRules(Settings):
    """The conditions of a voice. The defaults are the paper's rules.

    Attributes:
        quiet_snr: The SNR in dB at and above which the gain is zero.
    """

    STORED_NAME = "LombardRules"

    conditions: dict[Name, Condition] = {
        "clean": Condition(),
        "snr0": Condition(snr=0, gain=6, pitch=150, tempo=0.92),
        "snr-10": Condition(snr=-10, gain=10, pitch=250, tempo=0.85),
    }
    quiet_snr: Decibels = 20.0

    @model_validator(mode="after")
    def _validate_conditions(self) -> Self:
        rules = self.conditions.values()
        if [rule for rule in rules if rule.snr is None] != [Condition()]:
            raise ValueError("one condition must have no SNR and leave speech unchanged")
        if any(rule.recorded and (rule.pitch, rule.tempo) != (0, 1) for rule in rules):
            raise ValueError("a condition with `recorded: true` cannot set pitch or tempo")
        snrs = list(self.condition_snrs.values())
        if len(set(snrs)) < len(snrs) or max(snrs) > self.quiet_snr:
            raise ValueError(
                f"the conditions' SNRs must differ and lie below quiet_snr={self.quiet_snr}"
            )
        return self

    @property
    def is_gain_only(self) -> bool:
        """Whether the conditions differ only in level."""
        return all(rule.is_gain_only for rule in self.conditions.values())

    @property
    def condition_names(self) -> list[str]:
        """The conditions in the order of the SNR predictor's classes."""
        return sorted(self.conditions)

    @property
    def clean_condition(self) -> str:
        """The name of the condition without noise."""
        return next(name for name, rule in self.conditions.items() if rule.snr is None)

    @property
    def condition_snrs(self) -> dict[str, Decibels]:
        """Each condition's SNR in dB, with `quiet_snr` for the clean one."""
        return {
            name: self.quiet_snr if rule.snr is None else rule.snr
            for name, rule in self.conditions.items()
        }

    def find_nearest_condition(self, snr: Decibels | None) -> str:
        """Return the name of the condition nearest to `snr` dB. None is no noise."""
        if snr is None:
            return self.clean_condition
        return min(self.conditions, key=lambda name: abs(self.condition_snrs[name] - snr))

    def interpolate_gain(self, snr: Decibels | None) -> Decibels:
        """Return the gain in dB at `snr` dB, linear between the conditions."""
        knots = sorted(
            (knot, self.conditions[name].gain) for name, knot in self.condition_snrs.items()
        )
        return 0.0 if snr is None else float(np.interp(snr, *np.array(knots).T))


def apply_rule(wave: Wave, fs: int, rule: Condition) -> Wave:
    """Change pitch and tempo with SoX, then raise the level by exactly the rule's gain.

    Args:
        wave: Waveform (T_wav,).
        fs: Sampling rate in Hz.
        rule: The condition to derive.

    Returns:
        Waveform (T_wav / rule.tempo,).
    """
    target_db = compute_rms_db(wave) + rule.gain
    if rule.is_gain_only or rule.recorded:
        return scale_to_level(wave, fs, target_db)
    import sox  # The import searches for the SoX program, which inference does not need.

    if sox.NO_SOX:
        raise InputError("SoX is not installed: run `make setup`")
    effects = sox.Transformer()
    effects.set_globals(dither=False, verbosity=1)
    if rule.pitch:
        effects.pitch(rule.pitch / 100)
    if rule.tempo != 1:
        effects.tempo(rule.tempo, audio_type="s")
    # SoX clips silently, so its input gets 12 dB of headroom.
    attenuated = wave * np.float32(0.25 / np.abs(wave).max())
    shifted = effects.build_array(input_array=attenuated, sample_rate_in=fs)
    return scale_to_level(shifted, fs, target_db)
