"""The decoding configuration: named trials of noises, SNRs and loop options."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, PositiveFloat, field_validator, model_validator

from espnet_lombard.audio.environment import Environment, parse_snr_profile
from espnet_lombard.audio.levels import Decibels
from espnet_lombard.audio.room import load_optional_room
from espnet_lombard.audio.rules import Name
from espnet_lombard.data.noise_bank import load_noises
from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.inference.options import LoopOptions
from espnet_lombard.utils.errors import InputError, prefix_errors
from espnet_lombard.utils.fingerprint import create_rng
from espnet_lombard.utils.settings import Settings

LOOP_SYSTEM = "loop"
BASELINES = ("plain", "volume", "paper", "ssdrc")
# It is no default, since it needs a download and speaks only English.
PIPER_BASELINE = "piper"

type Measure = Literal["cer", "estoi", "haspi", "p808", "dnsmos", "mcd", "effort"]


class Trial(LoopOptions):
    """An evaluation condition. docs/evaluation.md describes its YAML keys."""

    noise_type: tuple[Name, ...] = Field(("white",), min_length=1)
    snr: float | str | list[list[float | str | None]] | None = None
    room: float | str | None = None
    room_drr: float | None = None
    seed: int = 0
    use_teacher_forcing: bool = False
    max_utts: int = Field(0, ge=0)
    skip_utts: int = Field(0, ge=0)
    ablations: dict[Name, dict[str, Any]] = {}
    baselines: tuple[Literal["plain", "volume", "paper", "ssdrc", "piper"], ...] = (
        "plain",
    )
    external: dict[Name, Path] = {}
    reference_gains: tuple[PositiveFloat, ...] = ()
    systems_without_cer: tuple[Name, ...] = Field((), alias="unjudged")
    level_matching: Literal["power", "energy", "none"] = Field("power", alias="equalise")
    measures: tuple[Measure, ...] = ("cer",)
    headline: bool = False
    curve: bool = False
    gain_curve: bool = False

    @field_validator("noise_type", mode="before")
    @classmethod
    def _wrap_single_noise(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value

    @model_validator(mode="after")
    def _validate_systems(self) -> Self:
        if shared := self.ablations.keys() & self.external.keys():
            raise ValueError(f"{shared.pop()} is both an ablation and an external system")
        if reserved := {*self.ablations, *self.external} & {
            LOOP_SYSTEM,
            PIPER_BASELINE,
            *BASELINES,
            *self.references,
        }:
            raise ValueError(f"a system of your own cannot be named {reserved.pop()}")
        if (self.curve or self.gain_curve or self.headline) and "cer" not in self.measures:
            raise ValueError(
                "`curve`, `gain_curve` and `headline` require the measure `cer`"
            )
        if self.references and not (
            "plain" in self.baselines and "cer" in self.list_measures("plain")
        ):
            raise ValueError("`reference_gains` requires the `cer` of the baseline `plain`")
        if self.curve and not isinstance(self.snr, float):
            raise ValueError(f"`curve` requires an SNR in dB, got {self.snr}")
        if unknown := set(self.systems_without_cer) - set(self.systems[:-1]):
            raise ValueError(f"unjudged: no baseline or ablation named {unknown.pop()}")
        self.build_loop_options()
        return self

    def build_loop_options(self) -> dict[str, LoopOptions]:
        """Return the options of the loop itself, and of each ablation."""
        options = LoopOptions.parse(self.model_dump(include=set(LoopOptions.model_fields)))
        return {LOOP_SYSTEM: options} | {
            name: options.replace_values(**each) for name, each in self.ablations.items()
        }

    def select_items[T](self, items: Mapping[str, T]) -> dict[str, T]:
        """Return the utterances of this trial."""
        selected = list(items.items())[self.skip_utts :][: self.max_utts or None]
        if not selected:
            raise InputError(f"skip_utts must be below {len(items)}, got {self.skip_utts}")
        return dict(selected)

    def list_measures(self, system: str) -> list[str]:
        """Return the measures that apply to `system`."""
        if system in self.references:
            return ["cer"]
        has_cer = system not in self.systems_without_cer
        return [measure for measure in self.measures if measure != "cer" or has_cer]

    @property
    def references(self) -> dict[str, Decibels]:
        """The name and the gain of each amplified version of plain speech."""
        return {f"plain+{gain:g}dB": gain for gain in sorted(self.reference_gains)}

    @property
    def systems(self) -> list[str]:
        """The references, baselines, external systems and ablations, and the loop."""
        return [
            *self.references,
            *self.baselines,
            *self.external,
            *self.ablations,
            LOOP_SYSTEM,
        ]


class _DecodingConfig(Settings):
    defaults: dict[str, Any] = {}
    trials: dict[Name, dict[str, Any]] = Field(min_length=1)


def load_trials(path: Path) -> dict[str, Trial]:
    """Read a decoding configuration."""
    config, trials = _DecodingConfig.load(path), {}
    for name, values in config.trials.items():
        with prefix_errors(f"{path}: {name}"):
            trials[name] = Trial.parse(config.defaults | values)
    return trials


@dataclass(frozen=True)
class TrialCase:
    """One trial in one noise.

    Attributes:
        trial: The trial.
        path: Its subdirectory, under those of the speech and of the scores.
        adaptation: The half of the noise that the loop adapts to.
        scoring: The half in which the result is scored.
    """

    trial: Trial
    path: Path
    adaptation: Environment
    scoring: Environment

    def select_segment(self, half: Environment, key: str) -> Environment:
        """Return `half` at an offset that depends only on the seed and the utterance id."""
        return half.randomize_offset(create_rng(self.trial.seed, key))


def load_cases(config: Path, noise_dir: Path, voice: VoiceSettings) -> Iterator[TrialCase]:
    """Yield each trial of `config` in each of its noises from `noise_dir`."""
    noises = load_noises(noise_dir, voice.fs)
    split_noise = cache(lambda name: noises[name].split_in_half())
    for name, trial in load_trials(config).items():
        with prefix_errors(f"{config}: {name}"):
            if unknown := [noise for noise in trial.noise_type if noise not in noises]:
                raise InputError(f"no noise named '{unknown[0]}' among {', '.join(noises)}")
            profile = parse_snr_profile(trial.snr, voice.rules)
            room = load_optional_room(trial.room, voice.fs, trial.room_drr)
        for noise in trial.noise_type:
            halves = (Environment(half, profile, room) for half in split_noise(noise))
            yield TrialCase(trial, Path(name, noise), *halves)
