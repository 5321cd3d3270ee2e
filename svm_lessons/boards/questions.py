"""Questions that answer back. They are boards without a plot, so they run wherever boards do."""

import math
import re
from collections.abc import Mapping

from ..scene import Board, Button, Control, Entry, Picture, Switch
from ..scene.board import Event
from ..scene.nodes import Node, node


class Question(Board):
    question = ""
    correct: bool | None = None

    def layout(self, picture: Picture) -> Node:
        return node(
            "div",
            "question",
            node("div", "asked", text=self.question),
            node("div", "controls", *(control.node() for control in picture.controls)),
            self.status(picture, {None: "", True: "right", False: "wrong"}[self.correct]),
            node("div", "tools", *(tool.node() for tool in picture.tools)),
            role="group",
            aria_label=self.question or "Your answer",
        )


class Choice(Question):
    """`options` maps each answer to its feedback, and `right` is the index of the true one.

    Once the learner has committed to an answer, one click opens `example` in the question's place.
    """

    def __init__(
        self, question: str, options: Mapping[str, str], right: int, example: Board | None = None
    ) -> None:
        if right not in range(len(options)):
            raise ValueError(
                f"right must be an index into the {len(options)} options, not {right}."
            )
        self.question, self.options, self.right = question, dict(options), right
        self.example, self.showing = example, False
        self.chosen: int | None = None

    def choose(self, k: int) -> None:
        self.chosen, self.correct = k, k == self.right

    def previews(self) -> tuple[str, range]:
        return "Answer", range(len(self.options))

    def draw(self) -> Picture:
        options = [f"({chr(ord('a') + k)}) {text}" for k, text in enumerate(self.options)]
        picture = Picture(controls=[Switch("Answer", self.choose, self.chosen, options)])
        if self.chosen is not None:
            feedback = list(self.options.values())[self.chosen]
            picture.message = ("Yes. " if self.correct else "No. ") + feedback
            picture.tools = [self._door()] if self.example else []
        return picture

    def _door(self) -> Control:
        text = "Back to the question" if self.showing else "See it on a board"
        return Button("Example", lambda: setattr(self, "showing", not self.showing), text=text)

    def handle(self, event: Event) -> None:
        if self.example and self.showing and event.get("name") != "Example":
            self.example.handle(event)
            self.download, self.example.download = self.example.download, None
        else:
            super().handle(event)

    def scene(self) -> Node:
        if not (self.example and self.showing):
            return super().scene()
        self._picture, self.example.notice = None, self.notice
        return node("div", "example", self._door().node(), self.example.scene())


class Number(Question):
    """`mistakes` maps each likely wrong value to the slip that leads to it."""

    def __init__(
        self, name: str, answer: float, mistakes: Mapping[float, str] | None = None, why: str = ""
    ) -> None:
        self.name, self.answer, self.mistakes, self.why = name, answer, dict(mistakes or {}), why
        self.feedback = ""

    def attempt(self, text: str) -> None:
        self.correct, self.feedback = None, ""
        value = read_number(text)
        self.correct = _near(value, self.answer)
        slips = [why for wrong, why in self.mistakes.items() if _near(value, wrong)]
        if self.correct:
            self.feedback = f"Yes. {self.why}".strip()
        elif slips:
            self.feedback = f"Not yet. {slips[0]}"
        elif _near(-value, self.answer):
            self.feedback = "Not yet. The size is right: look for a lost sign."
        elif _near(value, self.answer, 0.05):
            self.feedback = "Close. Give a fraction, or at least three significant digits."
        else:
            size = "large" if value > self.answer else "small"
            self.feedback = f"Not yet: that is too {size}. Compare your steps with the first hint."

    def draw(self) -> Picture:
        return Picture(controls=[Entry(self.name, self.attempt)], message=self.feedback)


def _near(value: float, target: float, tolerance: float = 0.005) -> bool:
    return math.isclose(value, target, rel_tol=tolerance, abs_tol=1e-9)


_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_TERM = re.compile(rf"({_DECIMAL})?(?:\*?(?:√|sqrt)\(?({_DECIMAL})\)?)?")


def read_number(text: str) -> float:
    """A decimal (with point or comma) or a fraction, either with a square root: 0.25, 1/4, 2√2."""
    plain = re.sub(r"\s*([-+/*√()]|sqrt)\s*", r"\1", text.strip().lower().replace("−", "-"))
    plain = plain.replace(",", ".")
    sign, plain = (-1, plain[1:]) if plain.startswith("-") else (1, plain.removeprefix("+"))
    terms = [_TERM.fullmatch(part) for part in plain.split("/", 1)]
    values = [float(t[1] or 1) * math.sqrt(float(t[2] or 1)) for t in terms if t and t[0]]
    if len(values) != len(terms) or 0 in values[1:]:
        raise ValueError("That does not read as a number. Write it like 0.25, -1/4 or 2*sqrt(2).")
    return sign * values[0] / math.prod(values[1:])
