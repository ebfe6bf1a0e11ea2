"""The recordings of a Kaldi data directory."""

import io
import os
import shlex
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from espnet_lombard.audio.io import decode_audio, read_audio
from espnet_lombard.audio.levels import Seconds, Wave
from espnet_lombard.data.kaldi import read_table, write_tables
from espnet_lombard.utils.errors import InputError, raise_for_failures


@dataclass(frozen=True)
class Recording:
    """An utterance of a corpus.

    Attributes:
        audio: A path or, as in Kaldi, a shell command that ends in `|`.
        text: The transcript.
        speaker: The speaker's name.
        span: Start and end in seconds, from `segments`.
        condition: The noise condition of recorded Lombard speech; empty for normal speech.
    """

    audio: str
    text: str
    speaker: str
    span: tuple[Seconds, Seconds] | None = None
    condition: str = ""

    @property
    def is_piped(self) -> bool:
        """Whether `audio` is a command."""
        return self.audio.endswith("|")

    def get_fingerprint_record(self) -> tuple[str, dict[str, object]]:
        """Return the stored name, keys and order that fingerprints use."""
        return "Recording", {
            "audio": self.audio,
            "text": self.text,
            "speaker": self.speaker,
            "span": self.span,
            "condition": self.condition,
        }

    def find_piped_files(self) -> list[Path]:
        """Return the existing input files that the command of a piped recording names.

        The command rewrites the target of `>` or `tee`, and a temporary file, which it
        names twice. These change in every run, so they are not inputs.
        """
        if not self.is_piped:
            return []
        lexer = shlex.shlex(self.audio, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        try:
            words = list(lexer)
        except ValueError as error:
            raise InputError(f"`{self.audio}`: {error}") from error
        directory, paths = Path(), []
        for previous, word in pairwise(["", *words]):
            if previous == "cd":
                directory /= word
            is_output = ">" in previous or previous == "tee"
            if not is_output and words.count(word) == 1:
                paths += [directory / word, directory / word.partition("=")[2]]
        # On Python 3.13, Path.is_file raises for a word that is too long to be a name.
        return [path for path in paths if os.path.isfile(path)]  # noqa: PTH113

    def read_wave(self, fs: int) -> Wave:
        """Return the mono waveform (T_wav,) at `fs` Hz."""
        if not self.is_piped:
            return read_audio(Path(self.audio), fs, self.span)
        command = ["bash", "-o", "pipefail", "-c", self.audio[:-1]]
        result = subprocess.run(command, capture_output=True, check=False)
        if result.returncode:
            cause = result.stderr.decode(errors="replace").strip()
            raise InputError(f"`{self.audio}` failed: {cause}")
        return decode_audio(io.BytesIO(result.stdout), fs, self.span)


def read_recordings(directory: Path) -> dict[str, Recording]:
    """Read `wav.scp` and `text`, and any `utt2spk`, `utt2condition` and `segments`."""
    audio, texts = read_table(directory / "wav.scp"), read_table(directory / "text")
    speakers, conditions = (
        read_table(path) if path.exists() else {}
        for path in (directory / "utt2spk", directory / "utt2condition")
    )
    spans: dict[str, tuple[Seconds, Seconds]] = {}
    if (path := directory / "segments").exists():
        files, audio = audio, {}
        for key, segment in read_table(path).items():
            try:
                file, start, end = segment.split()
                audio[key] = files[file]
                spans[key] = float(start), 1e9 if float(end) == -1 else float(end)
            except (KeyError, ValueError) as error:
                raise InputError(
                    f"{path}: {key}: expected `<recording> <start> <end>`, got `{segment}`"
                ) from error
    unassigned = [key for key in audio if speakers and not speakers.get(key)]
    raise_for_failures(
        {
            key: f"no transcript in {directory / 'text'}"
            for key in audio
            if not texts.get(key)
        }
        | {key: f"no audio in {directory}" for key in texts if not audio.get(key)}
        | dict.fromkeys(unassigned, f"not in {directory / 'utt2spk'}")
    )
    return {
        key: Recording(
            audio[key],
            texts[key],
            speakers.get(key, "speaker"),
            spans.get(key),
            conditions.get(key, ""),
        )
        for key in sorted(audio)
    }


def write_recordings(directory: Path, recordings: Mapping[str, Recording]) -> None:
    """Write the tables that `read_recordings` reads."""
    rows = {}
    for key, recording in recordings.items():
        rows[key] = {
            "wav.scp": recording.audio,
            "text": recording.text,
            "utt2spk": recording.speaker,
            "utt2condition": recording.condition,
        }
        if recording.span:
            rows[key]["segments"] = "{} {} {}".format(key, *recording.span)
    (directory / "segments").unlink(missing_ok=True)
    write_tables(directory, rows)
