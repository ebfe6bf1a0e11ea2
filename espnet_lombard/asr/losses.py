"""The negative log-likelihood of a reference under a CTC, attention or transducer model.

`ESPnetASRModel.forward` is not used: it divides by the batch size, applies dropout in eval
mode, and gives a loss of 0 to audio that is too short for its text.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torchaudio.functional import forced_align

from espnet_lombard.asr.transducer import compute_transducer_losses


def compute_total_losses(
    model: Any, states: Tensor, targets: Sequence[list[int]]
) -> Tensor:
    """Compute the loss of each reference.

    Args:
        model: An `ESPnetASRModel`.
        states: Encoder output (B, T_enc, D).
        targets: The token ids of the B references.

    Returns:
        Losses in nats (B,); inf where the audio is too short.
    """
    ids = [torch.tensor(target, device=states.device) for target in targets]
    totals = torch.zeros(len(ids), device=states.device)
    if model.ctc is not None:
        log_probs = _compute_log_probs(model, states)
        totals += model.ctc_weight * _compute_ctc_losses(log_probs, ids, model.blank_id)
    if model.decoder is not None:
        losses = map(partial(_compute_decoder_losses, model), states, ids)
        totals += (1 - model.ctc_weight) * torch.stack([each.sum() for each in losses])
    return totals


def compute_rival_log_ratios(
    model: Any, states: Tensor, target: list[int], rivals: Sequence[list[int]]
) -> Tensor:
    """Compare rivals with the reference. A hybrid model uses only its faster CTC head.

    Args:
        model: An `ESPnetASRModel`.
        states: Encoder output (T_enc, D).
        target: The token ids of the reference.
        rivals: Those of R rivals.

    Returns:
        The log-likelihood of each rival, less that of the reference (R,).
    """
    ids = [torch.tensor(each, device=states.device) for each in (target, *rivals)]
    if model.ctc is None:
        losses = torch.stack([_compute_decoder_losses(model, states, i).sum() for i in ids])
    else:
        log_probs = _compute_log_probs(model, states).expand(len(ids), -1, -1)
        losses = _compute_ctc_losses(log_probs, ids, model.blank_id)
    return losses[0] - losses[1:]


def compute_token_losses(model: Any, states: Tensor, target: list[int]) -> Tensor:
    """Attribute the loss of one utterance to its tokens.

    Args:
        model: An `ESPnetASRModel`.
        states: Encoder output (T_enc, D).
        target: The L token ids of the reference.

    Returns:
        Losses in nats (L,).
    """
    ids = torch.tensor(target, device=states.device)
    losses = torch.zeros(len(target), device=states.device)
    if model.ctc is not None:
        log_probs = _compute_log_probs(model, states)
        losses += model.ctc_weight * compute_ctc_token_losses(
            log_probs, ids, model.blank_id
        )
    if model.decoder is not None:
        losses += (1 - model.ctc_weight) * _compute_decoder_losses(model, states, ids)
    return losses


def compute_ctc_token_losses(log_probs: Tensor, target: Tensor, blank: int) -> Tensor:
    """Divide the CTC loss among the tokens in proportion to their Viterbi costs.

    Args:
        log_probs: Log-probabilities (T_enc, V).
        target: Token ids (L,).
        blank: The id of the blank symbol.

    Returns:
        Losses in nats (L,) that sum to the CTC loss.
    """
    total = _compute_ctc_losses(log_probs[None], [target], blank)[0]
    if not total.isfinite():
        return total.new_full((len(target),), torch.inf)
    path, scores = forced_align(log_probs[None], target[None], blank=blank)
    labels = path[0]
    starts_token = (labels != blank) & (labels != F.pad(labels, (1, -1), value=blank))
    token_indices = (starts_token.cumsum(dim=0) - 1).clamp(min=0)
    costs = total.new_zeros(len(target)).index_add(0, token_indices, -scores[0]) + 1e-9
    return costs * total.clamp(min=0) / costs.sum()


def _compute_log_probs(model: Any, states: Tensor) -> Tensor:
    return model.ctc.ctc_lo(states).float().log_softmax(dim=-1)


def _compute_ctc_losses(log_probs: Tensor, targets: Sequence[Tensor], blank: int) -> Tensor:
    lengths = [log_probs.size(1)] * len(targets), list(map(len, targets))
    labels = torch.cat(list(targets))
    return F.ctc_loss(log_probs.transpose(0, 1), labels, *lengths, blank, "none")  # type: ignore[arg-type]


def _compute_decoder_losses(model: Any, states: Tensor, target: Tensor) -> Tensor:
    """Return unsmoothed losses (L,). The end symbol's is added to the last token's."""
    if model.use_transducer_decoder:
        losses = compute_transducer_losses(model, states, target)
    else:
        inputs = F.pad(target, (1, 0), value=model.sos)[None]
        frames, steps = target.new_tensor([[len(states)], [len(target) + 1]])
        logits = model.decoder(states[None], frames, inputs, steps)[0][0].float()
        labels = F.pad(target, (0, 1), value=model.eos)
        losses = F.cross_entropy(logits, labels, reduction="none")
    return losses[:-1] + F.pad(losses[-1:], (len(target) - 1, 0))
