"""Stages 8 and 11: the complete configuration of ESPnet's TTS trainer."""

from pathlib import Path

from espnet_lombard.data.corpora import TRAIN_SET, VALID_SET
from espnet_lombard.data.kaldi import read_table, write_table
from espnet_lombard.data.speakers import SPEAKERS_FILE, build_speaker_tables
from espnet_lombard.features.speakers import Speakers
from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.packaging import NORMALIZERS
from espnet_lombard.recipe.feedback import CONFIDENCE_INPUTS, FEEDBACK_INPUTS
from espnet_lombard.training.experiment import (
    merge_options,
    parse_trainer_args,
    write_experiment,
)
from espnet_lombard.utils.completion import read_fingerprint
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.files import read_text
from espnet_lombard.utils.settings import read_yaml

# The table and ESPnet's data type of each entry of a training batch.
_TARGET_INPUTS = {
    "text": ("tokens", "text"),
    "speech": ("feats.scp", "npy"),
    "durations": ("durations", "text_int"),
    "pitch": ("pitch", "text_float"),
    "energy": ("energy", "text_float"),
}
_SPEAKER_INPUT_TYPES = {"sids": "text_int", "spembs": "npy"}
_SUBSETS = {"train": TRAIN_SET, "valid": VALID_SET}


def prepare_tts_training(
    config: Path,
    train_config: Path,
    token_list: Path,
    data_dir: Path,
    dump_dir: Path,
    stats_dir: Path,
    output_dir: Path,
    lombard_config: Path | None = None,
    base_dir: Path | None = None,
    extra_args: str = "",
    ngpu: int = 0,
    num_nodes: int = 1,
) -> None:
    """Write `output_dir/train.yaml`; if `lombard_config` is given, for Lombard training.

    `base_dir` is an exported model to start from, with its architecture and statistics.
    """
    voice, options = VoiceSettings.load(config), read_yaml(train_config)
    if read_text(dump_dir / "feats" / TRAIN_SET / "made_for") != voice.data_fingerprint:
        raise InputError(
            f"{dump_dir} has another voice's tokens or features: run from stage 2"
        )
    if base_dir:
        options["tts_conf"] = read_yaml(base_dir / "config.yaml")["tts_conf"]
        stats_dir = base_dir
    if lombard_config:
        options = merge_options(options, read_yaml(lombard_config))
    options = merge_options(options, parse_trainer_args(extra_args))
    speakers, tts_conf = (
        Speakers.load(data_dir / SPEAKERS_FILE),
        options.get("tts_conf", {}),
    )
    options |= {
        "tts": "lombard_fastspeech2" if lombard_config else "fastspeech2",
        "tts_conf": tts_conf | speakers.build_tts_conf(tts_conf),
        "voice_conf": voice.model_dump(mode="json"),
        "speakers_conf": speakers.model_dump(mode="json"),
        "token_list": str(token_list),
        "token_type": "word",  # The stored tokens are separated by spaces.
        "warm_start": base_dir and str(base_dir / "model.pth"),
        "unused_parameters": True,  # A batch of plain speech skips the feedback layers.
    }
    for name, quantity in NORMALIZERS.items():
        options[f"{name}_conf"] = {"stats_file": str(stats_dir / f"{quantity}_stats.npz")}
    inputs = {"feats": _TARGET_INPUTS}
    if lombard_config:
        inputs["feedback"] = FEEDBACK_INPUTS
        if tts_conf.get("feedback_conf", {}).get("uses_confidence"):
            inputs["feedback"] = FEEDBACK_INPUTS | CONFIDENCE_INPUTS
            if not (dump_dir / "feedback" / TRAIN_SET / "asr_state").exists():
                raise InputError(
                    "uses_confidence requires `search_gain: true` in --feedback_config: "
                    "set it, and run from stage 10"
                )
    shape_table = "speech_shape" if lombard_config else "clean_shape"
    speaker_tables = {}
    for role, subset in _SUBSETS.items():
        shape_path = dump_dir / "feats" / subset / shape_table
        if (count := len(read_table(shape_path))) < max(ngpu, 1) * num_nodes:
            raise InputError(
                f"each process needs an utterance of {subset}, which has {count}: "
                f"lower --ngpu {ngpu} or --num_nodes {num_nodes}"
            )
        options[f"{role}_shape_file"] = [str(shape_path)]
        sources = options[f"{role}_data_path_and_name_and_type"] = [
            [str(dump_dir / directory / subset / table), name, data_type]
            for directory, tables in inputs.items()
            for name, (table, data_type) in tables.items()
        ]
        lombard_dir = dump_dir / "lombard" / subset
        tables = build_speaker_tables(data_dir, lombard_dir, options["tts_conf"])
        for name, table in tables.items():
            speaker_tables[path := output_dir / f"{role}_{name}"] = table
            sources.append([str(path), name, _SPEAKER_INPUT_TYPES[name]])
    directories = [
        dump_dir / name / subset for name in inputs for subset in _SUBSETS.values()
    ]
    fingerprints = list(map(read_fingerprint, [*directories, stats_dir]))
    write_experiment(output_dir, options, (fingerprints, read_text(token_list)), ngpu)
    for path, table in speaker_tables.items():
        write_table(path, table)
