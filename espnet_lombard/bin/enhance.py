"""Adapt recorded speech of any talker to a noise."""

import argparse
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from espnet_lombard.audio.io import list_audio_files
from espnet_lombard.audio.streams import PIPE
from espnet_lombard.bin import (
    environment_options,
    model_options,
    speech_output,
    text_options,
)
from espnet_lombard.data.kaldi import read_audio_table
from espnet_lombard.data.text_file import read_text_file
from espnet_lombard.inference.results import Speech
from espnet_lombard.utils.errors import InputError

EXAMPLES = """examples:
  espnet-lombard enhance prompt.wav -o out.wav --noise babble --snr 0
  espnet-lombard enhance prompts --text-file text --output-dir out --noise pink --snr 0

With a text, the loop is closed by an ASR model, and the trace has its verdict."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `enhance`."""
    parser.add_argument(
        "input",
        type=Path,
        metavar="IN",
        help=f"an audio file, a directory, a wav.scp or {PIPE}",
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--text", help="what the one recording says")
    add("--text-file", type=Path, metavar="FILE", help="what each recording says, by id")
    text_options.add_reading_arguments(parser)
    speech_output.add_output_arguments(parser)
    environment_options.add_environment_arguments(parser)
    model_options.add_synthesis_arguments(parser, has_synthesis=False)


def run_command(args: argparse.Namespace) -> None:
    """Adapt each recording, and write its WAV and its trace."""
    if not environment_options.validate_environment(args):
        raise InputError("give --noise or --room")
    has_texts = args.text is not None or args.text_file is not None
    if args.require_understood and not has_texts:
        raise InputError("--require-understood needs a verdict: give --text or --text-file")
    inputs = _plan_outputs(args)
    texts = read_text_file(args.text_file, args.text_format) if args.text_file else {}
    text2speech = model_options.load_text2speech(args, needs_asr=False)
    enhance = partial(
        text2speech.enhance,
        noise=environment_options.load_environment(args, text2speech),
        detail_seconds=speech_output.get_detail_seconds(args),
    )

    def enhance_file(key: str, path: Path) -> Speech:
        if args.text_file and key not in texts:
            raise InputError(f"{args.text_file} has no line for '{key}'")
        text = texts.get(key, args.text)
        if path != Path(PIPE):
            return enhance(path, text=text)
        with tempfile.NamedTemporaryFile(prefix="stdin-") as file:
            shutil.copyfileobj(sys.stdin.buffer, file)
            file.flush()
            return enhance(file.name, text=text)

    items = ((output, partial(enhance_file, *source)) for output, source in inputs.items())
    speech_output.write_outputs(args, items, len(inputs))


def _plan_outputs(args: argparse.Namespace) -> dict[Path, tuple[str, Path]]:
    """Return the id and the input of each output file."""
    source = args.input
    if not (source.is_dir() or source.suffix == ".scp"):
        if args.output is None or args.output_dir:
            raise InputError("one recording requires -o FILE, and excludes --output-dir")
        inputs = {args.output: (source.stem, source)}
    elif args.output_dir is None or args.output or args.text is not None:
        raise InputError(
            "several recordings require --output-dir DIR, and exclude -o and --text"
        )
    elif source.is_dir():
        if args.output_dir.resolve().is_relative_to(source.resolve()):
            raise InputError(
                f"--output-dir must be outside {source}, got {args.output_dir}"
            )
        files = list_audio_files(source)
        inputs = {
            args.output_dir / p.relative_to(source).with_suffix(".wav"): (p.stem, p)
            for p in files
        }
        if len(inputs) < len(files):
            raise InputError(f"{source}: two files differ only in their suffix")
    else:
        if not (table := read_audio_table(source)):
            raise InputError(f"{source}: no `<id> <path>` line")
        inputs = {
            args.output_dir / f"{key}.wav": (key, path) for key, path in table.items()
        }
    sources = [path for _, path in inputs.values()]
    speech_output.validate_outputs(args, inputs, [source, *sources, args.text_file])
    return inputs
