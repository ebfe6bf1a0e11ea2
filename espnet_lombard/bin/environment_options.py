"""The options that describe the noise and the room."""

import argparse
import json
from typing import TYPE_CHECKING

from espnet_lombard.audio.environment import Environment
from espnet_lombard.audio.noise import NAMED_NOISES
from espnet_lombard.bin.model_options import add_room_arguments
from espnet_lombard.utils.errors import InputError

if TYPE_CHECKING:
    from espnet_lombard.inference.text2speech import LombardText2Speech


def add_environment_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that `load_environment` reads."""
    group = parser.add_argument_group("noise")
    add, add_level = group.add_argument, group.add_mutually_exclusive_group().add_argument
    add("--noise", help=f"an audio file, or one of: {', '.join(NAMED_NOISES)}")
    add_level(
        "--snr",
        metavar="DB",
        help="plain speech against the noise, or a profile like '[[0, 10], [0.5, -10]]'",
    )
    add_level(
        "--speech-level",
        type=float,
        metavar="DB",
        help="the level in dBFS that plain speech would have in the noise recording",
    )
    add_room_arguments(group)
    add(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="selects the offset in a named noise",
    )


def validate_environment(args: argparse.Namespace) -> bool:
    """Raise an InputError for an invalid combination. Return whether there is any."""
    if (args.noise is None) != (args.snr is None and args.speech_level is None):
        raise InputError(
            "give --noise and --snr together, or neither; --speech-level may replace --snr"
        )
    if args.room_drr is not None and args.room is None:
        raise InputError("--room-drr requires --room")
    return args.noise is not None or args.room is not None


def load_environment(
    args: argparse.Namespace, text2speech: "LombardText2Speech"
) -> Environment | None:
    """Return the environment of `args`, or None without a noise and a room."""
    if not validate_environment(args):
        return None
    snr = args.snr
    if snr and snr.startswith("["):
        try:
            snr = json.loads(snr)
        except json.JSONDecodeError as error:
            raise InputError(f"--snr {snr}: expected [[start_ratio, snr], ...]") from error
    return text2speech.environment(
        args.noise, snr, args.seed, args.room, args.room_drr, args.speech_level
    )
