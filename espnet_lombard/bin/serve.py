"""Keep the models loaded, and serve OpenAI's POST /v1/audio/speech."""

import argparse
import os
from importlib.util import find_spec

from espnet_lombard.bin import environment_options, model_options, text_options
from espnet_lombard.utils.errors import InputError

_API_KEY_VARIABLE = "ESPNET_LOMBARD_API_KEY"
EXAMPLES = f"""examples:
  espnet-lombard serve --noise babble --snr 0
  {_API_KEY_VARIABLE}=secret espnet-lombard serve --host 0.0.0.0"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options of `serve`."""
    add = parser.add_argument
    add("--host", default="127.0.0.1", help=f"any but loopback needs {_API_KEY_VARIABLE}")
    add("--port", type=int, default=8000, help="(default: %(default)s)")
    text_options.add_lexicon_argument(parser)
    environment_options.add_environment_arguments(parser)
    model_options.add_synthesis_arguments(parser)


def run_command(args: argparse.Namespace) -> None:
    """Serve until SIGTERM or Ctrl-C, and then finish the requests in progress."""
    if not all(map(find_spec, ("fastapi", "uvicorn"))):
        raise InputError("serve needs the package's `serve` extra")
    from espnet_lombard.serving.guards import is_loopback

    api_key = os.environ.get(_API_KEY_VARIABLE)
    if not api_key and not is_loopback(args.host):
        raise InputError(f"--host {args.host} needs an API key in {_API_KEY_VARIABLE}")
    if not 0 <= args.port < 1 << 16:
        raise InputError(f"--port must be from 0 to 65535, got {args.port}")
    environment_options.validate_environment(args)
    text2speech = model_options.load_text2speech(args, needs_asr=True)
    environment = environment_options.load_environment(args, text2speech)

    import uvicorn

    from espnet_lombard.serving.app import create_app

    server = uvicorn.Config(
        create_app(text2speech, environment, api_key), args.host, args.port
    )
    print(f"Serving on {args.host}, port {args.port}", flush=True)
    uvicorn.Server(server).run()
