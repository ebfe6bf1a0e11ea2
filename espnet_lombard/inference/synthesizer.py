"""A loaded voice: its acoustic model, SNR predictor, vocoder and enhancement filter."""

import logging
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
import torch
from espnet2.legacy.nets.pytorch_backend.nets_utils import make_non_pad_mask
from espnet2.text.token_id_converter import TokenIDConverter
from torch import Tensor

from espnet_lombard.audio.io import resample_wave
from espnet_lombard.audio.levels import Wave
from espnet_lombard.enhancement.filter import EnhancementFilter
from espnet_lombard.features.frames import Durations, Frames
from espnet_lombard.features.speakers import Speakers
from espnet_lombard.inference.prosody import EncodedSentence, apply_emphasis, scale_prosody
from espnet_lombard.packaging.checkpoint import VoiceSource, resolve_voice
from espnet_lombard.packaging.packed_model import (
    read_voice_settings,
)
from espnet_lombard.text.sentence import Sentence
from espnet_lombard.text.token_mapping import map_to_token_list
from espnet_lombard.tts.delivery import SynthesisOptions, Teacher
from espnet_lombard.tts.espnet_model import build_tts_model
from espnet_lombard.tts.fastspeech2 import FEEDBACK_PREFIXES, LombardFastSpeech2, Prosody
from espnet_lombard.tts.feedback import Feedback, stack_feedbacks
from espnet_lombard.tts.snr_predictor import SnrEstimate
from espnet_lombard.utils.batching import map_groups, pad_tensors, round_up
from espnet_lombard.utils.devices import get_max_batch_size, resolve_device
from espnet_lombard.utils.errors import DownloadError, InputError, prefix_errors
from espnet_lombard.utils.process import synchronize_calls
from espnet_lombard.utils.state_dict import load_state_dict, read_state_dict
from espnet_lombard.vocoders.base import Vocoder
from espnet_lombard.vocoders.registry import load_vocoder

_TOKEN_COUNT_MULTIPLE = 16

logger = logging.getLogger(__name__)


class SynthesisOutput(NamedTuple):
    """The output of the acoustic model and the vocoder.

    Attributes:
        wave: Waveform (T_feats * hop_length,), without any gain.
        feats: Acoustic features (T_feats, odim).
        durations: Frames per token (T_text,).
    """

    wave: Wave
    feats: Frames
    durations: Durations


class Synthesizer:
    """Runs the models of a packed voice on batches. No result depends on its batch.

    Args:
        source: The voice; see `resolve_voice`.
        device: A PyTorch device.
        vocoder: Replaces the voice's own vocoder; see `load_vocoder`.
        allow_fallback: If the voice's own vocoder cannot be downloaded, use WORLD and log
            that. Training and evaluation fail instead.

    Attributes:
        is_gain_only: The voice was trained toward the same features for all feedback, so
            later passes reuse the waveform of pass 0.
    """

    def __init__(
        self,
        source: VoiceSource = None,
        device: str = "cpu",
        vocoder: str | Path | None = None,
        allow_fallback: bool = False,
    ) -> None:
        self.device = resolve_device(device)
        self.packed_model = packed = resolve_voice(source)
        self.settings = read_voice_settings(packed.root)
        self.is_gain_only = self.settings.rules.is_gain_only
        config = packed.read_config("train_config")
        weights = read_state_dict(packed.get_path("model_file"))
        self.uses_feedback = config["tts"] == "lombard_fastspeech2"
        with prefix_errors(packed.root):
            self.model = build_tts_model(config | {"tts": "lombard_fastspeech2"})
            load_state_dict(
                self.model, weights, () if self.uses_feedback else FEEDBACK_PREFIXES
            )
        self.model.to(self.device).eval().requires_grad_(False)
        self.tts = cast(LombardFastSpeech2, self.model.tts)
        self.token_list: list[str] = config["token_list"]
        self.token_converter = TokenIDConverter(self.token_list)
        self.speakers = Speakers.parse(config.get("speakers_conf", {}))
        features, self._download_error = self.settings.feats, None
        try:
            self.vocoder = load_vocoder(vocoder, packed, features, self.device)
        except DownloadError as error:
            if vocoder or not allow_fallback:
                raise
            self._download_error = " ".join(str(error).split())
            logger.error("Using the WORLD vocoder: %s", self._download_error)
            self.vocoder = self._world_vocoder
        self.enhancement_filter = None
        if packed.has_file("style_file"):
            path, fs = packed.get_path("style_file"), self.settings.fs
            self.enhancement_filter = EnhancementFilter.load(path, fs).to(self.device)

    def select_vocoder(self, options: SynthesisOptions) -> tuple[Vocoder, str | None]:
        """Return the vocoder for `options`, and the cause if it is WORLD as a fallback."""
        low, high = np.divide(self.vocoder.pitch_scale_range, self.settings.pitch_scale)
        if low <= options.pitch_scale <= high:
            return self.vocoder, self._download_error
        cause = f"pitch_scale={options.pitch_scale:g} is not from {low:.2f} to {high:.2f}"
        return self._world_vocoder, cause

    @synchronize_calls
    @torch.inference_mode()
    def encode_sentences(
        self,
        sentences: Sequence[Sentence],
        options: SynthesisOptions,
        teacher: Teacher | None = None,
    ) -> list[EncodedSentence]:
        """Run the encoder. With `teacher`, all passes use its prosody."""
        sid, embedding = self._get_speaker_inputs(options)

        def encode_group(group: Sequence[Sentence]) -> Iterator[EncodedSentence]:
            ids = [self.token_converter.tokens2ids(each.tokens) for each in group]
            states, _ = self.tts.encode_text(
                *pad_tensors([torch.tensor(each, device=self.device) for each in ids]),
                sid.expand(len(group)),
                None if embedding is None else embedding.expand(len(group), -1),
            )
            for sentence, row in zip(group, states, strict=True):
                token_count = len(sentence.tokens) + 1
                forced_prosody = (
                    self._normalize_teacher(teacher, token_count) if teacher else None
                )
                yield EncodedSentence(sentence, row[:token_count], options, forced_prosody)

        mapped = [map_to_token_list(each, self.token_list) for each in sentences]
        return map_groups(encode_group, mapped, self._get_batch_key)

    def synthesize_sentences(
        self,
        encoded: Sequence[EncodedSentence],
        feedbacks: Sequence[Feedback] | None = None,
        max_frames: Sequence[int] | None = None,
    ) -> list[SynthesisOutput]:
        """Decode and vocode sentences with equal options; see `predict_features`."""
        if not encoded:
            return []
        pairs = self.predict_features(encoded, feedbacks, max_frames)
        waves = self.vocode_features([feats for feats, _ in pairs], encoded[0].options)
        return [
            SynthesisOutput(apply_emphasis(wave, durations, item), feats, durations)
            for wave, (feats, durations), item in zip(waves, pairs, encoded, strict=True)
        ]

    @synchronize_calls
    @torch.inference_mode()
    def predict_features(
        self,
        encoded: Sequence[EncodedSentence],
        feedbacks: Sequence[Feedback] | None = None,
        max_frames: Sequence[int] | None = None,
    ) -> list[tuple[Frames, Durations]]:
        """Run the variance adaptor and the decoder.

        Args:
            encoded: The sentences.
            feedbacks: The feedback of each, as a batch of one.
            max_frames: The number of frames to which each is compressed if it is longer.

        Returns:
            The features (T_feats, odim) and the frames per token (T_text,) of each.
        """
        pairs = self._predict_prosodies(encoded, feedbacks, max_frames)
        feats = map_groups(
            lambda indices: self._decode_group([pairs[index] for index in indices]),
            range(len(pairs)),
            lambda index: self._get_batch_key(encoded[index].sentence),
            get_max_batch_size(self.device),
        )
        return list(zip(feats, (p.durations.cpu().numpy() for _, p in pairs), strict=True))

    @synchronize_calls
    @torch.inference_mode()
    def vocode_features(
        self, feats: Sequence[Frames], options: SynthesisOptions
    ) -> list[Wave]:
        """Convert features (T_feats, odim) to waveforms (T_feats * hop_length,)."""
        waves = self.select_vocoder(options)[0].synthesize_batch(feats, options.sharpen)
        # The loop must neither score nor spend power in a band that the output will lack.
        fs, outputs = self.settings.fs, []
        band_fs = min(options.output_fs or fs, fs)
        for wave, frames in zip(waves, feats, strict=True):
            wave = resample_wave(resample_wave(wave, fs, band_fs), band_fs, fs)
            size = len(frames) * self.settings.hop_length
            outputs.append(np.pad(wave[:size], (0, max(size - len(wave), 0))))
        return outputs

    @torch.inference_mode()
    def predict_gains(self, feedbacks: Sequence[Feedback]) -> list[Frames]:
        """Return the gains in dB (T_text,) or (1,) of feedbacks with equal coefficients."""
        feedback, lengths = stack_feedbacks(feedbacks)
        gains_db = self.tts.predict_gains(make_non_pad_mask(lengths), feedback)
        return [
            row[:n] for row, n in zip(gains_db.cpu().numpy(), lengths.tolist(), strict=True)
        ]

    @synchronize_calls
    @torch.inference_mode()
    def predict_sample_counts(self, encoded: Sequence[EncodedSentence]) -> list[int]:
        """Return the length of each plain sentence in samples, without synthesizing it."""
        pairs, hop_length = self._predict_prosodies(encoded), self.settings.hop_length
        return [int(prosody.durations.sum()) * hop_length for _, prosody in pairs]

    @torch.inference_mode()
    def estimate_snrs(self, mixtures: Sequence[Wave]) -> list[SnrEstimate]:
        """Run the SNR predictor on noisy speech (T_wav,). Each result is a batch of one."""
        log_mels = [torch.tensor(self.settings.extract_log_mel(each)) for each in mixtures]
        batch, lengths = (each.to(self.device) for each in pad_tensors(log_mels))
        estimate = self.tts.snr_predictor(batch.float(), lengths)
        return [estimate.select_item(i, len(each)) for i, each in enumerate(log_mels)]

    def get_condition_name(self, estimate: SnrEstimate) -> str:
        """Return the most probable condition of an `estimate_snr` result."""
        return self.settings.rules.condition_names[int(estimate.logits.argmax())]

    @cached_property
    def _world_vocoder(self) -> Vocoder:
        return load_vocoder("world", self.packed_model, self.settings.feats, self.device)

    def _get_speaker_inputs(
        self, options: SynthesisOptions
    ) -> tuple[Tensor, Tensor | None]:
        """Return the id and the embedding. The model uses those that it has layers for."""
        name, dimension = (
            self.speakers.resolve_name(options.speaker),
            self.tts.spk_embed_dim,
        )
        embedding = options.speaker_embedding or self.speakers.embeddings.get(name or "")
        if embedding and len(embedding) != dimension:
            raise InputError(
                f"speaker_embedding: expected {dimension or 0} values, got {len(embedding)}"
            )
        sid = self.speakers.names.index(name) if name else 0
        return self._to_batch(sid), self._to_batch(embedding) if embedding else None

    def _get_batch_key(self, sentence: Sentence) -> Hashable:
        """Sentences of similar length share a batch, unless padding changes the result."""
        if not self.tts.is_padding_invariant:
            return object()
        return round_up(len(sentence.tokens), _TOKEN_COUNT_MULTIPLE)

    def _normalize_teacher(self, teacher: Teacher, token_count: int) -> Prosody:
        durations, pitch, energy = (
            self._to_batch(each)
            for each in (teacher.durations, teacher.pitch, teacher.energy)
        )
        if any(each.shape != (1, token_count) for each in (durations, pitch, energy)):
            raise InputError(
                f"teacher: expected {token_count} durations, pitches and energies, got "
                f"{durations.numel()}, {pitch.numel()} and {energy.numel()}"
            )
        lengths = self._to_batch(token_count)
        prosody = self.model.normalize_prosody(durations, pitch, energy, lengths)
        return prosody.select_item(0, token_count)

    def _predict_prosodies(
        self,
        encoded: Sequence[EncodedSentence],
        feedbacks: Sequence[Feedback] | None = None,
        max_frames: Sequence[int] | None = None,
    ) -> list[tuple[Tensor, Prosody]]:
        """Return each sentence's states with feedback (T_text, adim), and its prosody."""

        def predict_group(indices: Sequence[int]) -> Iterator[tuple[Tensor, Prosody]]:
            states, lengths = pad_tensors([encoded[index].states for index in indices])
            mask = make_non_pad_mask(lengths)
            if feedbacks and not feedbacks[0].is_absent:
                feedback = stack_feedbacks([feedbacks[index] for index in indices])[0]
                states = states + self.tts.feedback_embed(feedback, mask)
            predicted = self.tts.predict_prosody(states, mask)
            for row, index in enumerate(indices):
                item, limit = encoded[index], max_frames[index] if max_frames else None
                prosody = item.forced_prosody or predicted.select_item(
                    row, len(item.states)
                )
                scaled = scale_prosody(prosody, item, self.model, self.settings, limit)
                yield states[row, : len(item.states)], scaled

        keys = [self._get_batch_key(each.sentence) for each in encoded]
        return map_groups(predict_group, range(len(encoded)), keys.__getitem__)

    def _decode_group(self, pairs: Sequence[tuple[Tensor, Prosody]]) -> list[Frames]:
        states = pad_tensors([states for states, _ in pairs])[0]
        prosody = Prosody.stack_items([prosody for _, prosody in pairs])
        feats = self.model.normalize.inverse(self.tts.decode_features(states, prosody)[1])[
            0
        ]
        lengths = prosody.durations.sum(dim=1).tolist()
        return [row[:n].copy() for row, n in zip(feats.cpu().numpy(), lengths, strict=True)]

    def _to_batch(self, value: object) -> Tensor:
        tensor = torch.as_tensor(value, device=self.device).unsqueeze(0)
        return tensor.float() if tensor.is_floating_point() else tensor
