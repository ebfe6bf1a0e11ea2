"""Training of the enhancement filter on the loss of a frozen ASR model."""

from pathlib import Path

import torch
import torch.nn.functional as F
from pydantic import Field
from torch import Tensor
from torchaudio.functional import fftconvolve, resample

from espnet_lombard.asr.scorer import ASRScorer
from espnet_lombard.enhancement.filter import EnhancementFilter, FilterSize
from espnet_lombard.enhancement.losses import compute_distortion_loss, compute_envelope_loss
from espnet_lombard.training.filter_dataset import (
    FilterBatch,
    FilterDataset,
    FilterDataSettings,
)
from espnet_lombard.training.step_loop import read_checkpoint_weights, run_training_steps
from espnet_lombard.utils.errors import InputError


class FilterTrainingSettings(FilterDataSettings):
    """The content of `style.yaml`.

    Attributes:
        size: The dimensions of the network.
        warmup_steps: Steps on the regularizers alone.
        asr_steps: Further steps that include the ASR loss.
        lr: The initial learning rate.
        envelope_weight: Weight of `compute_envelope_loss`.
        distortion_weight: Weight of `compute_distortion_loss`.
        bf16: Run the ASR model in bfloat16 where the device supports it.
        num_workers: Processes that prepare batches.
        max_depth: Scales the gains at inference. Training finds the gains that suit its
            own losses, and smaller ones suit other listeners better.
    """

    STORED_NAME = "StyleSettings"
    ADDED_FIELDS = ("talker_rate", "augmentation", "max_depth")

    size: FilterSize = FilterSize()
    warmup_steps: int = Field(2000, ge=0)
    asr_steps: int = Field(1200, ge=1, alias="listener_steps")
    lr: float = Field(0.002, gt=0)
    envelope_weight: float = Field(4.0, ge=0)
    distortion_weight: float = Field(0.1, ge=0)
    bf16: bool = True
    num_workers: int = Field(0, ge=0)
    max_depth: float = Field(0.85, gt=0, le=1)

    @property
    def step_count(self) -> int:
        """The total number of steps."""
        return self.warmup_steps + self.asr_steps

    def compute_lr(self, step: int) -> float:
        """Return the learning rate, whose decay averages out the ASR's noisy gradient."""
        return self.lr * min(1.0, (self.step_count - step) / self.asr_steps)


def train_filter(
    settings: FilterTrainingSettings,
    dataset: FilterDataset,
    asr: ASRScorer,
    fs: int,
    checkpoint: Path,
) -> EnhancementFilter:
    """Train a filter for speech at `fs` Hz, resuming from `checkpoint` if it exists."""
    torch.manual_seed(settings.seed)
    model = EnhancementFilter(fs, settings.size)
    if checkpoint.exists():  # One of format version 1 has no context encoder.
        model = EnhancementFilter.from_state_dict(read_checkpoint_weights(checkpoint), fs)
    model.to(asr.device)

    def compute_losses(step: int, batch: FilterBatch) -> dict[str, Tensor]:
        is_warmup = step < settings.warmup_steps
        losses = _compute_losses(model, batch, None if is_warmup else asr, fs)
        return losses | {
            "loss": losses.get("asr", 0)
            + settings.envelope_weight * losses["envelope"]
            + settings.distortion_weight * losses["distortion"]
        }

    run_training_steps(
        model,
        torch.optim.Adam(model.parameters(), betas=(0.95, 0.995)),
        dataset,
        compute_losses,
        list(map(settings.compute_lr, range(settings.step_count))),
        checkpoint,
        settings.num_workers,
    )
    model.max_depth.fill_(settings.max_depth)
    return model


def _compute_losses(
    model: EnhancementFilter, batch: FilterBatch, asr: ASRScorer | None, fs: int
) -> dict[str, Tensor]:
    """The filter is conditioned on one noise segment, and is scored in another."""
    plain, first_mixture, noise, response = (
        waves.to(model.band_embed.device)
        for waves in (batch.plain, batch.mixture, batch.noise, batch.response)
    )
    output = model(plain, model.estimate_noise(first_mixture, plain), response=response)
    # One more tap gives the FFT a length with small prime factors.
    mixture = fftconvolve(output.wave, F.pad(response, (0, 1)))[:, : noise.size(1)] + noise
    powers = map(model.filterbank.measure_band_powers, (plain, mixture))
    losses = {
        "envelope": compute_envelope_loss(*powers),
        "distortion": compute_distortion_loss(output),
    }
    if asr:
        losses["asr"] = asr.compute_losses(
            resample(mixture, fs, asr.fs), batch.sentences
        ).mean()
        if not losses["asr"].requires_grad:
            raise InputError("--listener: the filter requires a differentiable ASR model")
    return losses
