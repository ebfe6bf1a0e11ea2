"""Lombard training on stored feedback, against running wav2vec2 in every step."""

from collections.abc import Sequence
from itertools import batched

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from benchmarks.common import NOISE, SNR, BenchmarkConfig, time_call
from espnet_lombard import LombardText2Speech
from espnet_lombard.asr import WAV2VEC2_TAG
from espnet_lombard.audio.levels import Wave
from espnet_lombard.evaluation.tables import Table
from espnet_lombard.inference.passes import synthesize_initial_passes
from espnet_lombard.inference.synthesizer import Synthesizer
from espnet_lombard.text.sentence import Sentence
from espnet_lombard.tts.feedback_targets import FeedbackTargets

# As in conf/train.yaml and conf/train_lombard.yaml: about 1600 frames, and four epochs.
_BATCH_SIZE, _EPOCH_COUNT = 7, 4
_UTTERANCE_COUNT = 21

type Example = tuple[Sentence, Wave, dict[str, object]]


def run_benchmark(config: BenchmarkConfig) -> Table:
    """Time the same training steps with recomputed and with stored feedback."""
    device = config.device
    text2speech = LombardText2Speech.from_pretrained(listener=WAV2VEC2_TAG, device=device)
    mixer = text2speech.environment(NOISE, SNR).create_mixer()
    model = Synthesizer(device=device).model.train().requires_grad_(True)
    model.tts.feedback_targets = FeedbackTargets()  # Train every layer.
    optimizer = torch.optim.AdamW(model.parameters(), 1e-4, fused=True)
    texts = config.texts[:_UTTERANCE_COUNT]
    examples = [_build_example(text2speech, text) for text in texts]
    examples.sort(key=lambda example: len(example[1]))
    batches = list(batched(examples, _BATCH_SIZE, strict=False))

    def add_feedback(batch: Sequence[Example]) -> list[dict[str, object]]:
        rows = []
        for sentence, wave, targets in batch:
            mixture = mixer.mix_speech(wave)
            scores = text2speech.asr.score_utterance(mixture, text2speech.fs, sentence)
            feedback = {
                "heard": text2speech.synthesizer.settings.extract_log_mel(mixture),
                "token_loss": scores.word_losses[sentence.word_indices_with_eos],
                "utterance_loss": [scores.loss],
            }
            rows.append(targets | feedback)
        return rows

    def train_batch(rows: list[dict[str, object]]) -> float:
        loss = model(**_collate_rows(rows, device))[0]
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        return loss.item()

    def train_stock_epoch() -> list[float]:
        return [train_batch(add_feedback(batch)) for batch in batches]

    train_batch(add_feedback(batches[0]))  # Warm-up.
    stored_batches, feedback_seconds = time_call(lambda: list(map(add_feedback, batches)))
    stock_seconds = our_seconds = 0.0
    for _ in range(_EPOCH_COUNT):
        stock_seconds += time_call(train_stock_epoch)[1]
        our_seconds += time_call(lambda: list(map(train_batch, stored_batches)))[1]
    results = {
        f"An epoch of {_UTTERANCE_COUNT} sentences": (
            stock_seconds / _EPOCH_COUNT,
            our_seconds / _EPOCH_COUNT,
        ),
        f"{_EPOCH_COUNT} epochs and the feedback stage": (
            stock_seconds,
            our_seconds + feedback_seconds,
        ),
    }
    return [["work", "stock, s", "ours, s", "speed / stock's"]] + [
        [title, f"{stock:.2f}", f"{ours:.2f}", f"{stock / ours:.1f}"]
        for title, (stock, ours) in results.items()
    ]


def _build_example(text2speech: LombardText2Speech, text: str) -> Example:
    """Synthesize a training example. Only the shapes of its targets affect the timing."""
    synthesizer = text2speech.synthesizer
    sentence = text2speech.frontend.tokenize_utterance(text)
    (encoded,) = synthesizer.encode_sentences([sentence], text2speech.options)
    (plain,) = synthesize_initial_passes(synthesizer, [encoded])
    ones = np.ones(len(plain.durations), np.float32)
    targets = {
        "text": synthesizer.token_converter.tokens2ids(encoded.sentence.tokens),
        "speech": plain.feats,
        **dict.fromkeys(["durations", "heard_durations"], plain.durations),
        **dict.fromkeys(["pitch", "energy"], ones),
        "asr_state": [0.0, 0.0, 0.0],
        "condition": [1],
        "snr": [float(SNR)],
        "gain": [synthesizer.settings.rules.interpolate_gain(SNR)],
    }
    return encoded.sentence, plain.wav, targets


def _collate_rows(rows: list[dict[str, object]], device: str) -> dict[str, Tensor]:
    """Pad each field to (B, T, ...), and add its lengths (B,) as `<name>_lengths`."""
    batch = {}
    for name in rows[0]:
        values = [torch.as_tensor(row[name], device=device) for row in rows]
        batch[name] = pad_sequence(values, batch_first=True)
        batch[f"{name}_lengths"] = torch.tensor(list(map(len, values)), device=device)
    return batch
