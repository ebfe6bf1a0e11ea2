"""The options that select the models, the room and the synthesis."""

import argparse
from typing import TYPE_CHECKING

from espnet_lombard.asr import WAV2VEC2_TAG
from espnet_lombard.audio.room import DEFAULT_DRR_DB
from espnet_lombard.bin.console import configure_libraries
from espnet_lombard.inference.options import LoopOptions
from espnet_lombard.utils.process import pause_garbage_collection

if TYPE_CHECKING:
    from espnet_lombard.inference.text2speech import LombardText2Speech

# The flag, type, metavar and help of each loop option that has a flag.
_LOOP_FLAGS: dict[str, tuple[str, type, str, str]] = {
    "max_gain_db": ("--max-gain-db", float, "DB", "over plain speech; 0 is equal power"),
    "max_loops": ("--max-loops", int, "N", "passes after the plain one"),
    "min_confidence": ("--min-confidence", float, "P", "from which speech is understood"),
    "feedback_level": ("--feedback-level", str, "LEVEL", "token or utterance"),
    "style_depth": ("--style-depth", float, "X", "enhancement filter strength, 0 to 1"),
    "duration_scale": ("--duration-scale", float, "X", "above 1 is slower"),
    "pitch_scale": ("--pitch-scale", float, "X", "above 1 is higher"),
    "speaker": ("--speaker", str, "NAME", "or index, for a voice with several speakers"),
    "loudness": ("--loudness", float, "LUFS", "of plain speech, as the normal level"),
    "output_fs": ("--sample-rate", int, "HZ", "of the output, if it is to change"),
}
_SYNTHESIS_FLAGS = ("feedback_level", "duration_scale", "pitch_scale", "speaker")


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    """Add `--model`, `--listener` and `--device`."""
    add = parser.add_argument_group("models: a tag, an archive or a directory").add_argument
    add("--model", help="the voice, or a checkpoint (default: the bundled English one)")
    add("--listener", help=f"an ESPnet ASR (default: the voice's own, or {WAV2VEC2_TAG})")
    add("--device", default="cpu", help="cpu, cuda, cuda:1... (default: cpu)")


def add_synthesis_arguments(
    parser: argparse.ArgumentParser, has_synthesis: bool = True
) -> None:
    """Add the options that `load_text2speech` reads, except `--lexicon`.

    Without `has_synthesis`, those that only synthesized speech obeys are omitted.
    """
    add = parser.add_argument_group("speech").add_argument
    for name, (flag, value_type, metavar, text) in _LOOP_FLAGS.items():
        if has_synthesis or name not in _SYNTHESIS_FLAGS:
            default = LoopOptions.model_fields[name].default
            text += "" if default is None else " (default: %(default)s)"
            add(
                flag,
                dest=name,
                type=value_type,
                metavar=metavar,
                default=default,
                help=text,
            )
    add_model_arguments(parser)
    if not has_synthesis:
        return
    add(
        "--fixed-rate",
        dest="adapt_rate",
        action="store_false",
        help="do not slow the speech in reverberation",
    )
    add(
        "--vocoder",
        help="world, griffin_lim, a parallel_wavegan .pkl or a joint ESPnet model",
    )


def load_text2speech(args: argparse.Namespace, needs_asr: bool) -> "LombardText2Speech":
    """Load the models that `args` names, including the ASR model if `needs_asr`."""
    names = *_LOOP_FLAGS, "adapt_rate"
    options = LoopOptions.parse(
        {name: getattr(args, name) for name in names if name in args}
    )
    with pause_garbage_collection():
        configure_libraries()
        from espnet_lombard.inference.text2speech import LombardText2Speech

        text2speech = LombardText2Speech.from_pretrained(
            args.model,
            args.listener,
            vocoder=getattr(args, "vocoder", None),
            device=args.device,
            lexicon=args.lexicon,
            **dict(options),
        )
        if needs_asr:  # An invalid ASR model is then one error, and not one for each text.
            _ = text2speech.asr
    return text2speech


def add_room_arguments(group: argparse._ArgumentGroup) -> None:
    """Add `--room` and `--room-drr` to `group`."""
    add = group.add_argument
    add("--room", type=_parse_room, help="an impulse response, or an RT60 in seconds")
    add(
        "--room-drr",
        type=float,
        metavar="DB",
        help=f"direct-to-reverberant ratio for an RT60 (default: {DEFAULT_DRR_DB:g})",
    )


def _parse_room(text: str) -> float | str:
    """Return a number as an RT60, and anything else as a path."""
    try:
        return float(text)
    except ValueError:
        return text
