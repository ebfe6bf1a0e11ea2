"""The experiment directory of ESPnet's trainer, and its options."""

import logging
import math
import shlex
from pathlib import Path
from typing import Any

import yaml

from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.files import get_file_identity, read_text, write_text
from espnet_lombard.utils.fingerprint import compute_fingerprint
from espnet_lombard.utils.settings import parse_yaml, read_yaml

logger = logging.getLogger(__name__)


def write_experiment(
    directory: Path, options: dict[str, Any], dependencies: object, ngpu: int
) -> None:
    """Write `directory/train.yaml`.

    The trainer resumes any checkpoint that it finds. So if the options or `dependencies`
    have changed, other than `max_epoch`, the directory is first renamed to `*.old-*`.
    """
    options = options | {"output_dir": str(directory), "resume": True}
    fingerprint = compute_fingerprint(options | {"max_epoch": None}, dependencies)
    checkpoint = directory / "checkpoint.pth"
    if checkpoint.exists() and read_text(directory / "fingerprint") != fingerprint:
        suffix = compute_fingerprint(get_file_identity(checkpoint))[:6]
        backup = directory.rename(directory.with_name(f"{directory.name}.old-{suffix}"))
        logger.warning("Data or options changed: the earlier run is now %s", backup)
    epochs = [int(path.stem[:-5]) for path in directory.glob("[0-9]*epoch.pth")]
    if max(epochs, default=0) > options.get("max_epoch", math.inf):
        raise InputError(
            f"max_epoch is {options['max_epoch']}, but {directory} has already trained "
            f"{max(epochs)} epochs: raise max_epoch, or train again under another --tag"
        )
    write_text(directory / "train.yaml", yaml.safe_dump({"use_amp": ngpu > 0} | options))
    write_text(directory / "fingerprint", fingerprint)


def find_trained_model(directory: Path) -> tuple[dict[str, Any], Path]:
    """Return the configuration of a finished run, and the average of its best epochs."""
    config = read_yaml(directory / "config.yaml")
    last = directory / f"{config['max_epoch']}epoch.pth"
    average = directory / "{}.{}.ave.pth".format(*config["best_model_criterion"][0])
    if not average.exists() or not (last.exists() or config["patience"]):
        raise InputError(f"training did not finish: see {directory / 'train.log'}")
    return config, average


def merge_options(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Return `base` updated with `changes`, recursively for nested mappings."""
    return base | {
        key: merge_options(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in changes.items()
    }


def parse_trainer_args(text: str) -> dict[str, Any]:
    """Convert `--max_epoch 5 --optim_conf lr=0.1` to a configuration.

    Values are YAML, as in a configuration file. The task's own parser would convert
    `--grad_clip 1` to 1.0, which changes the fingerprint of an existing experiment.
    """
    words, options = shlex.split(text), dict[str, Any]()
    if len(words) % 2 or not all(word.startswith("--") for word in words[::2]):
        raise InputError(f"expected `--option value` pairs, got '{text}'")
    for name, value in zip(words[::2], words[1::2], strict=True):
        if name.endswith("_conf") and "=" in value:
            value = "{}: {}".format(*value.split("=", 1))
        options = merge_options(options, {name[2:]: parse_yaml(value)})
    return options
