"""Import of a FastSpeech2 that was trained elsewhere."""

from pathlib import Path
from typing import Any

import numpy as np
from torch import Tensor

from espnet_lombard.audio.levels import NORMAL_LEVEL_DB, Decibels
from espnet_lombard.features.mel import MelFeatures
from espnet_lombard.packaging.espnet_checkpoint import EspnetCheckpoint
from espnet_lombard.tts.fastspeech2 import FEEDBACK_ARGUMENTS, FEEDBACK_PREFIXES
from espnet_lombard.utils.errors import InputError

# The mean frame amplitude of speech is this far below its active level.
_MEAN_AMPLITUDE_OFFSET_DB: Decibels = 2.5


def extract_fastspeech2(
    source: EspnetCheckpoint,
) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """Return the `tts_conf` and the state dict of the plain FastSpeech2 in `source`."""
    conf, tts_type, prefix = source.tts_conf, source.config.get("tts"), "tts."
    if source.is_joint:
        tts_type, prefix = conf["text2mel_type"], "tts.generator.text2mel."
        conf = conf["text2mel_params"]
    if tts_type not in ("fastspeech2", "lombard_fastspeech2"):
        raise InputError(f"a voice can start from a fastspeech2, not from a {tts_type}")
    excluded = ("idim", "odim", *FEEDBACK_ARGUMENTS)
    weights = source.select_weights(prefix).items()
    return (
        {name: value for name, value in conf.items() if name not in excluded},
        {k: v for k, v in weights if not f"tts.{k}".startswith(FEEDBACK_PREFIXES)},
    )


def extract_voice_conf(source: EspnetCheckpoint) -> dict[str, Any]:
    """Return the `feats` and `espnet_tokens` of `source`, as fields of `VoiceSettings`."""
    config = source.config
    if "voice_conf" in config:
        return {name: config["voice_conf"].get(name) for name in ("feats", "espnet_tokens")}
    if config.get("feats_extract") != "fbank":
        raise InputError(f"`feats_extract: {config.get('feats_extract')}` is not supported")
    for name in ("use_log_f0", "use_continuous_f0"):
        if not (config.get("pitch_extract_conf") or {}).get(name, True):
            raise InputError(f"pitch_extract_conf: `{name}: false` is not supported")
    if config.get("token_type") == "phn" and not config.get("g2p"):
        raise InputError("`g2p: null` is not supported: the model takes phonemes, not text")
    if config.get("g2p") == "g2p_en" or not all(map(str.strip, config["token_list"])):
        raise InputError(
            f"`g2p: {config.get('g2p')}` is not supported: its word boundary is a space, "
            "which the stored tokens cannot hold. Use a model with `g2p_en_no_space`"
        )
    features = MelFeatures.from_espnet(config["feats_extract_conf"])
    level_db = _estimate_corpus_level(source, features)
    return {
        "feats": features.replace_values(level=level_db).model_dump(),
        "espnet_tokens": {
            name: config.get(name) for name in ("token_type", "g2p", "cleaner")
        },
    }


def _estimate_corpus_level(source: EspnetCheckpoint, features: MelFeatures) -> Decibels:
    """Derive from the mean energy the level that the statistics and vocoders expect."""
    if "energy_normalize.mean" not in source.weights:
        return NORMAL_LEVEL_DB
    window_energy = 3 / 8 * (features.win_length or features.n_fft)
    energy = source.weights["energy_normalize.mean"].item()
    amplitude = energy / np.sqrt(features.n_fft / 2 * window_energy)
    return round(float(20 * np.log10(amplitude)) + _MEAN_AMPLITUDE_OFFSET_DB, 1)


def write_statistics(source: EspnetCheckpoint, name: str, size: int, path: Path) -> None:
    """Write the statistics file of the `size`-dimensional normalization layer `name`.

    They are read from the state dict, so the source's own statistics files may be missing.
    """
    conf, layer_type = source.config.get(f"{name}_conf") or {}, source.config.get(name)
    if layer_type not in (None, "global_mvn") or False in conf.values():
        raise InputError(
            f"`{name}` must be none, or global_mvn of mean and variance, got "
            f"{layer_type} {conf}"
        )
    buffers = {k: v.double().numpy() for k, v in source.select_weights(f"{name}.").items()}
    mean, std = buffers.get("mean", np.zeros(size)), buffers.get("std", np.ones(size))
    np.savez(path, count=1, sum=mean, sum_square=mean**2 + std**2)
