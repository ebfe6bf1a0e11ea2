"""Conversion of a Hugging Face wav2vec2 CTC model to a packed ESPnet ASR model."""

import json
import re
from pathlib import Path
from typing import Any

import torch
import yaml
from filelock import FileLock
from torch import Tensor

from espnet_lombard.packaging.packed_model import is_packed_model, register_files
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.files import get_cache_directory, write_text
from espnet_lombard.utils.settings import read_yaml

_ESPNET_SYMBOLS = {"<pad>": "<blank>", "</s>": "<sos/eos>", "|": "<space>"}
_ESPNET_PREFIXES = {"wav2vec2": "frontend.encoder", "lm_head": "ctc.ctc_lo"}


class WaveformFrontend(torch.nn.Module):
    """A differentiable replacement for ESPnet's Hugging Face frontend, which uses NumPy."""

    def __init__(self, frontend: Any) -> None:
        super().__init__()
        self.encoder = frontend.encoder
        self.do_normalize = frontend.processor.do_normalize

    def forward(self, speech: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Encode waveforms of equal length.

        Args:
            speech: Waveforms (B, T_wav).
            lengths: Their lengths (B,), all T_wav.

        Returns:
            Features (B, T_enc, D) and their lengths (B,).
        """
        if self.do_normalize:
            speech = torch.nn.functional.layer_norm(speech, speech.shape[1:], eps=1e-7)
        feats = self.encoder(speech).last_hidden_state
        return feats, torch.full_like(lengths, feats.size(1))


def validate_frontend_conf(conf: dict[str, Any]) -> None:
    """Raise an InputError if a Hugging Face frontend would load code or kernels."""
    directory = Path(conf.get("model", ""))
    is_remote = conf.get("load_pretrained", True) or conf.get("download_dir")
    if is_remote or not directory.is_dir():
        raise InputError(f"refused: the frontend '{directory}' would be downloaded")
    for path in directory.glob("*.json"):
        content = json.dumps(read_yaml(path))
        if match := re.search(r"auto_map|_implementation|quantization_config", content):
            raise InputError(f"refused: `{match[0]}` in {path.name} can run other code")


def convert_wav2vec2(tag: str) -> Path:
    """Return the cached directory of the converted model, creating it on first use."""
    directory = get_cache_directory() / "listeners" / tag.replace("/", "--")
    if not is_packed_model(directory):
        directory.mkdir(parents=True, exist_ok=True)
        with FileLock(directory / "lock"):
            if not is_packed_model(directory):
                _write_converted_model(tag, directory)
    return directory


def _write_converted_model(tag: str, directory: Path) -> None:
    from transformers import AutoFeatureExtractor, AutoTokenizer, Wav2Vec2ForCTC
    from transformers.utils import logging

    logging.disable_progress_bar()
    # Without masking, the model has no mask embedding, which the published weights lack.
    try:
        model = Wav2Vec2ForCTC.from_pretrained(tag, mask_time_prob=0.0)
        extractor = AutoFeatureExtractor.from_pretrained(tag)
        vocabulary = AutoTokenizer.from_pretrained(tag).get_vocab()
    except OSError as error:
        raise InputError(f"cannot download the ASR model {tag}: {error}") from error
    model.config.save_pretrained(directory / "frontend")
    extractor.save_pretrained(directory / "frontend")
    weights = {
        f"{espnet_prefix}.{name}": value
        for submodule, espnet_prefix in _ESPNET_PREFIXES.items()
        for name, value in getattr(model, submodule).state_dict().items()
    }
    torch.save(weights, directory / "model.pth")
    tokens = sorted(vocabulary, key=vocabulary.get)
    config = {
        "token_type": "char",
        "token_list": [_ESPNET_SYMBOLS.get(token, token) for token in tokens],
        "frontend": "huggingface",
        "frontend_conf": {
            "model": "frontend",
            "fs": extractor.sampling_rate,
            "load_pretrained": False,
        },
        "model": "espnet",
        "model_conf": {"ctc_weight": 1.0},
        "ctc_conf": {},
    } | dict.fromkeys(
        ["input_size", "specaug", "normalize", "encoder", "decoder", "init", "bpemodel"]
    )
    write_text(directory / "config.yaml", yaml.safe_dump(config))
    register_files(
        directory, {"asr_model_file": "model.pth"}, {"asr_train_config": "config.yaml"}
    )
