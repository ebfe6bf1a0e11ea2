"""Differentiable smoothing over frames."""

import torch
import torch.nn.functional as F
from torch import Tensor


def smooth_frames(values: Tensor, sigma: float) -> Tensor:
    """Smooth `values` (T, C) over T with a Gaussian of `sigma` frames and held edges."""
    radius = int(3 * sigma + 0.5)
    kernel = torch.signal.windows.gaussian(2 * radius + 1, std=sigma, device=values.device)
    padded = F.pad(values.mT, (radius, radius), mode="replicate")
    return (padded.unfold(-1, len(kernel), 1) @ (kernel / kernel.sum())).mT
