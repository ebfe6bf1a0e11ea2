"""Score the typed responses of a transcription test by word."""

import argparse
from pathlib import Path

from espnet_lombard.evaluation.tables import format_csv, format_markdown

EXAMPLES = """example:
  espnet-lombard score-test test responses-*.json"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `score-test`."""
    add = parser.add_argument
    add("test_dir", type=Path, metavar="DIR", help="the output of export-test")
    add("responses", type=Path, nargs="+", metavar="JSON", help="one for each participant")
    add("--csv", action="store_true", help="print CSV, and not Markdown")


def run_command(args: argparse.Namespace) -> None:
    """Print the words correct in each condition."""
    from espnet_lombard.evaluation.listening_test import score_responses

    table = score_responses(args.test_dir, args.responses)
    print((format_csv if args.csv else format_markdown)(table))
