"""Readers for the supported corpus layouts."""

import logging
import re
import shlex
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from espnet_lombard.data.kaldi import build_table
from espnet_lombard.data.metadata_csv import read_metadata_csv
from espnet_lombard.data.recordings import Recording, read_recordings
from espnet_lombard.utils.errors import InputError, raise_for_failures
from espnet_lombard.utils.files import find_base_directory, read_lines

TRAIN_SET, VALID_SET, EVAL_SET = "tr_no_dev", "dev", "eval1"

logger = logging.getLogger(__name__)


def read_arctic(root: Path) -> dict[str, Recording]:
    """Read one speaker's directory of CMU ARCTIC."""
    path, rows = root / "etc" / "txt.done.data", []
    for number, line in read_lines(path):
        match = re.fullmatch(r'\(\s*(\S+)\s+"(.*)"\s*\)', line)
        if not match:
            raise InputError(f'{path}:{number}: expected `( <id> "<text>" )`')
        rows.append((number, match[1], match[2]))
    return _match_audio_files(build_table(path, rows), root / "wav", "arctic")


def read_ljspeech(root: Path) -> dict[str, Recording]:
    """Read a directory with `metadata.csv`, and `wavs` or, as in Piper's corpora, `wav`."""
    texts, speakers = read_metadata_csv(root / "metadata.csv")
    is_piper = (root / "wav").is_dir() and not (root / "wavs").is_dir()
    recordings = _match_audio_files(texts, root / ("wav" if is_piper else "wavs"), "LJ")
    return {
        key: replace(recording, speaker=speakers.get(key, recording.speaker))
        for key, recording in recordings.items()
    }


def read_kaldi(root: Path) -> dict[str, Recording]:
    """Read a Kaldi data directory, and resolve the relative paths of its `wav.scp`."""

    def resolve_paths(recording: Recording) -> Recording:
        words = recording.audio.split() if recording.is_piped else [recording.audio]
        base = find_base_directory(root, (Path(word.strip("'\"")) for word in words))
        if base == Path():
            return recording
        if recording.is_piped:
            return replace(
                recording, audio=f"cd {shlex.quote(str(base))} && {recording.audio}"
            )
        return replace(recording, audio=str(base / recording.audio))

    return {key: resolve_paths(each) for key, each in read_recordings(root).items()}


def _match_audio_files(
    texts: dict[str, str], directory: Path, speaker: str
) -> dict[str, Recording]:
    files = {
        path.stem: path.absolute()
        for suffix in ("flac", "wav")
        for path in directory.glob(f"[!.]*.{suffix}")
    }
    raise_for_failures(
        {key: f"no audio in {directory}" for key in texts if key not in files}
    )
    for key in sorted(files.keys() - texts.keys()):
        logger.warning("%s: skipped: it has no transcript", files[key])
    return {key: Recording(str(files[key]), text, speaker) for key, text in texts.items()}


CORPUS_READERS: dict[str, Callable[[Path], dict[str, Recording]]] = {
    "arctic": read_arctic,
    "ljspeech": read_ljspeech,
    "kaldi": read_kaldi,
}
