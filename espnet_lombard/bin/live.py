"""Synthesize in chunks that adapt to a live noise."""

import argparse
import json
import queue
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path

from espnet_lombard.audio.levels import NORMAL_LEVEL_DB, Wave
from espnet_lombard.audio.streams import (
    PIPE,
    SOUND_CARD,
    open_input_stream,
    validate_noise_source,
    write_output_stream,
)
from espnet_lombard.bin import model_options, output_paths, text_options
from espnet_lombard.bin.console import exit_unless_understood
from espnet_lombard.data.text_file import read_text_file
from espnet_lombard.inference.results import LiveSentence
from espnet_lombard.utils.errors import InputError, raise_for_failures

EXAMPLES = f"""examples:
  espnet-lombard live "Mind the gap." --noise hall.flac -o gap.wav
  sox hall.flac -t wav - | espnet-lombard live "Mind the gap." --noise - -o - > gap.raw
  espnet-lombard live --noise {SOUND_CARD} -o {SOUND_CARD} --speech-level -24

With no TEXT and no --text-file, it speaks each line of standard input on arrival."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `live`."""
    text_options.add_text_arguments(parser, required=False)
    add = parser.add_argument_group("streams").add_argument
    add("--noise", required=True, help=f"an audio file, {PIPE} or {SOUND_CARD}")
    add(
        "--raw-rate",
        type=int,
        metavar="HZ",
        help="the noise is headerless 16-bit mono samples",
    )
    add(
        "--speech-level",
        type=float,
        default=NORMAL_LEVEL_DB,
        metavar="DB",
        help="of plain speech in the noise stream, in dBFS (default: %(default)s)",
    )
    add(
        "-o",
        "--output",
        required=True,
        help=f"a .wav or .flac, {PIPE} for headerless 16-bit samples, or {SOUND_CARD}",
    )
    add("--trace", type=Path, metavar="JSONL", help="append a line for each sentence")
    add("--require-understood", action="store_true", help="exit with 3 if any text is not")
    model_options.add_synthesis_arguments(parser)


def run_command(args: argparse.Namespace) -> None:
    """Stream speech until the texts end."""
    output_path = None if args.output in (PIPE, SOUND_CARD) else Path(args.output)
    if output_path:
        output_paths.validate_audio_suffix(output_path)
    output_paths.validate_distinct_paths(
        [output_path, args.trace], [args.noise, args.text_file, args.lexicon]
    )
    validate_noise_source(args.noise)
    lines: Iterable[tuple[str, str] | None]
    if args.text is not None:
        lines = [("TEXT", args.text)]
    elif args.text_file:
        lines = read_text_file(args.text_file, args.text_format).items()
    elif args.noise == PIPE:
        raise InputError("the noise comes on standard input, so give TEXT or --text-file")
    else:
        lines = _read_stdin_lines()
    needs_verdicts = args.trace or args.require_understood
    text2speech = model_options.load_text2speech(args, args.max_loops > 0 or needs_verdicts)
    if args.text is not None:
        text2speech.check(args.text)
    failures, doubtful = {}, []

    def generate_valid_texts() -> Iterator[str | None]:
        for line in lines:
            try:
                yield line and text2speech.check(line[1])
            except InputError as error:
                failures[line[0] if line else ""] = str(error)
                print(f"skipped: {error}", file=sys.stderr)

    def record_sentence(sentence: LiveSentence) -> None:
        if args.require_understood and not sentence.heard.understood:
            doubtful.append(repr(sentence.spoken))
        if trace:
            print(
                json.dumps(sentence.to_trace(), ensure_ascii=False), file=trace, flush=True
            )

    def generate_chunks() -> Iterator[Wave]:
        texts = generate_valid_texts()
        with open_input_stream(args.noise, args.raw_rate) as (noise, fs):
            yield from text2speech.live(
                # A list lets the next sentence be synthesized while one plays.
                texts if isinstance(lines, Iterator) else list(texts),
                noise,
                fs,
                speech_level=args.speech_level,
                on_sentence=record_sentence if needs_verdicts else None,
            )

    with args.trace.open("a", encoding="utf-8") if args.trace else nullcontext() as trace:
        write_output_stream(
            generate_chunks(), args.output, args.output_fs or text2speech.fs
        )
    raise_for_failures(failures)
    exit_unless_understood(doubtful)


def _read_stdin_lines() -> Iterator[tuple[str, str] | None]:
    """Yield None while no line is available, so that the noise is still read."""
    pending: queue.SimpleQueue[tuple[str, str]] = queue.SimpleQueue()

    sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")  # type: ignore[union-attr]

    def enqueue_lines() -> None:
        for number, line in enumerate(sys.stdin, 1):
            if line.strip():
                pending.put((f"line {number}", line))

    (reader := threading.Thread(target=enqueue_lines, daemon=True)).start()
    while reader.is_alive() or not pending.empty():
        try:
            yield pending.get(timeout=0.02)
        except queue.Empty:
            yield None
