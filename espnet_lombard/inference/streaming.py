"""Causal synthesis in chunks (live mode)."""

import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from espnet_lombard.audio.levels import (
    NORMAL_LEVEL_DB,
    Decibels,
    Seconds,
    Wave,
    apply_gain,
    limit_peaks,
)
from espnet_lombard.audio.streams import rechunk_blocks
from espnet_lombard.enhancement.filter import FilterInput, FilterSize
from espnet_lombard.enhancement.filterbank import power_to_db
from espnet_lombard.inference.live_adapter import LiveAdapter, PreparedSentence
from espnet_lombard.inference.noise_tracker import NoiseEstimate, NoiseTracker
from espnet_lombard.inference.passes import SENTENCE_GAP
from espnet_lombard.inference.prosody import EncodedSentence
from espnet_lombard.inference.results import LiveSentence
from espnet_lombard.text.sentence import Sentence

CHUNK_DURATION: Seconds = 0.04
# In each chunk, the gain moves this fraction of the distance to its target.
_GAIN_SMOOTHING_RATE = 0.5
# The filter is applied again when the noise's bands have changed this much on average.
_REFILTER_THRESHOLD_DB: Decibels = 2.0
# A worker filters while this many chunks play. A fixed count keeps the output reproducible.
_REFILTER_DELAY_CHUNKS = 5
_PAUSE_CHUNKS = round(SENTENCE_GAP / CHUNK_DURATION)
# The end of a head differs from the whole sentence, since the vocoder lacks its context.
_HEAD_MARGIN_CHUNKS = 1
# The rest of a sentence makes up for at most 2 dB that its start lacked.
_MAX_SPLICE_SCALE = 1.25


@dataclass(frozen=True)
class _Speech:
    """A sentence that is filtered for `noise`.

    `wave` (T_wav,) has whole chunks, and one more on each side as the limiter's context.
    """

    prepared: PreparedSentence
    noise: NoiseEstimate
    wave: Wave


@dataclass(frozen=True)
class _Pending:
    """Speech that a worker prepares, and the index of the sample from which it plays."""

    speech: Future[_Speech]
    due: int


class StreamingSynthesizer:
    """Plays chunk n while the microphone records chunk n, so it depends on earlier ones.

    Worker threads prepare the next sentence and run the filter, so no chunk waits for them.

    Args:
        adapter: The voice, the ASR model and the options.
        microphone: Blocks (T_block,) of any size, at the voice's rate.
        speech_level_db: The level in dBFS that plain speech would have in those blocks.
        on_sentence: Receives the verdict on each sentence, in order, after it has played.
    """

    def __init__(
        self,
        adapter: LiveAdapter,
        microphone: Iterable[Wave],
        speech_level_db: Decibels,
        on_sentence: Callable[[LiveSentence], None] | None = None,
    ) -> None:
        self._adapter, self._options, self._on_sentence = (
            adapter,
            adapter.options,
            on_sentence,
        )
        settings = adapter.synthesizer.settings
        self._fs, self._rules = settings.fs, settings.rules
        self._calibration_db = NORMAL_LEVEL_DB - speech_level_db
        self._chunk_size = round(CHUNK_DURATION * self._fs)
        self._microphone = rechunk_blocks(microphone, self._chunk_size)
        self._filter = adapter.synthesizer.enhancement_filter
        n_bands = self._filter.filterbank.n_bands if self._filter else FilterSize().bands
        self._tracker = NoiseTracker(self._fs, n_bands)
        self._chunk_count = 0
        self._workers = ThreadPoolExecutor(3)
        self._verdicts: list[Future[LiveSentence]] = []

    def generate_chunks(
        self, groups: Iterable[Iterator[Sentence] | None]
    ) -> Iterator[Wave]:
        """Yield chunks (T_chunk,) of 40 ms.

        If the microphone's stream ends first, the last noise estimate holds.

        Args:
            groups: Runs of sentences that can be read ahead. None is a silent chunk.
        """
        pause_count = 1  # The first sentence waits for one chunk of noise.
        with self._workers:
            for group in groups:
                if group is None:
                    yield from self._emit_silence(1)
                    pause_count = max(pause_count - 1, 0)
                else:
                    yield from self._emit_group(group, pause_count)
                    pause_count = _PAUSE_CHUNKS
        self._report_verdicts()

    def _emit_group(
        self, sentences: Iterator[Sentence], pause_count: int
    ) -> Iterator[Wave]:
        adapter, submit = self._adapter, self._workers.submit
        encoded = adapter.encode_sentence(next(sentences))
        # The head needs no noise estimate, so it overlaps the recording of the pause.
        head = adapter.synthesize_head(encoded)
        yield from self._emit_silence(
            _count_chunks(encoded.sentence.pause_before, pause_count)
        )
        noise = self._tracker.estimate
        pending: _Pending | None = None
        if head is not None:
            current = self._filter_speech(PreparedSentence(encoded.sentence, head), noise)
            due = (len(head) // self._chunk_size - _HEAD_MARGIN_CHUNKS) * self._chunk_size
            pending = _Pending(submit(self._prepare_speech, encoded, noise), due)
        else:
            current = self._prepare_speech(encoded, noise)
        while True:
            upcoming = submit(self._encode_next, sentences, pending)
            prepared = submit(self._prepare_next, upcoming, self._tracker.estimate)
            yield from self._emit_sentence(current, pending)
            trailing_count = round(current.prepared.sentence.pause_after / CHUNK_DURATION)
            yield from self._emit_silence(trailing_count)
            if (following := upcoming.result()) is None:
                return
            yield from self._emit_silence(
                _count_chunks(following.sentence.pause_before, _PAUSE_CHUNKS)
            )
            current, pending = prepared.result(), None

    def _encode_next(
        self, sentences: Iterator[Sentence], pending: _Pending | None
    ) -> EncodedSentence | None:
        if pending:  # The sentence that is playing has priority.
            pending.speech.result()
        sentence = next(sentences, None)
        return self._adapter.encode_sentence(sentence) if sentence else None

    def _prepare_next(self, upcoming: Future, noise: NoiseEstimate) -> _Speech:
        """After the last sentence, the result is None, and it is not read."""
        return (encoded := upcoming.result()) and self._prepare_speech(encoded, noise)

    def _prepare_speech(self, encoded: EncodedSentence, noise: NoiseEstimate) -> _Speech:
        return self._filter_speech(self._adapter.adapt_sentence(encoded, noise), noise)

    def _emit_chunk(self, chunk: Wave) -> Iterator[Wave]:
        yield chunk
        self._chunk_count += 1
        self._report_verdicts()
        if (recorded := next(self._microphone, None)) is not None:
            self._tracker.update_estimate(apply_gain(recorded, self._calibration_db), chunk)

    def _emit_silence(self, chunk_count: int) -> Iterator[Wave]:
        for _ in range(chunk_count):
            yield from self._emit_chunk(np.zeros(self._chunk_size, np.float32))

    def _emit_sentence(self, speech: _Speech, pending: _Pending | None) -> Iterator[Wave]:
        """Play `speech`, and then `pending`, at a gain that tracks the noise."""
        size, start_time = self._chunk_size, self._chunk_count * CHUNK_DURATION
        gain_db = self._compute_target_gain(speech.prepared, self._tracker.estimate)
        start, chunks, noises = size, [], []
        while start < len(speech.wave) - size:
            latest = self._tracker.estimate
            if pending and start >= pending.due:
                new, pending = pending.speech.result(), None
                speech = replace(
                    new, wave=_splice_waves(speech.wave, new.wave, start, size)
                )
            change_db = power_to_db(latest.band_powers) - power_to_db(
                speech.noise.band_powers
            )
            if not pending and change_db.abs().mean() > _REFILTER_THRESHOLD_DB:
                future = self._workers.submit(self._filter_speech, speech.prepared, latest)
                pending = _Pending(future, start + _REFILTER_DELAY_CHUNKS * size)
            first_db, target_db = (
                gain_db,
                self._compute_target_gain(speech.prepared, latest),
            )
            gain_db += _GAIN_SMOOTHING_RATE * (target_db - gain_db)
            ramp = np.interp(np.arange(3 * size), [size, 2 * size], [first_db, gain_db])
            context = apply_gain(
                speech.wave[start - size : start + 2 * size], ramp.astype("f")
            )
            chunks.append(limit_peaks(context, self._fs)[size:-size])
            yield from self._emit_chunk(chunks[-1].copy())
            noises.append(self._tracker.estimate)
            start += size
        if self._on_sentence:
            arguments = speech.prepared, np.concatenate(chunks), noises, start_time
            self._verdicts.append(
                self._workers.submit(self._adapter.score_playback, *arguments)
            )

    def _report_verdicts(self) -> None:
        while self._on_sentence and self._verdicts and self._verdicts[0].done():
            self._on_sentence(self._verdicts.pop(0).result())

    def _compute_target_gain(
        self, prepared: PreparedSentence, noise: NoiseEstimate
    ) -> Decibels:
        if prepared.required_snr is None or noise.snr >= self._rules.quiet_snr:
            gain_db = self._rules.interpolate_gain(noise.snr)
        else:
            gain_db = max(prepared.required_snr - noise.snr, 0)
        return min(gain_db, self._options.max_gain_db)

    def _filter_speech(self, prepared: PreparedSentence, noise: NoiseEstimate) -> _Speech:
        size, wave = self._chunk_size, prepared.wave
        wave = np.pad(wave, (size, size + -len(wave) % size))
        if self._filter:
            gain_db = self._compute_target_gain(prepared, noise)
            item = FilterInput(wave, noise.band_powers[None], gain_db)
            depth, quiet_snr = self._options.style_depth, self._rules.quiet_snr
            (wave,) = self._filter.enhance_batch([item], depth, quiet_snr)
        return _Speech(prepared, noise, wave)


def _count_chunks(pause: Seconds | None, default_count: int) -> int:
    return default_count if pause is None else math.ceil(pause / CHUNK_DURATION)


def _splice_waves(old: Wave, new: Wave, start: int, fade_size: int) -> Wave:
    """Fade from `old` to `new` at `start`, with no more energy than `new` has."""
    energies = [np.square(each).sum() for each in (new, old[:start], new[start:])]
    scale = np.sqrt(max(energies[0] - energies[1], 0) / (energies[2] + 1e-12))
    wave = np.concatenate([old[:start], new[start:] * min(scale, _MAX_SPLICE_SCALE)])
    fade = slice(start, start + fade_size)
    wave[fade] += (old[fade] - wave[fade]) * np.linspace(1, 0, fade_size)
    return wave
