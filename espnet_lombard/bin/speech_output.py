"""The files and the summary that `speak` and `enhance` write."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from tqdm import tqdm

from espnet_lombard.audio.io import stream_audio
from espnet_lombard.audio.streams import PIPE
from espnet_lombard.bin import output_paths
from espnet_lombard.bin.console import exit_unless_understood
from espnet_lombard.inference.results import RecognitionResult, Speech
from espnet_lombard.utils.errors import InputError, collect_errors, raise_for_failures
from espnet_lombard.utils.files import write_atomically, write_json

STDOUT = Path(PIPE)
_MAX_REPORT_TEXTS = 20
_MAX_REPORT_SECONDS = 180


def add_output_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that `write_outputs` reads."""
    add = parser.add_argument_group("output").add_argument
    add(
        "-o",
        "--output",
        type=Path,
        metavar="WAV",
        help=f"a .wav or .flac file, or {PIPE} for a pipe",
    )
    add("--output-dir", type=Path, metavar="DIR", help="the directory for several outputs")
    add("--report", type=Path, metavar="HTML", help="also write an HTML report")
    add("--require-understood", action="store_true", help="exit with 3 if any text is not")


def get_detail_seconds(args: argparse.Namespace) -> int:
    """Return for how many seconds of speech the report needs the mixtures."""
    return _MAX_REPORT_SECONDS if args.report else 0


def validate_outputs(
    args: argparse.Namespace, paths: Iterable[Path], inputs: Iterable[object]
) -> None:
    """Raise an InputError if an output has an unknown format, or would replace an input."""
    files = [path for path in paths if path != STDOUT]
    for path in files:
        output_paths.validate_audio_suffix(path)
    output_paths.validate_distinct_paths(
        [*files, *(path.with_suffix(".json") for path in files), args.report],
        [*inputs, args.noise, args.room, args.lexicon],
    )


def write_outputs(
    args: argparse.Namespace, items: Iterable[tuple[Path, Callable[[], Speech]]], count: int
) -> None:
    """Write `count` outputs. In a directory, an item that fails does not stop the others.

    Args:
        args: The command's options.
        items: The path of each output, and a function that returns its speech.
        count: The number of items.
    """
    reported: dict[str, Speech] = {}
    failures: dict[str, str] = {}
    is_single, doubtful = args.output_dir is None, []
    log = sys.stderr if args.output == STDOUT else sys.stdout
    for path, get_speech in tqdm(
        items, total=count, disable=is_single or None, leave=False
    ):
        name = path.relative_to(args.output_dir or path.parent).with_suffix("")
        with nullcontext() if is_single else collect_errors(failures, name):
            if path == STDOUT:
                _pipe_speech(speech := get_speech())
            else:
                with _report_stale_output(path):
                    output_paths.validate_trace_path(path.with_suffix(".json"))
                    _write_speech(path, speech := get_speech())
            tqdm.write(_format_summary(path, speech), log)
            if speech.understood is False:
                doubtful.append(str(path))
            if args.report and len(reported) < _MAX_REPORT_TEXTS:
                reported[f"{name}{path.suffix}"] = speech
    if reported:
        _write_report(args.report, reported)
        print(f"{args.report}: report", file=log)
    raise_for_failures(failures)
    if args.require_understood:
        exit_unless_understood(doubtful)


def _pipe_speech(speech: Speech) -> None:
    """A WAV's header has its length, so it cannot be encoded straight into a pipe."""
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        stream_audio(Path(file.name), speech.wav, speech.fs)
        shutil.copyfileobj(file, sys.stdout.buffer)
    sys.stdout.buffer.flush()


@contextmanager
def _report_stale_output(path: Path) -> Iterator[None]:
    """If the block fails, add to its error that `path` holds an earlier run's speech."""
    try:
        yield
    except InputError as error:
        if path.exists():
            raise InputError(
                f"{error}; {path} is stale: it is from an earlier run"
            ) from error
        raise


def _write_speech(path: Path, speech: Speech) -> None:
    """The audio is renamed into place only after its trace has been written."""
    with write_atomically(path) as temporary_path:
        stream_audio(temporary_path, speech.wav, speech.fs)
        write_json(path.with_suffix(".json"), speech.trace())


def _format_summary(path: Path, speech: Speech) -> str:
    lines = [f"{path}: {len(speech.wav) / speech.fs:.1f} s, {speech.gain_db:+.1f} dB"]
    if speech.skipped_symbols:
        lines.append(f"  skipped: {' '.join(speech.skipped_symbols)}")
    for sentence in speech.sentences:
        if sentence.heard and sentence.heard_plain:
            lines += [
                f"  said: {sentence.spoken}",
                _format_recognition("before", sentence.heard_plain, sentence.words),
                _format_recognition("after", sentence.heard, sentence.words),
            ]
        if sentence.unknown_tokens:
            lines.append(f"  the ASR has no token for {' '.join(sentence.unknown_tokens)}")
        if sentence.confidence is not None:
            verdict = "understood" if sentence.understood else "not understood"
            lines.append(f"  {verdict} by the ASR: confidence {sentence.confidence:.2f}")
    return "\n".join(lines)


def _format_recognition(
    stage: str, transcript: RecognitionResult, words: Sequence[str]
) -> str:
    if transcript.kind == "transcript":
        return f"  heard {stage}: {transcript.hypothesis or '(nothing)'}"
    count = sum(word != "..." for word in transcript.hypothesis.split())
    missed = f"; missed: {' '.join(transcript.missed_words)}" * bool(
        transcript.missed_words
    )
    return f"  word check {stage}: {count} of {len(words)} recognized{missed}"


def _write_report(path: Path, speeches: dict[str, Speech]) -> None:
    from espnet_lombard.evaluation.report import ReportExample, write_report

    examples = []
    for title, speech in speeches.items():
        noisy = speech.noisy_wav, speech.noisy_plain_wav
        clean = speech.wav[: len(noisy[0])], speech.plain_wav[: len(noisy[1])]
        examples.append(ReportExample(title, speech.fs, *clean, *noisy, speech.trace()))
    write_report(path, examples)
