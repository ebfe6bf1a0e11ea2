"""The small speaker-dependent CTC model that is packed with a voice."""

from collections.abc import Mapping
from typing import Any

from espnet2.asr.ctc import CTC
from espnet2.asr.encoder.e_branchformer_encoder import EBranchformerEncoder
from espnet2.asr.espnet_model import ESPnetASRModel
from espnet2.asr.frontend.default import DefaultFrontend
from espnet2.layers.utterance_mvn import UtteranceMVN

_MODEL_CONF = {"ctc_weight": 1.0, "report_cer": False, "report_wer": False}
# With these keys, `ASRTask.build_model` builds the same model as `build_phoneme_model`.
ARCHITECTURE_CONFIG = {
    "token_type": "word",
    "bpemodel": None,
    "frontend": "default",
    "normalize": "utterance_mvn",
    "normalize_conf": {},
    "encoder": "e_branchformer",
    "ctc_conf": {},
    "model": "espnet",
    "model_conf": _MODEL_CONF,
} | dict.fromkeys(["input_size", "specaug", "preencoder", "postencoder", "decoder", "init"])


def build_phoneme_model(config: Mapping[str, Any]) -> ESPnetASRModel:
    """Build the model without `ASRTask`, whose import would double the start-up time."""
    tokens, frontend = config["token_list"], DefaultFrontend(**config["frontend_conf"])
    encoder = EBranchformerEncoder(frontend.output_size(), **config["encoder_conf"])
    return ESPnetASRModel(
        len(tokens),
        tokens,
        frontend,
        specaug=None,
        normalize=UtteranceMVN(),
        preencoder=None,
        encoder=encoder,
        postencoder=None,
        decoder=None,
        ctc=CTC(len(tokens), encoder.output_size()),
        joint_network=None,
        **_MODEL_CONF,
    )
