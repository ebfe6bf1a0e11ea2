"""The speaker ids and embeddings of a corpus."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from espnet_lombard.data.kaldi import (
    read_rows,
    read_table,
    write_table,
)
from espnet_lombard.data.recordings import Recording
from espnet_lombard.features.speakers import Speakers
from espnet_lombard.utils.errors import InputError, raise_for_failures
from espnet_lombard.utils.files import find_base_directory, write_text

SPEAKERS_FILE = "speakers.yaml"
_EMBEDDINGS_TABLE = "spembs.scp"


def write_speakers(
    roots: Sequence[Path], recordings: Mapping[str, Recording], data_dir: Path
) -> None:
    """Write `speakers.yaml` and a `spembs.scp` by utterance into `data_dir`.

    The `spembs.scp` of each of `roots`, if it has one, is by utterance or by speaker.
    """
    paths = {}
    if sources := [root for root in roots if (root / _EMBEDDINGS_TABLE).exists()]:
        table = {
            key: str(find_base_directory(root, [Path(path)]) / path)
            for root in sources
            for key, path in read_table(root / _EMBEDDINGS_TABLE).items()
        }
        paths = {k: table.get(k) or table.get(r.speaker, "") for k, r in recordings.items()}
        cause = f"no line in {sources[0] / _EMBEDDINGS_TABLE}"
        raise_for_failures({key: cause for key, path in paths.items() if not path})
    speakers = _collect_speakers(recordings, paths)
    write_table(data_dir / _EMBEDDINGS_TABLE, paths)
    write_text(data_dir / SPEAKERS_FILE, yaml.safe_dump(speakers.model_dump(mode="json")))


def _collect_speakers(
    recordings: Mapping[str, Recording], embedding_paths: Mapping[str, str]
) -> Speakers:
    names = sorted({recording.speaker for recording in recordings.values()})
    if not embedding_paths:
        # By Kaldi's convention, one speaker per utterance means no speaker information.
        return Speakers(names=tuple(names) if 1 < len(names) < len(recordings) else ())
    vectors: dict[str, list[NDArray[np.float32]]] = {name: [] for name in names}
    for key, path in embedding_paths.items():
        vectors[recordings[key].speaker].append(_read_embedding(Path(path)))
    if len(sizes := {len(vector) for each in vectors.values() for vector in each}) > 1:
        raise InputError(f"{_EMBEDDINGS_TABLE}: the embeddings have sizes {sorted(sizes)}")
    means = {name: np.mean(each, axis=0).tolist() for name, each in vectors.items()}
    return Speakers(names=tuple(names), embeddings=means)


def _read_embedding(path: Path) -> NDArray[np.float32]:
    try:
        vector = np.load(path)
    except (OSError, ValueError, EOFError) as error:
        raise InputError(f"{path}: cannot be read as a .npy embedding: {error}") from error
    if vector.ndim != 1 or vector.dtype.kind != "f" or not np.isfinite(vector).all():
        raise InputError(
            f"{path}: expected a vector of finite floats, got {vector.dtype} {vector.shape}"
        )
    return vector


def build_speaker_tables(
    data_dir: Path, lombard_dir: Path, tts_conf: Mapping[str, Any]
) -> dict[str, dict[str, str]]:
    """Return the `sids` and `spembs` tables for `lombard_dir` that `tts_conf` requires."""
    rows = read_rows(lombard_dir, "utt2spk", "utt2source")
    tables = {}
    if tts_conf.get("spks"):
        names = Speakers.load(data_dir / SPEAKERS_FILE).names
        ids = {name: str(index) for index, name in enumerate(names)}
        tables["sids"] = {key: ids.get(row["utt2spk"], "0") for key, row in rows.items()}
    if tts_conf.get("spk_embed_dim"):
        paths = read_table(data_dir / _EMBEDDINGS_TABLE)
        tables["spembs"] = {key: paths[row["utt2source"]] for key, row in rows.items()}
    return tables
