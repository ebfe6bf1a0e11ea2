"""A regression from WORLD features to the input of Piper's waveform decoder."""

import torch
import torch.nn.functional as F
from pydantic import Field
from torch import Tensor, nn

from espnet_lombard.features.world import WorldFeatures
from espnet_lombard.utils.settings import Settings
from espnet_lombard.vocoders.piper_decoder import LATENT_SIZE

# The latents resolve single harmonics in this band, so F0 is also given as their pattern.
_HARMONIC_BAND_HZ = (80.0, 1500.0)
_HARMONIC_INPUT_SIZE = 72
_KERNEL_SIZE = 7
_EXPANSION = 3
# Without noise in the latents, the decoder turns fricatives into a buzz at the frame rate.
_TEMPERATURE = 0.5


class LatentPredictorSize(Settings):
    """The width and the number of the ConvNeXt blocks."""

    STORED_NAME = "LatentPredictorSize"

    channels: int = Field(160, ge=1, le=2048)
    blocks: int = Field(5, ge=1, le=32)


class _ConvNeXtBlock(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.depthwise = nn.Conv1d(
            channels, channels, _KERNEL_SIZE, padding="same", groups=channels
        )
        self.norm = nn.LayerNorm(channels)
        self.expand = nn.Linear(channels, _EXPANSION * channels)
        self.project = nn.Linear(_EXPANSION * channels, channels)

    def forward(self, hidden: Tensor) -> Tensor:
        mixed = self.norm(hidden + self.depthwise(hidden.mT).mT)
        return hidden + self.project(F.gelu(self.expand(mixed)))


class LatentPredictor(nn.Module):
    """A ConvNeXt network (Liu et al., 2022) that normalizes its own input and output.

    Args:
        features: The features that it takes.
        size: Its dimensions.
    """

    mean: Tensor
    std: Tensor
    latent_mean: Tensor
    latent_std: Tensor
    residual_std: Tensor
    frequencies: Tensor

    def __init__(self, features: WorldFeatures, size: LatentPredictorSize) -> None:
        super().__init__()
        self._f0_index = features.n_bands
        self.register_buffer("mean", torch.zeros(features.odim))
        self.register_buffer("std", torch.ones(features.odim))
        for name in ("latent_mean", "latent_std", "residual_std"):
            self.register_buffer(name, torch.zeros(LATENT_SIZE))
        frequencies = torch.linspace(*_HARMONIC_BAND_HZ, _HARMONIC_INPUT_SIZE)
        self.register_buffer("frequencies", frequencies, persistent=False)
        self.layers = nn.Sequential(
            nn.Linear(features.odim - 1 + _HARMONIC_INPUT_SIZE, size.channels),
            *(_ConvNeXtBlock(size.channels) for _ in range(size.blocks)),
            nn.LayerNorm(size.channels),
            nn.Linear(size.channels, LATENT_SIZE),
        )

    def fit_normalization(self, feats: Tensor, latents: Tensor) -> None:
        """Store the statistics of features (T, odim) and latents (T, LATENT_SIZE)."""
        self.std, self.mean = torch.std_mean(feats, dim=0)
        self.latent_std, self.latent_mean = torch.std_mean(latents, dim=0)

    def forward(self, feats: Tensor) -> Tensor:
        """Convert denormalized features (B, T, odim) to latents (B, T, LATENT_SIZE)."""
        index, normalized = self._f0_index, (feats - self.mean) / self.std
        harmonics = torch.cos(
            2 * torch.pi * self.frequencies / feats[..., index, None].exp()
        )
        # The voicing flag is omitted. It is often wrong, and the other columns imply it.
        inputs = normalized[..., : index + 1], normalized[..., index + 2 :], harmonics
        return self.layers(torch.cat(inputs, dim=-1)) * self.latent_std + self.latent_mean

    def add_noise(self, latents: Tensor, seed: int = 0) -> Tensor:
        """Return `latents` (B, T, LATENT_SIZE) plus noise that depends only on `seed`."""
        generator = torch.Generator().manual_seed(seed)
        noise = torch.rand(latents.size(1), LATENT_SIZE, generator=generator).to(latents)
        return latents + (noise - 0.5) * 12**0.5 * _TEMPERATURE * self.residual_std
