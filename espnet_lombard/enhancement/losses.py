"""Regularizers that keep the filter from overfitting to the ASR model."""

import torch
import torch.nn.functional as F
from torch import Tensor

from espnet_lombard.enhancement.filter import FilterOutput

# In frames of 12 ms. A segment spans one or two syllables.
_SEGMENT_LENGTH = 32
_SEGMENT_SHIFT = 4


def compute_envelope_loss(clean_power: Tensor, mixture_power: Tensor) -> Tensor:
    """Compute one minus a band envelope correlation like ESTOI's (Jensen and Taal, 2016).

    Args:
        clean_power: Band powers of the plain speech (B, T, n_bands).
        mixture_power: Band powers of the filtered speech in noise (B, T, n_bands).

    Returns:
        A scalar from 0 to 2.
    """
    correlations = _normalize_segments(clean_power) * _normalize_segments(mixture_power)
    return 1 - correlations.sum(dim=-3).mean()


def _normalize_segments(powers: Tensor) -> Tensor:
    envelopes = (F.avg_pool1d(powers.mT, 2, ceil_mode=True) + 1e-7).sqrt()
    segments = envelopes.unfold(
        -1, min(_SEGMENT_LENGTH, envelopes.size(-1)), _SEGMENT_SHIFT
    )
    for axis in (-1, -3):
        segments = F.normalize(segments - segments.mean(axis, keepdim=True), dim=axis)
    return segments


def compute_distortion_loss(output: FilterOutput) -> Tensor:
    """Return a scalar penalty on the size and the variation of the gains, in 10 dB units.

    The offset term centers the gains, so that a change of noise does not shift the level.
    """
    gains = output.gains_db / 10
    return (
        0.25 * gains.mean(dim=-2).square().mean()
        + gains.var(dim=-2, correction=0).mean()
        + 10 * torch.diff(gains, dim=-2).square().mean()
        + (output.offset_db / 10).square().mean()
    )
