import os

import numpy as np

SEED = int(os.environ.get("SEED", 2027))


def clouds(n, features=2):
    """Two Gaussian clouds, three deviations apart, so that about 7% of the points overlap."""
    y = np.resize([1, -1], n)
    noise = np.random.default_rng([SEED, n]).normal(size=(n, features))
    return noise + 1.5 * y[:, None] / np.sqrt(features), y


def heading(*columns):
    print("\n| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")


def row(*cells):
    text = (f"{c:.0f}" if c >= 100 else f"{c:.3g}" for c in cells if not isinstance(c, str))
    print(
        "| " + " | ".join(c if isinstance(c, str) else next(text) for c in cells) + " |", flush=True
    )
