"""The files that ship with the package."""

import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


def bundled(folder: str) -> Path:
    """`notebooks` and `data` sit inside an installed package, and beside it in a checkout."""
    inside = PACKAGE / folder
    return inside if inside.is_dir() else PACKAGE.parent / folder


@cache
def static(name: str) -> str:
    return (PACKAGE / "static" / name).read_text("utf-8")


def script(entry: str) -> str:
    """One file from an entry module and those that it imports: a page on file:// cannot import."""
    source = static("link.js") + static("view.js") + static(entry)
    return re.sub(r"^import .*$|^export (?=function|class)", "", source, flags=re.MULTILINE)


def stylesheet() -> str:
    return static("board.css") + static("marks.css")


def colours() -> dict[str, str]:
    """The light palette of the boards, which figures and exported pictures share."""
    return dict(re.findall(r"--svm-([\w-]+): light-dark\((#\w+),", static("board.css")))
