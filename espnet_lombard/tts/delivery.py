"""The caller's control over prosody, independent of the noise."""

from dataclasses import dataclass

from pydantic import Field

from espnet_lombard.features.frames import Durations, Frames
from espnet_lombard.utils.settings import Settings


class SynthesisOptions(Settings):
    """Options of a single synthesis.

    Attributes:
        duration_scale: Factor on the durations.
        pitch_scale: Factor on F0.
        energy_scale: Factor on the model's energy input. It does not change the level.
        sharpen: Strength of the contrast enhancement before the vocoder.
        speaker: A name or an id; None is the first speaker.
        speaker_embedding: Replaces the speaker's mean embedding.
        output_fs: Sampling rate of the output in Hz; None is the voice's.
    """

    duration_scale: float = Field(1.0, ge=0.25, le=4)
    pitch_scale: float = Field(1.0, ge=0.5, le=2)
    energy_scale: float = Field(1.0, ge=0.25, le=4)
    sharpen: float = Field(0.3, ge=0, le=2)
    speaker: int | str | None = None
    speaker_embedding: tuple[float, ...] | None = None
    output_fs: int | None = Field(None, ge=8000, le=192_000)


@dataclass(frozen=True)
class Teacher:
    """Prosody for teacher forcing, as stage 7 stores it. T_text counts the end token.

    Attributes:
        durations: Frames per token (T_text,).
        pitch: Mean log F0 per token (T_text,).
        energy: Mean energy per token (T_text,).
    """

    durations: Durations
    pitch: Frames
    energy: Frames
