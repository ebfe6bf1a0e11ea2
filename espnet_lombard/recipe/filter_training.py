"""Stage 9: training of the enhancement filter."""

from pathlib import Path

import torch

from espnet_lombard.asr.scorer import ASRScorer
from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.inference.synthesizer import Synthesizer
from espnet_lombard.packaging.packed_model import FILTER_FILE, PackedModel
from espnet_lombard.training.filter_dataset import FilterDataset
from espnet_lombard.training.filter_trainer import FilterTrainingSettings, train_filter
from espnet_lombard.utils.completion import (
    is_up_to_date,
    mark_complete,
    mark_incomplete,
    read_fingerprint,
)
from espnet_lombard.utils.fingerprint import compute_fingerprint
from espnet_lombard.utils.state_dict import write_state_dict


def run_filter_training(
    config: Path,
    filter_config: Path,
    data_dir: Path,
    asr_dir: Path,
    noise_dir: Path,
    output_dir: Path,
    model_dir: Path | None = None,
    vocoder_dir: Path | None = None,
    device: str = "cpu",
    threads: int = 1,
) -> None:
    """Train `output_dir/style.pth` on the speech of `model_dir`, or on the recordings.

    `vocoder_dir` replaces the vocoder of `model_dir`.
    """
    fs, settings = VoiceSettings.load(config).fs, FilterTrainingSettings.load(filter_config)
    models = [
        PackedModel.resolve(p).compute_fingerprint() for p in (model_dir, asr_dir) if p
    ]
    inputs = [read_fingerprint(p) for p in (data_dir, noise_dir, vocoder_dir) if p]
    fingerprint = compute_fingerprint(settings, models, *inputs)
    if is_up_to_date(output_dir, fingerprint):
        return
    mark_incomplete(output_dir)
    torch.set_num_threads(threads)
    synthesizer = Synthesizer(model_dir, device, vocoder_dir) if model_dir else None
    if (
        synthesizer
        and synthesizer.tts.spk_embed_dim
        and not synthesizer.speakers.embeddings
    ):
        synthesizer = None  # An inherited model has no embeddings for this corpus yet.
    asr = ASRScorer.load(asr_dir, device, settings.bf16)
    dataset = FilterDataset(settings, data_dir, noise_dir, fs, synthesizer)
    model = train_filter(
        settings, dataset, asr, fs, output_dir / f"checkpoint.{fingerprint}.pth"
    )
    write_state_dict(output_dir / FILTER_FILE, model.cpu().state_dict())
    mark_complete(output_dir, fingerprint)
