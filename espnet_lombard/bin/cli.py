"""The `espnet-lombard` command."""

import argparse
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from espnet_lombard.bin import (
    enhance,
    evaluate,
    export_test,
    live,
    preview,
    score_test,
    serve,
    speak,
)
from espnet_lombard.bin.console import log_to_stderr, report_errors
from espnet_lombard.data.kaldi import relocate_paths


def main(argv: Sequence[str] | None = None) -> None:
    """Run a subcommand. `argv` defaults to the process's arguments."""
    parser = argparse.ArgumentParser(
        "espnet-lombard", description="Text-to-speech that stays intelligible in noise."
    )
    parser.add_argument("--version", action="version", version=version("espnet_lombard"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (speak, enhance, serve, live, preview, evaluate, export_test, score_test):
        command = commands.add_parser(
            module.__name__.rpartition(".")[2].replace("_", "-"),
            help=module.__doc__,
            description=module.__doc__,
            epilog=module.EXAMPLES,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        module.add_arguments(command)
        command.set_defaults(run_command=module.run_command)

    description = "Repair the paths in a data directory copied from another machine."
    command = commands.add_parser("relocate", help=description, description=description)
    command.add_argument("data_dir", type=Path, help="a directory with .scp tables")
    command.add_argument("root", type=Path, help="the directory that now holds the files")
    command.set_defaults(run_command=lambda args: relocate_paths(args.data_dir, args.root))

    args = parser.parse_args(argv)
    # Phonemes and file names must not stop a command whose terminal is not UTF-8.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    with report_errors(parser.prog), log_to_stderr("%(message)s"):
        args.run_command(args)
