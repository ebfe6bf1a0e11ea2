import argparse
import json
import shutil
from dataclasses import replace
from operator import itemgetter

import numpy as np
import pytest
import torch
from helpers.asr_models import pack_asr_model
from helpers.signals import FS, generate_vowel

from espnet_lombard.asr import WAV2VEC2_TAG
from espnet_lombard.asr.loading import resolve_asr_model
from espnet_lombard.asr.scorer import MAX_LOSS, ASRScorer
from espnet_lombard.bin.cli import main
from espnet_lombard.packaging.packed_model import BUNDLED_VOICE
from espnet_lombard.text.frontend import Frontend

SENTENCE = Frontend().tokenize_utterance("Mind the gap.")


@pytest.mark.parametrize("token_type", ["char", "bpe"])
@pytest.mark.parametrize("ctc_weight", [1.0, 0.0, 0.3], ids=["ctc", "attention", "hybrid"])
def test_scorer_loss_equals_espnet_loss(tmp_path, ctc_weight, token_type):
    scorer = ASRScorer.load(pack_asr_model(tmp_path, ctc_weight, token_type))
    scores, wave = (
        scorer.score_utterance(generate_vowel(), FS, SENTENCE),
        torch.tensor(generate_vowel())[None],
    )
    target = scorer.vocabulary.encode_sentence(SENTENCE)
    ids = torch.tensor([target.ids])
    stock = scorer.model(wave, torch.tensor([FS]), ids, torch.tensor([ids.size(1)]))[0]

    assert scorer.vocabulary.decode_ids(target.ids) == "mind the gap"
    assert scores.token_losses.sum() == pytest.approx(stock.item(), rel=1e-4)
    assert scores.loss == pytest.approx(stock.item() / ids.size(1), rel=1e-4)
    assert scorer.compute_losses(wave, [SENTENCE]).item() == pytest.approx(
        scores.loss, rel=1e-4
    )
    assert scores.word_losses.shape == (3,)
    assert set(scorer.transcribe_scores(scores, 2)) <= set("abcdefghijklmnopqrstuvwxyz ")


@pytest.mark.parametrize(
    "kind",
    [
        {"encoder": "transformer", "ctc_weight": 0.0, "letters": str.lower},
        {"encoder": "conformer", "ctc_weight": 1.0, "token_type": "bpe", "fs": "8k"},
        {"encoder": "e_branchformer", "ctc_weight": 0.3, "fs": 22050},
    ],
    ids=itemgetter("encoder"),
)
def test_speak_accepts_each_asr_architecture(tmp_path, kind):
    archive, path = pack_asr_model(tmp_path, **kind), tmp_path / "go.wav"
    options = ["--noise", "white", "--snr", "0", "--max-loops", "1", "--listener", archive]
    main(["speak", "Mind the gap.", "-o", str(path), *map(str, options)])
    (sentence,) = json.loads(path.with_suffix(".json").read_text())["sentences"]
    assert [0 < each["loss"] < MAX_LOSS for each in sentence["passes"]] == [True] * 2
    assert not sentence["unknown_tokens"]


def test_score_utterance_gives_max_loss_to_short_audio(tiny_asr):
    assert (
        ASRScorer.load(tiny_asr)
        .score_utterance(
            generate_vowel(0.1), FS, Frontend().tokenize_utterance("Mind the gap. " * 4)
        )
        .loss
        == MAX_LOSS
    )


def test_score_utterance_reports_unknown_tokens(tiny_asr):
    assert ASRScorer.load(tiny_asr).score_utterance(
        generate_vowel(), FS, Frontend().tokenize_utterance("Don't.")
    ).unknown_tokens == ("'",)


def test_scorer_is_frozen_and_ignores_autocast(tiny_asr):
    scorer = ASRScorer.load(tiny_asr)
    with torch.autocast("cpu", torch.bfloat16):
        loss = scorer.score_utterance(generate_vowel(), FS, SENTENCE).loss
    assert loss == scorer.score_utterance(generate_vowel(), FS, SENTENCE).loss
    assert not scorer.model.training
    assert not any(p.requires_grad for p in scorer.model.parameters())


def test_scorer_loads_moved_directory(tmp_path):
    archive = pack_asr_model(tmp_path / "made", token_type="bpe")
    loss = ASRScorer.load(archive).score_utterance(generate_vowel(), FS, SENTENCE).loss
    shutil.move(resolve_asr_model(archive).root, tmp_path / "moved")
    assert (
        ASRScorer.load(tmp_path / "moved")
        .score_utterance(generate_vowel(), FS, SENTENCE)
        .loss
        == loss
    )


@pytest.mark.parametrize("source", [WAV2VEC2_TAG, BUNDLED_VOICE], ids=["large", "small"])
def test_scorer_default_models_match_stock_espnet(source):
    from espnet2.tasks.asr import ASRTask

    directory, scorer = resolve_asr_model(source), ASRScorer.load(source)
    stock = ASRTask.build_model(
        argparse.Namespace(**directory.read_config("asr_train_config"))
    )
    stock.load_state_dict(torch.load(directory.get_path("asr_model_file")))
    wave = torch.tensor(generate_vowel(), requires_grad=True)
    with torch.no_grad():
        encoded = stock.eval().encode(wave.detach()[None], torch.tensor([FS]))[0][0]
    scores = scorer.score_utterance(generate_vowel(), FS, SENTENCE)
    assert np.allclose(scores.encoder_output, encoded, atol=2e-3)
    scorer.compute_losses(wave[None], [SENTENCE]).sum().backward()
    assert wave.grad.abs().sum() > 0


def test_transcribe_scores_beam_search_finds_peaked_ctc_path(tmp_path):
    scorer = ASRScorer.load(pack_asr_model(tmp_path, ctc_weight=1.0))
    scores = scorer.score_utterance(generate_vowel(), FS, SENTENCE)
    ids = torch.tensor(scorer.vocabulary.encode_sentence(SENTENCE).ids)
    path = torch.stack([ids, 0 * ids], dim=1).flatten()
    # With no projection, the encoder output is the CTC logits.
    scorer.model.ctc.ctc_lo = torch.nn.Identity()
    peaked = replace(scores, encoder_output=20 * torch.eye(scorer.model.vocab_size)[path])
    assert scorer.transcribe_scores(peaked, beam_size=3) == "mind the gap"
