"""Auditory feedback, and its embedding into FastSpeech2's hidden states."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from espnet_lombard.utils.batching import pad_tensors

# ASR losses, in nats per token, are clipped to this value.
_MAX_LOSS = 20.0
# log(1 + loss) of speech that was missed in several passes. Below it, the target gain is
# less than that of the rules.
_NEUTRAL_LOG_LOSS = 1.1
# These bring the columns of `Feedback.asr_state` to unit scale.
_STATE_OFFSETS, _STATE_SCALES = (0.0, 6.0, 0.5), (3.0, 6.0, 1.0)


@dataclass(frozen=True)
class Feedback:
    """The feedback signals. A signal that is None, or whose coefficient is 0, is omitted.

    Attributes:
        snr: SNR embeddings (B, 1 or T_text, channels).
        asr_loss: ASR losses in nats per token (B, 1 or T_text).
        snr_coeff: The weight of `Z_snr`: a number, or one per utterance (B, 1, 1).
        asr_coeff: The weight of `Z_asr`, likewise.
        asr_state: Of the observed pass (B, 3): the log-odds of its confidence over the
            required ones, its gain in dB and its filter depth. A model with
            `uses_confidence` takes it in place of `asr_loss`, with which it is omitted.
    """

    snr: Tensor | None = None
    asr_loss: Tensor | None = None
    snr_coeff: float | Tensor = 1.0
    asr_coeff: float | Tensor = 1.0
    asr_state: Tensor | None = None

    @property
    def is_absent(self) -> bool:
        """Whether every signal is omitted."""
        terms = (self.snr, self.snr_coeff), (self.asr_loss, self.asr_coeff)
        return not any(x is not None and torch.as_tensor(c).any() for x, c in terms)


def stack_feedbacks(feedbacks: Sequence[Feedback]) -> tuple[Feedback, Tensor]:
    """Pad B feedbacks, each a batch of one, that have the same signals and coefficients.

    Returns:
        One feedback, and the lengths of its signals (B,), each T_text or 1.
    """
    signals = {
        name: pad_tensors([getattr(each, name)[0] for each in feedbacks])
        for name in ("asr_state", "asr_loss", "snr")
        if getattr(feedbacks[0], name) is not None
    }
    padded: dict[str, Any] = {name: tensor for name, (tensor, _) in signals.items()}
    return replace(feedbacks[0], **padded), list(signals.values())[-1][1]


def pool_by_token(frames: Tensor, durations: Tensor) -> Tensor:
    """Average the frames of each token. A token of zero duration takes the next frame.

    Args:
        frames: Values (B, T_feats, C).
        durations: Frames per token (B, T_text).

    Returns:
        Means (B, T_text, C).
    """
    ends = durations.cumsum(dim=1)
    starts = torch.minimum(ends - durations, ends[:, -1:] - 1)
    ends = torch.maximum(ends, starts + 1)
    sums = F.pad(frames.float().cumsum(dim=1), (0, 0, 1, 0))
    rows = torch.arange(len(frames), device=frames.device).unsqueeze(1)
    return (sums[rows, ends] - sums[rows, starts]) / (ends - starts).unsqueeze(2)


def compute_loss_features(asr_loss: Tensor, mask: Tensor) -> Tensor:
    """Compute the input of `Z_asr`. A negative or non-finite loss counts as the maximum.

    Args:
        asr_loss: Losses in nats per token (B, 1 or T_text).
        mask: True on tokens (B, T_text).

    Returns:
        The centered mean of log(1 + loss), and each token's excess over it (B, T_text, 2).
    """
    is_valid = asr_loss.isfinite() & (asr_loss >= 0)
    log_loss = torch.where(is_valid, asr_loss, _MAX_LOSS).clamp(max=_MAX_LOSS).log1p()
    log_loss = log_loss.expand_as(mask)
    mean = (log_loss * mask).sum(dim=1, keepdim=True) / mask.sum(dim=1, keepdim=True)
    return torch.stack([mean.expand_as(mask) - _NEUTRAL_LOG_LOSS, log_loss - mean], dim=2)


class FeedbackEmbedding(nn.Module):
    """Computes `snr_coeff * Z_snr + asr_coeff * Z_asr`, which is zero before training.

    Args:
        snr_channels: Size of the SNR predictor's embeddings.
        adim: Size of FastSpeech2's hidden states.
        asr_units: Width of the MLP that computes `Z_asr`.
        uses_confidence: Its input is the calibrated `asr_state`, and not the raw losses.
    """

    def __init__(
        self, snr_channels: int, adim: int, asr_units: int, uses_confidence: bool = False
    ) -> None:
        super().__init__()
        self.uses_confidence = uses_confidence
        self.snr = nn.Linear(snr_channels, adim)
        asr_output = nn.Linear(asr_units, adim)
        asr_input = nn.Linear(len(_STATE_SCALES) if uses_confidence else 2, asr_units)
        self.asr = nn.Sequential(asr_input, nn.Tanh(), asr_output)
        for parameter in (*self.snr.parameters(), *asr_output.parameters()):
            nn.init.zeros_(parameter)

    def forward(self, feedback: Feedback, mask: Tensor) -> Tensor:
        """Return the embedding (B, T_text, adim). `mask` (B, T_text) is true on tokens."""
        total = self.snr.weight.new_zeros(*mask.shape, self.snr.out_features)
        if feedback.snr is not None:
            total = total + feedback.snr_coeff * self.snr(feedback.snr)
        if feedback.asr_loss is not None:
            if self.uses_confidence and (state := feedback.asr_state) is not None:
                offsets, scales = state.new_tensor([_STATE_OFFSETS, _STATE_SCALES])
                features = ((state - offsets) / scales).unsqueeze(1)
            else:
                features = compute_loss_features(feedback.asr_loss, mask)
            total = total + feedback.asr_coeff * self.asr(features)
        return total
