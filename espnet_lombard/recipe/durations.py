"""Stage 4: the duration of each token, from the aligner or from an external source."""

from functools import cache
from pathlib import Path

import numpy as np

from espnet_lombard.audio.io import read_audio
from espnet_lombard.data.aligner import Aligner, compute_mfcc
from espnet_lombard.data.external_durations import parse_teacher_times, read_textgrid_times
from espnet_lombard.data.kaldi import (
    TOKENIZED_TABLES,
    Row,
    build_table,
    format_numbers,
    read_rows,
    read_table,
)
from espnet_lombard.data.shards import Job, SkippedUtteranceError, process_items
from espnet_lombard.features.frames import Frames, count_frames
from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.utils.completion import (
    is_up_to_date,
    mark_complete,
    mark_incomplete,
    read_fingerprint,
)
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.files import get_file_identity, read_text
from espnet_lombard.utils.fingerprint import compute_fingerprint

_MAX_TRAINING_UTTERANCES = 1200


def _extract_mfcc(voice: VoiceSettings, row: Row) -> Frames:
    return compute_mfcc(voice.extract_log_mel(read_audio(Path(row["wav.scp"]), voice.fs)))


def train_aligner(config: Path, data_dir: Path, token_list: Path, output_dir: Path) -> None:
    """Train `output_dir/aligner.npz` on a sample of `data_dir`."""
    voice, rows = VoiceSettings.load(config), read_rows(data_dir, *TOKENIZED_TABLES)
    tokens = read_text(token_list).split()
    fingerprint = compute_fingerprint(
        voice.hop_length, read_fingerprint(data_dir), rows, tokens
    )
    if is_up_to_date(output_dir, fingerprint):
        return
    mark_incomplete(output_dir)
    keys = sorted(rows, key=compute_fingerprint)[:_MAX_TRAINING_UTTERANCES]
    examples = [
        (_extract_mfcc(voice, rows[key]), rows[key]["tokens"].split()) for key in keys
    ]
    Aligner.train(examples, tokens).save(output_dir / "aligner.npz")
    mark_complete(output_dir, fingerprint)


def align_tokens(
    config: Path,
    data_dir: Path,
    aligner_dir: Path,
    output_dir: Path,
    job: Job | None = None,
) -> None:
    """Copy the tables of `data_dir` to `output_dir`, and add `durations`."""
    voice = VoiceSettings.load(config)
    load_aligner = cache(lambda: Aligner.load(aligner_dir / "aligner.npz"))

    def align_utterance(key: str, row: Row) -> Row:
        feats, tokens = _extract_mfcc(voice, row), row["tokens"].split()
        durations = load_aligner().compute_durations(feats, tokens)
        if durations is None:
            raise SkippedUtteranceError(
                f"{len(feats)} frames are too few for {len(tokens)} tokens"
            )
        return row | {"durations": format_numbers(durations)}

    rows = read_rows(data_dir, *TOKENIZED_TABLES)
    dependencies = read_fingerprint(data_dir), read_fingerprint(aligner_dir)
    process_items(rows, align_utterance, output_dir, dependencies, job)


def import_durations(
    config: Path, data_dir: Path, source: Path, output_dir: Path, job: Job | None = None
) -> None:
    """Copy the tables of `data_dir` to `output_dir`, and add `durations` from `source`.

    `source` holds `<id>.TextGrid` files, or a teacher's `durations` tables, at any depth.
    """
    voice = VoiceSettings.load(config)
    rows = read_rows(data_dir, *TOKENIZED_TABLES, "utt2trim")
    if grids := sorted(source.glob("**/[!.]*.TextGrid")):
        files = ((number, path.stem, str(path)) for number, path in enumerate(grids, 1))
        alignments = build_table(source, files)
    else:
        tables = sorted(source.glob("**/durations")) if source.is_dir() else [source]
        alignments = {
            key: line for path in tables for key, line in read_table(path).items()
        }
    if not set(alignments) & set(rows):
        raise InputError(f"{source}: no TextGrid or durations for any id of {data_dir}")
    read_times = read_textgrid_times if grids else parse_teacher_times

    def convert_alignment(key: str, item: tuple[Row, object]) -> Row:
        if key not in alignments:
            raise SkippedUtteranceError(f"{source} has no alignment of it")
        row = item[0]
        frame_count = count_frames(int(row["utt2num_samples"]), voice.hop_length)
        ends = np.rint(
            read_times(alignments[key], row, voice) * voice.fs / voice.hop_length
        )
        ends = np.maximum.accumulate(ends.clip(0, frame_count)).astype(np.int64)
        # The frames after the last token belong to the end token.
        durations = np.diff(ends, prepend=0, append=frame_count)
        return row | {"durations": format_numbers(durations)}

    versions = {
        k: get_file_identity(Path(v)) if grids else v for k, v in alignments.items()
    }
    items = {key: (row, versions.get(key)) for key, row in rows.items()}
    dependencies = voice.hop_length, read_fingerprint(data_dir)
    process_items(items, convert_alignment, output_dir, dependencies, job)
