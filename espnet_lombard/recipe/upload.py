"""Stage 15: upload of a packed voice to the Hugging Face Hub."""

import logging
from pathlib import Path

import huggingface_hub

from espnet_lombard.packaging.packed_model import read_voice_settings
from espnet_lombard.utils.completion import read_fingerprint
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.files import read_text

_CARD = """# {repository}

A voice for espnet_lombard, a text-to-speech system that adapts to noise. It has {feats}
features at {fs} Hz.

```sh
espnet-lombard speak "Mind the gap." -o gap.wav --model {repository} --noise babble --snr 0
```

The method is from Novitasari, Sakti and Nakamura, "A Machine Speech Chain Approach for
Dynamically Adaptive Lombard TTS in Static and Dynamic Noise Environments" (2022).
"""

logger = logging.getLogger(__name__)


def upload_model(model_dir: Path, repository: str, results: Path | None = None) -> None:
    """Upload a voice and its model card in one commit. A new repository is private.

    The card includes the Markdown file `results`, if that exists.
    """
    read_fingerprint(model_dir)  # It raises an error for an incomplete directory.
    voice = read_voice_settings(model_dir)
    metadata = huggingface_hub.ModelCardData(
        language=voice.language.partition("-")[0],
        pipeline_tag="text-to-speech",
        tags=["espnet", "espnet_lombard"],
    )
    body = _CARD.format(repository=repository, feats=voice.feats.type, fs=voice.fs)
    card = f"---\n{metadata.to_yaml()}\n---\n\n{body}"
    if results and results.is_file():
        card += f"\n# Results\n\n{read_text(results)}"
    files: dict[str, Path | bytes] = {p.name: p for p in model_dir.glob("[!.]*.*")}
    files["README.md"] = card.encode()
    operations = [huggingface_hub.CommitOperationAdd(*item) for item in files.items()]
    try:
        api = huggingface_hub.HfApi()
        api.create_repo(repository, private=True, exist_ok=True)
        api.create_commit(repository, operations, commit_message="Upload the voice")
    except Exception as error:  # The client's errors have no common base class.
        raise InputError(f"--hf_repo: cannot upload to {repository}: {error}") from error
    logger.info("Uploaded %s", repository)
