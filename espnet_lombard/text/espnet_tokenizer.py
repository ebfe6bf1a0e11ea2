"""The tokenizer of a voice that was inherited from stock ESPnet."""

from collections.abc import Callable
from functools import cache
from typing import Literal

from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.process import synchronize_calls
from espnet_lombard.utils.settings import Settings


class EspnetTokenizer(Settings):
    """ESPnet's cleaner and g2p. The fields are those of ESPnet's own configuration."""

    token_type: Literal["phn", "char"] = "phn"
    g2p: str | None = None
    cleaner: str | tuple[str, ...] | None = None

    @synchronize_calls
    def __call__(self, text: str) -> list[str]:
        """Return the tokens of `text`."""
        try:
            return _build_tokenizer(self)(text)
        except (ImportError, LookupError, NotImplementedError, RuntimeError) as error:
            raise InputError(f"espnet_tokens ({self}) cannot be used: {error}") from error


@cache
def _build_tokenizer(settings: EspnetTokenizer) -> Callable[[str], list[str]]:
    from espnet2.text.build_tokenizer import build_tokenizer
    from espnet2.text.cleaner import TextCleaner

    from espnet_lombard.text.phonemes import select_bundled_espeak

    select_bundled_espeak()
    cleaner = TextCleaner(settings.cleaner)
    tokenizer = build_tokenizer(settings.token_type, g2p_type=settings.g2p)
    return lambda text: tokenizer.text2tokens(cleaner(text))
