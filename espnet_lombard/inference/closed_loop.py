"""The closed loop: synthesize, score in the noise, and synthesize again."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import torch
from torch import Tensor

from espnet_lombard.asr.scorer import ASRScorer
from espnet_lombard.audio.levels import Decibels, match_level
from espnet_lombard.audio.mixer import Mixer
from espnet_lombard.inference.feedback import (
    NOISE_FREE_OFFSET_DB,
    SATURATION_MARGIN,
    Observation,
    Reference,
    build_feedback,
    score_speech,
)
from espnet_lombard.inference.gain_control import (
    GainRange,
    NoiseMeasurement,
    PassOutcome,
    compute_gain_range,
    estimate_needed_gain,
    measure_gain,
    measure_noise,
    select_pass,
    should_stop,
)
from espnet_lombard.inference.options import LoopOptions
from espnet_lombard.inference.passes import PassPlan, build_gain_curve, render_passes
from espnet_lombard.inference.prosody import EncodedSentence
from espnet_lombard.inference.recognition import recognize_pass
from espnet_lombard.inference.results import PassResult, PassScores, SentenceResult
from espnet_lombard.inference.synthesizer import Synthesizer
from espnet_lombard.text.sentence import Sentence
from espnet_lombard.tts.feedback import Feedback

_MAX_LENGTH_RATIO = 1.25
# Slower speech is tried if late reverberation has this fraction of a room's energy.
_MIN_LATE_FRACTION = 0.15
# In log-odds. An ASR scores slowed speech about this much lower even without a room.
_SLOWING_BIAS = 0.3


@dataclass(frozen=True)
class LoopInput:
    """One sentence to adapt.

    Attributes:
        sentence: Its words and tokens.
        reference: What the ASR should recognize.
        plain: Its pass 0.
        mixer: The environment, with time zero at the start of the sentence.
        encoded: The encoder's output; None for a recording, whose prosody is fixed.
    """

    sentence: Sentence
    reference: Reference
    plain: PassResult
    mixer: Mixer
    encoded: EncodedSentence | None = None


@dataclass(frozen=True)
class LoopOutput:
    """An adapted sentence.

    Attributes:
        result: All of its passes.
        source: The chosen pass before the filter and the gain, at the power of pass 0.
        needed_db: The gain that the sentence needs, which may lie outside the bounds.
    """

    result: SentenceResult
    source: PassResult
    needed_db: Decibels


@dataclass
class _State:
    """The progress of one sentence. `current` is the pass that is scored next."""

    item: LoopInput
    noise: NoiseMeasurement
    ceiling_db: Decibels
    current: PassResult
    source: PassResult
    encoded: EncodedSentence | None
    noise_power: Tensor | None = None
    noise_free_log_odds: float | None = None
    predicted_db: Decibels = 0.0
    sources: list[PassResult] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)
    outcomes: list[PassOutcome] = field(default_factory=list)


class ClosedLoop:
    """Adapts a batch of sentences, each of which stops by itself.

    Every pass of a sentence is mixed with the same noise at the same level.

    Args:
        synthesizer: The voice.
        asr: The frozen ASR model.
        options: The loop's options.
    """

    def __init__(
        self, synthesizer: Synthesizer, asr: ASRScorer, options: LoopOptions
    ) -> None:
        self._synthesizer, self._asr, self._options = synthesizer, asr, options
        self._settings = synthesizer.settings

    @torch.inference_mode()
    def adapt_sentences(self, items: Sequence[LoopInput]) -> list[LoopOutput]:
        """Return the result of each item, which does not depend on the others."""
        active = states = list(map(self._create_state, items))
        while active:
            self._observe_passes(active)
            active = self._advance_states(active)
        return list(map(self._build_output, states))

    def _create_state(self, item: LoopInput) -> _State:
        segment = item.mixer.render_noise(len(item.plain.wav))
        noise = measure_noise(segment, self._settings.fs, self._settings.rules)
        # In quiet, a missed word is the ASR's own error, which gain cannot correct.
        ceiling_db = 0.0 if noise.is_quiet else self._options.max_gain_db
        return _State(item, noise, ceiling_db, item.plain, item.plain, item.encoded)

    def _observe_passes(self, states: list[_State]) -> None:
        """Append the observation and the outcome of each state's current pass."""
        options, enhancement = self._options, self._synthesizer.enhancement_filter
        mixtures = [s.item.mixer.mix_speech(s.current.wav) for s in states]
        estimates = self._synthesizer.estimate_snrs(mixtures)
        assessments = score_speech(
            self._asr, [(s.current.wav, s.item.mixer, s.item.reference) for s in states]
        )
        for state, mixture, estimate, assessment in zip(
            states, mixtures, estimates, assessments, strict=True
        ):
            depth = options.style_depth if state.noise_power is not None else 0.0
            if enhancement and options.style_depth and not state.observations:
                # The noise is the same in every pass, and pass 0 covers the least of it.
                state.noise_power = enhancement.estimate_noise(mixture, state.current.wav)
                if options.feedback_level == "utterance":
                    state.noise_power = state.noise_power.mean(dim=0, keepdim=True)
            state.sources.append(state.source)
            state.observations.append(
                Observation(state.current, depth, estimate, assessment)
            )
            surplus = assessment.confidence.log_odds - options.min_log_odds
            gain_db, loss = state.current.gain_db, assessment.scores.loss
            state.outcomes.append(PassOutcome(gain_db, loss, surplus >= 0, surplus=surplus))
        self._detect_saturation(states)

    def _detect_saturation(self, states: list[_State]) -> None:
        """Mark the failed passes whose cause is the voice or the room, not the noise."""
        failed = [
            s
            for s in states
            if len(s.outcomes) > 1
            and not s.outcomes[-1].understood
            and not s.outcomes[-1].is_at_ceiling(s.ceiling_db)
            and not self._options.gain_rule
        ]
        unscored = [s for s in failed if s.noise_free_log_odds is None]
        scores = self._score_without_noise([(s, s.current) for s in unscored])
        for state, log_odds in zip(unscored, scores, strict=True):
            state.noise_free_log_odds = log_odds
        for state in failed:
            log_odds = state.observations[-1].assessment.confidence.log_odds
            assert state.noise_free_log_odds is not None
            if log_odds > state.noise_free_log_odds - SATURATION_MARGIN:
                state.outcomes[-1] = replace(state.outcomes[-1], is_saturated=True)

    def _score_without_noise(self, pairs: list[tuple[_State, PassResult]]) -> list[float]:
        items = [
            (result.wav, s.item.mixer.shift_snr(NOISE_FREE_OFFSET_DB), s.item.reference)
            for s, result in pairs
        ]
        return [each.confidence.log_odds for each in score_speech(self._asr, items)]

    def _advance_states(self, states: list[_State]) -> list[_State]:
        """Return the states that continue, with their next pass as `current`."""
        synthesizer, hop_length = self._synthesizer, self._settings.hop_length
        continuing = []
        feedbacks = [
            build_feedback(s.observations[-1], s.item.sentence, self._options)
            for s in states
        ]
        gains = synthesizer.predict_gains(feedbacks)
        for state, feedback, gains_db in zip(states, feedbacks, gains, strict=True):
            curve = build_gain_curve(gains_db, state.source, hop_length)
            state.predicted_db = measure_gain(curve, state.source.wav)
            gain_range = self._compute_gain_range(state)
            if not self._should_stop(state, gain_range.clip_gain(state.predicted_db)):
                continuing.append((state, feedback, gains_db, gain_range))
        active = [state for state, *_ in continuing]
        self._adapt_rates([state for state in active if len(state.outcomes) == 1])
        if not synthesizer.is_gain_only:
            pairs = [
                (state, feedback) for state, feedback, *_ in continuing if state.encoded
            ]
            for (state, _), source in zip(pairs, self._resynthesize(pairs), strict=True):
                state.source = source
        plans = [
            PassPlan(
                state.source,
                build_gain_curve(gains_db, state.source, hop_length),
                gain_range,
                state.noise_power,
                state.item.mixer.room,
            )
            for state, _, gains_db, gain_range in continuing
        ]
        passes = render_passes(synthesizer, plans, self._options)
        for state, result in zip(active, passes, strict=True):
            state.current = result
        return active

    def _compute_gain_range(self, state: _State) -> GainRange:
        options, snr = self._options, state.noise.snr
        if options.gain_rule:
            gain_db = GainRange(0, state.ceiling_db).clip_gain(
                options.compute_rule_gain(snr)
            )
            return GainRange(gain_db, gain_db)
        # A voice that was trained toward the rules underestimates unfamiliar noise.
        follows_rules = not self._synthesizer.tts.feedback_embed.uses_confidence
        required_db = self._settings.rules.interpolate_gain(snr) if follows_rules else 0.0
        return compute_gain_range(state.outcomes, required_db, state.ceiling_db, options)

    def _should_stop(self, state: _State, next_db: Decibels) -> bool:
        rules, estimate = self._settings.rules, state.observations[-1].snr_estimate
        predicted = self._synthesizer.get_condition_name(estimate)
        conditions = {predicted, rules.find_nearest_condition(state.noise.snr)}
        is_clean = conditions == {rules.clean_condition}
        return should_stop(
            state.outcomes, next_db, is_clean, state.ceiling_db, self._options
        )

    def _adapt_rates(self, states: list[_State]) -> None:
        """Slow down each sentence in reverberation, if the ASR then scores it higher."""
        trials = [
            (replace(s, encoded=replace(s.encoded, is_slowed=True)), s)
            for s in states
            if self._options.adapt_rate
            and s.encoded
            and not s.encoded.forced_prosody
            and (room := s.item.mixer.room)
            and room.compute_late_fraction(self._settings.fs) >= _MIN_LATE_FRACTION
        ]
        sources = self._resynthesize([(trial, Feedback()) for trial, _ in trials])
        originals = [state for _, state in trials]
        slowed = self._score_without_noise(list(zip(originals, sources, strict=True)))
        normal = self._score_without_noise([(s, s.source) for s in originals])
        for (trial, state), source, slow_odds, normal_odds in zip(
            trials, sources, slowed, normal, strict=True
        ):
            if slow_odds + _SLOWING_BIAS > normal_odds:
                state.encoded, state.source = trial.encoded, source

    def _resynthesize(self, pairs: list[tuple[_State, Feedback]]) -> list[PassResult]:
        """Return speech with the power of pass 0, and at most 1.25 times its length."""
        plains = [state.item.plain for state, _ in pairs]
        outputs = self._synthesizer.synthesize_sentences(
            [state.encoded for state, _ in pairs if state.encoded],
            [feedback for _, feedback in pairs],
            [int(_MAX_LENGTH_RATIO * len(plain.feats)) for plain in plains],
        )
        return [
            replace(
                plain, wav=match_level(wave, plain.wav), feats=feats, durations=durations
            )
            for (wave, feats, durations), plain in zip(outputs, plains, strict=True)
        ]

    def _build_output(self, state: _State) -> LoopOutput:
        item, options = state.item, self._options
        index = select_pass(state.outcomes, state.ceiling_db, options)
        recognitions = {
            each: recognize_pass(
                self._asr,
                state.observations[each].assessment,
                item.reference,
                self._settings.language,
                options,
            )
            for each in {0, index}
        }
        result = SentenceResult(
            item.sentence.text,
            item.reference.target.words,
            tuple(self._attach_scores(each, item.mixer) for each in state.observations),
            index,
            heard=recognitions[index],
            heard_plain=recognitions[0],
            unknown_tokens=item.reference.target.unknown_tokens,
            measured_snr=state.noise.snr,
            is_saturated=state.outcomes[index].is_saturated,
        )
        needed_db = estimate_needed_gain(state.outcomes[index], state.predicted_db)
        return LoopOutput(result, state.sources[index], needed_db)

    def _attach_scores(self, observation: Observation, mixer: Mixer) -> PassResult:
        estimate, assessment = observation.snr_estimate, observation.assessment
        scores = PassScores(
            assessment.scores.loss,
            tuple(assessment.scores.word_losses.tolist()),
            self._synthesizer.get_condition_name(estimate),
            float(estimate.snr),
            mixer.measure_snr(observation.source.wav),
            assessment.confidence.sentence,
        )
        return replace(observation.source, impression=scores)
