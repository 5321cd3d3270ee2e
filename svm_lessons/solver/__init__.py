"""The maths, in numpy alone. Start reading at fitting.py.

These modules use the signed multipliers beta = alpha * y, for which the dual reads

    maximise  y·beta - ½‖w‖²,   w = Σ beta_i x_i,   Σ beta_i = 0,   low ≤ beta ≤ high.

Its slope along beta_i is y_i - w·x_i. That is also the b which would put point i on its margin,
so we call it the point's *vote* for b. The KKT conditions say that some b lies at or above the
votes of all multipliers that can rise, and at or below the votes of all that can fall.
"""

from .fitting import fit
from .path import CPath, c_path
from .problem import NotSeparableError, PrecisionError
from .smo import SmoStep, smo
from .solution import Solution

__all__ = [
    "CPath",
    "NotSeparableError",
    "PrecisionError",
    "SmoStep",
    "Solution",
    "c_path",
    "fit",
    "smo",
]
