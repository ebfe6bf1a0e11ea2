"""Stage 6: one version of each recording for each noise condition."""

from pathlib import Path

from espnet_lombard.audio.io import read_audio, write_audio
from espnet_lombard.audio.rules import LombardRules, apply_rule
from espnet_lombard.data.kaldi import (
    TOKENIZED_TABLES,
    Row,
    format_numbers,
    parse_durations,
    read_rows,
)
from espnet_lombard.data.shards import Job, process_items
from espnet_lombard.features.frames import count_frames, rescale_durations
from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.utils.completion import read_fingerprint
from espnet_lombard.utils.errors import raise_for_failures
from espnet_lombard.utils.fingerprint import compute_fingerprint


def _list_versions(
    rows: dict[str, Row], rules: LombardRules, max_utts: int
) -> dict[str, Row]:
    """A Lombard recording is paired with any normal one of the same speaker and text."""
    clean = rules.clean_condition
    recorded = [name for name, rule in rules.conditions.items() if rule.recorded]
    labels = {key: row["utt2condition"] or clean for key, row in rows.items()}
    raise_for_failures(
        {
            key: f"the rules have no condition '{label}' with `recorded: true`"
            for key, label in labels.items()
            if label not in (clean, *recorded)
        }
    )
    normal_keys = sorted(
        (key for key in rows if labels[key] == clean), key=compute_fingerprint
    )
    by_text = {(rows[key]["utt2spk"], rows[key]["tokens"]): key for key in normal_keys}
    selected, versions = set(normal_keys[: max_utts or None]), {}
    for key, row in rows.items():
        conditions, normal_key = [labels[key]], key
        if key in selected:
            conditions = [name for name in rules.conditions if name not in recorded]
        elif labels[key] in recorded:
            normal_key = by_text.get((row["utt2spk"], row["tokens"]), key)
        for condition in conditions:
            versions[f"{key}-{condition}"] = row | {
                "utt2condition": condition,
                "utt2source": key,
                "utt2normal": normal_key,
                "normal.scp": rows[normal_key]["wav.scp"],
            }
    return versions


def generate_lombard_data(
    config: Path,
    data_dir: Path,
    output_dir: Path,
    max_utts: int = 0,
    job: Job | None = None,
) -> None:
    """Write the versions `<utt>-<condition>` as one data directory.

    If `max_utts` is not 0, only that many recordings get more than their clean version.
    """
    voice = VoiceSettings.load(config)
    rules, hop_length = voice.rules, voice.hop_length
    rows = read_rows(data_dir, *TOKENIZED_TABLES, "durations")

    def generate_version(key: str, row: Row) -> Row:
        durations = parse_durations(row, hop_length)
        if row["utt2condition"] == rules.clean_condition:
            return row
        wave = read_audio(Path(row["wav.scp"]), voice.fs)
        wave = apply_rule(wave, voice.fs, rules.conditions[row["utt2condition"]])
        write_audio(path := output_dir / "audio" / f"{key}.flac", wave, voice.fs)
        durations = rescale_durations(durations, count_frames(len(wave), hop_length))
        return row | {
            "wav.scp": str(path),
            "durations": format_numbers(durations),
            "utt2num_samples": str(len(wave)),
        }

    versions = _list_versions(rows, rules, max_utts)
    dependencies = rules.conditions, read_fingerprint(data_dir)
    process_items(versions, generate_version, output_dir, dependencies, job)
