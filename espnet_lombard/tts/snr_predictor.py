"""The SNR predictor."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import torch.nn.functional as F
from espnet2.legacy.nets.pytorch_backend.nets_utils import make_non_pad_mask
from torch import Tensor, nn

_SNR_SCALE_DB = 10.0


@dataclass(frozen=True)
class SnrEstimate:
    """The output of the SNR predictor.

    Attributes:
        frames: Frame embeddings (B, T_mix, channels), zero on padding.
        mean: Their mean (B, channels).
        logits: Scores of the conditions (B, n_conditions).
        snr: SNR of normal speech in dB (B,).
    """

    frames: Tensor
    mean: Tensor
    logits: Tensor
    snr: Tensor

    def select_item(self, index: int, frame_count: int) -> Self:
        """Return one item without its padding, as a batch of one."""
        rows = slice(index, index + 1)
        frames = self.frames[rows, :frame_count]
        return type(self)(frames, self.mean[rows], self.logits[rows], self.snr[rows])


class SnrPredictor(nn.Module):
    """A residual dilated convolutional network on the log-mel of noisy speech.

    It has no normalization over time, since the absolute level carries the SNR. Its
    receptive field is about 0.7 s, so it follows a noise that changes.

    Args:
        n_mels: Size of the input.
        n_conditions: The number of noise conditions.
        channels: Size of the embeddings.
        dilations: The dilation of each residual block.
    """

    def __init__(
        self,
        n_mels: int,
        n_conditions: int,
        channels: int = 64,
        dilations: Sequence[int] = (1, 2, 4, 8, 16),
    ) -> None:
        super().__init__()
        self.channels = channels
        self.input = nn.Linear(n_mels, channels)
        self.dilated = nn.ModuleList(
            nn.Conv1d(channels, channels, 3, padding=d, dilation=d) for d in dilations
        )
        self.mixers = nn.ModuleList(nn.Conv1d(channels, channels, 1) for _ in dilations)
        self.norm = nn.LayerNorm(channels)
        self.head = nn.Linear(channels, n_conditions + 1)

    def forward(self, log_mel: Tensor, lengths: Tensor) -> SnrEstimate:
        """Estimate the SNR from `log_mel` (B, T_mix, n_mels) with `lengths` (B,)."""
        mask = make_non_pad_mask(lengths, log_mel[..., 0]).unsqueeze(1)
        # The log-mel of speech at the normal level is about -2.
        hidden = self.input(log_mel + 2).transpose(1, 2)
        for dilated, mixer in zip(self.dilated, self.mixers, strict=True):
            hidden = hidden + mixer(F.relu(dilated(hidden * mask)))
        frames = self.norm(hidden.transpose(1, 2).float()) * mask.transpose(1, 2)
        mean = frames.sum(dim=1) / lengths.unsqueeze(1)
        outputs = self.head(mean).float()
        return SnrEstimate(frames, mean, outputs[:, :-1], outputs[:, -1] * _SNR_SCALE_DB)

    def compute_loss(
        self, estimate: SnrEstimate, lengths: Tensor, condition: Tensor, snr: Tensor
    ) -> Tensor:
        """Compute the loss on every frame, since a token pools only a few frames.

        Args:
            estimate: The output of `forward`.
            lengths: Lengths in frames (B,).
            condition: Index of the true condition (B,).
            snr: The true SNR in dB (B,).

        Returns:
            Cross-entropy of the condition plus the scaled L1 error of the SNR, a scalar.
        """
        outputs = self.head(estimate.frames).float()
        mask = make_non_pad_mask(lengths, outputs[..., 0])
        cross_entropy = F.cross_entropy(
            outputs[..., :-1].transpose(1, 2),
            condition.unsqueeze(1).expand_as(mask),
            reduction="none",
        )
        snr_error = (outputs[..., -1] - snr.unsqueeze(1) / _SNR_SCALE_DB).abs()
        return (cross_entropy + 2 * snr_error)[mask].mean()
