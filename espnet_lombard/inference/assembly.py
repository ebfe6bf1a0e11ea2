"""Concatenation of synthesized sentences into the output, in bounded memory."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from espnet_lombard.audio.buffer import WaveBuffer, concatenate_blocks, iterate_blocks
from espnet_lombard.audio.io import resample_blocks
from espnet_lombard.audio.levels import (
    Seconds,
    Wave,
    apply_gain,
    apply_gain_in_place,
    compute_rms_db,
    limit_peaks,
)
from espnet_lombard.audio.mixer import Mixer
from espnet_lombard.inference.options import LoopOptions
from espnet_lombard.inference.passes import SENTENCE_GAP
from espnet_lombard.inference.results import SentenceResult, Speech
from espnet_lombard.text.sentence import Sentence


class SpeechAssembler:
    """Joins sentences with pauses, and converts the result to the output rate.

    Args:
        fs: Sampling rate of the sentences in Hz.
        detail_seconds: Duration for which the noisy mixtures and each pass's waveform and
            features are kept; None keeps them all.
    """

    def __init__(self, fs: int, detail_seconds: Seconds | None = None) -> None:
        self._fs, self._plain_gap = fs, int(SENTENCE_GAP * fs)
        self._detail_size = (
            None if detail_seconds is None else math.ceil(detail_seconds * fs)
        )
        self._adapted, self._plain = WaveBuffer(), WaveBuffer()
        self._results: list[SentenceResult] = []
        self._length, self._length_ratio = 0, 1.0

    def compute_plain_length(
        self, sentences: Sequence[Sentence], sample_counts: Sequence[int]
    ) -> int:
        """Return the length in samples of plain sentences with their pauses."""
        pauses = [each.pause_before for each in sentences]
        defaults = pauses[1:].count(None) * self._plain_gap
        return sum(sample_counts) + defaults + round(sum(filter(None, pauses)) * self._fs)

    def append_pause(self, duration: Seconds | None) -> int:
        """Append silence, and return the index of the next sample.

        None is the usual pause between two sentences, stretched as the last one was.
        """
        plain_size = self._plain_gap if self._results else 0
        size = int(plain_size * self._length_ratio)
        if duration is not None:
            size = plain_size = round(duration * self._fs)
        self._adapted.append(np.zeros(size, np.float32))
        self._plain.append(np.zeros(plain_size, np.float32))
        self._length += size
        return self._length

    def append(self, result: SentenceResult) -> None:
        """Append a sentence, at its `output_gain_db`."""
        adapted, plain = (
            apply_gain(each.wav, each.output_gain_db)
            for each in (result.chosen, result.passes[0])
        )
        self._adapted.append(adapted)
        self._plain.append(plain)
        if self._detail_size is not None and self._length >= self._detail_size:
            empty = np.zeros(0, np.float32)
            passes = (replace(each, wav=empty, feats=empty) for each in result.passes)
            result = replace(result, passes=tuple(passes))
        self._results.append(result)
        self._length_ratio = len(adapted) / len(plain)
        self._length += len(adapted)

    def build_speech(
        self,
        text: str,
        mixer: Mixer | None,
        options: LoopOptions,
    ) -> Speech:
        """Return the output at `options.output_fs`, within its peak and power limits."""
        output_fs = options.output_fs or self._fs
        gain_db = float(np.mean([each.chosen.output_gain_db for each in self._results]))
        mixer = mixer.shift_snr(-gain_db) if mixer else None
        waves = self._adapted.finalize(), self._plain.finalize()
        excerpts = (wave[: self._detail_size] for wave in waves)
        noisy, noisy_plain = (
            self._resample_output(
                mixer.mix_speech(wave) if mixer else wave, output_fs, False
            )
            for wave in excerpts
        )
        adapted, plain = (self._resample_output(wave, output_fs, True) for wave in waves)
        excess_db = compute_rms_db(adapted) - compute_rms_db(plain) - options.max_gain_db
        if excess_db > 0:
            apply_gain_in_place(adapted, -excess_db)
        results = tuple(self._results)
        return Speech(text, adapted, plain, noisy, noisy_plain, output_fs, results)

    def _resample_output(self, wave: Wave, output_fs: int, is_limited: bool) -> Wave:
        if output_fs == self._fs:
            return wave
        blocks = filter(len, resample_blocks(iterate_blocks(wave), self._fs, output_fs))
        return concatenate_blocks(
            limit_peaks(block, output_fs) if is_limited else block for block in blocks
        )
