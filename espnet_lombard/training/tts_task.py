"""The ESPnet task that trains the base model and the Lombard model."""

import argparse
from pathlib import Path

from espnet2.tasks.tts import TTSTask
from espnet2.utils.nested_dict_action import NestedDictAction

from espnet_lombard.packaging import NORMALIZERS
from espnet_lombard.training.trainer import ResumingTask
from espnet_lombard.training.warm_start import apply_warm_start
from espnet_lombard.tts.espnet_model import TTS_CLASSES, LombardTTSModel, build_tts_model
from espnet_lombard.utils.files import read_text


class LombardTTSTask(ResumingTask, TTSTask):
    """Takes ESPnet's TTS options. Features are stored, so it has no feature extractors."""

    class_choices_list: list = []

    @classmethod
    def add_task_arguments(cls, parser: argparse.ArgumentParser) -> None:
        """Add the options of `build_model`."""
        super().add_task_arguments(parser)
        # The recipe chooses the feedback tables, and `FeedbackBatch` reads them by name.
        parser.set_defaults(model_conf={}, allow_variable_data_keys=True)
        group = parser.add_argument_group("Lombard related")
        group.add_argument("--tts", choices=TTS_CLASSES, default="lombard_fastspeech2")
        for name in ("tts", "voice", "speakers", *NORMALIZERS):
            group.add_argument(f"--{name}_conf", action=NestedDictAction, default={})
        group.add_argument(
            "--warm_start", help="A FastSpeech2 checkpoint, with its config.yaml beside it"
        )

    @classmethod
    def required_data_names(cls, train: bool = True, inference: bool = False) -> tuple:
        """Return the names that every batch has."""
        return "text", "speech", "durations", "pitch", "energy"

    @classmethod
    def build_model(cls, args: argparse.Namespace) -> LombardTTSModel:
        """Build the model, and load any `--warm_start`."""
        if isinstance(args.token_list, str):
            # As in ESPnet's own tasks, config.yaml then holds the tokens themselves.
            args.token_list = read_text(Path(args.token_list)).splitlines()
        model = build_tts_model(vars(args))
        if args.warm_start:
            apply_warm_start(model, args.token_list, Path(args.warm_start))
        return model
