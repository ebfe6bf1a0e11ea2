"""Stage 5: disjoint sets of noises for training and for evaluation."""

from functools import partial
from pathlib import Path

import numpy as np
from pydantic import Field

from espnet_lombard.audio.io import list_audio_files, read_audio, write_audio
from espnet_lombard.audio.levels import Seconds, Wave
from espnet_lombard.audio.noise import (
    DEFAULT_NOISE_DURATION,
    NAMED_NOISES,
    generate_babble,
    generate_noise,
)
from espnet_lombard.audio.noise_loop import load_noise
from espnet_lombard.audio.room import load_room
from espnet_lombard.audio.rules import Name
from espnet_lombard.data.kaldi import read_table, write_table
from espnet_lombard.data.noise_bank import write_noises
from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.utils.completion import (
    is_up_to_date,
    mark_complete,
    mark_incomplete,
    read_fingerprint,
)
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.files import get_file_identity
from espnet_lombard.utils.fingerprint import compute_fingerprint, create_rng
from espnet_lombard.utils.settings import Settings

_EXCERPT_DURATION: Seconds = 10.0


class NoiseSettings(Settings):
    """The content of `noise.yaml`.

    Attributes:
        seed: The seed of the generated noises.
        length: Their duration in seconds.
        train_files: Further training noises: a file or a directory for each name.
        eval_files: Further evaluation noises, likewise.
        train_rooms: Files or directories of impulse responses for training.
    """

    seed: int = 0
    length: Seconds = Field(DEFAULT_NOISE_DURATION, ge=1, le=3600)
    train_files: dict[Name, Path] = {}
    eval_files: dict[Name, Path] = {}
    train_rooms: tuple[Path, ...] = ()


def make_noises(
    config: Path, noise_config: Path, babble_dirs: list[Path], output_dir: Path
) -> None:
    """Write `train` and `eval` into `output_dir`. They share no noise and no utterance."""
    fs, settings = VoiceSettings.load(config).fs, NoiseSettings.load(noise_config)
    tables = [read_table(directory / "wav.scp") for directory in babble_dirs]
    utterances = [Path(path) for table in tables for path in table.values()]
    utterances.sort(key=lambda path: compute_fingerprint(path.name))
    if len(utterances) < 2:
        raise InputError(
            f"{babble_dirs[0]}: babble needs 2 utterances, got {len(utterances)}"
        )
    responses = [file for path in settings.train_rooms for file in list_audio_files(path)]
    for subset, recordings, babble_paths, rooms in (
        ("train", settings.train_files, utterances[0::2], responses),
        ("eval", settings.eval_files, utterances[1::2], []),
    ):
        files = {name: list_audio_files(path) for name, path in recordings.items()}
        sources = [
            list(map(get_file_identity, paths)) for paths in (*files.values(), rooms)
        ]
        inputs = list(files), sources, list(map(read_fingerprint, babble_dirs))
        fingerprint = compute_fingerprint(fs, settings.seed, settings.length, *inputs)
        directory = output_dir / subset
        if is_up_to_date(directory, fingerprint):
            continue
        mark_incomplete(directory)
        waves = {}
        for name in {*NAMED_NOISES, *files}:
            rng = create_rng(settings.seed, subset, name)
            if name in files:
                waves[name] = _join_recordings(files[name], fs, rng, settings.length)
            elif name == "babble":
                read_wave = partial(read_audio, fs=fs)
                waves[name] = generate_babble(
                    babble_paths, read_wave, fs, rng, settings.length
                )
            else:
                waves[name] = generate_noise(name, fs, rng, settings.length)
        write_noises(waves, fs, directory)
        paths = {f"room{i}": directory / "rooms" / f"{i}.wav" for i in range(len(rooms))}
        for source, path in zip(rooms, paths.values(), strict=True):
            write_audio(path, load_room(source, fs).response, fs, "FLOAT")
        write_table(directory / "rooms.scp", paths)
        mark_complete(directory, fingerprint)


def _join_recordings(
    files: list[Path], fs: int, rng: np.random.Generator, duration: Seconds
) -> Wave:
    """Return a single recording whole, or else a sequence of level-matched excerpts."""
    if len(files) == 1:
        return load_noise(files[0], fs).loop

    def read_excerpt(path: Path) -> Wave:
        loop = load_noise(path, fs).loop
        return np.roll(loop, rng.integers(len(loop)))[: round(_EXCERPT_DURATION * fs)]

    return generate_babble(files, read_excerpt, fs, rng, duration, stream_count=1)
