"""The public class."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import batched, chain, groupby, repeat
from pathlib import Path
from typing import Self

import numpy as np

from espnet_lombard.asr import WAV2VEC2_TAG
from espnet_lombard.asr.loading import (
    get_default_asr_source,
    is_phoneme_model,
    resolve_asr_model,
)
from espnet_lombard.asr.scorer import ASRScorer
from espnet_lombard.audio.environment import Environment, Snr, parse_snr_profile
from espnet_lombard.audio.io import (
    AudioSource,
    convert_to_mono,
    load_audio,
    resample_blocks,
)
from espnet_lombard.audio.levels import NORMAL_LEVEL_DB, Decibels, Seconds, Wave
from espnet_lombard.audio.noise import NAMED_NOISES
from espnet_lombard.audio.noise_loop import (
    Noise,
    create_named_noise,
    load_noise,
)
from espnet_lombard.audio.room import load_optional_room
from espnet_lombard.inference.options import DEFAULT_BATCH_SIZE, LoopOptions
from espnet_lombard.inference.recordings import RecordingEnhancer
from espnet_lombard.inference.results import LiveSentence, Speech
from espnet_lombard.inference.synthesizer import Synthesizer
from espnet_lombard.inference.texts import TextSynthesizer
from espnet_lombard.packaging.checkpoint import VoiceSource
from espnet_lombard.text.frontend import Frontend, LexiconSource
from espnet_lombard.text.sentence import Sentence
from espnet_lombard.text.token_mapping import map_to_token_list
from espnet_lombard.tts.delivery import Teacher
from espnet_lombard.utils.errors import InputError, prefix_errors
from espnet_lombard.utils.fingerprint import create_rng


class LombardText2Speech:
    """Text-to-speech that adapts to a noise. It may be called from several threads.

    Example:
        >>> text2speech = LombardText2Speech.from_pretrained()
        >>> speech = text2speech("Mind the gap.", noise="babble", snr=0)
        >>> soundfile.write("out.wav", speech.wav, speech.fs)
    """

    def __init__(
        self,
        synthesizer: Synthesizer,
        listener: str | Path | None = None,
        lexicon: LexiconSource = None,
        options: LoopOptions | None = None,
    ) -> None:
        packed = synthesizer.packed_model
        self.synthesizer = synthesizer
        self.frontend = Frontend.from_settings(synthesizer.settings, lexicon)
        self.options = options or LoopOptions()
        self._asr_source = listener or get_default_asr_source(packed)
        self._named_noises: dict[str, Noise] = {}

    @classmethod
    def from_pretrained(
        cls,
        model: VoiceSource = None,
        listener: str | Path | None = None,
        *,
        vocoder: str | Path | None = None,
        device: str = "cpu",
        lexicon: LexiconSource = None,
        **options: object,
    ) -> Self:
        """Load a voice.

        Args:
            model: Tag, archive, directory or checkpoint of a voice, or what
                `ModelDownloader.download_and_unpack` returns; by default, the bundled one.
            listener: Tag, archive or directory of an ESPnet ASR model; by default, the
                voice's own, or else wav2vec2. It is loaded when it is first needed.
            vocoder: A parallel_wavegan checkpoint or a joint ESPnet model, for a voice with
                log-mel features; or `world` or `griffin_lim`.
            device: A PyTorch device.
            lexicon: A lexicon file, or its entries.
            **options: Defaults for each call: the fields of `LoopOptions`.
        """
        defaults = LoopOptions.parse(options)
        synthesizer = Synthesizer(model, device, vocoder, allow_fallback=True)
        return cls(synthesizer, listener, lexicon, defaults)

    @property
    def fs(self) -> int:
        """The voice's sampling rate in Hz."""
        return self.synthesizer.settings.fs

    @cached_property
    def asr(self) -> ASRScorer:
        """The ASR model of the closed loop."""
        if not self.synthesizer.uses_feedback:
            raise InputError(
                f"{self.synthesizer.packed_model.root}: a base model uses no feedback, so "
                "it speaks only without a noise and a room"
            )
        return ASRScorer.load(self._asr_source, str(self.synthesizer.device))

    def environment(
        self,
        noise: AudioSource | None = None,
        snr: Snr = None,
        seed: int = 0,
        room: Seconds | str | Path | None = None,
        room_drr: Decibels | None = None,
        speech_level: Decibels | None = None,
    ) -> Environment:
        """Prepare a noise, a room or both once, for many calls.

        Args:
            noise: A noise's name, an audio file, or `(samples, rate)` with samples
                (T_wav,) or (T_wav, C). A recording plays from its first sound.
            snr: As in `__call__`.
            seed: Selects the offset in a named noise.
            room: RT60 in seconds, or the path of an impulse response.
            room_drr: Direct-to-reverberant ratio in dB, if `room` is an RT60.
            speech_level: Replaces `snr` for a calibrated recording. It is the level in dBFS
                that plain speech would have in that recording.
        """
        if speech_level is not None:
            if (
                noise is None
                or snr is not None
                or (isinstance(noise, str) and noise in NAMED_NOISES)
            ):
                raise InputError("speech_level needs a recording of the noise, and no snr")
            recorded = self.environment(noise, 0, seed, room, room_drr)
            with prefix_errors(f"speech_level={speech_level:g}"):
                snr = round(speech_level - recorded.noise.recorded_level_db, 2)
                profile = parse_snr_profile(snr, self.synthesizer.settings.rules)
            return replace(recorded, profile=profile)
        if noise is None and (snr is not None or room is None):
            raise InputError(
                f"give noise and snr together, or a room; got snr={snr!r} alone"
            )
        profile = parse_snr_profile(snr, self.synthesizer.settings.rules)
        response = load_optional_room(room, self.fs, room_drr)
        if noise is None:
            return Environment(self._get_named_noise("white"), profile, response)
        if isinstance(noise, str) and noise in NAMED_NOISES:
            environment = Environment(self._get_named_noise(noise), profile, response)
            return environment.randomize_offset(create_rng(seed))
        return Environment(load_noise(noise, self.fs), profile, response)

    def __call__(
        self,
        text: str,
        noise: AudioSource | Environment | None = None,
        snr: Snr = None,
        *,
        seed: int = 0,
        teacher: Teacher | None = None,
        progress: bool = False,
        detail_seconds: Seconds | None = None,
        **options: object,
    ) -> Speech:
        """Synthesize a text of any number of sentences.

        Args:
            text: The text.
            noise: As in `environment`, or its result. With None, the speech is plain.
            snr: The SNR of normal speech: dB, a condition's name, or a profile
                `[[start_ratio, snr], ...]`.
            seed: Selects the offset in a named noise.
            teacher: Replaces the predicted prosody. The text is then not split.
            progress: Show a progress bar over the sentences.
            detail_seconds: Keep the noisy mixtures and each pass's waveform and features
                for only this many seconds of speech, which bounds the memory.
            **options: Fields of `LoopOptions`.
        """
        environment = self._resolve_environment(noise, snr, seed)
        synthesizer = self._create_text_synthesizer(options, teacher, detail_seconds)
        return synthesizer.synthesize_texts([(text, environment)], progress)[0]

    def synthesize_batch(
        self,
        texts: Iterable[str],
        noise: AudioSource | Environment | list[Environment | None] | None = None,
        snr: Snr = None,
        *,
        seed: int = 0,
        batch_size: int = DEFAULT_BATCH_SIZE,
        progress: bool = False,
        detail_seconds: Seconds | None = None,
        **options: object,
    ) -> Iterator[Speech]:
        """Synthesize many texts, each as `__call__` does, in batches of `batch_size`.

        `noise` may also be a list with the environment of each text.

        Returns:
            The speech of each text, in order. A batch is synthesized when it is first read.
        """
        if isinstance(texts, str) or batch_size < 1:
            raise InputError(
                "texts must be an iterable of texts and batch_size at least 1, got "
                f"{type(texts).__name__} and {batch_size}"
            )
        items: Iterable[tuple[str, Environment | None]]
        if isinstance(noise, list):
            if len(texts := list(texts)) != len(noise) or snr is not None:
                raise InputError(
                    f"noise: expected {len(texts)} environments and no snr, got "
                    f"{len(noise)} and snr={snr!r}"
                )
            items = zip(texts, noise, strict=True)
        else:
            items = zip(texts, repeat(self._resolve_environment(noise, snr, seed)))
        synthesizer = self._create_text_synthesizer(options, None, detail_seconds)
        batches = batched(items, batch_size)  # noqa: B911
        return (
            s for batch in batches for s in synthesizer.synthesize_texts(batch, progress)
        )

    def enhance(
        self,
        speech: AudioSource,
        noise: AudioSource | Environment | None,
        snr: Snr = None,
        *,
        text: str | None = None,
        seed: int = 0,
        detail_seconds: Seconds | None = None,
        **options: object,
    ) -> Speech:
        """Adapt recorded speech of any talker. Its own level is its normal level.

        Args:
            speech: An audio file, or `(samples, rate)` with samples (T_wav,) or (T_wav, C).
            noise: As in `__call__`, as are `snr`, `seed`, `detail_seconds` and `options`.
            text: What the speech says. With it, an ASR model that does not know the talker
                closes the loop and gives a verdict.

        Returns:
            The result, by default at the rate of `speech`.
        """
        if (environment := self._resolve_environment(noise, snr, seed)) is None:
            raise InputError("enhance needs a noise or a room")
        wave, input_fs = load_audio(speech, self.fs)
        loop_options = self.options.replace_values(**options)
        loop_options = loop_options.replace_values(
            output_fs=loop_options.output_fs or input_fs
        )
        enhancer = RecordingEnhancer(
            self.synthesizer, self.frontend, loop_options, detail_seconds
        )
        asr = None if text is None else self._speaker_independent_asr
        return enhancer.enhance_wave(wave, environment, text, asr)

    def live(
        self,
        texts: str | Iterable[str | None],
        noise: Iterable[Wave],
        noise_fs: int | None = None,
        *,
        speech_level: Decibels = NORMAL_LEVEL_DB,
        on_sentence: Callable[[LiveSentence], None] | None = None,
        **options: object,
    ) -> Iterator[Wave]:
        """Synthesize causally, adapting each chunk to the noise that was read before it.

        Args:
            texts: The texts. None among them is one chunk of silence.
            noise: Microphone blocks (T_block,) or (T_block, C), which may include echo.
            noise_fs: Their sampling rate in Hz; by default, the voice's.
            speech_level: The level in dBFS that plain speech would have in them.
            on_sentence: Receives the verdict on each sentence after it has played.
            **options: Fields of `LoopOptions`.

        Returns:
            Chunks (T_chunk,) of about 40 ms, at `output_fs`.
        """
        # Its import of scipy.optimize is slow.
        from espnet_lombard.inference.live_adapter import LiveAdapter
        from espnet_lombard.inference.streaming import StreamingSynthesizer

        loop_options = self.options.replace_values(**options)
        if loop_options.loudness is not None:
            raise InputError("live mode keeps the normal level, so it takes no loudness")
        if not -100 <= speech_level <= 0:
            raise InputError(
                f"speech_level must be from -100 to 0 dBFS, got {speech_level}"
            )
        if isinstance(noise, np.ndarray):
            noise = [noise]
        elif (
            isinstance(noise, str)
            or not isinstance(noise, Iterable)
            or (isinstance(noise, tuple) and any(map(np.isscalar, noise)))
        ):
            raise InputError(
                "noise must be an iterable of sample blocks, with its rate in noise_fs, "
                f"got {type(noise).__name__}"
            )

        def generate_groups() -> Iterator[Iterator[Sentence] | None]:
            items = [texts] if isinstance(texts, str) else texts
            # Reading ahead in any other iterable could block.
            can_read_ahead = isinstance(items, Sequence)
            for is_silent, run in groupby(items, lambda text: text is None):
                sentences = (self.frontend(text) for text in run if text is not None)
                if is_silent:
                    yield from (None for _ in run)
                elif can_read_ahead:
                    yield chain.from_iterable(sentences)
                else:
                    yield from map(iter, sentences)

        asr = self.asr if loop_options.max_loops or on_sentence else None
        adapter = LiveAdapter(self.synthesizer, self.frontend, asr, loop_options)
        blocks = resample_blocks(map(convert_to_mono, noise), noise_fs or self.fs, self.fs)
        stream = StreamingSynthesizer(adapter, blocks, speech_level, on_sentence)
        chunks = stream.generate_chunks(generate_groups())
        chunks = resample_blocks(chunks, self.fs, loop_options.output_fs or self.fs)
        return (chunk.clip(-1, 1) for chunk in chunks)

    def check(self, text: str) -> str:
        """Return `text`, or raise an InputError if the voice cannot synthesize it."""
        for sentence in self.frontend(text):
            map_to_token_list(sentence, self.synthesizer.token_list)
        return text

    @cached_property
    def _speaker_independent_asr(self) -> ASRScorer:
        config = resolve_asr_model(self._asr_source).read_config("asr_train_config")
        if is_phoneme_model(config):
            return ASRScorer.load(WAV2VEC2_TAG, str(self.synthesizer.device))
        return self.asr

    def _resolve_environment(
        self, noise: AudioSource | Environment | None, snr: Snr, seed: int
    ) -> Environment | None:
        needs_snr = noise is not None and not isinstance(noise, Environment)
        if needs_snr != (snr is not None):
            raise InputError(f"give noise and snr together, or neither; got snr={snr!r}")
        if noise is None or isinstance(noise, Environment):
            return noise
        return self.environment(noise, snr, seed)

    def _create_text_synthesizer(
        self,
        options: dict[str, object],
        teacher: Teacher | None,
        detail_seconds: Seconds | None,
    ) -> TextSynthesizer:
        loop_options = self.options.replace_values(**options)
        return TextSynthesizer(
            self.synthesizer,
            self.frontend,
            lambda: self.asr,
            loop_options,
            teacher,
            detail_seconds,
        )

    def _get_named_noise(self, name: str) -> Noise:
        if name not in self._named_noises:
            babble_path = self.synthesizer.packed_model.get_path("babble")
            self._named_noises[name] = create_named_noise(name, babble_path, self.fs)
        return self._named_noises[name]
