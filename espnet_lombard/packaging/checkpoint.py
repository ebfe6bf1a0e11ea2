"""Opening a voice from any of the paths by which a user may have it."""

from collections.abc import Mapping
from pathlib import Path

from filelock import FileLock

from espnet_lombard.packaging import NORMALIZERS, VOCODER_FILES
from espnet_lombard.packaging.espnet_checkpoint import EspnetCheckpoint
from espnet_lombard.packaging.export import export_voice
from espnet_lombard.packaging.packed_model import (
    BUNDLED_VOICE,
    FILTER_FILE,
    PackedModel,
    is_packed_model,
)
from espnet_lombard.utils.errors import InputError, prefix_errors
from espnet_lombard.utils.files import find_base_directory, get_cache_directory
from espnet_lombard.utils.fingerprint import compute_fingerprint

type VoiceSource = str | Path | Mapping[str, str] | None


def resolve_voice(source: VoiceSource) -> PackedModel:
    """Locate a packed voice, or pack a training checkpoint into the cache.

    Args:
        source: A tag, an archive, a directory, a checkpoint beside its `config.yaml`, or
            the result of `ModelDownloader.download_and_unpack`. None is the bundled voice.
    """
    if isinstance(source, Mapping):
        if "model_file" not in source:
            raise InputError(f"model: expected the key model_file, got {', '.join(source)}")
        source = source["model_file"]
    if not source or Path(source).suffix != ".pth":
        return PackedModel.resolve(source or BUNDLED_VOICE)
    path = Path(source).absolute()
    for packed in (PackedModel(each) for each in path.parents if is_packed_model(each)):
        if packed.has_file("model_file") and packed.get_path("model_file") == path:
            return PackedModel.resolve(packed.root)
    directory = get_cache_directory() / "checkpoints" / compute_fingerprint(path)
    directory.mkdir(parents=True, exist_ok=True)
    with FileLock(directory / "lock"):
        export_checkpoint(path, directory / "model")
    return PackedModel.resolve(directory / "model")


def export_checkpoint(path: Path, output_dir: Path) -> None:
    """Pack a checkpoint of stage 8 or 11 as `output_dir`.

    If its training has finished, it gets the filter, the vocoder and the babble of the
    model that was exported then.
    """
    with prefix_errors(path):
        if not path.is_file():
            raise InputError("no such checkpoint")
        checkpoint = EspnetCheckpoint.load(path)
        if "voice_conf" not in checkpoint.config:
            raise InputError("not a Lombard voice: train one from it with the recipe")
    config, exported = dict(checkpoint.config), path.with_name("model")
    for name in NORMALIZERS:
        stats_path = Path(config[f"{name}_conf"]["stats_file"])
        base = find_base_directory(path.parent, [stats_path])
        config[f"{name}_conf"] = {"stats_file": base / stats_path}
    babble, filter_path, vocoder_path = (
        each if (each := exported / name).is_file() else None
        for name in ("babble.flac", FILTER_FILE, VOCODER_FILES["vocoder_file"])
    )
    export_voice(
        config,
        checkpoint.weights,
        output_dir,
        babble or BUNDLED_VOICE / "babble.flac",
        filter_path and exported,
        vocoder_path and exported,
    )
