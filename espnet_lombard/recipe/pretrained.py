"""Steps on the login node that download and convert pretrained models for the jobs."""

import tempfile
from pathlib import Path

import yaml

from espnet_lombard.asr.loading import build_asr_model, resolve_asr_model
from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.packaging import NORMALIZERS
from espnet_lombard.packaging.checkpoint import resolve_voice
from espnet_lombard.packaging.espnet_checkpoint import EspnetCheckpoint
from espnet_lombard.packaging.export import export_voice
from espnet_lombard.packaging.packed_model import read_voice_settings
from espnet_lombard.training.inheritance import (
    extract_fastspeech2,
    extract_voice_conf,
    write_statistics,
)
from espnet_lombard.tts.espnet_model import build_tts_model
from espnet_lombard.utils.completion import is_up_to_date, mark_complete, mark_incomplete
from espnet_lombard.utils.errors import prefix_errors
from espnet_lombard.utils.files import create_symlink, write_text
from espnet_lombard.utils.fingerprint import compute_fingerprint
from espnet_lombard.utils.state_dict import hash_state_dict, load_state_dict
from espnet_lombard.vocoders.importing import import_vocoder


def fetch_asr(source: str, output_dir: Path) -> None:
    """Download and unpack an ASR model, and link it as `output_dir`."""
    model = resolve_asr_model(source)
    if output_dir.resolve() != model.root:
        build_asr_model(model)  # A missing dependency then fails here, and not in a job.
        create_symlink(output_dir, model.root)


def fetch_voice(source: str, output_dir: Path) -> None:
    """Download and unpack a voice, and link it as `output_dir`."""
    root = resolve_voice(source).root
    read_voice_settings(root)  # It raises an error for any other kind of model.
    create_symlink(output_dir, root)


def fetch_vocoder(config: Path, vocoder: str, output_dir: Path) -> None:
    """Check a vocoder against the voice's features, and convert it into `output_dir`."""
    model = import_vocoder(vocoder)
    with prefix_errors(vocoder):
        model.validate_features(VoiceSettings.load(config).feats)
    fingerprint = compute_fingerprint(model.settings, hash_state_dict(model.state_dict()))
    if not is_up_to_date(output_dir, fingerprint):
        mark_incomplete(output_dir)
        model.save(output_dir)
        mark_complete(output_dir, fingerprint)


def inherit_voice(
    config: Path, source: str, output_dir: Path, vocoder: str | None = None
) -> None:
    """Replace base training with the FastSpeech2 `source`.

    This writes `model`, `voice.yaml` and `tokens.txt` into `output_dir`. The language and
    the Lombard rules are those of `config`, and everything else is the source's.
    """
    with prefix_errors(source):
        checkpoint = EspnetCheckpoint.load(source)
        tts_conf, weights = extract_fastspeech2(checkpoint)
        voice = VoiceSettings.load(config).replace_values(**extract_voice_conf(checkpoint))
    token_list = checkpoint.config["token_list"]
    write_text(output_dir / "voice.yaml", yaml.safe_dump(voice.model_dump(mode="json")))
    write_text(output_dir / "tokens.txt", "\n".join(token_list) + "\n")
    vocoder_dir = None
    if vocoder or checkpoint.is_joint:
        vocoder_dir = output_dir / "vocoder"
        fetch_vocoder(output_dir / "voice.yaml", vocoder or source, vocoder_dir)
    model_config = {
        "token_list": token_list,
        "voice_conf": voice.model_dump(mode="json"),
        "tts": "fastspeech2",
        "tts_conf": tts_conf,
        "model_conf": {},
    }
    with tempfile.TemporaryDirectory() as stats_dir, prefix_errors(source):
        for name, quantity in NORMALIZERS.items():
            path = Path(stats_dir, f"{quantity}.npz")
            size = voice.feats.odim if quantity == "feats" else 1
            write_statistics(checkpoint, name, size, path)
            model_config[f"{name}_conf"] = {"stats_file": str(path)}
        model = build_tts_model(model_config)
        load_state_dict(model.tts, weights)
        state_dict = model.state_dict()
        export_voice(
            model_config, state_dict, output_dir / "model", vocoder_dir=vocoder_dir
        )
