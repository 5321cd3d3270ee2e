"""Time the package beside its peers: `python -m benchmarks [functions] [lab] [book]`."""

import sys

from . import browser, functions

PARTS = {"functions": functions.main, "lab": browser.lab, "book": browser.book}

for name in sys.argv[1:] or PARTS:
    PARTS[name]()
