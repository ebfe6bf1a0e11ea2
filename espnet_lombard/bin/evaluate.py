"""Compare the loop with other methods at the same power, by an independent ASR."""

import argparse
import re
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml

from espnet_lombard.bin import model_options, text_options
from espnet_lombard.bin.console import configure_libraries
from espnet_lombard.bin.workers import run_jobs
from espnet_lombard.data.noise_bank import import_noises
from espnet_lombard.data.text_file import read_text_file
from espnet_lombard.evaluation.trials import BASELINES, load_trials
from espnet_lombard.evaluation.whisper import DEFAULT_WHISPER, FULL_WINDOW
from espnet_lombard.packaging.packed_model import (
    BUNDLED_VOICE,
    PackedModel,
    read_voice_settings,
)
from espnet_lombard.text.frontend import Frontend
from espnet_lombard.utils.errors import InputError, raise_for_failures
from espnet_lombard.utils.files import lock_directory, read_text, write_text

EXAMPLES = """examples:
  espnet-lombard evaluate --text-file notices.txt --output-dir eval --noise babble hall.flac
  espnet-lombard evaluate --text-file notices.txt --output-dir eval --config trials.yaml

A rerun keeps what is finished. docs/evaluation.md describes the tables and --config."""

_ABLATIONS = {
    "no_asr": {"asr_coeff": 0},
    "no_snr": {"snr_coeff": 0},
    "no_style": {"style_depth": 0},
    "one_pass": {"max_loops": 1},
    "utterance": {"feedback_level": "utterance"},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `evaluate`."""
    add = parser.add_argument
    add(
        "--text-file",
        type=Path,
        required=True,
        metavar="FILE",
        help=text_options.TEXT_FILE_HELP,
    )
    text_options.add_reading_arguments(parser)
    add(
        "--output-dir",
        type=Path,
        required=True,
        metavar="DIR",
        help="for speech and results",
    )
    add("--max-utts", type=int, default=0, metavar="N", help="only the first N sentences")
    add("--jobs", type=int, default=2, metavar="N", help="processes (default: 2)")
    add("--judge", default=DEFAULT_WHISPER, help="a Whisper model (default: %(default)s)")
    add(
        "--judge-precision",
        default="fp32",
        choices=["fp32", "bf16"],
        help="(default: fp32)",
    )
    add(
        "--judge-window",
        type=int,
        default=FULL_WINDOW,
        choices=range(1, FULL_WINDOW + 1),
        metavar="SECONDS",
        help="pad the judge's input to this length; 10 is faster (default: %(default)s)",
    )
    add(
        "--noise",
        nargs="+",
        default=["white", "babble"],
        help="named noises and audio files (default: white babble)",
    )
    add(
        "--reference-scp", type=Path, metavar="FILE", help="recordings, for the measure mcd"
    )
    add("--config", type=Path, metavar="YAML", help="trials, in place of the next group")

    group = parser.add_argument_group("trials")
    add = group.add_argument
    add("--snr", type=float, nargs="+", metavar="DB", help="(default: 10 0 -10)")
    add("--max-gain-db", type=float, metavar="DB", help="0 is equal power (default: 10)")
    model_options.add_room_arguments(group)
    add("--ablations", action="store_true", help=f"also run {', '.join(_ABLATIONS)}")
    model_options.add_model_arguments(parser)


def run_command(args: argparse.Namespace) -> None:
    """Validate the inputs, then decode, score and summarize."""
    if not all(map(find_spec, ("pystoi", "sox", "speechmos"))):
        raise InputError("evaluate needs the package's `recipe` extra, and SoX")
    if args.jobs < 1 or args.max_utts < 0:
        raise InputError(
            f"--jobs must be at least 1 and --max-utts at least 0, got {args.jobs} "
            f"and {args.max_utts}"
        )
    voice, output_dir = PackedModel.resolve(args.model or BUNDLED_VOICE), args.output_dir
    settings = read_voice_settings(voice.root)
    lines = list(read_text_file(args.text_file, args.text_format).items())
    lines = lines[: args.max_utts or None]
    # Scores of only the valid lines would be misleading, so any invalid line is fatal.
    raise_for_failures(
        Frontend.from_settings(settings, args.lexicon).find_errors(dict(lines))
    )
    noises = {re.sub(r"[^\w+-]", "_", Path(noise).stem): noise for noise in args.noise}
    if len(noises) < len(args.noise):
        raise InputError(f"--noise: the file stems must differ, got {args.noise}")
    trial_options = args.snr, args.room, args.room_drr, args.max_gain_db
    if args.config and (args.ablations or any(each is not None for each in trial_options)):
        raise InputError("with --config, the trials are set in that file")
    with lock_directory(output_dir):
        _run_stages(args, voice, settings.fs, noises, dict(lines))


def _run_stages(
    args: argparse.Namespace,
    voice: PackedModel,
    fs: int,
    noises: dict[str, str],
    sentences: dict[str, str],
) -> None:
    output_dir = args.output_dir
    noise_dir, score_dir = (
        output_dir / "noise",
        output_dir / f"score_{Path(args.judge).name}",
    )
    import_noises(noises, voice.get_path("babble"), fs, noise_dir)
    config = args.config or _write_trials(args, list(noises))
    load_trials(config)
    configure_libraries()

    from espnet_lombard.asr.loading import get_default_asr_source, resolve_asr_model
    from espnet_lombard.recipe.decoding import decode_texts
    from espnet_lombard.recipe.scoring import fetch_whisper, prepare_scoring, score_systems
    from espnet_lombard.recipe.summary import summarize_scores

    prepare_scoring(config)
    fetch_whisper(args.judge, score_dir / "judge")
    asr_dir = resolve_asr_model(args.listener or get_default_asr_source(voice)).root
    common: dict[str, Any] = {
        "config": config,
        "model_dir": voice.root,
        "noise_dir": noise_dir,
        "decode_dir": output_dir,
    }
    decoding = {"asr_dir": asr_dir, "texts": sentences, "lexicon": args.lexicon}
    scoring = {
        "whisper_dir": score_dir / "judge",
        "precision": args.judge_precision,
        "window": args.judge_window,
    }
    run_jobs(partial(decode_texts, **common, **decoding, device=args.device), args.jobs)
    run_jobs(
        partial(
            score_systems,
            **common,
            **scoring,
            score_dir=score_dir,
            device=args.device,
            reference_scp=args.reference_scp,
        ),
        args.jobs,
    )
    summarize_scores(**common, **scoring, score_dir=score_dir, asr_dir=asr_dir)
    print(read_text(score_dir / "RESULTS.md"))
    print(f"{score_dir / 'report.html'}: report")


def _write_trials(args: argparse.Namespace, noises: list[str]) -> Path:
    defaults: dict[str, Any] = {
        "noise_type": noises,
        "room": args.room,
        "room_drr": args.room_drr,
        "baselines": list(BASELINES),
        "ablations": _ABLATIONS if args.ablations else {},
        "measures": ["cer", "estoi", "p808", *["mcd"] * bool(args.reference_scp)],
        "headline": True,
        "curve": True,
    }
    if args.max_gain_db is not None:
        defaults["max_gain_db"] = args.max_gain_db
    trials = {f"snr{snr:g}": {"snr": snr} for snr in args.snr or (10, 0, -10)}
    path = args.output_dir / "generated_trials.yaml"
    write_text(
        path, yaml.safe_dump({"defaults": defaults, "trials": trials}, sort_keys=False)
    )
    return path
