import math

import numpy as np
import pytest
from awkward import awkward
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.preprocessing import scale
from sklearn.svm import SVC

import svm_lessons as svm


def test_kernel_values_and_lift():
    A, B = np.random.default_rng(0).normal(size=(2, 6, 3))
    assert_allclose(svm.Rbf(0.3)(A + 1e6, B + 1e6), rbf_kernel(A, B, gamma=0.3))
    kernel = svm.Polynomial(3, 0.5, 2)
    assert_allclose(kernel(A, B), polynomial_kernel(A, B, 3, 0.5, 2))
    assert_allclose(kernel.lift(3)(A) @ kernel.lift(3)(B).T, kernel(A, B))


@pytest.mark.parametrize("C", [0.1, 1, 10])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize(
    "d", [svm.datasets.penguins("Adelie", "Chinstrap"), svm.datasets.breast_cancer()]
)
def test_decision_values_agree_with_libsvm(d, kernel, C):
    X, gamma = scale(d.X), 1 / d.X.shape[1]
    ours = {"linear": svm.Linear(), "poly": svm.Polynomial(3, gamma, 1), "rbf": svm.Rbf(gamma)}
    theirs = SVC(C=C, kernel=kernel, gamma=gamma, coef0=1, tol=1e-9).fit(X, d.y)
    f = svm.fit(X, d.y, C, ours[kernel]).decision_function(X)
    # libsvm rounds kernel values to single precision, so its error grows with f.
    assert_allclose(f, theirs.decision_function(X), atol=1e-4, rtol=1e-4 * (kernel != "rbf"))


@pytest.mark.parametrize("kind", ["cloud", "grid", "collinear", "duplicates", "grams", "far"])
def test_rbf_gap_from_scratch(kind):
    for seed in range(10):
        X, y = awkward(kind, seed)
        K = np.exp(-0.5 * np.square(X[:, None] - X).sum(axis=2))
        for C in (1e-6, 0.1, 10, 1e4):
            s = svm.fit(X, y, C, svm.Rbf(0.5))
            beta = s.alpha * y
            primal = beta @ K @ beta / 2 + C * np.maximum(0, 1 - y * (K @ beta + s.b)).sum()
            assert s.alpha.sum() - beta @ K @ beta / 2 == pytest.approx(primal, rel=1e-5)


def test_xor_is_minus_the_product():
    d, Z = svm.datasets.xor(), np.random.default_rng(0).normal(size=(9, 2))
    s = svm.fit(d.X, d.y, math.inf, svm.Polynomial(2, 1, 1))
    assert_allclose(s.decision_function(Z), -Z[:, 0] * Z[:, 1])
    with pytest.raises(AttributeError, match="lifted space"):
        _ = s.w


@pytest.mark.parametrize("kernel", [svm.Rbf(), svm.Polynomial()])
def test_no_kernel_separates_one_spot_with_two_labels(kernel):
    with pytest.raises(svm.NotSeparableError):
        svm.fit([[1, 1], [1, 1], [0, 0]], [1, -1, -1], math.inf, kernel)


def test_bad_kernels_and_sizes():
    for make in (lambda: svm.Rbf(0), lambda: svm.Polynomial(1.5), lambda: svm.Polynomial(2, 1, -1)):
        with pytest.raises(ValueError, match="must be"):
            make()
    with pytest.raises(ValueError, match="kernel must be"):
        svm.fit([[0], [1]], [0, 1], kernel="rbf")
    with pytest.raises(ValueError, match="5,000 points.*scikit-learn"):
        svm.fit(np.zeros((5001, 2)), np.zeros(5001), kernel=svm.Rbf())


@pytest.mark.parametrize("kernel", [svm.Linear(), svm.Rbf(0.5)])
@pytest.mark.parametrize("kind", ["cloud", "grid", "duplicates"])
def test_smo_stays_feasible_climbs_and_ends_at_the_optimum(kind, kernel):
    for seed in range(8):
        X, y = awkward(kind, seed)
        alpha, dual = np.zeros(len(y)), 0
        for step in svm.smo(X, y, 0.5, kernel, gap=1e-9):
            assert set(np.flatnonzero(step.alpha != alpha)) <= {step.i, step.j}
            assert step.alpha.min() >= 0 and step.alpha.max() <= 0.5
            assert abs(step.alpha @ y) < 1e-10 and step.dual >= dual - 1e-12
            alpha, dual = step.alpha, step.dual
        s = svm.fit(X, y, 0.5, kernel)
        assert dual == pytest.approx(s.dual, rel=1e-7)
        assert_allclose(kernel(X, X) @ (alpha * y) + step.b, s.decision_function(X), atol=1e-3)
