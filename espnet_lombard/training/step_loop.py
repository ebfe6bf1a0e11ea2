"""A resumable training loop for models that ESPnet's trainer does not fit."""

import logging
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from espnet_lombard.data.shards import track_progress
from espnet_lombard.utils.files import write_atomically
from espnet_lombard.utils.state_dict import StateDict

_CHECKPOINT_INTERVAL = 100

logger = logging.getLogger(__name__)


def read_checkpoint_weights(checkpoint: Path) -> StateDict:
    """Return the model's state dict from a checkpoint of `run_training_steps`."""
    return torch.load(checkpoint, map_location="cpu", weights_only=True)[1]


def run_training_steps[Batch](
    model: nn.Module,
    optimizer: torch.optim.Optimizer,
    dataset: Dataset[Batch],
    compute_losses: Callable[[int, Batch], dict[str, Tensor]],
    learning_rates: list[float],
    checkpoint: Path,
    num_workers: int = 0,
) -> None:
    """Train `model` in place, resuming from `checkpoint` if it exists.

    Args:
        model: The model.
        optimizer: The optimizer of its parameters.
        dataset: Maps a step to its batch.
        compute_losses: Takes a step and its batch, and returns scalars to log. The one
            named `loss` is minimized. A step in which it is not finite is skipped.
        learning_rates: The learning rate of each step.
        checkpoint: Where the step, the weights and the optimizer's state are saved.
        num_workers: Processes that prepare batches.
    """
    first_step = 0
    if checkpoint.exists():
        first_step, weights, optimizer_state = torch.load(checkpoint, weights_only=True)
        model.load_state_dict(model.state_dict() | weights)
        optimizer.load_state_dict(optimizer_state)

    history: list[dict[str, float]] = []
    steps = range(first_step, len(learning_rates))
    loader = DataLoader(dataset, None, sampler=steps, num_workers=num_workers)
    for step, batch in zip(track_progress(steps, "training"), loader, strict=True):
        losses = compute_losses(step, batch)
        if losses["loss"].isfinite():
            optimizer.param_groups[0]["lr"] = learning_rates[step]
            optimizer.zero_grad()
            losses["loss"].backward()
            if torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0).isfinite():
                optimizer.step()
            history.append({name: loss.item() for name, loss in losses.items()})
        if (step + 1) % _CHECKPOINT_INTERVAL == 0 or step == steps[-1]:
            with write_atomically(checkpoint) as temporary_path:
                torch.save(
                    (step + 1, model.state_dict(), optimizer.state_dict()), temporary_path
                )
            means = {k: np.mean([each[k] for each in history if k in each]) for k in losses}
            logger.info(
                "step %d %s", step + 1, " ".join(f"{k}={v:.3f}" for k, v in means.items())
            )
            history.clear()
