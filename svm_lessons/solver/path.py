"""The multipliers as a function of C. They follow straight lines between a few breakpoints."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..kernels import Array
from .fitting import fit
from .problem import PrecisionError
from .solution import Solution

MAX_POINTS = 500
NUDGE = 1 + 1e-7  # Breakpoints closer together than this count as one.


@dataclass(frozen=True, eq=False)
class CPath:
    """`alpha[k]` is optimal at `C[k]`, and so is the straight line from one row to the next."""

    C: Array
    alpha: Array

    @property
    def breakpoints(self) -> Array:
        """The values of C at which some multiplier leaves or reaches 0 or C."""
        return np.unique(self.C)[1:-1]

    def __call__(self, C: float) -> Array:
        if not self.C[0] <= C <= self.C[-1]:
            raise ValueError(f"This path runs from C = {self.C[0]:g} to {self.C[-1]:g}, not {C}.")
        k = min(int(self.C.searchsorted(C, "right")), len(self.C) - 1)
        t = (C - self.C[k - 1]) / (self.C[k] - self.C[k - 1])
        return (1 - t) * self.alpha[k - 1] + t * self.alpha[k]


def c_path(X: ArrayLike, y: ArrayLike, C_min: float = 1e-3, C_max: float = 1e3) -> CPath:
    """The linear SVM's alpha for every C from `C_min` to `C_max`."""
    if not 0 < C_min < C_max < np.inf:
        raise ValueError(f"A path needs 0 < C_min < C_max < inf, not {C_min} and {C_max}.")
    if len(np.atleast_1d(y)) > MAX_POINTS:
        raise ValueError(f"A path takes up to {MAX_POINTS} points. Use scikit-learn for more.")
    C, s = C_min, None
    knots: list[tuple[float, Array]] = []
    for _ in range(100 * MAX_POINTS):
        # Solve just past the last breakpoint, then see how far that solution's line holds.
        s = fit(X, y, C * NUDGE, start=s)
        slope, reach = _line(s)
        end = min(s.C + reach, C_max)
        ends = [(at, np.clip(s.alpha + (at - s.C) * slope, 0, at)) for at in (C, end)]
        # Where alpha is not unique it may jump, and then the breakpoint is listed twice.
        joined = knots and np.abs(knots[-1][1] - ends[0][1]).max() <= 1e-8 * s.alpha.max()
        knots += ends[1:] if joined else ends
        if (C := end) == C_max:
            return CPath(*map(np.array, zip(*knots, strict=True)))
    raise PrecisionError("The path has too many breakpoints. Standardise the features.")


def _line(s: Solution) -> tuple[Array, float]:
    """d alpha / dC, and how much C can grow before some point changes its KKT case."""
    Z, y = s.X - s.X.mean(axis=0), s.y
    capped, zero = s.alpha == s.C, s.alpha == 0
    free = np.flatnonzero(~capped & ~zero)
    d_beta = y * capped
    if len(free):
        # The free points stay on their margins, and Σ beta stays 0.
        D = Z[free[1:]] - Z[free[0]]
        d_beta[free[0]] = -d_beta.sum()
        move = np.linalg.lstsq(D.T, -(d_beta @ Z))[0]
        d_beta[free] += np.r_[-move.sum(), move]
    slope = d_beta * y
    vote, d_vote = y - Z @ s.w, -Z @ (d_beta @ Z)

    # Each condition reads "room ≥ 0", and its room changes at a steady rate.
    rising, falling = np.where(y > 0, ~capped, ~zero), np.where(y > 0, ~zero, ~capped)
    room = np.subtract.outer(vote[falling], vote[rising]).ravel()
    rate = np.subtract.outer(d_vote[falling], d_vote[rising]).ravel()
    by_votes = _lasts(room, rate, noise=1e-11 * len(y) * np.square(Z).max())
    room, rate = np.r_[s.alpha[free], s.C - s.alpha[free]], np.r_[slope[free], 1 - slope[free]]
    return slope, min(by_votes, _lasts(room, rate, noise=1e-11))


def _lasts(room: Array, rate: Array, noise: float) -> float:
    closing = rate < -noise
    return float(np.maximum(room[closing] / -rate[closing], 0).min(initial=np.inf))
