"""ESPnet's FastSpeech2, with auditory feedback and an explicit gain."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import torch
import torch.nn.functional as F
from espnet2.torch_utils.device_funcs import force_gatherable
from espnet2.tts.fastspeech2 import FastSpeech2
from torch import Tensor, nn

from espnet_lombard.features.voice_settings import FEEDBACK_N_MELS
from espnet_lombard.tts.feedback import Feedback, FeedbackEmbedding
from espnet_lombard.tts.feedback_targets import FeedbackBatch, FeedbackTargets
from espnet_lombard.tts.snr_predictor import SnrPredictor
from espnet_lombard.utils.batching import pad_tensors
from espnet_lombard.utils.errors import InputError

# The state dict prefixes and the arguments that a plain FastSpeech2 does not have.
FEEDBACK_PREFIXES = ("tts.snr_predictor.", "tts.feedback_embed.", "tts.gain_predictor.")
FEEDBACK_ARGUMENTS = (
    "n_conditions",
    "snr_predictor_conf",
    "asr_units",
    "feedback_conf",
    "teaching_conf",
)
_GAIN_SCALE_DB = 5.0


@dataclass(frozen=True)
class Prosody:
    """Token-level prosody.

    Attributes:
        durations: Frames (B, T_text).
        pitch: Normalized log F0 (B, T_text, 1).
        energy: Normalized energy (B, T_text, 1).
    """

    durations: Tensor
    pitch: Tensor
    energy: Tensor

    @classmethod
    def stack_items(cls, items: Sequence[Self]) -> Self:
        """Pad the results of `select_item` into a batch."""
        fields = zip(*(vars(each).values() for each in items), strict=True)
        return cls(*(pad_tensors(tensors)[0] for tensors in fields))

    def select_item(self, index: int, token_count: int) -> Self:
        """Return one item without its padding and without the batch dimension."""
        return type(self)(*(each[index, :token_count] for each in vars(self).values()))


class LombardFastSpeech2(FastSpeech2):
    """FastSpeech2 whose variance predictors take `encoder(text) + Z_spk + Z_snr + Z_asr`.

    The features are level-normalized. The model predicts a gain for each token, which is
    applied after the vocoder. Without feedback it computes what its parent does, and the
    inherited `inference` gives plain speech. T_text counts the end token.

    Args:
        idim: Size of the token list.
        odim: Size of the features.
        n_conditions: The number of noise conditions.
        snr_predictor_conf: Arguments of `SnrPredictor`.
        asr_units: Width of the MLP that computes `Z_asr`.
        feedback_conf: Further arguments of `FeedbackEmbedding`.
        teaching_conf: Fields of `FeedbackTargets`.
        **fastspeech2_conf: Arguments of ESPnet's `FastSpeech2`.

    Attributes:
        is_padding_invariant: The result for a text is the same in a padded batch as alone.
    """

    def __init__(
        self,
        idim: int,
        odim: int,
        n_conditions: int = 3,
        snr_predictor_conf: dict[str, Any] | None = None,
        asr_units: int = 32,
        feedback_conf: dict[str, Any] | None = None,
        teaching_conf: dict[str, Any] | None = None,
        **fastspeech2_conf: Any,
    ) -> None:
        super().__init__(idim, odim, **fastspeech2_conf)
        if self.use_gst or self.langs or self.reduction_factor != 1:
            raise InputError(
                f"tts_conf: use_gst={self.use_gst}, langs={self.langs} and "
                f"reduction_factor={self.reduction_factor} must keep their defaults"
            )
        self.is_padding_invariant = (
            fastspeech2_conf.get("apply_ff_mask", False)
            and self.encoder_type == self.decoder_type == "transformer"
            and self.pitch_embed[0].kernel_size == self.energy_embed[0].kernel_size == (1,)
        )
        adim = self.feat_out.in_features
        self.feedback_targets = FeedbackTargets.parse(teaching_conf or {})
        self.snr_predictor = SnrPredictor(
            FEEDBACK_N_MELS, n_conditions, **(snr_predictor_conf or {})
        )
        self.feedback_embed = FeedbackEmbedding(
            self.snr_predictor.channels, adim, asr_units, **(feedback_conf or {})
        )
        self.gain_predictor = nn.Sequential(
            nn.Linear(adim, 64), nn.SiLU(), nn.Linear(64, 1)
        )

    def encode_text(
        self,
        text: Tensor,
        text_lengths: Tensor,
        sids: Tensor | None = None,
        spembs: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """Run the encoder, whose output all passes share.

        Args:
            text: Token ids without the end token (B, T_text - 1).
            text_lengths: Their lengths (B,).
            sids: Speaker ids (B,) or (B, 1).
            spembs: Speaker embeddings (B, spk_embed_dim).

        Returns:
            Hidden states (B, T_text, adim), and a mask that is true on tokens (B, T_text).
        """
        tokens = F.pad(text[:, : int(text_lengths.max())], (0, 1), value=self.padding_idx)
        tokens = tokens.scatter(1, text_lengths.unsqueeze(1), self.eos)
        mask = self._source_mask(text_lengths + 1)
        states, _ = self.encoder(tokens, mask)
        if self.spks is not None:
            if sids is None or not ((sids >= 0) & (sids < self.spks)).all():
                raise InputError(f"sids must be between 0 and {self.spks - 1}, got {sids}")
            states = states + self.sid_emb(sids.view(-1, 1))
        if self.spk_embed_dim is not None:
            if spembs is None:
                raise InputError("this voice requires a speaker_embedding")
            states = self._integrate_with_spk_embed(states, spembs)
        return states, mask.squeeze(1)

    def apply_feedback(
        self, states: Tensor, mask: Tensor, feedback: Feedback
    ) -> tuple[Tensor, Tensor]:
        """Add the feedback embedding, and predict the gain from it.

        Args:
            states: Hidden states (B, T_text, adim).
            mask: True on tokens (B, T_text).
            feedback: The feedback signals.

        Returns:
            Hidden states (B, T_text, adim), and gains in dB (B, T_text).
        """
        if feedback.is_absent:
            return states, torch.zeros_like(mask, dtype=torch.float32)
        embedding = self.feedback_embed(feedback, mask)
        return states + embedding, self.predict_gains(mask, feedback)

    def predict_gains(self, mask: Tensor, feedback: Feedback) -> Tensor:
        """Return the gains in dB (B, T_text). `mask` (B, T_text) is true on tokens.

        With `uses_confidence`, `Z_asr` sets the level of the sentence, and only `Z_snr`
        moves gain within it.
        """
        gains_db = self._compute_gains(mask, feedback)
        if not self.feedback_embed.uses_confidence or feedback.asr_loss is None:
            return gains_db
        shape_db = self._compute_gains(mask, replace(feedback, asr_loss=None))
        offset_db = ((gains_db - shape_db) * mask).sum(dim=1) / mask.sum(dim=1)
        return shape_db + offset_db.unsqueeze(1)

    def predict_prosody(self, states: Tensor, mask: Tensor) -> Prosody:
        """Predict prosody from `states` (B, T_text, adim) with `mask` (B, T_text)."""
        durations = self.duration_predictor.inference(states, ~mask)
        return Prosody(durations, *self._predict_pitch_and_energy(states, mask))

    def decode_features(self, states: Tensor, prosody: Prosody) -> tuple[Tensor, Tensor]:
        """Run the length regulator and the decoder on `states` (B, T_text, adim).

        Returns:
            Normalized features (B, T_feats, odim), before and after the postnet.
        """
        energy = self.energy_embed(prosody.energy.transpose(1, 2)).transpose(1, 2)
        pitch = self.pitch_embed(prosody.pitch.transpose(1, 2)).transpose(1, 2)
        frames = self.length_regulator(states + energy + pitch, prosody.durations)
        mask = self._source_mask(prosody.durations.sum(dim=1))
        before = self.feat_out(self.decoder(frames, mask)[0])
        if self.postnet is None:
            return before, before
        return before, before + self.postnet(before.transpose(1, 2), mask).transpose(1, 2)

    def forward(
        self,
        text: Tensor,
        text_lengths: Tensor,
        feats: Tensor,
        feats_lengths: Tensor,
        prosody: Prosody,
        feedback_batch: FeedbackBatch,
        sids: Tensor | None = None,
        spembs: Tensor | None = None,
    ) -> tuple[Tensor, dict[str, Tensor], Tensor]:
        """Compute the training loss.

        Args:
            text: Token ids without the end token (B, T_text - 1).
            text_lengths: Their lengths (B,).
            feats: Normalized target features (B, T_feats, odim).
            feats_lengths: Their lengths (B,).
            prosody: The target prosody.
            feedback_batch: The stored feedback.
            sids: Speaker ids (B, 1).
            spembs: Speaker embeddings (B, spk_embed_dim).

        Returns:
            The scalar loss, its statistics and the batch size, for ESPnet's trainer.
        """
        batch = feedback_batch
        mask = self._source_mask(text_lengths + 1).squeeze(1)
        estimate = self.snr_predictor(batch.log_mel, batch.lengths)
        feedback, target_gain = self.feedback_targets.build_targets(
            batch, estimate, mask, self.training
        )
        if self.feedback_targets.feedback_only:
            stats, gain = {}, self.predict_gains(mask, feedback)
        else:
            states = self.encode_text(text, text_lengths, sids, spembs)[0]
            states, gain = self.apply_feedback(states, mask, feedback)
            stats = self._compute_acoustic_losses(
                states, mask, feats, feats_lengths, prosody
            )
        stats["gain_loss"] = (
            F.smooth_l1_loss(gain[mask], target_gain[mask]) / _GAIN_SCALE_DB
        )
        snr_loss = self.snr_predictor.compute_loss(
            estimate, batch.lengths, batch.condition, batch.snr
        )
        loss = sum(stats.values()) + self.feedback_targets.snr_loss_weight * snr_loss
        stats |= {
            "loss": loss,
            "snr_loss": snr_loss,
            "snr_acc": (estimate.logits.argmax(dim=1) == batch.condition).float().mean(),
            # NaN if no utterance was scored, which the reporter skips. Distributed training
            # hangs unless every process reports the same keys.
            "asr_loss": batch.utterance_loss[batch.is_scored].mean(),
        }
        stats = {name: value.detach() for name, value in stats.items()}
        return force_gatherable((loss, stats, len(text)), loss.device)

    def _compute_gains(self, mask: Tensor, feedback: Feedback) -> Tensor:
        embedding = self.feedback_embed(feedback, mask)
        # Subtracting the response to zero makes the gain exactly 0 dB without feedback.
        gains = self.gain_predictor(embedding) - self.gain_predictor(embedding[:1, :1] * 0)
        return gains.squeeze(2).float() * _GAIN_SCALE_DB

    def _compute_acoustic_losses(
        self,
        states: Tensor,
        mask: Tensor,
        feats: Tensor,
        feats_lengths: Tensor,
        prosody: Prosody,
    ) -> dict[str, Tensor]:
        pitch, energy = self._predict_pitch_and_energy(states, mask)
        before, after = self.decode_features(states, prosody)
        terms = self.criterion(
            after_outs=None if self.postnet is None else after.float(),
            before_outs=before.float(),
            d_outs=self.duration_predictor(states, ~mask).float(),
            p_outs=pitch.float(),
            e_outs=energy.float(),
            ys=feats,
            ds=prosody.durations,
            ps=prosody.pitch,
            es=prosody.energy,
            ilens=mask.sum(dim=1),
            olens=feats_lengths,
        )
        names = "l1_loss", "duration_loss", "pitch_loss", "energy_loss"
        return dict(zip(names, terms, strict=True))

    def _predict_pitch_and_energy(
        self, states: Tensor, mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        padding, detached = ~mask.unsqueeze(2), states.detach()
        pitch_input = detached if self.stop_gradient_from_pitch_predictor else states
        energy_input = detached if self.stop_gradient_from_energy_predictor else states
        pitch = self.pitch_predictor(pitch_input, padding)
        return pitch, self.energy_predictor(energy_input, padding)
