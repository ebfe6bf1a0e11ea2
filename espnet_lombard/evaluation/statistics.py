"""Bootstrap confidence intervals."""

import numpy as np
from numpy.typing import NDArray
from scipy.stats import bootstrap

type Values = NDArray[np.float64]

_RESAMPLE_COUNT = 2000


def _resample_means(values: Values) -> Values:
    """Every call draws the same sentences, so comparisons are paired."""
    if len(values) == 1:  # SciPy requires two observations.
        return values
    result = bootstrap(
        (values,), np.mean, n_resamples=_RESAMPLE_COUNT, method="percentile", rng=0
    )
    return result.bootstrap_distribution


def _compute_interval(samples: Values) -> list[float]:
    return np.percentile(samples, [2.5, 97.5]).tolist()


def compute_cer_statistics(cer: Values, loop_cer: Values | None) -> dict[str, object]:
    """Compute 95% percentile intervals over sentences.

    Args:
        cer: A system's CER for each sentence (N,).
        loop_cer: The loop's CER for the same sentences (N,), if it is to be compared.

    Returns:
        `cer_interval` and, where it is defined, the loop's `ratio` and its interval.
    """
    means = _resample_means(cer)
    result: dict[str, object] = {"cer_interval": _compute_interval(means)}
    if loop_cer is not None and means.all():
        result["ratio"] = float(loop_cer.mean() / cer.mean())
        result["ratio_interval"] = _compute_interval(_resample_means(loop_cer) / means)
    return result
