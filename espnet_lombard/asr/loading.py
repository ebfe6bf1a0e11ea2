"""Locating a packed ASR model, and building it with ESPnet."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from espnet_lombard.asr import WAV2VEC2_TAG
from espnet_lombard.asr.transducer import attach_transducer
from espnet_lombard.asr.wav2vec2 import (
    WaveformFrontend,
    convert_wav2vec2,
    validate_frontend_conf,
)
from espnet_lombard.packaging.download import convert_hub_url
from espnet_lombard.packaging.packed_model import PackedModel
from espnet_lombard.utils.errors import InputError, prefix_errors
from espnet_lombard.utils.process import import_espnet_quietly, preserve_root_logger
from espnet_lombard.utils.state_dict import load_state_dict, read_state_dict

_MULTI_BLANK_KEY = "transducer_multi_blank_durations"
# ESPnet's other components download and unpickle files that the configuration names.
_ALLOWED_COMPONENTS = {
    "frontend": "default sliding_window huggingface",
    "encoder": "transformer conformer branchformer e_branchformer multiconv_conformer rnn "
    "vgg_rnn contextual_block_transformer contextual_block_conformer",
    "postencoder": "length_adaptor",
    "decoder": "transformer rnn lightweight_conv lightweight_conv2d dynamic_conv "
    "dynamic_conv2d transducer s4",
}


def resolve_asr_model(source: str | Path) -> PackedModel:
    """Locate a tag, an archive or a directory, and check that the model can be scored."""
    is_wav2vec2 = convert_hub_url(source) == WAV2VEC2_TAG
    model = PackedModel.resolve(convert_wav2vec2(WAV2VEC2_TAG) if is_wav2vec2 else source)
    with prefix_errors(source):
        _validate_config(model.read_config("asr_train_config"))
    return model


def is_phoneme_model(config: Mapping[str, Any]) -> bool:
    """Return whether `config` is that of a voice's own phoneme ASR model."""
    return "margin_db" in config


def get_default_asr_source(voice: PackedModel) -> str | Path:
    """Return the voice's own phoneme model if it has one, and otherwise wav2vec2."""
    return voice.root if voice.has_file("asr_model_file") else WAV2VEC2_TAG


def _validate_config(config: dict[str, Any]) -> None:
    has_graphemes = config.get("token_type") in ("char", "bpe")
    for key, is_supported in (
        ("token_type", has_graphemes or is_phoneme_model(config)),
        ("model", config.get("model", "espnet") == "espnet"),
        ("model_conf", not (config.get("model_conf") or {}).get(_MULTI_BLANK_KEY)),
        ("input_size", config.get("input_size") is None),
    ):
        if not is_supported:
            raise InputError(
                f"an ASR model with `{key}: {config.get(key)}` cannot be scored. "
                "It must be "
                "a CTC, attention or single-blank transducer model of waveforms, with char "
                "or bpe tokens"
            )
    for key, names in _ALLOWED_COMPONENTS.items():
        if config.get(key) not in (None, *names.split()):
            raise InputError(
                f"refused: `{key}: {config[key]}` is not among the components that are "
                "known to download and run no code"
            )
    if config.get("frontend") == "huggingface":
        validate_frontend_conf(config["frontend_conf"])


def build_asr_model(packed: PackedModel) -> tuple[Any, dict[str, Any]]:
    """Return the frozen `ESPnetASRModel` and its configuration."""
    config = packed.read_config("asr_train_config")
    weights = read_state_dict(packed.get_path("asr_model_file"))
    with prefix_errors(packed.root):
        try:
            model = _build_untrained_model(config)
        except (ImportError, RuntimeError, TypeError, ValueError) as error:
            raise InputError(f"ESPnet cannot build this ASR model: {error}") from error
        # Older checkpoints retain the weights of a head whose loss weight is zero.
        unused = tuple(f"{h}." for h in ("ctc", "decoder") if getattr(model, h) is None)
        load_state_dict(
            model, {k: v for k, v in weights.items() if not k.startswith(unused)}
        )
    if getattr(model.frontend, "waveform_input", False):
        model.frontend = WaveformFrontend(model.frontend)
    return model.eval().requires_grad_(False), config


@preserve_root_logger()
def _build_untrained_model(config: dict[str, Any]) -> Any:
    import_espnet_quietly()
    if is_phoneme_model(config):
        from espnet_lombard.asr.phoneme_model import build_phoneme_model

        return build_phoneme_model(config)
    from espnet2.tasks.asr import ASRTask

    # The transducer's own constructor would import its training loss.
    is_transducer = config.get("decoder") == "transducer"
    changes = {"decoder": None, "model_conf": {"ctc_weight": 1.0}} if is_transducer else {}
    model = ASRTask.build_model(argparse.Namespace(**config | changes | {"init": None}))
    if is_transducer:
        attach_transducer(model, config)
    return model
