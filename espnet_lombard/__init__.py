"""Text-to-speech that adapts to noise through auditory feedback."""

from typing import TYPE_CHECKING, Any

from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.process import import_espnet_quietly

if TYPE_CHECKING:
    from espnet_lombard.inference.text2speech import LombardText2Speech

__all__ = ["InputError", "LombardText2Speech"]


def __getattr__(name: str) -> Any:
    # Most jobs of the recipe, and --help, need no PyTorch.
    if name == "LombardText2Speech":
        import_espnet_quietly()
        from espnet_lombard.inference.text2speech import LombardText2Speech

        return LombardText2Speech
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
