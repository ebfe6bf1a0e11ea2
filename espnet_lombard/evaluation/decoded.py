"""The files of a decoded utterance."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from espnet_lombard.audio.io import read_audio, write_audio
from espnet_lombard.audio.levels import Wave
from espnet_lombard.data.kaldi import Row, format_numbers
from espnet_lombard.inference.results import Speech
from espnet_lombard.utils.files import read_text, write_array, write_json

DECODED_TABLES = ("wav.scp", "plain.scp", "trace.scp", "text")
_SUFFIXES = {"wav": "wav", "plain": "wav", "noisy": "wav", "feats": "npy", "trace": "json"}


def write_decoded(speech: Speech, directory: Path, key: str) -> Row:
    """Write the files of the utterance `key`, and return its values for the tables."""
    paths = {
        name: directory / name / f"{key}.{suffix}" for name, suffix in _SUFFIXES.items()
    }
    passes = [result.chosen for result in speech.sentences]
    write_audio(paths["wav"], speech.wav, speech.fs)
    write_audio(paths["plain"], speech.plain_wav, speech.fs)
    write_audio(paths["noisy"], speech.noisy_wav, speech.fs, "FLOAT")
    write_array(paths["feats"], np.concatenate([each.feats for each in passes]))
    write_json(paths["trace"], speech.trace())
    durations = np.concatenate([each.durations for each in passes])
    return {f"{name}.scp": str(path) for name, path in paths.items()} | {
        "text": " ".join(speech.text.split()),
        "durations": format_numbers(durations),
    }


def read_decoded(row: Row, fs: int) -> tuple[Wave, Wave, dict[str, Any]]:
    """Return the speech (T_wav,) and plain speech (T_plain,) at `fs` Hz, and the trace."""
    speech, plain = (read_audio(Path(row[name]), fs) for name in ("wav.scp", "plain.scp"))
    return speech, plain, json.loads(read_text(Path(row["trace.scp"])))
