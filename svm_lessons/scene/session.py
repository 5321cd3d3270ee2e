"""The conversation between a board and the page, the same in a kernel and in a Web Worker."""

import base64
import json
import pickle
import traceback
import zlib
from typing import Any

from .board import Board, Event
from .nodes import markup, patch


class Session:
    def __init__(self, board: Board) -> None:
        self.board, self.scene, self.version = board, board.scene(), 0

    def whole(self) -> dict[str, Any]:
        return {"scene": self.scene, "version": self.version}

    def changes(self) -> dict[str, Any]:
        """Draw the board again, and say what differs from the scene before."""
        before, self.scene = self.scene, self.board.scene()
        download, self.board.download = self.board.download, None
        self.version += 1
        return {"patch": patch(before, self.scene), "version": self.version, "download": download}

    def answer(self, event: Event) -> dict[str, Any]:
        """Every event gets a reply: the page sends no other until it has one."""
        reply = {"to": event.get("id")}
        if event["type"] == "hello":
            return reply | self.whole()
        try:
            if event["type"] != "point":
                self.board.notice = ""
            try:
                self.board.handle(event)
            except ValueError as refusal:
                self.board.notice = str(refusal)
            return reply | self.changes()
        except Exception:  # Widgets swallow exceptions, so the page has to show them.
            return reply | self.whole() | {"error": traceback.format_exc(limit=-1)}

    def answer_json(self, event: str) -> str:
        return json.dumps(self.answer(json.loads(event)))


def freeze(board: Board) -> str:
    """The board as HTML for the book: its picture, scenes computed ahead, and its state."""
    state = pickle.dumps(board, protocol=5)
    if b"__main__" in state:
        raise TypeError("The book can run only boards that are defined in svm_lessons.boards.")
    session, ahead = Session(pickle.loads(state)), {}
    for event in session.board.previews():
        copy = pickle.loads(state)
        copy.handle(event)
        ahead[f"{event['name']}={event['value']}"] = patch(session.scene, copy.scene())
    data = session.whole() | {"ahead": _pack(json.dumps(ahead).encode()), "state": _pack(state)}
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    # The last two classes keep MathJax away from labels that happen to look like TeX.
    return (
        f'<div class="svm-host tex2jax_ignore mathjax_ignore">{markup(session.scene)}'
        f'<script type="application/json">{text}</script></div>'
    )


def thaw(state: str) -> Session:
    """The other end of `freeze`. It runs in the reader's browser, on what the build wrote."""
    return Session(pickle.loads(zlib.decompress(base64.b64decode(state))))


def _pack(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data)).decode()
