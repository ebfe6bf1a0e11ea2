"""`python -m benchmarks [PART...]` prints a Markdown table for each part."""

import argparse
import importlib
import tempfile
from pathlib import Path

from benchmarks.common import BenchmarkConfig
from espnet_lombard.data.kaldi import read_table
from espnet_lombard.data.prompts import generate_announcement
from espnet_lombard.evaluation.tables import format_markdown
from espnet_lombard.utils.fingerprint import create_rng

PARTS = ("commands", "decoding", "training", "live", "stages")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument(
        "--text-file", type=Path, help="150 lines or more (default: announcements)"
    )
    parser.add_argument("--device", default="cpu")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"PART must be one of {', '.join(PARTS)}, got {unknown.pop()}")
    texts = [generate_announcement(create_rng(index)) for index in range(150)]
    if args.text_file:
        texts = list(read_table(args.text_file).values())
    for part in [name for name in PARTS if name in (args.parts or PARTS)]:
        with tempfile.TemporaryDirectory() as temp_dir:
            config = BenchmarkConfig(texts, Path(temp_dir), args.device)
            table = importlib.import_module(f"benchmarks.{part}").run_benchmark(config)
        print(f"## {part}\n\n{format_markdown(table)}\n", flush=True)


main()
