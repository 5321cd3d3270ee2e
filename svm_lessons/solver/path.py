"""The multipliers as a function of C. They follow straight lines between a few breakpoints."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..kernels import Array
from .fitting import fit
from .problem import PrecisionError
from .solution import MAX_GAP, Solution

MAX_POINTS = 2_000
NUDGE = 1 + 1e-7  # Breakpoints closer together than this count as one.
ZERO, FREE, CAPPED = 1, 0, -1  # The KKT cases, coded by the sign of y f(x) - 1.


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
        raise ValueError(f"A path takes up to {MAX_POINTS:,} points. Use scikit-learn for more.")
    s = fit(X, y, C_min)
    Z, y = s.X - s.X.mean(axis=0), s.y
    noise = 1e-14 * len(y) * float(np.square(Z).max())
    C, alpha, case = C_min, s.alpha, _cases(s)
    knots = [(C, alpha)]
    for _ in range(1000 + 50 * len(y)):
        slope, reach, after = _piece(Z, y, C, alpha, case, noise)
        if reach < (NUDGE - 1) * C:
            # A tie leaves it unclear which points change case. Ask the solver, just past it.
            s = fit(s.X, y, C * NUDGE, start=s)
            slope, reach, after = _piece(Z, y, s.C, s.alpha, _cases(s), noise)
            alpha, reach = np.clip(s.alpha - (s.C - C) * slope, 0, C), reach + s.C - C
            if np.abs(alpha - knots[-1][1]).max() > 1e-8 * alpha.max():
                knots.append((C, alpha))  # Where alpha is not unique, it may jump.
        end = min(C + reach, C_max)
        C, alpha, case = end, np.minimum(np.maximum(alpha + (end - C) * slope, 0), end), after
        if C_max == C:
            # A wrong turn anywhere would show in where the path ends.
            best, w = fit(s.X, y, C).dual, alpha * y @ Z
            if abs(alpha.sum() - w @ w / 2 - best) > MAX_GAP * best:
                break
            return CPath(*map(np.array, zip(*knots, (C, alpha), strict=True)))
        alpha[case == ZERO], alpha[case == CAPPED] = 0, C
        knots.append((C, alpha))
    raise PrecisionError("Rounding errors hide the path. Standardise the features.")


def _cases(s: Solution) -> Array:
    return ZERO * (s.alpha == 0) + CAPPED * (s.alpha == s.C)


def _piece(
    Z: Array, y: Array, C: float, alpha: Array, case: Array, noise: float
) -> tuple[Array, float, Array]:
    """d alpha / dC, how much C can grow before some point changes case, and the cases after."""
    free, side = (case == FREE).nonzero()[0], case * y
    d_beta = y * (case == CAPPED)
    if len(free):
        # The free points stay on their margins, and Σ beta stays 0.
        d_beta[free[0]] = -d_beta.sum()
        move = np.linalg.lstsq((Z[free[1:]] - Z[free[0]]).T, -(d_beta @ Z))[0]
        d_beta[free[1:]] += move
        d_beta[free[0]] -= move.sum()
    slope = d_beta * y
    vote, d_vote = y - Z @ (alpha * y @ Z), Z @ -(d_beta @ Z)

    # Each condition has some room, which changes at a steady rate. Which runs out first?
    if len(free):
        lasts = _lasts(side * (vote[free[0]] - vote), side * (d_vote[free[0]] - d_vote), noise)
        to_zero = _lasts(alpha[free], slope[free], 1e-11)
        to_cap = _lasts(C - alpha[free], 1 - slope[free], 1e-11)
        lasts[free] = np.minimum(to_zero, to_cap)
        becomes = np.full(len(y), FREE)
        becomes[free] = np.where(to_zero < to_cap, ZERO, CAPPED)
    else:  # Nothing pins b. Its interval closes when two votes meet, and those points come free.
        above, below = side < 0, side > 0
        room, rate = (np.subtract.outer(v[above], v[below]) for v in (vote, d_vote))
        pairs, lasts, becomes = _lasts(room, rate, noise), np.empty(len(y)), np.full(len(y), FREE)
        lasts[above], lasts[below] = pairs.min(axis=1), pairs.min(axis=0)
    reach = float(lasts.min())
    return slope, reach, np.where(lasts <= reach + 1e-11 * (C + reach), becomes, case)


def _lasts(room: Array, rate: Array, noise: float) -> Array:
    return np.divide(np.maximum(room, 0), -rate, np.full(room.shape, np.inf), where=rate < -noise)
