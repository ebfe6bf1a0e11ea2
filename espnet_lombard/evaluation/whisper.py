"""The independent ASR model of evaluation (the "judge"). It is never used for tuning."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from espnet_lombard.audio.io import resample_wave
from espnet_lombard.audio.levels import Wave
from espnet_lombard.packaging.download import convert_hub_url
from espnet_lombard.utils.errors import InputError
from espnet_lombard.utils.files import get_file_identity, read_text, write_text
from espnet_lombard.utils.fingerprint import compute_fingerprint

DEFAULT_WHISPER = "openai/whisper-base"
# In seconds. Whisper was trained on input that is padded to this length.
FULL_WINDOW = 30
_POSITIONS_PER_SECOND = 50
_DTYPES = {"fp32": "float32", "bf16": "bfloat16"}
_FS = 16000
# Twice the rate of speech. In loud noise, Whisper can repeat itself for hundreds of tokens.
_MAX_TOKENS_PER_SECOND = 8


def download_whisper(source: str) -> Path:
    """Return the directory of a Whisper model, downloading it if `source` is a hub tag."""
    from huggingface_hub import snapshot_download

    if Path(source).is_dir():
        return Path(source)
    try:
        patterns = ["*.json", "*.txt", "model.safetensors", "model-*.safetensors"]
        tag, _, revision = str(convert_hub_url(source)).partition("@")
        return Path(
            snapshot_download(tag, revision=revision or None, allow_patterns=patterns)
        )
    except Exception as error:  # The client's errors have no common base class.
        raise InputError(f"--judge: cannot download {source}: {error}") from error


class WhisperTranscriber:
    """Whisper with greedy search. The model is loaded at the first cache miss.

    Args:
        model_dir: The result of `download_whisper`.
        cache_dir: Where transcripts are cached, for reruns and for shared baselines.
        precision: `fp32`, or `bf16`, which is twice as fast on a CPU that supports it.
        device: A PyTorch device.
        language: An espeak-ng language or accent.
        window: Seconds to which the input is padded. The encoder's time is proportional
            to it, and a shorter one than FULL_WINDOW changes some transcripts.
    """

    def __init__(
        self,
        model_dir: Path,
        cache_dir: Path,
        precision: str = "fp32",
        device: str = "cpu",
        language: str = "en",
        window: int = FULL_WINDOW,
    ) -> None:
        if precision not in _DTYPES:
            raise InputError(f"judge_precision must be fp32 or bf16, got {precision}")
        if not 1 <= window <= FULL_WINDOW:
            raise InputError(
                f"judge window must be from 1 to {FULL_WINDOW} s, got {window}"
            )
        self._model_dir, self._cache_dir, self._window = model_dir, cache_dir, window
        self._dtype, self._device = _DTYPES[precision], device
        self._language = language.partition("-")[0]
        files = list(map(get_file_identity, sorted(model_dir.glob("*.safetensors"))))
        short_window = [window] if window < FULL_WINDOW else []
        self.fingerprint = compute_fingerprint(
            files, precision, self._language, *short_window
        )

    def transcribe_waves(self, waves: Sequence[Wave], fs: int) -> list[str]:
        """Transcribe waveforms (T_wav,) at `fs` Hz, within the window, as one batch."""
        paths = [
            self._cache_dir
            / compute_fingerprint(self.fingerprint, fs, hashlib.sha256(wave).digest())
            for wave in waves
        ]
        pending = {
            path: resample_wave(wave, fs, _FS)
            for path, wave in zip(paths, waves, strict=True)
            if not path.exists()
        }
        if pending:
            texts = self._decode_waves(list(pending.values()))
            for path, text in zip(pending, texts, strict=True):
                write_text(path, " ".join(text.split()))
        return list(map(read_text, paths))

    @cached_property
    def _processor_and_model(self) -> tuple[Any, Any]:
        from transformers import WhisperForConditionalGeneration, WhisperProcessor, logging

        from espnet_lombard.utils.devices import resolve_device

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            processor = WhisperProcessor.from_pretrained(
                self._model_dir, chunk_length=self._window
            )
            model = WhisperForConditionalGeneration.from_pretrained(
                self._model_dir, dtype=self._dtype
            )
        except (OSError, ValueError) as error:
            raise InputError(f"{self._model_dir}: not a Whisper model: {error}") from error
        positions = model.get_encoder().embed_positions
        count = _POSITIONS_PER_SECOND * self._window
        model.config.max_source_positions = positions.num_embeddings = count
        positions.weight.data = positions.weight.data[:count]
        return processor, model.to(resolve_device(self._device)).eval()

    def _decode_waves(self, waves: list[Wave]) -> list[str]:
        durations = [len(wave) / _FS for wave in waves]
        if max(durations) > self._window:
            raise InputError(
                f"Whisper takes {self._window} s at most, got {max(durations):.1f}"
            )
        processor, model = self._processor_and_model
        inputs = processor(waves, sampling_rate=_FS, return_tensors="pt")
        is_multilingual = getattr(model.generation_config, "is_multilingual", False)
        prompt = (
            {"language": self._language, "task": "transcribe"} if is_multilingual else {}
        )
        limits = [10 + round(_MAX_TOKENS_PER_SECOND * each) for each in durations]
        tokens = model.generate(
            inputs.input_features.to(model.device, model.dtype),
            max_new_tokens=max(limits),
            **prompt,
        )
        return [
            processor.decode(row[:limit], skip_special_tokens=True)
            for row, limit in zip(tokens, limits, strict=True)
        ]
