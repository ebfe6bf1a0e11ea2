"""The export that ends stages 8 and 11, and the archive of stage 15."""

import logging
import shutil
import zipfile
from pathlib import Path

from espnet_lombard.packaging.checkpoint import export_checkpoint
from espnet_lombard.packaging.export import export_voice
from espnet_lombard.packaging.packed_model import PackedModel, register_files
from espnet_lombard.training.experiment import find_trained_model
from espnet_lombard.training.stock_export import export_stock_model
from espnet_lombard.utils.completion import read_fingerprint
from espnet_lombard.utils.files import write_atomically
from espnet_lombard.utils.state_dict import convert_to_half, read_state_dict

logger = logging.getLogger(__name__)


def export_tts_model(
    exp_dir: Path,
    babble: Path,
    filter_dir: Path | None = None,
    vocoder_dir: Path | None = None,
) -> None:
    """Export the average of the best epochs of a finished training as `exp_dir/model`."""
    config, weights_path = find_trained_model(exp_dir)
    weights = convert_to_half(read_state_dict(weights_path))
    export_voice(config, weights, exp_dir / "model", babble, filter_dir, vocoder_dir)
    export_stock_model(exp_dir / "model", exp_dir / "stock")


def select_checkpoint(
    checkpoint: Path, output_dir: Path, asr_dir: Path | None = None
) -> None:
    """Pack `checkpoint` as `output_dir`, with the phoneme ASR of the voice `asr_dir`."""
    export_checkpoint(checkpoint, output_dir)
    if asr_dir:
        source, names = PackedModel.resolve(asr_dir), {}
        for key in ("asr_model_file", "asr_train_config"):
            names[key] = Path(shutil.copy2(source.get_path(key), output_dir)).name
        register_files(output_dir, {"asr_model_file": names.pop("asr_model_file")}, names)


def pack_model(model_dir: Path, archive: Path) -> None:
    """Write an exported model as a zip archive."""
    read_fingerprint(model_dir)  # It raises an error for an incomplete directory.
    with write_atomically(archive) as temporary_path:
        with zipfile.ZipFile(temporary_path, "w") as file:
            for path in sorted(model_dir.glob("[!.]*.*")):
                file.write(path, path.name)
    logger.info("Packed %s", archive)
