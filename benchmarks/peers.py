"""The other ways to put a C slider on an SVM in Jupyter, each written to be quick."""

import bqplot
import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
from sklearn.svm import SVC

ENDS = np.array([-5.0, 5.0])


def _slider():
    return ipywidgets.FloatLogSlider(1, min=-3, max=3, step=0.1, description="C")


def _solve(X, y, C):
    model = SVC(kernel="linear", C=C).fit(X, y)
    (w1, w2), b = model.coef_[0], model.intercept_[0]
    return [(level - b - w1 * ENDS) / w2 for level in (-1, 0, 1)], model.support_vectors_


def with_bqplot(X, y):
    scales = {axis: bqplot.LinearScale(min=-5, max=5) for axis in "xy"}
    colours = ["blue" if label > 0 else "orange" for label in y]
    points = bqplot.Scatter(x=X[:, 0], y=X[:, 1], colors=colours, scales=scales)
    rings, lines = bqplot.Scatter(fill=False, scales=scales), bqplot.Lines(x=ENDS, scales=scales)
    slider = _slider()

    def update(change=None):
        lines.y, support = _solve(X, y, slider.value)
        with rings.hold_sync():
            rings.x, rings.y = support.T

    slider.observe(update, "value")
    update()
    return ipywidgets.VBox([slider, bqplot.Figure(marks=[points, rings, lines])])


def with_interact(X, y):
    def update(C):
        heights, support = _solve(X, y, C)
        plt.scatter(*X.T, c=y)
        plt.scatter(*support.T, s=120, fc="none", ec="black")
        plt.plot(ENDS, np.transpose(heights))
        plt.axis((-5, 5, -5, 5))
        plt.show()

    return ipywidgets.interactive(update, C=_slider())
