"""The calibrated probability that a listener understands a scored utterance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_expit

from espnet_lombard.asr.scores import ASRScores
from espnet_lombard.utils.settings import Settings

# In nats per token. Smaller losses do not indicate clearer speech.
_LOSS_FLOOR = 0.05
# In nats per token. At this loss, it is as likely that another word was said. Calibration
# cannot learn that, since its speech always matches its text.
_MISMATCH_LOSS = 7.0
_MISMATCH_CONFIDENCE = 0.1
# A word whose confidence is lower counts as missed.
MIN_WORD_CONFIDENCE = 0.25
MAX_LOG_ODDS = 12.0


class Calibration(Settings):
    """Two logistic regressions on an ASR model's losses and the envelope distortion.

    Attributes:
        word_weights: For `compute_word_features`. The label is whether another ASR model
            transcribed the word.
        sentence_weights: For `compute_sentence_features`. The label is whether that model's
            CER was at most 10%.
    """

    word_weights: tuple[float, float, float, float, float]
    sentence_weights: tuple[float, float, float, float]


# For models without a calibration of their own. docs/method.md says how they were fitted.
PHONEME_CALIBRATION = Calibration(
    word_weights=(2.54, -2.83, -0.6, 0.06, 0.15),
    sentence_weights=(0.86, -2.18, -0.66, 0.09),
)
GRAPHEME_CALIBRATION = Calibration(
    word_weights=(1.76, -2.57, -0.84, 0.28, 0.01),
    sentence_weights=(0.57, -2.54, -0.66, -0.06),
)


@dataclass(frozen=True)
class Confidence:
    """The probabilities that a sentence and its words are understood.

    Attributes:
        log_odds: The logit of the sentence's probability.
        words: The probability of each word (W,).
    """

    log_odds: float
    words: NDArray[np.float64]

    @property
    def sentence(self) -> float:
        """The sentence's probability."""
        return float(expit(self.log_odds))


def compute_word_features(scores: ASRScores, distortion: float) -> NDArray[np.float64]:
    """Return 1, `distortion`, and the logs of the loss, mean loss and length (W, 5)."""
    word_logs = np.log(scores.word_losses + _LOSS_FLOOR)
    mean_log = np.log(scores.loss + _LOSS_FLOOR)
    length_logs = np.log(list(map(len, scores.words)))
    return np.column_stack(
        np.broadcast_arrays(1, distortion, word_logs, mean_log, length_logs)
    )


def compute_sentence_features(scores: ASRScores, distortion: float) -> NDArray[np.float64]:
    """Return 1, `distortion`, and the logs of the mean loss and of the length (4,)."""
    logs = np.log([scores.loss + _LOSS_FLOOR, sum(map(len, scores.words))])
    return np.array([1, distortion, *logs])


def estimate_confidence(
    scores: ASRScores,
    distortion: float,
    calibration: Calibration,
    is_content_word: Sequence[bool],
) -> Confidence:
    """Apply `calibration` and the rivals' probabilities to `scores`.

    A CER of 10% can include a wrong word, so a missed content word bounds the sentence's
    probability below 0.5.

    Args:
        scores: The ASR's scores.
        distortion: One minus the correlation between the band envelopes of the speech and
            of the mixture. It shows reverberation, which the ASR may tolerate.
        calibration: The regressions.
        is_content_word: Whether each word carries meaning.
    """
    words = expit(compute_word_features(scores, distortion) @ calibration.word_weights)
    words *= np.exp(scores.rival_log_probs)
    match = expit(_MISMATCH_LOSS - scores.word_losses).clip(min=_MISMATCH_CONFIDENCE)
    words = np.minimum(words, match)
    logit = compute_sentence_features(scores, distortion) @ calibration.sentence_weights
    worst = words[np.array(is_content_word)].min(initial=1)
    probability = min(
        np.exp(log_expit(logit) + scores.rival_log_probs.sum()),
        worst * 0.5 / MIN_WORD_CONFIDENCE,
    )
    bounded = np.clip(probability, *expit([-MAX_LOG_ODDS, MAX_LOG_ODDS]))
    return Confidence(float(np.log(bounded / (1 - bounded))), words)
