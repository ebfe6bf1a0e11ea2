"""The noises that clients have uploaded, by the name of their zone."""

import io
import re
from dataclasses import replace

from espnet_lombard.audio.environment import Environment
from espnet_lombard.audio.io import convert_to_mono, open_audio
from espnet_lombard.audio.levels import Decibels
from espnet_lombard.audio.room import Room
from espnet_lombard.inference.text2speech import LombardText2Speech
from espnet_lombard.utils.errors import InputError

_MAX_ZONE_COUNT = 64
_MAX_SECONDS = 60
_MAX_CHANNELS = 2
_FS_RANGE = (8000, 96000)


class ZoneStore:
    """Holds each zone's environment in memory. `room` applies to all of them."""

    def __init__(self, text2speech: LombardText2Speech, room: Room | None) -> None:
        self._text2speech, self._room = text2speech, room
        self.environments: dict[str, Environment] = {}

    def set_zone(
        self, name: str, audio: bytes, snr: Decibels | None, speech_level: Decibels | None
    ) -> None:
        """Create or replace a zone from an audio file's content and one level."""
        if not re.fullmatch(r"[\w.-]{1,64}", name):
            raise InputError("a zone's name has 1 to 64 letters, digits, or _ . -")
        if name not in self.environments and len(self.environments) >= _MAX_ZONE_COUNT:
            raise InputError(f"there are {_MAX_ZONE_COUNT} zones already: delete one")
        if (snr is None) == (speech_level is None):
            raise InputError("give either snr or speech_level")
        with open_audio(io.BytesIO(audio)) as file:
            # A few bytes of compressed audio can hold hours, so the header decides.
            fs, (low, high) = file.samplerate, _FS_RANGE
            if (
                not low <= fs <= high
                or file.channels > _MAX_CHANNELS
                or file.frames > _MAX_SECONDS * fs
            ):
                raise InputError(
                    f"the noise must be mono or stereo, at {low} to {high} Hz, and last "
                    f"{_MAX_SECONDS} s at most"
                )
            samples = convert_to_mono(file.read(dtype="float32"))
        environment = self._text2speech.environment(
            (samples, fs), snr, speech_level=speech_level
        )
        self.environments[name] = replace(environment, room=self._room)
