"""A frozen ESPnet ASR model as a measure of intelligibility."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import humanfriendly
import numpy as np
import torch
import torch.nn.functional as F
from scipy.special import logsumexp
from torch import Tensor

from espnet_lombard.asr.confidence import (
    GRAPHEME_CALIBRATION,
    PHONEME_CALIBRATION,
    Calibration,
)
from espnet_lombard.asr.loading import build_asr_model, is_phoneme_model, resolve_asr_model
from espnet_lombard.asr.losses import (
    compute_rival_log_ratios,
    compute_token_losses,
    compute_total_losses,
)
from espnet_lombard.asr.scores import ASRScores
from espnet_lombard.asr.transducer import search_transducer
from espnet_lombard.asr.vocabulary import ASRTarget, GraphemeVocabulary, Vocabulary
from espnet_lombard.audio.io import resample_wave
from espnet_lombard.audio.levels import Decibels, Seconds, Wave
from espnet_lombard.text.sentence import Sentence
from espnet_lombard.utils.batching import map_groups
from espnet_lombard.utils.devices import (
    convert_to_bf16,
    get_max_batch_size,
    has_cpu_bf16,
    resolve_device,
)
from espnet_lombard.utils.process import preserve_root_logger, synchronize_calls

# In nats per token. Speech that cannot be scored gets this loss, and none gets more.
MAX_LOSS = 20.0
# In nats. A rival must be this much more likely than the word to halve its probability.
_RIVAL_PRIOR = 1.0
# Subsampling encoders fail on shorter input.
_MIN_INPUT_DURATION: Seconds = 0.25
_MIN_LETTER_DURATION: Seconds = 0.015


class ASRScorer:
    """Scores speech against its text.

    It is not a Module, so that no parent can train it, save it or change its mode. It
    batches only waveforms of equal length, since padding shifts the scores of most models.

    Args:
        model: A frozen `ESPnetASRModel`.
        config: Its training configuration.
        bf16: Use bfloat16 where the device supports it. The closed loop never does.

    Attributes:
        margin_db: The attenuation of the speech that the closed loop scores.
        calibration: Converts the losses of that speech to probabilities.
        is_calibrated: Whether `calibration` was fitted for this very model.
        fs: The model's sampling rate in Hz.
    """

    def __init__(self, model: Any, config: Mapping[str, Any], bf16: bool = False) -> None:
        self.model, self.device = model, next(model.parameters()).device
        vocabulary_class = Vocabulary if is_phoneme_model(config) else GraphemeVocabulary
        self.vocabulary = vocabulary_class(config)
        self.margin_db: Decibels = config.get("margin_db", 0.0)
        self.is_calibrated = "calibration" in config
        default = PHONEME_CALIBRATION if is_phoneme_model(config) else GRAPHEME_CALIBRATION
        self.calibration = Calibration.parse(config.get("calibration", default))
        self.fs = humanfriendly.parse_size(str(config["frontend_conf"].get("fs", 16000)))
        self._target_peak = config.get("speech_volume_normalize")
        self._bf16 = bf16 and (self.device.type == "cuda" or has_cpu_bf16(self.device))
        if self._bf16:
            convert_to_bf16(self.model)

    @classmethod
    @synchronize_calls
    def load(cls, source: str | Path, device: str = "cpu", bf16: bool = False) -> Self:
        """Load a tag, an archive or a directory onto `device`."""
        torch_device = resolve_device(device)
        model, config = build_asr_model(resolve_asr_model(source))
        return cls(model.to(torch_device), config, bf16)

    def compute_losses(self, waves: Tensor, sentences: Sequence[Sentence]) -> Tensor:
        """Compute differentiable losses.

        Args:
            waves: Waveforms (B, T_wav) at `self.fs`.
            sentences: Their B references.

        Returns:
            Losses in nats per token (B,).
        """
        # cuDNN computes no gradient through a recurrent layer in eval mode.
        has_rnn = any(isinstance(part, torch.nn.RNNBase) for part in self.model.modules())
        with self._override_autocast(), torch.backends.cudnn.flags(enabled=not has_rnn):
            targets = [self.vocabulary.encode_sentence(each).ids for each in sentences]
            totals = compute_total_losses(self.model, self._encode_waves(waves), targets)
        return totals / totals.new_tensor(list(map(len, targets)))

    def score_utterance(self, wave: Wave, fs: int, sentence: Sentence) -> ASRScores:
        """Score a waveform (T_wav,) at `fs` Hz against `sentence`, without rivals."""
        return self.score_batch([wave], fs, [self.vocabulary.encode_sentence(sentence)])[0]

    @synchronize_calls
    @torch.inference_mode()
    def score_batch(
        self, waves: Sequence[Wave], fs: int, targets: Sequence[ASRTarget]
    ) -> list[ASRScores]:
        """Score waveforms (T_wav,) at `fs` Hz, each against its own reference."""

        def encode_group(group: Sequence[Wave]) -> Tensor:
            resampled = [resample_wave(wave, fs, self.fs) for wave in group]
            return self._encode_waves(torch.from_numpy(np.stack(resampled)))

        with self._override_autocast():
            states = map_groups(encode_group, waves, len, get_max_batch_size(self.device))
            durations = [len(wave) / fs for wave in waves]
            return list(map(self._score_states, states, durations, targets))

    @synchronize_calls
    def transcribe_scores(
        self, scores: ASRScores, beam_size: int = 1, ctc_weight: float = 0.3
    ) -> str | None:
        """Return the lowercase transcript of a scored utterance; None from a phoneme model.

        `ctc_weight` applies to hybrid models only.
        """
        if not isinstance(self.vocabulary, GraphemeVocabulary):
            return None
        with torch.inference_mode(), self._override_autocast():
            if self.model.decoder is None and beam_size == 1:
                path = self.model.ctc.argmax(scores.encoder_output[None])[0]
                ids = path.unique_consecutive().tolist()
            elif self.model.use_transducer_decoder:
                ids = search_transducer(self.model, scores.encoder_output, beam_size)
            else:
                ids = self._run_beam_search(scores.encoder_output, beam_size, ctc_weight)
        return self.vocabulary.decode_ids(ids)

    def _score_states(
        self, states: Tensor, duration: Seconds, target: ASRTarget
    ) -> ASRScores:
        words = target.words
        token_losses = compute_token_losses(self.model, states, target.ids).cpu().numpy()
        rival_log_probs = np.zeros(len(words))
        is_too_short = duration < _MIN_LETTER_DURATION * sum(map(len, words))
        if is_too_short or not np.isfinite(token_losses).all():
            token_losses = np.full_like(token_losses, MAX_LOSS)
        elif target.rivals:
            indices, rival_ids = zip(*target.rivals, strict=True)
            ratios = compute_rival_log_ratios(self.model, states, target.ids, rival_ids)
            log_ratios = ratios.cpu().numpy() - _RIVAL_PRIOR
            for index in set(indices):
                rival_log_probs[index] = -logsumexp(
                    [0, *log_ratios[np.equal(indices, index)]]
                )
        sums = np.bincount(target.word_indices, token_losses, len(words))
        counts = np.bincount(target.word_indices, minlength=len(words))
        loss = min(float(token_losses.mean()), MAX_LOSS)
        word_losses = np.where(counts, sums / np.maximum(counts, 1), loss)
        return ASRScores(
            loss,
            token_losses,
            word_losses.astype(np.float32).clip(max=MAX_LOSS),
            rival_log_probs,
            words,
            target.unknown_tokens,
            states,
        )

    def _encode_waves(self, waves: Tensor) -> Tensor:
        padding = max(round(_MIN_INPUT_DURATION * self.fs) - waves.size(1), 0)
        waves = F.pad(waves.to(self.device, torch.float32), (0, padding))
        if self._target_peak:
            peaks = waves.abs().amax(1, keepdim=True).clamp(min=1e-9)
            waves = waves * self._target_peak / peaks
        lengths = torch.full((len(waves),), waves.size(1), device=self.device)
        states, _ = self.model.encode(waves, lengths)
        # Models with intermediate CTC also return those layers.
        return states[0] if isinstance(states, tuple) else states

    @preserve_root_logger()
    def _run_beam_search(
        self, states: Tensor, beam_size: int, ctc_weight: float
    ) -> list[int]:
        from espnet2.legacy.nets.batch_beam_search import BatchBeamSearch
        from espnet2.legacy.nets.beam_search import BeamSearch
        from espnet2.legacy.nets.scorers.ctc import CTCPrefixScorer

        model = self.model
        if model.ctc is None or model.decoder is None:
            ctc_weight = model.ctc_weight
        # An S4 decoder scores only batches, and must first derive its recurrent form.
        state_spaces = [each for each in model.modules() if hasattr(each, "setup_step")]
        for each in state_spaces:
            each.setup_step()
        search = (BatchBeamSearch if state_spaces else BeamSearch)(
            scorers={
                "decoder": model.decoder,
                "ctc": CTCPrefixScorer(model.ctc, model.eos),
            },
            weights={"decoder": 1 - ctc_weight, "ctc": ctc_weight},
            beam_size=beam_size,
            vocab_size=model.vocab_size,
            sos=model.sos,
            eos=model.eos,
            pre_beam_score_key=None if ctc_weight == 1 else "full",
        )
        hypotheses = search(states)
        return hypotheses[0].yseq.tolist() if hypotheses else []

    def _override_autocast(self) -> torch.autocast:
        """The caller's autocast must not change the scores."""
        dtype = torch.bfloat16 if self._bf16 else None
        return torch.autocast(self.device.type, dtype, enabled=self._bf16)
