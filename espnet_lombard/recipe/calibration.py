"""Stage 12: calibration of the phoneme ASR's confidence against a Whisper model."""

import json
import logging
import math
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml
from sklearn.linear_model import LogisticRegression

from espnet_lombard.asr.confidence import (
    Calibration,
    compute_sentence_features,
    compute_word_features,
)
from espnet_lombard.asr.scorer import ASRScorer
from espnet_lombard.audio.io import read_audio
from espnet_lombard.audio.levels import Wave
from espnet_lombard.audio.mixer import Mixer
from espnet_lombard.data.augmentation import TALKER_UTTERANCE_COUNT
from espnet_lombard.data.kaldi import Row, read_table
from espnet_lombard.data.noise_bank import NoiseBank
from espnet_lombard.data.shards import Job, process_items
from espnet_lombard.evaluation.verdicts import MAX_UNDERSTOOD_CER
from espnet_lombard.evaluation.whisper import WhisperTranscriber
from espnet_lombard.inference.feedback import build_reference, score_speech
from espnet_lombard.inference.passes import synthesize_plain_wave
from espnet_lombard.inference.synthesizer import Synthesizer
from espnet_lombard.packaging.packed_model import PackedModel, read_voice_settings
from espnet_lombard.recipe.decoding import read_prepared_texts
from espnet_lombard.text.error_rates import compute_error_rates
from espnet_lombard.text.frontend import Frontend
from espnet_lombard.text.sentence import Sentence
from espnet_lombard.text.word_check import match_transcript
from espnet_lombard.training.asr_settings import PhonemeASRSettings
from espnet_lombard.tts.delivery import SynthesisOptions
from espnet_lombard.utils.completion import read_fingerprint
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.files import read_text, write_text
from espnet_lombard.utils.fingerprint import compute_fingerprint, create_rng
from espnet_lombard.utils.settings import read_yaml
from espnet_lombard.vocoders.caching import CachingVocoder

# Announcements are about this long, and they fit in Whisper's window.
_TOKEN_COUNTS = range(12, 56)
_WINDOW_SECONDS = 8
_MIN_MIXTURES_PER_SENTENCE = 4
# From where few words are recognized to where the noise has no effect.
_SNR_RANGE_DB = (-4.0, 18.0)
_FILTER_RATE = 0.8

logger = logging.getLogger(__name__)


class _Mixture(NamedTuple):
    wave: Wave
    mixer: Mixer


def label_speech(
    config: Path,
    model_dir: Path,
    data_dir: Path,
    noise_dir: Path,
    whisper_dir: Path,
    output_dir: Path,
    asr_dir: Path | None = None,
    device: str = "cpu",
    job: Job | None = None,
) -> None:
    """Score the voice's speech in noise with its ASR model, and label it with Whisper.

    `config` is the path of `small_listener.yaml`. `prepare_decoding` has stored the texts
    in `output_dir`, and `data_dir` has the competing talkers. `asr_dir` replaces the
    voice's ASR model.
    """
    settings, voice = PhonemeASRSettings.load(config), read_voice_settings(model_dir)
    sampling, frontend = settings.augmentation, Frontend.from_settings(voice)
    noise_bank = NoiseBank(noise_dir, voice.fs, sampling)
    whisper = WhisperTranscriber(
        whisper_dir,
        output_dir / "transcripts",
        "fp32",
        device,
        voice.language,
        _WINDOW_SECONDS,
    )
    paths = sorted(read_table(data_dir / "wav.scp").values(), key=compute_fingerprint)
    talkers = [read_audio(Path(path), voice.fs) for path in paths[:TALKER_UTTERANCE_COUNT]]
    texts = sorted(read_prepared_texts(output_dir).values(), key=compute_fingerprint)
    candidates = (each for text in texts for each in frontend(text))
    sentence_count = math.ceil(settings.calibration_count / _MIN_MIXTURES_PER_SENTENCE)
    selected = (each.to_row() for each in candidates if len(each.tokens) in _TOKEN_COUNTS)
    if not (rows := list(islice(selected, sentence_count))):
        raise InputError(
            f"--calibration_text: no sentence has {_TOKEN_COUNTS[0]} to "
            f"{_TOKEN_COUNTS[-1]} tokens: give other text, or an empty --calibration_asr"
        )
    mixtures: dict[str, _Mixture] = {}

    @cache
    def load_models() -> tuple[Synthesizer, ASRScorer]:
        synthesizer = Synthesizer(model_dir, device)
        synthesizer.vocoder = CachingVocoder(synthesizer.vocoder)
        asr = ASRScorer.load(asr_dir or model_dir, device)
        asr.is_calibrated = not asr_dir  # It must be padded now as it will be at inference.
        return synthesizer, asr

    def draw_mixture(key: str, row: Row) -> _Mixture:
        rng, synthesizer = create_rng(sampling.seed, "calibration", key), load_models()[0]
        speakers = synthesizer.speakers.names
        speaker = speakers[int(key) % len(speakers)] if speakers else None
        options = SynthesisOptions(speaker=speaker)
        wave = synthesize_plain_wave(synthesizer, Sentence.from_row(row), options)
        mixer = noise_bank.draw_mixer(rng.uniform(*_SNR_RANGE_DB), rng)
        mixer = sampling.augmentation.augment_mixer(mixer, talkers, rng)
        if synthesizer.enhancement_filter and rng.random() < _FILTER_RATE:
            wave = synthesizer.enhancement_filter.enhance_for_mixer(wave, mixer, 1)
        return _Mixture(wave, mixer)

    def transcribe_mixtures(items: dict[str, Row]) -> list[str]:
        for key in items.keys() - mixtures.keys():
            mixtures[key] = draw_mixture(key, items[key])
        waves = [mixtures[key].mixer.mix_speech(mixtures[key].wave) for key in items]
        size = _WINDOW_SECONDS * voice.fs - 1
        return whisper.transcribe_waves([wave[:size] for wave in waves], voice.fs)

    def label_mixture(key: str, row: Row) -> Row:
        (hypothesis,), sentence = transcribe_mixtures({key: row}), Sentence.from_row(row)
        reference = build_reference(asr := load_models()[1], frontend, sentence)
        (assessment,) = score_speech(asr, [(*mixtures.pop(key), reference)])
        scores, distortion = assessment.scores, assessment.distortion
        cer = compute_error_rates(sentence.text, hypothesis, voice.language)[0]
        example = {
            "word_features": compute_word_features(scores, distortion).tolist(),
            "word_labels": match_transcript(scores.words, hypothesis, voice.language),
            "sentence_features": [compute_sentence_features(scores, distortion).tolist()],
            "sentence_labels": [cer <= MAX_UNDERSTOOD_CER],
        }
        return {"examples": json.dumps(example)}

    items = {
        f"{index:06}": rows[index % len(rows)]
        for index in range(settings.calibration_count)
    }
    sources = list(map(read_fingerprint, (model_dir, noise_dir)))
    other_asr = asr_dir and PackedModel.resolve(asr_dir).compute_fingerprint()
    dependencies = sources, other_asr, sampling, whisper.fingerprint
    process_items(
        items,
        label_mixture,
        output_dir,
        dependencies,
        job,
        prefetch_items=transcribe_mixtures,
    )


def fit_calibration(label_dir: Path) -> Calibration:
    """Fit both regressions to the output of `label_speech`."""
    read_fingerprint(label_dir)  # It raises an error for an incomplete directory.
    examples = list(map(json.loads, read_table(label_dir / "examples").values()))
    weights = {}
    for level in ("word", "sentence"):
        features, labels = (
            np.concatenate([each[f"{level}_{name}"] for each in examples])
            for name in ("features", "labels")
        )
        if len(set(labels)) < 2:
            raise InputError(
                f"{label_dir}: every {level} has the label {labels[0]}, so the confidence "
                "cannot be calibrated: train the voice further, or give an empty "
                "--calibration_asr"
            )
        model = LogisticRegression(alpha=0.1, fit_intercept=False).fit(features, labels)
        weights[f"{level}_weights"] = model.coef_[0].round(4).tolist()
    return Calibration.parse(weights)


def calibrate_asr(label_dir: Path, model_dir: Path) -> None:
    """Write the calibration into the ASR configuration of the packed voice `model_dir`."""
    calibration = fit_calibration(label_dir).model_dump(mode="json")
    path = PackedModel.resolve(model_dir).get_path("asr_train_config")
    text = yaml.safe_dump(
        read_yaml(path) | {"calibration": calibration}, allow_unicode=True
    )
    if text != read_text(path):  # A newer file would invalidate the decoded speech.
        write_text(path, text)
    logger.info("Calibrated %s: %s", model_dir, calibration)
