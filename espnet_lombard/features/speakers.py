"""The speakers of a voice."""

from collections.abc import Mapping
from typing import Any

from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.settings import Settings


class Speakers(Settings):
    """The content of `speakers.yaml`.

    Attributes:
        names: The speakers in the order of their ids. Empty for a single speaker.
        embeddings: Each speaker's mean embedding, if the corpus has embeddings.
    """

    names: tuple[str, ...] = ()
    embeddings: dict[str, tuple[float, ...]] = {}

    def resolve_name(self, speaker: str | int | None) -> str | None:
        """Return the name for a name, an id, or None, which is the first speaker."""
        if str(speaker) in self.names:
            return str(speaker)
        if speaker is None:
            return next(iter(self.names), None)
        if str(speaker).isdecimal() and int(speaker) < len(self.names):
            return self.names[int(speaker)]
        choices = ", ".join(self.names[:20]) or "it has only one"
        raise InputError(f"the voice has no speaker '{speaker}' ({choices})")

    def build_tts_conf(self, base_conf: Mapping[str, Any]) -> dict[str, Any]:
        """Return the FastSpeech2 arguments that these speakers add to `base_conf`."""
        dimension = len(next(iter(self.embeddings.values()), ())) or None
        if base_conf.get("spk_embed_dim") not in (None, dimension):
            raise InputError(
                f"the model has spk_embed_dim={base_conf['spk_embed_dim']}: "
                "the corpus needs a spembs.scp with embeddings of that size"
            )
        conf = {"spk_embed_dim": dimension} if dimension else {}
        if base_conf.get("spks") or (self.names and not dimension):
            conf["spks"] = max(len(self.names), base_conf.get("spks") or 0)
        return conf
