"""The closed loop in live mode, which runs in a synthetic copy of the tracked noise."""

from collections.abc import Sequence
from dataclasses import dataclass

from espnet_lombard.asr.scorer import ASRScorer
from espnet_lombard.audio.levels import (
    Decibels,
    Seconds,
    Wave,
    compute_rms_db,
    limit_peaks,
    scale_to_normal_level,
)
from espnet_lombard.audio.mixer import Mixer
from espnet_lombard.inference.closed_loop import ClosedLoop, LoopInput
from espnet_lombard.inference.feedback import build_reference, score_speech
from espnet_lombard.inference.noise_tracker import NoiseEstimate
from espnet_lombard.inference.options import LoopOptions
from espnet_lombard.inference.passes import synthesize_initial_passes
from espnet_lombard.inference.prosody import EncodedSentence
from espnet_lombard.inference.recognition import recognize_pass
from espnet_lombard.inference.results import LiveSentence, PassResult
from espnet_lombard.inference.synthesizer import Synthesizer
from espnet_lombard.text.frontend import Frontend
from espnet_lombard.text.sentence import Sentence

# On two cores, the loop takes up to a fifth of the duration of its sentence.
_HEAD_FRACTION = 0.33
_MIN_DURATION: Seconds = 0.8


@dataclass(frozen=True)
class PreparedSentence:
    """A sentence that is ready to be played.

    Attributes:
        sentence: The sentence.
        wave: Its speech (T_wav,), unfiltered and at the power of plain speech.
        required_snr: The SNR in dB at which the loop found it understood; None if the
            loop did not run.
        passes: The passes of the loop.
    """

    sentence: Sentence
    wave: Wave
    required_snr: Decibels | None = None
    passes: tuple[PassResult, ...] = ()


@dataclass(frozen=True)
class LiveAdapter:
    """Prepares and scores the sentences of a stream. It has no state, so threads share it.

    Attributes:
        synthesizer: The voice.
        frontend: Its text front end.
        asr: The frozen ASR model. Without one, the gain follows the voice's rules.
        options: The loop's options.
    """

    synthesizer: Synthesizer
    frontend: Frontend
    asr: ASRScorer | None
    options: LoopOptions

    def encode_sentence(self, sentence: Sentence) -> EncodedSentence:
        """Run the encoder."""
        return self.synthesizer.encode_sentences([sentence], self.options)[0]

    def synthesize_head(self, encoded: EncodedSentence) -> Wave | None:
        """Synthesize the start of pass 0, which can play while the loop runs.

        Returns:
            A waveform (T_head,) at about the normal level. It is None if the sentence is
            short or has SSML, or if the loop would change its prosody.
        """
        synthesizer, settings = self.synthesizer, self.synthesizer.settings
        if not synthesizer.is_gain_only or encoded.sentence.word_styles:
            return None
        ((feats, _),) = synthesizer.predict_features([encoded])
        if len(feats) * settings.hop_length < _MIN_DURATION * settings.fs:
            return None
        head = feats[: round(_HEAD_FRACTION * len(feats))]
        (wave,) = synthesizer.vocode_features([head], self.options)
        return limit_peaks(scale_to_normal_level(wave, settings.fs), settings.fs)

    def adapt_sentence(
        self, encoded: EncodedSentence, noise: NoiseEstimate
    ) -> PreparedSentence:
        """Synthesize pass 0, and run the closed loop in `noise` unless that is quiet."""
        (plain,) = synthesize_initial_passes(self.synthesizer, [encoded])
        sentence = encoded.sentence
        is_quiet = noise.snr >= self.synthesizer.settings.rules.quiet_snr
        if not self.asr or not self.options.max_loops or is_quiet:
            return PreparedSentence(sentence, plain.wav)
        reference = build_reference(self.asr, self.frontend, sentence)
        mixer = Mixer(noise.synthesize_noise(len(plain.wav)))
        (output,) = ClosedLoop(self.synthesizer, self.asr, self.options).adapt_sentences(
            [LoopInput(sentence, reference, plain, mixer, encoded)]
        )
        required_snr = noise.snr + output.needed_db
        return PreparedSentence(
            sentence, output.source.wav, required_snr, output.result.passes
        )

    def score_playback(
        self,
        prepared: PreparedSentence,
        played: Wave,
        noises: Sequence[NoiseEstimate],
        start: Seconds,
    ) -> LiveSentence:
        """Score what was played (T_wav,) in the noise that was tracked after each chunk."""
        assert self.asr
        loudest, size = min(noises, key=lambda each: each.snr), len(played) // len(noises)
        steps = tuple((i * size, each.snr - loudest.snr) for i, each in enumerate(noises))
        mixer = Mixer(loudest.synthesize_noise(len(played)), steps)
        sentence = prepared.sentence
        reference = build_reference(self.asr, self.frontend, sentence)
        (assessment,) = score_speech(self.asr, [(played, mixer, reference)])
        language, size = self.frontend.language, len(prepared.wave)
        return LiveSentence(
            sentence.text,
            tuple(sentence.words),
            start,
            compute_rms_db(played[:size]) - compute_rms_db(prepared.wave),
            loudest.snr,
            recognize_pass(self.asr, assessment, reference, language, self.options),
            prepared.passes,
        )
