"""Export of a voice's plain FastSpeech2 for stock ESPnet."""

from pathlib import Path

import yaml

from espnet_lombard.features.mel import MelFeatures
from espnet_lombard.packaging import NORMALIZERS
from espnet_lombard.packaging.espnet_checkpoint import EspnetCheckpoint
from espnet_lombard.packaging.packed_model import PackedModel, read_voice_settings
from espnet_lombard.training.inheritance import extract_fastspeech2
from espnet_lombard.utils.files import write_text
from espnet_lombard.utils.state_dict import write_state_dict


def export_stock_model(model_dir: Path, output_dir: Path) -> None:
    """Write the `config.yaml` and `model.pth` that `Text2Speech` takes into `output_dir`.

    Nothing is written for WORLD features, for which ESPnet has no vocoder.
    """
    voice = read_voice_settings(model_dir)
    if not isinstance(voice.feats, MelFeatures):
        return
    from espnet2.tasks.tts import TTSTask

    source = EspnetCheckpoint.load(model_dir)
    tts_conf, weights = extract_fastspeech2(source)
    packed_config = PackedModel.resolve(model_dir).read_config("train_config")
    framing = voice.feats.model_dump(include={"fs", "n_fft", "hop_length"})
    config = vars(TTSTask.get_parser().parse_args([])) | {
        "token_list": source.config["token_list"],
        "token_type": "phn",
        "tts": "fastspeech2",
        "tts_conf": tts_conf,
        "feats_extract": "fbank",
        "feats_extract_conf": voice.feats.model_dump(exclude={"type", "level"}),
        "pitch_extract": "dio",
        "energy_extract": "energy",
        **{
            f"{name}_extract_conf": framing | {"reduction_factor": 1}
            for name in ("pitch", "energy")
        },
        **(voice.espnet_tokens or {}),
    }
    for name in NORMALIZERS:
        config |= {name: "global_mvn", f"{name}_conf": packed_config[f"{name}_conf"]}
    statistics = {k: v for k, v in source.weights.items() if not k.startswith("tts.")}
    weights = {f"tts.{name}": value for name, value in weights.items()}
    write_state_dict(output_dir / "model.pth", weights | statistics)
    write_text(output_dir / "config.yaml", yaml.safe_dump(config, allow_unicode=True))
