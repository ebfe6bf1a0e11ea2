"""The settings on which all stages and the packed model of a voice must agree."""

from typing import Any

import numpy as np
from pydantic import Field

from espnet_lombard.audio.levels import NORMAL_LEVEL_DB, Decibels, Wave
from espnet_lombard.audio.rules import LombardRules
from espnet_lombard.features.frames import Frames
from espnet_lombard.features.mel import MelFeatures
from espnet_lombard.features.world import WorldFeatures
from espnet_lombard.utils.fingerprint import compute_fingerprint
from espnet_lombard.utils.settings import Settings

type Features = WorldFeatures | MelFeatures

FEEDBACK_N_MELS = 40
_LOG_MEL_FLOOR = -4.0


class VoiceSettings(Settings):
    """The content of `voice.yaml`.

    Attributes:
        language: An espeak-ng language or accent.
        espnet_tokens: Fields of `EspnetTokenizer`, to use ESPnet's g2p and not espeak-ng.
        feats: The acoustic features.
        rules: The noise conditions.
        pitch_scale: Factor on the predicted F0, on top of which a call's own applies.
    """

    language: str = "en-us"
    espnet_tokens: dict[str, Any] | None = None
    feats: WorldFeatures | MelFeatures = Field(WorldFeatures(), discriminator="type")
    rules: LombardRules = LombardRules()
    # The default is not dumped, since existing trainings' fingerprints do not have it.
    pitch_scale: float = Field(1.0, ge=0.5, le=2, exclude_if=lambda value: value == 1)

    @property
    def fs(self) -> int:
        """The sampling rate in Hz."""
        return self.feats.fs

    @property
    def hop_length(self) -> int:
        """The frame shift in samples."""
        return self.feats.hop_length

    @property
    def feature_level_db(self) -> Decibels:
        """The active level in dBFS of the speech that the features describe."""
        return self.feats.level if isinstance(self.feats, MelFeatures) else NORMAL_LEVEL_DB

    @property
    def data_fingerprint(self) -> str:
        """The fingerprint of the settings that determine stored tokens and features."""
        tokenizer = sorted((self.espnet_tokens or {}).items())
        return compute_fingerprint(self.language, tokenizer, self.feats)

    def extract_log_mel(self, wave: Wave) -> Frames:
        """Compute the input of the SNR predictor and the aligner. It retains the level.

        Args:
            wave: Waveform (T_wav,) at the voice's rate.

        Returns:
            Log-mel spectrogram (T_feats, FEEDBACK_N_MELS), on the voice's frames.
        """
        mel = MelFeatures(
            fs=self.fs,
            hop_length=self.hop_length,
            n_fft=2 * self.hop_length,
            n_mels=FEEDBACK_N_MELS,
            fmin=0,
            fmax=min(self.fs // 2, 8000),
        )
        return np.maximum(mel.extract_features(wave), _LOG_MEL_FLOOR)
