"""Import of parallel_wavegan checkpoints, and of the vocoders of joint ESPnet models."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from packaging.version import Version

from espnet_lombard.features.mel import MelFeatures
from espnet_lombard.packaging.espnet_checkpoint import EspnetCheckpoint
from espnet_lombard.utils.errors import InputError, prefix_errors
from espnet_lombard.utils.settings import read_yaml
from espnet_lombard.utils.state_dict import load_state_dict, read_state_dict
from espnet_lombard.vocoders.neural import GENERATORS, NeuralVocoder, NeuralVocoderSettings

# ESPnet's name for each of parallel_wavegan's.
_FEATURE_NAMES = {
    "sampling_rate": "fs",
    "fft_size": "n_fft",
    "hop_size": "hop_length",
    "num_mels": "n_mels",
    **{name: name for name in ("win_length", "window", "fmin", "fmax", "log_base")},
}
_ARGUMENT_NAMES = {
    "dropout": "dropout_rate",
    "upsample_kernal_sizes": "upsample_kernel_sizes",
}


def import_vocoder(source: str | Path) -> NeuralVocoder:
    """Load a parallel_wavegan `.pkl`, or any source of a joint ESPnet model."""
    with prefix_errors(source):
        if Path(source).suffix == ".pkl":
            return _import_parallel_wavegan(Path(source))
        if str(source).startswith("parallel_wavegan/") and not Path(source).exists():
            raise InputError("download it with parallel_wavegan, and give its .pkl file")
        return _import_joint_vocoder(EspnetCheckpoint.load(source))


def _import_joint_vocoder(checkpoint: EspnetCheckpoint) -> NeuralVocoder:
    if not checkpoint.is_joint:
        raise InputError("not a joint model, so it has no vocoder")
    conf = checkpoint.tts_conf
    features = MelFeatures.from_espnet(checkpoint.config["feats_extract_conf"])
    is_conditioned = conf["vocoder_type"] not in ("hifigan_generator", "melgan_generator")
    input_key = "aux_channels" if is_conditioned else "in_channels"
    settings = {
        "generator": conf["vocoder_type"],
        "generator_conf": conf["vocoder_params"] | {input_key: features.n_mels},
        "pqmf_conf": conf["pqmf_params"] if conf["use_pqmf"] else None,
        "feats": features,
    }
    vocoder = NeuralVocoder(NeuralVocoderSettings.parse(settings))
    load_state_dict(vocoder.generator, checkpoint.select_weights("tts.generator.vocoder."))
    # It was trained on the acoustic model's normalized output.
    vocoder.load_state_dict(checkpoint.select_weights("normalize."), strict=False)
    return vocoder


def _import_parallel_wavegan(path: Path) -> NeuralVocoder:
    """ESPnet has ports of that project's generators, so the package is not required."""
    config = read_yaml(path.with_name("config.yml"))
    class_name = config.get("generator_type", "ParallelWaveGANGenerator")
    names = {class_path.split(":")[1]: name for name, class_path in GENERATORS.items()}
    if class_name not in names:
        raise InputError(
            f"generator_type must be one of {', '.join(names)}, got {class_name}"
        )
    conf = {_ARGUMENT_NAMES.get(k, k): v for k, v in config["generator_params"].items()}
    if conf.pop("use_causal_conv", False):
        raise InputError("`use_causal_conv: true` is not supported by ESPnet's generators")
    features = {_FEATURE_NAMES[key]: config[key] for key in _FEATURE_NAMES if key in config}
    settings = {
        "generator": names[class_name],
        "generator_conf": conf,
        "pqmf_conf": _build_pqmf_conf(config, conf.get("out_channels", 1)),
        "feats": MelFeatures.from_espnet(features),
    }
    vocoder = NeuralVocoder(NeuralVocoderSettings.parse(settings))
    load_state_dict(vocoder.generator, read_state_dict(path, "model", "generator"))
    vocoder.mean[:], vocoder.std[:] = torch.as_tensor(_read_statistics(path.parent))
    return vocoder


def _build_pqmf_conf(config: dict[str, Any], subband_count: int) -> dict[str, Any] | None:
    if subband_count == 1:
        return None
    has_old_default = Version(str(config.get("version", "0"))) <= Version("0.4.2")
    default = {"cutoff_ratio": 0.15} if has_old_default else {}
    return {"subbands": subband_count} | config.get("pqmf_params", default)


def _read_statistics(directory: Path) -> np.ndarray:
    """Return the mean and the standard deviation (2, n_mels)."""
    import h5py

    if (directory / "stats.npy").exists():
        return np.load(directory / "stats.npy")
    if not (directory / "stats.h5").exists():
        raise InputError(f"{directory} has no stats.h5 or stats.npy to normalize its input")
    with h5py.File(directory / "stats.h5") as file:
        return np.array([file["mean"], file["scale"]]).reshape(2, -1)
