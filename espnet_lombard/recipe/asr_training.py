"""Stage 12: configuration and export of the voice's phoneme ASR model.

Here, `config` is the path of `small_listener.yaml`.
"""

import shutil
from pathlib import Path

import yaml

from espnet_lombard.packaging.packed_model import PackedModel, register_files
from espnet_lombard.text.phonemes import remove_stress
from espnet_lombard.text.sentence import PAUSE_TOKENS
from espnet_lombard.training.asr_settings import ASR_FS, PhonemeASRSettings
from espnet_lombard.training.experiment import find_trained_model, write_experiment
from espnet_lombard.utils.completion import (
    STAMP_FILE,
    is_up_to_date,
    mark_complete,
    mark_incomplete,
    read_fingerprint,
)
from espnet_lombard.utils.files import get_file_identity, write_text
from espnet_lombard.utils.fingerprint import compute_fingerprint
from espnet_lombard.utils.process import import_espnet_quietly

# A frame shift of 10 ms, which the encoder subsamples by two.
_FRONTEND_CONF = {
    "fs": ASR_FS,
    "n_fft": 512,
    "win_length": 400,
    "hop_length": 160,
    "n_mels": 64,
}


def prepare_asr_training(
    config: Path,
    model_dir: Path,
    speech_dir: Path,
    noise_dir: Path,
    output_dir: Path,
    ngpu: int = 0,
) -> None:
    """Write `output_dir/train.yaml`. The tokens are the phonemes of `model_dir`'s voice."""
    settings = PhonemeASRSettings.load(config)
    tokens = PackedModel.resolve(model_dir).read_config("train_config")["token_list"][2:-1]
    phonemes = sorted(
        {remove_stress(token) for token in tokens if token not in PAUSE_TOKENS}
    )
    options = settings.trainer | {
        "noise_dir": str(noise_dir),
        "mixing_conf": settings.augmentation.model_dump(
            mode="json", exclude=settings.augmentation.list_omitted_fields()
        ),
        "frontend_conf": _FRONTEND_CONF,
        "token_list": ["<blank>", "<unk>", *phonemes, "<sos/eos>"],
    }
    for role in ("train", "valid"):
        options[f"{role}_shape_file"] = [str(speech_dir / role / "speech_shape")]
        options[f"{role}_data_path_and_name_and_type"] = [
            [str(speech_dir / role / "wav.scp"), "speech", "sound"],
            [str(speech_dir / role / "text"), "text", "text"],
        ]
    sources = [speech_dir / "train", speech_dir / "valid", noise_dir]
    write_experiment(output_dir, options, list(map(read_fingerprint, sources)), ngpu)


def export_asr_model(config: Path, exp_dir: Path, model_dir: Path) -> None:
    """Write `exp_dir/model`: the voice of `model_dir`, with the trained ASR model added."""
    import_espnet_quietly()
    from espnet_lombard.asr.phoneme_model import ARCHITECTURE_CONFIG
    from espnet_lombard.utils.state_dict import (
        convert_to_half,
        read_state_dict,
        write_state_dict,
    )

    (trained, weights_path), output_dir = find_trained_model(exp_dir), exp_dir / "model"
    margin_db = PhonemeASRSettings.load(config).margin_db
    inputs = read_fingerprint(model_dir), get_file_identity(weights_path)
    fingerprint = compute_fingerprint(*inputs, margin_db)
    if is_up_to_date(output_dir, fingerprint):
        return
    mark_incomplete(output_dir)
    shutil.rmtree(output_dir, ignore_errors=True)
    shutil.copytree(model_dir, output_dir, ignore=shutil.ignore_patterns(STAMP_FILE))
    portable = {
        key: trained[key] for key in ("token_list", "frontend_conf", "encoder_conf")
    }
    portable |= ARCHITECTURE_CONFIG | {"margin_db": margin_db}
    write_state_dict(
        output_dir / "asr_model.pth", convert_to_half(read_state_dict(weights_path))
    )
    write_text(output_dir / "asr_config.yaml", yaml.safe_dump(portable, allow_unicode=True))
    register_files(
        output_dir,
        {"asr_model_file": "asr_model.pth"},
        {"asr_train_config": "asr_config.yaml"},
    )
    mark_complete(output_dir, fingerprint)
