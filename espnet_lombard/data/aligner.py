"""A monophone HMM aligner that is trained from audio and tokens alone.

Each phoneme has three states, and each pause has one, which may be skipped. The states are
full-covariance Gaussians, trained from a flat start by Viterbi re-estimation.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numba
import numpy as np
from numpy.typing import NDArray
from scipy.fft import dct

from espnet_lombard.features.frames import Durations, Frames
from espnet_lombard.text.phonemes import remove_stress
from espnet_lombard.text.sentence import BOUNDARY_TOKENS, PAUSE_TOKENS
from espnet_lombard.utils.files import write_atomically

type Indices = NDArray[np.int64]
type Example = tuple[Frames, Sequence[str]]

_STATES_PER_PHONEME = 3
_MFCC_COUNT = 13
_SILENCE_STATE = 0
_ITERATION_COUNT = 12
_PRIOR_FRAMES = 40.0
# Without this cost, the closure of every word-initial stop is aligned as a pause.
_BOUNDARY_PAUSE_COST = 25.0
_SKIP_COST = 8.0


def compute_mfcc(log_mel: Frames) -> Frames:
    """Convert a log-mel (T_feats, n_mels) to MFCCs with two deltas (T_feats, 39)."""
    static = dct(log_mel, axis=1, norm="ortho")[:, :_MFCC_COUNT]
    delta = np.gradient(static, axis=0)
    return np.hstack([static, delta, np.gradient(delta, axis=0)])


@dataclass(frozen=True)
class _StateGraph:
    """The left-to-right states of an utterance (S,), with their tokens and costs (S,)."""

    states: Indices
    token_indices: Indices
    entry_costs: NDArray[np.float64]
    skip_costs: NDArray[np.float64]


@dataclass(frozen=True)
class Aligner:
    """A trained aligner.

    Attributes:
        phonemes: The phoneme set, without stress.
        means: The mean of each state (n_states, D).
        whiteners: The Cholesky factor of each state's precision (n_states, D, D).
    """

    phonemes: list[str]
    means: Frames
    whiteners: Frames

    @classmethod
    def train(cls, examples: Sequence[Example], token_list: Sequence[str]) -> Self:
        """Train on pairs of features (T_feats, D) and tokens from `token_list`."""
        phonemes = sorted({remove_stress(t) for t in token_list if t not in PAUSE_TOKENS})
        pairs = [(_build_graph(tokens, phonemes), feats) for feats, tokens in examples]
        frames = np.concatenate([feats for _, feats in pairs])
        state_count = 1 + _STATES_PER_PHONEME * len(phonemes)
        paths: list[Indices | None] = [
            _build_flat_path(g, len(feats)) for g, feats in pairs
        ]
        for iteration in range(_ITERATION_COUNT):
            labels = np.concatenate(
                [
                    np.full(len(feats), -1) if path is None else graph.states[path]
                    for (graph, feats), path in zip(pairs, paths, strict=True)
                ]
            )
            # Untied covariances would overfit the flat start.
            is_tied = iteration < _ITERATION_COUNT // 2
            aligner = cls(
                phonemes, *_estimate_gaussians(frames, labels, state_count, is_tied)
            )
            paths = [aligner._find_best_path(graph, feats) for graph, feats in pairs]
        return aligner

    def compute_durations(self, feats: Frames, tokens: Sequence[str]) -> Durations | None:
        """Align features (T_feats, D) with `tokens`.

        Returns:
            Frames per token and for the end token (T_text,); None if T_feats is too small.
        """
        graph = _build_graph(tokens, self.phonemes)
        path = self._find_best_path(graph, feats)
        if path is None:
            return None
        return np.bincount(graph.token_indices[path], minlength=len(tokens) + 1)

    def save(self, path: Path) -> None:
        """Write an `.npz` file atomically."""
        with write_atomically(path) as temporary_path:
            np.savez(
                temporary_path,
                phonemes=self.phonemes,
                means=self.means,
                whiteners=self.whiteners,
            )

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a file that `save` wrote."""
        with np.load(path) as arrays:
            return cls(arrays["phonemes"].tolist(), arrays["means"], arrays["whiteners"])

    def _find_best_path(self, graph: _StateGraph, feats: Frames) -> Indices | None:
        states, inverse = np.unique(graph.states, return_inverse=True)
        whiteners = self.whiteners[states]
        whitened = feats @ whiteners - self.means[states, None] @ whiteners
        log_determinants = np.log(np.diagonal(whiteners, axis1=1, axis2=2)).sum(axis=1)
        costs = 0.5 * np.einsum("std,std->ts", whitened, whitened) - log_determinants
        path, total = _run_viterbi(costs[:, inverse], graph.entry_costs, graph.skip_costs)
        return path if np.isfinite(total) else None


def _build_graph(tokens: Sequence[str], phonemes: list[str]) -> _StateGraph:
    rows: list[tuple[int, int, float, float]] = []
    if tokens[0] not in PAUSE_TOKENS:  # ESPnet's tokenizers emit no initial pause.
        rows.append((_SILENCE_STATE, 0, 0.0, 0.0))
    # The final punctuation has no state, since the final silence belongs to the end token.
    for index, token in enumerate(tokens[:-1] if tokens[-1] in PAUSE_TOKENS else tokens):
        if token in PAUSE_TOKENS:
            cost = _BOUNDARY_PAUSE_COST if token in BOUNDARY_TOKENS and index else 0.0
            rows.append((_SILENCE_STATE, index, cost, 0.0))
        else:
            first = 1 + _STATES_PER_PHONEME * phonemes.index(remove_stress(token))
            skip_costs = enumerate([np.inf, _SKIP_COST, np.inf])
            rows += [(first + offset, index, 0.0, cost) for offset, cost in skip_costs]
    rows.append((_SILENCE_STATE, len(tokens), 0.0, 0.0))
    return _StateGraph(*map(np.array, zip(*rows, strict=True)))


def _estimate_gaussians(
    frames: Frames, labels: Indices, state_count: int, is_tied: bool
) -> tuple[Frames, Frames]:
    groups = [frames[labels == state] for state in range(state_count)]
    global_mean = frames.mean(axis=0)
    means = np.array([(g.sum(axis=0) + global_mean) / (len(g) + 1) for g in groups])
    centered = (group - mean for group, mean in zip(groups, means, strict=True))
    scatters = np.array([group.T @ group for group in centered], np.float64)
    pooled = scatters.sum(axis=0) / len(frames) + 1e-4 * np.eye(frames.shape[1])
    counts = np.array([len(group) for group in groups])[:, None, None]
    prior_count = 1e9 if is_tied else _PRIOR_FRAMES
    covariances = (scatters + prior_count * pooled) / (counts + prior_count)
    return means, np.linalg.cholesky(np.linalg.inv(covariances)).astype(np.float32)


def _build_flat_path(graph: _StateGraph, frame_count: int) -> Indices:
    """Assign silence to both ends, and equal durations to the phonemes."""
    speech = np.flatnonzero(graph.states != _SILENCE_STATE)
    path = speech[np.arange(frame_count) * len(speech) // frame_count]
    margin = min(4, frame_count // 4)
    inner = path[np.linspace(0, frame_count - 1, frame_count - 3 * margin).astype(int)]
    return np.pad(inner, (margin, 2 * margin), constant_values=(0, len(graph.states) - 1))


@numba.njit
def _run_viterbi(
    costs: Frames, entry_costs: NDArray[np.float64], skip_costs: NDArray[np.float64]
) -> tuple[Indices, float]:
    frame_count, state_count = costs.shape
    steps = np.zeros((frame_count, state_count), np.int8)
    totals = np.full(state_count, np.inf)
    totals[0] = costs[0, 0]
    for frame in range(1, frame_count):
        for state in range(state_count - 1, -1, -1):
            best = totals[state]
            for step in range(1, min(state, 2) + 1):
                total = totals[state - step] + entry_costs[state]
                if step == 2:
                    total += skip_costs[state - 1]
                if total < best:
                    best, steps[frame, state] = total, step
            totals[state] = best + costs[frame, state]
    path, state = np.zeros(frame_count, np.int64), state_count - 1
    for frame in range(frame_count - 1, -1, -1):
        path[frame] = state
        state -= steps[frame, state]
    return path, totals[-1]
