"""Stage 7: the training targets and their statistics, in ESPnet's formats."""

from pathlib import Path

import numpy as np

from espnet_lombard.audio.io import read_audio
from espnet_lombard.audio.levels import apply_gain, compute_active_level_db
from espnet_lombard.data.kaldi import (
    Row,
    format_numbers,
    parse_durations,
    read_rows,
    read_table,
    write_table,
    write_tables,
)
from espnet_lombard.data.shards import Job, process_items
from espnet_lombard.features.frames import Durations, Frames
from espnet_lombard.features.pitch import interpolate_log_f0, track_pitch
from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.utils.completion import mark_complete, mark_incomplete, read_fingerprint
from espnet_lombard.utils.files import write_array, write_atomically, write_text

_INPUT_TABLES = ("wav.scp", "tokens", "durations", "utt2num_samples", "utt2condition")
_OUTPUT_TABLES = ("feats.scp", "tokens", "durations", "pitch", "energy", "speech_shape")


def _average_by_token(values: np.ndarray, durations: Durations) -> np.ndarray:
    """A token of zero duration takes the value of the next frame."""
    starts = np.cumsum(durations) - durations
    sums = np.add.reduceat(np.append(values, 0), starts)
    first_values = values[np.minimum(starts, len(values) - 1)]
    return np.where(durations > 0, sums / np.maximum(durations, 1), first_values)


def extract_features(
    config: Path, data_dir: Path, output_dir: Path, job: Job | None = None
) -> None:
    """Write frame-level features, and token-level pitch and energy.

    All are level-normalized, since gain is applied after the vocoder. A version that
    differs from the clean one only in gain therefore shares its features.
    """
    voice = VoiceSettings.load(config)
    rules, rows = voice.rules, read_rows(data_dir, *_INPUT_TABLES, "utt2normal")
    sources = {
        key: f"{row['utt2normal']}-{rules.clean_condition}"
        if rules.conditions[row["utt2condition"]].is_gain_only
        else key
        for key, row in rows.items()
    }

    def extract_utterance(key: str, row: Row) -> Row:
        durations = parse_durations(row, voice.hop_length)
        wave = read_audio(Path(row["wav.scp"]), voice.fs)
        wave = apply_gain(
            wave, voice.feature_level_db - compute_active_level_db(wave, voice.fs)
        )
        f0 = track_pitch(wave, voice.fs, voice.hop_length)
        feats = voice.feats.extract_features(wave, f0)
        write_array(path := output_dir / "feats" / f"{key}.npy", feats)
        energy = np.linalg.norm(voice.feats.compute_magnitudes(wave), axis=1)
        return {name: row[name] for name in ("tokens", "durations")} | {
            "feats.scp": str(path),
            "pitch": format_numbers(_average_by_token(interpolate_log_f0(f0), durations)),
            "energy": format_numbers(_average_by_token(energy, durations)),
            "speech_shape": "{},{}".format(*feats.shape),
        }

    distinct_dir, items = (
        output_dir / "distinct",
        {key: rows[key] for key in sources.values()},
    )
    dependencies = voice.feats, read_fingerprint(data_dir)
    mark_incomplete(output_dir)
    process_items(items, extract_utterance, distinct_dir, dependencies, job)
    if job is None:
        targets = read_rows(distinct_dir, *_OUTPUT_TABLES)
        write_tables(output_dir, {key: targets[source] for key, source in sources.items()})
        clean = [key for key in rows if rows[key]["utt2condition"] == rules.clean_condition]
        write_table(
            output_dir / "clean_shape", {k: targets[k]["speech_shape"] for k in clean}
        )
        write_text(output_dir / "made_for", voice.data_fingerprint)
        mark_complete(output_dir, read_fingerprint(distinct_dir))


def collect_stats(config: Path, feats_dir: Path, output_dir: Path) -> None:
    """Write the statistics of normal speech, which the base and the Lombard model share."""
    loss_weights = VoiceSettings.load(config).feats.loss_weights
    keys = list(read_table(feats_dir / "clean_shape"))
    rows = read_rows(feats_dir, "feats.scp", "pitch", "energy")

    def read_values(name: str, row: Row) -> Frames:
        if name == "feats":
            return np.load(row["feats.scp"])
        return np.array(row[name].split(), np.float32)[:, None]

    for name, weight in (("feats", loss_weights), ("pitch", 1.0), ("energy", 1.0)):
        count, total, squares = 0, np.zeros(1), np.zeros(1)
        for key in keys:
            array = read_values(name, rows[key]).astype(np.float64)
            count += len(array)
            total, squares = total + array.sum(axis=0), squares + (array**2).sum(axis=0)
        mean = total / count
        # A smaller standard deviation gives a column more weight in the L1 loss.
        variance = np.maximum(squares / count - mean**2, 1e-6) / weight**2
        with write_atomically(output_dir / f"{name}_stats.npz") as path:
            np.savez(path, count=count, sum=total, sum_square=(variance + mean**2) * count)
    mark_complete(output_dir, read_fingerprint(feats_dir))
