"""Synthesis of several texts at once, one sentence of each at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tqdm import tqdm

from espnet_lombard.asr.scorer import ASRScorer
from espnet_lombard.audio.environment import Environment
from espnet_lombard.audio.levels import Seconds
from espnet_lombard.audio.loudness import measure_loudness
from espnet_lombard.audio.mixer import Mixer
from espnet_lombard.inference.assembly import SpeechAssembler
from espnet_lombard.inference.closed_loop import ClosedLoop, LoopInput
from espnet_lombard.inference.feedback import build_reference
from espnet_lombard.inference.options import LoopOptions
from espnet_lombard.inference.passes import set_output_level, synthesize_initial_passes
from espnet_lombard.inference.results import SentenceResult, Speech
from espnet_lombard.inference.synthesizer import Synthesizer
from espnet_lombard.text.frontend import Frontend
from espnet_lombard.text.sentence import Sentence
from espnet_lombard.text.token_mapping import map_to_token_list
from espnet_lombard.tts.delivery import Teacher


@dataclass(frozen=True)
class _Text:
    text: str
    sentences: list[Sentence]
    mixer: Mixer | None
    assembler: SpeechAssembler


@dataclass(frozen=True)
class TextSynthesizer:
    """Batches across texts, since a sentence's noise offset depends on the one before it.

    Attributes:
        synthesizer: The voice.
        frontend: Its text front end.
        load_asr: Returns the ASR model, which plain speech does not need.
        options: The loop's options.
        teacher: Replaces the predicted prosody. The text is then not split.
        detail_seconds: As in `SpeechAssembler`.
    """

    synthesizer: Synthesizer
    frontend: Frontend
    load_asr: Callable[[], ASRScorer]
    options: LoopOptions
    teacher: Teacher | None = None
    detail_seconds: Seconds | None = None

    def synthesize_texts(
        self, items: Sequence[tuple[str, Environment | None]], progress: bool = False
    ) -> list[Speech]:
        """Synthesize each text in its environment. `progress` shows a bar."""
        texts = [self._prepare_text(*item) for item in items]
        indices = range(max(len(text.sentences) for text in texts))
        for index in tqdm(
            indices, unit="sentence", disable=not progress, delay=2, leave=False
        ):
            self._append_sentences([t for t in texts if index < len(t.sentences)], index)
        for text in texts:
            text.assembler.append_pause(text.sentences[-1].pause_after)
        vocoder, fallback_cause = self.synthesizer.select_vocoder(self.options)
        return [
            replace(
                text.assembler.build_speech(text.text, text.mixer, self.options),
                skipped_symbols=self.frontend.find_skipped_symbols(text.text),
                vocoder=vocoder.name,
                vocoder_fallback=fallback_cause,
            )
            for text in texts
        ]

    def _prepare_text(self, text: str, environment: Environment | None) -> _Text:
        synthesizer, frontend = self.synthesizer, self.frontend
        sentences = [frontend.tokenize_utterance(text)] if self.teacher else frontend(text)
        sentences = [map_to_token_list(each, synthesizer.token_list) for each in sentences]
        assembler = SpeechAssembler(synthesizer.settings.fs, self.detail_seconds)
        plain_length = None
        if environment and environment.is_time_varying:
            counts = []
            for sentence in sentences:
                encoded = synthesizer.encode_sentences(
                    [sentence], self.options, self.teacher
                )
                counts += synthesizer.predict_sample_counts(encoded)
            plain_length = assembler.compute_plain_length(sentences, counts)
        mixer = environment.create_mixer(plain_length) if environment else None
        return _Text(text, sentences, mixer, assembler)

    def _append_sentences(self, texts: list[_Text], index: int) -> None:
        sentences = [text.sentences[index] for text in texts]
        encoded = self.synthesizer.encode_sentences(sentences, self.options, self.teacher)
        plains = synthesize_initial_passes(self.synthesizer, encoded)
        adapted, items = [], []
        for text, each, plain in zip(texts, encoded, plains, strict=True):
            sentence, fs = each.sentence, self.synthesizer.settings.fs
            start = text.assembler.append_pause(sentence.pause_before)
            if self.options.loudness is not None:
                gain_db = self.options.loudness - measure_loudness(plain.wav, fs)
                plain = set_output_level(plain, fs, gain_db)
            if text.mixer:
                mixer = text.mixer.advance_time(start)
                reference = build_reference(self.load_asr(), self.frontend, sentence)
                items.append(LoopInput(sentence, reference, plain, mixer, each))
                adapted.append(text)
            else:
                words = tuple(sentence.words)
                text.assembler.append(SentenceResult(sentence.text, words, (plain,)))
        if items:
            loop = ClosedLoop(self.synthesizer, self.load_asr(), self.options)
            for text, output in zip(adapted, loop.adapt_sentences(items), strict=True):
                text.assembler.append(output.result)
