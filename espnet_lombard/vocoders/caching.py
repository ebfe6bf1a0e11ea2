"""A vocoder that does not synthesize the same features twice."""

from collections.abc import Sequence

from espnet_lombard.audio.levels import Wave
from espnet_lombard.features.frames import Frames
from espnet_lombard.vocoders.base import Vocoder

_MAX_CACHED_WAVES = 400


class CachingVocoder(Vocoder):
    """Keeps the latest waveforms of `vocoder`, for sentences that recur in each trial."""

    def __init__(self, vocoder: Vocoder) -> None:
        self.name, self.pitch_scale_range = vocoder.name, vocoder.pitch_scale_range
        self._vocoder = vocoder
        self._waves: dict[tuple[bytes, float], Wave] = {}

    def synthesize_wave(self, feats: Frames, sharpen: float = 0.0) -> Wave:
        """Convert features (T_feats, odim) to a waveform (T_wav,)."""
        return self.synthesize_batch([feats], sharpen)[0]

    def synthesize_batch(self, feats: Sequence[Frames], sharpen: float = 0.0) -> list[Wave]:
        """Convert the features (T_feats, odim) that are not cached as one batch."""
        keys = [(each.tobytes(), sharpen) for each in feats]
        missing = {k: f for k, f in zip(keys, feats, strict=True) if k not in self._waves}
        waves = self._vocoder.synthesize_batch(list(missing.values()), sharpen)
        self._waves.update(zip(missing, waves, strict=True))
        results = [self._waves[key].copy() for key in keys]
        for key in list(self._waves)[:-_MAX_CACHED_WAVES]:
            del self._waves[key]
        return results
