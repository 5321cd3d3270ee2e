"""The interactive figures. `svm.show(board)` puts one on screen; see docs/boards.md."""

from .bound import Bound
from .features import Features
from .gap import Gap
from .hinge import Hinge
from .hulls import Hulls
from .lift import Lift
from .margin import Margin
from .path import Path
from .perceptron import Perceptron
from .playground import Playground
from .questions import Choice, Number
from .smo import Smo

__all__ = [
    "Bound",
    "Choice",
    "Features",
    "Gap",
    "Hinge",
    "Hulls",
    "Lift",
    "Margin",
    "Number",
    "Path",
    "Perceptron",
    "Playground",
    "Smo",
]
