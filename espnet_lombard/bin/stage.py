"""`python -m espnet_lombard.bin.stage NAME --option VALUE` runs one step of the recipe.

A step's options are the parameters of its function, which is imported only when it runs.
"""

import argparse
import inspect
import pkgutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin

from espnet_lombard.bin.console import log_to_stderr, report_errors
from espnet_lombard.data.shards import Job
from espnet_lombard.utils.process import pause_garbage_collection

# The function in `espnet_lombard.recipe` for each step. A step that runs as a job names its
# files in `exp/log`, so those names are stored format.
STEPS = {
    "validate_setup": "preflight:validate_setup",
    "inherit_voice": "pretrained:inherit_voice",
    "fetch_vocoder": "pretrained:fetch_vocoder",
    "validate_device": "preflight:validate_device",
    "fetch_voice": "pretrained:fetch_voice",
    "fetch_asr": "pretrained:fetch_asr",
    "fetch_piper": "synthetic_corpus:fetch_piper",
    "render_piper": "synthetic_corpus:synthesize_corpus",
    "prepare_data": "data_preparation:prepare_data",
    "import_split": "data_preparation:import_split",
    "format_audio": "data_preparation:format_audio",
    "tokenize_transcripts": "data_preparation:tokenize_transcripts",
    "train_aligner": "durations:train_aligner",
    "align": "durations:align_tokens",
    "import_durations": "durations:import_durations",
    "make_noises": "noises:make_noises",
    "synthesise_lombard": "lombard_data:generate_lombard_data",
    "extract_features": "features:extract_features",
    "collect_stats": "features:collect_stats",
    "prepare_tts_training": "tts_training:prepare_tts_training",
    "export_tts_model": "packing:export_tts_model",
    "train_vocoder": "vocoder_training:run_vocoder_training",
    "learn_style": "filter_training:run_filter_training",
    "dump_feedback": "feedback:dump_feedback",
    "speak_for_listener": "asr_data:synthesize_asr_data",
    "prepare_asr_training": "asr_training:prepare_asr_training",
    "export_asr_model": "asr_training:export_asr_model",
    "label_speech": "calibration:label_speech",
    "calibrate_asr": "calibration:calibrate_asr",
    "override_trials": "decoding:override_trials",
    "prepare_decoding": "decoding:prepare_decoding",
    "decode": "decoding:decode_prepared_texts",
    "fetch_whisper": "scoring:fetch_whisper",
    "prepare_scoring": "scoring:prepare_scoring",
    "score": "scoring:score_systems",
    "summarise": "summary:summarize_scores",
    "select_checkpoint": "packing:select_checkpoint",
    "upload_model": "upload:upload_model",
    "pack_model": "packing:pack_model",
}
_LOG_FORMAT = "%(asctime)s (%(module)s:%(lineno)d) %(levelname)s: %(message)s"


def _parse_job(text: str) -> Job:
    return Job(*map(int, text.split("/")))


def _build_parser(name: str, step: Callable[..., None]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(name, description=step.__doc__, allow_abbrev=False)
    parser.add_argument("--done_file", type=Path, help="a file to create on success")
    for parameter in inspect.signature(step).parameters.values():
        annotation = parameter.annotation
        if isinstance(annotation, UnionType):
            annotation = get_args(annotation)[0]
        options: dict[str, Any] = {"type": _parse_job if annotation is Job else annotation}
        if get_origin(annotation) is list:
            options = {"type": get_args(annotation)[0], "nargs": "+"}
        required = parameter.default is parameter.empty
        default = None if required else parameter.default
        parser.add_argument(
            f"--{parameter.name}", required=required, default=default, **options
        )
    return parser


def main(argv: Sequence[str]) -> None:
    """Run the step `argv[0]` with the options `argv[1:]`."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=STEPS)
    name = parser.parse_args(argv[:1]).step
    with report_errors(name), log_to_stderr(_LOG_FORMAT):
        with pause_garbage_collection():
            step = pkgutil.resolve_name(f"espnet_lombard.recipe.{STEPS[name]}")
        options = vars(_build_parser(name, step).parse_args(argv[1:]))
        done_file = options.pop("done_file")
        step(**options)
        if done_file:
            done_file.touch()


if __name__ == "__main__":
    main(sys.argv[1:])
