from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

from espnet_lombard import InputError
from espnet_lombard.data.piper import PiperSettings, synthesize_with_piper


def test_synthesize_with_piper_selects_speaker(monkeypatch):
    session = Mock(run=Mock(return_value=(np.ones(999, "f"), np.ones((1, 192, 3)))))
    config = {
        "espeak": {"voice": "en-us"},
        "phoneme_id_map": {"^": [1]},
        "audio": {"sample_rate": 22050},
        "speaker_id_map": {"awb": 0, "slt": 2},
    }
    monkeypatch.setattr(
        "espnet_lombard.data.piper._load_voice", lambda _: (session, config)
    )
    settings = PiperSettings(voice="many", speaker="slt")
    assert synthesize_with_piper(Path("many.onnx"), "Go.", settings).latents is None
    assert session.run.call_args.args[1]["sid"] == [2]
    with pytest.raises(InputError, match="one of awb, slt"):
        synthesize_with_piper(
            Path("many.onnx"), "Go.", settings.replace_values(speaker="x")
        )
