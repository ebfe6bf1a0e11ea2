"""ESPnet's GAN generators as vocoders."""

import pkgutil
from pathlib import Path
from typing import Any, Literal, Self

import torch
import yaml
from torch import Tensor, nn

from espnet_lombard.audio.levels import Wave
from espnet_lombard.features.frames import Frames
from espnet_lombard.features.mel import MelFeatures
from espnet_lombard.features.voice_settings import Features
from espnet_lombard.packaging import VOCODER_FILES
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.files import write_text
from espnet_lombard.utils.process import preserve_root_logger
from espnet_lombard.utils.settings import Settings
from espnet_lombard.utils.state_dict import (
    load_state_dict,
    read_state_dict,
    write_state_dict,
)
from espnet_lombard.vocoders.base import Vocoder

# The class under `espnet2.gan_tts` for each of ESPnet's names.
GENERATORS = {
    "hifigan_generator": "hifigan:HiFiGANGenerator",
    "melgan_generator": "melgan:MelGANGenerator",
    "parallel_wavegan_generator": "parallel_wavegan:ParallelWaveGANGenerator",
    "style_melgan_generator": "style_melgan:StyleMelGANGenerator",
}


class NeuralVocoderSettings(Settings):
    """The content of `vocoder.yaml`: a generator, any PQMF bank, and their input."""

    STORED_NAME = "VocoderSettings"

    generator: Literal[*GENERATORS]  # type: ignore[valid-type]
    generator_conf: dict[str, Any]
    pqmf_conf: dict[str, Any] | None = None
    feats: MelFeatures


class NeuralVocoder(nn.Module, Vocoder):
    """A frozen generator that normalizes its input with its own `mean` and `std`."""

    name = "neural"
    mean: Tensor
    std: Tensor

    @preserve_root_logger()
    def __init__(self, settings: NeuralVocoderSettings) -> None:
        from espnet2.gan_tts.melgan.pqmf import PQMF

        super().__init__()
        self.settings = settings
        class_path = f"espnet2.gan_tts.{GENERATORS[settings.generator]}"
        generator_class = pkgutil.resolve_name(class_path)
        try:
            self.generator = generator_class(**settings.generator_conf)
            self.pqmf = None if settings.pqmf_conf is None else PQMF(**settings.pqmf_conf)
        except (AssertionError, AttributeError, TypeError) as error:
            raise InputError(f"ESPnet cannot build this vocoder: {error}") from error
        self.register_buffer("mean", torch.zeros(settings.feats.n_mels))
        self.register_buffer("std", torch.ones(settings.feats.n_mels))
        self.eval().requires_grad_(False)

    @classmethod
    def load(cls, directory: Path) -> Self:
        """Load the VOCODER_FILES of `directory`."""
        vocoder = cls(
            NeuralVocoderSettings.load(directory / VOCODER_FILES["vocoder_config"])
        )
        load_state_dict(vocoder, read_state_dict(directory / VOCODER_FILES["vocoder_file"]))
        return vocoder

    def save(self, directory: Path) -> None:
        """Write the VOCODER_FILES into `directory`."""
        write_state_dict(directory / VOCODER_FILES["vocoder_file"], self.state_dict())
        settings = yaml.safe_dump(self.settings.model_dump(mode="json"))
        write_text(directory / VOCODER_FILES["vocoder_config"], settings)

    def validate_features(self, features: Features) -> None:
        """Raise an InputError unless the vocoder was trained on a voice's `features`."""
        if not isinstance(features, MelFeatures):
            raise InputError(
                f"a neural vocoder requires `feats: {{type: fbank}}`, got {features.type}"
            )
        actual, expected = (
            each.model_dump(exclude={"level"})
            | {"win_length": each.win_length or each.n_fft}
            for each in (self.settings.feats, features)
        )
        mismatches = [
            f"{key} {value}, not {expected[key]}"
            for key, value in actual.items()
            if value != expected[key]
        ]
        if mismatches:
            raise InputError(
                f"the vocoder does not match the voice: it has {'; '.join(mismatches)}"
            )

    def synthesize_wave(self, feats: Frames, sharpen: float = 0.0) -> Wave:
        """Convert a log-mel (T_feats, n_mels) to a waveform (T_feats * hop_length,)."""
        device = self.mean.device
        inputs = (self.mean.new_tensor(feats) - self.mean) / self.std
        with torch.random.fork_rng([device] if device.type == "cuda" else []):
            torch.manual_seed(0)
            subbands = self.generator.inference(inputs)
        wave = self.pqmf.synthesis(subbands.T[None]) if self.pqmf else subbands
        return wave.flatten().cpu().numpy()
