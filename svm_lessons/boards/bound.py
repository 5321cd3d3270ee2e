"""Lesson 03: minimise w² subject to w ≥ c. Each multiplier gives a floor under the optimum."""

import numpy as np

from ..scene import Board, Panel, Picture, Slider, Switch, View, number

WALLS = (1, -1)


class Bound(Board):
    title = "Raise the floor"
    prompt = "Slide α until the floor touches the optimum. Then switch to the other constraint."

    def __init__(self) -> None:
        self.alpha, self.wall = 0.5, 0

    def draw(self) -> Picture:
        alpha, c = self.alpha, WALLS[self.wall]
        w, alphas = np.linspace(-2, 3, 61), np.linspace(0, 4, 41)
        w_best = max(c, 0)
        optimum, lowest = w_best**2, alpha / 2
        floor, floors = alpha * c - alpha**2 / 4, alphas * c - alphas**2 / 4

        left = Panel(View(-2, 3, -2.5, 4.5), "The objective and the Lagrangian", ("w", "value"))
        left.band(left.view.corners[:, 0], -np.inf, c, "area ink", "forbidden")
        left.curves([np.c_[w, w**2]], "line ink", "objective w²")
        left.curves([np.c_[w, w**2 + alpha * (c - w)]], "line pos", "Lagrangian L(w, α)")
        left.segments((-2, floor), (3, floor), "dash accent", "floor g(α), the lowest L")
        left.rings((w_best, optimum), "ring ink", "optimum p*", 9)
        left.rings((lowest, floor), "disc accent", radius=5)

        right = Panel(View(-0.15, 4.15, -2.5, 4.5), "The floor against α", ("α", "g(α)"))
        right.segments((-1, optimum), (5, optimum), "thin ink")
        right.labels((3.6, optimum), ["p*"])
        right.curves([np.c_[alphas, floors]], "line accent")
        right.rings((alpha, floor), "disc accent", radius=6)

        if floor < optimum:
            message = (
                f"The floor is {number(optimum - floor)} below the optimum. No α lifts it above."
            )
        elif alpha:
            message = (
                "The floor touches. The constraint is active: w = 1, and α > 0 holds it there."
            )
        else:
            message = "The floor touches. The constraint is inactive, so its price is α = 0."
        return Picture(
            [left, right],
            [
                Slider("α", self.setter("alpha"), alpha, [k / 10 for k in range(41)]),
                Switch("Constraint", self.setter("wall"), self.wall, ["w ≥ 1", "w ≥ −1"]),
            ],
            {"L is lowest at w": number(lowest), "g(α)": number(floor), "p*": number(optimum)},
            message,
        )
