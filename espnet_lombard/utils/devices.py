"""PyTorch devices and their precision."""

import torch

from espnet_lombard.utils.errors import InputError


def resolve_device(name: str) -> torch.device:
    """Return the device `name`, or raise an InputError if it is not available."""
    try:
        device = torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"device '{name}' is not available") from error
    try:
        torch.ones(1, device=device).add(1).item()
    except RuntimeError as error:
        raise InputError(
            f"PyTorch {torch.__version__} cannot run on '{name}'. For a GPU that is older "
            f"than Turing, install its build for CUDA 12.6: {error}"
        ) from error
    return device


def get_max_batch_size(device: torch.device) -> int:
    """Return how many waveforms to process at once. A CPU's cache holds only a few."""
    return 2 if device.type == "cpu" else 64


def has_cpu_bf16(device: torch.device) -> bool:
    """Return whether `device` is a CPU with bfloat16 instructions."""
    capabilities: dict[str, object] = getattr(torch.cpu, "get_capabilities", dict)()
    return device.type == "cpu" and bool(capabilities.get("avx512_bf16"))


def convert_to_bf16(model: torch.nn.Module) -> None:
    """Convert a frozen model's matrices once, which autocast would do in every call."""
    for module in model.modules():
        if isinstance(module, torch.nn.Linear | torch.nn.Conv1d | torch.nn.Conv2d):
            module.to(torch.bfloat16)
