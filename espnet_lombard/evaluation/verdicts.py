"""The agreement of the loop's verdicts with the evaluation ASR."""

from scipy.stats import mannwhitneyu

from espnet_lombard.evaluation.statistics import Values

# A transcript with at most this CER counts as understood.
MAX_UNDERSTOOD_CER = 0.1


def measure_verdicts(
    cer: Values, understood: Values, confidence: Values
) -> dict[str, float]:
    """Compare N verdicts and confidences (N,) with the evaluation ASR's CERs (N,).

    Returns:
        `count`, `base_rate`, `precision`, `recall` and `auc`; nothing unless some verdict
        is true and the CERs fall on both sides of MAX_UNDERSTOOD_CER.
    """
    is_correct, is_accepted = cer <= MAX_UNDERSTOOD_CER, understood > 0
    if not is_accepted.any() or len(set(is_correct)) < 2:
        return {}
    positives, negatives = confidence[is_correct], confidence[~is_correct]
    pair_count = len(positives) * len(negatives)
    return {
        "count": len(cer),
        "base_rate": float(is_correct.mean()),
        "precision": float(is_correct[is_accepted].mean()),
        "recall": float(is_accepted[is_correct].mean()),
        "auc": float(mannwhitneyu(positives, negatives).statistic / pair_count),
    }


def format_verdicts(verdicts: dict[str, float]) -> str:
    """Describe a result of `measure_verdicts`."""
    return (
        "The evaluation ASR has a CER of at most 10% in {base_rate:.0%} of the loop's "
        "{count} utterances. Against that, `understood` has a precision of "
        "{precision:.2f} and a recall of {recall:.2f}, "
        "and `confidence` an AUC of {auc:.2f}."
    ).format_map(verdicts)
