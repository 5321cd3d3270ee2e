"""From a gesture to the painted picture, in JupyterLab and in the book."""

import math
import statistics
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

from svm_lessons import publish
from svm_lessons.files import bundled
from tests import driving

from .common import heading, row

SETUP = (
    f"import sys; sys.path.insert(0, {str(Path(__file__).resolve().parent.parent)!r})\n"
    "import svm_lessons as svm\n"
    "from svm_lessons import boards, datasets\n"
    "from benchmarks.common import clouds\n"
)
APART = "datasets.blobs(20, 0.6)"
DRAGS = {
    "linear": "svm.Playground(*clouds(200))",
    "RBF": "svm.Playground(*clouds(200), kernel=svm.Rbf(0.5))",
}
# Each board, and the thing on it that the arrow keys will move.
SLIDER, POINT, GRIP = "input[type=range]", ".svm-support", ".svm-grip"
GESTURES = {
    "Playground, 40 points: C": ("svm.Playground(*clouds(40))", SLIDER),
    "Playground, 2,000 points: C": ("svm.Playground(*clouds(2000))", SLIDER),
    "Perceptron: runs": (f"svm.show(boards.Perceptron({APART}))", SLIDER),
    "Margin: line": (f"svm.show(boards.Margin({APART}))", GRIP),
    "Bound: α": ("svm.show(boards.Bound())", SLIDER),
    "Gap: α₁": ("svm.show(boards.Gap())", SLIDER),
    "Hulls: p": (f"svm.show(boards.Hulls({APART}))", GRIP),
    "Hinge: point": ("svm.show(boards.Hinge(*clouds(16)))", POINT),
    "Path: C": ("svm.show(boards.Path(*clouds(12)))", SLIDER),
    "Path: point": ("svm.show(boards.Path(*clouds(12)))", POINT),
    "Lift: height": ("svm.show(boards.Lift())", SLIDER),
    "Smo: step": ("svm.show(boards.Smo(*clouds(40)))", SLIDER),
    "Features: C": ("svm.show(boards.Features(datasets.penguins()))", SLIDER),
}

# After each key press, note when the first change to the picture has been painted.
WATCH = """([picture, parts]) => {
    let pressed;
    window.delays = [];
    addEventListener("keydown", (event) => { pressed = event.timeStamp; }, true);
    new MutationObserver((changes) => {
        const drawn = ({ target, addedNodes }) =>
            target.closest?.(parts) || [...addedNodes].some((node) => node.querySelector?.(parts));
        if (pressed === undefined || !changes.some(drawn)) return;
        const since = pressed;
        pressed = undefined;
        requestAnimationFrame(() => {
            const { port1, port2 } = new MessageChannel();
            port1.onmessage = () => delays.push(performance.now() - since);
            port2.postMessage(0);
        });
    }).observe(picture, { subtree: true, childList: true, attributes: true });
}"""


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=driving.chromium(playwright))
        yield browser.new_context(viewport={"width": 1280, "height": 1000})


def delay(page, root, control, parts="svg", pause=100):
    """The median delay over 10 presses to the right, 20 to the left and 10 to the right."""
    control.evaluate("element => element.dataset.lmSuppressShortcuts = 'true'")
    control.focus()
    page.wait_for_timeout(1000)
    page.evaluate(WATCH, [root.element_handle(), parts])
    # A slider that starts near its left end turns back sooner.
    back = min(20, 10 + int(control.get_attribute("value") or 10))
    for k, key in enumerate(["ArrowRight"] * 10 + ["ArrowLeft"] * back + ["ArrowRight"] * 10):
        page.keyboard.press(key)
        page.wait_for_timeout(pause)
        page.wait_for_function(f"delays.length > {k}", polling=50)
    return statistics.median(page.evaluate("delays"))


def pictures_a_second(page):
    """Drag a support vector round a circle for three seconds, as fast as the browser allows."""
    board = driving.live(page)
    svg, (x, y) = board.locator("svg"), driving.centre(board.locator(POINT).last)
    page.mouse.move(x, y)
    page.mouse.down()
    x, y = driving.spot(board, 290, 180)
    first, start = int(svg.get_attribute("data-frame")), time.perf_counter()
    while (t := time.perf_counter() - start) < 3:
        page.mouse.move(x + 80 * math.cos(3 * t), y + 80 * math.sin(3 * t))
    rate = (int(svg.get_attribute("data-frame")) - first) / t
    page.mouse.up()
    return rate


def boards(where, visit):
    heading(f"Dragging among 200 points, {where}", "pictures a second")
    for name, code in DRAGS.items():
        with visit(code) as page:
            row(name, pictures_a_second(page))
    heading(f"One gesture, {where}", "ms")
    for name, (code, control) in GESTURES.items():
        with visit(code) as page:
            board = driving.live(page)
            row(name, delay(page, board, board.locator(control).first))


def lab():
    with (
        tempfile.TemporaryDirectory() as scratch,
        driving.jupyter(Path(scratch)) as server,
        chromium() as browser,
    ):

        @contextmanager
        def visit(code):
            with browser.new_page() as page:
                server.run(page, SETUP + code)
                yield page
            server.stop_kernels()

        heading(
            "C slider in JupyterLab",
            "Playground, ms",
            "bqplot + `SVC`, ms",
            "`interact`, ms",
            "times faster",
        )
        for n in (40, 2000):
            with visit(f"svm.Playground(*clouds({n}))") as page:
                board = driving.live(page)
                ours = delay(page, board, board.locator(SLIDER))
            peers = []
            for peer, parts in (("with_bqplot", "svg"), ("with_interact", "img")):
                with visit(f"from benchmarks import peers\npeers.{peer}(*clouds({n}))") as page:
                    root = page.locator(".jp-OutputArea-output").first
                    root.locator(parts).first.wait_for()
                    peers.append(delay(page, root, root.locator(".noUi-handle"), parts, pause=400))
            row(f"{n:,} points", ours, *peers, " and ".join(f"{t / ours:.1f}" for t in peers))
        boards("JupyterLab", visit)


def book():
    codes = list(dict.fromkeys([*DRAGS.values(), *(code for code, _ in GESTURES.values())]))
    with tempfile.TemporaryDirectory() as scratch:
        source, out = Path(scratch, "notebooks"), Path(scratch, "site")
        source.mkdir()
        for k, code in enumerate(codes):
            cells = [
                nbformat.v4.new_markdown_cell(f"# {k}"),
                nbformat.v4.new_code_cell(SETUP + code),
            ]
            nbformat.write(nbformat.v4.new_notebook(cells=cells), source / f"{k}.ipynb")
        publish.build(source, out / "boards")
        publish.build(bundled("notebooks"), out / "course")
        with publish.site.server(out, 0) as server, chromium() as browser:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            url = f"http://127.0.0.1:{server.server_port}"

            @contextmanager
            def visit(code):
                with browser.new_page() as page:
                    page.goto(f"{url}/boards/{codes.index(code)}.html")
                    yield page

            boards("the book", visit)
            starts = []
            for path in sorted((out / "course").glob("0*.html")):
                with browser.browser.new_page() as page:  # A context of its own: an empty cache.
                    start = time.perf_counter()
                    page.goto(f"{url}/course/{path.name}")
                    driving.live(page)
                    starts.append(time.perf_counter() - start)
            heading("The site", "")
            row("Until a lesson's boards are live, median, s", statistics.median(starts))
            row("The slowest lesson, s", max(starts))
            row("Size, MB", sum(path.stat().st_size for path in (out / "course").rglob("*")) / 1e6)
            server.shutdown()
