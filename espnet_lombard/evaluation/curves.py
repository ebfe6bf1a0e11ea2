"""CER as a function of the SNR: equivalent gains, and the plot."""

import io
from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import logit

from espnet_lombard.audio.levels import Decibels

# The CER of each system at each SNR.
type Curves = Mapping[str, Mapping[Decibels, float]]

# The curves are compared at this CER.
_REFERENCE_CER = 0.3


def compute_equivalent_gain(curve: Mapping[Decibels, float], cer: float) -> Decibels | None:
    """Return the gain in dB at which plain speech has `cer` (Cooke et al., 2013).

    Args:
        curve: The CER of plain speech at each gain in dB.
        cer: A system's CER, from 0 to 1.

    Returns:
        The lowest such gain, interpolated on the logit scale. It is None outside `curve`,
        since the errors that reverberation causes do not fall with gain.
    """
    for low, high in pairwise(sorted(curve)):
        if curve[high] <= cer <= curve[low]:
            logits = logit(np.clip([cer, curve[high], curve[low]], 1e-3, 1 - 1e-3))
            return float(np.interp(logits[0], logits[1:], [high, low]))
    return None


def _find_threshold_snr(curve: Mapping[Decibels, float]) -> Decibels | None:
    for high, low in pairwise(sorted(curve, reverse=True)):
        if curve[high] < _REFERENCE_CER <= curve[low]:
            return float(np.interp(_REFERENCE_CER, [curve[high], curve[low]], [high, low]))
    return None


def compute_snr_shifts(curves: Curves) -> dict[str, Decibels]:
    """Return how many dB below plain speech each system reaches 30% CER."""
    thresholds = {system: _find_threshold_snr(curve) for system, curve in curves.items()}
    if (plain := thresholds.pop("plain", None)) is None:
        return {}
    return {system: plain - snr for system, snr in thresholds.items() if snr is not None}


def plot_curves(by_noise: Mapping[str, Curves]) -> bytes:
    """Return a PNG with one panel for each noise."""
    figure = Figure(figsize=(6.4, 3.6 * len(by_noise)), dpi=120, layout="constrained")
    for number, (noise, curves) in enumerate(by_noise.items(), 1):
        _draw_panel(figure.add_subplot(len(by_noise), 1, number, title=noise), curves)
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png")
    return buffer.getvalue()


def _draw_panel(axes: Axes, curves: Curves) -> None:
    shifts = compute_snr_shifts(curves)
    for system, curve in sorted(curves.items()):
        label = f"{system} ({shifts[system]:+.1f} dB)" if system in shifts else system
        snrs = sorted(curve)
        axes.plot(snrs, [100 * curve[snr] for snr in snrs], "o-", label=label)
    axes.axhline(100 * _REFERENCE_CER, color="grey", linewidth=0.6, linestyle=":")
    axes.set(xlabel="SNR of plain speech (dB)", ylabel="CER (%)", ylim=(0, 100))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(title=f"shift at {_REFERENCE_CER:.0%} CER", frameon=False)
