"""How often the intervals of --reach and --derive hold the truth. See docs/errors.md."""

import argparse
import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from intervals import SLOPE, Array, Case, correlated, decay, fitted, strong
from timing import header, row

COOLING = "y = b*exp(-a*x) + c"


def growth(x: Array, noise: Array) -> Array:
    return np.exp(SLOPE * x + noise)


def cycle(x: Array, noise: Array) -> Array:
    return SLOPE * x + 1 + np.sin(20 * x) + 0.5 * noise


def faint(x: Array, noise: Array) -> Array:
    return SLOPE * x + 1 + 10 * noise


def first_crossing(reading: Callable[[Array, Array], Array], value: float) -> float:
    """Where the true curve next gets to the value, by a fine scan from the data's end."""
    x = np.linspace(2, 12, 1_000_001)
    side = np.sign(reading(x, np.zeros_like(x)) - value)
    return float(x[np.argmax(side != side[0])])


REACHES = [
    (Case("A line", 500), 9),
    (Case("A line", 10), 9),
    (Case("A line that hardly rises above its noise", 100, reading=faint), 9),
    (Case("A line, correlation 0.9", 2000, strong), 9),
    (Case("The same, `--window 1000`", 2000, strong, flags="--window 1000"), 9),
    (Case("The same, `--half-life 300`", 2000, strong, flags="--half-life 300"), 9),
    (Case("Growth, as `log(y) ~ x`", 200, reading=growth, formula="log(y) ~ x"), 1e3),
    (Case("A cycle on a line", 200, reading=cycle, formula="y ~ x + sin(20*x)"), 9),
    (Case("A decay", 200, reading=decay, formula=COOLING), 1.05),
    (Case("A decay, near its asymptote", 200, reading=decay, formula=COOLING), 1.01),
]
DERIVED = [
    (Case("A line's zero", 30), "-b/a", -1 / SLOPE),
    (Case("The same, correlation 0.9", 2000, strong), "-b/a", -1 / SLOPE),
    (Case("One over a faint slope", 100, reading=faint), "1/a", 1 / SLOPE),
    (
        Case("A half-life", 200, correlated(0.5), reading=decay, formula=COOLING),
        "ln(2)/a",
        math.log(2) / SLOPE,
    ),
]


def measure(case: Case, flag: str, truth: float, repeats: int) -> None:
    random = np.random.default_rng(1)
    sets = [case.draw(random) for _ in range(repeats)]
    results = fitted(replace(case, flags=f"{case.flags} {flag}"), sets)
    answers = [result["reach"] or result["derived"]["it"] for result in results]
    low, high = np.array([[it["low"], it["high"]] for it in answers], dtype=float).T
    # A reach with no early end says "never"; any other missing end is open.
    early = np.where(np.isnan(low), flag.startswith("--reach"), truth < low)
    late = truth > high
    shares = (~early & ~late, early, np.isnan(low + high))
    cells = (f"{np.mean(share):.1%}" for share in shares)
    row(case.name, f"{case.rows:,}", f"`{flag}`", *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=1000, help="data sets a case")
    repeats = parser.parse_args().repeats
    header("Data", "Rows", "Asked", "Held", "Truth below", "An open end")
    for case, value in REACHES:
        measure(
            case, f"--reach={value:g}", first_crossing(case.reading, value), repeats
        )
    for case, expression, truth in DERIVED:
        measure(case, f"--derive=it={expression}", truth, repeats)


if __name__ == "__main__":
    main()
