"""Print the spoken form of a text, without synthesizing it."""

import argparse
import sys
from itertools import dropwhile

from espnet_lombard.bin import text_options
from espnet_lombard.data.text_file import read_text_file
from espnet_lombard.packaging.packed_model import BUNDLED_VOICE, read_voice_settings
from espnet_lombard.text.frontend import Frontend
from espnet_lombard.text.sentence import WORD_BOUNDARY
from espnet_lombard.utils.errors import collect_errors, raise_for_failures

EXAMPLES = """example:
  espnet-lombard preview "The 18:00 to Liverpool St. leaves platform 9A." --phonemes"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `preview`."""
    text_options.add_text_arguments(parser)
    parser.add_argument("--phonemes", action="store_true", help="show the phonemes too")
    parser.add_argument("--model", help="the voice (default: the bundled English one)")


def run_command(args: argparse.Namespace) -> None:
    """Print the spoken form of each text."""
    frontend = Frontend.from_settings(
        read_voice_settings(args.model or BUNDLED_VOICE), args.lexicon
    )

    def print_spoken_form(text: str, *label: str) -> None:
        if skipped := frontend.find_skipped_symbols(text):
            print(*label, "skipped:", *skipped, file=sys.stderr)
        for sentence in frontend(text):
            print(*label, sentence.text)
            if args.phonemes:
                print(*label, *dropwhile(WORD_BOUNDARY.__eq__, sentence.tokens))

    if args.text_file is None:
        print_spoken_form(args.text)
        return
    failures: dict[str, str] = {}
    for key, text in read_text_file(args.text_file, args.text_format).items():
        with collect_errors(failures, key):
            print_spoken_form(text, f"{key}:")
    raise_for_failures(failures)
