"""The result of scoring an utterance."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from torch import Tensor


@dataclass(frozen=True)
class ASRScores:
    """Losses against the reference text, in nats per ASR token.

    Attributes:
        loss: The mean over the utterance.
        token_losses: The loss of each token (L,).
        word_losses: The mean over each word's tokens (W,).
        rival_log_probs: The log-probability of each word among itself and its rivals (W,).
            It is 0 for a word without rivals.
        words: The W words of the reference.
        unknown_tokens: Parts of the reference that are not in the ASR's vocabulary.
        encoder_output: Encoder states (T_enc, D), for `ASRScorer.transcribe_scores`.
    """

    loss: float
    token_losses: NDArray[np.float32]
    word_losses: NDArray[np.float32]
    rival_log_probs: NDArray[np.float64]
    words: tuple[str, ...]
    unknown_tokens: tuple[str, ...]
    encoder_output: "Tensor"
