"""Griffin-Lim phase reconstruction."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from espnet_lombard.audio.levels import Wave
from espnet_lombard.features.frames import Frames
from espnet_lombard.features.mel import MelFeatures
from espnet_lombard.features.voice_settings import Features
from espnet_lombard.utils.errors import InputError
from espnet_lombard.vocoders.base import Vocoder

_ITERATION_COUNT = 32


class GriffinLimVocoder(Vocoder):
    """Synthesizes `MelFeatures`. Unlike ESPnet's Griffin-Lim, it is seeded."""

    name = "griffin_lim"

    def __init__(self, features: Features) -> None:
        if not isinstance(features, MelFeatures):
            raise InputError(
                f"Griffin-Lim requires `feats: {{type: fbank}}`, got {features.type}"
            )
        self._features = features

    def synthesize_wave(self, feats: Frames, sharpen: float = 0.0) -> Wave:
        """Convert a log-mel spectrogram (T_feats, n_mels) to a waveform (T_wav,)."""
        import librosa
        from espnet2.utils.griffin_lim import logmel2linear

        mel = self._features
        feats = feats + sharpen * (feats - gaussian_filter1d(feats, 5.0, axis=1))
        linear = logmel2linear(feats, mel.fs, mel.n_fft, mel.n_mels, mel.fmin, mel.fmax)
        return librosa.griffinlim(
            np.pad(linear.T, ((0, 0), (0, 1))),
            n_iter=_ITERATION_COUNT,
            hop_length=mel.hop_length,
            win_length=mel.win_length,
            n_fft=mel.n_fft,
            rng=0,
        ).astype(np.float32)
