"""Stages 1 to 3: the split of a corpus, its formatted audio, and its tokens."""

from pathlib import Path

from espnet_lombard.audio.io import write_audio
from espnet_lombard.audio.levels import (
    Decibels,
    Seconds,
    compute_rms_db,
    find_speech_span,
    limit_peaks,
    scale_to_normal_level,
)
from espnet_lombard.data.corpora import (
    CORPUS_READERS,
    EVAL_SET,
    TRAIN_SET,
    VALID_SET,
    read_kaldi,
)
from espnet_lombard.data.kaldi import Row, format_numbers, read_table, write_tables
from espnet_lombard.data.recordings import Recording, read_recordings, write_recordings
from espnet_lombard.data.shards import Job, SkippedUtteranceError, process_items
from espnet_lombard.data.speakers import write_speakers
from espnet_lombard.features.pitch import compute_voiced_ratio
from espnet_lombard.features.voice_settings import VoiceSettings
from espnet_lombard.text.frontend import Frontend
from espnet_lombard.text.token_mapping import map_to_token_list
from espnet_lombard.utils.errors import InputError, collect_errors, raise_for_failures
from espnet_lombard.utils.files import get_file_identity, read_text, write_text
from espnet_lombard.utils.fingerprint import compute_fingerprint

_MAX_HELD_OUT_COUNT = 50
_MIN_DURATION: Seconds = 0.1
_MAX_DURATION: Seconds = 30.0
_SILENCE_DB: Decibels = -80.0
_MIN_VOICED_RATIO = 0.03


def prepare_data(config: Path, corpus: str, root: Path, data_dir: Path) -> None:
    """Split the corpus at `root`. The validation and test sets each get up to a tenth."""
    if corpus not in CORPUS_READERS:
        raise InputError(
            f"corpus must be one of {', '.join(CORPUS_READERS)}, got '{corpus}'"
        )
    recordings = CORPUS_READERS[corpus](root)
    if len(recordings) < 3:
        raise InputError(f"{root}: a split needs 3 utterances, got {len(recordings)}")
    size = max(1, min(_MAX_HELD_OUT_COUNT, len(recordings) // 10))
    # Normal speech is held out first, since base training validates on it alone.
    normal = "", VoiceSettings.load(config).rules.clean_condition
    keys = sorted(
        recordings,
        key=lambda key: (recordings[key].condition not in normal, compute_fingerprint(key)),
    )
    subsets = {VALID_SET: keys[:size], EVAL_SET: keys[size : 2 * size]}
    subsets[TRAIN_SET] = keys[2 * size :]
    _write_subsets([root], recordings, subsets, data_dir)


def import_split(
    train_dir: Path, valid_dir: Path, test_dirs: list[Path], data_dir: Path
) -> None:
    """Keep the split of these Kaldi data directories. The test sets are joined."""
    roots = {TRAIN_SET: [train_dir], VALID_SET: [valid_dir], EVAL_SET: test_dirs}
    recordings: dict[str, Recording] = {}
    subsets: dict[str, list[str]] = {}
    for name, directories in roots.items():
        members = {k: v for each in directories for k, v in read_kaldi(each).items()}
        # ESPnet's recipes often test on the validation set too.
        if name != TRAIN_SET and (shared := sorted(members.keys() & subsets[TRAIN_SET])):
            raise InputError(f"{train_dir} has the held-out utterance {shared[0]}")
        recordings |= members
        subsets[name] = list(members)
    _write_subsets([train_dir, valid_dir, *test_dirs], recordings, subsets, data_dir)


def _write_subsets(
    roots: list[Path],
    recordings: dict[str, Recording],
    subsets: dict[str, list[str]],
    data_dir: Path,
) -> None:
    for root in roots:
        if root.resolve() in [(data_dir / name).resolve() for name in subsets]:
            raise InputError(f"{root} would be overwritten: give another --datadir")
    write_speakers(roots, recordings, data_dir)
    for name, members in subsets.items():
        write_recordings(data_dir / name, {key: recordings[key] for key in members})


def format_audio(
    config: Path, data_dir: Path, output_dir: Path, job: Job | None = None
) -> None:
    """Resample, trim and level-normalize each recording.

    `utt2trim` has the seconds that were removed from its start, and its original duration.
    """
    fs, recordings = VoiceSettings.load(config).fs, read_recordings(data_dir)

    def format_recording(key: str, recording: Recording) -> Row:
        wave = recording.read_wave(fs)
        if compute_rms_db(wave) < _SILENCE_DB:
            raise SkippedUtteranceError("silent")
        span, original_duration = find_speech_span(wave, fs), len(wave) / fs
        wave = limit_peaks(scale_to_normal_level(wave[span], fs), fs)
        if not _MIN_DURATION <= len(wave) / fs <= _MAX_DURATION:
            raise SkippedUtteranceError(
                f"{len(wave) / fs:.2f} s is not between {_MIN_DURATION} and "
                f"{_MAX_DURATION} s"
            )
        if compute_voiced_ratio(wave, fs) < _MIN_VOICED_RATIO:
            raise SkippedUtteranceError("whispered, or not speech")
        write_audio(path := output_dir / "audio" / f"{key}.flac", wave, fs)
        return {
            "wav.scp": str(path),
            "text": recording.text,
            "utt2spk": recording.speaker,
            "utt2condition": recording.condition,
            "utt2num_samples": str(len(wave)),
            "utt2trim": format_numbers([span.start / fs, original_duration]),
        }

    paths = [Path(each.audio) for each in recordings.values() if not each.is_piped]
    dependencies = fs, [get_file_identity(p) for p in paths if p.is_file()]
    process_items(
        recordings,
        format_recording,
        output_dir,
        dependencies,
        job,
        Recording.find_piped_files,
    )


def tokenize_transcripts(
    config: Path,
    data_dirs: list[Path],
    token_list: Path,
    lexicon: Path | None = None,
    inherited: Path | None = None,
) -> None:
    """Write each directory's spoken forms and tokens, and their common `token_list`.

    If `inherited` is given, that token list is kept, and the tokens are mapped to it.
    """
    frontend = Frontend.from_settings(VoiceSettings.load(config), lexicon)
    fixed_tokens = read_text(inherited).splitlines() if inherited else []
    seen_tokens: set[str] = set()
    failures: dict[str, str] = {}
    for directory in data_dirs:
        rows = {}
        for key, text in read_table(directory / "text").items():
            with collect_errors(failures, key):
                sentence = frontend.tokenize_utterance(text)
                if fixed_tokens:
                    sentence = map_to_token_list(sentence, fixed_tokens)
                rows[key] = sentence.to_row()
                seen_tokens.update(sentence.tokens)
        write_tables(directory, rows)
    raise_for_failures(failures)
    tokens = fixed_tokens or ["<blank>", "<unk>", *sorted(seen_tokens), "<sos/eos>"]
    write_text(token_list, "\n".join(tokens) + "\n")
