import numpy as np
import pytest
import torch
import yaml
from espnet2.tts.abs_tts import AbsTTS

from espnet_lombard.features.voice_settings import FEEDBACK_N_MELS
from espnet_lombard.packaging import NORMALIZERS
from espnet_lombard.training.warm_start import apply_warm_start
from espnet_lombard.tts.espnet_model import build_tts_model
from espnet_lombard.tts.feedback import Feedback
from espnet_lombard.utils.errors import InputError

TOKENS = ["<blank>", "<unk>", "a", "b", "c", "<sos/eos>"]
SIZES = {"adim": 8, "aheads": 2, "elayers": 1, "dlayers": 1, "eunits": 8, "dunits": 8}


@pytest.fixture
def build_model(tmp_path):
    def build_model(tts="lombard_fastspeech2", mean=0.0, **tts_conf):
        config = {
            "tts": tts,
            "tts_conf": SIZES | {"postnet_chans": 8} | tts_conf,
            "model_conf": {"cpu_bf16": False},
            "voice_conf": {"feats": {"type": "fbank", "n_mels": 5}},
            "token_list": TOKENS,
        }
        for name, size in zip(NORMALIZERS, (5, 1, 1), strict=True):
            ones, path = np.ones(size, np.float32), tmp_path / f"{name}.npz"
            np.savez(path, count=1, sum=mean * ones, sum_square=(mean**2 + 1) * ones)
            config[f"{name}_conf"] = {"stats_file": path}
        torch.manual_seed(0)
        model = build_tts_model(config)
        torch.nn.init.constant_(model.tts.duration_predictor.linear.bias, 2)
        return model

    return build_model


def create_batch():
    lengths, durations = torch.tensor([12, 8]), torch.tensor([[3, 4, 0, 5], [3, 3, 2, 0]])
    return {
        "text": torch.tensor([[2, 3, 4], [4, 2, 0]]),
        "text_lengths": torch.tensor([3, 2]),
        "speech": torch.randn(2, 12, 5),
        "speech_lengths": lengths,
        "durations": durations,
        "durations_lengths": torch.tensor([4, 3]),
        "pitch": torch.randn(2, 4),
        "energy": torch.randn(2, 4),
        "heard": torch.randn(2, 12, FEEDBACK_N_MELS),
        "heard_lengths": lengths,
        "heard_durations": durations,
        "token_loss": torch.rand(2, 4),
        "utterance_loss": torch.tensor([[2.0], [-1.0]]),
        "condition": torch.tensor([[1], [2]]),
        "snr": torch.tensor([[-10.0], [0.0]]),
        "gain": torch.tensor([[10.0], [6.0]]),
    }


def save_checkpoint(model, directory, tokens=TOKENS, **more):
    (directory / "config.yaml").write_text(yaml.safe_dump({"token_list": tokens}))
    torch.save(model.state_dict() | more, directory / "stock.pth")
    return directory / "stock.pth"


@pytest.mark.parametrize(
    "conf", [{}, {"encoder_type": "conformer", "decoder_type": "conformer"}, {"spks": 3}]
)
def test_model_equals_stock_fastspeech2_without_feedback(build_model, tmp_path, conf):
    stock, model = (
        build_model("fastspeech2", mean=3.0, **conf).eval(),
        build_model(**conf).eval(),
    )
    apply_warm_start(model, TOKENS, save_checkpoint(stock, tmp_path))
    tts, text, sids = model.tts, torch.tensor([2, 3, 4, 2]), torch.tensor([1])
    states, mask = tts.encode_text(text[None], torch.tensor([4]), sids)
    states, gain = tts.apply_feedback(states, mask, Feedback())
    feats = tts.decode_features(states, tts.predict_prosody(states, mask))[1][0]

    assert isinstance(tts, AbsTTS)
    assert torch.allclose(
        feats, stock.tts.inference(text, sids=sids)["feat_gen"], atol=1e-5
    )
    assert not gain.any()
    assert (model.normalize.mean == 3).all()


def test_warm_start_reorders_token_embeddings(build_model, tmp_path):
    stock, model = build_model("fastspeech2"), build_model()
    apply_warm_start(model, TOKENS, save_checkpoint(stock, tmp_path, TOKENS[::-1]))
    actual, expected = (m.tts.encoder.embed[0].weight for m in (model, stock))
    assert torch.equal(actual, expected.flip(0))


def test_warm_start_rejects_mismatched_checkpoint(build_model, tmp_path):
    stock = build_model("fastspeech2")
    with pytest.raises(InputError, match="lacks c"):
        apply_warm_start(
            build_model(),
            TOKENS,
            save_checkpoint(stock, tmp_path, TOKENS[:4] + ["x", TOKENS[5]]),
        )
    with pytest.raises(InputError, match="do not match the model: stray"):
        apply_warm_start(
            build_model(), TOKENS, save_checkpoint(stock, tmp_path, stray=torch.ones(1))
        )


@pytest.mark.parametrize("name", ["snr", "asr"])
def test_apply_feedback_omits_term_with_zero_coefficient(build_model, name):
    tts = build_model().tts.eval()
    for parameter in tts.feedback_embed.parameters():
        torch.nn.init.normal_(parameter)
    states, mask = tts.encode_text(torch.tensor([[2, 3]]), torch.tensor([2]))
    terms = {"snr": torch.randn(1, 3, 64), "asr_loss": torch.rand(1, 1)}
    rest = {key: value for key, value in terms.items() if not key.startswith(name)}
    both, zeroed, absent = (
        tts.apply_feedback(states, mask, Feedback(**values))[0]
        for values in (terms, terms | {f"{name}_coeff": 0}, rest)
    )
    assert torch.equal(zeroed, absent) and not torch.allclose(both, absent)


@pytest.mark.parametrize("detach", [True, False])
def test_snr_emb_detach_blocks_tts_gradient(build_model, detach):
    model = build_model(teaching_conf={"snr_emb_detach": detach, "snr_loss_weight": 0})
    torch.nn.init.normal_(model.tts.feedback_embed.snr.weight)
    loss, stats, _ = model(**create_batch())
    loss.backward()
    assert bool(model.tts.snr_predictor.input.weight.grad.any()) != detach
    assert stats["asr_loss"] == 2 and {"snr_loss", "snr_acc", "l1_loss"} < set(stats)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_model_trains_on_gpu_in_mixed_precision(build_model):
    model, inputs = (
        build_model().cuda(),
        {name: value.cuda() for name, value in create_batch().items()},
    )
    with torch.autocast("cuda"):
        loss = model(**inputs)[0]
    loss.backward()
    assert loss.isfinite() and model.tts.feat_out.weight.grad.any()


def test_snr_predictor_is_independent_of_padding(build_model):
    predictor, log_mel = (
        build_model().tts.snr_predictor,
        torch.randn(2, 50, FEEDBACK_N_MELS),
    )
    batched = predictor(log_mel, torch.tensor([50, 20]))
    alone = predictor(log_mel[1:, :20], torch.tensor([20]))
    assert torch.allclose(batched.mean[1], alone.mean[0], atol=1e-5)
