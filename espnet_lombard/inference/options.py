"""The options of the closed loop."""

import math
from typing import Literal

from pydantic import Field

from espnet_lombard.audio.levels import Decibels
from espnet_lombard.tts.delivery import SynthesisOptions

# Texts that are synthesized at once.
DEFAULT_BATCH_SIZE = 16


class LoopOptions(SynthesisOptions):
    """The options of a call, in addition to those of a single synthesis.

    Attributes:
        max_gain_db: The ceiling on the power over plain speech.
        max_loops: The number of passes after pass 0.
        loss_tol: If the ASR loss improves by less, the next pass uses the ceiling. None
            runs all passes.
        select_best: Return the best pass, and not the last.
        feedback_level: Whether the feedback is per token or per utterance.
        snr_coeff: The weight of `Z_snr`.
        asr_coeff: The weight of `Z_asr`.
        style_depth: The strength of the enhancement filter.
        asr_beam_size: The beam size of ASR decoding.
        asr_ctc_weight: The CTC weight of ASR decoding with a hybrid model.
        min_confidence: The confidence from which a sentence counts as understood.
        adapt_rate: Slow the speech in reverberation, if the ASR then scores it higher.
        loudness: The level of plain speech in LUFS. None keeps the normal level.
        gain_rule: Opens the loop. The gain is then the first value in dB, less the second
            times the measured SNR.
    """

    STORED_NAME = "LoopOptions"
    ADDED_FIELDS = ("min_confidence", "adapt_rate", "gain_rule", "loudness")

    max_gain_db: Decibels = Field(10.0, ge=0, le=18)
    max_loops: int = Field(4, ge=0, le=50)
    loss_tol: float | None = 0.01
    select_best: bool = True
    feedback_level: Literal["utterance", "token"] = "token"
    snr_coeff: float = Field(1.0, ge=0, le=4)
    asr_coeff: float = Field(1.0, ge=0, le=4)
    style_depth: float = Field(1.0, ge=0, le=1)
    asr_beam_size: int = Field(1, ge=1, le=100)
    asr_ctc_weight: float = Field(0.3, ge=0, le=1)
    min_confidence: float = Field(0.5, ge=0.01, le=0.99)
    adapt_rate: bool = True
    loudness: float | None = Field(None, ge=-60, le=-10)
    gain_rule: tuple[Decibels, float] | None = None

    @property
    def min_log_odds(self) -> float:
        """The logit of `min_confidence`."""
        return math.log(self.min_confidence / (1 - self.min_confidence))

    def compute_rule_gain(self, snr: Decibels | None) -> Decibels:
        """Return the unbounded gain in dB of `gain_rule` at `snr` dB. None is no noise."""
        offset_db, slope = self.gain_rule or (0, 0)
        return 0.0 if snr is None else offset_db - slope * snr
