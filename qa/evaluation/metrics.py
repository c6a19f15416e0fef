"""Retrieval metrics over all of an app's concepts."""

from collections.abc import Sequence

import numpy as np

from qa.arrays import Floats

CUTOFFS = (1, 5, 10)
RESAMPLES = 2000  # of the bootstrap
INTERVAL_PERCENTILES = (2.5, 97.5)
CALIBRATION_BINS = 10


def rank_of(scores: Floats, answer: int) -> float:
    """The mean of the best and worst rank among ties, so that scoring everything alike cannot look perfect."""
    return float((scores > scores[answer]).sum() + ((scores == scores[answer]).sum() + 1) / 2)


def summarise(ranks: Sequence[float]) -> dict[str, float]:
    if not ranks:
        return {"questions": 0}
    values = np.array(ranks)
    recalls = {f"r@{cutoff}": float((values <= cutoff).mean()) for cutoff in CUTOFFS}
    return {"questions": len(ranks), "mrr": float((1 / values).mean()), **recalls, "mean_rank": float(values.mean())}


def interval_by_video(values: Sequence[float], videos: Sequence[str]) -> tuple[float, float]:
    """A 95% interval of the mean. Whole videos are resampled, as questions on one video are far from independent."""
    _, group = np.unique(videos, return_inverse=True)
    sums, counts = np.bincount(group, values), np.bincount(group)
    drawn = np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    low, high = np.percentile(sums[drawn].sum(axis=1) / counts[drawn].sum(axis=1), INTERVAL_PERCENTILES)
    return float(low), float(high)


def calibration_error(confidences: Sequence[float], correct: Sequence[bool], bins: int = CALIBRATION_BINS) -> float:
    """The mean gap between confidence and accuracy, over equal bins of confidence."""
    which = np.minimum((np.array(confidences) * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(which, np.array(confidences) - np.array(correct))).sum() / len(which))
