"""Selection of a voice's vocoder."""

from collections.abc import Callable
from pathlib import Path

import torch

from espnet_lombard.features.voice_settings import Features
from espnet_lombard.packaging import VOCODER_FILES
from espnet_lombard.packaging.packed_model import PackedModel
from espnet_lombard.utils.settings import read_yaml
from espnet_lombard.vocoders.base import Vocoder
from espnet_lombard.vocoders.griffin_lim import GriffinLimVocoder
from espnet_lombard.vocoders.importing import import_vocoder
from espnet_lombard.vocoders.latent import LatentVocoder
from espnet_lombard.vocoders.neural import NeuralVocoder
from espnet_lombard.vocoders.world import WorldVocoder

# The names that `--vocoder` accepts, and the constructor of each.
VOCODERS: dict[str, Callable[[Features], Vocoder]] = {
    each.name: each for each in (WorldVocoder, GriffinLimVocoder)
}
_DEFAULT_BY_FEATURE_TYPE = {"world": "world", "fbank": "griffin_lim"}


def load_vocoder(
    source: str | Path | None, voice: PackedModel, features: Features, device: torch.device
) -> Vocoder:
    """Load a vocoder for a voice.

    Args:
        source: A key of VOCODERS, a directory with the VOCODER_FILES, or an argument of
            `import_vocoder`. None selects the vocoder that is packed with the voice, or
            else the default for its features.
        voice: The packed voice.
        features: The features that the voice predicts.
        device: Where a vocoder in PyTorch runs.
    """
    if not source:
        is_packed = voice.has_file("vocoder_file")
        source = voice.root if is_packed else _DEFAULT_BY_FEATURE_TYPE[features.type]
    if isinstance(source, str) and source in VOCODERS:
        vocoder = VOCODERS[source](features)
    else:
        vocoder = _load_trained_vocoder(source, features)
    return vocoder.to(device) if isinstance(vocoder, torch.nn.Module) else vocoder


def _load_trained_vocoder(source: str | Path, features: Features) -> Vocoder:
    vocoder: LatentVocoder | NeuralVocoder
    if not (config := Path(source, VOCODER_FILES["vocoder_config"])).is_file():
        vocoder = import_vocoder(source)
    elif "piper_voice" in read_yaml(config):
        vocoder = LatentVocoder.load(config.parent)
    else:
        vocoder = NeuralVocoder.load(config.parent)
    vocoder.validate_features(features)
    return vocoder
