"""Strict loading of state dicts, without executing code from the file."""

import hashlib
import io
import pickle
from collections.abc import Mapping
from pathlib import Path

import torch

from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.files import write_bytes

type StateDict = Mapping[str, torch.Tensor]


def read_state_dict(path: Path, *keys: str) -> dict[str, torch.Tensor]:
    """Read a state dict onto the CPU. `keys` locate it inside a larger checkpoint."""
    try:
        weights = torch.load(path, map_location="cpu", weights_only=True)
    except pickle.UnpicklingError as error:
        raise InputError(f"{path}: refused: it holds objects other than tensors") from error
    except (OSError, RuntimeError, EOFError) as error:
        raise InputError(f"{path}: cannot be read as a state dict: {error}") from error
    for key in keys:
        weights = weights.get(key) if isinstance(weights, dict) else None
    if not isinstance(weights, dict) or not all(map(torch.is_tensor, weights.values())):
        raise InputError(f"{path}: not a state dict")
    return weights


def write_state_dict(path: Path, weights: StateDict) -> None:
    """Write a state dict atomically."""
    # Given a path, PyTorch stores the temporary name in the file, and hides a full disk.
    torch.save(weights, buffer := io.BytesIO())
    write_bytes(path, buffer.getvalue())


def hash_state_dict(weights: StateDict) -> str:
    """Return the SHA-256 of the values of a state dict on the CPU."""
    content = b"".join(value.numpy().tobytes() for value in weights.values())
    return hashlib.sha256(content).hexdigest()


def convert_to_half(weights: StateDict) -> dict[str, torch.Tensor]:
    """Convert tensors of two or more dimensions to float16. Statistics keep their dtype."""
    return {
        name: value.half() if value.is_floating_point() and value.dim() > 1 else value
        for name, value in weights.items()
    }


def load_state_dict(
    model: torch.nn.Module, weights: StateDict, optional_prefixes: tuple[str, ...] = ()
) -> None:
    """Load `weights` into `model`. Unlike ESPnet, raise an InputError on any mismatch.

    Args:
        model: The module to update.
        weights: Its state dict.
        optional_prefixes: Parameters with these prefixes may be absent from `weights`.
    """
    try:
        missing, unexpected = model.load_state_dict(weights, strict=False)
    except RuntimeError as error:
        raise InputError(f"the weights do not match the model: {error}") from error
    if names := [n for n in missing if not n.startswith(optional_prefixes)] + unexpected:
        raise InputError(f"the weights do not match the model: {', '.join(names[:5])}")
