"""Synthesis of a training corpus with public-domain Piper voices."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import onnxruntime
from pydantic import Field

from espnet_lombard.audio.levels import Wave, scale_to_normal_level
from espnet_lombard.features.frames import Frames
from espnet_lombard.text.frontend import split_clauses
from espnet_lombard.text.phonemes import convert_to_ipa
from espnet_lombard.text.spoken_form import split_spoken_sentences
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.files import read_text
from espnet_lombard.utils.settings import Settings


class PiperSettings(Settings):
    """The content of `piper.yaml`.

    Attributes:
        voice: The voice of the corpus.
        babble_voices: The voices of the babble noise.
        announcement_count: Texts from the announcement grammar.
        word_sequence_count: Random sequences of words.
        extra_sentence_count: The most sentences to take from `--extra_text`.
        babble_sentence_count: Utterances for the babble noise.
        length_scale: Piper's duration scale.
        noise_scale: Piper's sampling temperature. It is below Piper's default, since
            FastSpeech2 over-smooths the variation that it cannot predict.
        duration_noise_scale: The same for durations.
        speaker: The name of the speaker in a voice that has several; None is the first.
    """

    STORED_NAME = "PiperSettings"
    ADDED_FIELDS = ("speaker",)

    voice: str = "en_US-ljspeech-medium"
    babble_voices: tuple[str, ...] = Field(
        ("en_US-john-medium", "en_GB-cori-high"), min_length=1
    )
    announcement_count: int = Field(800, ge=0, alias="announcements")
    word_sequence_count: int = Field(1800, ge=0, alias="word_salads")
    extra_sentence_count: int = Field(1600, ge=0, alias="extra_sentences")
    babble_sentence_count: int = Field(120, ge=2, alias="babble_sentences")
    length_scale: float = Field(1.25, gt=0)
    noise_scale: float = Field(0.4, ge=0)
    duration_noise_scale: float = Field(0.2, ge=0)
    speaker: str | None = None


class PiperOutput(NamedTuple):
    """An utterance of a Piper voice.

    Attributes:
        wave: Waveform (T_wav,) at the normal level.
        fs: Sampling rate in Hz.
        latents: The input of Piper's waveform decoder (T_feats, latent_size). It is
            None if the decoder also takes a speaker.
    """

    wave: Wave
    fs: int
    latents: Frames | None


@cache
def _load_voice(path: Path) -> tuple[onnxruntime.InferenceSession, dict[str, Any]]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    config = json.loads(read_text(path.with_suffix(".onnx.json")))
    model = onnx.load(path)
    decoder_input = next(n for n in model.graph.node if "dec.conv_pre.weight" in n.input)
    model.graph.output.add(name=decoder_input.input[0])
    return onnxruntime.InferenceSession(model.SerializeToString(), options), config


def synthesize_with_piper(path: Path, text: str, settings: PiperSettings) -> PiperOutput:
    """Synthesize `text` with the ONNX voice at `path`."""
    session, config = _load_voice(path)
    ipa = " ".join(
        convert_to_ipa(words, config["espeak"]["voice"]).replace("_", "") + mark
        for words, mark in split_clauses(" ".join(split_spoken_sentences(text)))
    )
    # Piper's input is single characters between ^ and $, separated by the padding symbol.
    id_map = config["phoneme_id_map"]
    ids = [id_map[symbol][0] for symbol in "_".join(f"^{ipa}$") if symbol in id_map]
    scales = settings.noise_scale, settings.length_scale, settings.duration_noise_scale
    inputs = {
        "input": np.array([ids]),
        "input_lengths": np.array([len(ids)]),
        "scales": np.array(scales, np.float32),
    }
    if speaker_ids := config.get("speaker_id_map"):
        speaker = settings.speaker if path.stem == settings.voice else None
        if speaker and speaker not in speaker_ids:
            raise InputError(
                f"speaker must be one of {', '.join(speaker_ids)}, got {speaker}"
            )
        inputs["sid"] = np.array([speaker_ids.get(speaker, 0)])
    fs = config["audio"]["sample_rate"]
    wave, latents = session.run(None, inputs)
    return PiperOutput(
        scale_to_normal_level(wave.ravel(), fs), fs, None if speaker_ids else latents[0].T
    )
