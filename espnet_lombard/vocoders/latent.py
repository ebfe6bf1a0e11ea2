"""The neural vocoder of a voice that was trained on Piper's speech."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from espnet_lombard.audio.levels import Wave
from espnet_lombard.features.frames import Frames
from espnet_lombard.features.smoothing import smooth_frames
from espnet_lombard.features.voice_settings import Features
from espnet_lombard.features.world import WorldFeatures
from espnet_lombard.packaging import VOCODER_FILES
from espnet_lombard.utils.batching import map_groups, round_up
from espnet_lombard.utils.devices import get_max_batch_size
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.settings import Settings
from espnet_lombard.utils.state_dict import load_state_dict, read_state_dict
from espnet_lombard.vocoders.base import Vocoder
from espnet_lombard.vocoders.latent_predictor import LatentPredictor, LatentPredictorSize
from espnet_lombard.vocoders.piper_decoder import HOP_LENGTH, load_piper_decoder

_SHARPENING_FRAMES = 4.0
# In frames. The last frame is repeated up to a multiple, whatever the batch.
_LENGTH_MULTIPLE = 8


class LatentVocoderSettings(Settings):
    """The content of `vocoder.yaml`.

    Attributes:
        piper_voice: The Piper voice whose decoder is loaded from the hub.
        size: The dimensions of the latent predictor.
        feats: Its input.
    """

    piper_voice: str = Field(pattern=r"^\w+-\w+-\w+$")
    size: LatentPredictorSize
    feats: WorldFeatures


class LatentVocoder(nn.Module, Vocoder):
    """A `LatentPredictor` that is followed by Piper's frozen HiFi-GAN decoder."""

    name = "piper"
    # The decoder produces only the F0 range of its own talker.
    pitch_scale_range = (0.75, 1.5)

    def __init__(self, settings: LatentVocoderSettings) -> None:
        super().__init__()
        self.settings = settings
        self.predictor = LatentPredictor(settings.feats, settings.size)
        self.decoder = load_piper_decoder(settings.piper_voice)
        self.eval().requires_grad_(False)

    @classmethod
    def load(cls, directory: Path) -> Self:
        """Load the VOCODER_FILES of `directory`, and the decoder that they name."""
        vocoder = cls(
            LatentVocoderSettings.load(directory / VOCODER_FILES["vocoder_config"])
        )
        weights = read_state_dict(directory / VOCODER_FILES["vocoder_file"])
        load_state_dict(vocoder.predictor, weights)
        return vocoder

    def validate_features(self, features: Features) -> None:
        """Raise an InputError unless the vocoder was trained on a voice's `features`."""
        if features != self.settings.feats:
            raise InputError(
                f"the vocoder takes {self.settings.feats}, but the voice has {features}"
            )

    def forward(self, feats: Tensor, sharpen: float = 0.0) -> Tensor:
        """Synthesize differentiably.

        Args:
            feats: Denormalized features (B, T_feats, odim).
            sharpen: Restores the contrast over frequency and time that predictions lack.

        Returns:
            Waveforms (B, T_feats * hop_length).
        """
        bands, others = feats.tensor_split([self.settings.feats.n_bands], dim=2)
        spectral_detail = bands - smooth_frames(bands.mT, bands.size(2) / 16).mT
        temporal_detail = bands - smooth_frames(bands, _SHARPENING_FRAMES)
        bands = bands + sharpen * (spectral_detail + temporal_detail)
        latents = self.predictor(torch.cat([bands, others], dim=2))
        return self.decoder(self.predictor.add_noise(latents).mT)[:, 0]

    def synthesize_wave(self, feats: Frames, sharpen: float = 0.0) -> Wave:
        """Convert features (T_feats, odim) to a waveform (T_feats * hop_length,)."""
        return self.synthesize_batch([feats], sharpen)[0]

    def synthesize_batch(self, feats: Sequence[Frames], sharpen: float = 0.0) -> list[Wave]:
        """Convert features (T_feats, odim), in batches of equal padded length."""

        def get_padded_length(frames: Frames) -> int:
            return round_up(len(frames), _LENGTH_MULTIPLE)

        def synthesize_group(group: Sequence[Frames]) -> list[Wave]:
            indices = np.arange(get_padded_length(group[0]))
            padded = np.stack([each.take(indices, axis=0, mode="clip") for each in group])
            waves = self(self.predictor.mean.new_tensor(padded), sharpen).cpu().numpy()
            return [w[: len(f) * HOP_LENGTH] for w, f in zip(waves, group, strict=True)]

        max_size = get_max_batch_size(self.predictor.mean.device)
        return map_groups(synthesize_group, feats, get_padded_length, max_size)
