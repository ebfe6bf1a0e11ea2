"""Downloading and unpacking models."""

import re
import shutil
import warnings
import zipfile
from pathlib import Path

from filelock import FileLock

from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.files import get_cache_directory, get_file_identity
from espnet_lombard.utils.fingerprint import compute_fingerprint

META_FILE = "meta.yaml"
_HUB_URL = re.compile(r"https://(?:huggingface|hf)\.co/([^/]+/[^/]+)(?:/tree/([^/]+))?/?")


def convert_hub_url(source: str | Path) -> str | Path:
    """Return the URL of a repository on the hub as its tag, and another source as is."""
    match = _HUB_URL.fullmatch(str(source))
    return "@".join(filter(None, match.groups())) if match else source


def is_model_tag(source: str | Path) -> bool:
    """Return whether `source` is `owner/name`, and neither a path nor a mistyped one."""
    text = str(source)
    return (
        re.fullmatch(r"\w[\w .-]*/[^/]+", text) is not None
        and not text.endswith((".zip", ".tgz", ".gz", ".tar", ".pth"))
        and not Path(text).exists()
        and not Path(text).parent.is_dir()
    )


def unpack_archive(archive: Path) -> Path:
    """Extract a zip or tar archive into the cache once, and return the model's directory.

    espnet_model_zoo extracts on every call, and rewrites a token such as "." as a path.
    """
    key = compute_fingerprint(archive.resolve(), get_file_identity(archive))
    directory = get_cache_directory() / "archives" / key
    directory.mkdir(parents=True, exist_ok=True)
    with FileLock(directory / "lock"):
        if not (directory / "done").exists():
            try:
                if zipfile.is_zipfile(archive):
                    shutil.unpack_archive(archive, directory / "model", "zip")
                else:
                    shutil.unpack_archive(
                        archive, directory / "model", "tar", filter="data"
                    )
            except Exception as error:  # Zip and tar errors have no common base class.
                raise InputError(f"{archive}: cannot be unpacked: {error}") from error
            (directory / "done").touch()
    roots = (path.parent for path in (directory / "model").rglob(META_FILE))
    return min(roots, key=lambda path: len(path.parts), default=directory)


def download_model(tag: str) -> Path:
    """Download a model, and return its directory or its archive.

    The zoo's own unpacking is avoided, since it writes wherever `meta.yaml` points.
    """
    import huggingface_hub
    from espnet_model_zoo.downloader import ModelDownloader

    try:
        with warnings.catch_warnings(action="ignore"):
            zoo = ModelDownloader()
            if "huggingface.co" not in zoo.get_url(tag):
                return Path(zoo.download(tag))
            # A repository of another kind has no meta.yaml, and may hold gigabytes.
            repository, _, revision = tag.partition("@")
            huggingface_hub.hf_hub_download(
                repository, META_FILE, revision=revision or None
            )
            return Path(zoo.huggingface_download(tag))
    except huggingface_hub.errors.RemoteEntryNotFoundError as error:
        raise InputError(f"{tag}: not a packed model: it has no {META_FILE}") from error
    except Exception as error:  # The clients' errors have no common base class.
        raise InputError(
            f"{tag}: cannot be downloaded as a packed model with a {META_FILE}: {error}"
        ) from error
