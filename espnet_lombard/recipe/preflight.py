"""Validation on the login node, before any job is queued."""

import pkgutil
import re
import shutil
import subprocess
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from espnet_lombard.audio.io import list_audio_files
from espnet_lombard.audio.noise import NAMED_NOISES
from espnet_lombard.data.corpora import CORPUS_READERS
from espnet_lombard.data.noise_bank import NoiseSampling
from espnet_lombard.data.recordings import Recording
from espnet_lombard.data.text_file import read_text_file
from espnet_lombard.evaluation.trials import load_trials
from espnet_lombard.features.voice_settings import FEEDBACK_N_MELS, VoiceSettings
from espnet_lombard.recipe.feedback import FeedbackSettings
from espnet_lombard.recipe.noises import NoiseSettings
from espnet_lombard.text.frontend import Frontend
from espnet_lombard.training.asr_settings import PhonemeASRSettings
from espnet_lombard.training.experiment import parse_trainer_args
from espnet_lombard.utils.errors import InputError, collect_errors, raise_for_failures
from espnet_lombard.utils.process import import_espnet_quietly
from espnet_lombard.utils.settings import read_yaml

_TTS_TASK, _ASR_TASK = "tts_task:LombardTTSTask", "asr_task:PhonemeASRTask"
_FIRST_PROGRAM = re.compile(r"(?:cd .*? && )?+([\w.-]+) ")
_CHARACTERS_PER_SECOND = 14
_FLAC_BYTES_PER_SAMPLE = 1.2


def validate_setup(
    config: Path,
    noise_config: Path,
    feedback_config: Path,
    inference_config: Path,
    dump_dir: Path,
    corpus: str = "kaldi",
    root: list[Path] | None = None,
    lexicon: Path | None = None,
    vocoder_config: Path | None = None,
    filter_config: Path | None = None,
    asr_config: Path | None = None,
    train_configs: list[Path] | None = None,
    trainer_args: str = "",
    test_text: Path | None = None,
    text_format: str = "auto",
    device: str | None = None,
) -> None:
    """Raise one InputError that lists every problem with the options of run.sh.

    An optional parameter is omitted if no stage of this run needs it. `device` is given
    only if jobs will use it on this machine.
    """
    voice, failures = VoiceSettings.load(config), dict[str, str]()
    collect = partial(collect_errors, failures)
    samplings: dict[Path, NoiseSampling] = {}

    with collect(feedback_config):
        samplings[feedback_config] = FeedbackSettings.load(feedback_config)
    for path in train_configs or ():
        with collect(path):
            _validate_trainer_options(read_yaml(path), _TTS_TASK)
    if trainer_args.strip():
        with collect("--train_args or --lombard_args"):
            _validate_trainer_options(parse_trainer_args(trainer_args), _TTS_TASK)
    if vocoder_config:
        from espnet_lombard.training.vocoder_trainer import VocoderTrainingSettings

        with collect(vocoder_config):
            VocoderTrainingSettings.load(vocoder_config)
    if filter_config:
        import_espnet_quietly()
        from espnet_lombard.training.filter_trainer import FilterTrainingSettings

        with collect(filter_config):
            samplings[filter_config] = FilterTrainingSettings.load(filter_config)
    if asr_config:
        with collect(asr_config):
            asr_settings = PhonemeASRSettings.load(asr_config)
            samplings[asr_config] = asr_settings.augmentation
            _validate_trainer_options(asr_settings.trainer, _ASR_TASK)
    with collect(noise_config):
        noise = NoiseSettings.load(noise_config)
        for path, sampling in samplings.items():
            with collect(path):
                sampling.compute_probabilities([*NAMED_NOISES, *noise.train_files])
        with collect(inference_config):
            _validate_trials(inference_config, noise, voice)
        _validate_noise_files(noise)
    if device:
        with collect("--ngpu or --gpu_inference"):
            validate_device(device)
    with collect("text"):
        frontend = Frontend.from_settings(voice, lexicon)
        for directory in root or ():
            with collect(directory):
                recordings = CORPUS_READERS[corpus](directory)
                failures |= _find_missing_audio(recordings)
                failures |= frontend.find_errors({k: r.text for k, r in recordings.items()})
                _validate_disk_space(recordings, voice, dump_dir)
        if test_text:
            failures |= frontend.find_errors(read_text_file(test_text, text_format))
    raise_for_failures(failures)


def validate_device(device: str) -> None:
    """Raise an InputError unless PyTorch can compute on `device` of this machine."""
    from espnet_lombard.utils.devices import resolve_device

    resolve_device(device)


def _validate_noise_files(noise: NoiseSettings) -> None:
    for path in (
        *noise.train_files.values(),
        *noise.eval_files.values(),
        *noise.train_rooms,
    ):
        if not list_audio_files(path)[0].is_file():
            raise InputError(f"{path}: no such file or directory")


def _validate_trials(config: Path, noise: NoiseSettings, voice: VoiceSettings) -> None:
    trials = load_trials(config).values()
    names = {name for trial in trials for name in trial.noise_type}
    if unknown := names - {*NAMED_NOISES, *noise.eval_files}:
        raise InputError(f"no noise named '{unknown.pop()}'")
    needs_sox = any("paper" in trial.baselines for trial in trials) or any(
        not (rule.is_gain_only or rule.recorded) for rule in voice.rules.conditions.values()
    )
    if needs_sox and not shutil.which("sox"):
        raise InputError("SoX is not installed: run `make setup`")


def _validate_trainer_options(options: Mapping[str, object], task: str) -> None:
    import_espnet_quietly()
    parser = pkgutil.resolve_name(f"espnet_lombard.training.{task}").get_parser()
    defaults = vars(parser.parse_args([]))
    if unknown := [name for name in options if name not in defaults]:
        raise InputError(f"{unknown[0]}: unknown option")


def _find_missing_audio(recordings: Mapping[str, Recording]) -> dict[str, str]:
    failures = {
        key: f"{each.audio}: no such audio file"
        for key, each in recordings.items()
        if not (each.is_piped or Path(each.audio).is_file())
    }
    matches = (_FIRST_PROGRAM.match(r.audio) for r in recordings.values() if r.is_piped)
    for program in {match[1] for match in matches if match}:
        lookup = subprocess.run(["bash", "-c", 'type "$0"', program], capture_output=True)
        if lookup.returncode:
            failures[program] = "wav.scp runs this program, which is not on the PATH"
    return failures


def _validate_disk_space(
    recordings: Mapping[str, Recording], voice: VoiceSettings, dump_dir: Path
) -> None:
    """The estimate is a lower bound: it counts only the clean condition."""
    duration = sum(len(each.text) for each in recordings.values()) / _CHARACTERS_PER_SECOND
    frame_bytes = 4 * voice.feats.odim + 2 * FEEDBACK_N_MELS
    required = (
        duration * voice.fs * (_FLAC_BYTES_PER_SAMPLE + frame_bytes / voice.hop_length)
    )
    dump_dir.mkdir(parents=True, exist_ok=True)
    free = shutil.disk_usage(dump_dir).free
    if free < required and not (dump_dir / "feats").exists():
        raise InputError(
            f"needs {required / 1e9:.1f} GB or more in {dump_dir}, "
            f"which has {free / 1e9:.1f} GB free"
        )
