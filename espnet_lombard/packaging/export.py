"""Export of a trained voice in the layout of ESPnet's zoo."""

import shutil
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

import yaml

from espnet_lombard.audio.io import read_audio, write_audio
from espnet_lombard.packaging import NORMALIZERS, VOCODER_FILES
from espnet_lombard.packaging.packed_model import (
    FILTER_FILE,
    FORMAT_VERSION,
    register_files,
)
from espnet_lombard.utils.completion import (
    is_up_to_date,
    mark_complete,
    mark_incomplete,
    read_fingerprint,
)
from espnet_lombard.utils.files import write_text
from espnet_lombard.utils.fingerprint import compute_fingerprint
from espnet_lombard.utils.state_dict import StateDict, hash_state_dict, write_state_dict

_MODEL_KEYS = ("token_list", "voice_conf", "speakers_conf", "tts", "tts_conf", "model_conf")


def export_voice(
    config: Mapping[str, Any],
    weights: StateDict,
    output_dir: Path,
    babble: Path | None = None,
    filter_dir: Path | None = None,
    vocoder_dir: Path | None = None,
) -> None:
    """Write all that inference needs, with no path that leads outside `output_dir`.

    Args:
        config: The trainer's configuration.
        weights: The state dict of the `LombardTTSModel`.
        output_dir: The packed model, which is replaced unless it is up to date.
        babble: The recording behind the noise name `babble`.
        filter_dir: The output of stage 9.
        vocoder_dir: A directory with the VOCODER_FILES.
    """
    portable = {key: config[key] for key in _MODEL_KEYS if key in config}
    hashes = hash_state_dict(weights), babble and sha256(babble.read_bytes()).hexdigest()
    components = [each and read_fingerprint(each) for each in (filter_dir, vocoder_dir)]
    fingerprint = compute_fingerprint(portable, hashes, components)
    if is_up_to_date(output_dir, fingerprint):
        return
    mark_incomplete(output_dir)
    shutil.rmtree(output_dir, ignore_errors=True)
    files = {"model_file": "model.pth"}
    write_state_dict(output_dir / "model.pth", weights)
    for name, quantity in NORMALIZERS.items():
        file_name = f"{quantity}_stats.npz"
        portable[f"{name}_conf"] = {"stats_file": file_name}
        shutil.copyfile(config[f"{name}_conf"]["stats_file"], output_dir / file_name)
    if babble:
        fs, files["babble"] = config["voice_conf"]["feats"]["fs"], "babble.flac"
        write_audio(output_dir / "babble.flac", read_audio(babble, fs), fs)
    for source_dir, entries in (
        (filter_dir, {"style_file": FILTER_FILE}),
        (vocoder_dir, VOCODER_FILES),
    ):
        if source_dir:
            files |= entries
            for file_name in entries.values():
                shutil.copyfile(source_dir / file_name, output_dir / file_name)
    portable["format_version"] = FORMAT_VERSION
    write_text(output_dir / "config.yaml", yaml.safe_dump(portable, allow_unicode=True))
    register_files(output_dir, files, {"train_config": "config.yaml"})
    mark_complete(output_dir, fingerprint)
