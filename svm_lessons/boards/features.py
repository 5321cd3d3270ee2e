"""Lesson 09: pick two features and two classes of a larger table."""

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from ..datasets import Dataset
from ..scene import Control, Menu, Switch
from ..solver.problem import check_labels, check_points
from .playground import Playground
from .points import Points, check_size


class Features(Playground):
    title = "Two features, two classes"
    prompt = "Change a feature or the classes. Then compare raw units with standardised ones."

    def __init__(self, data: Dataset, C: float = 1.0, **options: Any) -> None:
        X = check_points(data.X)
        y, classes = check_labels(data.y, len(X))
        check_size(len(X), self.most)
        if not (2 <= X.shape[1] == len(data.features) and 2 <= len(classes) <= 20):
            raise ValueError("This board needs two or more named features, and 2 to 20 classes.")
        self.data, self.pairs = replace(data, X=X, y=y), list(combinations(classes.tolist(), 2))
        self.opening = {"Across": 0, "Up": 1, "Classes": 0, "Units": 0}
        super().__init__(self._slice(self.opening), C=C, **options)

    def _slice(self, choice: dict[str, int]) -> Dataset:
        columns, rows = [choice["Across"], choice["Up"]], self.pairs[choice["Classes"]]
        kept = np.isin(self.data.y, rows)
        X, names = self.data.X[kept][:, columns], [self.data.features[k] for k in columns]
        if choice["Units"]:
            X = (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
            names = [f"{name}, standardised" for name in names]
        return Dataset(X, self.data.y[kept], tuple(names))

    def choice(self) -> dict[str, int]:
        """Read from the points' own names, so that Undo and Reset take the menus along."""
        names = [name.removesuffix(", standardised") for name in self.points.features]
        if not (set(names) <= set(self.data.features) and self.points.classes in self.pairs):
            return {}
        across, up = map(self.data.features.index, names)
        scaled = int(tuple(names) != self.points.features)
        pair = self.pairs.index(self.points.classes)
        return {"Across": across, "Up": up, "Classes": pair, "Units": scaled}

    def controls(self) -> list[Control]:
        choice = self.choice()

        def control(kind: type[Switch], name: str, options: list[str]) -> Control:
            def choose(k: int) -> None:
                data = self._slice(self.opening | choice | {name: k})
                self.edit(points=Points.of(data, None, self.most))

            return kind(name, choose, choice.get(name), options)

        return [
            *super().controls(),
            control(Switch, "Units", ["Raw", "Standardised"]),
            control(Menu, "Across", list(self.data.features)),
            control(Menu, "Up", list(self.data.features)),
            control(Menu, "Classes", [f"{a} / {b}" for a, b in self.pairs]),
        ]

    def tools(self) -> list[Control]:
        return [tool for tool in super().tools() if tool.name != "Data"]
