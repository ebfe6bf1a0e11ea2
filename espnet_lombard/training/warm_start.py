"""Initialization of Lombard training from a plain FastSpeech2."""

from collections.abc import Sequence
from pathlib import Path

import torch.nn.functional as F
from torch import Tensor, nn

from espnet_lombard.tts.espnet_model import LombardTTSModel
from espnet_lombard.tts.fastspeech2 import FEEDBACK_PREFIXES
from espnet_lombard.utils.errors import InputError, prefix_errors
from espnet_lombard.utils.settings import read_yaml
from espnet_lombard.utils.state_dict import load_state_dict, read_state_dict

_EMBEDDING_KEY = "tts.encoder.embed.0.weight"


def apply_warm_start(
    model: LombardTTSModel, token_list: Sequence[str], checkpoint: Path
) -> None:
    """Load weights and statistics, reordering the embeddings to match `token_list`.

    The `config.yaml` beside `checkpoint` gives the source's tokens.
    """
    weights = read_state_dict(checkpoint)
    source_tokens = read_yaml(checkpoint.parent / "config.yaml").get("token_list", [])
    with prefix_errors(checkpoint):
        if missing := [token for token in token_list if token not in source_tokens]:
            raise InputError(f"its token_list lacks {' '.join(missing[:20])}")
        if _EMBEDDING_KEY not in weights:
            raise InputError(f"not a FastSpeech2: it has no {_EMBEDDING_KEY}")
        indices = list(map(source_tokens.index, token_list))
        weights[_EMBEDDING_KEY] = weights[_EMBEDDING_KEY][indices]
        new_prefixes = _initialize_new_speakers(model, weights)
        load_state_dict(model, weights, FEEDBACK_PREFIXES + new_prefixes)


def _initialize_new_speakers(
    model: LombardTTSModel, weights: dict[str, Tensor]
) -> tuple[str, ...]:
    """Give new speakers a zero offset. Return the prefixes that `weights` may lack."""
    tts = model.tts
    if tts.spks:
        rows = weights.get("tts.sid_emb.weight", tts.sid_emb.weight[:0].detach())
        weights["tts.sid_emb.weight"] = F.pad(rows, (0, 0, 0, tts.spks - len(rows)))
    if not tts.spk_embed_dim or "tts.projection.weight" in weights:
        return ()
    if tts.spk_embed_integration_type != "add":
        raise InputError(
            "new speaker embeddings require `spk_embed_integration_type: add`, got "
            f"{tts.spk_embed_integration_type}"
        )
    for parameter in tts.projection.parameters():
        nn.init.zeros_(parameter)
    return ("tts.projection.",)
