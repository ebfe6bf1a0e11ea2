"""ESPnet's transducer models, without the CUDA library that their training needs."""

from collections.abc import Mapping
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor


def attach_transducer(model: Any, config: Mapping[str, Any]) -> None:
    """Add the decoder and the joint network of `config` to a model that has only CTC."""
    from espnet2.asr.decoder.transducer_decoder import TransducerDecoder
    from espnet2.asr_transducer.joint_network import JointNetwork

    model.decoder = TransducerDecoder(
        model.vocab_size, embed_pad=0, **config["decoder_conf"]
    )
    model.joint_network = JointNetwork(
        model.vocab_size,
        model.encoder.output_size(),
        model.decoder.dunits,
        **config["joint_net_conf"],
    )
    model.use_transducer_decoder = True
    model.ctc_weight = config["model_conf"].get("ctc_weight", 0.5)
    if not model.ctc_weight:
        model.ctc = None


def compute_transducer_losses(model: Any, states: Tensor, target: Tensor) -> Tensor:
    """Compute the loss of each token given those before it, summed over all alignments.

    Args:
        model: An `ESPnetASRModel` with a transducer decoder.
        states: Encoder output (T_enc, D).
        target: Token ids (L,).

    Returns:
        Losses in nats (L + 1,), which sum to the transducer loss. The last is the end's.
    """
    model.decoder.set_device(states.device)
    predictions = model.decoder(F.pad(target, (1, 0), value=model.blank_id)[None])[0]
    # The log-probability of having emitted the last token in each frame.
    arrivals = F.pad(states.new_zeros(1), (0, len(states) - 1), value=-1e30).double()
    prefix_log_probs = [arrivals[0]]
    for prediction, token in zip(predictions, [*target, None], strict=True):
        log_probs = model.joint_network(states, prediction).double().log_softmax(dim=-1)
        blank_sums = F.pad(log_probs[:, model.blank_id].cumsum(dim=0), (1, 0))
        forward = blank_sums[:-1] + (arrivals - blank_sums[:-1]).logcumsumexp(dim=0)
        if token is None:
            prefix_log_probs.append(forward[-1] + log_probs[-1, model.blank_id])
        else:
            arrivals = forward + log_probs[:, token]
            prefix_log_probs.append(arrivals.logsumexp(dim=0))
    return -torch.stack(prefix_log_probs).diff().float()


def search_transducer(model: Any, states: Tensor, beam_size: int) -> list[int]:
    """Return the token ids of the best hypothesis for encoder output (T_enc, D)."""
    from espnet2.asr.transducer.beam_search_transducer import BeamSearchTransducer

    search = BeamSearchTransducer(model.decoder, model.joint_network, beam_size)
    return search(states)[0].yseq
