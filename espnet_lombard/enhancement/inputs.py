"""The filter's inputs that describe each band's speech and noise."""

import torch
import torch.nn.functional as F
from torch import Tensor

from espnet_lombard.enhancement.filterbank import power_to_db
from espnet_lombard.features.smoothing import smooth_frames

_NOISE_LEVEL_RANGE_DB = (-15.0, 6.0)
_CONTEXT_FRAMES = 4
_REGION_COUNT = 4
INPUT_SIZE = 9 + _REGION_COUNT


def build_inputs(powers: Tensor, noise_power: Tensor) -> Tensor:
    """Convert band powers (T, n_bands) to unit-scale inputs (T, n_bands, INPUT_SIZE)."""
    speech_db = power_to_db(powers)
    context_db = smooth_frames(speech_db, _CONTEXT_FRAMES / 2)
    indices = torch.arange(speech_db.size(-2), device=speech_db.device)
    past_db = context_db[..., (indices - _CONTEXT_FRAMES).clamp(min=0), :]
    future_db = context_db[..., (indices + _CONTEXT_FRAMES).clamp(max=len(indices) - 1), :]
    regions_db = power_to_db(F.adaptive_avg_pool1d(powers, _REGION_COUNT))
    noise_db = power_to_db(noise_power.sum(dim=-1, keepdim=True))
    noise_mean_db = power_to_db(noise_power.mean(dim=-1, keepdim=True))
    noise_shape_db = (power_to_db(noise_power) - noise_mean_db).clamp(min=-30)
    inputs = [
        (speech_db + 30) / 12,
        (speech_db - past_db) / 6,
        (speech_db - future_db) / 6,
        (speech_db - power_to_db(smooth_frames(powers, 4 * _CONTEXT_FRAMES))) / 8,
        (speech_db - smooth_frames(speech_db.mT, 1.5).mT) / 4,
        (power_to_db(powers.sum(dim=-1, keepdim=True)) + 10) / 12,
        *((regions_db + 28) / 12).split(1, dim=-1),
        (noise_shape_db + 5) / 8,
        (noise_shape_db - smooth_frames(noise_shape_db.mT, 4.0).mT) / 4,
        (noise_db.clamp(*_NOISE_LEVEL_RANGE_DB) + 4) / 6,
    ]
    return torch.stack(torch.broadcast_tensors(*inputs), dim=-1)
