"""Conversion of stored feedback to the model's input and its target gain."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import torch
from pydantic import Field
from torch import Tensor

from espnet_lombard.audio.levels import Decibels
from espnet_lombard.tts.feedback import Feedback, compute_loss_features, pool_by_token
from espnet_lombard.tts.snr_predictor import SnrEstimate
from espnet_lombard.utils.settings import Settings

# Below this gain, the ASR's effect on the target fades out, so that clean speech is normal.
_FULL_EMPHASIS_GAIN_DB: Decibels = 4.0


@dataclass(frozen=True)
class FeedbackBatch:
    """A simulated previous pass of each utterance, at a random effort, in noise.

    Attributes:
        log_mel: Log-mel of the mixture (B, T_mix, n_mels).
        lengths: Its lengths (B,).
        durations: Frames per token of that pass (B, T_text).
        token_loss: The ASR loss of each token's word (B, T_text).
        utterance_loss: The ASR loss in nats per token (B,); -1 if it was not scored.
        condition: Index of the noise condition (B,).
        snr: SNR of normal speech in dB (B,).
        gain_db: The target gain (B,): the one that the ASR needed, or else the rules'.
        is_clean: Whether the training target is a normal recording (B,).
        asr_state: `Feedback.asr_state` (B, 3), if the model uses it.
    """

    log_mel: Tensor
    lengths: Tensor
    durations: Tensor
    token_loss: Tensor
    utterance_loss: Tensor
    condition: Tensor
    snr: Tensor
    gain_db: Tensor
    is_clean: Tensor
    asr_state: Tensor | None = None

    @classmethod
    def from_batch(cls, batch: Mapping[str, Tensor], clean_index: int) -> Self:
        """Select the fields from the trainer's batch, in which a scalar is (B, 1)."""
        return cls(
            log_mel=batch["heard"],
            lengths=batch["heard_lengths"],
            durations=batch["heard_durations"],
            token_loss=batch["token_loss"],
            utterance_loss=batch["utterance_loss"][:, 0],
            condition=batch["condition"][:, 0],
            snr=batch["snr"][:, 0],
            gain_db=batch["gain"][:, 0],
            is_clean=batch["condition"][:, 0] == clean_index,
            asr_state=batch.get("asr_state"),
        )

    @property
    def is_scored(self) -> Tensor:
        """Whether the ASR scored each utterance (B,)."""
        return self.utterance_loss >= 0


class FeedbackTargets(Settings):
    """The `teaching_conf` of the model.

    Attributes:
        snr_loss_weight: Weight of the SNR predictor's loss.
        snr_emb_detach: Block the gradient of the TTS losses into the SNR predictor.
        token_level_rate: Fraction of examples whose feedback is per token.
        plain_rate: Fraction of normal recordings that are trained without feedback.
        utterance_emphasis: The most that the utterance's loss changes the gain, in dB.
        word_emphasis: Gain in dB per unit of a word's log(1 + loss) above the mean.
        feedback_only: Train only the SNR predictor and the feedback layers. It suits a
            warm start whose rules change only the gain.
    """

    snr_loss_weight: float = Field(1.0, ge=0)
    snr_emb_detach: bool = True
    token_level_rate: float = Field(0.5, ge=0, le=1)
    plain_rate: float = Field(0.5, ge=0, le=1)
    utterance_emphasis: Decibels = 0.5
    word_emphasis: Decibels = 2.0
    feedback_only: bool = False

    def build_targets(
        self, batch: FeedbackBatch, estimate: SnrEstimate, mask: Tensor, training: bool
    ) -> tuple[Feedback, Tensor]:
        """Sample the feedback of each example, and compute its target gain.

        Args:
            batch: The stored feedback.
            estimate: The SNR predictor's output for `batch.log_mel`.
            mask: True on tokens (B, T_text).
            training: If false, the sampling is the same in every epoch.

        Returns:
            The model's feedback input, and the target gain in dB (B, T_text).
        """
        generator = None if training else torch.Generator().manual_seed(0)
        draws = torch.rand(2, len(mask), generator=generator).to(mask.device)
        is_per_token = (draws[0] < self.token_level_rate).unsqueeze(1)
        has_snr = ~(batch.is_clean & (draws[1] < self.plain_rate))
        has_asr = has_snr & batch.is_scored

        pooled = pool_by_token(estimate.frames, batch.durations)
        snr = torch.where(is_per_token.unsqueeze(2), pooled, estimate.mean.unsqueeze(1))
        asr_loss = torch.where(
            is_per_token, batch.token_loss, batch.utterance_loss[:, None]
        )
        feedback = Feedback(
            snr=snr.detach() if self.snr_emb_detach else snr,
            asr_loss=asr_loss,
            snr_coeff=has_snr.view(-1, 1, 1).float(),
            asr_coeff=has_asr.view(-1, 1, 1).float(),
            asr_state=batch.asr_state,
        )

        mean, excess = compute_loss_features(asr_loss, mask).unbind(dim=2)
        emphasis_db = self.utterance_emphasis * mean.tanh() + self.word_emphasis * excess
        weight = (batch.gain_db / _FULL_EMPHASIS_GAIN_DB).clamp(max=1) * has_asr
        return feedback, (batch.gain_db * has_snr)[:, None] + weight[:, None] * emphasis_db
