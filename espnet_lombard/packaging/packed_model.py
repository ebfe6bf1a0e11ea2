"""A directory whose `meta.yaml` names a model's files."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import yaml

from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.packaging.download import (
    META_FILE,
    convert_hub_url,
    download_model,
    is_model_tag,
    unpack_archive,
)
from espnet_lombard.utils.errors import InputError, prefix_errors
from espnet_lombard.utils.files import find_relocated_path, get_file_identity, write_text
from espnet_lombard.utils.fingerprint import compute_fingerprint
from espnet_lombard.utils.settings import read_yaml

BUNDLED_VOICE = Path(__file__).parent.parent / "voices" / "en"
# Version 2 added optional parts: the latent vocoder and the filter's context encoder.
FORMAT_VERSION = 2
FILTER_FILE = "style.pth"
_PATH_KEYS = ("stats_file", "bpemodel", "non_linguistic_symbols", "model")


@dataclass(frozen=True)
class PackedModel:
    """A model in the layout of ESPnet's zoo.

    Attributes:
        root: The directory that holds `meta.yaml`.
    """

    root: Path

    @classmethod
    def resolve(cls, source: str | Path) -> Self:
        """Locate a tag, an archive or a directory, downloading and unpacking as needed."""
        source = convert_hub_url(source)
        path = download_model(str(source)) if is_model_tag(source) else Path(source)
        if path.is_file():
            path = unpack_archive(path)
        if not path.is_dir():
            raise InputError(f"{source}: no such model archive or directory")
        if not is_packed_model(path):
            raise InputError(f"{source}: not a packed model: it has no {META_FILE}")
        return cls(path.resolve())

    def has_file(self, key: str) -> bool:
        """Return whether `meta.yaml` has an entry `key`."""
        return key in self._read_entries()

    def get_path(self, key: str) -> Path:
        """Return the path of the entry `key` of `meta.yaml`."""
        entries = self._read_entries()
        if key not in entries:
            raise InputError(
                f"{self.root}: another kind of model: {META_FILE} has no {key}"
            )
        # ESPnet records an absolute path for a file from outside the recipe.
        path = find_relocated_path(self.root, Path(entries[key]))
        if not (path and path.is_file()):
            raise InputError(f"{self.root}: {entries[key]} is missing")
        return path

    def read_config(self, key: str) -> dict[str, Any]:
        """Read the YAML entry `key`, with its paths rebased into this directory."""
        config = read_yaml(self.get_path(key))
        self._rebase_paths(config)
        return config

    def compute_fingerprint(self) -> str:
        """Return a fingerprint that changes when one of the model's files does."""
        paths = map(self.get_path, self._read_entries())
        return compute_fingerprint(list(map(get_file_identity, paths)))

    def _read_entries(self) -> dict[str, str]:
        meta = read_yaml(self.root / META_FILE)
        return meta.get("files", {}) | meta.get("yaml_files", {})

    def _rebase_paths(self, config: dict[str, Any]) -> None:
        for key, value in config.items():
            if isinstance(value, dict):
                self._rebase_paths(value)
            elif key in _PATH_KEYS and isinstance(value, str):
                # The zoo writes absolute paths, which go stale when the directory moves.
                config[key] = str(find_relocated_path(self.root, Path(value)) or value)


def is_packed_model(directory: Path) -> bool:
    """Return whether `directory` has a `meta.yaml`."""
    return (directory / META_FILE).is_file()


def register_files(
    directory: Path, files: Mapping[str, str], yaml_files: Mapping[str, str]
) -> None:
    """Add entries to the `meta.yaml` of `directory`, which is created if it is absent."""
    meta = read_yaml(directory / META_FILE) if is_packed_model(directory) else {}
    meta.setdefault("files", {}).update(files)
    meta.setdefault("yaml_files", {}).update(yaml_files)
    write_text(directory / META_FILE, yaml.safe_dump(meta))


def read_voice_settings(source: str | Path) -> VoiceSettings:
    """Read the settings of a packed voice without importing PyTorch."""
    config = PackedModel.resolve(source).read_config("train_config")
    if "voice_conf" not in config:
        raise InputError(
            f"{source}: not a Lombard voice: train one from it with the recipe"
        )
    with prefix_errors(source):
        if (version := config.get("format_version")) not in range(1, FORMAT_VERSION + 1):
            raise InputError(f"format_version {version} is unknown: upgrade espnet_lombard")
        return VoiceSettings.parse(config["voice_conf"])
