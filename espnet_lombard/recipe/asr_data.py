"""Stage 12: synthesized training speech for the voice's phoneme ASR model."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from espnet_lombard.asr.vocabulary import extract_phonemes
from espnet_lombard.audio.io import resample_wave, write_audio
from espnet_lombard.data.kaldi import Row, read_table
from espnet_lombard.data.noise_bank import NoiseBank
from espnet_lombard.data.shards import Job, SkippedUtteranceError, process_items
from espnet_lombard.packaging.packed_model import PackedModel, read_voice_settings
from espnet_lombard.text.frontend import Frontend
from espnet_lombard.text.spoken_form import split_spoken_words
from espnet_lombard.text.token_mapping import map_to_token_list
from espnet_lombard.training.asr_settings import ASR_FS, PhonemeASRSettings
from espnet_lombard.tts.delivery import SynthesisOptions
from espnet_lombard.utils.completion import read_fingerprint
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.fingerprint import create_rng

if TYPE_CHECKING:
    from espnet_lombard.inference.synthesizer import Synthesizer

_VALIDATION_FRACTION = 0.02
_LOG_SCALE_STD = 0.12
_NARROWBAND_RATE = 0.05


def synthesize_asr_data(
    config: Path,
    model_dir: Path,
    data_dir: Path,
    noise_dir: Path,
    output_dir: Path,
    device: str = "cpu",
    job: Job | None = None,
) -> None:
    """Write `train` and `valid` into `output_dir`, from the words of `data_dir`.

    `config` is the path of `small_listener.yaml`.
    """
    settings, voice = PhonemeASRSettings.load(config), read_voice_settings(model_dir)
    augmentation, frontend = settings.augmentation, Frontend.from_settings(voice)
    noise_bank = NoiseBank(noise_dir, voice.fs, augmentation)
    words = split_spoken_words(" ".join(read_table(data_dir / "spoken").values()))

    @cache
    def load_synthesizer() -> "Synthesizer":
        from espnet_lombard.inference.synthesizer import Synthesizer

        return Synthesizer(model_dir, device)

    def synthesize_utterance(key: str, _: None) -> Row:
        from espnet_lombard.inference.passes import synthesize_plain_wave

        rng, synthesizer = create_rng(augmentation.seed, key), load_synthesizer()
        try:
            sentence = frontend.tokenize_utterance(_draw_text(words, rng))
            options = _draw_options(synthesizer.speakers.names, rng)
            sentence = map_to_token_list(sentence, synthesizer.token_list)
            wave = synthesize_plain_wave(synthesizer, sentence, options)
        except InputError as error:
            raise SkippedUtteranceError(str(error)) from error
        if synthesizer.enhancement_filter and rng.random() < settings.filter_rate:
            mixer = noise_bank.draw_mixer(rng.uniform(*augmentation.snr_range), rng)
            depth = min(rng.uniform(0, 4), 1)
            wave = synthesizer.enhancement_filter.enhance_for_mixer(wave, mixer, depth)
        wave = resample_wave(wave, voice.fs, ASR_FS)
        write_audio(path := output_dir / "audio" / f"{key}.flac", wave, ASR_FS)
        phonemes = " ".join(phoneme for phoneme, _ in extract_phonemes(sentence))
        return {"wav.scp": str(path), "text": phonemes, "speech_shape": str(len(wave))}

    model = PackedModel.resolve(model_dir).compute_fingerprint()
    sources = model, read_fingerprint(data_dir), read_fingerprint(noise_dir)
    dependencies = sources, augmentation, settings.filter_rate
    valid_count = int(np.ceil(_VALIDATION_FRACTION * settings.utterance_count))
    counts = {"train": settings.utterance_count - valid_count, "valid": valid_count}
    for role, count in counts.items():
        items = dict.fromkeys(f"{role}{index:06}" for index in range(count))
        process_items(items, synthesize_utterance, output_dir / role, dependencies, job)


def _draw_text(words: list[str], rng: np.random.Generator) -> str:
    """Join random phrases, so that the ASR model cannot memorize sentences."""
    starts = rng.integers(len(words), size=rng.integers(1, 5))
    return " ".join(w for i in starts for w in words[i : i + rng.integers(1, 5)]) + "."


def _draw_options(speakers: tuple[str, ...], rng: np.random.Generator) -> SynthesisOptions:
    duration_scale, pitch_scale = np.exp(rng.normal(0, _LOG_SCALE_STD, 2).clip(-0.5, 0.5))
    return SynthesisOptions(
        duration_scale=duration_scale,
        pitch_scale=pitch_scale,
        speaker=str(rng.choice(speakers)) if speakers else None,
        output_fs=8000 if rng.random() < _NARROWBAND_RATE else None,
    )
