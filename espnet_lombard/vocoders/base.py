"""The interface of a vocoder."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

from espnet_lombard.audio.levels import Wave
from espnet_lombard.features.frames import Frames


class Vocoder(ABC):
    """A deterministic vocoder, so that no pass of the loop is selected by chance.

    Attributes:
        name: Identifies it in the trace.
        pitch_scale_range: The factors on the predicted F0 that its output follows.
    """

    name: str
    pitch_scale_range = (0.0, math.inf)

    @abstractmethod
    def synthesize_wave(self, feats: Frames, sharpen: float = 0.0) -> Wave:
        """Convert features to a waveform.

        Args:
            feats: Denormalized features (T_feats, odim).
            sharpen: Strength of formant enhancement, which a vocoder may ignore.

        Returns:
            Waveform of about (T_feats * hop_length,), at the voice's rate.
        """

    def synthesize_batch(self, feats: Sequence[Frames], sharpen: float = 0.0) -> list[Wave]:
        """Return `synthesize_wave` of each item. A subclass may batch them."""
        return [self.synthesize_wave(each, sharpen) for each in feats]
