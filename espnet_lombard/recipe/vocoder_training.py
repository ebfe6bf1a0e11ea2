"""Stage 9 for the synthetic corpus: training of the neural vocoder."""

import logging
from pathlib import Path

import numpy as np
import torch
import yaml

from espnet_lombard.data.kaldi import read_table
from espnet_lombard.data.piper import PiperSettings
from espnet_lombard.features.frames import Frames
from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.features.world import WorldFeatures
from espnet_lombard.packaging import VOCODER_FILES
from espnet_lombard.training.vocoder_trainer import (
    VocoderTrainingSettings,
    train_latent_predictor,
)
from espnet_lombard.utils.completion import (
    is_up_to_date,
    mark_complete,
    mark_incomplete,
    read_fingerprint,
)
from espnet_lombard.utils.devices import resolve_device
from espnet_lombard.utils.files import write_text
from espnet_lombard.utils.fingerprint import compute_fingerprint
from espnet_lombard.utils.state_dict import convert_to_half, write_state_dict
from espnet_lombard.vocoders.latent import LatentVocoderSettings
from espnet_lombard.vocoders.piper_decoder import DECODER_FS, HOP_LENGTH, load_piper_decoder

logger = logging.getLogger(__name__)


def run_vocoder_training(
    config: Path,
    vocoder_config: Path,
    piper_config: Path,
    corpus_dir: Path,
    raw_dir: Path,
    feats_dir: Path,
    output_dir: Path,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """Train a vocoder from the features of `feats_dir` to the latents of `corpus_dir`.

    `raw_dir` tells how much stage 2 trimmed from the start of each utterance. If the
    corpus does not fit Piper's decoder, `output_dir` is left without a `vocoder.yaml`.
    """
    voice, settings = (
        VoiceSettings.load(config),
        VocoderTrainingSettings.load(vocoder_config),
    )
    features, piper_voice = voice.feats, PiperSettings.load(piper_config).voice
    config_path = output_dir / VOCODER_FILES["vocoder_config"]
    if not (
        isinstance(features, WorldFeatures)
        and (features.fs, features.hop_length) == (DECODER_FS, HOP_LENGTH)
        and piper_voice.endswith("-medium")
        # A corpus that format version 1 synthesized has no latents.
        and (corpus_dir / "latent.scp").exists()
    ):
        logger.warning(
            "No vocoder is trained: it requires WORLD features with fs=%d and "
            "hop_length=%d, a `medium` Piper voice of one speaker, and %s",
            *(DECODER_FS, HOP_LENGTH, corpus_dir / "latent.scp"),
        )
        mark_incomplete(output_dir)
        config_path.unlink(missing_ok=True)
        return
    inputs = map(read_fingerprint, (corpus_dir, feats_dir))
    fingerprint = compute_fingerprint(settings, *inputs)
    if is_up_to_date(output_dir, fingerprint):
        return
    mark_incomplete(output_dir)
    torch.set_num_threads(threads)
    packed = LatentVocoderSettings(
        piper_voice=piper_voice, size=settings.size, feats=features
    )
    write_text(config_path, yaml.safe_dump(packed.model_dump(mode="json")))
    latent_paths = read_table(corpus_dir / "latent.scp")
    feats_paths = read_table(feats_dir / "feats.scp")
    examples = [
        _load_example(feats_path, latent_paths[key], float(trim.split()[0]), features)
        for key, trim in read_table(raw_dir / "utt2trim").items()
        if (feats_path := feats_paths.get(f"{key}-{voice.rules.clean_condition}"))
        and key in latent_paths
    ]
    checkpoint = output_dir / f"checkpoint.{fingerprint}.pth"
    predictor = train_latent_predictor(
        settings,
        features,
        examples,
        load_piper_decoder(piper_voice),
        checkpoint,
        resolve_device(device),
    )
    weights = convert_to_half(predictor.cpu().state_dict())
    write_state_dict(output_dir / VOCODER_FILES["vocoder_file"], weights)
    mark_complete(output_dir, fingerprint)


def _load_example(
    feats_path: str, latent_path: str, start_time: float, features: WorldFeatures
) -> tuple[Frames, Frames]:
    """A feature frame is centered on its hop, where a latent frame begins."""
    feats = np.load(feats_path)
    first_frame = int(start_time * features.fs / features.hop_length)
    latents = np.load(latent_path)[first_frame : first_frame + len(feats)]
    return feats[: len(latents)], latents
