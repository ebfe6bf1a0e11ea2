"""Training of the latent predictor on speech that Piper synthesized."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from pydantic import Field
from torch import Tensor, nn
from torch.utils.data import Dataset
from torchaudio.transforms import MelSpectrogram

from espnet_lombard.features.frames import Frames
from espnet_lombard.features.world import WorldFeatures
from espnet_lombard.training.step_loop import run_training_steps
from espnet_lombard.utils.fingerprint import create_rng
from espnet_lombard.utils.settings import Settings
from espnet_lombard.vocoders.latent_predictor import LatentPredictor, LatentPredictorSize

_WARMUP_STEPS = 50
# The learning rate falls to zero over this fraction of the steps.
_DECAY_FRACTION = 2 / 3
# The decoder is 15 times as slow as the predictor, so it gets only a part of each batch.
_DECODED_SEGMENT_COUNT, _DECODED_FRAMES = 4, 22
# The FFT size and the number of mel bands of each spectrogram in the loss.
_RESOLUTIONS = ((256, 32), (1024, 128))
_STATISTICS_FRAME_COUNT = 20_000


class VocoderTrainingSettings(Settings):
    """The content of `vocoder.yaml` in the recipe.

    Attributes:
        seed: The seed of the initial weights and the batches.
        size: The dimensions of the latent predictor.
        steps: Steps on the error of the latents.
        decoder_steps: Further steps that add the spectral error of the decoded waveform.
        batch_size: Segments per step.
        segment_frames: The length of a segment in frames.
        lr: The peak learning rate.
        decoder_lr: The same for the `decoder_steps`.
    """

    STORED_NAME = "VocoderTrainingSettings"

    seed: int = 0
    size: LatentPredictorSize = LatentPredictorSize()
    steps: int = Field(5000, ge=1)
    decoder_steps: int = Field(700, ge=0)
    batch_size: int = Field(12, ge=1)
    segment_frames: int = Field(80, ge=8)
    lr: float = Field(0.003, gt=0)
    decoder_lr: float = Field(0.0004, gt=0)


def _build_schedule(step_count: int, peak_lr: float) -> list[float]:
    return [
        peak_lr
        * min((step + 1) / _WARMUP_STEPS, 1, (1 - step / step_count) / _DECAY_FRACTION)
        for step in range(step_count)
    ]


class _DecoderLoss(nn.Module):
    """The L1 distance between the log-mel spectrograms of two decoded latent sequences."""

    def __init__(self, decoder: nn.Module, fs: int) -> None:
        super().__init__()
        self.decoder = decoder
        self.spectrograms = nn.ModuleList(
            MelSpectrogram(
                fs,
                n_fft,
                hop_length=n_fft // 4,
                n_mels=n_mels,
                normalized=True,
                mel_scale="slaney",
            )
            for n_fft, n_mels in _RESOLUTIONS
        )

    def forward(self, predicted: Tensor, target: Tensor) -> Tensor:
        first = max((target.size(1) - _DECODED_FRAMES) // 2, 0)
        waves = [
            self.decoder(each[:, first : first + _DECODED_FRAMES].mT)[:, 0]
            for each in (predicted, target)
        ]
        distances = [
            F.l1_loss(*((spectrogram(wave) + 1e-6).log() for wave in waves))
            for spectrogram in self.spectrograms
        ]
        return torch.stack(distances).mean()


class _SegmentDataset(Dataset[tuple[Tensor, Tensor]]):
    """Maps a step to random segments of the concatenated utterances."""

    def __init__(
        self, settings: VocoderTrainingSettings, examples: Sequence[tuple[Frames, Frames]]
    ) -> None:
        self._settings = settings
        self.feats, self.latents = (
            torch.from_numpy(np.concatenate(each)) for each in zip(*examples, strict=True)
        )

    def __getitem__(self, step: int) -> tuple[Tensor, Tensor]:
        settings, frame_count = self._settings, len(self.feats)
        rng = create_rng(settings.seed, step)
        starts = rng.integers(frame_count, size=(settings.batch_size, 1))
        indices = (starts + np.arange(settings.segment_frames)) % frame_count
        return self.feats[indices], self.latents[indices].float()


def train_latent_predictor(
    settings: VocoderTrainingSettings,
    features: WorldFeatures,
    examples: Sequence[tuple[Frames, Frames]],
    decoder: nn.Module,
    checkpoint: Path,
    device: torch.device,
) -> LatentPredictor:
    """Train a predictor, resuming from `checkpoint` if it exists.

    Args:
        settings: The training options.
        features: The settings of its input.
        examples: Each utterance's features (T_feats, odim) and latents (T_feats, 192).
        decoder: Piper's frozen decoder.
        checkpoint: Where the progress is saved.
        device: Where the model runs.
    """
    torch.manual_seed(settings.seed)
    dataset = _SegmentDataset(settings, examples)
    model = LatentPredictor(features, settings.size)
    model.fit_normalization(dataset.feats, dataset.latents.float())
    model.to(device)

    decoder_loss = _DecoderLoss(decoder, features.fs).to(device)

    def compute_losses(step: int, batch: tuple[Tensor, Tensor]) -> dict[str, Tensor]:
        count = None if step < settings.steps else _DECODED_SEGMENT_COUNT
        feats, latents = (each[:count].to(device) for each in batch)
        predicted = model(feats)
        # A few channels have most of the variance, and would dominate a plain MSE.
        losses = {"latent": ((predicted - latents).square() / model.latent_std).mean()}
        if count:
            losses["decoder"] = decoder_loss(model.add_noise(predicted, step), latents)
        return losses | {"loss": torch.stack(list(losses.values())).sum()}

    optimizer = torch.optim.AdamW(
        model.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True
    )
    schedule = _build_schedule(settings.steps, settings.lr)
    run_training_steps(model, optimizer, dataset, compute_losses, schedule, checkpoint)
    if not model.residual_std.any():
        feats, latents = (
            each[None, :_STATISTICS_FRAME_COUNT].to(device)
            for each in (dataset.feats, dataset.latents)
        )
        with torch.no_grad():
            model.residual_std.copy_((model(feats) - latents)[0].std(dim=0))
    schedule += _build_schedule(settings.decoder_steps, settings.decoder_lr)
    run_training_steps(model, optimizer, dataset, compute_losses, schedule, checkpoint)
    return model
