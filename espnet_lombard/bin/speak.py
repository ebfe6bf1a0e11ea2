"""Synthesize a text, adapted to a noise if one is given."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import batched
from pathlib import Path

from espnet_lombard.bin import (
    environment_options,
    model_options,
    speech_output,
    text_options,
)
from espnet_lombard.data.text_file import read_text_file
from espnet_lombard.inference.options import DEFAULT_BATCH_SIZE
from espnet_lombard.inference.results import Speech
from espnet_lombard.utils.errors import InputError

EXAMPLES = """examples:
  espnet-lombard speak "Mind the gap." -o gap.wav --noise babble --snr 0 --report gap.html
  espnet-lombard speak --text-file notices.txt --output-dir out --noise hall.flac --snr -5

Each WAV holds the speech alone. Its trace is the .json file beside it."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `speak`."""
    text_options.add_text_arguments(parser)
    parser.add_argument(
        "--batch-size",
        type=int,
        default=DEFAULT_BATCH_SIZE,
        metavar="N",
        help="texts that are synthesized at once (default: %(default)s)",
    )
    speech_output.add_output_arguments(parser)
    environment_options.add_environment_arguments(parser)
    model_options.add_synthesis_arguments(parser)


def run_command(args: argparse.Namespace) -> None:
    """Synthesize each text, and write its WAV and its trace."""
    has_environment = environment_options.validate_environment(args)
    if args.require_understood and not has_environment:
        raise InputError("--require-understood needs a verdict: give --noise or --room")
    texts = _plan_outputs(args)
    text2speech = model_options.load_text2speech(args, needs_asr=has_environment)
    synthesize_batch = partial(
        text2speech.synthesize_batch,
        noise=environment_options.load_environment(args, text2speech),
        batch_size=args.batch_size,
        progress=sys.stderr.isatty(),
        detail_seconds=speech_output.get_detail_seconds(args),
    )

    def generate_items() -> Iterator[tuple[Path, Callable[[], Speech]]]:
        """The texts of a batch that has an invalid one run again one by one."""
        for paths in batched(texts, args.batch_size):  # noqa: B911
            ready: dict[Path, Speech] = {}
            with suppress(InputError):
                ready = dict(
                    zip(paths, synthesize_batch(map(texts.__getitem__, paths)), strict=True)
                )
            for path in paths:
                yield path, partial(get_speech, texts[path], ready.get(path))

    def get_speech(text: str, ready: Speech | None) -> Speech:
        return ready or next(synthesize_batch([text]))

    speech_output.write_outputs(args, generate_items(), len(texts))


def _plan_outputs(args: argparse.Namespace) -> dict[Path, str]:
    """Return the text of each output file, validated before any model loads."""
    if args.batch_size < 1:
        raise InputError(f"--batch-size must be at least 1, got {args.batch_size}")
    if args.text_file is None:
        if args.output is None or args.output_dir:
            raise InputError("TEXT requires -o FILE, and excludes --output-dir")
        texts = {args.output: args.text}
    else:
        if args.output_dir is None or args.output:
            raise InputError("--text-file requires --output-dir DIR, and excludes -o")
        lines = read_text_file(args.text_file, args.text_format)
        texts = {args.output_dir / f"{key}.wav": text for key, text in lines.items()}
    speech_output.validate_outputs(args, texts, [args.text_file])
    return texts
