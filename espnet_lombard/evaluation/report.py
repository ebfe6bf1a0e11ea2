"""One self-contained HTML page: players, spectrograms, losses and words."""

import base64
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from matplotlib.figure import Figure

from espnet_lombard.asr.confidence import MIN_WORD_CONFIDENCE
from espnet_lombard.audio.io import encode_flac
from espnet_lombard.audio.levels import PEAK_LIMIT, Wave
from espnet_lombard.evaluation.tables import Table
from espnet_lombard.features.mel import compute_stft_magnitudes
from espnet_lombard.utils.files import write_text

# Lower bounds of a word's confidence, and the CSS class of each.
_CONFIDENCE_CLASSES = ((0.6, "clear"), (MIN_WORD_CONFIDENCE, "unsure"), (0, "missed"))
_MAX_FREQUENCY_HZ = 8000
_MAX_COLUMNS = 2000


@dataclass(frozen=True)
class ReportExample:
    """Waveforms (T_wav,) at `fs` Hz, alone and in noise, and their `Speech.trace()`."""

    title: str
    fs: int
    speech: Wave
    plain: Wave
    noisy: Wave
    noisy_plain: Wave
    trace: dict[str, Any]

    @property
    def waves(self) -> dict[str, Wave]:
        """The waveforms (T_wav,) to show, by title."""
        if not self.trace["sentences"][0]["heard"] or np.array_equal(
            self.noisy, self.speech
        ):
            return {"Plain": self.plain}
        return {
            "Plain": self.plain,
            "Adapted": self.speech,
            "Plain, in the noise": self.noisy_plain,
            "Adapted, in the noise": self.noisy,
        }


def write_report(
    path: Path,
    examples: Sequence[ReportExample],
    tables: Mapping[str, Table] | None = None,
    notes: Sequence[str] = (),
    plot: bytes | None = None,
) -> None:
    """Write the page, with any result `tables`, `notes` and PNG `plot` at its top."""
    loader = jinja2.PackageLoader("espnet_lombard.evaluation", ".")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["confidence_class"] = _classify_confidence
    page = environment.get_template("report.html").render(
        examples=examples,
        tables=tables or {},
        notes=notes,
        plot=plot and _encode_data_url("image/png", plot),
        build_panels=_build_panels,
    )
    write_text(path, page)


def _classify_confidence(confidence: float) -> str:
    return next(name for bound, name in _CONFIDENCE_CLASSES if confidence >= bound)


def _build_panels(example: ReportExample) -> list[dict[str, str]]:
    """All panels share one scale, so that the gain is audible and visible."""
    waves = example.waves
    scale = min(1.0, PEAK_LIMIT / max(np.abs(wave).max() for wave in waves.values()))
    seconds = max(map(len, waves.values())) / example.fs
    return [
        {
            "title": title,
            "audio": _encode_data_url("audio/flac", encode_flac(wave * scale, example.fs)),
            "image": _encode_data_url(
                "image/jpeg", _plot_spectrogram(wave, example.fs, seconds)
            ),
        }
        for title, wave in waves.items()
    ]


def _plot_spectrogram(wave: Wave, fs: int, seconds: float) -> bytes:
    n_fft = fs // 64 * 2
    spectrum = (
        compute_stft_magnitudes(wave, n_fft, max(fs // 200, len(wave) // _MAX_COLUMNS))
        / n_fft
    )
    figure = Figure(figsize=(5.6, 1.7), dpi=110)
    figure.subplots_adjust(0.075, 0.15, 0.985, 0.96)
    axes = figure.subplots()
    axes.imshow(
        20 * np.log10(spectrum.T),
        cmap="magma",
        vmin=-95,
        vmax=-30,
        origin="lower",
        aspect="auto",
        extent=(0, len(wave) / fs, 0, fs / 2000),
    )
    axes.set(
        xlim=(0, seconds), ylim=(0, min(fs / 2, _MAX_FREQUENCY_HZ) / 1000), facecolor="#eee"
    )
    axes.xaxis.set_major_formatter("{x:g} s")
    axes.yaxis.set_major_formatter("{x:g} kHz")
    axes.tick_params(labelsize=7, length=2)
    buffer = io.BytesIO()
    figure.savefig(buffer, format="jpeg")
    return buffer.getvalue()


def _encode_data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"
