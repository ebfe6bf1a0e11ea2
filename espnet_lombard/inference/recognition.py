"""The verdict on a scored pass."""

import re

import numpy as np

from espnet_lombard.asr.confidence import MIN_WORD_CONFIDENCE
from espnet_lombard.asr.scorer import ASRScorer
from espnet_lombard.inference.feedback import Assessment, Reference
from espnet_lombard.inference.options import LoopOptions
from espnet_lombard.inference.results import RecognitionResult
from espnet_lombard.text.error_rates import compute_error_rates


def recognize_pass(
    asr: ASRScorer,
    assessment: Assessment,
    reference: Reference,
    language: str,
    options: LoopOptions,
) -> RecognitionResult:
    """Transcribe a pass. A phoneme model gives the reference, with `...` for its gaps."""
    scores, confidence = assessment.scores, assessment.confidence
    is_missed = confidence.words < MIN_WORD_CONFIDENCE
    transcript = asr.transcribe_scores(
        scores, options.asr_beam_size, options.asr_ctc_weight
    )
    checked = " ".join(np.where(is_missed, "...", scores.words))
    checked = re.sub(r"( ?\.\.\.)+", " ...", checked).strip()
    hypothesis = checked if transcript is None else transcript
    return RecognitionResult(
        hypothesis,
        *compute_error_rates(" ".join(scores.words), hypothesis, language),
        tuple(
            scores.words[i] for i in np.flatnonzero(is_missed & reference.is_content_word)
        ),
        "word_check" if transcript is None else "transcript",
        confidence.sentence,
        tuple(confidence.words.tolist()),
        understood=confidence.log_odds >= options.min_log_odds,
    )
