"""The results of synthesis, and their trace.

The keys of the trace are stored format. They are written out here, and are not derived
from the names of the fields.
"""

from dataclasses import dataclass
from typing import Any, Literal

from espnet_lombard.audio.levels import Decibels, Seconds, Wave, compute_rms_db
from espnet_lombard.audio.loudness import measure_loudness, measure_true_peak
from espnet_lombard.features.frames import Durations, Frames

TRACE_VERSION = 1


@dataclass(frozen=True)
class RecognitionResult:
    """The ASR's result for one pass.

    Attributes:
        hypothesis: The transcript. In a word check, the reference with `...` for gaps.
        cer: Character error rate, from 0 to 1.
        wer: Word error rate, from 0 to 1.
        missed_words: Content words and numbers that were not recognized.
        kind: `word_check` if the ASR only scored the words of the reference.
        confidence: The calibrated probability that the sentence is understood.
        word_confidences: The same for each word.
        understood: Whether `confidence` is at least the option `min_confidence`.
    """

    hypothesis: str
    cer: float
    wer: float
    missed_words: tuple[str, ...]
    kind: Literal["transcript", "word_check"]
    confidence: float
    word_confidences: tuple[float, ...]
    understood: bool

    def to_trace(self) -> dict[str, Any]:
        """Return the trace's `heard` or `heard_plain` object."""
        return {
            "hypothesis": self.hypothesis,
            "cer": self.cer,
            "wer": self.wer,
            "missed_words": self.missed_words,
            "kind": self.kind,
            "confidence": self.confidence,
            "word_confidences": self.word_confidences,
        }


@dataclass(frozen=True)
class PassScores:
    """Measurements of one pass in the noise.

    Attributes:
        loss: The ASR loss in nats per token.
        word_losses: The same for each word.
        predicted_condition: The SNR predictor's class.
        predicted_snr: The SNR predictor's estimate for normal speech, in dB.
        actual_snr: The measured SNR of this pass in dB; None without noise.
        confidence: The calibrated probability that this pass is understood.
    """

    loss: float
    word_losses: tuple[float, ...]
    predicted_condition: str
    predicted_snr: Decibels
    actual_snr: Decibels | None
    confidence: float


@dataclass(frozen=True)
class PassResult:
    """One synthesis of a sentence.

    Attributes:
        wav: Waveform (T_wav,) at the voice's rate.
        feats: Acoustic features (T_feats, odim).
        durations: Frames per token (T_text,).
        gain_db: Power over pass 0.
        impression: Its scores; None if there was no environment to score it in.
        output_gain_db: The further gain with which `wav` is output, to reach a loudness or
            the level of a recording.
    """

    wav: Wave
    feats: Frames
    durations: Durations
    gain_db: Decibels = 0.0
    impression: PassScores | None = None
    output_gain_db: Decibels = 0.0

    @property
    def is_recording(self) -> bool:
        """Whether the speech is recorded, and so has no features and no durations."""
        return not len(self.durations)

    def to_trace(self) -> dict[str, Any]:
        """Return an element of the trace's `passes`."""
        trace: dict[str, Any] = {
            "gain_db": self.gain_db,
            "frames": int(self.durations.sum()),
        }
        if scores := self.impression:
            trace |= {
                "loss": scores.loss,
                "word_losses": scores.word_losses,
                "predicted_condition": scores.predicted_condition,
                "predicted_snr": scores.predicted_snr,
                "actual_snr": scores.actual_snr,
                "confidence": scores.confidence,
            }
        return trace


@dataclass(frozen=True)
class SentenceResult:
    """All passes of one sentence. Without an environment there is one, and no ASR result.

    Attributes:
        spoken: The spoken form.
        words: Its words.
        passes: The passes, from pass 0.
        chosen_pass: Index of the pass that is output.
        heard: The ASR's result for that pass.
        heard_plain: The ASR's result for pass 0.
        unknown_tokens: Parts of the text that are not in the ASR's vocabulary.
        measured_snr: The SNR of normal speech in the speech band, in dB.
        is_saturated: The chosen pass is not understood, and would not be without the noise.
    """

    spoken: str
    words: tuple[str, ...]
    passes: tuple[PassResult, ...]
    chosen_pass: int = 0
    heard: RecognitionResult | None = None
    heard_plain: RecognitionResult | None = None
    unknown_tokens: tuple[str, ...] = ()
    measured_snr: Decibels | None = None
    is_saturated: bool = False

    @property
    def chosen(self) -> PassResult:
        """The pass that is output."""
        return self.passes[self.chosen_pass]

    @property
    def understood(self) -> bool | None:
        """The verdict on the chosen pass; None if it was not scored."""
        return None if self.heard is None else self.heard.understood

    @property
    def confidence(self) -> float | None:
        """The probability that the chosen pass is understood; None if it was not scored."""
        return None if self.heard is None else self.heard.confidence

    def to_trace(self) -> dict[str, Any]:
        """Return an element of the trace's `sentences`."""
        return {
            "spoken": self.spoken,
            "words": self.words,
            "understood": self.understood,
            "confidence": self.confidence,
            "saturated": self.is_saturated,
            "chosen_pass": self.chosen_pass,
            "heard": self.heard and self.heard.to_trace(),
            "heard_plain": self.heard_plain and self.heard_plain.to_trace(),
            "unknown_tokens": self.unknown_tokens,
            "measured_snr": self.measured_snr,
            "passes": [each.to_trace() for each in self.passes],
        }


@dataclass(frozen=True)
class LiveSentence:
    """A sentence that live mode has played.

    Attributes:
        spoken: The spoken form.
        words: Its words.
        start: Its position in the stream, in seconds.
        gain_db: Its power over plain speech, as it was played.
        measured_snr: The lowest SNR of normal speech while it played, in dB.
        heard: The ASR's result for what was played, in the noise that was tracked.
        passes: The passes that chose its gain, before it was played.
    """

    spoken: str
    words: tuple[str, ...]
    start: Seconds
    gain_db: Decibels
    measured_snr: Decibels
    heard: RecognitionResult
    passes: tuple[PassResult, ...]

    def to_trace(self) -> dict[str, Any]:
        """Return a line of the trace that docs/live.md describes."""
        return {
            "format_version": TRACE_VERSION,
            "spoken": self.spoken,
            "words": self.words,
            "start": self.start,
            "gain_db": self.gain_db,
            "measured_snr": self.measured_snr,
            "understood": self.heard.understood,
            "confidence": self.heard.confidence,
            "heard": self.heard.to_trace(),
            "passes": [each.to_trace() for each in self.passes],
        }


@dataclass(frozen=True)
class Speech:
    """A synthesized text.

    Attributes:
        text: The input.
        wav: The speech to play (T_wav,), with no noise in it.
        plain_wav: The same text without feedback (T_plain,).
        noisy_wav: `wav` in the room and the noise (T_wav,).
        noisy_plain_wav: `plain_wav` in the room and the noise (T_plain,).
        fs: Sampling rate of these waveforms in Hz.
        sentences: The result of each sentence.
        skipped_symbols: Decorative symbols of `text` that were not spoken.
        vocoder: The name of the vocoder that was used.
        vocoder_fallback: Why that was not the voice's own; None if it was.
    """

    text: str
    wav: Wave
    plain_wav: Wave
    noisy_wav: Wave
    noisy_plain_wav: Wave
    fs: int
    sentences: tuple[SentenceResult, ...]
    skipped_symbols: tuple[str, ...] = ()
    vocoder: str | None = None
    vocoder_fallback: str | None = None

    @property
    def gain_db(self) -> Decibels:
        """The power of `wav` over that of `plain_wav`."""
        return compute_rms_db(self.wav) - compute_rms_db(self.plain_wav)

    @property
    def understood(self) -> bool | None:
        """Whether every sentence was understood; None if they were not scored."""
        verdicts = [sentence.understood for sentence in self.sentences]
        return None if None in verdicts else all(verdicts)

    @property
    def confidence(self) -> float | None:
        """The lowest confidence among the sentences; None if they were not scored."""
        values = [each.confidence for each in self.sentences if each.confidence is not None]
        return min(values, default=None)

    def trace(self) -> dict[str, Any]:
        """Return the JSON-serializable trace that docs/speaking.md describes."""
        return {
            "format_version": TRACE_VERSION,
            "text": self.text,
            "skipped_symbols": self.skipped_symbols,
            "understood": self.understood,
            "confidence": self.confidence,
            "vocoder": self.vocoder,
            "vocoder_fallback": self.vocoder_fallback,
            "fs": self.fs,
            "seconds": len(self.wav) / self.fs,
            "plain_seconds": len(self.plain_wav) / self.fs,
            "gain_db": self.gain_db,
            "loudness_lufs": measure_loudness(self.wav, self.fs),
            "true_peak_dbtp": measure_true_peak(self.wav),
            "sentences": [sentence.to_trace() for sentence in self.sentences],
        }
