"""Mean CER against mean gain, for systems that each choose their own gain."""

import io
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from espnet_lombard.evaluation.curves import compute_equivalent_gain

# The mean `gain`, `cer` and `passes` of each system.
type Points = Mapping[str, Mapping[str, float]]

# Names that are equal up to this character form one curve, as `rule.1` and `rule.2`.
_SEPARATOR = "."


def average_systems(trials: Collection[Mapping[str, Mapping[str, Any]]]) -> Points:
    """Average the means of the loop and of each ablation that all of `trials` have."""
    names = "gain", "cer", "passes"
    return {
        system: {
            name: float(np.mean([each[system][name] for each in trials])) for name in names
        }
        for system in next(iter(trials))
        if all(set(names) <= set(each.get(system, ())) for each in trials)
    }


def _group_curves(points: Points) -> dict[str, dict[float, float]]:
    curves: dict[str, dict[float, float]] = defaultdict(dict)
    for system, point in sorted(points.items(), key=lambda item: item[1]["gain"]):
        curves[system.partition(_SEPARATOR)[0]][point["gain"]] = point["cer"]
    return curves


def format_gain_comparison(points: Points) -> list[str]:
    """Describe each system, and the gain that each other curve needs for the same CER."""
    lines = []
    for system, point in points.items():
        line = "{}: {cer:.1%} CER at {gain:+.1f} dB, in {passes:.1f} passes.".format(
            system, **point
        )
        for name, curve in _group_curves(points).items():
            gain_db = compute_equivalent_gain(curve, point["cer"])
            if gain_db is not None and name != system.partition(_SEPARATOR)[0]:
                line += f" {name} needs {gain_db:+.1f} dB for that CER."
        lines.append(line)
    return lines


def plot_gain_curves(points: Points) -> bytes:
    """Return a PNG of CER against gain."""
    figure = Figure(figsize=(6.4, 3.8), dpi=120, layout="constrained")
    axes = figure.add_subplot(xlabel="Mean gain (dB)", ylabel="Mean CER (%)")
    for name, curve in _group_curves(points).items():
        axes.plot(list(curve), [100 * cer for cer in curve.values()], "o-", label=name)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(buffer := io.BytesIO(), format="png")
    return buffer.getvalue()
