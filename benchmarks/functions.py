"""The solver, against scikit-learn's SVC and cvxpy."""

import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import cvxpy as cp
import numpy as np
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import svm_lessons as svm

from .common import clouds, heading, row


def milliseconds(work):
    """The median of as many runs as fit in a second."""
    times = []
    while sum(times) < 1:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)


def with_cvxpy(X, y, C, kernel):
    if kernel == svm.Linear():
        w, b = cp.Variable(X.shape[1]), cp.Variable()
        hinge = cp.pos(1 - cp.multiply(y, X @ w + b))
        problem = cp.Problem(cp.Minimize(cp.sum_squares(w) / 2 + C * cp.sum(hinge)))
    else:
        alpha, Q = cp.Variable(len(y)), cp.psd_wrap(np.outer(y, y) * kernel(X, X))
        floor = cp.sum(alpha) - cp.quad_form(alpha, Q) / 2
        problem = cp.Problem(cp.Maximize(floor), [alpha >= 0, alpha <= C, alpha @ y == 0])
    problem.solve(solver=cp.CLARABEL)


def cold_fit(X, y, C, gamma=None):
    kernel = svm.Rbf(gamma) if gamma else svm.Linear()
    peer = SVC(C=C, gamma=gamma) if gamma else SVC(C=C, kernel="linear")
    ours = milliseconds(partial(svm.fit, X, y, C, kernel))
    theirs = milliseconds(partial(peer.fit, X, y))
    general = milliseconds(partial(with_cvxpy, X, y, C, kernel))
    name = f"RBF γ = {gamma:.2g}" if gamma else "linear"
    row(f"{len(X):,} × {X.shape[1]}, {name}, C = {C}", ours, theirs, general, ours / theirs)


def cold_fits():
    cancer = svm.datasets.breast_cancer()
    problems = [(*clouds(*shape), 1) for shape in ((40, 2), (200, 2), (2000, 2), (2000, 30))]
    problems.append((scale(cancer.X), np.where(cancer.y == "benign", -1, 1), 1))
    problems += [(*clouds(n), 1000) for n in (200, 2000)]
    heading("One cold fit", "`fit`, ms", "`SVC`, ms", "cvxpy, ms", "`fit` ÷ `SVC`")
    for X, y, C in problems:
        cold_fit(X, y, C)
    for X, y, C in problems:
        cold_fit(X, y, C, gamma=1 / X.shape[1])
    for n in (200, 2000):
        cold_fit(*clouds(n), 30, gamma=5)


def sweeps():
    Cs = np.logspace(-3, 3, 100)

    def warm(X, y):
        s = None
        for C in Cs:
            s = svm.fit(X, y, C, start=s)

    def along_path(X, y):
        return [*map(svm.c_path(X, y), Cs)]

    def refit(X, y):
        return [SVC(kernel="linear", C=C).fit(X, y) for C in Cs]

    heading("100 values of C", "`SVC`, ms", "`fit(start=…)`, ms", "`c_path`, ms", "times faster")
    for n in (40, 200, 2000):
        theirs, *ours = (
            milliseconds(partial(way, *clouds(n))) for way in (refit, warm, along_path)
        )
        row(f"{n:,} points", theirs, *ours, " and ".join(f"{theirs / t:.1f}" for t in ours))


def main():
    cold_fits()
    sweeps()
    heading("Size and start-up", "")
    X, y = clouds(20_000)
    row("Linear fit of 20,000 points, ms", milliseconds(partial(svm.fit, X, y)))
    tracemalloc.start()
    svm.fit(X, y)
    row("Its peak allocation, MB", tracemalloc.get_traced_memory()[1] / 1e6)
    tracemalloc.stop()
    with tempfile.TemporaryDirectory() as scratch:
        for n in (300, 100_000):
            path = Path(scratch, "table.csv")
            np.savetxt(
                path, np.column_stack(clouds(n)), "%.6f,%.6f,%d", header="a,b,y", comments=""
            )
            row(f"`read_csv` of {n:,} rows, ms", milliseconds(partial(svm.read_csv, path, "y")))
    code = (
        "import ipykernel.ipkernel, time; start = time.perf_counter();"
        "import svm_lessons; svm_lessons.Playground(); print(time.perf_counter() - start)"
    )
    starts = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5)]
    row("Import and a first Playground, ms", 1e3 * statistics.median(starts))
