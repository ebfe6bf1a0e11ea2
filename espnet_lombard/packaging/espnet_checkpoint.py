"""A TTS model as stock ESPnet trains and packs it."""

import inspect
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from torch import Tensor

from espnet_lombard.packaging.packed_model import PackedModel
from espnet_lombard.utils.settings import read_yaml
from espnet_lombard.utils.state_dict import read_state_dict


@dataclass(frozen=True)
class EspnetCheckpoint:
    """The training configuration and the state dict of an ESPnet TTS model."""

    config: dict[str, Any]
    weights: dict[str, Tensor]

    @classmethod
    def load(cls, source: str | Path) -> Self:
        """Load a tag, an archive, a directory, or a `.pth` beside its `config.yaml`."""
        if Path(source).suffix == ".pth":
            paths = Path(source).with_name("config.yaml"), Path(source)
        else:
            model = PackedModel.resolve(source)
            paths = model.get_path("train_config"), model.get_path("model_file")
        return cls(read_yaml(paths[0]), read_state_dict(paths[1]))

    @property
    def is_joint(self) -> bool:
        """Whether an acoustic model and a vocoder were trained jointly."""
        return self.config.get("tts") == "joint_text2wav"

    @property
    def tts_conf(self) -> dict[str, Any]:
        """The `tts_conf`; for a joint model, with the defaults that it omits."""
        if not self.is_joint:
            return self.config["tts_conf"]
        from espnet2.gan_tts.joint import JointText2Wav

        parameters = inspect.signature(JointText2Wav.__init__).parameters.values()
        return {each.name: each.default for each in parameters} | self.config["tts_conf"]

    def select_weights(self, prefix: str) -> dict[str, Tensor]:
        """Return the state dict of the submodule whose names start with `prefix`."""
        return {
            name.removeprefix(prefix): value
            for name, value in self.weights.items()
            if name.startswith(prefix)
        }
