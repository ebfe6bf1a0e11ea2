"""Export a blinded, counterbalanced transcription test as a static page."""

import argparse
from pathlib import Path

EXAMPLES = """example:
  espnet-lombard export-test eval/score_whisper-base/snr0/babble/{ssdrc,loop} -o test"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `export-test`."""
    add = parser.add_argument
    add("conditions", type=Path, nargs="+", metavar="DIR", help="a system's scores")
    add("-o", "--output-dir", type=Path, required=True, metavar="DIR", help="for the test")
    add("--language", default="en", help="of the sentences (default: %(default)s)")


def run_command(args: argparse.Namespace) -> None:
    """Write the page and the key."""
    from espnet_lombard.evaluation.listening_test import (
        KEY_FILE,
        PAGE_DIRECTORY,
        export_test,
    )

    list_count = export_test(args.conditions, args.output_dir, args.language)
    print(f"{args.output_dir / PAGE_DIRECTORY}: give this directory to the participants")
    print(f"{args.output_dir / KEY_FILE}: keep this file from them")
    print(f"Number them from 1, and recruit a multiple of {list_count}.")
