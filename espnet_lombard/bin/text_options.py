"""The options that select the input text."""

import argparse
from pathlib import Path

from espnet_lombard.data.text_file import TEXT_FORMATS

TEXT_FILE_HELP = "`<id> <sentence>` lines, or a CSV or TSV table of ids and texts"


def add_text_arguments(parser: argparse.ArgumentParser, required: bool = True) -> None:
    """Add TEXT and `--text-file`, of which one is `required`, and the reading options."""
    source = parser.add_mutually_exclusive_group(required=required)
    source.add_argument("text", nargs="?", metavar="TEXT", help="one or more sentences")
    source.add_argument("--text-file", type=Path, metavar="FILE", help=TEXT_FILE_HELP)
    add_reading_arguments(parser)


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that control how `--text-file` and its words are read."""
    parser.add_argument(
        "--text-format",
        choices=TEXT_FORMATS,
        default="auto",
        help="lines: speak whole lines; ids: the first word is an id; auto (default): as "
        "ids, but refuse a file in which that word may belong to the text",
    )
    add_lexicon_argument(parser)


def add_lexicon_argument(parser: argparse.ArgumentParser) -> None:
    """Add `--lexicon`."""
    parser.add_argument(
        "--lexicon",
        type=Path,
        metavar="FILE",
        help="a file of `<word> <respelling>` or `<word> /phonemes/` lines",
    )
