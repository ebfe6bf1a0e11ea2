"""Adaptation of recorded speech, by the same filter, gain control and loop."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from espnet_lombard.asr.scorer import ASRScorer
from espnet_lombard.audio.environment import Environment
from espnet_lombard.audio.levels import (
    NORMAL_LEVEL_DB,
    Seconds,
    Wave,
    apply_gain,
    compute_active_level_db,
    compute_frame_powers,
    compute_rms_db,
)
from espnet_lombard.audio.loudness import measure_loudness
from espnet_lombard.audio.mixer import Mixer
from espnet_lombard.inference.assembly import SpeechAssembler
from espnet_lombard.inference.closed_loop import ClosedLoop, LoopInput
from espnet_lombard.inference.feedback import build_reference
from espnet_lombard.inference.gain_control import GainRange, measure_noise
from espnet_lombard.inference.options import LoopOptions
from espnet_lombard.inference.passes import PassPlan, render_passes, set_output_level
from espnet_lombard.inference.results import PassResult, SentenceResult, Speech
from espnet_lombard.inference.synthesizer import Synthesizer
from espnet_lombard.text.frontend import Frontend
from espnet_lombard.utils.errors import InputError

_SILENCE_DB = -100.0
_MIN_DURATION: Seconds = 0.1
# An ASR model's memory grows with the square of the duration.
_MAX_SCORED_DURATION: Seconds = 60.0
# Without a text, a recording is cut at the weakest frame between these durations.
_SEGMENT_RANGE = (6.0, 12.0)
_FRAME_DURATION: Seconds = 0.05


@dataclass(frozen=True)
class RecordingEnhancer:
    """Adapts recordings of any talker. Their own active level is the normal level.

    Attributes:
        synthesizer: The voice, of which the filter and the gain prediction are used.
        frontend: Its text front end.
        options: The loop's options.
        detail_seconds: As in `SpeechAssembler`.
    """

    synthesizer: Synthesizer
    frontend: Frontend
    options: LoopOptions
    detail_seconds: Seconds | None = None

    def enhance_wave(
        self, wave: Wave, environment: Environment, text: str | None, asr: ASRScorer | None
    ) -> Speech:
        """Adapt speech (T_wav,) at the voice's rate. `text` and `asr` close the loop."""
        fs = self.synthesizer.settings.fs
        level_db, duration = compute_active_level_db(wave, fs), len(wave) / fs
        if level_db < _SILENCE_DB or duration < _MIN_DURATION:
            raise InputError(f"the speech is silent or shorter than {_MIN_DURATION} s")
        if text is not None and duration > _MAX_SCORED_DURATION:
            raise InputError(
                f"speech with a text may last {_MAX_SCORED_DURATION:g} s, got "
                f"{duration:.0f}: split it, or omit the text"
            )
        offset_db = level_db - NORMAL_LEVEL_DB
        if self.options.loudness is not None:
            offset_db += self.options.loudness - measure_loudness(wave, fs)
        mixer = environment.create_mixer(len(wave))
        assembler = SpeechAssembler(fs, self.detail_seconds)
        for segment in _split_at_pauses(wave, fs) if text is None else [wave]:
            normal = apply_gain(segment, NORMAL_LEVEL_DB - level_db)
            plain = PassResult(normal, np.zeros(0, np.float32), np.zeros(0, np.int64))
            if self.options.loudness is not None:
                plain = set_output_level(plain, fs, offset_db)
            plain = replace(plain, output_gain_db=offset_db)
            shifted = mixer.advance_time(assembler.append_pause(0))
            if text is None or asr is None:
                assembler.append(self._adapt_to_noise(plain, shifted))
            else:
                sentence = self.frontend.tokenize_utterance(text)
                reference = build_reference(asr, self.frontend, sentence)
                loop = ClosedLoop(self.synthesizer, asr, self.options)
                (output,) = loop.adapt_sentences(
                    [LoopInput(sentence, reference, plain, shifted)]
                )
                assembler.append(output.result)
        return assembler.build_speech(text or "", mixer, self.options)

    def _adapt_to_noise(self, plain: PassResult, mixer: Mixer) -> SentenceResult:
        """Apply the filter, and the gain of the voice's rules at the measured SNR."""
        settings, enhancement = (
            self.synthesizer.settings,
            self.synthesizer.enhancement_filter,
        )
        noise = measure_noise(
            mixer.render_noise(len(plain.wav)), settings.fs, settings.rules
        )
        passes = [plain]
        if self.options.max_loops and compute_rms_db(plain.wav) > _SILENCE_DB:
            gain_db = settings.rules.interpolate_gain(noise.snr)
            gain_db = 0 if noise.is_quiet else min(gain_db, self.options.max_gain_db)
            noise_power = None
            if enhancement:
                noise_power = enhancement.estimate_noise(
                    mixer.mix_speech(plain.wav), plain.wav
                )
            bounds, curve = GainRange(gain_db, gain_db), np.zeros_like(plain.wav)
            plan = PassPlan(plain, curve, bounds, noise_power, mixer.room)
            passes += render_passes(self.synthesizer, [plan], self.options)
        return SentenceResult(
            "", (), tuple(passes), len(passes) - 1, measured_snr=noise.snr
        )


def _split_at_pauses(wave: Wave, fs: int) -> Iterator[Wave]:
    shortest, longest = (round(each * fs) for each in _SEGMENT_RANGE)
    frame_size = round(_FRAME_DURATION * fs)
    while len(wave) > shortest + longest:
        index = int(compute_frame_powers(wave[shortest:longest], frame_size).argmin())
        end = shortest + index * frame_size + frame_size // 2
        yield wave[:end]
        wave = wave[end:]
    yield wave
