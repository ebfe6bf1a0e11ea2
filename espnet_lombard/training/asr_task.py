"""The ESPnet task that trains a voice's phoneme ASR model with on-the-fly noise."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from espnet2.asr.espnet_model import ESPnetASRModel
from espnet2.tasks.asr import ASRTask
from espnet2.text.token_id_converter import TokenIDConverter
from espnet2.utils.nested_dict_action import NestedDictAction

from espnet_lombard.asr.phoneme_model import build_phoneme_model
from espnet_lombard.audio.io import read_audio
from espnet_lombard.audio.levels import Decibels
from espnet_lombard.audio.mixer import Mixer
from espnet_lombard.data.augmentation import TALKER_UTTERANCE_COUNT
from espnet_lombard.data.kaldi import read_table
from espnet_lombard.data.noise_bank import NoiseBank
from espnet_lombard.training.asr_settings import ASR_FS, AugmentationSettings
from espnet_lombard.training.trainer import ResumingTask
from espnet_lombard.utils.fingerprint import create_rng

_QUIET_SNR_DB: Decibels = 60.0


@dataclass(frozen=True, repr=False)
class _NoisePreprocessor:
    """Adds noise that is new in each training step, and fixed in validation."""

    settings: AugmentationSettings
    converter: TokenIDConverter
    mixers: list[Mixer]
    training: bool

    def __call__(self, key: str, data: dict[str, Any]) -> dict[str, np.ndarray]:
        rng = create_rng(key, np.random.randint(1 << 30) if self.training else 0)
        is_quiet = rng.random() < self.settings.quiet_rate
        snr = _QUIET_SNR_DB if is_quiet else rng.uniform(*self.settings.snr_range)
        mixer = self.mixers[rng.integers(len(self.mixers))].randomize_offset(rng)
        return {
            "speech": mixer.shift_snr(snr).mix_speech(data["speech"]),
            "text": np.array(self.converter.tokens2ids(data["text"].split())),
        }


def _generate_mixers(
    settings: AugmentationSettings, noise_dir: Path, speech_table: Path
) -> list[Mixer]:
    """Return environments at 0 dB SNR. Competing talkers come from `speech_table`."""
    noise_bank, rng = NoiseBank(noise_dir, ASR_FS, settings), create_rng(settings.seed)
    paths = list(read_table(speech_table).values())[:TALKER_UTTERANCE_COUNT]
    talkers = [read_audio(Path(path), ASR_FS) for path in paths]
    return [
        settings.augmentation.augment_mixer(noise_bank.draw_mixer(0, rng), talkers, rng)
        for _ in range(settings.environment_count)
    ]


class PhonemeASRTask(ResumingTask, ASRTask):
    """Takes ESPnet's ASR options."""

    @classmethod
    def add_task_arguments(cls, parser: argparse.ArgumentParser) -> None:
        """Add the options of the noise augmentation."""
        super().add_task_arguments(parser)
        group = parser.add_argument_group("Noise related")
        group.add_argument("--noise_dir", help="The training noises")
        group.add_argument("--mixing_conf", action=NestedDictAction, default={})

    @classmethod
    def build_preprocess_fn(
        cls, args: argparse.Namespace, train: bool
    ) -> _NoisePreprocessor:
        """Return the function that adds noise and converts phonemes to ids."""
        settings = AugmentationSettings.parse(args.mixing_conf)
        sources = args.train_data_path_and_name_and_type
        speech_table = Path(next(path for path, name, _ in sources if name == "speech"))
        mixers = _generate_mixers(settings, Path(args.noise_dir), speech_table)
        return _NoisePreprocessor(
            settings, TokenIDConverter(args.token_list), mixers, train
        )

    @classmethod
    def build_model(cls, args: argparse.Namespace) -> ESPnetASRModel:
        """Build the untrained model."""
        return build_phoneme_model(vars(args))
