"""The body of a speech request, and the encoding of its response."""

import io
from typing import Literal

import soundfile
from pydantic import BaseModel, ConfigDict, Field

from espnet_lombard.inference.results import Speech

type ResponseFormat = Literal["mp3", "wav", "flac", "opus", "pcm"]

# OpenAI's clients expect this rate in Hz, above all for headerless samples.
RESPONSE_FS = 24000
# The media type, and libsndfile's format and subtype.
_FORMATS = {
    "mp3": ("audio/mpeg", "MP3", None),
    "wav": ("audio/wav", "WAV", "PCM_16"),
    "flac": ("audio/flac", "FLAC", "PCM_16"),
    "opus": ("audio/ogg", "OGG", "OPUS"),
    "pcm": ("audio/pcm", "RAW", "PCM_16"),
}
_ENCODER_BLOCK_SIZE = 1 << 16


class SpeechRequest(BaseModel):
    """OpenAI's request, with fields for the noise. docs/serving.md describes them."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    input: str = Field(min_length=1, max_length=4096)
    model: str | None = None
    voice: str | None = None
    instructions: str | None = None
    response_format: ResponseFormat = "mp3"
    stream_format: Literal["audio"] = "audio"
    speed: float = Field(1.0, ge=0.25, le=4)
    noise: str | None = None
    snr: float | None = None
    zone: str | None = None
    max_gain_db: float | None = Field(None, ge=0)


def encode_speech(speech: Speech, response_format: ResponseFormat) -> tuple[bytes, str]:
    """Return the audio of `speech` in a format, and its media type."""
    media_type, container, subtype = _FORMATS[response_format]
    buffer = io.BytesIO()
    with soundfile.SoundFile(buffer, "w", speech.fs, 1, subtype, format=container) as file:
        for start in range(0, len(speech.wav), _ENCODER_BLOCK_SIZE):
            file.write(speech.wav[start : start + _ENCODER_BLOCK_SIZE])
    return buffer.getvalue(), media_type


def build_headers(speech: Speech) -> dict[str, str]:
    """Return the gain and, if there is one, the verdict."""
    headers = {"X-Gain-Db": f"{speech.gain_db:z.2f}"}
    if speech.confidence is not None:
        headers["X-Understood"] = str(speech.understood).lower()
        headers["X-Confidence"] = f"{speech.confidence:.3f}"
    return headers
