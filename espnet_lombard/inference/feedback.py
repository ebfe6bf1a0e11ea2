"""Auditory feedback at inference: mixing a pass, scoring it, and building the signals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch

from espnet_lombard.asr.confidence import Confidence, estimate_confidence
from espnet_lombard.asr.scorer import ASRScorer
from espnet_lombard.asr.scores import ASRScores
from espnet_lombard.asr.vocabulary import ASRTarget
from espnet_lombard.audio.levels import Decibels, Wave, apply_gain
from espnet_lombard.audio.mixer import Mixer
from espnet_lombard.enhancement.filterbank import MelFilterbank
from espnet_lombard.enhancement.losses import compute_envelope_loss
from espnet_lombard.inference.options import LoopOptions
from espnet_lombard.inference.results import PassResult
from espnet_lombard.text.frontend import Frontend
from espnet_lombard.text.sentence import Sentence
from espnet_lombard.text.word_check import mark_content_words
from espnet_lombard.tts.feedback import Feedback, pool_by_token
from espnet_lombard.tts.snr_predictor import SnrEstimate
from espnet_lombard.utils.batching import round_up

# With its noise weaker by this much, an environment shows what no gain can correct.
NOISE_FREE_OFFSET_DB: Decibels = 30.0
# Speech within this many log-odds of its noise-free confidence needs no more gain.
SATURATION_MARGIN = 0.5
# In nats per token. A higher loss does not tell a model without confidence any more.
_MAX_FEEDBACK_LOSS = 1.5
# In samples. A calibrated ASR hears mixtures of a multiple of this, which can be batched.
_LENGTH_MULTIPLE = 4096
_ENVELOPE_BAND_COUNT = 24


@dataclass(frozen=True)
class Reference:
    """What a listener should understand.

    Attributes:
        target: The sentence and its rivals in the ASR's tokens.
        is_content_word: Whether each word carries meaning.
    """

    target: ASRTarget
    is_content_word: list[bool]


def build_reference(asr: ASRScorer, frontend: Frontend, sentence: Sentence) -> Reference:
    """Prepare `sentence` for `score_speech`."""
    target = asr.vocabulary.encode_sentence(sentence, frontend.build_rivals(sentence))
    return Reference(target, mark_content_words(sentence.words, frontend.language))


@dataclass(frozen=True)
class Assessment:
    """Measurements of speech in an environment; see `estimate_confidence`."""

    scores: ASRScores
    distortion: float
    confidence: Confidence


def score_speech(
    asr: ASRScorer, items: Sequence[tuple[Wave, Mixer, Reference]]
) -> list[Assessment]:
    """Score each waveform (T_wav,) in its environment, attenuated by the ASR's margin."""
    if not items:
        return []
    waves, mixers, references = zip(*items, strict=True)
    fs, multiple = mixers[0].noise.fs, _LENGTH_MULTIPLE if asr.is_calibrated else 1
    padded = [
        np.pad(each, (0, round_up(len(each), multiple) - len(each))) for each in waves
    ]
    mixtures = [
        mixer.mix_speech(apply_gain(wave, -asr.margin_db))
        for wave, mixer in zip(padded, mixers, strict=True)
    ]
    scores = asr.score_batch(mixtures, fs, [each.target for each in references])
    assessments = []
    for each, wave, mixture, ref in zip(scores, waves, mixtures, references, strict=True):
        pair = torch.from_numpy(np.stack([wave, mixture[: len(wave)]]))
        distortion = float(
            compute_envelope_loss(*_get_filterbank(fs).measure_band_powers(pair).split(1))
        )
        confidence = estimate_confidence(
            each, distortion, asr.calibration, ref.is_content_word
        )
        assessments.append(Assessment(each, distortion, confidence))
    return assessments


@cache
def _get_filterbank(fs: int) -> MelFilterbank:
    return MelFilterbank(fs, _ENVELOPE_BAND_COUNT)


@dataclass(frozen=True)
class Observation:
    """A pass as it arrived at the listener.

    Attributes:
        source: The pass.
        depth: The depth with which it was filtered.
        snr_estimate: The SNR predictor's output for its mixture, as a batch of one.
        assessment: The ASR's result.
    """

    source: PassResult
    depth: float
    snr_estimate: SnrEstimate
    assessment: Assessment


def build_feedback(
    observation: Observation, sentence: Sentence, options: LoopOptions
) -> Feedback:
    """Convert an observation to the model's input, as a batch of one."""
    estimate, assessment = observation.snr_estimate, observation.assessment
    losses = assessment.scores.word_losses.clip(max=_MAX_FEEDBACK_LOSS)
    losses = losses[sentence.word_indices_with_eos]
    if options.feedback_level == "token" and not observation.source.is_recording:
        durations = torch.as_tensor(
            observation.source.durations, device=estimate.mean.device
        )
        snr = pool_by_token(estimate.frames, durations[None])
    else:
        snr, losses = estimate.mean.unsqueeze(1), losses.mean(keepdims=True)
    surplus = assessment.confidence.log_odds - options.min_log_odds
    state = snr.new_tensor([[surplus, observation.source.gain_db, observation.depth]])
    return Feedback(
        snr, snr.new_tensor(losses)[None], options.snr_coeff, options.asr_coeff, state
    )
