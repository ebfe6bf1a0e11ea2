"""Piper's ONNX voices on the Hugging Face hub."""

from pathlib import Path

from espnet_lombard.utils.errors import DownloadError

_REPOSITORY = "rhasspy/piper-voices"


def download_piper_file(voice: str, suffix: str = ".onnx") -> Path:
    """Return the cached file of `voice`, such as `en_US-ljspeech-medium`, or download it.

    Args:
        voice: Piper's name of the voice.
        suffix: `.onnx` for the model, or `.onnx.json` for its configuration.
    """
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    remote_path = "/".join([voice[:2], *voice.split("-"), voice + suffix])
    # A cached file needs no request, which could take as long as the network's timeout.
    if isinstance(path := try_to_load_from_cache(_REPOSITORY, remote_path), str):
        return Path(path)
    try:
        return Path(hf_hub_download(_REPOSITORY, remote_path))
    except Exception as error:  # The client's errors have no common base class.
        raise DownloadError(f"cannot download the Piper voice {voice}: {error}") from error
