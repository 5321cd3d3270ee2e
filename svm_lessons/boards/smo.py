"""Lesson 08: SMO's steps, replayed forwards and back."""

import numpy as np
from numpy.typing import ArrayLike

from ..scene import Board, Button, Panel, Picture, Slider, View, number
from ..solver import SmoStep, fit, smo
from .drawing import straight
from .points import Data, Points

MAX_STEPS, GAP = 1_000, 1e-4


class Smo(Board):
    title = "SMO, step by step"
    prompt = "Press Step. Watch the pair slide along its line in the box, and the dual rise."

    def __init__(
        self, X: Data, y: ArrayLike | None = None, C: float = 1.0, prompt: str = ""
    ) -> None:
        self.prompt = prompt or self.prompt
        self.points, self.C, self.at = Points.of(X, y, most=500), C, 0
        X, y = self.points.X, self.points.y
        self.steps = [SmoStep(0, 0, np.zeros(len(y)), 0, C * len(y), 0)]
        self.steps += smo(X, y, C, gap=GAP, max_steps=MAX_STEPS)
        self.optimum = fit(X, y, C).dual

    def go(self, step: int) -> None:
        self.at, self.playing = step, False

    def play(self) -> None:
        self.playing = not self.playing
        if self.playing and self.at == len(self.steps) - 1:
            self.at = 0

    def tick(self) -> None:
        if self.playing:
            self.at += 1
            self.playing = self.at < len(self.steps) - 1

    def draw(self) -> Picture:
        step, last = self.steps[self.at], len(self.steps) - 1
        gap = step.primal - step.dual
        if not self.at:
            message = "Every α is 0. That is feasible, so we can start here."
        else:
            pair = step.alpha[[step.i, step.j]]
            clipped = ((pair == 0) | (pair == self.C)).any()
            ending = "a wall of the box" if clipped else "the top of the parabola"
            message = (
                f"Points {step.i + 1} (i) and {step.j + 1} (j) moved, and stopped at {ending}."
            )
        if self.at == last:
            done = gap <= GAP * step.primal
            message += " The gap is under 0.01%: done." if done else " The replay ends here."
        return Picture(
            [self.plane(step), self.box(step), self.climb()],
            [
                Slider("step", self.go, self.at, range(last + 1), f"{self.at} of {last}"),
                Button("Back", lambda: self.go(self.at - 1), self.at > 0),
                Button("Step", lambda: self.go(self.at + 1), self.at < last),
                Button("Play", self.play, text="Pause" if self.playing else "Play"),
            ],
            {
                "dual": number(step.dual, 5),
                "primal": number(step.primal, 5),
                "gap": number(gap, 3, 1e-12),
            },
            message,
        )

    def plane(self, step: SmoStep) -> Panel:
        points, pair = self.points, [step.i, step.j] * bool(self.at)
        panel = Panel(points.view, "The boundary so far", points.features)
        if self.at:
            straight(panel, points.view.corners @ ((step.alpha * points.y) @ points.X) + step.b)
        panel.rings(points.X[pair], "halo", radius=17)
        panel.rings(points.X[step.alpha > 0], "ring ink", "α > 0")
        panel.points(points.X, points.y, points.class_names)
        panel.labels(points.X[pair], ["i", "j"][: len(pair)], "bold accent", points.X)
        return panel

    def box(self, step: SmoStep) -> Panel:
        square = self.C * np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
        panel = Panel(View.around(square, 0.1), "The pair's box", ("α of point i", "α of point j"))
        panel.curves([square], "area ink")
        panel.curves([square], "thin ink")
        if self.at:
            pair = [step.i, step.j]
            before, after = self.steps[self.at - 1].alpha[pair], step.alpha[pair]
            panel.lines(
                [(panel.view.corners - after) @ self.points.y[pair]], "dash muted", "Σαy = 0"
            )
            panel.segments(before, after, "line accent", "this step")
            panel.rings(before, "ring accent", radius=7)
            panel.rings(after, "disc accent", radius=7)
        return panel

    def climb(self) -> Panel:
        view = View(-0.2, len(self.steps) - 0.5, 0, 1.2 * self.optimum)
        panel = Panel(view, "The dual value after each step", ("step", "dual"))
        panel.segments((view.x0, self.optimum), (view.x1, self.optimum), "thin ink")
        panel.labels((view.x1 / 5, self.optimum), ["optimum"])
        so_far = [(k, step.dual) for k, step in enumerate(self.steps[: self.at + 1])]
        panel.curves([so_far], "line accent")
        panel.rings(so_far[-1], "disc accent", radius=6)
        return panel
